// The figures for Boolean structure, wands and bi-abduction.
#include <fmt/core.h>

#include "measuring.hpp"

namespace cairn::harness {
namespace {

void solve_text(benchmark::State& state, const std::string& text) {
  const Sandbox sandbox;
  sandbox.write("problem.sl", text);
  measure(state, sandbox, {"solve", "problem.sl"});
}

/// The weakest precondition of reversing a list of n cells has a wand for each store, one inside the other.
void solve_stores(benchmark::State& state) {
  std::string given = "emp";
  std::string wanted = "emp";
  const int64_t last = state.range(0);
  const auto name = [&](int64_t number) { return number < 1 || number > last ? "nil" : fmt::format("x{}", number); };
  for (int64_t i = 1; i <= last; ++i) {
    given += fmt::format(" * {} |-> ({})", name(i), name(i + 1));
    wanted += fmt::format(" * {} |-> ({})", name(i), name(i - 1));
  }
  for (int64_t i = last; i >= 1; --i)
    wanted = fmt::format("{0} |-> (_) * ({0} |-> ({1}) -* {2})", name(i), name(i - 1), wanted);
  solve_text(state, fmt::format("prove {} |- {};", given, wanted));
}

/// Each of n lists is in one of two states.
void solve_choices(benchmark::State& state) {
  std::string given = "emp";
  std::string wanted = "emp";
  for (int64_t i = 0; i < state.range(0); ++i) {
    given += fmt::format(" * (lseg(x{0}, y{0}) * sll(y{0}) or x{0} |-> sll_node{{nil}})", i);
    wanted += fmt::format(" * sll(x{})", i);
  }
  solve_text(state, fmt::format("import <lists>; prove {} |- {};", given, wanted));
}

/// A chain of n segments lacks its end.
void abduce_end(benchmark::State& state) {
  std::string given = "emp";
  for (int64_t i = 0; i < state.range(0); ++i) given += fmt::format(" * lseg(x{}, x{})", i, i + 1);
  solve_text(state, fmt::format("import <lists>; abduce {} |- sll(x0);", given));
}

BENCHMARK(solve_stores)->Arg(10)->Arg(100)->Apply(timed);
BENCHMARK(solve_choices)->Arg(10)->Arg(100)->Apply(timed);
BENCHMARK(abduce_end)->Arg(5)->Apply(timed);

}  // namespace
}  // namespace cairn::harness
