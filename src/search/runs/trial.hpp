// Single runs, each judged against a property.
#pragma once

#include <memory>
#include <optional>
#include <set>

#include "search/property.hpp"
#include "search/script.hpp"

namespace cairn::search {

struct Outcome {
  Violation violation = Violation::none;
  /// Tells faults apart: where the run ends or, for a block that is lost or left, where that was allocated.
  program::Place mark;
  std::vector<Input> inputs;
  machine::Layout layout = machine::Layout::spaced;
  uint64_t steps = 0;
  machine::Ending ending = machine::Ending::running;
  bool depends_on_addresses = false;
  std::shared_ptr<const machine::Interpreter> station;  ///< A long run may have been kept some way before its end.

  bool needs_failed_allocation() const { return std::ranges::any_of(inputs, is_failed_allocation); }
};

/// Faults that are known already, each with its `mark`. A run goes on past such a loss, and just ends at another fault.
using Excuses = std::set<std::pair<Violation, program::Place>>;

/// The violation that the end of a run is, whatever has been lost before.
Violation violation_at_end(const machine::Interpreter& machine, const program::Program& program, Property property);

/// With its position.
std::string obstacle_of(const program::Program& program, const machine::Interpreter& machine);

class Trials {
 public:
  Trials(const machine::Executable& runnable, Property question, Budget& shared, Excuses known = {});

  /// Afterwards, coverage() is that of this run.
  Outcome run(Chooser chooser, machine::Layout layout, uint64_t max_steps);
  Outcome run(const Script& script, uint64_t max_steps) { return run(following(script), script.layout, max_steps); }
  /// For a run that someone else has made.
  Outcome judge(const machine::Interpreter& machine, std::vector<Input> inputs, machine::Layout layout);
  /// What, beside its inputs, could have made the run go another way; or nothing.
  std::string dependence_of(const machine::Interpreter& machine) const;
  void note_coverage(const machine::Coverage& coverage);

  const machine::Coverage& coverage() const { return coverage_; }
  bool has_taken(program::Place branch, bool outcome) const {
    return (outcomes_seen_[executable.number_of(branch)] & (outcome ? 2U : 1U)) != 0;
  }
  /// For each instruction, whether some run has been seen to pass it.
  std::vector<bool> reached() const;

  void note_error() { meets_error_ = true; }
  bool meets_error() const { return meets_error_; }
  bool passes_assumptions() const { return passes_assumptions_; }
  /// What stopped a run without breaking the property, such as undefined behaviour of another kind; or nothing.
  const std::string& obstacle() const { return obstacle_; }
  /// Whether that obstacle is a fault of the program, so that no proof can be found.
  bool misbehaves() const { return misbehaves_; }

  const machine::Executable& executable;
  const Property property;
  Budget& budget;
  const Excuses excuses;  ///< If there are any, runs prove nothing.

 private:
  void judge_race(const machine::Interpreter& machine, const machine::Race& race, Outcome& outcome);
  void note_obstacle(const machine::Interpreter& machine, const Outcome& outcome);

  std::array<std::optional<machine::Interpreter>, 3> machines_;  ///< by layout
  machine::Coverage coverage_;
  std::vector<uint8_t> outcomes_seen_;  ///< of each branch, as bits
  bool meets_error_ = false;
  bool passes_assumptions_ = false;
  bool misbehaves_ = false;
  std::string obstacle_;
};

}  // namespace cairn::search
