// All models of an unfolding are isomorphic when any two of its visible pointers (nil, the free variables, and those
// in points-to atoms) are definitely equal or definitely distinct.
//
// A visible class that goes out of sight leaves a trace: its claim, and the parameters that it is known to differ
// from. Whatever the context adds must be excluded by that claim or be one of those parameters.
#include <algorithm>
#include <set>

#include "automata/properties.hpp"
#include "support/budget.hpp"

namespace cairn::automata {

namespace {

/// A transition compares every two variables.
constexpr size_t kMostComparedVariables = 3000;

class Determined : public Automaton {
 public:
  State transition(const Step& step) override {
    if (!step.rule.addresses.empty()) throw GiveUp("determinacy is not decided for formulas with addresses of fields");
    if (step.rule.variables.size() > kMostComparedVariables)
      throw GiveUp("determinacy is not decided for a rule with more than 3000 variables");
    if (std::ranges::count(step.children, kUndetermined) > 0) return kUndetermined;
    Aliasing& aliases = step.aliases;
    std::set<Var> visible;
    std::vector<Trace> traces;
    if (!inherit(step, visible, traces)) return kUndetermined;
    for (const PointsTo& cell : step.rule.cells) {
      visible.insert(aliases.find(cell.source));
      for (const Var value : cell.values) {
        if (step.rule.is_pointer(value)) visible.insert(aliases.find(value));
      }
    }

    Summary summary;
    std::set<Var> hidden = visible;
    for (const Var parameter : pointer_parameters(step)) {
      if (visible.contains(aliases.find(parameter))) summary.visible.push_back(parameter);
      hidden.erase(aliases.find(parameter));
    }
    for (const Var root : hidden) {
      if (!std::ranges::all_of(traces, [&](const Trace& trace) { return differs(trace, root, aliases); }))
        return kUndetermined;
      Trace& trace = traces.emplace_back(Trace{aliases.claim(root)});
      for (Var other = 0; other < step.rule.variables.size(); ++other) {
        if (aliases.distinct(root, other)) trace.distinct.push_back(other);
      }
    }
    for (const Trace& trace : traces) {
      Trace& kept = summary.traces.emplace_back(Trace{trace.claim});
      for (const Var parameter : pointer_parameters(step)) {
        if (differs(trace, parameter, aliases)) kept.distinct.push_back(parameter);
      }
    }
    return number(std::move(summary));
  }

  bool accepts(State state, const Step& step) override {
    if (state == kUndetermined) return false;
    const Vars parameters = pointer_parameters(step);
    for (const Var a : parameters) {
      if (!std::ranges::all_of(parameters,
                               [&](Var b) { return step.aliases.equal(a, b) || step.aliases.distinct(a, b); }))
        return false;
    }
    return std::ranges::all_of(summaries_[state].traces,
                               [&](const Trace& trace) { return trace.distinct == parameters; });
  }

 private:
  static constexpr State kUndetermined = kNone;

  struct Trace {
    Claim claim;
    Vars distinct;
  };
  struct Summary {
    Vars visible;
    std::vector<Trace> traces;
  };

  /// Nil counts as one.
  static Vars pointer_parameters(const Step& step) {
    Vars parameters;
    for (Var parameter = 0; parameter <= step.rule.free_count; ++parameter) {
      if (step.rule.is_pointer(parameter)) parameters.push_back(parameter);
    }
    return parameters;
  }

  static bool differs(const Trace& trace, Var variable, const Aliasing& aliases) {
    return trace.claim.excludes(aliases.claim(variable)) ||
           std::ranges::any_of(trace.distinct, [&](Var known) { return aliases.equal(known, variable); });
  }

  /// Collects what the callees report. False if hidden classes of two callees may coincide.
  bool inherit(const Step& step, std::set<Var>& visible, std::vector<Trace>& traces) const {
    for (size_t call = 0; call < step.children.size(); ++call) {
      const Summary& summary = summaries_[step.children[call]];
      for (const Var parameter : summary.visible) visible.insert(step.aliases.find(step.argument(call, parameter)));
      const size_t of_earlier_calls = traces.size();
      for (Trace trace : summary.traces) {
        for (size_t i = 0; i < of_earlier_calls; ++i) {
          if (!trace.claim.excludes(traces[i].claim)) return false;
        }
        for (Var& parameter : trace.distinct) parameter = step.argument(call, parameter);
        traces.push_back(std::move(trace));
      }
    }
    return true;
  }

  State number(Summary summary) {
    // A trace that knows more than another with the same claim never fails first.
    const auto key = [](const Trace& t) {
      return std::tuple(t.claim.fields, t.claim.record, t.distinct.size(), t.distinct);
    };
    std::ranges::sort(summary.traces, [&](const Trace& a, const Trace& b) { return key(a) < key(b); });
    std::vector<Trace> weakest;
    Words words(summary.visible.begin(), summary.visible.end());
    for (const Trace& trace : summary.traces) {
      const auto weaker = [&](const Trace& other) {
        return other.claim == trace.claim && std::ranges::includes(trace.distinct, other.distinct);
      };
      if (std::ranges::any_of(weakest, weaker)) continue;
      weakest.push_back(trace);
      words.insert(words.end(), {kNone, trace.claim.fields, trace.claim.record});
      words.insert(words.end(), trace.distinct.begin(), trace.distinct.end());
    }
    const State state = numbers_.intern(words);
    if (state == summaries_.size()) summaries_.push_back({summary.visible, std::move(weakest)});
    return state;
  }

  Interner numbers_;
  std::vector<Summary> summaries_;
};

}  // namespace

AutomatonPtr determined() { return std::make_unique<Determined>(); }

}  // namespace cairn::automata
