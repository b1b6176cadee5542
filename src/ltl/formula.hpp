// Linear temporal logic over atoms that speak of a program's heap.
#pragma once

#include <string>
#include <vector>

#include "support/ids.hpp"

namespace cairn::ltl {

inline constexpr size_t kMaxAtoms = 30;

/// A variable, `null`, a number, `return`, `@node` or `@old`, and the fields that are followed from it.
struct Term {
  std::string function;  ///< of `function::name`
  std::string name;
  std::vector<std::string> fields;

  bool operator==(const Term&) const = default;
};

struct Atom {
  enum class Kind : uint8_t {
    terminated,
    at,  ///< the label `name`
    in,  ///< the function `name`
    equal,
    unequal,
    reaches,    ///< by a path of any length
    leads_to,   ///< by a path of one edge or more
    visited,    ///< some variable points to the marked cell
    preserved,  ///< the marked cell has its original successors
    acyclic,
    garbage_free,
    shape,         ///< the cells that the terms reach are those of the predicate `name`
    heap,          ///< all cells are
    heap_somehow,  ///< all cells are, for some arguments
    whole_tree     ///< all cells of its record are, for some root without a parent, and some index
  };

  Kind kind = Kind::terminated;
  std::string name;
  std::vector<Term> terms;
  std::vector<std::string> fields;  ///< that a path may use; none stands for all
  std::string text;                 ///< as it was written

  bool is_shape() const { return kind >= Kind::shape; }
};

/// A set of atoms.
using Letter = uint32_t;

enum class Op : uint8_t { truth, atom, negation, conjunction, disjunction, next, until, release };

struct Node {
  Op op = Op::truth;
  uint32_t left = 0;  ///< or the atom
  uint32_t right = 0;
};

/// A node comes after its operands. The first is `true`, and the last is the whole.
struct Formula {
  std::vector<Atom> atoms;
  std::vector<Node> nodes{Node()};

  uint32_t add(Op op, uint32_t left = 0, uint32_t right = 0) {
    nodes.push_back({op, left, right});
    return count(nodes) - 1;
  }
};

/// The usual syntax with precedence, of which Attestor's is a part. Throws InputError, or GiveUp for an atom of
/// Attestor's that has no meaning here.
Formula parse(const std::string& text);

/// The atoms that hold at a moment, and those of which that is not known.
struct Valuation {
  Letter holding = 0;
  Letter unclear = 0;

  auto operator<=>(const Valuation&) const = default;
};

/// By the definition of the logic, for the word that repeats its letters from `cycle` on for ever: whether the formula
/// fails, whatever the unclear atoms are.
bool fails_on_lasso(const Formula& formula, const std::vector<Valuation>& word, size_t cycle);

/// For each occurrence of an atom, the formula with the value there that makes it hardest to satisfy. If one of them
/// holds too, the formula holds vacuously (Kupferman and Vardi, CHARME 1999).
struct Mutant {
  uint32_t atom;
  Formula formula;
};
std::vector<Mutant> mutants_of(const Formula& formula);

}  // namespace cairn::ltl
