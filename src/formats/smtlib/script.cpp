#include "formats/smtlib/script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "formats/smtlib/translation.hpp"
#include "formats/smtlib/tree.hpp"

namespace cairn {

using smtlib::Function;
using smtlib::Scope;
using smtlib::TermPtr;

namespace {

constexpr size_t kMaxPushes = 100000;

std::vector<std::string> command_names() {
  return {"assert",
          "check-sat",
          "check-sat-assuming",
          "declare-const",
          "declare-datatype",
          "declare-datatypes",
          "declare-fun",
          "declare-heap",
          "declare-sort",
          "define-const",
          "define-fun",
          "define-fun-rec",
          "define-funs-rec",
          "define-sort",
          "echo",
          "exit",
          "get-assertions",
          "get-assignment",
          "get-info",
          "get-model",
          "get-option",
          "get-proof",
          "get-unsat-assumptions",
          "get-unsat-core",
          "get-value",
          "pop",
          "push",
          "reset",
          "reset-assertions",
          "set-info",
          "set-logic",
          "set-option"};
}

/// Whether the term speaks of the heap, other than by calling one of the `undecided` functions.
bool mentions_heap(const smtlib::Term& term, const std::set<const Function*>& undecided,
                   std::set<const smtlib::Term*>& seen) {
  using Op = smtlib::Term::Op;
  if (term.op == Op::emp || term.op == Op::points_to || term.op == Op::separate || term.op == Op::wand) return true;
  if (!term.spatial || !seen.insert(&term).second) return false;
  const Function* callee = term.function.get();
  if (callee != nullptr && callee->kind == Function::Kind::predicate && !undecided.contains(callee)) return true;
  if (callee != nullptr && callee->body && callee->body->spatial) return true;
  return std::ranges::any_of(term.arguments,
                             [&](const TermPtr& part) { return mentions_heap(*part, undecided, seen); });
}

bool calls(const smtlib::Term& term, const Function& function, std::set<const smtlib::Term*>& seen) {
  return term.function.get() == &function ||
         (seen.insert(&term).second &&
          std::ranges::any_of(term.arguments, [&](const TermPtr& part) { return calls(*part, function, seen); }));
}

/// Undoes the changes that are made to a scope while it lives, unless they are kept.
class Trial {
 public:
  explicit Trial(Scope& scope) : scope_(scope), start_(scope.mark()) {}
  Trial(const Trial&) = delete;
  ~Trial() { scope_.go_back(start_); }

  void keep() { start_ = scope_.mark(); }

 private:
  Scope& scope_;
  Scope::Mark start_;
};

}  // namespace

/// Carries out one declaration on `scope`.
struct SmtScript::Declarer {
  const Source& source;
  Document& document;
  PredicateNames& names;
  Scope& scope;
  Budget& budget;
  smtlib::TermChecker checker{source, scope, budget};

  struct Definition {
    const SExpr* name;
    std::shared_ptr<Function> function;
  };

  smtlib::Workspace workspace() const { return {document.definitions, names, scope, budget}; }

  [[noreturn]] void fail(const SExpr& place, std::string message) const {
    source.fail(place.text, kTypeError, std::move(message));
  }

  std::string new_sort_name(const SExpr& name) const {
    if (scope.sorts.contains(checker.symbol(name)) || scope.sort_aliases.contains(name.text)) {
      fail(name, fmt::format("the sort '{}' is declared twice", name.text));
    }
    if (name.text.starts_with('(')) fail(name, "the name of a sort cannot start with a bracket");
    return std::string(name.text);
  }

  std::string new_function_name(const SExpr& name) const {
    if (scope.functions.contains(checker.symbol(name))) fail(name, fmt::format("'{}' is declared twice", name.text));
    return std::string(name.text);
  }

  smtlib::FunctionPtr add_function(Function function) {
    const auto added = std::make_shared<const Function>(std::move(function));
    scope.set(&Scope::functions, added->name, added);
    return added;
  }

  RecordId add_record(const std::string& name, std::vector<Variable> fields) {
    std::string unused = name.empty() ? "cell" : name;
    for (int number = 2; document.definitions.find_record(unused).valid(); ++number) {
      budget.tick(document.definitions.records.size() / 16);
      unused = fmt::format("{}{}", name, number);
    }
    budget.tick(document.definitions.records.size() / 16);
    return document.definitions.records.add({unused, std::move(fields)});
  }

