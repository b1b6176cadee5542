// options: -- -m32
// verdict: false(valid-deref)
struct s { char c, *p; };
struct s make(void) { struct s s = {0, &s.c}; return s; }
int main(void) { struct s s = make(); return *s.p; }
