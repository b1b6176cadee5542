#include "search/runs/trial.hpp"

#include "program/text.hpp"
#include "search/threads/schedule.hpp"
#include "support/graph.hpp"

namespace cairn::search {

using machine::Ending;
using machine::Interpreter;

Violation violation_at_end(const Interpreter& machine, const program::Program& program, Property property) {
  const auto only = [&](Property asked, Violation violation) {
    return property == asked ? violation : Violation::none;
  };
  switch (machine.ending()) {
    case Ending::invalid_deref: return only(Property::memsafety, Violation::valid_deref);
    case Ending::invalid_free: return only(Property::memsafety, Violation::valid_free);
    case Ending::invalid_call:
      return program.semantics.rules == program::Rules::c ? only(Property::memsafety, Violation::valid_call)
                                                          : Violation::none;
    case Ending::uninitialised: return only(Property::initialised, Violation::valid_init);
    case Ending::overflow: return only(Property::no_overflow, Violation::no_overflow);
    case Ending::deadlock: return only(Property::termination, Violation::termination);
    case Ending::error: return only(Property::unreach_call, Violation::unreach_call);
    default: return Violation::none;
  }
}

std::string obstacle_of(const program::Program& program, const Interpreter& machine) {
  const uint32_t callee = machine.library_callee();
  return describe_problem(program, machine.own_frame().place, callee, machine.problem());
}

Trials::Trials(const machine::Executable& runnable, Property question, Budget& shared, Excuses known)
    : executable(runnable),
      property(question),
      budget(shared),
      excuses(std::move(known)),
      coverage_(runnable.size()),
      outcomes_seen_(runnable.size()) {}

Outcome Trials::run(Chooser chooser, machine::Layout layout, uint64_t max_steps) {
  std::vector<Input> inputs;
  std::optional<Interpreter>& machine = machines_[static_cast<size_t>(layout)];
  if (!machine) machine.emplace(executable, Chooser(), layout);
  coverage_.clear();
  machine->restart(recording(std::move(chooser), inputs));
  machine->report_to(&coverage_);
  machine->run(max_steps, budget);
  note_coverage(coverage_);
  return judge(*machine, std::move(inputs), layout);
}

void Trials::note_coverage(const machine::Coverage& coverage) {
  for (const uint32_t site : coverage.touched())
    outcomes_seen_[site] |= (coverage[site].visits[0] > 0 ? 1U : 0U) | (coverage[site].visits[1] > 0 ? 2U : 0U);
  budget.tick(coverage.touched().size() / 4);
}

Outcome Trials::judge(const Interpreter& machine, std::vector<Input> inputs, machine::Layout layout) {
  const program::Program& program = executable.program;
  Outcome outcome{violation_at_end(machine, program, property),
                  machine.own_frame().place,
                  std::move(inputs),
                  layout,
                  machine.steps(),
                  machine.ending(),
                  machine.dependence().on_addresses};
  // No other layout is tried then. A push without a lock may find a new cell at the address of the one that it has
  // read, which only a pointer's origin tells from the same cell.
  if (machine.threads() != nullptr && machine.threads()->all.size() > 1) outcome.depends_on_addresses = false;
  meets_error_ = meets_error_ || outcome.ending == Ending::error;
  passes_assumptions_ = passes_assumptions_ || is_finished(outcome.ending);
  budget.tick(machine.memory().size() / 4);
  std::vector<uint32_t> blocks;
  if (property == Property::memsafety && !program.garbage_collected) blocks = machine.lost_blocks();
  if (property == Property::memcleanup && is_finished(outcome.ending)) blocks = machine.allocated_blocks();
  const Violation leak = property == Property::memsafety ? Violation::valid_memtrack : Violation::valid_memcleanup;
  std::erase_if(blocks, [&](uint32_t block) { return excuses.contains({leak, machine.memory()[block].created}); });
  if (!blocks.empty()) {
    outcome.violation = leak;
    outcome.mark = machine.memory()[blocks[0]].created;
  }
  if (const machine::Threads* threads = machine.threads(); threads != nullptr && threads->race)
    judge_race(machine, *threads->race, outcome);
  if (outcome.violation == Violation::none) note_obstacle(machine, outcome);
  if (excuses.contains({outcome.violation, outcome.mark})) outcome.violation = Violation::none;
  return outcome;
}

// Under C's rules a race is undefined behaviour, but the run goes on: a fault that it leads to says more.
void Trials::judge_race(const Interpreter& machine, const machine::Race& race, Outcome& outcome) {
  const program::Program& program = executable.program;
  const bool is_undefined = program.semantics.rules == program::Rules::c;
  if (outcome.violation != Violation::none) return;
  if (property == Property::no_data_race || (property == Property::memsafety && is_undefined)) {
    outcome.violation = Violation::no_data_race;
    outcome.mark = std::max(race.first.place, race.second.place);
    outcome.steps = race.step;
  } else if (is_undefined && !std::exchange(misbehaves_, true)) {
    obstacle_ = describe_problem(program, race.second.place, kNone, problem_of_race(program, machine));
  }
}

std::string Trials::dependence_of(const Interpreter& machine) const {
  const machine::Dependence& dependence = machine.dependence();
  const bool tracks = property == Property::memsafety && !executable.program.garbage_collected;
  const program::Program& program = executable.program;
  return dependence.on_addresses ? "where its blocks lie"
         : dependence.on_magnitude.function != kNone
             ? "more than the sign of what 'strcmp' or one of its kin gives, at " +
                   to_text(program, instruction_at(program, dependence.on_magnitude).position)
         : dependence.on_garbage            ? "uninitialised memory"
         : dependence.on_conversion         ? "a real that does not fit the integer it is converted to"
         : machine.orders().is_incomplete() ? "the order of more operands than Cairn tries"
         : tracks && machine.lost_blocks(true) != machine.lost_blocks()
             ? "a pointer that is kept in pieces or as a number"
             : "";
}

void Trials::note_obstacle(const Interpreter& machine, const Outcome& outcome) {
  if (outcome.ending <= Ending::error || misbehaves_) return;
  const bool counts = outcome.ending != Ending::undefined || !executable.program.semantics.assumes_defined_arithmetic();
  misbehaves_ = outcome.ending != Ending::inconclusive && counts;
  if (!misbehaves_ && (!obstacle_.empty() || !counts)) return;
  obstacle_ = obstacle_of(executable.program, machine);
  if (misbehaves_ && outcome.needs_failed_allocation())
    obstacle_ += ", when an allocation fails (see --malloc-never-fails)";
}

std::vector<bool> Trials::reached() const {
  const program::Program& program = executable.program;
  Graph graph(executable.size());
  std::vector<uint32_t> entries{executable.number_of({program.start, 0})};
  for (uint32_t function = 0; function < count(program.functions); ++function) {
    const uint32_t first = executable.number_of({function, 0});
    if (outcomes_seen_[first] != 0) entries.push_back(first);
    for (uint32_t pc = 0; pc < count(program.functions[function].code); ++pc) {
      const program::Instruction& instruction = program.functions[function].code[pc];
      const unsigned seen = instruction.op == program::Op::branch ? outcomes_seen_[first + pc] : 2U;
      if (!ends_block(instruction.op)) graph[first + pc].push_back(first + pc + 1);
      if (instruction.target != kNone && (seen & 2U) != 0) graph[first + pc].push_back(first + instruction.target);
      if (instruction.otherwise != kNone && (seen & 1U) != 0)
        graph[first + pc].push_back(first + instruction.otherwise);
    }
  }
  return reachable(graph, entries);
}

}  // namespace cairn::search
