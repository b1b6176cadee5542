// Which members refer to which.
#pragma once

#include "support/graph.hpp"
#include "viper/syntax/ast.hpp"

namespace cairn::viper {

class Dependencies {
 public:
  explicit Dependencies(const Program& program);

  /// Whether a chain of calls leads from each of the two to the other.
  bool recursive_together(const Member& a, const Member& b) const {
    return calls_.cyclic[a.number] && calls_.number[a.number] == calls_.number[b.number];
  }
  bool recursive(const Member& member) const { return calls_.cyclic[member.number]; }
  /// The functions and predicates in groups. A group comes after those that it refers to.
  const std::vector<std::vector<const Member*>>& groups() const { return groups_; }
  /// The members that a node calls, with those called in the predicates that it unfolds.
  static void add_callees(const Node& node, std::vector<uint32_t>& callees);

 private:
  Components calls_;
  std::vector<std::vector<const Member*>> groups_;
};

}  // namespace cairn::viper
