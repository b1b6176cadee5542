// The oracle for `match`: the bottom-up fixed point of Brotherston, Gorogiannis, Kanovich and Rowe (POPL 2016).
//
// For each predicate and each tuple of values it collects the sub-heaps on which the call holds. Variables range over
// nil, the heap's locations, and as many fresh locations as a rule has variables, which is enough because fresh
// locations are interchangeable. Integers range from 0 to kLargestInteger. It takes exponential time and memory.
#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "harness/generator.hpp"

namespace cairn::harness {

/// A model of the formula, maybe with one field changed, or else any heap.
Heap interesting_heap(Generator& random, const Definitions& definitions, const Formula& formula);

class MatchOracle {
 public:
  /// The heap's types must be cell_types(definitions), and it may have 64 fields in all.
  MatchOracle(const Definitions& definitions, const Formula& formula, const Heap& heap);

  bool holds(std::span<const Value> free_values) const { return sub_heaps(free_values).contains(whole_); }
  bool holds_on_part(std::span<const Value> free_values) const { return !sub_heaps(free_values).empty(); }

 private:
  using SubHeap = uint64_t;  ///< a bit for each field
  using SubHeaps = std::set<SubHeap>;
  /// A rule with a value for each variable: the head holds on `cells` joined with a sub-heap of each call.
  struct Instance {
    uint32_t head;
    SubHeap cells;
    std::vector<uint32_t> calls;
    auto operator<=>(const Instance&) const = default;
  };

  void choose_values(const std::vector<const Formula*>& bodies);
  uint32_t number_of(PredicateId predicate, std::span<const Value> arguments);
  void instantiate(PredicateId predicate, const Formula& body, std::vector<Value>& values);
  bool is_possible(const Formula& body, const std::vector<Value>& values, SubHeap& cells) const;
  void saturate();
  SubHeaps sub_heaps(std::span<const Value> free_values) const;

  const Heap& heap_;
  std::vector<uint32_t> first_bit_;  ///< of each location
  SubHeap whole_ = 0;
  std::vector<Value> pointers_;
  std::vector<Value> integers_;
  std::map<std::vector<uint32_t>, uint32_t> numbers_;  ///< of calls with values for arguments
  std::set<Instance> instances_;
  std::vector<SubHeaps> models_;
};

}  // namespace cairn::harness
