// Small random C programs that work on cells with two pointers, and all their runs up to a bound.
#pragma once

#include <functional>
#include <string>

#include "logic/definitions.hpp"
#include "machine/interpreter.hpp"

namespace cairn::harness {

/// The declarations that the functions need.
std::string pointer_prelude();

/// `void name(void)`, which builds a structure, changes it, and calls `reach_error` at many places, each under a random
/// condition on the heap. With `frees` it also frees cells, and may do so wrongly; otherwise it can only leak.
std::string pointer_function(uint64_t seed, const std::string& name, bool frees, int probes = 40);

/// `void run(struct cell *x)`, which changes its argument, also by recursive calls.
std::string pointer_function_with_input(uint64_t seed);

/// The predicates `list`, `tree` and `whole_dlist` of one such cell, among others.
Definitions pointer_shapes();

program::Program compile_text(const std::string& text, const std::string& entry = "main",
                              program::Semantics semantics = {.allocation_may_fail = false});

/// Calls `visit` at the end of each run whose inputs are 0 or 1, and all 0 after the first `bound`. A run that takes
/// too long ends early, still running.
void for_all_runs(const program::Program& program, size_t bound,
                  const std::function<void(const machine::Interpreter&, const std::string& inputs)>& visit);

}  // namespace cairn::harness
