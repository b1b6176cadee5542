// Its `node` differs from that of memory.c in the width of one field only.
#include <cairn/assert.h>
#include <stdio.h>
#include <stdlib.h>

struct node {
  long data;
  struct node *next;
};

struct shared {
  struct shared *next;
} *shared;

static void create(struct node **place) { *place = calloc(1, sizeof **place); }

void namesakes(void) {
  struct node *first;
  create(&first);
  first->data = 1L << 32;
  printf("%d", CAIRN_HOLDS("list(first)"));
  printf("%d", CAIRN_HOLDS("first |-> node{.data = 0}"));
  printf("%d", CAIRN_HOLDS("first |-> node{.data = 0x100000000}"));
}
