// Translates one function. A scalar variable whose address is not taken becomes a register. LLVM's own promotion is
// not used: it picks values for uninitialised variables, and forgets that a dead variable still holds its block.
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <span>
#include <unordered_map>

#include "cc/builder.hpp"
#include "cc/library.hpp"
#include "cc/scopes.hpp"
#include "cc/temporaries.hpp"

namespace cairn::cc {

using program::Op;
using program::Operand;

namespace {

bool is_variable(const llvm::AllocaInst& slot) {
  const llvm::Type* type = slot.getAllocatedType();
  const bool scalar = type->isPointerTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 64);
  return scalar && !slot.isArrayAllocation() && llvm::all_of(slot.users(), [&](const llvm::User* user) {
           if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
             return store->getValueOperand() != &slot && store->getValueOperand()->getType() == type;
           if (const auto* call = llvm::dyn_cast<llvm::CallBase>(user))
             return call->isLifetimeStartOrEnd() || has_no_effect(*call);
           return llvm::isa<llvm::LoadInst>(user) && user->getType() == type;
         });
}

/// Whether the variable that `load` reads keeps its value until the last use of `value`, which derives from the load.
bool stays_unchanged(const llvm::LoadInst& load, const llvm::Value& value) {
  return llvm::all_of(value.users(), [&](const llvm::User* user) {
    const auto* use = llvm::cast<llvm::Instruction>(user);
    if (use->getParent() != load.getParent() || llvm::isa<llvm::PHINode>(use)) return false;
    for (const llvm::Instruction* between = load.getNextNode(); between != use; between = between->getNextNode()) {
      if (!llvm::isa<llvm::LoadInst>(between) &&
          llvm::is_contained(between->operand_values(), load.getPointerOperand()))
        return false;
    }
    return llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::CmpInst>(use) || stays_unchanged(load, *use);
  });
}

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

class FunctionLowering {
 public:
  FunctionLowering(Symbols& symbols, const llvm::Function& source)
      : out_(symbols), symbols_(symbols), source_(source) {}

  program::Function run() {
    out_.function.name = source_.getName().str();
    if (const llvm::DISubprogram* description = source_.getSubprogram()) {
      out_.function.name = description->getName().str();
      out_.function.position = out_.position = symbols_.position(description, description->getLine(), 0);
      if (const llvm::DISubroutineType* type = description->getType();
          type != nullptr && type->getTypeArray().size() > 0)
        out_.function.result = integer_type(type->getTypeArray()[0]);
    }
    if (guarded([&] { declare(); })) {
      const UnmarkedScopes scopes(source_);
      for (const llvm::BasicBlock& block : source_) {
        starts_[&block] = out_.next_pc();
        for (const llvm::Instruction& instruction : block) {
          if (const llvm::DebugLoc& place = instruction.getDebugLoc(); place && place.getLine() != 0)
            out_.position = symbols_.position(place->getScope(), place.getLine(), place.getCol());
          for (const UnmarkedScopes::End& end : scopes.ended_before(instruction))
            guarded([&] { renew(*end.slot, end.certain); });
          for (const llvm::DbgRecord& record : instruction.getDbgRecordRange()) {
            if (const auto* label = llvm::dyn_cast<llvm::DbgLabelRecord>(&record))
              out_.emit(Op::observe).text = label->getLabel()->getName().str();
          }
          const uint32_t first = out_.next_pc();
          guarded([&] { lower(instruction); });
          for (program::Instruction& emitted : std::span(out_.function.code).subspan(first)) {
            if (ends_run(emitted.op)) emitted.operands = operands_under_way(instruction);
          }
          if (!instruction.use_empty() && !llvm::isa<llvm::AllocaInst>(instruction)) awaited_.push_back(&instruction);
        }
      }
    }
    for (const auto& [pc, block] : jumps_) out_.function.code[pc].target = starts_[block];
    share_temporaries(out_.function);
    return std::move(out_.function);
  }

