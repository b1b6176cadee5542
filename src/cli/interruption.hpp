// Ctrl-C, SIGTERM and SIGHUP cancel every budget. The work then unwinds, which ends children and removes temporary
// files, and the results so far are written. Work that looks at no budget is cut off a second later.
#pragma once

#include <atomic>

namespace cairn::cli {

/// Also turns the signals of a closed pipe and of a file that grows too large into errors of the write. Returns the
/// flag for budgets.
const std::atomic<bool>* catch_signals();

void cancel_work();
bool is_cancelled();

/// Starts that second anew, if it is running.
void postpone_cutoff();

/// If a signal came, ends the process by it, so that a calling script stops too.
void end_if_signalled();

}  // namespace cairn::cli
