// The part of a thread's stack that may hold cells. `longjmp` and the end of a thread skip the hooks that remove them.
#pragma once

#include "monitor/registry.hpp"

namespace cairn::monitor {

class ThreadStack {
 public:
  /// That of the calling thread.
  ThreadStack();

  void note_cell(uintptr_t address);
  /// Addresses of other stacks, such as a coroutine's, are ignored.
  void remove_cells_below(Registry& registry, uintptr_t address);

  uintptr_t bottom() const { return bottom_; }
  uintptr_t top() const { return top_; }
  bool contains(uintptr_t address) const { return bottom_ <= address && address <= top_; }

 private:
  uintptr_t bottom_ = 0;
  uintptr_t top_ = 0;
  uintptr_t lowest_cell_ = 0;
};

}  // namespace cairn::monitor
