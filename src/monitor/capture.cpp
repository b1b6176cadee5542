#include "monitor/capture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace cairn::monitor {

namespace {

class Capture {
 public:
  Capture(Registry& registry, const std::vector<TypeView>& views, Purpose purpose, std::vector<uintptr_t>& typed_blocks)
      : registry_(registry),
        views_(views),
        purpose_(purpose),
        typed_blocks_(typed_blocks),
        heap_types_(views.size(), kNone) {}

  /// Nothing if a block got its type too late for an earlier pointer. The next attempt finds it typed.
  std::optional<Captured> run(std::span<const BoundVariable> variables, std::span<const uintptr_t> further) {
    for (const auto& [slot, value] : variables)
      heap_.stack.push_back({slot->name, value_of(*slot, slot->number_in(value))});
    for (const uintptr_t cell : further) location_of(cell, nullptr);
    std::vector<PointerToData> pointers_to_data;
    for (; !waiting_.empty(); waiting_.pop_front()) {
      const auto [address, location] = waiting_.front();
      const uint32_t type = registry_.find(address)->value;
      heap_.allocate(location, heap_type(type));
      for (uint32_t index = 0; index < views_[type].fields.size(); ++index) {
        const Slot& field = *views_[type].fields[index];
        if (purpose_ == Purpose::snapshot && field.kind == Slot::Kind::opaque) {
          pointers_to_data.push_back({location, index, &field, static_cast<uintptr_t>(field.read(address))});
        } else {
          heap_.fields(location)[index] = value_of(field, field.read(address));
        }
      }
    }
    if (typed_late_) return std::nullopt;
    for (const auto& [location, index, field, word] : pointers_to_data) {
      const uintptr_t cell = registry_.cell_around(word);
      const auto known = locations_.find(cell);
      const bool is_reached = known != locations_.end() && heap_.allocated(known->second);
      heap_.fields(location)[index] = word == 0 ? Value() : pointer_into(is_reached ? cell : 0, *field, word);
    }
    return Captured{std::move(heap_), std::move(inexact_), std::move(strays_)};
  }

 private:
  /// It adds no cell to a snapshot: a string that follows a struct in its block would look like more of them.
  struct PointerToData {
    uint32_t location;
    uint32_t index;
    const Slot* field;
    uintptr_t word;
  };

  uint32_t heap_type(uint32_t type) {
    if (heap_types_[type] == kNone) {
      heap_types_[type] = std::ranges::find(heap_.types, views_[type].type) - heap_.types.begin();
      if (heap_types_[type] == heap_.types.size()) heap_.types.push_back(views_[type].type);
    }
    return heap_types_[type];
  }

  Value value_of(const Slot& slot, Number number) {
    if (slot.sort() == Sort::integer) {
      if (number > INT64_MAX || number == INT64_MIN) inexact_.insert(&slot);
      return Value::integer(std::max(static_cast<int64_t>(number), INT64_MIN + 1));
    }
    const auto word = static_cast<uintptr_t>(number);
    if (word == 0) return {};
    uintptr_t cell = registry_.cell_around(word);
    if (cell == 0 && slot.target != kNone) {
      registry_.use_as(word, slot.target);
      cell = registry_.cell_around(word);
      if (cell != 0) typed_blocks_.push_back(word);
      typed_late_ |= cell != 0 && has_flaws_;
    }
    const Value value = pointer_into(cell, slot, word);
    if (purpose_ == Purpose::assertion && !registry_.holds(word, slot.target)) strays_.push_back({&slot, word, value});
    return value;
  }

  Value pointer_into(uintptr_t cell, const Slot& slot, uintptr_t word) {
    if (cell == word) return Value::location(location_of(cell, nullptr));
    if (cell != 0) {
      const std::vector<const Slot*>& fields = views_[registry_.find(cell)->value].fields;
      const auto field = std::ranges::find(fields, (word - cell) * 8, &Slot::first_bit);
      if (field != fields.end() && field != fields.begin())
        return Value::location(location_of(cell, nullptr), field - fields.begin());
    }
    has_flaws_ = true;
    // Where a cell has been, there may now be data of which the registry knows nothing.
    const Shadow* shadow = slot.target == kNone ? nullptr : registry_.find(word);
    if (registry_.is_freed_block(word) || (shadow != nullptr && shadow->state == Shadow::freed))
      return Value::location(location_of(word, "freed"));
    if (word == kUninitialisedPointer) return Value::location(location_of(word, "uninitialised"));
    return Value::location(location_of(word, slot.target == kNone ? "data" : "wild"));
  }

  /// `flaw` says why there is no cell, if there is none.
  uint32_t location_of(uintptr_t address, const char* flaw) {
    const auto [known, is_new] = locations_.try_emplace(address, heap_.location_count());
    if (!is_new) return known->second;
    if (purpose_ == Purpose::snapshot) {
      heap_.add_location(fmt::format("{}{}", flaw == nullptr ? "c" : flaw, known->second + 1));
    } else {
      heap_.add_location(flaw == nullptr ? fmt::format("{:#x}", address) : fmt::format("{:#x} ({})", address, flaw));
    }
    if (flaw == nullptr) waiting_.emplace_back(address, known->second);
    return known->second;
  }

  Registry& registry_;
  const std::vector<TypeView>& views_;
  Purpose purpose_;
  std::vector<uintptr_t>& typed_blocks_;  ///< by the pointers that reached them
  Heap heap_;
  std::set<const Slot*> inexact_;
  std::vector<Stray> strays_;
  bool has_flaws_ = false;
  bool typed_late_ = false;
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

Captured capture(Registry& registry, const std::vector<TypeView>& views, std::span<const BoundVariable> variables,
                 Purpose purpose, std::span<const uintptr_t> further) {
  std::optional<Captured> captured;
  std::vector<uintptr_t> typed_blocks;
  while (!captured) captured = Capture(registry, views, purpose, typed_blocks).run(variables, further);
  // Recording must not change a verdict, as a type would that was guessed from the wrong member of a union.
  if (purpose == Purpose::snapshot) {
    for (const uintptr_t block : typed_blocks) registry.forget_type(block);
  }
  return std::move(*captured);
}

}  // namespace cairn::monitor
