// Looks for countermodels of an entailment among small models of its left side.
//
// The most general model of an unfolding keeps pointers apart wherever it can. A right side without disequalities that
// accepts it accepts every other model of the unfolding too, since those are its images. A right side with
// disequalities may be upset when a dangling pointer hits a cell, a field, nil or another dangling pointer, or when
// single fields turn out to share a record, so such coincidences are tried as well. Integers are drawn near zero and,
// in a thorough search, at the edges of the right side's comparisons.
#pragma once

#include "match/matcher.hpp"
#include "proof/proof.hpp"
#include "solver/samples.hpp"

namespace cairn::solver {

class Refuter {
 public:
  /// With `partial`, a model must not even have a part that satisfies the right side.
  Refuter(const Definitions& definitions, const proof::Statement& statement, Budget& budget,
          match::Extent extent = match::Extent::whole);

  /// A heap that the right side rejects. That the left side accepts it is not checked here.
  std::optional<Heap> search(Samples& samples, Samples::Effort effort);
  /// The same, among the models of one unfolding. `coincidences` bounds the models tried.
  std::optional<Heap> search(Formula& unfolding, const Facts& facts, uint32_t coincidences, Random& random);

  /// How many unfoldings the right side has accepted.
  uint32_t accepted() const { return accepted_; }

 private:
  bool rejects(const Heap& heap);
  std::optional<Heap> try_coincidences(Formula& unfolding, const smt::Assignment& integers, const Heap& general,
                                       uint32_t limit, Random& random);
  std::optional<Heap> try_integer_edges(const Formula& unfolding, const Facts& facts, const Vars& variables,
                                        Random& random);

  const Definitions& definitions_;
  const proof::Statement& statement_;
  Budget& budget_;
  match::Extent extent_;
  match::Matcher matcher_;
  bool has_disequalities_;
  uint32_t accepted_ = 0;
};

}  // namespace cairn::solver
