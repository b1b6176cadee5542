// stdio.h: streams, and input and output without a format.
#include "library.h"

static FILE input_stream = {0, CAIRN_READS};
static FILE output_stream = {1, CAIRN_WRITES};
static FILE error_stream = {2, CAIRN_WRITES};
FILE* stdin = &input_stream;
FILE* stdout = &output_stream;
FILE* stderr = &error_stream;

static _Bool is_standard(const FILE* stream) {
  if (__cairn_program_uses("stderr")) {
    if (stream == &error_stream) return 1;
  }
  if (__cairn_program_uses("stdout")) {
    if (stream == &output_stream) return 1;
  }
  if (__cairn_program_uses("stdin")) {
    if (stream == &input_stream) return 1;
  }
  return 0;
}

static FILE* existing(FILE* stream) {
  if (stream && __cairn_stream_at(stream) == stream) return stream;
  __cairn_readable(stream, 1);
  if (!is_standard(stream)) __cairn_misuse("the stream is none");
  if (stream->closed) __cairn_misuse("the stream was closed");
  return stream;
}

enum use { LOOKS, CHANGES };

static void touch(FILE* stream, enum use use) {
  if (use == CHANGES) {
    __cairn_as_written(&stream->use, 1);
  } else {
    __cairn_as_read(&stream->use, 1);
  }
}

/// The lock is held only for this moment, since the rest of a call could as well be made then.
static void touch_under_lock(FILE* stream, enum use use) {
  __cairn_thread_acquire(stream, CAIRN_RECURSIVELY);
  touch(stream, use);
  __cairn_thread_release(stream);
}

static FILE* locked(FILE* stream, enum use use) {
  existing(stream);
  if (__cairn_locks_of_streams_matter()) touch_under_lock(stream, use);
  return stream;
}

static FILE* unlocked(FILE* stream, enum use use) {
  existing(stream);
  if (__cairn_locks_of_streams_matter()) touch(stream, use);
  return stream;
}

static FILE* checked(FILE* stream) {
  if (__cairn_locks_of_streams_matter()) return locked(stream, CHANGES);
  return existing(stream);
}

// A program that never names a standard stream cannot have closed or replaced it.
static FILE* standard_input(void) {
  if (__cairn_program_uses("stdin")) return checked(stdin);
  if (__cairn_locks_of_streams_matter()) touch_under_lock(&input_stream, CHANGES);
  return &input_stream;
}

/// The descriptor, or -1 if the stream cannot be written to.
static int output_of(FILE* stream) {
  if (stream->access & CAIRN_WRITES) return stream->descriptor;
  if (!__cairn_proving()) __cairn_file_fail(stream->descriptor);
  SET_ERRNO(EBADF);
  return -1;
}

static int standard_output(void) {
  if (__cairn_program_uses("stdout")) return output_of(checked(stdout));
  if (__cairn_locks_of_streams_matter()) touch_under_lock(&output_stream, CHANGES);
  return 1;
}

/// For a message to standard error.
static void use_standard_error(void) {
  if (__cairn_locks_of_streams_matter()) {
    if (__cairn_program_uses("stderr")) touch_under_lock(stderr, CHANGES);
  }
}

/// A failure that the program does not ask about changes nothing for it.
static _Bool output_fails(int descriptor) {
  if (!__cairn_result_is_used() || SUCCEEDS()) return 0;
  if (!__cairn_proving()) __cairn_file_fail(descriptor);
  fail_with(EIO);
  return 1;
}

/// Whether a call on the name of a file fails at the environment's whim.
static _Bool is_unavailable(void) {
  if (SUCCEEDS()) return 0;
  fail_with(ENOENT);
  return 1;
}

/// The descriptor, or -1. In runs, the name is in the buffer.
static int open_file(int access) {
  if (is_unavailable()) return -1;
  if (__cairn_proving()) return (int)__cairn_any(0, INT_MAX);
  const int descriptor = __cairn_file_open(access);
  if (descriptor < 0) SET_ERRNO(access & CAIRN_EXCLUSIVE ? EEXIST : ENOENT);
  return descriptor;
}

