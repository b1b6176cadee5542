#include "analysis/state/arrays/strides.hpp"

#include <map>

namespace cairn::analysis {

using program::Instruction;
using program::Op;

namespace {

constexpr int64_t kLargestStride = 1 << 16;

/// Where the value in a register has last come from, in the order of the code.
struct Source {
  /// A variable, with kNone as the offset; or the memory at an offset from one.
  std::pair<uint32_t, int64_t> home{kNone, 0};
  uint32_t indexed = 0;
  int64_t step = 0;
};

uint32_t as_stride(int64_t step) { return step > -kLargestStride && step < kLargestStride ? std::abs(step) : 0; }

}  // namespace

std::vector<uint32_t> strides_in(const program::Function& function) {
  std::vector<uint32_t> strides(function.code.size());
  std::map<std::pair<uint32_t, int64_t>, uint32_t> stepping;
  // The first pass finds the pointers that step, and the second their accesses.
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<Source> sources(function.registers.size());
    const auto source_of = [&](const program::Operand& operand) {
      return operand.is_register() ? sources[operand.index] : Source{{kNone - 1 - operand.index, kNone}};
    };
    for (uint32_t reg = 0; reg < count(sources); ++reg) sources[reg].home = {reg, kNone};
    for (uint32_t pc = 0; pc < count(function.code); ++pc) {
      const Instruction& instruction = function.code[pc];
      const Op op = instruction.op;
      const Source first = instruction.operands.empty() ? Source() : source_of(instruction.operands[0]);
      Source result;
      if (op == Op::load || op == Op::store) {
        const auto known = stepping.find(first.home);
        strides[pc] = first.indexed != 0 ? first.indexed : known != stepping.end() ? known->second : 0;
        result.home = {first.home.first, instruction.offset};
      }
      if (op == Op::store) {
        const Source stored = source_of(instruction.operands[1]);
        if (stored.step != 0 && stored.home == result.home) stepping[stored.home] = as_stride(stored.step);
      }
      if (op == Op::copy || op == Op::confine) result = first;
      if (op == Op::index) result.indexed = as_stride(instruction.offset);
      if (op == Op::add && !instruction.operands[1].is_register())
        result = {first.home, 0, instruction.operands[1].number};
      if (instruction.results != 1) continue;
      const std::pair<uint32_t, int64_t> own{instruction.result, kNone};
      if (result.home == own && result.step != 0) stepping[own] = as_stride(result.step);
      // An address that is no step, such as that of a header before the text, is no longer the stepping pointer.
      const bool is_variable = !function.registers[instruction.result].name.empty() ||
                               (function.is_library() && op == Op::copy && result.home == own);
      sources[instruction.result] = is_variable ? Source{own, result.indexed} : result;
    }
  }
  return strides;
}

}  // namespace cairn::analysis
