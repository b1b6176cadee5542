// The log of `--sarif`, in SARIF 2.1.0: a result for each bug, and a notification for each question without an answer.
#pragma once

#include "report/report.hpp"

namespace cairn::report {

class SarifLog {
 public:
  /// The report has been through Findings::identify.
  void add(const std::string& input, const Report& report);
  std::string text(std::string_view version, bool interrupted) const;

 private:
  void add_bug(const std::string& input, const Bug& bug);
  void notify(const Diagnostic& diagnostic, const std::string& input, const std::string& fingerprint = "");

  std::vector<std::string> rules_;
  std::vector<std::string> results_;
  std::vector<std::string> notifications_;
  bool failed_ = false;
};

}  // namespace cairn::report
