// The functions that an instrumented program calls (instrument/hooks.cpp). One lock guards the monitor.
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "monitor/monitor.hpp"
#include "monitor/thread_stack.hpp"

namespace cairn::monitor {

namespace {

constexpr size_t kMostBytesFilled = 4096;

struct Process {
  Monitor monitor;
  std::mutex mutex;
  pid_t first = getpid();  ///< The others are forked from it.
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

/// Above 0 while the thread is in the monitor, or in a `malloc` of the program's own, which the monitor calls too.
thread_local volatile unsigned busy = 0;

thread_local uintptr_t last_allocation = 0;
thread_local const Site* last_call = nullptr;

/// Acts under the lock, and leaves `errno` as the program had it. It does nothing, and says so, if the thread is busy,
/// as it may be in a signal handler.
template <class Action>
bool with_monitor(const Action& action) {
  if (busy > 0) return false;
  busy = 1;
  const int saved_errno = errno;
  {
    const std::lock_guard<std::mutex> lock(process().mutex);
    action(process().monitor);
  }
  errno = saved_errno;
  busy = 0;
  return true;
}

template <class Action>
bool with_registry(const Action& action) {
  return with_monitor([&](Monitor& monitor) { action(monitor.registry()); });
}

void unwind_to(Monitor& monitor, ThreadStack& stack, uintptr_t address) {
  stack.remove_cells_below(monitor.registry(), address);
  if (stack.contains(address)) monitor.memory().remove_locals(stack.bottom(), address);
  monitor.with_contracts([&](ContractChecker& checker) { checker.abandon_calls(address); });
}

/// Its cells end with the thread. A `thread_local` destructor would also run in `exit`, when they are still alive.
ThreadStack& own_stack() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, [](void* stack) {
      auto& own = *static_cast<ThreadStack*>(stack);
      with_monitor([&](Monitor& monitor) { unwind_to(monitor, own, own.top()); });
    });
    return created;
  }();
  thread_local ThreadStack stack;
  if (pthread_getspecific(key) == nullptr) pthread_setspecific(key, &stack);
  return stack;
}

void* registered(void* block, size_t size) {
  if (block != nullptr && with_registry([&](Registry& registry) { registry.add_block(block, size); }))
    last_allocation = address_of(block);
  return block;
}

void* registered_as_uninitialised(void* block, size_t size) {
  if (block != nullptr && size <= kMostBytesFilled) std::memset(block, kUninitialisedByte, size);
  return registered(block, size);
}

char* registered_string(char* text) {
  return text == nullptr ? nullptr : static_cast<char*>(registered(text, std::strlen(text) + 1));
}

void report_contracts() {
  if (getpid() != process().first) return;
  with_monitor([](Monitor& monitor) {
    std::fflush(stdout);
    monitor.with_contracts([](ContractChecker& checker) { std::fputs(checker.table_text().c_str(), stderr); });
  });
}

