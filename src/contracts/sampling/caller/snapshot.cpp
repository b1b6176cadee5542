#include "contracts/sampling/caller/snapshot.hpp"

#include <algorithm>

#include "program/arithmetic.hpp"

namespace cairn::contracts {

namespace {

using machine::Word;

constexpr int64_t kBytesKept = 4096;

class Photographer {
 public:
  Photographer(const Library& library, const machine::Memory& memory, const std::map<uint32_t, Gift>& gifts,
               Snapshot& snapshot)
      : library_(library), memory_(memory), gifts_(gifts), cells_(snapshot.cells), numbers_(memory.size(), kNone) {}

  uint32_t add_root(const Root& root, uint32_t number) {
    const uint32_t cell = meet(root.address, root.shape, kNone, 0);
    if (cells_[cell].root == kNone) cells_[cell].root = number;
    return cell;
  }

  /// Reads the cell and all new ones that it leads to.
  void search(uint32_t first) {
    pending_.push_back(first);
    while (!pending_.empty()) {
      const uint32_t cell = pending_.back();
      pending_.pop_back();
      if (!std::exchange(is_read_[cell], 1)) read(cell);
    }
  }

 private:
  /// The struct that the block begins with, if it fits.
  uint32_t type_for(Word address, uint32_t shape) const {
    const machine::Block& block = memory_[address.block];
    const std::vector<Type>& types = library_.interface.types;
    if (shape != kNone && library_.is_prefixed(shape)) {
      const auto header = std::ranges::find_if(
          types, [&](const Type& type) { return type.is_flexible && type.size > 0 && type.size == address.number; });
      return header != types.end() ? header - types.begin() : kNone;
    }
    if (address.number != 0) return kNone;
    if (shape == kNone && block.record != kNone) {
      if (const auto known = std::ranges::find(types, block.record, &Type::record); known != types.end())
        shape = known - types.begin();
    }
    if (shape == kNone) return kNone;
    return block.size == types[shape].size || (block.size > types[shape].size && types[shape].is_flexible) ? shape
                                                                                                           : kNone;
  }

  uint32_t meet(Word address, uint32_t shape, uint32_t parent, int64_t offset, bool is_plain = false) {
    uint32_t& number = numbers_[address.block];
    if (number != kNone) return number;
    const machine::Block& block = memory_[address.block];
    const auto gift = gifts_.find(address.block);
    const uint32_t type = is_plain ? kNone : type_for(address, shape);
    number = count(cells_);
    cells_.push_back({.block = address.block,
                      .shape = type == kNone || shape == kNone ? type : shape,
                      .type = type,
                      .entry = address.number,
                      .size = static_cast<int64_t>(block.size),
                      .is_on_heap = block.storage == machine::Storage::heap,
                      .is_given = gift != gifts_.end() || block.storage != machine::Storage::heap,
                      .is_opaque = gift != gifts_.end() && gift->second.is_opaque,
                      .parent = parent,
                      .parent_offset = offset,
                      .root = parent != kNone ? cells_[parent].root : kNone});
    is_read_.push_back(0);
    if (parent != kNone) pending_.push_back(number);
    return number;
  }

  Content pointer(uint32_t cell, int64_t offset, uint32_t declared) {
    const Word word = memory_.peek({offset, cells_[cell].block}, library_.program.pointer_bits);
    if (!word.is_pointer()) return word.is_integer() ? Content{Content::Kind::number, kNone, word.number} : Content();
    if (word.block < library_.program.functions.size()) return {Content::Kind::function, word.block};
    if (!memory_[word.block].alive) return {Content::Kind::dangling};
    const uint32_t shape = library_.cell_of(declared);
    // A buffer may have the size of some struct by chance.
    const Type::Kind element = library_.type(library_.type(declared).target).kind;
    const bool holds_numbers = shape == kNone && (element == Type::Kind::integer || element == Type::Kind::other);
    // The address of a link says nothing of the struct around it, even if that begins with the link.
    const bool is_link = shape != kNone && library_.is_holder(shape);
    return {Content::Kind::cell, meet(word, shape, cell, offset, holds_numbers || is_link), word.number};
  }

  /// The type of what lies at the offset of an array of these elements.
  uint32_t member_at(uint32_t element, int64_t offset) const {
    const Type& type = library_.type(element);
    if (type.kind != Type::Kind::record || type.size == 0) return element;
    const auto member = std::ranges::find(type.members, offset % type.size, &Type::Member::offset);
    return member != type.members.end() ? member->type : 0;
  }

  /// The type of the elements of a block without a type, as the pointer to it is declared.
  uint32_t elements_of(const Cell& cell) const {
    if (cell.parent == kNone || cells_[cell.parent].type == kNone) return 0;
    return library_.type(member_at(cells_[cell.parent].type, cell.parent_offset)).target;
  }

