// `run` and `infer`.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/native_program.hpp"
#include "formats/definition_file.hpp"
#include "formats/heap_file.hpp"
#include "formats/writers.hpp"
#include "infer/inference.hpp"
#include "report/table.hpp"

namespace cairn::cli {

namespace {

constexpr int kSignalStatus = 128;
constexpr uint64_t kStepsForSurvey = 20'000'000;

std::string ending_of(int status) {
  if (status >= 0) return fmt::format("the program exited with status {}", status);
  return fmt::format("the program was ended by signal {} ({})", -status, strsignal(-status));
}

void add_samples(const std::string& path, const std::string& place, std::vector<infer::Sample>& samples,
                 Budget& budget) {
  for (Heap& heap : read_heaps(Source::read(path), budget)) samples.push_back({std::move(heap), place});
}

/// A directory has a file for each place, as `run --record` writes them.
void add_directory(const std::filesystem::path& directory, std::vector<infer::Sample>& samples, Budget& budget) {
  std::vector<std::filesystem::path> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(directory, error)) {
    if (extension_of(entry.path()) == "json") files.push_back(entry.path());
  }
  if (error) throw InputError(kIoError, error.message(), directory);
  std::ranges::sort(files);
  for (const std::filesystem::path& file : files) add_samples(file, file.stem(), samples, budget);
}

std::vector<infer::Sample> samples_of_files(const Options& options, Budget& budget) {
  if (!options.program_arguments.empty()) throw InputError(kUsageError, "only a C program takes arguments after --");
  std::vector<infer::Sample> samples;
  for (const std::string& path : options.sources) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(path, ignored)) {
      add_samples(path, "", samples, budget);
      continue;
    }
    const size_t before = samples.size();
    add_directory(path, samples, budget);
    if (samples.size() == before) throw InputError(kUsageError, "the directory has no .json file", path);
  }
  return samples;
}

std::vector<infer::Sample> samples_of_program(Results& results, Budget& budget) {
  const Options& options = results.options();
  const NativeProgram program;
  const std::filesystem::path record = program.scratch() / "heaps";
  std::filesystem::create_directory(record);
  program.compile(options, options.places, budget);
  if (const int status = program.run(options, record, true, budget); status != 0)
    results.warn({.id = std::string(kUsageError), .message = ending_of(status), .file = results.input()});
  std::vector<infer::Sample> samples;
  add_directory(record, samples, budget);
  if (std::ranges::all_of(samples, [](const infer::Sample& sample) { return sample.heap.cell_count() == 0; }))
    throw GiveUp(
        "no snapshot of this run has a cell; try --at steps, or put CAIRN_SNAPSHOT where the structure is complete");
  return samples;
}

}  // namespace

int run_program(const Options& options) {
  if (!options.print_flags.empty()) {
    std::puts(flags_argument(options.print_flags).c_str());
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
    std::fputs(to_text(report, results.input(), false).c_str(), stderr);
  results.add_as(std::move(report), "");
  return status.value_or(static_cast<int>(results.status()));
}

void infer_predicates(Results& results) {
  const Options& options = results.options();
  results.add(results.ask([&](Budget& budget) {
    const bool is_program =
        std::ranges::any_of(options.sources, [](const std::string& path) { return extension_of(path) == "c"; });
    const std::vector<infer::Sample> samples =
        is_program ? samples_of_program(results, budget) : samples_of_files(options, budget);
    Document document = infer::infer(samples, options.ignored_fields, budget).document;
    report::Report verdicts;
    if (!budget.attempt(kStepsForSurvey, [&] {
          const auto rows = robustness::survey(document.definitions, writing_order(document), budget);
          verdicts = report::of_survey(document.definitions, rows, {});
          if (options.json) verdicts.fields = report::of_survey(document.definitions, rows, results.style()).fields;
        })) {
      verdicts.output = "The verdicts take long; 'cairn check' gives them.\n";
    }
    const std::string remarks = fmt::format("Learned from {}, and confirmed on each by match.\n\n{}",
                                            counted(samples.size(), "heap"), verdicts.output);
    report::Report report = deliver(std::move(document), results, budget, remarks);
    report.fields.number("heaps", std::ssize(samples)).merge(verdicts.fields);
    return report;
  }));
}

}  // namespace cairn::cli
