#include "support/budget.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include "support/system/process_tree.hpp"

namespace cairn {

namespace {

constexpr double kMemoryPollSeconds = 0.005;
constexpr double kChildPollSeconds = 0.05;

void require_within(const Limits& limits, uint64_t more_megabytes) {
  if (resident_megabytes() + more_megabytes < limits.megabytes) return;
  malloc_trim(0);  // What an earlier question has freed does not count against this one.
  if (resident_megabytes() + more_megabytes >= limits.megabytes)
    throw BudgetExhausted(fmt::format("the memory limit of {} MB was reached", limits.megabytes));
}

}  // namespace

double Budget::elapsed_seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Budget::poll() {
  if (limits_.cancelled != nullptr && limits_.cancelled->load()) throw BudgetExhausted("cancelled");
  if (limits_.seconds > 0 || limits_.megabytes > 0) {
    const double now = elapsed_seconds();
    if (limits_.seconds > 0 && now > limits_.seconds) {
      throw BudgetExhausted(fmt::format("the time limit of {} s was reached", limits_.seconds));
    }
    if (limits_.megabytes > 0 && now >= next_memory_poll_) {
      next_memory_poll_ = now + kMemoryPollSeconds;
      require_within(limits_, 0);
    }
  }
  if (steps_ >= step_limit_) throw OutOfSteps();
  next_poll_ = std::min(steps_ + kPollInterval, step_limit_);
}

void Budget::poll_with_child(int process) {
  if (limits_.megabytes > 0 && elapsed_seconds() >= next_memory_poll_) {
    require_within(limits_, megabytes_with_descendants(process));
    next_memory_poll_ = elapsed_seconds() + kChildPollSeconds;
  }
  poll();
}

void Budget::make_room(uint64_t bytes) const {
  if (limits_.megabytes > 0 && bytes >> 20U > 0) require_within(limits_, bytes >> 20U);
}

}  // namespace cairn
