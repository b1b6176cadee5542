#include "analysis/safety/safety.hpp"

#include <fmt/core.h>

#include "analysis/safety/openness.hpp"
#include "analysis/safety/refinement.hpp"
#include "analysis/safety/scheduler.hpp"
#include "analysis/state/text.hpp"

namespace cairn::analysis {

namespace {

constexpr uint64_t kFirstTurn = 4000;
/// The abstract explorations get so many times the steps of each search for a faulty run.
constexpr uint64_t kProofShare = 16;
/// A program without input may run for billions of steps and yet have a short proof, so one gets this much at once.
constexpr uint64_t kFirstProofOfOnlyRun = 32000;
/// When no proof is left to try, the search for a faulty run goes on until its turns are this long.
constexpr uint64_t kLastSearchTurn = uint64_t{1} << 22U;
constexpr size_t kFewPlaces = 8;
constexpr size_t kMostDoubts = 10;
constexpr size_t kMostAlarms = 200;
constexpr uint64_t kDoubtSteps = 200000;

class Prover {
 public:
  Prover(const Subject& subject, Property property, Links& links, bool need_invariants, Budget& budget)
      : subject_(subject),
        property_(property),
        links_(links),
        need_invariants_(need_invariants),
        budget_(budget),
        runs_(subject.executable, property, budget),
        refinement_(subject, links, need_invariants && property != Property::termination, budget),
        exact_shapes_(links),
        exact_(std::in_place, subject, property, exact_shapes_, Precision{.fine_arrays = true}, monitor_, budget) {
    exact_->start(subject.initial_state());
    scheduler_.on_give_up = [this](const std::string& reason) {
      if (doubt_.empty()) unsupported_ = reason;
      if (tracer_) tracer_("given up: " + reason);
    };
  }

  Safety run(const Progress& progress) {
    const uint64_t start = budget_.steps();
    for (uint64_t turn = kFirstTurn; !decided(); turn *= 2) {
      search(turn);
      if (runs_.trials().misbehaves()) scheduler_.stop();
      const uint64_t beside_only_run = turn == kFirstTurn ? kFirstProofOfOnlyRun : turn / 2;
      if (!decided()) scheduler_.turn(runs_.is_in_only_run() ? beside_only_run : turn * kProofShare);
      const bool weary = is_out_of_patience(budget_, start);
      if (enumerated_ && !decided() && (scheduler_.is_idle() || turn >= kLastSearchTurn)) result().holds = true;
      if (weary || (scheduler_.is_idle() && !runs_.is_in_only_run() &&
                    (turn >= kLastSearchTurn * (runs_.is_promising() && !runs_.trials().misbehaves() ? 8 : 1) ||
                     property_ == Property::termination)))
        break;
      if (progress) progress(fmt::format("{} refinements, {} states", result().refinements, result().states));
    }
    if (!decided()) result().reason = reason();
    if (decided()) result().open.doubts.clear();
    if (!decided()) collect_doubts();
    if (!decided()) explain_openness(runs_, result().open);
    if (runs_.is_exhaustive()) result().is_vacuous = !runs_.trials().passes_assumptions();
    result().may_fail_assertion = result().may_fail_assertion || runs_.trials().meets_error();
    safety_.only_run_ends = runs_.is_exhaustive();
    return std::move(safety_);
  }

  std::string reason() const {
    if (runs_.trials().misbehaves()) {
      return runs_.trials().obstacle() + (subject_.program.garbage_collected
                                              ? "; that throws an exception, which Cairn does not follow"
                                              : "; the behaviour is undefined from there on");
    }
    if (runs_.is_disputed()) return "a run seems to have a fault, which the second interpreter does not confirm";
    if (!runs_.enumeration().shortfall().empty()) return runs_.enumeration().shortfall() + "; " + unsupported_ + doubt_;
    if (!unsupported_.empty()) return unsupported_;
    if (!runs_.trials().obstacle().empty()) return runs_.trials().obstacle();
    if (!doubt_.empty()) return doubt_ + "; no run was found on which that happens, and no proof that there is none";
    return "the invariants did not settle, and no faulty run was found";
  }
  bool has_lead() const { return !unsupported_.empty() || !doubt_.empty() || !runs_.trials().obstacle().empty(); }

