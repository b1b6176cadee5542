// Concrete runs as words: one that ends repeats its last letter, and one that returns to a state repeats its cycle.
// One that crashes or takes too long may go on in any way, so it refutes only if its beginning is enough.
#pragma once

#include <deque>
#include <set>

#include "analysis/safety/result.hpp"
#include "analysis/staging/staged_program.hpp"
#include "analysis/state/subject.hpp"
#include "search/explaining/account.hpp"
#include "search/inputs/random_inputs.hpp"

namespace cairn::analysis {

class Lassos {
 public:
  Lassos(const StagedProgram& staged, const Subject& subject, const ltl::Formula& formula, Budget& budget)
      : staged_(staged), subject_(subject), formula_(formula), budget_(budget), random_(subject.program) {}

  /// Runs on small inputs first, and then on random ones, for about so many steps. Returns one that breaks the formula.
  std::optional<Failure> search(uint64_t steps);
  std::optional<Failure> replay(const search::Script& script);

  /// Whether a run that was seen breaks another formula over the same atoms.
  bool refutes(const ltl::Formula& other) const;
  /// What stopped a run that was being observed, if anything did.
  const std::string& obstacle() const { return obstacle_; }
  bool misbehaves() const { return misbehaves_; }

 private:
  static constexpr size_t kWordsKept = 200;

  /// Whether the watched call may break an assumption, so that a run counts only if it is followed to its end.
  bool has_assumptions() const;
  /// Makes a run, and describes it in `failure` whether it fails or not.
  bool breaks_formula(const machine::Chooser& chooser, uint64_t max_steps, Failure& failure);

  const StagedProgram& staged_;
  const Subject& subject_;
  const ltl::Formula& formula_;
  Budget& budget_;
  search::RandomInputs random_;
  std::deque<std::vector<int64_t>> prefixes_{{}};  ///< each stands for itself followed by the usual inputs
  std::set<std::pair<std::vector<ltl::Valuation>, size_t>> words_;
  std::string obstacle_;
  bool misbehaves_ = false;
};

}  // namespace cairn::analysis
