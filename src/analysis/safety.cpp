#include "analysis/safety.hpp"

#include <fmt/core.h>

#include "analysis/openness.hpp"

namespace cairn::analysis {

namespace {

constexpr uint64_t kFirstTurn = 4000;
/// The abstract explorations get so many times the steps of each search for a faulty run.
constexpr uint64_t kProofShare = 16;
/// When no proof is left to try, the search for a faulty run goes on until its turns are this long.
constexpr uint64_t kLastSearchTurn = uint64_t{1} << 22U;
/// More explorations than this would only take time from each other.
constexpr size_t kMaxAtOnce = 4;

class Prover {
 public:
  Prover(const Subject& subject, Property property, Links& links, bool need_invariants, Budget& budget)
      : subject_(subject),
        property_(property),
        links_(links),
        need_invariants_(need_invariants),
        budget_(budget),
        runs_(subject.executable, property, budget),
        exact_(std::in_place, subject, property, nullptr, Precision(), Watch(), budget) {
    exact_->start(subject.initial_state());
    exact_->teach(links);
    for (const Precision& precision : precisions(subject)) attempts_.push_back({precision});
  }

  Safety run(const Progress& progress) {
    const uint64_t start = budget_.steps();
    for (uint64_t turn = kFirstTurn; !decided(); turn *= 2) {
      search(turn);
      if (runs_.trials().misbehaves()) attempts_.clear();
      if (!decided()) prove(runs_.is_in_only_run() ? turn / 2 : turn * kProofShare);
      const bool weary = is_out_of_patience(budget_, start);
      if (enumerated_ && !decided() && (attempts_.empty() || turn >= kLastSearchTurn)) result().holds = true;
      if (weary || (attempts_.empty() && !runs_.is_in_only_run() &&
                    (turn >= kLastSearchTurn * (runs_.is_promising() ? 8 : 1) || property_ == Property::termination)))
        break;
      if (progress) progress(fmt::format("{} refinements, {} states", result().refinements, states()));
    }
    if (!decided()) result().reason = reason();
    if (!decided()) explain_openness(runs_, result().open);
    if (runs_.is_exhaustive()) result().is_vacuous = !runs_.trials().passes_assumptions();
    result().may_fail_assertion = result().may_fail_assertion || runs_.trials().meets_error();
    safety_.only_run_ends = runs_.is_exhaustive();
    return std::move(safety_);
  }

  std::string reason() const {
    if (runs_.trials().misbehaves()) return runs_.trials().obstacle() + "; the behaviour is undefined from there on";
    if (runs_.is_disputed()) return "a run seems to have a fault, which the second interpreter does not confirm";
    if (!runs_.enumeration().shortfall().empty()) return runs_.enumeration().shortfall() + "; " + unsupported_ + doubt_;
    if (!unsupported_.empty()) return unsupported_;
    if (!runs_.trials().obstacle().empty()) return runs_.trials().obstacle();
    if (!doubt_.empty()) return doubt_ + "; no run was found on which that happens, and no proof that there is none";
    return "the invariants did not settle, and no faulty run was found";
  }
  bool has_lead() const { return !unsupported_.empty() || !doubt_.empty() || !runs_.trials().obstacle().empty(); }

 private:
  struct Attempt {
    Precision precision;
    std::unique_ptr<Exploration> exploration;
  };

  Result& result() { return safety_.result; }
  bool decided() const { return safety_.result.holds.has_value(); }
  size_t states() const {
    size_t total = 0;
    for (const Attempt& attempt : attempts_) total += attempt.exploration ? attempt.exploration->explorer.size() : 0;
    return total;
  }

  void search(uint64_t steps) {
    if (enumerated_) return;
    for (const uint64_t end = budget_.steps() + (runs_.is_in_only_run() ? steps / 8 : steps);
         exact_ && budget_.steps() < end && !decided();) {
      try {
        if (!exact_->run(end - budget_.steps())) break;
        enumerated_ = exact_is_clean_ && !exact_->sampled();
        result().may_fail_assertion = !exact_->errors().empty();
        result().is_vacuous = exact_->is_vacuous();
        exact_.reset();
      } catch (const Alarm& alarm) {
        exact_is_clean_ = false;
        if (alarm.kind == Alarm::Kind::unsupported) give_up(alarm);
        runs_.replay(exact_->traces().inputs(alarm.trace));
        collect();
      }
    }
    // Beyond this it finds little that random runs do not, and its states fill the memory.
    if (steps >= kLastSearchTurn) exact_.reset();
    if (!decided() && (!enumerated_ || property_ == Property::termination))
      runs_.advance(runs_.is_in_only_run() ? 4 * kProofShare * steps : steps);
    collect();
    enumerated_ = enumerated_ || runs_.is_exhaustive();
    if (enumerated_ && !need_invariants_) result().holds = true;
  }

