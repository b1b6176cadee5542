// The pointer-program IR: functions of instructions over registers and byte-addressed blocks of memory.
//
// A register holds an integer or a pointer, and may be assigned many times. An integer of n bits is kept
// sign-extended, except that one bit is 0 or 1. A pointer is a block and an offset; null is the integer 0.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "program/semantics.hpp"
#include "support/ids.hpp"

namespace cairn::program {

struct Operand {
  enum class Kind : uint8_t { integer, reg, global, function };

  Kind kind = Kind::integer;
  uint32_t index = 0;
  int64_t number = 0;  ///< the integer, or the offset into a global

  static Operand integer(int64_t value) { return {Kind::integer, 0, value}; }
  static Operand reg(uint32_t number) { return {Kind::reg, number, 0}; }
  bool is_register() const { return kind == Kind::reg; }
};

/// The operations of `Op::compute`. A value of more than 64 bits takes two operands or results, the low part first.
enum class Routine : uint8_t {
  wide,  ///< the operation `offset` on integers of `bits`
  real_add,
  real_subtract,
  real_multiply,
  real_divide,
  real_compare,  ///< `offset` is the set of outcomes that give 1: equal 1, greater 2, less 4, unordered 8
  mathematics,   ///< the function `text` of math.h, on reals of `bits`
  // These convert from `bits` to `offset` bits.
  real_from_real,
  real_from_signed,
  real_from_unsigned,
  signed_from_real,
  unsigned_from_real,
  count_ones,
  count_leading_zeros,
  count_trailing_zeros,
  swap_bytes,
  reverse_bits,
  signed_product_overflows,
  unsigned_product_overflows,
};

/// The operands are named a, b, c, d in order.
enum class Op : uint8_t {
  copy,
  add,
  subtract,
  multiply,
  divide,
  divide_unsigned,
  remainder,
  remainder_unsigned,
  shift_left,
  shift_right,
  shift_right_unsigned,
  bit_and,
  bit_or,
  bit_xor,
  equal,
  unequal,
  less,
  at_most,
  less_unsigned,
  at_most_unsigned,
  truncate,     ///< a, to `bits`
  zero_extend,  ///< a, which has `bits`
  compute,      ///< a `routine` on numbers that proofs know little of: reals, wide integers, counts of bits
  index,        ///< the address of element b of the array at a, whose elements have `offset` bytes
  confine,      ///< a, as a pointer to a member array of b bytes; to the rest of its block if b is 0
  room,         ///< how many bytes from a on belong to its member array; 0 if it has none
  within,       ///< checks that a is an index of a member array or row of b elements
  disjoint,     ///< checks that the c bytes at a and the d bytes at b, which one expression uses, do not overlap
  input,        ///< any integer of `bits` from a to b, which the environment chooses
  any,          ///< the same in a part of the library that only proofs see, so that no run has to choose it
  bound,        ///< the least value that a may have if `offset` is negative, else the greatest; proofs only
  opaque,       ///< a value that is not modelled, such as an argument of the entry function
  undefine,     ///< the result register loses its value: a variable's scope ends
  require,      ///< a goes into the program's output, so it has to be initialised
  load,         ///< `bits` at a + `offset`
  store,        ///< b, at a + `offset`
  local,        ///< a block of a bytes, aligned to `offset`, that lasts until it is released or the function returns
  release,      ///< the local block a
  allocate,     ///< a heap block of a bytes, aligned to any `offset` that is given; it never fails
  free,
  resize,   ///< gives the heap block a the size b where it lies, if the layout lets it, and tells whether it did; runs
            ///< only
  protect,  ///< makes the block a read-only
  size,     ///< of the block a
  move_block,  ///< copies as much of the heap block b, which is about to be freed, into the block a as fits both
  fill,        ///< c elements of `bits` at a with b
  scramble,    ///< b elements of `bits` at a get any values from c to d; proofs only
  move,        ///< c bytes from b to a
  probe,       ///< checks that b bytes at a can be read, or what the `role` says
  scan,        ///< how many of the b elements of `bits` at a come before the first that is c. It reads no further
  compare,     ///< a number with the sign of the difference of the first unequal ones of the c bytes at a and b; or 0
  system,      ///< the call `text` of the simulated operating system, on integers; runs only
  sequence,    ///< does nothing: a bound of operands whose order C leaves open
  observe,     ///< does nothing: a moment that temporal formulas see. `text` is the label here, if there is one
  member,      ///< pointer field number `offset` of the record that a points into; 0 if there is none
  heap_block,  ///< the start of the living heap block that a points into, if it has some bytes and any `record` that is
               ///< given; 0 if there is none
  result_is_used,  ///< whether the program uses the value of the library call that is under way
  /// 1 if what `text` says happens, which C allows and the real library or machine does not do. Proofs cover that, but
  /// a faulty run always gets 0.
  liberty,
  thread,   ///< the operation `offset` on threads and locks; see threads.hpp
  landing,  ///< 0, or what an `unwind` to landing number `offset` passes
  call,     ///< a, with the other operands; `results` registers from `result` on take what it returns
  ret,
  unwind,  ///< to landing number b of the call that owns the local block a, which then gives c
  jump,    ///< to `target`
  branch,  ///< to `target` if a is not 0, and to `otherwise` if it is; both lie ahead
  // The last five end the run. They do not read their operands, which only keep their blocks from being lost.
  cut,    ///< The run breaks an assumption, and does not count.
  error,  ///< an assertion fails, which ends the run
  exit,
  misuse,       ///< `text` says how a library function is called against its contract
  unsupported,  ///< `text` names a construct that has no model
};

/// What sets an instruction apart from others of its operation.
enum class Role : uint8_t {
  none,
  condition,   ///< a branch that the source spells out
  proving,     ///< a branch in the library: proofs go to `target`, and runs to `otherwise`
  revealing,   ///< a copy of the plain bits of an address or an uninitialised value, for output that nobody reads back
  exact,       ///< signed arithmetic of a precondition: a run in which it overflows does not count
  dynamic,     ///< a local whose size is computed
  onwards,     ///< a release, also of the dynamic locals that came later
  perhaps,     ///< a release that may come too early. A run that goes on to use the block proves nothing
  closing,     ///< a free of a block of the library's own
  replaced,    ///< a free by `realloc`, whose new block may have the same address
  apart,       ///< a move between places that are the same or do not overlap
  writing,     ///< a probe of bytes that are to be written
  text,        ///< a probe for writing, a scan or a comparison that must stay within the member array that it is
               ///< given. The comparison ends at a zero byte, and reads no further than the first difference
  output,      ///< a probe of bytes that also have to be initialised
  literal,     ///< a probe of bytes whose values a proof has to know
  as_read,     ///< a probe of bytes that count as read where races are concerned, such as adjacent bit-fields
  as_written,  ///< the same for a write
  row,         ///< a `within` of a row
  boolean,     ///< a `within` of the byte that a `_Bool` holds
  fleeting,    ///< a `liberty` that is not taken for ever
  beginning,   ///< the `observe` after which a temporal formula begins to look
  first,       ///< a `sequence` before the first operand
  next,        ///< a `sequence` before each later one
  last,        ///< a `sequence` after each operand
  closed,      ///< a `sequence` after the last operand
  incomplete,  ///< a `sequence` before operands of which the code does not have every order
};

/// What the environment decides with an input.
enum class Choice : uint8_t {
  value,
  byte,        ///< of any stream, or -1 for its end
  character,   ///< of an argument or a variable of the environment, or 0 for its end
  allocation,  ///< 1 if it succeeds
  success,     ///< of another call of the library; 1 if it succeeds
  variant,     ///< which of several things that the library may do it does
  length,      ///< in proofs, how many bytes a read gets; a run gets so many choices of a `byte`
  order,       ///< of evaluation; 0 is the compiler's
  heap,        ///< the heap on which a program starts, or the cell that is marked
  schedule,    ///< which thread runs next, or is woken; 0 is the usual one
  preemption,  ///< 1 if threads may change turns at each access to shared memory
  garbage,     ///< what uninitialised memory holds; no instruction has this
};

struct Position {
  uint32_t file = kNone;
  uint32_t line = 0;
  uint32_t column = 0;
};

struct Instruction {
  Op op = Op::copy;
  uint8_t bits = 0;
  bool is_signed = false;  ///< arithmetic whose overflow C leaves undefined
  Role role = Role::none;
  Choice choice = Choice::value;
  Routine routine = Routine::wide;
  uint32_t result = kNone;
  uint32_t results = 0;
  std::vector<Operand> operands;
  int64_t offset = 0;
  uint32_t target = kNone;
  uint32_t otherwise = kNone;
  uint32_t record = kNone;  ///< what a new block, or one that a call returns, is meant to hold, if that is known
  std::string text;         ///< the name of a local block, or of the function that gave an input
  Position position;
};

/// The type that the source declares for an integer. A boolean is one bit without sign.
struct IntegerType {
  uint8_t bits = 64;
  bool is_unsigned = false;
  bool is_other = false;  ///< Its bytes are no integer or pointer: it is a floating-point number, bit-field or struct.

