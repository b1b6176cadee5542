#include "monitor/roots.hpp"

#include <link.h>
#include <pthread.h>

#include <span>

namespace cairn::monitor {

namespace {

using RangeVisitor = std::function<void(uintptr_t, uintptr_t)>;

int visit_globals(dl_phdr_info* file, size_t /*size*/, void* visit) {
  for (const auto& segment : std::span(file->dlpi_phdr, file->dlpi_phnum)) {
    const uintptr_t start = file->dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0)
      (*static_cast<const RangeVisitor*>(visit))(start, start + segment.p_memsz);
  }
  return 0;
}

[[gnu::noinline]] void visit_frames_of_callers(const RangeVisitor& visit) {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  void* lowest = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  // A coroutine or a signal handler may run on another stack, whose end is not known.
  if (const auto start = reinterpret_cast<uintptr_t>(lowest); here - start < size) visit(here, start + size);
}

}  // namespace

void for_root_ranges(const RangeVisitor& visit) {
  __builtin_unwind_init();  // saves the registers in this frame
  visit_frames_of_callers(visit);
  dl_iterate_phdr(visit_globals, const_cast<RangeVisitor*>(&visit));
}

}  // namespace cairn::monitor
