// verdict: true
// large: yes
/* A hash table with a chosen number of chains. BUG: valid-deref */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct entry { struct entry *next; unsigned key; };
int main(void) {
  unsigned size, key;
  if (scanf("%u", &size) != 1 || size == 0 || size > 65536) return 2;
  struct entry **table = calloc(size, sizeof *table);
  if (!table) return 1;
  while (scanf("%u", &key) == 1) {
    struct entry **at = &table[key % size];
    while (*at && (*at)->key != key) at = &(*at)->next;
    struct entry *e = *at;
    if (e) {
#ifdef BUG
      if (at != &table[key % size] || e->next)
#endif
        *at = e->next;
      free(e);
    } else if ((e = malloc(sizeof *e))) {
      *e = (struct entry){NULL, key};
      *at = e;
    }
  }
  for (unsigned i = 0; i < size; i++)
    for (struct entry *e = table[i], *next; e; e = next) {
      next = e->next;
      free(e);
    }
  free(table);
  return 0;
}
