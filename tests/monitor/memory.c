// Where cells live, and which variable a name means. Each scenario is chosen by the first argument, and prints a digit
// for each formula that it asks about. It is linked with other_file.c.
#include <alloca.h>
#include <cairn/assert.h>
#include <limits.h>
#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef struct node {
  int data;
  struct node *next;
} node;

struct bare {
  struct bare *next;
};

struct hashed {
  uint64_t data;
  struct hashed *next;
  __int128 wide;
};

struct ranked {
  int rank;
  long priority;
};

struct __attribute__((packed)) squeezed {
  char flag : 3;
  long long amount : 63;
};

CAIRN_DEFINE(
    "import <lists>;"
    "pred list(node *x) = x == nil || exists n: x |-> node{.next = n} * list(n);"
    "struct ranked { int priority; };");

#define ASK(formula) printf("%d", CAIRN_HOLDS(formula))

extern struct shared *shared;
struct shared {
  struct shared *next;
};
void namesakes(void);

static node *head;

static void several_structs(void) {
  node last = {1, NULL}, first = {2, &last}, single = {5, NULL};
  struct bare plain = {NULL};
  ASK("sll(first) * sorted_list(single, 0)");
  ASK("sll(single) * sorted_list(first, 0)");
  ASK("sll(first) * sorted_list(last, 0)");
  ASK("lseg(first, last) * last |-> node{.data = 1} * sll(plain)");
  ASK("exists m: lseg(first, m) * m->node::data |-> 1");
  ASK("sll(single) * sorted_list(plain, 0)");
  fflush(stdout);
  CAIRN_ASSERT("sll(plain) * sll(single) * sorted_list(first, 0)");
}

static node *second_of(node *array) {
  array[1].next = &array[2];
  return &array[1];
}

static void receivers(void) {
  struct pool {
    node *nodes;
  } *pool = malloc(sizeof *pool);
  pool->nodes = calloc(4, sizeof(node));
  node *at = second_of(pool->nodes);
  ASK("sll(at)");

  void *raw = calloc(4, sizeof(node));
  node *array = raw;
  at = second_of(array);
  ASK("sll(at)");

  array = at ? calloc(4, sizeof(node)) : NULL;
  at = second_of(array);
  ASK("sll(at)");

  if (posix_memalign((void **)&array, 64, 4 * sizeof(node))) abort();
  at = second_of(memset(array, 0, 4 * sizeof(node)));
  ASK("sll(at)");

  shared = calloc(1, sizeof *shared);
  ASK("sll(shared)");

  at = memalign(64, sizeof(node));
  at->next = NULL;
  ASK("sll(at)");

  char *bytes = calloc(1, sizeof(node));
  at = (node *)bytes;
  ASK("bytes != nil * sll(at)");
}

static void arrays(void) {
  struct chunk {
    int used;
    node items[];
  } *chunk = calloc(1, sizeof *chunk + 4 * sizeof(node));
  node *at = second_of(chunk->items);
  ASK("sll(at)");
  at->next = &chunk->items[4];
  ASK("sll(at)");
  at->next = NULL;
  free(chunk);
  ASK("sll(at)");

  node *padded = calloc(1, 4 * sizeof(node) + 8);
  at = second_of(padded);
  ASK("sll(at)");
  at->next = &padded[4];
  ASK("sll(at)");
}

static node *constant = &(node){1, &(node){2, NULL}};

static void unnamed(int length) {
  node *literal = &(node){1, &(node){2, NULL}};
  ASK("sll(literal) * sll(constant)");
  {
    node cells[length];
    memset(cells, 0, sizeof cells);
    head = second_of(cells);
    ASK("sll(head) * sll(cells)");
  }
  ASK("sll(head)");
  ASK("sll(literal)");
  constant->data = 0;  // Clang drops a static variable that only formulas mention.
}

static jmp_buf escape;

