// What a register or a field holds in a symbolic state.
#pragma once

#include "analysis/numeric/linear.hpp"

namespace cairn::analysis {

/// See elements.hpp.
using ElementId = Id<struct ElementTag>;

struct Value {
  enum class Kind : uint8_t {
    undefined,
    integer,
    pointer,  ///< to the offset `term` of the object `id`
    fixed,    ///< to the offset `term` of the function `id`, or of the global that comes so far after those
    /// Null or the only pointer to a part of the heap, as the element `id` says. `term` is the length of the part, or
    /// 0.
    owned
  };

  Kind kind = Kind::undefined;
  /// Of a pointer in an array: it has been read since it was written, so another copy is the one that counts.
  bool was_read = false;
  /// Of a pointer that was made from a member array: 1 + the place of the array's end in `State::member_ends`.
  uint16_t member = 0;
  uint32_t id = 0;
  Term term;

  static Value of(Term number) { return {.kind = Kind::integer, .term = number}; }
  static Value of(int64_t number) { return of(Term{number}); }
  static Value pointer(uint32_t object, int64_t offset = 0) {
    return {.kind = Kind::pointer, .id = object, .term = {offset}};
  }
  static Value fixed(uint32_t number, int64_t offset = 0) {
    return {.kind = Kind::fixed, .id = number, .term = {offset}};
  }

  bool operator==(const Value& other) const { return kind == other.kind && id == other.id && term == other.term; }
  bool is_undefined() const { return kind == Kind::undefined; }
  bool is_integer() const { return kind == Kind::integer; }
  bool is_number() const { return is_integer() && term.is_constant(); }
  bool is_symbol() const { return is_integer() && !term.is_constant(); }
  bool is_pointer() const { return kind == Kind::pointer; }
  bool is_address() const { return kind == Kind::pointer || kind == Kind::fixed; }
  bool is_owned() const { return kind == Kind::owned; }
  bool points_to_start() const { return is_pointer() && term == Term(); }
  /// Of a number, or of an offset that is constant.
  int64_t number() const { return term.constant; }
};

}  // namespace cairn::analysis
