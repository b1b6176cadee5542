// Tests whether some objects of a state certainly form a structure, and collects them. It changes nothing.
#pragma once

#include "contracts/proving/heaps.hpp"

namespace cairn::contracts {

/// What these bytes of a cell hold; undefined if that is not known.
Value content_of(const State& state, const Object& cell, uint32_t offset, uint32_t size);

/// The number that the bits of an integer stand for, if their sign is known or does not matter.
std::optional<Linear> number_of(const State& state, const Value& bits, program::IntegerType type);

bool is_nil(const State& state, const Value& value);

/// After a test that has failed it is of no more use.
class Gatherer {
 public:
  struct Spine {
    Linear length;
    uint32_t last = kNone;  ///< of a list, if it has an object
    Value back;             ///< of the first cell
    bool wraps = false;
  };

  /// An object of a spine, and the field of the outermost cell that owns the spine.
  struct Visit {
    uint32_t object;
    uint32_t field;
  };

  /// With `mixes`, borrowed objects and others may stand for each other.
  Gatherer(const Heaps& heaps, const State& state, bool mixes = false)
      : heaps_(heaps), state_(state), mixes_(mixes), is_taken_(state.objects.size()) {}

  /// A cell with its payload, or a part that is one struct. Its links are not looked at. Gives the variant.
  std::optional<uint32_t> node(const Value& pointer, uint32_t shape, bool is_borrowed);
  /// The first variant of the shape whose facts hold of the cell, or kNone.
  uint32_t variant_of(const Value& pointer, uint32_t shape);
  std::optional<Spine> spine(const Value& first, uint32_t shape, bool is_borrowed);
  /// The cells from `first` up to `end`, which is nil or a pointer. There is at least one.
  std::optional<Spine> segment(const Value& first, uint32_t shape, const Value& end);
  /// What a text or a structure of a cell holds. Gives the length of the spine, or 0.
  std::optional<Linear> payload(const Field& field, const Value& value, bool is_borrowed, uint32_t owner,
                                Spine* found = nullptr);
  /// `evaluate` gives the terms of the field.
  bool buffer(const Field& field, const Value& value, bool is_borrowed,
              const std::function<std::optional<Linear>(const LinearTerm&)>& evaluate);
  /// The links of an array, of which one may lead anywhere. That one is put into `hole`.
  bool links(const Field& field, uint32_t object, uint32_t shape, bool is_borrowed, std::optional<Value>* hole);
  bool is_text(const Object& cell) const;
  bool has_zero_at(const Object& cell, const Linear& offset) const;

  const std::vector<bool>& taken() const { return is_taken_; }
  bool take(uint32_t object) { return !is_taken_[object] && (is_taken_[object] = true); }
  const std::vector<Visit>& visits() const { return visits_; }

 private:
  using Evaluate = std::function<std::optional<Linear>(const LinearTerm&)>;

  bool has_mark(const Object& object, bool is_borrowed) const {
    return mixes_ || (object.mark == kBorrowed) == is_borrowed;
  }
  bool fits(const Variant& variant, uint32_t object, bool is_borrowed, bool facts_only);
  bool allows(const Field& field, const analysis::Member& member, bool is_borrowed) const;
  bool allows(const Field& field, const Heaps::Sort& sort, int64_t offset, bool is_borrowed) const;
  bool content(const Field& field, uint32_t object, const Linear& start, bool is_borrowed, const Evaluate& evaluate,
               std::optional<Value>* hole = nullptr);
  bool piece(const Field& field, const Segment& piece, const Linear& start, bool is_borrowed,
             std::optional<Value>* hole);
  bool walk(const Value& value, uint32_t shape, bool is_borrowed, uint32_t before, const Value& end, Spine& found);

  const Heaps& heaps_;
  const State& state_;
  bool mixes_;
  std::vector<bool> is_taken_;
  std::vector<Visit> visits_;
  unsigned depth_ = 0;
  uint32_t field_ = kNone;
};

}  // namespace cairn::contracts
