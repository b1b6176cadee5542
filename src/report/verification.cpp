#include "report/verification.hpp"

#include <fmt/core.h>

#include "report/listing.hpp"

namespace cairn::report {

namespace {

constexpr uint32_t kLinesAroundError = 6;
constexpr size_t kMostErrorsOnPage = 100;

Bug bug_of(const viper::Failure& failure) {
  Bug bug{failure.diagnostic};
  if (failure.at_limit) bug.diagnostic.severity = Severity::warning;
  for (const Diagnostic& event : failure.path) bug.path.push_back({event});
  bug.path.push_back({failure.diagnostic});
  return bug;
}

Html failure_view(const Source& source, const std::string& member, const viper::Failure& failure) {
  const Diagnostic& error = failure.diagnostic;
  std::vector<LineMark> marks;
  marks.reserve(failure.path.size() + 1);
  for (const Diagnostic& event : failure.path)
    marks.push_back(
        {event.file, event.line, LineMark::Kind::note, fmt::format("{}. {}", marks.size() + 1, event.message)});
  marks.push_back({error.file, error.line, LineMark::Kind::fault, error.message});
  Html values;
  for (const auto& [name, value] : failure.values) values += markup("<code class=chip>{} = {}</code> ", name, value);
  return markup("<h3>{} <span class=tag>{}</span></h3>{}{}", member, error.id,
                listing(marks, kLinesAroundError, &source),
                values.empty() ? Html() : markup("<p>Candidate values: {}</p>", values));
}

Html failures_view(const Source& source, const viper::Result& result) {
  Html view;
  size_t number = 0;
  for (const viper::MemberResult& member : result.members) {
    for (const viper::Failure& failure : member.failures) {
      if (++number <= kMostErrorsOnPage) view += failure_view(source, member.name, failure);
    }
  }
  if (number > kMostErrorsOnPage) view += aside("And " + counted(number - kMostErrorsOnPage, "more error") + ".");
  return view;
}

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

Report of_verification(const Source& source, const viper::Result& result, const Style& style) {
  if (!result.input_errors.empty())
    return {.verdict = "error", .status = Status::bad_input, .diagnostics = result.input_errors};
  Report report = verdict(true);
  std::string reason;
  std::vector<std::string> members;
  std::vector<std::string> counterexamples;
  Html rows;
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
      if (style.sarif) report.bugs.push_back(bug_of(failure));
    }
    const Report own = failed || why.empty() ? verdict(!failed) : unknown(why);
    if (style.html) rows += markup("<tr><td>{}</td><td>{}</td><td>{}</td></tr>", badge(own), member.name, why);
    JsonObject entry;
    entry.string("name", member.name).string("verdict", own.verdict);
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
  if (style.html) report.page = markup("<table class=index>{}</table>{}", rows, failures_view(source, result));
  return report;
}

}  // namespace cairn::report
