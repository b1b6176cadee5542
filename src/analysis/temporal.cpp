#include "analysis/temporal.hpp"

#include "analysis/endings.hpp"
#include "analysis/labels.hpp"
#include "analysis/lassos.hpp"
#include "program/text.hpp"

namespace cairn::analysis {

namespace {

constexpr uint64_t kFirstSearch = 20000;
constexpr uint64_t kLastSearch = 20000000;
constexpr uint64_t kProofSteps = 1500;  // for each step of search
constexpr uint64_t kLessonSteps = 5000;
constexpr uint64_t kVacuitySteps = 300000;

class TemporalProver {
 public:
  TemporalProver(const Scene& scene, const ltl::Formula& formula, Budget& budget)
      : scene_(scene),
        subject_(scene.program),
        formula_(formula),
        budget_(budget),
        lassos_(scene, subject_, formula, budget) {
    // The small heaps of an exact exploration show which fields point back.
    Explorer exact(subject_, Property::termination, nullptr, {}, {}, budget);
    exact.start(subject_.initial_state());
    exact.teach(links_);
    try {
      exact.run(kLessonSteps);
    } catch (const Alarm&) {
      return;  // The concrete runs will come to it too.
    }
  }

  Result run(const Progress& progress) {
    std::vector<Precision> ladder = precisions(subject_);
    for (uint64_t steps = kFirstSearch; steps <= kLastSearch && !result_.holds; steps *= 4) {
      refute(lassos_.search(steps));
      if (lassos_.misbehaves()) ladder.clear();
      // The coarsest abstraction that is left gets the most steps, as in the proof of safety.
      for (size_t level = 0; level < std::min<size_t>(ladder.size(), 2) && !result_.holds;) {
        const Truth proved = prove(formula_, ladder[level], steps * kProofSteps >> (4 * level));
        if (proved == Truth::yes) accept(ladder[level]);
        if (proved == Truth::no) ladder.erase(ladder.begin() + static_cast<ptrdiff_t>(level));
        if (proved == Truth::no && !result_.holds) refute(lassos_.search(steps));
        result_.refinements += proved == Truth::no ? 1 : 0;
        level += proved == Truth::no ? 0 : 1;
      }
      if (progress) progress(std::to_string(result_.refinements) + " refinements");
    }
    if (!result_.holds) result_.reason = !lassos_.obstacle().empty() ? lassos_.obstacle() : doubt_;
    return std::move(result_);
  }

  bool proves(uint64_t steps) {
    Precision coarsest = precisions(subject_)[0];
    return prove(formula_, coarsest, steps) == Truth::yes;
  }

 private:
  void refute(std::optional<Failure> failure) {
    if (!failure) return;
    result_.holds = false;
    result_.failure = std::move(failure);
  }

  void accept(const Precision& precision) {
    result_.holds = true;
    try {
      for (const ltl::Mutant& mutant : mutants_of(formula_)) {
        const ltl::Atom& atom = formula_.atoms[mutant.atom];
        if (atom.kind == ltl::Atom::Kind::terminated || std::ranges::count(result_.vacuous, atom.text) > 0 ||
            lassos_.refutes(mutant.formula))
          continue;
        Precision own = precision;
        budget_.attempt(kVacuitySteps, [&] {
          if (prove(mutant.formula, own, kVacuitySteps) == Truth::yes) result_.vacuous.push_back(atom.text);
        });
      }
    } catch (const GiveUp&) {
      return;  // The verdict stands without the warnings.
    }
  }

