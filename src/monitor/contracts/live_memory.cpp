#include "monitor/contracts/live_memory.hpp"

#include <link.h>

#include <algorithm>
#include <span>

namespace cairn::monitor {

void LiveMemory::add_local(uintptr_t address, size_t size) {
  remove_locals(address, address + size);
  variables_[address] = {size};
}

void LiveMemory::remove_locals(uintptr_t from, uintptr_t to) {
  if (from < to) variables_.erase(variables_.lower_bound(from), variables_.lower_bound(to));
}

const LiveMemory::Segment* LiveMemory::segment_at(uintptr_t address) {
  struct Listing {
    LiveMemory& memory;
    bool has_begun = false;
  } listing{*this};
  dl_iterate_phdr(
      [](dl_phdr_info* file, size_t /*size*/, void* data) {
        auto& [memory, has_begun] = *static_cast<Listing*>(data);
        if (!std::exchange(has_begun, true)) {
          const uint64_t changes = file->dlpi_adds + file->dlpi_subs;
          if (std::exchange(memory.changes_of_files_, changes) == changes) return 1;
          memory.segments_.clear();
        }
        for (const auto& header : std::span(file->dlpi_phdr, file->dlpi_phnum)) {
          if (header.p_type == PT_LOAD)
            memory.segments_.push_back({file->dlpi_addr + header.p_vaddr, header.p_memsz, header.p_flags});
        }
        return 0;
      },
      &listing);
  const auto found =
      std::ranges::find_if(segments_, [&](const Segment& segment) { return address - segment.start < segment.size; });
  return found == segments_.end() ? nullptr : &*found;
}

bool LiveMemory::is_code(uintptr_t address) {
  const Segment* segment = segment_at(address);
  return segment != nullptr && (segment->flags & PF_X) != 0;
}

Extent LiveMemory::extent_at(uintptr_t address) {
  using Kind = Extent::Kind;
  if (auto before = variables_.upper_bound(address); before != variables_.begin()) {
    const auto& [start, variable] = *--before;
    if (address - start < variable.size)
      return {variable.is_constant ? Kind::constant : Kind::writable, start + variable.size - address};
  }
  if (const auto block = registry_.block_around(address))
    return {block->is_freed ? Kind::freed : Kind::writable, block->start + block->size - address};
  if (const Shadow* shadow = registry_.find(address); shadow != nullptr && shadow->state == Shadow::freed)
    return {Kind::freed};
  if (const Segment* segment = segment_at(address); segment != nullptr && segment->flags == PF_R)
    return {Kind::constant, segment->start + segment->size - address};
  return {is_mapped(address) ? Kind::unseen : Kind::wild};
}

}  // namespace cairn::monitor
