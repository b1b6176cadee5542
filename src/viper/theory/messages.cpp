#include "viper/theory/messages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "support/text.hpp"

namespace cairn::viper {

namespace {

constexpr size_t kMostTurnsReported = 50;

using Wording = std::pair<std::string_view, std::string_view>;

constexpr auto kSituations = std::to_array<Wording>({
    {"application.precondition", "the function's precondition"},
    {"apply.failed", "this apply"},
    {"assert.failed", "this assertion"},
    {"assignment.failed", "this assignment"},
    {"call.failed", "this call"},
    {"call.precondition", "the method's precondition"},
    {"exhale.failed", "this exhale"},
    {"fold.failed", "this fold"},
    {"function.not.wellformed", "this function"},
    {"if.failed", "this condition"},
    {"inhale.failed", "this inhale"},
    {"invariant.not.established", "this invariant, on entry to the loop,"},
    {"invariant.not.preserved", "this invariant, after an iteration,"},
    {"not.wellformed", "evaluating this specification"},
    {"package.failed", "this package"},
    {"postcondition.violated", "this postcondition"},
    {"predicate.not.wellformed", "this predicate"},
    {"quasihavoc.failed", "this quasihavoc"},
    {"quasihavocall.failed", "this quasihavocall"},
    {"refute.failed", "this refutation"},
    {"termination.failed", "termination"},
    {"unfold.failed", "this unfold"},
    {"wand.not.wellformed", "evaluating this magic wand by itself"},
    {"while.failed", "this condition"},
});

constexpr auto kReasons = std::to_array<Wording>({
    {"assertion.false", "'{}' might not hold"},
    {"division.by.zero", "the divisor '{}' might be zero"},
    {"insufficient.permission", "there might not be enough permission for '{}'"},
    {"labelled.state.not.reached", "the label in '{}' might not have been reached"},
    {"map.key.contains", "the key '{}' might not be in the map"},
    {"negative.permission", "the amount '{}' might be negative"},
    {"permission.not.positive", "the amount '{}' might not be positive"},
    {"qp.not.injective", "'{}' might be the same location for different values of the variables"},
    {"quasihavocall.not.injective", "'{}' might be the same location for different values of the variables"},
    {"refutation.true", "'{}' holds wherever it is reached"},
    {"seq.index.length", "the index '{}' might be past the end"},
    {"seq.index.negative", "the index '{}' might be negative"},
    {"termination.condition.false", "'{}' is not known to terminate"},
    {"tuple.condition.false", "the condition of the measure might not hold for '{}'"},
    {"wand.not.found", "the magic wand '{}' might not be held"},
    {"tuple.false", "the measure might not decrease, or might have no lower bound, at '{}'"},
});

std::string_view wording(std::span<const Wording> table, std::string_view id, std::string_view otherwise) {
  const auto found = std::ranges::find(table, id, &Wording::first);
  return found == table.end() ? otherwise : found->second;
}

/// On one line, and not too long.
std::string quotation(std::string_view text) {
  constexpr size_t kLongest = 120;
  std::string line;
  for (const char c : text) {
    if (line.size() >= kLongest && !continues_character(c)) return line + "...";
    if (std::isspace(static_cast<unsigned char>(c)) == 0) {
      line += c;
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
  }
  return line;
}

}  // namespace

Failure describe(const Obligation& obligation, bool at_limit, const std::vector<Turn>& turns) {
  const std::string id = fmt::format("{}:{}", obligation.blame.id, obligation.reason);
  const std::string reason = fmt::format(fmt::runtime(wording(kReasons, obligation.reason, "'{}' might fail")),
                                         quotation(obligation.subject->place.text));
  const std::string message =
      fmt::format("{} {}: {}", wording(kSituations, obligation.blame.id, "this statement"),
                  at_limit ? "was not decided within the prover's limit" : "might fail", reason);
  Failure failure{obligation.blame.place->diagnose(id, message), at_limit,
                  obligation.subject->place.diagnose(id, reason)};
  for (const auto& [test, taken] : std::span(turns).last(std::min(turns.size(), kMostTurnsReported))) {
    const Place& condition = (*test)[0].place;
    const char* outcome = test->kind == Kind::loop ? (taken ? "holds, in any iteration" : "is false, and the loop ends")
                                                   : (taken ? "holds" : "is false");
    const std::string text = quotation(condition.text);
    failure.branches.push_back({condition.diagnose(id, fmt::format("'{}' {}", text, outcome)), text, taken});
  }
  return failure;
}

void name_references(std::vector<std::pair<std::string, std::string>>& values) {
  if (values.empty()) return;
  std::map<std::string, std::string> names{{values.front().second, "null"}};
  values.erase(values.begin());
  for (auto& [name, value] : values) {
    if (value.find("!val!") == std::string::npos) continue;
    const std::string_view kind = value.find("Ref@") != std::string::npos ? "ref" : "value";
    value = names.try_emplace(value, fmt::format("{}{}", kind, names.size())).first->second;
  }
}

}  // namespace cairn::viper
