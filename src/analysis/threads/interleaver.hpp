// Explores a program with threads, by letting them take turns in each symbolic state.
//
// A turn is a *transaction* (Lipton, CACM 1975): steps that could as well come later, such as taking locks and accesses
// that no other thread contests; then one step that others can notice; and then steps that only touch the thread's own
// cells. Each run can be rearranged into whole transactions, so threads change turns only between them. A contested
// access is such a step, and a thread stops before it, so that a race shows as a state.
#pragma once

#include "analysis/threads/crowd.hpp"
#include "analysis/threads/instrumentation.hpp"
#include "analysis/threads/lessons.hpp"

namespace cairn::analysis {

class Interleaver : public Monitor {
 public:
  /// The subject is that of the instrumented program.
  Interleaver(const Instrumented& instrumented, const Subject& subject, Property property, Shapes& shapes,
              Precision precision, Lessons& lessons, Budget& budget);

  /// Works for about so many steps, and tells whether the fixed point is reached. Throws Alarm and Unlearned.
  bool run(uint64_t steps);
  Explorer& explorer() { return explorer_; }

  bool takes_moments() const override { return true; }
  void on_moment(State state, std::vector<State>& next) override;
  bool on_end(State& state, std::vector<State>& next) override;
  void on_checkpoint(State& state, Point point) override;
  void on_resume(State& state, Point point) override;
  bool on_call(const State& caller, Call& call) override;
  bool on_return(State& caller, const State& exit) override;

 private:
  /// What becomes of a state at a moment.
  enum class Next : uint8_t {
    executes,  ///< the instruction that follows
    goes_on,   ///< That has been carried out.
    rests,
    is_gone  ///< or replaced by its cases
  };
  struct Moment {
    State& state;
    Company& company;
    const program::Instruction& instruction;
    std::vector<State>& others;
  };
  /// Bytes that an instruction reads, writes or ends.
  struct Touch {
    Value address;
    Linear from;
    std::optional<Linear> to;
    bool writes = false;
    bool ends = false;
  };
  using Touches = absl::InlinedVector<Touch, 2>;
  /// All that a summarised function needs to know of its thread.
  struct Context {
    bool is_alone = false;
    bool is_private = false;
    bool holds_nothing = false;  ///< Nor does any other thread that is shown.
    AccessKind access;

    auto operator<=>(const Context&) const = default;
  };

  /// For a condition at this place of its block.
  struct Wait {
    Stretch place;
    uint32_t thread = kNone;
    std::map<LockName, bool> names;  ///< of the mutex. One in the same block has its distance as the offset.

    auto operator<=>(const Wait&) const = default;
  };

  // interleaver.cpp
  [[noreturn]] void raise(const State& state, std::string what, Alarm::Kind kind = Alarm::Kind::doubt) const;
  bool tracks_blocks() const { return property_ == Property::memsafety || property_ == Property::memcleanup; }
  /// Under SV-COMP's rules a race is harmless in itself, unless it is the question.
  bool forbids_races() const {
    return property_ == Property::no_data_race || program_.semantics.rules == program::Rules::c;
  }
  static Company company_of(const State& state);
  Value operand(const State& state, const Frame& frame, const program::Operand& operand) const;
  Value operand(const Moment& moment, size_t index) const {
    return operand(moment.state, moment.state.frames.back(), moment.instruction.operands[index]);
  }
  Next decide(Moment& moment);
  static Next allocate(Moment& moment);
  /// For a thread that may never come to the end of its transaction from here.
  Next stall(Moment& moment, Next otherwise) const;
  Next call(Moment& moment);
  /// What a fault that is certain means for the state.
  Next fail(const Moment& moment, std::string what) const;
  bool is_explicit(Moment& moment, const Value& address);
  void note_effect(Company& company);
  void drop_lost_handles(State& state) const;
  void give_turns(State state, std::vector<State>& next);
  void give_turn(State state, Company company, std::vector<State>& next);
  void make_checkpoint(State state);

