#include "report/programs/schedule_report.hpp"

#include <fmt/core.h>

#include "program/text.hpp"

namespace cairn::report {

using search::Turn;

namespace {

constexpr const char* kThreadRuntime =
#include "harness_threads.c.inc"
    ;

/// The functions that a harness has to define whenever the program calls them, with their bodies.
const std::map<std::string_view, std::string_view> kScheduled = {
    {"pthread_exit", "ENDING"},
    {"thrd_exit", "ENDING"},
    {"pthread_cond_wait", "WAITING(pthread_mutex_unlock, pthread_mutex_lock, 0)"},
    {"pthread_cond_timedwait", "WAITING(pthread_mutex_unlock, pthread_mutex_lock, ETIMEDOUT)"},
    {"cnd_wait", "WAITING(mtx_unlock, mtx_lock, 0)"},
    {"cnd_timedwait", "WAITING(mtx_unlock, mtx_lock, 4)"},
    {"sem_wait", "SEMAPHORE"},
    {"pthread_barrier_wait", "BARRIER"}};

bool can_be_scheduled(std::string_view name) {
  return std::ranges::any_of(std::array{"pthread_", "thrd_", "mtx_", "cnd_", "sem_", "sched_yield", "call_once",
                                        "sleep", "usleep", "nanosleep"},
                             [&](const char* prefix) { return name.starts_with(prefix); });
}

/// Where a harness ends a turn, as in its `struct cairn_turn`.
struct Stop {
  std::string_view spot;
  std::string function;
  uint64_t call = 0;
};

/// With functions that are atomic by their names, a harness cannot count the atomic operations.
Stop stop_of(const program::Program& program, const Turn& turn, bool has_sections) {
  if (turn.end == Turn::End::ends) return {"GONE"};
  if (turn.spot == Turn::Spot::exit || turn.spot == Turn::Spot::end)
    return {turn.spot == Turn::Spot::exit ? "EXIT" : "END"};
  const auto name_of = [&](uint32_t callee) { return callee == kNone ? "" : program.functions[callee].name; };
  if (const std::string name = name_of(turn.callee); can_be_scheduled(name) || name == "__VERIFIER_atomic_begin")
    return {turn.spot == Turn::Spot::sleep ? "SLEEP" : "CALL", name, turn.count};
  if (turn.spot == Turn::Spot::atomic && !has_sections) return {"ATOMIC", "", turn.count};
  const auto [callee, count, is_recent] = turn.landmark;
  if (turn.end == Turn::End::none || count == 0 ||
      (callee == kNone ? has_sections : !can_be_scheduled(name_of(callee))))
    return {"OTHER"};
  return {is_recent ? "AFTER" : "OTHER", name_of(callee), count};
}

}  // namespace

std::string name_of_thread(const program::Program& program, const search::Failure& failure, uint32_t thread) {
  const auto turn = std::ranges::find(failure.schedule, thread, &Turn::thread);
  return turn == failure.schedule.end() || turn->function == kNone
             ? fmt::format("thread {}", thread)
             : fmt::format("thread {} ({})", thread, program.functions[turn->function].name);
}

std::string story_of(const program::Program& program, const Turn& turn) {
  std::string text = turn.wakes_spuriously ? "wakes for no reason, " : "";
  const program::Position last =
      turn.last.function != kNone ? instruction_at(program, turn.last).position : program::Position();
  const program::Position first = turn.first.function != kNone ? instruction_at(program, turn.first).position : last;
  text += last.file == kNone        ? "runs"
          : first.file != last.file ? fmt::format("runs from {} to {}", to_text(program, first), to_text(program, last))
                                    : fmt::format("runs from {} to line {}", to_text(program, first), last.line);
  const std::string call = turn.callee != kNone ? " in '" + program.functions[turn.callee].name + "'" : "";
  if (turn.end == Turn::End::ends) return text + ", and ends";
  if (turn.end == Turn::End::waits) return text + ", and waits" + call;
  if (turn.end == Turn::End::none) return text;
  return text + (turn.spot == Turn::Spot::exit  ? ", and is interrupted before the program ends"
                 : turn.spot == Turn::Spot::end ? ", and is interrupted before it ends"
                                                : ", and is interrupted" + call);
}

std::vector<search::Waypoint> notes_on_threads(const program::Program& program, const search::Failure& failure) {
  std::vector<search::Waypoint> notes;
  const auto add = [&](program::Place place, uint32_t thread, std::string_view before, std::string_view what) {
    if (place.function != kNone && instruction_at(program, place).position.file != kNone)
      notes.push_back({place, fmt::format("{}{} {}", before, name_of_thread(program, failure, thread), what), thread});
  };
  if (const std::optional<machine::Race>& race = failure.race) {
    const bool is_the_fault = failure.violation == search::Violation::no_data_race;
    add(race->first.place, race->first.thread,
        is_the_fault ? "" : "on the way there is a data race: ", race->first.writes ? "writes here" : "reads here");
    if (!is_the_fault)
      add(race->second.place, race->second.thread, "and ",
          race->frees           ? "frees here"
          : race->second.writes ? "writes here"
                                : "reads here");
  }
  for (const auto& [place, event, thread] : failure.waiting) add(place, thread, "", event);
  return notes;
}

ForcedSchedule forced_schedule(const program::Program& program, const search::Failure& failure,
                               std::map<std::string, std::string>& failures) {
  ForcedSchedule forced;
  std::map<std::string, std::string> bodies;
  bool has_sections = false;
  for (const program::Function& function : program.functions) {
    has_sections = has_sections || (!function.is_library() && function.name.starts_with("__VERIFIER_atomic_"));
    if (!function.is_library()) continue;
    if (kScheduled.contains(function.name)) bodies[function.name] = kScheduled.at(function.name);
    if (function.name != "pthread_create" && function.name != "thrd_create") continue;
    const auto list = failures.extract(function.name);
    bodies[function.name] = fmt::format("CREATING({}, {})", function.name == "thrd_create" ? "b, c, 2" : "c, d, EAGAIN",
                                        list.empty() ? "{0, 0}" : list.mapped());
  }
  std::string turns;
  uint32_t threads = 1;
  for (const Turn& turn : failure.schedule) {
    const Stop stop = stop_of(program, turn, has_sections);
    if (can_be_scheduled(stop.function)) bodies.try_emplace(stop.function, "PLAIN");
    forced.needs_atomic_calls = forced.needs_atomic_calls || (stop.function.empty() && stop.call > 0);
    if (stop.spot == "OTHER" && turn.end != Turn::End::none && turn.last.function != kNone) {
      forced.notes.insert(fmt::format("The run changes threads at {}, where this file can only wait for the next call.",
                                      to_text(program, instruction_at(program, turn.last).position)));
      for (const program::Function& function : program.functions) {
        if (function.is_library() && can_be_scheduled(function.name)) bodies.try_emplace(function.name, "PLAIN");
      }
    }
    turns += fmt::format(" \\\n  {{{}, CAIRN_{}, \"{}\", {}}},", turn.thread, stop.spot, stop.function, stop.call);
    threads = std::max(threads, turn.thread + 1);
  }
  // Threads that the run has started may never get a turn.
  forced.definitions =
      fmt::format("#define CAIRN_TURNS{}\n#define CAIRN_THREADS {}\n#define CAIRN_DEADLOCKS {}\n\n{}\n", turns,
                  threads + 1024, failure.waiting.empty() ? 0 : 1, kThreadRuntime);
  for (const auto& [name, body] : bodies) forced.definitions += fmt::format("SCHEDULE({}, {})\n", name, body);
  forced.definitions +=
      "UNCHECKED __attribute__((weak)) void __VERIFIER_atomic_begin(void) {\n  static __thread long calls;\n"
      "  cairn_pass(CAIRN_CALL, \"__VERIFIER_atomic_begin\", ++calls);\n}\n"
      "__attribute__((weak)) void __VERIFIER_atomic_end(void) {}\n";
  if (forced.needs_atomic_calls) {
    forced.definitions += "ATOMICS(uint8_t, 1)\nATOMICS(uint16_t, 2)\nATOMICS(uint32_t, 4)\nATOMICS(uint64_t, 8)\n";
    forced.notes.insert(
        "The run changes threads at atomic operations, which only GCC turns into calls, and not those of __sync.");
  }
  return forced;
}

}  // namespace cairn::report
