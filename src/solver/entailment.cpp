// The methods take turns, with more steps in each round. Steps are counted, so the outcome is the same on every
// machine. Tiny models and a hasty proof search come first, and settle most easy questions. Small models then refute
// most false entailments. Each round has the cyclic prover, the profile automaton, and larger models. If a method
// without proofs shows validity and a proof is wanted, the rounds go on for those that make one.
#include "solver/entailment.hpp"

#include "solver/cyclic/prover.hpp"
#include "solver/formulas.hpp"
#include "solver/profile/aliasing_cases.hpp"
#include "solver/profile/automaton.hpp"
#include "solver/profile/evidence.hpp"
#include "solver/refuter.hpp"
#include "solver/segments.hpp"

namespace cairn::solver {

namespace {

constexpr int kRounds = 5;
constexpr uint64_t kHastySteps = 3000;
constexpr Samples::Effort kHastyEffort{4, 1};
constexpr uint64_t kFirstSteps = 400'000;
constexpr Samples::Effort kFirstEffort{12, 3};
constexpr int64_t kSmallConstant = 4;
constexpr uint32_t kMostCoincidences = 20'000;
constexpr uint64_t kMostRulesUnfolded = 100'000;

class Portfolio {
 public:
  Portfolio(const Definitions& definitions, const Formula& left, const Formula& right, bool want_proof, Budget& budget)
      : definitions_(definitions),
        problem_{left, right},
        want_proof_(want_proof),
        budget_(budget),
        samples_(definitions, budget),
        refuter_(definitions, problem_, budget) {}

  Answer decide() {
    if (!has_integers(definitions_, problem_.left) && !has_integers(definitions_, problem_.right)) try_hastily();
    run(kFirstSteps, [&] { refute(refuter_.search(samples_, kFirstEffort)); });
    profiles_pending_ = !answer_ && profile::applies(definitions_, problem_.left, problem_.right);
    for (int round = 0; round < kRounds && !settled() && (!answer_ || want_proof_); ++round) {
      const uint64_t steps = kFirstSteps << (2 * round);
      run(steps, [&] { accept(prover().search(round)); });
      if (!answer_ && profiles_pending_) run(2 * steps, [&] { run_automaton(); });
      if (fixed_point_exists_)
        run(8 * steps, [&] {
          answer_->proof = profile::prove_by_fixed_point(definitions_, problem_.left, problem_.right, budget_);
        });
      if (!answer_ && round == 0 && Features::of(definitions_, problem_.left).arithmetic) try_large_models(64 * steps);
      if (!answer_) run(steps, [&] { refute_harder(round); });
      if (!answer_ && needs_aliasing_cases_) run(2 * steps, [&] { run_automaton_on_cases(); });
    }
    if (answer_) return std::move(*answer_);
    throw GiveUp("neither a proof nor a countermodel was found" + (obstacle_.empty() ? "" : " (" + obstacle_ + ")"));
  }

 private:
  bool settled() const { return answer_ && (!answer_->holds || answer_->proof || exhausted_); }

  /// A method that gives up leaves the field to the others.
  template <class Method>
  void run(uint64_t steps, const Method& method) {
    if (settled()) return;
    try {
      budget_.attempt(steps, method);
    } catch (const BudgetExhausted&) {
      if (!answer_) throw;
      exhausted_ = true;
    } catch (const GiveUp& reason) {
      obstacle_ = reason.what();
    }
  }

  void refute(std::optional<Heap> heap) {
    if (heap) answer_ = refuted_by(definitions_, problem_.left, std::move(*heap), budget_);
  }

  void try_hastily() {
    run(kHastySteps, [&] {
      Samples tiny(definitions_, budget_, 1);
      refute(refuter_.search(tiny, kHastyEffort));
    });
    run(kHastySteps, [&] { accept(prover().search_hastily()); });
  }

  cyclic::Prover& prover() {
    if (!prover_) prover_.emplace(definitions_, problem_.left, problem_.right, samples_, budget_);
    return *prover_;
  }

  void accept(std::optional<proof::Proof> proof) {
    if (proof) answer_ = {.holds = true, .proof = std::move(proof)};
  }

