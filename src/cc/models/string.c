// string.h and strings.h
#include "library.h"

void* memset(void* to, int byte, size_t count) {
  __cairn_fill(to, byte, count);
  return to;
}

void bzero(void* to, size_t count) { __cairn_fill(to, 0, count); }
ALIAS(explicit_bzero, bzero);

void* memcpy(void* to, const void* from, size_t count) {
  __cairn_copy(to, from, count);
  return to;
}

void* mempcpy(void* to, const void* from, size_t count) {
  __cairn_copy(to, from, count);
  return (char*)to + count;
}

void* memmove(void* to, const void* from, size_t count) {
  __cairn_move(to, from, count);
  return to;
}

void bcopy(const void* from, void* to, size_t count) { __cairn_move(to, from, count); }

int memcmp(const void* a, const void* b, size_t count) { return __cairn_compare(a, b, count); }
ALIAS(bcmp, memcmp);

void* memchr(const void* bytes, int byte, size_t count) {
  const size_t before = __cairn_scan(bytes, count, byte);
  if (before == count) return NULL;
  return (char*)bytes + before;
}

void* rawmemchr(const void* bytes, int byte) { return (char*)bytes + __cairn_scan(bytes, SIZE_MAX, byte); }

void* memccpy(void* to, const void* from, int byte, size_t count) {
  const size_t before = __cairn_scan(from, count, byte);
  __cairn_copy(to, from, before == count ? count : before + 1);
  if (before == count) return NULL;
  return (char*)to + before + 1;
}

static char* last_byte(const char* bytes, int byte, size_t count) {
  __cairn_readable(bytes, count);
  if (__cairn_proving()) {
    if (count == 0 || EITHER()) return NULL;
    const char* found = bytes + __cairn_any(0, count - 1);
    __cairn_assume(*found == (char)byte);
    return (char*)found;
  }
  while (count-- > 0) {
    if (bytes[count] == (char)byte) return (char*)bytes + count;
  }
  return NULL;
}

void* memrchr(const void* bytes, int byte, size_t count) { return last_byte(bytes, byte, count); }

static char* first_occurrence(const char* bytes, size_t count, const char* wanted, size_t length) {
  if (length > count) return NULL;
  if (__cairn_proving()) {
    if (length > 0 && EITHER()) return NULL;
    return (char*)bytes + __cairn_any(0, count - length);
  }
  for (size_t i = 0; i <= count - length; i++) {
    if (__cairn_compare(bytes + i, wanted, length) == 0) return (char*)bytes + i;
  }
  return NULL;
}

void* memmem(const void* bytes, size_t count, const void* wanted, size_t length) {
  __cairn_printable(bytes, count);
  __cairn_printable(wanted, length);
  return first_occurrence(bytes, count, wanted, length);
}

size_t strlen(const char* text) { return LENGTH(text); }
size_t strnlen(const char* text, size_t limit) { return __cairn_scan_text(text, limit, 0); }

static void copy_text(char* to, const char* from, size_t count) {
  __cairn_writable_text(to, count);
  if (to == from && count > 0) __cairn_misuse("the source and the destination overlap");
  __cairn_copy(to, from, count);
}

char* strcpy(char* to, const char* from) {
  copy_text(to, from, LENGTH(from) + 1);
  return to;
}

char* stpcpy(char* to, const char* from) {
  const size_t length = LENGTH(from);
  copy_text(to, from, length + 1);
  return to + length;
}

char* stpncpy(char* to, const char* from, size_t count) {
  const size_t length = __cairn_scan_text(from, count, 0);
  __cairn_writable_text(to, count);
  if (length == count) {
    copy_text(to, from, count);
  } else {
    copy_text(to, from, length + 1);
    __cairn_fill(to + length, 0, count - length);
  }
  return to + length;
}

char* strncpy(char* to, const char* from, size_t count) {
  stpncpy(to, from, count);
  return to;
}

char* strcat(char* to, const char* from) {
  const size_t start = LENGTH(to);
  copy_text(to + start, from, LENGTH(from) + 1);
  return to;
}

char* strncat(char* to, const char* from, size_t limit) {
  char* end = to + LENGTH(to);
  const size_t length = __cairn_scan_text(from, limit, 0);
  __cairn_writable_text(end, length + 1);
  copy_text(end, from, length);
  end[length] = 0;
  return to;
}

size_t strlcpy(char* to, const char* from, size_t size) {
  const size_t length = LENGTH(from);
  if (size == 0) return length;
  const size_t fit = length < size ? length : size - 1;
  __cairn_writable_text(to, fit + 1);
  copy_text(to, from, fit);
  to[fit] = 0;
  return length;
}

size_t strlcat(char* to, const char* from, size_t size) {
  const size_t start = __cairn_scan_text(to, size, 0);
  return start + strlcpy(to + start, from, size - start);
}

size_t strxfrm(char* to, const char* from, size_t size) {
  const size_t length = LENGTH(from);
  copy_text(to, from, length < size ? length + 1 : size);
  return length;
}

