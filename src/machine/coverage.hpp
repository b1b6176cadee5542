// What a run has passed, for a search that is guided by it.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "support/ids.hpp"

namespace cairn::machine {

/// Instructions are known by their numbers in the whole program.
class Coverage {
 public:
  struct Site {
    std::array<uint32_t, 2> visits{};  ///< of a branch, by outcome
    /// Of a comparison: the operands that came nearest to each other without being equal, and the last ones.
    uint64_t distance = UINT64_MAX;
    std::array<int64_t, 2> nearest{};
    std::array<int64_t, 2> last{};
    bool touched = false;
  };

  explicit Coverage(size_t instructions, bool with_operands = true)
      : sites_(instructions), with_operands_(with_operands) {}

  /// If not, a run need not report its comparisons.
  bool wants_operands() const { return with_operands_; }

  [[gnu::always_inline]] void branch(uint32_t site, bool taken) { ++touch(site).visits[taken ? 1 : 0]; }
  void compare(uint32_t site, int64_t a, int64_t b) {
    Site& known = touch(site);
    known.last = {a, b};
    const uint64_t distance = static_cast<uint64_t>(std::max(a, b)) - static_cast<uint64_t>(std::min(a, b));
    if (distance == 0 || distance > known.distance) return;
    known.distance = distance;
    known.nearest = {a, b};
  }

  /// Two texts first differ at this position. Each longer match counts as coming nearer.
  void mismatch(uint32_t site, uint64_t position, uint8_t a, uint8_t b) {
    Site& known = touch(site);
    const uint64_t distance = (UINT64_MAX >> 1U) >> std::min<uint64_t>(position, 62);
    known.last = {a, b};
    if (distance > known.distance) return;
    known.distance = distance;
    known.nearest = {a, b};
  }

  const std::vector<uint32_t>& touched() const { return touched_; }
  const Site& operator[](uint32_t site) const { return sites_[site]; }
  void clear() {
    for (const uint32_t site : touched_) sites_[site] = {};
    touched_.clear();
  }

 private:
  [[gnu::always_inline]] Site& touch(uint32_t site) {
    if (!sites_[site].touched) add(site);
    return sites_[site];
  }
  [[gnu::noinline]] void add(uint32_t site) {
    touched_.push_back(site);
    sites_[site].touched = true;
  }

  std::vector<Site> sites_;
  std::vector<uint32_t> touched_;
  bool with_operands_;
};

}  // namespace cairn::machine
