#include "report/modules/function_verdict.hpp"

#include <fmt/format.h>

#include "report/modules/calls.hpp"
#include "report/programs/failure_report.hpp"
#include "report/programs/program_view.hpp"
#include "support/text.hpp"

namespace cairn::report {

namespace {

/// A case a line.
std::string clause(std::string_view keyword, std::string formula) {
  for (size_t at = 0; (at = formula.find(" || ", at)) != std::string::npos; at += 10)
    formula.replace(at, 4, "\n        || ");
  return fmt::format("  {:8} {}\n", keyword, formula);
}

void add_contract(const contracts::FunctionResult& result, const contracts::ContractText& contract, Report& report) {
  report.fields.string("requires", contract.before)
      .string("ensures", contract.after)
      .boolean("assertion_may_fail", result.may_fail_assertion);
  report.details += clause("requires", contract.before) + clause("ensures", contract.after);
  if (!result.is_tidy) report.details += "  It is not proved that each structure is well formed afterwards.\n";
  if (result.may_fail_assertion)
    report.details += "  An assertion may fail, which ends the run and is no breach of the contract.\n";
}

void add_fault(const contracts::Library& library, uint32_t function, const contracts::FunctionResult& result,
               const Style& style, Report& report, Budget& budget) {
  add_failures(library.program, *result.failure, {}, report);
  const std::vector<std::string> statements = statements_of(library, result.calls);
  report.fields.raw("calls", json_strings(statements));
  report.details += "the caller builds the input and makes the call so:\n" + abridged(statements);
  if (!style.html && !style.sarif) return;
  program::Program program = library.program;
  program.entry = function;
  const analysis::StagedProgram staged(std::move(program), {.function = function}, nullptr, budget);
  add_program_views(report, staged, nullptr, {.holds = false, .failure = result.failure}, style);
  // Two functions may run into the same fault of a helper.
  for (Bug& bug : report.bugs) bug.function = library.program.functions[function].name;
}

}  // namespace

void add_assumptions(std::vector<std::string> functions, Report& report) {
  if (functions.empty()) return;
  std::ranges::sort(functions);
  report.fields.raw("assumed", json_strings(functions));
  report.details +=
      fmt::format("This assumes the contract{} of {}.\n", functions.size() > 1 ? "s" : "", join(functions, ", "));
}

Report function_verdict(const contracts::Library& library, uint32_t signature, const contracts::FunctionResult& result,
                        const contracts::ContractText& contract, const Style& style, Budget& budget) {
  const program::Program& program = library.program;
  const uint32_t function = library.interface.signatures[signature].function;
  Report report = result.holds ? verdict(*result.holds) : unknown(result.reason);
  report.question = "memsafety";
  report.fields.string("property", "memsafety")
      .string("rules", name_of(program.semantics.rules))
      .boolean("malloc_may_fail", program.semantics.allocation_may_fail);
  if (const program::Position position = program.functions[function].position; position.file != kNone)
    report.fields.raw("definition",
                      JsonObject().string("file", program.files[position.file]).number("line", position.line).text());
  if (result.holds == true) add_contract(result, contract, report);
  add_assumptions(result.assumed, report);
  if (result.is_cached) report.fields.boolean("cached", true);
  if (result.failure) add_fault(library, function, result, style, report, budget);
  return report;
}

OpenQuestion open_function(const contracts::Library& library, uint32_t signature,
                           const contracts::FunctionResult& result, const std::string& reason) {
  const program::Program& program = library.program;
  const program::Function& function = library.function(library.interface.signatures[signature]);
  program::Position position = function.position;
  if (result.doubt.function != kNone && instruction_at(program, result.doubt).position.file != kNone)
    position = instruction_at(program, result.doubt).position;
  return {function.name,
          {.message = function.name + ": " + reason,
           .file = position.file != kNone ? program.files[position.file] : "",
           .line = position.line,
           .column = position.column}};
}

}  // namespace cairn::report
