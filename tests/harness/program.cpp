#include "harness/program.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

namespace cairn::harness {

namespace {

constexpr int kMillisecondsForReply = 60'000;

void require(bool success, const std::string& action) {
  if (!success) throw std::runtime_error("the harness cannot " + action);
}

class Spawner {
 public:
  Spawner() { posix_spawn_file_actions_init(&actions_); }
  Spawner(const Spawner&) = delete;
  ~Spawner() { posix_spawn_file_actions_destroy(&actions_); }

  void enter(const std::string& directory) { posix_spawn_file_actions_addchdir_np(&actions_, directory.c_str()); }
  void open(int descriptor, const char* path, int flags) {
    posix_spawn_file_actions_addopen(&actions_, descriptor, path, flags, S_IRUSR | S_IWUSR);
  }
  void connect(int descriptor, int to) { posix_spawn_file_actions_adddup2(&actions_, to, descriptor); }

  pid_t start(Arguments command) {
    std::vector<char*> words(command.size() + 1);
    std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
    pid_t process = 0;
    require(posix_spawnp(&process, words[0], &actions_, nullptr, words.data(), environ) == 0, "start " + command[0]);
    return process;
  }

 private:
  posix_spawn_file_actions_t actions_{};
};

int wait_for(pid_t process) {
  int status = 0;
  waitpid(process, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

std::string Outcome::json(const std::string& pointer, size_t line) const {
  std::istringstream lines(out);
  std::string text;
  for (size_t i = 0; i <= line; ++i) {
    if (!std::getline(lines, text)) return "(missing)";
  }
  const nlohmann::json object = nlohmann::json::parse(text);
  const nlohmann::json::json_pointer place(pointer);
  if (!object.contains(place)) return "(missing)";
  return object[place].is_string() ? object[place].get<std::string>() : object[place].dump();
}

std::string Outcome::verdicts() const {
  std::string text;
  for (ptrdiff_t line = 0; line < std::ranges::count(out, '\n'); ++line) {
    text.append(line == 0 ? "" : " ").append(json("/verdict", line));
  }
  return text;
}

void Sandbox::write(const std::string& name, std::string_view text) const {
  std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
  require((std::ofstream(path(name), std::ios::binary) << text << std::flush).good(), "write " + name);
}

std::string Sandbox::read(const std::string& name) const {
  require(has(name), "read " + name);
  return (std::ostringstream() << std::ifstream(path(name), std::ios::binary).rdbuf()).str();
}

bool Sandbox::has(const std::string& name) const { return std::filesystem::exists(path(name)); }

Outcome Sandbox::cairn(Arguments arguments, std::string_view input) const {
  arguments.insert(arguments.begin(), CAIRN_PROGRAM);
  Outcome outcome = run(arguments, input);
  // A sanitizer exits with status 1, which a test could take for a refutation.
  if (outcome.err.find("Sanitizer") != std::string::npos) throw std::runtime_error(outcome.err);
  return outcome;
}

Outcome Sandbox::run(const Arguments& command, std::string_view input) const {
  write(".in", input);
  Spawner spawner;
  spawner.enter(directory_.path());
  spawner.open(STDIN_FILENO, ".in", O_RDONLY);
  spawner.open(STDOUT_FILENO, ".out", O_WRONLY | O_CREAT | O_TRUNC);
  spawner.open(STDERR_FILENO, ".err", O_WRONLY | O_CREAT | O_TRUNC);
  const auto start = std::chrono::steady_clock::now();
  const int status = wait_for(spawner.start(command));
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return {status, read(".out"), read(".err"), elapsed.count()};
}

Conversation::Conversation(Arguments arguments) {
  std::array<int, 2> requests{};
  std::array<int, 2> replies{};
  require(pipe2(requests.data(), O_CLOEXEC) == 0 && pipe2(replies.data(), O_CLOEXEC) == 0, "make a pipe");
  Spawner spawner;
  spawner.connect(STDIN_FILENO, requests[0]);
  spawner.connect(STDOUT_FILENO, replies[1]);
  arguments.insert(arguments.begin(), CAIRN_PROGRAM);
  process_ = spawner.start(std::move(arguments));
  close(requests[0]);
  close(replies[1]);
  requests_ = requests[1];
  replies_ = replies[0];
}

Conversation::~Conversation() {
  close(replies_);
  if (requests_ >= 0) finish();
}

void Conversation::send(std::string_view text) const {
  require(write(requests_, text.data(), text.size()) == std::ssize(text), "send a request");
}

std::string Conversation::receive() const {
  for (std::string line;;) {
    const std::string next = receive(1);
    if (next == "\n") return line;
    line += next;
  }
}

std::string Conversation::receive(size_t bytes) const {
  std::string text(bytes, '\0');
  for (size_t size = 0; size < bytes;) {
    pollfd reply{replies_, POLLIN};
    const ssize_t got = poll(&reply, 1, kMillisecondsForReply) == 1 ? read(replies_, &text[size], bytes - size) : 0;
    require(got > 0, "get a reply");
    size += static_cast<size_t>(got);
  }
  return text;
}

int Conversation::finish() {
  close(std::exchange(requests_, -1));
  return wait_for(process_);
}

std::string program_path() { return CAIRN_PROGRAM; }

std::string source_path(const std::string& relative) { return CAIRN_SOURCE_DIR "/" + relative; }

}  // namespace cairn::harness
