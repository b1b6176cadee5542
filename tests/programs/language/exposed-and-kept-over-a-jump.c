// options: --property unreach-call
// verdict: true
#include <setjmp.h>
#include "../common.h"
struct handler { jmp_buf back; volatile int code; int scratch; };
static void fail(struct handler* h, volatile int* flag, char* text) {
  h->code = h->scratch = *flag = 1;
  strcpy(text, "no");
  longjmp(h->back, 1);
}
int main(int argc, char** argv) {
  struct handler h = {.code = 0};
  volatile int flag = 0;
  char name[8], text[4 + (argc > 1)];
  strcpy(name, "kept");
  { int gone; scanf("%d", &gone); }
  if (setjmp(h.back) == 0) fail(&h, &flag, text);
  text[0] = 'x';
  assert(h.code == 1 && flag == 1 && strlen(name) == 4 && text[0] == 'x');
}
