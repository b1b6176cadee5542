// Small random definitions, formulas and heaps. A seed gives the same ones on every machine.
#pragma once

#include <cstdint>

#include "logic/heap.hpp"

namespace cairn::harness {

/// The number of seeds for a test: `usual`, times the environment's CAIRN_SEED_FACTOR.
uint32_t seed_count(uint32_t usual);

/// Each integer variable of a generated formula is constrained to lie between 0 and this, so an oracle can try them
/// all.
inline constexpr int64_t kLargestInteger = 2;

/// The numbers are upper bounds.
struct Shape {
  uint32_t predicates = 3;
  uint32_t parameters = 3;
  uint32_t existentials = 2;
  uint32_t rules = 3;
  uint32_t cells = 2;
  uint32_t calls = 2;
  bool single_fields = false;
  bool field_addresses = false;
  bool integers = false;
  bool consuming = false;  ///< A rule with a call has a cell.
  /// Predicates are like those that people write: a comparison tells two rules apart, and a cell at the first
  /// parameter fixes the existentials. Most are MEM, CV and DET.
  bool guarded = false;
};

/// Records are tuples unless the shape asks for fields or integers.
class Generator {
 public:
  explicit Generator(uint64_t seed, Shape shape = {}) : state_(seed), shape_(shape) {}

  uint32_t below(size_t bound);
  bool chance(uint32_t percent) { return below(100) < percent; }

  Definitions definitions();
  /// It has a call at least. The free variables are pointers named x1, x2, ...
  Formula formula(const Definitions& definitions, uint32_t free_count);

  /// With cycles, shared cells, dangling pointers and, if the shape has single fields, incomplete cells. No stack.
  Heap heap(const Definitions& definitions, uint32_t most_cells);
  /// Any value that a variable of the sort could have on the heap.
  Value value(const Heap& heap, Sort sort);
  /// Gives one field, if there is any, a random value.
  void mutate(const Definitions& definitions, Heap& heap);

 private:
  Var variable(Formula& formula, Sort sort);
  void add_cell(const Definitions& definitions, Formula& formula, Var source, bool new_values);
  void add_call(const Definitions& definitions, Formula& formula);
  void add_pure_atoms(const Definitions& definitions, Formula& formula);
  void add_atoms(const Definitions& definitions, Formula& formula, uint32_t calls);
  void add_guarded_rules(Definitions& definitions, PredicateId id);

  uint64_t state_;
  Shape shape_;
};

}  // namespace cairn::harness
