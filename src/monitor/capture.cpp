#include "monitor/capture.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cairn::monitor {

namespace {

class Capture {
 public:
  Capture(Registry& registry, const std::vector<TypeView>& views, CellNames names)
      : registry_(registry), views_(views), names_(names), heap_types_(views.size(), kNone) {}

  Heap run(std::span<const BoundVariable> variables) {
    for (const auto& [slot, value] : variables) heap_.stack.push_back({slot->name, value_of(*slot, value)});
    for (; !waiting_.empty(); waiting_.pop_front()) {
      const auto [address, location] = waiting_.front();
      const uint32_t type = registry_.find(address)->value;
      heap_.allocate(location, heap_type(type));
      for (size_t index = 0; index < views_[type].fields.size(); ++index) {
        const Slot& field = *views_[type].fields[index];
        heap_.fields(location)[index] = value_of(field, field.read(address));
      }
    }
    return std::move(heap_);
  }

 private:
  uint32_t heap_type(uint32_t type) {
    if (heap_types_[type] == kNone) {
      heap_types_[type] = std::ranges::find(heap_.types, views_[type].type) - heap_.types.begin();
      if (heap_types_[type] == heap_.types.size()) heap_.types.push_back(views_[type].type);
    }
    return heap_types_[type];
  }

  Value value_of(const Slot& slot, uint64_t word) {
    // Heap files have no room for the least integer.
    if (slot.sort() == Sort::integer) return Value::integer(std::max(static_cast<int64_t>(word), INT64_MIN + 1));
    if (word == 0) return {};
    uintptr_t cell = registry_.cell_around(word);
    if (cell == 0 && slot.target != kNone) {
      registry_.use_as(word, slot.target);
      cell = registry_.cell_around(word);
    }
    if (cell == word) return Value::location(location_of(cell, nullptr));
    if (cell != 0) {
      const std::vector<const Slot*>& fields = views_[registry_.find(cell)->value].fields;
      const auto field = std::ranges::find(fields, (word - cell) * 8, &Slot::first_bit);
      if (field != fields.end() && field != fields.begin())
        return Value::location(location_of(cell, nullptr), field - fields.begin());
    }
    const Shadow* shadow = registry_.find(word);
    if (shadow != nullptr && shadow->state == Shadow::freed) return Value::location(location_of(word, "freed"));
    if (word == kUninitialisedPointer) return Value::location(location_of(word, "uninitialised"));
    return Value::location(location_of(word, slot.target == kNone ? "data" : "wild"));
  }

  /// `flaw` says why there is no cell, if there is none.
  uint32_t location_of(uintptr_t address, const char* flaw) {
    const auto [known, is_new] = locations_.try_emplace(address, heap_.location_count());
    if (!is_new) return known->second;
    if (names_ == CellNames::by_order) {
      heap_.add_location(fmt::format("{}{}", flaw == nullptr ? "c" : flaw, known->second + 1));
    } else {
      heap_.add_location(flaw == nullptr ? fmt::format("{:#x}", address) : fmt::format("{:#x} ({})", address, flaw));
    }
    if (flaw == nullptr) waiting_.emplace_back(address, known->second);
    return known->second;
  }

  Registry& registry_;
  const std::vector<TypeView>& views_;
  CellNames names_;
  Heap heap_;
  std::vector<uint32_t> heap_types_;
  absl::flat_hash_map<uintptr_t, uint32_t> locations_;
  std::deque<std::pair<uintptr_t, uint32_t>> waiting_;
};

}  // namespace

std::vector<TypeView> plain_views(const Catalogue& catalogue) {
  std::vector<TypeView> views;
  for (const Type& type : catalogue.types()) {
    TypeView& view = views.emplace_back(TypeView{{type.name}});
    for (const Slot& field : type.fields) {
      view.type.fields.push_back(field.name);
      view.fields.push_back(&field);
    }
  }
  return views;
}

Heap capture(Registry& registry, const std::vector<TypeView>& views, std::span<const BoundVariable> variables,
             CellNames names) {
  return Capture(registry, views, names).run(variables);
}

}  // namespace cairn::monitor
