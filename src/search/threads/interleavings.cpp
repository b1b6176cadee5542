#include "search/threads/interleavings.hpp"

#include <bit>

namespace cairn::search {

using machine::Ending;
using program::Choice;

namespace {

constexpr uint64_t kMostValuesOfInput = 32;
/// An input with more values gets these, as far as it can have them.
constexpr std::array<int64_t, 4> kSampleValues = {1, 2, 3, -1};
constexpr size_t kMostTurnings = size_t{1} << 21U;
constexpr size_t kMostStates = size_t{1} << 22U;
constexpr size_t kMostDecisionsInRun = 4000;
constexpr size_t kMostRequestsInRun = 20000;
constexpr uint64_t kStepsAtOnce = 1U << 12U;
/// In the unit of Memory::weight().
constexpr size_t kMostWeightOfStations = size_t{24} << 20U;
/// Among the values of a run, these stand for the answers to a `liberty`, which a faulty run is not asked for.
constexpr int64_t kLibertyLeft = INT64_MIN;
constexpr int64_t kLibertyTaken = INT64_MIN + 1;

std::pair<uint64_t, uint64_t> digest_of(const std::vector<int64_t>& print) {
  uint64_t first = print.size();
  uint64_t second = 0;
  for (const int64_t number : print) {
    first = std::rotl((first ^ static_cast<uint64_t>(number)) * 0x9E3779B97F4A7C15U, 29) + 1;
    second = std::rotl((second + static_cast<uint64_t>(number) + 1) * 0xD6E8FEB86659FD93U, 37) ^ first;
  }
  return {first, second};
}

}  // namespace

void Interleavings::restart() {
  pending_ = {{0, {Turning()}}};
  planned_ = 1;
  states_.clear();
  steps_.clear();
}

void Interleavings::doubt(std::string reason) {
  if (std::exchange(is_hopeful_, false)) shortfall_ = std::move(reason);
}

void Interleavings::begin() {
  const auto cheapest = pending_.begin();
  const unsigned cost = cheapest->first;
  Turning turning = std::move(cheapest->second.front());
  cheapest->second.pop_front();
  if (cheapest->second.empty()) pending_.erase(cheapest);
  --planned_;
  auto values = std::make_shared<Values>();
  if (turning.values) {
    values->assign(turning.values->begin(), turning.values->begin() + static_cast<ptrdiff_t>(turning.length));
    values->push_back(turning.value);
  }
  const size_t given = values->size();
  Run& run = run_.emplace(Run{turning.station ? *turning.station : machine::Interpreter(trials_.executable, Chooser()),
                              std::move(values), given, std::move(turning), cost});
  trials_.budget.tick(60 + 4 * run.machine.memory().size() + given / 8);
  run.machine.take_inputs_from([this, &run](const Request& request) { return answer(run, request); });
  coverage_.clear();
  run.machine.offer_liberties();
  run.machine.report_to(&coverage_);
}

int64_t Interleavings::answer(Run& run, const Request& request) {
  const size_t position = run.machine.requests() - 1;
  const program::Instruction& asker = instruction_at(trials_.executable.program, request.place);
  const bool is_attempt = is_sync(asker, program::Sync::attempt) || is_sync(asker, program::Sync::seize);
  const int64_t base =
      request.choice == Choice::variant && (asker.op == program::Op::liberty || is_attempt) ? kLibertyLeft : 0;
  if (position < run.given) return (*run.values)[position] - base;
  const int64_t usual = request.choice == Choice::preemption ? (is_fine_ ? 1 : 0) : request.usual();
  run.values->push_back(base + usual);
  if (request.choice == Choice::garbage || request.choice == Choice::preemption) return usual;
  const auto plan = [&](int64_t value) {
    if (value == usual || value < request.lowest || value > request.highest) return;
    if (planned_ >= kMostTurnings) return doubt("");
    const bool is_spurious = request.choice == Choice::schedule ? std::cmp_greater_equal(value, run.first_spurious)
                                                                : asker.role == program::Role::fleeting || is_attempt;
    // Faults that need no failure are the ones to show first.
    const bool is_rare = is_spurious || request.choice == Choice::allocation || request.choice == Choice::success;
    pending_[run.cost + (is_rare ? 2 : 1)].push_back(
        {run.values, position, base + value, run.last.station, run.last.state, is_spurious || run.last.is_spurious});
    ++planned_;
    trials_.budget.tick(2);
  };
  const uint64_t others = static_cast<uint64_t>(request.highest) - static_cast<uint64_t>(request.lowest);
  if (others >= kMostValuesOfInput) {
    doubt("");
    std::ranges::for_each(kSampleValues, plan);
  } else {
    for (uint64_t step = 0; step <= others; ++step) plan(request.lowest + static_cast<int64_t>(step));
  }
  return usual;
}

bool Interleavings::pass_decision(Run& run) {
  machine::Interpreter& machine = run.machine;
  if (machine.requests() >= run.given) {
    const std::vector<int64_t> print = machine.fingerprint();
    trials_.budget.tick(20 + print.size() / 4 + machine.memory().size());
    const auto [state, is_new] = states_.try_emplace(digest_of(print), count(states_));
    if (trials_.property == Property::termination) {
      steps_.resize(states_.size());
      if (run.last.state != kNone && !run.last.is_spurious) steps_[run.last.state].push_back(state->second);
    }
    if (!is_new) return false;
    if (++run.decisions > kMostDecisionsInRun || states_.size() > kMostStates) {
      doubt("");
      return false;
    }
    run.last.state = state->second;
    run.last.is_spurious = false;
    const machine::Threads::Options options = machine.options();
    run.first_spurious = options.first_spurious;
    const size_t weight = machine.memory().weight() + 256 * machine.threads()->all.size();
    if (options.threads.size() > 1 && *weight_ + weight <= kMostWeightOfStations) {
      trials_.budget.tick(4 * machine.memory().size() + weight / 256);
      *weight_ += weight;
      run.last.station = {new machine::Interpreter(machine), [total = weight_, weight](machine::Interpreter* kept) {
                            *total -= weight;
                            delete kept;
                          }};
    }
  }
  const bool goes_on = machine.step();
  run.first_spurious = SIZE_MAX;
  return goes_on;
}

std::optional<Outcome> Interleavings::finish(const Run& run) {
  const machine::Interpreter& machine = run.machine;
  const machine::Threads& threads = *machine.threads();
  Values values = *run.values;
  std::erase(values, kLibertyLeft);
  // A fault of a run that has taken a liberty spoils the proof, and shows nothing.
  std::optional<Trials> aside;
  if (std::ranges::count(values, kLibertyTaken) > 0)
    aside.emplace(trials_.executable, trials_.property, trials_.budget);
  Trials& judge = aside ? *aside : trials_;
  if (!aside) trials_.note_coverage(coverage_);
  if (machine.ending() == Ending::error) trials_.note_error();
  const bool is_faulty = judge.judge(machine, {}, machine::Layout::spaced).violation != Violation::none;
  if (aside && (is_faulty || judge.misbehaves()))
    doubt(
        "a run has a fault if the library or the machine does all that C allows, as when a weak exchange or an attempt "
        "to lock fails");
  const bool is_excused =
      machine.ending() == Ending::undefined && trials_.executable.program.semantics.assumes_defined_arithmetic();
  if (is_faulty || judge.misbehaves() || (machine.ending() > Ending::error && !is_excused)) doubt("");
  const std::string reason = threads.library_races ? "a race within one call of the library, or one copy of a struct"
                             : threads.doubt != nullptr ? threads.doubt
                                                        : trials_.dependence_of(machine);
  if (!reason.empty()) doubt("the runs that were made have no fault, but they depend on " + reason);
  // The end of the program sees the blocks of the other threads as a racing access would.
  const bool sees_others =
      trials_.property == Property::memcleanup && is_finished(machine.ending()) && !threads.is_alone();
  if ((threads.race || sees_others) && !std::exchange(is_fine_, true)) restart();
  if (!is_faulty || aside) return std::nullopt;
  return trials_.run(scripted(std::move(values)), machine::Layout::spaced, machine.steps());
}

void Interleavings::check_for_cycles() {
  trials_.budget.tick(4 * steps_.size());
  if (std::ranges::count(strongly_connected_components(steps_).cyclic, true) > 0)
    doubt("no schedule deadlocks, but on some a thread goes round a loop for ever, as it does if it spins or polls");
}

std::optional<Outcome> Interleavings::advance(uint64_t steps) {
  Budget& budget = trials_.budget;
  for (const uint64_t end = budget.steps() + steps; budget.steps() < end && !is_idle();) {
    if (!run_) begin();
    Run& run = run_.value();  // NOLINT(bugprone-unchecked-optional-access): begun
    machine::Interpreter& machine = run.machine;
    bool goes_on = machine.run(machine.steps() + kStepsAtOnce, budget, true);
    if (goes_on && machine.is_deciding()) goes_on = pass_decision(run);
    if (goes_on && machine.requests() < kMostRequestsInRun) continue;
    if (goes_on) doubt("");
    std::optional<Outcome> outcome = finish(run);
    run_.reset();
    if (is_complete() && trials_.property == Property::termination) check_for_cycles();
    if (outcome) return outcome;
  }
  return std::nullopt;
}

}  // namespace cairn::search
