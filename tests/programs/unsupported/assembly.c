// verdict: unknown
// says: assembly.c:3: inline assembly
int main(void) { __asm__("nop"); }
