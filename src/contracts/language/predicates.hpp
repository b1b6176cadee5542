// Shapes as predicates of the `.sl` format. A shape has several, such as one with a length and one without, and only
// those are defined that some contract calls.
#pragma once

#include <map>
#include <set>

#include "contracts/language/shape.hpp"

namespace cairn::contracts {

/// A name that the `.sl` format accepts for a variable or a field.
std::string identifier(std::string_view name);

/// A call, or a points-to atom, and whether its first argument may be nil instead.
struct Atom {
  std::string name;
  std::vector<std::string> arguments;
  std::vector<bool> are_integers;

  void add(std::string argument, bool is_integer = false) {
    arguments.push_back(std::move(argument));
    are_integers.push_back(is_integer);
  }
  std::string text() const;
};

/// `names` gives the text of each variable.
std::string text_of(const LinearTerm& term, std::span<const std::string> names);
std::string text_of(const Constraint& constraint, std::span<const std::string> names);

class Predicates {
 public:
  explicit Predicates(const Shapes& shapes) : shapes_(shapes) {}

  /// From now on, the numbers of shapes are those among these. Shapes that have the same name are the same.
  void turn_to(const Shapes& shapes) { shapes_ = shapes; }

  /// What a call says beyond its root. An empty text says nothing.
  struct Details {
    std::vector<std::string> values;  ///< by field
    std::string last;
    std::string end;  ///< where a segment of a ring stops
    std::string length;
    std::string member;
    uint32_t member_field = kNone;
  };

  Atom structure(uint32_t shape, const std::string& root, const Details& details);
  /// A points-to atom if that says all.
  std::string node(uint32_t shape, const std::string& at, const Details& details);
  Atom node_call(uint32_t shape, const std::string& at, const Details& details);
  std::string cell(uint32_t shape, const std::string& at, const std::vector<std::string>& values, size_t variant = 0);
  Atom bare_cell(uint32_t shape, const std::string& at);
  /// A text, a buffer, an array or a callback. `names` are those of the variables of its terms.
  std::string payload(const Field& field, const std::string& at, std::span<const std::string> names,
                      bool is_constant = false);
  Atom optional(const Atom& atom) { return wrapped("optional_", atom, "x == nil\n  || "); }

  /// The structs and the predicates that this text leads to, but for those that the earlier one defines.
  std::string definitions_for(const std::string& text, const std::string& earlier = "") const;

 private:
  Atom wrapped(const std::string& prefix, const Atom& atom, const std::string& alternative);
  /// Tells whether the name is new.
  bool declare(const std::string& name);
  void define(const Atom& head, const std::vector<std::string>& rules);
  void use_struct(const Variant& variant);
  Atom spine(uint32_t shape, const std::string& root, const Details& details);
  std::vector<std::string> spine_rules(uint32_t shape, const Details& own);
  std::string node_rule(uint32_t shape, size_t variant, const Details& own);
  std::string owned_structure(const Variant& variant, size_t field, const Details& own,
                              const std::vector<std::string>& names);
  Atom elements(const Field& field, const std::string& at, const std::string& number);
  bool is_plain(uint32_t shape) const;

  std::span<const Shape> shapes_;
  std::set<std::string> declared_;
  std::map<std::string, std::string> structs_;
  std::vector<std::pair<std::string, std::string>> predicates_;  ///< by name, callees first
};

}  // namespace cairn::contracts
