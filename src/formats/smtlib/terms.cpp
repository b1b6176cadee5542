#include "formats/smtlib/terms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace cairn::smtlib {

namespace {

using Op = Term::Op;

/// `let` and macros make terms deeper than their text.
constexpr unsigned kMaxTermDepth = 2 * kMaxNesting;

TermPtr finish(Term term) {
  const auto absorb = [&](const TermPtr& part) {
    term.spatial |= part->spatial;
    term.quantified |= part->quantified;
    term.depth = std::max(term.depth, part->depth + 1);
  };
  std::ranges::for_each(term.arguments, absorb);
  if (term.function && term.function->body) absorb(term.function->body);
  term.spatial |= term.op == Op::emp || term.op == Op::points_to || term.op == Op::wand ||
                  (term.function && term.function->kind == Function::Kind::predicate);
  term.quantified |= term.op == Op::exists || term.op == Op::forall;
  return std::make_shared<const Term>(std::move(term));
}

TermPtr make(Op op, std::vector<TermPtr> arguments, std::string sort = "Bool") {
  return finish({op, std::move(sort), std::move(arguments)});
}

TermPtr opaque(std::string what, std::string sort, std::vector<TermPtr> arguments = {}) {
  return finish({Op::opaque, std::move(sort), std::move(arguments), std::move(what)});
}

TermPtr number(int64_t value) { return finish({.op = Op::number, .sort = "Int", .number = value}); }

TermPtr collection(std::string_view operation, std::string sort, std::vector<TermPtr> arguments = {}) {
  return finish({Op::collection, std::move(sort), std::move(arguments), std::string(operation)});
}

TermPtr negate(TermPtr term) { return make(Op::negation, {std::move(term)}); }

TermPtr if_then_else(const TermPtr& condition, TermPtr yes, TermPtr no) {
  return make(Op::disjunction, {make(Op::conjunction, {condition, std::move(yes)}),
                                make(Op::conjunction, {negate(condition), std::move(no)})});
}

TermPtr compare(Op op, const TermPtr& a, const TermPtr& b) {
  if (a->sort != "Bool") return make(op, {a, b});
  return op == Op::equal ? if_then_else(a, b, negate(b)) : if_then_else(a, negate(b), b);
}

/// `op` between each term and the next or, for `distinct`, between any two.
TermPtr chain(Op op, const std::vector<TermPtr>& terms, Budget& budget) {
  std::vector<TermPtr> links;
  for (size_t i = 1; i < terms.size(); ++i) {
    for (size_t j = op == Op::distinct ? 0 : i - 1; j < i; ++j) {
      budget.tick(4);
      links.push_back(compare(op, terms[j], terms[i]));
    }
  }
  return links.size() == 1 ? links[0] : make(Op::conjunction, std::move(links));
}

/// Today's name of an operation on sets, for one that CVC4 and Z3 use.
std::string_view current_name(std::string_view name) {
  constexpr std::pair<std::string_view, std::string_view> kOlder[] = {
      {"emptyset", "set.empty"}, {"singleton", "set.singleton"}, {"insert", "set.insert"},
      {"union", "set.union"},    {"intersection", "set.inter"},  {"setminus", "set.minus"},
      {"member", "set.member"},  {"subset", "set.subset"},       {"card", "set.card"}};
  const auto* found = std::ranges::find(kOlder, name, &std::pair<std::string_view, std::string_view>::first);
  return found == std::end(kOlder) ? name : found->second;
}

template <class Map>
void add_keys(const Map& map, std::vector<std::string>& keys) {
  for (const auto& entry : map) keys.push_back(entry.first);
}

}  // namespace

TermPtr make_variable(std::string_view name, std::string sort) {
  return finish({Op::variable, std::move(sort), {}, std::string(name)});
}

TermPtr negation_of(TermPtr formula) { return negate(std::move(formula)); }

