#include "report/programs/temporal_verdict.hpp"

#include "formats/heap_file.hpp"
#include "program/text.hpp"
#include "report/drawing/heap_picture.hpp"
#include "report/programs/failure_report.hpp"
#include "report/programs/program_verdict.hpp"
#include "support/text.hpp"

namespace cairn::report {

namespace {

void add_moments(const program::Program& program, const ltl::Formula& formula, const search::Failure& failure,
                 Report& report) {
  std::vector<std::string> lines;
  std::vector<std::string> items;
  for (const auto& [place, letter] : failure.moments) {
    const bool ended = place.function == kNone;
    JsonObject item;
    std::string line = "the end";
    if (!ended) {
      const program::Position position = instruction_at(program, place).position;
      line = to_text(program, position);
      if (position.file != kNone) item.string("file", program.files[position.file]).number("line", position.line);
    }
    const std::vector<std::string> atoms = true_atoms(formula, letter);
    if (!atoms.empty()) line += ": " + join(atoms, ", ");
    if (items.size() == failure.first_repeated && !ended) lines.emplace_back("from here on, for ever:");
    if (lines.empty() || lines.back() != line) lines.push_back(line);
    items.push_back(item.raw("atoms", json_strings(atoms)).text());
  }
  report.details += "the run, with the atoms that hold:\n" + abridged(lines);
  report.fields.raw("moments", json_array(items))
      .number("first_repeated", static_cast<int64_t>(failure.first_repeated));
}

}  // namespace

std::vector<std::string> true_atoms(const ltl::Formula& formula, ltl::Letter letter) {
  std::vector<std::string> atoms;
  for (size_t atom = 0; atom < formula.atoms.size(); ++atom) {
    if ((letter >> atom & 1U) != 0) atoms.push_back(formula.atoms[atom].text);
  }
  return atoms;
}

Report temporal_verdict(const analysis::StagedProgram& staged, const ltl::Formula& formula,
                        const analysis::Result& result, bool draw) {
  Report report = result.holds ? verdict(*result.holds) : unknown(result.reason);
  const auto warn = [&](const char* id, std::string message) {
    report.diagnostics.push_back({Severity::warning, id, std::move(message)});
  };
  for (const std::string& name : staged.unknown_names)
    warn("ltl.variable", "the method has no variable '" + name + "', so the atoms that name it never hold");
  for (const std::string& pointer : staged.unfollowed)
    warn("ltl.field", "the precondition leaves " + pointer + " open, so no atom follows what it holds at the start");
  for (const std::string& atom : result.vacuous)
    warn("ltl.vacuous", "the formula holds vacuously: an occurrence of '" + atom + "' makes no difference");
  add_terms(staged.program, "breaks the formula", result, report);
  if (!result.failure) return report;
  const search::Failure& failure = *result.failure;
  report.fields.string("violation", name_of(failure.violation)).raw("heap", write_json_heap(failure.input));
  if (!failure.input.stack.empty()) report.details += "the input:\n" + indented(heap_text(failure.input));
  if (draw) report.dot = heap_dot(failure.input);
  add_moments(staged.program, formula, failure, report);
  add_inputs(staged.program, failure, report);
  return report;
}

}  // namespace cairn::report
