#include "analysis/endless.hpp"

#include "analysis/forest_domain.hpp"

#include "analysis/safety.hpp"

namespace cairn::analysis {

using program::Interpreter;
using program::Place;
using program::Word;

namespace {

constexpr size_t kArrivalsKept = 4;
constexpr uint64_t kTrapSteps = 300000;
constexpr size_t kTrapPrecisions = 5;

/// The symbolic state that stands for the machine's.
class Lifting {
 public:
  Lifting(const Subject& subject, const Interpreter& machine)
      : program_(subject.program),
        memory_(machine.memory()),
        state_(subject.initial_state()),
        objects_(memory_.size(), kNone) {
    const uint32_t first_global = count(program_.functions);
    for (uint32_t global = 0; global < count(program_.globals); ++global) {
      if (state_.globals[global].is_pointer()) objects_[first_global + global] = state_.globals[global].id;
    }
    for (uint32_t block = first_global + count(program_.globals); block < memory_.size(); ++block)
      objects_[block] = state_.add({});
    for (uint32_t block = 0; block < memory_.size(); ++block) {
      if (objects_[block] != kNone) state_.objects[objects_[block]] = object_of(memory_[block]);
    }
    state_.frames.clear();
    state_.registers.clear();
    for (const Interpreter::Frame& frame : machine.frames()) {
      state_.frames.push_back({frame.place, count(state_.registers), static_cast<uint32_t>(frame.first_local)});
      for (uint32_t reg = 0; reg < count(program_.functions[frame.place.function].registers); ++reg)
        state_.registers.push_back(value_of(machine.register_of(frame, reg)));
    }
    for (const uint32_t block : machine.locals()) state_.locals.push_back(Value::pointer(objects_[block]));
  }

  State take() { return std::move(state_); }

 private:
  /// What is not modelled becomes undefined, which stands for any value.
  Value value_of(Word word) const {
    if (!word.is_pointer()) return word.is_integer() ? Value::of(word.number) : Value();
    return objects_[word.block] != kNone ? Value::pointer(objects_[word.block], word.number)
                                         : Value{Value::Kind::fixed, word.block, word.number};
  }

  Object object_of(const program::Block& block) const {
    if (!block.alive) return {.form = Form::freed, .storage = block.storage, .reusable = true};
    Object cell{.storage = block.storage, .size = static_cast<uint32_t>(block.size), .record = block.record};
    const uint32_t word = program_.pointer_bits / 8;
    const uint32_t end = count(block.bytes);
    for (uint32_t offset = 0; offset < end;) {
      const program::Block::Byte first = block.at(offset);
      const bool pointer = first.block < Word::kOpaque;
      const uint32_t wanted = pointer ? word : offset % 4 == 0 ? 4 : 1;
      uint32_t size = 0;
      uint64_t number = 0;
      for (; size < wanted && offset + size < end && block.at(offset + size).block == first.block &&
             block.at(offset + size).part == (pointer ? size : 0);
           ++size)
        number |= uint64_t{block.at(offset + size).value} << (8 * size);
      if (pointer ? size == word : first.block == Word::kInteger)
        cell.fields.push_back({offset, size, value_of({program::wrapped(number, 8 * size), first.block})});
      offset += std::max(size, 1U);
    }
    if (block.rest == program::Block::Byte{Word::kInteger} && end < cell.size)
      cell.fields.push_back({end, cell.size - end, Value::of(0)});
    return cell;
  }

  const program::Program& program_;
  const program::Memory& memory_;
  State state_;
  std::vector<uint32_t> objects_;
};

}  // namespace

void EndlessRuns::sample(uint64_t steps) {
  const uint64_t end = budget_.steps() + steps;
  run(scripted({}), steps / 16);
  while (budget_.steps() < end) run(random_.next(), steps / 64);
}

void EndlessRuns::run(const program::Chooser& chooser, uint64_t max_steps) {
  struct Active {
    const program::Loop* loop;
    size_t depth;
    std::map<std::vector<int64_t>, size_t> seen;  ///< with the number of inputs so far
  };
  std::vector<Active> active;
  std::vector<Input> inputs;
  Interpreter machine(subject_.program, subject_.flow, [&](const program::Request& request) {
    inputs.push_back({request, std::clamp(chooser(request), request.lowest, request.highest)});
    return inputs.back().value;
  });
  const uint64_t end = budget_.steps() + max_steps;
  budget_.tick(20);
  for (uint64_t steps = 1; budget_.steps() < end && machine.step() && !machine.met_stale_address(); ++steps) {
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
    Failure& lasso = lassos_[place] = retrace(subject_, inputs, steps);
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
  std::vector<int64_t> values;
  values.reserve(arrival.inputs.size());
  for (const Input& earlier : arrival.inputs) values.push_back(earlier.value);
  Interpreter machine(subject_.program, subject_.flow, scripted(std::move(values)));
  for (uint64_t step = 0; step < arrival.steps; ++step) machine.step();
  State state = Lifting(subject_, machine).take();
  state.watched_depth = count(state.frames);
  for (size_t level = 0; level < kTrapPrecisions;) {
    const Precision precision = forest_precisions(subject_)[level];
    ForestDomain domain(subject_, links_, precision, budget_);
    Explorer explorer(subject_, Property::termination, &domain, precision, {.loop = loop, .input = input}, budget_);
    explorer.start(state);
    try {
      bool finished = false;
      budget_.attempt(2 * kTrapSteps, [&] { finished = explorer.run(kTrapSteps); });
      return finished;
    } catch (const Relearned&) {
      continue;
    } catch (const Alarm&) {
      ++level;
    } catch (const BudgetExhausted&) {
      throw;
    } catch (const GiveUp&) {
      break;
    }
  }
  return false;
}

std::optional<Failure> EndlessRuns::find(Place place, bool recursion) {
  std::optional<Failure> failure;
  if (!recursion && lassos_.contains(place)) failure = lassos_.at(place);
  const program::Loop* loop = recursion ? nullptr : &subject_.flow.loops()[subject_.flow.loop_at(place)];
  for (const Arrival& arrival : arrivals_[place]) {
    for (const int64_t input : {1, 0}) {
      if (failure || !is_trapped(arrival, loop, input)) continue;
      failure = retrace(subject_, arrival.inputs, arrival.steps);
      failure->problem =
          recursion ? "this call never returns" : "this loop enters a set of states that it never leaves";
      failure->forever = input;
    }
  }
  if (failure) failure->violation = "termination";
  return failure;
}

}  // namespace cairn::analysis
