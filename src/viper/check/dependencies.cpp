#include "viper/check/dependencies.hpp"

#include <algorithm>

namespace cairn::viper {

void Dependencies::add_callees(const Node& node, std::vector<uint32_t>& callees) {
  walk(node, [&](const Node& part) {
    if (part.kind == Kind::call || part.kind == Kind::invoke) callees.push_back(part.member->number);
    if (part.kind == Kind::unfolding) callees.push_back(part[0][0].member->number);
    return true;
  });
}

Dependencies::Dependencies(const Program& program) {
  Graph calls(program.members.size());
  for (const Member& member : program.members) {
    for (const Node* part : member.parts()) add_callees(*part, calls[member.number]);
  }
  calls_ = strongly_connected_components(calls);
  groups_.resize(program.members.size());
  for (const Member& member : program.members) {
    if (member.sort == Member::Sort::function || member.sort == Member::Sort::predicate) {
      groups_[calls_.number[member.number]].push_back(&member);
    }
  }
  std::erase_if(groups_, [](const auto& group) { return group.empty(); });
}

}  // namespace cairn::viper
