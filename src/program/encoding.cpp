#include "program/encoding.hpp"

#include <type_traits>

#include "support/byte_coding.hpp"

namespace cairn::program {

namespace {

/// Hands each number, and the size of each sequence, to the coder: one description for both directions.
template <class Coder, class Value>
void transfer(Coder& coder, Value& value) {
  const auto each = [&](auto&... members) { (transfer(coder, members), ...); };
  if constexpr (std::is_scalar_v<Value>) {
    coder.scalar(value);
  } else if constexpr (kIs<Value, Operand>) {
    each(value.kind, value.index, value.number);
  } else if constexpr (kIs<Value, Position>) {
    each(value.file, value.line, value.column);
  } else if constexpr (kIs<Value, Instruction>) {
    each(value.op, value.bits, value.is_signed, value.role, value.choice, value.routine, value.result, value.results,
         value.operands, value.offset, value.target, value.otherwise, value.record, value.text, value.position);
  } else if constexpr (kIs<Value, IntegerType>) {
    each(value.bits, value.is_unsigned, value.is_other);
  } else if constexpr (kIs<Value, Register>) {
    each(value.name, value.bits, value.pointer, value.type);
  } else if constexpr (kIs<Value, Function>) {
    each(value.name, value.position, value.author, value.parameters, value.registers, value.code, value.result);
  } else if constexpr (kIs<Value, Initializer>) {
    each(value.offset, value.bits, value.value);
  } else if constexpr (kIs<Value, Global>) {
    each(value.name, value.size, value.constant, value.external, value.record, value.content, value.alignment,
         value.library, value.mergeable);
  } else if constexpr (kIs<Value, Record::Field>) {
    each(value.name, value.offset, value.size, value.pointer, value.type, value.member);
  } else if constexpr (kIs<Value, Record>) {
    each(value.name, value.size, value.packed, value.fields);
  } else if constexpr (kIs<Value, Semantics>) {
    each(value.rules, value.allocation_may_fail, value.checks_overflow, value.checks_initialisation,
         value.checks_errors, value.marks_statements, value.error_function);
  } else if constexpr (kIs<Value, Program>) {
    each(value.pointer_bits, value.start, value.entry, value.thread_start, value.semantics, value.stream_record,
         value.environment_record, value.functions, value.globals, value.records, value.files, value.debugging_aids);
  } else if constexpr (kIs<Value, Type::Member>) {
    each(value.name, value.offset, value.type);
  } else if constexpr (kIs<Value, Type>) {
    each(value.kind, value.name, value.alias, value.size, value.integer, value.target, value.points_to_constant,
         value.is_flexible, value.record, value.members, value.enumerators);
  } else if constexpr (kIs<Value, Signature>) {
    each(value.function, value.parameters, value.result, value.results, value.obstacle);
  } else if constexpr (kIs<Value, Module>) {
    each(value.program, value.interface.types, value.interface.signatures, value.interface.declared,
         value.interface.globals);
  } else {
    coder.size(value);
    for (auto& element : value) transfer(coder, element);
  }
}

std::string encoded(const auto& value) {
  Encoder encoder;
  transfer(encoder, value);
  return std::move(encoder.bytes);
}

template <class Value>
std::optional<Value> decoded(std::string_view bytes) {
  Value value;
  Decoder decoder{bytes};
  transfer(decoder, value);
  if (!decoder.whole || !decoder.bytes.empty()) return std::nullopt;
  return value;
}

}  // namespace

std::string encode(const Program& program) { return encoded(program); }

std::string encode(const Module& module) { return encoded(module); }

std::optional<Program> decode(std::string_view bytes) { return decoded<Program>(bytes); }

std::optional<Module> decode_module(std::string_view bytes) { return decoded<Module>(bytes); }

}  // namespace cairn::program
