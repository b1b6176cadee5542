// Lets the attempts at one proof take turns. The first that is not yet refuted gets most steps, and a few later ones
// get some: a coarse abstraction may wander among impossible heaps for long before it raises its alarm.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/numeric/truth.hpp"
#include "support/budget.hpp"

namespace cairn::analysis {

class Scheduler {
 public:
  /// Works for about so many steps. `yes` if the proof is done, `no` if this attempt cannot find one, and `maybe` if it
  /// wants another turn. After it has thrown Relearned it is called again, and must start afresh. GiveUp counts as
  /// `no`.
  using Attempt = std::function<Truth(uint64_t steps)>;

  /// `next` gives an empty function if there is nothing to try now. So many attempts are under way as there are
  /// `divisors`, and each gets a turn's steps divided by its own.
  Scheduler(std::function<Attempt()> next, std::vector<uint64_t> divisors, Budget& budget)
      : next_(std::move(next)), divisors_(std::move(divisors)), budget_(budget) {}

  /// Tells whether an attempt has succeeded. One that fails hands its share on to the next.
  bool turn(uint64_t steps);
  bool is_idle() const { return is_stopped_ || (is_drained_ && attempts_.empty()); }
  /// No attempt gets another turn. An attempt may call this.
  void stop() { is_stopped_ = true; }

  /// Told why an attempt has given up.
  std::function<void(const std::string&)> on_give_up;

 private:
  bool add(size_t place);
  Truth run(const Attempt& attempt, uint64_t steps);

  std::function<Attempt()> next_;
  std::vector<uint64_t> divisors_;
  Budget& budget_;
  std::vector<Attempt> attempts_;
  bool is_drained_ = false;
  bool is_stopped_ = false;
};

}  // namespace cairn::analysis
