// The page of `--html`: all results of one command, with everything that it needs inside it.
#pragma once

#include <map>

#include "report/page/layout.hpp"
#include "report/page/module_view.hpp"
#include "report/report.hpp"

namespace cairn::report {

class Page {
 public:
  void add(const std::string& input, const Report& report);

  const std::vector<std::string>& graphs() const { return results_.graphs(); }
  /// `drawings` are those of graphs().
  std::string text(const std::string& title, const Drawings& drawings, bool interrupted) const;

 private:
  Html overview() const;

  ModuleView module_;
  Html results_;
  Html index_;
  size_t count_ = 0;
  size_t abridged_ = 0;
  std::string first_input_;
  std::map<std::pair<Status, std::string>, size_t> verdicts_;
};

}  // namespace cairn::report