  void declare_sort(const SExpr& command) {
    const std::vector<SExpr>& parts = checker.items(command, 2, 3, "'(declare-sort name 0)'");
    if (parts.size() == 3 && parts[2].text != "0") fail(parts[2], "sorts with parameters are not supported");
    scope.set(&Scope::sorts, new_sort_name(parts[1]), Scope::SortKind::location);
  }

  void define_sort(const SExpr& command) {
    const std::vector<SExpr>& parts = checker.items(command, 4, 4, "'(define-sort name () sort)'");
    checker.items(parts[2], 0, 0, "'()': sorts with parameters are not supported");
    std::string sort = checker.sort(parts[3]);
    scope.set(&Scope::sort_aliases, new_sort_name(parts[1]), std::move(sort));
  }

  void declare_constructors(const std::string& datatype, const SExpr& list) {
    std::vector<RecordId> records;
    std::vector<smtlib::FunctionPtr> constructors;
    for (const SExpr& constructor : checker.items(list, 1, SIZE_MAX, "a list of constructors")) {
      const std::vector<SExpr>& parts = checker.items(constructor, 1, SIZE_MAX, "'(constructor (field sort) ...)'");
      if (parts.size() > kMaxFields + 1)
        fail(parts[0], fmt::format("this constructor has more than the limit of {} fields", kMaxFields));
      Function function{.name = new_function_name(parts[0]),
                        .sort = datatype,
                        .kind = Function::Kind::constructor,
                        .constructor = count(constructors)};
      std::vector<Variable> fields;
      for (const SExpr& field : std::span(parts).subspan(1)) {
        const std::vector<SExpr>& pair = checker.items(field, 2, 2, "'(field sort)'");
        const std::string sort = function.parameter_sorts.emplace_back(checker.sort(pair[1]));
        if (scope.is_scalar(sort)) fields.push_back(smtlib::to_variable(scope, checker.symbol(pair[0]), sort));
        const std::string& name = function.field_names.emplace_back(checker.symbol(pair[0]));
        std::vector<smtlib::FunctionPtr> namesakes;
        if (scope.selectors.contains(name)) namesakes = scope.selectors[name];
        budget.tick(namesakes.size());
        namesakes.push_back(std::make_shared<Function>(Function{.name = name,
                                                                .parameter_sorts = {datatype},
                                                                .sort = sort,
                                                                .kind = Function::Kind::selector,
                                                                .constructor = function.constructor,
                                                                .field = count(function.field_names) - 1}));
        scope.set(&Scope::selectors, name, std::move(namesakes));
      }
      if (fields.size() == function.parameter_sorts.size()) {
        function.record =
            records.emplace_back(add_record(list.items.size() == 1 ? datatype : function.name, std::move(fields)));
      }
      constructors.push_back(add_function(std::move(function)));
    }
    scope.set(&Scope::constructors, datatype, std::move(constructors));
    if (records.size() == list.items.size()) scope.set(&Scope::records, datatype, std::move(records));
  }

  void declare_datatype(const SExpr& command) {
    const std::vector<SExpr>& parts = checker.items(command, 3, 3, "'(declare-datatype name constructors)'");
    const std::string name = new_sort_name(parts[1]);
    scope.set(&Scope::sorts, name, Scope::SortKind::datatype);
    declare_constructors(name, parts[2]);
  }

  void declare_datatypes(const SExpr& command) {
    const std::vector<SExpr>& parts =
        checker.items(command, 3, 3, "'(declare-datatypes ((name 0) ...) (constructors ...))'");
    std::vector<std::string> sorts;
    for (const SExpr& head : checker.items(parts[1], 0, SIZE_MAX, "'((name 0) ...)'")) {
      if (checker.items(head, 2, 2, "'(name 0)'")[1].text != "0") fail(head, "sorts with parameters are not supported");
      scope.set(&Scope::sorts, sorts.emplace_back(new_sort_name(head.items[0])), Scope::SortKind::datatype);
    }
    const std::vector<SExpr>& lists =
        checker.items(parts[2], sorts.size(), sorts.size(), "a list of constructors for each name");
    for (size_t i = 0; i < sorts.size(); ++i) declare_constructors(sorts[i], lists[i]);
  }

