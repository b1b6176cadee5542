// verdict: unknown
// says: no defined order
struct stack { int top, items[4]; };
static int difference(struct stack *s) { return s->items[--s->top] - s->items[--s->top]; }
int main(void) { return difference(&(struct stack){2, {5, 3}}); }
