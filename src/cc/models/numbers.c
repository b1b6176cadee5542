// The conversions of stdlib.h from text to numbers, and its arithmetic.
#include "library.h"

struct numeral {
  cairn_natural magnitude;
  _Bool negative;
  _Bool too_large;
  size_t end;  ///< how much of the source it takes; 0 if there is no digit
};

static unsigned digit_of(int c) {
  c = lower_case(c);
  return c >= '0' && c <= '9' ? c - '0' : c >= 'a' && c <= 'z' ? c - 'a' + 10 : 36;
}

/// A sign, a prefix and digits. Runs only.
static void read_numeral(struct source* source, unsigned base, struct numeral* numeral) {
  *numeral = (struct numeral){0};
  int c = next_of(source);
  numeral->negative = c == '-';
  if (c == '-' || c == '+') c = next_of(source);
  if (c == '0' && (base == 0 || base == 16)) {
    numeral->end = source->used;
    c = next_of(source);
    if (lower_case(c) == 'x') {
      base = 16;
      c = next_of(source);
    }
    if (base == 0) base = 8;
  }
  if (base == 0) base = 10;
  for (; digit_of(c) < base; c = next_of(source)) {
    // The search solves these conditions, and a quotient of inputs would be hard for it.
    if (numeral->magnitude > ~0ULL / base) numeral->too_large = 1;
    numeral->magnitude = numeral->magnitude * base + digit_of(c);
    if (numeral->magnitude < digit_of(c)) numeral->too_large = 1;
    numeral->end = source->used;
  }
  put_back(source, c);
}

/// With `highest` as the largest value. A type without sign takes a negative number modulo its range.
static cairn_natural value_of(const struct numeral* numeral, cairn_natural highest, _Bool has_sign) {
  const cairn_natural most = highest + (has_sign && numeral->negative);
  if (numeral->too_large || numeral->magnitude > most) {
    SET_ERRNO(ERANGE);
    return has_sign && numeral->negative ? -most : most;
  }
  return numeral->negative ? -numeral->magnitude : numeral->magnitude;
}

/// All that a proof knows of a conversion.
static cairn_number any_conversion(const char* text, char** end) {
  const size_t length = LENGTH(text);
  if (end) *end = (char*)text + __cairn_any(0, length);
  MAY_SET_ERRNO();
  return __cairn_any(LLONG_MIN, LLONG_MAX);
}

static cairn_natural convert(const char* text, char** end, int base, cairn_natural highest, _Bool has_sign) {
  if (base < 0 || base == 1 || base > 36) {
    SET_ERRNO(EINVAL);
    return 0;
  }
  if (__cairn_proving()) return any_conversion(text, end);
  struct source source = {text, 0, 0, SIZE_MAX};
  while (is_blank(text[source.used])) source.used++;
  struct numeral numeral;
  read_numeral(&source, base, &numeral);
  __cairn_scan_text(text, source.used + 1, 0);
  if (end) *end = (char*)text + numeral.end;
  return value_of(&numeral, highest, has_sign);
}

long strtol(const char* text, char** end, int base) { return (long)convert(text, end, base, LONG_MAX, 1); }
long long strtoll(const char* text, char** end, int base) { return (long long)convert(text, end, base, LLONG_MAX, 1); }
unsigned long strtoul(const char* text, char** end, int base) {
  return (unsigned long)convert(text, end, base, ~0UL, 0);
}
unsigned long long strtoull(const char* text, char** end, int base) { return convert(text, end, base, ~0ULL, 0); }
int atoi(const char* text) { return (int)convert(text, NULL, 10, LONG_MAX, 1); }
long atol(const char* text) { return (long)convert(text, NULL, 10, LONG_MAX, 1); }
long long atoll(const char* text) { return (long long)convert(text, NULL, 10, LLONG_MAX, 1); }
ALIAS(strtoimax, strtoll);
ALIAS(strtoumax, strtoull);
ALIAS(__isoc23_strtol, strtol);
ALIAS(__isoc23_strtoll, strtoll);
ALIAS(__isoc23_strtoul, strtoul);
ALIAS(__isoc23_strtoull, strtoull);

/// Stores the real that the buffer starts with, and gives the number of its bytes. Runs only.
static size_t parse_real(void* to, int bits) {
  const size_t used = __cairn_text_parse_real(bits);
  const cairn_number parts[] = {__cairn_text_parsed(0), __cairn_text_parsed(1)};
  if (used > 0 && __cairn_text_parsed(2)) SET_ERRNO(ERANGE);
  __cairn_move(to, parts, bits / 8);
  return used;
}

static _Bool may_be_in_real(int c) { return digit_of(c) < 36 || __cairn_scan("+-.()_", 6, c) < 6; }

static void convert_real(const char* text, char** end, void* to, int bits) {
  if (__cairn_proving()) {
    any_conversion(text, end);
    __cairn_scramble(to, bits / 8, 0, 255);
    return;
  }
  size_t count = 0;
  while (is_blank(text[count])) count++;
  while (may_be_in_real(text[count])) count++;
  __cairn_scan_text(text, count + 1, 0);
  __cairn_text_clear();
  push_bytes(text, count);
  const size_t used = parse_real(to, bits);
  if (end) *end = (char*)text + used;
}

#define DEFINE_CONVERSION(type, name, bits) \
  type name(const char *text, char **end) { \
    type value;                             \
    convert_real(text, end, &value, bits);  \
    return value;                           \
  }
DEFINE_CONVERSION(float, strtof, 32)
DEFINE_CONVERSION(double, strtod, 64)
DEFINE_CONVERSION(long double, strtold, 80)

double atof(const char* text) { return strtod(text, NULL); }

int abs(int n) { return n < 0 ? -n : n; }
long labs(long n) { return n < 0 ? -n : n; }
long long llabs(long long n) { return n < 0 ? -n : n; }
ALIAS(imaxabs, llabs);

#define DEFINE_DIVISION(type, name)                                        \
  struct name##_result {                                                   \
    type quotient, remainder;                                              \
  };                                                                       \
  struct name##_result name(type a, type b) { return (struct name##_result){a / b, a % b}; }
DEFINE_DIVISION(int, div)
DEFINE_DIVISION(long, ldiv)
DEFINE_DIVISION(long long, lldiv)
ALIAS(imaxdiv, lldiv);
