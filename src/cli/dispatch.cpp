#include "cli/dispatch.hpp"

#include <array>

#include "cli/commands.hpp"
#include "cli/options/parser.hpp"
#include "cli/session/session.hpp"
#include "cli/session/terminal.hpp"
#include "support/system/files_read.hpp"
#include "support/system/memory_limit.hpp"

namespace cairn::cli {

namespace {

constexpr auto kCommands = std::to_array<CommandRow>({
    {"check", "Are these definitions robust? Does some, or every, unfolding have a property?",
     "check lists.sl --pred lseg --every acyclic", check_command},
    {"refine", "Write definitions with exactly the unfoldings that have a property",
     "refine lists.sl --prop 'cells(0 mod 2)'", refine_command},
    {"solve", "Decide satisfiability and entailment", "solve problem.smt2", solve_command},
    {"certify", "Is this certificate a proof of this problem?", "certify problem.smt2 problem.proof", certify_command},
    {"convert", "Write the same definitions in another format", "convert tree.sid --to smt2", convert_command},
    {"match", "Does a concrete heap satisfy a formula?", "match lists.sl heap.json --formula 'sll(head)'",
     match_command},
    {"run", "Run a C program, check its shape assertions, and record its heaps", "run list.c --record heaps -- 10",
     run_command},
    {"infer", "Which predicates describe these heaps, or those of this program?", "infer list.c -o list.sl -- 10",
     infer_command},
    {"analyze", "Is this C or Java program safe, ending or temporally correct, for every input?",
     "analyze list.c --property memsafety -- -Iinclude", analyze_command},
    {"verify", "Does this Viper program meet its contracts?", "verify list.vpr --counterexample", verify_command},
    {"lsp", "Serve an editor: check Viper programs and .sl files as they are typed", "lsp --timeout 30", lsp_command},
});

int status_of_run(int argc, const char* const* argv) {
  const std::atomic<bool>* cancelled = catch_signals();
  start_protecting_files_read();
  try {
    Parser parser(kCommands, argc > 1 ? argv[1] : "");
    if (const std::optional<int> status = parser.parse({argv, argv + argc})) return *status;
    Limits& limits = parser.options().limits;
    limits.cancelled = cancelled;
    // `run` has no limit by default, since the memory is that of the user's program.
    if (limits.megabytes == 0 && parser.options().command != "run") limits.megabytes = default_megabytes();
    return parser.run();
  } catch (const Cancelled&) {
    return static_cast<int>(report::Status::unknown);
  } catch (const InputError& error) {
    print_messages(render(error.diagnostic()));
  } catch (const LostOutput& lost) {
    print_messages(render({.message = "cannot write to standard output: " + lost.cause.message()}));
  }
  return static_cast<int>(report::Status::bad_input);
}

}  // namespace

std::vector<CommandUsage> usage_of_commands() {
  std::vector<CommandUsage> usages;
  usages.reserve(kCommands.size());
  for (const CommandRow& row : kCommands) usages.push_back(Parser(kCommands, row.name).usage());
  return usages;
}

int run(int argc, const char* const* argv) {
  const int status = status_of_run(argc, argv);
  end_if_signalled();
  return status;
}

}  // namespace cairn::cli
