#include "cc/lowering/numbers.hpp"

#include <llvm/IR/Constants.h>

#include "cc/lowering/booleans.hpp"
#include "program/arithmetic.hpp"
#include "program/routines.hpp"

namespace cairn::cc {

using program::Op;
using program::Operand;
using program::Routine;

namespace {

std::optional<Op> operation_of(unsigned opcode) {
  switch (opcode) {
    case llvm::Instruction::Add: return Op::add;
    case llvm::Instruction::Sub: return Op::subtract;
    case llvm::Instruction::Mul: return Op::multiply;
    case llvm::Instruction::SDiv: return Op::divide;
    case llvm::Instruction::UDiv: return Op::divide_unsigned;
    case llvm::Instruction::SRem: return Op::remainder;
    case llvm::Instruction::URem: return Op::remainder_unsigned;
    case llvm::Instruction::Shl: return Op::shift_left;
    case llvm::Instruction::AShr: return Op::shift_right;
    case llvm::Instruction::LShr: return Op::shift_right_unsigned;
    case llvm::Instruction::And: return Op::bit_and;
    case llvm::Instruction::Or: return Op::bit_or;
    case llvm::Instruction::Xor: return Op::bit_xor;
    default: return std::nullopt;
  }
}

std::optional<Routine> routine_of(unsigned opcode) {
  switch (opcode) {
    case llvm::Instruction::FAdd: return Routine::real_add;
    case llvm::Instruction::FSub: return Routine::real_subtract;
    case llvm::Instruction::FMul: return Routine::real_multiply;
    case llvm::Instruction::FDiv: return Routine::real_divide;
    case llvm::Instruction::FCmp: return Routine::real_compare;
    case llvm::Instruction::FNeg:
    case llvm::Instruction::FRem: return Routine::mathematics;
    case llvm::Instruction::FPExt:
    case llvm::Instruction::FPTrunc: return Routine::real_from_real;
    case llvm::Instruction::SIToFP: return Routine::real_from_signed;
    case llvm::Instruction::UIToFP: return Routine::real_from_unsigned;
    case llvm::Instruction::FPToSI: return Routine::signed_from_real;
    case llvm::Instruction::FPToUI: return Routine::unsigned_from_real;
    default: return std::nullopt;
  }
}

std::vector<Operand> parts_of_all(Builder& out, llvm::ArrayRef<const llvm::Value*> values) {
  std::vector<Operand> operands;
  for (const llvm::Value* value : values) llvm::append_range(operands, out.operands(*value));
  return operands;
}

program::Instruction& compute(Builder& out, const llvm::Value& result, Routine routine,
                              llvm::ArrayRef<const llvm::Value*> values) {
  program::Instruction& instruction =
      out.produce(result, Op::compute, parts_of_all(out, values), out.bits_of(*values[0]));
  instruction.routine = routine;
  instruction.offset = out.bits_of(result);
  return instruction;
}

/// Into new registers.
std::vector<Operand> compute_parts(Builder& out, llvm::Type* type, const program::Instruction& model,
                                   std::vector<Operand> operands) {
  std::vector<Operand> results;
  for (const Part& part : out.parts_of(type)) results.push_back(out.add_register(part.bits));
  program::Instruction& instruction = out.assign(results[0], Op::compute, std::move(operands), model.bits);
  instruction.results = count(results);
  instruction.routine = model.routine;
  instruction.offset = model.offset;
  instruction.text = model.text;
  return results;
}

void integer_operation(Builder& out, const llvm::Value& result, Op op, const llvm::Value& a, const llvm::Value& b,
                       bool is_signed) {
  if (out.bits_of(a) > 64) {
    compute(out, result, Routine::wide, {&a, &b}).offset = static_cast<int64_t>(op);
  } else {
    out.produce(result, op, parts_of_all(out, {&a, &b}), out.bits_of(a));
  }
  out.function.code.back().is_signed = is_signed;
}

/// LLVM does not say which shifts have a sign, so the source's marks do.
bool is_marked_as_signed(const llvm::Value* count) {
  while (const auto* cast = llvm::dyn_cast<llvm::CastInst>(count)) count = cast->getOperand(0);
  const auto* call = llvm::dyn_cast<llvm::CallBase>(count);
  return call != nullptr && call->getCalledOperand()->getName() == "__cairn_signed_shift";
}

void lower_comparison(Builder& out, const llvm::ICmpInst& comparison) {
  const llvm::CmpInst::Predicate predicate = comparison.getPredicate();
  const unsigned first = llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isGE(predicate) ? 1 : 0;
  const bool strict = comparison.isStrictPredicate();
  Op op = predicate == llvm::CmpInst::ICMP_EQ ? Op::equal : Op::unequal;
  if (comparison.isSigned()) op = strict ? Op::less : Op::at_most;
  if (comparison.isUnsigned()) op = strict ? Op::less_unsigned : Op::at_most_unsigned;
  integer_operation(out, comparison, op, *comparison.getOperand(first), *comparison.getOperand(1 - first), false);
}

/// Within one register.
Operand resized(Builder& out, Operand value, uint8_t from, uint8_t to, bool is_signed) {
  if (from == to || (from < to && is_signed == (from > 1))) return value;
  if (from < to && is_signed) return out.compute(Op::subtract, {Operand::integer(0), value}, to);
  const Operand result = out.add_register(to);
  out.assign(result, from > to ? Op::truncate : Op::zero_extend, {value}, std::min(from, to));
  return result;
}

void lower_cast(Builder& out, const llvm::Instruction& cast) {
  const llvm::Value& source = *cast.getOperand(0);
  const uint8_t from = out.bits_of(source);
  const uint8_t to = out.bits_of(cast);
  const bool is_signed = cast.getOpcode() == llvm::Instruction::SExt;
  if (from == to && to <= 64) return out.define_as_sum(cast, out.sum_of(source));
  const std::vector<Operand> parts = out.operands(source);
  if (out.semantics().rules == program::Rules::c && !out.function.is_library() && reads_doubtful_boolean(cast))
    out.emit(Op::within, {parts[0], Operand::integer(2)}).role = program::Role::boolean;
  std::vector<Operand> results{
      resized(out, parts[0], std::min<uint8_t>(from, 64), std::min<uint8_t>(to, 64), is_signed)};
  if (to > 64 && from > 64) {
    results.push_back(resized(out, parts[1], from - 64, to - 64, is_signed));
  } else if (to > 64) {
    results.push_back(is_signed ? out.compute(Op::shift_right, {results[0], Operand::integer(63)}, 64)
                                : Operand::integer(0));
  }
  out.define(cast, results);
}

bool has_mixed_width(const llvm::Value* value) { return value->getType()->isIntegerTy(kMixedWidth); }

/// Whether it means the same on 128 bits: it widens a value, narrows one, or compares two.
bool allows_mixed_width(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::TruncInst>(instruction)) return !has_mixed_width(&instruction);
  if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(instruction)) return has_mixed_width(&instruction);
  return llvm::isa<llvm::ICmpInst, llvm::ExtractValueInst, llvm::WithOverflowInst>(instruction);
}

