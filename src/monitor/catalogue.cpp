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
    in >> std::quoted(slot.name) >> kind >> target >> slot.first_bit >> slot.bits;
    slot.kind = static_cast<Slot::Kind>(kind);
    slot.target = static_cast<uint32_t>(target);
    while (slot.name.empty() || !names.insert(slot.name).second) slot.name += '_';
  }
  return slots;
}

}  // namespace

uint64_t Slot::read_integer(const unsigned char* bytes) const {
  const uint32_t shift = first_bit % 8;
  const uint32_t width = std::min(bits, 64 - shift);
  uint64_t word = 0;
  std::memcpy(&word, bytes, (shift + width + 7) / 8);
  word <<= 64 - shift - width;
  return kind == Kind::signed_integer ? static_cast<uint64_t>(static_cast<int64_t>(word) >> (64 - width))
                                      : word >> (64 - width);
}

const Module& Catalogue::add_module(const std::string& description) {
  Module& module = modules_.emplace_back();
  const size_t known = types_.size();
  std::istringstream in(description);
  for (std::string word; in >> word;) {
    if (word == "site") {
      Site& site = module.sites.emplace_back();
      in >> std::quoted(site.place) >> std::quoted(site.file) >> site.line >> site.column;
      site.variables = read_slots(in);
      continue;
    }
    Type type;
    in >> std::quoted(type.name) >> type.size >> type.has_flexible_end;
    type.fields = read_slots(in);
    std::string key = fmt::format("{} {}", type.name, type.size);
    for (const Slot& field : type.fields)
      key += fmt::format(" {} {} {}", field.name, field.first_bit, static_cast<char>(field.kind));
    const auto [number, is_new] = numbers_.try_emplace(key, count(types_));
    module.types.push_back(number->second);
    if (!is_new) continue;
    type.name = names_.take(type.name);
    types_.push_back(std::move(type));
  }
  const auto renumber = [&](std::vector<Slot>& slots) {
    for (Slot& slot : slots) slot.target = slot.target == kNone ? kNone : module.types[slot.target];
  };
  for (size_t type = known; type < types_.size(); ++type) renumber(types_[type].fields);
  for (Site& site : module.sites) renumber(site.variables);
  return module;
}

std::vector<Record> Catalogue::records() const {
  std::vector<Record> records;
  for (const Type& type : types_) {
    Record& record = records.emplace_back(Record{type.name});
    for (const Slot& field : type.fields) record.fields.push_back({field.name, field.sort(), RecordId{field.target}});
  }
  return records;
}

}  // namespace cairn::monitor
