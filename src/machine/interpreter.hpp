// Runs a program on concrete inputs. Every `false` of the analysis is a run of this machine.
//
// step() carries out any instruction in the general way. run() has a quick loop for the usual cases of the usual
// instructions (interpreter_quick.cpp), and leaves the others to step().
#pragma once

#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "machine/coverage.hpp"
#include "machine/executable.hpp"
#include "machine/memory.hpp"
#include "machine/order_watch.hpp"
#include "machine/register_stack.hpp"
#include "machine/testimony.hpp"
#include "machine/threads/threads.hpp"
#include "machine/world.hpp"
#include "support/budget.hpp"

namespace cairn::machine {

enum class Ending : uint8_t {
  running,
  exited,
  cut,
  deadlock,
  error,
  invalid_deref,
  invalid_free,
  invalid_call,
  uninitialised,  ///< only if that is the question
  overflow,       ///< likewise
  undefined,      ///< other arithmetic that C leaves undefined
  inconclusive    ///< The run depends on something that is not modelled.
};

inline bool is_finished(Ending ending) { return ending == Ending::exited || ending == Ending::error; }
inline bool is_memory_fault(Ending ending) { return ending >= Ending::invalid_deref && ending <= Ending::invalid_call; }

/// What, beside its inputs, could have made a run go another way.
struct Dependence {
  bool on_addresses = false;
  bool on_garbage = false;
  bool on_conversion = false;  ///< of a real that does not fit an integer
  program::Place
      on_magnitude;  ///< the first place that relies on more than the sign of a result of `strcmp` or its kin
};

class Interpreter {
 public:
  using Frame = CallFrame;

  Interpreter(const Executable& executable, Chooser chooser, Layout layout = Layout::spaced);
  /// Begins a new run, with the same layout.
  void restart(Chooser chooser);
  /// A copy that only goes on with the run, and takes no liberties. Nothing if this one has taken some.
  std::optional<Interpreter> fork() const;
  void take_inputs_from(Chooser chooser) { chooser_ = std::move(chooser); }
  /// Both must outlive the run. A testimony begins at this moment.
  void report_to(Coverage* coverage) { coverage_ = coverage; }
  void testify(Testimony& testimony);
  /// From now on, each `liberty` is a choice. So is which of a few blocks lies before which, and which literals share
  /// their bytes, and that is no dependence on addresses. A run that answers one of these with 1 may be one that no
  /// machine makes. Such a request has the place of the `liberty`, or of a comparison.
  void take_liberties() { liberties_ = Liberties(); }

  /// Carries out one instruction, and tells whether the run goes on. A run ends at the instruction that ends it.
  bool step();
  /// The same until steps() has come to `end` or, with `to_decision`, the next step is a decision.
  bool run(uint64_t end, Budget& budget, bool to_decision = false);
  uint64_t steps() const { return steps_; }
  /// How many inputs it has asked for.
  size_t requests() const { return requests_; }

  /// The work since this was last asked, in steps of a budget: large accesses count for more.
  uint64_t take_effort() { return 1 + std::exchange(effort_, 0); }

  Ending ending() const { return ending_; }
  /// What went wrong, in the user's terms, and the block concerned or kNone.
  const std::string& problem() const { return problem_; }
  uint32_t culprit() const { return culprit_; }
  /// The first places at which signed arithmetic has wrapped.
  const std::vector<program::Place>& overflows() const { return overflows_; }

  const Dependence& dependence() const { return dependence_; }
  const OrderWatch& orders() const { return orders_; }
  const World& world() const { return world_; }

  /// Null unless the program has threads. The frames and locals below are those of the one that is running.
  const Threads* threads() const { return threads_ ? &*threads_ : nullptr; }
  /// Whether the next step carries out no instruction, and only decides which thread runs next.
  bool is_deciding() const { return threads_ && has_decision_ahead(); }
  /// Of that decision.
  Threads::Options options();
  /// With threads, in place of take_liberties(): each `liberty` is a choice.
  void offer_liberties() { threads_->offers_liberties = true; }

  program::Place place() const { return frames_.back().place; }
  /// The innermost frame of the program's own code, or of the start.
  const Frame& own_frame() const;
  /// The function of the library that this frame has called and that is running, or kNone.
  uint32_t library_callee() const;
  const std::vector<Frame>& frames() const { return frames_; }
  const std::vector<uint32_t>& locals() const { return locals_; }
  const Memory& memory() const { return memory_; }
  Word register_of(const Frame& frame, uint32_t reg) const { return registers_[frame.first_register + reg].plain(); }
  /// Of an operand of the next instruction.
  Word peek(const program::Operand& operand) const {
    return operand.is_register() ? register_of(frames_.back(), operand.index) : memory_.address_of(operand);
  }

  /// What the live registers hold, and on request the dead ones that are variables or extra arguments.
  std::vector<Word> held_values(bool dead_variables) const;

  /// The heap blocks that are allocated and to which no pointer leads, the oldest first. With `perhaps`, also those of
  /// which only the bits of the address or a part of a pointer may be left.
  std::vector<uint32_t> lost_blocks(bool perhaps = false) const;
  std::vector<uint32_t> allocated_blocks() const;

  /// Equal for two moments exactly if what can still matter is the same, up to the names of blocks.
  std::vector<int64_t> fingerprint() const;

