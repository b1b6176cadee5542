#include "monitor/thread_stack.hpp"

#include <pthread.h>

#include <algorithm>

namespace cairn::monitor {

namespace {
/// A stack without a limit seems to reach down into the heap.
constexpr size_t kLargestStack = size_t{4} << 30U;
}  // namespace

ThreadStack::ThreadStack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  void* bottom = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);
  lowest_cell_ = top_ = address_of(bottom) + size;
  bottom_ = top_ - std::min(size, kLargestStack);
}

void ThreadStack::note_cell(uintptr_t address) {
  if (address >= bottom_) lowest_cell_ = std::min(lowest_cell_, address - address % Registry::kWordBytes);
}

void ThreadStack::remove_cells_below(Registry& registry, uintptr_t address) {
  if (address <= lowest_cell_ || address > top_) return;
  registry.remove_cells(lowest_cell_, address - lowest_cell_);
  lowest_cell_ = address;
}

}  // namespace cairn::monitor
