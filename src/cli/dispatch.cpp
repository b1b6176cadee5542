#include "cli/dispatch.hpp"

#include <cstdio>
#include <map>

#include "cli/commands.hpp"

namespace cairn::cli {

int run(int argc, const char* const* argv) {
  const std::variant<Options, int> parsed = parse_options(argc, argv);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  const auto& options = std::get<Options>(parsed);
  try {
    if (options.command == "run") return run_program(options);
    if (options.command == "infer") return run_inputs(options, [] { return infer_predicates; });
    if (options.command == "match") {
      // Faulty definitions are reported once, and not for each heap.
      Results loading(options, options.definitions, true);
      std::function<Handler()> make_handler;
      report::Report failure = loading.ask([&](Budget& budget) {
        make_handler = prepare_match(options, budget);
        return report::Report();
      });
      if (make_handler) return run_inputs(options, make_handler);
      loading.add(std::move(failure));
      return static_cast<int>(loading.status());
    }
    const std::map<std::string, Handler> handlers{
        {"analyze", analyze},           {"check", check},  {"refine", refine}, {"convert", convert}, {"solve", solve},
        {"certify", check_certificate}, {"verify", verify}};
    return run_inputs(options, [&] { return handlers.at(options.command); });
  } catch (const InputError& error) {
    std::fputs(render(error.diagnostic()).c_str(), stderr);
    return static_cast<int>(report::Status::bad_input);
  }
}

}  // namespace cairn::cli
