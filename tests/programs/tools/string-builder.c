// verdict: true
// large: yes
/* Joins the arguments in a growing buffer. BUG: valid-deref */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct text { char *bytes; size_t length, room; };
static int append(struct text *t, const char *s) {
  size_t n = strlen(s);
  if (n > 1000000 || t->length > 1000000) return -1;
#ifdef BUG
  if (!t->bytes || t->length + n > t->room) {
#else
  if (t->length + n + 1 > t->room) {
#endif
    size_t room = 2 * (t->length + n + 1);
    char *bytes = realloc(t->bytes, room);
    if (!bytes) return -1;
    t->bytes = bytes;
    t->room = room;
  }
  memcpy(t->bytes + t->length, s, n + 1);
  t->length += n;
  return 0;
}
int main(int argc, char **argv) {
  struct text t = {0};
  for (int i = 1; i < argc; i++)
    if (append(&t, argv[i]) || append(&t, " ")) break;
  if (t.bytes) puts(t.bytes);
  free(t.bytes);
  return 0;
}
