// pthread.h, semaphore.h and sched.h, and the atomic sections of SV-COMP.
//
// Who holds a lock is known to the scheduler, and not stored in it. Its first word is a mark that tells its kind, or 0
// if an initialiser has made it. The mark is an address, since proofs keep those even where they forget a cell's data.
//
// The scheduler also knows where each object was initialised or first used, and so tells a copy from its original. In
// a run the first use leaves a mark, which a copy then has. A proof forgets the first word of a copy instead.
#include "library.h"

enum { EPERM = 1, EAGAIN = 11, EBUSY = 16, EDEADLK = 35, ETIMEDOUT = 110, MOST_KEYS = 8, ROUNDS_OF_DESTRUCTORS = 4 };
enum kind { PLAIN_MUTEX, RECURSIVE_MUTEX, CHECKING_MUTEX, OTHER_LOCK, CONDITION, SEMAPHORE, BARRIER, KINDS };

static const char marks[KINDS];

struct marked {
  const char* mark;
  int numbers[3];
};

/// The sizes are those of Linux with 32 and 64 bits. SV-COMP's tasks bring their own types.
static void require_room(void* object, size_t narrow, size_t wide) {
  if (__cairn_rules_are_c()) __cairn_writable(object, sizeof(long) == 8 ? wide : narrow);
}

static void set_up(struct marked* object, enum kind kind) {
  __cairn_writable(object, sizeof *object);
  require_room(object, kind == OTHER_LOCK ? 32 : 24, kind == OTHER_LOCK ? 56 : 40);
  __cairn_thread_retire(object);
  object->mark = &marks[kind];
  __cairn_thread_settle(object, NULL);
}

/// Proofs do not know who waits for a condition. There, `sleep_at` has the thread look at the object once more.
static void set_up_condition(struct marked* object, enum kind kind) {
  if (!__cairn_proving()) __cairn_thread_retire(object);
  object->mark = &marks[kind];
  __cairn_thread_settle(object, NULL);
}

static void require_kind(const struct marked* object, enum kind kind) {
  const char* mark = object->mark;
  if (mark != &marks[kind] && (mark || kind > CONDITION)) __cairn_misuse("the object is not initialised");
  if (!mark) __cairn_thread_settle(object, &marks[kind]);
  if (!__cairn_proving()) __cairn_thread_verify(object);
}

static int tear_down(struct marked* object) {
  __cairn_thread_retire(object);
  object->mark = &marks[KINDS];
  return 0;
}

static int tear_down_condition(struct marked* object, enum kind kind) {
  require_kind(object, kind);
  if (__cairn_proving()) {
    object->mark = &marks[KINDS];
    return 0;
  }
  return tear_down(object);
}

static void sleep_at(const struct marked* object, enum kind kind, enum cairn_wake wake) {
  __cairn_thread_sleep(wake);
  if (__cairn_proving()) require_kind(object, kind);
}

/// A call with a deadline may give up.
static _Bool is_late(const void* deadline) {
  __cairn_readable(deadline, 2 * sizeof(long));
  return __cairn_input(CAIRN_VARIANT, 0, 1) != 0;
}

// ---- Threads

static _Thread_local void* specific[MOST_KEYS];
static void (*key_destructors[MOST_KEYS])(void*);
static _Bool is_key[MOST_KEYS];
static int key_count;

int pthread_attr_init(long* attributes) {
  require_room(attributes, 36, 56);
  *attributes = 0;
  return 0;
}

int pthread_attr_destroy(long* attributes) {
  __cairn_readable(attributes, sizeof *attributes);
  return 0;
}

int pthread_attr_setdetachstate(long* attributes, int state) {
  if (state != 0 && state != 1) return EINVAL;
  *attributes = state;
  return 0;
}

int pthread_attr_setscope(long* attributes, int scope) { return scope == 0 ? pthread_attr_destroy(attributes) : 95; }