  void declare_heap(const SExpr& command) {
    if (!scope.heap.empty()) fail(command, "the heap is declared twice");
    for (const SExpr& pair :
         std::span(checker.items(command, 2, SIZE_MAX, "'(declare-heap (location cell) ...)'")).subspan(1)) {
      const std::vector<SExpr>& sorts = checker.items(pair, 2, 2, "'(location cell)', two sorts");
      const std::string cell = checker.sort(sorts[1]);
      const std::string location = checker.sort(sorts[0]);
      if (scope.heap.contains(location)) fail(sorts[0], "this sort of locations is listed twice");
      scope.set(&Scope::heap, location, cell);
      if (scope.is_scalar(cell) && !scope.records.contains(cell)) {
        scope.set(&Scope::records, cell, {add_record("cell", {smtlib::to_variable(scope, "value", cell)})});
      }
    }
    // Only now is it known what the fields point to.
    for (const auto& [name, function] : scope.functions) {
      if (!function->record.valid()) continue;
      std::vector<Variable>& fields = document.definitions.records[function->record].fields;
      for (size_t i = 0; i < fields.size(); ++i)
        fields[i] = smtlib::to_variable(scope, fields[i].name, function->parameter_sorts[i]);
    }
  }

  void declare_function(const SExpr& command, bool constant) {
    const size_t size = constant ? 3 : 4;
    const std::vector<SExpr>& parts = checker.items(
        command, size, size, constant ? "'(declare-const name sort)'" : "'(declare-fun name (sort ...) sort)'");
    Function function{.name = new_function_name(parts[1]), .sort = checker.sort(parts.back())};
    if (constant || checker.items(parts[2], 0, SIZE_MAX, "a list of sorts").empty()) {
      scope.declare_constant(function.name, function.sort);
      return;
    }
    for (const SExpr& sort : parts[2].items) function.parameter_sorts.push_back(checker.sort(sort));
    add_function(std::move(function));
  }

  /// `head` is the name, the parameters and the sort.
  Definition read_head(std::span<const SExpr> head) const {
    Function function{
        .name = new_function_name(head[0]), .sort = checker.sort(head[2]), .parameters = checker.variables(head[1])};
    for (const TermPtr& parameter : function.parameters) function.parameter_sorts.push_back(parameter->sort);
    return {head.data(), std::make_shared<Function>(std::move(function))};
  }

  PredicateId add_predicate(const Definition& definition) {
    Predicate predicate{names.unused(document.definitions, definition.function->name)};
    for (const TermPtr& parameter : definition.function->parameters) {
      predicate.parameters.push_back(smtlib::to_variable(scope, parameter->name, parameter->sort));
    }
    const PredicateId id = document.definitions.predicates.add(std::move(predicate));
    if (!document.first_predicate.valid()) document.first_predicate = id;
    return id;
  }

  void define_constant(const SExpr& command) {
    const std::vector<SExpr>& parts = checker.items(command, 4, 4, "'(define-const name sort term)'");
    const std::string sort = checker.sort(parts[2]);
    add_function({.name = new_function_name(parts[1]),
                  .sort = sort,
                  .kind = Function::Kind::macro,
                  .body = checker.check(parts[3], sort)});
  }

  /// A function is a macro. One that is a symbolic heap is a predicate too, so that `check` can be asked about it.
  void define_function(const SExpr& command) {
    const std::vector<SExpr>& parts = checker.items(command, 5, 5, "'(define-fun name (parameters) sort body)'");
    const Definition definition = read_head(std::span(parts).subspan(1));
    Function& function = *definition.function;
    function.kind = Function::Kind::macro;
    function.body = checker.check(parts[4], function.sort, function.parameters);
    scope.set(&Scope::functions, function.name, definition.function);
    if (function.body->spatial) offer_as_predicate(definition);
  }

