// What the instructions on memory do to a symbolic state. Their cells are explicit by now.
#pragma once

#include <map>

#include "analysis/execute/contents.hpp"
#include "analysis/execute/monitor.hpp"

namespace cairn::analysis {

class Accesses {
 public:
  Accesses(Cases& cases, Monitor& monitor)
      : cases_(cases),
        state_(cases.state),
        subject_(cases.setting.subject),
        program_(subject_.program),
        monitor_(monitor) {}

  Value load(const program::Instruction& instruction, const Value& address);
  void store(const program::Instruction& instruction, const Value& address, Value value);
  /// With elements of this range and size.
  void fill(const Value& address, const Linear& count, unsigned bits, const Range& range);
  void move(const Value& to, const Value& from, const Linear& size, bool apart);
  void move_block(const Value& to, const Value& from);
  void probe(program::Role role, const Value& address, const Linear& size);
  Linear scan(const program::Instruction& instruction, const Value& address, const Linear& limit, const Linear& wanted);
  Value compare(const program::Instruction& instruction, const Value& a, const Value& b, const Linear& limit);
  Value inspect(const program::Instruction& instruction, const Value& address);

  /// The block that starts there, which `free` may be given.
  Object& heap_cell(const Value& address, bool may_be_the_librarys);
  /// Frees a block, or ends a local.
  void end(uint32_t object);

 private:
  /// Bytes within a block.
  struct Spot {
    uint32_t object = kNone;  ///< none for a global that is no variable
    uint32_t global = kNone;
    Linear offset;
  };

  Spot locate(const Value& address, int64_t offset, const Linear& size, bool writing);
  /// Checks all but the bounds.
  Spot enter(const Value& address, bool writing);
  Linear size_of(const Spot& spot) const;
  const Fields& fields_of(const Spot& spot) const {
    return spot.object != kNone ? state_.objects[spot.object].fields : subject_.content_of(spot.global);
  }
  /// Whether the fields alone have the bytes, at a known offset.
  bool is_plain(const Spot& spot) const {
    return spot.offset.is_constant() && spot.offset.constant <= INT32_MAX &&
           (spot.object == kNone || state_.objects[spot.object].segments.empty());
  }
  Contents contents_of(const Spot& spot);
  void save(Contents& contents, const Spot& spot);
  /// Makes a case for each offset, if there are few. Tells whether the bytes are no part of an array then.
  bool enumerate(Spot& spot, uint32_t size, const Value& stored);
  Contents::Access access_at(const Spot& spot, const program::Instruction& instruction) const;
  void note(const Glimpse& glimpse);
  /// Whether the address leads into a cell that can be written to, at least so many bytes before its end.
  bool has_room(const Value& address, int64_t size) const;
  void overwrite_fields(const Spot& spot, uint32_t size, const Fields& content);
  void require_member(const Value& address, const Linear& size, const char* doubt);
  std::optional<Linear> limit_of(const Linear& count);
  Linear find(const Value& address, const Contents::Search& search, bool within_member);
  /// Nothing unless the fields say.
  std::optional<int64_t> known_unit(const Value& address, int64_t offset, uint32_t size) const;
  Value unknown(uint32_t size, bool was_written);

  Cases& cases_;
  State& state_;
  const Subject& subject_;
  const program::Program& program_;
  Monitor& monitor_;
};

}  // namespace cairn::analysis