void lower_with_overflow(Builder& out, const llvm::WithOverflowInst& call) {
  const uint8_t bits = out.bits_of(*call.getLHS());
  const Op op = *operation_of(call.getBinaryOp());  // NOLINT(bugprone-unchecked-optional-access): a sum or product
  if (has_mixed_width(call.getLHS()) && call.isSigned()) {
    // What does not fit 65 bits does not fit the result either, and the check of that comes next.
    std::vector<Operand> parts =
        compute_parts(out, call.getLHS()->getType(), {.bits = bits, .offset = static_cast<int64_t>(op)},
                      parts_of_all(out, {call.getLHS(), call.getRHS()}));
    parts.push_back(Operand::integer(0));
    return out.define(call, parts);
  }
  if (bits > 64) throw Unsupported{"a check for overflow that needs more than 64 bits"};
  const Operand a = out.operand(*call.getLHS());
  const Operand b = out.operand(*call.getRHS());
  const Operand result = out.compute(op, {a, b}, bits);
  Operand overflows;
  if (op == Op::multiply) {
    const Routine routine = call.isSigned() ? Routine::signed_product_overflows : Routine::unsigned_product_overflows;
    overflows =
        compute_parts(out, llvm::Type::getInt1Ty(call.getContext()), {.bits = bits, .routine = routine}, {a, b})[0];
  } else if (!call.isSigned()) {
    overflows = op == Op::add ? out.compute(Op::less_unsigned, {result, a}, bits)
                              : out.compute(Op::less_unsigned, {a, b}, bits);
  } else {
    // The result lies on the wrong side of a.
    const Operand fell =
        op == Op::add ? out.compute(Op::less, {result, a}, bits) : out.compute(Op::less, {a, result}, bits);
    overflows = out.compute(Op::unequal, {fell, out.compute(Op::less, {b, Operand::integer(0)}, bits)}, 1);
  }
  out.define(call, {result, overflows});
}

