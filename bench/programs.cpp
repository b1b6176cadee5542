// The figures for programs in docs/figures.md. Each is the time of the analysis alone, without the compiler.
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

/// Ten functions of about 50 lines for each of so many lists with a length and a buffer in each cell, and their driver.
std::string generated_module(int64_t structures) {
  std::string text = "#include <stdlib.h>\n#include <string.h>\nint __VERIFIER_nondet_int(void);\n";
  std::string driver = "int main(void) {\n";
  std::string padding;
  for (int line = 0; line < 42; ++line) padding += fmt::format("  mix = mix * {}u + {}u;\n", 2 * line + 3, line);
  for (int64_t number = 0; number < structures; ++number) {
    text += fmt::format(R"c(struct node{0} {{ struct node{0} *next; int key; char *name; }};
struct list{0} {{ struct node{0} *first; size_t length; unsigned mix; }};
static void stir{0}(struct list{0} *list) {{
  unsigned mix = list->mix;
{1}  list->mix = mix;
}}
)c",
                        number, padding);
    const std::initializer_list<std::pair<const char*, const char*>> functions = {
        {"push",
         "struct node{0} *n = malloc(sizeof *n);\n  if (!n) return;\n  *n = (struct node{0}){{list->first, key, 0}};\n "
         " list->first = n;\n  list->length++;"},
        {"pop",
         "struct node{0} *n = list->first;\n  if (!n) return;\n  list->first = n->next;\n  free(n->name);\n  "
         "free(n);\n  list->length--;"},
        {"find", "for (struct node{0} *n = list->first; n; n = n->next)\n    if (n->key == key) mix++;"},
        {"append",
         "struct node{0} **at = &list->first;\n  while (*at) at = &(*at)->next;\n  if ((*at = calloc(1, sizeof **at))) "
         "list->length++;"},
        {"reverse",
         "struct node{0} *done = 0;\n  for (struct node{0} *n; (n = list->first); done = n) {{\n    list->first = "
         "n->next;\n    n->next = done;\n  }}\n  list->first = done;"},
        {"name",
         "if (!list->first || key < 1 || key > 99) return;\n  free(list->first->name);\n  list->first->name = "
         "calloc(key, 1);"},
        {"count",
         "size_t count = 0;\n  for (struct node{0} *n = list->first; n; n = n->next) count++;\n  list->length = "
         "count;"},
        {"clear", "while (list->first) pop{0}(list, key);"},
        {"exercise",
         "while (__VERIFIER_nondet_int()) {{\n    key = __VERIFIER_nondet_int();\n    switch (__VERIFIER_nondet_int()) "
         "{{\n      case 0: push{0}(list, key); break;\n"
         "      case 1: pop{0}(list, key); break;\n      case 2: find{0}(list, key); break;\n      case 3: "
         "append{0}(list, key); break;\n"
         "      case 4: reverse{0}(list, key); break;\n      case 5: name{0}(list, key); break;\n      default: "
         "count{0}(list, key); stir{0}(list);\n    }}\n  }}"}};
    for (const auto& [name, body] : functions)
      text += fmt::format(
          "static void {}{}(struct list{} *list, int key) {{\n  unsigned mix = list->mix;\n{}  {}\n  list->mix = "
          "mix;\n}}\n",
          name, number, number, padding, fmt::format(fmt::runtime(body), number));
    driver += fmt::format("  struct list{0} list{0} = {{0}};\n  exercise{0}(&list{0}, 0);\n", number);
  }
  for (int64_t number = 0; number < structures; ++number) driver += fmt::format("  clear{0}(&list{0}, 0);\n", number);
  return text + driver + "}\n";
}

void large_module(benchmark::State& state) {
  const Sandbox sandbox;
  const std::string text = generated_module(state.range(0));
  sandbox.write("module.c", text);
  state.counters["lines"] = static_cast<double>(std::ranges::count(text, '\n'));
  measure_analysis(state, sandbox, {"module.c"});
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
BENCHMARK(large_module)->Arg(2)->Arg(20)->UseManualTime()->Unit(benchmark::kSecond)->Iterations(1);

}  // namespace
}  // namespace cairn::harness
