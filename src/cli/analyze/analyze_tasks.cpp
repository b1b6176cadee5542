// `analyze` on the task definitions of SV-COMP, each of which names a program and its properties.
#include <algorithm>
#include <filesystem>

#include "cli/analyze/analyze.hpp"
#include "frontend/task_definition.hpp"
#include "search/property.hpp"

namespace cairn::cli {

namespace {

/// Nothing for a file that states another property than those of Cairn. Throws InputError if it cannot be read.
std::optional<search::Property> property_in(const std::string& file, Budget& budget) {
  try {
    return search::read_specification(file, budget).property;
  } catch (const InputError& error) {
    if (error.diagnostic().id == kIoError) throw;
    return std::nullopt;
  }
}

/// The task's own file for the property, which may name an entry function; or else the property as it was given.
std::string chosen_property(const frontend::TaskDefinition& task, const std::string& wanted, Budget& budget) {
  const search::Specification specification = search::read_specification(wanted, budget);
  if (!specification.entry.empty()) return wanted;
  const auto own = std::ranges::find(task.property_files, specification.property,
                                     [&](const std::string& file) { return property_in(file, budget); });
  return own == task.property_files.end() ? wanted : *own;
}

void analyze_listed_property(Results& results, const AnalyzeOptions& options, const std::string& label) {
  report::Report refusal = results.ask([&](Budget& budget) {
    return property_in(options.property, budget)
               ? report::Report()
               : report::unknown("Cairn does not check the property of " + options.property);
  });
  if (refusal.verdict.empty()) return analyze_program(results, options, label);
  refusal.label = label;
  results.add(std::move(refusal));
}

}  // namespace

void analyze_task_definition(Results& results, AnalyzeOptions options) {
  Budget reading(options.limits);
  const frontend::TaskDefinition task = frontend::read_task_definition(Source::read(results.input(), reading));
  if (task.language != "C") throw GiveUp("Cairn reads task definitions for C only, and this is for " + task.language);
  options.sources = task.input_files;
  if (options.rules.empty()) options.rules = "sv-comp";
  options.compiler_flags.insert(options.compiler_flags.begin(), task.compiler_flags.begin(), task.compiler_flags.end());
  const bool chosen = !options.property.empty() || !options.ltl.empty();
  const bool several = options.inputs.size() > 1 || (!chosen && task.property_files.size() > 1);
  if (several && !(options.harness.empty() && options.invariants.empty() && options.witness.empty()))
    throw InputError(kUsageError, "--harness, --witness and --invariants take one task, and one --property of it");
  if (!options.property.empty()) options.property = chosen_property(task, options.property, reading);
  if (chosen) return analyze_program(results, options, "");
  if (task.property_files.empty())
    throw InputError(kUsageError, "the task lists no property; name one with --property");
  for (const std::string& file : task.property_files) {
    options.property = file;
    analyze_listed_property(results, options, task.property_files.size() > 1 ? std::filesystem::path(file).stem() : "");
  }
}

}  // namespace cairn::cli
