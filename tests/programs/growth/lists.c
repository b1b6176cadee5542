// options: --malloc-never-fails
// verdict: true
// large: yes
#include <stdlib.h>
int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()
struct node { struct node *next; int data; };
static void fill(struct node **l) { while (any()) { struct node *n = malloc(sizeof *n); n->next = *l; *l = n; } }
static void clear(struct node **l) { while (*l) { struct node *n = (*l)->next; free(*l); *l = n; } }
static void work(void) { struct node *l = 0; fill(&l); clear(&l); }
static struct node *list[24];
int main(void) {
  fill(&list[0]);
  fill(&list[1]);
  fill(&list[2]);
  fill(&list[3]);
  fill(&list[4]);
  fill(&list[5]);
  fill(&list[6]);
  fill(&list[7]);
  fill(&list[8]);
  fill(&list[9]);
  fill(&list[10]);
  fill(&list[11]);
  fill(&list[12]);
  fill(&list[13]);
  fill(&list[14]);
  fill(&list[15]);
  fill(&list[16]);
  fill(&list[17]);
  fill(&list[18]);
  fill(&list[19]);
  fill(&list[20]);
  fill(&list[21]);
  fill(&list[22]);
  fill(&list[23]);
  clear(&list[0]);
  clear(&list[1]);
  clear(&list[2]);
  clear(&list[3]);
  clear(&list[4]);
  clear(&list[5]);
  clear(&list[6]);
  clear(&list[7]);
  clear(&list[8]);
  clear(&list[9]);
  clear(&list[10]);
  clear(&list[11]);
  clear(&list[12]);
  clear(&list[13]);
  clear(&list[14]);
  clear(&list[15]);
  clear(&list[16]);
  clear(&list[17]);
  clear(&list[18]);
  clear(&list[19]);
  clear(&list[20]);
  clear(&list[21]);
  clear(&list[22]);
  clear(&list[23]);
}

