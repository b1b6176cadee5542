// The built-in functions on which the models of the C library stand.
//
// A model serves both runs and proofs. Where a run has to work out an exact result, and a proof only needs to know what
// the result may be, the model says both:
//
//   if (__cairn_proving()) return __cairn_any(0, length);
//   ... the loop that finds it ...
//
// The first branch must allow all that the second can do, and make all its accesses.
#ifndef CAIRN_MODELS_H
#define CAIRN_MODELS_H

typedef __SIZE_TYPE__ size_t;
typedef long long cairn_number;

// ---- What kind of analysis this is. Each may only be the condition of an `if`.

_Bool __cairn_proving(void);
_Bool __cairn_rules_are_c(void);
_Bool __cairn_allocation_may_fail(void);
_Bool __cairn_target_is_x86(void);
/// Whether the program mentions this function or variable.
_Bool __cairn_program_uses(const char* name);
/// Whether it starts threads, and either locks a stream itself or uses one without its lock.
_Bool __cairn_locks_of_streams_matter(void);

/// Whether the program uses the value of the call of the library that is under way.
_Bool __cairn_result_is_used(void);

// ---- Values

enum cairn_choice {
  CAIRN_VALUE,
  CAIRN_BYTE,
  CAIRN_CHARACTER,
  CAIRN_ALLOCATION,
  CAIRN_SUCCESS,
  CAIRN_VARIANT,
  CAIRN_LENGTH
};

/// A number between the bounds, which the environment chooses. `choice` is a constant.
cairn_number __cairn_input(enum cairn_choice choice, cairn_number lowest, cairn_number highest);
/// Whether something happens that C allows, and that the real library does not do. Proofs cover it, and no faulty run
/// has it. The text is a literal, and follows the word "whether" in a report.
_Bool __cairn_liberty(const char* what);
/// The same for something that does not happen for ever, so that a program may try until it does not.
_Bool __cairn_fleeting_liberty(const char* what);
/// Any number between the bounds. Proofs only.
cairn_number __cairn_any(cairn_number lowest, cairn_number highest);
/// The bounds that a proof knows for the value. Proofs only.
cairn_number __cairn_lowest(cairn_number value);
cairn_number __cairn_highest(cairn_number value);
/// Runs in which the condition is false do not count.
void __cairn_assume(_Bool condition);
/// The value goes into the program's output, so it has to be initialised.
void __cairn_require(cairn_number value);
/// The bits of an address or of an uninitialised value, for output that nobody reads back. Runs only.
cairn_number __cairn_reveal(cairn_number value);
/// The function of math.h that has this name for `double`.
float __cairn_mathematics_f(const char* name, float a, float b, float c);
double __cairn_mathematics(const char* name, double a, double b, double c);
long double __cairn_mathematics_l(const char* name, long double a, long double b, long double c);

// ---- Blocks

void* __cairn_allocate(size_t size);
/// The same, aligned to 4096 bytes.
void* __cairn_allocate_page(size_t size);
void __cairn_free(void* block);
/// The same for a block that has been moved, so that the new one may have its address.
void __cairn_free_replaced(void* block);
/// Changes the size of a heap block, if the run's layout of memory keeps it where it lies. Runs only.
_Bool __cairn_resize(void* block, size_t size);
/// Copies as much as fits both from a heap block that is about to be freed.
void __cairn_move_block(void* to, void* from);
/// Blocks that the program must not free. A stream can be lost, and a block of the environment cannot.
void* __cairn_allocate_stream(size_t size);
void* __cairn_allocate_environment(size_t size);
void* __cairn_allocate_mapping(size_t size);
void __cairn_close(void* block);
/// From now on, a write to this block of the environment is a fault.
void __cairn_protect(void* block);
size_t __cairn_size_of(const void* block);
/// The start of the living block of that kind that the pointer leads into, or null.
void* __cairn_stream_at(const void* pointer);
void* __cairn_environment_at(const void* pointer);

