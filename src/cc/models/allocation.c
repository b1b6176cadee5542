// The allocator of stdlib.h.
#include "basics.h"

void* malloc(size_t size) {
  if (is_refused(size)) return NULL;
  return __cairn_allocate(size);
}

void free(void* block) { __cairn_free(block); }

void* calloc(size_t count, size_t size) {
  const size_t total = product(count, size);
  if (total == SIZE_MAX || is_refused(total)) {
    SET_ERRNO(ENOMEM);
    return NULL;
  }
  void* block = __cairn_allocate(total);
  __cairn_fill(block, 0, total);
  return block;
}

// A size of 0 frees the block, as in glibc. Proofs only move it: all that could tell the two ways apart is a use of
// the old pointer, which then is a fault, or a comparison with it, which may come out either way.
void* realloc(void* block, size_t size) {
  if (block && size == 0) {
    __cairn_free(block);
    return NULL;
  }
  if (is_refused(size)) return NULL;
  if (!block) return __cairn_allocate(size);
  if (!__cairn_proving()) {
    if (__cairn_resize(block, size)) return block;
  }
  void* moved = __cairn_allocate(size);
  __cairn_move_block(moved, block);
  __cairn_free_replaced(block);
  return moved;
}

void* reallocarray(void* block, size_t count, size_t size) {
  const size_t total = product(count, size);
  if (total != SIZE_MAX) return realloc(block, total);
  SET_ERRNO(ENOMEM);
  return NULL;
}

static _Bool is_power_of_two(size_t alignment) { return alignment != 0 && (alignment & (alignment - 1)) == 0; }

static void* aligned_block(size_t alignment, size_t size) {
  if (alignment > 4096) __cairn_unsupported("an alignment of more than 4096 bytes");
  if (is_refused(size)) return NULL;
  return alignment > 2 * sizeof(void*) ? __cairn_allocate_page(size) : __cairn_allocate(size);
}

void* aligned_alloc(size_t alignment, size_t size) {
  if (!is_power_of_two(alignment)) __cairn_misuse("the alignment is no power of two");
  return aligned_block(alignment, size);
}
ALIAS(memalign, aligned_alloc);

void* valloc(size_t size) { return aligned_block(4096, size); }

int posix_memalign(void** block, size_t alignment, size_t size) {
  if (!is_power_of_two(alignment) || alignment < sizeof(void*)) return EINVAL;
  void* made = aligned_block(alignment, size);
  if (!made) return ENOMEM;
  *block = made;
  return 0;
}
