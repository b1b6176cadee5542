// verdict: false(valid-deref)
struct options { int level; _Bool quiet; };
static int *level_of(struct options options) { return &options.level; }
int main(void) { return *level_of((struct options){3, 0}); }
