// options: --malloc-never-fails
// verdict: true
#include <stdlib.h>
int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()
struct node { struct node *next; int data; };
static void fill(struct node **l) { while (any()) { struct node *n = malloc(sizeof *n); n->next = *l; *l = n; } }
static void clear(struct node **l) { while (*l) { struct node *n = (*l)->next; free(*l); *l = n; } }
static void work(void) { struct node *l = 0; fill(&l); clear(&l); }
static void f0(void) { work(); }
static void f1(void) { f0(); f0(); }
static void f2(void) { f1(); f1(); }
static void f3(void) { f2(); f2(); }
static void f4(void) { f3(); f3(); }
static void f5(void) { f4(); f4(); }
static void f6(void) { f5(); f5(); }
static void f7(void) { f6(); f6(); }
static void f8(void) { f7(); f7(); }
static void f9(void) { f8(); f8(); }
static void f10(void) { f9(); f9(); }
static void f11(void) { f10(); f10(); }
static void f12(void) { f11(); f11(); }
static void f13(void) { f12(); f12(); }
static void f14(void) { f13(); f13(); }
static void f15(void) { f14(); f14(); }
static void f16(void) { f15(); f15(); }
static void f17(void) { f16(); f16(); }
static void f18(void) { f17(); f17(); }
static void f19(void) { f18(); f18(); }
static void f20(void) { f19(); f19(); }
static void f21(void) { f20(); f20(); }
static void f22(void) { f21(); f21(); }
static void f23(void) { f22(); f22(); }
static void f24(void) { f23(); f23(); }
static void f25(void) { f24(); f24(); }
static void f26(void) { f25(); f25(); }
static void f27(void) { f26(); f26(); }
static void f28(void) { f27(); f27(); }
static void f29(void) { f28(); f28(); }
static void f30(void) { f29(); f29(); }
static void f31(void) { f30(); f30(); }
static void f32(void) { f31(); f31(); }
static void f33(void) { f32(); f32(); }
static void f34(void) { f33(); f33(); }
static void f35(void) { f34(); f34(); }
static void f36(void) { f35(); f35(); }
static void f37(void) { f36(); f36(); }
static void f38(void) { f37(); f37(); }
static void f39(void) { f38(); f38(); }
static void f40(void) { f39(); f39(); }
int main(void) { f40(); }

