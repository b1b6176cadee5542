// From graphs to pictures, by Graphviz's program `dot`.
#pragma once

#include <string>
#include <vector>

#include "support/budget.hpp"

namespace cairn::report {

struct Drawings {
  std::vector<std::string> pictures;  ///< an `svg` element for each of the first graphs
  std::string problem;                ///< why the others have none
};

Drawings lay_out(const std::vector<std::string>& graphs, Budget& budget);

}  // namespace cairn::report