  void offer_as_predicate(const Definition& definition) {
    const Function& function = *definition.function;
    try {
      std::vector<Formula> rules = smtlib::translate_rules(workspace(), function.parameters, function.body);
      document.definitions.predicates[add_predicate(definition)].rules = std::move(rules);
    } catch (const BudgetExhausted&) {
      throw;
    } catch (const GiveUp&) {
      return;  // It stays a macro, and an assertion that uses it says what is wrong.
    }
  }

  /// Only a function that speaks of the heap, maybe through others, is an inductive predicate. Terms record whether
  /// they are spatial, so if a function of the group turns out not to be one, the bodies are read again.
  std::vector<TermPtr> read_bodies(const std::vector<Definition>& group, std::span<const SExpr> bodies) {
    std::vector<TermPtr> terms(group.size());
    const auto read = [&] {
      for (size_t i = 0; i < group.size(); ++i)
        terms[i] = checker.check(bodies[i], group[i].function->sort, group[i].function->parameters);
    };
    const Scope::Mark start = scope.mark();
    read();
    std::set<const Function*> undecided;
    for (const Definition& definition : group) {
      if (definition.function->kind == Function::Kind::predicate) undecided.insert(definition.function.get());
    }
    for (size_t before = 0; !undecided.empty() && before != undecided.size();) {
      before = undecided.size();
      for (size_t i = 0; i < group.size(); ++i) {
        budget.tick();
        std::set<const smtlib::Term*> seen;
        if (undecided.contains(group[i].function.get()) && mentions_heap(*terms[i], undecided, seen))
          undecided.erase(group[i].function.get());
      }
    }
    if (undecided.empty()) return terms;
    for (const Definition& definition : group) {
      if (undecided.contains(definition.function.get())) definition.function->kind = Function::Kind::recursive;
    }
    scope.go_back(start);
    read();
    return terms;
  }

  void define_recursive(const std::vector<std::span<const SExpr>>& heads, std::span<const SExpr> bodies) {
    std::vector<Definition> group;
    for (const std::span<const SExpr> head : heads) {
      const std::shared_ptr<Function> function = group.emplace_back(read_head(head)).function;
      function->kind = function->sort == "Bool" ? Function::Kind::predicate : Function::Kind::recursive;
      scope.set(&Scope::functions, function->name, function);
    }
    const std::vector<TermPtr> terms = read_bodies(group, bodies);
    Function& first = *group[0].function;
    if (std::set<const smtlib::Term*> seen;
        group.size() == 1 && first.kind == Function::Kind::recursive && !calls(*terms[0], first, seen)) {
      first.kind = Function::Kind::macro;
      first.body = terms[0];
      if (first.sort == "Bool") offer_as_predicate(group[0]);
      return;
    }
    for (size_t i = 0; i < group.size(); ++i) {
      Function& function = *group[i].function;
      scope.set(&Scope::recursions, function.name, {group[i].function, terms[i]});
      if (function.kind == Function::Kind::predicate) function.predicate = add_predicate(group[i]);
    }
    try {
      for (size_t i = 0; i < group.size(); ++i) {
        const Function& function = *group[i].function;
        if (!function.predicate.valid()) continue;
        std::vector<Formula> rules = smtlib::translate_rules(workspace(), function.parameters, terms[i]);
        document.definitions.predicates[function.predicate].rules = std::move(rules);
      }
    } catch (const BudgetExhausted&) {
      throw;
    } catch (const GiveUp& reason) {
      for (const Definition& definition : group) withdraw(definition, reason.what());
    }
  }

  void withdraw(const Definition& definition, std::string_view reason) {
    const PredicateId id = definition.function->predicate;
    if (!id.valid()) return;
    document.definitions.predicates[id].rules.clear();
    document.definitions.predicates[id].defined = false;
    const std::string message = fmt::format("'{}' cannot be used: {}", definition.function->name, reason);
    document.undefined_calls.push_back({id, source.diagnose(definition.name->text, kTypeError, message)});
  }

  void define_group(const SExpr& command) {
    const std::vector<SExpr>& parts = checker.items(command, 3, 3, "'(define-funs-rec (heads) (bodies))'");
    std::vector<std::span<const SExpr>> heads;
    for (const SExpr& head : checker.items(parts[1], 1, SIZE_MAX, "a list of heads")) {
      heads.emplace_back(checker.items(head, 3, 3, "'(name (parameters) sort)'"));
    }
    define_recursive(heads, checker.items(parts[2], heads.size(), heads.size(), "a body for each head"));
  }

