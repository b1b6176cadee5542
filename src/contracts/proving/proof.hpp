// Explores one function from all states that its precondition allows, and so proves it safe or raises an alarm.
#pragma once

#include "analysis/state/precision.hpp"
#include "analysis/state/subject.hpp"
#include "contracts/language/contract.hpp"

namespace cairn::contracts {

struct Proof {
  enum class Status : uint8_t { proved, alarm, needs_more_memory, needs_whole_heap, unsupported, unfinished };

  Status status = Status::unfinished;
  std::string problem;
  program::Place place;  ///< of the alarm, if it has one
  Contract contract;
  bool is_tidy = true;  ///< Each structure is well formed at the end.
  bool may_fail_assertion = false;
  bool is_vacuous = false;    ///< Some runs break an assumption, and no other one ends.
  std::vector<bool> visited;  ///< for each instruction, whether a jump has led there
  size_t states = 0;
};

struct Abstraction {
  analysis::Precision precision;
  bool forgets_stale_links = false;  ///< see Heaps
};

/// `stub` calls the function with its own parameters, and then ends the run. The proof fills in the postcondition.
Proof prove(const analysis::Subject& subject, const Shapes& shapes, uint32_t stub, uint32_t result_shape,
            Contract contract, const Abstraction& abstraction, uint64_t steps, Budget& budget);

}  // namespace cairn::contracts
