#include "instrument/description.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>

#include <iomanip>
#include <sstream>

namespace cairn::instrument {

namespace {

namespace dwarf = llvm::dwarf;

constexpr size_t kMostFields = 4096;
/// Contracts name the elements of an array of up to so many.
constexpr uint64_t kShortArray = 4;

bool has_tag(const llvm::DIType* type, dwarf::Tag tag) { return type != nullptr && type->getTag() == tag; }

/// The C library allocates its own structs, where the monitor does not see it.
bool is_own_struct(const llvm::DIType* type) {
  return has_tag(type, dwarf::DW_TAG_structure_type) && !type->getFilename().contains("/usr/include/") &&
         !type->getFilename().starts_with("/usr/lib");
}

const llvm::DIType* base_of(const llvm::DIType* pointer) {
  return stripped(llvm::cast<llvm::DIDerivedType>(pointer)->getBaseType());
}

ptrdiff_t link_count(const std::vector<Slot>& slots) {
  return llvm::count_if(slots, [](const Slot& slot) { return slot.kind == Slot::pointer; });
}

void write_slots(std::ostream& out, const std::vector<Slot>& slots) {
  out << ' ' << slots.size();
  for (const Slot& slot : slots)
    out << ' ' << std::quoted(slot.name) << ' ' << static_cast<char>(slot.kind) << ' ' << slot.target << ' '
        << slot.first_bit << ' ' << slot.bits << ' ' << slot.in_union;
  out << '\n';
}

}  // namespace

const llvm::DIType* stripped(const llvm::DIType* type) {
  while (llvm::isa_and_nonnull<llvm::DIDerivedType>(type) && !has_tag(type, dwarf::DW_TAG_pointer_type) &&
         !has_tag(type, dwarf::DW_TAG_reference_type))
    type = llvm::cast<llvm::DIDerivedType>(type)->getBaseType();
  return type;
}

const llvm::DIType* element_of(const llvm::DIType* type) {
  type = stripped(type);
  return has_tag(type, dwarf::DW_TAG_array_type) ? element_of(llvm::cast<llvm::DICompositeType>(type)->getBaseType())
                                                 : type;
}

Description::Description(const llvm::Module& module) : layout_(module.getDataLayout()) {
  llvm::DebugInfoFinder finder;
  finder.processModule(module);
  for (const llvm::DIType* type : finder.types()) {
    if (has_tag(type, dwarf::DW_TAG_typedef)) typedef_names_.emplace(base_of(type), type->getName().str());
  }
  for (const llvm::DIType* type : finder.types()) {
    if (is_own_struct(type) && cell_type(type) != kNoType) structs_.emplace(name_of(type), type);
  }
}

std::string Description::name_of(const llvm::DIType* type) const {
  if (!type->getName().empty()) return type->getName().str();
  return typedef_names_.contains(type) ? typedef_names_.at(type) : "anonymous";
}

int Description::cell_type(const llvm::DIType* type) {
  type = stripped(type);
  const bool is_holder = has_tag(type, dwarf::DW_TAG_pointer_type);
  const llvm::DIType* record = is_holder ? base_of(type) : type;
  if (!is_own_struct(record) || type->getSizeInBits() == 0) return kNoType;
  const auto [known, is_new] = numbers_.try_emplace({record, is_holder}, static_cast<int>(types_.size()));
  if (!is_new) return known->second;
  types_.emplace_back();
  std::vector<Slot> fields;
  flatten(is_holder ? "target" : "", type, 0, fields);
  const llvm::DINodeArray members = llvm::cast<llvm::DICompositeType>(record)->getElements();
  const auto* last = is_holder || members.empty() ? nullptr : llvm::dyn_cast<llvm::DIType>(members[members.size() - 1]);
  const bool has_flexible_end =
      has_tag(stripped(last), dwarf::DW_TAG_array_type) && stripped(last)->getSizeInBits() == 0;
  const int end_type = has_flexible_end ? cell_type(element_of(last)) : kNoType;
  std::ostringstream out;
  out << "type " << std::quoted(name_of(record) + (is_holder ? "_ptr" : "")) << ' ' << type->getSizeInBits() / 8 << ' '
      << has_flexible_end << ' ' << end_type << ' ' << (has_flexible_end ? last->getOffsetInBits() / 8 : 0);
  write_slots(out, fields);
  types_[known->second] = out.str();
  return known->second;
}

int Description::cell_type(llvm::Type* type) {
  while (type->isArrayTy()) type = type->getArrayElementType();
  llvm::StringRef name =
      type->isStructTy() && !llvm::cast<llvm::StructType>(type)->isLiteral() ? type->getStructName() : "";
  if (!name.consume_front("struct.")) return kNoType;
  std::vector<const llvm::DIType*> found;
  for (const auto& entry : llvm::make_range(structs_.equal_range(name.split('.').first.str()))) {
    if (entry.second->getSizeInBits() == layout_.getTypeAllocSizeInBits(type)) found.push_back(entry.second);
  }
  return found.size() == 1 ? cell_type(found[0]) : kNoType;
}

Slot Description::scalar(std::string name, const llvm::DIType* type) {
  type = stripped(type);
  Slot slot{std::move(name), Slot::unsigned_integer, kNoType, 0, type->getSizeInBits()};
  if (has_tag(type, dwarf::DW_TAG_pointer_type) || has_tag(type, dwarf::DW_TAG_reference_type)) {
    slot.target = cell_type(base_of(type));
    const bool leads_to_cell = slot.target != kNoType || base_of(type) == nullptr || is_own_struct(base_of(type));
    slot.kind = leads_to_cell ? Slot::pointer : Slot::opaque;
    return slot;
  }
  if (has_tag(type, dwarf::DW_TAG_enumeration_type))
    type = stripped(llvm::cast<llvm::DICompositeType>(type)->getBaseType());
  const auto* basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(type);
  if (basic == nullptr) return slot;
  // The bits of a double are signed, so that they fit into a heap.
  const bool is_double = basic->getEncoding() == dwarf::DW_ATE_float && slot.bits == 64;
  if (is_double || basic->getSignedness() == llvm::DIBasicType::Signedness::Signed) slot.kind = Slot::signed_integer;
  return slot;
}

void Description::flatten(const std::string& name, const llvm::DIType* type, uint64_t first_bit,
                          std::vector<Slot>& fields) {
  type = stripped(type);
  if (type == nullptr || type->getSizeInBits() == 0 || fields.size() >= kMostFields) return;
  const auto* composite = llvm::dyn_cast<llvm::DICompositeType>(type);
  if (composite == nullptr || has_tag(type, dwarf::DW_TAG_enumeration_type)) {
    fields.push_back(scalar(name, type));
    fields.back().first_bit = first_bit;
  } else if (!has_tag(type, dwarf::DW_TAG_array_type)) {
    flatten_members(name, *composite, first_bit, fields);
  } else {
    // Of an array without links, such as a string, the first element stands for all.
    const llvm::DIType* element = element_of(type);
    std::vector<Slot> first;
    flatten(name, element, first_bit, first);
    if (link_count(first) == 0) return void(fields.insert(fields.end(), first.begin(), first.end()));
    const uint64_t step = element->getSizeInBits();
    for (uint64_t i = 0; i < std::min<uint64_t>(type->getSizeInBits() / step, kMostFields); ++i)
      flatten(name + "_" + std::to_string(i), element, first_bit + i * step, fields);
  }
}

/// A union is read as the first of its members that have the most links.
void Description::flatten_members(const std::string& name, const llvm::DICompositeType& type, uint64_t first_bit,
                                  std::vector<Slot>& fields) {
  std::vector<Slot> chosen;
  for (const llvm::DINode* element : type.getElements()) {
    const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(element);
    if (!has_tag(member, dwarf::DW_TAG_member) || member->isStaticMember()) continue;
    const std::string own = member->getName().str();
    std::vector<Slot> inner;
    flatten(name + (name.empty() || own.empty() ? "" : ".") += own, member->getBaseType(),
            first_bit + member->getOffsetInBits(), inner);
    if (member->isBitField() && !inner.empty()) inner[0].bits = member->getSizeInBits();
    if (!has_tag(&type, dwarf::DW_TAG_union_type)) {
      chosen.insert(chosen.end(), inner.begin(), inner.end());
    } else if (chosen.empty() || link_count(inner) > link_count(chosen)) {
      chosen = inner;
      for (Slot& slot : chosen) slot.in_union = true;
    }
  }
  fields.insert(fields.end(), chosen.begin(), chosen.end());
}

unsigned Description::add_site(const std::string& place, const llvm::DILocation& location,
                               const std::vector<Slot>& variables) {
  std::ostringstream out;
  out << "site " << std::quoted(place) << ' ' << std::quoted(location.getFilename().str()) << ' ' << location.getLine()
      << ' ' << location.getColumn();
  write_slots(out, variables);
  sites_ += out.str();
  return site_count_++;
}

void Description::add_function(unsigned site, bool is_static, bool is_plain, bool has_result) {
  std::ostringstream out;
  out << "function " << site << ' ' << is_static << ' ' << is_plain << ' ' << has_result << '\n';
  sites_ += out.str();
}

Slot Description::whole(const std::string& name, const llvm::DIType* type) {
  if (!llvm::isa<llvm::DICompositeType>(type) || has_tag(type, dwarf::DW_TAG_enumeration_type))
    return scalar(name, type);
  return {name, Slot::array, cell_type(element_of(type)), 0, std::min<uint64_t>(type->getSizeInBits(), INT32_MAX)};
}

unsigned Description::add_global(const std::string& name, const llvm::DIType* type) {
  std::ostringstream out;
  out << "global";
  write_slots(out, {stripped(type) == nullptr ? Slot{name, Slot::array} : whole(name, stripped(type))});
  sites_ += out.str();
  return global_count_++;
}

void Description::spell_out(const std::string& name, const llvm::DIType* type, uint64_t first_bit,
                            std::vector<Slot>& members) {
  type = stripped(type);
  if (type == nullptr || members.size() >= kMostFields) return;
  const auto inner = [&](const std::string& own) { return name + (name.empty() || own.empty() ? "" : "_") + own; };
  if (has_tag(type, dwarf::DW_TAG_structure_type) || has_tag(type, dwarf::DW_TAG_union_type)) {
    for (const llvm::DINode* element : llvm::cast<llvm::DICompositeType>(type)->getElements()) {
      const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(element);
      if (!has_tag(member, dwarf::DW_TAG_member) || member->isBitField()) continue;
      spell_out(inner(member->getName().str()), member->getBaseType(), first_bit + member->getOffsetInBits(), members);
    }
    return;
  }
  members.push_back(whole(name, type));
  members.back().first_bit = first_bit;
  const uint64_t step = has_tag(type, dwarf::DW_TAG_array_type) ? element_of(type)->getSizeInBits() : 0;
  for (uint64_t i = 0; step > 0 && type->getSizeInBits() <= kShortArray * step && i * step < type->getSizeInBits(); ++i)
    spell_out(inner(std::to_string(i)), element_of(type), first_bit + i * step, members);
}

void Description::add_members() {
  for (const auto& [key, number] : std::vector(numbers_.begin(), numbers_.end())) {
    if (key.second) continue;
    std::vector<Slot> members;
    spell_out("", key.first, 0, members);
    std::ostringstream out;
    out << "members " << number;
    write_slots(out, members);
    sites_ += out.str();
  }
}

std::string Description::text() const {
  std::string result;
  for (const std::string& type : types_) result += type;
  return result + sites_;
}

}  // namespace cairn::instrument
