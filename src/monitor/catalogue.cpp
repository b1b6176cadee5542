#include "monitor/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iomanip>
#include <set>
#include <sstream>

namespace cairn::monitor {

namespace {

std::vector<Slot> read_slots(std::istream& in) {
  size_t number = 0;
  in >> number;
  std::vector<Slot> slots(number);
  std::set<std::string> names;
  for (Slot& slot : slots) {
    char kind = 0;
    int target = 0;
    in >> std::quoted(slot.name) >> kind >> target >> slot.first_bit >> slot.bits >> slot.in_union;
    slot.kind = static_cast<Slot::Kind>(kind);
    slot.target = static_cast<uint32_t>(target);
    while (slot.name.empty() || !names.insert(slot.name).second) slot.name += '_';
  }
  return slots;
}

Type read_type(std::istream& in) {
  Type type;
  int end_type = 0;
  in >> std::quoted(type.name) >> type.size >> type.has_flexible_end >> end_type >> type.end_offset;
  type.end_type = static_cast<uint32_t>(end_type);
  type.fields = read_slots(in);
  return type;
}

std::string layout_text(const Type& type) {
  std::string text = fmt::format("{} {} {}", type.name, type.size, type.has_flexible_end);
  for (const Slot& field : type.fields)
    text += fmt::format(" {} {} {} {}", field.name, field.first_bit, field.bits, static_cast<char>(field.kind));
  return text;
}

}  // namespace

uint64_t Slot::read_integer(const unsigned char* bytes) const {
  const uint32_t shift = first_bit % 8;
  const uint32_t width = std::min(bits, 64U);
  Number around = 0;
  std::memcpy(&around, bytes, (shift + width + 7) / 8);
  const uint64_t word = static_cast<uint64_t>(around >> shift) << (64 - width);
  return kind == Kind::signed_integer ? static_cast<uint64_t>(static_cast<int64_t>(word) >> (64 - width))
                                      : word >> (64 - width);
}

/// Adds the type unless it is among the `known` first ones. Its targets are numbers of `neighbours`.
uint32_t Catalogue::number_of(const Type& type, const std::vector<Type>& neighbours, uint32_t known) {
  // A module has no target for a struct that it only declares.
  const auto agree = [&](uint32_t own, uint32_t other) {
    return own == kNone || other == kNone || neighbours[own].layout == types_[other].layout;
  };
  const auto [first, last] = namesakes_.equal_range(type.name);
  for (auto namesake = first; namesake != last; ++namesake) {
    const Type& other = types_[namesake->second];
    if (namesake->second < known && other.layout == type.layout && agree(type.end_type, other.end_type) &&
        std::ranges::equal(type.fields, other.fields, agree, &Slot::target, &Slot::target))
      return namesake->second;
  }
  const uint32_t number = count(types_);
  Type& added = types_.emplace_back(type);
  added.name = names_.take(type.name);
  added.first_namesake = first == last ? number : first->second;
  namesakes_.emplace(type.name, number);
  return number;
}

const Module& Catalogue::add_module(const std::string& description) {
  Module& module = modules_.emplace_back();
  std::vector<Type> described;
  std::vector<std::pair<size_t, std::vector<Slot>>> members;
  std::istringstream in(description);
  for (std::string word; in >> word;) {
    if (word == "site") {
      Site& site = module.sites.emplace_back(Site{&module});
      in >> std::quoted(site.place) >> std::quoted(site.file) >> site.line >> site.column;
      site.variables = read_slots(in);
    } else if (word == "function") {
      Function& function = module.functions.emplace_back();
      in >> function.site >> function.is_static >> function.is_plain >> function.has_result;
    } else if (word == "global") {
      module.globals.push_back(read_slots(in).at(0));
    } else if (size_t type = 0; word == "members" && in >> type) {
      members.emplace_back(type, read_slots(in));
    } else {
      Type& added = described.emplace_back(read_type(in));
      added.layout = layouts_.try_emplace(layout_text(added), count(layouts_)).first->second;
    }
  }
  const uint32_t known = count(types_);
  for (const Type& type : described) module.types.push_back(number_of(type, described, known));
  const auto renumber = [&](uint32_t own, uint32_t& target) {
    if (own != kNone) target = module.types[own];
  };
  for (size_t index = 0; index < described.size(); ++index) {
    Type& type = types_[module.types[index]];
    renumber(described[index].end_type, type.end_type);
    for (size_t field = 0; field < type.fields.size(); ++field)
      renumber(described[index].fields[field].target, type.fields[field].target);
  }
  for (Site& site : module.sites) {
    for (Slot& variable : site.variables) renumber(variable.target, variable.target);
  }
  for (Slot& global : module.globals) renumber(global.target, global.target);
  for (auto& [type, slots] : members) {
    for (Slot& member : slots) renumber(member.target, member.target);
    if (types_[module.types[type]].members.empty()) types_[module.types[type]].members = std::move(slots);
  }
  return module;
}

std::vector<std::string> Catalogue::names_at(const Site& site) const {
  std::vector<std::string> names;
  names.reserve(types_.size());
  for (const Type& type : types_) names.push_back(type.name);
  std::set<uint32_t> settled;
  const auto prefer = [&](uint32_t type) {
    if (type != kNone && settled.insert(types_[type].first_namesake).second)
      std::swap(names[type], names[types_[type].first_namesake]);
  };
  for (const Slot& variable : site.variables) prefer(variable.target);
  std::ranges::for_each(site.module->types, prefer);
  return names;
}

std::vector<Record> Catalogue::records(const std::vector<std::string>& names) const {
  std::vector<Record> records;
  for (const Type& type : types_) {
    Record& record = records.emplace_back(Record{names[records.size()]});
    for (const Slot& field : type.fields) record.fields.push_back({field.name, field.sort(), RecordId{field.target}});
  }
  return records;
}

}  // namespace cairn::monitor
