#include "monitor/registry.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace cairn::monitor {

namespace {

constexpr size_t kMostBytesHeldBack = size_t{64} << 20U;
constexpr size_t kBytesPerHeldBlock = 64;
constexpr size_t kMostBytesAlwaysMoved = 4096;

/// Not if the program brings a `malloc` of its own, of whose blocks the C library knows nothing.
bool knows_usable_sizes() {
  static const bool knows = [] {
    Dl_info allocator{};
    Dl_info sizes{};
    return dladdr(reinterpret_cast<void*>(&malloc), &allocator) != 0 &&
           dladdr(reinterpret_cast<void*>(&malloc_usable_size), &sizes) != 0 && allocator.dli_fbase == sizes.dli_fbase;
  }();
  return knows;
}

bool is_mapped(uintptr_t address) {
  const auto page = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  unsigned char is_resident = 0;
  return mincore(const_cast<unsigned char*>(bytes_at(address - address % page)), 1, &is_resident) == 0;
}

bool forms_arrays(const Type& type) { return !type.has_flexible_end && type.size % Registry::kWordBytes == 0; }

}  // namespace

Shadow& Registry::at(uintptr_t address) {
  if (Shadow* found = find(address)) return *found;
  // Not from `malloc`: a page among the program's blocks would push the next of them on to need another page.
  void* page = mmap(nullptr, kPageWords * sizeof(Shadow), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw std::bad_alloc();
  pages_[address >> kPageBits].reset(static_cast<Shadow*>(page));
  return *find(address);
}

void Registry::Unmap::operator()(Shadow* page) const { munmap(page, kPageWords * sizeof(Shadow)); }

void Registry::fill(uintptr_t address, size_t size, Shadow::State state) {
  for (size_t offset = 0; offset < size; offset += kWordBytes) at(address + offset) = {state};
}

void Registry::add_cells(uintptr_t address, size_t size, uint32_t type, size_t known_size) {
  const Type& layout = catalogue_.types()[type];
  if (address % kWordBytes != 0 || size < layout.size || type > Shadow::kLargestValue) return;
  const size_t cells = forms_arrays(layout) ? size / layout.size : 1;
  for (size_t index = known_size / layout.size; index < cells; ++index) {
    const uintptr_t cell = address + index * layout.size;
    at(cell) = {Shadow::start, static_cast<uint16_t>(type)};
    for (size_t word = 1; word * kWordBytes < layout.size; ++word)
      at(cell + word * kWordBytes) = {Shadow::inside,
                                      static_cast<uint16_t>(std::min<size_t>(word, Shadow::kLargestValue))};
  }
  if (const size_t offset = layout.end_offset; layout.end_type != kNone && offset <= size)
    add_cells(address + offset, size - offset, layout.end_type, known_size - std::min(known_size, offset));
}

void Registry::remove_cells(uintptr_t address, size_t size) {
  if (address % kWordBytes == 0) fill(address, size, Shadow::freed);
}

void Registry::forget_cells(uintptr_t address, size_t size) {
  for (size_t offset = 0; offset < size; offset += kWordBytes) {
    if (Shadow* shadow = find(address + offset); shadow != nullptr && shadow->state == Shadow::freed) *shadow = {};
  }
}

size_t Registry::typed_size(const Block& block) const {
  if (block.type == kNone) return 0;
  const Type& type = catalogue_.types()[block.type];
  return forms_arrays(type) || type.end_type != kNone ? block.size : type.size;
}

void Registry::add_block(void* block, size_t size) {
  Block& entry = blocks_[address_of(block)];
  fill(address_of(block), typed_size(entry), Shadow::unknown);  // Code without the hooks may have freed an older one.
  entry = {size};
}

void Registry::use_as(uintptr_t address, uint32_t type) {
  const auto found = blocks_.find(address);
  if (found == blocks_.end()) return;
  Block& block = found->second;
  const size_t size = catalogue_.types()[type].size;
  if (block.freed || block.size < size || (block.type != kNone && catalogue_.types()[block.type].size >= size)) return;
  fill(address, typed_size(block), Shadow::unknown);
  block.type = type;
  add_cells(address, block.size, type);
}

void Registry::use_as_target_of(uintptr_t address, uintptr_t place) {
  const uintptr_t cell = blocks_.contains(address) ? cell_around(place) : 0;
  if (cell == 0) return;
  const std::vector<Slot>& fields = catalogue_.types()[find(cell)->value].fields;
  const auto field = std::ranges::find(fields, (place - cell) * 8, &Slot::first_bit);
  if (field != fields.end() && field->target != kNone && !field->in_union) use_as(address, field->target);
}

void Registry::forget_type(uintptr_t block) {
  const auto found = blocks_.find(block);
  if (found == blocks_.end()) return;
  fill(block, typed_size(found->second), Shadow::unknown);
  found->second.type = kNone;
}

void* Registry::resize_in_library(void* block, size_t size) {
  const uintptr_t old_address = address_of(block);
  const Block old = blocks_.contains(old_address) ? blocks_.at(old_address) : Block();
  void* resized = std::realloc(block, size);
  if (resized == nullptr && size > 0) return nullptr;
  fill(old_address, typed_size(old), Shadow::freed);
  blocks_.erase(old_address);
  if (resized == nullptr) return nullptr;
  add_block(resized, size);
  if (old.type != kNone) use_as(address_of(resized), old.type);
  return resized;
}

// A small block always moves, so that each stale pointer shows. A large one gets room to spare and stays while it fits,
// so that growing by one element takes constant time.
void* Registry::resize_block(void* block, size_t size) {
  const uintptr_t address = address_of(block);
  if (!blocks_.contains(address) || !knows_usable_sizes()) return resize_in_library(block, size);
  if (size == 0) return free_block(block), nullptr;
  const Block old = blocks_.at(address);
  const size_t room = malloc_usable_size(block);  // Code without the hooks, such as `getline`, may have resized it.
  if (size > kMostBytesAlwaysMoved && size <= room && size >= room / 4) {
    if (size < old.size && old.type != kNone) {
      const size_t kept =
          forms_arrays(catalogue_.types()[old.type]) ? size - size % catalogue_.types()[old.type].size : 0;
      fill(address + kept, typed_size(old) - kept, Shadow::unknown);
      add_cells(address, size, old.type, kept);
    } else if (old.type != kNone) {
      add_cells(address, size, old.type, old.size);
    }
    blocks_.at(address).size = size;
    return block;
  }
  void* moved =
      size > std::max(room, kMostBytesAlwaysMoved) && size < SIZE_MAX / 2 ? std::malloc(size + size / 2) : nullptr;
  if (moved == nullptr) moved = std::malloc(size);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, block, std::min(room, size));
  add_block(moved, size);
  if (old.type != kNone) use_as(address_of(moved), old.type);
  free_block(block);
  return moved;
}