static FILE* stream_for(int descriptor, int access) {
  if (descriptor < 0) return NULL;
  FILE* stream = __cairn_allocate_stream(sizeof *stream);
  stream->descriptor = descriptor;
  stream->access = (char)access;
  stream->ended = stream->closed = 0;
  return stream;
}

static int access_of(const char* mode) {
  const size_t length = LENGTH(mode);
  int access = *mode == 'r'   ? CAIRN_READS
               : *mode == 'w' ? CAIRN_WRITES | CAIRN_CREATES | CAIRN_TRUNCATES
               : *mode == 'a' ? CAIRN_WRITES | CAIRN_CREATES | CAIRN_APPENDS
                              : 0;
  if (access == 0) __cairn_misuse("the mode starts with none of 'r', 'w' and 'a'");
  if (__cairn_scan(mode, length, '+') < length) access |= CAIRN_READS | CAIRN_WRITES;
  if (__cairn_scan(mode, length, 'x') < length) access |= CAIRN_EXCLUSIVE;
  return access;
}

FILE* fopen(const char* name, const char* mode) {
  const int access = access_of(mode);
  pass_name(name);
  return stream_for(open_file(access), access);
}
ALIAS(fopen64, fopen);

FILE* freopen(const char* name, const char* mode, FILE* stream) {
  checked(stream);
  if (!name) __cairn_unsupported("a call of 'freopen' without a name");
  const int access = access_of(mode);
  pass_name(name);
  if (!__cairn_proving()) __cairn_file_close(stream->descriptor);
  const int descriptor = open_file(access);
  // The stream is closed even if the call fails.
  if (descriptor < 0 && __cairn_stream_at(stream)) {
    __cairn_close(stream);
  } else {
    *stream = (FILE){descriptor, (char)access, 0, descriptor < 0};
  }
  return descriptor < 0 ? NULL : stream;
}

FILE* tmpfile(void) {
  const int access = CAIRN_READS | CAIRN_WRITES;
  return stream_for(open_file(access | CAIRN_NAMELESS), access);
}
ALIAS(tmpfile64, tmpfile);

/// Runs only. A real process may have been given more descriptors, and with more access.
static _Bool is_in_use(int descriptor, int access) {
  if (__cairn_file_flags(descriptor) & access) return 1;
  depend_on_system();
  return 0;
}

FILE* fdopen(int descriptor, const char* mode) {
  const int access = access_of(mode);
  if (is_unavailable()) return NULL;
  _Bool is_open = descriptor >= 0;
  if (!__cairn_proving()) is_open = is_in_use(descriptor, CAIRN_READS | CAIRN_WRITES);
  if (!is_open) SET_ERRNO(EBADF);
  return is_open ? stream_for(descriptor, access) : NULL;
}

int fileno(FILE* stream) {
  if (existing(stream)->descriptor > 2) depend_on_system();
  return stream->descriptor;
}

int fclose(FILE* stream) {
  const _Bool writes = checked(stream)->access & CAIRN_WRITES;
  if (__cairn_locks_of_streams_matter()) {
    while (__cairn_thread_holds(stream)) __cairn_thread_release(stream);
  }
  if (!__cairn_proving()) __cairn_file_close(stream->descriptor);
  if (__cairn_stream_at(stream)) {
    __cairn_close(stream);
  } else {
    stream->closed = 1;
  }
  return writes && output_fails(-1) ? EOF : 0;
}

int fflush(FILE* stream) {
  if (__cairn_locks_of_streams_matter()) {
    if (!stream) __cairn_unsupported("flushing all streams, where threads lock some or use them unlocked,");
  }
  return output_fails(stream ? checked(stream)->descriptor : -1) ? EOF : 0;
}

int fflush_unlocked(FILE* stream) {
  if (!stream) return fflush(stream);
  return output_fails(unlocked(stream, CHANGES)->descriptor) ? EOF : 0;
}

void flockfile(FILE* stream) {
  existing(stream);
  if (__cairn_locks_of_streams_matter()) __cairn_thread_acquire(stream, CAIRN_RECURSIVELY);
}

