// errno.h
#include "basics.h"

_Thread_local int __cairn_errno;

int* __errno_location(void) { return &__cairn_errno; }
