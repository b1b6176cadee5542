// Chooses the arguments of one call among the structures that a caller holds.
#pragma once

#include "contracts/sampling/trial.hpp"

namespace cairn::contracts {

struct CallPlan {
  uint32_t signature = 0;
  std::vector<Argument> arguments;
  std::vector<uint32_t> cells;  ///< of the world's snapshot, for each argument; or kNone

  size_t structs() const {
    return std::ranges::count_if(arguments, [](const Argument& one) {
      return one.placement > Placement::null && one.placement != Placement::fresh;
    });
  }
  bool has(Oddity oddity) const { return std::ranges::count(arguments, oddity, &Argument::oddity) > 0; }
  bool has(Placement placement) const { return std::ranges::count(arguments, placement, &Argument::placement) > 0; }
};

/// While `shapes` is empty, all structs are separate. With `is_probing`, arguments may be null or out of the usual
/// range. Nothing if the world lacks a struct that the call needs; `missing` then is its type.
std::optional<CallPlan> plan_call(const World& world, const Library& library, const Shapes& shapes, uint32_t signature,
                                  bool is_probing, Arguments& arguments, Dice& dice, uint32_t& missing);

}  // namespace cairn::contracts
