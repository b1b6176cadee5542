// options: --malloc-never-fails
// verdict: true
#include <stdlib.h>
int __VERIFIER_nondet_int(void);
static char *with_room(unsigned char room) {
  unsigned char *header = malloc(1 + room);
  *header = room;
  return (char *)header + 1;
}
int main(void) {
  char *text = with_room(1);
  while (__VERIFIER_nondet_int()) {
    unsigned char room = text[-1];
    text[room - 1] = 'x';
    if (room == 255) break;
    free(text - 1);
    text = with_room(room + 1);
  }
  free(text - 1);
}
