// The figures of docs/viper.md: whole `cairn verify` processes, each at its full size and at a tenth of it, and
// edits under `cairn lsp`.
#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include "harness/editor.hpp"

namespace cairn::harness {
namespace {

std::string repeated(int64_t times, std::string_view line) {
  std::string text;
  for (int64_t i = 0; i < times; ++i) text += fmt::format(fmt::runtime(line), i);
  return text;
}

std::string with_arrays(const std::string& members) {
  return fmt::format("import \"{}\"\n{}", source_path("examples/viper/arrays.vpr"), members);
}

/// The callee keeps the first slot of each array, and the caller shows that.
std::string arrays_passed_along(int64_t arrays) {
  const std::string formals = repeated(arrays, "a{}: Array, ") + "n: Int";
  const std::string contract = "requires n > 0\n" + repeated(arrays, "requires owns(a{0}, 0, n, write)\n") +
                               repeated(arrays, "ensures owns(a{0}, 0, n, write) && at(a{0}, 0) == old(at(a{0}, 0))\n");
  return with_arrays(fmt::format("method callee({0})\n{1}method caller({0})\n{1}{{ callee({2}n) }}\n", formals,
                                 contract, repeated(arrays, "a{}, ")));
}

std::string writes_to_one_array(int64_t writes) {
  return with_arrays(fmt::format(
      "method fill(a: Array)\nrequires length(a) >= {0} && owns(a, 0, length(a), write)\n"
      "ensures owns(a, 0, length(a), write) && forall k: Int :: 0 <= k < {0} ==> at(a, k) == k\n{{\n{1}}}\n",
      writes, repeated(writes, "at(a, {0}) := {0}\n")));
}

std::string conditionals_in_a_row(int64_t conditionals) {
  return fmt::format(
      "field count: Int\nmethod tally({1}x: Ref) returns (most: Int)\nrequires acc(x.count)\n"
      "ensures acc(x.count) && old(x.count) <= x.count <= old(x.count) + {0} && most >= v0\n{{\n{2}}}\n",
      conditionals, repeated(conditionals, "v{}: Int, "),
      repeated(conditionals, "if (v{0} > most) {{ most := v{0}; x.count := x.count + 1 }}\n"));
}

std::string lines_to_check(int64_t lines) {
  return with_arrays(repeated(lines / 10,
                              "method m{}(a: Array, s: Seq[Int], i: Int) returns (r: Int)\n"
                              "  requires 0 <= i < |s| && |s| == length(a) && owns(a, 0, length(a), 1/2)\n"
                              "  ensures owns(a, 0, length(a), 1/2) && r >= s[i]\n"
                              "{{\n  var t: Int := at(a, i) * 2 + |s[i..]|\n  r := s[i]\n"
                              "  while (r < t) invariant r >= s[i] {{\n    r := r + (t % 2 == 0 ? 1 : 2)\n  }}\n}}\n"));
}

/// What front ends make of a dynamic language: an order of types, and boxed numbers behind functions with contracts.
std::string boxed_numbers(int64_t methods) {
  return R"(domain Type {
  function below(a: Type, b: Type): Bool  function type_of(r: Ref): Type  unique function object(): Type  unique function int(): Type
  axiom { forall a: Type, b: Type, c: Type :: {below(a, b), below(b, c)} below(a, b) && below(b, c) ==> below(a, c) }
  axiom { forall a: Type, b: Type :: {below(a, b)} below(a, b) && a != b ==> !below(b, a) }
  axiom { below(int(), object()) }
)" + repeated(30, "unique function class{0}(): Type axiom {{ below(class{0}(), object()) }}\n") +
         R"(}
function box(n: Int): Ref ensures type_of(result) == int() && below(type_of(result), int()) && unbox(result) == n
function unbox(r: Ref): Int requires below(type_of(r), int())
)" +
         repeated(methods,
                  "method m{0}(a: Ref) returns (r: Ref) requires below(type_of(a), int())\n"
                  "ensures below(type_of(r), object()) && below(type_of(r), int()) && unbox(r) >= {0}\n"
                  "{{ if (unbox(a) > {0}) {{ r := a }} else {{ r := box({0}) }} }}\n");
}

double milliseconds_of_children() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return 1e3 * static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
}

void viper(benchmark::State& state, std::string (*make)(int64_t), const char* flag) {
  const Sandbox sandbox;
  sandbox.write("program.vpr", make(state.range(0)));
  const double before = milliseconds_of_children();
  while (state.KeepRunning()) {
    const Outcome outcome = sandbox.cairn({"verify", "program.vpr", flag});
    if (outcome.status != 0) state.SkipWithError((outcome.out + outcome.err).c_str());
    state.SetIterationTime(outcome.seconds);
  }
  state.counters["cpu_ms"] = {milliseconds_of_children() - before, benchmark::Counter::kAvgIterations};
}

/// From sending a text in which one of 300 methods has a new fault, to the end of its check.
void edit_in_3000_lines(benchmark::State& state) {
  const std::string uri = "file:///program.vpr";
  const std::string text = lines_to_check(3000);
  Editor editor;
  if (editor.check(uri, text).verdict != "true") state.SkipWithError("the program does not verify");
  const size_t middle = text.find("  r := s[i]", text.size() / 2);
  for (int edit = 0; state.KeepRunning(); ++edit) {
    const Editor::Check check =
        editor.check(uri, std::string(text).insert(middle, fmt::format("  assert t != {}\n", 2 * edit)));
    if (check.verdict != "false" || check.checked != 1) state.SkipWithError("the edit was not what was checked");
  }
}

template <int64_t kSize>
void at_size_and_a_tenth(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(kSize / 10)->Arg(kSize)->UseManualTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(viper, arrays, arrays_passed_along, "--json")->Apply(at_size_and_a_tenth<30>);
BENCHMARK_CAPTURE(viper, writes, writes_to_one_array, "--json")->Apply(at_size_and_a_tenth<200>);
BENCHMARK_CAPTURE(viper, conditionals, conditionals_in_a_row, "--json")->Apply(at_size_and_a_tenth<40>);
BENCHMARK_CAPTURE(viper, boxes, boxed_numbers, "--json")->Apply(at_size_and_a_tenth<500>);
BENCHMARK(edit_in_3000_lines)->Name("viper/edit")->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(viper, lines, lines_to_check, "--parseOnly")->Apply(at_size_and_a_tenth<10'000>);

}  // namespace
}  // namespace cairn::harness
