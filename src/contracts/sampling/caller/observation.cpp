#include "contracts/sampling/caller/observation.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>

#include "program/arithmetic.hpp"
#include "program/text.hpp"

namespace cairn::contracts {

namespace {

using machine::Ending;
using machine::Word;
using program::Instruction;
using program::Op;

constexpr uint64_t kMostSteps = 40000;
/// A table that doubles again and again takes few steps, and much time.
constexpr uint64_t kMostNewBytes = 32 << 20;
constexpr size_t kMostPointers = 32;

/// Where the value of a register has come from.
struct Source {
  static constexpr uint32_t kComputed = 0;
  static constexpr uint32_t kOwn = 1;  ///< a constant of the code, or memory that the call has zeroed

  uint32_t null = kComputed;  ///< if it is null: one of those two, or a place in `Observer::nulls_`
  uint64_t numbers = 0;       ///< a bit for each place in `Observer::numbers_` that it was computed from
  bool is_remainder = false;
  uint32_t pointer = kNone;  ///< the place in `Observation::pointers` of what it is, or is an offset from
};

class Observer {
 public:
  Observer(machine::Interpreter& machine, const machine::Executable& executable, uint32_t first_callback)
      : machine_(machine),
        executable_(executable),
        program_(executable.program),
        memory_(machine.memory()),
        first_callback_(first_callback) {
    seen_.first_new_block = memory_.blocks_made();
    const program::Function& function = program_.functions[machine.place().function];
    grow();
    for (uint32_t i = 0; i < function.parameters; ++i) {
      source_at(i).null = count(nulls_);
      nulls_.push_back({.parameter = i});
      if (function.registers[i].pointer)
        source_at(i).pointer = add_pointer({kNone, i, machine.register_of(machine.frames().back(), i)});
    }
  }

  Observation run(Budget& budget) {
    const uint64_t start = machine_.steps();
    const uint64_t weight = memory_.weight();
    while (machine_.frames().size() > 1 && machine_.steps() - start < kMostSteps &&
           memory_.weight() < weight + kMostNewBytes && step()) {
    }
    budget.tick(2 * (machine_.steps() - start) + machine_.take_effort() +
                (std::max(memory_.weight(), weight) - weight) / 64);
    if (machine_.frames().size() > 1) judge();
    std::ranges::sort(seen_.outcomes);
    seen_.outcomes.erase(std::unique(seen_.outcomes.begin(), seen_.outcomes.end()), seen_.outcomes.end());
    return std::move(seen_);
  }

 private:
  /// One that the caller has passed, or that lay in memory.
  struct Null {
    uint32_t parameter = kNone;
    bool ends_walk = false;
    std::vector<uint32_t> testers;  ///< the functions that have tested it, or were given it back by one that has
    // Of a parameter that is not null, when it is compared with other pointers.
    bool is_sought = false;
    bool is_found = false;
  };
  using Address = std::pair<uint32_t, int64_t>;

  void grow() {
    const auto& frame = machine_.frames().back();
    sources_.resize(frame.first_register);
    sources_.resize(frame.first_register + program_.functions[frame.place.function].registers.size());
  }
  Source& source_at(uint32_t reg) { return sources_[machine_.frames().back().first_register + reg]; }
  Source source_of(const program::Operand& operand) {
    return operand.is_register() ? source_at(operand.index) : Source{Source::kOwn};
  }
  bool is_new(uint32_t block) const { return memory_[block].born >= seen_.first_new_block; }
  static bool is_null(Word word) { return word.is_integer() && word.number == 0; }

  uint32_t add_pointer(const Observation::Pointer& pointer) {
    if (seen_.pointers.size() == kMostPointers) return kNone;
    seen_.pointers.push_back(pointer);
    return count(seen_.pointers) - 1;
  }

  /// The pointer of the input that the operand is, with no offset; or kNone.
  uint32_t pointer_in(const program::Operand& operand) {
    const uint32_t pointer = source_of(operand).pointer;
    return pointer != kNone && seen_.pointers[pointer].equals(machine_.peek(operand)) ? pointer : kNone;
  }

