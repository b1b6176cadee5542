// Cairn's own .sl files (docs/sl-format.md).
#pragma once

#include <string>

#include "logic/definitions.hpp"
#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn {

/// Imports are found relative to the source's name.
Document read_sl(const Source& source, Budget& budget);

/// Reads several texts as one. They may use those of the `implicit` records whose names they do not declare. The
/// targets of those records' fields count among `implicit`.
Document read_sl(const std::vector<Source>& sources, const std::vector<Record>& implicit);

/// A variable is free unless `exists` declares it.
Formula read_sl_formula(const Source& source, Document& document, Budget& budget);
Formula read_sl_formula(const Source& source, Document& document);
/// `right` is null for satisfiability. For that and for an entailment the formulas need not be symbolic heaps.
Query read_sl_query(Query::Kind kind, const Source& left, const Source* right, Document& document, Budget& budget);

/// The names of the files that `import <name>;` finds.
std::vector<std::string> library_names();

}  // namespace cairn
