#include "report/sarif/log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>

#include "report/sarif/baseline_file.hpp"
#include "report/sarif/rules.hpp"

namespace cairn::report {

namespace {

std::string uri_of(const std::string& file) {
  const std::filesystem::path path = std::filesystem::path(file).lexically_normal();
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const unsigned char c : path.string()) {
    const bool plain = std::isalnum(c) != 0 || std::string_view("/-._~").find(c) != std::string_view::npos;
    uri += plain ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return uri;
}

/// Viewers take `[text](target)` for a link, and braces for placeholders.
std::string sarif_message(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '(' && escaped.ends_with(']')) escaped += ' ';
    escaped.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return JsonObject().string("text", escaped).text();
}

JsonObject sarif_location(const Diagnostic& place, const std::string& input) {
  JsonObject physical;
  physical.raw("artifactLocation", JsonObject().string("uri", uri_of(place.file.empty() ? input : place.file)).text());
  if (place.line > 0) {
    JsonObject region;
    region.number("startLine", place.line);
    if (place.column > 0) region.number("startColumn", place.column);
    if (place.end_line > 0) region.number("endLine", place.end_line).number("endColumn", place.end_column);
    physical.raw("region", region.text());
  }
  return JsonObject().raw("physicalLocation", physical.text());
}

JsonObject sarif_finding(const Diagnostic& diagnostic, const std::string& input) {
  return JsonObject()
      .string("level", diagnostic.severity == Severity::error ? "error" : "warning")
      .raw("message", sarif_message(diagnostic.message))
      .raw("locations", json_array({sarif_location(diagnostic, input).text()}));
}

std::string code_flow(const std::vector<Bug::Step>& path, const std::string& input) {
  const bool has_threads = std::ranges::any_of(path, &Bug::Step::thread);
  std::map<uint32_t, std::vector<std::string>> steps;
  int64_t order = 0;
  for (const auto& [event, depth, thread] : path) {
    const std::string message = event.message.empty() ? fmt::format("line {}", event.line) : event.message;
    JsonObject step;
    step.raw("location", sarif_location(event, input).raw("message", sarif_message(message)).text())
        .number("nestingLevel", depth)
        .string("importance", event.message.empty() ? "unimportant" : "important");
    steps[thread].push_back((has_threads ? step.number("executionOrder", order++) : step).text());
  }
  std::vector<std::string> flows;
  for (const auto& [thread, own] : steps) {
    JsonObject flow;
    if (has_threads) flow.string("id", fmt::format("thread {}", thread));
    flows.push_back(flow.raw("locations", json_array(own)).text());
  }
  return JsonObject().raw("threadFlows", json_array(flows)).text();
}

}  // namespace

void SarifLog::add(const std::string& input, const Report& report) {
  for (const Bug& bug : report.bugs) add_bug(input, bug);
  failed_ = failed_ || report.status == Status::bad_input;
  for (const Diagnostic& diagnostic : report.diagnostics) {
    if (report.status == Status::bad_input || diagnostic.severity == Severity::warning) notify(diagnostic, input);
  }
  for (const OpenQuestion& open : report.open_questions) {
    Diagnostic place = open.place;
    place.severity = Severity::warning;
    place.id = "unknown";
    const bool needs_label = !report.label.empty() && !place.message.starts_with(report.label + ": ");
    place.message = (needs_label ? report.label + ": " : "") + "unknown: " + place.message;
    // No later run may take an interruption for known.
    notify(place, input, report.reason == "cancelled" ? "" : open.identity.fingerprint);
  }
}

void SarifLog::add_bug(const std::string& input, const Bug& bug) {
  const auto rule = std::ranges::find(rules_, bug.diagnostic.id) - rules_.begin();
  if (rule == std::ssize(rules_)) rules_.push_back(bug.diagnostic.id);
  JsonObject result;
  result.string("ruleId", bug.diagnostic.id).number("ruleIndex", rule).merge(sarif_finding(bug.diagnostic, input));
  result.raw("analysisTarget", JsonObject().string("uri", uri_of(input)).text());
  result.raw("partialFingerprints", JsonObject().string(kFingerprintKey, bug.identity.fingerprint).text());
  if (bug.identity.is_new) result.string("baselineState", *bug.identity.is_new ? "new" : "unchanged");
  if (!bug.path.empty()) result.raw("codeFlows", json_array({code_flow(bug.path, input)}));
  std::vector<std::string> related;
  related.reserve(bug.related.size());
  for (const Diagnostic& note : bug.related) {
    related.push_back(sarif_location(note, input)
                          .number("id", std::ssize(related))
                          .raw("message", sarif_message(note.message))
                          .text());
  }
  if (!related.empty()) result.raw("relatedLocations", json_array(related));
  results_.push_back(result.text());
}

void SarifLog::notify(const Diagnostic& diagnostic, const std::string& input, const std::string& fingerprint) {
  JsonObject notification = sarif_finding(diagnostic, input);
  notification.raw("descriptor", JsonObject().string("id", diagnostic.id).text());
  if (!fingerprint.empty()) notification.raw("properties", JsonObject().string(kFingerprintKey, fingerprint).text());
  notifications_.push_back(notification.text());
}

std::string SarifLog::text(std::string_view version, bool interrupted) const {
  std::vector<std::string> rules;
  rules.reserve(rules_.size());
  for (const std::string& id : rules_) rules.push_back(sarif_rule(id));
  JsonObject driver;
  driver.string("name", "Cairn")
      .string("version", version)
      .string("semanticVersion", version)
      .raw("rules", json_array(rules));
  JsonObject invocation;
  invocation.boolean("executionSuccessful", !failed_ && !interrupted)
      .raw("toolExecutionNotifications", json_array(notifications_));
  JsonObject run;
  run.raw("tool", JsonObject().raw("driver", driver.text()).text())
      .raw("invocations", json_array({invocation.text()}))
      .string("columnKind", "unicodeCodePoints")
      .raw("results", json_array(results_));
  return JsonObject()
             .string("$schema",
                     "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json")
             .string("version", "2.1.0")
             .raw("runs", json_array({run.text()}))
             .text() +
         "\n";
}

}  // namespace cairn::report
