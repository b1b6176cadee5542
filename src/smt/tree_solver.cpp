#include "smt/tree_solver.hpp"

#include <fmt/core.h>

#include <utility>

#include "smt/watchdog.hpp"
#include "smt/z3_api.hpp"

namespace cairn::smt {

namespace {

/// Some seconds of Z3's work.
constexpr unsigned kResourcesPerCheck = 20'000'000;
/// What a small question costs, in the budget's steps.
constexpr uint64_t kStepsPerCheck = 5000;
constexpr uint64_t kStepsPerResource = 16;
constexpr size_t kStackForTrees = size_t{64} << 20U;

}  // namespace

class TreeSolver::Session {
 public:
  Session(const tree::Terms& terms, bool quantified) : terms_(terms) {
    if (quantified) {
      Z3_tactic elimination = api_.mk_tactic(context_, "qe");
      api_.tactic_inc_ref(context_, elimination);
      Z3_tactic search = api_.mk_tactic(context_, "smt");
      api_.tactic_inc_ref(context_, search);
      Z3_tactic both = api_.tactic_and_then(context_, elimination, search);
      api_.tactic_inc_ref(context_, both);
      solver_ = api_.mk_solver_from_tactic(context_, both);
      api_.solver_inc_ref(context_, solver_);
      for (Z3_tactic tactic : {both, search, elimination}) api_.tactic_dec_ref(context_, tactic);
    } else {
      solver_ = api_.mk_simple_solver(context_);
      api_.solver_inc_ref(context_, solver_);
    }
    set_z3_options(context_, solver_, {{"rlimit", kResourcesPerCheck}});
  }
  Session(const Session&) = delete;
  ~Session() {
    api_.solver_dec_ref(context_, solver_);
    api_.del_context(context_);
  }

  Z3_context context() const { return context_; }
  size_t size() const { return expressions_.size(); }

  Z3_ast expression(tree::Term term, Budget& budget) {
    if (const auto known = expressions_.find(term); known != expressions_.end()) return known->second;
    budget.tick(16);
    Z3_ast made = translate(term, budget);
    require_no_error();
    return expressions_[term] = made;
  }

  /// It may outlive the terms, so it does not look at them.
  bool decide() {
    for (Z3_ast formula : std::exchange(unsent, {})) api_.solver_assert(context_, solver_, formula);
    require_no_error();
    if (!assumed.empty()) api_.solver_push(context_, solver_);
    for (Z3_ast formula : assumed) api_.solver_assert(context_, solver_, formula);
    const Z3_lbool answer = api_.solver_check(context_, solver_);
    count_resources();
    const bool fits = answer != Z3_L_TRUE || read_values();
    if (!assumed.empty()) api_.solver_pop(context_, solver_, 1);
    if (answer == Z3_L_UNDEF) throw GiveUp("Z3 did not settle a pure formula within its resource limit");
    if (!fits) throw GiveUp("an integer does not fit in 64 bits");
    return answer == Z3_L_TRUE;
  }

  Watchdog watchdog{kStackForTrees};
  uint32_t resources = 0;  ///< that Z3 has used
  std::vector<Z3_ast> unsent;
  std::vector<Z3_ast> assumed;
  std::vector<std::pair<tree::Term, int64_t>> values;

 private:
  void require_no_error() const {
    const Z3_error_code code = api_.get_error_code(context_);
    if (code != Z3_OK) throw GiveUp(fmt::format("Z3 refused a question: {}", api_.get_error_msg(context_, code)));
  }

  void count_resources() {
    if (const auto count = z3_statistic(context_, solver_, "rlimit count")) resources = *count;
  }

  Z3_sort sort_of(tree::Type type) {
    return type == tree::kBool ? api_.mk_bool_sort(context_) : api_.mk_int_sort(context_);
  }
  Z3_ast number(int64_t value) { return api_.mk_int64(context_, value, api_.mk_int_sort(context_)); }

  Z3_ast unknown(tree::Term term, const std::string& name, const std::vector<Z3_ast>& arguments) {
    const tree::Node& node = terms_[term];
    std::vector<Z3_sort> domain;
    domain.reserve(arguments.size());
    for (Z3_ast argument : arguments) domain.push_back(api_.get_sort(context_, argument));
    Z3_func_decl function = api_.mk_func_decl(context_, api_.mk_string_symbol(context_, name.c_str()), count(domain),
                                              domain.data(), sort_of(node.type));
    Z3_ast made = api_.mk_app(context_, function, count(arguments), arguments.data());
    if (!node.open && !node.type.is_collection()) {
      values.emplace_back(term, 0);
      watched_.push_back(node.type == tree::kBool ? api_.mk_ite(context_, made, number(1), number(0)) : made);
    }
    return made;
  }

