#include "analysis/state/shapes.hpp"

#include <stdexcept>

#include "analysis/state/reach.hpp"

namespace cairn::analysis {

void Shapes::close(State state, bool /*owning*/, std::vector<State>& cases) {
  renumber(state);
  cases.push_back(std::move(state));
}

const forest::Signature& Shapes::signature(uint32_t /*part*/) const {
  throw std::logic_error("a part where nothing is folded");
}

uint32_t Shapes::take_out(State& state, uint32_t part) {
  const uint32_t root = state.add({});
  place(state, part, {root});
  return root;
}

void Shapes::abstract_owned(std::vector<uint32_t>& parts) {
  std::ranges::sort(parts);
  parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
}

void Shapes::place(State& state, uint32_t part, Ports ports, Term length, Storage storage) const {
  for (unsigned port = 1; port < ports.size(); ++port) {
    if (forest::has(signature(part).inside, port)) state.objects[ports[port]] = {Form::inner};
  }
  const uint32_t root = ports[0];
  state.objects[root] = {
      .form = Form::part, .storage = storage, .extent = length, .part = part, .ports = std::move(ports)};
}

}  // namespace cairn::analysis
