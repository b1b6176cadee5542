// Functions whose contracts are in contracted.sl, and callers that keep or break them. Each scenario is one run.
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct node {
  struct node *next, *prev;
  int key;
};
struct list {
  struct node *head;
  unsigned length;
};
struct text {
  int length;
  char bytes[];
};
struct header {
  size_t size, magic;
};

static struct node *registry;
static struct list *head;  // A ghost has this name too.
static jmp_buf out;
static int forgets_length, forgets_to_free;

static void *checked_malloc(size_t size) {
  struct header *header = malloc(sizeof *header + size);
  *header = (struct header){size, 42};
  return header + 1;
}
static void checked_free(void *block) { free((struct header *)block - 1); }

int is_empty(struct list *list) { return list->head == NULL; }
struct node *first(struct list *list) { return list->head; }

struct node *push(struct list *list, int key) {
  struct node *node = checked_malloc(sizeof *node);
  *node = (struct node){list->head, NULL, key};
  if (!forgets_length) list->length++;
  if (!is_empty(list)) list->head->prev = node;  // halfway through the update
  return list->head = node;
}

void clear(struct list *list) {
  for (struct node *next; list->head && !forgets_to_free; list->head = next) {
    next = list->head->next;
    checked_free(list->head);
  }
  *list = (struct list){0};
}

long count(struct node *node) { return node ? 1 + count(node->next) : 0; }
int key_of(struct node *member) { return member->key; }
void enrol(struct node *node) { node->next = registry, registry = node; }
void escape(struct list *list) { longjmp(out, 1); }
size_t measure(const char *text) { return strlen(text); }
void capitalise(char *text) {}
void copy(char *to, char *from, size_t bytes) {}
void visit(void (*action)(void *)) {}
void print(struct text *text) {}
void join(char **words, int number) {}
struct list by_value(struct list list) { return list; }

#define SCENARIO(name) if (!strcmp(argv[1], name))

int main(int argc, char **argv) {
  struct list list = {0};
  head = &list;
  SCENARIO("good") {
    struct node *oldest = push(&list, -1), enrolled = {0};
    for (int key = 0; key < 3; ++key) push(&list, key);
    count(first(&list));
    key_of(oldest);
    enrol(&enrolled);
    clear(&list);
  }
  SCENARIO("stale") {
    struct node *oldest = push(&list, 1);
    push(&list, 2);
    oldest->prev = NULL;
    for (int i = 0; i < 2; ++i) is_empty(&list);
    clear(&list);
    key_of(oldest);
  }
  SCENARIO("wrong") {
    push(&list, 1);
    forgets_to_free = 1;
    clear(&list);
    forgets_length = 1;
    push(&list, 1);
    abort();
  }
  SCENARIO("jump") {
    if (!setjmp(out)) escape(&list);
    list.length = 1;
    is_empty(&list);
  }
  SCENARIO("unseen") {
    list = (struct list){mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1};
    is_empty(&list);
    measure((char *)list.head);
    by_value(list);
  }
  char bytes[8] = "1234567", *words[] = {strdup("a"), bytes, strdup("b")};
  struct text *text = malloc(sizeof *text + 4);
  text->length = 3;
  strcpy(text->bytes, "abc");
  SCENARIO("bytes") {
    measure("literal");
    capitalise(words[0]);
    copy(bytes, bytes + 4, 4);
    visit(free);
    print(text);
    join(words, 3);
    CAIRN_ASSERT("string(bytes)");
  }
  SCENARIO("bad-bytes") {
    capitalise("literal");
    copy(bytes, bytes + 3, 4);
    copy(bytes, words[0], 3);
    visit((void (*)(void *))bytes);
    text->length = 2;
    print(text);
    join(words, 4);
    free(words[2]);
    join(words, 3);
    bytes[7] = '8';
    measure(bytes);
  }
  return 0;
}
