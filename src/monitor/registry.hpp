// Which addresses of the running program hold cells. The monitor reads no address that is not registered here, so no
// pointer can make it crash.
//
// A shadow word for each 4 bytes says whether a cell starts there, and of which type, or how far back its start is.
// Blocks that were freed or moved are held back, so that a stale pointer does not find a new cell at the old address.
#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <deque>
#include <functional>
#include <memory>
#include <optional>

#include "monitor/catalogue.hpp"

namespace cairn::monitor {

inline uintptr_t address_of(const void* block) { return reinterpret_cast<uintptr_t>(block); }

bool is_mapped(uintptr_t address);

struct Shadow {
  enum State : uint16_t { unknown, start, inside, freed };
  static constexpr uint32_t kLargestValue = (1U << 14U) - 1;

  State state : 2 = unknown;
  uint16_t value : 14 = 0;  ///< the type of a start, or else the number of words to go back
  uint16_t visit = 0;       ///< the last traversal that took the cell
};

class Registry {
 public:
  static constexpr uintptr_t kWordBytes = 4;

  explicit Registry(const Catalogue& catalogue) : catalogue_(catalogue) {}

  /// As many cells of the type as fit, or one and the cells of its flexible end. Those that lie within the first
  /// `known_size` bytes are there already.
  void add_cells(uintptr_t address, size_t size, uint32_t type, size_t known_size = 0);
  void remove_cells(uintptr_t address, size_t size);
  /// The bytes are in use again, for something that is not registered.
  void forget_cells(uintptr_t address, size_t size);

  void add_block(void* block, size_t size);
  /// If a block starts there that has no type yet, or a smaller one, it gets this type. `newest` is the block that the
  /// thread has allocated last. If the address lies just behind a header at its start, the rest is a block of its own.
  void use_as(uintptr_t address, uint32_t type, uintptr_t newest = 0);
  /// The same, with the type that the field at `place` is declared to point to.
  void use_as_target_of(uintptr_t address, uintptr_t place, uintptr_t newest = 0);
  void forget_type(uintptr_t block);
  /// These stand in for `realloc` and `free`. Blocks of other origin are passed on.
  void* resize_block(void* block, size_t size);
  void free_block(void* block);
  /// Whether the block is freed and still held back.
  bool is_freed_block(uintptr_t address) const;

  /// The type of the header before the address, if that is what an allocator hands out or is about to. Otherwise kNone.
  uint32_t header_before(uintptr_t address, uintptr_t newest) const;

  struct Allocation {
    uintptr_t start;
    size_t size;
    bool is_freed;
  };
  /// The block from `malloc` that the address lies in. The first question makes the registry keep its blocks in order.
  std::optional<Allocation> block_around(uintptr_t address);
  /// Of the block that starts there and is not freed, or else 0.
  size_t size_of_block(uintptr_t address) const;

  /// Null where nothing was ever registered nearby.
  Shadow* find(uintptr_t address) {
    if (address >> kPageBits != last_page_number_) {
      const auto found = pages_.find(address >> kPageBits);
      if (found == pages_.end()) return nullptr;
      last_page_number_ = found->first;
      last_page_ = found->second.get();
    }
    return last_page_ + address / kWordBytes % kPageWords;
  }
  /// The start of the cell that the address lies in, or 0.
  uintptr_t cell_around(uintptr_t address);

  /// Whether a struct of the type, or of any for kNone, may be alive at an address that is not registered as one. It
  /// looks at every block, and so is for failures only.
  bool may_hide(uintptr_t address, uint32_t type);
  /// Whether a cell of the type, or of one with its layout, starts there. For kNone, any cell will do.
  bool holds(uintptr_t address, uint32_t type);
  /// The start of each cell whose type is wanted, in ascending order.
  std::vector<uintptr_t> cells_of(const std::function<bool(uint32_t)>& is_wanted) const;

  /// A number that no cell has as its `visit`.
  uint16_t start_visit();

 private:
  static constexpr unsigned kPageBits = 20;
  static constexpr size_t kPageWords = (size_t{1} << kPageBits) / kWordBytes;
  static constexpr size_t kBytesHeldBack = size_t{64} << 20U;

  struct Unmap {
    void operator()(Shadow* page) const;
  };

  struct Block {
    size_t size = 0;
    uint32_t type = kNone;
    bool freed = false;
    bool is_payload = false;       ///< It is the part of another block behind the header.
    uint8_t header = 0;            ///< The bytes before its payload, if it has one.
    uint32_t header_type = kNone;  ///< of a payload
  };

  void split_off_header(uintptr_t block, uintptr_t payload, uint32_t type);
  /// Makes the block whole again, and leaves the words of its payload in that state.
  void drop_payload(uintptr_t block, Shadow::State state);

  void* resize_in_library(void* block, size_t size);
  /// Gives the older blocks that are held back to the C library.
  void release_blocks();
  /// Marks the freed words that variables and cells may point to, and tells how many bytes it has searched.
  size_t mark_stale_pointers(uint16_t mark);
  void mark_freed_targets(uintptr_t start, uintptr_t end, uint16_t mark);
  Shadow& at(uintptr_t address);
  /// The bytes that have shadow words.
  size_t typed_size(const Block& block) const;
  void fill(uintptr_t address, size_t size, Shadow::State state);

  const Catalogue& catalogue_;
  absl::flat_hash_map<uintptr_t, std::unique_ptr<Shadow[], Unmap>> pages_;
  uintptr_t last_page_number_ = UINTPTR_MAX;
  Shadow* last_page_ = nullptr;
  uint16_t visit_ = 0;
  absl::flat_hash_map<uintptr_t, Block> blocks_;
  std::optional<absl::btree_set<uintptr_t>>
      starts_;  ///< of the blocks; one that is released stays until it is in the way
  std::deque<void*> held_back_;
  size_t held_bytes_ = 0;
  size_t most_held_bytes_ = kBytesHeldBack;
  size_t bytes_to_move_ = kBytesHeldBack;  ///< what `realloc` may still copy without need
};

}  // namespace cairn::monitor
