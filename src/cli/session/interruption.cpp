#include "cli/session/interruption.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <csignal>
#include <mutex>
#include <thread>

#include "support/thread.hpp"

namespace cairn::cli {

namespace {

constexpr std::chrono::seconds kTimeToUnwind{1};
/// For an output that nobody reads.
constexpr unsigned kSecondsToGiveUp = 5;
constexpr size_t kStackForLastWords = size_t{8} << 20U;

// A signal handler can reach nothing but globals.
std::atomic<bool> work_cancelled = false;
std::atomic<int> first_signal = 0;
sem_t signalled;
std::mutex last_words_mutex;
std::function<void()> last_words;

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
  alarm(kSecondsToGiveUp);
  sem_post(&signalled);
}

void await_signal() {
  while (sem_wait(&signalled) != 0) {
  }
  std::this_thread::sleep_for(kTimeToUnwind);
  const std::lock_guard lock(last_words_mutex);
  try {
    if (last_words) last_words();
  } catch (...) {  // NOLINT(bugprone-empty-catch): the process ends either way
  }
  end_if_signalled();
}

/// The thread takes no signal itself, so that each can end a wait of the others.
void start_awaiting_signal() {
  sem_init(&signalled, 0, 0);
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  if (const auto thread = start_thread(kStackForLastWords, await_signal)) pthread_detach(*thread);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace

const std::atomic<bool>* catch_signals() {
  start_awaiting_signal();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) handle(signal, on_interruption);
  // Children would inherit an ignored signal, and do not inherit a caught one.
  for (const int signal : {SIGPIPE, SIGXFSZ}) handle(signal, [](int /*signal*/) {});
  // If the caller ignores this one, the statuses of children are lost.
  std::signal(SIGCHLD, SIG_DFL);
  return &work_cancelled;
}

void cancel_work() { work_cancelled = true; }

bool is_cancelled() { return work_cancelled; }

LastWords::LastWords(std::function<void()> say) {
  const std::lock_guard lock(last_words_mutex);
  last_words = std::move(say);
}

LastWords::~LastWords() {
  const std::lock_guard lock(last_words_mutex);
  last_words = nullptr;
}

void end_if_signalled() {
  if (first_signal == 0) return;
  std::signal(first_signal, SIG_DFL);
  kill(getpid(), first_signal);
}

}  // namespace cairn::cli
