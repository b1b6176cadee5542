// options: --property no-overflow
// verdict: false(no-overflow)
int main(void) { __int128 n = 1; for (int i = 0; i < 127; i++) n *= 2; }
