// Which outcomes of a branch a precondition may not rule out.
#pragma once

#include "machine/executable.hpp"

namespace cairn::contracts {

/// An outcome is twice the number of a branch, plus 1 if it is taken.
program::Place branch_of(const machine::Executable& executable, uint32_t outcome);
program::Place target_of(const machine::Executable& executable, uint32_t outcome);

/// Whether the code that only this outcome leads to touches memory. A test that merely returns or skips something, as
/// many guard against structures that are not well formed, can hide no fault there. Nor can a failed assertion.
bool does_work(const machine::Executable& executable, uint32_t outcome);

/// The same for an outcome that well-formed input can take. It also counts if it chooses a value that later code uses,
/// or if it comes after an allocation, whose block it may lose.
bool may_lead_to_fault(const machine::Executable& executable, uint32_t outcome);

/// Whether the branch tests two pointers among the function's parameters against each other.
bool compares_parameters(const machine::Executable& executable, uint32_t outcome);

}  // namespace cairn::contracts
