// Which of the program's types the records of a formula describe.
#pragma once

#include <set>

#include "monitor/capture.hpp"

namespace cairn::monitor {

struct Typing {
  std::vector<TypeView> views;     ///< for each type
  std::set<const Slot*> examined;  ///< the fields on whose values the formula can depend
};

/// A record describes the types of its name or, if there are none, each that has its fields. `names` are the types'.
///
/// In the logic a cell has one type. So a type that several records describe gets a record with all its fields, and
/// the rules and the formula get variants for it. Throws InputError or GiveUp if the records cannot be bound.
Typing bind_types(const Catalogue& catalogue, const std::vector<std::string>& names, Definitions& definitions,
                  Formula& formula);

}  // namespace cairn::monitor
