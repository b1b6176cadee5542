// Makes every run of a program that has few: one without input, or one whose inputs have few values each, such as
// whether an allocation fails. Runs with fewer unusual inputs come first. If all of them end well and none depends on
// anything but its inputs, that is a proof.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <deque>

#include "search/runs/trial.hpp"

namespace cairn::search {

class Enumeration {
 public:
  explicit Enumeration(Trials& trials) : trials_(trials), coverage_(trials.executable.size(), false) {}

  /// Works for about so many steps, or until a run breaks the property. A long run goes on in the next turn.
  std::optional<Outcome> advance(uint64_t steps);

  /// Whether it may still become a proof.
  bool is_hopeful() const { return hopeful_ && !is_spoilt_; }
  bool is_complete() const { return is_hopeful() && !machine_ && pending_.empty(); }
  /// Whether it is still in its first run.
  bool is_in_first_run() const { return runs_ == 0; }
  size_t runs() const { return runs_; }
  /// Why runs that have all ended well are no proof; or nothing.
  const std::string& shortfall() const { return shortfall_; }

 private:
  /// The first inputs of an earlier run, and another value for the next.
  struct Turning {
    std::shared_ptr<const std::vector<int64_t>> values;
    size_t length = 0;
    int64_t value = 0;
  };

  void begin();
  void keep_station();
  Outcome judge();
  bool is_liberty(const Input& input) const;
  std::string supposition_of(const Input& liberty) const;
  void check_end();
  void branch_out();

  Trials& trials_;
  machine::Coverage coverage_;
  std::deque<Turning> pending_{{}};
  absl::flat_hash_set<uint64_t> turned_;  ///< the hashes of the inputs after which all values are planned
  std::optional<machine::Interpreter> machine_;
  std::vector<Input> inputs_;
  size_t inputs_seen_ = 0;
  std::array<std::shared_ptr<const machine::Interpreter>, 2> stations_;  ///< of this run, the later one last
  uint64_t next_station_ = 0;
  size_t runs_ = 0;
  bool hopeful_ = true;
  bool is_spoilt_ = false;  ///< by a run that breaks the property
  std::string shortfall_;
};

}  // namespace cairn::search
