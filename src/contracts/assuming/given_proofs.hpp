// Proofs with the contracts of a file: of a program that calls functions which it only declares, and of a function
// against the contract that a user has written for it.
//
// A call of a declared function hands over the memory of its precondition, and gets any memory of its postcondition
// back (Berdine, Calcagno and O'Hearn, APLAS 2005).
#pragma once

#include "contracts/proving/proof.hpp"
#include "contracts/reading/contract_file.hpp"

namespace cairn::contracts {

struct GivenProof {
  Proof proof;                    ///< It has no contract.
  std::vector<std::string> uses;  ///< the declared functions whose contracts it rests on
};

class GivenProver {
 public:
  /// Changes the module so that proofs can step in at the calls of its declared functions. A run still ends there as
  /// one that is not supported. Throws InputError.
  GivenProver(const ContractFile& file, program::Module& module, Budget& budget);

  const std::string& path() const { return path_; }
  /// Null if the file has none for it.
  const GivenContract* contract_of(uint32_t function) const;

  /// That no run from the program's start makes a bad access, frees wrongly or loses a block.
  GivenProof prove_program(const analysis::Subject& subject, Budget& budget) const;
  /// `stub` calls the function with its own parameters, and then ends the run.
  GivenProof prove_function(const analysis::Subject& subject, const program::Signature& signature, uint32_t stub,
                            Budget& budget) const;

 private:
  friend class GivenMonitor;

  GivenProof prove(const analysis::Subject& subject, const program::Signature* signature, uint32_t stub,
                   Budget& budget) const;

  std::string path_;
  GivenContracts given_;
  program::Interface interface_;
  /// The first stands for any callback. The others are the program's own that touch no memory and call nothing.
  std::vector<uint32_t> callbacks_;
  std::vector<bool> is_counted_;  ///< for each shape
};

}  // namespace cairn::contracts
