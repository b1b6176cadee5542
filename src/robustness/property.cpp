#include "robustness/property.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "automata/properties.hpp"
#include "logic/notation.hpp"
#include "support/lexer.hpp"

namespace cairn::robustness {

namespace {

using automata::AutomatonPtr;

struct Named {
  std::string_view name;
  AutomatonPtr (*make)();
  bool opposite = false;
};

constexpr std::array<Named, 13> kPlainProperties = {{
    {"established", automata::established},
    {"garbage-free", automata::garbage_free},
    {"acyclic", automata::acyclic},
    {"nonempty", automata::nonempty},
    {"determined", automata::determined},
    {"well-determined", automata::determined},
    {"EST", automata::established},
    {"NON-EST", automata::established, true},
    {"GF", automata::garbage_free},
    {"GARB", automata::garbage_free, true},
    {"ACYC", automata::acyclic},
    {"CYC", automata::acyclic, true},
    {"HASPTR", automata::nonempty},
}};

constexpr uint32_t kMaxModulus = 1'000'000;

AutomatonPtr automaton_of(Property& property) {
  return property.automaton ? std::move(property.automaton) : automata::all_of({});
}

class PropertyParser {
 public:
  PropertyParser(const Source& source, const Formula& subject)
      : lexer_(source, Lexer::Comments::hash, unlimited_), subject_(subject) {}

  Property read_all() {
    Property property = read_chain("or", 0);
    if (!lexer_.at_end()) lexer_.fail_expected("'and', 'or' or the end of the property");
    return property;
  }

 private:
  Property read_chain(std::string_view connective, unsigned depth) {
    const bool is_or = connective == "or";
    std::vector<Property> operands;
    do operands.push_back(is_or ? read_chain("and", depth) : read_operand(depth));
    while (lexer_.accept(connective));
    if (operands.size() == 1) return std::move(operands[0]);
    Property result{.of_contradictory = !is_or};
    std::vector<AutomatonPtr> parts;
    for (Property& operand : operands) {
      parts.push_back(automaton_of(operand));
      if (operand.of_contradictory == is_or) result.of_contradictory = is_or;
      result.names_satisfiability |= operand.names_satisfiability;
    }
    result.automaton = is_or ? automata::any_of(std::move(parts)) : automata::all_of(std::move(parts));
    return result;
  }

  Property read_operand(unsigned depth) {
    if (depth >= kMaxNesting)
      lexer_.fail(lexer_.peek().text, fmt::format("nested deeper than the limit of {}", kMaxNesting));
    if (const std::string_view second = lexer_.peek_second().text; second == "=" || second == "==" || second == "!=") {
      const auto [pair, equal] = read_comparison();
      return {equal ? automata::equal(pair.left, pair.right) : automata::distinct(pair.left, pair.right)};
    }
    if (lexer_.accept("not")) return negated(read_operand(depth + 1));
    if (lexer_.accept("(")) {
      Property inner = read_chain("or", depth + 1);
      lexer_.expect(")");
      return inner;
    }
    std::string_view name = lexer_.expect(Token::Kind::name, "a property");
    while (lexer_.accept("-"))
      name = {name.begin(), lexer_.expect(Token::Kind::name, "the rest of a property's name").end()};
    if (name == "sat" || name == "SAT") return {nullptr, false, true};
    if (name == "unsat" || name == "UNSAT") return {automata::any_of({}), true, true};
    return {read_named(name)};
  }

  AutomatonPtr read_named(std::string_view name) {
    if (const auto* plain = std::ranges::find(kPlainProperties, name, &Named::name); plain != kPlainProperties.end()) {
      return plain->opposite ? automata::negation(plain->make()) : plain->make();
    }
    if (name == "reach" || name == "REACH") return read_reach();
    if (name == "alloc" || name == "ALLOC") return read_alloc();
    if (name == "cells" || name == "MOD") return read_count(name == "MOD" ? "," : "mod");
    if (name == "TRACK") return read_track();
    std::vector<std::string> known{"sat", "unsat", "reach", "alloc", "cells"};
    for (const Named& plain : kPlainProperties) known.emplace_back(plain.name);
    lexer_.fail(name, fmt::format("there is no property '{}'{}", name, suggestion(name, known)));
  }

  /// Returns the bracket that has to close the one read.
  std::string_view open_bracket() {
    if (lexer_.accept("[")) return "]";
    lexer_.expect("(");
    return ")";
  }

