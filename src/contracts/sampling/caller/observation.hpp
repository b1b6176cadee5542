// Watches one call step by step: which memory it touches, which branches it takes, and whose fault it is if it fails.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "contracts/sampling/caller/library.hpp"
#include "machine/interpreter.hpp"

namespace cairn::contracts {

/// No buffer of a trial has so many elements.
constexpr int64_t kLeastHuge = 100001;

/// What a call has done to a block.
struct Use {
  /// A bit for each four bytes; the last stands for all later ones. A read counts if no write came before it.
  uint64_t read = 0;
  uint64_t written = 0;
  uint64_t end = 0;  ///< of the furthest access, also of one that has failed
  bool reads_unset = false;
  bool is_freed = false;

  static uint64_t mask(uint64_t offset, uint64_t size);
};

enum class Blame : uint8_t {
  none,
  excluded,  ///< An assertion has failed, the program has ended, or the run is too long.
  null_argument,
  doubtful,  ///< The caller may have broken a rule that Cairn does not know, as by an index out of bounds.
  function
};

struct Observation {
  /// A number that was read from a block has gone into an address or a size within another.
  struct Indexing {
    uint32_t block;
    int64_t offset;
    uint32_t target;
    auto operator<=>(const Indexing&) const = default;
  };

  /// An argument, or a pointer that the call has read from its input.
  struct Pointer {
    uint32_t block;  ///< where it lay; none for an argument
    int64_t offset;  ///< or the number of the parameter
    machine::Word value;
    bool is_followed = false;
    bool is_tested = false;  ///< against null

    bool is_null() const { return value.is_integer() && value.number == 0; }
    bool equals(const machine::Word& other) const { return value.block == other.block && value.number == other.number; }
  };

  Blame blame = Blame::none;
  uint32_t culprit = kNone;         ///< the block or, for a null argument, the parameter
  bool follows_given_null = false;  ///< The fault is at a null that lay in the input.
  std::string problem;
  /// For each branch of the module's own code that was passed, twice its number, and 1 if it was taken. They are
  /// sorted.
  std::vector<uint32_t> outcomes;
  absl::flat_hash_map<uint32_t, Use> uses;
  std::vector<Pointer> pointers;                           ///< the first few
  std::vector<std::pair<uint32_t, uint32_t>> comparisons;  ///< between those
  std::vector<Indexing> indexings;
  std::vector<std::pair<uint32_t, int64_t>> remainders;  ///< the blocks and offsets at which one was stored
  uint64_t tested_nulls = 0;                             ///< by parameter
  bool walks = false;                 ///< A loop or a recursion has followed pointers from block to block.
  bool compares_arguments = false;    ///< Two pointers among them were compared with each other.
  bool may_overflow = false;          ///< It has computed with a huge number, or passed one to the C library.
  std::vector<uint32_t> handed_over;  ///< the blocks that callbacks were given
  uint64_t first_new_block = 0;

  const Use& use_of(uint32_t block) const {
    static const Use kUntouched;
    const auto found = uses.find(block);
    return found != uses.end() ? found->second : kUntouched;
  }
};

/// The machine has just entered the function. Afterwards it is back in the caller, or its run has ended.
Observation observe(machine::Interpreter& machine, const machine::Executable& executable, uint32_t first_callback,
                    Budget& budget);

}  // namespace cairn::contracts
