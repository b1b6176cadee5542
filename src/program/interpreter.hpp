// Runs a program on concrete inputs. Every `false` of the analysis is a run of this machine.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "program/flow.hpp"
#include "program/memory.hpp"

namespace cairn::program {

enum class Ending : uint8_t {
  running,
  exited,
  cut,
  error,
  invalid_deref,
  invalid_free,
  undefined,    ///< arithmetic that C leaves undefined
  inconclusive  ///< The run depends on something that is not modelled.
};

inline bool is_finished(Ending ending) { return ending == Ending::exited || ending == Ending::error; }
inline bool is_memory_fault(Ending ending) { return ending == Ending::invalid_deref || ending == Ending::invalid_free; }

/// What the environment has to choose: the value of an `input` instruction, or what uninitialised memory holds.
struct Request {
  Place place;
  int64_t lowest = 0;
  int64_t highest = 0;
  bool uninitialised = false;
};

using Chooser = std::function<int64_t(const Request&)>;

class Interpreter {
 public:
  struct Frame {
    Place place;  ///< of the next instruction, or of the call that is under way
    size_t first_register = 0;
    size_t first_local = 0;
  };

  /// Deeper calls, and accesses further into a block, end the run as inconclusive.
  static constexpr size_t kMaxDepth = 10000;
  static constexpr uint64_t kMaxOffset = uint64_t{1} << 20U;

  Interpreter(const Program& program, const Flow& flow, Chooser chooser);

  /// Carries out one instruction, and tells whether the run goes on. A run ends at the instruction that ends it.
  bool step();

  /// The work since this was last asked, in steps of a budget: large accesses count for more.
  uint64_t take_effort() { return 1 + std::exchange(effort_, 0); }

  Ending ending() const { return ending_; }
  /// What went wrong, in the user's terms, and the block concerned or kNone.
  const std::string& problem() const { return problem_; }
  uint32_t culprit() const { return culprit_; }

  /// Whether the address of a block that has ended was compared with that of a later one. They differ here, but an
  /// allocator may give them the same.
  bool met_stale_address() const { return met_stale_address_; }

  Place place() const { return frames_.back().place; }
  const std::vector<Frame>& frames() const { return frames_; }
  const std::vector<uint32_t>& locals() const { return locals_; }
  const Memory& memory() const { return memory_; }
  Word register_of(const Frame& frame, uint32_t reg) const { return registers_[frame.first_register + reg]; }

  /// What the live registers hold, and on request the dead ones that are variables or extra arguments.
  std::vector<Word> held_values(bool dead_variables) const;

  /// The heap blocks that are allocated and to which no pointer leads.
  std::vector<uint32_t> lost_blocks() const;
  std::vector<uint32_t> allocated_blocks() const;

  /// Equal for two moments exactly if what can still matter is the same, up to the names of blocks.
  std::vector<int64_t> fingerprint() const;

 private:
  struct Stop {};

  [[noreturn]] void stop(Ending ending, std::string problem = "", uint32_t culprit = kNone);
  void execute(const Instruction& instruction);
  Word value(const Operand& operand);
  int64_t integer(const Operand& operand);
  int64_t choose(int64_t low, int64_t high, bool uninitialised);
  Word obscured(Word a, Word b);
  Word arithmetic(const Instruction& instruction, Word a, Word b);
  Word comparison(Op op, Word a, Word b);
  Word accessed(Word address, int64_t offset, uint64_t length, bool writing);
  Word load(Word address, unsigned bits);
  Word inspect(const Instruction& instruction, Word address);
  uint32_t heap_block(Word address);
  void end_block(uint32_t block);
  void call(const Instruction& instruction);
  void return_from(const Instruction& instruction);
  void enter(uint32_t function, const std::vector<Word>& arguments);

  const Program* program_;
  const Flow* flow_;
  Chooser chooser_;
  Memory memory_;
  std::vector<Frame> frames_;
  std::vector<Word> registers_;  ///< of each frame, followed by the arguments for which it has no parameters
  std::vector<uint32_t> locals_;
  Ending ending_ = Ending::running;
  std::string problem_;
  uint32_t culprit_ = kNone;
  bool met_stale_address_ = false;
  uint64_t effort_ = 0;
};

}  // namespace cairn::program
