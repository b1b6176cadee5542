// The figures of docs/figures.md on runs: the speed of the interpreter beside Valgrind's, and programs from Csmith.
#include <fmt/core.h>

#include "harness/c_runs.hpp"
#include "measuring.hpp"
#include "search/script.hpp"

namespace cairn::harness {
namespace {

constexpr const char* kSieve = R"c(static char composite[10000000];
int main(void) {
  for (long i = 2; i < 10000000; i++)
    if (!composite[i])
      for (long j = 2 * i; j < 10000000; j += i) composite[j] = 1;
})c";

constexpr const char* kTree = R"c(#include <stdlib.h>
struct tree { struct tree *left, *right; unsigned key; };
static struct tree *insert(struct tree *t, unsigned key) {
  if (!t) { t = calloc(1, sizeof *t); t->key = key; }
  else if (key < t->key) t->left = insert(t->left, key);
  else t->right = insert(t->right, key);
  return t;
}
static void destroy(struct tree *t) { if (t) { destroy(t->left); destroy(t->right); free(t); } }
int main(void) {
  struct tree *root = NULL;
  for (unsigned i = 0; i < 200000; i++) root = insert(root, i * 2654435761U);
  destroy(root);
})c";

/// The time is that of `cairn analyze`, with its compiler. Valgrind gets a program that is already compiled.
void run_beside_valgrind(benchmark::State& state, const char* text) {
  const Sandbox sandbox;
  sandbox.write("p.c", text);
  sandbox.run({"gcc", "-g", "p.c", "-o", "p"});
  while (state.KeepRunning()) {
    const double seconds = seconds_to_succeed(state, sandbox, {"analyze", "--malloc-never-fails", "p.c"});
    const Outcome memcheck = sandbox.run({"valgrind", "--quiet", "--error-exitcode=1", "./p"});
    if (memcheck.status != 0) state.SkipWithError(memcheck.err.c_str());
    state.SetIterationTime(seconds);
    state.counters["memcheck_s"] = memcheck.seconds;
    state.counters["ratio"] = seconds / memcheck.seconds;
  }
}

/// Counts the verdicts on the first programs that end natively, and the runs that print another checksum.
void csmith(benchmark::State& state) {
  const Sandbox sandbox;
  const std::string headers = "-I/usr/include/csmith";
  while (state.KeepRunning()) {
    double seconds = 0;
    for (int64_t seed = 1, left = state.range(0); left > 0; ++seed) {
      if (sandbox.run({"csmith", "--no-argc", "--seed", std::to_string(seed), "--output", "p.c"}).status != 0 ||
          sandbox.run({"gcc", "-w", headers, "p.c", "-o", "p"}).status != 0)
        return state.SkipWithError("Csmith gives no program that compiles");
      const Outcome native = sandbox.run({"timeout", "0.5", "./p"});
      if (native.status != 0) continue;
      --left;
      const Outcome outcome = sandbox.cairn({"analyze", "--json", "--timeout", "20", "p.c", "--", headers});
      seconds += outcome.seconds;
      ++state.counters[outcome.json("/verdict")];
      if (outcome.status != 0) {
        fmt::print(stderr, "seed {}: {}{}\n", seed, outcome.json("/reason"), outcome.json("/message"));
        continue;
      }
      const Runnable runnable(sandbox.path("p.c"), {headers});
      machine::Interpreter machine(runnable.executable, search::scripted({}));
      Budget budget;
      machine.run(UINT64_MAX, budget);
      state.counters["other_checksum"] += machine.world().output() == native.out ? 0 : 1;
      if (machine.world().output() != native.out) fmt::print(stderr, "seed {}: another checksum\n", seed);
    }
    state.SetIterationTime(seconds);
  }
}

BENCHMARK_CAPTURE(run_beside_valgrind, sieve, kSieve)->Apply(timed_once);
BENCHMARK_CAPTURE(run_beside_valgrind, tree, kTree)->Apply(timed_once);
BENCHMARK(csmith)->Arg(20)->Arg(200)->Apply(timed_once);

}  // namespace
}  // namespace cairn::harness
