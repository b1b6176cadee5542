// Gives each exported function of a module a proved contract, or a fault of its own, or says why there is neither.
//
// Random calls build the module's structures, from which their shapes are learned. Further calls show what each
// function needs, and may find a fault. All of that is only a guess at a precondition: the proof is an abstract
// exploration from every state that satisfies it.
#pragma once

#include "contracts/learning/preconditions.hpp"
#include "contracts/proving/proof.hpp"
#include "contracts/sampling/sampler.hpp"
#include "search/failure.hpp"

namespace cairn::contracts {

struct FunctionResult {
  std::optional<bool> holds;
  std::string reason;  ///< if it is not known
  program::Place doubt;
  Contract contract;
  bool is_tidy = true;
  bool may_fail_assertion = false;
  std::vector<bool> visited;  ///< by the proof; see Proof
  std::optional<search::Failure> failure;
  std::vector<Command> calls;  ///< that lead to the failure
  size_t states = 0;
};

class ModuleAnalysis {
 public:
  /// `only` names the one function that is asked about, unless it is empty. Throws InputError if there is no such.
  ModuleAnalysis(program::Module module, const std::string& only, Budget& budget);

  const Library& library() const { return library_; }
  const Shapes& shapes() const { return shapes_; }
  /// The signatures that are asked about.
  const std::vector<uint32_t>& wanted() const { return wanted_; }

  /// Threads may do this at once, each with a subject of its own for the library's program.
  FunctionResult analyze(uint32_t signature, const analysis::Subject& subject, Budget& budget) const;

 private:
  Library library_;
  const program::Flow flow_{library_.program};
  const machine::Executable executable_{library_.program, flow_};
  Shapes shapes_;
  std::vector<uint32_t> wanted_;
  std::vector<std::vector<Need>> needs_;
  std::vector<std::vector<Trial>> trials_;
};

}  // namespace cairn::contracts
