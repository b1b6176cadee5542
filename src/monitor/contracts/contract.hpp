// The predicates `f_requires` and `f_ensures` of a file, tied to the program's function `f`.
#pragma once

#include <functional>

#include "monitor/contracts/bindings.hpp"
#include "monitor/contracts/vocabulary.hpp"

namespace cairn::monitor {

struct Contract {
  std::string function;
  std::optional<Formula> before;
  std::optional<Formula> after;
  /// One for each parameter of `before`. A global has its address, and the others are not known yet.
  std::vector<Binding> arguments;
  std::span<const Slot> parameters;  ///< of the function; they come first
  const Slot* result = nullptr;      ///< if `after` has a parameter for it
};

/// The address of the global that a name means, if any.
using GlobalFinder = std::function<std::optional<Binding>(const std::string&)>;

/// The functions that the definitions have a contract for, in order.
std::vector<std::string> contracted_functions(const Definitions& definitions);

/// Throws InputError if the predicates do not fit the function.
Contract contract_of(const Site& site, const Function& function, const GlobalFinder& find_global,
                     Vocabulary& vocabulary);

}  // namespace cairn::monitor
