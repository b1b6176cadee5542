// Keeps the outcomes of proofs between runs, in a file for each function.
//
// An entry holds all that its outcome depends on: the build of Cairn, the rules, the shapes, and the code and data
// that the function can reach. It is used only if all of that is the same, byte for byte. Faults are not kept.
#pragma once

#include <filesystem>

#include "contracts/modules/function_result.hpp"
#include "machine/executable.hpp"

namespace cairn::contracts {

class ResultCache {
 public:
  /// Entries that were not used for a month are removed.
  ResultCache(std::filesystem::path directory, const Library& library, const machine::Executable& executable,
              const Shapes& shapes, bool with_supplements);

  std::optional<FunctionResult> find(uint32_t signature) const;
  /// Does nothing if the directory cannot be written.
  void keep(uint32_t signature, const FunctionResult& result) const;

 private:
  /// A proof holds wherever the lines have moved, but a reason names them.
  struct Key {
    std::string content;
    std::string positions;
  };

  Key key_of(uint32_t signature) const;
  std::filesystem::path path_of(uint32_t signature) const;

  std::filesystem::path directory_;
  bool with_supplements_;  ///< whether the results have their second contracts
  const Library& library_;
  const machine::Executable& executable_;
  std::string common_;                       ///< what the keys of all functions share
  std::vector<program::Operand> callbacks_;  ///< that the shapes allow
};

}  // namespace cairn::contracts
