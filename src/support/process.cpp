#include "support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "support/diagnostic.hpp"

namespace cairn {

ProcessResult run_process(const std::vector<std::string>& arguments, Budget& budget, Errors errors) {
  constexpr int kPollMilliseconds = 20;
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) pointers.push_back(const_cast<char*>(argument.c_str()));
  pointers.push_back(nullptr);
  const auto failure = [&](int code) {
    return InputError(kIoError, "cannot run '" + arguments[0] + "': " + std::strerror(code));
  };

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw failure(errno);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  if (errors == Errors::collected) posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  pid_t child = 0;
  const int code = posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (code != 0) {
    close(ends[0]);
    throw failure(code);
  }

  ProcessResult result;
  const auto finish = [&] {
    close(ends[0]);
    int status = 0;
    waitpid(child, &status, 0);
    result.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  };
  try {
    std::array<char, 1U << 14U> buffer{};
    for (ssize_t size = 1; size > 0; budget.poll()) {
      pollfd readable{ends[0], POLLIN, 0};
      if (poll(&readable, 1, kPollMilliseconds) <= 0) continue;
      size = read(ends[0], buffer.data(), buffer.size());
      result.output.append(buffer.data(), std::max<ssize_t>(size, 0));
    }
  } catch (...) {
    kill(child, SIGKILL);
    finish();
    throw;
  }
  finish();
  return result;
}

TemporaryDirectory::TemporaryDirectory() {
  std::error_code error;
  path_ = std::filesystem::temp_directory_path(error) / "cairn-XXXXXX";
  if (error || mkdtemp(path_.data()) == nullptr) throw InputError(kIoError, "cannot make a temporary directory");
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace cairn
