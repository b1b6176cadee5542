// errno.h
#include "library.h"

int __cairn_errno;

int* __errno_location(void) { return &__cairn_errno; }
