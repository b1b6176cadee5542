#include "cli/dispatch.hpp"

#include <unistd.h>

#include <map>

#include "cli/commands.hpp"
#include "cli/interruption.hpp"
#include "cli/terminal.hpp"
#include "frontend/build/build.hpp"
#include "lsp/server.hpp"
#include "support/files_read.hpp"
#include "support/memory_limit.hpp"

namespace cairn::cli {

namespace {

/// Faulty definitions are reported once, and not for each heap.
int match_heaps(const Options& options) {
  std::function<Handler()> make_handler;
  Session session(options);
  session.run({options.definitions}, [&] {
    return [&](Results& results) {
      results.prepare([&](Budget& budget) { make_handler = prepare_match(options, budget); });
    };
  });
  if (make_handler) session.run(options.inputs, make_handler);
  return session.finish();
}

int run_command(Options options) {
  if (options.command == "run") return run_program(options);
  // `run` has none, since the memory is that of the user's program.
  if (options.limits.megabytes == 0) options.limits.megabytes = default_megabytes();
  if (options.command == "lsp") return lsp::serve(STDIN_FILENO, STDOUT_FILENO, options.viper, options.limits);
  if (options.command == "match") return match_heaps(options);
  if (options.command == "analyze" && std::ranges::any_of(options.sources, frontend::names_build))
    return analyze_build(std::move(options));
  const std::map<std::string, Handler> handlers{
      {"analyze", analyze}, {"check", check},   {"refine", refine},          {"convert", convert},
      {"solve", solve},     {"verify", verify}, {"infer", infer_predicates}, {"certify", check_certificate}};
  return run_inputs(options, [&] { return handlers.at(options.command); });
}

int status_of_run(int argc, const char* const* argv) {
  const std::atomic<bool>* cancelled = catch_signals();
  start_protecting_files_read();
  try {
    std::variant<Options, int> parsed = parse_options(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    std::get<Options>(parsed).limits.cancelled = cancelled;
    return run_command(std::move(std::get<Options>(parsed)));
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

int run(int argc, const char* const* argv) {
  const int status = status_of_run(argc, argv);
  end_if_signalled();
  return status;
}

}  // namespace cairn::cli
