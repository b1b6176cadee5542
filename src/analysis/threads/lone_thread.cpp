#include "analysis/threads/lone_thread.hpp"

#include <algorithm>

#include "analysis/threads/threads.hpp"
#include "program/threads.hpp"
#include "program/writer.hpp"

namespace cairn::analysis {

using program::Instruction;
using program::Op;
using program::Operand;
using program::Sync;

namespace {

constexpr int64_t kRowsOfLocks = 4;
constexpr uint64_t kStepsForUseOfLocks = 100'000'000;

/// Writes a function on the table. A row has the address of a lock and 1 + its mode, or else zeros.
class TableWriter : public program::Writer {
 public:
  TableWriter(const program::Program& program, uint32_t table, uint32_t parameters)
      : Writer("<locks>"), bits_(program.pointer_bits), table_(table) {
    function.author = program::Author::library;
    function.parameters = parameters;
    add_register(bits_, true);
    if (parameters > 1) add_register(32);
  }

  /// Emits `then` for each row, to run if it has this address.
  void for_rows_with(Operand address, const std::function<void(Operand row)>& then) {
    for (int64_t number = 0; number < kRowsOfLocks; ++number) {
      const Operand row{Operand::Kind::global, table_, 16 * number};
      const Operand held = add_register(bits_, true);
      assign(held, Op::load, {row}, bits_);
      when(compute(Op::equal, {held, address}, bits_), [&] { then(row); });
    }
  }
  Operand mode_in(Operand row) {
    const Operand mode = compute(Op::load, {row}, 32);
    function.code.back().offset = 8;
    return mode;
  }
  void fill(Operand row, Operand address, Operand mode) {
    emit(Op::store, {row, address}, bits_);
    emit(Op::store, {row, mode}, 32).offset = 8;
  }
  void give(int64_t result) { emit(Op::ret, {Operand::integer(result)}); }

 private:
  uint8_t bits_;
  uint32_t table_;
};

program::Function on_table(const program::Program& program, uint32_t table, Sync sync) {
  TableWriter out(program, table, program::kSyncOperands[static_cast<size_t>(sync)]);
  const Operand lock = Operand::reg(0);
  const Operand zero = Operand::integer(0);
  if (sync == Sync::holds || sync == Sync::release) {
    out.for_rows_with(lock, [&](Operand row) {
      const Operand mode = out.mode_in(row);
      if (sync == Sync::release) out.fill(row, zero, zero);
      out.emit(Op::ret, {mode});
    });
    out.give(0);
    return std::move(out.function);
  }
  const Operand mode = out.compute(Op::add, {Operand::reg(1), Operand::integer(1)}, 32);
  const auto refuse = [&] {
    if (sync == Sync::attempt) return out.give(0);
    out.emit(Op::unsupported).text = "a thread that may wait for a lock of its own";
  };
  out.for_rows_with(lock, [&](Operand row) {
    const Operand exclusive = Operand::integer(static_cast<int64_t>(program::LockMode::exclusive));
    out.when(out.compute(Op::equal, {Operand::reg(1), exclusive}, 32), refuse);
    out.when(out.compute(Op::unequal, {out.mode_in(row), mode}, 32), refuse);
  });
  out.for_rows_with(zero, [&](Operand row) {
    out.fill(row, lock, mode);
    out.give(1);
  });
  out.emit(Op::unsupported).text = "holding more than four locks";
  return std::move(out.function);
}

/// For each slot but the first, the global that it starts as.
std::vector<Operand> models_of_slots(const program::Program& program) {
  std::vector<Operand> models;
  for (const Instruction& instruction : program.functions[program.thread_start].code) {
    if (instruction.op == Op::move) models.push_back(instruction.operands[1]);
  }
  return models;
}

program::Program with_table(program::Program program) {
  constexpr std::array kOnTable = {Sync::acquire, Sync::attempt, Sync::release, Sync::holds};
  const uint32_t first_helper = count(program.functions);
  const std::vector<Operand> slots = models_of_slots(program);
  for (const Operand& slot : slots) program.globals[slot.index].constant = false;
  const auto replacement = [&](const Instruction& old) {
    Instruction made{.op = Op::sequence, .result = old.result, .results = old.results, .position = old.position};
    const Sync sync = sync_of(old);
    if (const auto* helper = std::ranges::find(kOnTable, sync); helper != kOnTable.end()) {
      made.op = Op::call;
      made.operands = {{Operand::Kind::function, first_helper + static_cast<uint32_t>(helper - kOnTable.begin())}};
      made.operands.insert(made.operands.end(), old.operands.begin(), old.operands.end());
    } else if (sync == Sync::slot && old.operands[0].number > 0) {
      made.op = Op::copy;
      made.operands = {slots.at(old.operands[0].number - 1)};
    } else if (sync <= Sync::slot || sync == Sync::sleep) {
      made = {
          .op = Op::unsupported, .text = "waiting, or the handle or the end of a thread,", .position = old.position};
    }
    return made;
  };
  for (program::Function& function : program.functions) {
    for (Instruction& instruction : function.code) {
      if (instruction.op == Op::thread) instruction = replacement(instruction);
      if (instruction.op == Op::landing && instruction.offset == program::kThreadLanding) instruction = {.op = Op::cut};
    }
  }
  program.thread_start = kNone;
  const uint32_t table = count(program.globals);
  program.globals.push_back({.name = "<locks>", .size = 16 * kRowsOfLocks, .alignment = 8, .library = true});
  for (const Sync sync : kOnTable) program.functions.push_back(on_table(program, table, sync));
  return program;
}

/// One thread has no races, so a proof of that shows only that nothing else is undefined.
bool uses_locks_rightly(program::Program program, Budget& budget) {
  for (program::Function& function : program.functions) {
    for (Instruction& instruction : function.code) {
      if (instruction.op == Op::observe) instruction = {.op = Op::sequence, .position = instruction.position};
    }
  }
  bool holds = false;
  budget.venture(kStepsForUseOfLocks, [&] {
    holds = analyze_threads(Subject(program), Property::no_data_race, false, {}, budget).holds == true;
  });
  return holds;
}

}  // namespace

std::optional<program::Program> without_scheduler(const program::Program& program, Budget& budget) {
  // The table has no place for a word that serves as a lock, which a program has if it so much as mentions a start.
  const auto needs_it = [](const program::Function& function) {
    return std::ranges::any_of(
        function.code, [](const Instruction& one) { return is_sync(one, Sync::start) || is_sync(one, Sync::seize); });
  };
  if (!program.has_threads() || std::ranges::any_of(program.functions, needs_it) ||
      !uses_locks_rightly(program, budget))
    return std::nullopt;
  return with_table(program);
}

}  // namespace cairn::analysis
