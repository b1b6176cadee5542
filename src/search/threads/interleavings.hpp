// Makes the runs of a program with threads, those with few preemptions and unusual inputs first (after Musuvathi and
// Qadeer, PLDI 2007). A run stops where it meets a state that another has been in, so spinning and waiting end. If no
// state is left, and no input has had more values than were tried, that is a proof.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <map>

#include "search/runs/trial.hpp"
#include "support/graph.hpp"

namespace cairn::search {

class Interleavings {
 public:
  explicit Interleavings(Trials& trials) : trials_(trials), coverage_(trials.executable.size(), false) { restart(); }

  /// Works for about so many steps, or until a run breaks the property.
  std::optional<Outcome> advance(uint64_t steps);

  bool is_idle() const { return !run_ && pending_.empty(); }
  /// Whether it may still become a proof.
  bool is_hopeful() const { return is_hopeful_; }
  bool is_complete() const { return is_hopeful_ && is_idle(); }
  size_t states() const { return states_.size(); }
  /// Why runs that have all ended well are no proof; or nothing.
  const std::string& shortfall() const { return shortfall_; }

 private:
  using Values = std::vector<int64_t>;
  /// A machine at a decision, from which later runs can start.
  using Station = std::shared_ptr<const machine::Interpreter>;

  /// The first inputs of an earlier run, and another value for the next.
  struct Turning {
    std::shared_ptr<const Values> values;
    size_t length = 0;
    int64_t value = 0;
    Station station;
    uint32_t state = kNone;  ///< the last one before
    bool is_spurious = false;
  };
  struct Run {
    machine::Interpreter machine;
    std::shared_ptr<Values> values;
    size_t given = 0;  ///< So many values are those of the turning.
    Turning last;      ///< where it has last been
    unsigned cost = 0;
    size_t first_spurious = SIZE_MAX;  ///< of the options of the decision that is under way
    size_t decisions = 0;
  };

  void restart();
  void begin();
  int64_t answer(Run& run, const Request& request);
  /// Tells whether the run goes on.
  bool pass_decision(Run& run);
  std::optional<Outcome> finish(const Run& run);
  void doubt(std::string reason);
  void check_for_cycles();

  Trials& trials_;
  machine::Coverage coverage_;
  std::shared_ptr<size_t> weight_ = std::make_shared<size_t>();  ///< of the stations that are kept
  std::map<unsigned, std::deque<Turning>> pending_;              ///< by their cost
  size_t planned_ = 0;
  absl::flat_hash_map<std::pair<uint64_t, uint64_t>, uint32_t> states_;
  Graph steps_;  ///< between the states, if the question is termination
  std::optional<Run> run_;
  bool is_fine_ = false;
  bool is_hopeful_ = true;
  std::string shortfall_;
};

}  // namespace cairn::search
