// options: --malloc-never-fails
// verdict: false(valid-deref)
// replay: heap-use-after-free
#include "../concurrent.h"
static struct node* box;
static void* look(void* unused) { lock(&guard); struct node* n = box; unlock(&guard); return n && n->data ? NULL : unused; }
static void* take(void* unused) { lock(&guard); free(box); box = NULL; unlock(&guard); return unused; }
int main(void) { box = push(NULL); run_both(look, take, NULL); }
