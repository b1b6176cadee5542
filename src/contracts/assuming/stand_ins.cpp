#include "contracts/assuming/stand_ins.hpp"

#include "program/writer.hpp"

namespace cairn::contracts {

using program::Op;
using program::Operand;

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

uint32_t add_callback(program::Program& program, uint32_t parameters) {
  program.functions.push_back(
      {.name = "<callback>",
       .author = program::Author::library,
       .parameters = parameters,
       .registers = std::vector<program::Register>(parameters, {.bits = program.pointer_bits, .pointer = true}),
       .code = {{.op = Op::unsupported, .text = "a call of a callback that is not known"}}});
  let_proofs_step_in(program.functions.back(), {{.bits = 64}});
  return count(program.functions) - 1;
}

uint32_t add_destructor(program::Program& program) {
  program::Writer out("<destructor>");
  out.function.author = program::Author::library;
  out.function.parameters = 1;
  const Operand item = out.add_register(program.pointer_bits, true);
  out.emit(Op::observe, {item});
  out.emit(Op::free, {item});
  out.emit(Op::ret);
  program.functions.push_back(std::move(out.function));
  return count(program.functions) - 1;
}

}  // namespace cairn::contracts
