// Abstract heaps that are folded by the shapes of a module.
//
// A part is a text, one struct with all that it owns, or a *span*: cells of a spine, from a first one to the ends or to
// one hole (as the segments of Chang and Rival, POPL 2008). Since the shapes are given, there is one way to fold, and
// nothing is learned or widened. A payload that no step has looked at stays one owned value, null or not, so cells with
// many optional fields make few states.
#pragma once

#include <deque>
#include <map>

#include "analysis/shapes/arrays.hpp"
#include "contracts/language/shape.hpp"

namespace cairn::contracts {

using analysis::Form;
using analysis::Linear;
using analysis::Object;
using analysis::Segment;
using analysis::State;
using analysis::Storage;
using analysis::Term;
using analysis::Value;

/// The mark of objects that are someone else's to free, and so may be dropped.
inline constexpr uint8_t kBorrowed = 1;
/// The mark of items, which no code can make.
inline constexpr uint8_t kItem = 2;

struct Span {
  uint32_t shape = kNone;
  bool is_borrowed = false;
  uint32_t root = kNone;
  /// The cell with the hole, if something points to it. A list always has a hole, which may hold nil.
  uint32_t last = kNone;
  bool has_hole = false;
  bool wraps = false;  ///< The first cell points back to the last, which has no object.
  /// Each is nil, a pointer, or undefined for any value.
  Value back;
  Value after;
  Term length;
};

class Heaps : public analysis::Shapes {
 public:
  struct Sort {
    enum class Kind : uint8_t { text, block, single, span };
    enum class End : uint8_t { any, nil, port };

    Kind kind = Kind::text;
    bool is_borrowed = false;
    bool is_shared = false;  ///< A text that several cells may point to, and that none changes.
    uint32_t shape = kNone;
    uint32_t variant = kNone;  ///< where the offset of the pointer depends on it
    bool has_last = false;
    bool has_hole = false;
    bool wraps = false;
    End back = End::any;
    End after = End::any;
    int64_t back_offset = 0;
    int64_t after_offset = 0;

    auto operator<=>(const Sort&) const = default;
  };

  /// The spans of the `counted` shapes know their lengths.
  Heaps(const analysis::Subject& program, const contracts::Shapes& known, std::vector<bool> counted,
        const analysis::Precision& precision, Budget& budget);

  bool is_exact() const override { return false; }
  void expose(State state, uint32_t object, std::vector<State>& cases) override;
  void close(State state, bool owning, std::vector<State>& cases) override;
  const forest::Signature& signature(uint32_t part) const override { return signatures_[part]; }
  bool points_back(const Object& cell, const analysis::Field& field) const override;
  uint32_t take_out(State& state, uint32_t part) override;

  const Sort& sort_of(uint32_t part) const { return sorts_[part]; }
  uint32_t part_of(const Sort& sort);
  /// The shape of a cell that is one whole struct, or kNone.
  uint32_t shape_of(const Object& cell) const;
  /// Of several shapes for the struct, the one with items if the cell points to a block of the heap in their place.
  uint32_t shape_of(const State& state, const Object& cell) const;
  bool is_counted(uint32_t shape) const { return counted_[shape]; }

  /// Whether nothing may lead to some block that is not borrowed. Notes if that is so of a borrowed cell of a ring.
  bool has_lost_block(const State& state);

  /// Nothing for an object that is no span.
  std::optional<Span> span_at(const State& state, uint32_t object) const;
  void put(State& state, const Span& span);
  /// Makes the object a part with one port.
  void put(State& state, uint32_t object, const Sort& sort);
  /// Gives the span a length of its own.
  void measure(State& state, Span& span) const;

  /// What a text or a structure of this field may be, as the member of an element.
  analysis::Member member_for(const Field& field, bool is_borrowed);
  Value owned(analysis::Member member, Term length);

  const analysis::Subject& subject;
  const contracts::Shapes& shapes;
  const analysis::Arrays arrays;
  /// A link of a variable's cell is forgotten if something else owns its target. A recursion would else collect them.
  bool forgets_stale_links = false;
  /// Some run leaves more than a description of its last state has: cells of the caller's that were dropped, or a
  /// change to what the C library keeps.
  bool leaves_more = false;

 private:
  std::vector<bool> counted_;
  Budget& budget_;
  std::map<uint32_t, uint32_t> by_record_;
  std::map<uint32_t, uint32_t> owning_by_record_;
  std::map<Sort, uint32_t> parts_;
  std::deque<Sort> sorts_;
  std::deque<forest::Signature> signatures_;
};

}  // namespace cairn::contracts
