#include "cc/lowering/passes/indirect_clobbering.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>

#include "cc/lowering/calls.hpp"

namespace cairn::cc {

using program::Op;
using program::Operand;

namespace {

bool is_one_of(const llvm::CallBase& call, std::initializer_list<llvm::StringRef> names) {
  return llvm::is_contained(names, call.getCalledOperand()->getName());
}

/// Whether an argument is a literal format without `%n`.
bool only_prints(const llvm::CallBase& call, unsigned format) {
  llvm::StringRef text;
  return format < call.arg_size() && llvm::getConstantStringInfo(call.getArgOperand(format), text) &&
         !llvm::Regex("%[^a-zA-Z%]*[hljztqL]*n").match(text);
}

bool only_reads(const llvm::CallBase& call, unsigned argument) {
  if (is_one_of(call, {"printf", "fprintf"})) return only_prints(call, is_one_of(call, {"printf"}) ? 0 : 1);
  return is_one_of(call, {"strlen", "strcmp", "strncmp", "memcmp", "puts", "fputs", "fwrite"}) ||
         (argument == 1 && llvm::isa<llvm::MemTransferInst>(call));
}

bool keeps_no_pointer(const llvm::CallBase& call) {
  return llvm::isa<llvm::MemIntrinsic>(call) || is_one_of(call, {"sprintf", "snprintf", "fread"}) ||
         (call.use_empty() && is_one_of(call, {"memcpy", "memmove", "memset", "strcpy", "strncpy", "strcat"}));
}

/// Without typedefs and members. Null for what a jump leaves alone.
const llvm::DIType* losable(const llvm::DIType* type) {
  for (; const auto* derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type); type = derived->getBaseType()) {
    const unsigned tag = derived->getTag();
    if (tag == llvm::dwarf::DW_TAG_pointer_type) break;
    if (tag == llvm::dwarf::DW_TAG_volatile_type || tag == llvm::dwarf::DW_TAG_const_type ||
        (tag == llvm::dwarf::DW_TAG_typedef && derived->getName().ends_with("jmp_buf")))
      return nullptr;
  }
  const auto* array = llvm::dyn_cast_or_null<llvm::DICompositeType>(type);
  const bool is_array = array != nullptr && array->getTag() == llvm::dwarf::DW_TAG_array_type;
  return is_array && losable(array->getBaseType()) == nullptr ? nullptr : type;
}

const llvm::Type* type_at(const llvm::Value& address) {
  if (const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&address)) return slot->getAllocatedType();
  const auto* part = llvm::dyn_cast<llvm::GetElementPtrInst>(&address);
  return part != nullptr ? part->getResultElementType() : nullptr;
}

bool is_within(const llvm::DIScope* inner, const llvm::DIScope* outer) {
  while (inner != nullptr && inner != outer) inner = inner->getScope();
  return inner != nullptr;
}

/// On some machines a struct that is a parameter is described on a slot that holds its address.
const llvm::Value* address_in(const llvm::DbgVariableRecord& record) {
  if (!record.getExpression()->startsWithDeref()) return record.getAddress();
  for (const llvm::User* user : record.getAddress()->users()) {
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) return store->getValueOperand();
  }
  return record.getAddress();
}

}  // namespace

void IndirectClobbering::Uses::add(const llvm::Value& address, bool is_computed, const llvm::CallBase& landing) {
  for (const llvm::Use& use : address.uses()) {
    const llvm::User* user = use.getUser();
    const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    const bool is_stored_to = llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 1;
    if (const auto* part = llvm::dyn_cast<llvm::GetElementPtrInst>(user)) {
      add(*part, is_computed || !part->hasAllConstantIndices() || part->getSourceElementType() != type_at(address),
          landing);
    } else if (is_stored_to || llvm::isa<llvm::LoadInst>(user)) {
      if (is_stored_to) writers.insert(&address);
      // Through a union, or where a struct is passed as an integer, one access covers several members.
      const llvm::Type* own = type_at(address);
      are_indirect = are_indirect || is_computed || own == nullptr || own->isAggregateType();
    } else if (call == nullptr || !(call->isLifetimeStartOrEnd() || is_landing(*call) ||
                                    call->getCalledOperand()->getName().ends_with("longjmp"))) {
      const bool reads = call != nullptr && only_reads(*call, use.getOperandNo());
      const bool keeps = !reads && (call == nullptr || !keeps_no_pointer(*call));
      if (!reads) writers.insert(user);
      escape = escape || keeps;
      are_indirect = are_indirect || keeps || llvm::isPotentiallyReachable(&landing, call);
    }
  }
}

