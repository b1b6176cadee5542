#include "analysis/endings.hpp"

namespace cairn::analysis {

namespace {

constexpr uint64_t kMeasureSteps = 4000000;

}  // namespace

Endings::Endings(const Subject& subject, Budget& budget, const Progress& progress)
    : subject_(subject),
      budget_(budget),
      safety_(prove_safety(subject, Property::termination, links_, true, progress, budget)) {
  if (!safety_.proof) return;
  heads_ = safety_.proof->explorer.states_at(Explorer::Point::loop);
  entries_ = safety_.proof->explorer.states_at(Explorer::Point::entry);
}

const std::optional<std::string>& Endings::ends(program::Place place, bool recursion) {
  const auto [entry, added] = known_.try_emplace({place, recursion});
  std::optional<std::string>& why = entry->second;
  if (added && safety_.proof) {
    const Precision& known = safety_.proof->precision;
    Precision finer = known;
    finer.trees.fields = true;
    finer.trees.top = finer.trees.top || finer.grammar;
    finer.trees.height = std::max(finer.trees.height, 1U);
    const program::Loop* loop = recursion ? nullptr : &subject_.flow.loops()[subject_.flow.loop_at(place)];
    const std::initializer_list<std::pair<uint8_t, Precision>> tries = {{0, known},
                                                                        {1, known},
                                                                        {1, finer},
                                                                        {2, known},
                                                                        {kVisitsByWrite, known},
                                                                        {3, known},
                                                                        {4, known},
                                                                        {3, finer},
                                                                        {kVisitsByWrite, finer}};
    for (const auto& [visits, precision] : tries) {
      if (const auto measures = ranking(place, loop, precision, visits))
        return why = explained(place, recursion, *measures, visits);
    }
  }
  if (added && safety_.only_run_ends) why = "the program has one run, which ends";
  return why;
}

std::optional<std::vector<Measure>> Endings::ranking(program::Place place, const program::Loop* loop,
                                                     const Precision& precision, uint8_t visits) {
  Domain& domain = *safety_.proof->domain;
  const uint32_t recursion = loop != nullptr ? kNone : subject_.flow.recursion_of(place.function);
  domain.distinguish(precision);
  Explorer explorer(subject_, Property::termination, &domain, precision, {loop, recursion, visits}, budget_);
  bool finished = false;
  try {
    budget_.venture(2 * kMeasureSteps, [&] {
      for (State state : loop != nullptr ? heads_ : entries_) {
        if (loop != nullptr ? state.place() != place : subject_.flow.recursion_of(state.place().function) != recursion)
          continue;
        state.summary = state.origin = state.trace = kNone;
        for (Symbol& symbol : state.symbols) symbol.input = kNone;
        state.watched_depth = loop != nullptr ? count(state.frames) : 0;
        explorer.start_at(std::move(state), loop != nullptr ? Explorer::Point::loop : Explorer::Point::entry);
      }
      finished = explorer.run(kMeasureSteps);
    });
  } catch (const Alarm&) {
    return std::nullopt;
  }
  return finished ? find_ranking(explorer.steps()) : std::nullopt;
}

std::string Endings::explained(program::Place place, bool recursion, const std::vector<Measure>& measures,
                               uint8_t visits) const {
  const program::Function& function = subject_.program.functions[place.function];
  std::string text;
  for (const Measure& measure : measures) {
    std::string part = visits == 1                ? "fewer cells are left to visit or free"
                       : visits == kVisitsByWrite ? "a statement writes to a cell for the first time"
                                                  : "fewer visits to cells are left";
    if (measure.number > 0) {
      const uint32_t reg = (measure.number - 1) / 2;
      const bool named = !recursion && !function.registers[reg].name.empty();
      part = named        ? "'" + function.registers[reg].name + "'"
             : !recursion ? "a counter"
                          : "argument " + std::to_string(reg + 1);
      part += measure.direction == Change::up ? " rises to a bound" : " falls to a bound";
    }
    if (text.find(part) == std::string::npos) text += (text.empty() ? "" : ", or ") + part;
  }
  return text.empty() ? "it passes through finitely many states, and repeats none" : text;
}

}  // namespace cairn::analysis
