// options: --property termination
// verdict: true
#include "../concurrent.h"
int main(void) {
  struct node* list = NULL;
  for (int n = any(); n > 0; n--) { lock(&guard); struct node* cell = fresh(sizeof *cell); cell->next = list; list = cell; unlock(&guard); }
  for (struct node* next; list; list = next) { next = list->next; free(list); }
}
