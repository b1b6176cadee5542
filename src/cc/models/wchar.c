// The strings of wchar.h.
#include "library.h"

static size_t bytes_of(size_t count) { return count > SIZE_MAX / sizeof(wchar_t) ? SIZE_MAX : count * sizeof(wchar_t); }

size_t wcslen(const wchar_t* text) { return WIDE_LENGTH(text); }
size_t wcsnlen(const wchar_t* text, size_t limit) { return __cairn_scan_wide_text(text, limit, 0); }

wchar_t* wmemset(wchar_t* to, wchar_t character, size_t count) {
  __cairn_fill_wide(to, character, count);
  return to;
}

wchar_t* wmemcpy(wchar_t* to, const wchar_t* from, size_t count) {
  __cairn_copy(to, from, bytes_of(count));
  return to;
}

wchar_t* wmemmove(wchar_t* to, const wchar_t* from, size_t count) {
  __cairn_move(to, from, bytes_of(count));
  return to;
}

wchar_t* wmemchr(const wchar_t* text, wchar_t character, size_t count) {
  const size_t before = __cairn_scan_wide_text(__cairn_member(text, 0), count, character);
  if (before == count) return NULL;
  return (wchar_t*)text + before;
}

static void copy_wide_text(wchar_t* to, const wchar_t* from, size_t count) {
  copy_text((char*)to, (const char*)from, bytes_of(count));
}

wchar_t* wcscpy(wchar_t* to, const wchar_t* from) {
  copy_wide_text(to, from, WIDE_LENGTH(from) + 1);
  return to;
}

wchar_t* wcsncpy(wchar_t* to, const wchar_t* from, size_t count) {
  const size_t length = __cairn_scan_wide_text(from, count, 0);
  __cairn_writable_text(to, bytes_of(count));
  copy_wide_text(to, from, length);
  __cairn_fill_wide(to + length, 0, count - length);
  return to;
}

wchar_t* wcscat(wchar_t* to, const wchar_t* from) {
  const size_t start = WIDE_LENGTH(to);
  copy_wide_text(to + start, from, WIDE_LENGTH(from) + 1);
  return to;
}

wchar_t* wcsncat(wchar_t* to, const wchar_t* from, size_t limit) {
  wchar_t* end = to + WIDE_LENGTH(to);
  const size_t length = __cairn_scan_wide_text(from, limit, 0);
  __cairn_writable_text(end, bytes_of(length + 1));
  copy_wide_text(end, from, length);
  end[length] = 0;
  return to;
}

wchar_t* wcsdup(const wchar_t* text) {
  const size_t size = bytes_of(WIDE_LENGTH(text) + 1);
  wchar_t* copy = malloc(size);
  if (copy) __cairn_copy(copy, text, size);
  return copy;
}

static int compare_wide(const wchar_t* a, const wchar_t* b, size_t count) {
  __cairn_printable(a, bytes_of(count));
  __cairn_printable(b, bytes_of(count));
  if (__cairn_proving()) return (int)__cairn_any(-INT_MAX, INT_MAX);
  for (size_t i = 0; i < count; i++) {
    if (a[i] != b[i]) return order_of(a[i] > b[i], a[i] < b[i]);
  }
  return 0;
}

int wmemcmp(const wchar_t* a, const wchar_t* b, size_t count) { return compare_wide(a, b, count); }

int wcsncmp(const wchar_t* a, const wchar_t* b, size_t limit) {
  const size_t first = __cairn_scan_wide_text(a, limit, 0);
  const size_t second = __cairn_scan_wide_text(b, limit, 0);
  const size_t shorter = first < second ? first : second;
  return compare_wide(a, b, shorter < limit ? shorter + 1 : limit);
}

int wcscmp(const wchar_t* a, const wchar_t* b) { return wcsncmp(a, b, SIZE_MAX); }

ALIAS(wcscoll, wcscmp);

wchar_t* wcschr(const wchar_t* text, wchar_t character) { return wmemchr(text, character, WIDE_LENGTH(text) + 1); }

wchar_t* wcsrchr(const wchar_t* text, wchar_t character) {
  size_t count = WIDE_LENGTH(text) + 1;
  if (__cairn_proving()) return EITHER() ? NULL : (wchar_t*)text + __cairn_any(0, count - 1);
  while (count-- > 0) {
    if (text[count] == character) return (wchar_t*)text + count;
  }
  return NULL;
}

wchar_t* wcsstr(const wchar_t* text, const wchar_t* wanted) {
  const size_t length = WIDE_LENGTH(text);
  const size_t needed = WIDE_LENGTH(wanted);
  if (needed > length) return NULL;
  if (__cairn_proving()) return EITHER() ? NULL : (wchar_t*)text + __cairn_any(0, length - needed);
  for (size_t i = 0; i + needed <= length; i++) {
    if (compare_wide(text + i, wanted, needed) == 0) return (wchar_t*)text + i;
  }
  return NULL;
}

/// How many of the first characters are in the set, or how many are not.
static size_t wide_span(const wchar_t* text, const wchar_t* set, _Bool inside) {
  const size_t members = WIDE_LENGTH(set);
  const size_t length = WIDE_LENGTH(text);
  if (__cairn_proving()) return __cairn_any(0, length);
  size_t count = 0;
  while (count < length && (__cairn_scan_wide_text(set, members, text[count]) < members) == inside) count++;
  return count;
}

size_t wcsspn(const wchar_t* text, const wchar_t* set) { return wide_span(text, set, 1); }
size_t wcscspn(const wchar_t* text, const wchar_t* set) { return wide_span(text, set, 0); }

wchar_t* wcspbrk(const wchar_t* text, const wchar_t* set) {
  const wchar_t* found = text + wide_span(text, set, 0);
  if (*found == 0) return NULL;
  return (wchar_t*)found;
}

wchar_t* wcstok(wchar_t* text, const wchar_t* separators, wchar_t** rest) {
  if (!text) text = *rest;
  if (!text) return NULL;
  text += wide_span(text, separators, 1);
  *rest = NULL;
  if (*text == 0) return NULL;
  wchar_t* end = text + 1 + wide_span(text + 1, separators, 0);
  if (*end == 0) return text;
  *end = 0;
  *rest = end + 1;
  return text;
}
