#include "contracts/assuming/stand_ins.hpp"

#include "program/writer.hpp"

namespace cairn::contracts {

using program::Op;
using program::Operand;

namespace {

uint32_t add_with_copies(program::Program& program, const program::Function& function) {
  program.functions.insert(program.functions.end(), 1 + kCopies, function);
  return count(program.functions) - 1 - kCopies;
}

}  // namespace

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
  program::Function function{
      .name = "<callback>",
      .author = program::Author::library,
      .parameters = parameters,
      .registers = std::vector<program::Register>(parameters, {.bits = program.pointer_bits, .pointer = true}),
      .code = {{.op = Op::unsupported, .text = "a call of a callback that is not known"}}};
  let_proofs_step_in(function, {{.bits = 64}});
  return add_with_copies(program, function);
}

uint32_t add_own_function(program::Program& program) {
  return add_with_copies(
      program,
      {.name = "<own function>",
       .author = program::Author::library,
       .code = {{.op = Op::unsupported, .text = "a call of a function that the library has stored for itself"}}});
}

uint32_t add_destructor(program::Program& program) {
  program::Writer out("<destructor>");
  out.function.author = program::Author::library;
  out.function.parameters = 1;
  const Operand item = out.add_register(program.pointer_bits, true);
  out.emit(Op::observe, {item});
  out.emit(Op::free, {item});
  out.emit(Op::ret);
  return add_with_copies(program, out.function);
}

}  // namespace cairn::contracts