  void note_following(const program::Operand& operand) {
    if (const uint32_t pointer = source_of(operand).pointer; pointer != kNone)
      seen_.pointers[pointer].is_followed = true;
  }

  void note_null_test(const program::Operand& operand) {
    if (const uint32_t pointer = pointer_in(operand); pointer != kNone) seen_.pointers[pointer].is_tested = true;
  }

  void note_comparison(const program::Operand& a, const program::Operand& b) {
    const std::pair both(pointer_in(a), pointer_in(b));
    if (both.first == kNone && both.second != kNone) return note_comparison(b, a);
    if (both.first == kNone || both.first == both.second) return;
    if (both.second != kNone) {
      if (std::ranges::count(seen_.comparisons, both) == 0) seen_.comparisons.push_back(both);
    } else if (is_null(machine_.peek(b))) {
      note_null_test(a);
    } else if (seen_.pointers[both.first].equals(machine_.peek(b))) {
      note_following(a);  // Where it leads matters as much, as when that is a sentinel within a handle.
    }
  }

  void access(const Instruction& instruction, size_t operand, int64_t offset, uint64_t size, bool writing) {
    const Word address = machine_.peek(instruction.operands[operand]);
    if (size != 0) note_following(instruction.operands[operand]);
    if (!address.is_pointer() || size == 0) return;
    Use& use = seen_.uses[address.block];
    const auto start = static_cast<uint64_t>(address.number + offset);
    const uint64_t mask = Use::mask(start, size);
    (writing ? use.written : use.read) |= mask & ~use.written;
    use.end = std::max(use.end, start + size < start ? UINT64_MAX : start + size);
    use.reads_unset = use.reads_unset || (!writing && memory_[address.block].tag_at(start) == Word::kUndefined);
    uint64_t numbers = 0;
    for (size_t i = 0; i < instruction.operands.size(); ++i) {
      if (i != 1 || instruction.op != Op::store) numbers |= source_of(instruction.operands[i]).numbers;
    }
    for (; numbers != 0; numbers &= numbers - 1) {
      const auto& [block, place] = numbers_[std::countr_zero(numbers)];
      const Observation::Indexing indexing{block, place, address.block};
      if (std::ranges::count(seen_.indexings, indexing) == 0) seen_.indexings.push_back(indexing);
    }
  }

  Source loaded(const Instruction& instruction) {
    const Word address = machine_.peek(instruction.operands[0]);
    if (!address.is_pointer()) return {};
    const Address place{address.block, address.number + instruction.offset};
    const machine::Block& block = memory_[address.block];
    if (place.second < 0 || std::cmp_greater(place.second + instruction.bits / 8, block.size)) return {};
    const Word value = memory_.peek({place.second, place.first}, instruction.bits);
    bool walks = false;
    if (block.storage == machine::Storage::heap && instruction.bits == program_.pointer_bits) {
      const uint64_t site = calls_.back() * 65599 + machine_.place().pc;
      walks = last_blocks_.try_emplace(site, address.block).first->second != address.block;
      seen_.walks = seen_.walks || walks;
    }
    if (const auto known = stored_.find(place); known != stored_.end()) return known->second;
    if (is_new(address.block))
      return {std::ranges::count(copies_, address.block) > 0 ? Source::kComputed : Source::kOwn};
    Source source;
    if (is_null(value) && instruction.bits == program_.pointer_bits) {
      source.null = count(nulls_);
      nulls_.push_back({.ends_walk = walks});
    }
    if (program_.functions[machine_.place().function].registers[instruction.result].pointer) {
      source.pointer = add_pointer({place.first, place.second, value});
    } else if (value.is_integer() && numbers_.size() < 64) {
      source.numbers = uint64_t{1} << numbers_.size();
      numbers_.push_back(place);
    }
    return stored_[place] = source;
  }

