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

/// A walk along a list that sets flags on its way. Each set of flags is a state of its own.
void many_states(benchmark::State& state) {
  std::string flags;
  std::string flips;
  std::string sum = "0";
  for (int i = 0; i < state.range(0); ++i) {
    flags += fmt::format("  int f{} = 0;\n", i);
    flips += fmt::format("      case {0}: f{0} = 1; break;\n", i);
    sum += fmt::format(" | f{}", i);
  }
  const Sandbox sandbox;
  sandbox.write("flags.c", "#include \"" + source_path("examples/ltl/shapes.h") + "\"\nint walk(struct item *x) {\n" +
                               flags + "  for (struct item *y = x; y; y = y->next) {\n    switch (any()) {\n" + flips +
                               "    }\n  }\n  return " + sum + ";\n}\n");
  measure_analysis(state, sandbox,
                   {"flags.c", "--entry", "walk", "--defs", source_path("examples/ltl/shapes.sl"), "--pre", "list(x)",
                    "--ltl", "G (y != null -> reaches(x, y))"});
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
BENCHMARK(many_states)->Arg(15)->Arg(18)->UseManualTime()->Unit(benchmark::kSecond)->Iterations(1);

}  // namespace
}  // namespace cairn::harness
