// options: --malloc-never-fails
// verdict: true
#include <stdlib.h>
int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()
struct node { struct node *next; int data; };
static void fill(struct node **l) { while (any()) { struct node *n = malloc(sizeof *n); n->next = *l; *l = n; } }
static void clear(struct node **l) { while (*l) { struct node *n = (*l)->next; free(*l); *l = n; } }
static void work(void) { struct node *l = 0; fill(&l); clear(&l); }
static int option[40];
int main(void) {
  if (any()) option[0] = 1;
  if (any()) option[1] = 1;
  if (any()) option[2] = 1;
  if (any()) option[3] = 1;
  if (any()) option[4] = 1;
  if (any()) option[5] = 1;
  if (any()) option[6] = 1;
  if (any()) option[7] = 1;
  if (any()) option[8] = 1;
  if (any()) option[9] = 1;
  if (any()) option[10] = 1;
  if (any()) option[11] = 1;
  if (any()) option[12] = 1;
  if (any()) option[13] = 1;
  if (any()) option[14] = 1;
  if (any()) option[15] = 1;
  if (any()) option[16] = 1;
  if (any()) option[17] = 1;
  if (any()) option[18] = 1;
  if (any()) option[19] = 1;
  if (any()) option[20] = 1;
  if (any()) option[21] = 1;
  if (any()) option[22] = 1;
  if (any()) option[23] = 1;
  if (any()) option[24] = 1;
  if (any()) option[25] = 1;
  if (any()) option[26] = 1;
  if (any()) option[27] = 1;
  if (any()) option[28] = 1;
  if (any()) option[29] = 1;
  if (any()) option[30] = 1;
  if (any()) option[31] = 1;
  if (any()) option[32] = 1;
  if (any()) option[33] = 1;
  if (any()) option[34] = 1;
  if (any()) option[35] = 1;
  if (any()) option[36] = 1;
  if (any()) option[37] = 1;
  if (any()) option[38] = 1;
  if (any()) option[39] = 1;
  work();
}

