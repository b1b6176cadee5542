// The whole library as one unit. A file may use what those before it define.
// clang-format off
// NOLINTBEGIN(bugprone-suspicious-include)
#include "errno.c"
#include "ctype.c"
#include "allocation.c"
#include "string.c"
#include "wchar.c"
#include "numbers.c"
#include "sorting.c"
#include "process.c"
#include "stdio.c"
#include "printing.c"
#include "scanning.c"
#include "unistd.c"
#include "getopt.c"
#include "math.c"
#include "time.c"
#include "fortify.c"
// NOLINTEND(bugprone-suspicious-include)
