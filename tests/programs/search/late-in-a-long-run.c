// options: --malloc-never-fails
// verdict: false(valid-deref)
// says: "freed"
// large: yes
#include "../common.h"
static unsigned spin(unsigned turns) {
  unsigned hash = 0;
  while (turns-- > 0) hash = hash * 31 + turns;
  return hash;
}
int main(void) {
  struct node *list = push(push(NULL));
  free(list->next);
  list->data = spin(8000000);
  return list->next->data;
}