static void *leave(void *how) {
  node local = {0, NULL};
  head = &local;
  ASK("sll(head)");
  if (how) longjmp(escape, 1);
  pthread_exit(NULL);
}

static int ask_about_head(int unused) { return ASK("exists n: head |-> node{.next = n}") + unused; }

static int replaced_by_callee(int unused) {
  node local = {0, NULL};
  head = &local;
  __attribute__((musttail)) return ask_about_head(unused);
}

static void early_ends(void) {
  node kept = {0, NULL};
  if (!setjmp(escape)) leave(escape);
  ASK("exists n: head |-> node{.next = n}");
  ASK("sll(kept)");
  pthread_t thread;
  pthread_create(&thread, NULL, leave, NULL);
  pthread_join(thread, NULL);
  ASK("exists n: head |-> node{.next = n}");
  replaced_by_callee(0);
}

#define ASK_AROUND_DECLARATION \
  ASK("head == nil");          \
  node *head = &cell;          \
  ASK("head == nil")

static void scopes(int length) {
  node cell = {0, NULL};
  head = NULL;
  {
    ASK_AROUND_DECLARATION;
  }
  {
    static node *head;
    head = &cell;
    ASK("head == nil");
  }
  ASK("head == nil");
  {
    static _Thread_local node *head;
    head = &cell;
    ASK("head == nil");
  }
  {
    char head[length];
    ASK("head == nil");
  }
}

static void integers(void) {
  struct hashed large = {UINT64_MAX, NULL}, small = {1, &large};
  long least = LONG_MIN, next = LONG_MIN + 1;
  struct squeezed bits = {-1, -(1LL << 61) - 1};
  ASK("sorted_list(small, 0)");
  ASK("sorted_list(small, least)");
  ASK("least < next");
  ASK("bits |-> squeezed{-1, -0x2000000000000001}");
  ASK("sll(small) * sll(large)");
  small.data = UINT64_MAX, large.data = 1;
  fflush(stdout);
  ASK("sorted_list(small, -5)");
}

static void resized(void) {
  node *old = calloc(1, sizeof *old), *fence = calloc(1, sizeof *fence);
  node *grown = realloc(old, 100 * sizeof *old), *fresh = calloc(1, sizeof *fresh);
  ASK("sll(old)");
  ASK("sll(grown) * sll(fresh) * sll(fence)");
  old = grown;
  grown = realloc(old, sizeof *old);
  ASK("sll(old)");
  ASK("sll(grown)");

  for (int length = 2; length < 10000; ++length) {
    grown = realloc(grown, length * sizeof *grown);
    grown[length - 1] = (node){length, NULL};
  }
  node *last = &grown[9998];
  ASK("last |-> node{.data = 9999}");
  grown = realloc(grown, 9998 * sizeof *grown);
  ASK("sll(last)");
  last = &grown[9997];
  ASK("last |-> node{.data = 9998}");

  // The C library resizes this block behind the monitor's back.
  size_t size = 2;
  char text[] = "a line that is longer than the block which was made for it", *line = malloc(size);
  getline(&line, &size, fmemopen(text, sizeof text, "r"));
  printf("%d", !strcmp(realloc(line, 1000), text));
}

// More is freed than the monitor holds back, and new cells would take the place of the stale ones.
static node *stale_global;

static void long_stale(void) {
  node *holder = calloc(1, sizeof *holder), *stale = calloc(1, sizeof *stale);
  holder->next = calloc(1, sizeof *holder);
  stale_global = calloc(1, sizeof *holder);
  free(stale), free(holder->next), free(stale_global);
  for (int i = 0; i < 200; ++i) {
    char *volatile bytes = malloc(1 << 20);
    free(bytes);
  }
  for (int i = 0; i < 1000; ++i) {
    node *volatile fresh = calloc(1, sizeof *fresh);
    (void)fresh;
  }
  ASK("sll(stale)");
  ASK("sll(holder)");
  ASK("sll(stale_global)");

  node *large = calloc(1000, sizeof *large), *grown = realloc(large, 2000 * sizeof *large);
  large = grown;
  grown = realloc(large, 2001 * sizeof *large);
  ASK("sll(large)");
  ASK("sll(grown)");
}

