// Makes the cells, buffers and parts that a shape stands for.
#pragma once

#include "analysis/execute/cases.hpp"
#include "contracts/proving/heaps.hpp"

namespace cairn::contracts {

/// Lets code be written for one case. It is run again for each other combination of its choices.
class Choices {
 public:
  size_t choose(size_t cases) {
    if (next_ == trail_.size()) trail_.emplace_back(0, cases);
    return trail_[next_++].first;
  }
  bool either() { return choose(2) == 0; }
  /// Tells whether there is another combination.
  bool advance() {
    trail_.resize(std::exchange(next_, 0));
    while (!trail_.empty() && ++trail_.back().first >= trail_.back().second) trail_.pop_back();
    return !trail_.empty();
  }

 private:
  std::vector<std::pair<size_t, size_t>> trail_;
  size_t next_ = 0;
};

/// Each run gets a copy of the state, and may throw Impossible.
template <class Build>
void for_each_case(const State& state, const Build& build) {
  Choices choices;
  do {
    try {
      State copy = state;
      build(copy, choices);
    } catch (const analysis::Impossible&) {
      continue;
    }
  } while (choices.advance());
}

class Unfolder {
 public:
  /// What a new cell is not free to choose.
  struct Given {
    std::vector<Value> values;  ///< by field; undefined where it is free
    uint32_t variant = kNone;
    uint32_t member = kNone;  ///< an object that is to be a cell of the spine of `member_field`
    uint32_t member_field = kNone;
    std::optional<Linear> tail;
    /// What one of an array of links holds, where the others own what they lead to.
    std::optional<Value> hole;
  };

  /// Some spans that are one spine together. They are not in the state yet.
  struct Spine {
    std::vector<Span> spans;
    Linear length;
    Value last() const { return Value::pointer(spans.back().last); }
  };

  Unfolder(Heaps& heaps, State& state, Choices& choices) : heaps_(heaps), state_(state), choices_(choices) {}

  /// The object is the root of a part, or the last cell of a span.
  void expose(uint32_t object);

  /// Makes the object a cell with its payload. Its links and back pointer are those given.
  void node(uint32_t object, uint32_t shape, bool is_borrowed, Given given);
  /// Makes the object the first cell of a spine or a ring. Returns its length.
  Linear structure(uint32_t object, uint32_t shape, bool is_borrowed, const Value& back, uint32_t member);
  /// Makes the object a text or a buffer. `value` gives the terms of the field.
  void block(uint32_t object, const Field& field, bool is_borrowed,
             const std::function<Linear(const LinearTerm&)>& value);
  Value callback(const Field& field, bool is_optional);

  /// The number that the bits of an integer stand for. There is a case for each sign of the bits, if that matters.
  Linear number(const Value& bits, program::IntegerType type);
  void assume(const Linear& expression, Relation relation);
  /// Assumes that two pointers differ. If one is not known, the state may not keep that, and both are added to `apart`.
  void set_apart(const Value& a, const Value& b, std::vector<Value>& apart);

 private:
  using Evaluate = std::function<Linear(const LinearTerm&)>;

  Span span(uint32_t root, uint32_t shape, bool is_borrowed, const Value& back, const Value& after, bool wants_last);
  Spine spine(uint32_t root, uint32_t shape, bool is_borrowed, const Value& back, const Value& after, bool wants_last,
              uint32_t member);
  void put(const Spine& spine);
  void unfold_first(Span whole);
  void unfold_last(const Span& whole);
  /// Makes the cell, with the hole at one of its links, and returns the number of cells at the others.
  Linear branch(uint32_t object, const Span& whole, const Value& back, const std::optional<Value>& hole);
  Value own_structure(const Variant& variant, uint32_t number, uint32_t owner, bool is_borrowed, Given& given,
                      const Evaluate& value);
  void add_content(std::vector<Segment>& pieces, const Field& field, int64_t start, bool is_borrowed,
                   const Evaluate& value);
  void add_links(std::vector<Segment>& pieces, const Field& field, uint32_t shape, bool is_borrowed,
                 const std::optional<Value>& hole);
  Segment run(const Linear& from, const Linear& to, analysis::ElementId element, uint32_t stride);

  Heaps& heaps_;
  State& state_;
  Choices& choices_;
};

}  // namespace cairn::contracts