  AutomatonPtr read_reach() {
    const std::string_view close = open_bracket();
    const Var from = read_variable();
    lexer_.expect(",");
    const Var to = read_variable();
    lexer_.expect(close);
    return automata::reaches(from, to);
  }

  AutomatonPtr read_alloc() {
    std::vector<AutomatonPtr> parts;
    lexer_.list_until(open_bracket(), [&] { parts.push_back(automata::allocated(read_variable())); });
    return automata::all_of(std::move(parts));
  }

  AutomatonPtr read_count(std::string_view separator) {
    const std::string_view close = open_bracket();
    const int64_t remainder = lexer_.value_of(lexer_.expect(Token::Kind::number, "a remainder"));
    lexer_.expect(separator);
    const std::string_view place = lexer_.expect(Token::Kind::number, "a modulus");
    const int64_t modulus = lexer_.value_of(place);
    if (modulus < 1 || modulus > kMaxModulus)
      lexer_.fail(place, fmt::format("the modulus must be between 1 and {}", kMaxModulus));
    lexer_.expect(close);
    return automata::cells_modulo(remainder % modulus, modulus);
  }

  /// Exactly the listed allocations and comparisons hold, with what follows from them.
  AutomatonPtr read_track() {
    Formula listed{{}, subject_.variables};
    const std::string_view place = lexer_.peek().text;
    const std::string_view close = open_bracket();
    std::vector<Var> allocated;
    while (!lexer_.at(":") && !lexer_.at(close)) {
      allocated.push_back(read_variable());
      if (!lexer_.accept(",")) break;
    }
    if (!lexer_.at(close)) lexer_.expect(":");
    lexer_.list_until(close, [&] {
      const auto [pair, equal] = read_comparison();
      (equal ? listed.equal : listed.distinct).push_back(pair);
    });
    automata::Aliasing facts;
    bool consistent = facts.assume(listed);
    for (const Var variable : allocated) {
      if (!consistent || facts.allocated(variable)) continue;
      listed.cells.push_back({variable});
      consistent = facts.assume(listed);
    }
    if (!consistent) lexer_.fail(place, "these facts contradict each other");
    std::vector<AutomatonPtr> parts;
    const auto require = [&](AutomatonPtr part, bool wanted) {
      parts.push_back(wanted ? std::move(part) : automata::negation(std::move(part)));
    };
    for (Var a = 1; a <= subject_.free_count; ++a) {
      if (!subject_.is_pointer(a)) continue;
      require(automata::allocated(a), facts.allocated(a));
      for (Var b = 0; b < a; ++b) {
        if (!subject_.is_pointer(b)) continue;
        require(automata::equal(a, b), facts.equal(a, b));
        require(automata::distinct(a, b), facts.distinct(a, b));
      }
    }
    return automata::all_of(std::move(parts));
  }

  std::pair<VarPair, bool> read_comparison() {
    const Var left = read_variable();
    const bool equal = lexer_.accept("=") || lexer_.accept("==");
    if (!equal && !lexer_.accept("!=")) lexer_.fail_expected("'=' or '!='");
    return {{left, read_variable()}, equal};
  }

  /// As in Harrsh, x1, x2, ... name the parameters by position.
  Var read_variable() {
    const std::string_view name = lexer_.expect(Token::Kind::name, "a parameter or 'nil'");
    Var variable = subject_.find_free(name);
    if (variable == kNone && (name == "nil" || name == "null" || name == "NULL")) return kNil;
    Var position = 0;
    if (variable == kNone && name[0] == 'x' &&
        std::from_chars(name.begin() + 1, name.end(), position).ptr == name.end() && position >= 1 &&
        position <= subject_.free_count) {
      variable = position;
    }
    if (variable == kNone) {
      std::vector<std::string> names;
      for (const Variable& parameter : subject_.free_variables()) names.push_back(parameter.name);
      lexer_.source().fail(
          name, kTypeError,
          fmt::format("'{}' is not among the parameters ({}){}", name, join(names, ", "), suggestion(name, names)));
    }
    if (!subject_.is_pointer(variable))
      lexer_.source().fail(name, kTypeError, "properties speak of pointers, and this is an integer");
    return variable;
  }

  Budget unlimited_;
  Lexer lexer_;
  const Formula& subject_;
};

}  // namespace

Property parse_property(const std::string& text, const Formula& subject) {
  const Source source("property", text);
  return PropertyParser(source, subject).read_all();
}

Property negated(Property property) {
  return {automata::negation(automaton_of(property)), !property.of_contradictory, property.names_satisfiability};
}

}  // namespace cairn::robustness
