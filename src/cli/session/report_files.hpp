// The files that gather the results of all inputs: those of `--dot`, `--html` and `--sarif`.
#pragma once

#include "cli/options/common_options.hpp"
#include "report/page/page.hpp"
#include "report/sarif/log.hpp"

namespace cairn::cli {

class ReportFiles {
 public:
  explicit ReportFiles(const CommonOptions& options) : options_(options) {}

  void add(const std::string& input, const report::Report& report);
  /// For a build, whose paths in SARIF are all relative to its root.
  void name_input_in_sarif(std::string path) { sarif_input_ = std::move(path); }
  /// Tells whether all were written. It has reported the others.
  bool write() const;

 private:
  std::string page_text() const;

  const CommonOptions& options_;
  std::string dot_;
  std::string sarif_input_;
  report::Page page_;
  report::SarifLog sarif_;
};

}  // namespace cairn::cli
