// The random numbers of stdlib.h. They are any numbers of their range, but a seed that comes again gives the same ones.
#include "library.h"

enum generator { OF_RAND, OF_RAND48, OF_RAND_R };

/// Only runs keep track of these.
static struct sequence {
  unsigned seed;
  cairn_number position;
} sequences[] = {{1}, {0}};

static cairn_number draw(enum generator generator, unsigned seed, cairn_number position, cairn_number highest) {
  const cairn_number key = (cairn_number)generator << 32 | seed;
  cairn_number known = -1;
  if (!__cairn_proving()) known = __cairn_note_read(key, position);
  const cairn_number value = __cairn_input(CAIRN_VALUE, known < 0 ? 0 : known, known < 0 ? highest : known);
  if (!__cairn_proving()) __cairn_note_write(key, position, value);
  return value;
}

static cairn_number next_number(enum generator generator, cairn_number highest) {
  if (__cairn_program_uses("srand") || __cairn_program_uses("srandom") || __cairn_program_uses("srand48")) {
    unsigned seed = 0;
    cairn_number position = 0;
    if (!__cairn_proving()) {
      seed = sequences[generator].seed;
      position = 2 * sequences[generator].position++ + (highest > INT_MAX);
    }
    return draw(generator, seed, position, highest);
  }
  return __cairn_input(CAIRN_VALUE, 0, highest);
}

// Any seed will do, so it need not be initialised. In glibc, 0 is the same as 1.
void srand(unsigned seed) {
  if (__cairn_proving()) return;
  seed = (unsigned)__cairn_reveal(seed);
  sequences[OF_RAND] = (struct sequence){seed == 0 ? 1 : seed};
}
ALIAS(srandom, srand);

void srand48(long seed) {
  if (!__cairn_proving()) sequences[OF_RAND48] = (struct sequence){(unsigned)__cairn_reveal(seed)};
}

int rand(void) { return (int)next_number(OF_RAND, INT_MAX); }
long random(void) { return (long)next_number(OF_RAND, INT_MAX); }
long lrand48(void) { return (long)next_number(OF_RAND48, INT_MAX); }
double drand48(void) { return (double)next_number(OF_RAND48, (1LL << 48) - 1) / (double)(1LL << 48); }

int rand_r(unsigned* seed) {
  const unsigned old = *seed;
  if (__cairn_proving()) {
    *seed = (unsigned)__cairn_any(0, ~0U);
  } else {
    *seed = old * 1103515245U + 12345U;
  }
  return (int)draw(OF_RAND_R, old, 0, INT_MAX);
}
