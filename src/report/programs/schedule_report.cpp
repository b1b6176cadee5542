#include "report/programs/schedule_report.hpp"

#include <fmt/core.h>

#include "program/text.hpp"
#include "program/threads.hpp"
#include "report/programs/failure_report.hpp"
#include "support/text.hpp"

namespace cairn::report {

using search::Turn;

namespace {

constexpr const char* kThreadRuntime =
#include "harness_threads.c.inc"
    ;
constexpr const char* kPrelude =
#include "harness_prelude.c.inc"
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
                                        "sleep", "usleep", "nanosleep", "flockfile", "ftrylockfile", "funlockfile"},
                             [&](const char* prefix) { return name.starts_with(prefix); });
}

/// Where a harness ends a turn, as in its `struct cairn_turn`.
struct Stop {
  std::string_view spot;
  std::string function;
  uint64_t call = 0;
};

bool is_atomic_function(const program::Function& function) {
  return !function.is_library() && function.name.starts_with("__VERIFIER_atomic_");
}

/// Whether it has a section beside the one that its name gives it.
bool has_atomic_operation(const program::Function& function) {
  const auto ends = std::ranges::count_if(function.code, [](const program::Instruction& instruction) {
    return is_sync(instruction, program::Sync::finish);
  });
  const bool ends_at_return = is_atomic_function(function) && function.name != "__VERIFIER_atomic_begin";
  return !function.is_library() &&
         ends > (ends_at_return ? std::ranges::count(function.code, program::Op::ret, &program::Instruction::op) : 0);
}

Stop stop_of(const program::Program& program, const Turn& turn) {
  if (turn.end == Turn::End::ends) return {"GONE"};
  if (turn.spot == Turn::Spot::exit || turn.spot == Turn::Spot::end)
    return {turn.spot == Turn::Spot::exit ? "EXIT" : "END"};
  const auto name_of = [&](uint32_t callee) { return callee == kNone ? "" : program.functions[callee].name; };
  if (const std::string name = name_of(turn.callee); can_be_scheduled(name) || name == "__VERIFIER_atomic_begin")
    return {turn.spot == Turn::Spot::sleep ? "SLEEP" : "CALL", name, turn.count};
  if (turn.spot == Turn::Spot::atomic) return {"ATOMIC", "", turn.count};
  const auto [callee, count, is_recent] = turn.landmark;
  if (turn.end == Turn::End::none || count == 0 ||
      (callee != kNone && !can_be_scheduled(name_of(callee)) && name_of(callee) != "__VERIFIER_atomic_end"))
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
  std::vector<std::string> atomic_functions;
  for (const program::Function& function : program.functions) {
    if (is_atomic_function(function)) atomic_functions.push_back(quoted_bytes(function.name));
    if (!function.is_library()) continue;
    if (kScheduled.contains(function.name)) bodies[function.name] = kScheduled.at(function.name);
    if (function.name != "pthread_create" && function.name != "thrd_create") continue;
    const auto list = failures.extract(function.name);
    bodies[function.name] = fmt::format("CREATING({}, {})", function.name == "thrd_create" ? "b, c, 2" : "c, d, EAGAIN",
                                        list.empty() ? "{0, 0}" : list.mapped());
  }
  std::string turns;
  uint32_t threads = 1;
  bool counts_atomics = false;
  for (const Turn& turn : failure.schedule) {
    const Stop stop = stop_of(program, turn);
    if (can_be_scheduled(stop.function)) bodies.try_emplace(stop.function, "PLAIN");
    counts_atomics = counts_atomics || (stop.function.empty() && stop.call > 0);
    if (stop.spot == "OTHER" && turn.end != Turn::End::none && turn.last.function != kNone) {
      forced.limits.insert(fmt::format(
          "The harness cannot force the change of threads at {}, and makes it at the thread's next call instead.",
          to_text(program, instruction_at(program, turn.last).position)));
      for (const program::Function& function : program.functions) {
        if (function.is_library() && can_be_scheduled(function.name)) bodies.try_emplace(function.name, "PLAIN");
      }
    }
    turns += fmt::format(" \\\n  {{{}, CAIRN_{}, \"{}\", {}}},", turn.thread, stop.spot, stop.function, stop.call);
    threads = std::max(threads, turn.thread + 1);
  }
  if (!counts_atomics) atomic_functions.clear();
  // Threads that the run has started may never get a turn.
  forced.definitions = fmt::format(
      "#define CAIRN_TURNS{}\n#define CAIRN_THREADS {}\n#define CAIRN_DEADLOCKS {}\n#define CAIRN_ATOMIC_FUNCTIONS {}\n"
      "#define CAIRN_NAMES_OF_ATOMIC_FUNCTIONS {}\n\n{}\n",
      turns, threads + 1024, failure.waiting.empty() ? 0 : 1, atomic_functions.size(), join(atomic_functions, ", "),
      kThreadRuntime);
  for (const auto& [name, body] : bodies) forced.definitions += fmt::format("SCHEDULE({}, {})\n", name, body);
  if (!atomic_functions.empty()) forced.flags += " -finstrument-functions";
  const bool is_race = failure.violation == search::Violation::no_data_race;
  if (counts_atomics && std::ranges::any_of(program.functions, has_atomic_operation)) {
    forced.prelude = kPrelude;
    forced.flags += " -include HARNESS.c -fno-inline-atomics";
    forced.definitions += "ATOMICS(uint8_t, 1)\nATOMICS(uint16_t, 2)\nATOMICS(uint32_t, 4)\nATOMICS(uint64_t, 8)\n";
    forced.limits.insert(is_race ? "The harness cannot force the changes of threads at atomic operations, since "
                                   "ThreadSanitizer replaces those."
                                 : "The harness needs GCC, since the run changes threads at atomic operations.");
  }
  if (is_race && failure.race && failure.race->is_by_rule)
    forced.limits.insert(
        "ThreadSanitizer may not notice this race, since the compiled program need not access a common byte.");
  return forced;
}

void add_limits_of_harness(const program::Program& program, const search::Failure& failure, Report& report) {
  if (failure.schedule.empty()) return;
  std::map<std::string, std::string> failures;
  const std::set<std::string> limits = forced_schedule(program, failure, failures).limits;
  for (const std::string& limit : limits) report.details += limit + "\n";
  if (!limits.empty()) report.fields.string("harness_limits", join(std::vector(limits.begin(), limits.end()), " "));
}

}  // namespace cairn::report
