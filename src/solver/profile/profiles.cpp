#include "solver/profile/profiles.hpp"

#include <algorithm>

#include "solver/formulas.hpp"

namespace cairn::solver::profile {

using automata::State;
using automata::Step;

namespace {

Vars free_classes(const Step& step) {
  Vars classes;
  for (Var variable = 1; variable <= step.rule.free_count; ++variable) classes.push_back(step.aliases.find(variable));
  return classes;
}

}  // namespace

Profiles::Profiles(const Definitions& definitions, const Formula& right, Budget& budget)
    : grammar_(definitions, right, budget),
      budget_(budget),
      has_disequalities_(
          std::ranges::any_of(grammar_.productions, [](const Production& p) { return !p.distinct.empty(); })) {}

State Profiles::transition(const Step& step) {
  Frontier frontier{step.aliases, has_disequalities_};
  std::vector<Parse> parses = read(step, frontier);
  Record* record = left_side_ == nullptr ? nullptr : &records_.emplace_back();
  Vars parameter_of(step.aliases.variable_count());
  Words state{0};
  for (Var parameter = step.rule.free_count + 1; parameter-- > 0;) {
    parameter_of[step.aliases.find(parameter)] = parameter;
    if (step.aliases.allocated(parameter)) state.push_back(parameter);
  }
  if (is_left_side(step)) {
    const std::optional<Parse> complete = complete_reading(step, std::move(parses), frontier);
    if (complete && record != nullptr) complete->encode(parameter_of, &(*record)[0]);
    return complete ? 1 : 0;
  }
  state[0] = count(state) - 1;
  for (const Parse& parse : parses) {
    History history;
    state.push_back(parses_.intern(parse.encode(parameter_of, record == nullptr ? nullptr : &history)));
    if (record != nullptr) record->emplace(state.back(), std::move(history));
  }
  std::sort(state.begin() + 1 + state[0], state.end());
  state.erase(std::unique(state.begin() + 1 + state[0], state.end()), state.end());
  return states_.intern(state);
}

/// Each one shares as much as it can with those before it, so that classes die early.
std::vector<Profiles::Factor> Profiles::factors_of(const Step& step) {
  std::vector<Factor> factors;
  for (const PointsTo& cell : step.rule.cells)
    factors.emplace_back(Factor{count(factors), cell.values, &cell}).classes.push_back(cell.source);
  for (size_t call = 0; call < step.children.size(); ++call) {
    Vars& classes =
        factors.emplace_back(Factor{count(factors), step.rule.calls[call].arguments, nullptr, step.children[call]})
            .classes;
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

std::vector<Parse> Profiles::readings_of(const Factor& factor, const Step& step, Frontier& frontier) {
  std::vector<Parse> readings;
  const Vars free = free_classes(step);
  const auto keep = [&](std::optional<Parse> parse, uint32_t choice) {
    budget_.tick(16);
    if (!parse || (is_left_side(step) && !parse->anchor(grammar_.start, free, frontier))) return;
    if (left_side_ != nullptr) parse->start_history(factor.number, choice);
    readings.push_back(std::move(*parse));
  };
  if (factor.cell != nullptr) {
    const PointsTo cell{factor.classes.back(), factor.cell->record, {factor.classes.begin(), factor.classes.end() - 1}};
    frontier.allocated[cell.source] = true;
    for (uint32_t index = 0; index < grammar_.productions.size(); ++index) {
      if (grammar_.productions[index].cell.record == cell.record)
        keep(Parse::of(grammar_.productions[index], cell, frontier), index);
    }
    return readings;
  }
  const WordSpan state = states_[factor.state];
  for (const Var parameter : state.subspan(1, state[0])) frontier.allocated[factor.classes[parameter]] = true;
  for (const uint32_t parse : state.subspan(1 + state[0]))
    keep(Parse::decode(parses_[parse], factor.classes, frontier), parse);
  return readings;
}

std::vector<Parse> Profiles::read(const Step& step, Frontier& frontier) {
  const uint32_t size = step.aliases.variable_count();
  std::vector<bool> parameters(size);
  for (Var parameter = 0; parameter <= step.rule.free_count; ++parameter)
    parameters[step.aliases.find(parameter)] = true;
  frontier.allocated.assign(size, false);
  frontier.negotiable = is_left_side(step) ? frontier.allocated : parameters;
  frontier.live = parameters;
  const Vars identity = consecutive(0, size);

  const std::vector<Factor> factors = factors_of(step);
  std::vector<Parse> parses(1);
  for (auto factor = factors.begin(); factor != factors.end() && !parses.empty(); ++factor) {
    frontier.live = parameters;
    for (auto later = factor + 1; later != factors.end(); ++later) {
      for (const Var variable : later->classes) frontier.live[variable] = true;
    }
    frontier.live_count = std::ranges::count(frontier.live, true);
    Interner seen;
    std::vector<Parse> combined;
    for (const Parse& reading : readings_of(*factor, step, frontier)) {
      for (const Parse& parse : parses) {
        Parse::combine(parse, reading, grammar_, frontier, budget_, [&](Parse both) {
          budget_.tick(32);
          if (seen.intern(both.encode(identity)) == combined.size()) combined.push_back(std::move(both));
        });
      }
    }
    parses = std::move(combined);
  }
  return parses;
}

std::optional<Parse> Profiles::complete_reading(const Step& step, std::vector<Parse> parses, Frontier& frontier) const {
  if (parses.size() == 1 && parses[0].is_empty()) {
    const Parse empty = std::move(parses[0]);
    parses.clear();
    for (uint32_t index = 0; index < grammar_.empty_starts.size(); ++index) {
      std::optional<Parse> parse = Parse::of(grammar_.empty_starts[index], {}, frontier);
      if (!parse || !parse->anchor(grammar_.start, free_classes(step), frontier)) continue;
      parse->end_history(empty, count(step.children), index);
      parses.push_back(std::move(*parse));
    }
  }
  const auto complete =
      std::ranges::find_if(parses, [&](Parse& parse) { return parse.is_complete(grammar_.start, frontier); });
  if (complete == parses.end()) return std::nullopt;
  return std::move(*complete);
}

}  // namespace cairn::solver::profile
