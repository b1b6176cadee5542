// A symbolic state.
//
// It stands for each configuration of the program that one gets in this way. Give the symbols values that satisfy
// `numbers`. Give each object an address, so that living ones do not overlap. Replace each part by one of its heaps, of
// the part's length and with its facts. Replace each element of each segment, and each owned value, by one of the
// things that it allows, with new cells for what it owns. Fill what is left open with any bits that are no pointers.
// The bytes have to agree with the `glimpses`.
// The frames are the innermost calls of the configuration; if there is a `summary`, the callers have cells of their own
// beside these.
#pragma once

#include <vector>

#include "analysis/numeric/numbers.hpp"
#include "analysis/state/value.hpp"
#include "machine/addresses.hpp"

namespace cairn::analysis {

using machine::Storage;
using CheckpointId = Id<struct CheckpointTag>;

/// A field that holds 0 may have any size; the others have at most 8 bytes.
struct Field {
  uint32_t offset = 0;
  uint32_t size = 0;
  Value value;

  uint64_t end() const { return uint64_t{offset} + size; }
};

/// In order of offset.
using Fields = absl::InlinedVector<Field, 4>;

/// Bytes of an array, between offsets that need not be known. It holds one value, or else any number of elements.
struct Segment {
  Term from;
  Term to;
  Value value;
  ElementId element;  ///< Beside a value, the element that this was taken from.
  uint32_t fields_before = 0;
  /// Of a value: where in its element it lies, and how large that is; 0 if it is no part of an array.
  uint32_t phase = 0;
  uint32_t stride = 0;

  /// Each block that an element points to has at least so many bytes, as the rows of a matrix do.
  Term least;

  bool is_single() const { return !value.is_undefined(); }
  bool is_run() const { return !is_single() && element.valid(); }
  bool is_blank() const { return !is_single() && !element.valid(); }
};

enum class Form : uint8_t {
  cell,
  part,   ///< the root of a folded part of the heap
  inner,  ///< a cell within a part, known by one of the part's ports
  freed,
  foreign,  ///< left with the caller of a summarised function: it has an address and no more
  gone      ///< an unused number
};

using Ports = absl::InlinedVector<uint32_t, 6>;

/// The two integers that a gauge gives a port of a part.
using Marks = std::array<Term, 2>;

struct Object {
  static constexpr uint32_t kVariableSize = UINT32_MAX;

  Form form = Form::cell;
  Storage storage = Storage::heap;
  uint8_t mark = 0;       ///< a monitor's, which folding keeps
  bool touched = false;   ///< a monitor's, until the next checkpoint
  bool reusable = false;  ///< freed, and a later block may have got its address
  bool read_only = false;
  /// The bytes of a cell. Of a part, how many of its cells are counted, if any are.
  Term extent;
  uint32_t record = kNone;
  /// Of a local, its instruction, and of a global, its number. On the heap, a hash of the calls that allocated it, if
  /// the precision asks for that.
  uint32_t site = 0;
  uint32_t stride = 0;    ///< of the last index into it; only a hint
  uint32_t part = kNone;  ///< the number that Shapes gave it
  /// Fields and segments do not overlap, and lie within the cell.
  Fields fields;
  std::vector<Segment> segments;
  Ports ports;  ///< of a part; the first is the object itself
  /// What the precision's gauge, if there is one, says of a part and of each port.
  uint8_t facts = 0;
  std::vector<Marks> marks;

  uint32_t size() const {
    return extent.is_constant() && extent.constant <= INT32_MAX ? static_cast<uint32_t>(extent.constant)
                                                                : kVariableSize;
  }

  template <class Self, class Visit>
  static void for_values(Self& object, const Visit& visit) {
    for (auto& field : object.fields) visit(field.value);
    for (auto& segment : object.segments) visit(segment.value);
  }
  /// Calls `visit` with a reference to the number of each object that this one names.
  template <class Self, class Visit>
  static void for_targets(Self& object, const Visit& visit) {
    for_values(object, [&](auto& value) {
      if (value.is_pointer()) visit(value.id);
    });
    for (auto& port : object.ports) visit(port);
  }
};

struct Frame {
  program::Place place;
  uint32_t first_register = 0;
  uint32_t first_local = 0;
};

/// What was last read or written at some place of an array, as long as nothing else was written to its cell.
struct Glimpse {
  Value address;
  uint32_t size = 0;
  Value value;
  bool lasts = false;  ///< It may pass a checkpoint. See glimpses.hpp.
};

struct State {
  std::vector<Frame> frames;
  std::vector<Value> registers;  ///< of all frames; with no frame, what the summarised function returns
  std::vector<Value> locals;
  std::vector<Value> globals;
  std::vector<Value> shared;  ///< in a summarised function, the objects that the caller knows too
  std::vector<Object> objects;
  Numbers numbers;
  std::vector<Term> member_ends;
  std::vector<Glimpse> glimpses;
  /// Something that an array or an owned value held has been overwritten.
  bool may_have_lost = false;

  CheckpointId summary;            ///< the entry of the call that is being summarised
  std::vector<Term> entry_values;  ///< the integers that it had
  CheckpointId origin;             ///< the last checkpoint
  uint32_t trace = kNone;          ///< the last event on the way here
  /// The cases that the next instruction is to take, where it has several.
  absl::InlinedVector<uint16_t, 4> decisions;

  /// A monitor's own. States with other notes are never joined, ghosts are roots of the heap, and the label is that of
  /// the way from the last checkpoint.
  absl::InlinedVector<uint32_t, 4> notes;
  std::vector<Value> ghosts;
  uint32_t label = 0;

  program::Place place() const { return frames.back().place; }
  uint32_t add(Object object) {
    objects.push_back(std::move(object));
    return count(objects) - 1;
  }
  Value integer(const Range& range) { return Value::of(numbers.fresh(range)); }
  Range range_of(const Value& value) const { return numbers.range(value.term); }

  /// Calls `visit` with each value outside the heap.
  template <class Self, class Visit>
  static void for_roots(Self& state, const Visit& visit) {
    for (auto* values : {&state.globals, &state.shared, &state.registers, &state.locals, &state.ghosts}) {
      for (auto& value : *values) visit(value);
    }
  }
  template <class Self, class Visit>
  static void for_values(Self& state, const Visit& visit) {
    for_roots(state, visit);
    for (auto& object : state.objects) Object::for_values(object, visit);
  }
  template <class Visit>
  void for_terms(const Visit& visit) {
    for_values(*this, [&](Value& value) { visit(value.term); });
    for (Object& object : objects) {
      visit(object.extent);
      for (Marks& marks : object.marks) {
        for (Term& mark : marks) visit(mark);
      }
      for (Segment& segment : object.segments) {
        visit(segment.from);
        visit(segment.to);
        visit(segment.least);
      }
    }
    for (Glimpse& glimpse : glimpses) {
      visit(glimpse.address.term);
      visit(glimpse.value.term);
    }
    for (auto* terms : {&member_ends, &entry_values}) {
      for (Term& term : *terms) visit(term);
    }
  }
};

/// Adds the other's facts to `numbers`, and lets its terms speak of their new symbols.
inline void move_numbers(State& other, Numbers& numbers) {
  const uint32_t shift = numbers.append(other.numbers);
  other.for_terms([&](Term& term) {
    if (!term.is_constant()) term.symbol.index += shift;
  });
}

}  // namespace cairn::analysis