int pthread_attr_setstacksize(long* attributes, size_t size) {
  return size < 16384 ? EINVAL : pthread_attr_destroy(attributes);
}

int pthread_create(void** thread, const long* attributes, void* (*function)(void*), void* argument) {
  const _Bool is_detached = attributes && *attributes;
  if (__cairn_allocation_may_fail()) {
    if (!__cairn_input(CAIRN_ALLOCATION, 0, 1)) return EAGAIN;
  }
  void* handle = __cairn_thread_reserve();
  *thread = handle;
  if (is_detached) __cairn_thread_detach(handle);
  __cairn_thread_start(handle, function, argument);
  return 0;
}

int pthread_join(void* thread, void** result) {
  void* value = __cairn_thread_join(thread);
  if (result) *result = value;
  return 0;
}

int pthread_detach(void* thread) {
  __cairn_thread_detach(thread);
  return 0;
}
ALIAS(thrd_detach, pthread_detach);

void pthread_exit(void* result) { __cairn_thread_leave(result); }

void* pthread_self(void) { return __cairn_thread_self(); }
ALIAS(thrd_current, pthread_self);

int pthread_equal(const void* a, const void* b) { return a == b; }
ALIAS(thrd_equal, pthread_equal);

int sched_yield(void) {
  __cairn_thread_pause();
  return 0;
}
ALIAS(pthread_yield, sched_yield);

int pthread_key_create(int* key, void (*destructor)(void*)) {
  __cairn_thread_begin();
  if (key_count == MOST_KEYS) __cairn_unsupported("a ninth key for thread-specific data");
  const int number = key_count++;
  key_destructors[number] = destructor;
  is_key[number] = 1;
  __cairn_thread_finish();
  *key = number;
  return 0;
}
ALIAS(tss_create, pthread_key_create);

static void** specific_of(int key) {
  if (key < 0 || key >= MOST_KEYS || !is_key[key]) __cairn_misuse("the key has not been created, or has been deleted");
  return &specific[key];
}

int pthread_key_delete(int key) {
  specific_of(key);
  __cairn_thread_begin();
  key_destructors[key] = NULL;
  is_key[key] = 0;
  __cairn_thread_finish();
  return 0;
}
ALIAS(tss_delete, pthread_key_delete);

void* pthread_getspecific(int key) { return *specific_of(key); }
ALIAS(tss_get, pthread_getspecific);

int pthread_setspecific(int key, void* value) {
  *specific_of(key) = value;
  return 0;
}
ALIAS(tss_set, pthread_setspecific);

UNROLLED void __cairn_run_key_destructors(void) {
  for (int i = 0; i < ROUNDS_OF_DESTRUCTORS * MOST_KEYS; i++) {
    void* value = specific[i % MOST_KEYS];
    if (!value) continue;
    __cairn_thread_begin();
    void (*destructor)(void*) = key_destructors[i % MOST_KEYS];
    __cairn_thread_finish();
    specific[i % MOST_KEYS] = NULL;
    if (destructor) destructor(value);
  }
}

int pthread_once(int* is_done, void (*function)(void)) {
  __cairn_thread_acquire(is_done, CAIRN_EXCLUSIVELY);
  if (!*is_done) {
    function();
    *is_done = 2;
  }
  __cairn_thread_release(is_done);
  return 0;
}
ALIAS(call_once, pthread_once);

void __VERIFIER_atomic_begin(void) { __cairn_thread_begin(); }
void __VERIFIER_atomic_end(void) { __cairn_thread_finish(); }

// ---- Mutexes

int pthread_mutexattr_init(int* attributes) {
  *attributes = 0;
  return 0;
}
ALIAS(pthread_condattr_init, pthread_mutexattr_init);
ALIAS(pthread_rwlockattr_init, pthread_mutexattr_init);

