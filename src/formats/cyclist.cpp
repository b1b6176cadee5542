#include "formats/cyclist.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/linker.hpp"
#include "support/lexer.hpp"

namespace cairn {

namespace {

class CyclistReader {
 public:
  CyclistReader(const Source& source, Document& document, Budget& budget)
      : lexer_(source, Lexer::Comments::hash, budget), document_(document), linker_(document) {}

  void read_file() {
    while (!lexer_.at_end()) {
      read_predicate();
      if (!lexer_.at_end()) lexer_.expect(";");
    }
    linker_.link_rules(lexer_.source(), [&](std::string_view name) { return untagged(name); });
  }

  Formula read_formula() {
    read_body();
    lexer_.expect_end();
    Formula& formula = body_.formula();
    linker_.link(lexer_.source(), formula, [&](std::string_view name) { return untagged(name); });
    Vars free;
    for (Var variable = 1; variable < formula.variables.size(); ++variable) {
      if (!formula.variables[variable].name.ends_with('\'')) free.push_back(variable);
    }
    formula.set_free(free);
    return std::move(formula);
  }

 private:
  /// The older dialect numbers its calls: `list_1(x)` calls `list`.
  std::string_view untagged(std::string_view name) {
    const size_t mark = name.find_last_not_of("0123456789");
    if (name[mark] != '_' || mark + 1 == name.size() || linker_.find(name).valid()) return name;
    return linker_.find(name.substr(0, mark)).valid() ? name.substr(0, mark) : name;
  }

  void read_predicate() {
    const std::string_view name = lexer_.expect(Token::Kind::name, "the name of a predicate");
    lexer_.expect("{");
    std::vector<Formula> rules;
    rules.reserve(2);
    do {
      read_body();
      if (!lexer_.accept("=>")) lexer_.fail_expected("'*' or '=>'");
      rules.push_back(read_head(name, rules.empty() ? nullptr : &rules.front()));
    } while (lexer_.accept("|"));
    if (!lexer_.accept("}")) lexer_.fail_expected("'|' or '}'");
    const std::span<const Variable> parameters = rules.front().free_variables();
    const PredicateId id = linker_.declare(lexer_.source(), name, {parameters.begin(), parameters.end()});
    document_.definitions.predicates[id].rules = std::move(rules);
  }

  /// Finishes the rule whose body was just read. The first rule names the parameters.
  Formula read_head(std::string_view name, const Formula* first_rule) {
    const std::string_view head = lexer_.expect(Token::Kind::name, "the head of the rule");
    if (head != name) lexer_.fail(head, fmt::format("a rule of '{}' must end in '{}(...)'", name, name));
    Formula& rule = body_.formula();
    Vars parameters = read_arguments();
    if (parameters.size() > kMaxParameters)
      lexer_.fail(head, fmt::format("'{}' has more than the limit of {} parameters", name, kMaxParameters));
    lexer_.budget().tick(parameters.size() * parameters.size() / 64);
    for (auto* parameter = parameters.begin(); parameter != parameters.end(); ++parameter) {
      if (*parameter != kNil && std::find(parameters.begin(), parameter, *parameter) == parameter) continue;
      const Var stand_in = rule.add_variable({fmt::format("arg{}", parameter - parameters.begin() + 1)});
      rule.equal.push_back({stand_in, *parameter});
      *parameter = stand_in;
    }
    rule.set_free(parameters);
    if (first_rule != nullptr) {
      if (first_rule->free_count != rule.free_count) {
        lexer_.source().fail(head, kTypeError,
                             fmt::format("the first rule gives '{}' {}, but this one {}", name,
                                         counted(first_rule->free_count, "parameter"), rule.free_count));
      }
      std::ranges::copy(first_rule->free_variables(), rule.variables.begin() + 1);
    }
    return std::move(rule);
  }

  void read_body() {
    body_.reset();
    do read_atom();
    while (lexer_.accept("*"));
  }

  void read_atom() {
    Formula& formula = body_.formula();
    const std::string_view name = lexer_.expect(Token::Kind::name, "an atom, such as 'x->y', 'x = y' or 'emp'");
    if (lexer_.at("(")) {
      formula.calls.push_back({linker_.postpone(name), read_arguments()});
    } else if (lexer_.accept("->")) {
      PointsTo cell{body_.variable(name)};
      do cell.values.push_back(read_variable());
      while (lexer_.accept(","));
      cell.record = linker_.tuple(lexer_.source(), name, cell.values.size());
      formula.cells.push_back(std::move(cell));
    } else if (lexer_.at("=") || lexer_.at("!=")) {
      auto& pairs = lexer_.next().text == "=" ? formula.equal : formula.distinct;
      pairs.push_back({body_.variable(name), read_variable()});
    } else if (name != "emp") {
      lexer_.fail_expected("'->', '=', '!=' or '('");
    }
  }

  Vars read_arguments() {
    Vars arguments;
    lexer_.expect("(");
    lexer_.list_until(")", [&] { arguments.push_back(read_variable()); });
    return arguments;
  }

  Var read_variable() { return body_.variable(lexer_.expect(Token::Kind::name, "a variable or 'nil'")); }

  Lexer lexer_;
  Document& document_;
  Linker linker_;
  UntypedFormula body_;
};

}  // namespace

Document read_cyclist(const Source& source, Budget& budget) {
  Document document;
  document.definitions.predicates.reserve(16);
  CyclistReader(source, document, budget).read_file();
  if (!document.definitions.predicates.empty()) document.first_predicate = {0};
  return document;
}

Formula read_cyclist_formula(const Source& source, Document& document, Budget& budget) {
  return CyclistReader(source, document, budget).read_formula();
}

}  // namespace cairn
