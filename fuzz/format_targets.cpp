// Definitions, SMT-LIB and heaps. Whatever is read and can be written must be readable again.
#include "formats/definition_file.hpp"
#include "formats/heap_file.hpp"
#include "robustness/property.hpp"
#include "targets.hpp"

namespace cairn::fuzz {

namespace {

/// What comes before the first `separator`, which goes with it.
std::string take_until(std::string_view& text, std::string_view separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + separator.size(), text.size()));
  return std::string(head);
}

void require_well_formed(const Definitions& definitions, const Formula& formula) {
  formula.each_variable([&](Var variable) { require(variable < formula.variables.size(), "a variable is unknown"); });
  for (const Call& call : formula.calls) {
    require(call.arguments.size() == definitions.predicates[call.predicate].parameters.size(),
            "a call has the wrong number of arguments");
  }
  for (const PointsTo& cell : formula.cells) {
    require(cell.values.size() == (cell.whole() ? definitions.records[cell.record].fields.size() : 1),
            "a cell has the wrong number of values");
  }
}

void require_round_trip(const Document& document, Format format, Budget& budget) {
  std::string text;
  if (judge([&](Budget& /*unused*/) { text = write(document, format); }) != Outcome::accepted) return;
  budget.tick(text.size() / 8);
  try {
    DefinitionFile again(Source("written", text), budget);
    require(format != Format::sl || again.document().queries.size() == document.queries.size(),
            "a query was lost in\n" + text);
  } catch (const InputError& error) {
    const bool past_limit = error.diagnostic().message.find("limit") != std::string::npos;
    require(past_limit, "this was written, and cannot be read:\n" + text + render(error.diagnostic()));
  }
}

Outcome read_definitions(std::string_view input, bool smtlib) {
  if (may_name_real_file(input)) return Outcome::skipped;
  const auto format = static_cast<Format>(input.size() % 5);
  bool is_other_kind = false;
  const Outcome outcome = judge([&](Budget& budget) {
    const Source source(smtlib ? "/nonexistent/input.smt2" : "/nonexistent/input", take_until(input, "\n%%\n"));
    is_other_kind = (format_of(source) == Format::smt2) != smtlib;
    if (is_other_kind) return;
    DefinitionFile file(source, budget);
    const Document& document = file.document();
    for (const Predicate& predicate : document.definitions.predicates) {
      for (const Formula& rule : predicate.rules) require_well_formed(document.definitions, rule);
    }
    for (const Query& query : document.queries) {
      require_well_formed(document.definitions, query.left);
      require_well_formed(document.definitions, query.right);
    }
    require_round_trip(document, format, budget);
    if (input.empty()) return;
    const Formula formula = file.read_formula(take_until(input, "\n"), budget);
    require_well_formed(document.definitions, formula);
    if (!input.empty()) robustness::parse_property(std::string(input), formula);
  });
  return is_other_kind ? Outcome::skipped : outcome;
}

}  // namespace

Outcome definitions(std::string_view input) { return read_definitions(input, false); }

Outcome smtlib(std::string_view input) { return read_definitions(input, true); }

Outcome heaps(std::string_view input) {
  return judge([&](Budget& budget) {
    for (const Heap& heap : read_heaps(Source("input", std::string(input)), budget)) {
      const std::string text = write_json_heap(heap);
      try {
        const Heap again = read_heaps(Source("written", text)).at(0);
        require(again.cell_count() == heap.cell_count() && again.stack.size() == heap.stack.size(),
                "a cell or a variable was lost in\n" + text);
      } catch (const InputError& error) {
        require(false, "this was written, and cannot be read:\n" + text + render(error.diagnostic()));
      }
    }
  });
}

}  // namespace cairn::fuzz
