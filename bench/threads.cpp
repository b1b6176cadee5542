// The figures for threads in docs/figures.md: whole processes, with the compiler.
#include "measuring.hpp"

namespace cairn::harness {
namespace {

void analyze_threads(benchmark::State& state, const std::string& name, bool with_bug) {
  Arguments arguments{"analyze", source_path("examples/c/threads/" + name + ".c")};
  if (with_bug) arguments.insert(arguments.end(), {"--", "-DBUG"});
  while (state.KeepRunning()) {
    const Outcome outcome = Sandbox().cairn(arguments);
    if (!outcome.out.starts_with(with_bug ? "false" : "true")) state.SkipWithError((outcome.out + outcome.err).c_str());
    state.SetIterationTime(outcome.seconds);
  }
}

bool register_threads() {
  for (const std::string name : {"locked_set", "treiber_stack", "worker_pool"}) {
    for (const bool with_bug : {false, true})
      benchmark::RegisterBenchmark(("analyze_threads/" + name + (with_bug ? "/refuted" : "/proved")).c_str(),
                                   analyze_threads, name, with_bug)
          ->Apply(timed)
          ->Iterations(3);
  }
  return true;
}

const bool kThreadsRegistered = register_threads();

}  // namespace
}  // namespace cairn::harness
