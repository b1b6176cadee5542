#include "search/inputs/enumeration.hpp"

#include <set>

#include "program/text.hpp"
#include "search/runs/rerun.hpp"

namespace cairn::search {

using machine::Ending;
using program::Choice;

namespace {

constexpr uint64_t kMostValues = 32;
constexpr size_t kMostPending = 200000;
constexpr size_t kMostInputs = size_t{1} << 21U;
constexpr uint64_t kSlice = 1U << 12U;
constexpr const char* kRunDependsOn = "the program ran without a fault, but the run depends on ";

bool has_many_values(const Request& request) {
  return request.choice != Choice::garbage &&
         static_cast<uint64_t>(request.highest) - static_cast<uint64_t>(request.lowest) >= kMostValues;
}

uint64_t mixed(uint64_t hash, int64_t value) {
  hash = (hash ^ static_cast<uint64_t>(value)) * 0x9E3779B97F4A7C15ULL + 1;
  return hash ^ hash >> 29U;
}

}  // namespace

std::optional<Outcome> Enumeration::advance(uint64_t steps) {
  Budget& budget = trials_.budget;
  for (const uint64_t end = budget.steps() + steps; hopeful_ && (machine_ || !pending_.empty());) {
    if (!machine_) begin();
    const bool goes_on = machine_->run(machine_->steps() + kSlice, budget);
    for (; inputs_seen_ < inputs_.size(); ++inputs_seen_)
      hopeful_ = hopeful_ && inputs_seen_ < kMostInputs && !has_many_values(inputs_[inputs_seen_].request);
    if (goes_on && machine_->steps() >= next_station_) keep_station();
    const bool is_late = budget.steps() >= end;
    if (goes_on && hopeful_ && !is_late) continue;
    Outcome outcome = judge();
    if (!goes_on) check_end();
    if (!goes_on && hopeful_) branch_out();
    if (!goes_on || outcome.violation != Violation::none) {
      machine_.reset();
      ++runs_;
    }
    if (outcome.violation != Violation::none) {
      is_spoilt_ = true;
      for (const auto& station : stations_) {
        if (station && station->steps() + Rerun::kStretch <= outcome.steps) outcome.station = station;
      }
      return outcome;
    }
    if (is_late) break;
  }
  if (!hopeful_) machine_.reset();
  return std::nullopt;
}

// A fault at the end of a long run can then be reported without making the run again. Copies are rare enough to take a
// few percent of the time.
void Enumeration::keep_station() {
  constexpr uint64_t kMostWeight = uint64_t{16} << 20U;
  constexpr uint64_t kStepsPerWeight = 32;
  const uint64_t weight = machine_->memory().weight();
  std::optional<machine::Interpreter> copy = weight <= kMostWeight ? machine_->fork() : std::nullopt;
  next_station_ = machine_->steps() + Rerun::kStretch + (copy ? kStepsPerWeight * weight : 0);
  if (copy) stations_ = {stations_[1], std::make_shared<const machine::Interpreter>(std::move(*copy))};
}

bool Enumeration::is_liberty(const Input& input) const {
  const program::Op op = instruction_at(trials_.executable.program, input.request.place).op;
  return input.request.choice == Choice::variant && (is_comparison(op) || op == program::Op::liberty);
}

std::string Enumeration::supposition_of(const Input& liberty) const {
  const program::Program& program = trials_.executable.program;
  const program::Instruction& instruction = instruction_at(program, liberty.request.place);
  if (instruction.op >= program::Op::less && is_comparison(instruction.op)) return "where its blocks lie";
  return (is_comparison(instruction.op) ? "whether two literals share their bytes" : "whether " + instruction.text) +
         ", at " + to_text(program, instruction_at(program, liberty.request.site).position);
}

Outcome Enumeration::judge() {
  const auto taken = std::find_if(inputs_.rbegin(), inputs_.rend(),
                                  [&](const Input& input) { return input.value != 0 && is_liberty(input); });
  if (taken == inputs_.rend()) {
    std::vector<Input> inputs = inputs_;
    std::erase_if(inputs, [&](const Input& input) { return is_liberty(input); });
    trials_.note_coverage(coverage_);
    return trials_.judge(*machine_, std::move(inputs), machine::Layout::spaced);
  }
  // A fault of such a run spoils the proof, and shows nothing.
  Trials aside(trials_.executable, trials_.property, trials_.budget);
  const Outcome outcome = aside.judge(*machine_, {}, machine::Layout::spaced);
  if (outcome.ending == Ending::error) trials_.note_error();
  if (outcome.violation != Violation::none || outcome.ending > Ending::error) {
    hopeful_ = false;
    shortfall_ = kRunDependsOn + supposition_of(*taken);
  }
  return {};
}

void Enumeration::begin() {
  const Turning turning = std::move(pending_.front());
  pending_.pop_front();
  std::vector<int64_t> values;
  if (turning.values) {
    values.assign(turning.values->begin(), turning.values->begin() + static_cast<ptrdiff_t>(turning.length));
    values.push_back(turning.value);
  }
  inputs_.clear();
  inputs_seen_ = 0;
  stations_ = {};
  next_station_ = 8 * Rerun::kStretch;
  trials_.budget.tick(40 + trials_.executable.size() / 64 + values.size() / 8);
  machine_.emplace(trials_.executable, recording(scripted(std::move(values)), inputs_));
  machine_->take_liberties();
  coverage_.clear();
  machine_->report_to(&coverage_);
}

void Enumeration::check_end() {
  const std::string reason = trials_.dependence_of(*machine_);
  const bool ends_well = is_finished(machine_->ending()) || machine_->ending() == Ending::cut;
  if (hopeful_ && ends_well && !reason.empty()) shortfall_ = kRunDependsOn + reason;
  hopeful_ = hopeful_ && ends_well && reason.empty();
}

void Enumeration::branch_out() {
  const std::set<size_t> decisive(machine_->orders().decisive().begin(), machine_->orders().decisive().end());
  const auto values = std::make_shared<std::vector<int64_t>>();
  uint64_t hash = 0;
  for (const auto& [request, value] : inputs_) {
    const bool matters = request.choice == Choice::order ? decisive.contains(values->size()) || value != 0
                                                         : request.choice != Choice::garbage;
    if (matters && turned_.insert(hash).second) {
      for (uint64_t step = 0; step <= static_cast<uint64_t>(request.highest - request.lowest); ++step) {
        const int64_t other = request.lowest + static_cast<int64_t>(step);
        if (other != value) pending_.push_back({values, values->size(), other});
      }
    }
    values->push_back(value);
    hash = mixed(hash, value);
  }
  trials_.budget.tick(inputs_.size());
  hopeful_ = pending_.size() <= kMostPending;
}

}  // namespace cairn::search