  int64_t lowest() const { return is_unsigned ? 0 : -highest() - 1; }
  /// No more than the greatest signed number.
  int64_t highest() const { return INT64_MAX >> (is_unsigned && bits < 64 ? 63 - bits : 64 - bits); }
};

/// A register with a name is a variable of the source. It holds on to its block until its scope ends, whereas a
/// temporary does so only while it is still to be read.
struct Register {
  std::string name;
  uint8_t bits = 0;
  bool pointer = false;
  bool watched = false;  ///< by a temporal formula, so that it is always live
  IntegerType type;
};

enum class Author : uint8_t {
  program,
  library,
  /// A function of the library whose loops only walk over a text that proofs know, so that they need no invariant.
  library_unrolled,
  precondition,  ///< It builds the heap on which the program starts.
};

struct Function {
  std::string name;
  Position position;
  Author author = Author::program;
  uint32_t parameters = 0;  ///< the first registers
  std::vector<Register> registers;
  std::vector<Instruction> code;
  IntegerType result;

  bool is_library() const { return author == Author::library || author == Author::library_unrolled; }
};

struct Initializer {
  uint32_t offset = 0;
  uint8_t bits = 0;
  Operand value;
};

struct Global {
  std::string name;
  uint32_t size = 0;
  bool constant = false;
  bool external = false;  ///< defined outside the program, so that its content is not modelled
  uint32_t record = kNone;
  std::vector<Initializer> content;  ///< in order; the other bytes are 0
  uint32_t alignment = 1;
  bool library = false;
  bool mergeable = false;  ///< a literal, which may share its bytes with another
};

/// A struct of the source, with the members of embedded structs and arrays in line.
struct Record {
  struct Field {
    std::string name;
    uint32_t offset = 0;
    uint32_t size = 0;
    bool pointer = false;
    IntegerType type;
    std::string member;  ///< the last part of the name, if the field lies in an embedded struct
  };

