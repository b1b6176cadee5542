// signal.h. The only signals in a run are those that the program raises itself.
#include "library.h"

typedef void (*signal_handler)(int);
#define SIG_IGN ((signal_handler)1)
enum { SIGKILL = 9, SIGCHLD = 17, SIGSTOP = 19, SIGNALS = 65 };

static signal_handler signal_handlers[SIGNALS];

signal_handler signal(int number, signal_handler handler) {
  if (number < 1 || number >= SIGNALS || number == SIGKILL || number == SIGSTOP) {
    SET_ERRNO(EINVAL);
    return (signal_handler)-1;
  }
  if (handler && handler != SIG_IGN) RUNS_ONLY("a proof about a handler of signals");
  // The process may have been started with the signal ignored.
  if (__cairn_result_is_used()) depend_on_system();
  signal_handler old = signal_handlers[number];
  signal_handlers[number] = handler;
  if (__cairn_proving()) {
    if (!old && EITHER()) return SIG_IGN;
  }
  return old;
}
ALIAS(__sysv_signal, signal);

int raise(int number) {
  if (number == 0) return 0;
  if (number < 0 || number >= SIGCHLD) __cairn_unsupported("raising this signal");
  const signal_handler handler = signal_handlers[number];
  if (!handler) __cairn_exit();
  if (handler != SIG_IGN) handler(number);
  return 0;
}
