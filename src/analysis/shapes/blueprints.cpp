#include "analysis/shapes/blueprints.hpp"

#include "analysis/state/join.hpp"
#include "analysis/state/skeleton.hpp"

namespace cairn::analysis {

uint32_t Blueprints::add(std::vector<Object> objects, const Numbers& numbers) {
  constexpr unsigned kDelay = 2;
  State state{.objects = std::move(objects), .numbers = numbers};
  simplify(state);
  project(state, subject_, false);
  for (uint32_t symbol = 0; symbol < state.numbers.symbol_count(); ++symbol) state.numbers.provenance({symbol}) = {};
  Words key;
  append_skeleton(state, subject_, shapes_, precision_, Detail::shape, key);
  const uint32_t number = skeletons_.intern(key);
  if (number == blueprints_.size()) {
    blueprints_.push_back({std::move(state)});
  } else if (Blueprint& known = blueprints_[number];
             absorb(known.state, std::move(state), subject_, shapes_, known.age, kDelay, budget_) &&
             std::exchange(known.was_used, false)) {
    ++shapes_.revisions.made;
  }
  return number;
}

void Blueprints::build(uint32_t blueprint, State& state, uint32_t object) {
  blueprints_[blueprint].was_used = true;
  ++shapes_.revisions.uses;
  State model = blueprints_[blueprint].state;
  move_numbers(model, state.numbers);
  const uint32_t shift = count(state.objects) - 1;
  State::for_values(model, [&](Value& value) {
    if (value.is_pointer()) value.id = value.id == 0 ? object : value.id + shift;
  });
  state.objects[object] = std::move(model.objects[0]);
  std::move(model.objects.begin() + 1, model.objects.end(), std::back_inserter(state.objects));
}

}  // namespace cairn::analysis
