// qsort and bsearch of stdlib.h.
#include "library.h"

typedef int (*comparison)(const void*, const void*);
typedef int (*comparison_in_context)(const void*, const void*, void*);

/// One of the two kinds of comparison, as parameters, as arguments and as a call.
#define ORDER comparison compare, comparison_in_context compare_in, void* context
#define THE_ORDER compare, compare_in, context
#define COMPARE(a, b) (compare_in ? compare_in(a, b, context) : compare(a, b))

static void swap_elements(char* a, char* b, size_t size, void* spare) {
  __cairn_move(spare, a, size);
  __cairn_move(a, b, size);
  __cairn_move(b, spare, size);
}

/// C leaves the order of equal elements open.
static _Bool stays_before(const char* a, const char* b, size_t size, ORDER) {
  const int order = COMPARE(a, b);
  if (order != 0) return order < 0;
  for (size_t i = 0; i < size; i++) {
    if (__cairn_reveal(a[i]) != __cairn_reveal(b[i]))
      return !__cairn_liberty("'qsort' changes the order of equal elements");
  }
  return 1;
}

static void merge_sort(char* base, size_t count, size_t size, ORDER, char* spare) {
  if (count < 2) return;
  char* middle = base + count / 2 * size;
  char* end = base + count * size;
  merge_sort(base, count / 2, size, THE_ORDER, spare);
  merge_sort(middle, count - count / 2, size, THE_ORDER, spare);
  char* a = base;
  char* b = middle;
  for (char* to = spare; a < middle || b < end; to += size) {
    const _Bool first = b == end || (a < middle && stays_before(a, b, size, THE_ORDER));
    __cairn_move(to, first ? a : b, size);
    if (first) {
      a += size;
    } else {
      b += size;
    }
  }
  __cairn_move(base, spare, count * size);
}

// A proof lets it compare and swap any elements, any finite number of times.
static void sort(void* base, size_t count, size_t size, ORDER) {
  if (count < 2 || size == 0) return;
  __cairn_writable(base, product(count, size));
  if (__cairn_proving()) {
    char spare[size];
    for (cairn_number left = __cairn_any(0, LLONG_MAX); left > 0; left--) {
      char* a = (char*)base + __cairn_any(0, count - 1) * size;
      char* b = (char*)base + __cairn_any(0, count - 1) * size;
      __cairn_require(COMPARE(a, b));
      swap_elements(a, b, size, spare);
    }
    return;
  }
  char spare[count * size];
  merge_sort(base, count, size, THE_ORDER, spare);
}

void qsort(void* base, size_t count, size_t size, comparison compare) { sort(base, count, size, compare, NULL, NULL); }

void qsort_r(void* base, size_t count, size_t size, comparison_in_context compare, void* context) {
  sort(base, count, size, NULL, compare, context);
}

#define OTHER_MATCH() __cairn_liberty("'bsearch' finds another of several equal elements than glibc does")

/// glibc does not compare the neighbours of a match. A run decides once whether it does, and not for each search.
static _Bool looks_at_neighbours(void) {
  static _Bool decided;
  static _Bool looks;
  if (__cairn_proving()) return EITHER();
  if (!decided) looks = OTHER_MATCH();
  decided = 1;
  return looks;
}

/// C leaves open which of several equal elements is found. They lie around `match`, from `low` on and before `high`.
static size_t any_match(const void* key, const char* base, size_t size, comparison compare, size_t low, size_t match,
                        size_t high) {
  size_t found = match;
  while (found > low && compare(key, base + (found - 1) * size) == 0 && OTHER_MATCH()) found--;
  if (found != match) return found;
  while (found + 1 < high && compare(key, base + (found + 1) * size) == 0 && OTHER_MATCH()) found++;
  return found;
}

void* bsearch(const void* key, const void* base, size_t count, size_t size, comparison compare) {
  for (size_t low = 0; low < count;) {
    const size_t middle = low + (count - low) / 2;
    const char* element = (const char*)base + middle * size;
    const int order = compare(key, element);
    if (order == 0 && count - low > 1 && looks_at_neighbours())
      return (char*)base + any_match(key, base, size, compare, low, middle, count) * size;
    if (order == 0) return (void*)element;
    if (order < 0) {
      count = middle;
    } else {
      low = middle + 1;
    }
  }
  return NULL;
}