bool Registry::is_freed_block(uintptr_t address) const {
  const auto found = blocks_.find(address);
  return found != blocks_.end() && found->second.freed;
}

void Registry::free_block(void* block) {
  const auto found = blocks_.find(address_of(block));
  if (found == blocks_.end()) return std::free(block);
  found->second.freed = true;
  fill(found->first, std::max(typed_size(found->second), kWordBytes), Shadow::freed);
  held_back_.push_back(block);
  held_bytes_ += found->second.size + kBytesPerHeldBlock;
  for (; held_bytes_ > kMostBytesHeldBack && held_back_.size() > 1; held_back_.pop_front()) {
    const auto oldest = blocks_.find(address_of(held_back_.front()));
    held_bytes_ -= oldest->second.size + kBytesPerHeldBlock;
    forget_cells(oldest->first, std::max(typed_size(oldest->second), kWordBytes));
    blocks_.erase(oldest);
    std::free(held_back_.front());
  }
}

uintptr_t Registry::cell_around(uintptr_t address) {
  address -= address % kWordBytes;
  for (const Shadow* shadow = find(address); shadow != nullptr; shadow = find(address)) {
    if (shadow->state != Shadow::inside) return shadow->state == Shadow::start ? address : 0;
    address -= shadow->value * kWordBytes;
  }
  return 0;
}

bool Registry::holds(uintptr_t address, uint32_t type) {
  const Shadow* shadow = address % kWordBytes == 0 ? find(address) : nullptr;
  if (shadow == nullptr || shadow->state != Shadow::start) return false;
  return type == kNone || shadow->value == type ||
         catalogue_.types()[shadow->value].layout == catalogue_.types()[type].layout;
}

bool Registry::may_hide(uintptr_t address, uint32_t type) {
  const size_t size = type == kNone ? 1 : catalogue_.types()[type].size;
  const Shadow* shadow = find(address);
  const auto block =
      std::ranges::find_if(blocks_, [&](const auto& entry) { return address - entry.first <= entry.second.size; });
  // The type of a block is a guess, and a pool may be carved into anything.
  if (block != blocks_.end()) return !block->second.freed && address + size <= block->first + block->second.size;
  if (shadow != nullptr && shadow->state == Shadow::freed) return false;
  if (const uintptr_t cell = cell_around(address); cell != 0) {
    const Type& around = catalogue_.types()[find(cell)->value];
    if (address < cell + around.size && !around.has_flexible_end) return address + size <= cell + around.size;
  }
  return is_mapped(address);
}

std::vector<uintptr_t> Registry::cells_of(const std::function<bool(uint32_t)>& is_wanted) const {
  std::vector<uintptr_t> cells;
  for (const auto& [number, page] : pages_) {
    for (size_t word = 0; word < kPageWords; ++word) {
      if (page[word].state == Shadow::start && is_wanted(page[word].value))
        cells.push_back((number << kPageBits) + word * kWordBytes);
    }
  }
  std::ranges::sort(cells);
  return cells;
}

uint16_t Registry::start_visit() {
  if (++visit_ != 0) return visit_;
  for (const auto& [number, page] : pages_)
    std::for_each_n(page.get(), kPageWords, [](Shadow& shadow) { shadow.visit = 0; });
  return ++visit_;
}

}  // namespace cairn::monitor