  void run_automaton() {
    const std::optional<Derivation> unread =
        profile::find_unread_unfolding(definitions_, problem_.left, problem_.right, budget_);
    profiles_pending_ = false;
    if (!unread) {
      answer_ = {.holds = true};
      fixed_point_exists_ = true;
    } else {
      refute_by_unfolding(definitions_, problem_.left, *unread);
      needs_aliasing_cases_ = has_disequalities(definitions_, problem_.right);
    }
  }

  void run_automaton_on_cases() {
    const profile::AliasingCases cases(definitions_, problem_.left);
    const std::optional<Derivation> unread =
        profile::find_unread_unfolding(cases.definitions, cases.left, problem_.right, budget_);
    needs_aliasing_cases_ = false;
    if (unread) {
      refute_by_unfolding(cases.definitions, cases.left, *unread);
    } else {
      answer_ = {.holds = true};
    }
  }

  void refute_by_unfolding(const Definitions& definitions, const Formula& left, const Derivation& derivation) {
    if (derivation.size(definitions, left).rules > kMostRulesUnfolded) return;
    Formula unfolding = unfold(definitions, left, derivation).formula;
    refute(refuter_.search(unfolding, {}, kMostCoincidences, samples_.random()));
  }

  /// Arithmetic may leave the left side without small models or without any, and the right side may fail only for
  /// integers beyond its constants.
  void try_large_models(uint64_t steps) {
    run(steps, [&] {
      if (!try_model_of(problem_.left)) answer_ = {.holds = true};
    });
    int64_t largest = 0;
    for (const Constraint& constraint : problem_.right.arithmetic)
      largest = std::max(largest, std::abs(constraint.term.constant));
    for (const Var variable : integer_variables(problem_.left)) {
      for (const int64_t sign : {1, -1}) {
        if (answer_ || largest < kSmallConstant) return;
        Formula beyond = problem_.left;
        run(steps / 8, [&] {
          beyond.arithmetic.push_back(
              Constraint::less(LinearTerm::number(largest), LinearTerm::of(variable).scaled(sign)));
          try_model_of(beyond);
        });
      }
    }
  }

  /// Whether the formula, which implies the left side, has a model.
  bool try_model_of(const Formula& formula) {
    std::optional<Witness> model = find_witness(definitions_, formula, {}, automata::Witness::any, budget_);
    if (model && model->has_whole_heap() &&
        !match::Matcher(definitions_, problem_.right, budget_)
             .match(*model->heap, match::Extent::whole, budget_)
             .holds) {
      refute(std::move(model->heap));
    }
    return model.has_value();
  }

  void refute_harder(int round) {
    Samples varied(definitions_, budget_, 4U << round);
    refute(refuter_.search(varied, {64U << (2 * round), 5U + 3 * round}));
  }

  const Definitions& definitions_;
  const proof::Statement problem_;
  bool want_proof_;
  bool exhausted_ = false;  ///< whether the budget ran out after the answer was known
  Budget& budget_;
  Samples samples_;
  Refuter refuter_;
  bool profiles_pending_ = false;  ///< whether the profile automaton applies, and has not finished yet
  bool fixed_point_exists_ = false;
  bool needs_aliasing_cases_ = false;
  std::optional<cyclic::Prover> prover_;
  std::optional<Answer> answer_;
  std::string obstacle_;
};

}  // namespace

Answer refuted_by(const Definitions& definitions, const Formula& left, Heap heap, Budget& budget) {
  require_model(definitions, left, heap, budget);
  return {false, Witness{.size = {heap.cell_count(), 0}, .check = Witness::Check::matched, .heap = std::move(heap)}};
}

Answer decide_entailment(const Definitions& definitions, const Formula& left, const Formula& right, bool want_proof,
                         Budget& budget) {
  if (auto outcome = decide_segments(definitions, left, right, budget)) {
    if (auto* proof = std::get_if<proof::Proof>(&*outcome)) return {.holds = true, .proof = std::move(*proof)};
    Answer answer = refuted_by(definitions, left, std::get<Heap>(std::move(*outcome)), budget);
    answer.may_shrink = false;
    return answer;
  }
  return Portfolio(definitions, left, right, want_proof, budget).decide();
}

}  // namespace cairn::solver
