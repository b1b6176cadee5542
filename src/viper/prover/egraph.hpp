// Ground terms in classes of equal ones, closed under congruence (Nelson and Oppen, JACM 1980), with undo.
//
// Formulas are terms too, and have a value by being in the class of `true` or of `false`. Values spread through the
// connectives in both directions. A term is relevant if the value of a fact rests on it, as in Z3 (de Moura and
// Bjørner, 2007), and only relevant terms trigger quantifiers.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <span>
#include <vector>

#include "smt/terms.hpp"

namespace cairn::viper {

/// The decisions that a conclusion rests on, a bit for each.
using Reasons = uint64_t;

/// A node, or the negation of a Boolean one.
struct Literal {
  uint32_t code = 0;

  static Literal of(uint32_t node) { return {node << 1U}; }
  uint32_t node() const { return code >> 1U; }
  bool negated() const { return (code & 1U) != 0; }
  Literal operator!() const { return {code ^ 1U}; }
};

class EGraph {
 public:
  static constexpr uint32_t kTrueNode = 0;
  static constexpr uint32_t kFalseNode = 1;

  /// Of the connectives there are only `disjunction`, `equal` and `choice`, and of the comparisons only `at_most`.
  struct Head {
    smt::Op op;
    smt::Sort sort;
    uint32_t label = 0;  ///< a symbol, or what else tells the heads of one kind apart

    bool operator==(const Head&) const = default;
  };
  struct Node {
    Head head;
    uint32_t first = 0;  ///< of its arguments
    uint32_t arity = 0;
    uint32_t root = 0;  ///< A class with a constant has that as its root.
    uint32_t next = 0;  ///< in the ring of its class
    uint32_t size = 1;  ///< of the class
    uint32_t generation = 0;
    bool relevant = false;
    Reasons to_root = 0;
    uint64_t symbols = 0;  ///< of the class: a hashed set
  };
  /// What has happened, for those who go on from there. Undo shortens each list.
  struct News {
    std::vector<uint32_t> applications;  ///< that became relevant
    std::vector<uint32_t> regrouped;     ///< relevant applications, one of whose arguments has new equals
    std::vector<uint32_t> decided;       ///< relevant quantifiers with a value, and false equations between numbers
    std::vector<uint32_t> open;          ///< relevant formulas that may need a decision
    std::vector<uint32_t> numeric;       ///< relevant comparisons with a value, and numbers with new equals
  };
  struct Mark {
    size_t trail, arguments, entries;
    std::array<size_t, 5> news;
    std::optional<Reasons> conflict;
  };

  EGraph();

  const Node& operator[](uint32_t node) const { return nodes_[node]; }
  uint32_t size() const { return count(nodes_); }
  uint32_t root(uint32_t node) const { return nodes_[node].root; }
  std::span<const Literal> arguments(uint32_t node) const {
    return {arguments_.data() + nodes_[node].first, nodes_[node].arity};
  }
  /// Of a root. The classes of `true` and `false` keep none.
  const std::vector<uint32_t>& parents(uint32_t root) const { return parents_[root]; }
  /// The relevant ones.
  std::span<const uint32_t> applications_of(uint32_t symbol) const;
  std::optional<bool> value(Literal literal) const;
  std::optional<smt::Rational> number_of(uint32_t node) const;
  const News& news() const { return news_; }
  const std::optional<Reasons>& conflict() const { return conflict_; }
  uint64_t steps() const { return steps_; }

  /// Only a disjunction takes negated arguments.
  uint32_t add(Head head, std::span<const Literal> arguments, uint32_t generation);
  uint32_t add_number(smt::Rational value, smt::Sort sort);
  /// Makes it true and relevant.
  void assume(Literal literal, Reasons reasons);
  void propagate();
  /// Says that some pattern has the symbol below its top.
  void watch_nested(uint32_t symbol) { nested_symbols_ |= bit_of(symbol); }
  bool may_be_nested(uint32_t node) const { return (bit_of(nodes_[node].head) & nested_symbols_) != 0; }

  /// Nothing may be waiting to be propagated.
  Mark mark() const;
  void undo(const Mark& mark);

 private:
  struct Equation {
    uint32_t a;
    uint32_t b;
    Reasons reasons;
  };
  struct Change {
    enum class Kind : uint8_t { node, relevance, merge, reasons } kind;
    uint32_t node;
    uint32_t parents = 0;  ///< that the other root had before a merge
    uint64_t before = 0;   ///< its symbols, or the node's reasons
  };
  /// In a chain of the table of signatures. An entry is out of date while an argument's root is another.
  struct Entry {
    uint32_t node;
    uint32_t bucket;
    uint32_t next;
  };

  static uint64_t bit_of(uint32_t symbol) { return uint64_t{1} << (symbol % 64); }
  static uint64_t bit_of(const Head& head) { return bit_of(head.op == smt::Op::apply ? head.label : 0); }
  bool is_constant(uint32_t node) const { return node <= kFalseNode || nodes_[node].head.op == smt::Op::number; }
  Reasons reasons_of(Literal literal) const { return nodes_[literal.node()].to_root; }

  // egraph.cpp
  uint32_t bucket_of(const Head& head, std::span<const Literal> arguments) const;
  /// A node other than `except` with equal arguments, and why they are equal.
  std::optional<Equation> congruent(uint32_t bucket, const Head& head, std::span<const Literal> arguments,
                                    uint32_t except);
  void enter(uint32_t node, uint32_t bucket);
  void merge(Equation equation);
  void tell_parents(uint32_t absorbed, uint32_t kept);
  void take_back(const Change& change);

  // connectives.cpp
  void assign(Literal literal, bool truth, Reasons reasons);
  void make_relevant(uint32_t node);
  void spread_relevance(uint32_t node);
  void examine(uint32_t node);
  void examine_disjunction(uint32_t node);
  void examine_equation(uint32_t node);
  void fold(uint32_t node);
  void report_value(uint32_t node);

  std::vector<Node> nodes_;
  std::vector<std::vector<uint32_t>> parents_;  ///< It never shrinks, so that the lists keep their memory.
  std::vector<Literal> arguments_;
  std::vector<uint32_t> buckets_;
  std::vector<Entry> entries_;
  std::vector<std::vector<uint32_t>> applications_;
  std::vector<smt::Rational> numbers_;
  absl::flat_hash_map<std::pair<int64_t, int64_t>, uint32_t> number_labels_;
  std::vector<Change> trail_;
  std::vector<Equation> equations_;
  std::vector<uint32_t> unexamined_;
  std::vector<uint32_t> newly_relevant_;
  News news_;
  std::optional<Reasons> conflict_;
  uint64_t nested_symbols_ = 0;
  uint64_t steps_ = 0;
};

}  // namespace cairn::viper