std::optional<CollectionSort> collection_of(std::string_view sort) {
  if (!sort.starts_with('(')) return std::nullopt;
  return CollectionSort{sort.starts_with("(Bag "), std::string(sort.substr(5, sort.size() - 6))};
}

bool Scope::is_location(std::string_view sort) const {
  const auto found = sorts.find(sort);
  return found != sorts.end() && found->second == SortKind::location;
}

void Scope::declare_constant(std::string_view name, std::string sort) {
  constants.push_back(make_variable(name, sort));
  set(&Scope::functions, std::string(name),
      std::make_shared<Function>(Function{.name = std::string(name),
                                          .sort = std::move(sort),
                                          .kind = Function::Kind::macro,
                                          .body = constants.back()}));
}

void Scope::go_back(Mark mark) {
  for (; undo_.size() > mark.changes; undo_.pop_back()) undo_.back()(*this);
  constants.resize(mark.constants);
  assertions.resize(mark.assertions);
}

void TermChecker::unbind(std::string_view name) {
  const auto entry = locals_.find(name);
  entry->second.pop_back();
  if (entry->second.empty()) locals_.erase(entry);
}

void TermChecker::fail(const SExpr& place, std::string message) const {
  source_.fail(place.text, kTypeError, std::move(message));
}

const std::vector<SExpr>& TermChecker::items(const SExpr& expression, size_t least, size_t most,
                                             std::string_view what) const {
  if (!expression.is_list() || expression.items.size() < least || expression.items.size() > most) {
    source_.fail(expression.text, kSyntaxError, fmt::format("expected {}", what));
  }
  return expression.items;
}

std::string_view TermChecker::symbol(const SExpr& expression) const {
  if (expression.kind != SExpr::Kind::symbol) source_.fail(expression.text, kSyntaxError, "expected a name");
  return expression.text;
}

std::string TermChecker::sort(const SExpr& expression) const {
  if (expression.items.size() == 2 && (expression.starts_with("Set") || expression.starts_with("Bag"))) {
    const std::string element = sort(expression.items[1]);
    if (!scope_.is_scalar(element)) fail(expression.items[1], "the elements must be integers or of a declared sort");
    return fmt::format("({} {})", expression.items[0].text, element);
  }
  if (expression.is_list()) fail(expression, "of the sorts with parameters or indices, only Set and Bag are supported");
  const std::string_view name = symbol(expression);
  if (scope_.sorts.contains(name)) return std::string(name);
  if (const auto alias = scope_.sort_aliases.find(name); alias != scope_.sort_aliases.end()) return alias->second;
  std::vector<std::string> known;
  add_keys(scope_.sorts, known);
  fail(expression, fmt::format("the sort '{}' is not declared{}", name, suggestion(name, known)));
}

std::vector<TermPtr> TermChecker::variables(const SExpr& expression) const {
  std::vector<TermPtr> result;
  for (const SExpr& declaration :
       items(expression, 0, kMaxParameters, "a list '((name sort) ...)' of at most 1000 variables")) {
    const std::vector<SExpr>& parts = items(declaration, 2, 2, "'(name sort)'");
    result.push_back(make_variable(symbol(parts[0]), sort(parts[1])));
  }
  return result;
}

TermPtr TermChecker::check(const SExpr& expression, std::string_view expected, const std::vector<TermPtr>& bound) {
  budget_.tick(8 * (1 + bound.size()));
  for (const TermPtr& variable : bound) locals_[variable->name].push_back(variable);
  bound_count_ += bound.size();
  TermPtr term = infer(expression, expected);
  bound_count_ -= bound.size();
  for (const TermPtr& variable : bound) unbind(variable->name);
  if (!expected.empty() && term->sort != expected) {
    fail(expression, fmt::format("this has the sort {}, but {} is needed here", term->sort, expected));
  }
  if (term->depth > kMaxTermDepth) {
    fail(expression, fmt::format("once expanded, this is nested deeper than the limit of {}", kMaxTermDepth));
  }
  return term;
}

