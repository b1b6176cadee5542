#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "exercise.h"

static void use(FILE *file) {
  char text[12], *line = NULL;
  size_t size = 0;
  fpos_t position;
  memset(text, '.', sizeof text);
  const unsigned n = below(9);
  const int action = below(12);
  printf("action %d %u\n", action, n);
  switch (action) {
    case 0: SHOW(fgetc(file)); break;
    case 1: SHOW(fgets(text, n + 1, file) != NULL); break;
    case 2: SHOW(fread(text, 1, n, file)); break;
    case 3: if (getline(&line, &size, file) > 0) puts(line); break;
    case 4: SHOW(getdelim(&line, &size, 'b', file)); break;
    case 5: SHOW(ungetc(getc(file), file)), SHOW(getc(file)); break;
    case 6: SHOW(fseek(file, n % 3, SEEK_SET)); break;
    case 7: SHOW(fseek(file, -(long)n, SEEK_END)), fseek(file, 0, SEEK_CUR); break;
    case 8: rewind(file); break;
    case 9: fgetpos(file, &position), fgetc(file), SHOW(fsetpos(file, &position)); break;
    default:
      fseek(file, 0, SEEK_CUR);
      SHOW(fprintf(file, "%s", text_of(text, 9, "ab\n")) >= 0);
      fseek(file, 0, SEEK_CUR);
  }
  free(line);
  show_bytes(text, sizeof text);
  SHOW(feof(file) != 0), SHOW(ftell(file));
}

int main(void) {
  char text[40];
  ROUNDS(40) {
    FILE *file = fopen("first", "w");
    fputs(text_of(text, 30, "ab\n"), file);
    SHOW(ferror(file)), SHOW(fgetc(file)), SHOW(ferror(file) != 0), clearerr(file), SHOW(ferror(file));
    file = freopen("first", ONE_OF("r+", "w+", "a+", "rb+"), file);
    rewind(file);
    ROUNDS(12) use(file);
    SHOW(fclose(file)), SHOW(fopen("first", "wx") == NULL), SHOW(errno);
    SHOW(rename("first", "second")), SHOW(access("first", F_OK)), SHOW(errno);
    const int descriptor = open("second", O_RDWR | (below(2) ? O_APPEND : 0));
    SHOW(write(descriptor, "xyz", 3)), SHOW(lseek(descriptor, below(5), SEEK_SET));
    struct stat status;
    SHOW(fstat(descriptor, &status)), SHOW(status.st_size), SHOW(S_ISREG(status.st_mode));
    SHOW(stat("second", &status)), SHOW(status.st_size), SHOW(stat("first", &status)), SHOW(errno);
    const ssize_t got = read(descriptor, text, below(sizeof text));
    show_bytes(text, got);
    char *mapped = mmap(NULL, 100, PROT_READ, MAP_PRIVATE, descriptor, 0);
    show_bytes(mapped, 40), SHOW(munmap(mapped, 100));
    SHOW(close(descriptor)), SHOW(close(descriptor)), SHOW(errno), SHOW(remove("second")), SHOW(unlink("second"));
  }
}
