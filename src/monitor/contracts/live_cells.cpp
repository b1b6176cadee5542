// The live matcher's atoms about structs.
#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>

#include "monitor/contracts/live_matcher.hpp"

namespace cairn::monitor {

namespace {

/// The registry looks at each word of its shadow.
constexpr uint64_t kStepsToListCells = 100'000;
constexpr uint64_t kStepsPerCandidate = 50;

const Placement* placement_of_type(const RecordMeaning& meaning, uint32_t type) {
  const auto found = std::ranges::find(meaning.placements, type, &Placement::type);
  return type == kNone || found == meaning.placements.end() ? nullptr : &*found;
}

}  // namespace

bool LiveMatcher::match_cell(const PlanStep& step, uint32_t alternative) {
  const PointsTo& cell = frames_[frame_].rule->cells[step.index];
  if (!value_of(cell.source).is_known && !guess_source(cell, alternative)) return false;
  switch (vocabulary_[cell.record].kind) {
    case RecordMeaning::Kind::block: return match_block(cell, step.examined);
    case RecordMeaning::Kind::element: return match_element(cell, step.examined);
    case RecordMeaning::Kind::cell: break;
  }
  return match_struct(cell, step.examined);
}

/// Bytes have no type in C, so a struct may be wherever they are. Types only choose among the structs that fit a
/// record.
const Placement* LiveMatcher::placement_for(RecordId record, Var variable) {
  const RecordMeaning& meaning = vocabulary_[record];
  if (meaning.placements.size() == 1) return meaning.placements.data();
  const Binding& pointer = value_of(variable);
  for (const uint32_t type : {pointer.target, pointer.is_known ? memory_.type_at(address_in(variable)) : kNone}) {
    if (const Placement* placement = placement_of_type(meaning, type)) return placement;
  }
  if (meaning.is_named || (pointer.is_known && !memory_.extent_at(address_in(variable)).is_seen()))
    return meaning.placements.data();
  fail(Weight::doubt, [&] {
    return fmt::format("{}, and several of the program's structs have the fields of {}", value_text(variable),
                       definitions_.records[record].name);
  });
  return nullptr;
}

bool LiveMatcher::match_struct(const PointsTo& cell, const Vars& examined) {
  const Placement* placement = placement_for(cell.record, cell.source);
  if (placement == nullptr) return false;
  const uintptr_t address = address_in(cell.source);
  size_t offset = 0;
  size_t size = placement->size;
  if (!cell.whole()) {  // Bit-fields may share a byte.
    const Slot& field = placement->fields[cell.only_field];
    offset = field.first_bit / 8;
    size = field.first_bit % 8 == 0 ? field.bits / 8 : 0;
  }
  const bool is_registered = placement->type != kNone && memory_.type_at(address) == placement->type;
  if (!is_registered && !reach(cell.source, 0, placement->size)) return false;
  // A function that only reads a struct may get a constant one.
  if (!claim(cell.source, offset, size, {Extent::Kind::writable}, {frames_[frame_].is_borrowed})) return false;
  if (value_of(cell.source).target == kNone) bindings_.set_target(binding_of(cell.source), placement->type);
  return std::ranges::all_of(examined, [&](uint32_t place) {
    return match_field(cell, cell.values[place], placement->fields[cell.field_of(place)], address);
  });
}

bool LiveMatcher::match_field(const PointsTo& cell, Var variable, const Slot& field, uintptr_t address) {
  const Number found = field.read(address);
  return bindings_.unify(binding_of(variable), found, field.target) || fail(Weight::memory, [&] {
           const auto text = [&](Number value) {
             if (field.sort() == Sort::integer) return fmt::format("{}", value);
             return value == 0 ? "nil" : fmt::format("{:#x}", static_cast<uintptr_t>(value));
           };
           return fmt::format("field {} of the {} at {:#x} is {}, but {} expects {}", field.name,
                              definitions_.records[cell.record].name, address, text(found), rule_text(),
                              text(value_of(variable).value));
         });
}

bool LiveMatcher::match_address(const FieldAddress& address) {
  const Placement* placement = placement_for(address.record, address.base);
  if (placement == nullptr) return false;
  const Slot& field = placement->fields[address.field];
  if (!bindings_.impose({{{binding_of(address.base), 1}, {binding_of(address.address), -1}}, field.first_bit / 8})) {
    return fail(Weight::condition, [&] {
      return fmt::format("{} needs {}, but {} and {}", rule_text(),
                         Notation(definitions_, *frames_[frame_].rule, true).text(address), value_text(address.address),
                         value_text(address.base));
    });
  }
  if (field.kind == Slot::Kind::array) bindings_.set_target(binding_of(address.address), field.target);
  return true;
}

/// As for the first cell of a list of which only a member is given. It is mostly one that the arguments lead to.
bool LiveMatcher::guess_source(const PointsTo& cell, uint32_t alternative) {
  if (!bindings_.propagate(budget_)) return fail(Weight::condition, [] { return "no values satisfy the comparisons"; });
  if (value_of(cell.source).is_known) return true;
  const RecordMeaning& meaning = vocabulary_[cell.record];
  if (meaning.placements.empty() || meaning.placements[0].type == kNone)
    return fail(Weight::doubt, [&] { return rule_text() + " needs memory to which no pointer leads"; });
  const auto [entry, is_new] = candidates_.try_emplace(cell.record);
  auto& [addresses, has_all] = entry->second;
  if (is_new) addresses = cells_near_arguments(meaning);
  if (alternative == addresses.size() && !std::exchange(has_all, true)) {
    budget_.tick(kStepsToListCells);
    const absl::flat_hash_set<uintptr_t> tried(addresses.begin(), addresses.end());
    for (const uintptr_t other :
         memory_.registry().cells_of([&](uint32_t type) { return placement_of_type(meaning, type) != nullptr; })) {
      if (!tried.contains(other)) addresses.push_back(other);
    }
    step_limit_ += kStepsPerCandidate * addresses.size();
  }
  if (alternative == addresses.size()) {
    return fail(Weight::guard, [&] {
      return fmt::format("no {} of the program fits {}", definitions_.records[cell.record].name, rule_text());
    });
  }
  leave_choice(alternative + 1);
  return bindings_.unify(binding_of(cell.source), addresses[alternative]);
}

std::vector<uintptr_t> LiveMatcher::cells_near_arguments(const RecordMeaning& meaning) {
  std::vector<std::pair<uintptr_t, uint32_t>> reached;
  absl::flat_hash_set<uintptr_t> seen{0};
  const auto add = [&](uintptr_t address, uint32_t declared) {
    const uint32_t type = declared != kNone ? declared : memory_.type_at(address);
    if (type != kNone && seen.insert(address).second) reached.emplace_back(address, type);
  };
  for (Var argument = 1; argument <= argument_count_; ++argument) {
    if (bindings_[argument].is_known && frames_[0].rule->is_pointer(argument))
      add(static_cast<uintptr_t>(bindings_[argument].value), bindings_[argument].target);
  }
  std::vector<uintptr_t> cells;
  for (size_t next = 0; next < reached.size(); ++next) {
    const auto [address, number] = reached[next];
    const Type& type = memory_.catalogue().types()[number];
    if (placement_of_type(meaning, number) != nullptr) cells.push_back(address);
    if (memory_.type_at(address) != number) {
      if (const Extent extent = memory_.extent_at(address); !extent.is_seen() || extent.bytes < type.size) continue;
    }
    for (const Slot& field : type.fields) {
      if (field.kind == Slot::Kind::pointer) add(static_cast<uintptr_t>(field.read(address)), field.target);
    }
  }
  budget_.tick(4 * reached.size());
  step_limit_ += kStepsPerCandidate * reached.size();
  return cells;
}

}  // namespace cairn::monitor