TermPtr TermChecker::infer(const SExpr& expression, std::string_view expected) {
  if (expression.kind == SExpr::Kind::symbol) return check_symbol(expression, expected);
  if (expression.kind == SExpr::Kind::numeral) {
    int64_t value = 0;
    const bool fits = std::from_chars(expression.text.begin(), expression.text.end(), value).ec == std::errc();
    return fits ? number(value) : opaque("a number beyond 64 bits", "Int");
  }
  const std::vector<SExpr>& parts = items(expression, 1, SIZE_MAX, "a term over locations, integers and records");
  if (parts[0].is_list()) return check_special(expression);
  const std::string_view head = symbol(parts[0]);
  // A script that does not speak of heaps is free to call a function of its own `sep`.
  if (is_declared(head)) return check_application(parts[0], std::span(parts).subspan(1));
  if (head == "let" || head == "exists" || head == "forall") return check_binder(expression, expected);
  if (head == "!") return check_annotated(expression, expected);
  if (head == "as" || head == "_") return check_special(expression);
  if (head == "pto") return check_points_to(expression);
  if (TermPtr term = check_logical(expression)) return term;
  if (TermPtr term = check_arithmetic(expression)) return term;
  if (TermPtr term = check_collection(expression)) return term;
  return check_application(parts[0], std::span(parts).subspan(1));
}

/// Whether the script has a function of that name that takes arguments.
bool TermChecker::is_declared(std::string_view name) const {
  const auto function = scope_.functions.find(name);
  return (function != scope_.functions.end() && !function->second->parameter_sorts.empty()) ||
         scope_.selectors.contains(name);
}

TermPtr TermChecker::check_annotated(const SExpr& expression, std::string_view expected) {
  const std::vector<SExpr>& parts = items(expression, 2, SIZE_MAX, "'(! term attributes)'");
  TermPtr term = check(parts[1], expected);
  for (size_t i = 2; i < parts.size(); ++i) {
    if (parts[i].kind != SExpr::Kind::keyword || parts[i].text != ":named") continue;
    if (i + 1 == parts.size()) source_.fail(parts[i].text, kSyntaxError, "expected a name after ':named'");
    const std::string name(symbol(parts[i + 1]));
    if (scope_.functions.contains(name)) fail(parts[i + 1], fmt::format("'{}' is declared twice", name));
    // A term under a quantifier has no value of its own, so its name is a mere remark.
    if (bound_count_ > 0) continue;
    scope_.set(&Scope::functions, name,
               std::make_shared<Function>(
                   Function{.name = name, .sort = term->sort, .kind = Function::Kind::macro, .body = term}));
    scope_.set(&Scope::labels, name, term);
  }
  return term;
}

TermPtr TermChecker::check_symbol(const SExpr& expression, std::string_view expected) {
  if (const auto local = locals_.find(expression.text); local != locals_.end()) return local->second.back();
  if (!scope_.functions.contains(expression.text)) {
    if (expression.is("true")) return make(Op::conjunction, {});
    if (expression.is("false")) return make(Op::disjunction, {});
    if (expression.is("emp") || expression.is("sep.emp")) return make(Op::emp, {});
    std::string sort(expected);
    if (sort.empty() && scope_.heap.size() == 1) sort = scope_.heap.begin()->first;
    const bool is_nil = expression.is("nil") || expression.is("sep.nil");
    if (is_nil && (scope_.is_location(sort) || scope_.heap.contains(sort))) return make(Op::nil, {}, sort);
    if (declare_unknown_ && scope_.is_scalar(sort)) scope_.declare_constant(expression.text, sort);
  }
  return check_application(expression, {});
}

