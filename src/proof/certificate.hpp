// Proofs as files (docs/certificates.md).
#pragma once

#include <stdexcept>
#include <string>

#include "proof/proof.hpp"
#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn::proof {

/// A certificate has a line for each entailment of its problem. This makes one, with its end.
std::string write_proof(const Definitions& definitions, const Proof& proof);

/// For each refuted case of a tree of formulas, the numbers of its atoms, which are negative for those that are false.
using Cases = std::vector<std::vector<int64_t>>;
/// The line that comes before the proofs of the cases.
std::string write_cases(const Cases& cases);

/// A well-formed certificate that names a predicate or record which the problem lacks.
class ForeignProof : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class CertificateReader {
 public:
  explicit CertificateReader(const Source& source) : source_(source), rest_(source.text()) {}

  bool at_end() const { return rest_.find_first_not_of(" \t\r\n") == std::string_view::npos; }
  /// Throws InputError or ForeignProof, and then stays where it is. Numbers are not checked against their ranges: that
  /// is the checker's job.
  Proof next(const Definitions& definitions, Budget& budget);
  Proof next(const Definitions& definitions);
  /// Throws InputError, or ForeignProof if the proof of a single entailment comes next.
  Cases next_cases(Budget& budget);

 private:
  template <class Reader>
  auto read_object(Budget& budget, const Reader& read);

  const Source& source_;
  std::string_view rest_;
};

}  // namespace cairn::proof