  void read(uint32_t cell) {
    const machine::Block& block = memory_[cells_[cell].block];
    const Type& type = library_.type(cells_[cell].type != kNone ? cells_[cell].type : 0);
    bool has_arrays = cells_[cell].type == kNone || type.is_flexible;
    for (const Type::Member& member : type.members) {
      const Type& own = library_.type(member.type);
      Content content;
      if (own.kind == Type::Kind::pointer) {
        content = pointer(cell, member.offset, member.type);
      } else if (own.kind == Type::Kind::integer) {
        const Word word = memory_.peek({member.offset, cells_[cell].block}, 8 * own.size);
        const bool is_natural = own.integer.is_unsigned && own.size < 8;
        if (word.is_integer())
          content = {Content::Kind::number, kNone,
                     is_natural ? static_cast<int64_t>(program::as_unsigned(word.number, 8 * own.size)) : word.number};
      }
      has_arrays = has_arrays || own.kind == Type::Kind::array;
      cells_[cell].members.push_back(content);
    }
    if (!has_arrays || cells_[cell].is_opaque) return;
    memory_.for_pointers(cells_[cell].block, [&](uint64_t offset, uint32_t /*target*/) {
      const auto holds_it = [&](const Type::Member& member) {
        return offset - member.offset < library_.type(member.type).size;
      };
      const auto member = std::ranges::find_if(type.members, holds_it);
      if (member != type.members.end() && library_.type(member->type).kind != Type::Kind::array) return;
      const auto place = static_cast<int64_t>(offset);
      const uint32_t declared = member != type.members.end()
                                    ? member_at(library_.type(member->type).target, place - member->offset)
                                    : member_at(elements_of(cells_[cell]), place);
      const Content content = pointer(cell, place, declared);
      cells_[cell].pointers.emplace_back(place, content);
    });
    Cell& own = cells_[cell];
    const size_t kept = std::min<size_t>(block.tags.size(), kBytesKept);
    own.is_zeroed = block.rest == Word::kInteger;
    own.zeros.resize(kept);
    own.unset.resize(kept);
    for (size_t i = 0; i < kept; ++i) {
      own.zeros[i] = block.tags[i] == Word::kInteger && block.bytes[i] == 0;
      own.unset[i] = block.tags[i] == Word::kUndefined || machine::Memory::is_taint(block.tags[i]);
    }
  }

  const Library& library_;
  const machine::Memory& memory_;
  const std::map<uint32_t, Gift>& gifts_;
  std::vector<Cell>& cells_;
  std::vector<uint32_t> numbers_;
  std::vector<uint8_t> is_read_;
  std::vector<uint32_t> pending_;
};

}  // namespace

std::optional<bool> Cell::is_zero_at(int64_t offset) const {
  if (offset < 0 || offset >= size) return false;
  if (std::cmp_less(offset, zeros.size())) return zeros[offset];
  return offset < kBytesKept ? std::optional(is_zeroed) : std::nullopt;
}

Content Cell::pointer_at(int64_t offset, uint32_t word) const {
  const auto found = std::ranges::lower_bound(pointers, offset, {}, &std::pair<int64_t, Content>::first);
  if (found != pointers.end() && found->first == offset) return found->second;
  if (is_zero_at(offset) != false && is_zero_at(offset + word - 1) != false) return {Content::Kind::number};
  const bool is_set = std::cmp_less(offset, unset.size()) && !unset[offset];
  return is_set ? Content{Content::Kind::number, kNone, 1} : Content();
}

Snapshot::Snapshot(const Library& library, const machine::Memory& memory, const std::vector<Root>& held,
                   const std::map<uint32_t, Gift>& gifts) {
  Photographer photographer(library, memory, gifts, *this);
  for (uint32_t number = 0; number < count(held); ++number)
    roots.push_back(photographer.add_root(held[number], number));
  for (const bool is_cursor : {false, true}) {
    for (size_t number = 0; number < held.size(); ++number) {
      if (held[number].is_cursor == is_cursor) photographer.search(roots[number]);
    }
  }
}

uint32_t Snapshot::find(uint32_t block) const {
  const auto found = std::ranges::find(cells, block, &Cell::block);
  return found != cells.end() ? found - cells.begin() : kNone;
}

std::vector<bool> Snapshot::reached_from(uint32_t cell) const {
  std::vector<bool> reached(cells.size());
  std::vector<uint32_t> pending{cell};
  reached[cell] = true;
  while (!pending.empty()) {
    const uint32_t next = pending.back();
    pending.pop_back();
    for_targets(next, [&](uint32_t target) {
      if (!reached[target]) pending.push_back(target);
      reached[target] = true;
    });
  }
  return reached;
}

}  // namespace cairn::contracts
