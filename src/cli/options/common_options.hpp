// The options that a session needs, whatever the command. Each command derives its own options from these.
#pragma once

#include <string>
#include <vector>

#include "support/budget.hpp"

namespace cairn::cli {

struct CommonOptions {
  std::string command;
  std::vector<std::string> inputs;  ///< Each gives results of its own.

  // The files that gather the results of all inputs. Not every command offers each.
  std::string dot;
  std::string html;
  std::string sarif;
  std::string baseline;  ///< is read

  Limits limits;
  unsigned jobs = 1;
  bool stats = false;
  bool json = false;
};

}  // namespace cairn::cli
