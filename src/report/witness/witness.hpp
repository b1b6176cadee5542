// A faulty run as SV-COMP's validators want it: the values that it reads, and where it fails.
#pragma once

#include <optional>

#include "search/failure.hpp"

namespace cairn::report {

/// The file that was analysed.
struct WitnessedFile {
  std::string name;
  std::string text;
  std::string sha256;
};

struct ViolationWitness {
  /// In the file as it is, whatever its line markers say. Both count from 1, and 0 is not known.
  struct Spot {
    uint32_t line = 0;
    uint32_t column = 0;
    std::string function;
  };
  /// A call that gives an input.
  struct Call {
    Spot end;  ///< Its line is that of the start if the closing parenthesis is hidden in a macro.
    uint32_t first_line = 0;
    std::string callee;
    std::string constraint;  ///< on `\result`
  };

  search::Violation violation = search::Violation::none;
  std::string specification;
  std::string file;
  std::string sha256;
  unsigned pointer_bits = 64;
  bool has_threads = false;
  std::string version;  ///< of Cairn
  std::string time;
  std::vector<Call> calls;
  Spot statement;  ///< the start of the statement or full expression that is at fault

  // Of an endless run.
  bool is_loop = false;        ///< and no recursion
  std::vector<Call> repeated;  ///< These follow `calls` again and again.
  bool in_any_order = false;
};

/// The first line of each format has this, by which a later run knows that it may replace the file.
inline constexpr std::string_view kWitnessMark = "A violation witness, written by Cairn";

/// Nothing for a violation that SV-COMP has no property for, and for a deadlock.
std::optional<ViolationWitness> witness_of(const program::Program& program, const search::Failure& failure,
                                           bool is_loop, const WitnessedFile& file, std::string version);

/// Format 1.0.
std::string witness_as_graphml(const ViolationWitness& witness);
/// Format 2.0. Nothing for a violation that it cannot express, or with threads.
std::optional<std::string> witness_as_yaml(const ViolationWitness& witness);

}  // namespace cairn::report
