// A search tree with parent pointers, whose entries each have a list of positions. It has no annotation.
//
//   cairn infer examples/run/index.c -- 40
#include <stdlib.h>

struct position {
  int offset;
  struct position *next;
};

struct entry {
  int word;
  struct position *positions;
  struct entry *left, *right, *parent;
};

static struct entry *root;

static void add(int word, int offset) {
  struct entry *parent = NULL, **link = &root;
  while (*link && (*link)->word != word) {
    parent = *link;
    link = word < parent->word ? &parent->left : &parent->right;
  }
  if (!*link) {
    *link = malloc(sizeof **link);
    **link = (struct entry){.word = word, .parent = parent};
  }
  struct position *position = malloc(sizeof *position);
  *position = (struct position){offset, (*link)->positions};
  (*link)->positions = position;
}

int main(int argc, char **argv) {
  const int words = argc > 1 ? atoi(argv[1]) : 40;
  for (int offset = 0; offset < words; ++offset) add(rand() % 20, offset);
  return 0;
}
