#include <stdarg.h>
#include <stddef.h>
#include <wchar.h>

#include "exercise.h"

static void print(const char *format, ...) {
  char to[24], *block;
  va_list all, again;
  memset(to, '.', sizeof to);
  va_start(all, format);
  va_copy(again, all);
  printf("%s %d ", format, vsnprintf(to, below(sizeof to + 1), format, all));
  show_bytes(to, sizeof to);
  if (vasprintf(&block, format, again) >= 0) puts(block), free(block);
  va_end(again);
  va_end(all);
}

#define PRINT(conversion, value) \
  (sprintf(format, "<%%%s%s>%%%%", options, conversion), stars ? print(format, width, precision, value) : print(format, value))

int main(void) {
  ROUNDS(200) {
    char options[20], format[40], word[8];
    const int stars = below(3) == 0, width = below(30) - 15, precision = below(20) - 4;
    text_of(options, 3, "-+ #0");
    strcat(options, stars ? "*.*" : ONE_OF("", "", "1", "7", "22", ".", ".0", ".3", "9.12"));
    const long long n = below(8) ? number() : 0;
    const double real = below(8) ? (double)n / (1ULL << below(64)) : (double[]){-0.0, 1 / 0.0, __builtin_nan("")}[below(3)];
    const char *letter = ONE_OF("d", "i", "u", "x", "X", "o");
    PRINT(letter, (int)n);
    const char *conversion = ONE_OF("hhd", "hhu", "hd", "hx");
    PRINT(conversion, (int)n);
    conversion = ONE_OF("ld", "lu", "zu", "zd", "td");
    PRINT(conversion, (long)n);
    conversion = ONE_OF("lld", "llo", "jd", "ju");
    PRINT(conversion, n);
    conversion = ONE_OF("f", "e", "g", "a", "G", "lf");
    PRINT(conversion, real);
    conversion = ONE_OF("Lf", "Le", "Lg");
    PRINT(conversion, (long double)real);
    text_of(word, 7, "abc\xe9");
    PRINT("s", word), PRINT("ls", L"wide"), PRINT("c", 'a' + turn % 26);
    print(ONE_OF("%p", "%20p", "%-20p"), (void *)(intptr_t)n);
  }
  int count = 0;
  wchar_t wide[8];
  SHOW(printf("abc%n%c\n", &count, 0)), SHOW(count), SHOW(snprintf(NULL, 0, "%5d", 1)), SHOW(fputc(0x141, stdout));
  SHOW(swprintf(wide, 8, L"%d%s%ls", 12, "ab", L"cd")), show_bytes(wide, 7 * sizeof *wide);
  SHOW(swprintf(wide, 4, L"%d", 1234)), SHOW(fwrite("abcdef", 2, 3, stdout));
}
