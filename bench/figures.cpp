// The figures of docs/figures.md. Each is the wall-clock time of a whole `cairn` process, files included.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>

#include "harness/families.hpp"
#include "measuring.hpp"

namespace cairn::harness {
namespace {

constexpr uint32_t kLargeHeap = 1'000'000;
constexpr int kRunsOnLargeHeap = 5;

void small_check(benchmark::State& state) {
  measure(state, Sandbox(), {"check", source_path("examples/tree.sid"), "--every", "acyclic"});
}

void solve_counter(benchmark::State& state, Successor successor) {
  const Sandbox sandbox;
  sandbox.write("counter.sl", binary_counter(state.range(0), successor));
  measure(state, sandbox, {"solve", "counter.sl"});
}

void match_large(benchmark::State& state, const char* library, std::string (*make)(uint32_t, HeapFormat),
                 HeapFormat format) {
  const Sandbox sandbox;
  sandbox.write("large", make(kLargeHeap, format));
  sandbox.write("tenth", make(kLargeHeap / 10, format));
  const auto run = [&](const char* heap) {
    return seconds_to_succeed(state, sandbox, {"match", source_path(library), heap});
  };
  // The two sizes take turns, and each counts with its best time, because other work on the machine only adds to both.
  double large = HUGE_VAL;
  double tenth = HUGE_VAL;
  for (int round = 0; round < kRunsOnLargeHeap; ++round) {
    large = std::min(large, run("large"));
    tenth = std::min(tenth, run("tenth"));
  }
  while (state.KeepRunning()) state.SetIterationTime(large);
  state.counters["times_100k"] = large / tenth;
  state.counters["peak_MB"] = peak_megabytes(sandbox, {"match", source_path(library), "large"});
}

void match_any_heap(benchmark::State& state) {
  const Sandbox sandbox;
  sandbox.write("anything.defs", any_heap_definitions());
  sandbox.write("heap.mdl", binary_tree(state.range(0), HeapFormat::mdl));
  measure(state, sandbox, {"match", "anything.defs", "heap.mdl"});
}

void match_counter(benchmark::State& state) {
  const Sandbox sandbox;
  sandbox.write("counter.sl", binary_counter(state.range(0), Successor::recursive));
  sandbox.write("heap.mdl", binary_counter_heap(state.range(0)));
  measure(state, sandbox, {"match", "counter.sl", "heap.mdl"});
}

void solve_entailments(benchmark::State& state) {
  measure(state, Sandbox(), {"solve", source_path("examples/entailments.sl")});
}

/// Segments from x0 to x1, from x1 to x2 and so on. `ends` goes on from the last variable.
void solve_chain(benchmark::State& state, const char* segment, const char* ends) {
  std::string left;
  for (int64_t i = 0; i < state.range(0); ++i) {
    left += std::string(segment) + "(x" + std::to_string(i) + ", x" + std::to_string(i + 1) + ") * ";
  }
  const Sandbox sandbox;
  sandbox.write("chain.sl",
                "import <lists>; import <trees>; prove " + left + "x" + std::to_string(state.range(0)) + ends);
  measure(state, sandbox, {"solve", "chain.sl"});
}

BENCHMARK(small_check)->Apply(timed);
BENCHMARK_CAPTURE(solve_counter, recursive, Successor::recursive)->Arg(8)->Arg(16)->Arg(20)->Apply(timed);
BENCHMARK_CAPTURE(solve_counter, circuit, Successor::circuit)->Arg(8)->Arg(16)->Arg(20)->Apply(timed);
BENCHMARK_CAPTURE(match_large, dll_json, "library/dlists.sl", doubly_linked_list, HeapFormat::json)->Apply(timed_once);
BENCHMARK_CAPTURE(match_large, dll_mdl, "library/dlists.sl", doubly_linked_list, HeapFormat::mdl)->Apply(timed_once);
BENCHMARK_CAPTURE(match_large, tree_json, "library/trees.sl", binary_tree, HeapFormat::json)->Apply(timed_once);
BENCHMARK_CAPTURE(match_large, tree_mdl, "library/trees.sl", binary_tree, HeapFormat::mdl)->Apply(timed_once);
BENCHMARK(solve_entailments)->Apply(timed);
BENCHMARK_CAPTURE(solve_chain, lists, "lseg", " == nil |- lseg(x0, nil);")->Arg(10)->Arg(100)->Apply(timed);
BENCHMARK_CAPTURE(solve_chain, trees, "tree_segment", " == nil |- tree(x0);")->Arg(10)->Apply(timed);
BENCHMARK(match_any_heap)->Arg(1000)->Apply(timed);
BENCHMARK(match_counter)->Arg(8)->Apply(timed);

}  // namespace
}  // namespace cairn::harness
