// Times whole `cairn` processes.
#pragma once

#include <benchmark/benchmark.h>

#include "harness/program.hpp"

namespace cairn::harness {

/// Runs `cairn` through GNU time: a child of this process would count this process's memory as its own.
inline double peak_megabytes(const Sandbox& sandbox, Arguments arguments) {
  arguments.insert(arguments.begin(), {"time", "--format=%M", "--output=peak", program_path()});
  sandbox.run(arguments);
  return std::stod(sandbox.read("peak")) / 1024;
}

/// The time of a wrong answer means nothing.
inline double seconds_to_succeed(benchmark::State& state, const Sandbox& sandbox, const Arguments& arguments) {
  const Outcome outcome = sandbox.cairn(arguments);
  if (outcome.status != 0) state.SkipWithError((outcome.out + outcome.err).c_str());
  return outcome.seconds;
}

inline void measure(benchmark::State& state, const Sandbox& sandbox, const Arguments& arguments) {
  while (state.KeepRunning()) state.SetIterationTime(seconds_to_succeed(state, sandbox, arguments));
  if (!state.error_occurred()) state.counters["peak_MB"] = peak_megabytes(sandbox, arguments);
}

inline void timed(benchmark::internal::Benchmark* figure) { figure->UseManualTime()->Unit(benchmark::kMillisecond); }
inline void timed_once(benchmark::internal::Benchmark* figure) { timed(figure->Iterations(1)); }

}  // namespace cairn::harness
