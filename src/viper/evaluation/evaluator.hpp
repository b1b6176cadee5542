// Expressions to terms, and assertions to changes of the heap. Neither forks: a condition becomes a guard on the
// facts that are learned and on the amounts that move.
#pragma once

#include "viper/evaluation/assertions.hpp"
#include "viper/evaluation/collections.hpp"
#include "viper/evaluation/expressions.hpp"
#include "viper/evaluation/predicates.hpp"
#include "viper/evaluation/quantified_permissions.hpp"
#include "viper/evaluation/quantifiers.hpp"
#include "viper/evaluation/termination.hpp"
#include "viper/evaluation/wands.hpp"

namespace cairn::viper {

/// Holds a part for each kind of construct, and the heap's operations that they share.
class Evaluator {
 public:
  /// `mapped` are the resources that the member quantifies over.
  Evaluator(Reasoner& own_reasoner, std::set<uint32_t> mapped, const Member* verified = nullptr);
  /// The copy's parts start afresh, so it can be made only between two statements.
  Evaluator(const Evaluator& other);

  Reasoner& reasoner;
  const Member* const member;  ///< that is being verified
  Permissions permissions;
  Footprints footprints;

  Expressions expressions{*this};
  Collections collections{*this};
  Quantifiers quantifiers{*this};
  QuantifiedPermissions quantified_permissions{*this};
  Assertions assertions{*this};
  Predicates predicates{*this};
  Wands wands{*this};
  Termination termination{*this};
};

}  // namespace cairn::viper
