#include "cli/analyze/program_task.hpp"

#include "cli/analyze/inferred_precondition.hpp"
#include "cli/analyze/written_precondition.hpp"
#include "formats/definition_file.hpp"
#include "frontend/attestor.hpp"
#include "frontend/c_program.hpp"
#include "search/property.hpp"

namespace cairn::cli {

namespace {

void load_attestor_task(const AnalyzeOptions& options, ProgramTask& task, Budget& budget) {
  frontend::AttestorTask settings = frontend::read_attestor_task(options.sources[0], options.root, budget);
  settings.java.flags = options.compiler_flags;
  if (!options.entry.empty()) settings.java.method = options.entry;
  task.entry = settings.java.method;
  task.program = frontend::compile_java(settings.java, budget);
  task.staging = {{std::move(settings.definitions), std::move(settings.inputs), true, settings.ignores_indices},
                  task.program.entry,
                  true,
                  !settings.collects_garbage};
  if (options.property.empty() && task.formulas.empty()) task.formulas = std::move(settings.formulas);
}

void load_c_program(const AnalyzeOptions& options, const frontend::CSources& sources, ProgramTask& task,
                    Budget& budget) {
  if (options.assumed.empty()) {
    task.program = frontend::compile_c(frontend::default_compiler(), sources, budget);
    return;
  }
  program::Module client = frontend::compile_client(frontend::default_compiler(), sources, budget);
  if (task.assumptions.emplace(options.assumed, client, budget).is_empty()) task.assumptions.reset();
  task.program = std::move(client.program);
}

}  // namespace

search::Specification specification_of(const AnalyzeOptions& options, Budget& budget) {
  return search::read_specification(options.property.empty() ? "memsafety" : options.property, budget);
}

program::Semantics semantics_of(const AnalyzeOptions& options, const search::Specification& specification) {
  const bool competes = options.rules.empty() ? specification.is_from_file() : options.rules == "sv-comp";
  program::Semantics semantics = semantics_for(specification, competes ? program::Rules::sv_comp : program::Rules::c);
  semantics.allocation_may_fail =
      options.malloc_may_fail || (semantics.allocation_may_fail && !options.malloc_never_fails);
  semantics.marks_statements = !options.ltl.empty();
  return semantics;
}

ProgramTask load_program_task(const AnalyzeOptions& options, Budget& budget) {
  const search::Specification specification = specification_of(options, budget);
  ProgramTask task{.entry = options.entry, .property = specification.property, .formulas = options.ltl};
  if (task.entry.empty()) task.entry = specification.entry.empty() ? "main" : specification.entry;
  const std::string extension = extension_of(options.sources[0]);
  const bool is_java = extension == "java" || extension == "class";
  if ((is_java || extension == "attestor") && options.sources.size() > 1)
    throw InputError(kUsageError, "name one file only: javac finds the classes that it uses");
  if (extension == "attestor" && !(options.definitions.empty() && options.precondition.empty() &&
                                   options.driver.empty() && options.samples.empty()))
    throw InputError(kUsageError, "Attestor's settings name the grammars and the input themselves");
  if (extension == "attestor") {
    load_attestor_task(options, task, budget);
  } else {
    const std::string& start = options.driver.empty() ? task.entry : options.driver;
    if (is_java) {
      frontend::JavaSources sources = frontend::java_sources_of(options.sources[0], budget);
      sources.method = start;
      sources.flags = options.compiler_flags;
      task.program = frontend::compile_java(sources, budget);
    } else {
      load_c_program(options,
                     {options.sources, options.compiler_flags, may_be_module(options) ? "" : start,
                      semantics_of(options, specification)},
                     task, budget);
    }
    task.staging.input = read_precondition(options, task.program, budget);
    if (!options.samples.empty())
      task.inferred = infer_precondition(options.samples, task.entry, task.staging.input, budget);
    const auto& functions = task.program.functions;
    task.staging.function =
        options.driver.empty() ? task.program.entry
                               : std::ranges::find(functions, task.entry, &program::Function::name) - functions.begin();
    if (task.staging.function == kNone)
      throw GiveUp(functions[task.program.start].code.back().text + " is not supported");
    if (task.staging.function == functions.size() ||
        (!options.driver.empty() && task.staging.function == task.program.entry))
      throw InputError(kUsageError, "the driver '" + start + "' does not call '" + task.entry +
                                        "'; name what it calls with --entry");
    task.staging.keeps_garbage = !is_java;
  }
  if (!options.domain.empty())
    task.staging.domains =
        options.domain == "forest" ? analysis::DomainChoice::forest : analysis::DomainChoice::grammar;
  if (task.program.garbage_collected && task.property >= search::Property::initialised)
    throw InputError(kUsageError,
                     std::string(name_of(task.property)) + " means nothing for Java, which defines all its values");
  if (task.program.garbage_collected && task.property == search::Property::memcleanup)
    throw InputError(kUsageError, "memcleanup means nothing for Java, which collects garbage");
  return task;
}

void qualify_verdict(const ProgramTask& task, report::Report& report) {
  if (task.staging.input.weakened && report.status == report::Status::refuted)
    report = report::unknown(
        "indices are supported only if they count one symbol, and without them the grammar allows an input that fails");
  if (task.inferred.empty() || report.status == report::Status::bad_input) return;
  if (report.status == report::Status::refuted &&
      report.details.find("a call through a pointer to no function") != std::string::npos)
    report = report::unknown(
        "a call goes through a function pointer, of which an inferred precondition can only say that it is nil");
  const std::string caveat =
      "The precondition was inferred from sample heaps, so this covers only inputs of their shape:\n" +
      report::indented(task.inferred);
  report.details.insert(0, caveat);
  if (!report.page.empty()) report.page = report::markup("{}{}", report::plain_text(caveat), report.page);
  report.fields.string("inferred_precondition", task.inferred);
}

}  // namespace cairn::cli
