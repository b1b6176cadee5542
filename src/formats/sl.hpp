// Cairn's own .sl files (docs/sl-format.md).
#pragma once

#include <map>
#include <string>

#include "logic/definitions.hpp"
#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn {

/// Imports are found relative to the source's name.
Document read_sl(const Source& source, Budget& budget);

/// What definitions about a program may use without declaring it.
struct ProgramContext {
  std::vector<Record> structs;          ///< The targets of their fields count among these.
  std::vector<const Source*> formulas;  ///< that will be read with the definitions
  bool keeps_unmentioned_structs = true;
};

struct ProgramDefinitions {
  Document document;
  // Those that come from the library, with the names that they have there. The first two have those of <memory>.
  std::map<std::string, std::string> memory_predicates;
  std::map<std::string, std::string> memory_structs;
  std::map<std::string, std::string> library_structs;
};

/// Reads several texts as one. What they or the formulas use and do not declare comes from the program, or else from
/// the library.
ProgramDefinitions read_sl_for_program(const std::vector<Source>& sources, const ProgramContext& context);

/// A variable is free unless `exists` declares it.
Formula read_sl_formula(const Source& source, Document& document, Budget& budget);
Formula read_sl_formula(const Source& source, Document& document);
/// `right` is null for satisfiability. For that and for an entailment the formulas need not be symbolic heaps.
Query read_sl_query(Query::Kind kind, const Source& left, const Source* right, Document& document, Budget& budget);

/// The names of the files that `import <name>;` finds.
std::vector<std::string> library_names();

}  // namespace cairn
