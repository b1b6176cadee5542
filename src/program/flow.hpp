// What the control flow of a program shows: live registers, loops, and recursion. Loops and calls in those parts of
// the library that only runs use do not count.
#pragma once

#include <vector>

#include "program/program.hpp"
#include "support/graph.hpp"

namespace cairn::program {

struct Loop {
  Place head;
  Position position;
  std::vector<bool> body;  ///< for each instruction of the function; the head belongs to it
};

class Flow {
 public:
  explicit Flow(const Program& program);

  /// Whether the register may be read from `place` on before it is assigned.
  bool live(Place place, uint32_t reg) const {
    const PerFunction& function = functions_[place.function];
    return (function.live[place.pc * function.words + reg / 64] >> (reg % 64) & 1U) != 0;
  }

  /// Every cycle within a function passes the head of one of them.
  const std::vector<Loop>& loops() const { return loops_; }
  /// The loop that has its head here, or kNone.
  uint32_t loop_at(Place place) const { return functions_[place.function].loop_at[place.pc]; }
  /// Whether several paths meet here.
  bool is_join(Place place) const { return functions_[place.function].join[place.pc]; }

  /// Whether proofs may come here, and not only runs.
  bool is_proved(Place place) const { return functions_[place.function].proved[place.pc]; }

  bool recursive(uint32_t function) const { return functions_[function].recursive; }
  /// Functions that may call each other have the same number.
  uint32_t recursion_of(uint32_t function) const { return functions_[function].recursion; }
  /// Whether a chain of calls from the start may lead to the function.
  bool called(uint32_t function) const { return functions_[function].called; }
  /// Outside recursions, each function comes after those that it calls.
  std::vector<uint32_t> callees_first() const;
  /// For each function, whether a chain of calls, maybe an empty one, leads to it from this one.
  std::vector<bool> callees(uint32_t function) const;
  /// For each global, whether the function or one that it calls can name it.
  std::vector<bool> globals_used(uint32_t function) const;

 private:
  struct PerFunction {
    size_t words = 0;
    std::vector<uint64_t> live;
    std::vector<uint32_t> loop_at;
    std::vector<bool> join;
    std::vector<bool> proved;
    bool recursive = false;
    bool called = false;
    uint32_t recursion = 0;
  };

  void find_live(uint32_t function, const Graph& successors);
  void find_loops(uint32_t function, Graph graph);
  void find_calls();

  const Program* program_;
  std::vector<PerFunction> functions_;
  std::vector<Loop> loops_;
  Graph calls_;
};

}  // namespace cairn::program