int pthread_mutexattr_destroy(int* attributes) {
  __cairn_readable(attributes, sizeof *attributes);
  return 0;
}
ALIAS(pthread_condattr_destroy, pthread_mutexattr_destroy);
ALIAS(pthread_rwlockattr_destroy, pthread_mutexattr_destroy);

int pthread_mutexattr_settype(int* attributes, int kind) {
  if (kind < 0 || kind > 3) return EINVAL;
  *attributes = kind == 3 ? PLAIN_MUTEX : kind;
  return 0;
}

int pthread_condattr_setclock(int* attributes, int clock) {
  return clock == 0 || clock == 1 ? pthread_mutexattr_destroy(attributes) : EINVAL;
}

/// glibc's initialisers put the kind into the third number.
static enum kind kind_of_mutex(const struct marked* mutex) {
  const char* mark = mutex->mark;
  if (!mark) {
    const int given = mutex->numbers[2];
    enum kind kind = PLAIN_MUTEX;
    if (given == RECURSIVE_MUTEX) kind = RECURSIVE_MUTEX;
    if (given == CHECKING_MUTEX) kind = CHECKING_MUTEX;
    __cairn_thread_settle(mutex, &marks[kind]);
    return kind;
  }
  enum kind kind = PLAIN_MUTEX;
  if (mark != &marks[PLAIN_MUTEX]) {
    if (mark != &marks[RECURSIVE_MUTEX] && mark != &marks[CHECKING_MUTEX])
      __cairn_misuse("the mutex is not initialised, or has been destroyed");
    kind = mark == &marks[RECURSIVE_MUTEX] ? RECURSIVE_MUTEX : CHECKING_MUTEX;
  }
  if (!__cairn_proving()) __cairn_thread_verify(mutex);
  return kind;
}

int pthread_mutex_init(struct marked* mutex, const int* attributes) {
  const int kind = attributes ? *attributes : PLAIN_MUTEX;
  if (kind < PLAIN_MUTEX || kind > CHECKING_MUTEX) __cairn_misuse("the attributes are not initialised");
  set_up(mutex, kind == RECURSIVE_MUTEX ? RECURSIVE_MUTEX : kind == CHECKING_MUTEX ? CHECKING_MUTEX : PLAIN_MUTEX);
  return 0;
}

int pthread_mutex_destroy(struct marked* mutex) {
  kind_of_mutex(mutex);
  return tear_down(mutex);
}

int pthread_mutex_lock(struct marked* mutex) {
  const enum kind kind = kind_of_mutex(mutex);
  if (kind == CHECKING_MUTEX && __cairn_thread_holds(mutex)) return EDEADLK;
  __cairn_thread_acquire(mutex, kind == RECURSIVE_MUTEX ? CAIRN_RECURSIVELY : CAIRN_EXCLUSIVELY);
  // It may have ended while this thread waited.
  kind_of_mutex(mutex);
  return 0;
}

int pthread_mutex_trylock(struct marked* mutex) {
  const int mode = kind_of_mutex(mutex) == RECURSIVE_MUTEX ? CAIRN_RECURSIVELY : CAIRN_EXCLUSIVELY;
  const _Bool succeeds = __cairn_thread_attempt(mutex, mode);
  kind_of_mutex(mutex);
  return succeeds ? 0 : EBUSY;
}

int pthread_mutex_timedlock(struct marked* mutex, const void* deadline) {
  __cairn_readable(deadline, 2 * sizeof(long));
  if (kind_of_mutex(mutex) == CHECKING_MUTEX && __cairn_thread_holds(mutex)) return EDEADLK;
  // A call that succeeds after a wait is like one that was made later.
  return pthread_mutex_trylock(mutex) == 0 ? 0 : ETIMEDOUT;
}

int pthread_mutex_unlock(struct marked* mutex) {
  if (kind_of_mutex(mutex) != PLAIN_MUTEX && !__cairn_thread_holds(mutex)) return EPERM;
  __cairn_thread_release(mutex);
  return 0;
}

