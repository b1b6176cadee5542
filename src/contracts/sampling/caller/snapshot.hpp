// The cells that a caller's structures consist of at some moment, with the types of the source.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "contracts/sampling/caller/library.hpp"
#include "machine/memory.hpp"

namespace cairn::contracts {

/// What a member or an element holds.
struct Content {
  enum class Kind : uint8_t { unset, number, function, cell, dangling };

  Kind kind = Kind::unset;
  uint32_t index = kNone;  ///< of the function or the cell
  int64_t number = 0;      ///< or the offset

  bool is_null() const { return kind == Kind::number && number == 0; }
  bool is_number() const { return kind == Kind::number; }
  bool is_cell() const { return kind == Kind::cell; }
  bool points_to(uint32_t cell) const { return is_cell() && index == cell; }
};

struct Cell {
  uint32_t block = kNone;
  uint32_t shape = kNone;  ///< the type by which pointers know it; none for plain bytes
  uint32_t type = kNone;   ///< the same, unless that is a text with a header: then the header
  int64_t entry = 0;       ///< where the first pointer to it leads
  int64_t size = 0;
  bool is_on_heap = true;
  bool is_given = false;   ///< The caller has once held it, or it is a constant.
  bool is_opaque = false;  ///< The caller has passed it for a pointer that is not to be followed.
  std::vector<Content> members;
  /// The pointers in its arrays, or in all of it if it has no type, by offset.
  std::vector<std::pair<int64_t, Content>> pointers;
  /// Which of its first bytes are 0, and which were never written.
  std::vector<bool> zeros;
  std::vector<bool> unset;
  bool is_zeroed = false;  ///< All later bytes are 0.
  // How the search has come here.
  uint32_t parent = kNone;
  int64_t parent_offset = 0;
  uint32_t root = kNone;

  /// The pointer at this offset of an array.
  Content pointer_at(int64_t offset, uint32_t word) const;
  /// Nothing if the snapshot has not kept that byte.
  std::optional<bool> is_zero_at(int64_t offset) const;
  bool is_text() const { return std::ranges::count(zeros, true) > 0 || std::cmp_less(zeros.size(), size); }
};

/// A structure that the caller holds.
struct Root {
  uint32_t slot = kNone;  ///< none for a global
  uint32_t shape = kNone;
  machine::Word address;
  bool is_cursor = false;
};

/// What the caller knows of a block that it has passed.
struct Gift {
  uint32_t signature = kNone;
  uint32_t parameter = kNone;
  bool is_opaque = false;
  int64_t key = 0;  ///< what callbacks compare and hash
  uint32_t slot = 0;
  bool is_shared = false;  ///< Several elements of an array point to it.
};

struct Snapshot {
  /// `gifts` has the blocks that the caller has made or held.
  Snapshot(const Library& library, const machine::Memory& memory, const std::vector<Root>& held,
           const std::map<uint32_t, Gift>& gifts);
  Snapshot() = default;

  /// The cell of a block, or kNone.
  uint32_t find(uint32_t block) const;
  /// For each cell, whether pointers lead there from this one.
  std::vector<bool> reached_from(uint32_t cell) const;

  template <class Visit>
  void for_targets(uint32_t cell, const Visit& visit) const {
    for (const Content& content : cells[cell].members) {
      if (content.is_cell()) visit(content.index);
    }
    for (const auto& [offset, content] : cells[cell].pointers) {
      if (content.is_cell()) visit(content.index);
    }
  }

  std::vector<Cell> cells;
  std::vector<uint32_t> roots;  ///< the cell of each
};

}  // namespace cairn::contracts
