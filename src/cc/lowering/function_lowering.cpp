// Translates one function. A scalar variable whose address is not taken becomes a register. LLVM's own promotion is
// not used: it picks values for uninitialised variables, and forgets that a dead variable still holds its block.
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <span>

#include "cc/lowering/atomics.hpp"
#include "cc/lowering/built_ins.hpp"
#include "cc/lowering/calls.hpp"
#include "cc/lowering/conventions.hpp"
#include "cc/lowering/numbers.hpp"
#include "cc/lowering/passes/clobbering.hpp"
#include "cc/lowering/passes/long_bit_fields.hpp"
#include "cc/lowering/passes/scopes.hpp"
#include "cc/lowering/threads.hpp"
#include "program/arithmetic.hpp"

namespace cairn::cc {

using program::Op;
using program::Operand;
using program::Role;

namespace {

/// A temporal formula reads reals from memory only, where their type is known.
bool is_variable(const llvm::AllocaInst& slot, bool with_reals) {
  const llvm::Type* type = slot.getAllocatedType();
  const bool scalar = type->isPointerTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 64) ||
                      (with_reals && (type->isFloatTy() || type->isDoubleTy()));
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
    // Only these may stand for their operand, and have no register of their own.
    const auto* call = llvm::dyn_cast<llvm::CallBase>(use);
    const bool passes_on =
        llvm::isa<llvm::CastInst, llvm::GetElementPtrInst, llvm::ExtractValueInst, llvm::FreezeInst>(use) ||
        (call != nullptr && callee_of(*call) != nullptr && callee_of(*call)->isDeclaration());
    return !passes_on || stays_unchanged(load, *use);
  });
}

class FunctionLowering {
 public:
  FunctionLowering(Symbols& symbols, const llvm::Function& source)
      : out_(symbols, source.getParent()->getDataLayout()), symbols_(symbols), source_(source) {}

  program::Function run() {
    describe();
    if (guarded([&] { declare(); })) {
      const std::optional<UnmarkedScopes> scopes =
          out_.function.is_library() ? std::nullopt : std::optional(UnmarkedScopes(source_));
      for (const llvm::BasicBlock& block : source_) {
        starts_[&block] = out_.next_pc();
        for (const llvm::Instruction& instruction : block) {
          if (const llvm::DebugLoc& place = instruction.getDebugLoc(); place && place.getLine() != 0)
            out_.position = symbols_.position(place->getScope(), place.getLine(), place.getCol());
          for (const UnmarkedScopes::End& end :
               scopes ? scopes->ended_before(instruction) : std::vector<UnmarkedScopes::End>())
            guarded([&] { renew(*end.slot, end.certain); });
          translate(instruction);
        }
      }
    }
    for (const auto& [pc, block] : jumps_) out_.function.code[pc].target = starts_[block];
    return std::move(out_.function);
  }

 private:
  using Sum = Builder::Sum;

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

  void describe() {
    out_.function.name = source_.getName().str();
    if (symbols_.library.owns(source_)) {
      symbols_.library.prepare(source_);
      out_.function.name = plain_name_of(source_);
      out_.function.author =
          source_.getSection() == "unrolled" ? program::Author::library_unrolled : program::Author::library;
    } else if (const llvm::DISubprogram* description = source_.getSubprogram()) {
      out_.function.name = description->getName().str();
      out_.function.position = out_.position = symbols_.position(description, description->getLine(), 0);
      if (const llvm::DISubroutineType* type = description->getType();
          type != nullptr && type->getTypeArray().size() > 0)
        out_.function.result = integer_type(type->getTypeArray()[0]);
    }
  }

