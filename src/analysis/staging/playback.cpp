#include "analysis/staging/playback.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace cairn::analysis {

namespace {

constexpr uint64_t kMostStills = 160;
constexpr uint64_t kFewestStills = 4;
constexpr uint64_t kMostBlocksInAllStills = 300'000;
constexpr size_t kMostEventsOfLine = 8;

/// One pass over the run. It keeps the stills before `first_left_out`, and those from `first_kept_again` on.
class Player {
 public:
  struct Plan {
    uint64_t first_left_out = 0;
    uint64_t first_kept_again = UINT64_MAX;
    bool with_memory = false;
    program::Place cycle_head;
    std::vector<int64_t> cycle_state;
  };

  Player(const StagedProgram& staged, const machine::Executable& executable, const Failure& failure, Plan plan)
      : staged_(staged),
        program_(staged.program),
        flow_(executable.flow),
        failure_(failure),
        plan_(std::move(plan)),
        machine_(
            executable, [this](const machine::Request& request) { return next_input(request); }, failure.layout),
        view_(program_, machine_) {
    is_temporal() ? play_moments() : play_lines();
  }
  Player(const Player&) = delete;

  /// For a second pass, now that the length and the end of the run are known.
  Plan plan_with(bool memory) const {
    const uint64_t affordable = memory ? kMostBlocksInAllStills / machine_.memory().size() : kMostStills;
    const uint64_t most = std::clamp(affordable, kFewestStills, kMostStills);
    Plan plan{most / 4, total_ - std::min(total_, most - most / 4), memory};
    if (failure_.violation == Violation::termination && !failure_.forever && failure_.waiting.empty()) {
      plan.cycle_head = machine_.place();
      plan.cycle_state = machine_.fingerprint();
    }
    return plan;
  }

  std::vector<Still> take_stills() { return std::move(stills_); }

 private:
  bool is_temporal() const { return !failure_.moments.empty(); }
  uint32_t running_thread() const { return machine_.threads() != nullptr ? machine_.threads()->current : 0; }
  const program::Instruction& next_instruction() const { return instruction_at(program_, machine_.place()); }

  void play_lines() {
    std::tuple<uint32_t, uint32_t, size_t> line{kNone, 0, 0};
    program::Position last;
    for (uint64_t step = 0; step < failure_.steps; ++step) {
      if (machine_.is_deciding()) {
        const uint32_t thread = running_thread();
        machine_.step();
        if (running_thread() != thread) line = {kNone, 0, 0};
        continue;
      }
      if (machine_.place() == plan_.cycle_head && machine_.fingerprint() == plan_.cycle_state) {
        plan_.cycle_head = {};
        cycle_is_next_ = true;
      }
      if (flow_.loop_at(machine_.place()) != kNone) line = {kNone, 0, 0};
      const program::Instruction& instruction = next_instruction();
      const program::Position position = instruction.position;
      const std::tuple here{position.file, position.line, machine_.frames().size()};
      if (position.file != kNone && position.line > 0) {
        last = position;
        if (acts(instruction.op) && instruction.op != program::Op::observe && std::exchange(line, here) != here)
          open_still(position);
      }
      advance();
    }
    open_still(failure_.waiting.empty() ? last : instruction_at(program_, failure_.place).position, faulty_blocks());
    if (recording_) stills_.back().thread = failure_.thread;
    if (recording_) stills_.back().function = program_.functions[failure_.place.function].name;
    if (recording_ && stills_.size() > 1) stills_.back().depth = stills_[stills_.size() - 2].depth;
  }

  void play_moments() {
    const bool ends = failure_.moments.back().place.function == kNone;
    const size_t before_end = failure_.moments.size() - (ends ? 1 : 0);
    bool begun = false;
    for (uint64_t step = 0; step < failure_.steps && (ends || total_ < before_end); ++step) {
      const program::Instruction& instruction = next_instruction();
      if (instruction.op == program::Op::observe && instruction.role == program::Role::beginning) {
        begun = true;
      } else if (begun && total_ < before_end && machine_.place() == failure_.moments[total_].place) {
        cycle_is_next_ = total_ == failure_.first_repeated;
        open_still(instruction.position);
      }
      advance();
    }
    if (ends) open_still({});
  }

