#include "cli/dispatch.hpp"

#include <map>

#include "cli/commands.hpp"
#include "cli/interruption.hpp"
#include "cli/terminal.hpp"

namespace cairn::cli {

namespace {

/// Faulty definitions are reported once, and not for each heap.
int match_heaps(Options options) {
  std::function<Handler()> make_handler;
  const report::Report failure = Results(options, options.definitions, true).ask([&](Budget& budget) {
    make_handler = prepare_match(options, budget);
    return report::Report();
  });
  if (make_handler) return run_inputs(options, make_handler);
  options.inputs = {options.definitions};
  return run_inputs(options, [&] { return [&](Results& results) { results.add(failure); }; });
}

int run_command(Options options) {
  if (options.command == "run") return run_program(options);
  if (options.command == "match") return match_heaps(std::move(options));
  const std::map<std::string, Handler> handlers{
      {"analyze", analyze}, {"check", check},   {"refine", refine},          {"convert", convert},
      {"solve", solve},     {"verify", verify}, {"infer", infer_predicates}, {"certify", check_certificate}};
  return run_inputs(options, [&] { return handlers.at(options.command); });
}

int status_of_run(int argc, const char* const* argv) {
  const std::atomic<bool>* cancelled = catch_signals();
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
