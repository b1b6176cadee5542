#include "program/verifier.hpp"

#include <fmt/core.h>

#include "program/routines.hpp"
#include "program/threads.hpp"

namespace cairn::program {

namespace {

constexpr int kAny = -1;

struct Form {
  int operands;
  int results;
  bool sized = false;
};

Form form_of(Op op) {
  if (is_arithmetic(op) || is_comparison(op)) return {2, 1, true};
  switch (op) {
    case Op::copy:
    case Op::room:
    case Op::bound:
    case Op::size:
    case Op::member:
    case Op::heap_block:
    case Op::local:
    case Op::allocate: return {1, 1};
    case Op::truncate:
    case Op::zero_extend:
    case Op::load: return {1, 1, true};
    case Op::index:
    case Op::confine:
    case Op::resize: return {2, 1};
    case Op::input:
    case Op::any: return {2, 1, true};
    case Op::opaque: return {kAny, 1, true};
    case Op::system: return {kAny, 1};
    case Op::undefine:
    case Op::result_is_used:
    case Op::liberty:
    case Op::landing: return {0, 1};
    case Op::store: return {2, 0, true};
    case Op::require:
    case Op::protect:
    case Op::release:
    case Op::free:
    case Op::branch: return {1, 0};
    case Op::within:
    case Op::probe:
    case Op::move_block: return {2, 0};
    case Op::fill: return {3, 0, true};
    case Op::move:
    case Op::unwind: return {3, 0};
    case Op::disjoint: return {4, 0};
    case Op::scramble: return {4, 0, true};
    case Op::scan: return {3, 1, true};
    case Op::compare: return {3, 1};
    case Op::compute:
    case Op::thread:
    case Op::call: return {kAny, kAny};
    case Op::ret: return {kAny, 0};
    default: return {ends_run(op) ? kAny : 0, 0};
  }
}

bool in_range(const Program& program, const Operand& operand, size_t registers) {
  switch (operand.kind) {
    case Operand::Kind::integer: return true;
    case Operand::Kind::reg: return operand.index < registers;
    case Operand::Kind::global: return operand.index < program.globals.size();
    case Operand::Kind::function: return operand.index < program.functions.size();
  }
  return false;
}

const char* flaw_of(const Program& program, const Function& function, const Instruction& instruction) {
  const Op op = instruction.op;
  if (op > Op::unsupported) return "an unknown operation";
  const Form form = form_of(op);
  const auto fits = [](int expected, size_t found) {
    return expected == kAny || found == static_cast<size_t>(expected);
  };
  if (!fits(form.operands, instruction.operands.size()) || (op == Op::call && instruction.operands.empty()))
    return "a wrong number of operands";
  if (!fits(form.results, instruction.results)) return "a wrong number of results";
  if (instruction.results > 0 && uint64_t{instruction.result} + instruction.results > function.registers.size())
    return "a result in no register";
  if (form.sized && (instruction.bits == 0 || instruction.bits > 64)) return "a wrong width";
  if (op == Op::compute && (instruction.operands.size() > kMostRoutineOperands || instruction.results > 2))
    return "too many operands or results";
  if (op == Op::thread && (!program.has_threads() || static_cast<uint64_t>(instruction.offset) >= kSyncNames.size() ||
                           instruction.operands.size() != kSyncOperands[instruction.offset] || instruction.results > 1))
    return "an unknown operation on threads";
  if ((op == Op::load || op == Op::store) && instruction.bits % 8 != 0) return "an access to a part of a byte";
  for (const Operand& operand : instruction.operands) {
    if (!in_range(program, operand, function.registers.size())) return "an operand that does not exist";
  }
  const auto leads = [&](uint32_t pc, bool needed) { return needed ? pc < function.code.size() : pc == kNone; };
  if (!leads(instruction.target, op == Op::jump || op == Op::branch) || !leads(instruction.otherwise, op == Op::branch))
    return "a wrong target";
  if (instruction.record != kNone && instruction.record >= program.records.size()) return "an unknown record";
  if (instruction.position.file != kNone && instruction.position.file >= program.files.size()) return "an unknown file";
  return nullptr;
}

}  // namespace

std::optional<std::string> find_flaw(const Program& program) {
  if (program.pointer_bits != 32 && program.pointer_bits != 64) return "pointers have neither 32 nor 64 bits";
  if (program.start >= program.functions.size() || program.functions[program.start].parameters != 0)
    return "there is no function to start with";
  if (program.has_threads() && program.thread_start >= program.functions.size())
    return "there is no function for threads to start with";
  for (const Global& global : program.globals) {
    uint64_t end = 0;
    for (const Initializer& item : global.content) {
      const bool sound =
          item.offset >= end && item.bits % 8 == 0 && item.bits <= 64 && in_range(program, item.value, 0);
      end = uint64_t{item.offset} + item.bits / 8;
      if (!sound || end > global.size) return "the content of '" + global.name + "' does not fit it";
    }
  }
  for (const Function& function : program.functions) {
    if (function.parameters > function.registers.size()) return "'" + function.name + "' lacks registers";
    if (function.code.empty() || !ends_block(function.code.back().op)) return "'" + function.name + "' has no end";
    for (uint32_t pc = 0; pc < count(function.code); ++pc) {
      const char* flaw = flaw_of(program, function, function.code[pc]);
      if (function.code[pc].op == Op::ret && &function == &program.functions[program.start]) flaw = "no caller";
      if (function.code[pc].op == Op::branch && std::min(function.code[pc].target, function.code[pc].otherwise) <= pc)
        flaw = "a branch that leads backwards";
      if (flaw != nullptr) return fmt::format("instruction {} of '{}' has {}", pc, function.name, flaw);
    }
  }
  return std::nullopt;
}

}  // namespace cairn::program
