#include "search/explaining/shrinking.hpp"

#include <numeric>

#include "search/threads/thinning.hpp"

namespace cairn::search {

using program::Choice;

namespace {

constexpr uint64_t kLeastSteps = 100000;
/// A long run may be made so many more times.
constexpr uint64_t kLeastRuns = 200;
constexpr uint64_t kMostSteps = 8000000;

class Shrinker {
 public:
  Shrinker(Trials& trials, Outcome outcome)
      : trials_(trials),
        best_(std::move(outcome)),
        end_(trials.budget.steps() + std::clamp(kLeastRuns * best_.steps / 4, kLeastSteps, kMostSteps)) {}

  Outcome run() {
    if (best_.layout != machine::Layout::spaced) improves({script().cues}, false);
    for (const Choice choice :
         {Choice::allocation, Choice::success, Choice::order, Choice::garbage, Choice::preemption, Choice::schedule}) {
      Script plain = script();
      const auto unusual = [&](const Input& input) {
        return input.request.choice == choice && input.value != input.request.usual();
      };
      std::erase_if(plain.cues, [&](const Cue& cue) { return cue.choice == choice; });
      if (std::ranges::any_of(best_.inputs, unusual)) improves(plain, false);
    }
    leave_out_stretches();
    simplify_values();
    leave_out_stretches();
    return std::move(best_);
  }

 private:
  Script script() const { return script_of(best_.inputs, best_.layout); }
  bool has_time() const { return trials_.budget.steps() < end_; }

  bool improves(const Script& candidate, bool strictly) {
    Outcome other = trials_.run(candidate, best_.steps + best_.steps / 4 + 1000);
    const bool better = other.violation == best_.violation && other.mark == best_.mark &&
                        (!strictly || other.inputs.size() < best_.inputs.size()) &&
                        (best_.needs_failed_allocation() || !other.needs_failed_allocation());
    if (better) best_ = std::move(other);
    return better;
  }

  void leave_out_stretches() {
    for (ptrdiff_t length = std::ssize(best_.inputs); length > 0; length = length > 4 ? length / 2 : length - 1) {
      for (ptrdiff_t start = 0; start + length <= std::ssize(best_.inputs) && has_time();) {
        Script shorter = script();
        shorter.cues.erase(shorter.cues.begin() + start, shorter.cues.begin() + start + length);
        if (!improves(shorter, true)) start += length > 4 ? length : 1;
      }
    }
  }

  bool improves_with(size_t position, int64_t value) {
    Script changed = script();
    const size_t size = best_.inputs.size();
    changed.cues[position].value = value;
    const Outcome before = best_;
    if (improves(changed, false) && best_.inputs.size() <= size) return true;
    best_ = before;
    return false;
  }

  void simplify_values() {
    for (size_t i = 0; i < best_.inputs.size() && has_time(); ++i) {
      const auto [request, value] = best_.inputs[i];
      const bool is_text = request.choice == Choice::byte || request.choice == Choice::character;
      const int64_t plain = is_text ? 'a' : std::clamp<int64_t>(1, request.lowest, request.highest);
      // The usual value ends a text, which only its last byte can do without changing the rest.
      const bool may_be_usual = !is_text || i + 1 == best_.inputs.size();
      if (value == request.usual() || (may_be_usual && improves_with(i, request.usual())) || value == plain) continue;
      if (improves_with(i, plain) || is_text) continue;
      // The value nearest to 0 that still fails, if the failing ones lie side by side.
      int64_t sound = std::clamp<int64_t>(0, request.lowest, request.highest);
      for (int64_t faulty = value; i < best_.inputs.size() && has_time();) {
        const int64_t middle = std::midpoint(sound, faulty);
        if (middle == sound) break;
        (improves_with(i, middle) ? faulty : sound) = middle;
      }
    }
  }

  Trials& trials_;
  Outcome best_;
  uint64_t end_;
};

}  // namespace

Outcome shrunk(Trials& trials, Outcome outcome) {
  const auto is_usual = [](const Input& input) { return input.value == input.request.usual(); };
  if (outcome.layout == machine::Layout::spaced && std::ranges::all_of(outcome.inputs, is_usual)) return outcome;
  if (!trials.executable.program.has_threads()) return Shrinker(trials, std::move(outcome)).run();
  // Plainer values may let more threads go, and the shrinker may add turns.
  return thinned(trials, Shrinker(trials, thinned(trials, std::move(outcome))).run());
}

}  // namespace cairn::search
