#include "formats/smtlib_terms.hpp"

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
  term.spatial |= term.op == Op::emp || term.op == Op::points_to || (term.function && term.function->predicate.valid());
  term.quantified |= term.op == Op::exists || term.op == Op::forall;
  return std::make_shared<const Term>(std::move(term));
}

TermPtr make(Op op, std::vector<TermPtr> arguments, std::string sort = "Bool") {
  return finish({op, std::move(sort), std::move(arguments)});
}

TermPtr opaque(std::string what, std::string sort, std::vector<TermPtr> arguments = {}) {
  return finish({Op::opaque, std::move(sort), std::move(arguments), std::move(what)});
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

template <class Map>
void add_keys(const Map& map, std::vector<std::string>& keys) {
  for (const auto& entry : map) keys.push_back(entry.first);
}

}  // namespace

TermPtr make_variable(std::string_view name, std::string sort) {
  return finish({Op::variable, std::move(sort), {}, std::string(name)});
}

bool Scope::is_location(std::string_view sort) const {
  const auto found = sorts.find(sort);
  return found != sorts.end() && found->second == SortKind::location;
}

void Scope::declare_constant(std::string_view name, std::string sort) {
  constants.push_back(make_variable(name, sort));
  set(&Scope::functions, std::string(name),
      std::make_shared<Function>(
          Function{.name = std::string(name), .sort = std::move(sort), .body = constants.back()}));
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
  if (expression.is_list()) fail(expression, "sorts with parameters or indices are not supported");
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
  TermPtr term = infer(expression, expected);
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
    Term number{Op::number, "Int"};
    const bool fits = std::from_chars(expression.text.begin(), expression.text.end(), number.number).ec == std::errc();
    return fits ? finish(std::move(number)) : opaque("a number beyond 64 bits", "Int");
  }
  const std::vector<SExpr>& parts = items(expression, 1, SIZE_MAX, "a term over locations, integers and records");
  if (parts[0].is_list()) return check_special(expression);
  const std::string_view head = symbol(parts[0]);
  if (head == "let" || head == "exists" || head == "forall") return check_binder(expression, expected);
  if (head == "!") return check(items(expression, 2, SIZE_MAX, "'(! term attributes)'")[1], expected);
  if (head == "as" || head == "_") return check_special(expression);
  if (head == "pto") return check_points_to(expression);
  if (TermPtr term = check_logical(expression)) return term;
  if (TermPtr term = check_arithmetic(expression)) return term;
  return check_application(parts[0], std::span(parts).subspan(1));
}

TermPtr TermChecker::check_symbol(const SExpr& expression, std::string_view expected) {
  if (const auto local = locals_.find(expression.text); local != locals_.end()) return local->second.back();
  if (!scope_.functions.contains(expression.text)) {
    if (expression.is("true")) return make(Op::conjunction, {});
    if (expression.is("false")) return make(Op::disjunction, {});
    if (expression.is("emp") || expression.is("sep.emp")) return make(Op::emp, {});
    std::string sort(expected);
    if (sort.empty() && scope_.heap.size() == 1) sort = scope_.heap.begin()->first;
    if (expression.is("nil") && scope_.is_location(sort)) return make(Op::nil, {}, sort);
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
    const bool is_nil = parts[1].is("nil") || parts[1].is("sep.nil");
    return is_nil ? make(Op::nil, {}, sort(parts[2])) : check(parts[1], sort(parts[2]));
  }
  if (parts[0].is("_") && parts.size() == 4 && parts[1].is("emp")) {
    sort(parts[2]);
    sort(parts[3]);
    return make(Op::emp, {});
  }
  if (parts[0].starts_with("_") && parts[0].items.size() == 3 && parts[0].items[1].is("is") && parts.size() == 2) {
    return opaque("a test for a constructor", "Bool", {check(parts[1], "")});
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
  if (head == "wand")
    return finish(
        {.sort = "Bool", .arguments = operands(expression, "Bool", 2, 2), .name = "the magic wand", .spatial = true});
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
  return yes->sort == "Bool" ? if_then_else(condition, yes, no)
                             : opaque("'ite' between values", yes->sort, {condition, yes, no});
}

TermPtr TermChecker::check_arithmetic(const SExpr& expression) {
  const std::string_view head = expression.items[0].text;
  if (head == "+") return make(Op::add, operands(expression, "Int", 1), "Int");
  if (head == "-") return make(Op::subtract, operands(expression, "Int", 1), "Int");
  if (head == "*") return make(Op::multiply, operands(expression, "Int", 1), "Int");
  if (head == "div" || head == "mod" || head == "abs") {
    return opaque(fmt::format("'{}'", head), "Int", operands(expression, "Int", head == "abs" ? 1 : 2));
  }
  if (head != "<" && head != "<=" && head != ">" && head != ">=") return nullptr;
  std::vector<TermPtr> terms = operands(expression, "Int", 2);
  if (head[0] == '>') std::ranges::reverse(terms);
  return chain(head.size() == 1 ? Op::less : Op::at_most, terms, budget_);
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
  const auto& table = scope_.functions.contains(head.text) || arguments.empty() ? scope_.functions : scope_.selectors;
  const auto found = table.find(head.text);
  if (found == table.end()) {
    std::vector<std::string> known;
    add_keys(scope_.functions, known);
    for (const auto& local : locals_) known.emplace_back(local.first);
    fail(head, fmt::format("'{}' is not declared{}", head.text, suggestion(head.text, known)));
  }
  const std::shared_ptr<const Function> function = found->second;
  if (arguments.size() != function->parameter_sorts.size()) {
    fail(head, fmt::format("'{}' takes {}, but gets {} here", head.text,
                           counted(function->parameter_sorts.size(), "argument"), arguments.size()));
  }
  if (arguments.empty() && function->body) return function->body;
  Term term{Op::apply, function->sort};
  for (size_t i = 0; i < arguments.size(); ++i)
    term.arguments.push_back(check(arguments[i], function->parameter_sorts[i]));
  if (function->record.valid()) {
    term.op = Op::construct;
    term.record = function->record;
  } else if (function->predicate.valid() || function->body) {
    term.function = function;
  } else {
    term.op = Op::opaque;
    term.name = fmt::format("the function '{}'", function->name);
  }
  return finish(std::move(term));
}

}  // namespace cairn::smtlib
