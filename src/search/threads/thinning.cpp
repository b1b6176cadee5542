#include "search/threads/thinning.hpp"

#include <deque>
#include <map>

namespace cairn::search {

namespace {

constexpr uint64_t kMostStepsOfThinning = 3000000;

/// A thread takes an input, starts another, or goes on from a decision.
struct Deed {
  enum class Kind : uint8_t { input, start, turn };

  uint32_t thread = 0;
  Kind kind = Kind::input;
  uint64_t spot = 0;  ///< the channel of the input, or a digest of the calls that the thread is in
  int64_t value = 0;  ///< the input, the new thread, or whether the thread wakes for no reason
};
using Deeds = std::vector<Deed>;

uint64_t spot_of(const std::vector<machine::CallFrame>& frames) {
  uint64_t digest = 0;
  for (const machine::CallFrame& frame : frames)
    digest = (digest * 1000003 + frame.place.function) * 1000003 + frame.place.pc;
  return digest;
}

size_t changes_of_thread(const Deeds& deeds) {
  size_t changes = 0;
  for (size_t i = 1; i < deeds.size(); ++i) changes += deeds[i].thread != deeds[i - 1].thread ? 1 : 0;
  return changes;
}

/// A run that follows a plan as far as it fits, or else repeats the given inputs, and notes its own deeds.
class Rehearsal {
 public:
  Rehearsal(Trials& trials, const Deeds& plan, machine::Layout layout, std::span<const Input> given = {})
      : trials_(trials),
        plan_(plan),
        given_(given),
        layout_(layout),
        machine_(trials.executable, recording([this](const Request& request) { return answer(request); }, inputs_),
                 layout) {
    for (size_t i = 0; i < plan.size(); ++i) planned_[{plan[i].thread, plan[i].kind, plan[i].spot}].push_back(i);
    trials.budget.tick(100 + 4 * plan.size());
  }

  std::pair<Outcome, Deeds> run(uint64_t steps) {
    while (machine_.run(steps, trials_.budget, true) && machine_.steps() < steps) {
      note_new_threads();
      options_ = machine_.options();
      chosen_ = 0;
      const bool goes_on = machine_.step();
      const bool is_spurious = chosen_ >= options_.first_spurious;
      options_ = {};
      if (goes_on) take(Deed::Kind::turn, spot_of(machine_.frames()), is_spurious ? 1 : 0);
    }
    return {trials_.judge(machine_, std::move(inputs_), layout_), std::move(deeds_)};
  }

 private:
  const machine::Threads& threads() const { return *machine_.threads(); }

  /// Where the plan has the next such deed of the thread; or its size.
  size_t next(uint32_t thread, Deed::Kind kind, uint64_t spot) const {
    const auto found = planned_.find({parts_[thread], kind, spot});
    return found == planned_.end() || found->second.empty() ? plan_.size() : found->second.front();
  }

  /// Notes a deed of the running thread, and strikes it from the plan.
  void take(Deed::Kind kind, uint64_t spot, int64_t value) {
    deeds_.push_back({threads().current, kind, spot, value});
    if (std::deque<size_t>& left = planned_[{parts_[threads().current], kind, spot}]; !left.empty()) left.pop_front();
    trials_.budget.tick(8);
  }

  void note_new_threads() {
    while (parts_.size() < threads().all.size()) {
      const size_t start = next(threads().current, Deed::Kind::start, 0);
      take(Deed::Kind::start, 0, count(parts_));
      parts_.push_back(start < plan_.size() ? plan_[start].value : kNone);
    }
  }

  /// Of the options, the one whose turn comes first in the plan.
  size_t earliest() const {
    std::pair<size_t, size_t> best{plan_.size(), 0};
    for (size_t option = 0; option < options_.threads.size(); ++option) {
      const uint32_t thread = options_.threads[option];
      if (thread == machine::Threads::kDeadlock) continue;
      const size_t turn = next(thread, Deed::Kind::turn,
                               spot_of(thread == threads().current ? machine_.frames() : threads().all[thread].frames));
      if (turn < plan_.size() && (option < options_.first_spurious || plan_[turn].value != 0))
        best = std::min(best, {turn, option});
    }
    return best.second;
  }

