#include "programs.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <sstream>

namespace cairn::viper {

Findings findings_of(const Result& result) {
  Findings all;
  for (const Diagnostic& error : result.input_errors) all.push_back(fmt::format("{}: {}", error.line, error.id));
  for (const MemberResult& member : result.members) {
    for (const Failure& failure : member.failures) {
      all.push_back(
          fmt::format("{}: {}{}", failure.diagnostic.line, failure.diagnostic.id, failure.at_limit ? " (limit)" : ""));
    }
    if (!member.unknown.empty()) all.push_back(member.name + ": unknown");
  }
  return all;
}

Findings findings(const std::string& text, const Settings& settings, const std::string& name) {
  Budget budget;
  return findings_of(verify({name, text}, settings, budget));
}

Findings marked_findings(const std::string& text) {
  constexpr std::string_view kMark = "// fails: ";
  Findings all;
  std::istringstream lines(text);
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    const size_t mark = line.find(kMark);
    if (mark != std::string::npos) all.push_back(fmt::format("{}: {}", number, line.substr(mark + kMark.size())));
  }
  return all;
}

void expect_as_marked(const std::string& text, const Settings& settings) {
  EXPECT_EQ(findings(text, settings), marked_findings(text));
}

}  // namespace cairn::viper
