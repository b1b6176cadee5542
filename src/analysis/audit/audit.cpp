#include "analysis/audit/audit.hpp"

#include <algorithm>
#include <map>

#include "analysis/audit/containment.hpp"
#include "program/text.hpp"
#include "search/inputs/random_inputs.hpp"

namespace cairn::analysis {

namespace {

constexpr uint64_t kLongestAuditedRun = 20000;
constexpr uint64_t kAuditedInputs = 24;
constexpr uint64_t kMostAuditedBlocks = 100;
constexpr uint64_t kMostUndecided = 10;
constexpr uint64_t kMostChecksOfARun = 60;
/// The later rounds of a loop are much like each other, so only every so many of them are looked at.
constexpr unsigned kRoundsAllAudited = 6;
constexpr unsigned kAuditedRoundsApart = 13;

/// A run through the library's own frames has taken other branches there than the proof has.
bool is_comparable(const machine::Interpreter& machine, const Subject& subject) {
  const program::Program& program = subject.program;
  return subject.flow.loop_at(machine.place()) != kNone &&
         std::ranges::none_of(machine.frames(),
                              [&](const auto& frame) {
                                return frame.place.function != program.start &&
                                       program.functions[frame.place.function].is_library();
                              }) &&
         machine.frames().size() > 1;
}

}  // namespace

Audit audit(const Subject& subject, Exploration& proof, unsigned runs, Budget& budget) {
  std::map<program::Place, std::vector<State>> invariants;
  for (State& state : proof.explorer.states_at(Point::loop)) invariants[state.place()].push_back(std::move(state));
  search::RandomInputs random(subject.program);
  Audit result;
  for (unsigned run = 0; run < runs && result.undecided < kMostUndecided; ++run) {
    bool has_chosen = false;
    machine::Interpreter machine(subject.executable,
                                 [&, chooser = random.next(kAuditedInputs)](const machine::Request& request) {
                                   has_chosen = true;
                                   return chooser(request);
                                 });
    std::map<program::Place, unsigned> rounds;
    const uint64_t most_checks = result.checked + result.undecided + kMostChecksOfARun;
    const uint64_t most_blocks = machine.memory().blocks_made() + kMostAuditedBlocks;
    while (machine.steps() < kLongestAuditedRun && result.undecided < kMostUndecided &&
           result.checked + result.undecided < most_checks && machine.memory().blocks_made() < most_blocks &&
           machine.step()) {
      budget.tick(machine.take_effort());
      if (!is_comparable(machine, subject)) continue;
      const unsigned round = rounds[machine.place()]++;
      if (round >= kRoundsAllAudited && round % kAuditedRoundsApart != 0) continue;
      Truth found = Truth::no;
      for (const State& state : invariants[machine.place()]) {
        if (found == Truth::yes || !is_at_same_place(state, machine, subject.program)) continue;
        if (const Truth one = contains(state, machine, subject, *proof.domain, budget); one != Truth::no) found = one;
      }
      ++(found == Truth::maybe ? result.undecided : result.checked);
      if (found != Truth::no) continue;
      const program::Loop& loop = subject.flow.loops()[subject.flow.loop_at(machine.place())];
      result.breach = to_text(subject.program, loop.position) +
                      ": a run leaves the invariant of this loop, in its round " + std::to_string(round + 1) +
                      ". That is a defect of Cairn; please report it";
      return result;
    }
    if (!has_chosen) break;
  }
  return result;
}

}  // namespace cairn::analysis