  void collect() {
    if (!runs_.has_fault()) return;
    std::vector<Failure> failures = runs_.failures();
    if (failures.empty()) return;
    result().refute(std::move(failures[0]));
    result().other_failures.assign(std::make_move_iterator(failures.begin() + 1),
                                   std::make_move_iterator(failures.end()));
  }

  void give_up(const Alarm& alarm) {
    unsupported_ = to_text(subject_.program, alarm);
    attempts_.clear();
  }

  /// The coarsest abstraction that is not yet refuted gets twice the steps of each of the next ones: a
  /// coarse one may wander among impossible heaps for long before it raises its alarm.
  void prove(uint64_t steps) {
    for (size_t index = 0; index < std::min(attempts_.size(), kMaxAtOnce) && !decided();) {
      const uint64_t share = steps >> (index == 0 ? 1 : 2);
      if (index > 0 && share < kFirstTurn * kProofShare) break;
      Attempt& attempt = attempts_[index];
      try {
        bool finished = false;
        const auto explore = [&] {
          if (!attempt.exploration)
            attempt.exploration =
                std::make_unique<Exploration>(subject_, property_, links_, attempt.precision, budget_);
          finished = attempt.exploration->explorer.run(share);
        };
        if (!budget_.attempt(4 * share + kLastSearchTurn, explore)) throw GiveUp("the abstract heaps grow too large");
        if (finished) accept(std::move(attempt.exploration));
        ++index;
      } catch (const Relearned&) {
        attempt.exploration.reset();
      } catch (const Alarm& alarm) {
        runs_.replay(attempt.exploration->explorer.traces().inputs(alarm.trace));
        collect();
        refine(index, alarm);
      } catch (const BudgetExhausted&) {
        throw;
      } catch (const GiveUp& reason) {
        if (doubt_.empty()) unsupported_ = reason.what();
        attempts_.erase(attempts_.begin() + static_cast<ptrdiff_t>(index));
      }
    }
  }

  void refine(size_t index, const Alarm& alarm) {
    if (decided()) return;
    ++result().refinements;
    doubt_ = to_text(subject_.program, alarm);
    unsupported_ = alarm.kind == Alarm::Kind::unsupported ? doubt_ : "";
    const Precision refuted = attempts_[index].precision;
    if (alarm.kind == Alarm::Kind::foreign && !refuted.whole_heap) {
      for (Attempt& attempt : attempts_) {
        attempt.precision.whole_heap = true;
        attempt.exploration.reset();
      }
      return;
    }
    attempts_.erase(attempts_.begin() + static_cast<ptrdiff_t>(index));
    if (alarm.kind == Alarm::Kind::leak && !refuted.dead_variables) {
      // The block may have been held by a variable that was dropped as dead. That is rarer than a coarse shape.
      Attempt retry{refuted};
      retry.precision.dead_variables = true;
      attempts_.insert(attempts_.begin() + static_cast<ptrdiff_t>(std::min(attempts_.size(), index + 2)),
                       std::move(retry));
    }
  }

  void accept(std::unique_ptr<Exploration> proof) {
    result().holds = true;
    result().states = proof->explorer.size();
    result().boxes = proof->domain->letter_count();
    result().may_fail_assertion = !proof->explorer.errors().empty();
    result().is_vacuous = proof->explorer.is_vacuous();
    safety_.proof = std::move(proof);
  }

  const Subject& subject_;
  Property property_;
  Links& links_;
  bool need_invariants_;
  Budget& budget_;
  search::Search runs_;
  std::optional<Explorer> exact_;
  bool exact_is_clean_ = true;
  bool enumerated_ = false;
  std::vector<Attempt> attempts_;
  std::string doubt_;
  std::string unsupported_;
  Safety safety_;
};

}  // namespace

Safety prove_safety(const Subject& subject, Property property, Links& links, bool need_invariants,
                    const Progress& progress, Budget& budget) {
  Prover prover(subject, property, links, need_invariants, budget);
  try {
    return prover.run(progress);
  } catch (const BudgetExhausted& limit) {
    if (!prover.has_lead()) throw;
    throw BudgetExhausted(std::string(limit.what()) + "; " + prover.reason());
  }
}

}  // namespace cairn::analysis
