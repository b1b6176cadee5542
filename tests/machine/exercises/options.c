#include <getopt.h>

#include "exercise.h"

int main(void) {
  static int flag;
  static const struct option options[] = {
      {"all", 0, NULL, 'a'}, {"also", 0, &flag, 7}, {"file", 1, NULL, 'f'}, {"opt", 2, NULL, 'o'}, {0}};
  ROUNDS(400) {
    char *arguments[8] = {"program"};
    const int count = 1 + below(6);
    for (int i = 1; i < count; i++) {
      arguments[i] = (char *)ONE_OF("-a", "-ab", "-f", "-fx", "-af", "-o", "-oy", "-z", "-", "--", "x", "y", "--all",
                                    "--al", "--als", "--file", "--fi=1", "--opt", "--opt=", "--all=1", "--no");
    }
    const char *letters = ONE_OF("abf:o::", ":abf:o::", "+abf:o::");
    for (int i = 0; i < count; i++) printf("%s ", arguments[i]);
    puts(letters);
    optind = opterr = flag = 0;
    for (int c, index = -1;
         (c = turn % 2 ? getopt(count, arguments, letters) : getopt_long(count, arguments, letters, options, &index)) != -1;)
      printf("%d %s %d %d %d %d\n", c, optarg ? optarg : "none", optind, c == '?' || c == ':' ? optopt : 0, index, flag);
    for (int i = 0; i < count; i++) printf("%s%s ", i == optind ? "^" : "", arguments[i]);
    putchar('\n');
  }
}