  /// `no` if this precision cannot prove it, and `maybe` if the steps ran out.
  Truth prove(const ltl::Formula& formula, Precision& precision, uint64_t steps) {
    ltl::Buchi buchi(formula, budget_);
    uint8_t visits = 0;
    for (bool hasty = true;;) {
      ForestDomain domain(subject_, links_, precision, budget_);
      Labeller labeller(scene_, subject_, formula, buchi, domain, hasty, budget_);
      Explorer explorer(subject_, Property::termination, &domain, precision,
                        {.visits = visits, .observer = &labeller, .keeps_garbage = scene_.staging.keeps_garbage},
                        budget_);
      explorer.start(subject_.initial_state());
      try {
        bool finished = false;
        budget_.attempt(2 * steps, [&] { finished = explorer.run(steps); });
        if (!finished) return Truth::maybe;
        require_no_cycle(explorer, buchi);
        if (!result_.holds)
          std::tie(result_.states, result_.boxes) = std::pair(explorer.size(), domain.automata().box_count());
        return Truth::yes;
      } catch (const Relearned&) {
        continue;
      } catch (const Alarm& alarm) {
        if (alarm.kind == Alarm::Kind::foreign && !std::exchange(precision.whole_heap, true)) continue;
        if (!result_.holds) refute(lassos_.replay(explorer.traces().inputs(alarm.trace)));
        if (!result_.failure && labeller.skipped() && std::exchange(hasty, false)) continue;
        if (!result_.failure && alarm.kind == Alarm::Kind::endless && std::exchange(visits, 1) == 0) continue;
        doubt_ = alarm.what;
        if (alarm.place.function != kNone)
          doubt_.insert(0, to_text(subject_.program, instruction_at(subject_.program, alarm.place).position) + ": ");
        if (!labeller.unsettled().empty())
          doubt_ += ", and abstract states do not settle '" + labeller.unsettled() + "'";
        if (alarm.kind != Alarm::Kind::unsupported) doubt_ += "; no such run was found";
        return Truth::no;
      } catch (const BudgetExhausted&) {
        throw;
      } catch (const GiveUp& reason) {
        doubt_ = reason.what();
        return Truth::no;
      }
    }
  }

  void require_end(program::Place place, bool recursion, const State& state) {
    if (!endings_) endings_.emplace(unwatched_subject_.emplace(unwatched_ = scene_.unwatched()), budget_);
    if (!endings_->ends(place, recursion))
      throw Alarm{Alarm::Kind::endless, "a run that stays here for ever may break the formula", place, state.trace};
  }

  void require_no_cycle(const Explorer& explorer, const ltl::Buchi& buchi) {
    Graph graph(explorer.size());
    for (const Step& step : explorer.steps()) graph[step.from].push_back(step.to);
    const Components components = strongly_connected_components(graph);
    std::vector<uint32_t> accepted(explorer.size());
    for (const Step& step : explorer.steps()) {
      if (components.number[step.from] == components.number[step.to])
        accepted[components.number[step.to]] |= step.accepted;
    }
    for (uint32_t number = 0; number < explorer.size(); ++number) {
      const auto [state, point] = explorer.checkpoint(number);
      const bool accepting = accepted[components.number[number]] == (buchi.conditions() | Labeller::kMoment);
      if (point == Explorer::Point::loop &&
          (accepting || (state->stutters && !scene_.is_visible(state->frames, subject_.flow))))
        require_end(state->place(), false, *state);
      if (point != Explorer::Point::call || !state->stutters) continue;
      const std::vector<bool> called = subject_.flow.callees(state->place().function);
      for (uint32_t function = 0; function < count(called); ++function) {
        if (!called[function] || !subject_.flow.recursive(function)) continue;
        require_end({function, 0}, true, *state);
        const std::vector<bool> below = subject_.flow.callees(function);
        for (const program::Loop& loop : subject_.flow.loops()) {
          if (below[loop.head.function]) require_end(loop.head, false, *state);
        }
      }
    }
  }

  const Scene& scene_;
  const Subject subject_;
  const ltl::Formula& formula_;
  Budget& budget_;
  Lassos lassos_;
  Links links_;
  program::Program unwatched_;
  std::optional<Subject> unwatched_subject_;
  std::optional<Endings> endings_;
  std::string doubt_ = "the invariants did not settle, and no run was found that breaks the formula";
  Result result_;
};

}  // namespace

bool proves_formula(const Scene& scene, const ltl::Formula& formula, uint64_t steps, Budget& budget) {
  return TemporalProver(scene, formula, budget).proves(steps);
}

Result check_formula(const Scene& scene, const ltl::Formula& formula, const Progress& progress, Budget& budget) {
  return TemporalProver(scene, formula, budget).run(progress);
}

}  // namespace cairn::analysis
