#include "monitor/contracts/vocabulary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <variant>

namespace cairn::monitor {

namespace {

/// A contract adds `_value` to a name that is a word of the format.
bool is_spelling_of(const std::string& written, const std::string& name) {
  return spelled(written) == spelled(name) || written == name + "_value";
}

const Slot* slot_named(const Type& type, const Variable& field) {
  for (const bool is_exact : {true, false}) {
    for (const std::vector<Slot>* slots : {&type.fields, &type.members}) {
      for (const Slot& slot : *slots) {
        if (slot.sort() == field.sort && (is_exact ? slot.name == field.name : is_spelling_of(field.name, slot.name)))
          return &slot;
      }
    }
  }
  return nullptr;
}

/// Contracts give a struct a last field `tail` for its flexible end, and `content` if it has no other.
bool is_stand_in(const Record& record, const Variable& field) {
  return &field == &record.fields.back() && field.sort == Sort::integer &&
         (field.name == "tail" || field.name == "content");
}

/// Or else the field that the type lacks.
std::variant<Placement, const Variable*> placement_in(const Type& type, uint32_t number, const Record& record) {
  Placement placement{number, type.has_flexible_end ? type.end_offset : type.size};
  for (const Variable& field : record.fields) {
    const Slot* slot = slot_named(type, field);
    if (slot == nullptr && !is_stand_in(record, field)) return &field;
    placement.fields.push_back(
        slot != nullptr ? *slot : Slot{field.name, Slot::Kind::array, type.end_type, 8 * placement.size});
  }
  return placement;
}

}  // namespace

std::string spelled(std::string name) {
  for (char& letter : name) letter = std::isalnum(static_cast<unsigned char>(letter)) != 0 ? letter : '_';
  return name;
}

Vocabulary::Vocabulary(const Catalogue& catalogue, std::vector<std::string> names, ProgramDefinitions definitions)
    : catalogue_(catalogue),
      names_(std::move(names)),
      read_(std::move(definitions)),
      records_(read_.document.definitions.records.size()),
      is_prepared_(read_.document.definitions.predicates.size()) {
  for (const Predicate& predicate : read_.document.definitions.predicates) {
    using enum PredicateMeaning::Kind;
    PredicateMeaning& meaning = predicates_.emplace_back(meaning_of_predicate(read_, predicate.name));
    // In live memory, an item is any block, and a callback for items is any callback.
    if (meaning.kind == item || meaning.kind == item_callback || meaning.kind == item_destructor) meaning.kind = rules;
    if (meaning.kind == own_function || meaning.kind == own_function_or_callback) meaning.kind = callback;
  }
}

void Vocabulary::prepare(const Formula& formula) {
  read_.document.require_defined(formula);
  for (std::vector<const Formula*> waiting{&formula}; !waiting.empty();) {
    const Formula& body = *waiting.back();
    waiting.pop_back();
    prepare_atoms(body);
    for (const Call& call : body.calls) {
      if (is_prepared_[call.predicate.index] || (*this)[call.predicate].kind != PredicateMeaning::Kind::rules) continue;
      is_prepared_[call.predicate.index] = true;
      for (const Formula& rule : definitions().predicates[call.predicate].rules) waiting.push_back(&rule);
    }
  }
}

void Vocabulary::prepare_atoms(const Formula& body) {
  for (const FieldAddress& address : body.addresses) {
    if (meaning_of(address.record).kind != RecordMeaning::Kind::cell)
      throw InputError(kTypeError,
                       fmt::format("the fields of '{}' have no addresses", definitions().records[address.record].name));
  }
  const std::vector<uint32_t> uses = body.use_counts();
  for (const PointsTo& cell : body.cells) {
    const RecordMeaning& meaning = meaning_of(cell.record);
    const std::string& name = definitions().records[cell.record].name;
    if (meaning.kind != RecordMeaning::Kind::cell && !cell.whole())
      throw InputError(kTypeError, fmt::format("the fields of '{}' cannot be owned one by one", name));
    for (const Placement& placement : meaning.placements) {
      for (uint32_t i = 0; i < cell.values.size(); ++i) {
        const Slot& slot = placement.fields[cell.field_of(i)];
        const bool is_examined = !body.is_existential(cell.values[i]) || uses[cell.values[i]] > 1;
        if (is_examined && (slot.kind == Slot::Kind::array || slot.bits > 64))
          throw InputError(kTypeError,
                           fmt::format("the field '{}' of '{}' is no number of up to 64 bits", slot.name, name));
      }
    }
  }
}

/// Contracts wrap what is no struct into one: a global, a pointer to which another points, or the byte before a text.
std::vector<Placement> Vocabulary::placements_of_variable(const Record& record) const {
  if (record.fields.empty()) return {};
  const Variable& field = record.fields[0];
  if (record.name == "header_byte" && record.fields.size() == 2)
    return {
        {kNone, 1, {{field.name, Slot::Kind::unsigned_integer, kNone, 0, 8}, {"tail", Slot::Kind::array, kNone, 8}}}};
  if (record.fields.size() > 1) return {};
  if (record.name.ends_with("_ptr") && field.name == "target" && field.sort == Sort::pointer)
    return {{kNone, sizeof(void*), {{field.name, Slot::Kind::pointer, kNone, 0, 64}}}};
  for (const Module& module : catalogue_.modules()) {
    for (const Slot& global : module.globals) {
      if (global.bits > 0 && global.sort() == field.sort && spelled(global.name) + "_variable" == record.name)
        return {{kNone, global.bits / 8, {global}}};
    }
  }
  return {};
}

const RecordMeaning& Vocabulary::meaning_of(RecordId id) {
  if (records_[id.index]) return *records_[id.index];
  const Record& record = definitions().records[id];
  if (record.is_tuple())
    throw InputError(kTypeError, "the cells of a program have types, so write 'x |-> STRUCT{...}'");
  if (const auto bundled = read_.memory_structs.find(record.name); bundled != read_.memory_structs.end())
    return records_[id.index].emplace(
        RecordMeaning{bundled->second == "block" ? RecordMeaning::Kind::block : RecordMeaning::Kind::element});
  const std::deque<Type>& types = catalogue_.types();
  const size_t namesake = std::ranges::find(names_, record.name) - names_.begin();
  RecordMeaning meaning{.is_named = namesake < types.size()};
  if (!meaning.is_named && record.name.ends_with("_element") && !record.fields.empty() &&
      record.fields.back().name == "rest")
    return records_[id.index].emplace(RecordMeaning{RecordMeaning::Kind::element});
  if (!meaning.is_named) meaning.placements = placements_of_variable(record);
  if (!meaning.placements.empty()) return records_[id.index].emplace(std::move(meaning));
  const Variable* missing = nullptr;
  for (uint32_t type = 0; type < types.size(); ++type) {
    if (meaning.is_named && types[type].first_namesake != types[namesake].first_namesake) continue;
    auto placement = placement_in(types[type], type, record);
    if (Placement* found = std::get_if<Placement>(&placement)) {
      meaning.placements.insert(type == namesake ? meaning.placements.begin() : meaning.placements.end(),
                                std::move(*found));
    } else if (type == namesake) {
      missing = std::get<const Variable*>(placement);
    }
  }
  if (meaning.placements.empty() && missing != nullptr) {
    throw InputError(kTypeError, fmt::format("the program's struct '{}' has no {} field '{}'", record.name,
                                             missing->sort == Sort::pointer ? "pointer" : "integer", missing->name));
  }
  if (meaning.placements.empty())
    throw InputError(kTypeError, fmt::format("the program has no struct '{}', and none with its fields", record.name));
  return records_[id.index].emplace(std::move(meaning));
}

}  // namespace cairn::monitor
