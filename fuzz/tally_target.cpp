#include <algorithm>

#include "tally/tally_file.hpp"
#include "targets.hpp"

namespace cairn::fuzz {

Outcome tallies(std::string_view input) {
  const std::vector<tally::Row> rows = tally::read_rows(input);
  const std::vector<tally::FunctionTally> functions = by_function(rows);
  for (const tally::Row& row : rows) {
    require(row.side <= tally::Side::exit && row.outcome <= tally::Outcome::incomplete, "a row has no meaning");
    require(std::ranges::count(functions, row.function, &tally::FunctionTally::name) == 1, "a row is not counted once");
    require(!row.is_finding() || !finding_text(row).empty(), "a finding has no text");
  }
  require(table_text(functions).ends_with('\n'), "the table has no last line");
  return rows.empty() ? Outcome::refused : Outcome::accepted;
}

}  // namespace cairn::fuzz
