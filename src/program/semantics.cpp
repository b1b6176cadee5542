#include "program/semantics.hpp"

namespace cairn::program {

std::string to_argument(const Semantics& semantics) {
  std::string text;
  for (const bool flag : {semantics.rules == Rules::c, semantics.allocation_may_fail, semantics.checks_overflow,
                          semantics.checks_initialisation, semantics.checks_errors, semantics.marks_statements})
    text += flag ? '1' : '0';
  return text + semantics.error_function;
}

Semantics semantics_from(std::string_view argument) {
  const auto flag = [&] {
    const bool set = argument.starts_with('1');
    argument.remove_prefix(argument.empty() ? 0 : 1);
    return set;
  };
  return {flag() ? Rules::c : Rules::sv_comp, flag(), flag(), flag(), flag(), flag(), std::string(argument)};
}

}  // namespace cairn::program
