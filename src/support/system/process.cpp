#include "support/system/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <thread>

#include "support/diagnostic.hpp"
#include "support/system/process_tree.hpp"

namespace cairn {

namespace {

constexpr std::chrono::milliseconds kChildPollInterval{5};

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  return pointers;
}

}  // namespace

ChildProcess::ChildProcess(const Launch& launch) {
  using Output = Launch::Output;
  const auto failure = [&](int code) {
    return InputError(kIoError,
                      fmt::format("cannot run '{}': {}", launch.arguments[0], std::generic_category().message(code)));
  };
  std::vector<char*> arguments = c_strings(launch.arguments);
  arguments.push_back(nullptr);
  std::vector<char*> environment = c_strings(launch.environment);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::string_view(*entry).find('=') + 1);
    if (std::ranges::none_of(launch.environment, [&](const std::string& own) { return own.starts_with(name); }))
      environment.push_back(*entry);
  }
  environment.push_back(nullptr);

  const bool collects = launch.output == Output::collected || launch.output == Output::collected_with_errors;
  std::array<int, 2> ends{-1, -1};
  if (collects && pipe2(ends.data(), O_CLOEXEC) != 0) throw failure(errno);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (launch.output != Output::shown)
    posix_spawn_file_actions_adddup2(&actions, collects ? ends[1] : STDERR_FILENO, STDOUT_FILENO);
  if (launch.output == Output::collected_with_errors)
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  const int code = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (collects) close(ends[1]);
  if (collects && code != 0) close(ends[0]);
  if (code != 0) throw failure(code);
  pipe_ = ends[0];
}

// NOLINTNEXTLINE(bugprone-exception-escape): only for want of memory, and the child must not live on
ChildProcess::~ChildProcess() {
  if (pipe_ >= 0) close(pipe_);
  if (id_ == 0) return;
  kill_with_descendants(id_);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void ChildProcess::collect(Budget& budget) {
  std::array<char, 1U << 14U> buffer{};
  for (ssize_t size = 1; size > 0; budget.poll_with_child(id_)) {
    pollfd readable{pipe_, POLLIN, 0};
    if (poll(&readable, 1, kChildPollInterval.count()) <= 0) continue;
    size = read(pipe_, buffer.data(), buffer.size());
    output_.append(buffer.data(), std::max<ssize_t>(size, 0));
  }
}

int ChildProcess::wait(Budget& budget) {
  if (pipe_ >= 0) collect(budget);
  int status = 0;
  // A tool that has closed its output is about to end, and is not worth a pause.
  for (pid_t ended = 0; (ended = waitpid(id_, &status, pipe_ >= 0 ? 0 : WNOHANG)) != id_; budget.poll_with_child(id_)) {
    if (ended < 0 && errno != EINTR) {
      id_ = 0;
      throw GiveUp("cannot wait for another program: " + std::generic_category().message(errno));
    }
    std::this_thread::sleep_for(kChildPollInterval);
  }
  id_ = 0;
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

TemporaryDirectory::TemporaryDirectory() {
  std::error_code error;
  path_ = std::filesystem::temp_directory_path(error) / "cairn-XXXXXX";
  if (!error) path_ = std::filesystem::absolute(path_, error);
  if (!error && mkdtemp(path_.data()) == nullptr) error.assign(errno, std::generic_category());
  if (error) throw InputError(kIoError, "cannot make a temporary directory: " + error.message());
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace cairn
