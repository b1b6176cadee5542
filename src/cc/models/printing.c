// stdio.h and wchar.h: output with a format.
#include "library.h"

enum { LEFT_FLAG = 1, ALTERNATE_FLAG = 8 };

/// Where output goes. It is passed as its members, since a pointer in memory forgets its member array.
#define SINK char *to, size_t room, int descriptor, int unit
#define THE_SINK to, room, descriptor, unit
/// The descriptor of output into memory, and that of output whose length nobody asks for.
enum { MEMORY = -2, NOWHERE = -3 };

struct directive {
  int flags;
  int width;
  int precision;  ///< negative if there is none
  int size;       ///< of an integer, in bytes; 0 if no modifier is given
  int letter;
  _Bool is_long;
  _Bool is_long_double;
};

static int format_at(const void* format, int unit, size_t position) {
  return unit == 1 ? ((const unsigned char*)format)[position] : ((const wchar_t*)format)[position];
}

static struct cairn_argument* argument_of(struct cairn_argument* argument, int kind) {
  const int found = kind_of(argument);
  if (found == CAIRN_NO_MORE) __cairn_misuse("the format asks for more arguments than were passed");
  if (passed_as(found) != passed_as(kind))
    __cairn_misuse("an argument does not have the type that the format asks for");
  return argument;
}

static char* pointer_in(struct cairn_argument* argument) {
  if (argument_of(argument, CAIRN_POINTER)->kind != CAIRN_POINTER) {
    __cairn_readable(argument->value.pointer, 1);
    __cairn_misuse("an argument is a number, where the format asks for a pointer");
  }
  if (__cairn_rules_are_c()) return __cairn_member(argument->value.pointer, argument->more.room);
  return argument->value.pointer;
}

UNROLLED static size_t read_count(const void* format, int unit, size_t at, int* count) {
  for (int c = 0; (c = format_at(format, unit, at)) >= '0' && c <= '9'; at++) {
    if (*count > INT_MAX / 10 - 1) __cairn_misuse("a width or precision in the format is too large");
    *count = *count * 10 + (c - '0');
  }
  if (format_at(format, unit, at) == '$') __cairn_unsupported("a format with numbered arguments");
  return at;
}

/// The modifiers and the letter.
static size_t read_conversion(const void* format, int unit, size_t at, struct directive* directive) {
  const int first = format_at(format, unit, at);
  const _Bool twice = (first == 'h' || first == 'l') && format_at(format, unit, at + 1) == first;
  int size = 0;
  if (first == 'h') size = twice ? 1 : 2;
  if (first == 'l' || first == 'z' || first == 't') size = twice ? 8 : sizeof(long);
  if (first == 'j' || first == 'q' || first == 'L') size = 8;
  if (size > 0) at += twice ? 2 : 1;
  directive->size = size;
  directive->is_long = first == 'l' && !twice;
  directive->is_long_double = first == 'L';
  directive->letter = format_at(format, unit, at);
  return at + 1;
}

static void store_integer(char* to, int size, cairn_natural value) {
  __cairn_writable_text(to, size == 0 ? sizeof(int) : size);
  if (size == 0 || size == 4) *(int*)to = (int)value;
  if (size == 1) *to = (char)value;
  if (size == 2) *(short*)to = (short)value;
  if (size == 8) *(cairn_natural*)to = value;
}

/// How many of `count` characters fit after `length`.
static size_t fitting(SINK, size_t length, size_t count) {
  if (descriptor != MEMORY || length >= room) return 0;
  if (count > room - length) count = room - length;
  __cairn_writable_text(to, (length + count) * unit);
  return count;
}

