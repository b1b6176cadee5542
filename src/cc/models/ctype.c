// ctype.h, in the locale "C".
#include "library.h"

/// glibc's tables also cover a negative `char`.
static unsigned character(int c) {
  if (c < -128 || c > 255) __cairn_misuse("the argument is neither a character nor EOF");
  return c;
}

#define WITHIN(c, first, last) ((c) >= (first) && (c) <= (last))
#define IS_UPPER(c) WITHIN(c, 'A', 'Z')
#define IS_LOWER(c) WITHIN(c, 'a', 'z')
#define IS_ALPHA(c) (IS_LOWER(c) || IS_UPPER(c))
#define IS_DIGIT(c) WITHIN(c, '0', '9')
#define IS_XDIGIT(c) (IS_DIGIT(c) || WITHIN(c, 'a', 'f') || WITHIN(c, 'A', 'F'))
#define IS_SPACE(c) ((c) == ' ' || WITHIN(c, '\t', '\r'))
#define IS_PRINT(c) WITHIN(c, ' ', '~')
#define IS_GRAPH(c) WITHIN(c, '!', '~')
#define IS_BLANK(c) ((c) == ' ' || (c) == '\t')
#define IS_CNTRL(c) (WITHIN(c, 0, 31) || (c) == 127)
#define IS_ALNUM(c) (IS_ALPHA(c) || IS_DIGIT(c))
#define IS_PUNCT(c) (IS_GRAPH(c) && !IS_ALNUM(c))

// The results are the bits that glibc's macros test, so that a function and its macro agree.
#define CLASSES(X)                                                                                          \
  X(isupper, IS_UPPER, 0x100) X(islower, IS_LOWER, 0x200) X(isalpha, IS_ALPHA, 0x400)                       \
  X(isdigit, IS_DIGIT, 0x800) X(isxdigit, IS_XDIGIT, 0x1000) X(isspace, IS_SPACE, 0x2000)                   \
  X(isprint, IS_PRINT, 0x4000) X(isgraph, IS_GRAPH, 0x8000) X(isblank, IS_BLANK, 1) X(iscntrl, IS_CNTRL, 2) \
  X(ispunct, IS_PUNCT, 4) X(isalnum, IS_ALNUM, 8)

#define DEFINE_CLASS(name, test, bit) \
  int name(int c) {                   \
    character(c);                     \
    if (test(c)) return bit;          \
    return 0;                         \
  }
CLASSES(DEFINE_CLASS)

int isascii(int c) { return WITHIN(c, 0, 127); }
int toascii(int c) { return c & 127; }

#define UPPER_OF(c) (IS_LOWER(c) ? (c) - ('a' - 'A') : (c) < -1 ? (c) + 256 : (c))
#define LOWER_OF(c) (IS_UPPER(c) ? (c) + ('a' - 'A') : (c) < -1 ? (c) + 256 : (c))

int toupper(int c) {
  character(c);
  return UPPER_OF(c);
}

int tolower(int c) {
  character(c);
  return LOWER_OF(c);
}

// The tables behind glibc's macros, for files that are already preprocessed.
#define CLASSES_OF(c)                                                                                       \
  (IS_UPPER(c) << 8 | IS_LOWER(c) << 9 | IS_ALPHA(c) << 10 | IS_DIGIT(c) << 11 | IS_XDIGIT(c) << 12 |       \
   IS_SPACE(c) << 13 | IS_PRINT(c) << 14 | IS_GRAPH(c) << 15 | IS_BLANK(c) | IS_CNTRL(c) << 1 | IS_PUNCT(c) << 2 | \
   IS_ALNUM(c) << 3)
#define FOUR(f, c) f(c), f((c) + 1), f((c) + 2), f((c) + 3)
#define SIXTEEN(f, c) FOUR(f, c), FOUR(f, (c) + 4), FOUR(f, (c) + 8), FOUR(f, (c) + 12)
#define SIXTY_FOUR(f, c) SIXTEEN(f, c), SIXTEEN(f, (c) + 16), SIXTEEN(f, (c) + 32), SIXTEEN(f, (c) + 48)
#define DEFINE_TABLE(type, name, f)                                                                      \
  const type *const *name(void) {                                                                        \
    static const type table[] = {SIXTY_FOUR(f, -128), SIXTY_FOUR(f, -64), SIXTY_FOUR(f, 0),              \
                                 SIXTY_FOUR(f, 64),   SIXTY_FOUR(f, 128), SIXTY_FOUR(f, 192)};           \
    static const type *const middle = table + 128;                                                       \
    return &middle;                                                                                      \
  }
DEFINE_TABLE(unsigned short, __ctype_b_loc, CLASSES_OF)
DEFINE_TABLE(int, __ctype_toupper_loc, UPPER_OF)
DEFINE_TABLE(int, __ctype_tolower_loc, LOWER_OF)
