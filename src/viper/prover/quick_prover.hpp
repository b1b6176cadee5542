// A small prover for the many easy questions, so that Z3 gets only the hard ones and often is not opened at all.
//
// It has congruence, instances by patterns and linear arithmetic, and it splits cases. Z3 splits on whatever it was
// told first, and in a program with many axioms it spends most of its time there. This search starts from the goal,
// as Simplify's does (Detlefs, Nelson and Saxe, JACM 2005), skips the second case of a split that the first did not
// need, and soon gives up. It only ever says that a goal is proved.
#pragma once

#include "smt/mirror.hpp"
#include "support/budget.hpp"
#include "viper/prover/instances.hpp"

namespace cairn::viper {

class QuickProver : public smt::Mirror {
 public:
  explicit QuickProver(const smt::Terms& terms) : Mirror(terms), instances_(terms, graph_) {}

  static constexpr size_t kMostAssumptions = 24;
  /// A step takes some 10 ns. Z3 needs about as long for a question that is just too hard for these.
  static constexpr uint64_t kStepsForSearch = 60'000;

  /// If it finds a proof: a bit for each of the assumptions that the proof may have used.
  std::optional<Reasons> prove(const smt::Path& path, smt::Term goal, smt::TermSpan assumptions, Budget& budget,
                               uint64_t most_steps = kStepsForSearch);

 private:
  struct Scope {
    EGraph::Mark graph;
    Instances::Mark instances;
    size_t open;  ///< formulas
  };
  /// How far the formulas that may need a decision have been looked through.
  struct Cursor {
    std::array<size_t, 6> seen;  ///< in each tier
    size_t numeric;
  };

  void tell(smt::Term formula) override;
  void push() override;
  void pop(uint32_t scopes) override;

  void open_scope();
  uint64_t steps() const { return steps_ + instances_.steps(); }
  std::optional<Reasons> refute(Cursor cursor, unsigned depth);
  std::optional<Literal> next_decision(Cursor& cursor);
  std::optional<Literal> decision_for(uint32_t formula) const;

  EGraph graph_;
  Instances instances_;
  std::vector<Scope> scopes_;
  size_t open_before_goal_ = 0;
  uint64_t steps_ = 0;
  uint64_t step_limit_ = 0;
};

}  // namespace cairn::viper