  void translate(const llvm::Instruction& instruction) {
    for (const llvm::DbgRecord& record : instruction.getDbgRecordRange()) {
      const auto* label = llvm::dyn_cast<llvm::DbgLabelRecord>(&record);
      if (label != nullptr && out_.semantics().marks_statements)
        out_.emit(Op::observe).text = label->getLabel()->getName().str();
    }
    const uint32_t first = out_.next_pc();
    guarded([&] { lower_indivisibly(out_, instruction, [&] { lower(instruction); }); });
    for (uint32_t pc = first; pc < out_.next_pc(); ++pc) {
      if (ends_run(out_.function.code[pc].op)) out_.function.code[pc].operands = operands_under_way(instruction);
    }
    if (!instruction.use_empty() && !llvm::isa<llvm::AllocaInst>(instruction)) awaited_.push_back(&instruction);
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
      if (!out_.has_register(*value) || !dominators_->dominates(value, &here)) continue;
      const Operand first = out_.register_of(*value);
      for (uint32_t i = 0; i < count(out_.parts_of(value->getType())); ++i)
        operands.push_back(i == 0 ? first : Operand::reg(first.index + i));
    }
    return operands;
  }

  void declare() {
    if (source_.isDeclaration())
      throw Unsupported{"a call of '" + out_.function.name + "', which the program does not define,"};
    for (const llvm::Argument& argument : source_.args()) {
      out_.register_of(argument);
      awaited_.push_back(&argument);
    }
    if (takes_further_arguments(source_)) out_.further_arguments = out_.add_register(out_.word(), true);
    out_.function.parameters = count(out_.function.registers);
    for (const llvm::Argument& argument : source_.args()) {
      // Clang builds a variable that is returned in the caller's memory, but it ends with the call all the same.
      const bool returned = argument.hasStructRetAttr() && is_named(argument);
      const std::optional<uint64_t> bits =
          argument.hasStructRetAttr() ? std::nullopt : bits_passed_by_address(argument);
      if (!argument.hasByValAttr() && !returned && !bits) continue;
      const Operand original = out_.register_of(argument);
      const Operand size = bits ? Operand::integer(static_cast<int64_t>(*bits / 8))
                                : out_.size_of(argument.getPointeeInMemoryValueType());
      out_.forget(argument);
      create_local(argument, size);
      if (returned) {
        copy_on_return_ = {original, out_.register_of(argument), size};
      } else {
        out_.emit(Op::move, {out_.register_of(argument), original, size});
      }
    }
    std::vector<const llvm::CallBase*> landings;
    for (const llvm::Instruction& instruction : llvm::instructions(source_)) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call != nullptr && is_landing(*call)) landings.push_back(call);
    }
    if (!landings.empty()) out_.anchor = out_.add_local(Operand::integer(0), 1);
    for (const llvm::Instruction& instruction : llvm::instructions(source_)) {
      const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (slot != nullptr && !landings.empty() && out_.semantics().rules == program::Rules::c)
        clobbering_.watch(*slot, name_of(*slot), landings);
      if (slot == nullptr || !is_variable(*slot, !out_.semantics().marks_statements)) continue;
      const Part part = out_.parts_of(slot->getAllocatedType())[0];
      variables_[slot] = out_.add_register(part.bits, part.pointer, name_of(*slot));
      if (const llvm::DIVariable* declared = variable_at(*slot))
        out_.function.registers.back().type = integer_type(declared->getType());
    }
  }

  static std::string name_of(const llvm::Value& address) {
    const llvm::DIVariable* variable = variable_at(address);
    return variable != nullptr && !variable->getName().starts_with("__vla_expr") ? variable->getName().str() : "";
  }
  /// On some machines the description is on a slot that holds the address.
  static bool is_named(const llvm::Argument& address) {
    return variable_at(address) != nullptr || llvm::any_of(address.users(), [](const llvm::User* user) {
             const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
             return store != nullptr && variable_at(*store->getPointerOperand()) != nullptr;
           });
  }
  /// The size of a struct that is a parameter, if what arrives is the address of the caller's copy.
  static std::optional<uint64_t> bits_passed_by_address(const llvm::Argument& argument) {
    for (const llvm::User* user : argument.users()) {
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
      if (store == nullptr || store->getValueOperand() != &argument) continue;
      for (const llvm::DbgVariableRecord* record :
           llvm::findDVRDeclares(const_cast<llvm::Value*>(store->getPointerOperand()))) {
        if (record->getExpression()->startsWithDeref()) return record->getVariable()->getSizeInBits();
      }
    }
    return std::nullopt;
  }
  program::Instruction& create_local(const llvm::Value& address, Operand size) {
    program::Instruction& local = out_.produce(address, Op::local, {size});
    local.text = name_of(address);
    local.record = symbols_.records.of_variable(address);
    local.offset = static_cast<int64_t>(address.getPointerAlignment(out_.layout).value());
    return local;
  }
  const Operand* variable(const llvm::Value* address) const {
    const auto found = variables_.find(address);
    return found != variables_.end() ? &found->second : nullptr;
  }

  void lower(const llvm::Instruction& instruction) {
    const auto is_vector = [](const llvm::Value* value) { return value->getType()->isVectorTy(); };
    if ((is_vector(&instruction) || llvm::any_of(instruction.operand_values(), is_vector)) &&
        (llvm::isa<llvm::IntrinsicInst>(instruction) ||
         !llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::CallInst, llvm::PHINode, llvm::ReturnInst,
                    llvm::ExtractValueInst>(instruction)))
      throw Unsupported{"an operation on vectors"};
    if (lower_long_bit_fields(out_, instruction) || lower_number(out_, instruction) || lower_atomic(out_, instruction))
      return;
    switch (instruction.getOpcode()) {
      case llvm::Instruction::Alloca: lower_alloca(llvm::cast<llvm::AllocaInst>(instruction)); break;
      case llvm::Instruction::Load: lower_load(llvm::cast<llvm::LoadInst>(instruction)); break;
      case llvm::Instruction::Store: lower_store(llvm::cast<llvm::StoreInst>(instruction)); break;
      case llvm::Instruction::GetElementPtr: lower_address(llvm::cast<llvm::GetElementPtrInst>(instruction)); break;
      case llvm::Instruction::Call:
        instruction.isLifetimeStartOrEnd() ? lower_scope(instruction)
                                           : lower_watched_call(llvm::cast<llvm::CallBase>(instruction));
        break;
      case llvm::Instruction::PHI: out_.register_of(instruction); break;
      case llvm::Instruction::Freeze: out_.define(instruction, out_.operands(*instruction.getOperand(0))); break;
      case llvm::Instruction::ExtractValue:
      case llvm::Instruction::InsertValue: lower_member(instruction); break;
      case llvm::Instruction::Select:
        copy_into(instruction, out_.operands(*instruction.getOperand(2)));
        out_.when(out_.operand(*instruction.getOperand(0)),
                  [&] { copy_into(instruction, out_.operands(*instruction.getOperand(1))); });
        break;
      case llvm::Instruction::Br:
      case llvm::Instruction::IndirectBr:
      case llvm::Instruction::Switch: lower_branch(instruction); break;
      case llvm::Instruction::Ret: {
        std::vector<Operand> results;
        if (instruction.getNumOperands() > 0) results = out_.operands(*instruction.getOperand(0));
        if (!copy_on_return_.empty()) out_.emit(Op::move, copy_on_return_);
        if (source_.getName() == "main" && !results.empty() && out_.semantics().checks_initialisation)
          out_.emit(Op::require, {results[0]});
        out_.emit(Op::ret, results);
        break;
      }
      case llvm::Instruction::Unreachable: throw Unsupported{"reaching code that is declared unreachable"};
      default: throw Unsupported{std::string("the operation '") + instruction.getOpcodeName() + "'"};
    }
  }

  void lower_watched_call(const llvm::CallBase& call) {
    clobbering_.before_landing(call);
    lower_call(out_, call);
    clobbering_.after_landing(call);
  }

  void copy_into(const llvm::Value& value, const std::vector<Operand>& parts) {
    for (uint32_t i = 0; i < count(parts); ++i)
      out_.assign(Operand::reg(out_.register_of(value).index + i), Op::copy, {parts[i]});
  }

  void lower_member(const llvm::Instruction& instruction) {
    const auto* extraction = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction);
    llvm::Type* type = instruction.getOperand(0)->getType();
    ptrdiff_t first = 0;
    for (const unsigned index : extraction != nullptr ? extraction->getIndices()
                                                      : llvm::cast<llvm::InsertValueInst>(instruction).getIndices()) {
      for (unsigned i = 0; i < index; ++i)
        first += std::ssize(out_.parts_of(llvm::ExtractValueInst::getIndexedType(type, i)));
      type = llvm::ExtractValueInst::getIndexedType(type, index);
    }
    std::vector<Operand> parts = out_.operands(*instruction.getOperand(0));
    if (extraction == nullptr) {
      std::ranges::copy(out_.operands(*instruction.getOperand(1)), parts.begin() + first);
    } else {
      parts = {parts.begin() + first, parts.begin() + first + std::ssize(out_.parts_of(type))};
    }
    out_.define(instruction, parts);
  }

  void lower_alloca(const llvm::AllocaInst& slot) {
    const auto starts_scope = [](const llvm::User* user) {
      return llvm::cast<llvm::Instruction>(user)->isLifetimeStartOrEnd();
    };
    if (variable(&slot) != nullptr || llvm::any_of(slot.users(), starts_scope)) return;
    Operand size = out_.size_of(slot.getAllocatedType());
    if (slot.isArrayAllocation()) {
      const Operand elements = out_.operand(*slot.getArraySize());
      const int64_t most = program::highest(out_.word()) / std::max<int64_t>(size.number, 1);
      // Under SV-COMP's rules the stack has no end, and `alloca` takes any size.
      if (size.number > 1 || variable_at(slot) != nullptr) {
        out_.when(out_.compute(Op::less_unsigned, {Operand::integer(most), elements}, out_.word()),
                  [&] { out_.emit(Op::unsupported).text = "an array whose length is negative or does not fit"; });
      }
      size = size.number == 1 ? elements : out_.compute(Op::multiply, {elements, size}, out_.word());
    }
    create_local(slot, size).role = slot.isStaticAlloca() ? Role::none : Role::dynamic;
  }

  /// Pointers to the slot dangle from here on, and it is ready for the next time that its scope is entered.
  void renew(const llvm::AllocaInst& slot, bool certain) {
    if (const Operand* reg = variable(&slot)) {
      out_.assign(*reg, Op::undefine, {});
      return;
    }
    out_.emit(Op::release, {out_.register_of(slot)}).role = certain ? Role::none : Role::perhaps;
    create_local(slot, out_.size_of(slot.getAllocatedType()));
  }

  void lower_scope(const llvm::Instruction& instruction) {
    const auto& mark = llvm::cast<llvm::CallBase>(instruction);
    const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(mark.getArgOperand(1));
    if (slot == nullptr) throw Unsupported{"this kind of scope"};
    if (const Operand* reg = variable(slot)) {
      out_.assign(*reg, Op::undefine, {});
    } else if (mark.getIntrinsicID() == llvm::Intrinsic::lifetime_start) {
      create_local(*slot, out_.size_of(slot->getAllocatedType()));
    } else {
      out_.emit(Op::release, {out_.register_of(*slot)});
    }
  }

  static uint8_t stored_bits(const Part& part) {
    if (part.bits % 8 != 0) throw Unsupported{"an access to an integer of an odd width"};
    return part.bits;
  }

  void lower_load(const llvm::LoadInst& load) {
    clobbering_.before_load(*load.getPointerOperand());
    if (const Operand* reg = variable(load.getPointerOperand())) {
      out_.define(load, {stays_unchanged(load, load) ? *reg : out_.compute(Op::copy, {*reg}, out_.bits_of(load))});
      return;
    }
    const Sum address = out_.sum_of(*load.getPointerOperand());
    uint32_t reg = out_.register_of(load).index;
    for (const Part& part : out_.parts_of(load.getType()))
      out_.assign(Operand::reg(reg++), Op::load, {address.base}, stored_bits(part)).offset =
          address.offset + static_cast<int64_t>(part.offset);
  }

  void lower_store(const llvm::StoreInst& store) {
    const llvm::Value& value = *store.getValueOperand();
    clobbering_.after_store(*store.getPointerOperand());
    if (const Operand* reg = variable(store.getPointerOperand())) {
      out_.assign(*reg, Op::copy, {out_.operand(value)});
      // Nothing tells when it lets go of its block, so no run may count that block as lost.
      if (value.getType()->isPointerTy() && !llvm::isa<llvm::Argument, llvm::IntrinsicInst>(value) &&
          is_nameless_variable(*llvm::cast<llvm::AllocaInst>(store.getPointerOperand())))
        out_.compute(Op::opaque, {*reg}, out_.word());
      return;
    }
    const Sum address = out_.sum_of(*store.getPointerOperand());
    const std::vector<Operand> values = out_.operands(value);
    for (const auto [part, held] : llvm::zip(out_.parts_of(value.getType()), values))
      out_.emit(Op::store, {address.base, held}, stored_bits(part)).offset =
          address.offset + static_cast<int64_t>(part.offset);
  }

  void lower_address(const llvm::GetElementPtrInst& address) {
    Sum sum = out_.sum_of(*address.getPointerOperand());
    for (auto step = llvm::gep_type_begin(address); step != llvm::gep_type_end(address); ++step) {
      const auto* known = llvm::dyn_cast<llvm::ConstantInt>(step.getOperand());
      llvm::StructType* members = step.getStructTypeOrNull();
      const auto scale =
          static_cast<int64_t>(members != nullptr ? 1 : step.getSequentialElementStride(out_.layout).getFixedValue());
      const int64_t index =
          members != nullptr
              ? static_cast<int64_t>(
                    out_.layout.getStructLayout(members)->getElementOffset(known->getZExtValue()).getFixedValue())
          : known != nullptr ? known->getValue().sextOrTrunc(out_.word()).getSExtValue()
                             : 0;
      if (known != nullptr && index == static_cast<int32_t>(index) &&
          program::Wide{index} * scale == static_cast<int32_t>(index * scale)) {
        sum.offset = program::wrapped(sum.offset + index * scale, out_.word());
        continue;
      }
      Operand element = members != nullptr ? Operand::integer(index) : out_.operands(*step.getOperand())[0];
      if (out_.bits_of(*step.getOperand()) > out_.word() && out_.word() < 64)
        element = out_.compute(Op::truncate, {element}, out_.word());
      const Operand base = sum.base;
      sum.base = out_.add_register(out_.word(), true);
      out_.assign(sum.base, Op::index, {base, element}).offset = scale;
    }
    out_.define_as_sum(address, sum);
  }

  void leave(const llvm::BasicBlock& from, const llvm::BasicBlock& to) {
    std::vector<std::vector<Operand>> values;
    const bool several = !to.phis().empty() && std::next(to.phis().begin()) != to.phis().end();
    for (const llvm::PHINode& phi : to.phis()) {
      values.push_back(out_.operands(*phi.getIncomingValueForBlock(&from)));
      for (const auto [part, value] : llvm::zip(out_.parts_of(phi.getType()), values.back()))
        value = several ? out_.compute(Op::copy, {value}, part.bits) : value;
    }
    for (const auto [phi, parts] : llvm::zip(to.phis(), values)) copy_into(phi, parts);
    jumps_.emplace_back(out_.next_pc(), &to);
    out_.emit(Op::jump);
  }

  void lower_branch(const llvm::Instruction& instruction) {
    const llvm::BasicBlock& from = *instruction.getParent();
    const auto go_if = [&](Operand condition, Role role, const llvm::BasicBlock& to) {
      out_.when(condition, [&] {
        out_.function.code.back().role = role;
        leave(from, to);
      });
    };
    if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction)) {
      const llvm::Value& subject = *choice->getCondition();
      if (out_.bits_of(subject) > 64) throw Unsupported{"a switch on more than 64 bits"};
      for (const auto& option : choice->cases()) {
        go_if(out_.compute(Op::equal, {out_.operand(subject), out_.operand(*option.getCaseValue())},
                           out_.bits_of(subject)),
              Role::none, *option.getCaseSuccessor());
      }
      leave(from, *choice->getDefaultDest());
      return;
    }
    if (const auto* computed = llvm::dyn_cast<llvm::IndirectBrInst>(&instruction)) {
      for (const llvm::BasicBlock* label : computed->successors()) {
        const Operand address = out_.operand(*llvm::BlockAddress::lookup(label));
        go_if(out_.compute(Op::equal, {out_.operand(*computed->getAddress()), address}, out_.word()), Role::none,
              *label);
      }
      throw Unsupported{"a computed 'goto' to no label of its function"};
    }
    const auto& branch = llvm::cast<llvm::BranchInst>(instruction);
    if (branch.isConditional()) {
      const bool proving = asks_for_proving(*branch.getCondition());
      go_if(proving ? Operand::integer(1) : out_.operand(*branch.getCondition()),
            proving ? Role::proving : Role::condition, *branch.getSuccessor(0));
    }
    leave(from, *branch.getSuccessor(branch.getNumSuccessors() - 1));
  }

  Builder out_;
  Clobbering clobbering_{out_};
  Symbols& symbols_;
  const llvm::Function& source_;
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
