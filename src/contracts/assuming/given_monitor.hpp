// One exploration in which the calls of declared functions are carried out by their contracts.
//
// Such a call hands over the memory of its precondition, and gets any memory of its postcondition back (Berdine,
// Calcagno and O'Hearn, APLAS 2005).
#pragma once

#include "contracts/assuming/valuation.hpp"
#include "contracts/proving/proof.hpp"

namespace cairn::contracts {

struct GivenTask {
  const GivenContracts& given;
  const program::Interface& interface;
  Interpretation meaning;
  bool uses_cells = false;  ///< Calls go by the contracts that name cells, where those fit.
  // The function that is to be proved, and its stub. Without these, it is the whole program.
  const program::Signature* signature = nullptr;
  const GivenContract* contract = nullptr;
  uint32_t stub = kNone;
};

struct GivenProof {
  Proof proof;                    ///< It has no contract.
  std::vector<std::string> uses;  ///< the declared functions whose contracts it rests on
};

/// Throws SmallerItem.
GivenProof explore_with_contracts(const GivenTask& task, Heaps& heaps, const Abstraction& abstraction, uint64_t steps,
                                  Budget& budget);

}  // namespace cairn::contracts
