// libgen.h, and GNU's `basename` of string.h.
#include "library.h"

char* basename(const char* path) {
  char* slash = strrchr(path, '/');
  return slash ? slash + 1 : (char*)path;
}

/// The length without the slashes at the end, or without the other characters there.
static size_t trimmed(const char* path, size_t length, _Bool slashes) {
  while (length > 0 && (path[length - 1] == '/') == slashes) length--;
  return length;
}

/// POSIX's `basename`, as libgen.h calls it.
char* __xpg_basename(char* path) {
  const size_t length = path ? LENGTH(path) : 0;
  if (length == 0) return ".";
  const size_t end = trimmed(path, length, 1);
  if (end == 0) return path + length - 1;
  if (end < length) path[end] = 0;
  return path + trimmed(path, end, 0);
}

char* dirname(char* path) {
  const size_t length = path ? LENGTH(path) : 0;
  const size_t end = trimmed(path, length, 1);
  const size_t slashes = end > 0 ? trimmed(path, end, 0) : length;
  if (slashes == 0) return ".";
  const size_t kept = trimmed(path, slashes, 1);
  // Exactly two slashes at the start are a root of their own.
  path[kept > 0 ? kept : slashes == 2 ? 2 : 1] = 0;
  return path;
}
