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

/// A field or a variable. instrument/description.hpp explains the kinds.
struct Slot {
  enum class Kind : char { pointer = 'p', opaque = 'o', signed_integer = 's', unsigned_integer = 'u' };
  std::string name;
  Kind kind = Kind::pointer;
  uint32_t target = kNone;  ///< the type that it is declared to point to
  uint64_t first_bit = 0;
  uint32_t bits = 0;

  Sort sort() const { return kind == Kind::pointer || kind == Kind::opaque ? Sort::pointer : Sort::integer; }
  /// The field's value in the cell at that address.
  uint64_t read(uintptr_t cell) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): addresses are numbers until the registry has vouched for them
    const auto* bytes = reinterpret_cast<const unsigned char*>(cell + first_bit / 8);
    if (sort() == Sort::integer) return read_integer(bytes);
    uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

 private:
  uint64_t read_integer(const unsigned char* bytes) const;
};

struct Type {
  std::string name;
  size_t size = 0;
  bool has_flexible_end = false;  ///< A longer block is then one cell, and no array.
  std::vector<Slot> fields;
};

struct Site {
  std::string place;
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  std::vector<Slot> variables;
};

/// A translation unit, which has its own numbers for types and sites.
struct Module {
  std::vector<uint32_t> types;
  std::vector<Site> sites;
};

class Catalogue {
 public:
  /// Reads what the plugin wrote. Structs of the same name and fields are one type in all modules.
  const Module& add_module(const std::string& description);

  const std::deque<Type>& types() const { return types_; }
  /// One for each type, in order.
  std::vector<Record> records() const;

 private:
  std::deque<Type> types_;
  std::map<std::string, uint32_t> numbers_;
  NamePool names_{reserved_words()};
  std::deque<Module> modules_;
};

}  // namespace cairn::monitor
