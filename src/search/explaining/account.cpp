#include "search/explaining/account.hpp"

#include <fmt/core.h>

#include <set>

#include "machine/referee.hpp"
#include "search/explaining/story.hpp"
#include "search/runs/rerun.hpp"
#include "search/threads/schedule.hpp"
#include "support/diagnostic.hpp"

namespace cairn::search {

using machine::Executable;
using machine::Finding;
using machine::Interpreter;

namespace {

constexpr uint64_t kNoBlock = UINT64_MAX;

Finding claim_of(Violation violation) {
  switch (violation) {
    case Violation::valid_deref: return Finding::bad_access;
    case Violation::valid_free: return Finding::bad_free;
    case Violation::valid_memtrack: return Finding::lost_block;
    case Violation::valid_call: return Finding::bad_call;
    case Violation::valid_memcleanup: return Finding::remaining_block;
    case Violation::unreach_call: return Finding::error_call;
    case Violation::valid_init: return Finding::uninitialised_use;
    case Violation::no_overflow: return Finding::overflow;
    case Violation::no_data_race: return Finding::race;
    default: return Finding::anything;
  }
}

/// The first block that is lost, and was allocated at none of these places; or kNone.
uint32_t newly_lost(const Interpreter& machine, const std::set<program::Place>& known) {
  for (const uint32_t block : machine.lost_blocks()) {
    if (!known.contains(machine.memory()[block].created)) return block;
  }
  return kNone;
}

/// A lost block stays lost, so bisection finds the step that loses it. `machine` has not got there, and does by `end`.
void run_to_loss(Interpreter& machine, uint64_t end, const std::set<program::Place>& known, Budget& budget) {
  while (machine.steps() + 1 < end) {
    Interpreter ahead = machine;
    const uint64_t middle = (machine.steps() + end) / 2;
    ahead.run(middle, budget);
    budget.tick(4 * ahead.memory().size());
    if (newly_lost(ahead, known) == kNone) {
      machine = std::move(ahead);
    } else {
      end = middle;
    }
  }
  machine.run(end, budget);
}

/// Of the run that the machine has made. `culprit` is a block or kNone.
Failure account_of(Rerun& run, const Interpreter& machine, uint32_t culprit, Budget& budget) {
  const Executable& executable = run.executable();
  Failure failure{
      .overflows = machine.overflows(),
      .inputs = {run.inputs().begin(),
                 run.inputs().begin() + static_cast<ptrdiff_t>(std::min(machine.requests(), run.inputs().size()))},
      .layout = run.layout(),
      .steps = machine.steps(),
      .surroundings = machine.world().surroundings(),
      .dependence = machine.dependence()};
  const uint64_t born = culprit != kNone ? machine.memory()[culprit].born : kNoBlock;
  if (culprit != kNone) {
    failure.created = machine.memory()[culprit].created;
    failure.ended = machine.memory()[culprit].ended;
  }
  Interpreter again = run.before(failure.steps, budget);
  Story story(executable.program, again, born);
  story.follow(failure.steps - 1, budget);
  failure.place = again.own_frame().place;
  for (const Interpreter::Frame* frame = &again.own_frame(); frame-- != again.frames().data();) {
    if (!executable.program.functions[frame->place.function].is_library()) failure.callers.push_back(frame->place);
  }
  failure.path = story.finish();
  if (executable.program.has_threads()) add_schedule(executable, failure, budget);
  return failure;
}

std::string problem_at_end(const program::Program& program, const Interpreter& machine) {
  if (machine.ending() == machine::Ending::error) {
    const std::string& name = instruction_at(program, machine.place()).text;
    return name.starts_with("__assert") ? "an assertion fails" : "'" + name + "' is called";
  }
  if (machine.ending() == machine::Ending::deadlock) return "a deadlock: " + machine.problem();
  const uint32_t callee = machine.library_callee();
  if (callee == kNone || program.functions[callee].name == "free") return machine.problem();
  return fmt::format("in '{}': {}", program.functions[callee].name, machine.problem());
}

bool is_confirmed(Rerun& run, const Failure& failure, Budget& budget) {
  machine::Testimony testimony;
  Interpreter machine = run.before(failure.steps, budget);
  const uint64_t start = machine.steps();
  machine.testify(testimony);
  machine.run(failure.steps - 1, budget);
  const program::Place last = machine.place();
  machine.step();
  return referee_confirms(run.executable().program, run.executable().flow, std::move(testimony),
                          machine.steps() - start, last,
                          failure.waiting.empty() ? claim_of(failure.violation) : Finding::deadlock, budget);
}

}  // namespace

Interpreter machine_after(const Executable& executable, const std::vector<Input>& inputs, machine::Layout layout,
                          uint64_t steps, Budget& budget) {
  Interpreter machine(executable, repeating(inputs), layout);
  machine.run(steps, budget);
  return machine;
}

bool is_confirmed(const Executable& executable, const Failure& failure, Budget& budget) {
  Rerun run(executable, failure.inputs, failure.layout);
  return is_confirmed(run, failure, budget);
}

Failure retrace(const Executable& executable, const std::vector<Input>& inputs, uint64_t steps, Budget& budget) {
  std::vector<Input> taken;
  Interpreter machine(executable, recording(repeating(inputs), taken));
  machine.run(steps, budget);
  Rerun run(executable, taken, machine::Layout::spaced);
  return account_of(run, machine, kNone, budget);
}

std::vector<Failure> failures_of(const Executable& executable, Property property, const Outcome& outcome, size_t most,
                                 Budget& budget, const Excuses& excuses) {
  const program::Program& program = executable.program;
  std::vector<Failure> failures;
  Rerun run(executable, outcome.inputs, outcome.layout, outcome.station);
  const auto add = [&](const Interpreter& machine, uint32_t culprit, Violation violation, std::string problem) {
    Failure failure = account_of(run, machine, culprit, budget);
    failure.violation = violation;
    failure.problem = std::move(problem);
    failure.follows_loss = !failures.empty();
    const bool confirmed = is_confirmed(run, failure, budget);
    if (confirmed) failures.push_back(std::move(failure));
    return confirmed;
  };
  const Interpreter last = run.after(outcome.steps, budget);
  if (outcome.violation == Violation::no_data_race) {
    add(last, last.threads()->race.value_or(machine::Race()).block, outcome.violation, problem_of_race(program, last));
    return failures;
  }
  std::set<program::Place> known;
  for (const auto& [violation, mark] : excuses) {
    if (is_leak(violation)) known.insert(mark);
  }
  if (outcome.violation == Violation::valid_memcleanup) {
    const std::vector<uint32_t> blocks = last.allocated_blocks();
    const auto is_known = [&](uint32_t block) { return known.contains(last.memory()[block].created); };
    add(last, *std::ranges::find_if_not(blocks, is_known), outcome.violation,
        "the program ends with " + counted(blocks.size(), "block") + " still allocated");
    return failures;
  }
  Interpreter machine(executable, repeating(outcome.inputs), outcome.layout);
  if (outcome.violation == Violation::valid_memtrack) {
    if (Interpreter late = run.before(outcome.steps, budget); newly_lost(late, known) == kNone)
      machine = std::move(late);
  }
  while (outcome.violation == Violation::valid_memtrack && failures.size() < most && newly_lost(last, known) != kNone) {
    run_to_loss(machine, outcome.steps, known, budget);
    const uint32_t block = newly_lost(machine, known);
    const bool is_stream = program.is_library_record(machine.memory()[block].record);
    if (!add(machine, block, outcome.violation,
             is_stream ? "the last pointer to an open stream is lost" : "the last pointer to a block is lost"))
      return failures;
    for (const uint32_t lost : machine.lost_blocks()) known.insert(machine.memory()[lost].created);
  }
  const Violation at_end = violation_at_end(last, program, property);
  if (at_end != Violation::none && failures.size() < most)
    add(last, last.culprit(), at_end, problem_at_end(program, last));
  return failures;
}

}  // namespace cairn::search
