// What each instruction does to a symbolic state. Cells are unfolded when they are touched.
#pragma once

#include <string>

#include "analysis/local_heap.hpp"
#include "analysis/subject.hpp"
#include "analysis/trace.hpp"
#include "support/budget.hpp"

namespace cairn::analysis {

/// Thrown where a state may break the property, or goes beyond what can be modelled.
struct Alarm {
  enum class Kind : uint8_t {
    doubt,
    leak,
    endless,
    foreign,     ///< A summarised function needs a part of the heap that was left with its caller.
    unsupported  ///< No precision will help.
  };

  Kind kind = Kind::doubt;
  std::string what;
  program::Place place;
  uint32_t trace = kNone;
  uint32_t callee = kNone;
};

Alarm alarm_at(const program::Program& program, const State& state, Alarm::Kind kind, std::string what);

/// With its position.
std::string to_text(const program::Program& program, const Alarm& alarm);

/// Why the executor hands a state back.
enum class Stop : uint8_t {
  none,
  replaced,  ///< by its cases
  loop_head,
  join,
  observe,
  call,      ///< of a recursive function, which is to be summarised
  returned,  ///< from the function that is being summarised
  left,      ///< the loop or call that is watched
  ended      ///< at an instruction that ends the run
};

/// Takes over a state at each `observe`, and at the end of its run. It may raise an Alarm.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void observe(State state, std::vector<State>& next) = 0;
  virtual void finish(State state, std::vector<State>& next) = 0;
  /// Prepares the entry of a call that is to be summarised, and tells whether the call's moments are observed.
  virtual bool enter(const State& caller, Call& call) = 0;
};

/// In place of a number of visits: each instruction that writes has one visit to each cell, as a bit of `visits`.
inline constexpr uint8_t kVisitsByWrite = UINT8_MAX;

struct Watch {
  const program::Loop* loop = nullptr;
  uint32_t recursion = kNone;    ///< watched in place of a loop
  uint8_t visits = 0;            ///< how many visits to a cell count as progress
  std::optional<int64_t> input;  ///< what every input is, as far as its bounds allow
  Observer* observer = nullptr;
  bool keeps_garbage = false;
};

class Executor {
 public:
  /// With no domain nothing is ever folded, and recursive calls are made like others.
  Executor(const Subject& subject, Domain* domain, bool sites, Watch watch, Traces& traces, Budget& budget)
      : subject_(subject),
        program_(subject.program),
        domain_(domain),
        sites_(sites),
        watch_(watch),
        traces_(traces),
        budget_(budget) {}

  /// Carries out one instruction at least. Other cases of the state go to `forks`.
  Stop run(State& state, std::vector<State>& forks);

  /// For a state at a call: the function, and the values of the arguments.
  uint32_t callee(State& state);
  std::vector<Value> arguments(State& state, uint32_t function);
  /// Ends the call at which the state stands.
  void deliver(State& state, std::vector<Value> results) const;

  /// Whether cases were left out, which only happens with no domain.
  bool sampled() const { return sampled_; }

 private:
  static constexpr uint64_t kMaxCases = 256;

  /// The place of an access, once its cell is explicit.
  struct Access {
    const Fields* fields;
    Object* cell;  ///< null for what never changes
    uint32_t offset;
  };

  [[noreturn]] void raise(Alarm::Kind kind, std::string what) const;
  const program::Instruction& current() const { return instruction_at(program_, state_->place()); }
  Value value(const program::Operand& operand);
  Value operand(size_t index) { return value(current().operands[index]); }
  Value chosen(const Range& range, program::Choice choice = program::Choice::garbage);
  void finish(State& state, Value result) const;

  Stop step(const program::Instruction& instruction);
  Stop jump(uint32_t target);
  Stop call();
  Stop leave_function();

  // executor_integers.cpp
  void narrow(State& state, const Value& integer, const Range& range);
  std::optional<int64_t> number(const Value& integer, const char* role);
  Stop calculate(const program::Instruction& instruction);
  std::optional<Value> calculate_address(const program::Instruction& instruction, Value a, Value b) const;
  Stop convert(const program::Instruction& instruction);
  template <class Then>
  Stop decide(program::Op op, Value a, Value b, const Then& then);
  std::optional<bool> compare_addresses(program::Op op, const Value& a, const Value& b) const;
  Stop compare(const program::Instruction& instruction);
  Stop branch(const program::Instruction& instruction);

  // executor_memory.cpp
  bool exposed(const Value& address);
  Access access(const Value& address, int64_t offset, uint64_t size, bool writing);
  Object& heap_cell(const Value& address);
  bool counts_visits() const;
  void visit(Object& cell, bool writing);
  Value read(const Access& place, unsigned bits);
  Stop load(const program::Instruction& instruction);
  Stop store(const program::Instruction& instruction);
  Stop allocate(const program::Instruction& instruction);
  Stop release();
  Stop free();
  Stop transfer(program::Op op);
  Stop probe(const program::Instruction& instruction);
  Stop scan(const program::Instruction& instruction);
  Stop compare_bytes(const program::Instruction& instruction);
  Stop other(const program::Instruction& instruction);
  Stop inspect(const program::Instruction& instruction);

  const Subject& subject_;
  const program::Program& program_;
  Domain* domain_;
  bool sites_;
  Watch watch_;
  Traces& traces_;
  Budget& budget_;
  State* state_ = nullptr;
  std::vector<State>* forks_ = nullptr;
  bool sampled_ = false;
};

}  // namespace cairn::analysis
