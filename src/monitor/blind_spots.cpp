#include "monitor/blind_spots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace cairn::monitor {

namespace {

/// Follows which variables get their values from the known ones. A call whose cells are reached gives values to all its
/// arguments, which is assumed of a recursive call while its predicate is looked at.
class Reach {
 public:
  explicit Reach(const Definitions& definitions) : definitions_(definitions) {}

  bool covers(const Formula& body, const std::vector<bool>& parameters) {
    std::vector<bool> known(body.variables.size());
    known[kNil] = true;
    std::copy(parameters.begin(), parameters.end(), known.begin() + 1);
    std::vector<Call> calls = body.calls;
    for (size_t waiting = SIZE_MAX; calls.size() < waiting;) {
      spread(body, known);
      waiting = calls.size();
      std::erase_if(calls, [&](const Call& call) { return follow(call, known); });
    }
    return calls.empty() &&
           std::ranges::all_of(body.cells, [&](const PointsTo& cell) -> bool { return known[cell.source]; });
  }

 private:
  static void spread(const Formula& body, std::vector<bool>& known) {
    for (bool grows = true; std::exchange(grows, false);) {
      const auto lead = [&](Var from, Var to) {
        if (known[from] && !known[to]) known[to] = grows = true;
      };
      for (const PointsTo& cell : body.cells) {
        for (const Var value : cell.values) lead(cell.source, value);
      }
      for (const auto& [left, right] : body.equal) lead(left, right), lead(right, left);
      for (const FieldAddress& field : body.addresses) lead(field.base, field.address), lead(field.address, field.base);
    }
  }

  bool follow(const Call& call, std::vector<bool>& known) {
    std::vector<bool> parameters;
    for (const Var argument : call.arguments) parameters.push_back(known[argument]);
    const auto [entry, is_new] = verdicts_.try_emplace({call.predicate, parameters}, true);
    if (is_new) {
      entry->second = std::ranges::all_of(definitions_.predicates[call.predicate].rules,
                                          [&](const Formula& rule) { return covers(rule, parameters); });
    }
    for (const Var argument : call.arguments) known[argument] = known[argument] || entry->second;
    return entry->second;
  }

  const Definitions& definitions_;
  std::map<std::pair<PredicateId, std::vector<bool>>, bool> verdicts_;
};

/// As the links of an intrusive list are, which a formula describes with the struct around them.
bool is_embedded_in_described_cell(Registry& registry, const Typing& typing, uintptr_t address) {
  const uintptr_t cell = registry.cell_around(address);
  if (cell == 0) return false;
  const TypeView& view = typing.views[registry.find(cell)->value];
  return view.record.valid() && std::ranges::any_of(view.fields, [&](const Slot* field) {
           return field->first_bit == (address - cell) * 8 && field->name.find('.') != std::string::npos;
         });
}

}  // namespace

std::optional<std::string> pointer_out_of_sight(Registry& registry, const Typing& typing, const Captured& captured,
                                                const match::Mismatch& mismatch) {
  using Kind = match::Mismatch::Kind;
  for (const auto& [slot, address, value] : captured.strays) {
    // A pointer without a declared struct mostly leads to data, so it counts only if matching has stumbled over it.
    const bool may_be_followed = slot->target != kNone
                                     ? typing.views[slot->target].record.valid()
                                     : (mismatch.kind == Kind::not_allocated && mismatch.found == value) ||
                                           (mismatch.kind == Kind::too_few_cells && slot->kind == Slot::Kind::pointer);
    if (may_be_followed && typing.examined.contains(slot) &&
        !is_embedded_in_described_cell(registry, typing, address) && registry.may_hide(address, slot->target))
      return fmt::format("'{}' is {:#x}, where the monitor cannot see whether there is a struct", slot->name, address);
  }
  return std::nullopt;
}

bool leads_to_its_cells(const Definitions& definitions, const Formula& formula) {
  return Reach(definitions).covers(formula, std::vector(formula.free_count, true));
}

}  // namespace cairn::monitor