  int64_t answer(const Request& request) {
    note_new_threads();
    const bool is_given = machine_.requests() <= given_.size();
    if (!options_.threads.empty())
      return static_cast<int64_t>(chosen_ = is_given ? given_[machine_.requests() - 1].value : earliest());
    const size_t input = next(threads().current, Deed::Kind::input, request.channel());
    const int64_t value = is_given               ? given_[machine_.requests() - 1].value
                          : input < plan_.size() ? plan_[input].value
                                                 : request.usual();
    take(Deed::Kind::input, request.channel(), value);
    return value;
  }

  Trials& trials_;
  const Deeds& plan_;
  std::span<const Input> given_;
  machine::Layout layout_;
  std::vector<Input> inputs_;
  machine::Interpreter machine_;
  std::map<std::tuple<uint32_t, Deed::Kind, uint64_t>, std::deque<size_t>> planned_;
  std::vector<uint32_t> parts_{0};     ///< for each thread, the one of the plan that it plays
  machine::Threads::Options options_;  ///< of the decision that is under way
  size_t chosen_ = 0;
  Deeds deeds_;
};

class Thinner {
 public:
  Thinner(Trials& trials, Outcome outcome)
      : trials_(trials), best_(std::move(outcome)), end_(trials.budget.steps() + kMostStepsOfThinning) {
    deeds_ = Rehearsal(trials, deeds_, best_.layout, best_.inputs).run(best_.steps).second;
  }

  Outcome run() {
    while (leave_out_rounds()) continue;
    join_turns();
    return std::move(best_);
  }

 private:
  bool has_time() const { return trials_.budget.steps() < end_; }

  bool improves(const Deeds& plan) {
    auto [other, deeds] = Rehearsal(trials_, plan, best_.layout).run(best_.steps + best_.steps / 4 + 1000);
    if (other.violation != best_.violation || other.mark != best_.mark ||
        (other.needs_failed_allocation() && !best_.needs_failed_allocation()))
      return false;
    // A run goes on past a race.
    if (other.violation == Violation::no_data_race)
      deeds = Rehearsal(trials_, plan, best_.layout).run(other.steps).second;
    if (std::pair(deeds.size(), changes_of_thread(deeds)) >= std::pair(deeds_.size(), changes_of_thread(deeds_)))
      return false;
    best_ = std::move(other);
    deeds_ = std::move(deeds);
    return true;
  }

  /// A round is what a thread does from an input until it asks for the same again. The threads that it starts go too.
  bool leave_out_rounds() {
    bool has_improved = false;
    for (size_t first = 0; first < deeds_.size() && has_time();) {
      const Deed input = deeds_[first];
      Deeds plan(deeds_.begin(), deeds_.begin() + static_cast<ptrdiff_t>(first));
      bool is_over = false;
      for (const Deed& deed : std::span(deeds_).subspan(first + 1)) {
        is_over = is_over || (deed.thread == input.thread && deed.kind == input.kind && deed.spot == input.spot);
        if (is_over || deed.thread != input.thread) plan.push_back(deed);
      }
      trials_.budget.tick(deeds_.size() / 8);
      const bool is_gone = input.kind == Deed::Kind::input && improves(plan);
      has_improved = has_improved || is_gone;
      first += is_gone ? 0 : 1;
    }
    return has_improved;
  }

  /// Tries each two turns of a thread as one, in the place of either.
  void join_turns() {
    for (ptrdiff_t end = 1; end < std::ssize(deeds_) && has_time(); ++end) {
      const auto is_own = [thread = deeds_[end - 1].thread](const Deed& deed) { return deed.thread == thread; };
      if (is_own(deeds_[end])) continue;
      for (const bool is_early : {true, false}) {
        Deeds plan = deeds_;
        const auto gap = plan.begin() + end;
        const auto second = std::find_if(gap, plan.end(), is_own);
        if (second == plan.end()) break;
        const auto first = std::find_if_not(std::reverse_iterator(gap), plan.rend(), is_own).base();
        const ptrdiff_t again = first - plan.begin();
        std::rotate(is_early ? gap : first, is_early ? second : gap,
                    is_early ? std::find_if_not(second, plan.end(), is_own) : second);
        if (!improves(plan)) continue;
        end = again;
        break;
      }
    }
  }

  Trials& trials_;
  Outcome best_;
  uint64_t end_;
  Deeds deeds_;
};

}  // namespace

Outcome thinned(Trials& trials, Outcome outcome) { return Thinner(trials, std::move(outcome)).run(); }

}  // namespace cairn::search
