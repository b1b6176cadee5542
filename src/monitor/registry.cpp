#include "monitor/registry.hpp"

#include <algorithm>
#include <cstdlib>

namespace cairn::monitor {

namespace {

constexpr size_t kMostBytesHeldBack = size_t{64} << 20U;
constexpr size_t kBytesPerHeldBlock = 64;

uintptr_t address_of(void* block) { return reinterpret_cast<uintptr_t>(block); }

bool forms_arrays(const Type& type, size_t size) {
  return !type.has_flexible_end && type.size % Registry::kWordBytes == 0 && size % type.size == 0;
}

}  // namespace

Shadow& Registry::at(uintptr_t address) {
  if (Shadow* found = find(address)) return *found;
  pages_[address >> kPageBits] = std::make_unique<Shadow[]>(kPageWords);
  return *find(address);
}

void Registry::fill(uintptr_t address, size_t size, Shadow::State state) {
  for (size_t offset = 0; offset < size; offset += kWordBytes) at(address + offset) = {state};
}

void Registry::add_cells(uintptr_t address, size_t size, uint32_t type) {
  const Type& layout = catalogue_.types()[type];
  if (address % kWordBytes != 0 || size < layout.size || type > Shadow::kLargestValue) return;
  const uintptr_t end = address + (forms_arrays(layout, size) ? size : layout.size);
  for (uintptr_t cell = address; cell < end; cell += layout.size) {
    at(cell) = {Shadow::start, static_cast<uint16_t>(type)};
    for (size_t word = 1; word * kWordBytes < layout.size; ++word)
      at(cell + word * kWordBytes) = {Shadow::inside,
                                      static_cast<uint16_t>(std::min<size_t>(word, Shadow::kLargestValue))};
  }
}

void Registry::remove_cells(uintptr_t address, size_t size) {
  if (address % kWordBytes == 0) fill(address, size, Shadow::freed);
}

size_t Registry::typed_size(const Block& block) const {
  if (block.type == kNone) return 0;
  const Type& type = catalogue_.types()[block.type];
  return forms_arrays(type, block.size) ? block.size : type.size;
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

void* Registry::resize_block(void* block, size_t size) {
  const uintptr_t old_address = address_of(block);
  const Block old = blocks_.contains(old_address) ? blocks_.at(old_address) : Block();
  void* resized = std::realloc(block, size);
  if (resized == nullptr && size > 0) return nullptr;
  // An array that grows in place keeps its shadow words, so that growing by one element takes constant time.
  if (address_of(resized) == old_address && old.type != kNone && size >= old.size && typed_size(old) == old.size &&
      typed_size({size, old.type}) == size) {
    blocks_.at(old_address).size = size;
    add_cells(old_address + old.size, size - old.size, old.type);
    return resized;
  }
  fill(old_address, typed_size(old), Shadow::freed);
  blocks_.erase(old_address);
  if (resized == nullptr) return nullptr;
  add_block(resized, size);
  if (old.type != kNone) use_as(address_of(resized), old.type);
  return resized;
}

bool Registry::is_freed_block(void* block) const {
  const auto found = blocks_.find(address_of(block));
  return found != blocks_.end() && found->second.freed;
}

void Registry::free_block(void* block) {
  const auto found = blocks_.find(address_of(block));
  if (found == blocks_.end()) return std::free(block);
  found->second.freed = true;
  fill(found->first, std::max(typed_size(found->second), kWordBytes), Shadow::freed);
  held_back_.push_back(block);
  held_bytes_ += found->second.size + kBytesPerHeldBlock;
  for (; held_bytes_ > kMostBytesHeldBack && !held_back_.empty(); held_back_.pop_front()) {
    const auto oldest = blocks_.find(address_of(held_back_.front()));
    held_bytes_ -= oldest->second.size + kBytesPerHeldBlock;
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

uint16_t Registry::start_visit() {
  if (++visit_ != 0) return visit_;
  for (const auto& [number, page] : pages_)
    std::for_each_n(page.get(), kPageWords, [](Shadow& shadow) { shadow.visit = 0; });
  return ++visit_;
}

}  // namespace cairn::monitor