// ---- Read-write locks and spin locks

int pthread_rwlock_init(struct marked* lock, const void* attributes) {
  set_up(lock, OTHER_LOCK);
  return 0;
}

int pthread_rwlock_destroy(struct marked* lock) {
  require_kind(lock, OTHER_LOCK);
  return tear_down(lock);
}

static int take_read_write_lock(struct marked* lock, enum cairn_lock_mode mode, _Bool waits) {
  require_kind(lock, OTHER_LOCK);
  _Bool succeeds = 1;
  if (waits) {
    if (__cairn_thread_holds(lock) == 1 + CAIRN_EXCLUSIVELY) return EDEADLK;
    __cairn_thread_acquire(lock, mode);
  } else {
    succeeds = __cairn_thread_attempt(lock, mode);
  }
  require_kind(lock, OTHER_LOCK);
  return succeeds ? 0 : EBUSY;
}

int pthread_rwlock_rdlock(struct marked* lock) { return take_read_write_lock(lock, CAIRN_SHARED, 1); }
int pthread_rwlock_wrlock(struct marked* lock) { return take_read_write_lock(lock, CAIRN_EXCLUSIVELY, 1); }
int pthread_rwlock_tryrdlock(struct marked* lock) { return take_read_write_lock(lock, CAIRN_SHARED, 0); }
int pthread_rwlock_trywrlock(struct marked* lock) { return take_read_write_lock(lock, CAIRN_EXCLUSIVELY, 0); }

int pthread_rwlock_unlock(struct marked* lock) {
  require_kind(lock, OTHER_LOCK);
  __cairn_thread_release(lock);
  return 0;
}

static void require_spin_lock(const int* lock) {
  if (*lock != 1) __cairn_misuse("the lock is not initialised, or has been destroyed");
  if (!__cairn_proving()) __cairn_thread_verify(lock);
}

int pthread_spin_init(int* lock, int is_shared) {
  __cairn_writable(lock, sizeof *lock);
  __cairn_thread_retire(lock);
  *lock = 1;
  __cairn_thread_settle(lock, NULL);
  return 0;
}

int pthread_spin_destroy(int* lock) {
  require_spin_lock(lock);
  __cairn_thread_retire(lock);
  *lock = 0;
  return 0;
}

int pthread_spin_lock(int* lock) {
  require_spin_lock(lock);
  __cairn_thread_acquire(lock, CAIRN_EXCLUSIVELY);
  require_spin_lock(lock);
  return 0;
}

int pthread_spin_trylock(int* lock) {
  require_spin_lock(lock);
  const _Bool succeeds = __cairn_thread_attempt(lock, CAIRN_EXCLUSIVELY);
  require_spin_lock(lock);
  return succeeds ? 0 : EBUSY;
}

int pthread_spin_unlock(int* lock) {
  require_spin_lock(lock);
  __cairn_thread_release(lock);
  return 0;
}

// For proofs, a word that serves as a spin lock of the program's own. It stays 0, and only these two may read it. See
// lowering/atomics.cpp.

#define IS_CLEAR(word, size) \
  ((size) == 1 ? !*(char*)(word) : (size) == 2 ? !*(short*)(word) : (size) == 4 ? !*(int*)(word) : !*(long long*)(word))

/// What the word was, or -1 if it is no such lock. No run comes here, so `settle` is given the word's end for a mark.
int __cairn_lock_word(void* word, int size) {
  if (!IS_CLEAR(word, size)) return -1;
  __cairn_thread_settle(word, (char*)word + size);
  const _Bool succeeds = __cairn_thread_attempt(word, CAIRN_EXCLUSIVELY);
  if (!IS_CLEAR(word, size)) __cairn_unsupported("a memory order that is weaker than memory_order_seq_cst");
  return succeeds ? 0 : 1;
}

_Bool __cairn_unlock_word(void* word) {
  if (!__cairn_thread_holds(word)) return 0;
  __cairn_thread_release(word);
  return 1;
}

