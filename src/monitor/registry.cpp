#include "monitor/registry.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "monitor/roots.hpp"

namespace cairn::monitor {

namespace {

constexpr size_t kBytesPerHeldBlock = 64;
constexpr size_t kMostBytesAlwaysMoved = 4096;
constexpr size_t kMostHeaderBytes = 128;
constexpr size_t kAlignmentOfBlocks = 16;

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

bool forms_arrays(const Type& type) { return !type.has_flexible_end && type.size % Registry::kWordBytes == 0; }

}  // namespace

bool is_mapped(uintptr_t address) {
  const auto page = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  unsigned char is_resident = 0;
  return mincore(const_cast<unsigned char*>(bytes_at(address - address % page)), 1, &is_resident) == 0;
}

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
  return block.header == 0 && (forms_arrays(type) || type.end_type != kNone) ? block.size : type.size;
}

void Registry::add_block(void* block, size_t size) {
  const uintptr_t address = address_of(block);
  const auto [entry, is_new] = blocks_.try_emplace(address);
  if (!is_new) {  // Code without the hooks has freed an older one.
    drop_payload(address, Shadow::unknown);
    fill(address, typed_size(entry->second), Shadow::unknown);
  }
  entry->second = {size};
  if (!starts_) return;
  auto inside = std::next(starts_->insert(address).first);
  while (inside != starts_->end() && *inside < address + size) inside = starts_->erase(inside);
}

std::optional<Registry::Allocation> Registry::block_around(uintptr_t address) {
  if (!starts_) {
    starts_.emplace();
    for (const auto& [start, block] : blocks_) {
      if (!block.is_payload) starts_->insert(start);
    }
  }
  for (auto after = starts_->upper_bound(address); after != starts_->begin(); after = starts_->erase(after)) {
    const auto found = blocks_.find(*--after);
    if (found == blocks_.end() || found->second.is_payload) continue;
    if (address - found->first > found->second.size) break;
    return Allocation{found->first, found->second.size, found->second.freed};
  }
  return std::nullopt;
}

size_t Registry::size_of_block(uintptr_t address) const {
  const auto found = blocks_.find(address);
  return found == blocks_.end() || found->second.freed ? 0 : found->second.size;
}

// An allocator that counts or checks blocks asks `malloc` for a little more, writes a header, and hands out the rest.
// What tells that from an array is that the block is new, and that its second part gets a type of its own.
void Registry::split_off_header(uintptr_t block, uintptr_t payload, uint32_t type) {
  const size_t offset = payload - block;
  const auto found = offset == 0 || offset > kMostHeaderBytes ? blocks_.end() : blocks_.find(block);
  if (found == blocks_.end() || offset % kWordBytes != 0) return;
  Block& whole = found->second;
  if (whole.freed || whole.header != 0 || whole.size < offset + catalogue_.types()[type].size) return;
  if (whole.type != kNone) {
    const Type& header = catalogue_.types()[whole.type];
    const bool embeds_struct = !header.fields.empty() && header.fields[0].name.find('.') != std::string::npos;
    if (header.layout == catalogue_.types()[type].layout || header.end_type != kNone || embeds_struct ||
        offset < header.size || offset >= header.size + std::min(header.size, kAlignmentOfBlocks))
      return;
    if (typed_size(whole) > offset) fill(block, typed_size(whole), Shadow::unknown);
    add_cells(block, header.size, whole.type);
  }
  whole.header = offset;
  const Block rest{.size = whole.size - offset, .is_payload = true, .header_type = whole.type};
  blocks_[payload] = rest;
}

uint32_t Registry::header_before(uintptr_t address, uintptr_t newest) const {
  if (const auto payload = blocks_.find(address); payload != blocks_.end()) return payload->second.header_type;
  const auto whole = blocks_.find(newest);
  if (whole == blocks_.end() || whole->second.type == kNone) return kNone;
  const Type& type = catalogue_.types()[whole->second.type];
  return address == newest + type.size && !type.has_flexible_end ? whole->second.type : kNone;
}

void Registry::drop_payload(uintptr_t block, Shadow::State state) {
  Block& whole = blocks_.at(block);
  if (whole.header == 0) return;
  if (const auto payload = blocks_.find(block + whole.header); payload != blocks_.end() && payload->second.is_payload) {
    fill(payload->first, typed_size(payload->second), state);
    blocks_.erase(payload);
  }
  fill(block, typed_size(whole), state);
  whole.type = kNone;
  whole.header = 0;
}

void Registry::use_as(uintptr_t address, uint32_t type, uintptr_t newest) {
  if (newest != 0) split_off_header(newest, address, type);
  const auto found = blocks_.find(address);
  if (found == blocks_.end() || found->second.header != 0) return;
  Block& block = found->second;
  const size_t size = catalogue_.types()[type].size;
  if (block.freed || block.size < size || (block.type != kNone && catalogue_.types()[block.type].size >= size)) return;
  fill(address, typed_size(block), Shadow::unknown);
  block.type = type;
  add_cells(address, block.size, type);
}

