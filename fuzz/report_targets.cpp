#include "report/sarif/baseline_file.hpp"
#include "report/witness/source_map.hpp"
#include "targets.hpp"

namespace cairn::fuzz {

Outcome baselines(std::string_view input) {
  return judge([&](Budget& budget) { report::read_baseline(Source("input.sarif", std::string(input)), budget); });
}

Outcome witness_sources(std::string_view input) {
  constexpr uint32_t kLines = 8;
  constexpr uint32_t kColumns = 12;
  const report::SourceMap map("input.c", input);
  for (uint32_t place = 0; place < kLines * kColumns; ++place) {
    for (const size_t offset : map.offsets_of("input.c", place / kColumns, place % kColumns)) {
      require(map.start_of_statement(offset) <= offset, "a statement starts after its part");
      const std::optional<size_t> end = map.end_of_call(offset, "f");
      require(!end || (input.at(*end) == ')' && map.line_and_column(*end) > map.line_and_column(offset)),
              "a call does not end in a later parenthesis");
    }
  }
  return Outcome::accepted;
}

}  // namespace cairn::fuzz
