#include "search/runs/rerun.hpp"

namespace cairn::search {

using machine::Interpreter;

Interpreter Rerun::from_station() const {
  if (!station_) return {executable_, repeating(inputs_), layout_};
  Interpreter machine = *station_;
  machine.take_inputs_from(repeating(std::span(inputs_).subspan(std::min(machine.requests(), inputs_.size()))));
  return machine;
}

Interpreter Rerun::before(uint64_t end, Budget& budget) {
  // A testimony cannot begin in the midst of threads.
  const uint64_t start = executable_.program.has_threads() ? 0 : end - std::min(end, kStretch);
  if (station_ && station_->steps() > start) station_.reset();
  Interpreter machine = from_station();
  if (machine.steps() < start) {
    machine.run(start, budget);
    station_ = std::make_shared<const Interpreter>(machine);
  }
  return machine;
}

Interpreter Rerun::after(uint64_t steps, Budget& budget) {
  Interpreter machine = before(steps, budget);
  machine.run(steps, budget);
  return machine;
}

}  // namespace cairn::search
