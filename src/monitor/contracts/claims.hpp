// The bytes that the atoms of a formula have taken so far, with a bit for each. Claims are given up in the reverse
// order.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <vector>

namespace cairn::monitor {

class Claims {
 public:
  /// Fails if one of the bytes is taken, unless all who want it only read it. Some of them may be taken even then.
  bool take(uintptr_t address, size_t size, bool is_shared);
  bool is_taken(uintptr_t address);

  size_t mark() const { return trail_.size(); }
  void undo_to(size_t mark);

 private:
  static constexpr unsigned kPageBits = 16;
  static constexpr size_t kBytesPerWord = 64;

  struct Word {
    uint64_t owned = 0;
    uint64_t shared = 0;
  };

  Word& word_at(uintptr_t address);

  absl::flat_hash_map<uintptr_t, std::unique_ptr<Word[]>> pages_;
  uintptr_t last_page_number_ = UINTPTR_MAX;
  Word* last_page_ = nullptr;
  std::vector<std::pair<Word*, Word>> trail_;
};

}  // namespace cairn::monitor
