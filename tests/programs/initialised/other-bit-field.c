// options: --property initialised
// verdict: false(valid-init)
struct flags { unsigned set : 1, other : 3; };
int main(void) { struct flags a; a.set = 1; if (a.other) return 1; }
