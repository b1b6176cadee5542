#include <fmt/core.h>
#include <unistd.h>

#include "analysis/analysis.hpp"
#include "analysis/property.hpp"
#include "cli/commands.hpp"
#include "formats/writers.hpp"
#include "frontend/c_program.hpp"
#include "program/text.hpp"
#include "report/harness.hpp"
#include "report/invariant_picture.hpp"
#include "report/program_verdict.hpp"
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

report::Report analyze_program(const Options& options, Budget& budget) {
  const analysis::Specification specification =
      analysis::read_specification(options.property.empty() ? "memsafety" : options.property);
  frontend::CSources sources{options.sources, options.compiler_flags, options.entry, options.malloc_may_fail};
  if (sources.entry.empty()) sources.entry = specification.entry.empty() ? "main" : specification.entry;
  const program::Program program = frontend::compile_c(frontend::default_compiler(), sources, budget);
  if (options.print_ir)
    return {.verdict = "true",
            .output = program::to_text(program),
            .fields = JsonObject().string("ir", program::to_text(program))};

  const double compiled = budget.elapsed_seconds();
  ProgressLine line(budget);
  const bool invariants = !options.invariants.empty() || !options.dot.empty();
  const analysis::Result result = analysis::analyze(
      program, {specification.property, invariants, [&](const std::string& status) { line.show(status); }}, budget);
  const double seconds = budget.elapsed_seconds() - compiled;

  report::Report report = report::program_verdict(program, specification.property, result);
  if (result.failure && !options.harness.empty())
    write_file(options.harness, report::harness(program, *result.failure, sources.entry));
  if (!result.invariants.loops.empty()) {
    if (!options.invariants.empty()) write_file(options.invariants, write_sl(result.invariants.document));
    if (!options.dot.empty()) report.dot = report::draw_invariants(result.invariants);
  } else if (invariants && result.holds == true) {
    report.details += "This proof has no loop invariants to show.\n";
  }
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
  return report;
}

}  // namespace

void analyze(Results& results) {
  results.add(results.ask([&](Budget& budget) { return analyze_program(results.options(), budget); }));
}

}  // namespace cairn::cli
