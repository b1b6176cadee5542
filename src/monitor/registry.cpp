#include "monitor/registry.hpp"

#include <algorithm>
#include <cstdlib>

namespace cairn::monitor {

namespace {

constexpr size_t kMostBytesHeldBack = size_t{64} << 20U;
constexpr size_t kBytesPerHeldBlock = 64;

bool forms_arrays(const Type& type) { return !type.has_flexible_end && type.size % Registry::kWordBytes == 0; }

}  // namespace

Shadow& Registry::at(uintptr_t address) {
  if (Shadow* found = find(address)) return *found;
  pages_[address >> kPageBits] = std::make_unique<Shadow[]>(kPageWords);
  return *find(address);
}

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

void* Registry::resize_block(void* block, size_t size) {
  const uintptr_t old_address = address_of(block);
  const Block old = blocks_.contains(old_address) ? blocks_.at(old_address) : Block();
  void* resized = std::realloc(block, size);
  if (resized == nullptr && size > 0) return nullptr;
  // An array that grows in place keeps its shadow words, so that growing by one element takes constant time.
  if (address_of(resized) == old_address && old.type != kNone && size >= old.size) {
    blocks_.at(old_address).size = size;
    add_cells(old_address, size, old.type, old.size);
    return resized;
  }
  fill(old_address, typed_size(old), Shadow::freed);
  blocks_.erase(old_address);
  if (resized == nullptr) return nullptr;
  add_block(resized, size);
  if (old.type != kNone) use_as(address_of(resized), old.type);
  return resized;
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
