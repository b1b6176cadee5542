// verdict: true
/* Keeps the last n characters. BUG: valid-deref */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 10, c;
  if (n <= 0 || n > 100000) return 2;
  char *ring = malloc(n);
  if (!ring) return 1;
  int next = 0, used = 0;
  while ((c = getchar()) != EOF) {
    ring[next++] = (char)c;
#ifdef BUG
    if (next > n) next = 0;
#else
    if (next == n) next = 0;
#endif
    if (used < n) used++;
  }
  for (int i = 0; i < used; i++) putchar(ring[(next + n - used + i) % n]);
  free(ring);
  return 0;
}