struct point {
  int x, y, z;
};

static void odd_sizes(void) {
  static struct point global[3] = {{0}, {1, 2, 3}};
  struct point local[3] = {{0}, {1, 2, 3}}, *block = calloc(3, sizeof *block);
  block[1] = local[1];
  struct point *a = &global[1], *b = &local[1], *c = &block[1], *d = &block[2];
  ASK("a |-> point{1, 2, 3} * b |-> point{1, 2, 3} * c |-> point{1, 2, 3} * d |-> point{0, 0, 0}");
  ASK("c |-> point{1, 2, 4}");
  d = &block[3];
  ASK("d |-> point{}");
}

static void predecessors(void) {
  node *last = calloc(1, sizeof *last), *first = calloc(1, sizeof *first);
  first->next = last;
  ASK("exists p: p |-> node{.next = last}");
  ASK("exists p: p |-> node{.next = first}");
  ASK("exists p: p != last * lseg(p, last) * sll(last)");
}

static void die_here(void) {
  node many[64];
  head = many;
}

/// The list is intact, in memory that the monitor does not see.
static void hidden(const char *where) {
  static _Alignas(node) char global[256];
  static _Thread_local node own;
  static struct { long used; node nodes[4]; } embedding;
  _Alignas(node) char local[256] = {0};
  node *pool = calloc(8, sizeof(node)), *at = NULL;
  if (!strcmp(where, "global")) at = (node *)global;
  if (!strcmp(where, "local")) at = (node *)(local + 128);
  if (!strcmp(where, "alloca")) at = memset(alloca(256), 0, 256);
  if (!strcmp(where, "thread")) at = &own;
  if (!strcmp(where, "mmap")) at = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (!strcmp(where, "pool")) at = (node *)((char *)pool + 24);
  if (!strcmp(where, "embedded")) at = &embedding.nodes[1];
  node first = {0, at};
  struct loose { void *next; } loose = {global};
  struct tiny { short a, b, c; } tiny[3] = {0}, *second = &tiny[1];
  ASK("first |-> node{.data = 1}");
  fflush(stdout);
  if (!strcmp(where, "void")) ASK("sll(loose)");
  if (!strcmp(where, "tiny")) ASK("second |-> tiny{}");
  ASK("sll(first)");
}

int main(int argc, char **argv) {
  const char *scenario = argv[1];
  struct hashed hashed = {.wide = (__int128)1 << 64};
  struct ranked ranked = {1, 2};
  if (!strcmp(scenario, "several-structs")) several_structs();
  if (!strcmp(scenario, "namesakes")) namesakes();
  if (!strcmp(scenario, "receivers")) receivers();
  if (!strcmp(scenario, "arrays")) arrays();
  if (!strcmp(scenario, "unnamed")) unnamed(4);
  if (!strcmp(scenario, "early-ends")) early_ends();
  if (!strcmp(scenario, "scopes")) scopes(argc);
  if (!strcmp(scenario, "integers")) integers();
  if (!strcmp(scenario, "resized")) resized();
  if (!strcmp(scenario, "long-stale")) long_stale();
  if (!strcmp(scenario, "odd-sizes")) odd_sizes();
  if (!strcmp(scenario, "predecessors")) predecessors();
  if (!strcmp(scenario, "hidden")) die_here(), hidden(argv[2]);
  if (!strcmp(scenario, "wide")) ASK("hashed |-> hashed{.wide = 0}");
  if (!strcmp(scenario, "first-field")) ASK("ranked == &ranked->priority * ranked |-> ranked{2}");
  return 0;
}
