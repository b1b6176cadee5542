// Symbolic states as formulas, with a predicate for each folded part.
// What the logic cannot say, such as a tagged pointer, is left open, so a formula may hold of more heaps than its
// state.
#pragma once

#include <deque>
#include <map>

#include "analysis/shapes/description/relations.hpp"
#include "analysis/shapes/domain.hpp"
#include "analysis/shapes/layouts.hpp"

namespace cairn::analysis {

class Describer {
 public:
  /// For these states. The new predicates join `base`, whose records stand for the program's as the layouts say.
  Describer(const program::Program& program, Domain& domain, const std::vector<State>& states, Definitions base,
            const std::vector<Layout>& layouts, Budget& budget);

  /// The free variables have these values; one that is undefined stays open.
  Formula describe(const State& state, std::span<const Variable> variables, const std::vector<Value>& values);

  /// Whether two descriptions differ only in their predicates, and those of the second include those of the first.
  bool implies(const Formula& a, Formula b);

  /// Defines the predicates that were used.
  Definitions& finish();

 private:
  struct Part {
    uint32_t number;
    uint8_t facts = 0;
    std::vector<RecordId> ports;

    auto operator<=>(const Part&) const = default;
  };
  /// A formula in the making, with a variable and a record for each object.
  struct Draft {
    Formula formula;
    std::vector<Var> objects;
    std::vector<RecordId> records;
    std::vector<NamedInteger> integers;
  };

  RecordId record_for(uint32_t size, uint32_t known);
  RecordId record_inside(uint32_t part, unsigned port);
  Var variable_for(Draft& draft, const State& state, const Value& value, Sort sort, unsigned bits);
  void add_heap(Draft& draft, const State& state);
  /// Names the sizes of blocks, the lengths of their strings and the places that variables point to, where those vary.
  void add_extents(Draft& draft, const State& state, const std::vector<Value>& values);
  PredicateId predicate_for(const Part& part);
  void define_part(const Part& part);

  const program::Program& program_;
  Domain& domain_;
  Budget& budget_;
  Rules rules_;
  bool has_marks_ = false;
  Definitions definitions_;
  std::map<std::pair<uint32_t, uint32_t>, RecordId> records_;
  std::deque<std::vector<program::Record::Field>> layouts_;
  std::map<Part, PredicateId> predicates_;
  std::map<PredicateId, Part> parts_;
  std::vector<Part> undefined_;
};

}  // namespace cairn::analysis