  void note_copy(const Instruction& instruction) {
    const Word to = machine_.peek(instruction.operands[0]);
    const Word from = machine_.peek(instruction.operands[1]);
    if (to.is_pointer() && from.is_pointer() && std::ranges::count(copies_, to.block) == 0 &&
        (std::ranges::count(copies_, from.block) > 0 ||
         (!is_new(from.block) && memory_[from.block].storage == machine::Storage::heap)))
      copies_.push_back(to.block);
  }

  void note_test(const Instruction& instruction) {
    for (const program::Operand& operand : instruction.operands) {
      const uint32_t null = source_of(operand).null;
      if (null <= Source::kOwn || !is_null(machine_.peek(operand)) ||
          program_.functions[machine_.place().function].is_library())
        continue;
      // In `node == list->head`, both may be null by chance.
      const auto is_literal_null = [&](const auto& one) { return !one.is_register() && is_null(machine_.peek(one)); };
      if (std::ranges::none_of(instruction.operands, is_literal_null)) continue;
      nulls_[null].testers.push_back(machine_.place().function);
      if (nulls_[null].parameter < 64) seen_.tested_nulls |= uint64_t{1} << nulls_[null].parameter;
    }
  }

  void note_search(const Instruction& instruction) {
    const auto& operands = instruction.operands;
    if (!operands[0].is_register() || !operands[1].is_register()) return;
    unsigned arguments = 0;
    for (size_t i = 0; i < 2; ++i) {
      Null& origin = nulls_[source_of(operands[i]).null];
      const Word word = machine_.peek(operands[i]);
      if (origin.parameter == kNone || !word.is_pointer()) continue;
      origin.is_sought = true;
      origin.is_found = origin.is_found || word.block == machine_.peek(operands[1 - i]).block;
      ++arguments;
    }
    seen_.compares_arguments = seen_.compares_arguments || arguments == 2;
  }

  void note_overflow(const Instruction& instruction) {
    constexpr std::array kRisky{Op::add,      Op::subtract, Op::multiply, Op::shift_left,
                                Op::truncate, Op::index,    Op::compute};
    // An unsigned number just below its limit looks like a small negative one.
    const auto is_odd = [&](const program::Operand& operand) {
      const Word word = machine_.peek(operand);
      return operand.is_register() && word.is_integer() && (word.number >= kLeastHuge || word.number < 0);
    };
    const bool is_checked_by_library =
        is_comparison(instruction.op) && program_.functions[machine_.place().function].is_library();
    if (!seen_.may_overflow && (is_checked_by_library || std::ranges::count(kRisky, instruction.op) > 0))
      seen_.may_overflow = std::ranges::any_of(instruction.operands, is_odd);
  }

