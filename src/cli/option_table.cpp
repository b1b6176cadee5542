#include "cli/option_table.hpp"

#include <cmath>

namespace cairn::cli {

namespace {

class Declarations {
 public:
  Declarations(CLI::App* command, Options& options) : command_(command), options_(options) {}

  std::vector<std::string>* after_dashes() const { return after_dashes_; }

  void declare_common() {
    command_
        ->add_option_function<double>(
            "--timeout",
            // In Limits, 0 leaves a command to its own patience.
            [&limits = options_.limits](double seconds) { limits.seconds = seconds > 0 ? seconds : HUGE_VAL; },
            "Answer 'unknown' after this many seconds on one question; 0: never")
        ->check(CLI::NonNegativeNumber)
        ->option_text("SECONDS");
    command_
        ->add_option("--memory", options_.limits.megabytes,
                     "Answer 'unknown' when the process holds this much memory (default: half of what there is)")
        ->check(CLI::PositiveNumber)
        ->option_text("MB");
    command_->add_option("--jobs", options_.jobs, "Work on this many inputs at once")
        ->check(CLI::Range(1, 1024))
        ->option_text("N");
    command_->add_flag("--stats", options_.stats, "Report the time and the steps of each question");
    command_->add_flag("--json", options_.json, "Print one JSON object a line");
  }

  void declare_html() {
    command_->add_option("--html", options_.html, "Show the results on one web page, in this file")->option_text("OUT");
  }

  void declare_sarif() {
    command_->add_option("--sarif", options_.sarif, "Write the bugs and their paths as SARIF, into this file")
        ->option_text("OUT");
  }

  void declare_inputs(const char* name, const char* help, bool many) {
    CLI::Option* inputs = command_->add_option(name, options_.inputs, help)->required();
    if (!many) inputs->expected(1)->allow_extra_args(false);
  }

  void declare_subject() {
    CLI::Option* predicate =
        command_->add_option("--pred", options_.predicate, "The predicate to ask about (default: the file's first)")
            ->option_text("NAME");
    command_->add_option("--formula", options_.formula, "A formula to ask about, in the syntax of DEFS")
        ->option_text("F")
        ->excludes(predicate);
  }

  void declare_dot() {
    command_->add_option("--dot", options_.dot, "Draw the heap for Graphviz, into this file")->option_text("OUT");
  }

  void declare_output() {
    command_->add_option("--to", options_.format, "The format to write (default: by the name of OUT, or sl)")
        ->check(CLI::IsMember({"sl", "smt2", "defs", "sid", "hrs", "vpr", "attestor"}))
        ->option_text("sl|smt2|defs|sid|hrs|vpr|attestor");
    command_->add_flag("--segments", options_.segments, "Add predicates with a hole, and proved rules that fold them");
    command_->add_option("-o,--output", options_.output, "Write to this file")->option_text("OUT");
  }

  void declare_check() {
    declare_inputs("DEFS", "Files of definitions; - is standard input", true);
    CLI::Option* some =
        command_->add_option("--some", options_.some, "Does some unfolding have the property?")->option_text("PROP");
    command_->add_option("--every", options_.every, "Does every unfolding have the property?")
        ->option_text("PROP")
        ->excludes(some);
    declare_subject();
    declare_dot();
    declare_html();
  }

  void declare_refine() {
    declare_inputs("DEFS", "A file of definitions; - is standard input", false);
    command_->add_option("--prop", options_.property, "The property of the unfoldings to keep")
        ->required()
        ->option_text("PROP");
    declare_subject();
    declare_output();
  }

  void declare_solve() {
    declare_inputs("FILE", "SMT-LIB scripts, files with queries, or definitions; - is standard input", true);
    declare_subject();
    declare_dot();
    command_->add_option("--proof", options_.proof, "Write a certificate of the valid entailments into this file")
        ->option_text("OUT");
    declare_html();
  }

