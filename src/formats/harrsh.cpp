#include "formats/harrsh.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "formats/linker.hpp"
#include "support/lexer.hpp"

namespace cairn {

namespace {

/// n for `xn`, and 0 for the name of an existential.
uint32_t parameter_number(std::string_view name) {
  if (name.size() < 2 || name[0] != 'x' || name[1] == '0') return 0;
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(name.begin() + 1, name.end(), number);
  if (end != name.end()) return 0;
  return error == std::errc() ? number : kNone;
}

uint32_t highest_parameter(const Formula& formula) {
  uint32_t highest = 0;
  for (const Variable& variable : formula.variables) highest = std::max(highest, parameter_number(variable.name));
  return highest;
}

/// Makes the variables x<n> free, for the given numbers n in order.
void set_parameters(Formula& formula, const std::vector<uint32_t>& numbers) {
  std::map<uint32_t, Var> mentioned;
  for (Var variable = 1; variable < formula.variables.size(); ++variable) {
    mentioned[parameter_number(formula.variables[variable].name)] = variable;
  }
  Vars free;
  for (const uint32_t number : numbers) {
    free.push_back(mentioned.contains(number) ? mentioned[number] : formula.add_variable({fmt::format("x{}", number)}));
  }
  formula.set_free(free);
}

/// The numbers of the parameters that any of the formulas mentions, in order.
std::vector<uint32_t> mentioned_parameters(std::initializer_list<const Formula*> formulas) {
  std::vector<uint32_t> numbers;
  for (const Formula* formula : formulas) {
    for (const Variable& variable : formula->variables) numbers.push_back(parameter_number(variable.name));
  }
  std::erase(numbers, 0);
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

class HarrshReader {
 public:
  HarrshReader(const Source& source, Document& document, Budget& budget)
      : lexer_(source, Lexer::Comments::hash, budget), document_(document), linker_(document) {}

  void read_definitions_file() {
    read_rules("");
    declare_predicates();
  }

  void read_query_file() {
    while (!lexer_.at_end()) {
      if (lexer_.accept("info")) {
        if (!lexer_.at("{")) lexer_.fail_expected("'{'");
        lexer_.skip_text_through('}');
        continue;
      }
      const bool is_query = lexer_.accept("query");
      if (!is_query && !lexer_.accept("sid")) lexer_.fail_expected("'query', 'sid' or 'info'");
      lexer_.expect("{");
      if (is_query) {
        read_query();
      } else {
        read_rules("}");
      }
      lexer_.expect("}");
    }
    declare_predicates();
    for (Query& query : document_.queries) {
      linker_.link(lexer_.source(), query.left, std::identity());
      linker_.link(lexer_.source(), query.right, std::identity());
    }
  }

  Formula read_formula() {
    Formula formula = read_body();
    lexer_.expect_end();
    linker_.link(lexer_.source(), formula, std::identity());
    set_parameters(formula, mentioned_parameters({&formula}));
    return formula;
  }

 private:
  struct Draft {
    std::string_view name;
    std::vector<Formula> rules;
    uint32_t arity = 0;
  };

  void read_query() {
    Query query{.kind = Query::Kind::entailment, .left = read_body()};
    if (!lexer_.accept("|=")) lexer_.fail_expected("'*' or '|='");
    query.right = read_body();
    const std::vector<uint32_t> numbers = mentioned_parameters({&query.left, &query.right});
    set_parameters(query.left, numbers);
    set_parameters(query.right, numbers);
    document_.queries.push_back(std::move(query));
  }

  /// `close` is the token that follows the rules; the end of the input is the empty one.
  void read_rules(std::string_view close) {
    while (!lexer_.at(close)) {
      const std::string_view name = lexer_.expect(Token::Kind::name, "the name of a predicate");
      const auto [place, is_new] = draft_numbers_.try_emplace(name, drafts_.size());
      if (is_new) drafts_.push_back({name});
      Draft& draft = drafts_[place->second];
      draft.arity = std::max(draft.arity, read_parameters());
      lexer_.expect("<=");
      draft.rules.push_back(read_body());
      draft.arity = std::max(draft.arity, highest_parameter(draft.rules.back()));
      if (!lexer_.at(close) && !lexer_.accept(";")) lexer_.fail_expected("'*', ':' or ';'");
    }
  }

  /// A head may repeat the parameters. Returns how many it lists.
  uint32_t read_parameters() {
    uint32_t listed = 0;
    if (!lexer_.accept("(")) return listed;
    lexer_.list_until(")", [&] {
      if (!lexer_.accept(fmt::format("x{}", ++listed)))
        lexer_.fail_expected(fmt::format("the parameter 'x{}'", listed));
    });
    return listed;
  }

  void declare_predicates() {
    for (Draft& draft : drafts_) {
      std::vector<uint32_t> numbers;
      while (numbers.size() < draft.arity) numbers.push_back(count(numbers) + 1);
      for (Formula& rule : draft.rules) {
        lexer_.budget().tick(numbers.size() + rule.variables.size());
        set_parameters(rule, numbers);
      }
      const std::span<const Variable> parameters = draft.rules.front().free_variables();
      const PredicateId id = linker_.declare(lexer_.source(), draft.name, {parameters.begin(), parameters.end()});
      document_.definitions.predicates[id].rules = std::move(draft.rules);
      document_.first_predicate = {0};
    }
    linker_.link_rules(lexer_.source(), std::identity());
  }

  Formula read_body() {
    body_.reset();
    do read_spatial_atom();
    while (lexer_.accept("*"));
    if (lexer_.accept(":")) {
      lexer_.expect("{");
      lexer_.list_until("}", [&] { read_pure_atom(); });
    }
    return std::move(body_.formula());
  }

  void read_spatial_atom() {
    const std::string_view name = lexer_.expect(Token::Kind::name, "an atom, such as 'x1 -> y', 'p(x1)' or 'emp'");
    if (lexer_.at("(")) {
      body_.formula().calls.push_back({linker_.postpone(name), read_arguments()});
    } else if (lexer_.accept("->")) {
      PointsTo cell{variable(name), {}, lexer_.at("(") ? read_arguments() : Vars{read_variable()}};
      cell.record = linker_.tuple(lexer_.source(), name, cell.values.size());
      body_.formula().cells.push_back(std::move(cell));
    } else if (name != "emp") {
      lexer_.fail_expected("'->' or '(' (comparisons follow the body, as in 'emp : {x1 = x2}')");
    }
  }

  void read_pure_atom() {
    const Var left = read_variable();
    if (!lexer_.at("=") && !lexer_.at("!=")) lexer_.fail_expected("'=' or '!='");
    auto& pairs = lexer_.next().text == "=" ? body_.formula().equal : body_.formula().distinct;
    pairs.push_back({left, read_variable()});
  }

  Vars read_arguments() {
    Vars arguments;
    lexer_.expect("(");
    lexer_.list_until(")", [&] { arguments.push_back(read_variable()); });
    return arguments;
  }

  Var read_variable() { return variable(lexer_.expect(Token::Kind::name, "a variable or 'nil'")); }

  Var variable(std::string_view name) {
    if (parameter_number(name) > kMaxParameters) {
      lexer_.fail(name, fmt::format("this names a parameter beyond the limit of {}", kMaxParameters));
    }
    return body_.variable(name);
  }

  Lexer lexer_;
  Document& document_;
  Linker linker_;
  UntypedFormula body_;
  std::vector<Draft> drafts_;
  std::map<std::string_view, size_t> draft_numbers_;
};

}  // namespace

Document read_harrsh_definitions(const Source& source, Budget& budget) {
  Document document;
  HarrshReader(source, document, budget).read_definitions_file();
  return document;
}

Document read_harrsh_query(const Source& source, Budget& budget) {
  Document document;
  HarrshReader(source, document, budget).read_query_file();
  return document;
}

Formula read_harrsh_formula(const Source& source, Document& document, Budget& budget) {
  return HarrshReader(source, document, budget).read_formula();
}

}  // namespace cairn
