// Prints a line backwards, without its spaces. -DBUG forgets a back pointer.
#include <stdio.h>
#include <stdlib.h>

struct letter {
  int code;
  struct letter *next, *prev;
};

static struct letter *read_backwards(void) {
  struct letter *head = NULL;
  for (int code; (code = getchar()) > '\n';) {
    struct letter *cell = malloc(sizeof *cell);
    if (!cell) abort();
    cell->code = code;
    cell->next = head;
    cell->prev = NULL;
    if (head) head->prev = cell;
    head = cell;
  }
  return head;
}

static struct letter *squeeze(struct letter *head) {
  for (struct letter *cell = head, *next; cell; cell = next) {
    next = cell->next;
    if (cell->code != ' ') continue;
    if (cell == head)
      head = next;
    else
      cell->prev->next = next;
#ifndef BUG
    if (next) next->prev = cell->prev;
#endif
    free(cell);
  }
  return head;
}

int main(void) {
  struct letter *line = squeeze(read_backwards());
  while (line) {
    struct letter *next = line->next;
    putchar(line->code);
    free(line);
    line = next;
  }
  putchar('\n');
}
