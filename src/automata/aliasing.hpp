// What a formula says about which variables are equal, distinct and allocated, with undo.
//
// This is the tracking automaton of Jansen, Katelaan, Matheja, Noll and Zuleger (ESOP 2017), on which every other
// automaton rides. The paper's state lists all that holds of the parameters. Here a state lists only facts from
// which the rest follows, a word each, and facts are applied to a union-find with a trail, so that trying one
// state of a callee and taking it back costs a few memory accesses.
//
// There are infinitely many locations, so variables are equal in all models only if a chain of equalities says so,
// and a formula is satisfiable unless merging those chains runs into a conflict.
#pragma once

#include <span>
#include <vector>

#include "logic/claim.hpp"
#include "support/interner.hpp"

namespace cairn::automata {

class Aliasing {
 public:
  struct Mark {
    uint32_t trail, edges, nodes, addresses, effects;
  };

  /// Forgets everything, and assumes the formula's atoms, calls and arithmetic aside.
  /// This and the other functions that add knowledge return false on a conflict, after which only undo() is of use.
  bool assume(const Formula& formula);
  /// Assumes facts that describe() gave, about `arguments` in place of the parameters.
  bool apply(WordSpan facts, std::span<const Var> arguments);
  /// Appends all that matters about variables 1 to `parameter_count` once the others are out of sight.
  /// Equal knowledge gives equal words.
  void describe(uint32_t parameter_count, Words& facts);

  /// The one fact of a contradictory formula.
  static uint32_t contradiction();
  /// A quick test that `weaker` says less than `stronger`. It may miss cases.
  static bool says_less(WordSpan weaker, WordSpan stronger);

  /// Which of the first 64 parameters, or arguments, are known to be nil and which are known not to be.
  struct Nullity {
    uint64_t nil = 0;
    uint64_t non_nil = 0;
    bool conflicts(Nullity other) const { return ((nil & other.non_nil) | (non_nil & other.nil)) != 0; }
  };
  static Nullity nullity(WordSpan facts);
  Nullity nullity_of(std::span<const Var> arguments) const {
    Nullity result;
    for (size_t i = 0; i < std::min<size_t>(arguments.size(), 64); ++i) {
      const Var root = find(arguments[i]);
      result.nil |= uint64_t{root == kNil} << i;
      result.non_nil |= uint64_t{nodes_[root].non_nil} << i;
    }
    return result;
  }

  Mark mark() const { return {count(trail_), count(edges_), count(nodes_), count(addresses_), count(effects_)}; }
  void undo(const Mark& mark);
  /// What was learnt since the mark. From the same start, equal effects mean equal knowledge.
  std::span<const uint64_t> effects_since(const Mark& mark) const { return std::span(effects_).subspan(mark.effects); }

  /// Callees may bring variables beyond the formula's own: the records that their arguments point into.
  uint32_t variable_count() const { return count(nodes_); }
  Var find(Var variable) const {
    while (nodes_[variable].parent != variable) variable = nodes_[variable].parent;
    return variable;
  }
  /// The class of the record that the variable points to, or into.
  Var cell_of(Var variable) const;
  Claim claim(Var variable) const { return nodes_[cell_of(variable)].claim; }
  bool allocated(Var variable) const { return claim(variable).any(); }
  bool equal(Var a, Var b) const { return find(a) == find(b); }
  bool distinct(Var a, Var b);

 private:
  struct Node {
    Var parent;
    Var next_member;  ///< The members of a class other than nil's form a ring.
    uint32_t first_edge = kNone;
    // The rest counts at the root of a class only.
    uint32_t size = 1;
    uint32_t offset = kNone;  ///< how far into a record it points, if that is known
    Claim claim;
    bool non_nil = false;
  };
  /// Half of a disequality.
  struct Edge {
    Var other;
    uint32_t next;
  };
  struct Address {
    Var address, base;
    uint32_t offset;
  };
  enum Op : uint32_t { kEqual, kNonNil, kAllocated, kDistinct, kContradiction, kGhosts, kOwnsFields, kAddress };

  static uint32_t fact(Op op, uint32_t a, uint32_t b = 0) { return a << 17U | op << 14U | b; }
  void add_nodes(size_t number);
  Node& edit(Var variable);
  void log(Op op, uint32_t a, uint32_t b = 0) { effects_.push_back(uint64_t{a} << 35U | uint64_t{op} << 32U | b); }

  bool merge(Var a, Var b) { return merge_classes(find(a), find(b)) && (addresses_.empty() || close_addresses()); }
  bool merge_classes(Var a, Var b);
  bool make_nil(Var root);
  bool make_non_nil(Var root);
  bool separate(Var a, Var b);
  bool own(Var variable, Claim claim);
  bool set_offset(Var root, uint32_t offset);
  bool add_address(const Address& address);
  bool close_addresses();
  bool apply_rare(WordSpan facts, std::span<const Var> arguments);
  void number_ghosts();
  void describe_rare(Words& facts) const;

  template <class Visitor>
  void each_distinct(Var root, const Visitor& visit) const {
    Var member = root;
    do {
      for (uint32_t edge = nodes_[member].first_edge; edge != kNone; edge = edges_[edge].next)
        visit(find(edges_[edge].other));
      member = nodes_[member].next_member;
    } while (member != root);
  }

  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::vector<Address> addresses_;
  std::vector<std::pair<Var, Node>> trail_;
  std::vector<uint64_t> effects_;
  // Scratch space of describe(): the first slot of each class, and the class in each slot.
  std::vector<uint32_t> slot_of_;
  std::vector<Var> slots_;
};

}  // namespace cairn::automata
