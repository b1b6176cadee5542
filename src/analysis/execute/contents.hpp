// Reads and writes a cell at offsets that need not be known. Each operation first cuts the cell's pieces at its own
// ends, with a case for each piece in which an end may lie. The offsets are within the cell.
#pragma once

#include "analysis/execute/cases.hpp"
#include "analysis/state/arrays/pieces.hpp"

namespace cairn::analysis {

class Contents {
 public:
  /// Works on a copy of the pieces.
  Contents(Cases& cases, const Object& cell);
  /// Puts them into the object, if they have changed.
  void save(uint32_t object);

  /// `stride` is that of the array, if this is known to be one, and `phase` where in its element the value lies.
  struct Access {
    Linear offset;
    uint32_t size;
    uint32_t stride = 0;
    uint32_t phase = 0;
  };

  /// Undefined if the bytes were never written.
  Value load(const Access& access);
  void store(const Access& access, const Value& value);

  /// With offsets that count from `from`. What it owns goes with it.
  Pieces copy(const Linear& from, const Linear& to);
  /// The pieces have offsets that count from `from`, and fill the stretch.
  void replace(const Linear& from, const Linear& to, const Pieces& content);

  struct Search {
    Linear start;
    std::optional<Linear> end;  ///< where it stops at the latest
    Linear wanted;
    uint32_t unit = 1;
    bool only_bounds = false;  ///< Only how far it may read matters.
  };
  /// The offset of the first unit that is wanted, or the end. Nothing if it may leave the cell.
  std::optional<Linear> find(const Search& search);

 private:
  enum class Match : uint8_t { never, always, maybe };

  Linear start_of(size_t piece) const { return cases_.linear(pieces_[piece].from); }
  Linear end_of(size_t piece) const { return cases_.linear(pieces_[piece].to); }
  uint32_t stride_of(size_t piece) const {
    return pieces_[piece].is_run() ? elements_[pieces_[piece].element].stride : 1;
  }
  bool is_plain_run(size_t piece) const;
  /// Where the offset lies in its element, if that is known.
  std::optional<uint32_t> phase_in(size_t piece, const Linear& offset) const;

  /// The piece that the byte lies in.
  size_t locate(const Linear& offset);
  /// Each returns the first piece after the cut.
  size_t cut_before(const Linear& offset) { return cut(locate(offset), offset); }
  size_t cut_after(size_t first, const Linear& offset);
  size_t cut(size_t piece, const Linear& offset);
  void split(size_t piece, const Linear& offset);
  /// Replaces the element that starts there by its values.
  void spell_out(size_t piece, const Linear& start);
  Value pick(const Member& member);
  /// Unfolds a block that an element has owned, which has at least so many bytes.
  void measure(uint32_t object, const Term& least);
  void blur(size_t piece);
  void coalesce(const Linear& from, const Linear& to);

  std::optional<Value> load_from_run(size_t piece, const Access& access);
  bool store_weakly(const Access& access, const Value& value);
  Value composed(size_t first, size_t end, uint32_t size);
  void put(size_t first, size_t end, Pieces content);
  Match match(size_t piece, const Search& search, const Linear& position);
  void learn_nonzero(size_t& piece, const Linear& from, const Linear& to, uint32_t unit);
  Segment any_bytes(const Term& from, const Term& to) const;

  Cases& cases_;
  Numbers& numbers_;
  Elements& elements_;
  const Precision& precision_;
  const bool tracks_initialisation_;
  const uint32_t word_;
  Pieces pieces_;
  bool changed_ = false;
};

}  // namespace cairn::analysis
