#include "cli/interruption.hpp"

#include <unistd.h>

#include <csignal>

namespace cairn::cli {

namespace {

constexpr unsigned kSecondsToUnwind = 1;

// A signal handler can reach nothing but globals.
std::atomic<bool> work_cancelled = false;
std::atomic<int> first_signal = 0;

/// Without SA_RESTART, so that a wait for input ends too. A signal that the caller ignores stays ignored.
void handle(int signal, void (*handler)(int)) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  if (action.sa_handler == SIG_IGN) return;
  action = {};
  action.sa_handler = handler;
  sigaction(signal, &action, nullptr);
}

void on_interruption(int signal) {
  if (int none = 0; !first_signal.compare_exchange_strong(none, signal)) return;
  work_cancelled = true;
  handle(SIGALRM, [](int /*alarm*/) { end_if_signalled(); });
  alarm(kSecondsToUnwind);
}

}  // namespace

const std::atomic<bool>* catch_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) handle(signal, on_interruption);
  // Children would inherit an ignored signal, and do not inherit a caught one.
  for (const int signal : {SIGPIPE, SIGXFSZ}) handle(signal, [](int /*signal*/) {});
  // If the caller ignores this one, the statuses of children are lost.
  std::signal(SIGCHLD, SIG_DFL);
  return &work_cancelled;
}

void cancel_work() { work_cancelled = true; }

bool is_cancelled() { return work_cancelled; }

void postpone_cutoff() {
  if (first_signal != 0) alarm(kSecondsToUnwind);
}

void end_if_signalled() {
  if (first_signal == 0) return;
  std::signal(first_signal, SIG_DFL);
  std::raise(first_signal);
}

}  // namespace cairn::cli
