#include "analysis/runs.hpp"

#include "program/text.hpp"
#include "support/diagnostic.hpp"

namespace cairn::analysis {

using program::Ending;
using program::Interpreter;
using program::Op;

namespace {

constexpr uint64_t kReplaySteps = 50000;
constexpr uint64_t kShorteningSteps = 100000;
constexpr const char* kMemtrack = "valid-memtrack";

std::vector<int64_t> values_of(const std::vector<Input>& inputs) {
  std::vector<int64_t> values;
  values.reserve(inputs.size());
  for (const Input& input : inputs) values.push_back(input.value);
  return values;
}

}  // namespace

program::Chooser RandomInputs::next() {
  return [this, salt = random_()](const program::Request& request) -> int64_t {
    constexpr std::array<unsigned, 8> kSixteenths = {2, 8, 8, 8, 11, 12, 13, 14};
    const uint64_t lean = ((request.place.function * 0x10001ULL + request.place.pc + 1) * (salt | 1U)) >> 58U;
    const uint64_t dice = random_();
    if (dice % 16 >= kSixteenths[lean % 8]) return 0;
    const std::vector<int64_t>& literals = subject_.literals();
    const uint64_t pick = dice >> 8U;
    switch ((dice >> 4U) % 8) {
      case 0:
      case 1:
        return static_cast<int64_t>(literals[(pick / 4) % literals.size()] +
                                    std::array<uint64_t, 4>{0, 0, 1, UINT64_MAX}[pick % 4]);
      case 2: return static_cast<int64_t>(pick % 64) - 16;
      default: return static_cast<int64_t>(pick % 8) + 1;
    }
  };
}

program::Chooser scripted(std::vector<int64_t> values) {
  return [values = std::move(values), next = size_t{0}](const program::Request&) mutable {
    return next < values.size() ? values[next++] : 0;
  };
}

program::Chooser recording(const program::Chooser& chooser, std::vector<Input>& inputs) {
  return [&](const program::Request& request) {
    inputs.push_back({request, std::clamp(chooser(request), request.lowest, request.highest)});
    return inputs.back().value;
  };
}

Interpreter machine_after(const Subject& subject, const std::vector<Input>& inputs, uint64_t steps) {
  Interpreter machine(subject.program, subject.flow, scripted(values_of(inputs)));
  for (uint64_t step = 0; step < steps; ++step) machine.step();
  return machine;
}

std::string obstacle_of(const Subject& subject, const Interpreter& machine) {
  return to_text(subject.program, instruction_at(subject.program, machine.place()).position) + ": " + machine.problem();
}

Failure retrace(const Subject& subject, const std::vector<Input>& inputs, uint64_t steps) {
  Failure failure{.steps = steps};
  const program::Chooser script = scripted(values_of(inputs));
  Interpreter machine(subject.program, subject.flow, recording(script, failure.inputs));
  for (uint64_t step = 0; step < steps; ++step) {
    failure.place = machine.place();
    if (step + 1 == steps) {
      for (auto frame = machine.frames().rbegin() + 1; frame != machine.frames().rend(); ++frame)
        failure.callers.push_back(frame->place);
    }
    const program::Instruction& instruction = instruction_at(subject.program, failure.place);
    machine.step();
    if (instruction.op != Op::call && instruction.text != program::kCondition) continue;
    program::Place next = machine.place();
    for (int jumps = 0; jumps < 4 && instruction_at(subject.program, next).op == Op::jump; ++jumps)
      next.pc = instruction_at(subject.program, next).target;
    failure.path.push_back({failure.place, next});
  }
  return failure;
}

Runs::Outcome Runs::run(const program::Chooser& chooser, uint64_t max_steps) {
  Outcome outcome;
  Interpreter machine(subject_.program, subject_.flow, recording(chooser, outcome.inputs));
  budget_.tick(20 + machine.memory().size());
  for (bool running = true; running && outcome.steps < max_steps; ++outcome.steps) {
    budget_.tick(machine.take_effort());
    running = machine.step();
  }
  const Ending ending = machine.ending();
  const bool ended = is_finished(ending);
  meets_error_ = meets_error_ || ending == Ending::error;
  if (property_ == Property::memsafety) {
    if (ending == Ending::invalid_deref) outcome.violation = "valid-deref";
    if (ending == Ending::invalid_free) outcome.violation = "valid-free";
    if (!subject_.program.garbage_collected && !machine.lost_blocks().empty()) outcome.violation = kMemtrack;
  }
  if (property_ == Property::memcleanup && ended && !machine.allocated_blocks().empty())
    outcome.violation = "valid-memcleanup";
  if (property_ == Property::unreach_call && ending == Ending::error) outcome.violation = "unreach-call";
  if (!outcome.violation.empty()) return outcome;
  if (ending > Ending::error && !misbehaves_) {
    misbehaves_ = is_memory_fault(ending);
    if (misbehaves_ || obstacle_.empty()) obstacle_ = obstacle_of(subject_, machine);
  }
  // A block whose address is hidden may be lost without the run's showing it.
  bool hidden = false;
  for (uint32_t block = 0; block < machine.memory().size(); ++block) hidden = hidden || machine.memory()[block].escaped;
  exhausted_ = exhausted_ ||
               ((ended || ending == Ending::cut) && outcome.inputs.empty() && !hidden && !machine.met_stale_address());
  return outcome;
}

std::optional<Failure> Runs::replay(std::vector<int64_t> inputs) {
  const uint64_t steps = kReplaySteps + 100 * inputs.size();
  Outcome outcome = run(scripted(std::move(inputs)), steps);
  if (outcome.violation.empty()) return std::nullopt;
  return describe(shortened(std::move(outcome)));
}

std::optional<Failure> Runs::test(uint64_t steps) {
  bool takes_input = false;
  for (const uint64_t end = budget_.steps() + steps; budget_.steps() < end && !exhausted_;) {
    Outcome outcome = takes_input ? run(random_.next(), steps / 4) : run(scripted({}), steps);
    if (!outcome.violation.empty()) return describe(shortened(std::move(outcome)));
    if (outcome.inputs.empty()) break;
    takes_input = true;
  }
  return std::nullopt;
}

Runs::Outcome Runs::shortened(Outcome outcome) {
  const uint64_t end = budget_.steps() + kShorteningSteps;
  const auto improves = [&](std::vector<int64_t> values, bool strictly) {
    Outcome other = run(scripted(std::move(values)), outcome.steps);
    const bool better =
        other.violation == outcome.violation && other.inputs.size() + (strictly ? 1 : 0) <= outcome.inputs.size();
    if (better) outcome = std::move(other);
    return better;
  };
  for (auto length = static_cast<ptrdiff_t>(outcome.inputs.size()); length > 0;
       length = length > 4 ? length / 2 : length - 1) {
    for (ptrdiff_t start = 0; start + length <= std::ssize(outcome.inputs) && budget_.steps() < end;) {
      std::vector<int64_t> values = values_of(outcome.inputs);
      values.erase(values.begin() + start, values.begin() + start + length);
      if (!improves(std::move(values), true)) start += length > 4 ? length : 1;
    }
  }
  for (size_t i = 0; i < outcome.inputs.size() && budget_.steps() < end; ++i) {
    std::vector<int64_t> values = values_of(outcome.inputs);
    if (values[i] != 0 && std::exchange(values[i], 1) != 1) improves(std::move(values), false);
  }
  return outcome;
}

Failure Runs::describe(Outcome outcome) {
  if (outcome.violation == kMemtrack) {
    // A lost block stays lost, so bisection finds the step that lost the first.
    for (uint64_t sound = 0; sound + 1 < outcome.steps;) {
      const uint64_t middle = (sound + outcome.steps) / 2;
      budget_.tick(middle);
      (machine_after(subject_, outcome.inputs, middle).lost_blocks().empty() ? sound : outcome.steps) = middle;
    }
  }
  Failure failure = retrace(subject_, outcome.inputs, outcome.steps);
  const Interpreter machine = machine_after(subject_, outcome.inputs, outcome.steps);
  failure.violation = outcome.violation;
  failure.problem = machine.problem();
  uint32_t culprit = machine.culprit();
  if (outcome.violation == kMemtrack) {
    culprit = machine.lost_blocks()[0];
    failure.problem = "the last pointer to a block is lost";
  } else if (property_ == Property::memcleanup) {
    culprit = machine.allocated_blocks()[0];
    failure.problem =
        "the program ends with " + counted(machine.allocated_blocks().size(), "block") + " still allocated";
  } else if (property_ == Property::unreach_call) {
    const std::string& name = instruction_at(subject_.program, failure.place).text;
    failure.problem = name == "__assert_fail" ? "an assertion fails" : "'" + name + "' is called";
  }
  if (culprit != kNone) {
    failure.created = machine.memory()[culprit].created;
    failure.ended = machine.memory()[culprit].ended;
  }
  return failure;
}

}  // namespace cairn::analysis
