// Which members refer to which.
#pragma once

#include "support/graph.hpp"
#include "viper/syntax/ast.hpp"

namespace cairn::viper {

class Dependencies {
 public:
  using Members = std::vector<const Member*>;

  explicit Dependencies(const Program& program);

  /// Whether a chain of calls leads from each of the two to the other.
  bool recursive_together(const Member& a, const Member& b) const {
    return calls_.cyclic[a.number] && calls_.number[a.number] == calls_.number[b.number];
  }
  bool recursive(const Member& member) const { return calls_.cyclic[member.number]; }
  /// The same, where the chains may also pass through predicates that are unfolded.
  bool in_one_group(const Member& a, const Member& b) const { return uses_.number[a.number] == uses_.number[b.number]; }
  /// The functions and predicates. A group comes after those that it uses, and in it a callee before its callers.
  const std::vector<Members>& groups() const { return groups_; }
  bool called_by_axioms(const Member& member) const { return called_by_axioms_[member.number]; }

 private:
  Components calls_;
  Components uses_;
  std::vector<Members> groups_;
  std::vector<bool> called_by_axioms_;
};

}  // namespace cairn::viper
