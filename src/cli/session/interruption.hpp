// Ctrl-C, SIGTERM and SIGHUP cancel every budget. The work then unwinds, which ends children and removes temporary
// files, and the results so far are written. If that takes more than a second, as it does for work
// that looks at no budget or frees gigabytes, another thread writes them and ends the process.
#pragma once

#include <atomic>
#include <functional>

namespace cairn::cli {

/// Also turns the signals of a closed pipe and of a file that grows too large into errors of the write. Returns the
/// flag for budgets.
const std::atomic<bool>* catch_signals();

void cancel_work();
bool is_cancelled();

/// Registers the work that is done if the process has to be ended by force after a signal. Only one exists at a time.
class LastWords {
 public:
  explicit LastWords(std::function<void()> say);
  LastWords(const LastWords&) = delete;
  ~LastWords();
};

/// If a signal came, ends the process by it, so that a calling script stops too.
void end_if_signalled();

}  // namespace cairn::cli
