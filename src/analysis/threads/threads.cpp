#include "analysis/threads/threads.hpp"

#include <fmt/core.h>

#include "analysis/safety/ladder.hpp"
#include "analysis/safety/openness.hpp"
#include "analysis/safety/refinement.hpp"
#include "analysis/safety/scheduler.hpp"
#include "analysis/state/text.hpp"
#include "analysis/threads/guards.hpp"
#include "analysis/threads/interleaver.hpp"

namespace cairn::analysis {

namespace {

constexpr uint64_t kFirstTurnOfThreads = 8000;
constexpr uint64_t kShareOfProofs = 6;
/// When no proof is left to try, the search goes on until its turns are this long.
constexpr uint64_t kLastTurnOfThreads = uint64_t{1} << 26U;
/// Transactions are short, and joining the paths within one would lose what its branches have found.
constexpr unsigned kPathsInTransaction = 512;
constexpr unsigned kMostThreadsShown = 8;

/// One policy, with what it has learned and the abstractions that it has tried.
struct Approach {
  Approach(Policy policy, const Subject& subject, Links& links, Budget& budget)
      : lessons{policy}, refinement(subject, links, true, budget) {}

  Lessons lessons;
  Refinement refinement;
  bool is_busy = false;
  bool is_spent = false;
};

struct Interleaving {
  Interleaving(const Instrumented& instrumented, const Subject& subject, Property property, Links& links,
               const Precision& precision, Lessons& lessons, Budget& budget)
      : domain(make_domain(subject, links, precision, {}, budget)),
        interleaver(instrumented, subject, property, *domain, precision, lessons, budget) {}

  std::unique_ptr<Domain> domain;
  Interleaver interleaver;
};

class ThreadProver {
 public:
  ThreadProver(const Subject& source, Property property, bool need_invariants, Budget& budget)
      : source_(source),
        property_(property),
        need_invariants_(need_invariants),
        budget_(budget),
        runs_(source.executable, property, budget) {
    subject_.tracer = source.tracer;
    subject_.traces_states = source.traces_states;
    // A structure without locks is the usual reason for atomic sections, and its unlinked cells seldom fold.
    const bool has_sections = instrumented_.has_sections;
    approaches_.emplace_back(Policy{.forgets_links = has_sections}, subject_, links_, budget);
    approaches_.emplace_back(Policy{.most_from_one_site = kMostThreadsShown, .forgets_links = has_sections}, subject_,
                             links_, budget);
    approaches_.emplace_back(Policy{.lingers = true}, subject_, links_, budget);
    if (has_sections) approaches_.emplace_back(Policy(), subject_, links_, budget);
    scheduler_.on_give_up = [this](const std::string& reason) {
      if (doubt_.empty()) doubt_ = reason;
      trace("given up: " + reason);
    };
    if (property == Property::termination) scheduler_.stop();
  }

  Result run(const Progress& progress) {
    const uint64_t start = budget_.steps();
    for (uint64_t turn = kFirstTurnOfThreads; !result_.holds; turn *= 2) {
      runs_.advance(turn);
      collect();
      if (runs_.trials().misbehaves() || runs_.has_race()) scheduler_.stop();
      const search::Interleavings& all = runs_.interleavings();
      const bool is_last = scheduler_.is_idle() && turn >= (all.is_idle()      ? kLastTurnOfThreads / 64
                                                            : all.is_hopeful() ? 4 * kLastTurnOfThreads
                                                                               : kLastTurnOfThreads);
      const bool is_weary = is_out_of_patience(budget_, start);
      if (runs_.is_exhaustive() && (!need_invariants_ || scheduler_.is_idle() || turn >= kLastTurnOfThreads / 16)) {
        result_.holds = true;
        result_.states += runs_.interleavings().states();
        result_.is_vacuous = !runs_.trials().passes_assumptions();
      }
      if (result_.holds || ((is_last || is_weary) && !runs_.has_race())) break;
      scheduler_.turn(turn * (runs_.interleavings().is_hopeful() ? 1 : kShareOfProofs));
      if (progress) progress(fmt::format("{} refinements, {} states", result_.refinements, result_.states));
    }
    result_.may_fail_assertion = result_.may_fail_assertion || runs_.trials().meets_error();
    if (result_.holds) result_.open.doubts.clear();
    if (!result_.holds) {
      result_.reason = reason();
      explain_openness(runs_, result_.open);
    }
    return std::move(result_);
  }

