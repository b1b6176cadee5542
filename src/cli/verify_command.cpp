#include <algorithm>

#include "cli/commands.hpp"
#include "report/verification.hpp"

namespace cairn::cli {

void verify(Results& results) {
  const Options& options = results.options();
  viper::Settings settings = options.viper;
  // Threads that the inputs leave over go to their members.
  settings.threads = std::max(settings.threads, options.jobs / static_cast<unsigned>(options.inputs.size()));
  results.add(results.ask([&](Budget& budget) {
    const Source source = Source::read(results.input(), budget);
    return report::of_verification(source, viper::verify(source, settings, budget), results.style());
  }));
}

}  // namespace cairn::cli
