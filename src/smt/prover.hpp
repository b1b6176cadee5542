// Asks Z3 whether a goal follows from a path. Quantifiers are instantiated by their patterns only, and limits count
// steps, so answers repeat. Z3 is opened at the first question, and learns of facts and axioms only when one is asked.
#pragma once

#include <memory>

#include "smt/path.hpp"
#include "support/budget.hpp"

namespace cairn::smt {

class Prover {
 public:
  static constexpr uint32_t kNoLimit = UINT32_MAX;

  struct Question {
    Term goal;
    uint32_t steps;
    TermList switches;  ///< Boolean constants that are taken to be true
    TermList watched;   ///< terms whose values are wanted if the goal is not proved
  };
  enum class Outcome : uint8_t { proved, not_proved, limit };
  struct Answer {
    Outcome outcome = Outcome::not_proved;
    std::vector<uint32_t> needed;     ///< the positions of the switches that the proof used
    std::vector<std::string> values;  ///< of the watched terms; none if Z3 has no candidate
  };

  explicit Prover(const Terms& terms);
  Prover(const Prover&) = delete;
  ~Prover();

  Answer ask(const Path& path, const Question& question, Budget& budget);
  /// Must be called before a question about another Path object.
  void forget_path();
  uint64_t questions() const { return questions_; }

 private:
  class Session;

  const Terms& terms_;
  std::unique_ptr<Session> session_;
  uint64_t questions_ = 0;
};

}  // namespace cairn::smt