  std::string name;
  uint32_t size = 0;
  bool packed = false;  ///< It may lie at any address.
  std::vector<Field> fields;

  /// Null if there are not so many.
  const Field* pointer_field(int64_t number) const {
    for (const Field& field : fields) {
      if (field.pointer && number-- == 0) return &field;
    }
    return nullptr;
  }
};

struct Program {
  uint8_t pointer_bits = 64;
  uint32_t start = 0;      ///< a function with no parameters that ends the run itself
  uint32_t entry = kNone;  ///< the function that the user named, which `start` calls
  /// Where a new thread starts, with a function and its argument. Only a program that needs a scheduler has one.
  uint32_t thread_start = kNone;
  bool garbage_collected = false;
  Semantics semantics;
  /// The records of the heap blocks that are open streams, and of those that the environment owns, such as arguments.
  uint32_t stream_record = kNone;
  uint32_t environment_record = kNone;
  std::vector<Function> functions;
  std::vector<Global> globals;
  std::vector<Record> records;
  std::vector<std::string> files;
  std::vector<std::string> debugging_aids;  ///< undefined functions whose calls have no effect

  bool has_threads() const { return thread_start != kNone; }
  bool is_library_record(uint32_t record) const {
    return record != kNone && (record == stream_record || record == environment_record);
  }
};

/// An instruction of a program.
struct Place {
  uint32_t function = kNone;
  uint32_t pc = 0;

  auto operator<=>(const Place&) const = default;
};

inline const Instruction& instruction_at(const Program& program, Place place) {
  return program.functions[place.function].code[place.pc];
}

inline bool is_arithmetic(Op op) { return op >= Op::add && op <= Op::bit_xor; }
inline bool is_division(Op op) { return op >= Op::divide && op <= Op::remainder_unsigned; }
inline bool is_shift(Op op) { return op >= Op::shift_left && op <= Op::shift_right_unsigned; }
inline bool is_comparison(Op op) { return op >= Op::equal && op <= Op::at_most_unsigned; }

inline bool is_only_for_races(Role role) { return role == Role::as_read || role == Role::as_written; }

/// Whether it does more than to join statements, or to begin or end a scope.
inline bool acts(Op op) {
  return op != Op::jump && op != Op::undefine && op != Op::release && op != Op::local && op != Op::sequence;
}

/// Whether the next instruction never follows this one by default.
inline bool ends_block(Op op) { return op >= Op::ret; }
inline bool ends_run(Op op) { return op >= Op::cut; }

}  // namespace cairn::program
