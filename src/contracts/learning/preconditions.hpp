// Turns the assessment of a function into preconditions to try, from those that ask least.
#pragma once

#include "contracts/language/contract.hpp"
#include "contracts/learning/assessment.hpp"

namespace cairn::contracts {

struct Strength {
  /// How much memory lies behind a pointer to a struct: what the trials have touched, all of it, or just the cells of
  /// the sketches.
  enum class Extent : uint8_t { footprint, whole, sketches };
  /// How far sizes and counters stay from the limits of their types.
  enum class Bounds : uint8_t { none, near, far };

  Extent extent = Extent::footprint;
  Bounds bounds = Bounds::none;
  bool has_optional_patterns = true;
};

struct Subjects {
  const Library& library;
  const Shapes& shapes;
  const std::vector<Need>& needs;  ///< of its parameters
  uint32_t signature;
  std::vector<Library::Global> globals;  ///< that the function may use, and some function may change
};

/// The contract has no postcondition yet.
Contract precondition_for(const Subjects& subjects, const Assessment& assessment, const Strength& strength);

}  // namespace cairn::contracts