  // interleaver_accesses.cpp
  Touches touches_of(const State& state, const Frame& frame, size_t first_local) const;
  BlockType type_of(const Object& cell) const;
  std::map<LockName, bool> names_of(const State& state, const Company& company,
                                    const std::vector<HeldLock>& locks) const;
  AccessKind kind_for(const State& state, const Company& company) const;
  bool is_contested(const State& state, const Touch& touch, AccessKind kind, const std::vector<HeldLock>& locks);
  void watch_external(const State& state, const Touch& touch, AccessKind kind);
  Next access(Moment& moment, const Touches& touches);
  void make_shared_access(Moment& moment, const Touch& touch, bool is_contested);
  void check_for_race(const Moment& moment, const Touch& touch) const;
  void end_locks_in(Moment& moment, uint32_t object) const;
  void check_locks_within(const Moment& moment, const Touch& touch) const;
  void keep_untyped(State& state, const program::Instruction& ret, const std::function<bool(uint32_t)>& is_own) const;
  void pass_in_summary(State state, std::vector<State>& next);

  // interleaver_flags.cpp
  std::optional<Flag> flag_at(const State& state, const Touch& touch) const;
  void give_up_flags(const Flag& written);
  Next write_flag(Moment& moment, const Touch& touch);
  void let_go_of_flags(const State& state, ThreadState& thread) const;

  // interleaver_misuse.cpp
  void note_lock_place(State& state, const Value& address, bool is_own);
  bool may_touch(LockPlaces& places, const State& state, const Touch& touch) const;
  void check_for_reading_of_lock(const State& state, const program::Instruction& instruction, const Touch& touch);
  void spoil_copied_locks(State& state, const program::Instruction& aftermath);
  void note_wait(const Moment& moment);

  // interleaver_operations.cpp
  Next synchronise(Moment& moment);
  static Next finish(Moment& moment, const Value& result = {});
  Next use_lock(Moment& moment);
  Next acquire(Moment& moment, const Value& address);
  /// Tells whether the thread has to rest first.
  bool note_single(Moment& moment, const Value& address);
  Value new_handle(State& state) const;
  uint32_t site_of_start(const Moment& moment);
  Next start(Moment& moment);
  bool set_anchors(Moment& moment, uint32_t site, const Value& argument);
  bool has_only_own_locals(const Moment& moment) const;
  void disband(const State& state, Company& company) const;
  Next end(Moment& moment);
  Next leave(Moment& moment);
  void note_claim_in_crowd(const State& state, bool is_own);
  Next claim(Moment& moment);
  Next join_crowd(Moment& moment);
  void end_locals(State& state, size_t first) const;

  // interleaver_rest.cpp
  void rest(State state, Company company);
  void forget_dead_variables(State& state, const Company& company) const;
  void hand_over(State& state, Company& company);
  void learn_anchors(const State& state, const Company& company, const Region& common);
  void thin_out(State& state, Company& company);
  void forget_what_others_own(State state, const Company& company);

  const Instrumented& instrumented_;
  const Subject& subject_;
  const program::Program& program_;
  Property property_;
  Shapes& shapes_;
  Precision precision_;
  Lessons& lessons_;
  Budget& budget_;
  Explorer explorer_{subject_, property_, shapes_, precision_, *this, budget_};
  Crowd crowd_{subject_, instrumented_.scheduler,
               shapes_,  precision_,
               budget_,  [this](State state) { make_checkpoint(std::move(state)); }};
  std::map<Context, uint32_t> context_numbers_;
  std::vector<Context> contexts_;
  std::map<CheckpointId, unsigned> resumptions_;
  std::map<BlockType, std::set<Wait>> waits_;
  bool crowd_detaches_itself_ = false;
  bool crowd_is_claimed_ = false;
};

}  // namespace cairn::analysis
