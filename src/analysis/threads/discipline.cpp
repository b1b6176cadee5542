#include "analysis/threads/discipline.hpp"

#include <algorithm>

namespace cairn::analysis {

namespace {

bool may_conflict(const AccessKind& a, const AccessKind& b) {
  if (a.to <= b.from || b.to <= a.from || !(a.writes || b.writes) ||
      (a.is_atomic && b.is_atomic && !a.ends && !b.ends) || (a.thread == b.thread && a.thread != kNone))
    return false;
  // At any time a block is shared, or else has one owner, beside whom all are stale.
  if (a.tenure == Tenure::shared ? b.tenure != Tenure::shared : b.tenure == Tenure::shared || a.tenure == b.tenure)
    return false;
  return std::ranges::none_of(a.locks, [&](const auto& lock) {
    const auto same = b.locks.find(lock.first);
    return same != b.locks.end() && (lock.second || same->second);
  });
}

}  // namespace

bool Discipline::note(const BlockType& type, const AccessKind& access) {
  std::map<AccessKind, bool>& known = accesses_[type];
  const auto [own, is_new] = known.try_emplace(access, false);
  if (!is_new) return own->second;
  for (auto& [other, is_contested] : known) {
    if (!may_conflict(access, other)) continue;
    if (access.ends || !other.ends) own->second = true;
    if (other.ends || !access.ends) has_news_ = !std::exchange(is_contested, true) || has_news_;
  }
  return own->second;
}

}  // namespace cairn::analysis
