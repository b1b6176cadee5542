#include "cc/string_functions.hpp"

#include <algorithm>
#include <array>

namespace cairn::cc {

bool is_string_function(std::string_view name) {
  constexpr std::array<std::string_view, 10> kNames = {"strlen", "strcmp", "strncmp", "strcpy", "strncpy",
                                                       "strcat", "strchr", "strdup",  "memcmp", "abs"};
  return std::ranges::find(kNames, name) != kNames.end();
}

// The loops move pointers and count nothing, because the analysis keeps offsets exact and widens counters.
// No model calls another, which the program may replace.
std::string_view string_functions() {
  return R"c(
typedef __SIZE_TYPE__ size_t;
void *malloc(size_t);
#define MODEL __attribute__((weak))
#define LENGTH(s) ({ const char *end = (s); while (*end) end++; (size_t)(end - (s)); })
#define COPY(to, from) __builtin_memcpy(to, from, LENGTH(from) + 1)

MODEL size_t strlen(const char *s) { return LENGTH(s); }
MODEL int strcmp(const char *a, const char *b) {
  while (*a && *a == *b) a++, b++;
  return (unsigned char)*a - (unsigned char)*b;
}
MODEL int strncmp(const char *a, const char *b, size_t n) {
  for (const char *start = a; (size_t)(a - start) < n; a++, b++)
    if (!*a || *a != *b) return (unsigned char)*a - (unsigned char)*b;
  return 0;
}
MODEL int memcmp(const void *first, const void *second, size_t n) {
  const unsigned char *a = first, *b = second;
  if (n) (void)(((volatile const char *)a)[n - 1] + ((volatile const char *)b)[n - 1]);
  for (; (size_t)(a - (const unsigned char *)first) < n; a++, b++)
    if (*a != *b) return *a - *b;
  return 0;
}
MODEL char *strcpy(char *to, const char *from) {
  return COPY(to, from);
}
MODEL char *strncpy(char *to, const char *from, size_t n) {
  const char *end = from;
  while ((size_t)(end - from) < n && *end) end++;
  __builtin_memset(to, 0, n);
  return __builtin_memcpy(to, from, end - from);
}
MODEL char *strcat(char *to, const char *from) {
  COPY(to + LENGTH(to), from);
  return to;
}
MODEL char *strchr(const char *s, int c) {
  for (; *s != (char)c; s++)
    if (!*s) return 0;
  return (char *)s;
}
MODEL char *strdup(const char *s) {
  char *copy = malloc(LENGTH(s) + 1);
  return copy ? COPY(copy, s) : 0;
}
MODEL int abs(int n) { return n < 0 ? -n : n; }
)c";
}

}  // namespace cairn::cc
