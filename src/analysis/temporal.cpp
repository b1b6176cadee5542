#include "analysis/temporal.hpp"

#include "analysis/cycles.hpp"
#include "analysis/labels.hpp"
#include "analysis/lassos.hpp"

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

class TemporalProver {
 public:
  TemporalProver(const Scene& scene, const ltl::Formula& formula, Budget& budget)
      : scene_(scene),
        subject_(scene.program, scene.given_shapes.get()),
        formula_(formula),
        budget_(budget),
        lassos_(scene, subject_, formula, budget),
        cycles_(scene, subject_, budget) {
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
    std::vector<Attempt> ladder;
    // Only an abstraction that keeps the cells of variables apart remembers the marked cell's successors.
    size_t promoted = 1;
    for (const Precision& precision : precisions(subject_)) {
      const bool early = scene_.remembers_successors() && precision.trees.top && !ladder.empty();
      ladder.insert(early ? ladder.begin() + static_cast<ptrdiff_t>(promoted++) : ladder.end(), {precision});
    }
    const uint64_t start = budget_.steps();
    for (uint64_t steps = kFirstSearch; !result_.holds && (!ladder.empty() || steps <= kLastSearch); steps *= 2) {
      result_.refute(lassos_.search(steps));
      if (lassos_.misbehaves()) ladder.clear();
      // The coarsest abstraction that is left gets the most steps, as in the proof of safety.
      for (size_t level = 0; level < std::min<size_t>(ladder.size(), 2) && !result_.holds;) {
        const Truth proved = prove(formula_, ladder[level], steps * kProofSteps >> (4 * level));
        if (proved == Truth::yes) accept(ladder[level].precision);
        if (proved != Truth::no) {
          ++level;
          continue;
        }
        ladder.erase(ladder.begin() + static_cast<ptrdiff_t>(level));
        ++result_.refinements;
        if (!result_.holds) result_.refute(lassos_.search(kFirstSearch));
      }
      if (progress) progress(std::to_string(result_.refinements) + " refinements");
      if (is_out_of_patience(budget_, start)) break;
    }
    if (!result_.holds) result_.reason = !lassos_.obstacle().empty() ? lassos_.obstacle() : doubt_;
    return std::move(result_);
  }

  bool proves(uint64_t steps) {
    Attempt coarsest{precisions(subject_)[0]};
    return prove(formula_, coarsest, steps) == Truth::yes;
  }

 private:
  struct Product {
    Product(TemporalProver& owner, const ltl::Formula& formula, const Precision& precision, bool hasty, uint8_t visits)
        : buchi(formula, owner.budget_),
          domain(make_domain(owner.subject_, owner.links_, precision, views_of(formula), owner.budget_)),
          labeller(owner.scene_, owner.subject_, formula, buchi, *domain, hasty, owner.budget_),
          explorer(owner.subject_, Property::termination, domain.get(), precision,
                   {.visits = visits, .observer = &labeller, .keeps_garbage = owner.scene_.staging.keeps_garbage},
                   owner.budget_) {
      explorer.start(owner.subject_.initial_state());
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

  void accept(const Precision& precision) {
    result_.holds = true;
    if (!result_.vacuous.empty()) return;
    try {
      for (const ltl::Mutant& mutant : mutants_of(formula_)) {
        const ltl::Atom& atom = formula_.atoms[mutant.atom];
        const bool known = std::ranges::count(result_.vacuous, atom.text) > 0;
        if (atom.kind == ltl::Atom::Kind::terminated || known || lassos_.refutes(mutant.formula)) continue;
        Attempt attempt{precision};
        budget_.attempt(kVacuitySteps, [&] {
          if (prove(mutant.formula, attempt, kVacuitySteps) == Truth::yes) result_.vacuous.push_back(atom.text);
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
        bool finished = false;
        const bool whole = budget_.attempt(2 * steps + kLastSearch, [&] { finished = product->explorer.run(steps); });
        if (!finished) {
          if (whole) attempt.unfinished = std::move(product);
          return Truth::maybe;
        }
        cycles_.require_none(product->explorer, product->buchi);
        if (!product->labeller.begun() && scene_.marked.registers.empty())
          throw GiveUp("no run calls '" + scene_.program.functions[scene_.entry].name +
                       "' on an input that is allowed");
        if (!result_.holds) {
          if (!product->labeller.begun()) result_.vacuous = {"@node"};
          result_.states = product->explorer.size();
          result_.boxes = product->domain->letter_count();
        }
        return Truth::yes;
      } catch (const Relearned&) {
        continue;
      } catch (const Alarm& alarm) {
        if (!adapt(attempt, *product, alarm)) return Truth::no;
      } catch (const BudgetExhausted&) {
        throw;
      } catch (const GiveUp& reason) {
        doubt_ = reason.what();
        return Truth::no;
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

  const Scene& scene_;
  const Subject subject_;
  const ltl::Formula& formula_;
  Budget& budget_;
  Lassos lassos_;
  Links links_;
  AcceptingCycles cycles_;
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
