// verdict: false(valid-deref)
static void f(void) { *(int *)0 = 1; }
__attribute__((section(".init_array"), used)) static void (*p)(void) = f;
int main(void) {}
