#include "analysis/temporal/temporal.hpp"

#include "analysis/safety/scheduler.hpp"
#include "analysis/temporal/cycles.hpp"
#include "analysis/temporal/labels.hpp"
#include "analysis/temporal/lassos.hpp"

namespace cairn::analysis {

namespace {

constexpr uint64_t kFirstSearch = 20000;
constexpr uint64_t kLastSearch = 5000000;
constexpr uint64_t kProofSteps = 500;  // for each step of search
constexpr uint64_t kLessonSteps = 5000;
constexpr uint64_t kVacuitySteps = 300000;

/// The sets of fields along which the formula follows paths.
Views views_of(const ltl::Formula& formula) {
  Views views;
  for (const ltl::Atom& atom : formula.atoms) {
    if (!atom.fields.empty() && std::ranges::count(views, atom.fields) == 0) views.push_back(atom.fields);
  }
  return views;
}

/// A formula sees every cell, and every call that is no recursion; and what it says may rest on any flag.
std::vector<Precision> plain_precisions(const StagedProgram& staged, const Subject& subject) {
  std::vector<Precision> ladder = precisions(subject);
  for (const ShapeQuestion& shape : staged.shapes) {
    if (!shape.trees) continue;
    const Precision gauged{.pinned = true, .gauge = shape.trees->gauge};
    ladder = {gauged, gauged};
    ladder.back().trees = {.fields = true, .data = forest::Data::root};
  }
  for (Precision& precision : ladder) {
    if (!std::exchange(precision.splits_all, true)) precision.counters = 1;
    precision.enumerated = 256;
    precision.summaries = false;
    precision.plain = true;
    precision.unrolls = false;
  }
  return ladder;
}

class TemporalProver {
 public:
  TemporalProver(const StagedProgram& staged, const ltl::Formula& formula, Budget& budget)
      : staged_(staged),
        subject_(staged.program, staged.given_shapes.get()),
        formula_(formula),
        budget_(budget),
        lassos_(staged, subject_, formula, budget),
        cycles_(staged, subject_, budget) {
    // The small heaps of an exact exploration show which fields point back.
    ExactShapes shapes(links_);
    Monitor monitor;
    Explorer exact(subject_, Property::termination, shapes, {}, monitor, budget);
    exact.start(subject_.initial_state());
    try {
      exact.run(kLessonSteps);
    } catch (const Alarm&) {
      return;  // The concrete runs will come to it too.
    }
  }

  Result run(const Progress& progress) {
    std::vector<Precision> ladder;
    // Only an abstraction that keeps the cells of variables apart remembers the marked cell's successors.
    size_t promoted = 1;
    for (const Precision& precision : plain_precisions(staged_, subject_)) {
      const bool early = staged_.remembers_successors() && precision.trees.top && !ladder.empty();
      ladder.insert(early ? ladder.begin() + static_cast<ptrdiff_t>(promoted++) : ladder.end(), precision);
    }
    size_t tried = 0;
    Scheduler scheduler(
        [&] { return tried < ladder.size() && !result_.holds ? attempt_with(ladder[tried++]) : Scheduler::Attempt(); },
        {1, 16}, budget_);
    scheduler.on_give_up = [this](const std::string& reason) { doubt_ = reason; };
    const uint64_t start = budget_.steps();
    for (uint64_t steps = kFirstSearch; !result_.holds && (!scheduler.is_idle() || steps <= kLastSearch); steps *= 2) {
      result_.refute(lassos_.search(steps));
      if (lassos_.misbehaves()) scheduler.stop();
      if (!result_.holds && scheduler.turn(steps * kProofSteps) && !result_.failure) find_vacuous_atoms();
      if (progress) progress(std::to_string(result_.refinements) + " refinements");
      if (is_out_of_patience(budget_, start)) break;
    }
    if (!result_.holds) result_.reason = !lassos_.obstacle().empty() ? lassos_.obstacle() : doubt_;
    return std::move(result_);
  }

  bool proves(uint64_t steps) { return proves_alone(formula_, plain_precisions(staged_, subject_)[0], steps); }

 private:
  struct Product {
    Product(TemporalProver& owner, const ltl::Formula& formula, const Precision& precision, bool hasty, uint8_t visits)
        : buchi(formula, owner.budget_),
          domain(make_domain(owner.subject_, owner.links_, precision, views_of(formula), owner.budget_)),
          labeller(owner.staged_, owner.subject_, formula, buchi, *domain, hasty, visits, owner.budget_),
          explorer(owner.subject_, Property::termination, *domain, precision, labeller, owner.budget_) {
      State state = owner.subject_.initial_state();
      start_notes(state);
      explorer.start(std::move(state));
    }

    ltl::Buchi buchi;
    std::unique_ptr<Domain> domain;
    Labeller labeller;
    Explorer explorer;
  };
  struct Attempt {
    Precision precision;
    bool hasty = true;
    uint8_t visits = 0;
    std::unique_ptr<Product> unfinished;
  };

