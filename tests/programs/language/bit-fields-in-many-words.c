// verdict: true
#include "../common.h"
struct __attribute__((packed)) wide { char c; unsigned a : 7; unsigned long long b : 60, d : 50; int : 3; short e : 9; struct { int x : 20, y : 20, z : 30; }; };
static const struct wide known = {1, 2, 3, 4, 5, {6, 7, 8}};
static _Thread_local struct wide own;
static volatile struct wide row[3];
static struct wide made(void) { return known; }
int main(void) {
  register struct wide copy = known;
  copy.d += copy.b++;
  row[1].z = copy.d ?: 2;
  own.y = made().z + (struct wide){.e = 3}.e;
  int same[3] = {[0 ... 2] = known.a};
  struct wide* pointer = &own;
  pointer->x = own.y;
  if (row[1].z != 7 || own.x != 11 || same[2] != 2) *(volatile int*)0 = 1;
}
