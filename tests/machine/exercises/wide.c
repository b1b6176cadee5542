#include <wchar.h>
#include <wctype.h>

#include "exercise.h"

#define WRITES(call) (wmemset(to, '.', COUNT(to)), wcscpy(to, b), SHOW_PLACE(call, to), show_bytes(to, sizeof to))

int main(void) {
  for (int c = -1; c < 128; c++) {
    printf("%d%d%d%d%d%d%d%d%d%d%d%d %d %d %d %d\n", !iswupper(c), !iswlower(c), !iswalpha(c), !iswdigit(c),
           !iswxdigit(c), !iswspace(c), !iswprint(c), !iswgraph(c), !iswblank(c), !iswcntrl(c), !iswpunct(c),
           !iswalnum(c), towupper(c), towlower(c), btowc(c), wctob(c));
  }
  ROUNDS(60) {
    char bytes[12] = "";
    wchar_t a[10] = L"", b[10] = L"", to[18], *rest;
    SHOW(mbstowcs(a, text_of(bytes, 8, "12a, "), 10));
    SHOW(mbstowcs(b, text_of(bytes, below(2) ? 2 : 8, "12a, "), 10));
    const size_t n = below(10);
    const wchar_t c = L"1a,"[below(4)];
    SHOW(wcslen(a)), SHOW(wcsnlen(a, n)), SHOW(wcsspn(a, b)), SHOW(wcscspn(a, b));
    SHOW(SIGN(wcscmp(a, b))), SHOW(SIGN(wcsncmp(a, b, n))), SHOW(SIGN(wmemcmp(a, b, n))), SHOW(SIGN(wcscoll(a, b)));
    SHOW_PLACE(wcschr(a, c), a), SHOW_PLACE(wcsrchr(a, c), a), SHOW_PLACE(wmemchr(a, c, n), a);
    SHOW_PLACE(wcsstr(a, b), a), SHOW_PLACE(wcspbrk(a, b), a);
    WRITES(wcscpy(to, a)), WRITES(wcsncpy(to, a, n)), WRITES(wcscat(to, a)), WRITES(wcsncat(to, a, n));
    WRITES(wmemcpy(to, a, n)), WRITES(wmemmove(to + 1, to, n)), WRITES(to + mbstowcs(to, bytes, n));
    SHOW(wcstol(a, &rest, 16)), SHOW(rest - a), SHOW(wcstod(a, &rest)), SHOW(rest - a);
    SHOW(wcstombs(bytes, a, n)), show_bytes(bytes, sizeof bytes), SHOW(wcstombs(NULL, a, 0));
    SHOW(mblen(bytes, 2)), SHOW(mbtowc(to, bytes, 1)), SHOW(to[0]), SHOW(wctomb(bytes, c)), SHOW(bytes[0]);
    wchar_t *copy = wcsdup(a);
    for (wchar_t *token = wcstok(copy, b, &rest); token; token = wcstok(NULL, b, &rest)) printf("<%ls>", token);
    free(copy);
  }
  FILE *file = tmpfile();
  wchar_t line[8];
  fputws(L"one\ntwo", file), fputwc(L'!', file), fwprintf(file, L"%d", 3), rewind(file);
  SHOW(ungetwc(fgetwc(file), file));
  while (fgetws(line, 5, file)) printf("%ls|", line);
  fclose(file);
}
