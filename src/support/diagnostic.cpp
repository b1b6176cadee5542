#include "support/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace cairn {

namespace {

constexpr size_t kLongestComparedName = 64;

/// Insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`, ignoring case.
size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](size_t i, size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) == std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::array<std::array<int, kLongestComparedName + 1>, kLongestComparedName + 1> cost;
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = static_cast<int>(i + j);
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

InputError::InputError(std::string_view id, std::string message, std::string file)
    : diagnostic_{.id = std::string(id), .message = std::move(message), .file = std::move(file)} {}

std::string render(const Diagnostic& diagnostic) {
  return render(diagnostic, diagnostic.severity == Severity::error ? "error" : "warning");
}

std::string render(const Diagnostic& diagnostic, std::string_view label) {
  std::string text = diagnostic.file.empty() ? "cairn" : diagnostic.file;
  if (diagnostic.line > 0) text += fmt::format(":{}:{}", diagnostic.line, diagnostic.column);
  text += fmt::format(": {}: {}\n", label, diagnostic.message);
  if (!diagnostic.excerpt.empty()) {
    text += fmt::format("  {}\n  {}^{}\n", diagnostic.excerpt, std::string(diagnostic.caret, ' '),
                        std::string(std::max(diagnostic.width, 1U) - 1, '~'));
  }
  for (const Diagnostic& note : diagnostic.notes) text += render(note, "note");
  return text;
}

std::string suggestion(std::string_view name, const std::vector<std::string>& candidates) {
  const std::string* nearest = nullptr;
  size_t bound = name.size() / 3 + 2;
  for (const std::string& candidate : candidates) {
    if (candidate == name || std::max(candidate.size(), name.size()) > kLongestComparedName) continue;
    if (std::max(candidate.size(), name.size()) - std::min(candidate.size(), name.size()) >= bound) continue;
    const size_t distance = edit_distance(name, candidate);
    if (distance < bound && distance < std::max(name.size(), candidate.size())) {
      nearest = &candidate;
      bound = distance;
    }
  }
  return nearest == nullptr ? "" : fmt::format("; did you mean '{}'?", *nearest);
}

std::string counted(uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
}

}  // namespace cairn
