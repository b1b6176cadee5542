// Proofs with the contracts of a file: of a program that calls functions which it only declares, and of a function
// against the contract that a user has written for it.
#pragma once

#include "contracts/assuming/given_monitor.hpp"

namespace cairn::contracts {

class GivenProver {
 public:
  /// Changes the module so that proofs can step in at the calls of its declared functions. A run still ends there as
  /// one that is not supported. Throws InputError.
  GivenProver(std::string path, program::Module& module, Budget& budget);

  const std::string& path() const { return path_; }
  bool is_empty() const { return given_.by_function.empty(); }
  /// The first, or null if the file has none for it.
  const GivenContract* contract_of(uint32_t function) const;

  /// That no run from the program's start makes a bad access, frees wrongly or loses a block.
  GivenProof prove_program(const analysis::Subject& subject, Budget& budget) const;
  /// Against each of its contracts. `stub` calls the function with its own parameters, and then ends the run.
  GivenProof prove_function(const analysis::Subject& subject, const program::Signature& signature, uint32_t stub,
                            Budget& budget) const;

 private:
  /// It holds for any items.
  GivenTask task_for(const analysis::Subject& subject, Budget& budget) const;
  GivenTask with_items(GivenTask task, const analysis::Subject& subject, const Field& item, Budget& budget) const;
  /// Tries the contracts that name cells second, since they make more states. Throws SmallerItem.
  GivenProof prove(const analysis::Subject& subject, GivenTask task, Budget& budget) const;
  /// Tries several abstractions. Throws SmallerItem.
  GivenProof explore(const analysis::Subject& subject, const GivenTask& task, Budget& budget) const;

  std::string path_;
  GivenContracts given_;
  program::Interface interface_;
  uint32_t callback_;
  uint32_t item_callback_;
  uint32_t destructor_;
  uint32_t own_function_;
  std::vector<bool> is_counted_;  ///< for each shape
  bool has_callbacks_ = false;
  bool has_items_ = false;
  bool has_cells_ = false;
};

}  // namespace cairn::contracts
