#include "search/threads/schedule.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

namespace cairn::search {

using machine::Interpreter;
using program::Op;
using program::Sync;

namespace {

/// The innermost place that the source has, or none.
program::Place place_in_source(const program::Program& program, const std::vector<Interpreter::Frame>& frames) {
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    if (instruction_at(program, frame->place).position.file != kNone) return frame->place;
  }
  return {};
}

class Timekeeper {
 public:
  Timekeeper(const machine::Executable& executable, const Failure& failure)
      : program_(executable.program), machine_(executable, repeating(failure.inputs), failure.layout) {}

  std::vector<Turn> follow(uint64_t steps, Budget& budget) {
    turns_.push_back({.function = program_.entry});
    while (machine_.steps() < steps && machine_.ending() == machine::Ending::running) {
      machine_.is_deciding() ? decide() : step();
      budget.tick(machine_.take_effort());
    }
    return std::move(turns_);
  }

  const Interpreter& machine() const { return machine_; }

 private:
  const machine::Threads& threads() const { return *machine_.threads(); }

  /// Under SV-COMP's rules the return from `main` begins a section, which is no atomic operation of the program's.
  bool is_leaving_main() const {
    const auto [function, pc] = machine_.place();
    const std::vector<program::Instruction>& code = program_.functions[function].code;
    return function == program_.entry && is_sync(code[pc], Sync::begin) &&
           (code[pc + 1].op == Op::ret || code[pc + 1].op == Op::release);
  }

  void step() {
    const program::Instruction& instruction = instruction_at(program_, machine_.place());
    const bool is_own = machine_.library_callee() == kNone;
    Turn& turn = turns_.back();
    if (const program::Place place = place_in_source(program_, machine_.frames());
        place.function != kNone && acts(instruction.op)) {
      if (turn.first.function == kNone) turn.first = place;
      turn.last = place;
    }
    if (is_own && is_sync(instruction, Sync::begin)) ++calls_[{turn.thread, kNone}];
    if (const uint32_t callee = machine_.library_callee();
        instruction.op == Op::thread && !is_sync(instruction, Sync::slot))
      turn.landmark = {callee, calls_[{turn.thread, callee}], threads().is_fine};
    if (is_own && instruction.op == Op::input) turn.landmark.is_recent = false;
    machine_.step();
    if (is_own && instruction.op == Op::call && machine_.library_callee() != kNone) {
      ++calls_[{turn.thread, machine_.library_callee()}];
      asleep_.erase(turn.thread);
    }
    if (is_sync(instruction, Sync::enlist)) asleep_.insert(turn.thread);
  }

  void decide() {
    Turn turn = turns_.back();
    const program::Instruction& next = instruction_at(program_, machine_.place());
    const machine::Threads::Options options = machine_.options();
    const auto ready = std::span(options.threads).first(options.first_spurious);
    turn.end = threads().running().status == machine::Thread::Status::ended ? Turn::End::ends
               : std::ranges::count(ready, turn.thread) == 0                ? Turn::End::waits
                                                                            : Turn::End::is_interrupted;
    if (const program::Place place = place_in_source(program_, machine_.frames()); place.function != kNone)
      turn.last = place;
    turn.callee = machine_.library_callee();
    turn.spot = turn.end == Turn::End::ends || is_sync(next, Sync::end) ? Turn::Spot::end
                : next.op == Op::exit || is_leaving_main()              ? Turn::Spot::exit
                : turn.callee != kNone       ? (asleep_.contains(turn.thread) ? Turn::Spot::sleep : Turn::Spot::call)
                : is_sync(next, Sync::begin) ? Turn::Spot::atomic
                                             : Turn::Spot::other;
    turn.count = calls_[{turn.thread, turn.callee}] + (turn.spot == Turn::Spot::atomic ? 1 : 0);
    turns_.back().landmark.is_recent = false;
    const bool goes_on = machine_.step();
    const uint32_t chosen = threads().current;
    const bool is_spurious = goes_on && std::ranges::count(ready, chosen) == 0;
    if (goes_on && chosen == turn.thread && !is_spurious && turn.end != Turn::End::waits) return;
    turns_.back() = turn;
    if (!goes_on) return;
    turns_.push_back({.thread = chosen,
                      .function = chosen == 0 ? program_.entry : threads().running().function,
                      .wakes_spuriously = is_spurious});
  }

  const program::Program& program_;
  Interpreter machine_;
  std::vector<Turn> turns_;
  /// By thread and function of the library. Atomic operations count under kNone.
  std::map<std::pair<uint32_t, uint32_t>, uint64_t> calls_;
  std::set<uint32_t> asleep_;  ///< the threads that have enlisted in the call that they are in
};

std::string name_of_bytes(const program::Program& program, const Interpreter& machine, const machine::Race& race) {
  const machine::Block& block = machine.memory()[race.block];
  if (race.is_by_rule) return race.second.by_library ? "a stream" : "one of a run of adjacent bit-fields";
  const std::string variable = block.storage == machine::Storage::local ? instruction_at(program, block.created).text
                               : block.storage == machine::Storage::global
                                   ? program.globals[race.block - program.functions.size()].name
                                   : "";
  std::string whole = variable.empty() ? "a block" : "'" + variable + "'";
  if (block.record == kNone || program.records[block.record].size == 0) return whole;
  const program::Record& record = program.records[block.record];
  for (const program::Record::Field& field : record.fields) {
    if (race.offset % record.size - field.offset < field.size && !field.member.empty() &&
        !field.member.starts_with("__"))
      return fmt::format("the field '{}' of {}", field.member, whole);
  }
  return whole;
}

}  // namespace

void add_schedule(const machine::Executable& executable, Failure& failure, Budget& budget) {
  Timekeeper keeper(executable, failure);
  failure.schedule = keeper.follow(failure.steps, budget);
  const machine::Threads& threads = *keeper.machine().threads();
  failure.race = threads.race;
  failure.thread = threads.current;
  for (uint32_t number = 0; keeper.machine().ending() == machine::Ending::deadlock && number < count(threads.all);
       ++number) {
    const machine::Thread& thread = threads.all[number];
    if (thread.status != machine::Thread::Status::running) continue;
    failure.waiting.push_back(
        {place_in_source(executable.program, number == threads.current ? keeper.machine().frames() : thread.frames),
         thread.wanted             ? "waits for a lock"
         : thread.awaited != kNone ? fmt::format("waits for the end of thread {}", thread.awaited)
                                   : "waits to be woken",
         number});
  }
  if (!failure.waiting.empty() && failure.waiting[0].place.function != kNone) {
    failure.place = failure.waiting[0].place;
    failure.thread = failure.waiting[0].thread;
    failure.callers.clear();
  }
  if (threads.all.size() == 1) failure.schedule.clear();
}

std::string problem_of_race(const program::Program& program, const Interpreter& machine) {
  const machine::Race& race = machine.threads()->race.value();  // NOLINT(bugprone-unchecked-optional-access): given
  return fmt::format("a data race: thread {} {} {}, which thread {} has {} with nothing to order the two",
                     race.second.thread,
                     race.frees           ? "frees"
                     : race.second.writes ? "writes"
                                          : "reads",
                     name_of_bytes(program, machine, race), race.first.thread, race.first.writes ? "written" : "read");
}

}  // namespace cairn::search
