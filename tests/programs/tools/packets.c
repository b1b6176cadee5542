// verdict: true
/* A queue of packets with a flexible array member. BUG: valid-deref */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct packet { struct packet *next; size_t length; unsigned char body[]; };
int main(void) {
  struct packet *first = NULL, **last = &first;
  int length;
  while ((length = getchar()) != EOF) {
    struct packet *p = malloc(sizeof *p + length);
    if (!p) break;
    p->next = NULL;
    p->length = fread(p->body, 1, length, stdin);
    *last = p;
    last = &p->next;
  }
  unsigned sum = 0;
  for (struct packet *p; (p = first); free(p)) {
    first = p->next;
#ifdef BUG
    for (size_t i = 0; i <= p->length; i++) sum += p->body[i];
#else
    for (size_t i = 0; i < p->length; i++) sum += p->body[i];
#endif
  }
  printf("%u\n", sum);
  return 0;
}
