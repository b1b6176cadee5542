// The search for faulty runs, by all its means, and what it has found.
#pragma once

#include <set>

#include "search/failure.hpp"
#include "search/inputs/enumeration.hpp"
#include "search/inputs/fuzzer.hpp"
#include "search/solving/path_solver.hpp"
#include "search/threads/interleavings.hpp"

namespace cairn::search {

class Search {
 public:
  Search(const machine::Executable& executable, Property property, Budget& budget, Excuses excuses = {})
      : trials_(executable, property, budget, std::move(excuses)),
        enumeration_(trials_),
        fuzzer_(trials_),
        solver_(trials_) {
    if (executable.program.has_threads()) interleavings_.emplace(trials_);
  }

  /// Searches for about so many steps, unless it finds a fault.
  void advance(uint64_t steps);
  /// Makes a run that a proof is suspicious of.
  void replay(const Script& script);

  /// A data race waits a while for a graver fault that it may lead to.
  bool has_fault() const;
  bool has_race() const { return std::ranges::count(found_, Violation::no_data_race, &Outcome::violation) > 0; }
  /// Searches a little longer, and gives up to ten faults at different places. The first needs no failing allocation,
  /// if any does not. There are none if the referee confirms none.
  std::vector<Failure> failures();

  /// Whether every run was made, and has ended well.
  bool is_exhaustive() const {
    return (interleavings_ ? interleavings_->is_complete() : enumeration_.is_complete()) && found_.empty() &&
           !is_disputed_;
  }
  /// Whether the program has shown no input yet, and its one run is not over.
  bool is_in_only_run() const { return enumeration_.is_hopeful() && enumeration_.is_in_first_run(); }
  /// Whether more steps are likely to show something new.
  bool is_promising() const;
  /// The step of the budget at which a random run has last shown something new.
  uint64_t last_discovery() const { return fuzzer_.last_discovery(); }

  const Trials& trials() const { return trials_; }
  const Enumeration& enumeration() const { return enumeration_; }
  /// Takes the enumeration's place in a program with threads.
  const Interleavings& interleavings() const {
    return interleavings_.value();
  }  // NOLINT(bugprone-unchecked-optional-access)
  /// Whether the referee has denied a fault.
  bool is_disputed() const { return is_disputed_; }

 private:
  void note(Outcome outcome);
  void fuzz(uint64_t steps, bool until_fault, bool with_failures);
  void advance_threads(Interleavings& interleavings, uint64_t steps);
  void solve(uint64_t steps);

  Trials trials_;
  Enumeration enumeration_;
  std::optional<Interleavings> interleavings_;
  Fuzzer fuzzer_;
  PathSolver solver_;
  std::vector<bool> studied_;  ///< for each run of the fuzzer
  int64_t solving_credit_ = 0;
  bool has_z3_ = true;
  std::vector<Outcome> found_;
  uint64_t spent_ = 0;
  uint64_t spent_with_race_ = 0;
  bool is_disputed_ = false;
};

}  // namespace cairn::search
