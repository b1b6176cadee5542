#include "solver/profile/automaton.hpp"

#include "automata/search.hpp"
#include "solver/profile/profiles.hpp"

namespace cairn::solver::profile {

namespace {
constexpr size_t kMostCallsOnTheRight = 40;
}

bool applies(const Definitions& definitions, const Formula& left, const Formula& right) {
  return !Features::of(definitions, left).any() && !Features::of(definitions, right).any() &&
         right.calls.size() <= kMostCallsOnTheRight;
}

std::optional<Derivation> find_unread_unfolding(const Definitions& definitions, const Formula& left,
                                                const Formula& right, Budget& budget) {
  Profiles profiles(definitions, right, budget);
  return automata::find_unfolding(definitions, left, {&profiles}, automata::Witness::any, budget);
}

}  // namespace cairn::solver::profile
