#include "exercise.h"

int main(void) {
  FILE *words = tmpfile();
  fputs("nf1 inx2 infix3 INF4 nan5", words);
  rewind(words);
  ROUNDS(5) {
    float real;
    SHOW(fscanf(words, "%f", &real)), SHOW(fgetc(words));
  }
  fclose(words);
  float zero;
  int length = 0;
  SHOW(sscanf("+0x1f", "%3f%n", &zero, &length)), SHOW(length);
  ROUNDS(900) {
    char text[80] = "", format[60] = "";
    for (int i = below(4); i > 0; i--)
      strcat(text, ONE_OF("12", "-7", "+", "0x1f", "010", "99999999999", " ", " ", ",", "ab", "]", "%", "1.5e2", "inf", "."));
    for (int i = 0; i < 2; i++) {
      strcat(format, ONE_OF("", "", "", " ", ",", "%%", "%*d", "a"));
      strcat(format, ONE_OF("%d", "%i", "%u", "%x", "%o", "%2d", "%hhd", "%hd", "%ld", "%lld", "%zu", "%f", "%lf", "%3f",
                            "%s", "%3s", "%c", "%2c", "%[a-c]", "%[^,]", "%[]1-]", "%2[^]]", "%n"));
    }
    strcat(format, "%n");
    _Alignas(8) char first[48] = "", second[48] = "";
    int used = -1;
    printf("'%s' '%s' %d", text, format, sscanf(text, format, first, second, &used));
    printf(" %d ", used), show_bytes(first, 12), show_bytes(second, 12);
    if (turn % 8 != 0) continue;
    FILE *file = tmpfile();
    fputs(text, file);
    rewind(file);
    SHOW(fscanf(file, format, first, second, &used)), SHOW(fgetc(file));
    fclose(file);
  }
}
