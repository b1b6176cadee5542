// Small typed indices into vectors.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace cairn {

/// Stands for "no index" wherever plain integers are indices.
inline constexpr uint32_t kNone = UINT32_MAX;

/// A container's size as an index. The limits on input keep every size below 2^32.
template <class Container>
uint32_t count(const Container& container) {
  return static_cast<uint32_t>(container.size());
}

template <class Tag>
struct Id {
  uint32_t index = kNone;

  bool valid() const { return index != kNone; }
  auto operator<=>(const Id&) const = default;

  template <class State>
  friend State AbslHashValue(State state, Id id) {
    return State::combine(std::move(state), id.index);
  }
};

/// A vector that only ids of one kind can index.
template <class Key, class Value>
class IdVector {
 public:
  /// The ids in order, for a range-based loop.
  struct Ids {
    struct Iterator {
      uint32_t index;
      Key operator*() const { return Key{index}; }
      void operator++() { ++index; }
      bool operator==(const Iterator&) const = default;
    };
    uint32_t size;
    Iterator begin() const { return {0}; }
    Iterator end() const { return {size}; }
  };

  IdVector() = default;
  explicit IdVector(size_t size, const Value& value = Value()) : values_(size, value) {}

  Key add(Value value) {
    values_.push_back(std::move(value));
    return Key{count(values_) - 1};
  }
  decltype(auto) operator[](Key key) { return values_[key.index]; }
  decltype(auto) operator[](Key key) const { return values_[key.index]; }
  Ids ids() const { return {count(values_)}; }
  size_t size() const { return values_.size(); }
  bool empty() const { return values_.empty(); }
  void reserve(size_t size) { values_.reserve(size); }
  auto begin() { return values_.begin(); }
  auto end() { return values_.end(); }
  auto begin() const { return values_.begin(); }
  auto end() const { return values_.end(); }

 private:
  std::vector<Value> values_;
};

}  // namespace cairn
