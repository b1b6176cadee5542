// Builds a list of any length, and frees it. It reads a freed cell if the list has three.
void *malloc(unsigned long size);
void free(void *block);
int __VERIFIER_nondet_int(void);

struct node {
  struct node *next;
};

int main(void) {
  struct node *head = 0;
  unsigned length = 0;
  for (; __VERIFIER_nondet_int(); length++) {
    struct node *node = malloc(sizeof *node);
    node->next = head;
    head = node;
  }
  while (head) {
    struct node *next = head->next;
    free(head);
    if (length == 3)
      next = head->next;
    head = next;
  }
}
