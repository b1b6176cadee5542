// The running program's structs, and the places at which it calls the monitor.
#pragma once

#include <cstring>
#include <deque>
#include <string>
#include <vector>

#include "logic/definitions.hpp"
#include "logic/names.hpp"
#include "logic/notation.hpp"

namespace cairn::monitor {

/// Memory that nothing has written yet is filled with this byte.
inline constexpr uint8_t kUninitialisedByte = 0xA5;
inline constexpr uintptr_t kUninitialisedPointer = 0xA5A5'A5A5'A5A5'A5A5;

/// It holds every pointer, and every signed or unsigned integer of up to 64 bits.
__extension__ using Number = __int128;

inline const unsigned char* bytes_at(uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): addresses are numbers until the registry has vouched for them
  return reinterpret_cast<const unsigned char*>(address);
}

inline uintptr_t pointer_at(uintptr_t address) {
  uintptr_t word = 0;
  std::memcpy(&word, bytes_at(address), sizeof word);
  return word;
}

/// A field or a variable. instrument/description.hpp explains the kinds.
struct Slot {
  enum class Kind : char { pointer = 'p', opaque = 'o', signed_integer = 's', unsigned_integer = 'u', array = 'a' };
  std::string name;
  Kind kind = Kind::pointer;
  uint32_t target = kNone;  ///< the type that it is declared to point to
  uint64_t first_bit = 0;
  uint32_t bits = 0;
  bool in_union = false;

  Sort sort() const { return kind == Kind::pointer || kind == Kind::opaque ? Sort::pointer : Sort::integer; }
  Number number_in(uint64_t word) const {
    return kind == Kind::signed_integer ? Number{static_cast<int64_t>(word)} : Number{word};
  }
  /// The field's value in the cell at that address. Of a wider one, it is the lowest 64 bits.
  Number read(uintptr_t cell) const {
    const uintptr_t address = cell + first_bit / 8;
    return sort() == Sort::integer ? number_in(read_integer(bytes_at(address))) : pointer_at(address);
  }

 private:
  uint64_t read_integer(const unsigned char* bytes) const;
};

struct Type {
  std::string name;
  size_t size = 0;
  bool has_flexible_end = false;  ///< A longer block is then one cell, and no array.
  uint32_t end_type = kNone;      ///< of the elements of that end, if they are cells
  size_t end_offset = 0;
  std::vector<Slot> fields;
  std::vector<Slot>
      members;          ///< for contracts: those of unions and the arrays too, with `_` between the parts of a name
  uint32_t layout = 0;  ///< It is the same for types that differ at most in what they point to.
  uint32_t first_namesake = 0;  ///< Files may give one name to different structs, of which the first keeps it.
};

struct Module;

struct Site {
  const Module* module = nullptr;
  std::string place;
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  std::vector<Slot> variables;
};

/// The variables of its site are its parameters and then its result, if it has one.
struct Function {
  uint32_t site = 0;
  bool is_static = false;
  bool is_plain = false;  ///< Otherwise its parameters are not known.
  bool has_result = false;
};

/// A translation unit, which has its own numbers for types and sites.
struct Module {
  std::vector<uint32_t> types;
  std::vector<Site> sites;
  // If it is compiled for contracts.
  std::vector<Function> functions;
  std::vector<Slot> globals;  ///< One that is only declared has no bits.
};

class Catalogue {
 public:
  /// Reads what the plugin wrote. Structs of the same name, fields and targets are one type in all modules.
  const Module& add_module(const std::string& description);

  const std::deque<Type>& types() const { return types_; }
  const std::deque<Module>& modules() const { return modules_; }
  /// A name for each type. Among namesakes, the one that the program means at the site gets the plain name.
  std::vector<std::string> names_at(const Site& site) const;
  /// One for each type, in order.
  std::vector<Record> records(const std::vector<std::string>& names) const;

 private:
  uint32_t number_of(const Type& type, const std::vector<Type>& neighbours, uint32_t known);

  std::deque<Type> types_;
  std::map<std::string, uint32_t> layouts_;
  std::multimap<std::string, uint32_t> namesakes_;
  NamePool names_{reserved_words()};
  std::deque<Module> modules_;
};

}  // namespace cairn::monitor
