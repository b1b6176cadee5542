// `analyze` on one program: from its questions to their reports.
#include <fmt/core.h>

#include <algorithm>

#include "analysis/questions/analysis.hpp"
#include "analysis/temporal/temporal.hpp"
#include "analysis/threads/lone_thread.hpp"
#include "cli/analyze/analyze.hpp"
#include "cli/analyze/program_task.hpp"
#include "cli/analyze/witness_files.hpp"
#include "cli/session/terminal.hpp"
#include "formats/writers.hpp"
#include "frontend/c_program.hpp"
#include "program/text.hpp"
#include "report/modules/function_verdict.hpp"
#include "report/programs/harness.hpp"
#include "report/programs/program_verdict.hpp"
#include "report/programs/program_view.hpp"
#include "report/programs/schedule_report.hpp"
#include "report/programs/temporal_verdict.hpp"
#include "search/property.hpp"
#include "search/survey.hpp"
#include "support/system/writing.hpp"

namespace cairn::cli {

namespace {

constexpr uint64_t kExtraStepsForInvariants = 30'000'000;

report::Report listing(const program::Program& program) {
  const std::string text = to_text(program);
  return {.verdict = "written", .output = text, .fields = JsonObject().string("ir", text)};
}

void add_statistics(const AnalyzeOptions& options, const analysis::Result& result, double seconds,
                    report::Report& report) {
  if (result.audit) {
    report.fields.raw("audit", JsonObject()
                                   .number("checked", static_cast<int64_t>(result.audit->checked))
                                   .number("undecided", static_cast<int64_t>(result.audit->undecided))
                                   .text());
    report.details +=
        fmt::format("The invariants hold of {} states of random runs; {} more were too large to compare.\n",
                    result.audit->checked, result.audit->undecided);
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
}

/// A proof with invariants can be harder to find than a verdict. So a page gets them from a second analysis, whose
/// failure costs nothing.
report::Html invariants_for_page(const analysis::StagedProgram& staged, search::Property property, Budget& budget) {
  report::Html view;
  try {
    budget.attempt(4 * budget.steps() + kExtraStepsForInvariants, [&] {
      const analysis::Question question{.property = property, .invariants = true, .shapes = staged.given_shapes.get()};
      view = report::invariants_view(analysis::analyze(staged.program, question, budget).invariants);
    });
  } catch (const GiveUp& reason) {
    return report::aside(std::string("The loop invariants are missing: ") + reason.what());
  }
  return view;
}

/// For questions that only the analysis of sequential programs answers in full.
std::optional<program::Program> sequential_version(const ProgramTask& task, Budget& budget) {
  return task.staging.input.cases.empty() ? analysis::without_scheduler(task.program, budget) : std::nullopt;
}

report::Report answer_property_of(const program::Program& program, const Results& results,
                                  const AnalyzeOptions& options, const ProgramTask& task, Budget& budget) {
  const double start = budget.elapsed_seconds();
  const analysis::StagedProgram staged(program, task.staging, nullptr, budget);
  if (options.print_ir) return listing(staged.program);
  ProgressLine line(budget, results.is_immediate());
  const bool invariants = !options.invariants.empty() || !options.dot.empty();
  analysis::Question question{task.property, invariants, [&](const std::string& status) { line.show(status); },
                              staged.given_shapes.get()};
  if (options.trace > 0) question.tracer = print_trace;
  question.traces_states = options.trace > 1;
  question.audited_runs = options.audit;
  analysis::Result result = analysis::analyze(staged.program, question, budget);
  if (result.failure && results.style().sarif)
    search::add_hidden_failures(staged.program, task.property, *result.failure, result.other_failures, budget);
  const double seconds = budget.elapsed_seconds() - start;

  report::Report report = report::program_verdict(staged.program, task.property, result);
  if (result.failure && !options.harness.empty()) {
    if (staged.program.garbage_collected || !task.staging.input.cases.empty()) {
      report.details += "There is no harness for Java, or for an input that a precondition describes.\n";
    } else {
      write_file(options.harness, report::harness(staged.program, *result.failure, task.entry));
      report::add_limits_of_harness(staged.program, *result.failure, report);
    }
  }
  if (result.failure && !options.witness.empty()) write_witnesses(options, staged.program, result, report, budget);
  if (!result.invariants.loops.empty()) {
    if (!options.invariants.empty()) write_file(options.invariants, write_sl(result.invariants.document));
    if (!options.dot.empty()) report.dot = report::invariants_dot(result.invariants);
  } else if (invariants && result.holds == true) {
    report.details += "This proof has no loop invariants to show.\n";
  }
  report.question = name_of(task.property);
  report::add_program_views(report, staged, nullptr, result, results.style());
  if (results.style().html && result.holds == true && task.property != search::Property::termination) {
    report.page = report::plain_text(report.details);
    report.page +=
        invariants ? report::invariants_view(result.invariants) : invariants_for_page(staged, task.property, budget);
  }
  add_statistics(options, result, seconds, report);
  return report;
}

report::Report answer_property(const Results& results, const AnalyzeOptions& options, const ProgramTask& task,
                               Budget& budget) {
  const std::optional<program::Program> sequential =
      task.property == search::Property::termination ? sequential_version(task, budget) : std::nullopt;
  if (!sequential) return answer_property_of(task.program, results, options, task, budget);
  report::Report report = answer_property_of(*sequential, results, options, task, budget);
  if (report.status != report::Status::unknown) return report;
  // Only a scheduler sees that a thread waits for ever.
  report::Report scheduled = answer_property_of(task.program, results, options, task, budget);
  return scheduled.status != report::Status::unknown ? std::move(scheduled) : std::move(report);
}

/// Without a proof, a run that is faulty before its first call of a declared function may still be found.
report::Report answer_with_contracts(const Results& results, const AnalyzeOptions& options, const ProgramTask& task,
                                     const contracts::GivenProver& prover, Budget& budget) {
  analysis::Subject subject(task.program);
  if (options.trace > 0) subject.tracer = print_trace;
  subject.traces_states = options.trace > 1;
  const auto [proof, uses] = prover.prove_program(subject, budget);
  analysis::Result result{.may_fail_assertion = proof.may_fail_assertion, .is_vacuous = proof.is_vacuous};
  if (proof.status == contracts::Proof::Status::proved) {
    result.holds = true;
  } else {
    report::Report plain = answer_property(results, options, task, budget);
    if (plain.status != report::Status::unknown) return plain;
    result.reason = proof.problem;
  }
  report::Report report = report::program_verdict(task.program, task.property, result);
  report.question = name_of(task.property);
  if (result.holds) report::add_assumptions(uses, report);
  return report;
}

report::Report answer_formula(const Results& results, const AnalyzeOptions& options, const ProgramTask& task,
                              const std::string& text, Budget& budget) {
  const double start = budget.elapsed_seconds();
  const ltl::Formula formula = ltl::parse(text);
  const std::optional<program::Program> sequential = sequential_version(task, budget);
  // The table of the locks that are held would pass for a variable that reaches their blocks.
  const auto asks_all_variables = [](const ltl::Atom& atom) {
    return atom.kind == ltl::Atom::Kind::garbage_free && atom.terms.empty();
  };
  if (sequential && std::ranges::any_of(formula.atoms, asks_all_variables))
    throw GiveUp("'garbage_free' without arguments is not supported for a program with locks");
  const analysis::StagedProgram staged(sequential.value_or(task.program), task.staging, &formula, budget);
  if (options.print_ir) return listing(staged.program);
  ProgressLine line(budget, results.is_immediate());
  const analysis::Result result =
      analysis::check_formula(staged, formula, [&](const std::string& status) { line.show(status); }, budget);
  const double seconds = budget.elapsed_seconds() - start;
  report::Report report = report::temporal_verdict(staged, formula, result, !options.dot.empty());
  report.question = text;
  report::add_program_views(report, staged, &formula, result, results.style());
  add_statistics(options, result, seconds, report);
  return report;
}

void answer_questions(Results& results, const AnalyzeOptions& options, const std::string& label) {
  std::optional<ProgramTask> task;
  for (size_t number = 0; number == 0 || (task && number < task->formulas.size()); ++number) {
    report::Report report = results.ask([&](Budget& budget) {
      prepare_witness_directory(options);
      if (!task) task = load_program_task(options, budget);
      if (task->assumptions) return answer_with_contracts(results, options, *task, *task->assumptions, budget);
      return task->formulas.empty() ? answer_property(results, options, *task, budget)
                                    : answer_formula(results, options, *task, task->formulas[number], budget);
    });
    if (task) qualify_verdict(*task, report);
    if (task && !task->formulas.empty()) report.fields.string("formula", task->formulas[number]);
    report.label = task && task->formulas.size() > 1 ? task->formulas[number] : label;
    results.add(std::move(report));
  }
}

}  // namespace

void analyze_program(Results& results, const AnalyzeOptions& options, const std::string& label) {
  if (options.each) return analyze_module(results, options);
  try {
    answer_questions(results, options, label);
  } catch (frontend::NoMain& instead) {
    analyze_module(results, options, std::move(instead.module));
  }
}

}  // namespace cairn::cli
