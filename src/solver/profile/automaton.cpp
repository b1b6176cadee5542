#include "solver/profile/automaton.hpp"

#include "automata/search.hpp"
#include "solver/profile/profiles.hpp"

namespace cairn::solver::profile {

namespace {
constexpr size_t kMostCallsOnTheRight = 40;
}

bool applies(const Definitions& definitions, const Formula& left, const Formula& right) {
  const auto plain = [&](const Formula& side) {
    const Features features = Features::of(definitions, side);
    return !features.arithmetic && !features.single_fields && !features.field_addresses;
  };
  return plain(left) && plain(right) && right.calls.size() <= kMostCallsOnTheRight;
}

std::optional<Derivation> find_unread_unfolding(const Definitions& definitions, const Formula& left,
                                                const Formula& right, Budget& budget) {
  Profiles profiles(definitions, right, budget);
  return automata::find_unfolding(definitions, left, {&profiles}, automata::Witness::any, budget);
}

}  // namespace cairn::solver::profile
