#include <array>
#include <utility>

#include "viper/syntax/parser.hpp"

namespace cairn::viper {

Node* Parser::block() {
  const Level level(*this);
  const Place start = tokens_.here();
  tokens_.expect("{");
  Nodes statements;
  while (!tokens_.accept("}")) {
    if (!tokens_.accept(";")) read_part([&] { statement(statements); }, &Parser::at_statement, &Parser::at_declaration);
  }
  return make(Kind::block, start, std::move(statements));
}

void Parser::statement(Nodes& into) {
  annotations();
  const Place start = tokens_.here();
  if (tokens_.at("{")) return into.push_back(block());
  if (tokens_.accept("var")) {
    const Node* declared = variables();
    into.push_back(make(Kind::declare, start, declared->children));
    if (!tokens_.accept(":=")) return;
    Nodes targets;
    for (const Node* one : declared->children) targets.push_back(program_.make(Kind::name, one->place, {}, one->name));
    return into.push_back(assignment(start, std::move(targets)));
  }
  if (Node* node = keyword_statement(start)) return into.push_back(node);
  if (tokens_.at(Class::end) || tokens_.at(Class::number) || at_declaration() ||
      (tokens_.at(Class::symbol) && !tokens_.at("("))) {
    tokens_.fail_expected("a statement or '}'");
  }
  Nodes targets;
  do targets.push_back(suffixed());
  while (tokens_.accept(","));
  if (tokens_.accept(":=")) return into.push_back(assignment(start, std::move(targets)));
  if (targets.size() > 1 || (targets[0]->kind != Kind::call && targets[0]->kind != Kind::name)) {
    tokens_.fail_expected("':='");
  }
  // A call without results, or the use of a macro.
  into.push_back(make(Kind::assign, start, {make(Kind::list, start), targets[0]}));
}

Node* Parser::assignment(const Place& start, Nodes targets) {
  Node* left = make(Kind::list, start, std::move(targets));
  if (!tokens_.accept("new")) return make(Kind::assign, start, {left, expression()});
  tokens_.expect("(");
  if (tokens_.accept("*")) {
    tokens_.expect(")");
    return make(Kind::allocate, start, {left, make(Kind::list, start)}, "*");
  }
  Nodes fields = list_until(")", [&] { return named(Kind::name); });
  return make(Kind::allocate, start, {left, make(Kind::list, start, std::move(fields))});
}

Node* Parser::keyword_statement(const Place& start) {
  static constexpr auto kSimple = std::to_array<std::pair<std::string_view, Kind>>({{"inhale", Kind::inhale},
                                                                                    {"exhale", Kind::exhale},
                                                                                    {"assert", Kind::assertion},
                                                                                    {"assume", Kind::assume},
                                                                                    {"refute", Kind::refute},
                                                                                    {"fold", Kind::fold},
                                                                                    {"unfold", Kind::unfold},
                                                                                    {"apply", Kind::apply}});
  if (!tokens_.at(Class::keyword)) return nullptr;
  for (const auto& [word, kind] : kSimple) {
    if (tokens_.accept(word)) return make(kind, start, {expression()});
  }
  if (tokens_.accept("if")) return branch(start);
  if (tokens_.accept("while")) return loop(start);
  if (tokens_.accept("goto")) return make(Kind::jump, start, {}, name());
  if (tokens_.accept("quasihavoc")) return havoc(start, false);
  if (tokens_.accept("quasihavocall")) return havoc(start, true);
  if (tokens_.at("define")) return macro();
  if (tokens_.accept("label")) {
    const std::string_view label = name();
    Nodes invariants;
    while (tokens_.accept("invariant")) invariants.push_back(expression());
    return make(Kind::label, start, std::move(invariants), label);
  }
  if (!tokens_.accept("package")) return nullptr;
  Node* wand = expression();
  const bool allowed = std::exchange(macros_allowed_, false);
  Node* script = tokens_.at("{") ? block() : make(Kind::block, start);
  macros_allowed_ = allowed;
  return make(Kind::package, start, {wand, script});
}

Node* Parser::branch(const Place& start) {
  const Level level(*this);
  Node* condition = bracketed();
  Node* then = block();
  const Place at = tokens_.here();
  Node* otherwise = nullptr;
  if (tokens_.accept("elseif")) {
    otherwise = make(Kind::block, at, {branch(at)});
  } else {
    otherwise = tokens_.accept("else") ? block() : make(Kind::block, at);
  }
  return make(Kind::branch, start, {condition, then, otherwise});
}

Node* Parser::loop(const Place& start) {
  Node* condition = bracketed();
  Nodes invariants;
  Nodes measures;
  for (annotations(); !tokens_.at("{"); annotations()) {
    if (tokens_.accept("invariant")) {
      invariants.push_back(expression());
    } else if (tokens_.at("decreases")) {
      measures.push_back(measure());
    } else {
      tokens_.fail_expected("'invariant', 'decreases' or '{'");
    }
    tokens_.accept(";");
  }
  return make(Kind::loop, start,
              {condition, make(Kind::list, start, std::move(invariants)), make(Kind::list, start, std::move(measures)),
               block()});
}

Node* Parser::havoc(const Place& start, bool quantified) {
  Node* bound = quantified ? variables() : make(Kind::list, start);
  if (quantified) tokens_.expect("::");
  Node* body = expression();
  if (body->kind == Kind::implication) return make(Kind::havoc, start, {bound, body->children[0], body->children[1]});
  return make(Kind::havoc, start, {bound, program_.make(Kind::boolean, body->place, {}, "true"), body});
}

}  // namespace cairn::viper
