#include "analysis/threads/instrumentation.hpp"

#include <numeric>
#include <set>

#include "analysis/numeric/linear.hpp"
#include "program/threads.hpp"
#include "program/writer.hpp"

namespace cairn::analysis {

using program::Op;
using program::Operand;

namespace {

bool needs_moment(const program::Program& program, const program::Flow& flow, program::Place place) {
  const program::Function& function = program.functions[place.function];
  const program::Instruction& instruction = function.code[place.pc];
  const Operand first = instruction.operands.empty() ? Operand() : instruction.operands[0];
  switch (instruction.op) {
    case Op::load: return first.kind != Operand::Kind::global || !program.globals[first.index].constant;
    case Op::store:
    case Op::release:
    case Op::free:
    case Op::protect:
    case Op::size:
    case Op::move_block:
    case Op::fill:
    case Op::scramble:
    case Op::move:
    case Op::probe:
    case Op::scan:
    case Op::compare:
    case Op::heap_block:
    case Op::thread:
    case Op::unwind: return true;
    case Op::sequence: return is_aftermath(instruction);
    case Op::call:
      return first.kind != Operand::Kind::function ||
             (first.index < program.functions.size() && flow.recursive(first.index));
    case Op::ret:
      return std::ranges::count(function.code, Op::local, &program::Instruction::op) > 0 ||
             (!function.is_library() && first.is_register() && function.registers[first.index].pointer);
    case Op::jump: return instruction.target <= place.pc;
    default: return ends_run(instruction.op);
  }
}

bool names(const Operand& operand, uint32_t reg) { return operand.is_register() && operand.index == reg; }

/// The instructions that read what the one at `start` puts into its register.
std::vector<uint32_t> readers_of(const program::Function& function, uint32_t start) {
  const uint32_t reg = function.code[start].result;
  std::vector<uint32_t> readers;
  std::vector<bool> seen(function.code.size());
  for (std::vector<uint32_t> pending{start + 1}; !pending.empty();) {
    const uint32_t pc = pending.back();
    pending.pop_back();
    if (pc >= seen.size() || seen[pc]) continue;
    seen[pc] = true;
    const program::Instruction& instruction = function.code[pc];
    if (std::ranges::any_of(instruction.operands, [&](const Operand& one) { return names(one, reg); }))
      readers.push_back(pc);
    if (reg - instruction.result < instruction.results) continue;
    pending.insert(pending.end(), {instruction.target, instruction.otherwise});
    if (!ends_block(instruction.op)) pending.push_back(pc + 1);
  }
  return readers;
}

/// Clang passes the operands of an atomic operation through locals that it reads as another type. As registers, these
/// forget their pointers once they are dead.
void promote_locals(program::Function& function, uint8_t pointer_bits) {
  const auto has = [&](Op op) { return std::ranges::count(function.code, op, &program::Instruction::op) > 0; };
  if (!has(Op::thread) || has(Op::landing)) return;
  for (uint32_t start = 0; start < count(function.code); ++start) {
    const program::Instruction local = function.code[start];
    if (local.op != Op::local || local.role != program::Role::none || local.operands[0].is_register() ||
        local.operands[0].number != pointer_bits / 8)
      continue;
    const auto takes_the_word = [&](uint32_t pc) {
      const program::Instruction& use = function.code[pc];
      if (use.op == Op::release) return use.role == program::Role::none;
      return (use.op == Op::load || (use.op == Op::store && !names(use.operands[1], local.result))) &&
             use.bits == pointer_bits && use.offset == 0;
    };
    std::vector<uint32_t> places = readers_of(function, start);
    if (!std::ranges::all_of(places, takes_the_word)) continue;
    const uint32_t word = count(function.registers);
    function.registers.push_back({local.text, pointer_bits, true});
    places.push_back(start);
    for (const uint32_t pc : places) {
      program::Instruction& old = function.code[pc];
      program::Instruction plain{.op = Op::undefine, .result = word, .results = 1, .position = old.position};
      if (old.op == Op::load || old.op == Op::store) {
        plain.op = Op::copy;
        plain.result = old.op == Op::load ? old.result : word;
        plain.operands = {old.op == Op::load ? Operand::reg(word) : old.operands[1]};
      }
      old = std::move(plain);
    }
  }
}

/// It does nothing, but seems to compare with all numbers that the program does. Widening takes its thresholds from
/// the calls in a loop, and with threads the integers of any function may grow there.
program::Function limits_of(const program::Program& program) {
  program::Writer out("<limits>");
  out.emit(Op::ret);
  const Operand result = out.add_register(1);
  std::set<int64_t> numbers;
  for (const program::Function& function : program.functions) {
    for (const program::Instruction& instruction : function.code) {
      const Op op = instruction.op;
      if (function.is_library() || !(is_comparison(op) || op == Op::within || is_division(op))) continue;
      for (const Operand& operand : instruction.operands) {
        if (operand.kind != Operand::Kind::integer || magnitude(operand.number) > INT32_MAX) continue;
        // What a thread has read of a counter is a step behind it.
        for (const int64_t near : {operand.number - 1, operand.number}) {
          if (numbers.insert(near).second)
            out.assign(result, Op::less, {Operand::integer(near), Operand::integer(near)}, 64);
        }
      }
    }
  }
  out.emit(Op::cut);
  return std::move(out.function);
}

}  // namespace

Instrumented::Instrumented(const program::Program& source, const program::Flow& flow, search::Property property)
    : program(source),
      scheduler(count(source.functions)),
      handle_record(count(source.records)),
      untyped_record(handle_record + 1),
      origins_(source.functions.size()) {
  const Operand limits{Operand::Kind::function, scheduler + 1};
  for (const program::Function& function : source.functions) {
    const auto has = [&](program::Sync sync) {
      return std::ranges::any_of(function.code, [&](const auto& instruction) { return is_sync(instruction, sync); });
    };
    has_locks = has_locks || has(program::Sync::settle);
    if (has(program::Sync::settle) && has(program::Sync::attempt)) word_locker = count(handles_locks);
    handles_locks.push_back(function.is_library() &&
                            std::ranges::count(function.code, Op::thread, &program::Instruction::op) > 0);
  }
  for (uint32_t number = 0; number < count(source.functions); ++number) {
    program::Function& function = program.functions[number];
    promote_locals(function, program.pointer_bits);
    std::vector<uint32_t>& origins = origins_[number];
    origins.resize(function.code.size());
    std::iota(origins.begin(), origins.end(), 0);
    const auto insert = [&](const program::Instruction& model, const std::function<bool(uint32_t)>& is_needed) {
      const std::vector<uint32_t> before = std::exchange(origins, {});
      insert_instructions(function, [&](uint32_t pc) {
        std::optional<program::Instruction> extra = is_needed(pc) ? std::optional(model) : std::nullopt;
        if (extra) extra->position = function.code[pc].position;
        origins.insert(origins.end(), extra ? 2 : 1, before[pc]);
        return extra;
      });
    };
    for (const program::Instruction& instruction : function.code) {
      joins = joins || is_sync(instruction, program::Sync::join);
      has_sections = has_sections || is_sync(instruction, program::Sync::finish);
    }
    insert({.op = Op::call, .operands = {limits}}, [&](uint32_t pc) { return function.code[pc].target <= pc; });
    const auto copies = [&](uint32_t pc) {
      return has_locks && (function.code[pc].op == Op::move || function.code[pc].op == Op::move_block);
    };
    insert({.op = Op::sequence}, copies);
    for (uint32_t pc = 0; pc < count(function.code); ++pc) {
      if (!copies(pc)) continue;
      function.code[pc - 1].operands = function.code[pc].operands;
      std::swap(function.code[pc - 1], function.code[pc]);
    }
    insert({.op = Op::observe}, [&](uint32_t pc) {
      return needs_moment(program, flow, {number, pc}) ||
             (property == search::Property::memcleanup && function.code[pc].op == Op::allocate);
    });
  }
  program::Writer out("<scheduler>");
  out.emit(Op::observe);
  out.emit(Op::call, {limits});
  out.emit(Op::cut);
  program.functions.push_back(std::move(out.function));
  program.functions.push_back(limits_of(source));
  program.records.push_back({"pthread", 1});
  program.records.push_back({"block"});
}

program::Place Instrumented::origin_of(program::Place place) const {
  if (place.function >= origins_.size() || place.pc >= origins_[place.function].size()) return {};
  return {place.function, origins_[place.function][place.pc]};
}

}  // namespace cairn::analysis
