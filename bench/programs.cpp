// The figures of docs/analyze.md and docs/temporal.md. Each is the time of the analysis alone, without the compiler.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <array>
#include <fstream>

#include "harness/program.hpp"

namespace cairn::harness {
namespace {

void measure_analysis(benchmark::State& state, const Sandbox& sandbox, Arguments arguments) {
  arguments.insert(arguments.begin(), {"analyze", "--json", "--stats"});
  while (state.KeepRunning()) {
    const Outcome outcome = sandbox.cairn(arguments);
    if (outcome.status != 0) {
      state.SkipWithError((outcome.out + outcome.err).c_str());
      break;
    }
    state.SetIterationTime(std::stod(outcome.json("/analysis/seconds")));
    state.counters["states"] = std::stod(outcome.json("/analysis/states"));
    state.counters["MB"] = std::stod(outcome.json("/stats/megabytes"));
  }
}

/// A walk round and round a list, under three counters that index an array and so stay exact.
void many_states(benchmark::State& state) {
  const Sandbox sandbox;
  sandbox.write("many.c", "#include \"" + source_path("examples/ltl/shapes.h") + "\"" + R"c(
static const char stay[256];
void walk(struct item *x) {
  struct item *y = x;
  for (int i = 0; i < ROUNDS; i++)
    for (int j = 0; j < 100; j++)
      for (int k = 0; k < 100; k++)
        if (!(stay[i] | stay[j] | stay[k])) y = y ? y->next : x;
})c");
  measure_analysis(state, sandbox,
                   {"many.c", "--entry", "walk", "--defs", source_path("examples/ltl/shapes.sl"), "--pre", "list(x)",
                    "--ltl", "G (y != null -> reaches(x, y))", "--", fmt::format("-DROUNDS={}", state.range(0))});
}

bool register_programs() {
  const auto add = [](const std::string& name, const Arguments& arguments) {
    benchmark::RegisterBenchmark(
        name.c_str(), [arguments](benchmark::State& state) { measure_analysis(state, Sandbox(), arguments); })
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond)
        ->Iterations(3);
  };
  for (const std::string name : {"queue", "intrusive_list", "remove", "hash_table", "lru_cache", "search_tree",
                                 "parent_tree", "recursion", "skip_list"})
    add("analyze_safety/" + name, {source_path("examples/c/" + name + ".c")});
  std::ifstream table(source_path("examples/ltl/formulas.tsv"));
  std::array<std::string, 5> row;
  for (int number = 0; table.peek() != EOF; ++number) {
    for (std::string& cell : row) std::getline(table, cell, &cell == &row.back() ? '\n' : '\t');
    if (number == 0) continue;
    add(fmt::format("analyze_ltl/{}/{}", number, row[1]),
        {source_path("examples/ltl/" + row[0]), "--entry", row[1], "--defs", source_path("examples/ltl/shapes.sl"),
         "--pre", row[2], "--ltl", row[4]});
  }
  return true;
}

const bool kProgramsRegistered = register_programs();
BENCHMARK(many_states)->Arg(3)->Arg(25)->UseManualTime()->Unit(benchmark::kSecond)->Iterations(1);

}  // namespace
}  // namespace cairn::harness