  std::string reason() const {
    if (runs_.trials().misbehaves()) return runs_.trials().obstacle() + "; the behaviour is undefined from there on";
    if (runs_.is_disputed()) return "a run seems to have a fault, which the second interpreter does not confirm";
    if (!unsupported_.empty()) return unsupported_;
    if (!runs_.trials().obstacle().empty()) return runs_.trials().obstacle();
    if (!doubt_.empty()) return doubt_ + "; no run was found on which that happens, and no proof that there is none";
    if (!runs_.interleavings().shortfall().empty()) return runs_.interleavings().shortfall();
    return property_ == Property::termination
               ? "no deadlock was found, but threads are only proved to end where all their runs can be made"
               : "the invariants did not settle, and no faulty schedule was found";
  }

 private:
  void trace(const std::string& text) const {
    if (subject_.tracer) subject_.tracer(text);
  }

  void collect() {
    if (!runs_.has_fault()) return;
    std::vector<Failure> failures = runs_.failures();
    if (failures.empty()) return;
    result_.refute(std::move(failures[0]));
    result_.other_failures.assign(std::make_move_iterator(failures.begin() + 1),
                                  std::make_move_iterator(failures.end()));
    scheduler_.stop();
  }

  /// The later policies differ from the first only for some programs.
  bool is_worth_trying(const Approach& approach) const {
    const Policy& policy = approach.lessons.policy;
    if (approach.is_busy || approach.is_spent) return false;
    if (&approach == &approaches_[0]) return true;
    const bool has_crowd = approaches_[0].lessons.expects_crowd();
    if (policy.most_from_one_site == kMostThreadsShown) return has_crowd && !approach.lessons.expects_crowd();
    return has_failed_ && (has_crowd || !policy.lingers);
  }

  Scheduler::Attempt next_attempt() {
    for (size_t tried = 0; tried < approaches_.size(); ++tried) {
      Approach& approach = approaches_[next_approach_++ % approaches_.size()];
      if (!is_worth_trying(approach)) continue;
      std::optional<Precision> precision = approach.refinement.next();
      while (precision && precision->gauge) precision = approach.refinement.next();
      approach.is_spent = !precision;
      if (!precision) continue;
      precision->summaries = precision->owning = false;
      precision->paths = std::max(precision->paths, kPathsInTransaction);
      approach.is_busy = true;
      return [this, &approach, chosen = std::move(*precision),
              unfinished = std::make_shared<std::unique_ptr<Interleaving>>()](uint64_t steps) {
        approach.is_busy = false;
        const Truth outcome = prove(approach, chosen, *unfinished, steps);
        approach.is_busy = outcome == Truth::maybe;
        return outcome;
      };
    }
    return {};
  }

  std::string text_of(const Approach& approach, const Precision& precision) const {
    const Lessons& lessons = approach.lessons;
    return fmt::format(
        "{}, {}{}{}", to_text(precision), lessons.expects_crowd() ? "any number of threads" : "all threads",
        lessons.policy.lingers ? ", lingering" : "", lessons.policy.forgets_links ? ", links forgotten" : "");
  }

