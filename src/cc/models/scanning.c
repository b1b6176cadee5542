// stdio.h: input with a format.
#include "library.h"

enum outcome { MATCHED, MISMATCH, INPUT_ENDS };

static enum outcome skip_blanks(struct source* source) {
  int c = 0;
  while (is_blank(c = next_of(source))) continue;
  put_back(source, c);
  return c == EOF ? INPUT_ENDS : MATCHED;
}

static enum outcome match_character(struct source* source, int wanted) {
  const int c = next_of(source);
  if (c == wanted) return MATCHED;
  put_back(source, c);
  return c == EOF ? INPUT_ENDS : MISMATCH;
}

/// The position of the bracket that closes the set which starts at `at`.
static size_t end_of_set(const char* format, size_t at) {
  if (format[at] == '^') at++;
  if (format[at] == ']') at++;
  const size_t length = LENGTH(format + at);
  const size_t inside = __cairn_scan(format + at, length, ']');
  if (inside == length) __cairn_misuse("a set in the format has no end");
  return at + inside;
}

static _Bool is_in_set(const unsigned char* set, size_t count, int c) {
  const _Bool excludes = *set == '^';
  for (size_t i = excludes; i < count; i++) {
    const _Bool is_range = set[i] == '-' && i > excludes && i + 1 < count && set[i - 1] <= set[i + 1];
    if (is_range ? c >= set[i - 1] && c <= set[i + 1] : c == set[i]) return !excludes;
  }
  return excludes;
}

static enum outcome scan_characters(struct source* source, int letter, const char* set, size_t set_size, char* to,
                                    _Bool stores) {
  size_t count = 0;
  int c = 0;
  while ((c = next_of(source)) != EOF &&
         (letter == 'c' || (letter == 's' ? !is_blank(c) : is_in_set((const unsigned char*)set, set_size, c)))) {
    if (stores) {
      __cairn_writable_text(to, count + 1);
      to[count] = (char)c;
    }
    count++;
  }
  put_back(source, c);
  if (count == 0) return c == EOF ? INPUT_ENDS : MISMATCH;
  if (stores && letter != 'c') {
    __cairn_writable_text(to, count + 1);
    to[count] = 0;
  }
  return MATCHED;
}

/// Whether the next byte is one of these, in either case. If so it goes into the buffer.
static _Bool take_one_of(struct source* source, const char* set) {
  const int c = next_of(source);
  const size_t count = LENGTH(set);
  if (c != EOF && __cairn_scan(set, count, lower_case(c)) < count) {
    __cairn_text_push(c);
    return 1;
  }
  put_back(source, c);
  return 0;
}

/// As in glibc, a byte that does not fit is lost.
static _Bool take_word(struct source* source, const char* word) {
  for (; *word; word++) {
    if (lower_case(next_of(source)) != *word) return 0;
    __cairn_text_push(*word);
  }
  return 1;
}

/// Takes the longest text that may begin a real.
static _Bool take_real(struct source* source) {
  __cairn_text_clear();
  take_one_of(source, "+-");
  if (take_one_of(source, "n")) return take_word(source, "an");
  if (take_one_of(source, "i"))
    return take_word(source, "nf") && (!take_one_of(source, "i") || take_word(source, "nity"));
  _Bool any = take_one_of(source, "0");
  const _Bool hexadecimal = any && source->used + 1 < source->limit && take_one_of(source, "x");
  const char* digits = hexadecimal ? "0123456789abcdef" : "0123456789";
  any = any && !hexadecimal;
  while (take_one_of(source, digits)) any = 1;
  if (take_one_of(source, ".")) {
    any = any || hexadecimal;
    while (take_one_of(source, digits)) any = 1;
  }
  if (any && take_one_of(source, hexadecimal ? "p" : "e")) {
    take_one_of(source, "+-");
    while (take_one_of(source, "0123456789")) continue;
  }
  return any;
}