IndirectClobbering::IndirectClobbering(Builder& out, const std::vector<const llvm::CallBase*>& landings) : out_(out) {
  const llvm::Function& function = *landings.front()->getFunction();
  const llvm::DominatorTree dominators(const_cast<llvm::Function&>(function));
  for (const llvm::Instruction& next : llvm::instructions(function)) {
    for (llvm::DbgVariableRecord& record : llvm::filterDbgVars(next.getDbgRecordRange())) {
      const llvm::DIType* type = losable(record.getVariable()->getType());
      if (!record.isDbgDeclare() || record.getAddress() == nullptr || type == nullptr) continue;
      const llvm::Value* address = address_in(record);
      for (const llvm::CallBase* landing : landings) {
        Uses uses;
        uses.add(*address, llvm::isa<llvm::Argument>(address), *landing);
        if (uses.are_indirect && (&next == landing || dominators.dominates(&next, landing)) && landing->getDebugLoc() &&
            is_within(landing->getDebugLoc()->getScope(), record.getVariable()->getScope()))
          exposed_.push_back({landing, address, type, uses, out_.compute(Op::copy, {Operand::integer(0)}, 1)});
      }
    }
  }
}

void IndirectClobbering::note_writer(const llvm::Value& writer) {
  for (const Exposed& one : exposed_) {
    if (one.uses.writers.contains(&writer)) out_.assign(one.may_have_changed, Op::copy, {Operand::integer(1)});
  }
}

void IndirectClobbering::after_store(const llvm::Value& address) { note_writer(address); }

void IndirectClobbering::before_call(const llvm::CallBase& call) {
  note_writer(call);
  for (const Exposed& one : exposed_) {
    if (one.landing == &call) out_.assign(one.may_have_changed, Op::copy, {Operand::integer(0)});
  }
}

// The flags of a landing are only set if a jump has come.
void IndirectClobbering::after_call(const llvm::CallBase& call) {
  auto own = llvm::make_filter_range(exposed_, [&](const Exposed& one) { return one.landing == &call; });
  if (own.empty()) return;
  const Operand any_changed = out_.compute(Op::copy, {Operand::integer(0)}, 1);
  for (const Exposed& one : own)
    out_.when(one.may_have_changed, [&] { out_.assign(any_changed, Op::copy, {Operand::integer(1)}); });
  out_.when(any_changed, [&] {
    const Operand is_lost = out_.compute(Op::liberty, {}, 1);
    out_.function.code.back().text =
        "'longjmp' loses the value of a variable that is not volatile, and may have changed since 'setjmp'";
    out_.when(is_lost, [&] {
      for (const Exposed& one : own) out_.when(one.may_have_changed, [&] { lose(*one.address, *one.type, 0); });
    });
  });
  for (const Exposed& one : own) {
    if (one.uses.escape) out_.assign(one.may_have_changed, Op::copy, {Operand::integer(1)});
  }
}

void IndirectClobbering::lose(const llvm::Value& address, const llvm::DIType& type, int64_t offset) {
  if (type.getTag() == llvm::dwarf::DW_TAG_structure_type) {
    for (const llvm::DINode* element : llvm::cast<llvm::DICompositeType>(type).getElements()) {
      const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(element);
      const llvm::DIType* own = losable(member);
      if (own == nullptr || own->getSizeInBits() == 0) continue;
      // A bit-field takes the unit in which it lies with it.
      const uint64_t start = member->getOffsetInBits();
      lose(address, *own,
           offset + static_cast<int64_t>((member->isBitField() ? start - start % own->getSizeInBits() : start) / 8));
    }
    return;
  }
  const Operand variable = out_.operand(address);
  Operand size = Operand::integer(static_cast<int64_t>(type.getSizeInBits() / 8));
  if (const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&address); slot != nullptr && slot->isArrayAllocation())
    size = out_.compute(Op::multiply, {out_.operand(*slot->getArraySize()), out_.size_of(slot->getAllocatedType())},
                        out_.word());
  const Operand target = out_.add_register(out_.word(), true);
  out_.assign(target, Op::add, {variable, Operand::integer(offset)}, out_.word());
  const Operand nothing = out_.add_local(size, 1);
  out_.emit(Op::move, {target, nothing, size});
  out_.emit(Op::release, {nothing});
}

}  // namespace cairn::cc
