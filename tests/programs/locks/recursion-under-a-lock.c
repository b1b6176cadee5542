// verdict: true
#include "../concurrent.h"
struct tree { struct tree *left, *right; };
static struct tree* root;
static struct tree* insert(struct tree* at) {
  if (!at) return fresh(sizeof *at);
  if (any()) at->left = insert(at->left); else at->right = insert(at->right);
  return at;
}
static void clear(struct tree* at) { if (at) { clear(at->left); clear(at->right); free(at); } }
static void* work(void* unused) { while (any()) { lock(&guard); root = insert(root); unlock(&guard); } return unused; }
int main(void) { run_both(work, work, NULL); clear(root); }
