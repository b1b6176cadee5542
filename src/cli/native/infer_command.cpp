#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cli/commands.hpp"
#include "cli/logic/delivery.hpp"
#include "cli/native/native_program.hpp"
#include "cli/native/samples.hpp"
#include "formats/definition_file.hpp"
#include "formats/writers.hpp"
#include "infer/inference.hpp"
#include "report/drawing/formula_view.hpp"
#include "report/logic/table.hpp"

namespace cairn::cli {

namespace {

constexpr uint64_t kStepsForSurvey = 20'000'000;

struct InferOptions : NativeOptions, DeliveryOptions {
  std::vector<std::string> ignored_fields;
};

std::vector<infer::Sample> samples_of_program(Results& results, const InferOptions& options, Budget& budget) {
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

void infer_predicates(Results& results, const InferOptions& options) {
  results.add(results.ask([&](Budget& budget) {
    const bool is_program =
        std::ranges::any_of(options.sources, [](const std::string& path) { return extension_of(path) == "c"; });
    if (!is_program && !options.program_arguments.empty())
      throw InputError(kUsageError, "only a C program takes arguments after --");
    const std::vector<infer::Sample> samples =
        is_program ? samples_of_program(results, options, budget) : read_samples(options.sources, budget);
    const std::string format = format_to_deliver(options);
    infer::Inference inference =
        infer::infer(samples, options.ignored_fields, budget, {.integers = format == "sl" || format == "smt2"});
    Document& document = inference.document;
    // The predicates of a run's places only put the others together, and their rows would fill pages.
    std::vector<PredicateId> surveyed = writing_order(document);
    const std::set<PredicateId> places(inference.subjects.begin(), inference.subjects.end());
    if (places.size() > 1 && places.size() < surveyed.size() && !options.json)
      std::erase_if(surveyed, [&](PredicateId id) { return places.contains(id); });
    report::Report verdicts;
    if (!budget.attempt(kStepsForSurvey, [&] {
          const auto rows = robustness::survey(document.definitions, surveyed, budget);
          verdicts = report::of_survey(document.definitions, rows, {.html = results.style().html});
          if (options.json) verdicts.fields = report::of_survey(document.definitions, rows, {.json = true}).fields;
        })) {
      verdicts.output = "The verdicts take long; 'cairn check' gives them.\n";
    }
    const std::string remarks = fmt::format("Learned from {}, and confirmed on each by match.\n\n{}",
                                            counted(samples.size(), "heap"), verdicts.output);
    if (results.style().html && verdicts.page.empty())
      verdicts.page = report::predicates_view(document.definitions, writing_order(document));
    report::Report report = deliver(std::move(document), options, results, budget, remarks);
    report.question = "predicates for " + counted(samples.size(), "heap");
    report.page = std::move(verdicts.page);
    report.fields.number("heaps", std::ssize(samples)).merge(verdicts.fields);
    return report;
  }));
}

}  // namespace

Command infer_command(Declarations& declare) {
  auto& options = declare.options<InferOptions>();
  declare
      .file_operands("INPUT", options.sources,
                     "Files of heaps, directories from 'run --record', or the C files of one program")
      .required();
  declare_delivery(declare, options);
  declare.value("--ignore", "FIELD", options.ignored_fields, "Let this field hold anything; may be repeated");
  declare_native_program(declare, options);
  declare.html();
  return [&] { return run_inputs(options, [&](Results& results) { infer_predicates(results, options); }); };
}

}  // namespace cairn::cli
