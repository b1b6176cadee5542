// sys/stat.h. In runs, each file that has a name is a regular one.
#include "library.h"

/// As on x86.
struct stat {
#ifdef __LP64__
  char before_mode[24];
  unsigned mode;
  char before_size[20];
  long size;
  char rest[88];
#else
  char before_mode[16];
  unsigned mode;
  char before_size[24];
  long size;
  char rest[40];
#endif
};

static void describe_file(int descriptor, struct stat* to) {
  enum { REGULAR_AND_PRIVATE = 0100600 };
  if (!__cairn_target_is_x86()) __cairn_unsupported("'struct stat' on this machine");
  if (__cairn_proving()) {
    __cairn_scramble(to, sizeof *to, 0, 255);
    to->size = (long)__cairn_any(0, LONG_MAX);
    return;
  }
  depend_on_system();
  const cairn_number position = __cairn_file_seek(descriptor, 0, 1);
  *to = (struct stat){.mode = REGULAR_AND_PRIVATE};
  if (position < 0) return;
  to->size = (long)__cairn_file_seek(descriptor, 0, 2);
  __cairn_file_seek(descriptor, position, 0);
}

int fstat(int descriptor, struct stat* to) {
  if (is_denied(descriptor, CAIRN_READS | CAIRN_WRITES)) return -1;
  describe_file(descriptor, to);
  return 0;
}

int stat(const char* name, struct stat* to) {
  pass_name(name);
  const int descriptor = open_file(CAIRN_READS);
  if (descriptor < 0) return -1;
  describe_file(descriptor, to);
  if (!__cairn_proving()) __cairn_file_close(descriptor);
  return 0;
}
ALIAS(lstat, stat);

#ifdef __LP64__
ALIAS(fstat64, fstat);
ALIAS(stat64, stat);
ALIAS(lstat64, stat);
#endif