TermPtr TermChecker::check_binder(const SExpr& expression, std::string_view expected) {
  const std::vector<SExpr>& parts = items(expression, 3, 3, "a list of variables and a body");
  if (!parts[0].is("let")) {
    std::vector<TermPtr> arguments = variables(parts[1]);
    arguments.push_back(check(parts[2], "Bool", arguments));
    return make(parts[0].is("exists") ? Op::exists : Op::forall, std::move(arguments));
  }
  std::vector<std::pair<std::string_view, TermPtr>> bindings;
  for (const SExpr& binding : items(parts[1], 1, SIZE_MAX, "'((name term) ...)'")) {
    const std::vector<SExpr>& pair = items(binding, 2, 2, "'(name term)'");
    bindings.emplace_back(symbol(pair[0]), check(pair[1], ""));
  }
  for (const auto& [name, value] : bindings) locals_[name].push_back(value);
  TermPtr body = check(parts[2], expected);
  for (const auto& [name, value] : bindings) unbind(name);
  return body;
}

/// `(as nil L)`, `(_ emp L D)` and `((_ is C) t)`.
TermPtr TermChecker::check_special(const SExpr& expression) {
  const std::vector<SExpr>& parts = expression.items;
  if (parts[0].is("as") && parts.size() == 3) {
    const std::string wanted = sort(parts[2]);
    const auto own = scope_.functions.find(parts[1].text);
    const auto local = locals_.find(parts[1].text);
    if ((own != scope_.functions.end() && own->second->sort == wanted) ||
        (local != locals_.end() && local->second.back()->sort == wanted))
      return check(parts[1], wanted);
    if ((parts[1].is("nil") || parts[1].is("sep.nil")) && scope_.is_scalar(wanted)) return make(Op::nil, {}, wanted);
    const std::optional<CollectionSort> kind = collection_of(wanted);
    if (kind && current_name(parts[1].text) == (kind->is_bag ? "bag.empty" : "set.empty"))
      return collection("empty", wanted);
    return check(parts[1], wanted);
  }
  if (parts[0].is("_") && parts.size() == 4 && parts[1].is("emp")) {
    sort(parts[2]);
    sort(parts[3]);
    return make(Op::emp, {});
  }
  if (parts[0].starts_with("_") && parts[0].items.size() == 3 && parts[0].items[1].is("is") && parts.size() == 2) {
    const SExpr& name = parts[0].items[2];
    const auto found = scope_.functions.find(symbol(name));
    if (found == scope_.functions.end() || found->second->kind != Function::Kind::constructor)
      fail(name, fmt::format("'{}' is no constructor", name.text));
    return finish({.op = Op::test,
                   .sort = "Bool",
                   .arguments = {check(parts[1], found->second->sort)},
                   .function = found->second});
  }
  fail(expression, "expected '(as nil Sort)', '(_ emp Sort Sort)' or an application");
}

std::vector<TermPtr> TermChecker::operands(const SExpr& expression, std::string sort, size_t least, size_t most) {
  const size_t given = expression.items.size() - 1;
  if (given < least || given > most) {
    fail(expression, fmt::format("'{}' cannot take {}", expression.items[0].text, counted(given, "argument")));
  }
  std::vector<TermPtr> terms;
  for (const SExpr& operand : std::span(expression.items).subspan(1))
    sort = terms.emplace_back(check(operand, sort))->sort;
  return terms;
}

