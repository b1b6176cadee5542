// verdict: true
#include "../concurrent.h"
int main(void) {
  struct node* list = NULL;
  while (any()) { lock(&guard); struct node* n = fresh(sizeof *n); n->next = list; list = n; unlock(&guard); }
  for (struct node* next; list; list = next) { next = list->next; free(list); }
}
