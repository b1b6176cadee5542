// Enumerations, and structs whose tag says which functions fit them.
#include <stdlib.h>
#include <string.h>

enum kind { NUMBER, NEGATION, SUM, KIND_COUNT };

size_t name_length(enum kind kind) {  // not false
  const char* name = NULL;
  if (kind == NUMBER || kind == SUM) name = "even";
  if (kind == NEGATION) name = "odd";
  return strlen(name);
}

size_t forgets_a_kind(enum kind kind) {  // false
  const char* name = NULL;
  if (kind == NUMBER || kind == SUM) name = "even";
  return strlen(name);
}

struct term {
  enum kind kind;
  struct term *left, *right;
};

struct term* make(enum kind kind, struct term* left, struct term* right) {  // not false
  struct term* term = malloc(sizeof *term);
  if (!term) abort();
  *term = (struct term){kind, left, right};
  return term;
}

struct term* number(void) { return make(NUMBER, NULL, NULL); }                   // true
struct term* negation(struct term* term) { return make(NEGATION, term, NULL); }  // not false

void term_free(struct term* term) {  // not false
  if (term->kind != NUMBER) term_free(term->left);
  if (term->kind == SUM) term_free(term->right);
  free(term);
}