void Registry::use_as_target_of(uintptr_t address, uintptr_t place, uintptr_t newest) {
  const uintptr_t cell = address - newest <= kMostHeaderBytes || blocks_.contains(address) ? cell_around(place) : 0;
  if (cell == 0) return;
  const std::vector<Slot>& fields = catalogue_.types()[find(cell)->value].fields;
  const auto field = std::ranges::find(fields, (place - cell) * 8, &Slot::first_bit);
  if (field != fields.end() && field->target != kNone && !field->in_union) use_as(address, field->target, newest);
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

// A block moves, so that each stale pointer shows. Once that has cost too much, a large one stays while it fits the
// room that it has got to spare, so that growing by one element takes constant time.
void* Registry::resize_block(void* block, size_t size) {
  const uintptr_t address = address_of(block);
  if (blocks_.contains(address)) drop_payload(address, Shadow::unknown);
  if (!blocks_.contains(address) || !knows_usable_sizes()) return resize_in_library(block, size);
  if (size == 0) return free_block(block), nullptr;
  const Block old = blocks_.at(address);
  const size_t room = malloc_usable_size(block);  // Code without the hooks, such as `getline`, may have resized it.
  bytes_to_move_ += kMostBytesAlwaysMoved;
  if (size > bytes_to_move_ && size <= room && size >= room / 4) {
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
  if (size <= room) bytes_to_move_ -= std::min(bytes_to_move_, size);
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
  if (found == blocks_.end() || found->second.is_payload) return std::free(block);
  if (const auto payload =
          found->second.header == 0 ? blocks_.end() : blocks_.find(found->first + found->second.header);
      payload != blocks_.end()) {
    payload->second.freed = true;
    fill(payload->first, std::max(typed_size(payload->second), kWordBytes), Shadow::freed);
  }
  found->second.freed = true;
  fill(found->first, std::max(typed_size(found->second), kWordBytes), Shadow::freed);
  held_back_.push_back(block);
  held_bytes_ += found->second.size + kBytesPerHeldBlock;
  if (held_bytes_ > most_held_bytes_) release_blocks();
}

// It reads between the program's variables too, where a sanitizer would object.
[[gnu::no_sanitize_address]] void Registry::mark_freed_targets(uintptr_t start, uintptr_t end, uint16_t mark) {
  constexpr uintptr_t kSize = sizeof(uintptr_t);
  for (uintptr_t place = (start + kSize - 1) / kSize * kSize; place + kSize <= end; place += kSize) {
    uintptr_t target = 0;
    __builtin_memcpy(&target, bytes_at(place), kSize);
    if (Shadow* shadow = target != 0 ? find(target) : nullptr; shadow != nullptr && shadow->state == Shadow::freed)
      shadow->visit = mark;
  }
}

size_t Registry::mark_stale_pointers(uint16_t mark) {
  size_t searched = pages_.size() << kPageBits;
  for_root_ranges([&](uintptr_t start, uintptr_t end) {
    mark_freed_targets(start, end, mark);
    searched += end - start;
  });
  const auto system_page = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  uintptr_t mapped = 0;
  for (const auto& [number, page] : pages_) {
    for (size_t word = 0; word < kPageWords; word += sizeof(uintptr_t) / kWordBytes) {
      if (page[word].state != Shadow::start && page[word].state != Shadow::inside) continue;
      const uintptr_t place = (number << kPageBits) + word * kWordBytes;
      // Code without the hooks may have freed the cell.
      if (place / system_page != mapped && !is_mapped(place)) continue;
      mapped = place / system_page;
      mark_freed_targets(place, place + sizeof(uintptr_t), mark);
    }
  }
  return searched;
}

// As in MarkUs (Ainsworth and Jones, S&P 2020), a block that held cells stays while something may point to it.
void Registry::release_blocks() {
  const uint16_t mark = start_visit();
  const size_t searched = mark_stale_pointers(mark);
  size_t unexamined = held_bytes_;
  for (size_t left = held_back_.size(); left > 1 && unexamined > kBytesHeldBack / 2; --left) {
    void* const oldest = held_back_.front();
    held_back_.pop_front();
    const auto entry = blocks_.find(address_of(oldest));
    const size_t cells = entry->second.header != 0 ? entry->second.size : typed_size(entry->second);
    unexamined -= entry->second.size + kBytesPerHeldBlock;
    bool is_pointed_to = false;
    for (size_t offset = 0; offset < cells && !is_pointed_to; offset += kWordBytes) {
      const Shadow* shadow = find(entry->first + offset);
      is_pointed_to = shadow != nullptr && shadow->visit == mark;
    }
    if (is_pointed_to) {
      held_back_.push_back(oldest);
      continue;
    }
    held_bytes_ -= entry->second.size + kBytesPerHeldBlock;
    forget_cells(entry->first, std::max(cells, kWordBytes));
    drop_payload(entry->first, Shadow::unknown);
    blocks_.erase(entry);
    std::free(oldest);
  }
  // The search has to be paid for by the blocks that are freed until the next.
  most_held_bytes_ = held_bytes_ + std::max(kBytesHeldBack / 2, searched / 4);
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
