// `verify`, and `lsp`, which verifies with the same settings.
#include <unistd.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/session/session.hpp"
#include "cli/viper/silicon_options.hpp"
#include "lsp/server.hpp"
#include "report/viper/verification.hpp"

namespace cairn::cli {

namespace {

struct ViperOptions : CommonOptions {
  viper::Settings settings;
};

/// The names are Silicon's, so that front ends can pass their flags unchanged.
void declare_settings(Declarations& declare, viper::Settings& settings) {
  declare.before_parsing(without_silicon_tuning);
  declare.flag("--assumeInjectivityOnInhale", settings.assume_injectivity_on_inhale,
               "Do not check that inhaled quantified permissions name each location once");
  declare.flag("--respectFunctionPrePermAmounts", settings.respect_function_amounts,
               "Let a function's precondition need its amounts, and not just positive ones");
  declare.flag("--parseOnly", settings.parse_only, "Check syntax, types and consistency, and verify nothing");
  declare.flag("--disableTerminationPlugin", settings.skip_termination, "Pass over 'decreases' clauses");
  declare.flag("--disableHavocHack407", settings.skip_havoc_by_name, "Let no method forget values by its name alone");
  declare.value("--numberOfErrorsToReport", "N", settings.errors_per_member, "For each member (default: 1; 0: all)");
  declare.value("--assertTimeout", "MILLISECONDS", settings.prover_milliseconds,
                "The prover's limit for one obligation, as 10,000 steps each (default: 2000; 0: none)");
  declare.value("--numberOfParallelVerifiers", "N", settings.threads, "Verify this many methods at once").threads();
}

void verify(Results& results, const ViperOptions& options) {
  viper::Settings settings = options.settings;
  // Threads that the inputs leave over go to their members.
  settings.threads = std::max(settings.threads, options.jobs / static_cast<unsigned>(options.inputs.size()));
  results.add(results.ask([&](Budget& budget) {
    const Source source = Source::read(results.input(), budget);
    return report::of_verification(source, viper::verify(source, settings, budget), results.style());
  }));
}

}  // namespace

Command verify_command(Declarations& declare) {
  auto& options = declare.options<ViperOptions>();
  viper::Settings& settings = options.settings;
  declare.inputs("FILE", "Viper programs; - is standard input");
  declare_settings(declare, settings);
  declare.flag("--counterexample", settings.counterexamples, "Show values that break each failed obligation");
  declare
      .value("--select,--includeMethods", "NAME,...", settings.included,
             "Verify only these members; * stands for any text")
      .comma_separated();
  declare.value("--excludeMethods", "NAME,...", settings.excluded, "Take these members on trust").comma_separated();
  declare.html();
  declare.sarif();
  return [&] { return run_inputs(options, [&](Results& results) { verify(results, options); }); };
}

Command lsp_command(Declarations& declare) {
  auto& options = declare.options<ViperOptions>();
  declare_settings(declare, options.settings);
  declare.ignored_flag("--stdio", "Speak on standard input and output, as is the default");
  return [&] { return lsp::serve(STDIN_FILENO, STDOUT_FILENO, options.settings, options.limits); };
}

}  // namespace cairn::cli
