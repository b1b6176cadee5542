#include "smt/arithmetic.hpp"

#include <algorithm>
#include <utility>

#include "smt/watchdog.hpp"
#include "smt/z3_api.hpp"
#include "support/ids.hpp"

namespace cairn::smt {

namespace {

/// About half a second of Z3's work.
constexpr unsigned kResourceLimit = 2'000'000;
/// What a small question costs, in the budget's steps.
constexpr uint64_t kStepsPerQuestion = 5000;
constexpr size_t kStackForArithmetic = size_t{8} << 20U;

}  // namespace

class Arithmetic::Context {
 public:
  Context() { integers_ = api_.mk_int_sort(context_); }
  Context(const Context&) = delete;
  ~Context() {
    for (Z3_solver solver : {ground_, quantified_}) {
      if (solver != nullptr) api_.solver_dec_ref(context_, solver);
    }
    api_.del_context(context_);
  }

  Z3_context context() const { return context_; }

  Z3_ast variable(Var number) {
    mentioned_.emplace(number, 0);
    return api_.mk_const(context_, api_.mk_int_symbol(context_, static_cast<int>(number)), integers_);
  }

  Z3_ast all(const Conjunction& constraints) {
    std::vector<Z3_ast> parts;
    for (const Constraint& constraint : constraints) parts.push_back(atom(constraint));
    return both(parts);
  }

  Z3_ast any(const Disjunction& choices) {
    std::vector<Z3_ast> parts{negation(all({}))};
    for (const Conjunction& choice : choices) parts.push_back(all(choice));
    return api_.mk_or(context_, count(parts), parts.data());
  }

  Z3_ast both(std::vector<Z3_ast> parts) {
    parts.push_back(atom({}));
    return api_.mk_and(context_, count(parts), parts.data());
  }

  Z3_ast negation(Z3_ast formula) { return api_.mk_not(context_, formula); }

  Z3_ast divides(int64_t divisor, const LinearTerm& term) {
    return api_.mk_eq(context_, api_.mk_mod(context_, value_of(term), number(divisor)), number(0));
  }

  Z3_ast for_all(std::span<const Var> variables, Z3_ast body) {
    std::vector<Z3_app> bound;
    for (const Var number : variables) bound.push_back(api_.to_app(context_, variable(number)));
    return api_.mk_forall_const(context_, 0, count(bound), bound.data(), 0, nullptr, body);
  }

  /// With `want_values`, the assignment has each variable that was mentioned since the last call.
  /// `self` is emptied if the budget runs out.
  static std::optional<Assignment> check(std::unique_ptr<Context>& self, Z3_ast formula, bool quantified,
                                         bool want_values, Budget& budget) {
    Context& own = *self;
    return own.watchdog_.watch(budget, self, [&] {
      std::optional<Assignment> values;
      own.watchdog_.unattended(
          [&own, &values, formula, quantified, want_values] { values = own.decide(formula, quantified, want_values); });
      return values;
    });
  }

 private:
  std::optional<Assignment> decide(Z3_ast formula, bool quantified, bool want_values) {
    Z3_solver solver = solver_for(quantified);
    Assignment values = std::exchange(mentioned_, {});
    api_.solver_push(context_, solver);
    api_.solver_assert(context_, solver, formula);
    const bool asserted = api_.get_error_code(context_) == Z3_OK;
    const Z3_lbool answer = asserted ? api_.solver_check(context_, solver) : Z3_L_UNDEF;
    const bool fits = answer != Z3_L_TRUE || !want_values || read_values(solver, values);
    api_.solver_pop(context_, solver, 1);
    if (answer == Z3_L_UNDEF) throw GiveUp("Z3 did not settle an arithmetic question within its resource limit");
    if (!fits) throw GiveUp("an integer does not fit in 64 bits");
    if (answer == Z3_L_FALSE) return std::nullopt;
    return values;
  }

  Z3_ast number(int64_t value) { return api_.mk_int64(context_, value, integers_); }

  Z3_ast value_of(const LinearTerm& term) {
    std::vector<Z3_ast> summands{number(term.constant)};
    for (const auto& [name, coefficient] : term.monomials) {
      const Z3_ast factors[] = {number(coefficient), variable(name)};
      summands.push_back(api_.mk_mul(context_, 2, factors));
    }
    return api_.mk_add(context_, count(summands), summands.data());
  }

  Z3_ast atom(const Constraint& constraint) {
    Z3_ast sum = value_of(constraint.term);
    if (constraint.relation == Relation::at_most) return api_.mk_le(context_, sum, number(0));
    Z3_ast is_zero = api_.mk_eq(context_, sum, number(0));
    return constraint.relation == Relation::equal ? is_zero : negation(is_zero);
  }

  Z3_solver solver_for(bool quantified) {
    Z3_solver& solver = quantified ? quantified_ : ground_;
    if (solver != nullptr) return solver;
    solver = quantified ? eliminating_solver() : api_.mk_simple_solver(context_);
    api_.solver_inc_ref(context_, solver);
    set_z3_options(context_, solver, {{"rlimit", kResourceLimit}});
    return solver;
  }

