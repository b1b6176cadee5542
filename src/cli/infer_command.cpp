#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/native_program.hpp"
#include "cli/samples.hpp"
#include "formats/definition_file.hpp"
#include "formats/writers.hpp"
#include "infer/inference.hpp"
#include "report/formula_view.hpp"
#include "report/table.hpp"

namespace cairn::cli {

namespace {

constexpr uint64_t kStepsForSurvey = 20'000'000;

std::vector<infer::Sample> samples_of_program(Results& results, Budget& budget) {
  const Options& options = results.options();
  const NativeProgram program;
  const std::filesystem::path record = program.scratch() / "heaps";
  std::filesystem::create_directory(record);
  program.compile(options, options.places, budget);
  if (const int status = program.run(options, record, true, budget); status != 0) results.warn(ending_of(status));
  std::vector<infer::Sample> samples = recorded_samples(record, budget);
  if (std::ranges::all_of(samples, [](const infer::Sample& sample) { return sample.heap.cell_count() == 0; }))
    throw GiveUp(
        "no snapshot of this run has a cell; try --at steps, or put CAIRN_SNAPSHOT where the structure is complete");
  return samples;
}

}  // namespace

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
