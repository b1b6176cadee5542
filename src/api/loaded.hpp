// What stands behind loaded Definitions.
#pragma once

#include "api/answer.hpp"
#include "formats/definition_file.hpp"

namespace cairn::api::detail {

/// Reading a formula may add tuples and predicates to its file. So a question works on a copy of its own, which serves
/// a later question too if nothing was added.
class FileCopies {
 public:
  FileCopies(const Source& source, Budget& budget) : original_(source, budget) {}

  const Document& document() const { return original_.document(); }
  /// If `work` throws, its copy is dropped.
  void lend(absl::FunctionRef<void(DefinitionFile&)> work);

 private:
  const DefinitionFile original_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<DefinitionFile>> idle_;
};

struct Loaded {
  Answer status;
  std::string name;
  std::string text;
  std::unique_ptr<FileCopies> copies;  ///< null unless the status is `yes`
};

/// Definitions that could not be loaded.
Definitions failed(const Answer& status);

}  // namespace cairn::api::detail