static int bits_of_real(const struct directive* directive) {
  return directive->is_long_double ? 80 : directive->is_long ? 64 : 32;
}
static _Bool is_real(int letter) { return __cairn_scan("fFeEgGaA", 8, letter) < 8; }
static _Bool is_integer(int letter) { return __cairn_scan("diuxXo", 6, letter) < 6; }

/// Runs only.
static enum outcome scan_bytes(struct source* source, const struct directive* directive, const char* set,
                               size_t set_size, char* to, _Bool stores) {
  const int letter = directive->letter;
  if (letter != 'c' && letter != '[' && skip_blanks(source) == INPUT_ENDS) return INPUT_ENDS;
  if (directive->width > 0 || letter == 'c')
    source->limit = source->used + (directive->width > 0 ? directive->width : 1);
  if (is_real(letter)) {
    long double real;
    if (!take_real(source)) return MISMATCH;
    if (stores) __cairn_writable_text(to, bits_of_real(directive) / 8);
    parse_real(stores ? (void*)to : &real, bits_of_real(directive));
    return MATCHED;
  }
  if (!is_integer(letter)) return scan_characters(source, letter, set, set_size, to, stores);
  struct numeral numeral;
  read_numeral(source, letter == 'i' ? 0 : letter == 'o' ? 8 : letter == 'd' || letter == 'u' ? 10 : 16, &numeral);
  if (numeral.end == 0) return MISMATCH;
  const _Bool has_sign = letter == 'd' || letter == 'i';
  const cairn_natural all = directive->size == 8 ? ~0ULL : ~0UL;
  if (stores) store_integer(to, directive->size, value_of(&numeral, has_sign ? all / 2 : all, has_sign));
  return MATCHED;
}

/// A file that may still hold anything may hold a numeral of any value. A run chooses that value at once, and tells the
/// file afterwards; a search would rarely find it digit by digit.
static void scan_any_integer(struct source* source, const struct directive* directive, int follower, char* to,
                             _Bool stores) {
  const int size = directive->size > 0 ? directive->size : (int)sizeof(int);
  const cairn_number highest = (cairn_number)(~0ULL >> (65 - 8 * size));
  const cairn_number value = __cairn_input(CAIRN_VALUE, -highest - 1, highest);
  if (!__cairn_proving()) {
    const int letter = directive->letter;
    const _Bool has_sign = letter == 'd' || letter == 'i';
    const cairn_number bits = __cairn_reveal(value);
    source->used += __cairn_text_integer(0, 0, -1, letter, has_sign || size == 8 ? bits : bits & (2 * highest + 1));
    __cairn_text_push(follower == 0 || follower == '%' || digit_of(follower) < 36 ? '\n' : follower);
    __cairn_file_transcribe(source->descriptor, 1);
  }
  if (stores) store_integer(to, directive->size, value);
}

/// Proofs only: any value that a conversion may store. `most` bounds the length of the input.
static void scan_anything(const struct directive* directive, size_t most, char* to) {
  const int letter = directive->letter;
  size_t count = bits_of_real(directive) / 8;
  if (!is_real(letter)) {
    if (directive->width > 0 && (size_t)directive->width < most) most = directive->width;
    count = __cairn_any(1, letter == 'c' && directive->width == 0 ? 1 : most);
  }
  __cairn_writable_text(to, count + (letter == 's' || letter == '['));
  __cairn_scramble(to, count, 0, 255);
  if (letter == 's' || letter == '[') to[count] = 0;
}

/// The one place at which runs and proofs choose whether a conversion meets what it asks for.
static _Bool is_well_formed(void) { return __cairn_input(CAIRN_VARIANT, 0, 1); }

static _Bool is_before_integer(const char* format) {
  if (*format++ != '%') return 0;
  while (*format == 'l' || *format == 'h' || *format == 'z') format++;
  return is_integer(*format);
}

