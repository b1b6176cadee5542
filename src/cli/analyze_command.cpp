#include <fmt/core.h>
#include <unistd.h>

#include "analysis/temporal.hpp"
#include "cli/commands.hpp"
#include "cli/program_task.hpp"
#include "formats/writers.hpp"
#include "program/text.hpp"
#include "report/harness.hpp"
#include "report/invariant_picture.hpp"
#include "report/program_verdict.hpp"
#include "report/temporal_verdict.hpp"
#include "support/source.hpp"

namespace cairn::cli {

namespace {

/// One line on a terminal, which appears once the analysis has taken a while and goes when it ends.
class ProgressLine {
 public:
  explicit ProgressLine(const Budget& budget) : budget_(budget) {}
  ProgressLine(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (shown_) std::fputs(kErase, stderr);
  }

  void show(const std::string& status) {
    if (budget_.elapsed_seconds() < 1 || isatty(STDERR_FILENO) == 0) return;
    shown_ = true;
    fmt::print(stderr, "{}analysing for {:.0f} s: {}", kErase, budget_.elapsed_seconds(), status);
  }

 private:
  static constexpr const char* kErase = "\r\x1b[K";

  const Budget& budget_;
  bool shown_ = false;
};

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

report::Report answer_property(const Options& options, const ProgramTask& task, Budget& budget) {
  const double start = budget.elapsed_seconds();
  const analysis::Scene scene(task.program, task.staging, nullptr, budget);
  if (options.print_ir) return listing(scene.program);
  ProgressLine line(budget);
  const bool invariants = !options.invariants.empty() || !options.dot.empty();
  const analysis::Result result = analysis::analyze(
      scene.program, {task.property, invariants, [&](const std::string& status) { line.show(status); }}, budget);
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
    if (!options.dot.empty()) report.dot = report::draw_invariants(result.invariants);
  } else if (invariants && result.holds == true) {
    report.details += "This proof has no loop invariants to show.\n";
  }
  add_statistics(options, result, seconds, report);
  return report;
}

report::Report answer_formula(const Options& options, const ProgramTask& task, const std::string& text,
                              Budget& budget) {
  const double start = budget.elapsed_seconds();
  const ltl::Formula formula = ltl::parse(text);
  const analysis::Scene scene(task.program, task.staging, &formula, budget);
  if (options.print_ir) return listing(scene.program);
  ProgressLine line(budget);
  const analysis::Result result =
      analysis::check_formula(scene, formula, [&](const std::string& status) { line.show(status); }, budget);
  const double seconds = budget.elapsed_seconds() - start;
  report::Report report = report::temporal_verdict(scene, formula, result, !options.dot.empty());
  add_statistics(options, result, seconds, report);
  return report;
}

}  // namespace

// The program is compiled within the limits of the first question.
void analyze(Results& results) {
  const Options& options = results.options();
  std::optional<ProgramTask> task;
  for (size_t number = 0; number == 0 || (task && number < task->formulas.size()); ++number) {
    report::Report report = results.ask([&](Budget& budget) {
      if (!task) task = load_program_task(options, budget);
      return task->formulas.empty() ? answer_property(options, *task, budget)
                                    : answer_formula(options, *task, task->formulas[number], budget);
    });
    if (task && !task->formulas.empty()) report.fields.string("formula", task->formulas[number]);
    if (task && task->formulas.size() > 1) report.label = task->formulas[number];
    results.add(std::move(report));
  }
}

}  // namespace cairn::cli
