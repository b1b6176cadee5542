// Between the cells of a state and the letters of forest automata: a kind, and a slot for each field.
#pragma once

#include <map>

#include "analysis/shapes/blueprints.hpp"
#include "analysis/shapes/links.hpp"
#include "forest/automata.hpp"

namespace cairn::analysis {

/// Whether a box can describe the cell without a blueprint.
bool is_regular(const Object& cell);

class CellCodes {
 public:
  /// Data 0 is the number 0; data 1 is a pointer to a block that was freed, of which only its not being null is kept.
  static constexpr uint32_t kDangling = 1;

  struct Code {
    uint32_t kind = 0;
    std::vector<forest::Slot> slots;
    Ports names;  ///< the cell, and those that the slots point to
  };

  CellCodes(const Subject& subject, Shapes& shapes, const Links& links, const Precision& precision, Budget& budget);

  /// Takes the buffers, which only the cell points to, out of the state. Nothing if the cell has to stay explicit.
  std::optional<Code> encode(State& state, uint32_t object, const Ports& buffers);
  /// Makes `names[0]` the cell.
  void decode(const forest::Box& box, const Ports& names, State& state);

  /// Whether cells of the kind count towards the length of a part.
  bool is_counted(uint32_t kind) const { return kinds_[kind].is_counted; }
  /// Whether cells of the kind are exactly one of the record.
  bool is_whole(uint32_t kind, uint32_t record) const {
    return kinds_[kind].record == record && kinds_[kind].size == subject_.program.records[record].size;
  }
  Storage storage_of(uint32_t kind) const { return kinds_[kind].storage; }
  uint32_t least_size() const { return least_size_; }
  const Range& dangling() const { return data_[kDangling].range; }

 private:
  struct Kind {
    uint32_t size;
    uint32_t record;
    uint32_t site;
    uint32_t blueprint;
    uint8_t mark;
    Storage storage;
    bool read_only;
    bool is_counted;

    auto operator<=>(const Kind&) const = default;
  };
  /// What a slot's data stands for: a fixed address, or else some integer of a range.
  struct Datum {
    Value address;
    Range range;
  };

  uint32_t number_of(const Datum& datum);
  void forget_data(Object& cell) const;
  /// Nothing if the field says nothing.
  std::optional<uint32_t> datum_for(const State& state, const Field& field);
  uint32_t draw_up(State& state, uint32_t object, const Ports& buffers, const std::vector<forest::Slot>& slots);

  const Subject& subject_;
  const Links& links_;
  const Precision& precision_;
  Blueprints blueprints_;
  std::map<Kind, uint32_t> kind_numbers_;
  std::vector<Kind> kinds_;
  Interner datum_numbers_;
  std::vector<Datum> data_;
  uint32_t least_size_ = UINT32_MAX;
};

}  // namespace cairn::analysis
