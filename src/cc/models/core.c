// The part of the library that nearly every program uses. It is a unit of its own, since reading the table of all
// models takes a fifth of the time that a small program needs to compile.
// clang-format off
// NOLINTBEGIN(bugprone-suspicious-include)
#include "errno.c"
#include "allocation.c"
// NOLINTEND(bugprone-suspicious-include)