UNROLLED static int scan_format(const char* text, FILE* stream, const char* format, struct cairn_argument* arguments) {
  const size_t most = stream ? LONGEST_TEXT : LENGTH(text);
  const size_t end = LENGTH(format);
  __cairn_known(format, end + 1);
  struct source source = {text, stream ? stream->descriptor : 0, 0, SIZE_MAX};
  if (__cairn_proving()) MAY_SET_ERRNO();
  int stored = 0;
  _Bool may_mismatch = 0;
  enum outcome outcome = MATCHED;
  for (size_t at = 0; at < end && outcome == MATCHED;) {
    const int c = (unsigned char)format[at++];
    if (c != '%' || format[at] == '%') {
      at += c == '%';
      may_mismatch |= !is_blank(c);
      if (__cairn_proving()) continue;
      // A conversion of an integer skips blanks itself. Doing so here would settle its first byte, and so its value.
      if (c == '%' || (is_blank(c) && !is_before_integer(format + at))) skip_blanks(&source);
      if (!is_blank(c)) outcome = match_character(&source, c);
      continue;
    }
    const _Bool stores = format[at] != '*';
    struct directive directive = {0};
    at = read_conversion(format, 1, read_count(format, 1, at + !stores, &directive.width), &directive);
    const int letter = directive.letter;
    const size_t set = at;
    if (letter == '[') at = end_of_set(format, at) + 1;
    const _Bool is_text = letter == 'c' || letter == 's' || letter == '[';
    if (letter == 'm' || letter == 'p' || (is_text && directive.is_long))
      __cairn_unsupported("this conversion of input");
    if (!is_text && !is_integer(letter) && !is_real(letter) && letter != 'n')
      __cairn_misuse("the format has a conversion that is none");
    char* to = stores ? pointer_in(arguments++) : NULL;
    may_mismatch |= letter != 'c' && letter != 's' && letter != 'n';
    _Bool is_free = stream && !stream->ended && directive.width == 0 && is_integer(letter);
    if (__cairn_proving()) {
      const _Bool can_fail = letter != 'n' || at > 2;
      if (can_fail && ((stream && stream->ended && letter != 'n') || !is_well_formed()))
        return stored > 0 ? stored : (int)__cairn_any(EOF, may_mismatch ? 0 : EOF);
      if (letter == 'n') source.used = __cairn_any(0, most);
      is_free = is_integer(letter);
      if (stores && !is_free && letter != 'n') scan_anything(&directive, most, to);
    } else {
      is_free = is_free && __cairn_file_is_open_ended(source.descriptor) && is_well_formed();
      if (!is_free && letter != 'n') outcome = scan_bytes(&source, &directive, format + set, at - 1 - set, to, stores);
      source.limit = SIZE_MAX;
    }
    if (is_free) scan_any_integer(&source, &directive, format[at], to, stores);
    if (stores && letter == 'n') store_integer(to, directive.size, source.used);
    if (stores && letter != 'n' && outcome == MATCHED) stored++;
  }
  if (__cairn_proving()) {
    if (stored == 0) return (int)__cairn_any(end > 0 ? EOF : 0, 0);
  }
  return outcome == INPUT_ENDS && stored == 0 ? EOF : stored;
}

#define DEFINE_SCANNING(name, parameters, text, stream)                   \
  int name(LIST parameters const char *format, ...) {                     \
    return scan_format(text, stream, format, __cairn_arguments());        \
  }                                                                       \
  int v##name(LIST parameters const char *format, void *list) {           \
    return scan_format(text, stream, format, __cairn_arguments_of(list)); \
  }                                                                       \
  ALIAS(__isoc99_##name, name);                                           \
  ALIAS(__isoc23_##name, name);                                           \
  ALIAS(__isoc99_v##name, v##name);                                       \
  ALIAS(__isoc23_v##name, v##name);

DEFINE_SCANNING(scanf, (), NULL, standard_input())
DEFINE_SCANNING(fscanf, (FILE * stream, ), NULL, checked(stream))
DEFINE_SCANNING(sscanf, (const char* text, ), text, NULL)