  std::vector<uint32_t> faulty_blocks() const {
    if (failure_.violation == Violation::valid_memtrack) return machine_.lost_blocks();
    if (failure_.violation == Violation::valid_memcleanup) return machine_.allocated_blocks();
    if (failure_.violation == Violation::no_data_race && failure_.race) return {failure_.race->block};
    return machine_.culprit() == kNone ? std::vector<uint32_t>() : std::vector{machine_.culprit()};
  }

  /// The marked cell and, once the function has returned, its arguments.
  MemoryView::NamedWords ghosts() const {
    MemoryView::NamedWords words;
    for (const machine::Interpreter::Frame& frame : machine_.frames()) {
      if (!is_temporal() || frame.place.function != staged_.observer) continue;
      for (const uint32_t reg : staged_.marked.registers) words.emplace_back("@node", machine_.register_of(frame, reg));
      for (uint32_t reg = 0; &frame == &machine_.frames().back() && reg < program_.functions[staged_.entry].parameters;
           ++reg)
        words.emplace_back(staged_.parameters[reg], machine_.register_of(frame, reg));
    }
    return words;
  }

  void open_still(program::Position position, const std::vector<uint32_t>& faults = {}) {
    const uint64_t number = total_++;
    const bool begins_cycle = std::exchange(cycle_is_next_, false);
    recording_ = number < plan_.first_left_out || number >= plan_.first_kept_again || begins_cycle;
    if (!recording_) return;
    const auto calls = std::ranges::count_if(machine_.frames(), [&](const machine::Interpreter::Frame& frame) {
      return program_.functions[frame.place.function].position.file != kNone;
    });
    stills_.push_back({.number = number,
                       .position = position,
                       .function = program_.functions[machine_.own_frame().place.function].name,
                       .thread = running_thread(),
                       .depth = static_cast<uint32_t>(std::max<ptrdiff_t>(calls, 1) - 1),
                       .begins_cycle = begins_cycle,
                       .memory = plan_.with_memory ? view_.picture(faults, ghosts()) : MemoryPicture()});
  }

  void note(std::string event) {
    std::vector<std::string>& events = stills_.back().events;
    if (events.size() <= kMostEventsOfLine)
      events.push_back(events.size() < kMostEventsOfLine ? std::move(event) : "…");
  }

  int64_t next_input(const machine::Request& request) {
    const int64_t value = inputs_taken_ < failure_.inputs.size() ? failure_.inputs[inputs_taken_].value : 0;
    ++inputs_taken_;
    const std::string& source = request.callee != kNone ? program_.functions[request.callee].name
                                                        : instruction_at(program_, request.place).text;
    if (!recording_) return value;
    if (request.choice == program::Choice::garbage) note(fmt::format("uninitialised memory holds {}", value));
    if (request.choice == program::Choice::value) note(fmt::format("{} gives {}", source, value));
    if (request.choice == program::Choice::byte)
      note(value < 0 ? "the input ends" : fmt::format("{} reads the byte {}", source, value));
    if (request.usual() == 1 && value == 0) note(source + " fails");
    return value;
  }

  void advance() {
    const program::Instruction& instruction = next_instruction();
    const bool frees = recording_ && instruction.op == program::Op::free && instruction.operands[0].is_register();
    const machine::Word freed =
        frees ? machine_.register_of(machine_.frames().back(), instruction.operands[0].index) : machine::Word();
    if (!machine_.step() || !recording_) return;
    if (freed.is_pointer()) note("frees " + view_.name_of(freed.block));
    if (instruction.op == program::Op::allocate)
      note("allocates " + view_.name_of(machine_.register_of(machine_.frames().back(), instruction.result).block));
    if (instruction.op == program::Op::call && machine_.library_callee() == kNone)
      note("calls " + program_.functions[machine_.place().function].name);
  }

  const StagedProgram& staged_;
  const program::Program& program_;
  const program::Flow& flow_;
  const Failure& failure_;
  Plan plan_;
  machine::Interpreter machine_;
  MemoryView view_;
  std::vector<Still> stills_;
  uint64_t total_ = 0;
  size_t inputs_taken_ = 0;
  bool recording_ = false;  ///< whether the last still is that of the line which is running
  bool cycle_is_next_ = false;
};

}  // namespace

std::vector<Still> play_back(const StagedProgram& staged, const Failure& failure, bool with_memory) {
  const program::Flow flow(staged.program);
  const machine::Executable executable(staged.program, flow);
  Player::Plan plan = Player(staged, executable, failure, {}).plan_with(with_memory);
  return Player(staged, executable, failure, std::move(plan)).take_stills();
}

}  // namespace cairn::analysis