 private:
  /// A scalar within a value. Structs are values where the calling convention returns them in registers.
  struct Part {
    uint64_t offset;
    llvm::Type* type;
  };
  /// An operand plus a number, which an access adds for nothing.
  struct Sum {
    Operand base;
    int64_t offset = 0;
  };

  template <class Work>
  bool guarded(const Work& work) {
    try {
      work();
      return true;
    } catch (const Unsupported& unsupported) {
      out_.emit(Op::unsupported).text = unsupported.construct;
      return false;
    }
  }

  std::vector<Part> parts_of(llvm::Type* type) const {
    auto* members = llvm::dyn_cast<llvm::StructType>(type);
    if (members == nullptr) return type->isVoidTy() ? std::vector<Part>() : std::vector<Part>{{0, type}};
    std::vector<Part> parts;
    parts.reserve(members->getNumElements());
    for (unsigned i = 0; i < members->getNumElements(); ++i)
      parts.push_back({symbols_.layout.getStructLayout(members)->getElementOffset(i), members->getElementType(i)});
    return parts;
  }

  uint8_t bits_of(const llvm::Value& value) const { return symbols_.bits_of(value.getType()); }
  uint8_t stored_bits(const llvm::Type* type) const {
    if (symbols_.bits_of(type) % 8 != 0) throw Unsupported{"an access to an integer of an odd width"};
    return symbols_.bits_of(type);
  }

  /// The first of the registers that hold an instruction's value.
  Operand register_of(const llvm::Value& value) {
    if (const auto known = sums_.find(&value); known != sums_.end()) return known->second.base;
    const Operand first = Operand::reg(count(out_.function.registers));
    for (const Part& part : parts_of(value.getType()))
      out_.add_register(symbols_.bits_of(part.type), part.type->isPointerTy());
    sums_[&value] = {first};
    return first;
  }
  Operand part_of(const llvm::Value& value, unsigned index) {
    if (!value.getType()->isStructTy()) return operand(value);
    if (llvm::isa<llvm::Constant>(value)) throw Unsupported{"a constant struct in registers"};
    return Operand::reg(register_of(value).index + index);
  }
  Sum sum_of(const llvm::Value& value) {
    if (const auto* constant = llvm::dyn_cast<llvm::Constant>(&value)) return {symbols_.constant(*constant)};
    register_of(value);
    return sums_.at(&value);
  }
  Operand operand(const llvm::Value& value) {
    const Sum sum = sum_of(value);
    return sum.offset == 0 ? sum.base : out_.compute(Op::add, {sum.base, Operand::integer(sum.offset)}, out_.word());
  }
  /// Lets the value stand for the sum, unless an earlier block has already used its register.
  void define(const llvm::Value& value, Sum sum) {
    if (!sums_.try_emplace(&value, sum).second)
      out_.assign(register_of(value), Op::add, {sum.base, Operand::integer(sum.offset)}, bits_of(value));
  }

  /// The values that were computed on the way to the instruction, and that it or a later one is still to use. If the
  /// run ends there, as in `f(malloc(1), unknown())`, the program has not lost them.
  std::vector<Operand> operands_under_way(const llvm::Instruction& here) {
    const auto is_past = [&](const llvm::User* user) {
      const auto* use = llvm::cast<llvm::Instruction>(user);
      return use->getParent() == here.getParent() ? use->comesBefore(&here) : starts_.contains(use->getParent());
    };
    std::erase_if(awaited_, [&](const llvm::Value* value) { return llvm::all_of(value->users(), is_past); });
    std::vector<Operand> operands;
    for (const llvm::Value* value : awaited_) {
      if (!dominators_) dominators_.emplace(const_cast<llvm::Function&>(source_));
      const auto known = sums_.find(value);
      if (known == sums_.end() || !dominators_->dominates(value, &here)) continue;
      for (unsigned i = 0; i < parts_of(value->getType()).size(); ++i)
        operands.push_back(i == 0 ? known->second.base : part_of(*value, i));
    }
    return operands;
  }

