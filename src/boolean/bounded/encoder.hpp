// Turns a spatial formula into plain ones about a symbolic heap: a list of cells, each with a condition under which it
// is there.
//
// A formula cannot tell the cells at addresses that it does not mention from each other, and can count them only up to
// a bound (Calcagno, Yang and O'Hearn, FSTTCS 2001), so they are just a number. Where a part of a formula says which
// cells it is about, that part is taken out of the heap, and nothing needs to be guessed (Dacík, Rogalewicz, Vojnar and
// Zuleger, TACAS 2024). What remains to be said of all splits, all extensions or all values becomes an obligation, of
// which the Refiner adds instances as they are needed (Reynolds, Iosif, Serban and King, ATVA 2016).
//
// A call that is not unfolded is an entry of the heap too, about whose cells nothing is known. Such an entry may
// satisfy anything that is asserted, but only the same call where one is denied. The same goes for the unnamed cells if
// a quantifier can reach them. So every model of the formula gives one of the encoding, and the converse is left to be
// checked.
#pragma once

#include <deque>

#include "boolean/pure/pure_solver.hpp"

namespace cairn::boolean {

struct SymbolicHeap {
  struct Entry {
    tree::Term guard;
    tree::Term atom;  ///< a points-to atom with all its values, or a call
  };
  std::vector<Entry> entries;
  tree::TermList unnamed;  ///< Member i says that there are more than i cells at addresses that no term names.
};
using HeapId = Id<struct HeapTag>;

/// If the switch is on, the formula must be true (a wand) or false (anything else) on the heap.
struct Obligation {
  tree::Term switch_on;
  tree::Term formula;
  HeapId heap;
};

class Encoder {
 public:
  /// The formula has been given its witnesses. It is looked at for the addresses that it names, to which
  /// `extra_addresses` variables of each sort are added.
  Encoder(tree::Problem& problem, tree::Term formula, uint32_t extra_addresses, PureSolver& solver, Budget& budget);

  /// From now on a heap has just the cells that it shows, and a call is nothing but itself. That loses models, and is
  /// for finding witnesses.
  void take_heaps_literally();
  /// Asserts that a new heap satisfies the formula.
  HeapId assert_somewhere(tree::Term formula);
  /// If the formula has the truth value `wanted`, new variables can be chosen so that the result has it too. The
  /// converse holds once the obligations are met.
  tree::Term encode(tree::Term formula, HeapId heap, bool wanted);
  /// A condition under which each operand holds on its one of `parts` of the heap, whose entries are in the heap's
  /// order.
  tree::Term split(tree::TermSpan operands, HeapId heap, std::vector<HeapId>& parts);
  /// A condition under which `extension` shows that the wand does not hold.
  tree::Term refute_wand(tree::Term premise, tree::Term conclusion, HeapId heap, HeapId& extension);
  /// That the wand holds for this one extension, if it is a heap and a separate one.
  tree::Term wand_instance(tree::Term wand, HeapId heap, const SymbolicHeap& extension, bool wanted);

  HeapId add(SymbolicHeap heap);
  const SymbolicHeap& operator[](HeapId heap) const { return heaps_[heap.index]; }
  const std::deque<Obligation>& obligations() const { return obligations_; }
  /// Those that refute_wand() has made.
  const std::vector<HeapId>& extensions() const { return extensions_; }
  const tree::TermList& addresses() const { return addresses_; }
  void add_address(tree::Term address);
  /// It is true in every model in which a call is not unfolded to its end.
  tree::Term frontier() const { return frontier_; }

 private:
  static constexpr uint32_t kFew = 8;
  static constexpr uint32_t kMany = 100'000;

  struct Traits {
    uint32_t footprints = 0;  ///< how many sets of cells it may be about, or kMany
    uint32_t threshold = 0;   ///< It cannot tell this many unnamed cells from more.
    bool strict = false;      ///< whether it is false where there are unnamed cells
    bool roams = false;       ///< whether it may speak of a cell at an address that is not named
  };
  /// Under the condition, the formula holds on what `rest` lacks.
  struct Cut {
    tree::Term condition;
    SymbolicHeap rest;
  };
  /// Under the condition, the formula holds on the heap.
  struct Product {
    tree::Term condition;
    SymbolicHeap heap;
  };

  Traits traits(tree::Term formula);
  tree::Term has_unknown_cells(tree::Term formula, HeapId heap);
  tree::TermList by_footprints(tree::Term formula);
  tree::Term encode_spatial(tree::Term formula, HeapId heap, bool wanted);
  tree::Term deny_separation(tree::Term separation, HeapId heap);
  tree::Term oblige(tree::Term formula, HeapId heap);
  tree::Term is_empty(const SymbolicHeap& heap);
  tree::Term has_calls(const SymbolicHeap& heap);
  tree::Term collide(tree::Term a, tree::Term b);
  tree::Term are_separate(const SymbolicHeap& a, const SymbolicHeap& b);
  SymbolicHeap joined(SymbolicHeap a, const SymbolicHeap& b);
  SymbolicHeap taken(const SymbolicHeap& heap, const SymbolicHeap& rest);
  tree::TermList any_count(size_t most, tree::TermList& conditions);
  tree::Term allocates(tree::Term cell);

  Cut cut_atom(tree::Term atom, SymbolicHeap heap);
  std::vector<Cut> all_cuts(tree::Term formula, const SymbolicHeap& heap);
  Cut some_cut(tree::Term formula, const SymbolicHeap& heap, SymbolicHeap& part);
  Product some_heap(tree::Term formula);
  Product any_heap();
  std::vector<SymbolicHeap> all_heaps(tree::Term formula);

  tree::Problem& problem_;
  tree::Terms& terms_;
  PureSolver& solver_;
  Budget& budget_;
  tree::TermList addresses_;
  tree::TermSet is_address_;
  tree::TermList extra_addresses_;
  tree::TermSet refuted_;      ///< equations that the formula's own cells rule out
  uint32_t most_unnamed_ = 0;  ///< that any part of the formula can tell from more
  tree::Term frontier_;
  bool literally_ = false;
  std::deque<SymbolicHeap> heaps_;
  std::deque<Obligation> obligations_;
  std::vector<HeapId> extensions_;
  absl::flat_hash_map<tree::Term, Traits> traits_;
  absl::flat_hash_map<std::tuple<tree::Term, HeapId, bool>, tree::Term> encoded_;
};

}  // namespace cairn::boolean
