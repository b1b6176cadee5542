#include "report/viper/verification.hpp"

#include <fmt/core.h>

#include "report/page/listing.hpp"

namespace cairn::report {

namespace {

constexpr uint32_t kLinesAroundError = 6;
constexpr size_t kMostErrorsOnPage = 100;

bool is_on_the_same_line(const Diagnostic& a, const Diagnostic& b) { return a.line == b.line && a.file == b.file; }

/// The member's start, the branches, and the cause if that is elsewhere than the error.
std::vector<Diagnostic> events_before(const viper::MemberResult& member, const viper::Failure& failure) {
  std::vector<Diagnostic> events{member.place};
  events[0].message = fmt::format("'{}' begins", member.name);
  for (const viper::Branch& branch : failure.branches) events.push_back(branch.place);
  if (!is_on_the_same_line(failure.cause, failure.diagnostic)) events.push_back(failure.cause);
  return events;
}

Bug bug_of(const viper::MemberResult& member, const viper::Failure& failure) {
  Bug bug{.diagnostic = failure.diagnostic,
          .related = {failure.cause},
          .function = member.name,
          .distinction = failure.cause.message};
  if (failure.at_limit) bug.diagnostic.severity = Severity::warning;
  for (const Diagnostic& event : events_before(member, failure)) bug.path.push_back({event});
  bug.path.push_back({failure.diagnostic});
  return bug;
}

/// The position is Viper's, and the caret is under the cause.
Diagnostic as_text(const viper::Failure& failure) {
  Diagnostic error = failure.diagnostic;
  error.message += fmt::format(" [{}]", error.id);
  if (is_on_the_same_line(failure.cause, error)) {
    error.excerpt = failure.cause.excerpt;
    error.caret = failure.cause.caret;
    error.width = failure.cause.width;
  } else {
    error.notes = {failure.cause};
  }
  return error;
}

std::string as_json(const viper::MemberResult& member, const viper::Failure& failure) {
  std::vector<std::string> branches;
  branches.reserve(failure.branches.size());
  for (const auto& [place, condition, holds] : failure.branches)
    branches.push_back(place_as_json(place).string("condition", condition).boolean("holds", holds).text());
  return place_as_json(failure.diagnostic)
      .string("id", failure.diagnostic.id)
      .string("message", failure.diagnostic.message)
      .string("member", member.name)
      .raw("cause", place_as_json(failure.cause).text())
      .raw("branches", json_array(branches))
      .text();
}

Html failure_view(const Source& source, const viper::MemberResult& member, const viper::Failure& failure) {
  const Diagnostic& error = failure.diagnostic;
  const std::vector<Diagnostic> events = events_before(member, failure);
  std::vector<LineMark> marks;
  marks.reserve(events.size() + 1);
  for (const Diagnostic& event : events)
    marks.push_back(
        {event.file, event.line, LineMark::Kind::note, fmt::format("{}. {}", marks.size() + 1, event.message)});
  marks.push_back({error.file, error.line, LineMark::Kind::fault, error.message});
  Html values;
  for (const auto& [name, value] : failure.values) values += markup("<code class=chip>{} = {}</code> ", name, value);
  return markup("<h3>{} <span class=tag>{}</span></h3>{}{}", member.name, error.id,
                listing(marks, kLinesAroundError, &source),
                values.empty() ? Html() : markup("<p>Candidate values: {}</p>", values));
}

Html failures_view(const Source& source, const viper::Result& result) {
  Html view;
  size_t number = 0;
  for (const viper::MemberResult& member : result.members) {
    for (const viper::Failure& failure : member.failures) {
      if (++number <= kMostErrorsOnPage) view += failure_view(source, member, failure);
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
  std::vector<std::string> errors;
  Html rows;
  for (const viper::MemberResult& member : result.members) {
    bool failed = false;
    std::string why = member.unknown;
    for (const viper::Failure& failure : member.failures) {
      if (style.json) {
        errors.push_back(as_json(member, failure));
      } else {
        report.diagnostics.push_back(as_text(failure));
      }
      failed = failed || !failure.at_limit;
      if (failure.at_limit && why.empty())
        why = fmt::format("the prover's limit was reached on line {}", failure.diagnostic.line);
      add_counterexample(member, failure, report.details, counterexamples);
      if (style.sarif) report.bugs.push_back(bug_of(member, failure));
    }
    if (style.sarif && !member.unknown.empty()) {
      report.open_questions.push_back({member.name, member.place});
      report.open_questions.back().place.message = member.name + ": " + member.unknown;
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
  if (!errors.empty()) report.fields.raw("errors", json_array(errors));
  if (style.html) report.page = markup("<table class=index>{}</table>{}", rows, failures_view(source, result));
  return report;
}

}  // namespace cairn::report
