#include "solver/frames/completion.hpp"

#include <algorithm>

#include "match/matcher.hpp"
#include "solver/model.hpp"

namespace cairn::solver {

namespace {

constexpr size_t kMostCallsPerPredicate = 20'000;
constexpr size_t kMostCallsPaired = 60;
constexpr size_t kMostCompletions = 6;
constexpr int64_t kLargestOffset = 3;

class Completer {
 public:
  Completer(const Definitions& definitions, const Formula& right, const Formula& start,
            const std::vector<PredicateId>& familiar, const std::vector<Heap>& heaps, Budget& budget)
      : definitions_(definitions), right_(right), start_(start), familiar_(familiar), heaps_(heaps), budget_(budget) {
    for (Var variable = 0; variable < start.variables.size(); ++variable) {
      if (!start.variables[variable].name.empty())
        (start.is_pointer(variable) ? pointers_ : integers_).push_back(variable);
    }
    pointers_.push_back(kNone);
  }

  std::vector<Formula> run() {
    std::vector<Call> partial;
    std::vector<Formula> found;
    for (const Call& call : all_calls()) {
      if (found.size() == kMostCompletions) break;
      const Formula frame = with(start_, call);
      if (!fits(frame, match::Extent::partial)) continue;
      if (fits(frame, match::Extent::whole)) {
        add(frame, found);
      } else if (partial.size() < kMostCallsPaired) {
        partial.push_back(call);
      }
    }
    for (size_t i = 0; i < partial.size() && found.empty(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        const Formula frame = with(with(start_, partial[j]), partial[i]);
        if (found.size() < kMostCompletions && fits(frame, match::Extent::whole)) add(frame, found);
      }
    }
    return found;
  }

 private:
  /// An argument of kNone is a new existential. Calls with fewer of those come first, then familiar ones, then longer
  /// ones.
  std::vector<Call> all_calls() const {
    std::vector<Call> all;
    for (const PredicateId id : definitions_.predicates.ids()) {
      std::vector<Call> calls(definitions_.predicates[id].defined ? 1 : 0, {id});
      for (const Variable& parameter : definitions_.predicates[id].parameters) {
        if (calls.size() * pointers_.size() > kMostCallsPerPredicate) calls.clear();
        for (const Call& shorter : std::exchange(calls, {})) {
          budget_.tick(pointers_.size());
          for (const Var argument : parameter.sort == Sort::pointer ? pointers_ : Vars{kNone})
            calls.emplace_back(shorter).arguments.push_back(argument);
        }
      }
      std::ranges::move(calls, std::back_inserter(all));
    }
    std::ranges::stable_sort(all, {}, [&](const Call& call) {
      const std::vector<Variable>& parameters = definitions_.predicates[call.predicate].parameters;
      const auto integers = std::ranges::count(parameters, Sort::integer, &Variable::sort);
      const bool is_familiar = std::ranges::count(familiar_, call.predicate) > 0;
      return std::tuple(std::ranges::count(call.arguments, kNone) - integers, !is_familiar, is_familiar ? 0 : integers,
                        -std::ssize(parameters));
    });
    return all;
  }

  Formula with(Formula frame, Call call) const {
    for (size_t i = 0; i < call.arguments.size(); ++i) {
      if (call.arguments[i] == kNone)
        call.arguments[i] = frame.add_variable({"", definitions_.predicates[call.predicate].parameters[i].sort});
    }
    frame.calls.push_back(std::move(call));
    return frame;
  }

  bool fits(const Formula& frame, match::Extent extent) const {
    Formula whole = right_;
    whole.instantiate(frame, first_variables(frame.free_count));
    budget_.tick(100);
    match::Matcher matcher(definitions_, whole, budget_);
    return std::ranges::all_of(heaps_, [&](const Heap& heap) {
      return matcher.match(match::StoredHeapView(heap), stack_values(heap, right_.free_count), extent, budget_).holds;
    });
  }

  /// Adds the frame with its new integers tied to known ones, as far as the heaps bear that out, and then as it is.
  void add(const Formula& frame, std::vector<Formula>& found) const {
    Formula tied = frame;
    for (Var variable = count(start_.variables); variable < frame.variables.size(); ++variable) {
      for (const LinearTerm& value : frame.is_pointer(variable) ? std::vector<LinearTerm>() : likely_values()) {
        tied.arithmetic.push_back(Constraint::equal(LinearTerm::of(variable), value));
        if (fits(tied, match::Extent::whole)) break;
        tied.arithmetic.pop_back();
      }
    }
    if (tied.arithmetic.size() > frame.arithmetic.size()) found.push_back(std::move(tied));
    if (found.size() < kMostCompletions) found.push_back(frame);
  }

  std::vector<LinearTerm> likely_values() const {
    std::vector<LinearTerm> values;
    for (int64_t offset = 0; offset <= kLargestOffset; offset = offset > 0 ? -offset : 1 - offset) {
      for (const Var a : integers_) {
        values.push_back(LinearTerm::number(offset).add(a, 1));
        for (const Var b : integers_) {
          if (a != b) values.push_back(LinearTerm::number(offset).add(a, 1).add(b, -1));
        }
      }
      values.push_back(LinearTerm::number(offset));
    }
    return values;
  }

  const Definitions& definitions_;
  const Formula& right_;
  const Formula& start_;
  const std::vector<PredicateId>& familiar_;
  const std::vector<Heap>& heaps_;
  Budget& budget_;
  Vars pointers_;
  Vars integers_;
};

}  // namespace

std::vector<Formula> complete_frame(const Definitions& definitions, const Formula& right, const Formula& start,
                                    const std::vector<PredicateId>& familiar, const std::vector<Heap>& heaps,
                                    Budget& budget) {
  return Completer(definitions, right, start, familiar, heaps, budget).run();
}

}  // namespace cairn::solver
