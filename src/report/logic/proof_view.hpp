// Proofs as trees of goals. A certificate has only the steps, so the goals are noted while the checker follows them.
#pragma once

#include <optional>

#include "report/report.hpp"
#include "solver/solver.hpp"

namespace cairn::report {

struct CheckedProof {
  std::optional<std::string> flaw;
  Html tree;  ///< if there is no flaw, and a page is wanted
};

/// Gives the proof to the checker.
CheckedProof check_proof(const Definitions& definitions, const Formula& left, const Formula& right,
                         const proof::Proof& proof, Style style, Budget& budget);

/// The proofs of an answer. If the budget ends first, it says so.
Html proofs_view(const Definitions& definitions, const Query& query, const solver::Answer& answer, Budget& budget);

}  // namespace cairn::report