// ---- Condition variables

int pthread_cond_init(struct marked* condition, const void* attributes) {
  __cairn_writable(condition, sizeof *condition);
  require_room(condition, 48, 48);
  set_up_condition(condition, CONDITION);
  return 0;
}

int pthread_cond_destroy(struct marked* condition) { return tear_down_condition(condition, CONDITION); }

static int notify(struct marked* condition, int all) {
  require_kind(condition, CONDITION);
  __cairn_thread_notify(condition, all);
  return 0;
}

int pthread_cond_signal(struct marked* condition) { return notify(condition, 0); }
int pthread_cond_broadcast(struct marked* condition) { return notify(condition, 1); }

static int wait_for(struct marked* condition, struct marked* mutex, enum cairn_wake wake) {
  require_kind(condition, CONDITION);
  if (kind_of_mutex(mutex) != PLAIN_MUTEX && !__cairn_thread_holds(mutex)) return EPERM;
  __cairn_thread_enlist(condition, mutex);
  __cairn_thread_release(mutex);
  sleep_at(condition, CONDITION, wake);
  return pthread_mutex_lock(mutex);
}

int pthread_cond_wait(struct marked* condition, struct marked* mutex) {
  return wait_for(condition, mutex, CAIRN_SPURIOUSLY);
}

int pthread_cond_timedwait(struct marked* condition, struct marked* mutex, const void* deadline) {
  const int error = wait_for(condition, mutex, CAIRN_IN_TIME);
  // The usual answer is the one that ends a loop around this call.
  return error != 0 ? error : is_late(deadline) ? 0 : ETIMEDOUT;
}

// ---- Semaphores and barriers

int sem_init(struct marked* semaphore, int is_shared, unsigned value) {
  if (value > INT_MAX) {
    SET_ERRNO(EINVAL);
    return -1;
  }
  require_room(semaphore, 16, 32);
  semaphore->numbers[0] = (int)value;
  set_up_condition(semaphore, SEMAPHORE);
  return 0;
}

int sem_destroy(struct marked* semaphore) { return tear_down_condition(semaphore, SEMAPHORE); }

/// The thread enlists if it has to wait.
static _Bool count_down(struct marked* semaphore, _Bool waits) {
  __cairn_thread_begin();
  require_kind(semaphore, SEMAPHORE);
  const _Bool succeeds = semaphore->numbers[0] > 0;
  if (succeeds) semaphore->numbers[0]--;
  if (!succeeds && waits) __cairn_thread_enlist(semaphore, NULL);
  __cairn_thread_finish();
  return succeeds;
}

int sem_wait(struct marked* semaphore) {
  while (!count_down(semaphore, 1)) __cairn_thread_sleep(CAIRN_NOTIFIED);
  return 0;
}

int sem_trywait(struct marked* semaphore) {
  if (count_down(semaphore, 0)) return 0;
  SET_ERRNO(EAGAIN);
  return -1;
}

int sem_timedwait(struct marked* semaphore, const void* deadline) {
  __cairn_readable(deadline, 2 * sizeof(long));
  if (count_down(semaphore, 0)) return 0;
  SET_ERRNO(ETIMEDOUT);
  return -1;
}

int sem_post(struct marked* semaphore) {
  __cairn_thread_begin();
  require_kind(semaphore, SEMAPHORE);
  const _Bool is_full = semaphore->numbers[0] == INT_MAX;
  if (!is_full) semaphore->numbers[0]++;
  __cairn_thread_notify(semaphore, 1);
  __cairn_thread_finish();
  if (is_full) SET_ERRNO(EOVERFLOW);
  return is_full ? -1 : 0;
}

int sem_getvalue(struct marked* semaphore, int* value) {
  __cairn_thread_begin();
  require_kind(semaphore, SEMAPHORE);
  const int count = semaphore->numbers[0];
  __cairn_thread_finish();
  *value = count;
  return 0;
}

