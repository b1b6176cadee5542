// Tells whether the order in which a run evaluates some operands matters: whether one of them writes what another
// reads or writes. It knows a block's bytes in 64 classes, so it may see a conflict where there is none.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "program/program.hpp"

namespace cairn::machine {

class OrderWatch {
 public:
  /// Stands for the files, in place of a block.
  static constexpr uint64_t kFiles = 0;

  bool is_active() const { return !expressions_.empty(); }
  /// Of the call in which the innermost expression is under way, if one is.
  size_t depth() const { return expressions_.back().depth; }

  /// At a `sequence`. The last of the `requests` so far chose the order, and blocks from `next_block` on are new.
  void pass(program::Role role, size_t depth, size_t requests, uint64_t next_block);
  void note(uint64_t block, uint64_t offset, uint64_t length, bool writing);
  /// The expressions in calls of this depth and more are left before their end.
  void abandon(size_t depth);

  /// The numbers of the requests for an order that mattered.
  const std::vector<size_t>& decisive() const { return decisive_; }
  /// Whether one of them lacks some order.
  bool is_incomplete() const { return incomplete_; }

 private:
  struct Touched {
    uint64_t read = 0;
    uint64_t written = 0;
  };
  using Footprint = absl::flat_hash_map<uint64_t, Touched>;
  struct Expression {
    size_t depth;
    size_t request;
    bool incomplete;
    uint64_t first_own_block;
    Footprint earlier;  ///< of the operands that are done
    Footprint current;
  };

  void end_operand();
  void find_decisive(const Expression& expression);

  std::vector<Expression> expressions_;
  std::vector<size_t> decisive_;
  bool incomplete_ = false;
  bool next_is_incomplete_ = false;
};

}  // namespace cairn::machine
