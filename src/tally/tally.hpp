// How often the contracts of a running program held and failed. The monitor counts, and `cairn run` reports.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/diagnostic.hpp"

namespace cairn::tally {

enum class Side : uint8_t { entry, exit };

enum class Outcome : uint8_t {
  held,
  failed,
  undecided,
  // Of the entry only.
  inside,   ///< It did not hold at a call that the module made itself.
  skipped,  ///< for its cost
  absent,   ///< The program has no such function.
  // Of the exit only, and in addition to `held`.
  incomplete,  ///< A block of the precondition is neither freed nor described.
};

/// Calls that ended alike. Without a file, they come from any other place.
struct Row {
  std::string function;
  Side side = Side::entry;
  Outcome outcome = Outcome::held;
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  std::string reason;  ///< for the first of them
  uint64_t calls = 0;

  bool is_finding() const {
    return outcome == Outcome::failed || outcome == Outcome::undecided || outcome == Outcome::incomplete;
  }
};

struct FunctionTally {
  std::string name;
  std::vector<Row> rows;

  uint64_t count(Side side, Outcome outcome) const;
  uint64_t calls() const;
  bool is_absent() const;
  bool has_failed() const { return count(Side::entry, Outcome::failed) + count(Side::exit, Outcome::failed) > 0; }
};

/// In the order of their first rows. Rows of the same place, as several processes make them, are added up.
std::vector<FunctionTally> by_function(const std::vector<Row>& rows);

/// `requires` or `ensures`.
const char* name_of(Side side);
/// For a row that is a finding. With `calls` of 0, it does not say how many they are.
std::string finding_text(const Row& row);
/// A line for each function that was called.
std::string table_text(const std::vector<FunctionTally>& functions);

}  // namespace cairn::tally
