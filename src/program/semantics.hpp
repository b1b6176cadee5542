// How a C program is to be understood, where C leaves room and where the question needs more than usual.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cairn::program {

/// docs/rules.md sets the two side by side.
enum class Rules : uint8_t { c, sv_comp };

inline std::string_view name_of(Rules rules) { return rules == Rules::c ? "c" : "sv-comp"; }

struct Semantics {
  Rules rules = Rules::c;
  bool allocation_may_fail = true;
  bool checks_overflow = false;  ///< The question is whether signed arithmetic overflows.
  bool checks_initialisation = false;
  bool checks_errors = false;     ///< The question is whether an error function is called, whatever its body does.
  bool marks_statements = false;  ///< for a temporal formula
  std::string error_function;     ///< the only one that counts, if a property file names one

  /// Whether a run that overflows, divides by 0 or shifts too far does not count.
  bool assumes_defined_arithmetic() const { return rules == Rules::sv_comp && !checks_overflow; }
};

/// As one argument of a command.
std::string to_argument(const Semantics& semantics);
Semantics semantics_from(std::string_view argument);

}  // namespace cairn::program
