#include "contracts/assuming/stand_ins.hpp"

#include <algorithm>
#include <set>

#include "program/writer.hpp"

namespace cairn::contracts {

namespace {

using program::Op;
using program::Operand;

/// The function keeps its parameters and its last instruction, which is an `unsupported`.
void let_proofs_step_in(program::Function& function, const std::vector<program::Register>& returned) {
  program::Writer out;
  out.function = std::move(function);
  const program::Instruction refusal = out.function.code.back();
  out.function.code.clear();
  std::vector<Operand> parameters;
  parameters.reserve(out.function.parameters);
  for (uint32_t i = 0; i < out.function.parameters; ++i) parameters.push_back(Operand::reg(i));
  std::vector<Operand> results;
  results.reserve(returned.size());
  for (const program::Register& part : returned) results.push_back(out.add_register(part.bits, part.pointer));
  out.emit(Op::observe, parameters);
  out.function.code.push_back(refusal);
  out.emit(Op::ret, results);
  function = std::move(out.function);
}

bool is_harmless(const program::Instruction& instruction) {
  const Op op = instruction.op;
  return (op <= Op::zero_extend && !is_division(op) && !is_shift(op)) || op == Op::undefine || op == Op::sequence ||
         op == Op::observe || op == Op::input || op == Op::jump || op == Op::branch || op == Op::ret;
}

}  // namespace

void add_stand_ins(program::Module& module) {
  for (const program::Signature& signature : module.interface.declared)
    let_proofs_step_in(module.program.functions[signature.function], signature.results);
}

std::vector<uint32_t> add_callback(program::Program& program) {
  std::set<uint32_t> taken;
  const auto note = [&](const Operand& operand) {
    if (operand.kind == Operand::Kind::function) taken.insert(operand.index);
  };
  for (const program::Function& function : program.functions) {
    for (const program::Instruction& instruction : function.code)
      std::for_each(instruction.operands.begin() + (instruction.op == Op::call ? 1 : 0), instruction.operands.end(),
                    note);
  }
  for (const program::Global& global : program.globals) {
    for (const program::Initializer& item : global.content) note(item.value);
  }
  std::vector<uint32_t> callbacks{count(program.functions)};
  std::ranges::copy_if(taken, std::back_inserter(callbacks), [&](uint32_t function) {
    return std::ranges::all_of(program.functions[function].code, is_harmless);
  });
  program.functions.push_back({.name = "<callback>",
                               .author = program::Author::library,
                               .code = {{.op = Op::unsupported, .text = "a call of a callback that is not known"}}});
  let_proofs_step_in(program.functions.back(), {{.bits = 64}});
  return callbacks;
}

}  // namespace cairn::contracts
