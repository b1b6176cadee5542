#include "analysis/termination/endless_runs.hpp"

#include "analysis/explore/explorer.hpp"
#include "analysis/safety/ladder.hpp"
#include "analysis/safety/scheduler.hpp"
#include "analysis/shapes/forest_domain.hpp"
#include "analysis/termination/lifting.hpp"

namespace cairn::analysis {

using machine::Interpreter;
using program::Place;

namespace {

constexpr size_t kArrivalsKept = 4;
constexpr uint64_t kTrapSteps = 300000;
constexpr size_t kTrapPrecisions = 5;

/// Raises an alarm if a run on constant input may end, or leave the loop or the call that it starts in.
class Trap : public Monitor {
 public:
  Trap(const program::Program& program, const program::Loop* loop, size_t depth, int64_t input)
      : program_(program), loop_(loop), depth_(depth), input_(input) {}

  std::optional<int64_t> input(const State& state, const program::Instruction& instruction) override {
    // The library makes other use of its inputs in runs than in proofs, so those stay free.
    const bool is_own =
        instruction.choice != program::Choice::order &&
        (!program_.functions[state.place().function].is_library() || instruction.choice == program::Choice::allocation);
    return is_own ? std::optional(input_) : std::nullopt;
  }
  bool follows(const State& state, bool returning) override {
    if (!state.summary.valid() &&
        (state.frames.size() < depth_ ||
         (state.frames.size() == depth_ && (returning || (loop_ != nullptr && !loop_->body[state.place().pc])))))
      escape(state);
    return true;
  }
  bool on_end(State& state, std::vector<State>& /*next*/) override { escape(state); }

 private:
  [[noreturn]] void escape(const State& state) const {
    throw alarm_at(program_, state, Alarm::Kind::doubt, "the run may end");
  }

  const program::Program& program_;
  const program::Loop* loop_;
  size_t depth_;
  int64_t input_;
};

}  // namespace

void EndlessRuns::sample(uint64_t steps) {
  const uint64_t end = budget_.steps() + steps;
  run(search::scripted({}), steps / 16);
  while (budget_.steps() < end) run(random_.next(), steps / 64);
}

void EndlessRuns::run(const machine::Chooser& chooser, uint64_t max_steps) {
  struct Active {
    const program::Loop* loop;
    size_t depth;
    std::map<std::vector<int64_t>, size_t> seen;  ///< with the number of inputs so far
  };
  std::vector<Active> active;
  std::vector<Input> inputs;
  Interpreter machine(subject_.executable, search::recording(chooser, inputs));
  const uint64_t end = budget_.steps() + max_steps;
  budget_.tick(20);
  for (uint64_t steps = 1; budget_.steps() < end && machine.step() && !machine.dependence().on_addresses; ++steps) {
    budget_.tick(machine.take_effort());
    const Place place = machine.place();
    const size_t depth = machine.frames().size();
    while (!active.empty() &&
           (depth < active.back().depth || (depth == active.back().depth && !active.back().loop->body[place.pc])))
      active.pop_back();
    if (place.pc == 0 && subject_.flow.recursive(place.function)) note_arrival(place, {inputs, steps});
    if (subject_.flow.loop_at(place) == kNone) continue;
    const program::Loop* loop = &subject_.flow.loops()[subject_.flow.loop_at(place)];
    if (active.empty() || active.back().loop != loop || active.back().depth != depth) active.push_back({loop, depth});
    if (lassos_.contains(place)) continue;
    if (active.back().seen.size() % 2 == 0) note_arrival(place, {inputs, steps});
    std::vector<int64_t> print = machine.fingerprint();
    budget_.tick(print.size() / 8);
    const auto [earlier, added] = active.back().seen.try_emplace(std::move(print), inputs.size());
    if (added) continue;
    Failure& lasso = lassos_[place] = search::retrace(subject_.executable, inputs, steps, budget_);
    lasso.problem = "this loop returns to a state that it had before, and can go on so for ever";
    lasso.cycle = earlier->second;
  }
}

// The earliest arrivals of different lengths are kept, and the latest one.
void EndlessRuns::note_arrival(Place place, Arrival arrival) {
  std::vector<Arrival>& known = arrivals_[place];
  if (std::ranges::count(known, arrival.steps, &Arrival::steps) > 0) return;
  known.push_back(std::move(arrival));
  std::ranges::sort(known, {}, &Arrival::steps);
  if (known.size() > kArrivalsKept) known.erase(known.end() - 2);
}

bool EndlessRuns::is_trapped(const Arrival& arrival, const program::Loop* loop, int64_t input) {
  State state = lifted(subject_, search::machine_after(subject_.executable, arrival.inputs, machine::Layout::spaced,
                                                       arrival.steps, budget_));
  Trap trap(subject_.program, loop, state.frames.size(), input);
  size_t level = 0;
  const Scheduler::Attempt attempt = [&](uint64_t steps) {
    Precision precision = forest_precisions(subject_)[level - 1];
    precision.overflow = Precision::Overflow::gives_anything;
    precision.splits_all = level > 1;
    ForestDomain domain(subject_, links_, precision, budget_);
    Explorer explorer(subject_, Property::termination, domain, precision, trap, budget_);
    explorer.start(state);
    try {
      return explorer.run(steps) ? Truth::yes : Truth::maybe;
    } catch (const Alarm&) {
      return Truth::no;
    }
  };
  return Scheduler([&] { return level++ < kTrapPrecisions ? attempt : Scheduler::Attempt(); }, {1}, budget_)
      .turn(kTrapSteps);
}

std::optional<Failure> EndlessRuns::find(Place place, bool recursion) {
  std::optional<Failure> failure;
  if (!recursion && lassos_.contains(place)) failure = lassos_.at(place);
  const program::Loop* loop = recursion ? nullptr : &subject_.flow.loops()[subject_.flow.loop_at(place)];
  for (const Arrival& arrival : arrivals_[place]) {
    for (const int64_t input : {1, 0}) {
      if (failure || !is_trapped(arrival, loop, input)) continue;
      failure = search::retrace(subject_.executable, arrival.inputs, arrival.steps, budget_);
      failure->problem =
          recursion ? "this call never returns" : "this loop enters a set of states that it never leaves";
      failure->forever = input;
    }
  }
  if (failure) failure->violation = Violation::termination;
  if (failure && !search::is_confirmed(subject_.executable, *failure, budget_)) failure.reset();
  return failure;
}

}  // namespace cairn::analysis