  void declare_certify() {
    declare_inputs("FILE", "The problem, as it was given to solve", false);
    command_->add_option("PROOF", options_.proof, "The certificate that solve wrote")->required();
    declare_html();
  }

  void declare_convert() {
    declare_inputs("FILE", "A file of definitions; - is standard input", false);
    declare_output();
  }

  void declare_match() {
    command_->add_option("DEFS", options_.definitions, "A file of definitions")->required();
    declare_inputs("HEAP", "Files of heaps; - is standard input", true);
    declare_subject();
    command_->add_flag("--partial", options_.partial, "Ask whether some part of the heap matches");
    command_->add_flag("--explain", options_.explain, "Show which rule covers which cells");
    declare_dot();
    declare_html();
  }

  /// Returns the option that chooses the places of snapshots.
  CLI::Option* declare_native_program() {
    after_dashes_ = &options_.program_arguments;
    command_
        ->add_option("--cflag", options_.compiler_flags, "A flag for the compiler, as in --cflag=-O2; may be repeated")
        ->allow_extra_args(false)
        ->option_text("FLAG");
    command_->add_option("--defs", options_.definitions, "The predicates of the assertions (default: the library's)")
        ->option_text("DEFS");
    command_
        ->add_option("--failure", options_.failure,
                     "Save a failed assertion as STEM.json and STEM.sl (default: cairn-failure)")
        ->option_text("STEM");
    command_
        ->add_option("--max-snapshots", options_.most_snapshots, "Keep this many snapshots of a place (default: 1000)")
        ->check(CLI::PositiveNumber)
        ->option_text("N");
    return command_
        ->add_option("--at", options_.places,
                     "Take snapshots around calls (the default), after steps, or only at CAIRN_SNAPSHOT")
        ->check(CLI::IsMember({"calls", "steps", "marks"}))
        ->option_text("calls|steps|marks");
  }

  void declare_run() {
    command_->add_option("PROGRAM", options_.sources, "The C files of one program; its arguments follow --");
    CLI::Option* record =
        command_->add_option("--record", options_.record, "Save snapshots of the heap in this directory")
            ->option_text("DIR");
    declare_native_program()->needs(record);
    command_
        ->add_option("--print-flags", options_.print_flags,
                     "Print what another build needs to pass to Clang, and run nothing")
        ->check(CLI::IsMember({"compile", "link"}))
        ->option_text("compile|link");
    declare_html();
  }

  void declare_infer() {
    command_
        ->add_option("INPUT", options_.sources,
                     "Files of heaps, directories from 'run --record', or the C files of one program")
        ->required();
    declare_output();
    command_->add_option("--ignore", options_.ignored_fields, "Let this field hold anything; may be repeated")
        ->allow_extra_args(false)
        ->option_text("FIELD");
    declare_native_program();
    declare_html();
  }

  /// The names are Silicon's, so that front ends can pass their flags unchanged.
  void declare_viper_settings() {
    viper::Settings& viper = options_.viper;
    command_->add_flag("--assumeInjectivityOnInhale", viper.assume_injectivity_on_inhale,
                       "Do not check that inhaled quantified permissions name each location once");
    command_->add_flag("--respectFunctionPrePermAmounts", viper.respect_function_amounts,
                       "Let a function's precondition need its amounts, and not just positive ones");
    command_->add_flag("--parseOnly", viper.parse_only, "Check syntax, types and consistency, and verify nothing");
    command_->add_flag("--disableTerminationPlugin", viper.skip_termination, "Pass over 'decreases' clauses");
    command_->add_flag("--disableHavocHack407", viper.skip_havoc_by_name,
                       "Let no method forget values by its name alone");
    command_->add_option("--numberOfErrorsToReport", viper.errors_per_member, "For each member (default: 1; 0: all)")
        ->option_text("N");
    command_
        ->add_option("--assertTimeout", viper.prover_milliseconds,
                     "The prover's limit for one obligation, as 10,000 steps each (default: 2000; 0: none)")
        ->option_text("MILLISECONDS");
    command_->add_option("--numberOfParallelVerifiers", viper.threads, "Verify this many methods at once")
        ->check(CLI::Range(1, 1024))
        ->option_text("N");
  }

