// Lets the threads that a state does not show act on it.
//
// Whatever one of them can do, the witness does in some state. So the patterns of the witness are collected, and each
// from which it has gone on to change something is matched with each state at rest. A pattern that can be anywhere in
// the heap is matched with the states of a cursor, which walks from the globals to each shared cell.
#pragma once

#include "analysis/explore/explorer.hpp"
#include "analysis/threads/pattern.hpp"

namespace cairn::analysis {

/// So often may integers grow to the very next threshold, as they do at this age.
inline constexpr unsigned kPatientRounds = 24;
inline constexpr unsigned kPatientAge = 2;

class Crowd {
 public:
  /// `rest` makes a checkpoint of a state in which no thread runs.
  Crowd(const Subject& subject, uint32_t scheduler, Shapes& shapes, const Precision& precision, Budget& budget,
        std::function<void(State)> rest)
      : subject_(subject),
        scheduler_(scheduler),
        shapes_(shapes),
        precision_(precision),
        budget_(budget),
        rest_(std::move(rest)) {}

  /// The number of the running thread's pattern.
  uint32_t add_pattern(const State& state);
  /// The witness has gone on from it to something that others can notice.
  void activate(uint32_t pattern);

  /// Of a state at rest that its checkpoint has just given.
  void visit(const State& state, std::vector<State>& next);
  /// Goes on with one state that has not met all patterns yet, and tells whether there was one.
  bool catch_up(std::vector<State>& next);

  size_t patterns() const { return patterns_.size(); }

 private:
  struct Pattern {
    State state;
    bool is_loose = false;
    unsigned age = 0;
    unsigned rounds = 0;
    uint64_t changed = 0;  ///< by the clock; 0 while it is not active
  };
  struct View {
    State state;
    uint64_t met = 0;
    bool is_walked = false;
  };

  void meet(View& view, std::vector<State>& next);
  void walk(const State& state);

  const Subject& subject_;
  uint32_t scheduler_;
  Shapes& shapes_;
  const Precision& precision_;
  Budget& budget_;
  std::function<void(State)> rest_;
  Interner skeletons_;
  std::deque<Pattern> patterns_;
  std::map<CheckpointId, View> views_;
  CheckpointId next_view_{0};
  uint64_t clock_ = 0;
  uint64_t revisions_ = 0;
  bool has_loose_patterns_ = false;
};

}  // namespace cairn::analysis