  /// It has succeeded also if it finds a run that breaks the formula.
  Scheduler::Attempt attempt_with(const Precision& precision) {
    return [this, attempt = std::make_shared<Attempt>(Attempt{precision})](uint64_t steps) {
      const Truth proved = prove(formula_, *attempt, steps);
      if (proved == Truth::yes) {
        result_.holds = true;
        proof_ = attempt->precision;
      } else if (proved == Truth::no) {
        ++result_.refinements;
        if (!result_.holds) result_.refute(lassos_.search(kFirstSearch));
      }
      return result_.holds ? Truth::yes : proved;
    };
  }

  /// With one turn.
  bool proves_alone(const ltl::Formula& formula, const Precision& precision, uint64_t steps) {
    Attempt attempt{precision};
    const Scheduler::Attempt only = [&](uint64_t share) { return prove(formula, attempt, share); };
    return Scheduler([&, left = only]() mutable { return std::exchange(left, {}); }, {1}, budget_).turn(steps);
  }

  void find_vacuous_atoms() {
    if (!result_.vacuous.empty()) return;
    try {
      for (const ltl::Mutant& mutant : mutants_of(formula_)) {
        const ltl::Atom& atom = formula_.atoms[mutant.atom];
        const bool known = std::ranges::count(result_.vacuous, atom.text) > 0;
        if (atom.kind == ltl::Atom::Kind::terminated || known || lassos_.refutes(mutant.formula)) continue;
        budget_.attempt(kVacuitySteps, [&] {
          if (proves_alone(mutant.formula, proof_, kVacuitySteps)) result_.vacuous.push_back(atom.text);
        });
      }
    } catch (const GiveUp&) {
      return;  // The verdict stands without the warnings.
    }
  }

  /// `no` if this precision cannot prove it, and `maybe` if the steps ran out.
  Truth prove(const ltl::Formula& formula, Attempt& attempt, uint64_t steps) {
    for (;;) {
      std::unique_ptr<Product> product = std::move(attempt.unfinished);
      try {
        if (!product)
          product = std::make_unique<Product>(*this, formula, attempt.precision, attempt.hasty, attempt.visits);
        if (!product->explorer.run(steps)) {
          attempt.unfinished = std::move(product);
          return Truth::maybe;
        }
        cycles_.require_none(product->explorer, product->labeller, product->buchi);
        if (!product->labeller.begun() && staged_.marked.registers.empty())
          throw GiveUp("no run calls '" + staged_.program.functions[staged_.entry].name +
                       "' on an input that is allowed");
        if (!result_.holds) {
          if (!product->labeller.begun()) result_.vacuous = {"@node"};
          result_.states = product->explorer.size();
          result_.boxes = product->domain->letter_count();
        }
        return Truth::yes;
      } catch (const Alarm& alarm) {
        if (!adapt(attempt, *product, alarm)) return Truth::no;
      }
    }
  }

  /// Tells whether the same precision is worth another try.
  bool adapt(Attempt& attempt, const Product& product, const Alarm& alarm) {
    if (alarm.kind == Alarm::Kind::foreign && !std::exchange(attempt.precision.whole_heap, true)) return true;
    if (!result_.holds) result_.refute(lassos_.replay(product.explorer.traces().inputs(alarm.trace)));
    if (result_.failure) return false;
    const AtomJudge& judge = product.labeller.judge();
    if (judge.skipped() && std::exchange(attempt.hasty, false)) return true;
    if (judge.left_the_call() && !std::exchange(attempt.precision.whole_heap, true)) return true;
    if (alarm.kind == Alarm::Kind::endless && std::exchange(attempt.visits, 1) == 0) return true;
    doubt_ = to_text(subject_.program, alarm);
    const std::string& atom = product.labeller.unsettled();
    if (!atom.empty()) doubt_ += ", and abstract states do not settle '" + atom + "'";
    if (alarm.kind != Alarm::Kind::unsupported) doubt_ += "; no such run was found";
    return false;
  }

  const StagedProgram& staged_;
  const Subject subject_;
  const ltl::Formula& formula_;
  Budget& budget_;
  Lassos lassos_;
  Links links_;
  AcceptingCycles cycles_;
  Precision proof_;
  std::string doubt_ = "the invariants did not settle, and no run was found that breaks the formula";
  Result result_;
};

}  // namespace

bool proves_formula(const StagedProgram& staged, const ltl::Formula& formula, uint64_t steps, Budget& budget) {
  return TemporalProver(staged, formula, budget).proves(steps);
}

Result check_formula(const StagedProgram& staged, const ltl::Formula& formula, const Progress& progress,
                     Budget& budget) {
  return TemporalProver(staged, formula, budget).run(progress);
}

}  // namespace cairn::analysis