  void declare_lsp() {
    declare_viper_settings();
    command_->add_flag("--stdio")->description("Speak on standard input and output, as is the default");
  }

  void declare_verify() {
    declare_inputs("FILE", "Viper programs; - is standard input", true);
    declare_viper_settings();
    viper::Settings& viper = options_.viper;
    command_->add_flag("--counterexample", viper.counterexamples, "Show values that break each failed obligation");
    command_
        ->add_option("--select,--includeMethods", viper.included, "Verify only these members; * stands for any text")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->option_text("NAME,...");
    command_->add_option("--excludeMethods", viper.excluded, "Take these members on trust")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->option_text("NAME,...");
    declare_html();
    declare_sarif();
  }

  void declare_analyze() {
    after_dashes_ = &options_.compiler_flags;
    command_
        ->add_option("PROGRAM", options_.sources,
                     "C files, a compile_commands.json or its directory, a Java file or class, Attestor's settings, or "
                     "SV-COMP's .yml "
                     "tasks; flags for the compiler follow --")
        ->required();
    CLI::Option* property =
        command_
            ->add_option("--property", options_.property,
                         "The property, or SV-COMP's .prp file (default: memsafety, or those of the task)")
            ->option_text("memsafety|memcleanup|unreach-call|termination|initialised|no-overflow|FILE");
    command_->add_option("--entry", options_.entry, "The function to start in (default: main)")->option_text("NAME");
    CLI::Option* ltl = command_
                           ->add_option("--ltl", options_.ltl,
                                        "A temporal formula to check in place of a property; it may be repeated")
                           ->option_text("F")
                           ->allow_extra_args(false)
                           ->excludes(property);
    CLI::Option* definitions =
        command_->add_option("--defs", options_.definitions, "Predicates for --pre and --ltl")->option_text("DEFS");
    CLI::Option* precondition =
        command_
            ->add_option("--pre", options_.precondition,
                         "The heap that the entry function gets, as a formula over its parameters")
            ->option_text("F")
            ->needs(definitions);
    CLI::Option* samples =
        command_
            ->add_option(
                "--infer-pre", options_.samples,
                "Learn the precondition from a file of heaps or a directory from 'run --record'; may be repeated")
            ->option_text("HEAPS")
            ->allow_extra_args(false)
            ->excludes(precondition);
    command_
        ->add_option("--driver", options_.driver,
                     "Start in this function, and watch its first call of the entry function")
        ->option_text("NAME")
        ->needs(ltl)
        ->excludes(precondition, samples);
    command_->add_option("--domain", options_.domain, "Fold heaps in this way only (default: both take turns)")
        ->check(CLI::IsMember({"forest", "grammar"}))
        ->option_text("forest|grammar");
    command_->add_option("--root", options_.root, "The directory that the paths in Attestor's settings are relative to")
        ->option_text("DIR");
    command_->add_option("--rules", options_.rules, "Whose rules of C hold (default: c; sv-comp for its own files)")
        ->check(CLI::IsMember({"c", "sv-comp"}))
        ->option_text("c|sv-comp");
    CLI::Option* may_fail =
        command_->add_flag("--malloc-may-fail", options_.malloc_may_fail, "Let every allocation return NULL too");
    command_->add_flag("--malloc-never-fails", options_.malloc_never_fails, "Assume that there is always enough memory")
        ->excludes(may_fail);
    command_->add_option("--harness", options_.harness, "Write a C file with which a faulty run happens natively")
        ->option_text("OUT");
    command_->add_option("--invariants", options_.invariants, "Write the loop invariants of a proof as a .sl file")
        ->option_text("OUT");
    command_->add_option("--dot", options_.dot, "Draw the loop invariants for Graphviz, into this file")
        ->option_text("OUT");
    command_->add_flag("--trace", options_.trace,
                       "Print each abstraction that is tried to stderr; twice, each abstract state too");
    command_->add_option("--audit", options_.audit, "Test the invariants of a proof against so many random runs")
        ->option_text("RUNS");
    command_->add_flag("--print-ir", options_.print_ir, "Print the program as Cairn reads it, and analyse nothing");
    declare_html();
    declare_sarif();
  }

