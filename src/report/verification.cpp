#include "report/verification.hpp"

#include <fmt/core.h>

namespace cairn::report {

namespace {

void add_counterexample(const viper::MemberResult& member, const viper::Failure& failure, std::string& text,
                        std::vector<std::string>& objects) {
  if (failure.values.empty()) return;
  JsonObject values;
  text += fmt::format("candidate values at line {} in {}:\n", failure.diagnostic.line, member.name);
  for (const auto& [name, value] : failure.values) {
    text += fmt::format("  {} = {}\n", name, value);
    values.string(name, value);
  }
  objects.push_back(JsonObject()
                        .string("member", member.name)
                        .number("line", failure.diagnostic.line)
                        .raw("values", values.text())
                        .text());
}

}  // namespace

Report of_verification(const viper::Result& result, const Style& style) {
  if (!result.input_errors.empty())
    return {.verdict = "error", .status = Status::bad_input, .diagnostics = result.input_errors};
  Report report = verdict(true);
  std::string reason;
  std::vector<std::string> members;
  std::vector<std::string> counterexamples;
  for (const viper::MemberResult& member : result.members) {
    bool failed = false;
    std::string why = member.unknown;
    for (const viper::Failure& failure : member.failures) {
      report.diagnostics.push_back(failure.diagnostic);
      if (!style.json) report.diagnostics.back().message += fmt::format(" [{}]", failure.diagnostic.id);
      failed = failed || !failure.at_limit;
      if (failure.at_limit && why.empty())
        why = fmt::format("the prover's limit was reached on line {}", failure.diagnostic.line);
      add_counterexample(member, failure, report.details, counterexamples);
    }
    JsonObject entry;
    entry.string("name", member.name).string("verdict", failed ? "false" : why.empty() ? "true" : "unknown");
    if (failed) report.status = Status::refuted;
    if (!why.empty()) {
      entry.string("reason", why);
      (reason.empty() ? reason : report.details) +=
          fmt::format("{}: {}{}", member.name, why, reason.empty() ? "" : "\n");
    }
    members.push_back(entry.text());
  }
  if (report.status == Status::refuted) {
    report.verdict = "false";
    if (!reason.empty()) report.details = reason + "\n" + report.details;
  } else if (!reason.empty()) {
    report.verdict = "unknown";
    report.status = Status::unknown;
    report.reason = reason;
  }
  report.fields.raw("members", json_array(members)).number("questions", static_cast<int64_t>(result.questions));
  if (!counterexamples.empty()) report.fields.raw("counterexamples", json_array(counterexamples));
  return report;
}

}  // namespace cairn::report