TermPtr TermChecker::check_logical(const SExpr& expression) {
  const std::string_view head = expression.items[0].text;
  if (head == "and") return make(Op::conjunction, operands(expression, "Bool", 0));
  if (head == "or") return make(Op::disjunction, operands(expression, "Bool", 0));
  if (head == "sep") return make(Op::separate, operands(expression, "Bool", 1));
  if (head == "not") return make(Op::negation, operands(expression, "Bool", 1, 1));
  if (head == "=") return chain(Op::equal, operands(expression, "", 2), budget_);
  if (head == "distinct") return chain(Op::distinct, operands(expression, "", 2, kMaxParameters), budget_);
  if (head == "wand") return make(Op::wand, operands(expression, "Bool", 2, 2));
  if (head == "xor") {
    const std::vector<TermPtr> terms = operands(expression, "Bool", 2, kMaxNesting);
    TermPtr parity = terms[0];
    for (size_t i = 1; i < terms.size(); ++i) parity = compare(Op::distinct, parity, terms[i]);
    return parity;
  }
  if (head == "=>") {
    std::vector<TermPtr> terms = operands(expression, "Bool", 2);
    std::transform(terms.begin(), terms.end() - 1, terms.begin(), negate);
    return make(Op::disjunction, std::move(terms));
  }
  if (head != "ite") return nullptr;
  const std::vector<SExpr>& parts = items(expression, 4, 4, "'(ite condition term term)'");
  const TermPtr condition = check(parts[1], "Bool");
  const TermPtr yes = check(parts[2], "");
  const TermPtr no = check(parts[3], yes->sort);
  return yes->sort == "Bool" ? if_then_else(condition, yes, no) : make(Op::choice, {condition, yes, no}, yes->sort);
}

TermPtr TermChecker::check_arithmetic(const SExpr& expression) {
  const std::string_view head = expression.items[0].text;
  if (head == "+") return make(Op::add, operands(expression, "Int", 1), "Int");
  if (head == "-") return make(Op::subtract, operands(expression, "Int", 1), "Int");
  if (head == "*") return make(Op::multiply, operands(expression, "Int", 1), "Int");
  if (head == "div") return make(Op::quotient, operands(expression, "Int", 2), "Int");
  if (head == "mod") return make(Op::remainder, operands(expression, "Int", 2, 2), "Int");
  if (head == "abs") {
    const TermPtr value = operands(expression, "Int", 1, 1)[0];
    return make(Op::choice, {make(Op::less, {value, number(0)}), make(Op::subtract, {value}, "Int"), value}, "Int");
  }
  if (head != "<" && head != "<=" && head != ">" && head != ">=") return nullptr;
  std::vector<TermPtr> terms = operands(expression, "Int", 2);
  if (head[0] == '>') std::ranges::reverse(terms);
  return chain(head.size() == 1 ? Op::less : Op::at_most, terms, budget_);
}

TermPtr TermChecker::check_collection(const SExpr& expression) {
  const std::string_view head = current_name(expression.items[0].text);
  const bool is_bag = head == "bag" || head.starts_with("bag.");
  if (!is_bag && !head.starts_with("set.")) return nullptr;
  const std::string_view operation = head == "bag" ? "singleton" : head.substr(4);
  const auto is_any = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, head) > 0;
  };
  const auto whole = [&](const SExpr& operand) {
    TermPtr term = check(operand, "");
    const std::optional<CollectionSort> kind = collection_of(term->sort);
    if (!kind || kind->is_bag != is_bag)
      fail(operand, fmt::format("this has the sort {}, but a {} is needed here", term->sort, is_bag ? "bag" : "set"));
    return term;
  };
  const auto parts = [&](size_t least, size_t most) -> const std::vector<SExpr>& {
    const size_t given = expression.items.size() - 1;
    if (given < least || given > most)
      fail(expression, fmt::format("'{}' cannot take {}", expression.items[0].text, counted(given, "argument")));
    return expression.items;
  };
  if (is_any({"set.singleton", "bag"})) {
    const std::vector<SExpr>& given = parts(is_bag ? 2 : 1, is_bag ? 2 : 1);
    const TermPtr element = check(given[1], "");
    if (!scope_.is_scalar(element->sort)) fail(given[1], "the elements must be integers or of a declared sort");
    return collection(operation, fmt::format("({} {})", is_bag ? "Bag" : "Set", element->sort),
                      {element, is_bag ? check(given[2], "Int") : number(1)});
  }
  if (is_any({"set.insert", "set.member", "bag.member", "bag.count"})) {
    const std::vector<SExpr>& given = parts(2, operation == "insert" ? SIZE_MAX : 2);
    std::vector<TermPtr> arguments{whole(given.back())};
    const std::string sort = arguments[0]->sort;
    for (size_t i = 1; i + 1 < given.size(); ++i) arguments.push_back(check(given[i], collection_of(sort)->element));
    return collection(operation,
                      operation == "insert"  ? sort
                      : operation == "count" ? "Int"
                                             : "Bool",
                      std::move(arguments));
  }
  if (is_any({"set.card", "bag.card"})) return opaque("the size of a set or bag", "Int", {whole(parts(1, 1)[1])});
  const bool compares = is_any({"set.subset", "bag.subbag"});
  if (!compares && !is_any({"set.union", "set.inter", "set.minus", "bag.union_max", "bag.union_disjoint",
                            "bag.inter_min", "bag.difference_subtract"}))
    return nullptr;
  const std::vector<SExpr>& given = parts(2, compares ? 2 : SIZE_MAX);
  std::vector<TermPtr> arguments{whole(given[1])};
  const std::string sort = arguments[0]->sort;
  for (const SExpr& operand : std::span(given).subspan(2)) arguments.push_back(check(operand, sort));
  return collection(operation, compares ? "Bool" : sort, std::move(arguments));
}