/// The bits of the mask are those of llvm::FPClassTest.
void lower_classification(Builder& out, const llvm::IntrinsicInst& call) {
  const llvm::Value& value = *call.getArgOperand(0);
  const uint64_t mask = llvm::cast<llvm::ConstantInt>(call.getArgOperand(1))->getZExtValue();
  const uint8_t bits = out.bits_of(value);
  const llvm::fltSemantics& format = value.getType()->getFltSemantics();
  llvm::Type* const truth = call.getType();
  const std::vector<Operand> parts = out.operands(value);
  const std::vector<Operand> size =
      compute_parts(out, value.getType(), {.bits = bits, .routine = Routine::mathematics, .text = "fabs"}, parts);
  const auto size_is = [&](llvm::CmpInst::Predicate relation, const llvm::APFloat& bound) {
    std::vector<Operand> operands = size;
    llvm::append_range(operands, out.operands(*llvm::ConstantFP::get(call.getContext(), bound)));
    return compute_parts(out, truth, {.bits = bits, .routine = Routine::real_compare, .offset = relation}, operands)[0];
  };
  const auto both = [&](Operand a, Operand b) { return out.compute(Op::bit_and, {a, b}, 1); };
  const llvm::APFloat zero = llvm::APFloat::getZero(format);
  const llvm::APFloat least = llvm::APFloat::getSmallestNormalized(format);
  const llvm::APFloat infinite = llvm::APFloat::getInf(format);
  const Operand negative = out.compute(Op::less, {parts.back(), Operand::integer(0)}, 64);
  const std::array<Operand, 4> sizes{
      size_is(llvm::CmpInst::FCMP_OEQ, zero),
      both(size_is(llvm::CmpInst::FCMP_OGT, zero), size_is(llvm::CmpInst::FCMP_OLT, least)),
      both(size_is(llvm::CmpInst::FCMP_OGE, least), size_is(llvm::CmpInst::FCMP_OLT, infinite)),
      size_is(llvm::CmpInst::FCMP_OEQ, infinite)};
  if ((mask & llvm::fcNan) != 0 && (mask & llvm::fcNan) != llvm::fcNan)
    throw Unsupported{"a test for a signalling NaN"};
  Operand result = (mask & llvm::fcNan) != 0 ? size_is(llvm::CmpInst::FCMP_UNO, zero) : Operand::integer(0);
  for (unsigned i = 0; i < sizes.size(); ++i) {
    const bool above = (mask & llvm::fcPosZero << i) != 0;
    const bool below = (mask & llvm::fcNegZero >> i) != 0;
    if (!above && !below) continue;
    const Operand sign =
        above && below ? Operand::integer(1) : out.compute(Op::bit_xor, {negative, Operand::integer(above ? 1 : 0)}, 1);
    result = out.compute(Op::bit_or, {result, both(sizes[i], sign)}, 1);
  }
  out.define(call, {result});
}

void lower_funnel_shift(Builder& out, const llvm::IntrinsicInst& call) {
  const uint8_t bits = out.bits_of(call);
  if (bits > 64) throw Unsupported{"a rotation of more than 64 bits"};
  const auto constant = [](int64_t number) { return Operand::integer(number); };
  const bool left = call.getIntrinsicID() == llvm::Intrinsic::fshl;
  const Operand count =
      out.compute(Op::remainder_unsigned, {out.operand(*call.getArgOperand(2)), constant(bits)}, bits);
  const Operand rest = out.compute(Op::subtract, {constant(bits - 1), count}, bits);
  const Op forwards = left ? Op::shift_left : Op::shift_right_unsigned;
  const Op backwards = left ? Op::shift_right_unsigned : Op::shift_left;
  const Operand main = out.compute(forwards, {out.operand(*call.getArgOperand(left ? 0 : 1)), count}, bits);
  const Operand once = out.compute(backwards, {out.operand(*call.getArgOperand(left ? 1 : 0)), constant(1)}, bits);
  out.define(call, {out.compute(Op::bit_or, {main, out.compute(backwards, {once, rest}, bits)}, bits)});
}

void lower_count(Builder& out, const llvm::IntrinsicInst& call, Routine routine) {
  const llvm::Value& value = *call.getArgOperand(0);
  // `ffs` tests for 0 after it has counted.
  const auto is_guarded = [](const llvm::User* user) {
    return llvm::any_of(user->users(), llvm::IsaPred<llvm::SelectInst>);
  };
  if (call.arg_size() > 1 && !llvm::cast<llvm::Constant>(call.getArgOperand(1))->isZeroValue() &&
      out.bits_of(value) <= 64 && llvm::none_of(call.users(), is_guarded)) {
    out.when(out.compute(Op::equal, {out.operand(value), Operand::integer(0)}, out.bits_of(value)),
             [&] { out.emit(Op::misuse).text = "the leading or trailing zeros of 0 are counted"; });
  }
  compute(out, call, routine, {&value});
}

}  // namespace

