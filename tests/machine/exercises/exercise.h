// An exercise calls functions with seeded random arguments, and prints all that comes of them. Cairn's interpreter
// has to print the same as the program does natively, with glibc.
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ONE_OF(...) ((const char *[]){__VA_ARGS__})[below(COUNT(((const char *[]){__VA_ARGS__})))]
#define SIGN(n) ({ int value = (n); (value > 0) - (value < 0); })
#define SHOW(expression) printf("%d: %lld\n", __LINE__, (long long)(expression))
#define SHOW_PLACE(pointer, start) ({ const void *at = (pointer); SHOW(at ? (const char *)at - (const char *)(start) : -1); })
#define ROUNDS(count) for (int turn = 0; turn < (count); turn++)

static uint64_t state = SEED;

static uint64_t draw(void) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state ^ state >> 29;
}

static unsigned below(unsigned bound) { return (draw() >> 20) % bound; }

// Of any size, and often near a power of two.
static long long number(void) {
  const uint64_t bits = below(2) ? draw() : ~0ULL;
  const uint64_t size = (bits >> below(64)) + below(3);
  return below(2) ? size : -size;
}

// At most `most` of these characters.
static char *text_of(char *to, unsigned most, const char *alphabet) {
  const unsigned length = below(most + 1);
  for (unsigned i = 0; i < length; i++) to[i] = alphabet[below(strlen(alphabet))];
  to[length] = 0;
  return to;
}

static void show_bytes(const void *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) printf("%02x", ((const unsigned char *)bytes)[i]);
  putchar('\n');
}
