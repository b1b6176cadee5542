// `run` and `infer`.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/native_program.hpp"
#include "cli/samples.hpp"
#include "cli/terminal.hpp"
#include "formats/definition_file.hpp"
#include "formats/writers.hpp"
#include "infer/inference.hpp"
#include "report/formula_view.hpp"
#include "report/table.hpp"

namespace cairn::cli {

namespace {

constexpr int kSignalStatus = 128;
constexpr uint64_t kStepsForSurvey = 20'000'000;

std::string ending_of(int status) {
  if (status >= 0) return fmt::format("the program exited with status {}", status);
  return fmt::format("the program was ended by signal {} ({})", -status, strsignal(-status));
}

std::vector<infer::Sample> samples_of_program(Results& results, Budget& budget) {
  const Options& options = results.options();
  const NativeProgram program;
  const std::filesystem::path record = program.scratch() / "heaps";
  std::filesystem::create_directory(record);
  program.compile(options, options.places, budget);
  if (const int status = program.run(options, record, true, budget); status != 0)
    results.warn({.id = std::string(kUsageError), .message = ending_of(status), .file = results.input()});
  std::vector<infer::Sample> samples = recorded_samples(record, budget);
  if (std::ranges::all_of(samples, [](const infer::Sample& sample) { return sample.heap.cell_count() == 0; }))
    throw GiveUp(
        "no snapshot of this run has a cell; try --at steps, or put CAIRN_SNAPSHOT where the structure is complete");
  return samples;
}

}  // namespace

int run_program(const Options& options) {
  if (!options.print_flags.empty()) {
    print_output(flags_argument(options.print_flags) + "\n");
    return 0;
  }
  if (options.sources.empty()) throw InputError(kUsageError, "PROGRAM is required");
  Results results(options, options.sources[0], true);
  std::optional<int> status;
  report::Report report = results.ask([&](Budget& budget) {
    std::error_code error;
    if (!options.record.empty() && (std::filesystem::create_directories(options.record, error), error))
      throw InputError(kIoError, error.message(), options.record);
    const NativeProgram program;
    program.compile(options, options.record.empty() ? "marks" : options.places, budget);
    const int ending = program.run(options, options.record, options.json, budget);
    if (ending < 0)
      results.warn({.id = std::string(kUsageError), .message = ending_of(ending), .file = results.input()});
    status = ending < 0 ? kSignalStatus - ending : ending;
    report::Report ended{"exited"};
    ended.fields.number("status", *status);
    return ended;
  });
  // Standard output belongs to the program.
  if (!options.json && report.status == report::Status::unknown)
    print_messages(to_text(report, results.input(), false));
  results.add_as(std::move(report), "");
  return status.value_or(static_cast<int>(results.status()));
}

void infer_predicates(Results& results) {
  const Options& options = results.options();
  results.add(results.ask([&](Budget& budget) {
    const bool is_program =
        std::ranges::any_of(options.sources, [](const std::string& path) { return extension_of(path) == "c"; });
    if (!is_program && !options.program_arguments.empty())
      throw InputError(kUsageError, "only a C program takes arguments after --");
    const std::vector<infer::Sample> samples =
        is_program ? samples_of_program(results, budget) : read_samples(options.sources, budget);
    Document document = infer::infer(samples, options.ignored_fields, budget).document;
    report::Report verdicts;
    if (!budget.attempt(kStepsForSurvey, [&] {
          const auto rows = robustness::survey(document.definitions, writing_order(document), budget);
          verdicts = report::of_survey(document.definitions, rows, {.html = results.style().html});
          if (options.json) verdicts.fields = report::of_survey(document.definitions, rows, {.json = true}).fields;
        })) {
      verdicts.output = "The verdicts take long; 'cairn check' gives them.\n";
    }
    const std::string remarks = fmt::format("Learned from {}, and confirmed on each by match.\n\n{}",
                                            counted(samples.size(), "heap"), verdicts.output);
    if (results.style().html && verdicts.page.empty())
      verdicts.page = report::predicates_view(document.definitions, writing_order(document));
    report::Report report = deliver(std::move(document), results, budget, remarks);
    report.question = "predicates for " + counted(samples.size(), "heap");
    report.page = std::move(verdicts.page);
    report.fields.number("heaps", std::ssize(samples)).merge(verdicts.fields);
    return report;
  }));
}

}  // namespace cairn::cli
