// What a report says of the threads of a faulty run.
#pragma once

#include "search/failure.hpp"

namespace cairn::search {

/// Makes the run again, and notes its turns, its first race, and where the threads of a deadlock wait.
void add_schedule(const machine::Executable& executable, Failure& failure, Budget& budget);

/// Of the machine's first race.
std::string problem_of_race(const program::Program& program, const machine::Interpreter& machine);

}  // namespace cairn::search
