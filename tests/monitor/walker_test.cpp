// The walker on random heaps, laid out in memory, against `match`.
#include "monitor/walker.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "formats/heap_file.hpp"
#include "harness/coverage.hpp"
#include "harness/match_oracle.hpp"
#include "harness/text.hpp"
#include "match/fragment.hpp"
#include "match/matcher.hpp"

namespace cairn::harness {
namespace {

/// Each record describes two types, which have its fields in opposite orders.
class LiveHeap {
 public:
  LiveHeap(const Definitions& definitions, const Heap& heap, Generator& random) : memory_(heap.location_count()) {
    std::string description;
    for (uint32_t type = 0; type < 2 * definitions.records.size(); ++type) {
      const auto& fields = definitions.records[RecordId{type / 2}].fields;
      description += fmt::format("type t{} {} 0 -1 0 {}", type, sizeof(Cell), fields.size());
      for (size_t i = 0; i < fields.size(); ++i)
        description +=
            fmt::format(" f{} {} -1 {} 64 0 ", i, fields[i].sort == Sort::pointer ? 'p' : 's', 64 * word_of(type, i));
    }
    catalogue_.add_module(description);
    views_ = monitor::plain_views(catalogue_);
    for (uint32_t type = 0; type < views_.size(); ++type) views_[type].record = {type / 2};
    for (uint32_t location = 0; location < heap.location_count(); ++location) {
      if (!heap.allocated(location)) continue;
      const uint32_t type = 2 * heap.type_of(location) + random.below(2);
      registry_.add_cells(monitor::address_of(&memory_[location]), sizeof(Cell), type);
      for (size_t i = 0; const Value value : heap.fields(location))
        memory_[location].at(word_of(type, i++)) = word_for(value);
    }
  }

  bool confirms(const Definitions& definitions, const Formula& formula, const std::vector<StackVariable>& stack) {
    const monitor::Slot pointer;
    const monitor::Slot integer{.kind = monitor::Slot::Kind::signed_integer};
    std::vector<monitor::BoundVariable> variables;
    variables.reserve(stack.size());
    for (const auto& [name, value] : stack)
      variables.push_back({value.kind == Value::Kind::integer ? &integer : &pointer, word_for(value)});
    monitor::Walker walker(definitions, formula, views_);
    const bool confirmed = walker.confirms(registry_, variables);
    EXPECT_EQ(walker.confirms(registry_, variables), confirmed) << "a second walk differs";
    return confirmed;
  }

 private:
  using Cell = std::array<uint64_t, 8>;

  static size_t word_of(uint32_t type, size_t field) { return type % 2 == 0 ? field : Cell().size() - 1 - field; }
  uint64_t word_for(Value value) const {
    return value.is_location() ? monitor::address_of(&memory_[value.number]) : static_cast<uint64_t>(value.number);
  }

  std::vector<Cell> memory_;
  monitor::Catalogue catalogue_;
  monitor::Registry registry_{catalogue_};
  std::vector<monitor::TypeView> views_;
};

void walk_on_seeds(const Shape& shape, uint32_t usual_seeds) {
  uint32_t confirmations = 0;
  for (uint32_t seed = 0; seed < seed_count(usual_seeds); ++seed) {
    Generator random(seed, shape);
    const Definitions definitions = random.definitions();
    const bool is_call = random.chance(70);
    const Formula formula = is_call ? definitions.call_of({0}) : random.formula(definitions, 3);
    const Heap heap = interesting_heap(random, definitions, formula);
    SCOPED_TRACE(show(definitions, formula) + write_json_heap(heap));
    Budget budget;
    match::Matcher matcher(definitions, formula, budget, match::Algorithm::general);
    const bool holds = matcher.match(heap, match::Extent::partial, budget).holds;
    const bool confirmed = LiveHeap(definitions, heap, random).confirms(definitions, formula, heap.stack);
    // Within the linear fragment, the first rule that fits is the only one.
    const bool is_linear =
        is_call && match::classify(definitions, definitions.reachable_from(formula), budget)[{0}].linear;
    ASSERT_EQ(confirmed, holds && (confirmed || is_linear));
    confirmations += confirmed ? 1 : 0;
  }
  EXPECT_TRUE(seen_more_than(confirmations, usual_seeds / 20));
}

TEST(Walker, ConfirmsOnlyWhatMatches) {
  walk_on_seeds({.existentials = 1}, 300);
  walk_on_seeds({.existentials = 0, .cells = 1, .calls = 3, .integers = true, .consuming = true}, 300);
}

TEST(Walker, ConfirmsAllThatMatchesInTheLinearFragment) {
  walk_on_seeds({.parameters = 4, .calls = 3, .guarded = true}, 400);
  walk_on_seeds({.parameters = 4, .integers = true, .consuming = true, .guarded = true}, 400);
}

}  // namespace
}  // namespace cairn::harness
