#include "smt/terms.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "smt/patterns.hpp"

namespace cairn::smt {

Terms::Terms() {
  for (const char* name : {"Bool", "Int", "Perm"}) sort(name);
  intern_set({});
  make(Op::truth, kBool, 0, {});
  make(Op::falsity, kBool, 0, {});
}

Sort Terms::sort(std::string_view name, std::vector<Sort> arguments, std::string_view interpretation) {
  const auto [found, is_new] = sort_ids_.try_emplace({std::string(name), arguments}, Sort{count(sorts_)});
  if (!is_new) return found->second;
  uint32_t depth = 1;
  for (const Sort argument : arguments) depth = std::max(depth, (*this)[argument].depth + 1);
  sorts_.push_back({std::string(name), std::move(arguments), std::string(interpretation), depth});
  return found->second;
}

std::vector<Sort> Terms::sorts_of(TermSpan terms) const {
  std::vector<Sort> sorts;
  for (const Term term : terms) sorts.push_back(sort_of(term));
  return sorts;
}

uint32_t Terms::intern_set(TermList variables) {
  const auto [found, is_new] = set_ids_.try_emplace(variables, count(variable_sets_));
  if (is_new) variable_sets_.push_back(std::move(variables));
  return found->second;
}

Term Terms::make(Op op, Sort sort, uint32_t data, TermSpan arguments) {
  Key key{static_cast<uint32_t>(op), sort.index, data};
  for (const Term argument : arguments) key.push_back(argument.index);
  const Term term{count(nodes_)};
  if (const auto [found, is_new] = term_ids_.try_emplace(std::move(key), term); !is_new) return found->second;
  uint32_t free = op == Op::variable ? intern_set({term}) : 0;
  for (const Term argument : arguments) {
    const uint32_t other = (*this)[argument].free;
    if (free == 0 || other == 0 || other == free) {
      free = std::max(free, other);
    } else {
      TermList merged;
      std::ranges::set_union(variable_sets_[free], variable_sets_[other], std::back_inserter(merged));
      free = intern_set(std::move(merged));
    }
  }
  nodes_.push_back({op, sort, data, free, {arguments.begin(), arguments.end()}});
  if (op == Op::forall || op == Op::exists) {
    TermList outer = variable_sets_[free];
    for (const Term bound : variables_of(term)) std::erase(outer, bound);
    nodes_.back().free = intern_set(std::move(outer));
  }
  return term;
}

Term Terms::fresh(SymbolInfo info, TermSpan arguments) {
  info.domain = sorts_of(arguments);
  return apply(declare(std::move(info)), arguments);
}

TermSpan Terms::variables_of(Term quantifier) const {
  const TermSpan all = (*this)[quantifier].arguments;
  return all.subspan(1, all.size() - 1 - patterns_of(quantifier).size());
}

TermSpan Terms::patterns_of(Term quantifier) const {
  const TermSpan all = (*this)[quantifier].arguments;
  return {std::ranges::find_if(all, [&](Term part) { return (*this)[part].op == Op::pattern; }), all.end()};
}

bool Terms::mentions(Term term, TermSpan variables) const {
  const TermList& free = free_variables(term);
  return std::ranges::find_first_of(free, variables) != free.end();
}

Term Terms::substitute(Term term, TermSpan variables, TermSpan values) {
  Substitution substitution;
  for (size_t i = 0; i < variables.size(); ++i) substitution.emplace_back(variables[i], values[i]);
  return substitute(term, substitution);
}

Term Terms::substitute(Term term, const Substitution& substitution) {
  absl::flat_hash_map<Term, Term> done;
  return substitute(term, substitution, done);
}

Term Terms::substitute(Term term, const Substitution& substitution, absl::flat_hash_map<Term, Term>& done) {
  const TermList& free = free_variables(term);
  const auto replaced = std::ranges::find_if(
      substitution, [&](const auto& entry) { return std::ranges::binary_search(free, entry.first); });
  if (replaced == substitution.end()) return term;
  const Node& node = (*this)[term];
  if (node.op == Op::variable) return replaced->second;
  if (const auto found = done.find(term); found != done.end()) return found->second;
  Term result;
  if (node.op == Op::forall || node.op == Op::exists) {
    result = substitute_under_binder(term, substitution);
  } else {
    TermList arguments;
    for (const Term argument : node.arguments) arguments.push_back(substitute(argument, substitution, done));
    result = rebuild(term, arguments);
  }
  done.emplace(term, result);
  return result;
}

Term Terms::substitute_under_binder(Term quantifier, Substitution substitution) {
  const TermList& free = free_variables(quantifier);
  std::erase_if(substitution, [&](const auto& entry) { return !std::ranges::binary_search(free, entry.first); });
  TermList incoming;
  for (const auto& [from, to] : substitution) {
    incoming.insert(incoming.end(), free_variables(to).begin(), free_variables(to).end());
  }
  const TermSpan bound = variables_of(quantifier);
  TermList variables(bound.begin(), bound.end());
  const auto has = [](const auto& list, Term wanted) { return std::ranges::count(list, wanted) > 0; };
  for (Term& own : variables) {
    if (!has(incoming, own)) continue;
    Term renamed = own;
    while (has(incoming, renamed) || has(free, renamed) || has(variables, renamed) || has(bound, renamed)) {
      renamed = variable((*this)[renamed].data + 1, sort_of(own));
    }
    substitution.emplace_back(own, renamed);
    own = renamed;
  }
  TermList patterns;
  for (const Term one : patterns_of(quantifier)) {
    const Term changed = substitute(one, substitution);
    if (const auto usable = make_pattern(*this, variables, (*this)[changed].arguments)) patterns.push_back(*usable);
  }
  const Node& node = (*this)[quantifier];
  return quantify(node.op, variables, patterns, substitute(node.arguments[0], substitution), node.data);
}

Term Terms::rebuild(Term term, TermSpan arguments) {
  const Node& node = (*this)[term];
  switch (node.op) {
    case Op::negation: return negation(arguments[0]);
    case Op::conjunction:
    case Op::disjunction: return junction(node.op, arguments);
    case Op::implication: return implies(arguments[0], arguments[1]);
    case Op::choice: return choice(arguments[0], arguments[1], arguments[2]);
    case Op::equal: return equal(arguments[0], arguments[1]);
    case Op::at_most: return at_most(arguments[0], arguments[1]);
    case Op::less: return less(arguments[0], arguments[1]);
    case Op::product: return times(arguments[0], arguments[1]);
    case Op::quotient:
    case Op::remainder:
    case Op::ratio: return divide(node.op, arguments[0], arguments[1]);
    case Op::to_real: return to_real(arguments[0]);
    case Op::sum: {
      Term total = arguments[0];
      for (const Term part : arguments.subspan(1)) total = plus(total, part);
      return total;
    }
    default: return make(node.op, node.sort, node.data, arguments);
  }
}

std::vector<Symbol> Terms::symbols_in(Term term) const {
  std::vector<Symbol> symbols;
  absl::flat_hash_set<Term> seen{term};
  for (TermList open{term}; !open.empty();) {
    const Node& node = (*this)[open.back()];
    open.pop_back();
    if (node.op == Op::apply && std::ranges::count(symbols, Symbol{node.data}) == 0) symbols.push_back({node.data});
    for (const Term argument : node.arguments) {
      if (seen.insert(argument).second) open.push_back(argument);
    }
  }
  return symbols;
}

void Terms::add_axiom(Term formula, std::vector<std::vector<Symbol>> keys) {
  if (formula == kTrue) return;
  if (keys.empty() && (*this)[formula].op == Op::forall) {
    for (const Term one : patterns_of(formula)) keys.push_back(symbols_in(one));
  }
  if (keys.empty()) {
    for (const Symbol symbol : symbols_in(formula)) keys.push_back({symbol});
  }
  axioms_.push_back({formula, std::move(keys)});
}

Term Terms::name(Term closed) {
  if (const auto found = names_.find(closed); found != names_.end()) return found->second;
  const Term constant = fresh({.name = "named", .range = sort_of(closed)});
  add_axiom(equal(constant, closed), {{Symbol{(*this)[constant].data}}});
  return names_[closed] = constant;
}

}  // namespace cairn::smt
