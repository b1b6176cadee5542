// The top of the page for a module: a table of its functions, and its source with what is known of each line.
#pragma once

#include <map>

#include "report/report.hpp"

namespace cairn::report {

class ModuleView {
 public:
  /// For a report with a `function`. `section` is the number of its own part of the page, or 0 if it has none.
  void add(const std::string& input, const Report& report, size_t section);

  size_t functions() const { return functions_; }
  Html view() const;

 private:
  Html legend() const;

  size_t functions_ = 0;
  std::map<Status, std::pair<size_t, Html>> rows_;
  std::map<std::pair<std::string, uint32_t>, LineMark::Kind> lines_;  ///< the worst that any function says of each
  std::vector<LineMark> remarks_;
  std::map<std::string, std::string> predicates_;  ///< by input
};

}  // namespace cairn::report
