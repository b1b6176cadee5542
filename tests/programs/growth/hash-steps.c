// verdict: true
int __VERIFIER_nondet_int(void);
#define MIX4(n) h = h * 31 + n, h = h * 33 + n + 1, h = (h ^ h >> 7) + n + 2, h = h * 131 + n + 3
#define MIX16(n) MIX4(n), MIX4(n + 4), MIX4(n + 8), MIX4(n + 12)
int main(void) {
  static char seen[64];
  for (unsigned h = __VERIFIER_nondet_int(); __VERIFIER_nondet_int(); seen[h % 64] = 1) MIX16(1), MIX16(17), MIX16(33);
}
