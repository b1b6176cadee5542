#include "report/report.hpp"

#include <fmt/core.h>

#include <array>

#include "report/terminal_text.hpp"

namespace cairn::report {

Status worst(Status a, Status b) {
  for (const Status status : {Status::bad_input, Status::refuted, Status::unknown}) {
    if (a == status || b == status) return status;
  }
  return Status::holds;
}

Report verdict(bool holds, std::string_view yes, std::string_view no) {
  return {std::string(holds ? yes : no), holds ? Status::holds : Status::refuted};
}

Report unknown(std::string reason) {
  return {.verdict = "unknown", .status = Status::unknown, .reason = std::move(reason)};
}

Report error(Diagnostic diagnostic) {
  return {.verdict = "error", .status = Status::bad_input, .diagnostics = {std::move(diagnostic)}};
}

std::string indented(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c != '\n' && (result.empty() || result.back() == '\n')) result += "  ";
    result += c;
  }
  return result;
}

std::string to_text(const Report& report, const std::string& input, bool name_input, bool colour) {
  if (report.status == Status::bad_input) return "";
  if (!report.output.empty())
    return printable(name_input ? fmt::format("{}:\n{}\n", input, indented(report.output)) : report.output);
  std::string text = name_input ? printable(input) + ": " : "";
  if (!report.label.empty()) text += printable(report.label) + ": ";
  const Colour tone = report.status == Status::holds     ? Colour::green
                      : report.status == Status::refuted ? Colour::red
                                                         : Colour::yellow;
  text += colour ? painted(report.verdict, tone) : report.verdict;
  if (!report.reason.empty()) text += ": " + printable(report.reason);
  const std::string details = printable(indented(report.details));
  return text + "\n" + (colour ? with_painted_diagnostics(details) : details);
}

Html badge(const Report& report) {
  constexpr std::array<const char*, 4> kTones = {"good", "bad", "error", "open"};
  const bool judges = report.verdict != "report" && report.verdict != "written" && report.verdict != "exited";
  return markup(R"(<span class="badge {}">{}</span>)", judges ? kTones[static_cast<size_t>(report.status)] : "plain",
                report.verdict);
}

JsonObject place_as_json(const Diagnostic& diagnostic) {
  JsonObject place;
  place.string("file", diagnostic.file).number("line", diagnostic.line).number("column", diagnostic.column);
  if (diagnostic.end_line > 0)
    place.number("end_line", diagnostic.end_line).number("end_column", diagnostic.end_column);
  return place;
}

std::string to_json(const Report& report, const std::string& input) {
  JsonObject object;
  object.string("input", input).string("verdict", report.verdict);
  if (!report.label.empty()) object.string("label", report.label);
  if (!report.reason.empty()) object.string("reason", report.reason);
  object.merge(report.fields);
  for (const Severity severity : {Severity::error, Severity::warning}) {
    std::vector<std::string> items;
    for (const Diagnostic& one : report.diagnostics) {
      if (one.severity != severity) continue;
      items.push_back(place_as_json(one).string("id", one.id).string("message", one.message).text());
    }
    if (!items.empty()) object.raw(severity == Severity::error ? "errors" : "warnings", json_array(items));
  }
  return object.text() + "\n";
}

}  // namespace cairn::report
