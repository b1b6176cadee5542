#include "solver/profile/automaton.hpp"

#include <algorithm>
#include <numeric>

#include "automata/search.hpp"
#include "solver/profile/parse.hpp"

namespace cairn::solver::profile {

namespace {

using automata::State;
using automata::Step;

constexpr size_t kMostCallsOnTheRight = 40;

/// Accepts the unfoldings of the left side that have no complete reading. A state lists the allocated parameters, and
/// then the numbers of its parses.
class Profiles : public automata::Automaton {
 public:
  Profiles(const Definitions& definitions, const Formula& left, const Formula& right, Budget& budget)
      : left_(left),
        grammar_(definitions, right, budget),
        budget_(budget),
        has_disequalities_(
            std::ranges::any_of(grammar_.productions, [](const Production& p) { return !p.distinct.empty(); })) {}

  State transition(const Step& step) override {
    Frontier frontier{step.aliases, has_disequalities_};
    const std::vector<Parse> parses = read(step, frontier);
    if (step.is_goal) return is_read(step, parses, frontier) ? 1 : 0;
    Vars parameter_of(step.aliases.variable_count());
    Words state{0};
    for (Var parameter = step.rule.free_count + 1; parameter-- > 0;) {
      parameter_of[step.aliases.find(parameter)] = parameter;
      if (step.aliases.allocated(parameter)) state.push_back(parameter);
    }
    state[0] = count(state) - 1;
    for (const Parse& parse : parses) state.push_back(parses_.intern(parse.encode(parameter_of)));
    std::sort(state.begin() + 1 + state[0], state.end());
    state.erase(std::unique(state.begin() + 1 + state[0], state.end()), state.end());
    return states_.intern(state);
  }

  bool accepts(State state, const Step& /*step*/) override { return state == 0; }

 private:
  /// A cell or a call of the rule, by the classes that it names.
  struct Factor {
    Vars classes;  ///< of a call: nil, then the arguments
    const PointsTo* cell = nullptr;
    State state = 0;
  };

  Vars free_classes(const Step& step) const {
    Vars classes;
    for (Var variable = 1; variable <= left_.free_count; ++variable) classes.push_back(step.aliases.find(variable));
    return classes;
  }

  /// Each one shares as much as it can with those before it, so that classes die early.
  static std::vector<Factor> factors_of(const Step& step) {
    std::vector<Factor> factors;
    for (const PointsTo& cell : step.rule.cells)
      factors.emplace_back(Factor{cell.values, &cell}).classes.push_back(cell.source);
    for (size_t call = 0; call < step.children.size(); ++call) {
      Vars& classes =
          factors.emplace_back(Factor{step.rule.calls[call].arguments, nullptr, step.children[call]}).classes;
      classes.insert(classes.begin(), kNil);
    }
    for (Factor& factor : factors) {
      for (Var& variable : factor.classes) variable = step.aliases.find(variable);
    }
    std::vector<bool> met(step.aliases.variable_count());
    for (auto next = factors.begin(); next != factors.end(); ++next) {
      const auto shared = [&](const Factor& factor) {
        return std::ranges::count_if(factor.classes, [&](Var v) { return v != kNil && met[v]; });
      };
      std::iter_swap(next, std::ranges::max_element(next, factors.end(), {}, shared));
      for (const Var variable : next->classes) met[variable] = true;
    }
    return factors;
  }

  std::vector<Parse> readings_of(const Factor& factor, const Step& step, Frontier& frontier) {
    std::vector<Parse> readings;
    const Vars free = step.is_goal ? free_classes(step) : Vars();
    const auto keep = [&](std::optional<Parse> parse) {
      budget_.tick(16);
      if (parse && (!step.is_goal || parse->anchor(grammar_.start, free, frontier)))
        readings.push_back(std::move(*parse));
    };
    if (factor.cell != nullptr) {
      const PointsTo cell{
          factor.classes.back(), factor.cell->record, {factor.classes.begin(), factor.classes.end() - 1}};
      frontier.allocated[cell.source] = true;
      for (const Production& production : grammar_.productions) {
        if (production.cell.record == cell.record) keep(Parse::of(production, cell, frontier));
      }
      return readings;
    }
    const WordSpan state = states_[factor.state];
    for (const Var parameter : state.subspan(1, state[0])) frontier.allocated[factor.classes[parameter]] = true;
    for (const uint32_t parse : state.subspan(1 + state[0]))
      keep(Parse::decode(parses_[parse], factor.classes, frontier));
    return readings;
  }

  std::vector<Parse> read(const Step& step, Frontier& frontier) {
    const uint32_t size = step.aliases.variable_count();
    std::vector<bool> parameters(size);
    for (Var parameter = 0; parameter <= step.rule.free_count; ++parameter)
      parameters[step.aliases.find(parameter)] = true;
    frontier.allocated.assign(size, false);
    frontier.negotiable = step.is_goal ? frontier.allocated : parameters;
    frontier.live = parameters;
    Vars identity(size);
    std::iota(identity.begin(), identity.end(), 0U);

    const std::vector<Factor> factors = factors_of(step);
    std::vector<Parse> parses(1);
    for (auto factor = factors.begin(); factor != factors.end() && !parses.empty(); ++factor) {
      frontier.live = parameters;
      for (auto later = factor + 1; later != factors.end(); ++later) {
        for (const Var variable : later->classes) frontier.live[variable] = true;
      }
      frontier.live_count = std::ranges::count(frontier.live, true);
      Interner combined;
      for (const Parse& reading : readings_of(*factor, step, frontier)) {
        for (const Parse& parse : parses) {
          Parse::combine(parse, reading, grammar_, frontier, budget_, [&](const Parse& both) {
            budget_.tick(32);
            combined.intern(both.encode(identity));
          });
        }
      }
      parses.clear();
      for (uint32_t number = 0; number < combined.size(); ++number) {
        if (std::optional<Parse> parse = Parse::decode(combined[number], identity, frontier))
          parses.push_back(std::move(*parse));
      }
    }
    return parses;
  }

  bool is_read(const Step& step, std::vector<Parse> parses, Frontier& frontier) const {
    if (parses.size() == 1 && parses[0].is_empty()) {
      parses.clear();
      for (const Production& production : grammar_.empty_starts) {
        std::optional<Parse> parse = Parse::of(production, {}, frontier);
        if (parse && parse->anchor(grammar_.start, free_classes(step), frontier)) parses.push_back(std::move(*parse));
      }
    }
    return std::ranges::any_of(parses, [&](Parse& parse) { return parse.is_complete(grammar_.start, frontier); });
  }

  const Formula& left_;
  Grammar grammar_;
  Budget& budget_;
  bool has_disequalities_;
  Interner parses_;
  Interner states_;
};

}  // namespace

bool applies(const Definitions& definitions, const Formula& left, const Formula& right) {
  const auto plain = [&](const Formula& side) {
    const Features features = Features::of(definitions, side);
    return !features.arithmetic && !features.single_fields && !features.field_addresses;
  };
  return plain(left) && plain(right) && right.calls.size() <= kMostCallsOnTheRight;
}

std::optional<Derivation> find_unread_unfolding(const Definitions& definitions, const Formula& left,
                                                const Formula& right, Budget& budget) {
  Profiles profiles(definitions, left, right, budget);
  return automata::find_unfolding(definitions, left, {&profiles}, automata::Witness::any, budget);
}

}  // namespace cairn::solver::profile
