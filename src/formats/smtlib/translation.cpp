#include "formats/smtlib/translation.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>

#include "support/partition.hpp"

namespace cairn::smtlib {

namespace {

using Op = Term::Op;

constexpr size_t kTermsBeforeCounting = 10'000;
constexpr size_t kMaxTerms = 5'000'000;

[[noreturn]] void refuse(std::string_view what) {
  throw GiveUp(fmt::format("{} is outside the logic of symbolic heaps", what));
}

/// Refuses a term that is no part of a symbolic heap, and no macro.
[[noreturn]] void refuse(const Term& term) {
  switch (term.op) {
    case Op::wand: refuse("the magic wand");
    case Op::choice: refuse("'ite' between values");
    case Op::quotient:
    case Op::remainder: refuse("a division");
    case Op::collection: refuse("an operation on sets or bags");
    case Op::test: refuse("a test for a constructor");
    case Op::apply: refuse(fmt::format("the function '{}'", term.function->name));
    default: refuse(term.name);
  }
}

bool is_a(const Term& term, Function::Kind kind) { return term.op == Op::apply && term.function->kind == kind; }

/// Whether a recursive definition may say that two values of the sort differ.
bool some_predicate_tells_apart(const Scope& scope, std::string_view sort, Budget& budget) {
  std::vector<std::pair<const Term*, bool>> waiting;
  waiting.reserve(scope.recursions.size());
  for (const auto& [name, recursion] : scope.recursions) waiting.emplace_back(recursion.body.get(), true);
  for (absl::flat_hash_set<std::pair<const Term*, bool>> seen; !waiting.empty(); budget.tick()) {
    const auto [term, asserted] = waiting.back();
    waiting.pop_back();
    if (!seen.emplace(term, asserted).second) continue;
    if (term->op == (asserted ? Op::distinct : Op::equal) && term->arguments[0]->sort == sort) return true;
    if (term->function && term->function->body) waiting.emplace_back(term->function->body.get(), asserted);
    for (const TermPtr& part : term->arguments) {
      waiting.emplace_back(part.get(), asserted != (term->op == Op::negation));
      // A macro may assert its argument, or deny it.
      if (term->op == Op::apply) waiting.emplace_back(part.get(), !asserted);
    }
  }
  return false;
}

/// Symbolic heaps have one sort of pointers, and tell locations apart by the records that they hold.
void require_cells_to_tell_sorts(const Scope& scope) {
  for (const auto& [location, cell] : scope.heap) {
    if (std::ranges::count_if(scope.heap, [&](const auto& other) { return other.second == cell; }) > 1)
      refuse("a heap with two sorts of locations for one sort of cells");
  }
}

void require_few_terms(size_t number) {
  if (number > kMaxTerms) throw GiveUp(fmt::format("a formula expands to more than {} terms", kMaxTerms));
}

/// One disjunct. Unless it is `spatial`, it says nothing about the heap.
struct Case {
  Atoms atoms;
  bool spatial = false;

  size_t size() const {
    return 1 + atoms.cells.size() + atoms.calls.size() + atoms.equal.size() + atoms.distinct.size() +
           atoms.arithmetic.size();
  }
  bool owns_memory() const { return !atoms.cells.empty() || !atoms.calls.empty(); }
};
using Cases = std::vector<Case>;

/// The predicate that every heap of the declared cell types satisfies.
PredicateId any_heap(Definitions& definitions, const Scope& scope) {
  std::vector<RecordId> records;
  for (const auto& [location, cell] : scope.heap) {
    if (!scope.records.contains(cell) || !scope.is_location(location)) refuse("a heap with such locations or cells");
    std::ranges::copy(scope.records.find(cell)->second, std::back_inserter(records));
  }
  const auto rules_for = [&](PredicateId self) {
    std::vector<Formula> rules(1);
    for (const RecordId record : records) {
      Formula& rule = rules.emplace_back();
      PointsTo cell{rule.add_variable({"x"}), record};
      for (const Variable& field : definitions.records[record].fields)
        cell.values.push_back(rule.add_variable({"", field.sort}));
      rule.cells.push_back(std::move(cell));
      rule.calls.push_back({self});
    }
    return rules;
  };
  for (const PredicateId id : definitions.predicates.ids()) {
    const Predicate& known = definitions.predicates[id];
    if (known.parameters.empty() && std::ranges::equal(known.rules, rules_for(id), std::equal_to<Atoms>())) return id;
  }
  const PredicateId id{count(definitions.predicates)};
  return definitions.predicates.add({definitions.unused_name("any_heap"), {}, rules_for(id)});
}

class Translator {
 public:
  Translator(const Workspace& work, const std::vector<TermPtr>& free, size_t most_cases = kMaxCases)
      : definitions_(work.definitions), scope_(work.scope), budget_(work.budget), most_cases_(most_cases) {
    require_cells_to_tell_sorts(scope_);
    for (const TermPtr& variable : free) {
      if (scope_.is_scalar(variable->sort)) free_.push_back(bind(*variable));
    }
  }