  /// A decision procedure for quantified linear arithmetic.
  Z3_solver eliminating_solver() {
    Z3_tactic tactic = api_.mk_tactic(context_, "qsat");
    api_.tactic_inc_ref(context_, tactic);
    Z3_solver solver = api_.mk_solver_from_tactic(context_, tactic);
    api_.tactic_dec_ref(context_, tactic);
    return solver;
  }

  bool read_values(Z3_solver solver, Assignment& values) {
    Z3_model model = api_.solver_get_model(context_, solver);
    api_.model_inc_ref(context_, model);
    bool fits = true;
    for (auto& [name, value] : values) {
      Z3_ast result = nullptr;
      fits = fits && api_.model_eval(context_, model, variable(name), true, &result) &&
             api_.get_numeral_int64(context_, result, &value) && value != INT64_MIN;
    }
    api_.model_dec_ref(context_, model);
    mentioned_.clear();
    return fits;
  }

  const Z3Api& api_ = z3();
  Z3_context context_ = new_z3_context();
  Watchdog watchdog_{kStackForArithmetic};
  Z3_sort integers_ = nullptr;
  Z3_solver ground_ = nullptr;
  Z3_solver quantified_ = nullptr;
  Assignment mentioned_;
};

Arithmetic::Arithmetic(Budget& budget) : budget_(budget) {}
Arithmetic::~Arithmetic() = default;

Arithmetic::Context& Arithmetic::context() {
  budget_.tick(kStepsPerQuestion);
  if (!context_) context_ = std::make_unique<Context>();
  return *context_;
}

std::optional<Assignment> Arithmetic::solve(const Conjunction& facts, std::span<const Disjunction> choices) {
  if (facts.empty() && choices.empty()) return Assignment();
  Context& solver = context();
  std::vector<Z3_ast> parts{solver.all(facts)};
  for (const Disjunction& choice : choices) parts.push_back(solver.any(choice));
  return Context::check(context_, solver.both(parts), false, true, budget_);
}

bool Arithmetic::implies(const Conjunction& facts, std::span<const Var> witnesses, Conjunction goal) {
  // Most witnesses are given by equations, and Z3 is much faster without quantifiers. Solving `5 * w = t` for w leaves
  // the demand that 5 divides t.
  std::vector<Var> open;
  std::vector<std::pair<int64_t, LinearTerm>> divisors;
  const auto solve_for = [&](Var witness, bool may_divide) {
    budget_.tick(goal.size() / 16);
    const auto definition = std::ranges::find_if(goal, [&](const Constraint& constraint) {
      const int64_t factor = std::abs(constraint.term.coefficient(witness));
      return constraint.relation == Relation::equal && (may_divide ? factor > 0 : factor == 1);
    });
    if (definition == goal.end()) return false;
    const LinearTerm zero = definition->term.scaled(definition->term.coefficient(witness) > 0 ? 1 : -1);
    const int64_t factor = zero.coefficient(witness);
    const auto substitute = [&](LinearTerm& term) {
      const int64_t own = term.coefficient(witness);
      if (own != 0) term = term.scaled(factor).add(zero, -own);
      return own == 0 ? 1 : factor;
    };
    for (Constraint& constraint : goal) substitute(constraint.term);
    for (auto& [divisor, term] : divisors) divisor = checked_multiply(divisor, substitute(term));
    if (factor > 1) divisors.emplace_back(factor, LinearTerm(zero).add(witness, -factor));
    return true;
  };
  std::ranges::copy_if(witnesses, std::back_inserter(open), [&](Var witness) { return !solve_for(witness, false); });
  std::erase_if(open, [&](Var witness) { return solve_for(witness, true); });
  std::erase_if(goal, [&](const Constraint& constraint) {
    budget_.tick(facts.size() / 16);
    return (constraint.term.is_constant() && constraint.holds_at(constraint.term.constant)) ||
           std::ranges::count(facts, constraint) > 0;
  });
  if (goal.empty() && divisors.empty()) return true;
  std::erase_if(open, [&](Var witness) {
    const auto has_it = [&](const LinearTerm& term) { return term.coefficient(witness) != 0; };
    return std::ranges::none_of(goal, has_it, &Constraint::term) &&
           std::ranges::none_of(divisors, has_it, &std::pair<int64_t, LinearTerm>::second);
  });
  Context& solver = context();
  std::vector<Z3_ast> demands{solver.all(goal)};
  for (const auto& [divisor, term] : divisors) demands.push_back(solver.divides(divisor, term));
  Z3_ast refutation = solver.negation(solver.both(demands));
  if (!open.empty()) refutation = solver.for_all(open, refutation);
  return !Context::check(context_, solver.both({solver.all(facts), refutation}), !open.empty(), false, budget_);
}

}  // namespace cairn::smt
