// How much memory a process may take if nobody says.
#pragma once

#include <cstdint>
#include <string>

namespace cairn {

/// Half of the machine's memory, or of the least limit of the process's control groups if that is less. The other half
/// is for the rest of the system, and for a table that grows between two looks at the limit. Tests give another `root`
/// for /proc and /sys.
uint64_t default_megabytes(const std::string& root = "");

}  // namespace cairn