  std::span<const Variable> free_variables() const { return std::span(table_.variables).subspan(1, free_.size()); }

  /// The disjuncts of the term or, unless `positive`, of its negation.
  Cases cases(const Term& term, bool positive) {
    count_work(term);
    switch (term.op) {
      case Op::negation: return cases(*term.arguments[0], !positive);
      case Op::conjunction:
      case Op::disjunction: return connective(term, positive);
      case Op::exists:
      case Op::forall: return quantifier(term, positive);
      case Op::equal:
      case Op::distinct:
      case Op::at_most:
      case Op::less: return {comparison(term, positive)};
      case Op::variable: refuse("a Boolean variable");
      case Op::apply:
      case Op::emp:
      case Op::points_to:
      case Op::separate: break;
      default: refuse(term);
    }
    if (is_a(term, Function::Kind::macro)) {
      return expanding(term, [&](const Term& body) { return cases(body, positive); });
    }
    if (term.op == Op::apply && !is_a(term, Function::Kind::predicate)) refuse(term);
    if (!positive) refuse("a negation around a spatial formula, other than that of a whole assertion,");
    if (term.op == Op::separate) return separation(term);
    return {spatial_atom(term)};
  }

  void require_few_cases(size_t number) const {
    if (number > most_cases_) throw GiveUp(fmt::format("a formula has more than {} cases", most_cases_));
  }

  /// The disjuncts of `a` and `b` together, on one heap or on separate parts of it.
  Cases combine(Cases a, const Cases& b, bool separately) {
    require_few_cases(a.size() * b.size());
    while (identity_.size() < table_.variables.size()) identity_.push_back(count(identity_));
    Cases result;
    const auto add = [&](Case both, const Case& right) {
      budget_.tick(right.size());
      if (!separately && both.spatial && right.spatial && (both.owns_memory() || right.owns_memory())) {
        refuse("a conjunction of two spatial formulas");
      }
      if (separately && both.spatial != right.spatial) both.atoms.calls.push_back({whole_heap()});
      both.atoms.append(right.atoms, identity_);
      both.spatial |= right.spatial;
      result.push_back(std::move(both));
    };
    if (b.empty()) return result;
    for (Case& left : a) {
      for (const Case& right : std::span(b).first(b.size() - 1)) {
        budget_.tick(left.size());
        add(left, right);
      }
      add(std::move(left), b.back());  // A copy would make a long conjunction quadratic.
    }
    return result;
  }

  /// Symbolic heaps take each sort to be infinite, so `exists b: b != a` always holds. In SMT-LIB a declared sort may
  /// have one element. That matters only for an existential which is no part of the heap and must differ from
  /// something, here or in a predicate that gets it. The heap's sorts of locations are infinite `in_rules`, and for
  /// the arguments of calls.
  void require_no_spare_elements(const Cases& all, bool in_rules) {
    for (const Case& one : all) {
      if (one.atoms.distinct.empty() && one.atoms.calls.empty()) continue;
      budget_.tick(table_.variables.size() / 16);
      Partition classes(table_.variables.size());
      for (const auto& [left, right] : one.atoms.equal) classes.merge(left, right);
      for (const Var variable : free_) classes.merge(kNil, variable);
      const auto is_key = [&](Var variable) {
        return variable != kNil && table_.is_pointer(variable) && !scope_.heap.contains(*sorts_.at(variable));
      };
      Atoms{one.atoms.cells}.each_variable([&](Var variable) { classes.merge(kNil, variable); });
      for (const Call& call : one.atoms.calls) {
        for (const Var argument : call.arguments) classes.merge(is_key(argument) ? argument : kNil, argument);
      }
      const auto check = [&](Var variable, bool is_argument) {
        if (classes.find(variable) == kNil || (in_rules && !is_key(variable))) return;
        const std::string& sort = *sorts_.at(variable);
        if (!is_argument || some_predicate_tells_apart(scope_, sort, budget_))
          refuse(fmt::format("a formula that depends on how many elements the sort {} has", sort));
      };
      for (const auto& [left, right] : one.atoms.distinct) check(left, false), check(right, false);
      for (const Call& call : one.atoms.calls) {
        for (const Var argument : call.arguments) check(argument, true);
      }
    }
  }

