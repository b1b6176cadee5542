// What the analysis of one function of a module finds.
#pragma once

#include "contracts/language/contract_text.hpp"
#include "contracts/sampling/caller/library.hpp"
#include "search/failure.hpp"

namespace cairn::contracts {

struct FunctionResult {
  std::optional<bool> holds;
  std::string reason;  ///< if it is not known
  program::Place doubt;
  Contract contract;
  std::vector<std::pair<Supplement, Contract>> supplements;  ///< on request
  std::optional<ContractText> given;                         ///< in place of `contract`, if the user has written it
  std::vector<std::string> assumed;  ///< the declared functions whose contracts the proof rests on
  bool is_tidy = true;
  bool may_fail_assertion = false;
  std::vector<bool> visited;  ///< by the proof; see Proof
  std::optional<search::Failure> failure;
  std::vector<Command> calls;  ///< that lead to the failure
  size_t states = 0;
  bool is_cached = false;
};

}  // namespace cairn::contracts
