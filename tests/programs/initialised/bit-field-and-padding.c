// options: --property initialised
// verdict: true
struct flags { unsigned set : 1, other : 3; long after; };
int main(void) { struct flags a, b; a.set = 1; b = a; return b.set ? 0 : 1; }
