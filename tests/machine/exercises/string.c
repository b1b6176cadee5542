#include <ctype.h>
#include <strings.h>
#include <arpa/inet.h>

#include "exercise.h"

// After string.h, which declares GNU's function of this name.
#include <libgen.h>

#define WRITES(call) (memset(to, '.', sizeof to), strcpy(to, b), SHOW_PLACE(call, to), show_bytes(to, sizeof to))

int main(void) {
  for (int c = -128; c < 256; c++) {
    printf("%d%d%d%d%d%d%d%d%d%d%d%d%d %d %d %d\n", !isupper(c), !islower(c), !isalpha(c), !isdigit(c), !isxdigit(c),
           !isspace(c), !isprint(c), !isgraph(c), !isblank(c), !iscntrl(c), !ispunct(c), !isalnum(c), !isascii(c),
           toupper(c), tolower(c), toascii(c));
  }
  ROUNDS(150) {
    char a[12] = "", b[12] = "", to[28];
    text_of(a, 9, "abAB,\xe9");
    text_of(b, below(2) ? 2 : 9, "abAB,\xe9");
    const size_t n = below(11);
    const int c = "ab,\xe9"[below(5)] + 256 * below(2);
    printf("%s %s %zu %d\n", a, b, n, c);
    SHOW(strlen(a)), SHOW(strnlen(a, n)), SHOW(strspn(a, b)), SHOW(strcspn(a, b));
    SHOW(SIGN(strcmp(a, b))), SHOW(SIGN(strncmp(a, b, n))), SHOW(SIGN(memcmp(a, b, n))), SHOW(SIGN(strcoll(a, b)));
    SHOW(SIGN(strcasecmp(a, b))), SHOW(SIGN(strncasecmp(a, b, n))), SHOW(!bcmp(a, b, n));
    SHOW_PLACE(strchr(a, c), a), SHOW_PLACE(strrchr(a, c), a), SHOW_PLACE(strchrnul(a, c), a);
    SHOW_PLACE(rawmemchr(a, 0), a);
    SHOW_PLACE(memchr(a, c, n), a), SHOW_PLACE(memrchr(a, c, n), a), SHOW_PLACE(strpbrk(a, b), a);
    SHOW_PLACE(strstr(a, b), a), SHOW_PLACE(strcasestr(a, b), a), SHOW_PLACE(memmem(a, n, b, strlen(b)), a);
    WRITES(strcpy(to, a)), WRITES(stpcpy(to, a)), WRITES(strncpy(to, a, n)), WRITES(stpncpy(to, a, n));
    WRITES(strcat(to, a)), WRITES(strncat(to, a, n)), WRITES(memcpy(to, a, n)), WRITES(mempcpy(to, a, n));
    WRITES(memmove(to + 2, to, n)), WRITES(memmove(to, to + 2, n)), WRITES(memset(to, c, n));
    WRITES(memccpy(to, a, c, n)), WRITES(to + strxfrm(to, a, sizeof to)), WRITES((explicit_bzero(to, n), to));
    char *copy = strdup(a), *part = strndup(a, n), *rest = strcpy(to, a);
    printf("%s %s\n", copy, part);
    for (char *token; (token = strsep(&rest, b));) printf("[%s]", token);
    for (char *token = strtok(copy, b); token; token = strtok(NULL, b)) printf("<%s>", token);
    for (char *token = strtok_r(part, ",", &rest); token; token = strtok_r(NULL, b, &rest)) printf("(%s)", token);
    free(copy), free(part);
    const long long bits = number();
    SHOW(ffs(bits)), SHOW(ffsll(bits)), SHOW(htonl(bits)), SHOW(ntohs(bits));
  }
  ROUNDS(100) {
    char path[8], copy[8];
    puts(text_of(path, 6, "/a/."));
    puts(dirname(strcpy(copy, path))), puts(basename(strcpy(copy, path))), puts((basename)(path));
  }
  for (int number = -1; number < 140; number++) puts(strerror(number));
}
