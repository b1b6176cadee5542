#include "match/ownership.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "logic/notation.hpp"

namespace cairn::match {

namespace {

constexpr size_t kUsualCover = 16;

/// The finaliser of SplitMix64.
uint64_t scramble(uint64_t word) {
  word = (word ^ word >> 30U) * 0xBF58476D1CE4E5B9ULL;
  word = (word ^ word >> 27U) * 0x94D049BB133111EBULL;
  return word ^ word >> 31U;
}

}  // namespace

std::optional<Vars> layout_of(const Record& record, const CellType& type, bool order_matters) {
  const bool both_named = !record.is_tuple() && !type.name.empty();
  if (both_named && record.name != type.name) return std::nullopt;
  const bool by_name = both_named && !type.fields.empty() && !type.fields[0].empty();
  if (!by_name && record.fields.size() != type.fields.size()) return std::nullopt;
  if (!by_name || std::ranges::equal(record.fields, type.fields, {}, &Variable::name))
    return consecutive(0, record.fields.size());
  Vars positions;
  std::vector<std::string> names;
  for (const Variable& field : record.fields) {
    positions.push_back(std::ranges::find(type.fields, field.name) - type.fields.begin());
    names.push_back(field.name);
  }
  if (order_matters || !std::ranges::is_permutation(names, type.fields)) {
    throw InputError(kTypeError, fmt::format("the type '{}' has the fields {} in the heap, but {} in the definitions",
                                             type.name, join(type.fields, ", "), join(names, ", ")));
  }
  return positions;
}

Ownership::Ownership(const Definitions& definitions, const std::vector<RecordId>& records, Features features,
                     const HeapView& heap)
    : heap_(heap),
      by_field_(features.single_fields),
      record_count_(definitions.records.size()),
      layouts_(heap.types().size() * record_count_),
      described_(heap.types().size()),
      owned_(heap.location_count()) {
  cover_.reserve(std::min<size_t>(heap.location_count(), kUsualCover));
  for (size_t type = 0; type < heap.types().size(); ++type) {
    for (const RecordId record : records) {
      std::optional<Vars>& layout = layouts_[type * record_count_ + record.index];
      layout = layout_of(definitions.records[record], heap.types()[type], features.field_addresses);
      if (layout && described_[type]) {
        throw InputError(kTypeError,
                         fmt::format("the heap does not name the type of its cells with {}, and several structs have "
                                     "that many; use a format that names types",
                                     counted(layout->size(), "field")));
      }
      if (layout) described_[type] = true;
    }
  }
  for (uint32_t location = 0; location < heap.location_count(); ++location) {
    if (heap.type_of(location) != kNone) remaining_ += weight(location, kNone);
  }
}

uint32_t Ownership::weight(uint32_t location, uint32_t field) const {
  if (!by_field_ || field != kNone) return 1;
  uint32_t present = 0;
  for (uint32_t index = 0; index < heap_.types()[heap_.type_of(location)].fields.size(); ++index) {
    present += heap_.field(location, index).kind == Value::Kind::absent ? 0 : 1;
  }
  return std::max(present, 1U);
}

const uint32_t* Ownership::locate(Value source, RecordId record, RuleRef rule, uint32_t came_from) {
  const bool allocated =
      source.is_record_start() && source.number < heap_.location_count() && heap_.type_of(source.number) != kNone;
  if (const uint32_t* found = allocated ? layout(source.number, record) : nullptr) return found;
  if (Mismatch* mismatch =
          note(allocated ? Mismatch::Kind::wrong_type : Mismatch::Kind::not_allocated, rule, came_from)) {
    mismatch->found = source;
    mismatch->record = record;
    if (allocated) mismatch->location = source.number;
  }
  return nullptr;
}

std::optional<Value> Ownership::read(uint32_t location, uint32_t field, Sort sort, RuleRef rule) {
  const Value value = heap_.field(location, field);
  const bool absent = value.kind == Value::Kind::absent;
  if (!absent && (sort == Sort::pointer || value.kind == Value::Kind::integer)) return value;
  if (Mismatch* mismatch = note(absent ? Mismatch::Kind::missing_field : Mismatch::Kind::wrong_sort, rule)) {
    mismatch->location = location;
    mismatch->field = field;
    mismatch->found = value;
  }
  return std::nullopt;
}

void Ownership::toggle(const Cover& part) {
  owned_[part.location] ^= mask(part.field);
  const uint64_t identity = uint64_t{part.location} << 32U | part.field;
  fingerprint_[0] ^= scramble(identity + 0x9E3779B97F4A7C15ULL);
  fingerprint_[1] ^= scramble(scramble(~identity) + identity);
}

uint32_t Ownership::first_free(RecordId record) {
  auto known = std::ranges::find(first_free_, record, &std::pair<RecordId, uint32_t>::first);
  if (known == first_free_.end()) known = first_free_.emplace(known, record, 0);
  uint32_t& first = known->second;
  while (first < owned_.size() && (owned_[first] == mask(kNone) || layout(first, record) == nullptr)) ++first;
  return first;
}

bool Ownership::take(const Cover& part, uint32_t came_from) {
  if (!is_free(part.location, part.field)) {
    if (Mismatch* mismatch = note(Mismatch::Kind::owned_twice, part.rule, came_from)) {
      mismatch->location = part.location;
      mismatch->field = part.field;
    }
    return false;
  }
  toggle(part);
  cover_.push_back(part);
  remaining_ -= weight(part.location, part.field);
  return true;
}

void Ownership::release_to(size_t taken) {
  for (; cover_.size() > taken; cover_.pop_back()) {
    toggle(cover_.back());
    remaining_ += weight(cover_.back().location, cover_.back().field);
    for (auto& [record, first] : first_free_) {
      if (layout(cover_.back().location, record) != nullptr) first = std::min(first, cover_.back().location);
    }
  }
  shared_prefix_ = std::min(shared_prefix_, taken);
}

Mismatch* Ownership::note(Mismatch::Kind kind, RuleRef rule, uint32_t came_from) {
  const uint64_t remaining = remaining_ - std::min<uint64_t>(read_ahead_, remaining_);
  if (muted_ || remaining > best_remaining_ || (remaining == best_remaining_ && kind <= best_.kind)) return nullptr;
  best_remaining_ = remaining;
  best_.kind = kind;
  best_.rule = rule;
  best_.came_from = came_from;
  best_.location = best_.field = kNone;
  return &best_;
}

void Ownership::note_wrong_value(uint32_t location, uint32_t field, Value expected, RuleRef rule) {
  if (Mismatch* mismatch = note(Mismatch::Kind::wrong_value, rule)) {
    mismatch->location = location;
    mismatch->field = field;
    mismatch->expected = expected;
    mismatch->found = heap_.field(location, field);
  }
}

// An attempt may end with cells left over at every depth of a long search. Listing them each time would be quadratic,
// so the cover is saved instead, as far as it differs from the one saved before.
void Ownership::note_left_over() {
  if (note(Mismatch::Kind::left_over, {}) == nullptr) return;
  best_cover_.resize(shared_prefix_);
  best_cover_.insert(best_cover_.end(), cover_.begin() + static_cast<ptrdiff_t>(shared_prefix_), cover_.end());
  shared_prefix_ = cover_.size();
}

bool Ownership::note_foreign_cells() {
  std::vector<Cover> foreign;
  for (uint32_t location = 0; location < heap_.location_count(); ++location) {
    if (heap_.type_of(location) != kNone && !described_[heap_.type_of(location)]) foreign.push_back({location});
  }
  if (foreign.empty()) return false;
  best_ = {.kind = Mismatch::Kind::left_over, .left_over = std::move(foreign)};
  return true;
}

Result Ownership::failure() {
  if (best_.kind == Mismatch::Kind::left_over && best_.left_over.empty()) {
    std::vector<uint32_t> covered(heap_.location_count());
    for (const Cover& part : best_cover_) covered[part.location] |= mask(part.field);
    for (uint32_t location = 0; location < heap_.location_count(); ++location) {
      if (heap_.type_of(location) == kNone || covered[location] == mask(kNone)) continue;
      if (covered[location] == 0) best_.left_over.push_back({location});
      const size_t fields = covered[location] == 0 ? 0 : heap_.types()[heap_.type_of(location)].fields.size();
      for (uint32_t field = 0; field < fields; ++field) {
        if ((covered[location] & mask(field)) == 0 && heap_.field(location, field) != Value::absent())
          best_.left_over.push_back({location, field});
      }
    }
  }
  return {false, {}, std::move(best_)};
}

}  // namespace cairn::match