TermPtr TermChecker::check_points_to(const SExpr& expression) {
  const std::vector<SExpr>& parts = items(expression, 3, 3, "'(pto location cell)'");
  TermPtr source = check(parts[1], "");
  const auto cell_sort = scope_.heap.find(source->sort);
  if (cell_sort == scope_.heap.end()) {
    fail(parts[1], fmt::format("no 'declare-heap' makes {} a sort of locations", source->sort));
  }
  return make(Op::points_to, {std::move(source), check(parts[2], cell_sort->second)});
}

TermPtr TermChecker::check_application(const SExpr& head, std::span<const SExpr> arguments) {
  const auto found = scope_.functions.find(head.text);
  const auto selectors = scope_.selectors.find(head.text);
  const bool takes_one = found != scope_.functions.end() && found->second->parameter_sorts.size() == 1;
  if (selectors != scope_.selectors.end() && arguments.size() == 1) {
    const TermPtr record = check(arguments[0], "");
    std::vector<FunctionPtr> fitting = selectors->second;
    if (takes_one) fitting.push_back(found->second);
    std::erase_if(fitting, [&](const FunctionPtr& one) { return one->parameter_sorts[0] != record->sort; });
    if (fitting.size() != 1) {
      fail(head,
           fmt::format("{} '{}' takes the sort {}", fitting.empty() ? "no" : "more than one", head.text, record->sort));
    }
    return finish({.op = Op::apply, .sort = fitting[0]->sort, .arguments = {record}, .function = fitting[0]});
  }
  if (found == scope_.functions.end()) {
    if (selectors != scope_.selectors.end())
      fail(head, fmt::format("'{}' takes 1 argument, but gets {} here", head.text, arguments.size()));
    std::vector<std::string> known;
    add_keys(scope_.functions, known);
    for (const auto& local : locals_) known.emplace_back(local.first);
    fail(head, fmt::format("'{}' is not declared{}", head.text, suggestion(head.text, known)));
  }
  const FunctionPtr function = found->second;
  if (arguments.size() != function->parameter_sorts.size()) {
    fail(head, fmt::format("'{}' takes {}, but gets {} here", head.text,
                           counted(function->parameter_sorts.size(), "argument"), arguments.size()));
  }
  if (arguments.empty() && function->body) return function->body;
  Term term{.op = Op::apply, .sort = function->sort, .function = function};
  for (size_t i = 0; i < arguments.size(); ++i)
    term.arguments.push_back(check(arguments[i], function->parameter_sorts[i]));
  return finish(std::move(term));
}

}  // namespace cairn::smtlib