// ---- Bytes. A function with `text` in its name also keeps to the member array that it is given.

void __cairn_readable(const void* bytes, size_t count);
void __cairn_writable(void* bytes, size_t count);
void __cairn_writable_text(void* bytes, size_t count);
/// Readable, and initialised.
void __cairn_printable(const void* bytes, size_t count);
/// A proof goes no further unless it knows each of these bytes.
void __cairn_known(const void* bytes, size_t count);
/// These race as a read or a write of the bytes would, and change nothing.
void __cairn_as_read(const void* bytes, size_t count);
void __cairn_as_written(void* bytes, size_t count);
void __cairn_fill(void* to, int byte, size_t count);
void __cairn_fill_wide(void* to, int character, size_t count);
/// Gives each byte any value between the bounds. Proofs only.
void __cairn_scramble(void* to, size_t count, int lowest, int highest);
void __cairn_scramble_wide(void* to, size_t count, int lowest, int highest);
void __cairn_move(void* to, const void* from, size_t count);
/// The same, where the two must be the same or must not overlap.
void __cairn_copy(void* to, const void* from, size_t count);
/// How many bytes come before the first that is `byte`, at most `limit`. It reads no further.
size_t __cairn_scan(const void* bytes, size_t limit, int byte);
size_t __cairn_scan_text(const void* text, size_t limit, int byte);
size_t __cairn_scan_wide_text(const void* text, size_t limit, int character);
/// As memcmp and strncmp. A run that relies on more than the sign of the result proves nothing.
int __cairn_compare(const void* a, const void* b, size_t count);
int __cairn_compare_text(const void* a, const void* b, size_t limit);
/// The pointer, to a member array that has so many bytes left; or to the rest of its block, for 0.
void* __cairn_member(const void* pointer, long room);

// ---- The end of a run. The texts are literals.

_Noreturn void __cairn_exit(void);
/// Calls the handlers of `atexit`, and the destructors.
void __cairn_finish(void);
_Noreturn void __cairn_misuse(const char* problem);
_Noreturn void __cairn_unsupported(const char* construct);
/// To the call of `setjmp` that has stored the first two.
_Noreturn void __cairn_unwind(void* frame, long landing, int value);

// ---- Threads. src/program/threads.hpp describes each.

enum cairn_lock_mode { CAIRN_EXCLUSIVELY, CAIRN_SHARED, CAIRN_RECURSIVELY };
enum cairn_wake { CAIRN_NOTIFIED, CAIRN_SPURIOUSLY, CAIRN_IN_TIME };

void* __cairn_thread_reserve(void);
void __cairn_thread_start(void* thread, void* (*function)(void*), void* argument);
/// Leaves all calls of the thread, which then ends with this result.
_Noreturn void __cairn_thread_leave(void* result);
void* __cairn_thread_join(void* thread);
void __cairn_thread_detach(void* thread);
void* __cairn_thread_self(void);
void __cairn_thread_acquire(void* lock, int mode);
_Bool __cairn_thread_attempt(void* lock, int mode);
void __cairn_thread_release(void* lock);
int __cairn_thread_holds(void* lock);
void __cairn_thread_retire(void* lock);
void __cairn_thread_settle(const void* object, const void* mark);
void __cairn_thread_verify(const void* object);
void __cairn_thread_enlist(void* condition, void* mutex);
void __cairn_thread_sleep(int wake);
void __cairn_thread_notify(void* condition, int all);
void __cairn_thread_begin(void);
void __cairn_thread_finish(void);
void __cairn_thread_pause(void);

// ---- Variable arguments

enum cairn_kind {
  CAIRN_NO_MORE,
  CAIRN_INT,
  CAIRN_LONG_LONG,
  CAIRN_POINTER,
  CAIRN_DOUBLE,
  CAIRN_LONG_DOUBLE,
  CAIRN_SPENT  ///< The list has been given to a function such as `vprintf`.
};

