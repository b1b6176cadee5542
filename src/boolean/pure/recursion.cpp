#include "boolean/pure/recursion.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "boolean/pure/pure_solver.hpp"
#include "tree/skeleton.hpp"

namespace cairn::boolean {

using namespace tree;

namespace {

constexpr size_t kMostEquations = 2000;
constexpr int64_t kLowerBound = -(int64_t{1} << 40U);

struct RecursiveCall {
  Term caller;
  Term callee;
  Term condition;  ///< under which its value matters
  bool positive;
};

class CallFinder {
 public:
  CallFinder(Problem& problem, const Components& components, Budget& budget)
      : terms_(problem.terms), components_(components), budget_(budget) {}

  /// `polarity` is 1, -1, or 0 inside an atom.
  void find(Term caller, Term term, Term condition, int polarity) {
    budget_.tick(8);
    const Node& node = terms_[term];
    if (is_recursive(caller, term)) calls.push_back({caller, term, condition, polarity > 0});
    TermList guards{condition};
    for (const Term part : is_connective(node) ? TermSpan(node.arguments) : TermSpan()) {
      if (is_settled(caller, part)) guards.push_back(terms_.literal(part, node.op == Op::conjunction));
    }
    const bool chooses = node.op == Op::choice && is_settled(caller, node.arguments[0]);
    for (size_t i = 0; i < node.arguments.size(); ++i) {
      const Term guard = terms_.both(terms_.all(guards), chooses ? terms_.literal(node.arguments[0], i == 1) : kTrue);
      const int inner = node.op == Op::negation                        ? -polarity
                        : is_connective(node) || node.op == Op::exists ? polarity
                                                                       : 0;
      if (!is_settled(caller, node.arguments[i])) find(caller, node.arguments[i], guard, inner);
    }
  }

  std::vector<RecursiveCall> calls;

 private:
  bool is_recursive(Term caller, Term term) const {
    return terms_.is(term, Op::apply) &&
           components_.number[terms_[term].data] == components_.number[terms_[caller].data];
  }
  bool is_settled(Term caller, Term term) const {
    return terms_[term].is_plain() && !terms_.contains(term, [&](Term part) { return is_recursive(caller, part); });
  }

  Terms& terms_;
  const Components& components_;
  Budget& budget_;
};

/// The measure is argument `plus` less argument `minus`, of which kNone means 0.
bool descends(Problem& problem, const std::vector<RecursiveCall>& calls, uint32_t plus, uint32_t minus,
              Budget& budget) {
  Terms& terms = problem.terms;
  const auto measure = [&](Term call) {
    const auto argument = [&](uint32_t index) {
      const auto& arguments = terms[call].arguments;
      return index < arguments.size() && terms[arguments[index]].type == kInt ? arguments[index] : terms.integer(0);
    };
    return terms.make(Op::sum, argument(plus), terms.scaled(-1, argument(minus)));
  };
  TermList failures;
  for (const RecursiveCall& call : calls) {
    if (!terms[call.callee].is_plain()) return false;
    const Term falls = terms.both(terms.less(measure(call.callee), measure(call.caller)),
                                  terms.less(terms.integer(kLowerBound), measure(call.caller)));
    failures.push_back(terms.both(call.condition, terms.negation(falls)));
  }
  PureSolver solver(problem, budget);
  solver.add(terms.any(failures));
  return !solver.check();
}

}  // namespace

Term defining_equations(Problem& problem, Term formula, uint32_t depth, Budget& budget) {
  if (std::ranges::none_of(problem.functions, [](const Definition& function) { return function.body.valid(); }))
    return kTrue;
  Terms& terms = problem.terms;
  TermList equations;
  TermSet seen;
  for (uint32_t level = 0; level < depth && equations.size() < kMostEquations; ++level) {
    const size_t known = equations.size();
    terms.visit(formula, seen, [&](Term part) {
      budget.tick(4);
      const Node& node = terms[part];
      if (node.op == Op::apply && node.is_plain() && problem.functions[node.data].body.valid())
        equations.push_back(terms.equal(part, problem.unfold(part)));
      return true;
    });
    formula = terms.all(TermSpan(equations).subspan(known));
  }
  return terms.all(equations);
}

void require_solvable_equations(Problem& problem, Budget& budget) {
  const auto refuse = [](const std::string& name) {
    throw GiveUp(
        fmt::format("it is not known whether the equation of the recursive function '{}' has a solution", name));
  };
  if (!problem.unread_function.empty()) refuse(problem.unread_function);
  Terms& terms = problem.terms;
  Graph graph(problem.functions.size());
  for (size_t i = 0; i < graph.size(); ++i) {
    TermSet seen;
    terms.visit(problem.functions[i].body.valid() ? problem.functions[i].body : kTrue, seen, [&](Term part) {
      if (terms.is(part, Op::apply)) graph[i].push_back(terms[part].data);
      return true;
    });
  }
  const Components components = strongly_connected_components(graph);
  std::map<uint32_t, std::vector<RecursiveCall>> groups;
  for (size_t i = 0; i < graph.size(); ++i) {
    if (!components.cyclic[i]) continue;
    const Definition& function = problem.functions[i];
    TermList arguments;
    for (const Term parameter : function.parameters) arguments.push_back(terms.copy_of(parameter, false));
    const Term caller = terms.make(Op::apply, arguments, static_cast<int64_t>(i), terms[function.body].type);
    CallFinder finder(problem, components, budget);
    finder.find(caller, problem.unfold(caller), kTrue, terms[caller].type == kBool ? 1 : 0);
    std::ranges::copy(finder.calls, std::back_inserter(groups[components.number[i]]));
  }
  for (const auto& [number, calls] : groups) {
    bool solvable = std::ranges::all_of(calls, &RecursiveCall::positive);
    const uint32_t choices = calls.empty() ? 0 : count(terms[calls[0].caller].arguments) + 1;
    for (uint32_t i = 0; i < choices * choices && !solvable; ++i)
      solvable = i % choices != i / choices && descends(problem, calls, i % choices - 1, i / choices - 1, budget);
    if (!solvable) refuse(problem.functions[terms[calls[0].caller].data].name);
  }
}

}  // namespace cairn::boolean
