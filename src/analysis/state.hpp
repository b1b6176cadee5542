// A symbolic state: frames, and a heap of explicit cells and of folded parts that a domain looks after.
#pragma once

#include <absl/container/inlined_vector.h>

#include <vector>

#include "analysis/range.hpp"
#include "analysis/truth.hpp"
#include "machine/memory.hpp"

namespace cairn::analysis {

using machine::Storage;

struct Value {
  enum class Kind : uint8_t {
    undefined,
    number,
    symbol,   ///< the unknown integer `id`
    pointer,  ///< to offset `number` of the object `id`
    fixed     ///< to offset `number` of what never changes: the function `id`, or a constant global after those
  };

  Kind kind = Kind::undefined;
  uint32_t id = 0;
  int64_t number = 0;
  uint32_t member_end = 0;

  static Value of(int64_t number) { return {Kind::number, 0, number}; }
  static Value pointer(uint32_t object, int64_t offset = 0) { return {Kind::pointer, object, offset}; }
  bool operator==(const Value&) const = default;
  bool is_number() const { return kind == Kind::number; }
  bool is_symbol() const { return kind == Kind::symbol; }
  bool is_pointer() const { return kind == Kind::pointer; }
  bool is_integer() const { return is_number() || is_symbol(); }
};

struct Symbol {
  Range range;
  uint32_t input = kNone;  ///< the event at which the environment chose it
  /// If there is a base, this is that symbol plus `step`, wrapped to `bits`.
  uint32_t base = kNone;
  int64_t step = 0;
  uint8_t bits = 0;
};

/// A field that holds 0 may have any size; the others have at most 8 bytes.
struct Field {
  uint32_t offset = 0;
  uint32_t size = 0;
  Value value;

  uint64_t end() const { return uint64_t{offset} + size; }
};

/// In order of offset. The bytes between them may hold anything.
using Fields = absl::InlinedVector<Field, 4>;

enum class Form : uint8_t {
  cell,
  part,   ///< the root of a folded part of the heap
  inner,  ///< a cell within a part, known by one of the part's ports
  freed,
  foreign,  ///< left with the caller of a summarised function: it has an address and no more
  gone      ///< an unused number
};

/// The `visits` of a cell that was allocated after counting began.
inline constexpr uint8_t kYoung = UINT8_MAX;

using Ports = absl::InlinedVector<uint32_t, 6>;

struct Object {
  Form form = Form::cell;
  Storage storage = Storage::heap;
  uint8_t visits = 0;     ///< counted only to prove termination
  bool visited = false;   ///< since it was last unfolded
  bool reusable = false;  ///< freed, and a later block may have got its address
  uint32_t size = 0;
  uint32_t record = kNone;
  /// Of a local, its instruction. On the heap, a hash of the calls that allocated it, if the precision asks for that.
  uint32_t site = 0;
  uint32_t part = kNone;  ///< the domain's number
  Fields fields;
  Ports ports;  ///< of a part; the first is the object itself

  /// Calls `visit` with a reference to the number of each object that this one names.
  template <class Self, class Visit>
  static void for_targets(Self& object, const Visit& visit) {
    for (auto& field : object.fields) {
      if (field.value.is_pointer()) visit(field.value.id);
    }
    for (auto& port : object.ports) visit(port);
  }
};

struct Frame {
  program::Place place;
  uint32_t first_register = 0;
  uint32_t first_local = 0;
};

struct State {
  std::vector<Frame> frames;
  std::vector<Value> registers;  ///< of all frames; with no frame, what the summarised function returns
  std::vector<Value> locals;
  std::vector<Value> globals;
  std::vector<Value> shared;   ///< in a summarised function, the objects that the caller knows too
  std::vector<Value> orphans;  ///< garbage that is kept
  std::vector<Object> objects;
  std::vector<Symbol> symbols;

  uint32_t summary = kNone;  ///< the call that is being summarised
  uint32_t trace = kNone;    ///< the last event on the way here
  uint32_t origin = kNone;   ///< the last checkpoint

  /// To prove termination: the number of frames in the loop that is watched, whether the heap's measure has shrunk in
  /// this iteration, and what the registers held when it began.
  uint32_t watched_depth = 0;
  bool progress = false;
  std::vector<Value> snapshot;

  /// For a temporal formula: the state of its automaton, the conditions met since the last checkpoint, and whether the
  /// automaton may accept if no further moment comes.
  uint32_t automaton = kNone;
  uint32_t accepted = 0;
  bool stutters = false;
  /// In a summarised function, what the formula's atoms need to know of the callers (see AtomJudge).
  std::vector<Value> outer;
  std::vector<Truth> inherited;

  program::Place place() const { return frames.back().place; }
  uint32_t add(Object object) {
    objects.push_back(std::move(object));
    return count(objects) - 1;
  }
  /// A number if the range has just one.
  Value integer(const Range& range, uint32_t input = kNone) {
    if (range.single()) return Value::of(range.low);
    symbols.push_back({range, input});
    return {Value::Kind::symbol, count(symbols) - 1};
  }
  Range range_of(const Value& value) const {
    return value.is_number() ? Range::of(value.number) : symbols[value.id].range;
  }

  /// Calls `visit` with each value outside the heap.
  template <class Self, class Visit>
  static void for_roots(Self& state, const Visit& visit) {
    for (auto* values : {&state.globals, &state.shared, &state.registers, &state.locals, &state.snapshot,
                         &state.orphans, &state.outer}) {
      for (auto& value : *values) visit(value);
    }
  }
  template <class Self, class Visit>
  static void for_values(Self& state, const Visit& visit) {
    for_roots(state, visit);
    for (auto& object : state.objects) {
      for (auto& field : object.fields) visit(field.value);
    }
  }
};

}  // namespace cairn::analysis