  Truth prove(Approach& approach, const Precision& precision, std::unique_ptr<Interleaving>& unfinished,
              uint64_t steps) {
    for (const uint64_t end = budget_.steps() + steps; budget_.steps() < end;) {
      if (approach.lessons.policy.most_from_one_site == kMostThreadsShown && approach.lessons.expects_crowd())
        return Truth::no;
      std::unique_ptr<Interleaving> attempt = std::move(unfinished);
      if (!attempt) {
        if (subject_.traces_states) trace("trying " + text_of(approach, precision));
        attempt = std::make_unique<Interleaving>(instrumented_, subject_, property_, links_, precision,
                                                 approach.lessons, budget_);
      }
      const Explorer& explorer = attempt->interleaver.explorer();
      const auto take_stock = [&, known = explorer.size()] {
        result_.states += explorer.size() - known;
        approach.refinement.note(explorer.losses());
      };
      try {
        const bool is_finished = attempt->interleaver.run(end - std::min(end, budget_.steps()));
        take_stock();
        if (is_finished) {
          trace(fmt::format("{}; {} states; proved", text_of(approach, precision), explorer.size()));
          accept(*attempt, approach.lessons);
          return Truth::yes;
        }
        unfinished = std::move(attempt);
      } catch (const Unlearned&) {
        take_stock();
      } catch (const Alarm& alarm) {
        take_stock();
        if (approach.lessons.discipline.take_news()) continue;
        trace(fmt::format("{}; {} states; alarm: {}", text_of(approach, precision), explorer.size(),
                          to_text(subject_.program, alarm)));
        refine(approach, precision, alarm, explorer);
        return Truth::no;
      } catch (const GiveUp&) {
        take_stock();
        has_failed_ = true;
        approach.refinement.note_excess(precision);
        throw;
      }
    }
    return Truth::maybe;
  }

  void refine(Approach& approach, const Precision& refuted, const Alarm& alarm, const Explorer& explorer) {
    ++result_.refinements;
    const std::string text = to_text(subject_.program, alarm);
    if (!std::exchange(has_failed_, true) || doubt_.empty()) doubt_ = text;
    if (alarm.kind == Alarm::Kind::unsupported) unsupported_ = text;
    approach.refinement.learn(refuted, alarm, explorer);
    search::Script script = explorer.traces().inputs(alarm.trace);
    for (search::Cue& cue : script.cues) {
      if (cue.choice != program::Choice::byte)
        cue.channel =
            machine::Request::channel_of(instrumented_.origin_of(machine::Request::place_of(cue.channel)), cue.choice);
    }
    runs_.replay(script);
    collect();
  }

  void accept(Interleaving& proof, const Lessons& lessons) {
    Explorer& explorer = proof.interleaver.explorer();
    result_.holds = true;
    result_.boxes = proof.domain->letter_count();
    result_.may_fail_assertion = !explorer.errors().empty();
    result_.is_vacuous = explorer.is_vacuous();
    result_.guards = guards_of(subject_.program, lessons);
    if (need_invariants_)
      result_.invariants = lock_invariants(subject_, lessons, explorer.states_at(Point::loop), *proof.domain, budget_);
  }

  const Subject& source_;
  Property property_;
  bool need_invariants_;
  Budget& budget_;
  search::Search runs_;
  const Instrumented instrumented_{source_.program, source_.flow, property_};
  Subject subject_{instrumented_.program};
  Links links_;
  std::deque<Approach> approaches_;
  size_t next_approach_ = 0;
  bool has_failed_ = false;
  Scheduler scheduler_{[this] { return next_attempt(); }, {2, 3, 4, 4}, budget_};
  std::string doubt_;
  std::string unsupported_;
  Result result_;
};

}  // namespace

Result analyze_threads(const Subject& subject, Property property, bool need_invariants, const Progress& progress,
                       Budget& budget) {
  ThreadProver prover(subject, property, need_invariants, budget);
  try {
    return prover.run(progress);
  } catch (const BudgetExhausted& limit) {
    throw BudgetExhausted(std::string(limit.what()) + "; " + prover.reason());
  }
}

}  // namespace cairn::analysis
