// What a state knows of its unknown integers: the only code that reasons about them.
//
// It is a convex polyhedron over the integers, kept as constraints only (as in SubPolyhedra: Laviron and Logozzo, VMCAI
// 2009). A symbol is *free*, with an interval, or *defined* as a linear expression over free ones, so equalities and
// congruences need no solver. Inequalities between free symbols are decided by linear programming, where intervals do
// not suffice. Beside them stand a few disequalities, and the results of operations that are not linear, so that equal
// expressions get the same symbol. These integers are the mathematical ones; the executor sees to wrapping.
//
// Each operation may forget facts and never invents one.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "analysis/numeric/range.hpp"
#include "analysis/numeric/simplex.hpp"
#include "support/interner.hpp"

namespace cairn::analysis {

/// Where a symbol comes from, for those who trace a path.
struct Provenance {
  uint32_t input = kNone;     ///< the event at which the environment chose it
  uint32_t variable = kNone;  ///< the name of a variable that held it at the last checkpoint
};

/// An integer of one state, and the one in the same place of another.
struct Pairing {
  Term* known;
  Term fresh;
  Range limits;      ///< of its type
  int64_t unit = 0;  ///< If it counts bytes, the size of the elements there.
};

struct Widening {
  unsigned age = 0;                     ///< how often the state has grown
  unsigned delay = 1;                   ///< So many times, bounds move no further than they have to.
  std::span<const int64_t> thresholds;  ///< in order
};

class Numbers {
 public:
  /// A constant if the range has one value.
  Term fresh(const Range& range, Provenance provenance = {});
  /// Over free symbols. Expressions that are passed to this class may also have symbols that were defined since.
  Linear linear(const Term& term) const;
  /// Of an expression whose values fit 64 bits.
  Term term(const Linear& expression);

  /// True is certain, and false may mean that it is not known.
  bool is_contradictory() const;
  /// Whether the expression is certainly at least 0.
  bool holds(const Linear& expression) const;
  bool may_be_zero(const Linear& expression) const;
  bool is_zero(const Linear& expression) const { return holds(expression) && holds(-expression); }
  /// If it is above `enough`, the result may be any number above that.
  Wide maximum(const Linear& expression, Wide enough = kNoLimit) const;
  Interval bounds(const Linear& expression) const { return {-maximum(-expression), maximum(expression)}; }
  /// By the intervals alone.
  Interval rough_bounds(const Linear& expression) const;
  Range range(const Term& term) const;
  /// Whether some inequality ties a symbol of the expression to another.
  bool is_related(const Linear& expression) const;

  /// Each tells whether the facts may still be consistent. The first assumes that the expression is at least 0.
  bool assume(const Linear& expression);
  bool assume_zero(const Linear& expression);
  bool assume_nonzero(const Linear& expression);
  bool assume_within(const Linear& expression, const Range& range);

  /// The result of an operation that was remembered for these operands.
  std::optional<Term> recall(program::Op op, unsigned bits, const Term& a, const Term& b) const;
  void remember(program::Op op, unsigned bits, const Term& a, const Term& b, const Term& result);

  /// Nothing unless both are at least 0, and the product is known to fit 64 bits. The caller may know it to be at
  /// `most`.
  std::optional<Linear> product(Linear a, Linear b, Wide most = kNoLimit);

  /// Forgets all but these terms, and rewrites them so that each has at most one free symbol that no earlier one has.
  void keep(std::span<Term* const> terms);
  /// Both have been through keep(), with the terms of the pairings in their order. Makes these facts hold of the
  /// other's integers too, and tells whether they had to change.
  bool absorb(const Numbers& other, const std::vector<Pairing>& pairings, const Widening& widening);
  /// The same question, without the change. The other need not have been through keep().
  bool includes(const Numbers& other, const std::vector<Pairing>& pairings) const;
  /// Adds the other's facts. Its symbols move up by the number that is returned.
  uint32_t append(const Numbers& other);

  Provenance& provenance(SymbolId symbol) { return symbols_[symbol.index].provenance; }
  const Provenance& provenance(SymbolId symbol) const { return symbols_[symbol.index].provenance; }
  /// Values near 0 for the symbols that are inputs, by their events. They may fail to fit together.
  std::vector<std::pair<uint32_t, int64_t>> sample_inputs() const;

  size_t symbol_count() const { return symbols_.size(); }
  const std::vector<Linear>& inequalities() const { return constraints_; }
  void append_to(Words& key) const;
  /// The work since this was last asked, in steps of a budget.
  uint64_t take_effort() const { return std::exchange(effort_, 0) / 8; }

 private:
  static constexpr Wide kNoLimit = Wide{1} << 100U;

  friend class Projection;
  friend class Hull;

  struct Symbol {
    Interval bounds;
    uint32_t definition = kNone;
    Provenance provenance;
  };
  struct Operation {
    program::Op op;
    unsigned bits;
    Term a;
    Term b;
    Term result;

    /// One that does not wrap.
    bool is_product() const { return op == program::Op::multiply && bits == 0; }
  };

  SymbolId add_symbol(Interval bounds, Provenance provenance = {});
  Linear expanded(const Linear& expression) const;
  Simplex& simplex() const;
  bool is_constrained(SymbolId symbol) const;
  /// These take expressions over free symbols, and do no linear programming.
  void add(Linear constraint);
  void narrow(SymbolId symbol, Interval bounds);
  void define(SymbolId symbol, const Linear& value);
  void propagate();
  /// Makes `symbol + rest` a free symbol in place of the first.
  SymbolId rebase(SymbolId symbol, const Linear& rest);
  bool settle_disequalities();
  /// If it was remembered, or a factor is a small constant.
  std::optional<Linear> known_product(const Linear& a, const Linear& b) const;
  /// Lists expressions that the product of two natural numbers is at least, and some that it is at most.
  void bound_product(const Linear& a, const Linear& b, std::vector<Linear>& below, std::vector<Linear>& above) const;

  std::vector<Symbol> symbols_;
  std::vector<Linear> definitions_;
  std::vector<Linear> constraints_;  ///< each at least 0, with several symbols whose coefficients share no factor
  std::vector<Linear> nonzero_;
  std::vector<Operation> operations_;
  bool contradictory_ = false;
  /// Copies share it until they change.
  mutable std::shared_ptr<Simplex> simplex_;
  mutable uint64_t effort_ = 0;
};

}  // namespace cairn::analysis