  /// With `exact`, a pure case keeps its meaning. Without, it is taken to describe the empty heap.
  std::vector<Formula> formulas(Cases all, bool exact) {
    std::vector<Atoms> result;
    result.reserve(all.size());
    for (Case& one : all) {
      if (exact && !one.spatial) one.atoms.calls.push_back({whole_heap()});
      result.push_back(std::move(one.atoms));
    }
    return separate_formulas(std::move(result), table_.variables, free_, budget_);
  }

 private:
  /// A location is a term of one variable; nil is variable 0.
  using Environment = std::map<const Term*, LinearTerm>;

  PredicateId whole_heap() {
    if (!any_heap_.valid()) {
      budget_.tick(definitions_.predicates.size() / 16);
      any_heap_ = any_heap(definitions_, scope_);
    }
    return any_heap_;
  }

  void count_work(const Term& term) {
    budget_.tick(2);
    require_few_terms(++work_);
    // `let` and macros can repeat a term any number of times, and a tree keeps it shared.
    if (most_cases_ == kMaxCases || work_ < kTermsBeforeCounting) return;
    distinct_.insert(&term);
    if (work_ > 2 * kTermsBeforeCounting + 16 * distinct_.size()) refuse("a formula that repeats itself so often");
  }

  Var bind(const Term& variable) {
    budget_.tick(4);
    if (!scope_.is_scalar(variable.sort)) refuse(fmt::format("a variable of sort {}", variable.sort));
    const Var id = table_.add_variable(to_variable(scope_, variable.name, variable.sort));
    values_[&variable] = LinearTerm::of(id);
    sorts_.resize(id + 1);
    sorts_[id] = &variable.sort;
    return id;
  }

  /// Evaluates the body of a macro with its parameters bound to the arguments of `application`.
  template <class Evaluate>
  std::invoke_result_t<Evaluate, const Term&> expanding(const Term& application, const Evaluate& evaluate) {
    std::vector<LinearTerm> arguments;
    arguments.reserve(application.arguments.size());
    for (const TermPtr& argument : application.arguments) arguments.push_back(value(*argument));
    for (size_t i = 0; i < arguments.size(); ++i) values_[application.function->parameters[i].get()] = arguments[i];
    return evaluate(*application.function->body);
  }

  LinearTerm value(const Term& term) {
    count_work(term);
    if (!scope_.is_scalar(term.sort)) refuse(fmt::format("a value of sort {}", term.sort));
    if (term.op == Op::nil && term.sort == "Int") refuse("an integer as a location");
    if (term.op == Op::nil) return LinearTerm::of(kNil);
    if (term.op == Op::number) return LinearTerm::number(term.number);
    if (is_a(term, Function::Kind::macro)) return expanding(term, [&](const Term& body) { return value(body); });
    if (term.op == Op::variable) {
      if (!values_.contains(&term)) refuse(fmt::format("the constant '{}' inside a predicate", term.name));
      return values_[&term];
    }
    if (term.op != Op::add && term.op != Op::subtract && term.op != Op::multiply) refuse(term);
    LinearTerm result = value(*term.arguments[0]);
    if (term.op == Op::subtract && term.arguments.size() == 1) return result.scaled(-1);
    for (const TermPtr& argument : std::span(term.arguments).subspan(1)) {
      LinearTerm operand = value(*argument);
      if (term.op != Op::multiply) {
        budget_.tick(operand.monomials.size() + result.monomials.size() / 64);
        result.add(operand, term.op == Op::add ? 1 : -1);
        continue;
      }
      if (!operand.is_constant()) std::swap(operand, result);
      if (!operand.is_constant()) refuse("a product of variables");
      result = result.scaled(operand.constant);
    }
    return result;
  }

