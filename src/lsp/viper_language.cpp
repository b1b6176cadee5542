#include <fmt/core.h>

#include <algorithm>

#include "lsp/language.hpp"
#include "viper/memory.hpp"
#include "viper/navigation.hpp"

namespace cairn::lsp {

namespace {

bool lies_within(const Diagnostic& part, const Diagnostic& whole) {
  return part.file == whole.file && std::tie(whole.line, whole.column) <= std::tie(part.line, part.column) &&
         std::tie(part.end_line, part.end_column) <= std::tie(whole.end_line, whole.end_column);
}

/// The conjunct that failed is underlined if it is a part of the statement, and is a related place if not.
Finding finding_of(const viper::Failure& failure) {
  const bool is_part = lies_within(failure.cause, failure.diagnostic);
  Finding finding{is_part ? failure.cause : failure.diagnostic, failure.diagnostic.message + "\n"};
  finding.diagnostic.message = failure.diagnostic.message;
  if (failure.at_limit) finding.diagnostic.severity = Severity::warning;
  if (!is_part) finding.diagnostic.notes.push_back(failure.cause);
  for (const viper::Branch& branch : failure.branches) {
    finding.diagnostic.notes.push_back(branch.place);
    finding.evidence += fmt::format("line {}: {}\n", branch.place.line, branch.place.message);
  }
  if (!failure.values.empty()) finding.evidence += "candidate values:\n";
  for (const auto& [name, value] : failure.values) finding.evidence += fmt::format("  {} = {}\n", name, value);
  return finding;
}

class ViperLanguage : public Language {
 public:
  explicit ViperLanguage(viper::Settings settings) : settings_(std::move(settings)) {
    settings_.counterexamples = true;
  }

  Summary check(const Source& source, const Limits& limits, const std::function<void(Findings)>& found) override {
    Summary summary{"true"};
    const auto observe = [&](const viper::MemberResult& member) {
      summary.checked += member.remembered ? 0 : 1;
      Findings findings;
      for (const viper::Failure& failure : member.failures) findings.push_back(finding_of(failure));
      if (!member.unknown.empty()) {
        Diagnostic& doubt = findings.emplace_back(Finding{member.place}).diagnostic;
        doubt.severity = Severity::warning;
        doubt.id = "unknown";
        doubt.message = fmt::format("'{}' is not verified: {}", member.name, member.unknown);
      }
      if (!findings.empty() && summary.verdict == "true") summary.verdict = "unknown";
      if (!std::ranges::all_of(member.failures, &viper::Failure::at_limit)) summary.verdict = "false";
      if (!findings.empty()) found(std::move(findings));
    };
    Budget budget(limits);
    const viper::Result result = viper::verify(source, settings_, budget, {&memory_, observe});
    if (result.input_errors.empty()) return summary;
    Findings findings;
    for (const Diagnostic& error : result.input_errors) findings.push_back({error});
    found(std::move(findings));
    return {"error"};
  }

  std::optional<Diagnostic> declaration_at(const Source& source, size_t offset, Budget& budget) const override {
    return viper::find_declaration(source, offset, budget);
  }

 private:
  viper::Settings settings_;
  viper::Memory memory_;
};

}  // namespace

std::unique_ptr<Language> viper_language(viper::Settings settings) {
  return std::make_unique<ViperLanguage>(std::move(settings));
}

}  // namespace cairn::lsp