  /// What the instruction's result comes from.
  Source look_at(const Instruction& instruction) {
    const auto amount = [&](size_t operand) {
      return static_cast<uint64_t>(machine_.peek(instruction.operands[operand]).number);
    };
    switch (instruction.op) {
      case Op::load:
        access(instruction, 0, instruction.offset, instruction.bits / 8, false);
        return loaded(instruction);
      case Op::store:
        access(instruction, 0, instruction.offset, instruction.bits / 8, true);
        if (const Word address = machine_.peek(instruction.operands[0]); address.is_pointer()) {
          const Address place{address.block, address.number + instruction.offset};
          stored_[place] = source_of(instruction.operands[1]);
          if (stored_[place].is_remainder) seen_.remainders.push_back(place);
        }
        return {};
      case Op::fill: access(instruction, 0, 0, amount(2) * (instruction.bits / 8), true); return {};
      case Op::move:
        access(instruction, 1, 0, amount(2), false);
        access(instruction, 0, 0, amount(2), true);
        [[fallthrough]];
      case Op::move_block: note_copy(instruction); return {};
      case Op::compare: access(instruction, 1, 0, 1, false); [[fallthrough]];
      case Op::scan: access(instruction, 0, 0, 1, false); return {};
      case Op::probe:
        access(instruction, 0, 0, amount(1),
               instruction.role == program::Role::writing || instruction.role == program::Role::text);
        return {};
      case Op::input: return {};
      case Op::free:
        is_null(machine_.peek(instruction.operands[0])) ? note_null_test(instruction.operands[0])
                                                        : note_following(instruction.operands[0]);
        if (const Word address = machine_.peek(instruction.operands[0]);
            address.is_pointer() && memory_[address.block].alive)
          seen_.uses[address.block].is_freed = true;
        return {};
      case Op::equal:
      case Op::unequal:
        note_test(instruction);
        note_search(instruction);
        note_comparison(instruction.operands[0], instruction.operands[1]);
        return {};
      case Op::branch: {
        note_null_test(instruction.operands[0]);
        const Word condition = machine_.peek(instruction.operands[0]);
        const uint32_t outcome = 2 * executable_.number_of(machine_.place()) + (is_null(condition) ? 0 : 1);
        if (!program_.functions[machine_.place().function].is_library() &&
            (seen_.outcomes.size() < 8 ||
             std::ranges::count(seen_.outcomes | std::views::reverse | std::views::take(8), outcome) == 0))
          seen_.outcomes.push_back(outcome);
        return {};
      }
      default: break;
    }
    if (instruction.results == 0 || instruction.operands.empty() || instruction.op == Op::call ||
        is_comparison(instruction.op))
      return {};
    Source source = source_of(instruction.operands[0]);
    if (instruction.op == Op::allocate) return {};
    if (is_arithmetic(instruction.op))
      source.is_remainder =
          instruction.op == Op::remainder || instruction.op == Op::remainder_unsigned || instruction.op == Op::bit_and;
    if (instruction.operands.size() > 1) source.numbers |= source_of(instruction.operands[1]).numbers;
    return source;
  }

  bool step() {
    const program::Place place = machine_.place();
    const Instruction& instruction = instruction_at(program_, place);
    const Source result = look_at(instruction);
    note_overflow(instruction);
    passed_.clear();
    if (instruction.op == Op::call) note_handover(instruction);
    if (instruction.op == Op::call || instruction.op == Op::ret) {
      for (const program::Operand& operand : instruction.operands) passed_.push_back(source_of(operand));
    }
    if (!machine_.step()) return false;
    if (instruction.op == Op::call) {
      enter(place);
    } else if (instruction.op == Op::ret || instruction.op == Op::unwind) {
      calls_.resize(machine_.frames().size() - 1);
      if (instruction.op == Op::unwind || calls_.empty()) return true;
      const Instruction& site = instruction_at(program_, {machine_.place().function, machine_.place().pc - 1});
      for (uint32_t i = 0; i < std::min(site.results, count(passed_)); ++i) {
        source_at(site.result + i) = passed_[i];
        std::vector<uint32_t>& testers = nulls_[passed_[i].null].testers;
        if (std::ranges::count(testers, place.function) > 0) testers.push_back(machine_.place().function);
      }
    } else if (instruction.results > 0) {
      source_at(instruction.result) = result;
    }
    return true;
  }

  void note_handover(const Instruction& call) {
    const Word callee = machine_.peek(call.operands[0]);
    if (!callee.is_pointer() || callee.block < first_callback_) return;
    for (const program::Operand& operand : call.operands | std::views::drop(1)) {
      if (const Word word = machine_.peek(operand); word.is_pointer()) seen_.handed_over.push_back(word.block);
    }
  }

  void enter(program::Place site) {
    const uint32_t function = machine_.place().function;
    grow();
    for (uint32_t i = 0; i < program_.functions[function].parameters; ++i) source_at(i) = passed_[i + 1];
    // All calls of a recursion are one place, as the rounds of a loop are.
    calls_.push_back(executable_.flow.recursive(function) ? function
                                                          : calls_.back() * 1021 + executable_.number_of(site));
  }

