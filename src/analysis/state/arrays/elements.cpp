#include "analysis/state/arrays/elements.hpp"

#include <map>

#include "support/budget.hpp"

namespace cairn::analysis {

namespace {

constexpr size_t kMostAddresses = 12;

void append_number(Words& words, int64_t number) {
  words.insert(words.end(), {static_cast<uint32_t>(number), static_cast<uint32_t>(number >> 32U)});
}

bool is_all_zero(const Element& element) {
  uint32_t covered = 0;
  for (const Member& member : element.members)
    covered += member.integers == Range::of(0) && member.addresses.empty() && member.parts.empty() ? member.size : 0;
  return covered == element.stride;
}

}  // namespace

Elements::Elements(Abstract abstract) : abstract_(std::move(abstract)) {
  numbers_.intern({});
  elements_.push_back({1, {{0, 1, Range::of(0)}}});
}

void Elements::abstract(std::vector<OwnedPart>& parts) const {
  std::map<int64_t, std::vector<uint32_t>> by_offset;
  for (const OwnedPart& owned : std::exchange(parts, {})) by_offset[owned.offset].push_back(owned.part);
  if (by_offset.size() > kMostAddresses)
    throw GiveUp("the pointers of an array lead to ever more places of their blocks");
  for (auto& [offset, group] : by_offset) {
    abstract_(group);
    for (const uint32_t part : group) parts.push_back({part, offset});
  }
}

ElementId Elements::add(Element element) {
  if (is_all_zero(element)) return kZero;
  Words words{element.stride};
  for (Member& member : element.members) {
    if (!member.parts.empty()) abstract(member.parts);
    words.insert(words.end(),
                 {member.offset, member.size, member.integers ? 1U : 0U, count(member.addresses), count(member.parts)});
    const Range range = member.integers.value_or(Range());
    for (const int64_t number : {range.low, range.high, range.hole.value_or(range.low)}) append_number(words, number);
    for (const Value& address : member.addresses) {
      words.push_back(address.id);
      append_number(words, address.number());
    }
    for (const OwnedPart& owned : member.parts) {
      words.push_back(owned.part);
      append_number(words, owned.offset);
    }
    words.push_back(member.is_environment ? 1 : 0);
  }
  const uint32_t number = numbers_.intern(words);
  if (number == elements_.size()) elements_.push_back(std::move(element));
  return {number};
}

ElementId Elements::of_integers(uint32_t size, const Range& range) { return add({size, {{0, size, range}}}); }

ElementSort Elements::sort_of(ElementId id) const {
  const Element& element = (*this)[id];
  if (id == kZero) return ElementSort::zero;
  if (std::ranges::any_of(element.members, [](const Member& member) { return !member.parts.empty(); }))
    return ElementSort::owner;
  const bool is_scalar = element.members.size() == 1 && element.members[0].size == element.stride;
  return is_scalar && !(element.members[0].integers && element.members[0].integers->contains(0)) ? ElementSort::nonzero
                                                                                                 : ElementSort::data;
}

void Elements::append_class(ElementId id, Words& key) const {
  key.push_back((*this)[id].stride << 2U | static_cast<uint32_t>(sort_of(id)));
  for (const Member& member : (*this)[id].members) {
    if (!member.parts.empty()) key.push_back(member.offset << 1U | (member.is_environment ? 1U : 0U));
  }
}

std::optional<Member> Elements::join(const Member& a, const Member& b, const Round& round) const {
  if (!a.parts.empty() && !b.parts.empty() && a.is_environment != b.is_environment) return std::nullopt;
  Member result = a.parts.empty() && !b.parts.empty() ? b : a;
  result.integers = a.integers;
  result.addresses = a.addresses;
  if (b.integers && !(a.integers && a.integers->covers(*b.integers))) {
    result.integers = a.integers ? hull(*a.integers, *b.integers) : b.integers;
    if (a.integers && round) result.integers = meet(round(*result.integers), Range::all(8 * a.size));
  }
  for (const Value& address : b.addresses) {
    if (std::ranges::count(result.addresses, address) == 0) result.addresses.push_back(address);
  }
  std::ranges::sort(result.addresses, {}, [](const Value& address) { return std::pair(address.id, address.number()); });
  // Any integer stands for an address too, since nothing that can be lost lies behind it.
  if (result.addresses.size() > kMostAddresses) result.integers = Range::all(8 * a.size);
  if (result.integers == Range::all(8 * a.size)) result.addresses.clear();
  result.parts.insert(result.parts.end(), b.parts.begin(), b.parts.end());
  return result;
}

std::optional<ElementId> Elements::join(ElementId a, ElementId b, const Round& round) {
  if (a == b) return a;
  const auto at = [&](ElementId id, const Member& place) -> std::optional<Member> {
    if (id == kZero) return Member{place.offset, place.size, Range::of(0)};
    for (const Member& member : (*this)[id].members) {
      if (member.offset == place.offset && member.size == place.size) return member;
    }
    return std::nullopt;
  };
  const Element& model = (*this)[a == kZero ? b : a];
  if (a != kZero && b != kZero && (*this)[b].stride != model.stride) return std::nullopt;
  for (const ElementId id : {a, b}) {
    const auto is_alone = [&](const Member& member) {
      return member.can_be_lost() && !(at(a, member) && at(b, member));
    };
    if (std::ranges::any_of((*this)[id].members, is_alone)) return std::nullopt;
  }
  Element result{model.stride};
  for (const Member& place : model.members) {
    const std::optional<Member> first = at(a, place);
    const std::optional<Member> second = at(b, place);
    if (!first || !second) continue;
    std::optional<Member> both = join(*first, *second, round);
    if (!both) return std::nullopt;
    result.members.push_back(std::move(*both));
  }
  return add(std::move(result));
}

}  // namespace cairn::analysis
