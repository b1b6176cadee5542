// `analyze` on a compilation database: each file is compiled once, and then each program gets its results.
#include <algorithm>
#include <thread>

#include "cli/analyze/analyze.hpp"
#include "cli/analyze/program_task.hpp"
#include "cli/session/interruption.hpp"
#include "frontend/build/build.hpp"

namespace cairn::cli {

namespace {

using frontend::Build;
using frontend::BuiltProgram;

std::string start_function(const AnalyzeOptions& options, Budget& budget) {
  if (!options.driver.empty()) return options.driver;
  const std::string named = specification_of(options, budget).entry;
  return !options.entry.empty() ? options.entry : !named.empty() ? named : "main";
}

/// A file that does not compile might have had a `main`, so its error is a result. If the user has named other files,
/// it is only a warning.
void compile_files(Results& results, Build& build, const program::Semantics& semantics) {
  std::vector<report::Report> failures(build.tasks());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    try {
      for (size_t task = 0; (task = next++) < build.tasks();)
        failures[task] =
            results.ask([&](Budget& budget) { return build.compile(task, semantics, budget), report::Report(); });
    } catch (const Cancelled&) {
      return;
    }
  };
  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min<size_t>(results.options().jobs, build.tasks())) helpers.emplace_back(work);
    work();
  }
  if (is_cancelled()) throw GiveUp("cancelled");
  for (size_t task = 0; task < build.tasks(); ++task) {
    report::Report& failure = failures[task];
    if (failure.verdict.empty()) continue;
    failure.label = build.file_of(task);
    if (!build.has_choice() || build.is_chosen(task)) {
      results.add(std::move(failure));
    } else if (failure.diagnostics.empty()) {
      results.warn(failure.label + " is left out: " + failure.reason);
    } else {
      results.warn(failure.diagnostics[0]);
    }
  }
}

std::vector<BuiltProgram> find_programs(Results& results, const AnalyzeOptions& options, std::optional<Build>& build) {
  std::string start;
  program::Semantics semantics;
  std::vector<BuiltProgram> programs;
  if (!results.prepare([&](Budget& budget) {
        start = start_function(options, budget);
        semantics = semantics_of(options, specification_of(options, budget));
        build.emplace(options.sources, options.compiler_flags, budget);
      }))
    return {};
  compile_files(results, *build, semantics);
  for (const std::string& sentence : build->skipped()) results.warn(sentence);
  results.prepare([&](Budget& budget) {
    if (!options.each || !options.entry.empty()) programs = build->programs(start, budget);
    if (programs.empty() && may_be_module(options)) programs = build->modules(budget);
    // The function may well be in a file whose failure has been reported.
    if (programs.empty() && results.status() == report::Status::holds) build->refuse_entry(start);
    if (programs.size() < 2 || (options.harness.empty() && options.invariants.empty() && options.contracts.empty()))
      return;
    const std::string example = programs[0].name;
    programs.clear();
    throw InputError(kUsageError,
                     "--harness, --invariants and --contracts take one program; name its file too, such as " + example);
  });
  return programs;
}

void analyze_way(Results& results, AnalyzeOptions options, const BuiltProgram::Way& way) {
  options.sources = way.objects;
  analyze_program(results, options, "");
}

/// If it is open how the program is linked, a verdict has to hold for each way.
void analyze_built_program(Results& results, AnalyzeOptions options, const BuiltProgram& program) {
  options.exports = program.exports;
  options.each = options.each || program.exports;
  if (program.ways.empty()) return results.add(report::unknown(program.doubt));
  if (program.ways.size() == 1) return analyze_way(results, options, program.ways[0]);
  std::vector<report::Report> reports =
      results.rehearse([&](Results& aside) { analyze_way(aside, options, program.ways[0]); });
  for (auto way = program.ways.begin() + 1; way != program.ways.end(); ++way) {
    if (std::ranges::count(reports, report::Status::unknown, &report::Report::status) == std::ssize(reports)) break;
    const std::vector<report::Report> others =
        results.rehearse([&](Results& aside) { analyze_way(aside, options, *way); });
    for (size_t i = 0; i < reports.size(); ++i) {
      const auto is_alike = [&](const report::Report& other) {
        return other.label == reports[i].label && other.verdict == reports[i].verdict;
      };
      if (reports[i].status == report::Status::unknown || std::ranges::any_of(others, is_alike)) continue;
      const std::string label = reports[i].label;
      reports[i] = report::unknown(is_cancelled() ? "cancelled" : program.doubt + ", and the verdict depends on that");
      reports[i].label = label;
    }
  }
  for (report::Report& report : reports) results.add(std::move(report));
}

}  // namespace

int analyze_build(AnalyzeOptions options) {
  options.inputs = {*std::ranges::find_if(options.sources, frontend::names_build)};
  std::optional<Build> build;
  std::vector<BuiltProgram> programs;
  std::vector<Diagnostic> warnings;
  bool has_failures = false;
  Session session(options, [&] {
    if (build) std::filesystem::remove_all(build->scratch());
  });
  session.run(options.inputs, [&] {
    return [&](Results& results) {
      programs = find_programs(results, options, build);
      if (build) session.name_input_in_sarif(build->database());
      if (programs.empty()) return;
      has_failures = results.status() != report::Status::holds;
      warnings = results.take_warnings();
      // From here on the paths of the sources are relative to the root, also for those who quote their lines.
      if (build->root() == std::filesystem::current_path()) return;
      make_paths_absolute(options);
      std::filesystem::current_path(build->root());
    };
  });
  session.run(std::vector(programs.size(), options.inputs[0]), [&] {
    return [&](Results& results) {
      const BuiltProgram& program = programs[results.number()];
      JsonObject fields = JsonObject().string("program", program.name);
      if (!program.ways.empty()) fields.raw("files", json_strings(program.ways[0].files));
      results.describe(programs.size() > 1 || has_failures ? program.name : "", fields);
      if (results.number() == 0)
        std::ranges::for_each(warnings, [&](const Diagnostic& warning) { results.warn(warning); });
      analyze_built_program(results, options, program);
    };
  });
  return session.finish();
}

}  // namespace cairn::cli
