#include "smt/watchdog.hpp"

#include <condition_variable>
#include <utility>

namespace cairn::smt {

namespace {
constexpr std::chrono::milliseconds kPatrolInterval{20};
}  // namespace

void Watchdog::begin(const Budget& budget) {
  const Limits& limits = budget.limits();
  if (limits.seconds == 0 && limits.megabytes == 0 && limits.cancelled == nullptr) return;
  const std::lock_guard lock(mutex_);
  watched_ = budget;
  if (!thread_.joinable()) thread_ = std::jthread([this](const std::stop_token& stop) { patrol(stop); });
}

void Watchdog::end() {
  const std::lock_guard lock(mutex_);
  watched_.reset();
  if (exhaustion_) std::rethrow_exception(std::exchange(exhaustion_, nullptr));
}

void Watchdog::patrol(const std::stop_token& stop) {
  std::condition_variable_any pause;
  std::unique_lock lock(mutex_);
  while (!pause.wait_for(lock, stop, kPatrolInterval, [&] { return stop.stop_requested(); })) {
    try {
      if (watched_ && !exhaustion_) watched_->poll();
    } catch (...) {
      exhaustion_ = std::current_exception();
    }
    // Z3 forgets an interruption that comes between two of its calls, so it is repeated.
    if (exhaustion_) z3().interrupt(context_);
  }
}

}  // namespace cairn::smt