/// Writes `count` characters: in runs those of the buffer, and in proofs any from `lowest` on.
static size_t put_buffer(SINK, size_t length, size_t count, int lowest) {
  const size_t fit = fitting(THE_SINK, length, count);
  if (__cairn_proving()) {
    if (fit > 0 && unit == 1) __cairn_scramble(to + length, fit, lowest, 255);
    if (fit > 0 && unit > 1) __cairn_scramble_wide(to + length * unit, fit, lowest, INT_MAX);
    return length + count;
  }
  if (descriptor >= 0) __cairn_file_write(descriptor);
  for (size_t i = 0; i < fit; i++) store_integer(to + (length + i) * unit, unit, __cairn_text_pop());
  return length + count;
}

static size_t put_blanks(SINK, size_t length, size_t count) {
  if (!__cairn_proving()) {
    __cairn_text_clear();
    for (size_t i = 0; i < count; i++) __cairn_text_push(' ');
  }
  return put_buffer(THE_SINK, length, count, 1);
}

static size_t put_text(SINK, size_t length, const void* text, int text_unit, size_t count) {
  if (descriptor == NOWHERE) return 0;
  if (descriptor == MEMORY && unit == text_unit) {
    const size_t fit = fitting(THE_SINK, length, count);
    if (fit > 0) copy_text(to + length * unit, text, fit * unit);
    return length + count;
  }
  if (__cairn_proving()) {
    if (unit != text_unit) __cairn_unsupported("a conversion between wide characters and bytes");
  } else {
    __cairn_text_clear();
    for (size_t i = 0; i < count; i++) {
      const int c = format_at(text, text_unit, i);
      if (unit + text_unit > 2 && (c < 0 || c > 127)) __cairn_unsupported("a wide character beyond ASCII in output");
      __cairn_text_push(c);
    }
  }
  return put_buffer(THE_SINK, length, count, 1);
}

/// The output so far must not have run over a text that is still to be read.
static void keep_apart(SINK, size_t length, const char* text) {
  if (descriptor != MEMORY || room == 0 || length == 0) return;
  _Bool overlaps = 0;
  if (__cairn_proving()) {
    overlaps = text == to + __cairn_any(0, (length < room ? length : room) * unit - 1);
  } else {
    const size_t distance = (size_t)__cairn_reveal((ssize_t)text) - (size_t)__cairn_reveal((ssize_t)to);
    overlaps = distance < (length < room ? length : room) * unit;
  }
  if (overlaps) __cairn_misuse("the source and the destination overlap");
}

static size_t put_string(SINK, size_t length, const struct directive* directive, const char* text) {
  if (directive->precision != 0) keep_apart(THE_SINK, length, text);
  const size_t limit = directive->precision < 0 ? SIZE_MAX : (size_t)directive->precision;
  const size_t count = directive->is_long ? __cairn_scan_wide_text(text, limit, 0) : __cairn_scan_text(text, limit, 0);
  if (descriptor == NOWHERE) return 0;
  const int text_unit = directive->is_long ? sizeof(wchar_t) : 1;
  if ((size_t)directive->width <= count) return put_text(THE_SINK, length, text, text_unit, count);
  if (!(directive->flags & LEFT_FLAG)) length = put_blanks(THE_SINK, length, directive->width - count);
  length = put_text(THE_SINK, length, text, text_unit, count);
  return directive->flags & LEFT_FLAG ? put_blanks(THE_SINK, length, directive->width - count) : length;
}

/// A value for output. Its bits do not matter if nobody reads it back.
static cairn_number shown(int descriptor, cairn_number value) {
  __cairn_require(value);
  if (__cairn_proving()) return value;
  return is_shown(descriptor) && !__cairn_result_is_used() ? __cairn_reveal(value) : value;
}

static size_t put_character(SINK, size_t length, const struct directive* directive, int c) {
  const size_t count = directive->width > 1 ? directive->width : 1;
  if (__cairn_proving()) {
    if (descriptor == NOWHERE) return 0;
    return put_buffer(THE_SINK, length, count, (char)c != 0);
  }
  if (directive->is_long && (c < 0 || c > 127)) __cairn_unsupported("a wide character beyond ASCII in output");
  __cairn_text_clear();
  for (size_t i = 0; i < count; i++) __cairn_text_push(i == (directive->flags & LEFT_FLAG ? 0 : count - 1) ? c : ' ');
  return put_buffer(THE_SINK, length, count, 0);
}

