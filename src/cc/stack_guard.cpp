#include "cc/stack_guard.hpp"

#include <llvm/Support/thread.h>
#include <unistd.h>

#include <csignal>
#include <vector>

namespace cairn::cc {

namespace {

constexpr unsigned kStackBytes = 8U << 20U;
constexpr size_t kHandlerStackBytes = size_t{64} << 10U;
/// A fault this near the end of the stack is an overflow.
constexpr uintptr_t kOverflowMargin = uintptr_t{1} << 20U;

/// A signal handler takes no arguments.
struct {
  std::string_view last_words;
  int status = 0;
  uintptr_t stack_end = 0;
} guard;

/// After any other fault it returns, and the fault comes again with its usual effect.
void on_fault(int /*signal*/, siginfo_t* fault, void* /*context*/) {
  const auto address = reinterpret_cast<uintptr_t>(fault->si_addr);
  if (address + kOverflowMargin < guard.stack_end || address > guard.stack_end + kOverflowMargin) return;
  _exit(write(STDOUT_FILENO, guard.last_words.data(), guard.last_words.size()) < 0 ? 1 : guard.status);
}

}  // namespace

void run_with_stack_guard(std::string_view last_words, int status, const std::function<void()>& work) {
  llvm::thread(std::optional(kStackBytes), [&] {
    guard = {last_words, status, reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - kStackBytes};
    std::vector<char> room(kHandlerStackBytes);
    const stack_t handler_stack{.ss_sp = room.data(), .ss_size = room.size()};
    sigaltstack(&handler_stack, nullptr);
    struct sigaction action{};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    sigaction(SIGSEGV, &action, nullptr);
    work();
  }).join();
}

}  // namespace cairn::cc
