// What lies between wide characters and bytes, from wchar.h, wctype.h and stdlib.h. In the locale "C" both are ASCII.
#include "library.h"

#define DEFINE_WIDE_CLASS(name, test) \
  int name(int c) { return test(c); }
// clang-format off
DEFINE_WIDE_CLASS(iswupper, IS_UPPER) DEFINE_WIDE_CLASS(iswlower, IS_LOWER) DEFINE_WIDE_CLASS(iswalpha, IS_ALPHA)
DEFINE_WIDE_CLASS(iswdigit, IS_DIGIT) DEFINE_WIDE_CLASS(iswxdigit, IS_XDIGIT) DEFINE_WIDE_CLASS(iswspace, IS_SPACE)
DEFINE_WIDE_CLASS(iswprint, IS_PRINT) DEFINE_WIDE_CLASS(iswgraph, IS_GRAPH) DEFINE_WIDE_CLASS(iswblank, IS_BLANK)
DEFINE_WIDE_CLASS(iswcntrl, IS_CNTRL) DEFINE_WIDE_CLASS(iswpunct, IS_PUNCT) DEFINE_WIDE_CLASS(iswalnum, IS_ALNUM)

int towupper(int c) { return IS_LOWER(c) ? c - ('a' - 'A') : c; }
// clang-format on
int towlower(int c) { return lower_case(c); }

/// What becomes of the others depends on the version of glibc.
static int ascii(int c) {
  if (c < 0 || c > 127) __cairn_unsupported("a conversion of a character beyond ASCII");
  return c;
}

int btowc(int c) { return c == EOF ? EOF : ascii(c); }
int wctob(int c) { return c == EOF ? EOF : ascii(c); }
size_t __ctype_get_mb_cur_max(void) { return 1; }
int mbsinit(const void* state) { return 1; }

size_t mbrtowc(wchar_t* to, const char* from, size_t count, void* state) {
  if (!from) return 0;
  if (count == 0) return (size_t)-2;
  const int c = ascii(*from);
  if (to) *to = c;
  return c != 0;
}

int mbtowc(wchar_t* to, const char* from, size_t count) {
  if (from && count == 0) return *from ? -1 : 0;
  return (int)mbrtowc(to, from, count, NULL);
}

int mblen(const char* text, size_t count) { return mbtowc(NULL, text, count); }
size_t mbrlen(const char* text, size_t count, void* state) { return mbrtowc(NULL, text, count, state); }

size_t wcrtomb(char* to, wchar_t c, void* state) {
  if (to) *to = (char)ascii(c);
  return 1;
}

int wctomb(char* to, wchar_t c) { return to ? (int)wcrtomb(to, c, NULL) : 0; }

size_t mbstowcs(wchar_t* to, const char* from, size_t room) {
  const size_t length = __cairn_scan_text(from, to ? room : SIZE_MAX, 0);
  if (to) __cairn_writable_text(to, bytes_of(length < room ? length + 1 : room));
  for (size_t i = 0; i < length; i++) mbrtowc(to ? to + i : NULL, from + i, 1, NULL);
  if (to && length < room) to[length] = 0;
  return length;
}

size_t wcstombs(char* to, const wchar_t* from, size_t room) {
  const size_t length = __cairn_scan_wide_text(from, to ? room : SIZE_MAX, 0);
  if (to) __cairn_writable_text(to, length < room ? length + 1 : room);
  for (size_t i = 0; i < length; i++) {
    const char byte = (char)ascii(from[i]);
    if (to) to[i] = byte;
  }
  if (to && length < room) to[length] = 0;
  return length;
}

// A number is read from a copy in bytes, in which each character that is not ASCII is one that no number has.
#define DEFINE_WIDE_CONVERSION(type, name, parameters, conversion)                   \
  type name parameters {                                                             \
    const size_t length = WIDE_LENGTH(text);                                         \
    char copy[length + 1];                                                           \
    char* stop = copy;                                                               \
    for (size_t i = 0; i <= length; i++) copy[i] = isascii(text[i]) ? text[i] : '?'; \
    const type value = conversion;                                                   \
    if (end) *end = (wchar_t*)text + (stop - copy);                                  \
    return value;                                                                    \
  }
#define DEFINE_WIDE_INTEGER(type, name, narrow) \
  DEFINE_WIDE_CONVERSION(type, name, (const wchar_t* text, wchar_t** end, int base), narrow(copy, &stop, base))
#define DEFINE_WIDE_REAL(type, name, narrow) \
  DEFINE_WIDE_CONVERSION(type, name, (const wchar_t* text, wchar_t** end), narrow(copy, &stop))
DEFINE_WIDE_INTEGER(long, wcstol, strtol)
DEFINE_WIDE_INTEGER(long long, wcstoll, strtoll)
DEFINE_WIDE_INTEGER(unsigned long, wcstoul, strtoul)
DEFINE_WIDE_INTEGER(unsigned long long, wcstoull, strtoull)
DEFINE_WIDE_REAL(float, wcstof, strtof)
DEFINE_WIDE_REAL(double, wcstod, strtod)
DEFINE_WIDE_REAL(long double, wcstold, strtold)

int fgetwc(FILE* stream) { return btowc(fgetc(stream)); }
ALIAS(getwc, fgetwc);
int getwchar(void) { return btowc(getchar()); }
int ungetwc(int c, FILE* stream) { return ungetc(wctob(c), stream); }

wchar_t* fgetws(wchar_t* to, int size, FILE* stream) {
  checked(stream);
  if (size <= 0) return NULL;
  const size_t count = read_until(stream, size - 1, '\n');
  if (count == 0 && size > 1) return NULL;
  __cairn_writable_text(to, bytes_of(count + 1));
  if (__cairn_proving()) {
    __cairn_scramble_wide(to, count, 0, INT_MAX);
  } else {
    for (size_t i = 0; i < count; i++) to[i] = ascii(__cairn_text_pop());
  }
  to[count] = 0;
  return to;
}

int fputwc(wchar_t c, FILE* stream) { return fputc(ascii(c), stream); }
ALIAS(putwc, fputwc);
int putwchar(wchar_t c) { return putchar(ascii(c)); }
int fputws(const wchar_t* text, FILE* stream) { return fwprintf(stream, L"%ls", text) < 0 ? EOF : 1; }
