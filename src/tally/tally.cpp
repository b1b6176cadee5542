#include "tally/tally.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "support/text.hpp"

namespace cairn::tally {

namespace {

std::string side_text(const FunctionTally& function, Side side) {
  std::vector<std::string> parts;
  for (const auto& [outcome, words] :
       {std::pair(Outcome::held, "held"), std::pair(Outcome::failed, "failed"),
        std::pair(Outcome::undecided, "not decided"), std::pair(Outcome::inside, "not met inside the module"),
        std::pair(Outcome::skipped, "skipped")}) {
    if (const uint64_t calls = function.count(side, outcome); calls > 0)
      parts.push_back(fmt::format("{} {}", calls, words));
  }
  return parts.empty() ? "" : fmt::format("{} {}", name_of(side), join(parts, ", "));
}

}  // namespace

uint64_t FunctionTally::count(Side side, Outcome outcome) const {
  uint64_t sum = 0;
  for (const Row& row : rows) sum += row.side == side && row.outcome == outcome ? row.calls : 0;
  return sum;
}

bool FunctionTally::is_absent() const {
  return std::ranges::all_of(rows, [](const Row& row) { return row.outcome == Outcome::absent; });
}

uint64_t FunctionTally::calls() const {
  uint64_t sum = 0;
  for (const Row& row : rows) sum += row.side == Side::entry ? row.calls : 0;
  return sum;
}

std::vector<FunctionTally> by_function(const std::vector<Row>& rows) {
  std::vector<FunctionTally> functions;
  const auto key = [](const Row& row) { return std::tie(row.side, row.outcome, row.file, row.line, row.column); };
  for (const Row& row : rows) {
    auto function = std::ranges::find(functions, row.function, &FunctionTally::name);
    if (function == functions.end()) function = functions.insert(functions.end(), {row.function});
    if (const auto same = std::ranges::find(function->rows, key(row), key); same != function->rows.end()) {
      same->calls += row.calls;
    } else {
      function->rows.push_back(row);
    }
  }
  return functions;
}

const char* name_of(Side side) { return side == Side::entry ? "requires" : "ensures"; }

std::string finding_text(const Row& row) {
  const bool is_failure = row.outcome == Outcome::failed;
  const bool is_open = row.outcome == Outcome::undecided;
  const std::string message = fmt::format("{}_{} {}{}\n  {}", row.function, name_of(row.side),
                                          is_failure ? "does not hold"
                                          : is_open  ? "is not decided"
                                                     : "leaves memory out",
                                          row.calls > 1 ? fmt::format(" at {} calls", row.calls) : "", row.reason);
  return render({.message = message, .file = row.file, .line = row.line, .column = row.column}, is_failure ? "error"
                                                                                                : is_open  ? "unknown"
                                                                                                           : "warning");
}

std::string table_text(const std::vector<FunctionTally>& functions) {
  std::string text;
  size_t called = 0;
  size_t failed = 0;
  size_t absent = 0;
  for (const FunctionTally& function : functions) {
    absent += function.is_absent() ? 1 : 0;
    if (function.calls() == 0) continue;
    ++called;
    failed += function.has_failed() ? 1 : 0;
    const std::string exit = side_text(function, Side::exit);
    text +=
        fmt::format("{}: {}{}{}\n", function.name, side_text(function, Side::entry), exit.empty() ? "" : "; ", exit);
  }
  return text + fmt::format("{} checked, {} failed, {} never called{}\n", counted(called, "contract"), failed,
                            functions.size() - called - absent,
                            absent == 0 ? "" : fmt::format(", {} for functions that the program lacks", absent));
}

}  // namespace cairn::tally
