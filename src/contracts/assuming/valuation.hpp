// What the variables of a clause stand for in a state.
#pragma once

#include "contracts/assuming/stand_ins.hpp"
#include "contracts/proving/unfolding.hpp"
#include "contracts/reading/contract_file.hpp"

namespace cairn::contracts {

/// A value as a register or a field of this type holds it, or else a number that has been worked out.
struct Binding {
  Value value;
  program::IntegerType type;
  std::optional<Linear> number;

  bool is_bound() const { return !value.is_undefined() || number; }
};

/// Memory that a precondition has handed over.
struct Parcel {
  enum class Kind : uint8_t { cell, block, item, spine, constant };

  Kind kind = Kind::cell;
  uint32_t object = kNone;
  int64_t offset = 0;
  uint32_t size = 0;  ///< 0 for the whole object
  bool is_returned = false;

  bool overlaps(const Parcel& other) const {
    return object == other.object &&
           (size == 0 || other.size == 0 || (offset < other.offset + other.size && other.offset < offset + size));
  }
};

/// What the predicates of <memory> that depend on the program stand for, in one proof. The first function
/// of each kind is a stand-in for any.
struct Interpretation {
  std::vector<uint32_t> callbacks;
  std::vector<uint32_t> item_callbacks;
  std::vector<uint32_t> destructors;
  uint32_t own_function = kNone;
  /// A text, or a buffer of constant size. Where the proof is to hold for any items, it is an item itself.
  Field item{.role = Field::Role::buffer, .is_item = true};

  bool has_chosen_items() const { return !item.is_item; }
  std::array<uint32_t, 4> stand_ins() const { return {callbacks[0], item_callbacks[0], destructors[0], own_function}; }
  /// Two such values may be different functions.
  bool is_stand_in(const Value& value) const {
    return value.kind == Value::Kind::fixed && std::ranges::count(stand_ins(), value.id) > 0;
  }
  /// The stand-in of which the function is a copy, or else the function itself.
  uint32_t original_of(uint32_t function) const;
  std::vector<uint32_t> functions_for(const BlockAtom& atom) const;
  /// The value that stands for the function at the atom. The module's own have an offset that tells for which field
  /// they are, so that one which a client has moved to another field does not match there.
  Value address_of(uint32_t function, const BlockAtom& atom, const Clause& clause) const;
};

/// Thrown if the program passes an item that has fewer bytes than the interpretation says.
struct SmallerItem {
  int64_t bytes;
};

/// What matching and making clauses have in common. The cases that it tells apart are all to be gone through.
class Valuation {
 public:
  Valuation(const GivenContracts& contracts, const Interpretation& chosen_meaning, Heaps& known, State& current,
            Choices& chosen)
      : given(contracts), meaning(chosen_meaning), heaps(known), state(current), choices(chosen) {}

  /// Takes the bindings of the clause's free variables, from variable 0 on. The others are not bound.
  void begin(const Clause& clause, std::vector<Binding> free);
  Binding& operator[](Var variable) { return bindings[variable]; }
  /// If not, it only stands for a field of which the clause says nothing.
  bool is_named(Var variable) const { return uses_[variable] > 1; }

  /// The type by which the bytes of the field are a number. A real counts as its bits.
  static program::IntegerType type_of(const Field& field);
  Value any_bits(unsigned bits) { return state.integer(analysis::Range::all(bits)); }
  Value any_pointer() { return any_bits(heaps.subject.program.pointer_bits); }

  /// Nothing if it is an address.
  std::optional<Linear> number(const Binding& binding);
  /// Nothing unless each variable is a number.
  std::optional<Linear> sum(const LinearTerm& term);
  /// Binds the one variable of an equation that is not bound, if it follows from the others.
  bool solve(const Constraint& constraint);

  const GivenContracts& given;
  const Interpretation& meaning;
  Heaps& heaps;
  State& state;
  Choices& choices;
  Unfolder unfolder{heaps, state, choices};
  std::vector<Binding> bindings;
  std::vector<Parcel> parcels;
  std::vector<Value> apart;  ///< see Unfolder::set_apart
  uint32_t copies = 0;       ///< So many callbacks can still get a copy of their stand-in for themselves.

 private:
  std::vector<uint32_t> uses_;
};

}  // namespace cairn::contracts
