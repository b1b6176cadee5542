// What many of the programs need.
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()

struct node {
  struct node* next;
  int data;
};

static inline struct node* push(struct node* next) {
  struct node* n = calloc(1, sizeof *n);
  n->next = next;
  return n;
}
