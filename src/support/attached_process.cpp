#include "support/attached_process.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

#include "support/diagnostic.hpp"

namespace cairn {

namespace {

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  return pointers;
}

uint64_t megabytes_of(pid_t process) {
  uint64_t mapped = 0;
  uint64_t resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE) >> 20U;
}

/// As in a shell, Ctrl-C is for the program. This process outlives it, and can clean up. Unlike an ignored signal, a
/// caught one is not inherited.
class InterruptShield {
 public:
  InterruptShield() : previous_(std::signal(SIGINT, [](int /*signal*/) {})) {
    if (previous_ == SIG_IGN) std::signal(SIGINT, SIG_IGN);
  }
  InterruptShield(const InterruptShield&) = delete;
  ~InterruptShield() { std::signal(SIGINT, previous_); }

 private:
  void (*previous_)(int);
};

}  // namespace

int run_attached(const Launch& launch, Budget& budget) {
  std::vector<char*> arguments = c_strings(launch.arguments);
  arguments.push_back(nullptr);
  std::vector<char*> environment = c_strings(launch.environment);
  for (char** entry = environ; *entry != nullptr; ++entry) environment.push_back(*entry);
  environment.push_back(nullptr);

  const InterruptShield shield;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (launch.output_aside) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int code = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (code != 0)
    throw InputError(kIoError, fmt::format("cannot run '{}': {}", launch.arguments[0], std::strerror(code)));

  const Limits& limits = budget.limits();
  const bool limited = limits.seconds > 0 || limits.megabytes > 0 || limits.cancelled != nullptr;
  int status = 0;
  try {
    while (waitpid(child, &status, limited ? WNOHANG : 0) == 0) {
      budget.poll();
      if (limits.megabytes > 0 && megabytes_of(child) > limits.megabytes)
        throw BudgetExhausted(fmt::format("the program passed the memory limit of {} MB", limits.megabytes));
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  } catch (...) {
    kill(child, SIGKILL);
    waitpid(child, &status, 0);
    throw;
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

}  // namespace cairn