/// Proofs only: any length that a number may have with at most so many digits, and so many other characters.
static size_t any_length(const struct directive* directive, cairn_number digits, int others) {
  const cairn_number least = directive->precision == 0 ? 0 : 1;
  const cairn_number most = (digits > directive->precision ? digits : directive->precision) + others;
  return __cairn_any(least > directive->width ? least : directive->width,
                     most > directive->width ? most : directive->width);
}

UNROLLED static int digits_in(cairn_natural magnitude, int letter) {
  const unsigned base = letter == 'o' ? 8 : letter == 'x' || letter == 'X' ? 16 : 10;
  int digits = 1;
  for (; magnitude >= base; magnitude /= base) digits++;
  return digits;
}

static size_t put_integer(SINK, size_t length, const struct directive* directive, cairn_number value) {
  if (descriptor == NOWHERE) return 0;
  const int letter = directive->letter;
  const int size = directive->size;
  const _Bool has_sign = letter == 'd' || letter == 'i';
  if (size == 1) value = has_sign ? (cairn_number)(signed char)value : (unsigned char)value;
  if (size == 2) value = has_sign ? (cairn_number)(short)value : (unsigned short)value;
  if ((size == 0 || size == 4) && !has_sign) value = (unsigned)value;
  if (__cairn_proving()) {
    const cairn_natural above = __cairn_highest(value) < 0 ? 0 : __cairn_highest(value);
    const cairn_natural below = __cairn_lowest(value) >= 0 ? 0
                                : has_sign                 ? -(cairn_natural)__cairn_lowest(value)
                                                           : ~0ULL;
    const int others = has_sign ? below > 0 || (directive->flags & 6) != 0 : directive->flags & ALTERNATE_FLAG ? 2 : 0;
    return put_buffer(THE_SINK, length, any_length(directive, digits_in(above > below ? above : below, letter), others),
                      1);
  }
  return put_buffer(THE_SINK, length,
                    __cairn_text_integer(directive->flags, directive->width, directive->precision, letter, value), 1);
}

static size_t put_real(SINK, size_t length, const struct directive* directive, struct cairn_argument* argument) {
  const _Bool is_long = argument->kind == CAIRN_LONG_DOUBLE;
  const cairn_number low = shown(descriptor, argument->value.large);
  if (descriptor == NOWHERE) return 0;
  if (__cairn_proving()) {
    const cairn_number fraction = directive->precision < 0 ? 16 : directive->precision;
    const int letter = lower_case(directive->letter);
    // A sign, a point, and what stands before the point and after the fraction.
    const int others = letter == 'f'   ? (is_long ? 4935 : 311)
                       : letter == 'a' ? 12
                       : is_long       ? 9
                       : letter == 'g' ? 7
                                       : 8;
    const cairn_number most = (letter != 'a' && directive->precision < 0 ? 6 : fraction > 0 ? fraction : 1) + others;
    const cairn_number width = directive->width;
    return put_buffer(THE_SINK, length, __cairn_any(width > 1 ? width : 1, most > width ? most : width), 1);
  }
  return put_buffer(THE_SINK, length,
                    __cairn_text_real(directive->flags, directive->width, directive->precision, directive->letter,
                                      is_long ? 80 : 64, low, is_long ? argument->more.high : 0),
                    1);
}

static size_t put_pointer(SINK, size_t length, struct directive* directive, void* pointer) {
  const cairn_number bits = shown(descriptor, (ssize_t)pointer);
  if (descriptor == NOWHERE) return 0;
  if (__cairn_proving()) return put_buffer(THE_SINK, length, any_length(directive, 2 * sizeof pointer, 3), 1);
  directive->is_long = 0;
  if (!pointer) {
    directive->precision = -1;
    return put_string(THE_SINK, length, directive, "(nil)");
  }
  directive->flags |= ALTERNATE_FLAG;
  directive->letter = 'x';
  directive->size = sizeof pointer;
  return put_integer(THE_SINK, length, directive, bits);
}