int ftrylockfile(FILE* stream) {
  existing(stream);
  if (__cairn_locks_of_streams_matter()) return __cairn_thread_attempt(stream, CAIRN_RECURSIVELY) ? 0 : 16;
  return 0;
}

void funlockfile(FILE* stream) {
  existing(stream);
  if (__cairn_locks_of_streams_matter()) __cairn_thread_release(stream);
}

int setvbuf(FILE* stream, char* buffer, int mode, size_t size) {
  checked(stream);
  if (buffer) {
    __cairn_writable(buffer, size);
    RUNS_ONLY("a proof about a buffer of the program's own for a stream");
  }
  return mode >= 0 && mode <= 2 ? 0 : EOF;
}

void setbuf(FILE* stream, char* buffer) { setvbuf(stream, buffer, 0, 8192); }
void setlinebuf(FILE* stream) { checked(stream); }

/// Of a call that has not failed at the environment's whim.
static int result_on_name(int result) {
  if (result < 0) SET_ERRNO(ENOENT);
  return result;
}

int remove(const char* name) {
  pass_name(name);
  if (is_unavailable()) return -1;
  if (__cairn_proving()) return 0;
  return result_on_name(__cairn_file_remove());
}
ALIAS(unlink, remove);

int rename(const char* from, const char* to) {
  LENGTH(from);
  LENGTH(to);
  if (is_unavailable()) return -1;
  if (__cairn_proving()) return 0;
  push_pair(from, to);
  return result_on_name(__cairn_file_rename());
}

// ---- Input

static int next_byte(FILE* stream) {
  int c = EOF;
  if (stream->ended) return EOF;
  if (__cairn_proving()) {
    c = (int)__cairn_input(CAIRN_BYTE, EOF, 255);
  } else {
    c = __cairn_file_read(stream->descriptor);
  }
  if (__cairn_rules_are_c()) {
    if (c == EOF && stream->access & CAIRN_READS) stream->ended = 1;
  }
  return c;
}

int fgetc(FILE* stream) { return next_byte(checked(stream)); }
int getchar(void) { return next_byte(standard_input()); }
ALIAS(getc, fgetc);
ALIAS(_IO_getc, fgetc);

int fgetc_unlocked(FILE* stream) { return next_byte(unlocked(stream, CHANGES)); }
ALIAS(getc_unlocked, fgetc_unlocked);

int getchar_unlocked(void) {
  if (__cairn_program_uses("stdin")) return fgetc_unlocked(stdin);
  if (__cairn_locks_of_streams_matter()) touch(&input_stream, CHANGES);
  return next_byte(&input_stream);
}

int ungetc(int c, FILE* stream) {
  checked(stream);
  if (c == EOF) return EOF;
  stream->ended = 0;
  if (!__cairn_proving()) __cairn_file_unread(stream->descriptor, c);
  return (unsigned char)c;
}

/// Reads up to `limit` bytes, but none after `last`, and gives their number. In runs they go into the buffer.
static size_t read_until(FILE* stream, size_t limit, int last) {
  if (stream->ended || limit == 0) return 0;
  if (__cairn_proving()) return __cairn_input(CAIRN_LENGTH, 0, limit < LONGEST_TEXT ? limit : LONGEST_TEXT);
  __cairn_text_clear();
  size_t count = 0;
  for (int c = 0; count < limit && (c = __cairn_file_read(stream->descriptor)) != EOF;) {
    __cairn_text_push(c);
    count++;
    if (c == last) break;
  }
  return count;
}

static char* read_line(char* to, int size, FILE* stream) {
  if (size <= 0) return NULL;
  const size_t count = read_until(stream, size - 1, '\n');
  if (count == 0 && size > 1) return NULL;
  __cairn_writable_text(to, count + 1);
  take_bytes(to, count);
  to[count] = 0;
  return to;
}

char* fgets(char* to, int size, FILE* stream) { return read_line(to, size, checked(stream)); }
char* fgets_unlocked(char* to, int size, FILE* stream) { return read_line(to, size, unlocked(stream, CHANGES)); }

