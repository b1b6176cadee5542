#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>

#include "exercise.h"

struct fields { int a : 3; unsigned b : 11; long long c : 37; _Bool d : 1; };
struct __attribute__((packed)) packed { char c; unsigned n : 21; short s; };
#pragma pack(push, 1)
struct long_run { int a : 29; unsigned b : 30; int c : 27; unsigned d : 31; long long e : 61; int f : 19; };
#pragma pack(pop)
struct mixed { float x, y; double z; };
struct large { long values[5]; };

static jmp_buf back;

static void descend(int depth) {
  char frame[depth + 1];
  frame[depth] = depth;
  depth > 0 ? descend(depth - 1) : longjmp(back, frame[0]);
}

static double total(const char *kinds, ...) {
  va_list all;
  double sum = 0;
  va_start(all, kinds);
  for (; *kinds; kinds++) {
    if (*kinds == 'i') sum += va_arg(all, int);
    if (*kinds == 'q') sum += va_arg(all, long long) % 1000;
    if (*kinds == 'd') sum += va_arg(all, double);
    if (*kinds == 'L') sum += (double)va_arg(all, long double);
    if (*kinds == 'm') sum += va_arg(all, struct mixed).y;
    if (*kinds == 'l') sum += va_arg(all, struct large).values[4];
  }
  va_end(all);
  return sum;
}

static struct mixed swapped(struct mixed m) { return (struct mixed){m.y, m.x, -m.z}; }

static int threaded(const unsigned char *code) {
  static const void *const labels[] = {&&stop, &&add, &&twice};
  int value = 0;
  goto *labels[*code++];
add:
  value += 3;
  goto *labels[*code++];
twice:
  value *= 2;
  goto *labels[*code++];
stop:
  return value;
}

static void first(void) { puts("first"); }
static void second(void) { puts("second"); }
static void on_signal(int number) { SHOW(number); }
static void cleanup(int *value) { SHOW(*value); }
__attribute__((constructor(200))) static void early(void) { puts("early"); }
__attribute__((constructor)) static void late(void) { puts("late"); }
__attribute__((destructor)) static void last(void) { puts("last"); }

int main(void) {
  atexit(first), atexit(second);
  signal(SIGUSR1, on_signal), raise(SIGUSR1);
  ROUNDS(60) {
    const long long a = number(), b = number() | 1;
    struct fields f = {a, b, a ^ b, a};
    struct packed p = {1, b, a};
    f.b += 1000, f.c >>= 2, p.n ^= a;
    SHOW(f.a), SHOW(f.b), SHOW(f.c), SHOW(f.d), SHOW(p.n), SHOW(p.s);
    struct long_run r = {a, b, a ^ b, a | b, ~b, a};
    r.c ^= b, r.e >>= 3, r.f = r.d;
    SHOW(r.a), SHOW(r.b), SHOW(r.c), SHOW(r.d), SHOW(r.e), SHOW(r.f);
#ifdef __SIZEOF_INT128__
    const __int128 wide = (__int128)a * b + a;
    SHOW(wide >> 64), SHOW(wide / 1000003), SHOW(wide % b), SHOW((unsigned __int128)wide << turn >> 70), SHOW(wide < a);
    printf("%a\n", (double)wide);
#endif
    int small;
    unsigned long long large;
    SHOW(__builtin_popcountll(a)), SHOW(__builtin_clzll(b)), SHOW(__builtin_ctz(b)), SHOW(__builtin_parity(a));
    SHOW(__builtin_bswap64(a)), SHOW(__builtin_bswap16(a)), SHOW(__builtin_expect(a, 1)), SHOW(__builtin_clrsb(a));
    SHOW(__builtin_add_overflow((int)a, (int)b, &small)), SHOW(__builtin_sub_overflow((int)a, (int)b, &small));
    SHOW(__builtin_mul_overflow((int)a, (int)b, &small)), SHOW(small), SHOW(__builtin_umulll_overflow(a, b, &large));
    SHOW(__builtin_mul_overflow((unsigned)a, (int)b, &small)), SHOW(small);
    SHOW(__builtin_mul_overflow((unsigned long long)a, (int)b, &large)), SHOW(large);
    SHOW(__builtin_add_overflow((unsigned long long)a, b, &small)), SHOW(small);
    SHOW(__builtin_add_overflow((unsigned long long)a, -1, &large)), SHOW(large);
    SHOW(__builtin_sub_overflow(a, (unsigned long long)b, &large)), SHOW(large);
    SHOW(__builtin_mul_overflow((unsigned long long)a, (unsigned long long)b, &small)), SHOW(small);
    SHOW(__builtin_mul_overflow(a, (unsigned long long)b, &large)), SHOW(large);
    const int rows = 1 + below(4), columns = 1 + below(4);
    int grid[rows][columns], *scratch = __builtin_alloca(sizeof grid);
    for (int i = 0; i < rows * columns; i++) grid[i / columns][i % columns] = i * turn;
    memcpy(__builtin_assume_aligned(scratch, 4), grid, sizeof grid);
    __asm__ volatile("" : : "r"(scratch) : "memory");
    show_bytes(scratch, sizeof grid);
    if (setjmp(back) == 0) descend(rows); else puts("back");
    const struct mixed m = swapped((struct mixed){rows, columns, 0.25});
    printf("%g %g\n", m.z, total("iqdLml", rows, a, 0.5, 1.5L, m, (struct large){{[4] = 100}}));
    SHOW(threaded((unsigned char[]){1, 1 + below(2), 2, 0}));
    atomic_int counter = rows;
    int expected = columns;
    SHOW(atomic_fetch_add(&counter, 1)), SHOW(atomic_compare_exchange_strong(&counter, &expected, 9)), SHOW(expected);
    SHOW(atomic_exchange(&counter, 5)), SHOW(counter |= 2), SHOW(__sync_sub_and_fetch(&expected, 1));
    __attribute__((cleanup(cleanup))) int scoped = turn;
    int *pointer = &small, *copy;
    for (size_t i = 0; i < sizeof copy; i++) ((char *)&copy)[i] = ((char *)&pointer)[i];
    SHOW(*copy), SHOW(memcmp(&copy, &pointer, sizeof copy));
    const double _Complex z = (rows + 2.0i) * (1 - 1.0i * columns) / (2 + 0.0i);
    printf("%g %g\n", __real__ z, __imag__ z);
  }
}