 private:
  CLI::App* command_;
  Options& options_;
  std::vector<std::string>* after_dashes_ = nullptr;
};

struct CommandRow {
  const char* name;
  const char* summary;
  const char* example;
  void (Declarations::*declare)();
};

constexpr std::array<CommandRow, 11> kCommands = {{
    {"check", "Are these definitions robust? Does some, or every, unfolding have a property?",
     "check lists.sl --pred lseg --every acyclic", &Declarations::declare_check},
    {"refine", "Write definitions with exactly the unfoldings that have a property",
     "refine lists.sl --prop 'cells(0 mod 2)'", &Declarations::declare_refine},
    {"solve", "Decide satisfiability and entailment", "solve problem.smt2", &Declarations::declare_solve},
    {"certify", "Is this certificate a proof of this problem?", "certify problem.smt2 problem.proof",
     &Declarations::declare_certify},
    {"convert", "Write the same definitions in another format", "convert tree.sid --to smt2",
     &Declarations::declare_convert},
    {"match", "Does a concrete heap satisfy a formula?", "match lists.sl heap.json --formula 'sll(head)'",
     &Declarations::declare_match},
    {"run", "Run a C program, check its shape assertions, and record its heaps", "run list.c --record heaps -- 10",
     &Declarations::declare_run},
    {"infer", "Which predicates describe these heaps, or those of this program?", "infer list.c -o list.sl -- 10",
     &Declarations::declare_infer},
    {"analyze", "Is this C or Java program safe, ending or temporally correct, for every input?",
     "analyze list.c --property memsafety -- -Iinclude", &Declarations::declare_analyze},
    {"verify", "Does this Viper program meet its contracts?", "verify list.vpr --counterexample",
     &Declarations::declare_verify},
    {"lsp", "Serve an editor: check Viper programs and .sl files as they are typed", "lsp --timeout 30",
     &Declarations::declare_lsp},
}};

std::vector<std::string>* declare(const CommandRow& row, CLI::App* command, Options& options) {
  Declarations declarations(command, options);
  (declarations.*row.declare)();
  declarations.declare_common();
  return declarations.after_dashes();
}

}  // namespace

UsedCommand declare_commands(CLI::App& app, std::string_view name, Options& options) {
  UsedCommand used;
  for (const CommandRow& row : kCommands) {
    CLI::App* command = app.add_subcommand(row.name, row.summary);
    if (row.name != name) continue;
    command->footer(std::string("Example: cairn ") + row.example);
    used = {command, declare(row, command, options)};
  }
  return used;
}

std::vector<CommandUsage> usage_of_commands() {
  std::vector<CommandUsage> commands;
  for (const CommandRow& row : kCommands) {
    CLI::App command;
    Options unused;
    CommandUsage& usage = commands.emplace_back(CommandUsage{row.name, row.summary, row.example});
    usage.takes_dashes = declare(row, &command, unused) != nullptr;
    for (const CLI::Option* option : command.get_options()) {
      const bool repeats = option->get_expected_max() > 1;
      if (option->get_positional()) {
        usage.operands.push_back({{}, option->get_name(), option->get_description(), repeats});
        continue;
      }
      ArgumentUsage& flag =
          usage.options.emplace_back(ArgumentUsage{{}, option->get_option_text(), option->get_description(), repeats});
      for (const std::string& name : option->get_snames()) flag.names.push_back("-" + name);
      for (const std::string& name : option->get_lnames()) flag.names.push_back("--" + name);
    }
  }
  return commands;
}

}  // namespace cairn::cli
