// err.h and error.h
#include "library.h"

static void complain(const char* format, struct cairn_argument* arguments) {
  use_standard_error();
  if (format) put_format(NULL, 0, NOWHERE, 1, format, arguments);
}

void warn(const char* format, ...) { complain(format, __cairn_arguments()); }
ALIAS(warnx, warn);

void err(int status, const char* format, ...) {
  complain(format, __cairn_arguments());
  exit(status);
}
ALIAS(errx, err);

void error(int status, int number, const char* format, ...) {
  __cairn_require(number);
  complain(format, __cairn_arguments());
  if (status != 0) exit(status);
}