char* gets(char* to) {
  size_t count = read_until(standard_input(), SIZE_MAX, '\n');
  if (count == 0) return NULL;
  __cairn_writable_text(to, count);
  take_bytes(to, count);
  if (to[count - 1] == '\n') count--;
  __cairn_writable_text(to, count + 1);
  to[count] = 0;
  return to;
}

static size_t read_items(void* to, size_t size, size_t count, FILE* stream) {
  if (size == 0) return 0;
  const size_t got = read_until(stream, product(size, count), EOF);
  __cairn_writable(to, got);
  take_bytes(to, got);
  return got / size;
}

size_t fread(void* to, size_t size, size_t count, FILE* stream) { return read_items(to, size, count, checked(stream)); }
size_t fread_unlocked(void* to, size_t size, size_t count, FILE* stream) {
  return read_items(to, size, count, unlocked(stream, CHANGES));
}

ssize_t getdelim(char** line, size_t* size, int last, FILE* stream) {
  enum { FIRST_SIZE = 120 };
  checked(stream);
  if (!*line || *size == 0) {
    *size = FIRST_SIZE;
    *line = malloc(FIRST_SIZE);
    if (!*line) return -1;
  }
  const size_t count = read_until(stream, SIZE_MAX, last);
  if (count == 0) return -1;
  if (count >= *size) {
    // How much it takes beyond its need is the library's affair.
    const size_t wanted = __cairn_input(CAIRN_VARIANT, count + 1, 2 * (count + 1));
    char* larger = realloc(*line, wanted);
    if (!larger) return -1;
    *line = larger;
    *size = wanted;
  }
  __cairn_writable(*line, count + 1);
  take_bytes(*line, count);
  (*line)[count] = 0;
  return (ssize_t)count;
}
ALIAS(__getdelim, getdelim);

ssize_t getline(char** line, size_t* size, FILE* stream) { return getdelim(line, size, '\n', stream); }

static int is_at_end(FILE* stream) {
  if (__cairn_proving()) return stream->ended || EITHER();
  return __cairn_file_at_end(stream->descriptor);
}

int feof(FILE* stream) { return is_at_end(locked(stream, LOOKS)); }
int feof_unlocked(FILE* stream) { return is_at_end(unlocked(stream, LOOKS)); }

/// Any read that met the end, and any write, may have met an error in its place.
static int has_failed(FILE* stream) {
  int known = -1;
  if (!__cairn_proving()) known = __cairn_file_error(stream->descriptor);
  if (known >= 0) return known;
  if (SUCCEEDS()) return 0;
  if (!__cairn_proving()) __cairn_file_fail(stream->descriptor);
  fail_with(EIO);
  return 1;
}

int ferror(FILE* stream) { return has_failed(locked(stream, LOOKS)); }
int ferror_unlocked(FILE* stream) { return has_failed(unlocked(stream, LOOKS)); }

void clearerr(FILE* stream) {
  checked(stream)->ended = 0;
  if (!__cairn_proving()) __cairn_file_clear(stream->descriptor, 1);
}

// ---- Positions

static cairn_number seek_to(int descriptor, cairn_number offset, int whence) {
  if (__cairn_proving()) {
    const cairn_number position = __cairn_any(-1, LONG_MAX);
    if (position < 0) MAY_SET_ERRNO();
    return position;
  }
  // A standard stream may be a pipe, or a file that was opened at any position.
  if (descriptor <= 2) depend_on_system();
  if (__cairn_result_is_used() && !SUCCEEDS()) {
    fail_with(ESPIPE);
    return -1;
  }
  const cairn_number position = __cairn_file_seek(descriptor, offset, whence);
  if (position < 0) SET_ERRNO(descriptor == 1 || descriptor == 2 ? ESPIPE : EINVAL);
  return position;
}

int fseek(FILE* stream, long offset, int whence) {
  if (seek_to(checked(stream)->descriptor, offset, whence) < 0) return -1;
  stream->ended = 0;
  if (!__cairn_proving()) __cairn_file_clear(stream->descriptor, 0);
  return 0;
}
ALIAS(fseeko, fseek);

