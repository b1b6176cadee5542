// Contracts in the `.sl` format.
#pragma once

#include "contracts/language/contract.hpp"
#include "contracts/language/predicates.hpp"
#include "contracts/language/supplement.hpp"

namespace cairn::contracts {

/// The first line of a file whose contracts were proved on that assumption.
inline constexpr std::string_view kNoFailedAllocation = "// These contracts hold if no allocation fails.";

struct ContractText {
  /// Formulas over the parameters, the ghosts that they share, and `result`. They leave out the fields that stay as
  /// they are.
  std::string before;
  std::string after;
  /// The whole contract as two predicates, FUNCTION_requires and FUNCTION_ensures.
  std::string predicates;
};

ContractText text_of(const Contract& contract, const Shapes& shapes, Predicates& predicates,
                     Supplement supplement = Supplement::none);

/// A whole file, with these predicates of contracts.
std::string file_of_contracts(const Predicates& predicates,
                              const std::map<Supplement, std::vector<std::string>>& contracts);

}  // namespace cairn::contracts