static char* copy_of(const char* text, size_t length) {
  char* copy = malloc(length + 1);
  if (!copy) return NULL;
  __cairn_copy(copy, text, length);
  copy[length] = 0;
  return copy;
}

char* strdup(const char* text) { return copy_of(text, LENGTH(text)); }
char* strndup(const char* text, size_t limit) { return copy_of(text, __cairn_scan_text(text, limit, 0)); }
ALIAS(__strdup, strdup);

int strcmp(const char* a, const char* b) { return __cairn_compare_text(a, b, SIZE_MAX); }
int strncmp(const char* a, const char* b, size_t limit) { return __cairn_compare_text(a, b, limit); }
ALIAS(strcoll, strcmp);

int strncasecmp(const char* a, const char* b, size_t limit) {
  if (__cairn_proving()) {
    __cairn_scan_text(a, limit, 0);
    __cairn_scan_text(b, limit, 0);
    return (int)__cairn_any(-INT_MAX, INT_MAX);
  }
  for (size_t i = 0; i < limit; i++) {
    __cairn_scan_text(a + i, 1, 0);
    __cairn_scan_text(b + i, 1, 0);
    const int first = lower_case((unsigned char)a[i]);
    const int second = lower_case((unsigned char)b[i]);
    if (first != second) return order_of(first, second);
    if (first == 0) break;
  }
  return 0;
}

int strcasecmp(const char* a, const char* b) { return strncasecmp(a, b, SIZE_MAX); }

char* strchrnul(const char* text, int c) { return (char*)text + __cairn_scan(text, LENGTH(text), c); }

char* strchr(const char* text, int c) {
  const size_t length = LENGTH(text);
  const size_t before = __cairn_scan(text, length, c);
  if (before == length && (char)c != 0) return NULL;
  return (char*)text + before;
}
ALIAS(index, strchr);

char* strrchr(const char* text, int c) {
  const size_t length = LENGTH(text);
  if ((char)c == 0) return (char*)text + length;
  if (__cairn_scan(text, length, c) == length) return NULL;
  char* found = last_byte(text, c, length);
  __cairn_assume(found != NULL);
  return found;
}
ALIAS(rindex, strrchr);

char* strstr(const char* text, const char* wanted) {
  const size_t length = LENGTH(text);
  return first_occurrence(text, length, wanted, LENGTH(wanted));
}

char* strcasestr(const char* text, const char* wanted) {
  const size_t length = LENGTH(text);
  const size_t needed = LENGTH(wanted);
  if (__cairn_proving()) return first_occurrence(text, length, wanted, needed);
  for (size_t i = 0; i + needed <= length; i++) {
    if (strncasecmp(text + i, wanted, needed) == 0) return (char*)text + i;
  }
  return NULL;
}

/// How many of the first bytes are in the set, or how many are not.
static size_t span(const char* text, const char* set, _Bool inside) {
  const size_t members = LENGTH(set);
  if (__cairn_proving()) return __cairn_any(0, LENGTH(text));
  size_t count = 0;
  while (__cairn_scan_text(text + count, 1, 0) == 1 && (__cairn_scan(set, members, text[count]) < members) == inside)
    count++;
  return count;
}

size_t strspn(const char* text, const char* set) { return span(text, set, 1); }
size_t strcspn(const char* text, const char* set) { return span(text, set, 0); }

char* strpbrk(const char* text, const char* set) {
  const char* found = text + span(text, set, 0);
  if (*found == 0) return NULL;
  return (char*)found;
}

char* strtok_r(char* text, const char* separators, char** rest) {
  if (!text) text = *rest;
  text += span(text, separators, 1);
  *rest = text;
  if (*text == 0) return NULL;
  char* end = text + 1 + span(text + 1, separators, 0);
  if (*end != 0) *end++ = 0;
  *rest = end;
  return text;
}
ALIAS(__strtok_r, strtok_r);

char* strtok(char* text, const char* separators) {
  static char* rest;
  return strtok_r(text, separators, &rest);
}

char* strsep(char** rest, const char* separators) {
  char* text = *rest;
  if (!text) return NULL;
  char* end = text + span(text, separators, 0);
  *rest = NULL;
  if (*end == 0) return text;
  *end = 0;
  *rest = end + 1;
  return text;
}

char* strerror(int number) {
  __cairn_require(number);
  if (__cairn_proving()) return environment_text(__cairn_any(1, 49));
  return environment_text(__cairn_text_error(number));
}

/// POSIX's `strerror_r`, as glibc's header calls it.
int __xpg_strerror_r(int number, char* to, size_t size) {
  return strlcpy(to, strerror(number), size) < size ? 0 : ERANGE;
}

/// GNU's, which need not use the buffer.
char* strerror_r(int number, char* to, size_t size) {
  __cairn_writable(to, size);
  RUNS_ONLY("a proof about GNU's 'strerror_r'");
  return strerror(number);
}

int ffs(int bits) { return __builtin_ffs(bits); }
int ffsl(long bits) { return __builtin_ffsl(bits); }
int ffsll(long long bits) { return __builtin_ffsll(bits); }