  Blame blame_for_null(const Source& source) {
    if (source.null == Source::kComputed) return Blame::doubtful;
    if (source.null == Source::kOwn) return Blame::function;
    const Null& null = nulls_[source.null];
    const bool is_tested = std::ranges::any_of(machine_.frames(), [&](const auto& frame) {
      return std::ranges::count(null.testers, frame.place.function) > 0;
    });
    if (null.parameter == kNone) {
      seen_.follows_given_null = true;
      // The caller has passed a cell that is not in the structure.
      if (std::ranges::any_of(nulls_, [](const Null& one) { return one.is_sought && !one.is_found; }))
        return Blame::doubtful;
      const program::Function& function = program_.functions[machine_.frames()[1].place.function];
      const bool has_numbers =
          !std::ranges::all_of(function.registers | std::views::take(function.parameters), &program::Register::pointer);
      return is_tested || (null.ends_walk && !has_numbers) ? Blame::function : Blame::doubtful;
    }
    if (is_tested) return Blame::function;
    seen_.culprit = null.parameter;
    return Blame::null_argument;
  }

  Blame blame_for_fault() {
    const Instruction& instruction = instruction_at(program_, machine_.place());
    if (const uint32_t block = seen_.culprit = machine_.culprit(); block != kNone) {
      const bool has_ended_here = !memory_[block].alive && (is_new(block) || seen_.use_of(block).is_freed);
      const bool frees_its_own = machine_.ending() == Ending::invalid_free && is_new(block);
      return has_ended_here || frees_its_own ? Blame::function : Blame::doubtful;
    }
    const size_t addresses = instruction.op == Op::move || instruction.op == Op::compare ? 2 : 1;
    for (size_t i = 0; i < std::min(addresses, instruction.operands.size()); ++i) {
      const Word address = machine_.peek(instruction.operands[i]);
      if (address.is_pointer()) continue;
      const Source source = source_of(instruction.operands[i]);
      if (address.is_integer() && program::is_near_null(address.number)) return blame_for_null(source);
    }
    return Blame::doubtful;
  }

  void judge() {
    const Ending ending = machine_.ending();
    if (ending <= Ending::error) {
      seen_.blame = Blame::excluded;
      return;
    }
    seen_.problem =
        describe_problem(program_, machine_.own_frame().place, machine_.library_callee(), machine_.problem());
    seen_.blame = ending == Ending::invalid_deref || ending == Ending::invalid_free ? blame_for_fault()
                  : ending == Ending::inconclusive                                  ? Blame::excluded
                                                                                    : Blame::doubtful;
  }

  machine::Interpreter& machine_;
  const machine::Executable& executable_;
  const program::Program& program_;
  const machine::Memory& memory_;
  uint32_t first_callback_;
  Observation seen_;
  std::vector<Source> sources_;  ///< of each register
  std::vector<Source> passed_;
  absl::flat_hash_map<Address, Source> stored_;
  std::vector<Null> nulls_{{}, {}};
  std::vector<Address> numbers_;
  std::vector<uint32_t> copies_;    ///< the blocks into which a part of the input was copied
  std::vector<uint64_t> calls_{0};  ///< a hash of the way to each call that is under way
  absl::flat_hash_map<uint64_t, uint32_t> last_blocks_;
};

}  // namespace

uint64_t Use::mask(uint64_t offset, uint64_t size) {
  const uint64_t first = std::min<uint64_t>(offset / 4, 63);
  const uint64_t last = std::min<uint64_t>(first + (offset % 4 + std::clamp<uint64_t>(size, 1, 256) - 1) / 4, 63);
  return (UINT64_MAX << first) & (UINT64_MAX >> (63 - last));
}

Observation observe(machine::Interpreter& machine, const machine::Executable& executable, uint32_t first_callback,
                    Budget& budget) {
  return Observer(machine, executable, first_callback).run(budget);
}

}  // namespace cairn::contracts
