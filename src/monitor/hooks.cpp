// The functions that an instrumented program calls (instrument/hooks.cpp). One lock guards the monitor.
#include <pthread.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "monitor/monitor.hpp"

namespace cairn::monitor {

namespace {

constexpr size_t kMostBytesFilled = 4096;

struct Process {
  Monitor monitor;
  std::mutex mutex;
};

/// It is never destroyed, because the program's destructors use it too.
Process& process() {
  static Process* const only = [] {
    const auto unlock = [] { process().mutex.unlock(); };
    pthread_atfork([] { process().mutex.lock(); }, unlock, unlock);
    return new Process;
  }();
  return *only;
}

/// Holds the lock, and leaves `errno` as the program had it.
class Access {
 public:
  Access() = default;
  Access(const Access&) = delete;
  ~Access() { errno = saved_errno_; }
  Monitor* operator->() const { return &process().monitor; }

 private:
  int saved_errno_ = errno;
  std::lock_guard<std::mutex> lock_{process().mutex};
};

void* registered(void* block, size_t size) {
  if (block != nullptr) Access()->registry().add_block(block, size);
  return block;
}

void* registered_as_uninitialised(void* block, size_t size) {
  if (block != nullptr && size <= kMostBytesFilled) std::memset(block, kUninitialisedByte, size);
  return registered(block, size);
}

/// The C library would end the program too, but has not been told of the first call.
void refuse_if_freed(const Access& access, void* block) {
  if (!access->registry().is_freed_block(block)) return;
  std::fprintf(stderr, "cairn: error: the block at %p is freed twice\n", block);
  std::abort();
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

const Module* cairn_add_module(const char* description) { return &Access()->add_module(description); }

void cairn_define(const char* text, const char* file, unsigned line) { Access()->define(text, file, line); }

int cairn_check(const Module* module, unsigned site, const uint64_t* values, const char* formula, int fatal) {
  return Access()->check(module->sites[site], values, formula, fatal != 0) ? 1 : 0;
}

void cairn_record(const Module* module, unsigned site, const uint64_t* values) {
  Access()->record(module->sites[site], values);
}

void cairn_add_cells(const Module* module, unsigned type, void* start, uint64_t size) {
  Access()->registry().add_cells(reinterpret_cast<uintptr_t>(start), size, module->types[type]);
}

void cairn_remove_cells(void* start, uint64_t size) {
  Access()->registry().remove_cells(reinterpret_cast<uintptr_t>(start), size);
}

void cairn_use_as(const Module* module, unsigned type, void* block) {
  Access()->registry().use_as(reinterpret_cast<uintptr_t>(block), module->types[type]);
}

void* cairn_malloc(size_t size) { return registered_as_uninitialised(std::malloc(size), size); }

void* cairn_calloc(size_t number, size_t size) { return registered(std::calloc(number, size), number * size); }

void* cairn_aligned_alloc(size_t alignment, size_t size) {
  return registered_as_uninitialised(std::aligned_alloc(alignment, size), size);
}

int cairn_posix_memalign(void** block, size_t alignment, size_t size) {
  const int error = posix_memalign(block, alignment, size);
  if (error == 0) registered_as_uninitialised(*block, size);
  return error;
}

void* cairn_realloc(void* block, size_t size) {
  if (block == nullptr) return cairn_malloc(size);
  void* resized = nullptr;
  {
    const Access access;
    refuse_if_freed(access, block);
    resized = access->registry().resize_block(block, size);
  }
  if (resized == nullptr && size > 0) errno = ENOMEM;
  return resized;
}

void* cairn_reallocarray(void* block, size_t number, size_t size) {
  return cairn_realloc(block, size != 0 && number > SIZE_MAX / size ? SIZE_MAX : number * size);
}

void cairn_free(void* block) {
  if (block == nullptr) return;
  const Access access;
  refuse_if_freed(access, block);
  access->registry().free_block(block);
}
}
#pragma GCC visibility pop

}  // namespace cairn::monitor
