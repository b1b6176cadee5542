// Without predicates the bounded search comes first, and without quantifiers too it is all that is needed. Otherwise it
// takes turns with the search by cases. Steps are counted, so the outcome is the same on every machine.
#include "boolean/decision.hpp"

#include "boolean/bounded/bounded.hpp"
#include "boolean/cases/case_search.hpp"
#include "boolean/pure/recursion.hpp"
#include "certify/cases.hpp"
#include "match/boolean/evaluator.hpp"
#include "proof/certificate.hpp"

namespace cairn::boolean {

using namespace tree;

namespace {

/// The bounded search compares each cell of a `sep` with each other, and the engines do not.
constexpr size_t kMostCellsCompared = 256;
constexpr uint32_t kTurns = 4;
constexpr uint64_t kFirstStepsForCase = 1'000'000;
constexpr uint64_t kFirstStepsForBounds = 2'000'000;

/// Each case is proved again, on the problem as it was read, just as the checker will see it.
std::string certificate_for(Problem problem, const proof::Cases& cases, Budget& budget) {
  std::string text = proof::write_cases(cases);
  const std::optional<std::string> flaw = certify::find_flaw_in_cases(
      problem, cases, budget, [&](const Definitions& definitions, const Formula& left, const Formula& right) {
        const solver::Answer answer =
            solver::solve(definitions, {.kind = Query::Kind::entailment, .left = left, .right = right}, true, budget);
        if (!answer.proof) return std::optional<std::string>("it has no proof");
        text += proof::write_proof(definitions, *answer.proof);
        return std::optional<std::string>();
      });
  return flaw ? "" : text;
}

class Turns {
 public:
  Turns(Problem& problem, bool want_certificate, Budget& budget) : problem_(problem), budget_(budget) {
    if (!want_certificate) return;
    as_read_ = problem;
    cases_.emplace(problem, problem.formula, budget, CaseSearch::Purpose::certificate);
  }

  Verdict decide() {
    const Node& formula = problem_.terms[problem_.formula];
    const bool is_decidable =
        !formula.calls && !formula.quantified &&
        std::ranges::none_of(problem_.functions, [](const Definition& function) { return function.body.valid(); });
    const auto is_long = [&](Term part) {
      return problem_.terms.is(part, Op::separate) && problem_.terms[part].arguments.size() > kMostCellsCompared;
    };
    const bool cases_first = formula.calls || as_read_ || problem_.terms.contains(problem_.formula, is_long);
    for (uint32_t turn = 0; turn < kTurns; ++turn) {
      if (cases_first) search_cases(turn);
      const uint64_t steps = is_decidable ? UINT64_MAX : kFirstStepsForBounds << (2 * turn);
      run([&] { return decide_bounded(problem_, problem_.formula, turn, steps, obstacle_, budget_); });
      if (!cases_first && (formula.spatial || formula.quantified)) search_cases(turn);
      if (verdict_ || is_decidable) break;
    }
    if (!verdict_)
      throw GiveUp("neither a model nor a refutation was found" + (obstacle_.empty() ? "" : " (" + obstacle_ + ")"));
    if (verdict_->model) require_solvable_equations(problem_, budget_);
    return std::move(*verdict_);
  }

 private:
  /// A method that gives up leaves the field to the other.
  template <class Method>
  bool run(const Method& method) {
    try {
      if (!verdict_) verdict_ = method();
      return true;
    } catch (const BudgetExhausted&) {
      throw;
    } catch (const GiveUp& reason) {
      obstacle_ = reason.what();
      return false;
    }
  }

  void search_cases(uint32_t turn) {
    if (verdict_ || cases_are_spent_) return;
    cases_are_spent_ = !run([&] {
      if (!cases_) cases_.emplace(problem_, problem_.formula, budget_, CaseSearch::Purpose::verdict);
      return cases_->run(kFirstStepsForCase << (4 * turn), obstacle_);
    }) || !cases_->ran_out_of_steps();
    if (!verdict_ || verdict_->model || !as_read_) return;
    if (const std::optional<proof::Cases> proved = cases_->proved_cases())
      budget_.venture(UINT64_MAX,
                      [&] { verdict_->certificate = certificate_for(std::move(*as_read_), *proved, budget_); });
  }

  Problem& problem_;
  Budget& budget_;
  std::optional<Problem> as_read_;  ///< if a certificate is wanted
  std::optional<CaseSearch> cases_;
  bool cases_are_spent_ = false;
  std::optional<Verdict> verdict_;
  std::string obstacle_;
};

}  // namespace

bool is_model(Problem& problem, Term formula, const Model& model, std::string& obstacle, Budget& budget) {
  try {
    return is_heap(problem, model, budget) && match::Evaluator(problem, model, budget).holds(formula);
  } catch (const BudgetExhausted&) {
    throw;
  } catch (const GiveUp& reason) {
    obstacle = std::string("a model could not be checked: ") + reason.what();
    return false;
  }
}

Verdict decide(Problem& problem, bool want_certificate, Budget& budget) {
  return Turns(problem, want_certificate, budget).decide();
}

}  // namespace cairn::boolean