/// The C library would end the program too, but has not been told of the first call.
void refuse_if_freed(const Registry& registry, void* block) {
  if (!registry.is_freed_block(address_of(block))) return;
  std::fprintf(stderr, "cairn: error: the block at %p is freed twice\n", block);
  std::abort();
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

const Module* cairn_add_module(const char* description) {
  const Module* module = nullptr;
  with_monitor([&](Monitor& monitor) {
    module = &monitor.add_module(description);
    if (monitor.reports_contracts() && monitor.memory().catalogue().modules().size() == 1)
      std::atexit(report_contracts);
  });
  return module;
}

void cairn_define(const char* text, const char* file, unsigned line) {
  with_monitor([&](Monitor& monitor) { monitor.define(text, file, line); });
}

int cairn_check(const Module* module, unsigned site, const uint64_t* values, const char* formula, int fatal) {
  bool holds = false;
  if (!with_monitor([&](Monitor& monitor) { holds = monitor.check(module->sites[site], values, formula, fatal != 0); }))
    end_as_busy(formula);
  return holds ? 1 : 0;
}

void cairn_record(const Module* module, unsigned site, const uint64_t* values) {
  with_monitor([&](Monitor& monitor) { monitor.record(module->sites[site], values, last_allocation); });
}

void cairn_add_cells(const Module* module, unsigned type, void* start, uint64_t size) {
  with_registry([&](Registry& registry) {
    own_stack().note_cell(address_of(start));
    registry.add_cells(address_of(start), size, module->types[type]);
  });
}

void cairn_remove_cells(void* start, uint64_t size) {
  with_registry([&](Registry& registry) { registry.remove_cells(address_of(start), size); });
}

void cairn_add_bytes(void* start, uint64_t size) {
  with_registry([&](Registry& registry) { registry.forget_cells(address_of(start), size); });
}

void cairn_after_setjmp(int has_jumped, void* stack_pointer) {
  if (has_jumped != 0)
    with_monitor([&](Monitor& monitor) { unwind_to(monitor, own_stack(), address_of(stack_pointer)); });
}

void cairn_use_as(const Module* module, unsigned type, void* block) {
  if (block != nullptr)
    with_registry(
        [&](Registry& registry) { registry.use_as(address_of(block), module->types[type], last_allocation); });
}

void cairn_use_as_target_of(void* place, void* block) {
  if (block != nullptr)
    with_registry(
        [&](Registry& registry) { registry.use_as_target_of(address_of(block), address_of(place), last_allocation); });
}

void cairn_add_global(void* start, uint64_t size, int is_constant) {
  with_monitor([&](Monitor& monitor) { monitor.memory().add_global(address_of(start), size, is_constant != 0); });
}

void cairn_name_global(const Module* module, unsigned global, void* start) {
  with_monitor([&](Monitor& monitor) {
    monitor.with_contracts([&](ContractChecker& checker) { checker.name_global(*module, global, address_of(start)); });
  });
}

void cairn_add_local(void* start, uint64_t size) {
  with_monitor([&](Monitor& monitor) {
    own_stack();
    monitor.memory().add_local(address_of(start), size);
  });
}

void cairn_remove_local(void* start) {
  with_monitor([&](Monitor& monitor) { monitor.memory().remove_locals(address_of(start), address_of(start) + 1); });
}

void cairn_calling(const Module* module, unsigned site) {
  if (module != nullptr && busy == 0) last_call = &module->sites[site];
}

uint64_t cairn_enter(const Module* module, unsigned site, const uint64_t* arguments, char* has_no_contract) {
  const ContractChecker::Caller caller{std::exchange(last_call, nullptr), address_of(__builtin_frame_address(0))};
  const std::atomic_ref is_idle(*has_no_contract);
  uint64_t ticket = 0;
  if (module == nullptr || is_idle.load(std::memory_order_relaxed) != 0) return ticket;
  with_monitor([&](Monitor& monitor) {
    own_stack();
    monitor.with_contracts(
        [&](ContractChecker& checker) { ticket = checker.enter(module->sites[site], arguments, caller); });
    if (ticket == 0) is_idle.store(1, std::memory_order_relaxed);
  });
  return ticket;
}

void cairn_leave(uint64_t ticket, uint64_t result) {
  if (ticket == 0) return;
  with_monitor([&](Monitor& monitor) {
    monitor.with_contracts([&](ContractChecker& checker) { checker.leave(ticket, result); });
  });
}

void cairn_enter_allocator() { busy = busy + 1; }

void cairn_leave_allocator() { busy = busy - 1; }

void* cairn_malloc(size_t size) { return registered_as_uninitialised(std::malloc(size), size); }

void* cairn_calloc(size_t number, size_t size) { return registered(std::calloc(number, size), number * size); }

void* cairn_aligned_alloc(size_t alignment, size_t size) {
  return registered_as_uninitialised(std::aligned_alloc(alignment, size), size);
}

void* cairn_memalign(size_t alignment, size_t size) {
  return registered_as_uninitialised(memalign(alignment, size), size);
}

int cairn_posix_memalign(void** block, size_t alignment, size_t size) {
  const int error = posix_memalign(block, alignment, size);
  if (error == 0) cairn_use_as_target_of(static_cast<void*>(block), registered_as_uninitialised(*block, size));
  return error;
}

char* cairn_strdup(const char* text) { return registered_string(strdup(text)); }

char* cairn_strndup(const char* text, size_t most) { return registered_string(strndup(text, most)); }

void* cairn_realloc(void* block, size_t size) {
  if (block == nullptr) return cairn_malloc(size);
  void* resized = nullptr;
  const bool is_done = with_registry([&](Registry& registry) {
    refuse_if_freed(registry, block);
    resized = registry.resize_block(block, size);
  });
  if (!is_done) return std::realloc(block, size);
  if (resized == nullptr && size > 0) errno = ENOMEM;
  last_allocation = address_of(resized);
  return resized;
}

void* cairn_reallocarray(void* block, size_t number, size_t size) {
  return cairn_realloc(block, size != 0 && number > SIZE_MAX / size ? SIZE_MAX : number * size);
}

void cairn_free(void* block) {
  if (block == nullptr) return;
  const bool is_done = with_registry([&](Registry& registry) {
    refuse_if_freed(registry, block);
    registry.free_block(block);
  });
  if (!is_done) std::free(block);
}
}
#pragma GCC visibility pop

}  // namespace cairn::monitor
