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

/// The operands are named a, b, c in order.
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
  input,        ///< any integer of `bits` from a to b, which the environment chooses
  opaque,       ///< a value that is not modelled, such as the result of floating-point arithmetic
  undefine,     ///< the result register loses its value: a variable's scope ends
  load,         ///< `bits` at a + `offset`
  store,        ///< b, at a + `offset`
  local,        ///< a block of a bytes that lasts until it is released or the function returns
  release,      ///< the local block a
  allocate,     ///< a heap block of a bytes; it never fails
  free,
  move_block,   ///< copies as much of the heap block b into the block a as fits both
  fill,         ///< c bytes at a with the byte b
  move,         ///< c bytes from b to a
  read_string,  ///< at a, up to its zero byte
  observe,      ///< does nothing: a moment that temporal formulas see. `text` is the label here, if there is one
  member,       ///< pointer field number `offset` of the record that a points into; 0 if there is none
  heap_block,  ///< the start of the living heap block that a points into, if it has some bytes and any `record` that is
               ///< given; 0 if there is none
  call,        ///< a, with the other operands; `results` registers from `result` on take what it returns
  ret,
  jump,    ///< to `target`
  branch,  ///< to `target` if a is not 0, and to `otherwise` if it is; both lie ahead
  // The last four end the run. They do not read their operands, which only keep their blocks from being lost.
  cut,    ///< The run breaks an assumption, and does not count.
  error,  ///< an assertion fails, which ends the run
  exit,
  unsupported,  ///< `text` names a construct that has no model
};

struct Position {
  uint32_t file = kNone;
  uint32_t line = 0;
  uint32_t column = 0;
};

/// The text of the multiplication that scales an index into an array.
inline constexpr const char* kIndex = "index";
/// The text of a branch that the source spells out.
inline constexpr const char* kCondition = "condition";

/// The text of a release that may come too early. A run that goes on to use the block proves nothing.
inline constexpr const char* kPerhaps = "perhaps";

/// The text of an input that chooses the heap on which a program starts, or the cell that is marked.
inline constexpr const char* kInputChoice = "<heap>";
/// The text of the `observe` after which a temporal formula begins to look.
inline constexpr const char* kBeginning = "<beginning>";

struct Instruction {
  Op op = Op::copy;
  uint8_t bits = 0;
  bool no_overflow = false;  ///< signed arithmetic, whose overflow is undefined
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

struct Function {
  std::string name;
  Position position;
  uint32_t parameters = 0;  ///< the first registers
  std::vector<Register> registers;
  std::vector<Instruction> code;
  IntegerType result;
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
  bool garbage_collected = false;
  std::vector<Function> functions;
  std::vector<Global> globals;
  std::vector<Record> records;
  std::vector<std::string> files;
  std::vector<std::string> debugging_aids;  ///< undefined functions whose calls have no effect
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
inline bool is_comparison(Op op) { return op >= Op::equal && op <= Op::at_most_unsigned; }

/// Whether it does more than to join statements, or to begin or end a scope.
inline bool acts(Op op) { return op != Op::jump && op != Op::undefine && op != Op::release && op != Op::local; }

/// Whether the next instruction never follows this one by default.
inline bool ends_block(Op op) { return op >= Op::ret; }
inline bool ends_run(Op op) { return op >= Op::cut; }

}  // namespace cairn::program
