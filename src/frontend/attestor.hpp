// Attestor's settings files, with the grammars and input heaps that they name (Arndt, Jansen, Katoen, Matheja, Noll,
// CAV 2018). Its options that tune the abstraction or ask for exports are accepted, and change nothing.
#pragma once

#include "frontend/java_program.hpp"
#include "logic/definitions.hpp"
#include "support/source.hpp"

namespace cairn::frontend {

struct AttestorTask {
  JavaSources java;
  std::vector<std::string> formulas;
  bool collects_garbage = true;
  /// The grammars have indices that are no numbers, and without them the inputs below include more heaps.
  bool ignores_indices = false;
  /// Variables that are not equated stand for distinct cells.
  Definitions definitions;
  /// Their free variables are named `@parameter0:`, `@this:`, or freely.
  std::vector<Formula> inputs;
};

/// Paths are relative to `root`. Throws InputError, or GiveUp for what has no model.
AttestorTask read_attestor_task(const std::string& path, const std::string& root, Budget& budget);
AttestorTask read_attestor_task(const Source& settings, const std::string& root, Budget& budget);

}  // namespace cairn::frontend
