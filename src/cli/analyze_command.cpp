#include <fmt/core.h>

#include <filesystem>

#include "analysis/property.hpp"
#include "analysis/temporal.hpp"
#include "cli/commands.hpp"
#include "cli/program_task.hpp"
#include "cli/terminal.hpp"
#include "formats/writers.hpp"
#include "frontend/task_definition.hpp"
#include "program/text.hpp"
#include "report/harness.hpp"
#include "report/program_verdict.hpp"
#include "report/program_view.hpp"
#include "report/temporal_verdict.hpp"
#include "support/writing.hpp"

namespace cairn::cli {

namespace {

constexpr uint64_t kExtraStepsForInvariants = 30'000'000;

report::Report listing(const program::Program& program) {
  const std::string text = to_text(program);
  return {.verdict = "true", .output = text, .fields = JsonObject().string("ir", text)};
}

void add_statistics(const Options& options, const analysis::Result& result, double seconds, report::Report& report) {
  if (options.stats) {
    report.fields.raw("analysis", JsonObject()
                                      .raw("seconds", fmt::format("{:.6f}", seconds))
                                      .number("states", static_cast<int64_t>(result.states))
                                      .number("boxes", static_cast<int64_t>(result.boxes))
                                      .number("refinements", result.refinements)
                                      .text());
    report.details += fmt::format("analysis alone: {:.6f} s, {} states, {} boxes, {} refinements\n", seconds,
                                  result.states, result.boxes, result.refinements);
  }
}

/// A proof with invariants can be harder to find than a verdict. So a page gets them from a second analysis, whose
/// failure costs nothing.
report::Html invariants_for_page(const analysis::Scene& scene, analysis::Property property, Budget& budget) {
  report::Html view;
  try {
    budget.attempt(4 * budget.steps() + kExtraStepsForInvariants, [&] {
      const analysis::Question question{.property = property, .invariants = true, .shapes = scene.given_shapes.get()};
      view = report::invariants_view(analysis::analyze(scene.program, question, budget).invariants);
    });
  } catch (const GiveUp& reason) {
    return report::aside(std::string("The loop invariants are missing: ") + reason.what());
  }
  return view;
}

report::Report answer_property(const Results& results, const Options& options, const ProgramTask& task,
                               Budget& budget) {
  const double start = budget.elapsed_seconds();
  const analysis::Scene scene(task.program, task.staging, nullptr, budget);
  if (options.print_ir) return listing(scene.program);
  ProgressLine line(budget, results.is_immediate());
  const bool invariants = !options.invariants.empty() || !options.dot.empty();
  const analysis::Result result = analysis::analyze(
      scene.program,
      {task.property, invariants, [&](const std::string& status) { line.show(status); }, scene.given_shapes.get()},
      budget);
  const double seconds = budget.elapsed_seconds() - start;

  report::Report report = report::program_verdict(scene.program, task.property, result);
  if (result.failure && !options.harness.empty()) {
    if (scene.program.garbage_collected || !task.staging.input.cases.empty()) {
      report.details += "There is no harness for Java, or for an input that a precondition describes.\n";
    } else {
      write_file(options.harness, report::harness(scene.program, *result.failure, task.entry));
    }
  }
  if (!result.invariants.loops.empty()) {
    if (!options.invariants.empty()) write_file(options.invariants, write_sl(result.invariants.document));
    if (!options.dot.empty()) report.dot = report::invariants_dot(result.invariants);
  } else if (invariants && result.holds == true) {
    report.details += "This proof has no loop invariants to show.\n";
  }
  report.question = name_of(task.property);
  report::add_program_views(report, scene, nullptr, result, results.style());
  if (results.style().html && result.holds == true && task.property != analysis::Property::termination) {
    report.page = report::plain_text(report.details);
    report.page +=
        invariants ? report::invariants_view(result.invariants) : invariants_for_page(scene, task.property, budget);
  }
  add_statistics(options, result, seconds, report);
  return report;
}

report::Report answer_formula(const Results& results, const Options& options, const ProgramTask& task,
                              const std::string& text, Budget& budget) {
  const double start = budget.elapsed_seconds();
  const ltl::Formula formula = ltl::parse(text);
  const analysis::Scene scene(task.program, task.staging, &formula, budget);
  if (options.print_ir) return listing(scene.program);
  ProgressLine line(budget, results.is_immediate());
  const analysis::Result result =
      analysis::check_formula(scene, formula, [&](const std::string& status) { line.show(status); }, budget);
  const double seconds = budget.elapsed_seconds() - start;
  report::Report report = report::temporal_verdict(scene, formula, result, !options.dot.empty());
  report.question = text;
  report::add_program_views(report, scene, &formula, result, results.style());
  add_statistics(options, result, seconds, report);
  return report;
}

/// The program is compiled within the limits of the first question.
void analyze_program(Results& results, const Options& options, const std::string& label) {
  std::optional<ProgramTask> task;
  for (size_t number = 0; number == 0 || (task && number < task->formulas.size()); ++number) {
    report::Report report = results.ask([&](Budget& budget) {
      if (!task) task = load_program_task(options, budget);
      return task->formulas.empty() ? answer_property(results, options, *task, budget)
                                    : answer_formula(results, options, *task, task->formulas[number], budget);
    });
    if (task) qualify_verdict(*task, report);
    if (task && !task->formulas.empty()) report.fields.string("formula", task->formulas[number]);
    report.label = task && task->formulas.size() > 1 ? task->formulas[number] : label;
    results.add(std::move(report));
  }
}

/// Nothing for a file that states another property than those of Cairn. Throws InputError if it cannot be read.
std::optional<analysis::Property> property_in(const std::string& file) {
  try {
    return analysis::read_specification(file).property;
  } catch (const InputError& error) {
    if (error.diagnostic().id == kIoError) throw;
    return std::nullopt;
  }
}

/// The task's own file for the property, which may name an entry function; or else the property as it was given.
std::string chosen_property(const frontend::TaskDefinition& task, const std::string& wanted) {
  const analysis::Specification specification = analysis::read_specification(wanted);
  if (!specification.entry.empty()) return wanted;
  const auto own = std::ranges::find(task.property_files, specification.property, property_in);
  return own == task.property_files.end() ? wanted : *own;
}

void analyze_listed_property(Results& results, const Options& options, const std::string& label) {
  report::Report refusal = results.ask([&](Budget& /*budget*/) {
    return property_in(options.property) ? report::Report()
                                         : report::unknown("Cairn does not check the property of " + options.property);
  });
  if (refusal.verdict.empty()) return analyze_program(results, options, label);
  refusal.label = label;
  results.add(std::move(refusal));
}

void analyze_task_definition(Results& results) {
  Budget reading(results.options().limits);
  const frontend::TaskDefinition task = frontend::read_task_definition(Source::read(results.input(), reading));
  if (task.language != "C") throw GiveUp("Cairn reads task definitions for C only, and this is for " + task.language);
  Options options = results.options();
  options.sources = task.input_files;
  options.compiler_flags.insert(options.compiler_flags.begin(), task.compiler_flags.begin(), task.compiler_flags.end());
  const bool chosen = !options.property.empty() || !options.ltl.empty();
  const bool several = options.inputs.size() > 1 || (!chosen && task.property_files.size() > 1);
  if (several && !(options.harness.empty() && options.invariants.empty()))
    throw InputError(kUsageError, "--harness and --invariants take one task, and one --property of it");
  if (!options.property.empty()) options.property = chosen_property(task, options.property);
  if (chosen) return analyze_program(results, options, "");
  if (task.property_files.empty())
    throw InputError(kUsageError, "the task lists no property; name one with --property");
  for (const std::string& file : task.property_files) {
    options.property = file;
    analyze_listed_property(results, options, task.property_files.size() > 1 ? std::filesystem::path(file).stem() : "");
  }
}

}  // namespace

void analyze(Results& results) {
  if (frontend::is_task_definition(results.input())) return analyze_task_definition(results);
  analyze_program(results, results.options(), "");
}

}  // namespace cairn::cli
