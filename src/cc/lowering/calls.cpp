#include "cc/lowering/calls.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "cc/lowering/built_ins.hpp"
#include "cc/lowering/conventions.hpp"
#include "cc/lowering/numbers.hpp"
#include "cc/lowering/threads.hpp"

namespace cairn::cc {

using program::Op;
using program::Operand;
using program::Role;

namespace {

// As `struct cairn_argument` and `enum cairn_kind` of models/cairn.h.
constexpr int64_t kSlotSize = 16;
constexpr int64_t kRoomOffset = 8;
constexpr int64_t kKindOffset = 15;
enum class Kind : uint8_t { no_more, integer, long_long, pointer, real, long_real };

constexpr int64_t kLastPriority = 65535;

void store(Builder& out, Operand block, int64_t offset, Operand value, uint8_t bits) {
  out.emit(Op::store, {block, value}, bits).offset = offset;
}

/// A local block with the arguments from `first` on.
Operand pack_arguments(Builder& out, const llvm::CallBase& call, unsigned first) {
  const Operand block = out.add_local(Operand::integer(kSlotSize * (call.arg_size() - first + 1)), kSlotSize);
  int64_t slot = 0;
  for (const llvm::Use& argument : llvm::drop_begin(call.args(), first)) {
    const llvm::Type* type = argument->getType();
    const uint8_t bits = out.bits_of(*argument);
    if (type->isAggregateType() || type->isVectorTy() || bits % 8 != 0 ||
        call.isByValArgument(call.getArgOperandNo(&argument)))
      throw Unsupported{"a variable argument of this type"};
    const std::vector<Operand> values = out.operands(*argument);
    for (const auto [part, value] : llvm::zip(out.parts_of(argument->getType()), values))
      store(out, block, slot + static_cast<int64_t>(part.offset), value, part.bits);
    if (type->isPointerTy() && out.semantics().rules == program::Rules::c)
      store(out, block, slot + kRoomOffset,
            values[0].is_register() ? out.compute(Op::room, {values[0]}, 32) : Operand::integer(0), 32);
    const Kind kind = type->isPointerTy()         ? Kind::pointer
                      : type->isFloatingPointTy() ? (bits > 64 ? Kind::long_real : Kind::real)
                      : bits > 32                 ? Kind::long_long
                                                  : Kind::integer;
    store(out, block, slot + kKindOffset, Operand::integer(static_cast<int64_t>(kind)), 8);
    slot += kSlotSize;
  }
  store(out, block, slot + kKindOffset, Operand::integer(static_cast<int64_t>(Kind::no_more)), 8);
  return block;
}

uint32_t record_of_result(Builder& out, const llvm::CallBase& call, llvm::StringRef name) {
  if (!call.getType()->isPointerTy() || out.symbols.library.owns(*call.getFunction())) return kNone;
  const unsigned first = name == "realloc" ? 1 : 0;
  const unsigned end = name == "malloc" ? 1 : name == "calloc" || name == "realloc" ? 2 : 0;
  uint64_t size = 1;
  for (unsigned i = first; i < end; ++i) {
    const auto* factor = i < call.arg_size() ? llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(i)) : nullptr;
    size = factor != nullptr ? size * factor->getLimitedValue() : 0;
  }
  return end > 0 && size > 0 ? out.symbols.records.of_allocation(call, size) : out.symbols.records.of_result(call);
}

/// Reals travel in other registers than integers do, so one never arrives in the place of the other.
bool mixes_up_reals(const llvm::CallBase& call, const llvm::Function& callee) {
  const auto differ = [](const llvm::Type* a, const llvm::Type* b) {
    return a != b && (a->isFloatingPointTy() || b->isFloatingPointTy());
  };
  for (const auto [given, parameter] : llvm::zip(call.args(), callee.args())) {
    if (differ(given->getType(), parameter.getType())) return true;
  }
  return !call.use_empty() && differ(call.getType(), callee.getReturnType());
}

std::string call_of_other_type(const llvm::Function& callee) {
  return "a call of '" + plain_name_of(callee) + "' with other types than its own";
}

void refuse_mixed_up_targets(Builder& out, const llvm::CallBase& call, Operand target) {
  for (const llvm::Function* function : out.symbols.functions_with_address_taken()) {
    if (!mixes_up_reals(call, *function)) continue;
    out.when(out.compute(Op::equal, {target, out.symbols.address_of(*function)}, out.word()),
             [&] { out.emit(Op::unsupported).text = call_of_other_type(*function); });
  }
}

/// Programs from before C99 declare the library's functions loosely, or not at all.
std::vector<Operand> argument_for(Builder& out, const llvm::Value& given, const llvm::Argument& parameter) {
  const uint8_t bits = out.bits_of(parameter);
  if (out.bits_of(given) == bits) return out.operands(given);
  const llvm::Function& callee = *parameter.getParent();
  if (!out.symbols.library.owns(callee) || !given.getType()->isIntegerTy() || !parameter.getType()->isIntOrPtrTy() ||
      out.bits_of(given) > 64)
    throw Unsupported{"a call of '" + plain_name_of(callee) + "' with arguments of other types than its own"};
  if (out.bits_of(given) < bits) return {out.operand(given)};
  if (bits == out.word()) throw Unsupported{"a size that is wider than a pointer"};
  return {out.compute(Op::truncate, {out.operand(given)}, bits)};
}

/// `callee` is null for a call through a pointer.
void lower_plain_call(Builder& out, const llvm::CallBase& call, const llvm::Function* callee) {
  const llvm::FunctionType& type = *(callee != nullptr ? callee->getFunctionType() : call.getFunctionType());
  const std::string name = callee != nullptr ? plain_name_of(*callee) : "";
  if (call.arg_size() < type.getNumParams()) throw Unsupported{"a call of '" + name + "' with too few arguments"};
  const bool is_model = callee != nullptr && out.symbols.library.owns(*callee);
  const bool packs = type.isVarArg() && (callee == nullptr || is_model || takes_further_arguments(*callee));
  std::vector<Operand> operands{callee != nullptr ? out.symbols.address_of(*callee)
                                                  : out.operand(*call.getCalledOperand())};
  if (callee == nullptr) refuse_mixed_up_targets(out, call, operands[0]);
  if (callee != nullptr && mixes_up_reals(call, *callee)) throw Unsupported{call_of_other_type(*callee)};
  for (unsigned i = 0; i < (packs ? type.getNumParams() : call.arg_size()); ++i) {
    const llvm::Value& given = *call.getArgOperand(i);
    llvm::append_range(operands, callee != nullptr && i < callee->arg_size()
                                     ? argument_for(out, given, *callee->getArg(i))
                                     : out.operands(given));
  }
  if (packs) operands.push_back(pack_arguments(out, call, type.getNumParams()));
  const bool other_result =
      callee != nullptr && !call.use_empty() && !type.getReturnType()->isVoidTy() &&
      out.layout.getTypeSizeInBits(type.getReturnType()) != out.layout.getTypeSizeInBits(call.getType());
  if (other_result &&
      (!type.getReturnType()->isIntOrPtrTy() || !call.getType()->isIntegerTy() || out.bits_of(call) > 64))
    throw Unsupported{"a call of '" + name + "' with another type of result than its own"};
  program::Instruction& emitted =
      call.use_empty() ? out.emit(Op::call, operands) : out.produce(call, Op::call, operands);
  emitted.record = record_of_result(out, call, is_model ? name : "");
  if (other_result && out.bits_of(call) < 64) out.produce(call, Op::truncate, {out.operand(call)}, out.bits_of(call));
  if (packs) out.emit(Op::release, {operands.back()});
}

/// Whether what `__builtin_assume` or `__builtin_assume_aligned` promises does not hold.
Operand is_broken(Builder& out, const llvm::IntrinsicInst& promise) {
  if (!promise.hasOperandBundles())
    return out.compute(Op::equal, {out.operand(*promise.getArgOperand(0)), Operand::integer(0)}, 1);
  const llvm::OperandBundleUse bundle = promise.getOperandBundleAt(0);
  if (bundle.getTagName() != "align" || bundle.Inputs.size() != 2) throw Unsupported{"this kind of assumption"};
  const Operand rest =
      out.compute(Op::remainder_unsigned, {out.operand(*bundle.Inputs[0]), out.operand(*bundle.Inputs[1])}, out.word());
  return out.compute(Op::unequal, {rest, Operand::integer(0)}, out.word());
}

void lower_intrinsic(Builder& out, const llvm::IntrinsicInst& call) {
  const auto argument = [&](unsigned index) { return out.operand(*call.getArgOperand(index)); };
  if (llvm::isa<llvm::MemIntrinsic>(call)) {
    const bool fills = llvm::isa<llvm::MemSetInst>(call);
    out.emit(fills ? Op::fill : Op::move, {argument(0), argument(1), argument(2)}, fills ? 8 : 0).role =
        llvm::isa<llvm::MemCpyInst>(call) ? Role::apart : Role::none;
    return;
  }
  switch (call.getIntrinsicID()) {
    case llvm::Intrinsic::debugtrap:
    case llvm::Intrinsic::trap: out.emit(Op::exit); break;
    case llvm::Intrinsic::threadlocal_address: lower_thread_local(out, call); break;
    case llvm::Intrinsic::expect:
    case llvm::Intrinsic::expect_with_probability: out.define(call, out.operands(*call.getArgOperand(0))); break;
    case llvm::Intrinsic::is_constant: out.define(call, {Operand::integer(0)}); break;
    case llvm::Intrinsic::objectsize:
      out.define(call, {Operand::integer(llvm::cast<llvm::Constant>(call.getArgOperand(1))->isZeroValue() ? -1 : 0)});
      break;
    case llvm::Intrinsic::assume:
      out.when(is_broken(out, call),
               [&] { out.emit(Op::unsupported).text = "breaking what '__builtin_assume' promises"; });
      break;
    case llvm::Intrinsic::frameaddress:
    case llvm::Intrinsic::returnaddress: out.produce(call, Op::opaque, {}, out.word()); break;
    case llvm::Intrinsic::stacksave: out.define(call, {out.add_local(Operand::integer(0), 1)}); break;
    case llvm::Intrinsic::stackrestore: out.emit(Op::release, {argument(0)}).role = Role::onwards; break;
    case llvm::Intrinsic::vastart: store(out, argument(0), 0, out.further_arguments.value(), out.word()); break;
    case llvm::Intrinsic::vacopy:
      store(out, argument(0), 0, out.compute(Op::load, {argument(1)}, out.word()), out.word());
      break;
    case llvm::Intrinsic::vaend:
    case llvm::Intrinsic::prefetch: break;
    default:
      if (!lower_numeric_intrinsic(out, call))
        throw Unsupported{"the built-in function '" + call.getCalledFunction()->getName().str() + "'"};
  }
}

void lower_landing(Builder& out, const llvm::CallBase& call) {
  const Operand buffer = out.operand(*call.getArgOperand(0));
  const int64_t number = out.next_pc();
  store(out, buffer, 0, out.anchor.value(), out.word());
  store(out, buffer, out.word() / 8, Operand::integer(number), out.word());
  out.produce(call, Op::landing, {}).offset = number;
}

/// The functions that run before or after `main`, with the lowest priority first.
std::vector<const llvm::Constant*> hooks_of(const llvm::Module& module, llvm::StringRef list,
                                            std::initializer_list<llvm::StringRef> sections) {
  std::vector<std::pair<int64_t, const llvm::Constant*>> hooks;
  for (const llvm::GlobalVariable& variable : module.globals()) {
    if (!variable.hasInitializer()) continue;
    const llvm::Constant& content = *variable.getInitializer();
    for (unsigned i = 0; variable.getName() == list && content.getAggregateElement(i) != nullptr; ++i) {
      const llvm::Constant& entry = *content.getAggregateElement(i);
      hooks.emplace_back(llvm::cast<llvm::ConstantInt>(entry.getAggregateElement(0U))->getSExtValue(),
                         entry.getAggregateElement(1U));
    }
    const auto [section, suffix] = variable.getSection().drop_front(variable.hasSection() ? 1 : 0).split('.');
    if (!llvm::is_contained(sections, section)) continue;
    int64_t priority = section == "preinit_array" ? -1 : kLastPriority;
    suffix.getAsInteger(10, priority);
    if (content.getType()->isPointerTy()) hooks.emplace_back(priority, &content);
    for (unsigned i = 0; content.getType()->isAggregateType() && content.getAggregateElement(i) != nullptr; ++i)
      hooks.emplace_back(priority, content.getAggregateElement(i));
  }
  std::ranges::stable_sort(hooks, {}, [](const auto& hook) { return hook.first; });
  const auto functions = llvm::make_second_range(hooks);
  return {functions.begin(), functions.end()};
}

}  // namespace

