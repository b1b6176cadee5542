// The limits on one question: time, memory and cancellation, and counted steps for its parts.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <stdexcept>

namespace cairn {

/// Ends a question without an answer. what() is the reason that comes with `unknown`.
class GiveUp : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The time or memory of the whole question is used up, so no other method is worth trying.
class BudgetExhausted : public GiveUp {
 public:
  using GiveUp::GiveUp;
};

struct Limits {
  double seconds = 0;      ///< 0: no limit
  uint64_t megabytes = 0;  ///< of the whole process; 0: no limit
  const std::atomic<bool>* cancelled = nullptr;
};

/// Handed to every long loop, which calls tick().
class Budget {
 public:
  explicit Budget(Limits limits = {}) : limits_(limits) {}

  /// Accounts for work; a step is some tens of nanoseconds. Throws when a limit is passed.
  void tick(uint64_t steps = 1) {
    steps_ += steps;
    if (steps_ >= next_poll_) poll();
  }

  /// Runs `work` for at most `steps` steps, and tells whether it finished. Steps, unlike seconds, give the same
  /// outcome on every machine.
  template <class Work>
  bool attempt(uint64_t steps, const Work& work) {
    const StepLimit limit(*this, steps);
    try {
      work();
      return true;
    } catch (const OutOfSteps&) {
      if (steps_ >= limit.outer) throw;
      return false;
    }
  }

  /// The same for work that may give up (GiveUp), which then has not finished either.
  template <class Work>
  bool venture(uint64_t steps, const Work& work) {
    try {
      return attempt(steps, work);
    } catch (const BudgetExhausted&) {
      throw;
    } catch (const GiveUp&) {
      return false;
    }
  }

  /// Throws if a limit is passed, however few steps were taken since the last look.
  void poll();
  /// The same, while a child process works for this question. Its memory counts too, with that of its descendants.
  void poll_with_child(int process);
  /// Throws if taking so much more memory would pass the limit. For allocations that are too large to poll after.
  void make_room(uint64_t bytes) const;

  uint64_t steps() const { return steps_; }
  double elapsed_seconds() const;
  const Limits& limits() const { return limits_; }

 private:
  struct OutOfSteps : std::exception {};
  struct StepLimit {
    StepLimit(Budget& owner, uint64_t steps) : budget(owner), outer(owner.step_limit_) {
      budget.step_limit_ = std::min(outer, budget.steps_ + std::min(steps, UINT64_MAX / 2));
      budget.next_poll_ = std::min(budget.next_poll_, budget.step_limit_);
    }
    StepLimit(const StepLimit&) = delete;
    ~StepLimit() { budget.step_limit_ = outer; }
    Budget& budget;
    uint64_t outer;
  };

  static constexpr uint64_t kPollInterval = 2048;

  Limits limits_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  uint64_t steps_ = 0;
  uint64_t next_poll_ = kPollInterval;
  uint64_t step_limit_ = UINT64_MAX;
  double next_memory_poll_ = 0;
};

}  // namespace cairn
