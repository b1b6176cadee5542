#include "analysis/safety/scheduler.hpp"

#include "analysis/state/shapes.hpp"

namespace cairn::analysis {

namespace {

/// Most proofs are short, and a second attempt is not worth starting before the first has had its chance.
constexpr uint64_t kLeastLaterShare = 64000;
/// One step of an exploration may take far longer than its turn. Beyond this it is taken to be out of hand.
constexpr uint64_t kLongestOverrun = uint64_t{1} << 22U;

}  // namespace

bool Scheduler::add(size_t place) {
  Attempt attempt = is_stopped_ ? Attempt() : next_();
  is_drained_ = !attempt;
  if (attempt) attempts_.insert(attempts_.begin() + static_cast<ptrdiff_t>(place), std::move(attempt));
  return !is_drained_;
}

Truth Scheduler::run(const Attempt& attempt, uint64_t steps) {
  for (;;) {
    try {
      Truth outcome = Truth::no;
      if (!budget_.attempt(4 * steps + kLongestOverrun, [&] { outcome = attempt(steps); }))
        throw GiveUp("the abstract heaps grow too large");
      return outcome;
    } catch (const Relearned&) {
      continue;
    } catch (const BudgetExhausted&) {
      throw;
    } catch (const GiveUp& reason) {
      if (on_give_up) on_give_up(reason.what());
      return Truth::no;
    }
  }
}

bool Scheduler::turn(uint64_t steps) {
  for (size_t place = 0; place < divisors_.size() && !is_stopped_;) {
    const uint64_t share = steps / divisors_[place];
    if ((place > 0 && share < kLeastLaterShare) || (place == attempts_.size() && !add(place))) break;
    const Truth outcome = run(attempts_[place], share);
    if (outcome == Truth::yes) return true;
    if (outcome == Truth::maybe) {
      ++place;
      continue;
    }
    attempts_.erase(attempts_.begin() + static_cast<ptrdiff_t>(place));
    add(place);
  }
  if (is_stopped_) attempts_.clear();
  return false;
}

}  // namespace cairn::analysis
