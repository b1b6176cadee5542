#include "viper/check/dependencies.hpp"

#include <algorithm>

namespace cairn::viper {

Dependencies::Dependencies(const Program& program) : called_by_axioms_(program.members.size()) {
  Graph calls(program.members.size());
  Graph uses(program.members.size());
  for (const Member& member : program.members) {
    for (const Node* part : member.parts()) {
      walk(*part, [&](const Node& node) {
        if (node.kind == Kind::call || node.kind == Kind::invoke) {
          calls[member.number].push_back(node.member->number);
          uses[member.number].push_back(node.member->number);
        }
        if (node.kind == Kind::unfolding) uses[member.number].push_back(node[0][0].member->number);
        return true;
      });
    }
  }
  for (const Domain& domain : program.domains) {
    for (const Node* axiom : domain.axioms) {
      walk(*axiom, [&](const Node& node) {
        if (node.kind == Kind::call) called_by_axioms_[node.member->number] = true;
        return true;
      });
    }
  }
  calls_ = strongly_connected_components(calls);
  uses_ = strongly_connected_components(uses);
  groups_.resize(program.members.size());
  for (const Member& member : program.members) {
    if (member.sort == Member::Sort::function || member.sort == Member::Sort::predicate) {
      groups_[uses_.number[member.number]].push_back(&member);
    }
  }
  std::erase_if(groups_, [](const Members& group) { return group.empty(); });
  for (Members& group : groups_) {
    std::ranges::sort(group, {},
                      [&](const Member* member) { return std::pair(calls_.number[member->number], member->number); });
  }
}

}  // namespace cairn::viper
