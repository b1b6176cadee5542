// Which parts of the heap an attempt has described so far, and the furthest that any attempt got.
#pragma once

#include <array>
#include <optional>

#include "match/heap_view.hpp"
#include "match/result.hpp"

namespace cairn::match {

/// Where cells of the type keep each field of the record, if they are such records. Names count where both sides have
/// them, and otherwise the number and the order of the fields do. Throws InputError if only the type's name fits.
std::optional<Vars> layout_of(const Record& record, const CellType& type, bool order_matters);

class Ownership {
 public:
  /// `records` are those that the formula can reach. Throws InputError if the heap's types contradict them.
  Ownership(const Definitions& definitions, const std::vector<RecordId>& records, Features features,
            const HeapView& heap);

  const HeapView& heap() const { return heap_; }

  /// Where the heap keeps each field of the record, or null if the location has no such cell.
  const uint32_t* layout(uint32_t location, RecordId record) const {
    const uint32_t type = heap_.type_of(location);
    const std::optional<Vars>* found = type == kNone ? nullptr : &layouts_[type * record_count_ + record.index];
    return found != nullptr && *found ? (*found)->data() : nullptr;
  }
  /// The layout of the cell at `source`. If there is none, notes why.
  const uint32_t* locate(Value source, RecordId record, RuleRef rule, uint32_t came_from);
  /// The value of a field. If it is absent or not of the sort, notes that.
  std::optional<Value> read(uint32_t location, uint32_t field, Sort sort, RuleRef rule);

  bool is_free(uint32_t location, uint32_t field) const { return (owned_[location] & mask(field)) == 0; }
  /// No cell of that record type before this location has a free part.
  uint32_t first_free(RecordId record);
  /// Owns a cell or one field. If it is not free, notes that.
  bool take(const Cover& part, uint32_t came_from);
  std::span<const Cover> cover() const { return cover_; }
  size_t taken() const { return cover_.size(); }
  void release_to(size_t taken);

  /// Counts cells, or fields if some atom owns a single one.
  uint64_t remaining() const { return remaining_; }
  /// Identifies the set of owned parts. Two sets share a fingerprint with a chance of 2^-128.
  const std::array<uint64_t, 2>& fingerprint() const { return fingerprint_; }

  /// While muted, nothing is noted.
  void mute(bool muted) { muted_ = muted; }
  /// An attempt that reads parts before it takes them has got that much further than it seems.
  void set_read_ahead(uint32_t parts) { read_ahead_ = parts; }
  /// The mismatch to fill in, or null if an earlier one got further or tells more.
  Mismatch* note(Mismatch::Kind kind, RuleRef rule, uint32_t came_from = kNone);
  void note_wrong_value(uint32_t location, uint32_t field, Value expected, RuleRef rule);
  void note_left_over();
  /// Whether some cell has a type that no atom describes. Those cells are then reported as left over.
  bool note_foreign_cells();

  Result success() { return {true, std::move(cover_)}; }
  Result failure();

 private:
  static uint32_t mask(uint32_t field) { return field == kNone ? UINT32_MAX : 1U << field; }
  uint32_t weight(uint32_t location, uint32_t field) const;
  void toggle(const Cover& part);

  const HeapView& heap_;
  bool by_field_;
  size_t record_count_;
  std::vector<std::optional<Vars>> layouts_;
  std::vector<bool> described_;  ///< for each type
  std::vector<uint32_t> owned_;
  std::vector<std::pair<RecordId, uint32_t>> first_free_;  ///< for the records that were asked about
  std::vector<Cover> cover_;
  uint64_t remaining_ = 0;
  std::array<uint64_t, 2> fingerprint_{};
  bool muted_ = false;
  uint32_t read_ahead_ = 0;
  Mismatch best_;
  uint64_t best_remaining_ = UINT64_MAX;
  std::vector<Cover> best_cover_;  ///< when cells were left over
  size_t shared_prefix_ = 0;       ///< of `best_cover_` and `cover_`
};

}  // namespace cairn::match