int pthread_barrier_init(struct marked* barrier, const void* attributes, unsigned threads) {
  if (threads == 0 || threads >= INT_MAX) return EINVAL;
  require_room(barrier, 20, 32);
  barrier->numbers[0] = (int)threads;
  barrier->numbers[1] = 0;
  set_up_condition(barrier, BARRIER);
  return 0;
}

int pthread_barrier_destroy(struct marked* barrier) { return tear_down_condition(barrier, BARRIER); }

int pthread_barrier_wait(struct marked* barrier) {
  __cairn_thread_begin();
  require_kind(barrier, BARRIER);
  const _Bool is_last = ++barrier->numbers[1] == barrier->numbers[0];
  if (is_last) {
    barrier->numbers[1] = 0;
    __cairn_thread_notify(barrier, 1);
  } else {
    __cairn_thread_enlist(barrier, NULL);
  }
  __cairn_thread_finish();
  if (!is_last) sleep_at(barrier, BARRIER, CAIRN_NOTIFIED);
  return is_last ? -1 : 0;
}

// ---- threads.h

enum { THREAD_SUCCESS, THREAD_BUSY, THREAD_ERROR, THREAD_NO_MEMORY, THREAD_TIMED_OUT };

static int outcome_of(int error) {
  return error == 0           ? THREAD_SUCCESS
         : error == EBUSY     ? THREAD_BUSY
         : error == ETIMEDOUT ? THREAD_TIMED_OUT
                              : THREAD_ERROR;
}

int thrd_create(void** thread, void* (*function)(void*), void* argument) {
  return outcome_of(pthread_create(thread, NULL, function, argument));
}

int thrd_join(void* thread, int* result) {
  void* value = __cairn_thread_join(thread);
  if (result) *result = (int)(ssize_t)value;
  return THREAD_SUCCESS;
}

void thrd_exit(int result) { __cairn_thread_leave((void*)(ssize_t)result); }  // NOLINT(performance-no-int-to-ptr)

void thrd_yield(void) { __cairn_thread_pause(); }

int thrd_sleep(const long* duration, long* left) { return nanosleep(duration, left); }

int mtx_init(struct marked* mutex, int kind) {
  set_up(mutex, kind == 1 || kind == 3 ? RECURSIVE_MUTEX : PLAIN_MUTEX);
  return THREAD_SUCCESS;
}

void mtx_destroy(struct marked* mutex) { pthread_mutex_destroy(mutex); }
int mtx_lock(struct marked* mutex) { return outcome_of(pthread_mutex_lock(mutex)); }
int mtx_trylock(struct marked* mutex) { return outcome_of(pthread_mutex_trylock(mutex)); }
int mtx_timedlock(struct marked* mutex, const void* deadline) {
  return outcome_of(pthread_mutex_timedlock(mutex, deadline));
}

/// For a recursive mutex that the thread does not hold, POSIX gives an error, and C leaves the call undefined.
static int outcome_of_release(int error) {
  if (error == EPERM) __cairn_misuse("the thread does not hold the lock");
  return outcome_of(error);
}

int mtx_unlock(struct marked* mutex) { return outcome_of_release(pthread_mutex_unlock(mutex)); }

int cnd_init(struct marked* condition) { return pthread_cond_init(condition, NULL); }
void cnd_destroy(struct marked* condition) { pthread_cond_destroy(condition); }
int cnd_signal(struct marked* condition) { return notify(condition, 0); }
int cnd_broadcast(struct marked* condition) { return notify(condition, 1); }
int cnd_wait(struct marked* condition, struct marked* mutex) {
  return outcome_of_release(pthread_cond_wait(condition, mutex));
}
int cnd_timedwait(struct marked* condition, struct marked* mutex, const void* deadline) {
  return outcome_of_release(pthread_cond_timedwait(condition, mutex, deadline));
}