static size_t put_conversion(SINK, size_t length, struct directive* directive, struct cairn_argument* argument) {
  const int letter = directive->letter;
  if (letter == 's') return put_string(THE_SINK, length, directive, pointer_in(argument));
  if (__cairn_scan("diuxXo", 6, letter) < 6) {
    const cairn_number value = directive->size == 8 ? argument_of(argument, CAIRN_LONG_LONG)->value.large
                                                    : argument_of(argument, CAIRN_INT)->value.small;
    return put_integer(THE_SINK, length, directive, shown(descriptor, value));
  }
  if (letter == 'c')
    return put_character(THE_SINK, length, directive,
                         (int)shown(descriptor, argument_of(argument, CAIRN_INT)->value.small));
  if (letter == 'p')
    return put_pointer(THE_SINK, length, directive, argument_of(argument, CAIRN_POINTER)->value.pointer);
  if (__cairn_scan("fFeEgGaA", 8, letter) < 8)
    return put_real(THE_SINK, length, directive,
                    argument_of(argument, directive->is_long_double ? CAIRN_LONG_DOUBLE : CAIRN_DOUBLE));
  if (letter != 'n') {
    if (__cairn_scan("mCSbB", 5, letter) < 5) __cairn_unsupported("a conversion that only glibc knows");
    __cairn_misuse("the format has a conversion that is none");
  }
  if (__cairn_proving()) {
    if (descriptor == NOWHERE) length = __cairn_any(0, INT_MAX);
  }
  store_integer(pointer_in(argument), directive->size, length);
  return length;
}

/// Writes at most `room` characters and no end, and gives the length of the whole output.
UNROLLED static size_t put_format(SINK, const void* format, struct cairn_argument* arguments) {
  const size_t end = unit == 1 ? LENGTH(format) : WIDE_LENGTH(format);
  __cairn_known(format, (end + 1) * unit);
  size_t length = 0;
  for (size_t at = 0; at < end;) {
    const char* rest = (const char*)format + at * unit;
    const size_t plain = unit == 1 ? __cairn_scan(rest, end - at, '%') : __cairn_scan_wide_text(rest, end - at, '%');
    if (plain > 0) length = put_text(THE_SINK, length, rest, unit, plain);
    at += plain + 1;
    if (at > end) break;
    struct directive directive = {.precision = -1};
    for (size_t flag = 0; (flag = __cairn_scan("-+ #0'", 6, format_at(format, unit, at))) < 6; at++)
      directive.flags |= 1 << flag;
    if (format_at(format, unit, at) == '*') {
      const int width = argument_of(arguments++, CAIRN_INT)->value.small;
      if (width < 0) directive.flags |= LEFT_FLAG;
      directive.width = width == INT_MIN ? INT_MAX : width < 0 ? -width : width;
      at++;
    } else {
      at = read_count(format, unit, at, &directive.width);
    }
    if (format_at(format, unit, at) == '.' && format_at(format, unit, at + 1) == '*') {
      directive.precision = argument_of(arguments++, CAIRN_INT)->value.small;
      at += 2;
    } else if (format_at(format, unit, at) == '.') {
      directive.precision = 0;
      at = read_count(format, unit, at + 1, &directive.precision);
    }
    at = read_conversion(format, unit, at, &directive);
    if (directive.letter == '%') {
      length = put_text(THE_SINK, length, (const char*)format + (at - 1) * unit, unit, 1);
    } else {
      length = put_conversion(THE_SINK, length, &directive, arguments++);
    }
  }
  return length;
}

static int result_for(size_t length) {
  if (length <= INT_MAX) return (int)length;
  SET_ERRNO(EOVERFLOW);
  return -1;
}

