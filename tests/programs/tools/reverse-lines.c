// verdict: true
// large: yes
/* Prints the lines of the input backwards. BUG: valid-memtrack */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
  char **lines = NULL, *line = NULL;
  size_t count = 0, room = 0, size = 0;
  while (count < 1000000 && getline(&line, &size, stdin) >= 0) {
    if (count == room) {
      room = room ? 2 * room : 4;
      char **larger = realloc(lines, room * sizeof *lines);
      if (!larger) break;
      lines = larger;
    }
    lines[count++] = line;
    line = NULL;
    size = 0;
  }
#ifndef BUG
  free(line);
#endif
  while (count > 0) {
    fputs(lines[--count], stdout);
    free(lines[count]);
  }
  free(lines);
  return 0;
}
