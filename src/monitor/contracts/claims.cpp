#include "monitor/contracts/claims.hpp"

#include <algorithm>

namespace cairn::monitor {

Claims::Word& Claims::word_at(uintptr_t address) {
  constexpr size_t kWordsOfPage = (size_t{1} << kPageBits) / kBytesPerWord;
  if (address >> kPageBits != last_page_number_) {
    last_page_number_ = address >> kPageBits;
    std::unique_ptr<Word[]>& page = pages_[last_page_number_];
    if (!page) page = std::make_unique<Word[]>(kWordsOfPage);
    last_page_ = page.get();
  }
  return last_page_[address / kBytesPerWord % kWordsOfPage];
}

bool Claims::take(uintptr_t address, size_t size, bool is_shared) {
  while (size > 0) {
    const size_t first = address % kBytesPerWord;
    const size_t bytes = std::min(size, kBytesPerWord - first);
    const uint64_t bits = UINT64_MAX >> (kBytesPerWord - bytes) << first;
    Word& word = word_at(address);
    if (((is_shared ? word.owned : word.owned | word.shared) & bits) != 0) return false;
    trail_.emplace_back(&word, word);
    (is_shared ? word.shared : word.owned) |= bits;
    address += bytes;
    size -= bytes;
  }
  return true;
}

bool Claims::is_taken(uintptr_t address) {
  const Word& word = word_at(address);
  return ((word.owned | word.shared) >> (address % kBytesPerWord) & 1U) != 0;
}

void Claims::undo_to(size_t mark) {
  for (; trail_.size() > mark; trail_.pop_back()) *trail_.back().first = trail_.back().second;
}

}  // namespace cairn::monitor