struct cairn_argument {
  union {
    int small;
    long long large;
    void* pointer;
  } value;
  union {
    int room;    ///< of a pointer, as __cairn_member takes it
    short high;  ///< of a long double
  } more;
  char unused[3];
  char kind;
};

/// Those of the function that calls this.
struct cairn_argument* __cairn_arguments(void);
/// Those that are left in a `va_list` which was passed as a parameter. Where that is the caller's own, it is spent.
struct cairn_argument* __cairn_arguments_of(void* list);

// ---- The simulated operating system. Runs only. Text goes in and out through one buffer.

void __cairn_text_clear(void);
void __cairn_text_push(int byte);
/// The next byte, or -1.
int __cairn_text_pop(void);
/// These put a number into the buffer as printf does, and give its length. Bit n of `flags` is "-+ #0"[n].
int __cairn_text_integer(int flags, int width, int precision, int letter, cairn_number value);
int __cairn_text_real(int flags, int width, int precision, int letter, int bits, cairn_number low, cairn_number high);
/// Reads the buffer as strtod does, and gives the number of bytes used. Part 0 and 1 are then the bits of the result,
/// and part 2 tells whether it was out of range.
int __cairn_text_parse_real(int bits);
cairn_number __cairn_text_parsed(int part);
/// Puts glibc's words for a value of errno into the buffer, and gives their length.
int __cairn_text_error(int number);
/// Puts the program's next argument into the buffer, and gives its length.
int __cairn_text_argument(void);
/// Replaces the name in the buffer by that variable's value, and gives its length or -1. Whether it is `present` counts
/// only the first time.
int __cairn_text_variable(int present);
/// Puts one more variable into the buffer, as NAME=VALUE, and gives its length. After -1 there are no others.
int __cairn_text_next_variable(void);
/// The buffer has a name and, unless the variable is to go, a zero byte and a value.
void __cairn_text_set_variable(void);

/// Keeps a number under a pair of keys, and gives it back; -1 if there is none.
void __cairn_note_write(cairn_number first, cairn_number second, cairn_number value);
cairn_number __cairn_note_read(cairn_number first, cairn_number second);

enum cairn_access {
  CAIRN_READS = 1,
  CAIRN_WRITES = 2,
  CAIRN_CREATES = 4,
  CAIRN_TRUNCATES = 8,
  CAIRN_APPENDS = 16,
  CAIRN_NAMELESS = 32,
  CAIRN_EXCLUSIVE = 64
};

/// These take the file's name from the buffer, and give -1 if they fail.
int __cairn_file_open(int access);
int __cairn_file_remove(void);
int __cairn_file_exists(void);
/// The buffer has the old name, a zero byte and the new name.
int __cairn_file_rename(void);

int __cairn_file_close(int descriptor);
/// 0 if it is not open.
int __cairn_file_flags(int descriptor);
/// The next byte, or -1.
int __cairn_file_read(int descriptor);
void __cairn_file_unread(int descriptor, int byte);
/// Writes the buffer.
void __cairn_file_write(int descriptor);
/// The new position, or -1.
cairn_number __cairn_file_seek(int descriptor, cairn_number offset, int whence);
/// Whether a read has met the end since the last __cairn_file_clear.
int __cairn_file_at_end(int descriptor);
/// 1 after __cairn_file_fail. Otherwise -1 if some call since the last question may have failed, and else 0.
int __cairn_file_error(int descriptor);
void __cairn_file_fail(int descriptor);
void __cairn_file_clear(int descriptor, int errors_too);
/// Whether nothing but blanks is known of what comes next.
int __cairn_file_is_open_ended(int descriptor);
/// Lets the buffer be what comes next in such a file, and takes all but its last bytes as read.
void __cairn_file_transcribe(int descriptor, int unread);

#endif