  Var variable(const Term& term, Atoms& atoms) {
    const LinearTerm result = value(term);
    if (result.is_variable()) return result.monomials[0].variable;
    const Var name = table_.add_variable({"", Sort::integer});
    atoms.arithmetic.push_back(Constraint::equal(LinearTerm::of(name), result));
    return name;
  }

  Cases connective(const Term& term, bool positive) {
    const bool all = (term.op == Op::conjunction) == positive;
    Cases result(all ? 1 : 0);
    for (const TermPtr& argument : term.arguments) {
      Cases part = cases(*argument, positive);
      if (all) {
        result = combine(std::move(result), part, false);
      } else {
        budget_.tick(part.size());
        std::ranges::move(part, std::back_inserter(result));
        if (most_cases_ < kMaxCases) require_few_cases(result.size());
      }
    }
    return result;
  }

  Cases quantifier(const Term& term, bool positive) {
    if ((term.op == Op::exists) != positive) refuse("a universal quantifier");
    for (size_t i = 0; i + 1 < term.arguments.size(); ++i) bind(*term.arguments[i]);
    return cases(*term.arguments.back(), positive);
  }

  Case comparison(const Term& term, bool positive) {
    Case result;
    const LinearTerm left = value(*term.arguments[0]);
    const LinearTerm right = value(*term.arguments[1]);
    if (term.op == Op::distinct) positive = !positive;
    if (term.arguments[0]->sort != "Int") {
      (positive ? result.atoms.equal : result.atoms.distinct)
          .push_back({left.monomials[0].variable, right.monomials[0].variable});
      return result;
    }
    Constraint constraint = Constraint::equal(left, right);
    if (term.op == Op::less) constraint = Constraint::less(left, right);
    if (term.op == Op::at_most) constraint = Constraint::at_most(left, right);
    result.atoms.arithmetic.push_back(positive ? constraint : constraint.negated());
    return result;
  }

  Cases separation(const Term& term) {
    Cases result = cases(*term.arguments[0], true);
    for (const TermPtr& argument : std::span(term.arguments).subspan(1)) {
      result = combine(std::move(result), cases(*argument, true), true);
    }
    return result;
  }

  Case spatial_atom(const Term& term) {
    Case result{.spatial = true};
    if (term.op == Op::apply) {
      const Predicate& callee = definitions_.predicates[term.function->predicate];
      if (!callee.defined) refuse(fmt::format("the definition of '{}'", callee.name));
      Call call{term.function->predicate};
      for (const TermPtr& argument : term.arguments) call.arguments.push_back(variable(*argument, result.atoms));
      result.atoms.calls.push_back(std::move(call));
    } else if (term.op == Op::points_to) {
      if (!scope_.is_location(term.arguments[0]->sort))
        refuse(fmt::format("a location of sort {}", term.arguments[0]->sort));
      const Term& content = *term.arguments[1];
      PointsTo cell{variable(*term.arguments[0], result.atoms)};
      if (is_a(content, Function::Kind::constructor) && content.function->record.valid()) {
        cell.record = content.function->record;
        for (const TermPtr& field : content.arguments) cell.values.push_back(variable(*field, result.atoms));
      } else {
        cell.values.push_back(variable(content, result.atoms));
        cell.record = scope_.records.find(content.sort)->second.front();
      }
      result.atoms.cells.push_back(std::move(cell));
    }
    return result;
  }