  void declare() {
    if (source_.isDeclaration()) throw Unsupported{"a call of '" + out_.function.name + "' through a pointer"};
    for (const llvm::Argument& argument : source_.args()) {
      if (argument.getType()->isStructTy()) throw Unsupported{"a struct argument in registers"};
      register_of(argument);
      awaited_.push_back(&argument);
    }
    out_.function.parameters = count(out_.function.registers);
    for (const llvm::Argument& argument : source_.args()) {
      // Clang builds a variable that is returned in the caller's memory, but it ends with the call all the same.
      const bool returned = argument.hasStructRetAttr() && is_named(argument);
      if (!argument.hasByValAttr() && !returned) continue;
      const Operand original = register_of(argument);
      const Operand size = size_of(argument.getPointeeInMemoryValueType());
      sums_.erase(&argument);
      create_local(argument, size);
      if (returned) {
        copy_on_return_ = {original, register_of(argument), size};
      } else {
        out_.emit(Op::move, {register_of(argument), original, size});
      }
    }
    for (const llvm::Instruction& instruction : llvm::instructions(source_)) {
      const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (slot == nullptr || !is_variable(*slot)) continue;
      const llvm::Type* type = slot->getAllocatedType();
      variables_[slot] = out_.add_register(symbols_.bits_of(type), type->isPointerTy(), name_of(*slot));
      if (const llvm::DIVariable* declared = variable_at(*slot))
        out_.function.registers.back().type = integer_type(declared->getType());
    }
  }

  static std::string name_of(const llvm::Value& address) {
    const llvm::DIVariable* variable = variable_at(address);
    return variable != nullptr ? variable->getName().str() : "";
  }
  /// On some machines the description is on a slot that holds the address.
  static bool is_named(const llvm::Argument& address) {
    return variable_at(address) != nullptr || llvm::any_of(address.users(), [](const llvm::User* user) {
             const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
             return store != nullptr && variable_at(*store->getPointerOperand()) != nullptr;
           });
  }
  Operand size_of(llvm::Type* type) const {
    return Operand::integer(static_cast<int64_t>(symbols_.layout.getTypeAllocSize(type).getFixedValue()));
  }
  void create_local(const llvm::Value& address, Operand size) {
    program::Instruction& local = out_.assign(register_of(address), Op::local, {size});
    local.text = name_of(address);
    local.record = symbols_.records.of_variable(address);
  }
  const Operand* variable(const llvm::Value* address) const {
    const auto found = variables_.find(address);
    return found != variables_.end() ? &found->second : nullptr;
  }

