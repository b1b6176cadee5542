// A fingerprint is a hash of the rule, the file, the function and the text of the line. Findings that agree in all of
// these are numbered, so that a second one is new.
#include "report/sarif/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace cairn::report {

namespace {

/// FNV-1a, which stays the same from release to release, unlike the library's hashes.
uint64_t stable_hash(const std::vector<std::string>& parts) {
  uint64_t hash = 0xCBF29CE484222325U;
  for (const std::string& part : parts) {
    for (const unsigned char byte : part + '\0') {
      if (byte != ' ' && byte != '\t') hash = (hash ^ byte) * 0x100000001B3U;
    }
  }
  return hash;
}

/// Checkouts lie in different places, so a file below the working directory goes by its relative name.
std::string portable_name(const std::string& file) {
  const std::filesystem::path path = std::filesystem::path(file).lexically_normal();
  std::error_code unknown;
  const std::filesystem::path relative = path.lexically_relative(std::filesystem::current_path(unknown));
  return path.is_absolute() && !relative.empty() && *relative.begin() != ".." ? relative : path;
}

/// Without its source, only its number tells a line from the others.
std::string text_of_line(const Diagnostic& place) {
  return place.excerpt.empty() ? std::to_string(place.line) : place.excerpt;
}

std::string place_of(const Diagnostic& place, const std::string& input) {
  const std::string& file = place.file.empty() ? input : place.file;
  return place.line == 0 ? file : fmt::format("{}:{}", file, place.line);
}

}  // namespace

Identity Findings::identity_of(const std::vector<std::string>& traits, uint32_t line) {
  const uint64_t hash = stable_hash(traits);
  std::vector<uint32_t>& lines = lines_[hash];
  const auto number = std::ranges::find(lines, line) - lines.begin();
  if (number == std::ssize(lines)) lines.push_back(line);
  Identity identity{fmt::format("{:016x}:{}", hash, number + 1)};
  if (baseline_) identity.is_new = !baseline_->contains(identity.fingerprint);
  return identity;
}

Status Findings::identify(const std::string& input, Report& report) {
  if (report.status == Status::unknown && report.open_questions.empty())
    report.open_questions.push_back({.subject = report.question, .place = {.message = report.reason}});
  // A report that does not list its faults cannot be excused.
  const bool is_listed = report.status != Status::bad_input && report.reason != "cancelled" &&
                         (report.status != Status::refuted || !report.bugs.empty());
  Status status = is_listed ? Status::holds : report.status;
  std::string news;
  int64_t new_count = 0;
  const auto note = [&](const Identity& identity, Status kind, const Diagnostic& place, const std::string& what) {
    if (identity.is_new != true) return;
    status = worst(status, kind);
    ++new_count;
    news += fmt::format("  new: {}: {}\n", place_of(place, input), what);
  };
  for (Bug& bug : report.bugs) {
    const Diagnostic& place = bug.diagnostic;
    bug.identity = identity_of({place.id, portable_name(place.file.empty() ? input : place.file), bug.function,
                                text_of_line(place), bug.distinction},
                               place.line);
    note(bug.identity, place.severity == Severity::error ? Status::refuted : Status::unknown, place,
         fmt::format("{} [{}]", place.message, place.id));
  }
  // The reason is left out, since a limit on time can change it from one run to the next.
  for (OpenQuestion& open : report.open_questions) {
    const std::string file = portable_name(open.place.file.empty() ? input : open.place.file);
    open.identity = identity_of({"unknown", file, report.label, open.subject}, open.place.line);
    note(open.identity, Status::unknown, open.place, "unknown: " + open.place.message);
  }
  if (!baseline_) return report.status;
  const int64_t known = std::ssize(report.bugs) + std::ssize(report.open_questions) - new_count;
  report.fields.raw("baseline", JsonObject().number("new", new_count).number("known", known).text());
  if (known + new_count > 0)
    report.details += fmt::format("Against the baseline: {} new, {} known.\n{}", new_count, known, news);
  return status;
}

}  // namespace cairn::report
