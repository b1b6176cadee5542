// The command line of `analyze`.
#include <algorithm>
#include <filesystem>

#include "cli/analyze/analyze.hpp"
#include "cli/analyze/witness_files.hpp"
#include "cli/commands.hpp"
#include "formats/definition_file.hpp"
#include "frontend/build/build.hpp"

namespace cairn::cli {

namespace {

bool is_task_definition(const std::string& path) { return extension_of(path) == "yml" || extension_of(path) == "yaml"; }

bool suits_module(const AnalyzeOptions& options) {
  const std::string extension = extension_of(options.sources[0]);
  return extension != "java" && extension != "class" && extension != "attestor" &&
         (options.property.empty() || options.property == "memsafety") && options.ltl.empty() &&
         options.precondition.empty() && options.samples.empty() && options.witness.empty() &&
         options.invariants.empty() && options.dot.empty() && !options.print_ir;
}

void declare_question(Declarations& declare, AnalyzeOptions& options) {
  const Declared property = declare.file_read(
      "--property", "memsafety|memcleanup|unreach-call|termination|initialised|no-overflow|no-data-race|FILE",
      options.property, "The property, or SV-COMP's .prp file (default: memsafety, or those of the task)");
  declare.value("--entry", "NAME", options.entry, "The function to start in (default: main)");
  declare.flag("--each", options.each, "Find a contract or a fault for each exported function (default without main)");
  declare.file_read("--assume", "CONTRACTS", options.assumed,
                    "Assume these contracts of functions that are only declared, and prove those of a module's own");
  const Declared ltl =
      declare.value("--ltl", "F", options.ltl, "A temporal formula to check in place of a property; it may be repeated")
          .excludes(property);
  declare.file_read("--defs", "DEFS", options.definitions, "Predicates for --pre and --ltl, besides the library's");
  const Declared precondition = declare.value(
      "--pre", "F", options.precondition, "The heap that the entry function gets, as a formula over its parameters");
  const Declared samples =
      declare
          .files_read("--infer-pre", "HEAPS", options.samples,
                      "Learn the precondition from a file of heaps or a directory from 'run --record'; may be repeated")
          .excludes(precondition);
  declare
      .value("--driver", "NAME", options.driver,
             "Start in this function, and watch its first call of the entry function")
      .needs(ltl)
      .excludes(precondition)
      .excludes(samples);
}

void declare_semantics(Declarations& declare, AnalyzeOptions& options) {
  declare.value("--root", "DIR", options.root, "The directory that the paths in Attestor's settings are relative to");
  declare.value("--rules", "c|sv-comp", options.rules, "Whose rules of C hold (default: c; sv-comp for its own files)")
      .choice();
  const Declared may_fail =
      declare.flag("--malloc-may-fail", options.malloc_may_fail, "Let every allocation return NULL too");
  declare.flag("--malloc-never-fails", options.malloc_never_fails, "Assume that there is always enough memory")
      .excludes(may_fail);
}

void declare_evidence(Declarations& declare, AnalyzeOptions& options) {
  declare.file_written("--harness", options.harness, Content::harness,
                       "Write a C file with which a faulty run happens natively");
  declare.value("--witness", "DIR", options.witness, "Write a faulty run as SV-COMP's witness.graphml and witness.yml");
  declare.names_files([&](NamedFiles& files) { name_witness_files(options.witness, files); });
  declare.file_written("--invariants", options.invariants, Content::definitions,
                       "Write the loop invariants of a proof as a .sl file");
  declare.file_written("--contracts", options.contracts, Content::definitions,
                       "Write the proved contracts as a .sl file; implies --each");
  declare.dot("Draw the loop invariants for Graphviz, into this file");
  declare.html();
  declare.sarif();
}

void declare_diagnosis(Declarations& declare, AnalyzeOptions& options) {
  declare.value("--domain", "forest|grammar", options.domain, "Fold heaps in this way only (default: both take turns)")
      .choice();
  const Declared cache =
      declare.value("--cache", "DIR", options.cache, "Keep the results for modules here (default: ~/.cache/cairn)");
  declare.flag("--no-cache", options.no_cache, "Neither use nor keep results of other runs").excludes(cache);
  declare.counted_flag("--trace", options.trace,
                       "Print each abstraction that is tried to stderr; twice, each abstract state too");
  declare.value("--audit", "RUNS", options.audit, "Test the invariants of a proof against so many random runs");
  declare.flag("--print-ir", options.print_ir, "Print the program as Cairn reads it, and analyse nothing");
}

/// The files of one program are one input, and each of SV-COMP's tasks is one.
void choose_inputs(AnalyzeOptions& options) {
  const bool has_tasks = std::ranges::any_of(options.sources, is_task_definition);
  if (has_tasks && !std::ranges::all_of(options.sources, is_task_definition))
    throw UsageError{"a .yml task names its own files, so no others can go with it"};
  if (!options.witness.empty() && !(options.ltl.empty() && options.precondition.empty() && options.samples.empty()))
    throw UsageError{"a witness cannot express --ltl, --pre or --infer-pre"};
  options.each = options.each || !options.contracts.empty();
  if ((options.each || !options.assumed.empty()) && (has_tasks || !suits_module(options)))
    throw UsageError{
        "--each, --contracts and --assume are for the memory safety of C files, and do not go with --ltl, --pre, "
        "--infer-pre, "
        "--witness, --invariants, --dot or --print-ir"};
  if (!options.assumed.empty() && !options.contracts.empty())
    throw UsageError{"--contracts writes only contracts that Cairn has found itself, so it does not go with --assume"};
  options.inputs = has_tasks ? options.sources : std::vector{options.sources[0]};
}

}  // namespace

Command analyze_command(Declarations& declare) {
  auto& options = declare.options<AnalyzeOptions>();
  declare
      .file_operands("PROGRAM", options.sources,
                     "C files, a compile_commands.json or its directory, a Java file or class, Attestor's settings, or "
                     "SV-COMP's .yml tasks; flags for the compiler follow --")
      .required();
  declare.words_after_dashes(options.compiler_flags);
  declare_question(declare, options);
  declare_semantics(declare, options);
  declare_evidence(declare, options);
  declare_diagnosis(declare, options);
  declare.after_parsing([&] { choose_inputs(options); });
  return [&] {
    if (std::ranges::any_of(options.sources, frontend::names_build)) return analyze_build(options);
    return run_inputs(options, [&](Results& results) {
      is_task_definition(results.input()) ? analyze_task_definition(results, options)
                                          : analyze_program(results, options, "");
    });
  };
}

bool may_be_module(const AnalyzeOptions& options) { return options.entry.empty() && suits_module(options); }

void make_paths_absolute(AnalyzeOptions& options) {
  const auto settle = [](std::string& path) {
    if (!path.empty() && path != "-") path = std::filesystem::absolute(path);
  };
  for (std::string* path : {&options.html, &options.sarif, &options.dot, &options.harness, &options.invariants,
                            &options.contracts, &options.definitions, &options.assumed, &options.cache})
    settle(*path);
  std::ranges::for_each(options.samples, settle);
  if (std::error_code missing; std::filesystem::is_regular_file(options.property, missing) &&
                               options.property.find_first_of("./") != std::string::npos)
    settle(options.property);
}

}  // namespace cairn::cli
