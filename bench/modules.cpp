// The figures for contracts in docs/figures.md: whole processes, with the compiler.
#include "measuring.hpp"

namespace cairn::harness {
namespace {

void analyze_module(benchmark::State& state, bool is_cached) {
  const Sandbox sandbox;
  Arguments arguments{"analyze", source_path("examples/project/src/stack.c")};
  arguments.insert(arguments.end(),
                   {is_cached ? "--cache=cache" : "--no-cache", "--", "-I" + source_path("examples/project/include")});
  sandbox.cairn(arguments);
  measure(state, sandbox, arguments);
}

BENCHMARK_CAPTURE(analyze_module, first, false)->Apply(timed);
BENCHMARK_CAPTURE(analyze_module, again, true)->Apply(timed);

}  // namespace
}  // namespace cairn::harness