  void lower(const llvm::Instruction& instruction) {
    if (instruction.getType()->isVectorTy() && !llvm::isa<llvm::LoadInst, llvm::CallInst, llvm::PHINode>(instruction))
      throw Unsupported{"an operation on vectors"};
    if (const std::optional<Op> op = operation_of(instruction.getOpcode());
        op && instruction.getType()->isIntegerTy()) {
      const std::vector<Operand> operands{operand(*instruction.getOperand(0)), operand(*instruction.getOperand(1))};
      out_.assign(register_of(instruction), *op, operands, bits_of(instruction)).no_overflow =
          *op <= Op::multiply && instruction.hasNoSignedWrap();
      return;
    }
    switch (instruction.getOpcode()) {
      case llvm::Instruction::Alloca: lower_alloca(llvm::cast<llvm::AllocaInst>(instruction)); break;
      case llvm::Instruction::Load: lower_load(llvm::cast<llvm::LoadInst>(instruction)); break;
      case llvm::Instruction::Store: lower_store(llvm::cast<llvm::StoreInst>(instruction)); break;
      case llvm::Instruction::GetElementPtr: lower_address(llvm::cast<llvm::GetElementPtrInst>(instruction)); break;
      case llvm::Instruction::ICmp: lower_comparison(llvm::cast<llvm::ICmpInst>(instruction)); break;
      case llvm::Instruction::Call: lower_call(llvm::cast<llvm::CallBase>(instruction)); break;
      case llvm::Instruction::PHI: register_of(instruction); break;
      case llvm::Instruction::Trunc:
      case llvm::Instruction::ZExt:
      case llvm::Instruction::SExt:
      case llvm::Instruction::PtrToInt:
      case llvm::Instruction::IntToPtr:
      case llvm::Instruction::BitCast: lower_cast(instruction); break;
      case llvm::Instruction::ExtractValue:
        define(instruction,
               {part_of(*instruction.getOperand(0), llvm::cast<llvm::ExtractValueInst>(instruction).getIndices()[0])});
        break;
      case llvm::Instruction::Select:
        out_.assign(register_of(instruction), Op::copy, {operand(*instruction.getOperand(2))});
        out_.when(operand(*instruction.getOperand(0)),
                  [&] { out_.assign(register_of(instruction), Op::copy, {operand(*instruction.getOperand(1))}); });
        break;
      case llvm::Instruction::Br:
      case llvm::Instruction::Switch: lower_branch(instruction); break;
      case llvm::Instruction::Ret: {
        std::vector<Operand> results;
        for (unsigned i = 0; i < parts_of(source_.getReturnType()).size(); ++i)
          results.push_back(part_of(*instruction.getOperand(0), i));
        if (!copy_on_return_.empty()) out_.emit(Op::move, copy_on_return_);
        out_.emit(Op::ret, results);
        break;
      }
      case llvm::Instruction::Unreachable: throw Unsupported{"reaching code that is declared unreachable"};
      default:
        if (!llvm::isa<llvm::FPMathOperator, llvm::CastInst>(instruction))
          throw Unsupported{std::string("the operation '") + instruction.getOpcodeName() + "'"};
        out_.assign(register_of(instruction), Op::opaque, {operand(*instruction.getOperand(0))}, bits_of(instruction));
    }
  }

  void lower_alloca(const llvm::AllocaInst& slot) {
    const auto starts_scope = [](const llvm::User* user) {
      return llvm::cast<llvm::Instruction>(user)->isLifetimeStartOrEnd();
    };
    if (variable(&slot) != nullptr || llvm::any_of(slot.users(), starts_scope)) return;
    Operand size = size_of(slot.getAllocatedType());
    if (slot.isArrayAllocation()) size = out_.compute(Op::multiply, {operand(*slot.getArraySize()), size}, out_.word());
    create_local(slot, size);
  }

  /// Pointers to the slot dangle from here on, and it is ready for the next time that its scope is entered.
  void renew(const llvm::AllocaInst& slot, bool certain) {
    if (const Operand* reg = variable(&slot)) {
      out_.assign(*reg, Op::undefine, {});
      return;
    }
    out_.emit(Op::release, {register_of(slot)}).text = certain ? "" : program::kPerhaps;
    create_local(slot, size_of(slot.getAllocatedType()));
  }

  void lower_scope(const llvm::CallBase& mark) {
    const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(mark.getArgOperand(1));
    if (slot == nullptr) throw Unsupported{"this kind of scope"};
    const bool begins = mark.getIntrinsicID() == llvm::Intrinsic::lifetime_start;
    if (const Operand* reg = variable(slot)) {
      out_.assign(*reg, Op::undefine, {});
    } else if (begins) {
      create_local(*slot, size_of(slot->getAllocatedType()));
    } else {
      out_.emit(Op::release, {register_of(*slot)});
    }
  }

