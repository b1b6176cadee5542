// Explores a program's states to a fixed point: an abstract interpretation with a set of states at each checkpoint.
//
// States run freely between checkpoints: the heads of loops, the calls, entries and exits of summarised functions, and
// places where many paths meet. There they are closed by the shapes, and joined with the known state of the same
// skeleton, which runs again if it grew. With exact shapes nothing is abstracted or joined, and the search is breadth
// first: it finds short faulty runs.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <queue>
#include <set>

#include "analysis/execute/executor.hpp"
#include "analysis/state/skeleton.hpp"

namespace cairn::analysis {

class Explorer {
 public:
  /// The property says which ends of a run, and whether lost blocks, raise an alarm.
  Explorer(const Subject& subject, Property property, Shapes& shapes, Precision precision, Monitor& monitor,
           Budget& budget);
  Explorer(const Explorer&) = delete;

  void start(State state) { active_.push_back(std::move(state)); }
  void start_at(State state, Point point) { check_in(std::move(state), point); }

  /// Widening takes ever longer strides at a checkpoint that keeps growing. This lets it start with short ones again.
  void rejuvenate(CheckpointId number, unsigned age) {
    checkpoints_[number.index].age = std::min(checkpoints_[number.index].age, age);
  }

  /// Works for about so many steps, and tells whether the fixed point is reached. After an Alarm it can go on, without
  /// the state that raised it.
  bool run(uint64_t steps);

  /// The states at the checkpoints of a kind, with open parts.
  std::vector<State> states_at(Point point);
  std::pair<const State*, Point> checkpoint(uint32_t number) const {
    return {&checkpoints_[number].state, checkpoints_[number].point};
  }
  size_t size() const { return checkpoints_.size(); }
  /// How many places of the program, with their callers, have a checkpoint.
  size_t places() const { return crossings_.size(); }
  /// The error calls that runs may reach.
  const std::set<program::Place>& errors() const { return errors_; }
  bool is_vacuous() const { return cuts_ && !ends_; }
  /// Of an exact exploration: each run that it has not followed to its end has read at least so many inputs by then.
  uint32_t least_inputs_left() const;
  const Traces& traces() const { return traces_; }

  /// Which ways to lose precision it has used so far.
  struct Losses {
    bool parts = false;
    bool arrays = false;
    bool merges = false;
    bool owning = false;
    bool summaries = false;
  };
  const Losses& losses() const { return losses_; }

 private:
  using Location = absl::InlinedVector<program::Place, 4>;
  struct Checkpoint {
    State state;
    Point point;
    bool is_closed = true;
    bool queued = true;
    bool may_be_revised = false;  ///< Its steps have unfolded a cell whose meaning may grow.
    unsigned age = 0;
    unsigned restarts = 0;
    uint32_t inputs = 0;  ///< that the first path here has read
    uint32_t round = 0;   ///< how many rounds of its loop have led here without any choice
    std::unique_ptr<Call> call;
    std::vector<Departure> departures;
    std::vector<uint32_t> callers;  ///< of an entry, as are the exits
    std::vector<uint32_t> exits;
  };
  struct Later {
    const Explorer* explorer;
    bool operator()(uint32_t a, uint32_t b) const;
  };
  struct Crossing {
    unsigned states = 0;
    bool merges = false;
  };

  /// How often the states that passed a place were compared with earlier ones, and how often with success.
  struct Sieve {
    unsigned tried = 0;
    unsigned caught = 0;
  };

  [[noreturn]] void raise_at(State& state, Alarm::Kind kind, std::string what);
  void advance(State state);
  void end_run(State& state);
  /// Tells whether the state goes on from a place where paths meet.
  bool passes(State& state, Stop stop);
  bool tracks_blocks() const;
  bool leaks(const State& state) const;
  void tidy(State& state);
  static Location location_of(const State& state);
  Crossing& crossing_at(const State& state) { return crossings_[location_of(state)]; }
  /// The cases are listed only for an entry.
  std::vector<Departure> check_in(State state, Point point, bool widens = true);
  /// A checkpoint that includes the state, or kNone. This spares most states their projection.
  uint32_t find_cover(State& state, Point point, bool is_closed, uint32_t round);
  uint32_t& checkpoint_of_key();
  void make_key(const State& state, Point point, bool is_closed, uint32_t round);
  uint32_t round_of(const State& state, CheckpointId origin, Point point) const;
  uint32_t store(State state, Point point, bool is_closed, uint32_t round, bool widens);
  void enqueue(uint32_t number);
  bool revise();
  State opened(uint32_t number);
  void resume(uint32_t number);

  // explorer_calls.cpp
  void make_call(uint32_t number, State state);
  void return_to(uint32_t caller, CheckpointId from, const State& exit);

  const Subject& subject_;
  Property property_;
  Shapes& shapes_;
  Precision precision_;
  Monitor& monitor_;
  Budget& budget_;
  Traces traces_;
  const Setting setting_{subject_, shapes_, precision_, traces_, budget_};
  Interner skeletons_;
  std::vector<uint32_t> by_skeleton_;  ///< the checkpoint, or kNone
  std::deque<Checkpoint> checkpoints_;
  std::priority_queue<uint32_t, std::vector<uint32_t>, Later> queue_{Later{this}};
  std::vector<State> active_;
  uint32_t running_ = kNone;
  uint64_t revisions_made_ = 0;
  uint64_t revisions_used_ = 0;
  std::map<Location, Crossing> crossings_;
  std::map<Location, Sieve> sieves_;
  /// Since the last checkpoint was resumed.
  std::map<Location, unsigned> passes_;
  bool has_forked_ = false;
  std::optional<Interner> passed_;
  std::map<uint32_t, std::vector<bool>> globals_used_;
  std::set<program::Place> errors_;
  /// The fewest inputs of a path that was dropped for one that may have read more.
  uint32_t least_inputs_dropped_ = kNone;
  Losses losses_;
  Words key_;
  bool cuts_ = false;
  bool ends_ = false;
};

}  // namespace cairn::analysis
