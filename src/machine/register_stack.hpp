// The registers of all calls that are under way. It grows and shrinks with each call, so it keeps its storage.
#pragma once

#include <span>
#include <vector>

#include "machine/word.hpp"
#include "program/program.hpp"

namespace cairn::machine {

struct CallFrame {
  program::Place place;  ///< of the next instruction, or of the call that is under way
  size_t first_register = 0;
  size_t first_local = 0;
};

class RegisterStack {
 public:
  size_t size() const { return size_; }
  Word& operator[](size_t index) { return words_[index]; }
  const Word& operator[](size_t index) const { return words_[index]; }
  Word* data() { return words_.data(); }
  std::span<const Word> all() const { return {words_.data(), size_}; }

  /// Adds so many that are not assigned. Pointers to the others become invalid.
  void grow(size_t more) {
    if (size_ + more > words_.size()) words_.resize(2 * (size_ + more));
    for (Word& word : std::span(words_.data() + size_, more)) word = {0, Word::kUndefined};
    size_ += more;
  }
  void shrink_to(size_t size) { size_ = size; }

 private:
  std::vector<Word> words_;
  size_t size_ = 0;
};

}  // namespace cairn::machine