  void lower_load(const llvm::LoadInst& load) {
    if (const Operand* reg = variable(load.getPointerOperand())) {
      define(load, {stays_unchanged(load, load) ? *reg : out_.compute(Op::copy, {*reg}, bits_of(load))});
      return;
    }
    const Sum address = sum_of(*load.getPointerOperand());
    uint32_t reg = register_of(load).index;
    for (const Part& part : parts_of(load.getType()))
      out_.assign(Operand::reg(reg++), Op::load, {address.base}, stored_bits(part.type)).offset =
          address.offset + part.offset;
  }

  void lower_store(const llvm::StoreInst& store) {
    if (const Operand* reg = variable(store.getPointerOperand())) {
      const llvm::Value& value = *store.getValueOperand();
      out_.assign(*reg, Op::copy, {operand(value)});
      // Nothing tells when it lets go of its block, so no run may count that block as lost.
      if (value.getType()->isPointerTy() && !llvm::isa<llvm::Argument>(value) &&
          is_nameless_variable(*llvm::cast<llvm::AllocaInst>(store.getPointerOperand())))
        out_.compute(Op::opaque, {*reg}, out_.word());
      return;
    }
    const Sum address = sum_of(*store.getPointerOperand());
    unsigned index = 0;
    for (const Part& part : parts_of(store.getValueOperand()->getType())) {
      const Operand value = part_of(*store.getValueOperand(), index++);
      out_.emit(Op::store, {address.base, value}, stored_bits(part.type)).offset = address.offset + part.offset;
    }
  }

  void lower_address(const llvm::GetElementPtrInst& address) {
    llvm::MapVector<llvm::Value*, llvm::APInt> scales;
    llvm::APInt offset(out_.word(), 0);
    if (!address.collectOffset(symbols_.layout, out_.word(), scales, offset))
      throw Unsupported{"a vector of addresses"};
    Sum sum = sum_of(*address.getPointerOperand());
    sum.offset = (offset + sum.offset).getSExtValue();
    for (const auto& [index, scale] : scales) {
      Operand step = operand(*index);
      if (bits_of(*index) > out_.word()) step = out_.compute(Op::truncate, {step}, out_.word());
      // The offset is added even for a scale of 1, so that the analysis sees which integers are indices.
      step = out_.compute(Op::multiply, {step, Operand::integer(scale.getSExtValue())}, out_.word());
      out_.function.code.back().text = program::kIndex;
      sum.base = out_.compute(Op::add, {sum.base, step}, out_.word());
    }
    define(address, sum);
  }

  void lower_comparison(const llvm::ICmpInst& comparison) {
    const llvm::CmpInst::Predicate predicate = comparison.getPredicate();
    std::vector<Operand> operands{operand(*comparison.getOperand(0)), operand(*comparison.getOperand(1))};
    if (llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isGE(predicate)) std::swap(operands[0], operands[1]);
    const bool strict = comparison.isStrictPredicate();
    Op op = predicate == llvm::CmpInst::ICMP_EQ ? Op::equal : Op::unequal;
    if (comparison.isSigned()) op = strict ? Op::less : Op::at_most;
    if (comparison.isUnsigned()) op = strict ? Op::less_unsigned : Op::at_most_unsigned;
    out_.assign(register_of(comparison), op, operands, bits_of(*comparison.getOperand(0)));
  }

  void lower_cast(const llvm::Instruction& cast) {
    const uint8_t from = bits_of(*cast.getOperand(0));
    const uint8_t to = bits_of(cast);
    const bool is_signed = cast.getOpcode() == llvm::Instruction::SExt;
    if (from == to || (from < to && is_signed == (from > 1))) {
      define(cast, sum_of(*cast.getOperand(0)));
      return;
    }
    const Operand value = operand(*cast.getOperand(0));
    if (is_signed) {
      out_.assign(register_of(cast), Op::subtract, {Operand::integer(0), value}, to);
    } else {
      out_.assign(register_of(cast), from > to ? Op::truncate : Op::zero_extend, {value}, std::min(from, to));
    }
  }

