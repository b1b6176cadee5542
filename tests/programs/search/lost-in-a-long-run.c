// options: --malloc-never-fails
// verdict: false(valid-memtrack)
// says: "line":14
// large: yes
#include "../common.h"
static unsigned spin(unsigned turns) {
  unsigned hash = 0;
  while (turns-- > 0) hash = hash * 31 + turns;
  return hash;
}
int main(void) {
  struct node *list = push(push(NULL));
  list->data = spin(4000000);
  list->next = NULL;
  list->data = spin(4000000);
  free(list);
}
