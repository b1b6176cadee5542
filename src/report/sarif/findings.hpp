// Recognises a finding of an earlier run, although lines have moved since.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "report/report.hpp"

namespace cairn::report {

class Findings {
 public:
  explicit Findings(std::optional<std::set<std::string>> baseline) : baseline_(std::move(baseline)) {}

  /// Gives the report's bugs and open questions their fingerprints. With a baseline, it also adds to the report which
  /// of them are new. Returns the status that counts for the exit, which is that of the new ones.
  Status identify(const std::string& input, Report& report);

 private:
  Identity identity_of(const std::vector<std::string>& traits, uint32_t line);

  std::optional<std::set<std::string>> baseline_;
  std::map<uint64_t, std::vector<uint32_t>> lines_;  ///< of the findings that have each hash
};

}  // namespace cairn::report
