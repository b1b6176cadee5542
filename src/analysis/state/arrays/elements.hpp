// What all elements of a stretch of an array have in common (after Cousot, Cousot and Logozzo, POPL 2011). The elements
// are independent of each other, and what one of them owns is its own.
#pragma once

#include <deque>
#include <functional>

#include "analysis/numeric/range.hpp"
#include "analysis/state/value.hpp"
#include "support/interner.hpp"

namespace cairn::analysis {

/// An open part with one port, and where in its root the pointer leads.
struct OwnedPart {
  uint32_t part = 0;
  int64_t offset = 0;
};

/// One of some integers, one of some fixed addresses, or the only pointer to one of some parts.
struct Member {
  uint32_t offset = 0;
  uint32_t size = 0;
  std::optional<Range> integers;
  std::vector<Value> addresses;
  std::vector<OwnedPart> parts;
  bool is_environment = false;  ///< The parts are strings that cannot be lost.

  bool can_be_lost() const { return !parts.empty() && !is_environment; }
};

struct Element {
  uint32_t stride = 1;
  std::vector<Member> members;  ///< in order; the other bytes may hold anything
};

/// Neighbours of one sort are always merged, and segments of different sorts are never joined.
enum class ElementSort : uint8_t { zero, nonzero, data, owner };

class Elements {
 public:
  /// All bytes are 0.
  static constexpr ElementId kZero{0};

  /// Brings a set of open parts into a form of which there are finitely many, and which includes them.
  using Abstract = std::function<void(std::vector<uint32_t>&)>;
  /// Moves a range's bounds to some of finitely many.
  using Round = std::function<Range(const Range&)>;

  explicit Elements(Abstract abstract);

  const Element& operator[](ElementId id) const { return elements_[id.index]; }
  ElementId add(Element element);
  /// An integer of so many bytes.
  ElementId of_integers(uint32_t size, const Range& range);

  ElementSort sort_of(ElementId id) const;
  bool can_be_lost(ElementId id) const { return std::ranges::any_of((*this)[id].members, &Member::can_be_lost); }
  /// What two elements must share to be joined.
  void append_class(ElementId id, Words& key) const;

  /// It is `a` if that includes `b`. Their strides are equal, unless one is zero. Nothing if one owns a part where the
  /// other has no member.
  std::optional<ElementId> join(ElementId a, ElementId b, const Round& round = {});

 private:
  std::optional<Member> join(const Member& a, const Member& b, const Round& round) const;

  void abstract(std::vector<OwnedPart>& parts) const;

  Abstract abstract_;
  Interner numbers_;
  std::deque<Element> elements_;
};

}  // namespace cairn::analysis
