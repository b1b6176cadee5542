// A file of contracts, as `--contracts` writes it and `--assume` reads it.
#pragma once

#include "contracts/reading/meanings.hpp"

namespace cairn::contracts {

/// The contracts of a file for one program.
struct GivenContracts {
  std::map<uint32_t, GivenContract> by_function;
  Shapes shapes;
  std::vector<StructLayout> layouts;  ///< by the records of the clauses
};

class ContractFile {
 public:
  /// Throws InputError if it has no contract, or half of one.
  ContractFile(const std::string& path, Budget& budget);

  const std::string& path() const { return source_.name(); }
  /// Those that it has contracts for.
  const std::vector<std::string>& functions() const { return functions_; }

  /// Those of the functions that the module exports, to be proved, and of those that it declares, to be assumed.
  /// Throws InputError if one does not fit its function.
  GivenContracts fit(program::Module& module, Budget& budget) const;

 private:
  /// An error at the name of the predicate.
  [[noreturn]] void fail(const std::string& predicate, const std::string& message) const;
  void check_parameters(const std::string& function, const program::Signature& signature,
                        const program::Interface& interface) const;

  Source source_;
  Document document_;
  std::vector<std::string> functions_;
};

}  // namespace cairn::contracts
