// Symbolic execution of a method.
//
// Blocks run in topological order, each for the states that reach it. States with the same permissions are joined at
// once. Others stay apart, which keeps their amounts simple, until there are too many or a loop begins. So the work
// is linear in the size of the method, however many conditionals it has.
#pragma once

#include "viper/evaluation/evaluator.hpp"
#include "viper/members/allocations.hpp"
#include "viper/members/control_flow.hpp"
#include "viper/members/state.hpp"

namespace cairn::viper {

class Executor {
 public:
  Executor(Reasoner& reasoner, const Member& method);

  /// Failures go to the reasoner.
  void verify();

 private:
  /// What a loop's body cannot touch, and its measure at the start of an iteration.
  struct Frame {
    Heap heap;
    Measure measure;
  };
  struct Refutation {
    const Node* statement = nullptr;
    bool refuted = false;
    bool at_limit = false;
  };

  // executor.cpp
  Context context(std::string_view id, const Place* place, bool checked = true);
  void declare_variables();
  void run_body();
  std::vector<State> gather(std::vector<State> states, size_t most);
  void run_block(uint32_t number);
  void follow_edge(uint32_t from, uint32_t to);
  void enter_loop(uint32_t number);
  void close_loop(uint32_t number);
  Reasoner::Watched watched();

  // statements.cpp
  void execute(const Node& statement);
  void assign(const Node& target, Term receiver, Term value, const Node& statement);
  TermList receivers(const Node& statement, const Context& context);

  void invoke(const Node& statement);
  void allocate(const Node& statement);
  void refute(const Node& statement);
  void package(const Node& statement);
  void run_script(const Node& statement);
  void branch_in_script(const Node& statement);
  Term fresh(const Node& variable);

  Reasoner& reasoner_;
  Theory& theory_;
  smt::Terms& terms_;
  const Member& method_;
  Evaluator evaluator_;
  Allocations allocations_;
  State state_;
  Heap old_;
  const Heap* left_ = nullptr;  ///< of the wand that is being packaged
  Descent descent_;
  JoinHistory joins_;
  std::optional<ControlFlow> flow_;
  std::vector<std::vector<State>> arrivals_;  ///< by block
  std::vector<Frame> frames_;                 ///< by loop
  std::vector<const Node*> variables_;
  std::set<std::string_view> used_labels_;
  std::vector<Refutation> refutations_;
};

}  // namespace cairn::viper
