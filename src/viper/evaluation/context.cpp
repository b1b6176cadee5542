#include "viper/evaluation/context.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cairn::viper {

Store store_of(const Member& member, TermSpan arguments) {
  Store store;
  for (size_t i = 0; i < arguments.size(); ++i) store[member.parameters[i]->number] = arguments[i];
  return store;
}

Demand demand_to_read(const Context& context, const Node& location) {
  const Blame blame{context.frames_wand ? "wand.not.wellformed" : context.blame.id, context.blame.place};
  return {context.mode(), {blame, "insufficient.permission", &location}};
}

bool asks_for_amounts(const Node& expression) {
  const auto asks = [](const Node& node) { return node.kind == Kind::perm || node.kind == Kind::forperm; };
  return find_node(expression, asks) != nullptr;
}

bool needs_check_at_use(const Nodes& clauses) {
  return std::ranges::any_of(clauses,
                             [](const Node* clause) { return is_two_sided(*clause) || asks_for_amounts(*clause); });
}

void give_up_at(const Node& node, std::string_view use) {
  throw GiveUp(fmt::format("line {} needs {}, which is not supported", node.place.diagnose("", "").line, use));
}

}  // namespace cairn::viper
