// A file of contracts, as `--contracts` writes it and `--assume` reads it.
#pragma once

#include <map>

#include "contracts/reading/clause.hpp"
#include "contracts/reading/layouts.hpp"
#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn::contracts {

/// The contracts of a file for one program.
struct GivenContracts {
  /// In the order of their supplements.
  std::map<uint32_t, std::vector<GivenContract>> by_function;
  Shapes shapes;
  std::vector<StructLayout> layouts;  ///< by the records of the clauses
};

/// Those of the functions that the module exports, to be proved, and of those that it declares, to be assumed. Throws
/// InputError if the file has no contract, half of one, or one that does not fit its function.
GivenContracts read_contracts(Source source, program::Module& module, Budget& budget);

}  // namespace cairn::contracts