bool lower_number(Builder& out, const llvm::Instruction& instruction) {
  const unsigned opcode = instruction.getOpcode();
  if ((has_mixed_width(&instruction) || llvm::any_of(instruction.operand_values(), has_mixed_width)) &&
      !allows_mixed_width(instruction))
    throw Unsupported{"an integer of 65 bits"};
  if (const std::optional<Op> op = operation_of(opcode)) {
    const bool is_signed = *op <= Op::multiply     ? instruction.hasNoSignedWrap()
                           : *op == Op::shift_left ? is_marked_as_signed(instruction.getOperand(1))
                                                   : *op == Op::divide || *op == Op::remainder;
    integer_operation(out, instruction, *op, *instruction.getOperand(0), *instruction.getOperand(1), is_signed);
  } else if (const std::optional<Routine> routine = routine_of(opcode)) {
    program::Instruction& computed = compute(out, instruction, *routine, llvm::to_vector(instruction.operand_values()));
    if (*routine == Routine::mathematics) computed.text = opcode == llvm::Instruction::FNeg ? "negate" : "fmod";
    if (*routine == Routine::real_compare) computed.offset = llvm::cast<llvm::FCmpInst>(instruction).getPredicate();
  } else if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction)) {
    lower_comparison(out, *comparison);
  } else if (instruction.isCast() && opcode != llvm::Instruction::AddrSpaceCast) {
    lower_cast(out, instruction);
  } else {
    return false;
  }
  return true;
}

bool lower_numeric_intrinsic(Builder& out, const llvm::IntrinsicInst& call) {
  if (const auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&call)) {
    lower_with_overflow(out, *checked);
    return true;
  }
  switch (call.getIntrinsicID()) {
    case llvm::Intrinsic::ctpop: lower_count(out, call, Routine::count_ones); return true;
    case llvm::Intrinsic::ctlz: lower_count(out, call, Routine::count_leading_zeros); return true;
    case llvm::Intrinsic::cttz: lower_count(out, call, Routine::count_trailing_zeros); return true;
    case llvm::Intrinsic::bswap: lower_count(out, call, Routine::swap_bytes); return true;
    case llvm::Intrinsic::bitreverse: lower_count(out, call, Routine::reverse_bits); return true;
    case llvm::Intrinsic::fshl:
    case llvm::Intrinsic::fshr: lower_funnel_shift(out, call); return true;
    case llvm::Intrinsic::is_fpclass: lower_classification(out, call); return true;
    case llvm::Intrinsic::abs: {
      const uint8_t bits = out.bits_of(call);
      if (bits > 64) return false;
      const Operand result = out.compute(Op::copy, {out.operand(*call.getArgOperand(0))}, bits);
      out.when(out.compute(Op::less, {result, Operand::integer(0)}, bits),
               [&] { out.assign(result, Op::subtract, {Operand::integer(0), result}, bits).is_signed = true; });
      out.define(call, {result});
      return true;
    }
    case llvm::Intrinsic::fmuladd: {
      const uint8_t bits = out.bits_of(call);
      std::vector<Operand> operands =
          compute_parts(out, call.getType(), {.bits = bits, .routine = Routine::real_multiply},
                        parts_of_all(out, {call.getArgOperand(0), call.getArgOperand(1)}));
      llvm::append_range(operands, out.operands(*call.getArgOperand(2)));
      out.produce(call, Op::compute, operands, bits).routine = Routine::real_add;
      return true;
    }
    default: break;
  }
  llvm::StringRef name = call.getCalledFunction()->getName().split('.').second.split('.').first;
  name = name == "maxnum" ? "fmax" : name == "minnum" ? "fmin" : name;
  const auto is_of_result_type = [&](const llvm::Use& use) { return use->getType() == call.getType(); };
  if (!call.getType()->isFloatingPointTy() || !program::is_mathematical(name) ||
      !llvm::all_of(call.args(), is_of_result_type))
    return false;
  const std::vector<const llvm::Value*> arguments(call.arg_begin(), call.arg_end());
  compute(out, call, Routine::mathematics, arguments).text = name;
  return true;
}

}  // namespace cairn::cc
