// Explores a program's states to a fixed point.
//
// States run freely between checkpoints: the heads of loops, and the calls, entries and exits of recursive functions.
// There they are closed by the domain, and joined with the known state of the same skeleton, which runs again if it
// grew. With no domain nothing is abstracted or joined, and the search is breadth first: it finds short faulty runs.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <queue>

#include "analysis/executor.hpp"
#include "analysis/links.hpp"
#include "analysis/local_heap.hpp"
#include "analysis/precision.hpp"
#include "analysis/ranking.hpp"

namespace cairn::analysis {

class Explorer {
 public:
  enum class Point : uint8_t { loop, call, entry, exit };

  Explorer(const Subject& subject, Property property, Domain* domain, Precision precision, Watch watch, Budget& budget);
  Explorer(const Explorer&) = delete;

  void start(State state) { active_.push_back(std::move(state)); }
  void start_at(State state, Point point) { check_in(std::move(state), point); }
  /// Shows the learner each state that an exploration with no domain keeps.
  void teach(Links& links) { learner_ = &links; }

  /// Works for about so many steps, and tells whether the fixed point is reached. After an Alarm it can go on, without
  /// the state that raised it.
  bool run(uint64_t steps);

  /// The states at the checkpoints of a kind, with open parts.
  std::vector<State> states_at(Point point);
  std::pair<const State*, Point> checkpoint(uint32_t number) const {
    return {&checkpoints_[number].state, checkpoints_[number].point};
  }
  size_t size() const { return checkpoints_.size(); }
  /// The error calls that runs may reach.
  const std::set<program::Place>& errors() const { return errors_; }
  bool is_vacuous() const { return cuts_ && !ends_; }
  bool sampled() const { return executor_.sampled(); }
  const Traces& traces() const { return traces_; }
  /// The steps within what is watched.
  const std::set<Step>& steps() const { return steps_; }

 private:
  /// Paths may meet so often at one place, on the way from one checkpoint, before equal states are looked for.
  static constexpr unsigned kFreeJoins = 32;
  static constexpr size_t kMaxShared = 12;

  struct Checkpoint {
    State state;
    Point point;
    bool queued = true;
    std::unique_ptr<Call> call;
    std::vector<uint32_t> callers;  ///< of an entry, as are the exits
    std::vector<uint32_t> exits;
  };
  struct Later {
    const Explorer* explorer;
    bool operator()(uint32_t a, uint32_t b) const;
  };

  [[noreturn]] void raise_at(const State& state, Alarm::Kind kind, std::string what) const;
  void advance(State state);
  void end_run(State& state);
  bool is_new_at_join(State& state, Stop stop);
  bool tracks_blocks() const;
  bool leaks(const State& state) const;
  void tidy(State& state) const;
  std::vector<uint32_t> check_in(State state, Point point, const std::vector<Change>& changes = {});
  uint32_t store(State state, Point point);
  State opened(uint32_t number);
  void resume(uint32_t number);
  void make_call(uint32_t number, State state);
  void return_to(uint32_t caller, uint32_t number, const State& exit);
  bool at_watched_head(const State& state) const;
  bool is_watched(uint32_t function) const { return subject_.flow.recursion_of(function) == watch_.recursion; }

  const Subject& subject_;
  Property property_;
  Domain* domain_;
  Precision precision_;
  Watch watch_;
  Budget& budget_;
  Links* learner_ = nullptr;
  Traces traces_;
  Executor executor_;
  Interner skeletons_;
  std::deque<Checkpoint> checkpoints_;
  std::priority_queue<uint32_t, std::vector<uint32_t>, Later> queue_{Later{this}};
  std::vector<State> active_;
  std::map<program::Place, unsigned> joins_;
  std::optional<Interner> joined_;
  std::map<uint32_t, std::vector<bool>> globals_used_;
  std::set<Step> steps_;
  std::set<program::Place> errors_;
  Words key_;
  bool cuts_ = false;
  bool ends_ = false;
};

}  // namespace cairn::analysis
