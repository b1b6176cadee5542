// Hands text to the JSON library piece by piece, so that the budget and the limit on nesting hold while it parses.
#pragma once

#include <streambuf>

#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn {

class JsonStream : public std::streambuf {
 public:
  /// Reads from the byte `start` on.
  JsonStream(const Source& source, size_t start, Budget& budget)
      : source_(source), budget_(budget), handed_out_(start) {}

  /// Of the next byte in the source.
  size_t offset() const { return handed_out_ - (egptr() - gptr()); }

 protected:
  int_type underflow() override;

 private:
  const Source& source_;
  Budget& budget_;
  size_t handed_out_;
  unsigned depth_ = 0;
  bool quoted_ = false;
  bool escaped_ = false;
};

}  // namespace cairn