long ftell(FILE* stream) { return (long)seek_to(checked(stream)->descriptor, 0, 1); }
ALIAS(ftello, ftell);

// The position is the first member of `fpos_t`.
int fgetpos(FILE* stream, long* position) {
  const long found = ftell(stream);
  if (found >= 0) *position = found;
  return found < 0 ? -1 : 0;
}

int fsetpos(FILE* stream, const long* position) { return fseek(stream, *position, 0); }

void rewind(FILE* stream) {
  fseek(stream, 0, 0);
  clearerr(stream);
}

// ---- Output

/// What goes to standard output or standard error is never read back, so it does not matter what its bits are.
static _Bool is_shown(int descriptor) {
  if (__cairn_program_uses("freopen") || __cairn_program_uses("close") || __cairn_program_uses("fclose")) {
    if (__cairn_file_flags(descriptor) != CAIRN_WRITES) return 0;
  }
  return descriptor == 1 || descriptor == 2;
}

static void write_bytes(int descriptor, const char* bytes, size_t count) {
  __cairn_printable(bytes, count);
  if (__cairn_proving()) return;
  __cairn_text_clear();
  for (size_t i = 0; i < count; i++) __cairn_text_push(is_shown(descriptor) ? (int)__cairn_reveal(bytes[i]) : bytes[i]);
  __cairn_file_write(descriptor);
}

static int write_byte(int descriptor, int c) {
  __cairn_require(c);
  if (descriptor < 0 || output_fails(descriptor)) return EOF;
  if (!__cairn_proving()) {
    const char byte = (char)c;
    write_bytes(descriptor, &byte, 1);
  }
  return (unsigned char)c;
}

int fputc(int c, FILE* stream) { return write_byte(output_of(checked(stream)), c); }
int putchar(int c) { return write_byte(standard_output(), c); }
ALIAS(putc, fputc);
ALIAS(_IO_putc, fputc);

int fputc_unlocked(int c, FILE* stream) { return write_byte(output_of(unlocked(stream, CHANGES)), c); }
ALIAS(putc_unlocked, fputc_unlocked);

int putchar_unlocked(int c) {
  if (__cairn_program_uses("stdout")) return fputc_unlocked(c, stdout);
  if (__cairn_locks_of_streams_matter()) touch(&output_stream, CHANGES);
  return write_byte(1, c);
}

static int write_text(const char* text, size_t length, FILE* stream) {
  const int descriptor = output_of(stream);
  if (descriptor < 0 || output_fails(descriptor)) return EOF;
  if (!__cairn_proving()) write_bytes(descriptor, text, length);
  return 1;
}

int fputs(const char* text, FILE* stream) { return write_text(text, LENGTH(text), checked(stream)); }
int fputs_unlocked(const char* text, FILE* stream) { return write_text(text, LENGTH(text), unlocked(stream, CHANGES)); }

int puts(const char* text) {
  const size_t length = LENGTH(text);
  const int descriptor = standard_output();
  if (descriptor < 0 || output_fails(descriptor)) return EOF;
  if (__cairn_proving()) return (int)__cairn_any(1, INT_MAX);
  write_bytes(descriptor, text, length);
  write_bytes(descriptor, "\n", 1);
  return length < INT_MAX ? (int)length + 1 : INT_MAX;
}

static size_t write_items(const void* from, size_t size, size_t count, FILE* stream) {
  const int descriptor = output_of(stream);
  __cairn_printable(from, product(size, count));
  if (size == 0 || count == 0 || descriptor < 0) return 0;
  if (output_fails(descriptor)) count = __cairn_input(CAIRN_VARIANT, 0, count - 1);
  if (!__cairn_proving()) write_bytes(descriptor, from, size * count);
  return count;
}

size_t fwrite(const void* from, size_t size, size_t count, FILE* stream) {
  return write_items(from, size, count, checked(stream));
}
size_t fwrite_unlocked(const void* from, size_t size, size_t count, FILE* stream) {
  return write_items(from, size, count, unlocked(stream, CHANGES));
}

void perror(const char* text) {
  if (text) LENGTH(text);
  use_standard_error();
}