const llvm::Function* callee_of(const llvm::CallBase& call) {
  return llvm::dyn_cast<llvm::Function>(call.getCalledOperand());
}

bool takes_further_arguments(const llvm::Function& function) {
  return function.isVarArg() && llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
           const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
           return call != nullptr &&
                  (llvm::isa<llvm::VAStartInst>(call) || call->getCalledOperand()->getName() == "__cairn_arguments");
         });
}

bool is_landing(const llvm::CallBase& call) {
  const llvm::Function* callee = callee_of(call);
  return callee != nullptr && callee->isDeclaration() && !call.arg_empty() && !call.getType()->isVoidTy() &&
         llvm::is_contained({"setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp"}, callee->getName());
}

void lower_call(Builder& out, const llvm::CallBase& call) {
  if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand())) {
    // One without instructions is a barrier for the optimiser, unless it has an output.
    if (!assembly->getAsmString().empty() || llvm::StringRef(assembly->getConstraintString()).contains('='))
      throw Unsupported{"inline assembly"};
    return;
  }
  if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&call)) return lower_intrinsic(out, *intrinsic);
  if (is_landing(call)) return lower_landing(out, call);
  const llvm::Function* callee = callee_of(call);
  if (callee == nullptr) return lower_plain_call(out, call, nullptr);
  if (lower_built_in(out, call) || lower_convention(out, call)) return;
  callee = llvm::cast<llvm::Function>(&out.symbols.library.resolve(*callee));
  if (callee->isDeclaration() && is_output_by_convention(call, out.semantics())) return;
  if (callee->isDeclaration() && !out.symbols.is_assumed(*callee))
    throw Unsupported{"a call of '" + llvm::GlobalValue::dropLLVMManglingEscape(callee->getName()).str() +
                      "', which the program does not define,"};
  lower_plain_call(out, call, callee);
}

void begin_program(Builder& out) {
  const llvm::Module& module = out.symbols.module;
  for (const llvm::Function& function : module) {
    if (function.getSection() == ".init" || function.getSection() == ".fini")
      throw Unsupported{"code in the section .init or .fini"};
  }
  for (const llvm::Constant* hook : hooks_of(module, "llvm.global_ctors", {"preinit_array", "init_array", "ctors"}))
    out.emit(Op::call, {out.symbols.constant(*hook, module.getDataLayout())});
}

void finish_program(Builder& out) {
  const llvm::Module& module = out.symbols.module;
  if (const llvm::Function* registry = module.getFunction("atexit"); registry != nullptr && registry->isDeclaration())
    out.call_model("__cairn_run_exit_handlers", {});
  const std::vector<const llvm::Constant*> hooks = hooks_of(module, "llvm.global_dtors", {"fini_array", "dtors"});
  for (const llvm::Constant* hook : llvm::reverse(hooks))
    out.emit(Op::call, {out.symbols.constant(*hook, module.getDataLayout())});
}

}  // namespace cairn::cc