  void add_assertion(const SExpr& term) {
    smtlib::Assertion assertion{checker.check(term, "Bool")};
    for (size_t i = 2; term.starts_with("!") && i + 1 < term.items.size(); ++i) {
      if (term.items[i].text == ":named") assertion.name = term.items[i + 1].text;
    }
    scope.assertions.push_back(std::move(assertion));
  }

  /// Tells whether the command is an assertion or a declaration.
  bool run(std::string_view name, const SExpr& command) {
    if (name == "assert") {
      add_assertion(checker.items(command, 2, 2, "'(assert term)'")[1]);
    } else if (name == "declare-const" || name == "declare-fun") {
      declare_function(command, name == "declare-const");
    } else if (name == "declare-sort") {
      declare_sort(command);
    } else if (name == "define-sort") {
      define_sort(command);
    } else if (name == "define-const") {
      define_constant(command);
    } else if (name == "define-fun") {
      define_function(command);
    } else if (name == "declare-datatype") {
      declare_datatype(command);
    } else if (name == "declare-datatypes") {
      declare_datatypes(command);
    } else if (name == "declare-heap") {
      declare_heap(command);
    } else if (name == "define-funs-rec") {
      define_group(command);
    } else if (name == "define-fun-rec") {
      const std::span<const SExpr> parts =
          checker.items(command, 5, 5, "'(define-fun-rec name (parameters) sort body)'");
      define_recursive({parts.subspan(1)}, parts.subspan(4));
    } else {
      return false;
    }
    return true;
  }

