// A module made ready to be called from outside.
//
// Its start becomes a *caller*: a small interpreter of commands, which it reads as inputs. It keeps pointers in
// numbered slots, and can allocate, load, store, and call each exported function. So any sequence of calls is a run of
// one program, which the referee can repeat like any other.
#pragma once

#include <map>

#include "program/interface.hpp"
#include "support/ids.hpp"

namespace cairn::contracts {

using program::Signature;
using program::Type;

struct Command {
  /// The operands follow each name. The first is a slot.
  enum class Kind : uint8_t {
    finish,
    number,    ///< slot, value
    allocate,  ///< slot, bytes
    fill,      ///< slot, offset, byte, count
    store,     ///< slot, offset, slot of the value
    load,      ///< slot, slot of the address, offset
    address,   ///< slot, number of a callback or a global
    call       ///< first slot of the results, then a slot for each pointer and a value for each number
  };

  Kind kind = Kind::finish;
  std::vector<int64_t> operands;
  uint32_t signature = 0;
  std::vector<int64_t> answers;  ///< what the environment has chosen while it ran

  int64_t code() const { return static_cast<int64_t>(kind) + signature; }
};

/// Whether the name contains one of the words, in any case.
bool mentions(std::string name, std::initializer_list<std::string_view> words);

struct Library {
  static constexpr uint32_t kSlots = 2048;

  struct Global {
    uint32_t number;
    uint32_t type;  ///< a struct, which is made up if the variable is none
  };

  explicit Library(program::Module module);

  const Type& type(uint32_t number) const { return interface.types[number]; }
  const program::Function& function(const Signature& signature) const { return program.functions[signature.function]; }
  uint32_t word() const { return program.pointer_bits / 8; }
  /// The struct that a value of the type points to, or kNone. A variable that holds such a pointer counts as a struct,
  /// a *holder*, and so does a text that lies behind a header.
  uint32_t cell_of(uint32_t pointer) const { return pointer < cells.size() ? cells[pointer] : kNone; }
  bool is_holder(uint32_t cell) const { return holders.contains(cell); }
  bool is_prefixed(uint32_t cell) const {
    return type(cell).kind == Type::Kind::record && type(cell).size == 0 && type(cell).is_flexible;
  }
  bool is_callback(uint32_t pointer) const {
    return type(pointer).kind == Type::Kind::pointer && type(type(pointer).target).kind == Type::Kind::function;
  }
  bool is_character(uint32_t number) const {
    return type(number).kind == Type::Kind::integer && type(number).size == 1;
  }
  /// The function that stands for all callbacks of a pointer's type. It touches no memory, and returns anything.
  uint32_t callback_for(uint32_t pointer, const std::string& name) const;
  /// The other of the two functions that `callback_for` chooses from. In a proof they do the same.
  uint32_t twin_of(uint32_t callback) const { return first_callback + ((callback - first_callback) ^ 1U); }
  /// The operand of a command `address`.
  int64_t address_number(program::Operand::Kind kind, uint32_t index) const;

  program::Program program;
  program::Interface interface;
  std::vector<Global> globals;  ///< those of the module's own that are not constant
  /// For each signature, a function that calls it with its own parameters, and ends the run with the results.
  std::vector<uint32_t> stubs;
  uint32_t first_callback = 0;  ///< The functions from here to the first stub are callbacks.
  uint32_t slots = 0;           ///< the global
  uint32_t idle = 0;            ///< where the caller waits for a command

  std::vector<uint32_t> cells;
  std::map<uint32_t, uint32_t> holders;  ///< and the struct that each points to
  /// By type. In a run, one of two arguments compares them, and the function after it tells whether they are equal.
  std::map<uint32_t, uint32_t> callbacks;
  std::vector<program::Operand> addresses;
};

}  // namespace cairn::contracts
