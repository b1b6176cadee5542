// Decides whether a part of live memory satisfies a formula, and finds values for the variables that have none.
//
// It is resolution as in Prolog: a call tries its rules in order, and a failure returns to the latest choice. A cell
// reads its fields from the program's bytes and claims those, which makes `*` separate. Unlike `match`, it copies
// nothing, so it pays only for the cells that the formula describes, and it can give strings and buffers their meaning
// in C.
#pragma once

#include <deque>

#include "monitor/contracts/bindings.hpp"
#include "monitor/contracts/claims.hpp"
#include "monitor/contracts/live_memory.hpp"
#include "monitor/contracts/plan.hpp"

namespace cairn::monitor {

/// Memory that a formula owns and has not borrowed.
struct Possession {
  uintptr_t address = 0;
  size_t size = 0;
};

struct LiveQuestion {
  const Formula* formula = nullptr;
  std::vector<Binding> arguments;  ///< one for each free variable
  /// A match is preferred that describes each of these which is still a block from `malloc`.
  std::span<const Possession> to_account_for;
};

struct LiveAnswer {
  enum class Verdict : uint8_t { holds, fails, undecided };
  Verdict verdict = Verdict::fails;
  uint64_t steps = 0;
  // If it holds.
  std::vector<Binding> arguments;
  std::vector<Possession> possessions;
  uintptr_t left_out = 0;  ///< a block that no match accounts for
};

class LiveMatcher {
 public:
  LiveMatcher(const Vocabulary& vocabulary, LiveMemory& memory);

  /// The vocabulary is prepared for the formula.
  LiveAnswer match(const LiveQuestion& question);
  /// Why the question that was matched last did not hold. Memory has not changed since.
  std::string reason(const LiveQuestion& question);

 private:
  /// The later, the more an obstacle tells. One that has left the answer open tells most.
  enum class Weight : uint8_t { guard, null, condition, memory, doubt };

  /// A rule that is being matched.
  struct Frame {
    const Formula* rule;
    const Plan* plan;
    RuleRef name;
    uint32_t first;   ///< of its variables in `variables_`
    uint32_t caller;  ///< the frame that goes on afterwards
    uint32_t resume;  ///< and its step
    bool is_borrowed;
  };
  /// A step that has another alternative, and the state before it.
  struct Choice {
    uint32_t frame;
    uint32_t step;
    uint32_t alternative;
    uint32_t frames;
    uint32_t variables;
    uint32_t possessions;
    uint32_t depth;
    uint32_t open_ends;
    size_t claims;
    Bindings::Mark bindings;
  };
  /// The addresses at which a cell is tried to which no known pointer leads.
  struct Candidates {
    std::vector<uintptr_t> addresses;
    bool has_all = false;
  };
  struct Access {
    bool is_borrowed = false;
    bool is_shared = false;
  };

  // The search.
  LiveAnswer run(const LiveQuestion& question);
  bool search(const LiveQuestion& question, LiveAnswer& answer);
  bool accept(const LiveQuestion& question, LiveAnswer& answer);
  bool perform(const PlanStep& step, uint32_t alternative);
  void leave_choice(uint32_t alternative);
  bool is_true(const Constraint& condition);
  bool test(const Constraint& condition);
  bool enter(const Call& call, uint32_t alternative);
  const Plan& plan_of(RuleRef rule, uint64_t known);
  uint32_t binding_of(Var variable) const { return variables_[frames_[frame_].first + variable]; }
  const Binding& value_of(Var variable) const { return bindings_[binding_of(variable)]; }
  uintptr_t address_in(Var variable) const { return static_cast<uintptr_t>(value_of(variable).value); }

  // Structs (live_cells.cpp).
  bool match_cell(const PlanStep& step, uint32_t alternative);
  bool match_struct(const PointsTo& cell, const Vars& examined);
  bool match_address(const FieldAddress& address);
  bool match_field(const PointsTo& cell, Var variable, const Slot& field, uintptr_t address);
  const Placement* placement_for(RecordId record, Var variable);
  bool guess_source(const PointsTo& cell, uint32_t alternative);
  std::vector<uintptr_t> cells_near_arguments(const RecordMeaning& meaning);

  // Bytes (live_bytes.cpp).
  bool match_bytes(const Call& call, const PredicateMeaning& meaning);
  bool match_string(Var start, Var size, Access access);
  bool match_buffer(Var start, size_t offset, Var size, Access access);
  bool match_bits(const Call& call, Access access);
  bool match_zero(Var start, size_t offset, Var size, Var place);
  bool match_tail(const Call& call, Access access);
  bool match_callback(Var function);
  bool match_block(const PointsTo& cell, const Vars& examined);
  bool match_element(const PointsTo& cell, const Vars& examined);
  /// Nothing, with the obstacle noted, unless the monitor sees so many bytes at that offset from the pointer.
  std::optional<Extent> reach(Var pointer, size_t offset, Number bytes);
  bool claim(Var pointer, size_t offset, size_t bytes, const Extent& extent, Access access);

  // Explanations. The first run finds out which obstacle tells most, and the second puts that one into words.
  template <class Words>
  bool fail(Weight weight, const Words& words) {
    if (++obstacles_ == explained_) reason_ = words();
    const std::pair rank(weight == Weight::doubt ? kNone : depth_, weight);
    if (rank >= best_rank_) best_rank_ = rank, best_obstacle_ = obstacles_;
    return false;
  }
  std::string rule_text() const;
  /// `next is 0x5610`.
  std::string value_text(Var variable) const;
  std::string condition_text(const Constraint& condition) const;

  const Vocabulary& vocabulary_;
  const Definitions& definitions_;
  LiveMemory& memory_;
  /// For each rule of each predicate, by the parameters that are known.
  std::vector<std::vector<std::vector<std::pair<uint64_t, const Plan*>>>> plans_of_rules_;
  std::deque<Plan> plans_;
  std::map<std::pair<const Formula*, uint64_t>, Plan> plans_of_questions_;

  Budget budget_;
  Bindings bindings_;
  Claims claims_;
  std::vector<Frame> frames_;
  std::vector<uint32_t> variables_;  ///< the numbers of their bindings
  std::vector<Choice> choices_;
  std::vector<Possession> possessions_;
  std::map<RecordId, Candidates> candidates_;
  uint32_t argument_count_ = 0;
  uint32_t frame_ = 0;
  uint32_t step_ = 0;
  uint32_t depth_ = 0;      ///< the number of claims
  uint32_t open_ends_ = 0;  ///< the calls of `other_blocks`
  uint64_t step_limit_ = 0;

  uint64_t obstacles_ = 0;
  uint64_t best_obstacle_ = 0;
  std::pair<uint32_t, Weight> best_rank_;
  uint64_t explained_ = 0;
  std::string reason_;
};

}  // namespace cairn::monitor
