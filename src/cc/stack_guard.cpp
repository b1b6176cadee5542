#include "cc/stack_guard.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace cairn::cc {

namespace {

constexpr rlim_t kStackBytes = rlim_t{8} << 20U;
/// The frame that overflows may reach this far past the end of the stack.
constexpr uintptr_t kLargestFrame = uintptr_t{1} << 20U;

/// A signal handler takes no arguments.
struct {
  std::string last_words;
  int status = 0;
  uintptr_t stack_start = 0;
} guard;

std::array<char, size_t{64} << 10U> handler_stack;

/// After any other fault it returns, and the fault comes again with its usual effect.
void on_fault(int /*signal*/, siginfo_t* fault, void* /*context*/) {
  if (guard.stack_start - reinterpret_cast<uintptr_t>(fault->si_addr) > kStackBytes + kLargestFrame) return;
  _exit(write(STDOUT_FILENO, guard.last_words.data(), guard.last_words.size()) < 0 ? 1 : guard.status);
}

}  // namespace

void guard_stack(std::string last_words, int status) {
  guard = {std::move(last_words), status, reinterpret_cast<uintptr_t>(__builtin_frame_address(0))};
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur = std::min(kStackBytes, limit.rlim_max);
  setrlimit(RLIMIT_STACK, &limit);
  const stack_t room{.ss_sp = handler_stack.data(), .ss_size = handler_stack.size()};
  sigaltstack(&room, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace cairn::cc
