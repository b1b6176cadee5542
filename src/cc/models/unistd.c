// unistd.h, fcntl.h and sys/mman.h: files by their descriptors, and mapped memory.
#include "library.h"

int open(const char* name, int flags, ...) {
  enum { ACCESS_MODE = 3, O_CREAT = 0100, O_EXCL = 0200, O_TRUNC = 01000, O_APPEND = 02000 };
  pass_name(name);
  if (__cairn_proving()) return open_file(0);
  depend_on_system();
  const int mode = flags & ACCESS_MODE;
  return open_file((mode != 1 ? CAIRN_READS : 0) | (mode != 0 ? CAIRN_WRITES : 0) |
                   (flags & O_CREAT ? CAIRN_CREATES : 0) | (flags & O_EXCL ? CAIRN_EXCLUSIVE : 0) |
                   (flags & O_TRUNC ? CAIRN_TRUNCATES : 0) | (flags & O_APPEND ? CAIRN_APPENDS : 0));
}
ALIAS(open64, open);

int __open_2(const char* name, int flags) { return open(name, flags); }
ALIAS(__open64_2, __open_2);

int creat(const char* name, unsigned mode) { return open(name, 01101); }

int access(const char* name, int mode) {
  pass_name(name);
  __cairn_require(mode);
  if (is_unavailable()) return -1;
  if (__cairn_proving()) return 0;
  return result_on_name(__cairn_file_exists());
}

/// Whether a call on the descriptor fails, for want of this access or at the environment's whim.
static _Bool is_denied(int descriptor, int access) {
  if (descriptor >= 0 && __cairn_result_is_used() && !SUCCEEDS()) {
    fail_with(EIO);
    return 1;
  }
  _Bool denied = descriptor < 0;
  if (__cairn_proving()) {
    denied |= EITHER();
  } else {
    denied = denied || !is_in_use(descriptor, access);
  }
  if (denied) SET_ERRNO(EBADF);
  return denied;
}

int close(int descriptor) {
  const _Bool denied = is_denied(descriptor, CAIRN_READS | CAIRN_WRITES);
  if (!__cairn_proving()) __cairn_file_close(descriptor);
  return denied ? -1 : 0;
}

ssize_t read(int descriptor, void* to, size_t count) {
  if (is_denied(descriptor, CAIRN_READS)) return -1;
  FILE file = {descriptor, CAIRN_READS};
  const size_t got = read_until(&file, count, EOF);
  __cairn_writable(to, got);
  take_bytes(to, got);
  return (ssize_t)got;
}

ssize_t write(int descriptor, const void* from, size_t count) {
  __cairn_printable(from, count);
  if (is_denied(descriptor, CAIRN_WRITES)) return -1;
  if (count > 1 && __cairn_result_is_used()) count -= __cairn_input(CAIRN_VARIANT, 0, count - 1);
  write_bytes(descriptor, from, count);
  return (ssize_t)count;
}

long lseek(int descriptor, long offset, int whence) { return (long)seek_to(descriptor, offset, whence); }

int isatty(int descriptor) {
  cairn_number known = descriptor < 0 ? 0 : -1;
  if (!__cairn_proving()) known = descriptor < 0 || descriptor > 2 ? 0 : __cairn_note_read(-1, descriptor);
  if (descriptor > 2) depend_on_system();
  const int answer = (int)__cairn_input(CAIRN_VALUE, known > 0, known != 0);
  if (!__cairn_proving()) __cairn_note_write(-1, descriptor, answer);
  return answer;
}

int getpid(void) {
  static int number;
  return number = (int)__cairn_input(CAIRN_VALUE, number ? number : 1, number ? number : 1 << 22);
}

unsigned sleep(unsigned seconds) {
  __cairn_require(seconds);
  __cairn_thread_pause();
  return 0;
}

int usleep(unsigned microseconds) { return (int)sleep(microseconds); }

enum { PAGE_SIZE = 4096 };

int getpagesize(void) { return PAGE_SIZE; }

long sysconf(int name) {
  enum { SC_PAGESIZE = 30 };
  if (name != SC_PAGESIZE) __cairn_unsupported("a call of 'sysconf' for anything but the size of a page");
  return PAGE_SIZE;
}

static size_t in_pages(size_t size) { return (size + (PAGE_SIZE - 1)) / PAGE_SIZE * PAGE_SIZE; }

void* mmap(void* hint, size_t size, int protection, int flags, int descriptor, long offset) {
  enum { PROT_READ = 1, PROT_WRITE = 2, MAP_SHARED = 1, MAP_FIXED = 0x10, MAP_ANONYMOUS = 0x20 };
  (void)hint;
  const _Bool of_file = !(flags & MAP_ANONYMOUS);
  if (flags & MAP_FIXED || !(protection & PROT_READ) || (of_file && flags & MAP_SHARED && protection & PROT_WRITE))
    __cairn_unsupported("a mapping that is fixed, cannot be read, or writes to a file");
  if (size == 0 || size > PTRDIFF_MAX - PAGE_SIZE || offset % PAGE_SIZE != 0) {
    SET_ERRNO(size > PTRDIFF_MAX - PAGE_SIZE ? ENOMEM : EINVAL);
    return (void*)-1;
  }
  if (is_refused(size) || (of_file && is_denied(descriptor, CAIRN_READS))) return (void*)-1;
  char* block = __cairn_allocate_mapping(in_pages(size));
  __cairn_fill(block, 0, in_pages(size));
  if (of_file) {
    FILE file = {descriptor, CAIRN_READS};
    cairn_number position = 0;
    if (!__cairn_proving()) {
      position = __cairn_file_seek(descriptor, 0, 1);
      __cairn_file_seek(descriptor, offset, 0);
    }
    take_bytes(block, read_until(&file, in_pages(size), EOF));
    if (!__cairn_proving()) __cairn_file_seek(descriptor, position, 0);
  }
  if (!(protection & PROT_WRITE)) __cairn_protect(block);
  return block;
}

int munmap(void* block, size_t size) {
  if (__cairn_environment_at(block) != block || __cairn_size_of(block) != in_pages(size))
    __cairn_unsupported("a call of 'munmap' for anything but one whole mapping");
  __cairn_close(block);
  return 0;
}
