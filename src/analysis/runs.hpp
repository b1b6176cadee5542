// Concrete runs: the replay of a suspicious path, and random tests.
#pragma once

#include <random>

#include "analysis/result.hpp"
#include "analysis/subject.hpp"
#include "support/budget.hpp"

namespace cairn::analysis {

/// Seeded, so that answers repeat. Each run leans each place of input towards 0 or away from it, because inputs mostly
/// steer loops and branches; other values are near the program's literals.
class RandomInputs {
 public:
  explicit RandomInputs(const Subject& subject) : subject_(subject) {}

  /// The chooser of a new run.
  program::Chooser next();

 private:
  const Subject& subject_;
  std::mt19937_64 random_{1};  // NOLINT(bugprone-random-generator-seed)
};

/// Hands out the values, and then zeros.
program::Chooser scripted(std::vector<int64_t> values);

/// Adds each of the chooser's values to `inputs`. Both must outlive it.
program::Chooser recording(const program::Chooser& chooser, std::vector<Input>& inputs);

program::Interpreter machine_after(const Subject& subject, const std::vector<Input>& inputs, uint64_t steps);

/// What has stopped the machine, with its position.
std::string obstacle_of(const Subject& subject, const program::Interpreter& machine);

/// Repeats so many steps of a run, and notes where it stands and how it came there.
Failure retrace(const Subject& subject, const std::vector<Input>& inputs, uint64_t steps);

class Runs {
 public:
  Runs(const Subject& subject, Property property, Budget& budget)
      : subject_(subject), property_(property), budget_(budget), random_(subject) {}

  std::optional<Failure> replay(std::vector<int64_t> inputs);
  /// Random runs, of about so many steps in all. A failure is made short.
  std::optional<Failure> test(uint64_t steps);

  /// Whether a run has ended well without any input, so that there is no other.
  bool exhausted() const { return exhausted_; }
  bool meets_error() const { return meets_error_; }
  /// What stopped a run without breaking the property, such as undefined behaviour of another kind; or nothing.
  const std::string& obstacle() const { return obstacle_; }
  /// Whether that obstacle is a fault of the program, so that no proof can be found.
  bool misbehaves() const { return misbehaves_; }

 private:
  struct Outcome {
    std::string violation;
    std::vector<Input> inputs;
    uint64_t steps = 0;
  };

  Outcome run(const program::Chooser& chooser, uint64_t max_steps);
  Outcome shortened(Outcome outcome);
  Failure describe(Outcome outcome);

  const Subject& subject_;
  Property property_;
  Budget& budget_;
  RandomInputs random_;
  bool exhausted_ = false;
  bool meets_error_ = false;
  bool misbehaves_ = false;
  std::string obstacle_;
};

}  // namespace cairn::analysis
