#include "cc/lowering/records.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>

namespace cairn::cc {

namespace {

constexpr size_t kMaxFields = 256;

/// Without typedefs and qualifiers.
const llvm::DIType* plain(const llvm::DIType* type) {
  while (const auto* derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type)) {
    if (derived->getTag() == llvm::dwarf::DW_TAG_pointer_type) break;
    type = derived->getBaseType();
  }
  return type;
}

const llvm::DIType* pointee(const llvm::DIType* type) {
  const auto* pointer = llvm::dyn_cast_or_null<llvm::DIDerivedType>(plain(type));
  return pointer != nullptr ? pointer->getBaseType() : nullptr;
}

uint64_t size_of(const llvm::DIType* type) { return plain(type) != nullptr ? plain(type)->getSizeInBits() / 8 : 0; }

struct Member {
  std::string name;
  uint64_t offset;
  const llvm::DIType* type;
  std::string last;
  bool is_bit_field = false;
};

void flatten(const Member& whole, std::vector<Member>& members) {
  const auto* composite = llvm::dyn_cast_or_null<llvm::DICompositeType>(plain(whole.type));
  const auto inner = [&](const std::string& name) {
    return whole.name + (whole.name.empty() || name.empty() ? "" : "_") + name;
  };
  if (members.size() >= kMaxFields || size_of(whole.type) == 0) return;
  if (composite == nullptr || composite->getTag() == llvm::dwarf::DW_TAG_enumeration_type) {
    members.push_back(whole);
  } else if (composite->getTag() == llvm::dwarf::DW_TAG_array_type) {
    const uint64_t step = size_of(composite->getBaseType());
    for (uint64_t i = 0; step > 0 && i < std::min<uint64_t>(size_of(composite) / step, kMaxFields); ++i)
      flatten({inner(std::to_string(i)), whole.offset + i * step, composite->getBaseType()}, members);
  } else {
    for (const llvm::DINode* element : composite->getElements()) {
      if (const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(element))
        flatten({inner(member->getName().str()), whole.offset + member->getOffsetInBits() / 8, member->getBaseType(),
                 member->getName().str(), member->isBitField()},
                members);
    }
  }
}

}  // namespace

program::IntegerType integer_type(const llvm::DIType* type) {
  if (const auto* composite = llvm::dyn_cast_or_null<llvm::DICompositeType>(plain(type))) {
    if (composite->getTag() != llvm::dwarf::DW_TAG_enumeration_type) return {.is_other = true};
    type = composite->getBaseType();
  }
  const auto* basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(plain(type));
  if (basic == nullptr || basic->getSizeInBits() == 0) return {};
  if (basic->getSizeInBits() > 64 || basic->getEncoding() == llvm::dwarf::DW_ATE_float ||
      basic->getEncoding() == llvm::dwarf::DW_ATE_complex_float)
    return {.is_other = true};
  if (basic->getEncoding() == llvm::dwarf::DW_ATE_boolean) return {1, true};
  return {static_cast<uint8_t>(basic->getSizeInBits()),
          basic->getSignedness() == llvm::DIBasicType::Signedness::Unsigned};
}

const llvm::DIVariable* variable_at(const llvm::Value& address) {
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&address)) {
    llvm::SmallVector<llvm::DIGlobalVariableExpression*> descriptions;
    global->getDebugInfo(descriptions);
    return descriptions.empty() ? nullptr : descriptions[0]->getVariable();
  }
  if (!llvm::isa<llvm::AllocaInst, llvm::Argument>(address)) return nullptr;
  const auto declarations = llvm::findDVRDeclares(const_cast<llvm::Value*>(&address));
  return declarations.empty() ? nullptr : declarations[0]->getVariable();
}

Records::Records(const llvm::Module& module, std::vector<program::Record>& records)
    : module_(&module), records_(&records) {
  llvm::DebugInfoFinder finder;
  finder.processModule(module);
  for (const llvm::DIType* type : finder.types()) {
    if (type->getTag() == llvm::dwarf::DW_TAG_structure_type && !type->getName().empty()) structs_.push_back(type);
    // A precondition may name a struct that the code never allocates.
    const bool names_struct = plain(type) != nullptr && plain(type)->getTag() == llvm::dwarf::DW_TAG_structure_type;
    if (names_struct && !type->getName().empty()) of_type(type);
  }
}

uint32_t Records::of_type(const llvm::DIType* type) {
  if (size_of(type) == 0 || size_of(type) > UINT32_MAX) return kNone;
  const llvm::DIType* named = plain(type)->getName().empty() ? type : plain(type);
  const std::string name = named->getName().str();
  const auto known = numbers_.find({name, size_of(type)});
  if (known != numbers_.end() && !name.empty()) return known->second;
  std::vector<Member> members;
  flatten({"", 0, type}, members);
  program::Record record{name, static_cast<uint32_t>(size_of(type))};
  for (const Member& member : members) {
    const bool pointer = plain(member.type)->getTag() == llvm::dwarf::DW_TAG_pointer_type;
    record.fields.push_back({member.name, static_cast<uint32_t>(member.offset),
                             static_cast<uint32_t>(size_of(member.type)), pointer, integer_type(member.type),
                             member.last});
    if (member.is_bit_field) record.fields.back().type.is_other = true;
  }
  records_->push_back(std::move(record));
  return numbers_[{name, size_of(type)}] = count(*records_) - 1;
}

uint32_t Records::of_variable(const llvm::Value& address) {
  const llvm::DIVariable* variable = variable_at(address);
  const uint32_t record = variable != nullptr ? of_type(variable->getType()) : kNone;
  if (record != kNone &&
      address.getPointerAlignment(module_->getDataLayout()) < module_->getDataLayout().getPointerSize())
    (*records_)[record].packed = true;
  return record;
}

const llvm::DIType* Records::type_at(const llvm::Value& address, int64_t offset) const {
  const llvm::DataLayout& layout = module_->getDataLayout();
  llvm::APInt more(layout.getPointerSizeInBits(), 0);
  const llvm::Value* base = address.stripAndAccumulateConstantOffsets(layout, more, true);
  const llvm::DIType* whole = nullptr;
  if (const llvm::DIVariable* variable = variable_at(*base)) whole = variable->getType();
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(base)) whole = pointee(type_at(*load->getPointerOperand(), 0));
  std::vector<Member> members;
  flatten({"", 0, whole}, members);
  for (const Member& member : members) {
    if (static_cast<int64_t>(member.offset) == offset + more.getSExtValue()) return member.type;
  }
  return nullptr;
}

uint32_t Records::of_result(const llvm::CallBase& call) {
  for (const llvm::User* user : call.users()) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    const llvm::DIType* type = store != nullptr ? pointee(type_at(*store->getPointerOperand(), 0)) : nullptr;
    if (llvm::isa_and_nonnull<llvm::DICompositeType>(plain(type))) return of_type(type);
  }
  return kNone;
}

uint32_t Records::of_allocation(const llvm::CallBase& call, uint64_t size) {
  if (const uint32_t record = of_result(call); record != kNone && (*records_)[record].size == size) return record;
  uint32_t only = kNone;
  for (const llvm::DIType* type : structs_) {
    if (size_of(type) != size) continue;
    if (only != kNone && only != of_type(type)) return kNone;
    only = of_type(type);
  }
  return only;
}

}  // namespace cairn::cc
