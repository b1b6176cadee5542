// Where the program keeps its variables, as far as the calling thread can tell.
#pragma once

#include <cstdint>
#include <functional>

namespace cairn::monitor {

/// Calls `visit(start, end)` for the globals of each loaded file, and for the part of this thread's stack that is in
/// use, with its registers.
void for_root_ranges(const std::function<void(uintptr_t, uintptr_t)>& visit);

}  // namespace cairn::monitor
