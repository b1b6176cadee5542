// A function's precondition and postcondition, each a choice among symbolic heaps over the shapes of its module.
#pragma once

#include "contracts/language/shape.hpp"

namespace cairn::contracts {

/// Variable 0 is not used. A pointer is written as a term too: nil is 0, and a constant is an offset in bytes.
struct Variable {
  enum class Kind : uint8_t {
    parameter,
    global,  ///< the address of one
    ghost,   ///< a value at the start, of which the postcondition may speak
    result,
    local  ///< of one case
  };

  std::string name;
  Kind kind = Kind::local;
  bool is_pointer = true;
  program::IntegerType type{.is_other = true};
  uint32_t global = kNone;

  bool is_integer() const { return !is_pointer && !type.is_other; }
};

/// Owns a part of the heap.
struct Claim {
  enum class Kind : uint8_t {
    cell,  ///< a struct, without what it owns. The function changes only the fields that its postcondition names
    node,  ///< a cell of a spine, with its payload
    structure,
    payload,  ///< a text, a buffer or a callback
    memory    ///< blocks of which nothing is said
  };

  Kind kind = Kind::cell;
  Var at = 0;
  bool is_optional = false;  ///< It may be nil instead.
  uint32_t shape = kNone;
  /// The values of some fields, by their places: of a node its links and measures, and of a structure its measures and
  /// its first back pointer. The others may be anything.
  std::vector<std::optional<LinearTerm>> values;
  /// How many cells a spine has, or how many bytes a cell with a tail.
  std::optional<LinearTerm> length;
  /// A cell of the spine that this field owns or, if it is none, of the structure's own.
  Var member = 0;
  uint32_t member_field = kNone;
  Field payload;  ///< Its terms are over the contract's variables.
  bool is_constant = false;
  bool is_output = false;  ///< What the fields of the cell hold at the start is of no use to anyone.

  const std::optional<LinearTerm>& value(size_t field) const {
    static const std::optional<LinearTerm> kAny;
    return field < values.size() ? values[field] : kAny;
  }
  void set(size_t field, LinearTerm term) {
    values.resize(std::max(values.size(), field + 1));
    values[field] = std::move(term);
  }
};

struct Case {
  std::vector<Claim> claims;
  std::vector<std::pair<Var, LinearTerm>> equal;     ///< of pointers, or of values that are no integers
  std::vector<std::pair<Var, LinearTerm>> distinct;  ///< pointers of a precondition, of which one leads to no claim
  std::vector<Constraint> arithmetic;
  /// The number of a case of the precondition that names each of its cells. A case of the postcondition has that of the
  /// case from which it follows, and keeps the cells apart too. Other cases have kNone.
  uint32_t situation = kNone;
};

struct Contract {
  std::string function;
  /// The parameters come first, in order.
  std::vector<Variable> variables{{}};
  std::vector<Case> before;
  std::vector<Case> after;

  /// The variable of this name, which is added if there is none.
  Var variable(const Variable& wanted) {
    const auto known = std::ranges::find(variables, wanted.name, &Variable::name);
    if (known != variables.end()) return known - variables.begin();
    variables.push_back(wanted);
    return count(variables) - 1;
  }
};

}  // namespace cairn::contracts
