// Marks on small numbers that can be taken back in the reverse order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cairn::smt {

class Marks {
 public:
  bool has(uint32_t index) const { return index < marked_.size() && marked_[index]; }
  bool add(uint32_t index) {
    if (has(index)) return false;
    if (index >= marked_.size()) marked_.resize(2 * index + 1);
    marked_[index] = true;
    order_.push_back(index);
    return true;
  }
  size_t size() const { return order_.size(); }
  void shrink(size_t size) {
    for (; order_.size() > size; order_.pop_back()) marked_[order_.back()] = false;
  }

 private:
  std::vector<bool> marked_;
  std::vector<uint32_t> order_;
};

}  // namespace cairn::smt
