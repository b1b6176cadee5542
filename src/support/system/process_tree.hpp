// Processes with their descendants, as /proc shows them.
#pragma once

#include <cstdint>

namespace cairn {

/// The memory that this process holds now.
uint64_t resident_megabytes();

/// Without their code, which is large for Clang and the same in each of its processes.
uint64_t megabytes_with_descendants(int process);

/// A process group would be simpler, but only the terminal's own group may read from it.
void kill_with_descendants(int process);

}  // namespace cairn
