#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "viper/syntax/parser.hpp"

namespace cairn::viper {

namespace {

struct Operator {
  std::string_view text;
  Kind kind;
  int level;
};

/// Operators below this level group to the right, and those above it to the left. Those on it chain: `a < b < c`.
constexpr int kComparisonLevel = 6;
constexpr auto kOperators = std::to_array<Operator>({{"<==>", Kind::equivalence, 0},
                                                     {"==>", Kind::implication, 1},
                                                     {"--*", Kind::wand, 2},
                                                     {"||", Kind::disjunction, 3},
                                                     {"&&", Kind::conjunction, 4},
                                                     {"==", Kind::equal, 5},
                                                     {"!=", Kind::unequal, 5},
                                                     {"<", Kind::less, 6},
                                                     {"<=", Kind::at_most, 6},
                                                     {">", Kind::greater, 6},
                                                     {">=", Kind::at_least, 6},
                                                     {"in", Kind::member_of, 6},
                                                     {"+", Kind::add, 7},
                                                     {"-", Kind::subtract, 7},
                                                     {"++", Kind::append, 7},
                                                     {"union", Kind::set_union, 7},
                                                     {"intersection", Kind::intersection, 7},
                                                     {"setminus", Kind::difference, 7},
                                                     {"subset", Kind::subset, 7},
                                                     {"*", Kind::multiply, 8},
                                                     {"/", Kind::divide, 8},
                                                     {"\\", Kind::quotient, 8},
                                                     {"%", Kind::remainder, 8}});

/// The level is negative if the token is no operator.
Operator operator_of(const Tokens::Token& token) {
  if (token.sort == Tokens::Class::symbol || token.sort == Tokens::Class::keyword) {
    for (const Operator& candidate : kOperators) {
      if (candidate.text[0] == token.text[0] && candidate.text == token.text) return candidate;
    }
  }
  return {"", Kind::list, -1};
}

bool is_type_keyword(std::string_view word) { return word[0] >= 'A' && word[0] <= 'Z'; }

}  // namespace

Parser::Level::Level(Parser& parser) : parser_(parser) {
  if (++parser.depth_ > kMaxNesting) {
    parser.tokens_.here().fail(fmt::format("the nesting is deeper than the limit of {}", kMaxNesting));
  }
}

Node* Parser::expression() {
  const Level level(*this);
  const Place start = tokens_.here();
  Node* condition = binary(0);
  if (!tokens_.accept("?")) return condition;
  Node* then = expression();
  tokens_.expect(":");
  return make(Kind::conditional, start, {condition, then, expression()});
}

Node* Parser::binary(int least_level) {
  const Place start = tokens_.here();
  Node* left = unary();
  for (Operator op = operator_of(tokens_.peek()); op.level >= least_level; op = operator_of(tokens_.peek())) {
    if (op.kind == Kind::wand) {
      tokens_.next();
      left = make(op.kind, start, {left, expression()}, op.text);
    } else if (op.level < kComparisonLevel) {
      left = right_chain(start, left, op.level);
    } else if (op.level == kComparisonLevel) {
      left = comparisons(start, left);
    } else {
      tokens_.next();
      left = make(op.kind, start, {left, binary(op.level + 1)}, op.text);
    }
  }
  return left;
}

Node* Parser::right_chain(const Place& start, Node* first, int level) {
  struct Link {
    Place start;
    Node* left;
    Operator op;
  };
  std::vector<Link> links;
  Node* last = first;
  for (Place from = start; operator_of(tokens_.peek()).level == level; last = binary(level + 1)) {
    if (links.size() == kMaxHeight)
      tokens_.here().fail(fmt::format("more than {} operators are chained here", kMaxHeight));
    links.push_back({from, last, operator_of(tokens_.peek())});
    tokens_.next();
    from = tokens_.here();
  }
  for (; !links.empty(); links.pop_back()) {
    last = make(links.back().op.kind, links.back().start, {links.back().left, last}, links.back().op.text);
  }
  return last;
}

Node* Parser::comparisons(const Place& start, Node* first) {
  Node* all = nullptr;
  for (Node* left = first; operator_of(tokens_.peek()).level == kComparisonLevel;) {
    const Operator op = operator_of(tokens_.peek());
    tokens_.next();
    Node* right = binary(kComparisonLevel + 1);
    Node* link = make(op.kind, start, {all == nullptr ? left : copy(*left), right}, op.text);
    all = all == nullptr ? link : make(Kind::conjunction, start, {all, link}, "&&");
    left = right;
  }
  return all;
}

Node* Parser::copy(const Node& node) {
  // Chains inside the middle of chains double at each level.
  budget_.tick(2);
  if (++copied_nodes_ > kMostExpandedNodes) node.place.fail("these chained comparisons are too large to write out");
  Node* twin = program_.make(node.kind, node.place);
  *twin = node;
  for (Node*& child : twin->children) child = copy(*child);
  return twin;
}

Node* Parser::unary() {
  const Place start = tokens_.here();
  if (!tokens_.at("!") && !tokens_.at("-") && !tokens_.at("+") && !tokens_.at("@")) return suffixed();
  const Level level(*this);
  if (tokens_.at("@")) {
    const Annotations given = annotations();
    Node* annotated = unary();
    annotated->revealed = annotated->revealed || given.reveal;
    if (given.weight > 0 && annotated->kind == Kind::forall) annotated->number = given.weight;
    return annotated;
  }
  const std::string_view sign = tokens_.next();
  Node* operand = unary();
  return sign == "+" ? operand : make(sign == "!" ? Kind::negation : Kind::minus, start, {operand}, sign);
}

Node* Parser::suffixed() {
  const Place start = tokens_.here();
  Node* node = primary();
  while (true) {
    if (tokens_.accept(".")) {
      node = make(Kind::field, start, {node}, name());
    } else if (tokens_.accept("[")) {
      node = subscript(start, node);
    } else {
      return node;
    }
  }
}

Node* Parser::subscript(const Place& start, Node* base) {
  const auto close = [&](Kind kind, Nodes children) {
    tokens_.expect("]");
    return make(kind, start, std::move(children));
  };
  if (tokens_.accept("..")) return close(Kind::take, {base, expression()});
  Node* first = expression();
  if (tokens_.accept(":=")) return close(Kind::update, {base, first, expression()});
  if (!tokens_.accept("..")) return close(Kind::index, {base, first});
  if (tokens_.at("]")) return close(Kind::drop, {base, first});
  return close(Kind::drop, {make(Kind::take, start, {base, expression()}), first});
}

/// A bracket on a new line may also open the target of the next assignment.
bool Parser::at_arguments() const {
  if (!tokens_.at("(")) return false;
  if (!tokens_.peek().starts_line) return true;
  size_t ahead = tokens_.after_brackets(0);
  while (tokens_.peek(ahead).text == "." || tokens_.peek(ahead).text == "[") {
    ahead = tokens_.peek(ahead).text == "." ? ahead + 2 : tokens_.after_brackets(ahead);
  }
  return tokens_.peek(ahead).text != ":=";
}

Node* Parser::primary() {
  const Place start = tokens_.here();
  if (tokens_.at(Class::number)) return make(Kind::integer, start, {}, tokens_.next());
  if (tokens_.at(Class::keyword)) return keyword_expression(start);
  if (tokens_.at(Class::name)) {
    const std::string_view word = tokens_.next();
    if (!at_arguments()) return make(Kind::name, start, {}, word);
    tokens_.next();
    return make(Kind::call, start, expressions_until(")"), word);
  }
  if (tokens_.accept("(")) {
    Node* inner = expression();
    if (inner->kind == Kind::call && tokens_.accept(":")) inner->written = type();
    tokens_.expect(")");
    return inner;
  }
  if (tokens_.accept("[")) {
    Node* first = expression();
    const bool is_range = tokens_.accept("..");
    if (!is_range && !tokens_.accept(",")) tokens_.fail_expected("'..' or ','");
    Node* second = expression();
    tokens_.expect(is_range ? ")" : "]");
    return make(is_range ? Kind::range : Kind::inhale_exhale, start, {first, second});
  }
  if (!tokens_.accept("|")) tokens_.fail_expected("an expression");
  Node* inner = expression();
  tokens_.expect("|");
  return make(Kind::size, start, {inner});
}

Node* Parser::bracketed() {
  tokens_.expect("(");
  Node* inner = expression();
  tokens_.expect(")");
  return inner;
}

Node* Parser::predicate_access() {
  const Level level(*this);
  return primary();
}

Node* Parser::keyword_expression(const Place& start) {
  const std::string_view word = tokens_.peek().text;
  const auto then_body = [&](Kind kind, Nodes children) {
    tokens_.expect("in");
    children.push_back(expression());
    return make(kind, start, std::move(children));
  };
  if (tokens_.accept("true") || tokens_.accept("false")) return make(Kind::boolean, start, {}, word);
  if (tokens_.accept("null")) return make(Kind::null, start);
  if (tokens_.accept("result")) return make(Kind::result, start, {}, word);
  if (tokens_.accept("write")) return make(Kind::write, start);
  if (tokens_.accept("none")) return make(Kind::none, start);
  if (tokens_.accept("wildcard")) return make(Kind::wildcard, start);
  if (tokens_.accept("forall")) return quantifier(start, Kind::forall);
  if (tokens_.accept("exists")) return quantifier(start, Kind::exists);
  if (tokens_.accept("perm")) return make(Kind::perm, start, {bracketed()});
  if (tokens_.accept("domain")) return make(Kind::map_keys, start, {bracketed()});
  if (tokens_.accept("unfolding")) return then_body(Kind::unfolding, {predicate_access()});
  if (tokens_.accept("applying")) return then_body(Kind::applying, {predicate_access()});
  if (tokens_.accept("asserting")) return then_body(Kind::asserting, {bracketed()});
  if (word == "Seq" || word == "Set" || word == "Multiset" || word == "Map") return collection(start, word);
  if (tokens_.accept("acc")) {
    tokens_.expect("(");
    Node* location = expression();
    Node* amount = tokens_.accept(",") ? expression() : make(Kind::write, start);
    tokens_.expect(")");
    return make(Kind::access, start, {location, amount});
  }
  if (tokens_.accept("old")) {
    std::string_view label;
    if (tokens_.accept("[")) {
      label = tokens_.at("lhs") ? tokens_.next() : name();
      tokens_.expect("]");
    }
    return make(Kind::old, start, {bracketed()}, label);
  }
  if (tokens_.accept("let")) {
    Node* bound = named(Kind::variable);
    tokens_.expect("==");
    return then_body(Kind::let, {bound, bracketed()});
  }
  if (!tokens_.accept("forperm")) tokens_.fail_expected("an expression");
  Node* bound = variables();
  tokens_.expect("[");
  Node* resource = expression();
  tokens_.expect("]");
  tokens_.expect("::");
  return make(Kind::forperm, start, {bound, resource, expression()});
}

Node* Parser::quantifier(const Place& start, Kind kind) {
  Node* bound = variables();
  tokens_.expect("::");
  Nodes triggers;
  for (Place at = tokens_.here(); tokens_.accept("{"); at = tokens_.here()) {
    triggers.push_back(make(Kind::list, at, expressions_until("}")));
  }
  return make(kind, start, {bound, make(Kind::list, start, std::move(triggers)), expression()});
}

Node* Parser::collection(const Place& start, std::string_view name) {
  Node* given = type();
  tokens_.expect("(");
  Nodes elements;
  each_until(")", [&] {
    elements.push_back(expression());
    if (name == "Map") {
      tokens_.expect(":=");
      elements.push_back(expression());
    }
  });
  Node* node = make(Kind::literal, start, std::move(elements), name);
  if (!given->children.empty()) node->written = given;
  return node;
}

Node* Parser::type() {
  const Level level(*this);
  const Place start = tokens_.here();
  const bool built_in = tokens_.at(Class::keyword) && is_type_keyword(tokens_.peek().text);
  const std::string_view word = built_in ? tokens_.next() : tokens_.expect(Class::name, "a type");
  const bool simple = built_in && word != "Seq" && word != "Set" && word != "Multiset" && word != "Map";
  // In `forperm x: T [x.f] :: ...` the brackets hold a resource.
  const bool before_resource = tokens_.at("[") && tokens_.peek(tokens_.after_brackets(0)).text == "::" &&
                               (tokens_.peek(2).text == "." || tokens_.peek(2).text == "(");
  Nodes arguments;
  if (!simple && !before_resource && tokens_.accept("[")) arguments = list_until("]", [&] { return type(); });
  return make(Kind::type, start, std::move(arguments), word == "Rational" ? "Perm" : word);
}

Node* Parser::variable() {
  Node* node = named(Kind::variable);
  tokens_.expect(":");
  node->written = type();
  return node;
}

Node* Parser::variables() {
  const Place start = tokens_.here();
  Nodes all;
  do all.push_back(variable());
  while (tokens_.accept(","));
  return make(Kind::list, start, std::move(all));
}

}  // namespace cairn::viper