  Z3_ast translate(tree::Term term, Budget& budget) {
    using Kind = tree::Op;
    const tree::Node& node = terms_[term];
    if (node.op == Kind::count && terms_.is(node.arguments[0], Kind::variable))
      return unknown(term, fmt::format("count{}", node.arguments[0].index), {expression(node.arguments[1], budget)});
    const bool of_collections =
        node.type.is_collection() || (!node.arguments.empty() && terms_[node.arguments[0]].type.is_collection());
    if (node.op == Kind::variable || node.op == Kind::field_address || of_collections) {
      if (node.open && node.op != Kind::variable)
        throw GiveUp("a quantifier over sets, bags or addresses is not decided");
      return unknown(term, fmt::format("term{}", term.index), {});
    }
    std::vector<Z3_ast> parts;
    for (const tree::Term argument : node.arguments) parts.push_back(expression(argument, budget));
    switch (node.op) {
      case Kind::constant:
        if (node.type != tree::kBool) return number(node.data);
        return term == tree::kTrue ? api_.mk_true(context_) : api_.mk_false(context_);
      case Kind::apply: return unknown(term, fmt::format("function{}", node.data), parts);
      case Kind::negation: return api_.mk_not(context_, parts[0]);
      case Kind::conjunction: return api_.mk_and(context_, count(parts), parts.data());
      case Kind::disjunction: return api_.mk_or(context_, count(parts), parts.data());
      case Kind::choice: return api_.mk_ite(context_, parts[0], parts[1], parts[2]);
      case Kind::equal: return api_.mk_eq(context_, parts[0], parts[1]);
      case Kind::at_most: return api_.mk_le(context_, parts[0], parts[1]);
      case Kind::sum: return api_.mk_add(context_, count(parts), parts.data());
      case Kind::product: return api_.mk_mul(context_, count(parts), parts.data());
      case Kind::quotient: return api_.mk_div(context_, parts[0], parts[1]);
      case Kind::remainder: return api_.mk_mod(context_, parts[0], parts[1]);
      case Kind::exists: {
        std::vector<Z3_app> variables;
        for (size_t i = 0; i + 1 < parts.size(); ++i) variables.push_back(api_.to_app(context_, parts[i]));
        return api_.mk_quantifier_const(context_, false, 0, count(variables), variables.data(), 0, nullptr,
                                        parts.back());
      }
      default: throw GiveUp("internal error: Z3 was given a spatial formula");
    }
  }

  bool read_values() {
    if (watched_.empty()) return true;
    Z3_model model = api_.solver_get_model(context_, solver_);
    require_no_error();
    api_.model_inc_ref(context_, model);
    bool fits = true;
    for (size_t i = 0; i < watched_.size() && fits; ++i) {
      Z3_ast value = nullptr;
      fits = api_.model_eval(context_, model, watched_[i], true, &value) &&
             api_.get_numeral_int64(context_, value, &values[i].second) && values[i].second != INT64_MIN;
    }
    api_.model_dec_ref(context_, model);
    return fits;
  }

  const Z3Api& api_ = z3();
  const tree::Terms& terms_;
  Z3_context context_ = new_z3_context();
  Z3_solver solver_ = nullptr;
  absl::flat_hash_map<tree::Term, Z3_ast> expressions_;
  std::vector<Z3_ast> watched_;
};

TreeSolver::TreeSolver(const tree::Terms& terms, Budget& budget, bool quantified)
    : budget_(budget), session_(std::make_unique<Session>(terms, quantified)) {}

TreeSolver::~TreeSolver() = default;

void TreeSolver::add(tree::Term formula) { session_->unsent.push_back(session_->expression(formula, budget_)); }

bool TreeSolver::check(tree::TermSpan assumptions) {
  Session& session = *session_;
  budget_.tick(kStepsPerCheck + 64 * session.values.size() + 8 * session.size());
  session.assumed.clear();
  for (const tree::Term assumption : assumptions) session.assumed.push_back(session.expression(assumption, budget_));
  const uint32_t resources = session.resources;
  const bool answer = session.watchdog.watch(budget_, session_, [&] {
    bool satisfiable = false;
    session.watchdog.unattended([&session, &satisfiable] { satisfiable = session.decide(); });
    return satisfiable;
  });
  budget_.tick(kStepsPerResource * (session.resources - resources));
  return answer;
}

const std::vector<std::pair<tree::Term, int64_t>>& TreeSolver::values() const { return session_->values; }

}  // namespace cairn::smt
