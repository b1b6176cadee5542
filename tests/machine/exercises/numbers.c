#include <inttypes.h>

#include "exercise.h"

#define CONVERTS(call) (errno = 0, value = call, error = errno, printf("%d: %lld %td %d\n", __LINE__, value, end - text, error))

static int by_value(const void *a, const void *b) { return (*(int *)a > *(int *)b) - (*(int *)a < *(int *)b); }
static int by_direction(const void *a, const void *b, void *direction) { return by_value(a, b) * *(int *)direction; }

int main(void) {
  ROUNDS(400) {
    char text[80], tail[8], *end;
    long long value;
    int error;
    strcpy(text, ONE_OF("", "", " ", "\t\n"));
    strcat(text, ONE_OF("", "", "-", "+", "0", "0x", "-0X", "."));
    if (below(2)) sprintf(text + strlen(text), below(2) ? "%llu" : "%llx", number());
    strcat(text, text_of(tail, 5, "0019afz.e-p "));
    if (below(8) == 0) strcpy(text, ONE_OF("inf", "-Infinity", "infin", "nan", "1e999", "1e-999", "0x1p-1074"));
    const int base = (int[]){0, 0, 2, 8, 10, 10, 16, 36}[below(8)];
    printf("'%s' %d\n", text, base);
    CONVERTS(strtol(text, &end, base)), CONVERTS(strtoll(text, &end, base)), CONVERTS(strtoimax(text, &end, base));
    CONVERTS(strtoul(text, &end, base)), CONVERTS(strtoull(text, &end, base));
    SHOW(atoi(text)), SHOW(atol(text)), SHOW(atoll(text));
    CONVERTS(printf("%a ", strtod(text, &end))), CONVERTS(printf("%a ", strtof(text, &end)));
    CONVERTS(printf("%La ", strtold(text, &end))), printf("%a\n", atof(text));
    const int a = number() / 2 % INT_MAX, b = below(19) * 2 - 19;
    SHOW(abs(a)), SHOW(labs(a)), SHOW(div(a, b).quot), SHOW(ldiv(a, b).rem), SHOW(lldiv(a, b).quot);
  }
  ROUNDS(40) {
    int values[20], count = below(21), key = below(12), direction = -1;
    for (int i = 0; i < count; i++) values[i] = below(12);
    qsort_r(values, count, sizeof *values, by_direction, &direction);
    show_bytes(values, count * sizeof *values);
    qsort(values, count, sizeof *values, by_value);
    show_bytes(values, count * sizeof *values);
    SHOW(bsearch(&key, values, count, sizeof *values, by_value) != NULL);
    char *block = calloc(count + 1, 2);
    block[count] = 'x';
    block = reallocarray(block, 3, count + 1);
    show_bytes(block, count + 2);
    free(block);
    block = aligned_alloc(1 << count % 12, 4096);
    SHOW((uintptr_t)block % (1 << count % 12));
    free(block);
  }
  volatile size_t huge = SIZE_MAX / 2 + 1;
  SHOW(malloc(huge) == NULL), SHOW(errno), SHOW(calloc(huge, 2) == NULL);
  SHOW(setenv("EXERCISE", "1", 1)), SHOW(setenv("EXERCISE", "2", 0)), puts(getenv("EXERCISE"));
  SHOW(unsetenv("EXERCISE")), SHOW(getenv("EXERCISE") == NULL), SHOW(setenv("A=B", "", 1)), SHOW(errno);
}
