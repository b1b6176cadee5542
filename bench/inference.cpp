// The figures of docs/infer.md and docs/run.md.
#include <fmt/core.h>

#include <sstream>

#include "harness/families.hpp"
#include "measuring.hpp"

namespace cairn::harness {
namespace {

constexpr uint32_t kMillion = 1'000'000;

/// A list whose cells each own a list of `inner` cells. Without any, they have no field for it.
std::string list_of_lists(uint32_t outer, uint32_t inner) {
  std::string cells;
  for (uint32_t index = 0; index < outer * (inner + 1); ++index) {
    const uint32_t step = index % (inner + 1) == 0 ? inner + 1 : 1;
    const bool is_last = step == 1 && inner > 0 ? index % (inner + 1) == inner : index + step == outer * (inner + 1);
    const uint32_t next = is_last ? 0 : index + step + 1;
    cells += fmt::format("{}{:#x} |-> ", index == 0 ? "" : ", ", index + 1);
    cells += step > 1 ? fmt::format("outer({:#x}, {:#x})", next, index + 2) : fmt::format("node({:#x})", next);
  }
  return "([x |-> 0x1], [" + cells + "])";
}

void infer_from(benchmark::State& state, const std::string& heap) {
  const Sandbox sandbox;
  sandbox.write("heap", heap);
  measure(state, sandbox, {"infer", "heap"});
}

void infer_lists(benchmark::State& state) { infer_from(state, list_of_lists(state.range(0), state.range(1))); }

void infer_large(benchmark::State& state, std::string (*make)(uint32_t, HeapFormat), HeapFormat format) {
  infer_from(state, make(kMillion, format));
}

void assert_live_list(benchmark::State& state, bool shuffled) {
  Arguments arguments{"run", "--cflag=-O2", source_path("bench/live_list.c"), "--", std::to_string(kMillion)};
  if (shuffled) arguments.emplace_back("shuffled");
  const Outcome outcome = Sandbox().cairn(arguments);
  double by_hand = 0;
  double asserted = 0;
  if (!(std::istringstream(outcome.out) >> by_hand >> asserted)) return state.SkipWithError(outcome.err.c_str());
  while (state.KeepRunning()) state.SetIterationTime(asserted);
  state.counters["times_by_hand"] = asserted / by_hand;
}

BENCHMARK(infer_lists)->Args({200, 0})->Args({5, 4})->Apply(timed);
BENCHMARK_CAPTURE(infer_large, dll_json, doubly_linked_list, HeapFormat::json)->Apply(timed_once);
BENCHMARK_CAPTURE(infer_large, dll_mdl, doubly_linked_list, HeapFormat::mdl)->Apply(timed_once);
BENCHMARK_CAPTURE(infer_large, tree_json, binary_tree, HeapFormat::json)->Apply(timed_once);
BENCHMARK_CAPTURE(assert_live_list, in_order, false)->Apply(timed_once);
BENCHMARK_CAPTURE(assert_live_list, shuffled, true)->Apply(timed_once);

}  // namespace
}  // namespace cairn::harness