  void lower_call(const llvm::CallBase& call) {
    if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand())) {
      if (!assembly->getAsmString().empty() || !call.getType()->isVoidTy() || !call.arg_empty())
        throw Unsupported{"inline assembly"};
    } else if (call.isLifetimeStartOrEnd()) {
      lower_scope(call);
    } else if (callee_of(call) != nullptr && is_library_function(*callee_of(call))) {
      const auto result = lower_library_call(out_, call, [&](const llvm::Value& value) { return operand(value); });
      if (!call.use_empty()) define(call, {result ? *result : out_.compute(Op::opaque, {}, bits_of(call))});
    } else {
      const llvm::Function* callee = callee_of(call);
      std::vector<Operand> operands{operand(*call.getCalledOperand())};
      for (const llvm::Use& argument : call.args()) {
        const unsigned index = call.getArgOperandNo(&argument);
        if (callee != nullptr && index < callee->arg_size() && bits_of(*callee->getArg(index)) != bits_of(*argument))
          throw Unsupported{"a call of '" + callee->getName().str() + "' with arguments of other types than its own"};
        operands.push_back(operand(*argument));
      }
      const uint32_t first = call.use_empty() ? kNone : register_of(call).index;
      program::Instruction& emitted = out_.emit(Op::call, operands);
      emitted.record = call.getType()->isPointerTy() ? symbols_.records.of_result(call) : kNone;
      emitted.result = first;
      emitted.results = call.use_empty() ? 0 : count(parts_of(call.getType()));
    }
  }

  void leave(const llvm::BasicBlock& from, const llvm::BasicBlock& to) {
    std::vector<Operand> values;
    for (const llvm::PHINode& phi : to.phis())
      values.push_back(out_.compute(Op::copy, {operand(*phi.getIncomingValueForBlock(&from))}, bits_of(phi)));
    auto value = values.begin();
    for (const llvm::PHINode& phi : to.phis()) out_.assign(register_of(phi), Op::copy, {*value++});
    jumps_.emplace_back(out_.next_pc(), &to);
    out_.emit(Op::jump);
  }

  void lower_branch(const llvm::Instruction& instruction) {
    const llvm::BasicBlock& from = *instruction.getParent();
    if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction)) {
      const llvm::Value& subject = *choice->getCondition();
      for (const auto& option : choice->cases()) {
        out_.when(out_.compute(Op::equal, {operand(subject), operand(*option.getCaseValue())}, bits_of(subject)),
                  [&] { leave(from, *option.getCaseSuccessor()); });
      }
      leave(from, *choice->getDefaultDest());
      return;
    }
    const auto& branch = llvm::cast<llvm::BranchInst>(instruction);
    if (branch.isConditional()) {
      const Operand condition = operand(*branch.getCondition());
      out_.when(condition, [&] {
        out_.function.code.back().text = program::kCondition;
        leave(from, *branch.getSuccessor(0));
      });
    }
    leave(from, *branch.getSuccessor(branch.getNumSuccessors() - 1));
  }

  Builder out_;
  Symbols& symbols_;
  const llvm::Function& source_;
  std::unordered_map<const llvm::Value*, Sum> sums_;
  std::unordered_map<const llvm::Value*, Operand> variables_;
  std::unordered_map<const llvm::BasicBlock*, uint32_t> starts_;
  std::vector<std::pair<uint32_t, const llvm::BasicBlock*>> jumps_;
  std::vector<const llvm::Value*> awaited_;  ///< those that were lowered, and may have a use that is not yet
  std::optional<llvm::DominatorTree> dominators_;
  std::vector<Operand> copy_on_return_;  ///< the operands of a move, or none
};

}  // namespace

program::Function lower_function(Symbols& symbols, const llvm::Function& source) {
  return FunctionLowering(symbols, source).run();
}

}  // namespace cairn::cc