static int print_to_file(int descriptor, int unit, const void* format, struct cairn_argument* arguments) {
  if (__cairn_proving()) {
    put_format(NULL, 0, NOWHERE, unit, format, arguments);
    if (!__cairn_result_is_used()) return 0;
    return descriptor < 0 || output_fails(descriptor) ? -1 : (int)__cairn_any(-1, INT_MAX);
  }
  const size_t length = put_format(NULL, 0, descriptor < 0 ? NOWHERE : descriptor, unit, format, arguments);
  return descriptor < 0 || output_fails(descriptor) ? -1 : result_for(length);
}

static size_t print_to_memory(char* to, size_t size, int unit, const void* format, struct cairn_argument* arguments) {
  if (size == 0) return put_format(NULL, 0, MEMORY, unit, format, arguments);
  const size_t length = put_format(to, size - 1, MEMORY, unit, format, arguments);
  const size_t end = length < size - 1 ? length : size - 1;
  __cairn_writable_text(to, (end + 1) * unit);
  store_integer(to + end * unit, unit, 0);
  return length;
}

static int print_to_text(char* to, size_t size, const char* format, struct cairn_argument* arguments) {
  return result_for(print_to_memory(to, size, 1, format, arguments));
}

static int print_to_wide_text(wchar_t* to, size_t size, const wchar_t* format, struct cairn_argument* arguments) {
  const size_t length = print_to_memory((char*)to, size, sizeof *to, format, arguments);
  return length < size ? result_for(length) : -1;
}

static int print_to_new_block(char** block, const char* format, struct cairn_argument* arguments) {
  const int length = print_to_text(NULL, 0, format, arguments);
  char* text = length < 0 ? NULL : malloc((size_t)length + 1);
  if (!text) return -1;
  print_to_text(text, (size_t)length + 1, format, arguments);
  *block = text;
  return length;
}

// Each function comes with its arguments and with a va_list, and in both forms as _FORTIFY_SOURCE calls it.
#define LIST(...) __VA_ARGS__
#define DEFINE_PRINTING(name, parameters, fortified, type, function, arguments)                  \
  int name(LIST parameters const type *format, ...) {                                            \
    return function(LIST arguments, format, __cairn_arguments());                                \
  }                                                                                              \
  int v##name(LIST parameters const type *format, void *list) {                                  \
    return function(LIST arguments, format, __cairn_arguments_of(list));                         \
  }                                                                                              \
  int __##name##_chk(LIST parameters LIST fortified, const type *format, ...) {                  \
    return function(LIST arguments, format, __cairn_arguments());                                \
  }                                                                                              \
  int __v##name##_chk(LIST parameters LIST fortified, const type *format, void *list) {          \
    return function(LIST arguments, format, __cairn_arguments_of(list));                         \
  }

DEFINE_PRINTING(printf, (), (int flag), char, print_to_file, (standard_output(), 1))
DEFINE_PRINTING(fprintf, (FILE * stream, ), (int flag), char, print_to_file, (output_of(checked(stream)), 1))
DEFINE_PRINTING(dprintf, (int descriptor, ), (int flag), char, print_to_file, (descriptor, 1))
DEFINE_PRINTING(sprintf, (char* to, ), (int flag, size_t known), char, print_to_text, (to, SIZE_MAX))
DEFINE_PRINTING(snprintf, (char* to, size_t size, ), (int flag, size_t known), char, print_to_text, (to, size))
DEFINE_PRINTING(asprintf, (char** block, ), (int flag), char, print_to_new_block, (block))
DEFINE_PRINTING(wprintf, (), (int flag), wchar_t, print_to_file, (standard_output(), sizeof *format))
DEFINE_PRINTING(fwprintf, (FILE * stream, ), (int flag), wchar_t, print_to_file,
                (output_of(checked(stream)), sizeof *format))
DEFINE_PRINTING(swprintf, (wchar_t * to, size_t size, ), (int flag, size_t known), wchar_t, print_to_wide_text,
                (to, size))
