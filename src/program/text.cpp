#include "program/text.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "program/threads.hpp"

namespace cairn::program {

namespace {

constexpr std::array kRoleNames = {
    "",         "condition", "proving",   "revealing", "exact",  "dynamic", "onwards", "perhaps",    "closing",
    "replaced", "apart",     "writing",   "text",      "output", "literal", "as_read", "as_written", "row",
    "boolean",  "fleeting",  "beginning", "first",     "next",   "last",    "closed",  "incomplete"};
static_assert(kRoleNames.size() == static_cast<size_t>(Role::incomplete) + 1);
constexpr std::array kOpNames = {
    "copy",     "add",     "sub",     "mul",        "div",        "udiv",     "rem",        "urem",
    "shl",      "shr",     "ushr",    "and",        "or",         "xor",      "eq",         "ne",
    "lt",       "le",      "ult",     "ule",        "trunc",      "zext",     "compute",    "index",
    "confine",  "room",    "within",  "disjoint",   "input",      "any",      "bound",      "opaque",
    "undefine", "require", "load",    "store",      "local",      "release",  "allocate",   "free",
    "resize",   "protect", "size",    "move_block", "fill",       "scramble", "move",       "probe",
    "scan",     "compare", "system",  "sequence",   "observe",    "member",   "heap_block", "result_is_used",
    "liberty",  "thread",  "landing", "call",       "ret",        "unwind",   "jump",       "branch",
    "cut",      "error",   "exit",    "misuse",     "unsupported"};
static_assert(kOpNames.size() == static_cast<size_t>(Op::unsupported) + 1);

std::string register_text(const Function& function, uint32_t reg) {
  return fmt::format("%{}{}{}", function.registers[reg].name, function.registers[reg].name.empty() ? "" : ".", reg);
}

std::string operand_text(const Program& program, const Function* function, const Operand& operand) {
  switch (operand.kind) {
    case Operand::Kind::integer: return std::to_string(operand.number);
    case Operand::Kind::reg: return register_text(*function, operand.index);
    case Operand::Kind::function: return "@" + program.functions[operand.index].name;
    default:
      return "@" + program.globals[operand.index].name +
             (operand.number == 0 ? "" : fmt::format("{:+}", operand.number));
  }
}

std::string instruction_text(const Program& program, const Function& function, const Instruction& instruction) {
  std::string text;
  for (uint32_t i = 0; i < instruction.results; ++i)
    text += register_text(function, instruction.result + i) + (i + 1 < instruction.results ? ", " : " = ");
  text += kOpNames[static_cast<size_t>(instruction.op)];
  if (instruction.bits != 0) text += fmt::format(".{}", instruction.bits);
  if (instruction.op == Op::compute) text += fmt::format(".{}", static_cast<int>(instruction.routine));
  if (instruction.op == Op::thread) text += fmt::format(".{}", kSyncNames.at(instruction.offset));
  if (instruction.role != Role::none) text += fmt::format(".{}", kRoleNames[static_cast<size_t>(instruction.role)]);
  const char* separator = " ";
  for (const Operand& operand : instruction.operands)
    text += std::exchange(separator, ", ") + operand_text(program, &function, operand);
  if (instruction.offset != 0 && instruction.op != Op::thread) text += fmt::format(" at {}", instruction.offset);
  if (instruction.target != kNone) text += fmt::format(" to {}", instruction.target);
  if (instruction.otherwise != kNone) text += fmt::format(" else {}", instruction.otherwise);
  if (instruction.record != kNone) text += " as " + program.records[instruction.record].name;
  if (!instruction.text.empty()) text += " (" + instruction.text + ")";
  return text;
}

}  // namespace

std::string to_text(const Program& program) {
  std::string text;
  for (const Global& global : program.globals) {
    text += fmt::format("{} @{}[{}]", global.constant ? "constant" : "global", global.name, global.size);
    for (const Initializer& item : global.content)
      text += fmt::format(" {}:{}", item.offset, operand_text(program, nullptr, item.value));
    text += global.external ? " external\n" : "\n";
  }
  for (const Function& function : program.functions) {
    text += "function @" + function.name + "(";
    for (uint32_t reg = 0; reg < function.parameters; ++reg)
      text += (reg == 0 ? "" : ", ") + register_text(function, reg);
    text += ")\n";
    for (uint32_t pc = 0; pc < count(function.code); ++pc) {
      const Instruction& instruction = function.code[pc];
      text += fmt::format("{:4}  {:<60} line {}\n", pc, instruction_text(program, function, instruction),
                          instruction.position.line);
    }
  }
  return text;
}

std::string to_text(const Program& program, Position position) {
  if (position.file == kNone) return "the start of the program";
  return fmt::format("{}:{}", program.files[position.file], position.line);
}

std::string describe_problem(const Program& program, Place place, uint32_t callee, std::string_view problem) {
  Position position = instruction_at(program, place).position;
  if (position.file == kNone && program.entry != kNone) position = program.functions[program.entry].position;
  const bool is_named = callee != kNone && !program.functions[callee].name.starts_with("__");
  return fmt::format("{}: {}{}", to_text(program, position),
                     is_named ? "in '" + program.functions[callee].name + "': " : "", problem);
}

}  // namespace cairn::program
