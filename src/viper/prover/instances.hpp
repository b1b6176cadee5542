// Formulas as nodes of the graph, and the instances of their quantifiers.
//
// Each pattern is compiled into a short program that walks the graph (de Moura and Bjørner, CADE 2007). It runs from
// each application that becomes relevant, and again from those above a class that has grown.
#pragma once

#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include "viper/prover/egraph.hpp"

namespace cairn::viper {

class Instances {
 public:
  struct Mark {
    std::array<size_t, 3> seen_news;
    size_t rules, values, fingerprints, ground;
  };

  Instances(const smt::Terms& terms, EGraph& graph) : terms_(terms), graph_(graph) {}

  /// Its free variables are constants.
  Literal literal_of(smt::Term formula);
  /// Propagates and instantiates until nothing follows, there is a conflict, or steps() passes the limit.
  void saturate(uint64_t step_limit);
  uint64_t steps() const { return steps_ + graph_.steps(); }

  Mark mark() const;
  void undo(const Mark& mark);

 private:
  /// Registers hold nodes. The first ones have the parts of the patterns that are without the quantifier's variables.
  struct Instruction {
    enum class Kind : uint8_t {
      start,   ///< takes the node that the match starts from
      member,  ///< tries each node with the head in the class of `source`
      parent,  ///< tries each node with the head that has an argument equal to `source`
      any,     ///< tries each node with the head
      equal,   ///< goes on if `source` and `target` are equal
    } kind;
    EGraph::Head head;
    uint32_t source = 0;
    uint32_t target = 0;  ///< where the node's arguments go
    uint32_t arity = 0;
  };
  struct Program {
    std::vector<Instruction> code;
    std::vector<uint32_t> variables;  ///< their registers
    uint32_t registers = 0;
  };
  /// A pattern has a program for each of its terms, which starts there.
  struct Compiled {
    smt::TermList fixed_parts;
    std::vector<Program> programs;
    std::vector<size_t> first_of_pattern;
  };
  /// A quantifier that holds.
  struct Rule {
    uint32_t node;
    const Compiled* compiled;
    size_t fixed_values;  ///< in `values_`
  };
  struct Trigger {
    uint32_t rule;
    const Program* program;
  };
  struct Match {
    uint32_t rule;
    uint32_t generation;
    absl::InlinedVector<uint32_t, 6> values;
  };
  class Compiler;

  // instances.cpp
  Literal build(smt::Term term);
  Literal build_anew(smt::Term term);
  uint32_t node_of(Literal literal);
  /// Makes build() put the values for the variables of the quantifier, and its arguments for its free variables.
  void enter(uint32_t quantifier, std::span<const uint32_t> values, uint32_t generation);
  void assume_body(uint32_t quantifier, std::span<const uint32_t> values, uint32_t generation);
  void act_on_value(uint32_t node);
  void activate(uint32_t quantifier);

  // matching.cpp
  const Compiled& compiled(smt::Term quantifier);
  void match_from(uint32_t node, unsigned levels_above);
  void start(const Trigger& trigger, uint32_t node);
  void run(const Trigger& trigger, size_t next, uint32_t generation);
  void try_node(const Trigger& trigger, size_t next, uint32_t generation, uint32_t node);
  void found(const Trigger& trigger, uint32_t generation);

  const smt::Terms& terms_;
  EGraph& graph_;
  std::vector<uint32_t> ground_;  ///< by term: the code of its literal, or none
  smt::TermList ground_order_;
  std::vector<std::pair<uint64_t, Literal>> in_instance_;  ///< by term: the instance that last built it, and as what
  uint64_t instance_ = 0;
  bool inside_instance_ = false;
  uint32_t generation_ = 0;
  std::vector<Literal> operands_;

  absl::flat_hash_map<smt::Term, std::unique_ptr<Compiled>> compiled_;
  std::vector<Rule> rules_;
  std::vector<uint32_t> values_;
  std::vector<std::vector<Trigger>> triggers_;  ///< by symbol
  std::vector<uint32_t> registers_;
  std::vector<Match> matches_;
  absl::flat_hash_set<uint64_t> fingerprints_;
  std::vector<uint64_t> fingerprint_order_;
  std::vector<uint64_t> matched_in_round_;  ///< by node
  uint64_t round_ = 0;
  std::array<size_t, 3> seen_news_{};  ///< of the applications, the regrouped and the decided
  uint64_t steps_ = 0;
  uint64_t step_limit_ = 0;
};

}  // namespace cairn::viper
