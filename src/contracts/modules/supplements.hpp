// Proves the further contracts of a function whose first one is proved.
#pragma once

#include "contracts/language/supplement.hpp"
#include "contracts/learning/preconditions.hpp"
#include "contracts/proving/proof.hpp"

namespace cairn::contracts {

class Supplements {
 public:
  /// `destructor` is a function of the library's program that stands for any.
  Supplements(const Library& library, const Shapes& shapes, uint32_t destructor);

  /// Those of which such a contract speaks.
  const Shapes& shapes_for(Supplement supplement) const;

  std::vector<std::pair<Supplement, Contract>> prove(const Subjects& subjects, const Assessment& assessment,
                                                     const Contract& plain, const analysis::Subject& subject,
                                                     Budget& budget) const;

 private:
  std::optional<Contract> by_cells(Supplement supplement, const Subjects& subjects, Assessment assessment,
                                   const Contract& plain, const analysis::Subject& subject, Budget& budget) const;

  const Shapes& shapes_;
  uint32_t destructor_;
  Shapes owning_;
  Shapes freeing_;
  bool hands_out_cells_;  ///< Otherwise a client holds no pointers into the structures.
};

}  // namespace cairn::contracts
