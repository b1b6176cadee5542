// The turns of a faulty run with threads: in words, and as the part of a harness that forces them.
#pragma once

#include <map>
#include <set>

#include "report/report.hpp"
#include "search/failure.hpp"

namespace cairn::report {

/// `thread 2 (work)`
std::string name_of_thread(const program::Program& program, const search::Failure& failure, uint32_t thread);
/// What the thread does in its turn, from which line to which, and why it stops.
std::string story_of(const program::Program& program, const search::Turn& turn);

/// The accesses of the run's race, and where the threads of a deadlock wait.
std::vector<search::Waypoint> notes_on_threads(const program::Program& program, const search::Failure& failure);

struct ForcedSchedule {
  std::string prelude;  ///< If there is one, it comes first, and the harness ends with `#endif`.
  std::string definitions;
  std::string flags;             ///< of the compiler, each after a space
  std::set<std::string> limits;  ///< sentences on what it cannot force or show
};

/// Takes the lists of failing calls of the functions that start threads out of `failures`, since it defines those.
ForcedSchedule forced_schedule(const program::Program& program, const search::Failure& failure,
                               std::map<std::string, std::string>& failures);

/// Says where the harness of a run with threads falls short, if it does.
void add_limits_of_harness(const program::Program& program, const search::Failure& failure, Report& report);

}  // namespace cairn::report
