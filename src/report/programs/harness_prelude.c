// With -include, this file turns the atomic operations that GCC would put in line into those that it calls.
#if __INCLUDE_LEVEL__
#define __sync_fetch_and_add(at, value, ...) __atomic_fetch_add(at, value, 5)
#define __sync_fetch_and_sub(at, value, ...) __atomic_fetch_sub(at, value, 5)
#define __sync_fetch_and_and(at, value, ...) __atomic_fetch_and(at, value, 5)
#define __sync_fetch_and_or(at, value, ...) __atomic_fetch_or(at, value, 5)
#define __sync_fetch_and_xor(at, value, ...) __atomic_fetch_xor(at, value, 5)
#define __sync_add_and_fetch(at, value, ...) __atomic_add_fetch(at, value, 5)
#define __sync_sub_and_fetch(at, value, ...) __atomic_sub_fetch(at, value, 5)
#define __sync_and_and_fetch(at, value, ...) __atomic_and_fetch(at, value, 5)
#define __sync_or_and_fetch(at, value, ...) __atomic_or_fetch(at, value, 5)
#define __sync_xor_and_fetch(at, value, ...) __atomic_xor_fetch(at, value, 5)
#define __sync_lock_test_and_set(at, value, ...) __atomic_exchange_n(at, value, 5)
#define __sync_lock_release(at, ...) __atomic_store_n(at, 0, 5)
#define CAIRN_EXCHANGE(at, old, value, result)                                    \
  __extension__({                                                                 \
    __auto_type cairn_at = (at);                                                  \
    __typeof__((void)0, *cairn_at) cairn_old = (__typeof__(*cairn_at))(old);      \
    const _Bool cairn_same __attribute__((unused)) =                              \
        __atomic_compare_exchange_n(cairn_at, &cairn_old, value, 0, 5, 5);        \
    result;                                                                       \
  })
#define __sync_bool_compare_and_swap(at, old, value, ...) CAIRN_EXCHANGE(at, old, value, cairn_same)
#define __sync_val_compare_and_swap(at, old, value, ...) CAIRN_EXCHANGE(at, old, value, cairn_old)
#define __atomic_test_and_set(at, order) (__atomic_exchange_n((volatile char*)(at), 1, 5) != 0)
#define __atomic_clear(at, order) __atomic_store_n((volatile char*)(at), 0, 5)
#else
