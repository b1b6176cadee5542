#include <algorithm>

#include "cli/commands.hpp"
#include "cli/logic/subject.hpp"
#include "cli/native/contract_report.hpp"
#include "cli/native/native_program.hpp"
#include "cli/session/terminal.hpp"
#include "formats/definition_file.hpp"
#include "formats/heap_file.hpp"
#include "match/matcher.hpp"
#include "report/logic/matching.hpp"
#include "tally/tally_file.hpp"

namespace cairn::cli {

namespace {

constexpr int kSignalStatus = 128;

struct RunOptions : NativeOptions {
  std::string record;
  std::string print_flags;
};

/// The files in which the monitor saves a failed assertion. Those of an earlier run may still be there.
class SavedAssertion {
 public:
  explicit SavedAssertion(const RunOptions& options)
      : stem_(options.failure.empty() ? "cairn-failure" : options.failure), earlier_(saved_at()) {}

  report::Html view(const Limits& limits) const {
    if (saved_at() == earlier_) return report::aside("No assertion ended the run.");
    try {
      Budget budget(limits);
      DefinitionFile file(Source::read(stem_ + ".sl", budget), budget);
      const Definitions& definitions = file.document().definitions;
      const Heap heap = std::move(read_heaps(Source::read(stem_ + ".json", budget), budget).at(0));
      if (const Query* saved = saved_assertion(file.document())) {
        const match::TreeResult result = match::match_tree(*saved->problem, heap, match::Extent::partial, budget);
        return report::markup("<h3>The assertion that failed</h3>{}",
                              report::of_match("", heap, result, {.html = true}).page);
      }
      const Formula formula = definitions.call_of(file.predicate(std::nullopt, stem_ + ".sl"));
      const match::Result result =
          match::Matcher(definitions, formula, budget).match(heap, match::Extent::partial, budget);
      return report::markup("<h3>The assertion that failed</h3>{}",
                            report::of_match(definitions, formula, heap, result, {.html = true}).page);
    } catch (const std::exception& reason) {
      return report::aside(std::string("An assertion failed, but its heap is not shown: ") + reason.what());
    }
  }

 private:
  std::filesystem::file_time_type saved_at() const {
    std::error_code absent;
    return std::filesystem::last_write_time(stem_ + ".sl", absent);
  }

  std::string stem_;
  std::filesystem::file_time_type earlier_;
};

/// Tells whether one has failed.
bool add_contracts(const NativeProgram& program, const RunOptions& options, report::Report& report) {
  const std::vector<tally::FunctionTally> functions = by_function(tally::TallyFile(program.tally_path()).rows());
  if (functions.empty()) return false;  // The monitor has said what is wrong with the file.
  const std::string text = contracts_text(functions);
  if (!options.json) print_messages(text);
  if (!options.html.empty()) report.page += report::markup("<h3>Contracts</h3>{}", report::plain_text(text));
  report.fields.raw("contracts", contracts_json(functions));
  return std::ranges::any_of(functions, &tally::FunctionTally::has_failed);
}

/// Returns the program's exit status, unless it did not run to its end. A contract that fails makes 1 of 0.
std::optional<int> run_and_report(Results& results, const RunOptions& options) {
  std::optional<int> status;
  report::Report report = results.ask([&](Budget& budget) {
    std::error_code error;
    if (!options.record.empty() && (std::filesystem::create_directories(options.record, error), error))
      throw InputError(kIoError, error.message(), options.record);
    if (!options.contracts.empty()) Source::read(options.contracts, budget);
    const NativeProgram program;
    program.compile(options, options.record.empty() ? "marks" : options.places, budget);
    const SavedAssertion assertion(options);
    const int ending = program.run(options, options.record, options.json || options.html == "-", budget);
    if (ending < 0) results.warn(ending_of(ending));
    status = ending < 0 ? kSignalStatus - ending : ending;
    report::Report ended{"exited"};
    ended.fields.number("status", *status);
    if (results.style().html)
      ended.page = report::markup("<p class=reason>{}</p>{}", ending_of(ending), assertion.view(options.limits));
    if (!options.contracts.empty() && add_contracts(program, options, ended) && status == 0) status = 1;
    return ended;
  });
  // Standard output belongs to the program.
  if (!options.json && report.status == report::Status::unknown)
    print_messages(to_text(report, results.input(), false));
  results.add_as(std::move(report), "");
  return status;
}

/// Returns the exit status, which is the program's own.
int run_program(const RunOptions& options) {
  if (!options.print_flags.empty()) {
    print_output(flags_argument(options.print_flags) + "\n");
    return 0;
  }
  if (options.sources.empty()) throw InputError(kUsageError, "PROGRAM is required");
  std::optional<int> status;
  const int own = run_inputs(options, [&](Results& results) { status = run_and_report(results, options); });
  return own == 0 ? status.value_or(own) : own;
}

}  // namespace

Command run_command(Declarations& declare) {
  auto& options = declare.options<RunOptions>();
  declare.file_operands("PROGRAM", options.sources, "The C files of one program; its arguments follow --");
  const Declared record =
      declare.value("--record", "DIR", options.record, "Save snapshots of the heap in this directory");
  declare_native_program(declare, options).needs(record);
  const Declared contracts =
      declare.file_read("--contracts", "FILE", options.contracts,
                        "Check each f_requires and f_ensures of this .sl file at the calls of f");
  declare.flag("--all-calls", options.checks_all_calls, "Skip no call of a function whose contract is costly to check")
      .needs(contracts);
  declare
      .value("--print-flags", "compile|link", options.print_flags,
             "Print what another build needs to pass to Clang, and run nothing")
      .choice();
  declare.html();
  return [&] { return run_program(options); };
}

}  // namespace cairn::cli