  Definitions& definitions_;
  const Scope& scope_;
  Budget& budget_;
  size_t most_cases_;
  Formula table_;  ///< the variables of all cases
  Vars free_;
  std::vector<const std::string*> sorts_;  ///< of the variables that the script names
  PredicateId any_heap_;
  Environment values_;
  std::vector<Var> identity_;  ///< the renaming that keeps every variable
  size_t work_ = 0;
  absl::flat_hash_set<const Term*> distinct_;
};

using Conjunct = std::pair<const Term*, bool>;

/// Splits an assertion into conjuncts, each with its sign. A conjunction that `let` repeats counts once.
void split(const Term& term, bool positive, std::vector<Conjunct>& conjuncts, absl::flat_hash_set<Conjunct>& seen) {
  require_few_terms(conjuncts.size());
  if (term.op == Op::negation) {
    split(*term.arguments[0], !positive, conjuncts, seen);
  } else if (term.op != (positive ? Op::conjunction : Op::disjunction) || term.arguments.empty()) {
    conjuncts.emplace_back(&term, positive);
  } else if (conjuncts.size() < kTermsBeforeCounting || seen.emplace(&term, positive).second) {
    for (const TermPtr& argument : term.arguments) split(*argument, positive, conjuncts, seen);
  }
}

Query query_of(const Workspace& work, const std::vector<TermPtr>& assertions, size_t most_cases) {
  std::vector<Conjunct> conjuncts;
  absl::flat_hash_set<Conjunct> seen;
  for (const TermPtr& assertion : assertions) split(*assertion, true, conjuncts, seen);
  // Its equation is an assertion too, which may have no solution.
  for (const auto& [name, recursion] : work.scope.recursions) {
    if (recursion.function->kind == Function::Kind::recursive) refuse(fmt::format("the recursive function '{}'", name));
  }
  Translator translator(work, work.scope.constants, most_cases);
  Cases left(1);
  Cases right;
  for (const auto& [term, positive] : conjuncts) {
    if (positive || !(term->spatial || term->quantified)) {
      left = translator.combine(std::move(left), translator.cases(*term, positive), false);
    } else {
      std::ranges::move(translator.cases(*term, true), std::back_inserter(right));
    }
  }
  translator.require_no_spare_elements(right, false);
  Query query;
  const bool is_entailment = !right.empty();
  query.left = any_of(work.definitions, work.names, translator.formulas(std::move(left), is_entailment),
                      translator.free_variables());
  if (is_entailment) {
    query.kind = Query::Kind::entailment;
    query.right =
        any_of(work.definitions, work.names, translator.formulas(std::move(right), true), translator.free_variables());
  }
  return query;
}

}  // namespace

Variable to_variable(const Scope& scope, std::string_view name, std::string_view sort) {
  Variable variable{std::string(name), sort == "Int" ? Sort::integer : Sort::pointer};
  if (const auto cell = scope.heap.find(sort); cell != scope.heap.end()) {
    const auto records = scope.records.find(cell->second);
    if (records != scope.records.end() && records->second.size() == 1) variable.target = records->second.front();
  }
  return variable;
}

std::vector<Formula> translate_rules(const Workspace& work, const std::vector<TermPtr>& parameters,
                                     const TermPtr& body) {
  for (const TermPtr& parameter : parameters) {
    if (!work.scope.is_scalar(parameter->sort)) refuse(fmt::format("a parameter of sort {}", parameter->sort));
  }
  Translator translator(work, parameters);
  Cases rules = translator.cases(*body, true);
  translator.require_no_spare_elements(rules, true);
  return translator.formulas(std::move(rules), true);
}

Formula translate_formula(const Workspace& work, const TermPtr& term) {
  Translator translator(work, work.scope.constants);
  std::vector<Formula> formulas = translator.formulas(translator.cases(*term, true), true);
  std::vector<bool> used(translator.free_variables().size() + 1);
  for (const Formula& formula : formulas) {
    formula.each_variable([&](Var variable) { used[formula.is_existential(variable) ? kNil : variable] = true; });
  }
  Vars free;
  std::vector<Variable> mentioned;
  for (Var variable = 1; variable < used.size(); ++variable) {
    if (!used[variable]) continue;
    free.push_back(variable);
    mentioned.push_back(translator.free_variables()[variable - 1]);
  }
  for (Formula& formula : formulas) formula.set_free(free);
  return any_of(work.definitions, work.names, std::move(formulas), mentioned);
}

Query translate_assertions(const Workspace& work, const std::vector<TermPtr>& assertions, size_t most_cases) {
  Query query;
  try {
    query = query_of(work, assertions, most_cases);
  } catch (const BudgetExhausted&) {
    throw;
  } catch (const GiveUp& reason) {
    query.unsupported = reason.what();
  }
  query.as_refutation = true;
  return query;
}

}  // namespace cairn::smtlib