  size_t levels(const SExpr& command) const {
    const std::vector<SExpr>& parts = checker.items(command, 1, 2, "at most one number");
    size_t number = 1;
    if (parts.size() == 2 && (parts[1].kind != SExpr::Kind::numeral ||
                              std::from_chars(parts[1].text.begin(), parts[1].text.end(), number).ec != std::errc())) {
      fail(parts[1], "expected a number of levels");
    }
    return number;
  }
};

std::vector<TermPtr> SmtScript::assumptions_of(const Source& source, const SExpr& check_sat, Budget& budget) {
  smtlib::TermChecker checker(source, scope_, budget);
  const size_t size = check_sat.starts_with("check-sat") ? 1 : 2;
  checker.items(check_sat, size, size, "'(check-sat)' or '(check-sat-assuming (term ...))'");
  std::vector<TermPtr> assumptions;
  if (size == 1) return assumptions;
  for (const SExpr& term : checker.items(check_sat.items[1], 0, SIZE_MAX, "a list of terms"))
    assumptions.push_back(checker.check(term, "Bool"));
  return assumptions;
}

TermPtr SmtScript::term_of(const Source& source, const SExpr& term, Budget& budget) {
  const Trial without_labels(scope_);
  return smtlib::TermChecker(source, scope_, budget).check(term, "");
}

std::vector<TermPtr> SmtScript::assertions() const {
  std::vector<TermPtr> terms;
  std::ranges::transform(scope_.assertions, std::back_inserter(terms), &smtlib::Assertion::term);
  return terms;
}

Query SmtScript::query(const std::vector<TermPtr>& terms, size_t most_cases, Budget& budget) {
  return smtlib::translate_assertions({document_.definitions, names_, scope_, budget}, terms, most_cases);
}

Query SmtScript::any_query(const std::vector<TermPtr>& terms, Budget& budget) {
  Query result = query(terms, smtlib::kMaxCases, budget);
  if (result.unsupported.empty()) return result;
  budget.venture(UINT64_MAX, [&] {
    result.problem = std::make_shared<tree::Problem>(std::move(smtlib::TreeReader(scope_, terms, budget).problem()));
  });
  return result;
}

void SmtScript::go_back(Scope::Mark mark) {
  const Scope::Mark now = scope_.mark();
  scope_.go_back(global_declarations_ ? Scope::Mark{now.changes, now.constants, mark.assertions} : mark);
}

SmtScript::Outcome SmtScript::execute(const Source& source, const SExpr& command, Budget& budget) {
  Declarer declarer{source, document_, names_, scope_, budget};
  const std::string_view name =
      declarer.checker.symbol(declarer.checker.items(command, 1, SIZE_MAX, "a command in brackets")[0]);
  if (name == "set-logic" || name == "set-info") return Outcome::done;
  if (Trial declaration(scope_); declarer.run(name, command)) {
    declaration.keep();
    return Outcome::done;
  }
  const std::vector<std::string> known = command_names();
  if (std::ranges::count(known, name) == 0) {
    source.fail(name, kSyntaxError, fmt::format("there is no command '{}'{}", name, suggestion(name, known)));
  }
  if (name == "push") {
    const size_t levels = declarer.levels(command);
    if (levels > kMaxPushes - saved_.size())
      declarer.fail(command, fmt::format("more than the limit of {} levels", kMaxPushes));
    budget.tick(levels / 16);
    saved_.insert(saved_.end(), levels, scope_.mark());
  } else if (name == "pop") {
    const size_t levels = declarer.levels(command);
    if (levels > saved_.size())
      declarer.fail(command, fmt::format("cannot pop {}; {} were pushed", counted(levels, "level"), saved_.size()));
    if (levels > 0) go_back(saved_[saved_.size() - levels]);
    saved_.resize(saved_.size() - levels);
  } else if (name.starts_with("reset")) {
    if (name == "reset") global_declarations_ = false;
    go_back({});
    saved_.clear();
  } else {
    const std::vector<SExpr>& parts = command.items;
    if (name == "set-option" && parts.size() == 3 && parts[1].text == ":global-declarations")
      global_declarations_ = parts[2].is("true");
    return Outcome::other;
  }
  return Outcome::done;
}

TermPtr SmtScript::read_term(const Source& source, Budget& budget) {
  SExprReader reader(source, budget);
  const std::optional<SExpr> expression = reader.next();
  if (!expression) source.fail(source.text(), kSyntaxError, "expected a term");
  if (const std::optional<SExpr> more = reader.next()) source.fail(more->text, kSyntaxError, "expected just one term");
  return smtlib::TermChecker(source, scope_, budget, true).check(*expression, "Bool");
}

Formula SmtScript::read_formula(const Source& source, Budget& budget) {
  const Trial with_free_variables(scope_);
  const TermPtr term = read_term(source, budget);
  return smtlib::translate_formula({document_.definitions, names_, scope_, budget}, term);
}

std::optional<Query> SmtScript::read_tree(std::span<const Source* const> sources, Budget& budget) {
  const Trial with_free_variables(scope_);
  std::vector<TermPtr> terms;
  for (const Source* source : sources) terms.push_back(read_term(*source, budget));
  if (terms.size() > 1) terms[1] = smtlib::negation_of(terms[1]);
  const Query result = query(terms, smtlib::kMaxCases, budget);
  // A single term that denies something is an entailment only in the sense of a script.
  if (result.unsupported.empty() && (terms.size() > 1 || result.kind == Query::Kind::satisfiability))
    return std::nullopt;
  smtlib::TreeReader reader(scope_, terms, budget);
  reader.declare_heap();
  return Query{.kind = terms.size() > 1 ? Query::Kind::entailment : Query::Kind::satisfiability,
               .unsupported = result.unsupported.empty()
                                  ? "a negated spatial formula is outside the logic of symbolic heaps"
                                  : result.unsupported,
               .problem = std::make_shared<tree::Problem>(std::move(reader.problem()))};
}

SmtScript read_smtlib(const Source& source, Budget& budget) {
  SmtScript script;
  SExprReader reader(source, budget);
  while (const std::optional<SExpr> command = reader.next()) {
    if (command->starts_with("exit")) break;
    if (!SmtScript::is_check_sat(*command)) {
      script.execute(source, *command, budget);
    } else if (const std::vector<TermPtr> assumptions = script.assumptions_of(source, *command, budget);
               !script.scope().assertions.empty() || command->items.size() > 1) {
      std::vector<TermPtr> terms = script.assertions();
      terms.insert(terms.end(), assumptions.begin(), assumptions.end());
      script.document().queries.push_back(script.any_query(terms, budget));
    }
  }
  return script;
}

}  // namespace cairn