 private:
  Result& result() { return safety_.result; }
  bool decided() const { return safety_.result.holds.has_value(); }
  void search(uint64_t steps) {
    if (enumerated_) return;
    for (const uint64_t end = budget_.steps() + (runs_.is_in_only_run() ? steps / 8 : steps);
         exact_ && budget_.steps() < end && !decided();) {
      try {
        if (!exact_->run(end - budget_.steps())) {
          const uint32_t least = exact_->least_inputs_left();
          if (exact_is_clean_ && least != kNone && least > 0) result().open.inputs_covered = least - 1;
          break;
        }
        enumerated_ = exact_is_clean_;
        result().may_fail_assertion = !exact_->errors().empty();
        result().is_vacuous = exact_->is_vacuous();
        exact_.reset();
      } catch (const Alarm& alarm) {
        exact_is_clean_ = false;
        if (alarm.kind == Alarm::Kind::unsupported) give_up(alarm);
        runs_.replay(exact_->traces().inputs(alarm.trace));
        collect();
      } catch (const BudgetExhausted&) {
        throw;
      } catch (const GiveUp&) {
        exact_.reset();
      }
    }
    // Beyond this it finds little that random runs do not, and its states fill the memory.
    if (steps >= kLastSearchTurn) exact_.reset();
    if (!decided() && (!enumerated_ || property_ == Property::termination)) {
      runs_.advance(steps);
      // A program that has shown no input so far is best simply run.
      const bool awaits_proof = steps == kFirstTurn && property_ != Property::termination;
      if (runs_.is_in_only_run() && !runs_.has_fault()) runs_.advance((awaits_proof ? 8 : 4 * kProofShare) * steps);
    }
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
    scheduler_.stop();
  }

  /// Lets the first abstraction that was refuted go on past its alarms, to list the other places that are in doubt.
  void collect_doubts() {
    std::vector<Openness::Doubt>& doubts = result().open.doubts;
    for (size_t alarms = 0; doubtful_ && alarms < kMostAlarms; ++alarms) {
      try {
        budget_.venture(2 * kDoubtSteps, [&] { doubtful_->explorer.run(kDoubtSteps); });
        doubtful_.reset();
      } catch (const Relearned&) {
        doubtful_.reset();
      } catch (const Alarm& alarm) {
        note_doubt(alarm, doubts);
      }
    }
  }

  void note_doubt(const Alarm& alarm, std::vector<Openness::Doubt>& doubts) const {
    if (alarm.place.function == kNone || doubts.size() >= kMostDoubts) return;
    const program::Position position = instruction_at(subject_.program, alarm.place).position;
    const auto is_it = [&](const Openness::Doubt& known) {
      return known.position.file == position.file && known.position.line == position.line;
    };
    if (std::ranges::none_of(doubts, is_it)) doubts.push_back({position, alarm.what});
  }

  Scheduler::Attempt next_attempt() {
    // As long as the last attempt comes to new parts of a large program, another would only slow it down.
    std::optional<Precision> precision = is_advancing_ ? std::nullopt : refinement_.next();
    if (!precision) return {};
    return [this, chosen = std::move(*precision), unfinished = std::make_shared<std::unique_ptr<Exploration>>()](
               uint64_t steps) { return prove(chosen, *unfinished, steps); };
  }

  Truth prove(const Precision& precision, std::unique_ptr<Exploration>& unfinished, uint64_t steps) {
    std::unique_ptr<Exploration> exploration = std::move(unfinished);
    if (!exploration && subject_.traces_states) tracer_("trying " + to_text(precision));
    if (!exploration) exploration = std::make_unique<Exploration>(subject_, property_, links_, precision, budget_);
    const Explorer& explorer = exploration->explorer;
    const auto take_stock = [&, known = explorer.size()] {
      result().states += explorer.size() - known;
      refinement_.note(explorer.losses());
    };
    const size_t places = explorer.places();
    is_advancing_ = false;
    try {
      const bool is_finished = exploration->explorer.run(steps);
      is_advancing_ = explorer.places() > places + places / 4 && places > kFewPlaces;
      take_stock();
      is_finished ? accept(std::move(exploration)) : unfinished.swap(exploration);
      return is_finished ? Truth::yes : Truth::maybe;
    } catch (const Alarm& alarm) {
      take_stock();
      runs_.replay(explorer.traces().inputs(alarm.trace));
      collect();
      decided() ? scheduler_.stop() : refine(std::move(exploration), alarm);
      return Truth::no;
    } catch (const GiveUp&) {
      take_stock();
      refinement_.note_excess(precision);
      throw;
    }
  }

  void refine(std::unique_ptr<Exploration> refuted, const Alarm& alarm) {
    ++result().refinements;
    doubt_ = to_text(subject_.program, alarm);
    unsupported_ = alarm.kind == Alarm::Kind::unsupported ? doubt_ : "";
    if (tracer_)
      tracer_(fmt::format("{}; {} states; alarm: {}", to_text(refuted->precision), refuted->explorer.size(), doubt_));
    refinement_.learn(refuted->precision, alarm, refuted->explorer);
    if (doubtful_ || alarm.kind == Alarm::Kind::foreign) return;
    note_doubt(alarm, result().open.doubts);
    doubtful_ = std::move(refuted);
  }

  void accept(std::unique_ptr<Exploration> proof) {
    result().holds = true;
    if (tracer_) tracer_(fmt::format("{}; {} states; proved", to_text(proof->precision), proof->explorer.size()));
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
  const Tracer& tracer_ = subject_.tracer;
  Refinement refinement_;
  Monitor monitor_;
  ExactShapes exact_shapes_;
  std::optional<Explorer> exact_;
  std::unique_ptr<Exploration> doubtful_;
  bool is_advancing_ = false;
  bool exact_is_clean_ = true;
  bool enumerated_ = false;
  Scheduler scheduler_{[this] { return next_attempt(); }, {2, 4, 4, 4}, budget_};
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