 private:
  struct Stop {};
  struct Liberties {
    std::map<std::pair<uint64_t, uint64_t>, bool> reversals;          ///< by when the two blocks were born
    std::map<std::tuple<uint32_t, uint32_t, int64_t>, bool> mergers;  ///< by the two literals and their distance
    std::vector<int64_t> before_fleeting;                             ///< the state, if the last such one was taken
    size_t requests = 0;
    bool is_any_taken = false;
  };

  static constexpr size_t kMostRegisters = size_t{1} << 23U;

  [[noreturn]] void stop(Ending ending, std::string problem = "", uint32_t culprit = kNone);
  void execute(const program::Instruction& instruction);
  Word evaluate(const program::Instruction& instruction);
  Word& register_at(uint32_t reg) { return registers_[frames_.back().first_register + reg]; }
  Word value(const program::Operand& operand);
  int64_t choose(program::Choice choice, int64_t low, int64_t high);
  bool choose_liberty();
  bool liberty(const program::Instruction& instruction);
  Word answered(int64_t answer);
  Word call_system(const program::Instruction& instruction);
  void call(const program::Instruction& instruction);
  void return_from(const program::Instruction& instruction);
  void leave_frame();
  void unwind(const program::Instruction& instruction);

  void add_held_values(const std::vector<Frame>& frames, const RegisterStack& registers, bool dead_variables,
                       std::vector<Word>& values, bool plain = true) const;

  // threads/interpreter_scheduling.cpp
  void step_among_threads();
  bool has_decision_ahead() const;
  bool touches_shared_memory(const program::Instruction& instruction) const;
  Lock lock_of(const program::Instruction& instruction) const;
  void note_what_is_awaited();
  void decide();
  void add_values_of_threads(bool dead_variables, std::vector<Word>& values) const;
  std::vector<int64_t> fingerprint_of_threads() const;

  // threads/interpreter_threads.cpp
  Word synchronise(const program::Instruction& instruction);
  Word manage_thread(const program::Instruction& instruction);
  void start_thread(const program::Instruction& instruction);
  void end_thread(Word result);
  Thread& claim_thread(const program::Instruction& instruction);
  Word use_lock(const program::Instruction& instruction);
  void use_home(const program::Instruction& instruction);
  Word use_lock_word(const program::Instruction& instruction);
  void enlist(Word condition, Word mutex);
  void notify(Word condition, bool all);
  void watch_overwriting(Word address, uint64_t length);
  void watch_access(uint32_t block, uint64_t offset, uint64_t length, bool writing, bool frees = false);
  void watch_system_call();
  void watch_end_of(uint32_t block);

  // interpreter_values.cpp
  /// A pointer, a fragment or a sign as its bits, on which the run then depends.
  Word numeric(Word word);
  /// A word that steers the run, as `what`.
  Word decisive(Word word, const char* what);
  int64_t integer(const program::Operand& operand, const char* what);
  uint64_t length(const program::Operand& operand);
  void overflow();
  Word arithmetic(const program::Instruction& instruction, Word a, Word b);
  Word integer_arithmetic(const program::Instruction& instruction, Word a, Word b);
  Word comparison(program::Op op, Word a, Word b);
  std::optional<bool> lies_before(Word a, Word b);
  bool are_merged(Word a, Word b);
  Word conversion(const program::Instruction& instruction, Word a);
  Word element(const program::Instruction& instruction);
  void check_index(const program::Instruction& instruction);
  void check_disjoint(const program::Instruction& instruction);
  void compute(const program::Instruction& instruction);

  // interpreter_memory.cpp
  Word pointer(Word word);
  Word accessed(Word address, int64_t offset, uint64_t length, bool writing);
  void check_member(Word address, uint64_t length, bool writing);
  void define(Word address, unsigned bits, int64_t number);
  Word load(Word address, unsigned bits);
  void store(const program::Instruction& instruction);
  Word create(const program::Instruction& instruction);
  void release(const program::Instruction& instruction);
  uint32_t heap_block(Word address, program::Role role);
  void end_block(uint32_t block);
  void transfer(const program::Instruction& instruction);
  void probe(const program::Instruction& instruction);
  Word scan(const program::Instruction& instruction);
  Word compare_bytes(const program::Instruction& instruction);
  Word inspect(const program::Instruction& instruction, Word address);

  // interpreter_quick.cpp
  /// Stops some steps before `end`, or before an instruction that needs the general way.
  template <bool kBranches, bool kOperands>
  void hurry(uint64_t end);
  /// The first instruction of the callee, and the call that is returned to; null if it is not of the usual kind.
  const Quick* call_quickly(const Quick& call);
  const Quick* return_quickly(const Quick& ret);

  const Executable* executable_;
  const program::Program* program_;
  Chooser chooser_;
  Coverage* coverage_ = nullptr;
  Testimony* testimony_ = nullptr;
  Memory memory_;
  World world_;
  OrderWatch orders_;
  std::optional<Threads> threads_;
  std::vector<Frame> frames_;
  RegisterStack registers_;  ///< of each frame, followed by the arguments for which it has no parameters
  std::vector<uint32_t> locals_;
  std::vector<uint32_t> calls_;  ///< of each function, by the program's own code
  Ending ending_ = Ending::running;
  std::string problem_;
  uint32_t culprit_ = kNone;
  std::vector<program::Place> overflows_;
  Dependence dependence_;
  std::optional<Liberties> liberties_;
  size_t requests_ = 0;
  uint64_t steps_ = 0;
  uint64_t effort_ = 0;
};

}  // namespace cairn::machine
