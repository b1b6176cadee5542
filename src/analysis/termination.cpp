#include "analysis/termination.hpp"

#include "analysis/endless.hpp"
#include "program/text.hpp"

namespace cairn::analysis {

namespace {

constexpr uint64_t kSampleSteps = 60000;
constexpr uint64_t kMeasureSteps = 4000000;
/// Once some loop is known to be endless, the other verdicts are worth only so many steps.
constexpr uint64_t kCourtesySteps = 30000000;

class TerminationProver {
 public:
  TerminationProver(const Subject& subject, Budget& budget)
      : subject_(subject), budget_(budget), endless_(subject, budget) {
    const program::Program& program = subject.program;
    for (const program::Loop& loop : subject.flow.loops()) {
      if (subject.flow.called(loop.head.function))
        add({loop.position, program.functions[loop.head.function].name}, loop.head, &loop);
    }
    for (uint32_t function = 0; function < count(program.functions); ++function) {
      if (subject.flow.recursive(function) && subject.flow.called(function))
        add({program.functions[function].position, program.functions[function].name, true}, {function, 0}, nullptr);
    }
  }

  Result run(const Progress& progress) {
    try {
      endless_.sample(kSampleSteps);
      for (Item& item : items_) {
        if (endless_.has_lasso(item.place)) refute(item);
      }
      budget_.attempt(result_.failure ? kCourtesySteps : UINT64_MAX, [&] { settle(progress); });
    } catch (const BudgetExhausted&) {
      if (!result_.failure) throw;
    }
    for (Item& item : items_) {
      if (!item.verdict.ends && item.verdict.why.empty())
        item.verdict.why = "no measure was found that shrinks, and no endless run";
      if (!item.verdict.ends && result_.reason.empty())
        result_.reason = to_text(subject_.program, item.verdict.position) + ": " + item.verdict.why;
      result_.loops.push_back(item.verdict);
    }
    std::ranges::sort(result_.loops, {}, [](const Termination& loop) {
      return std::tuple(loop.position.file, loop.position.line, loop.position.column);
    });
    if (result_.failure || result_.reason.empty()) result_.holds = !result_.failure;
    return std::move(result_);
  }

 private:
  struct Item {
    Termination verdict;
    program::Place place;
    const program::Loop* loop;
  };

  void add(Termination verdict, program::Place place, const program::Loop* loop) {
    items_.push_back({std::move(verdict), place, loop});
  }

  void refute(Item& item) {
    if (item.verdict.ends) return;
    std::optional<Failure> failure = endless_.find(item.place, item.loop == nullptr);
    if (!failure) return;
    item.verdict.ends = false;
    item.verdict.why = failure->problem;
    if (!result_.failure) result_.failure = std::move(failure);
  }

  void settle(const Progress& progress) {
    Links links;
    const Safety safety = prove_safety(subject_, Property::termination, links, true, progress, budget_);
    result_.reason = safety.result.reason;
    if (safety.proof) {
      result_.states = safety.result.states;
      result_.boxes = safety.result.boxes;
      heads_ = safety.proof->explorer.states_at(Explorer::Point::loop);
      entries_ = safety.proof->explorer.states_at(Explorer::Point::entry);
    }
    for (Item& item : items_) {
      if (progress) progress("the loop at " + to_text(subject_.program, item.verdict.position));
      if (safety.proof && !item.verdict.ends) measure(item, *safety.proof);
      if (!item.verdict.ends && safety.only_run_ends)
        item.verdict = {item.verdict.position, item.verdict.function, item.verdict.recursion, true,
                        "the program has one run, which ends"};
      if (!safety.proof && !item.verdict.ends) item.verdict.why = "it has no invariant";
      refute(item);
    }
    if (result_.failure || std::ranges::all_of(items_, [](const Item& item) { return item.verdict.ends.has_value(); }))
      return;
    endless_.sample(kMeasureSteps);
    for (Item& item : items_) refute(item);
  }

  void measure(Item& item, Exploration& proof) {
    Precision finer = proof.precision;
    finer.trees.fields = true;
    finer.trees.height = std::max(finer.trees.height, 1U);
    const std::initializer_list<std::pair<uint8_t, Precision>> tries = {
        {0, proof.precision}, {1, proof.precision}, {1, finer}, {2, proof.precision},
        {3, proof.precision}, {4, proof.precision}, {3, finer}};
    for (const auto& [visits, precision] : tries) {
      const std::optional<std::vector<Measure>> measures = ranking(item, proof.domain, precision, visits);
      if (!measures) continue;
      item.verdict.ends = true;
      item.verdict.why = explained(item, *measures, visits);
      return;
    }
  }

  std::optional<std::vector<Measure>> ranking(const Item& item, ForestDomain& domain, const Precision& precision,
                                              uint8_t visits) {
    const uint32_t recursion = item.loop != nullptr ? kNone : subject_.flow.recursion_of(item.place.function);
    domain.distinguish(precision.trees);
    Explorer explorer(subject_, Property::termination, &domain, precision, {item.loop, recursion, visits}, budget_);
    bool finished = false;
    try {
      budget_.attempt(2 * kMeasureSteps, [&] {
        for (State state : item.loop != nullptr ? heads_ : entries_) {
          if (item.loop != nullptr ? state.place() != item.place
                                   : subject_.flow.recursion_of(state.place().function) != recursion)
            continue;
          state.summary = state.origin = state.trace = kNone;
          for (Symbol& symbol : state.symbols) symbol.input = kNone;
          state.watched_depth = item.loop != nullptr ? count(state.frames) : 0;
          explorer.start_at(std::move(state), item.loop != nullptr ? Explorer::Point::loop : Explorer::Point::entry);
        }
        finished = explorer.run(kMeasureSteps);
      });
    } catch (const Alarm&) {
      return std::nullopt;
    } catch (const BudgetExhausted&) {
      throw;
    } catch (const GiveUp&) {
      return std::nullopt;
    }
    return finished ? find_ranking(explorer.steps()) : std::nullopt;
  }

  std::string explained(const Item& item, const std::vector<Measure>& measures, uint8_t visits) const {
    const program::Function& function = subject_.program.functions[item.place.function];
    std::string text;
    for (const Measure& measure : measures) {
      std::string part = visits == 1 ? "fewer cells are left to visit or free" : "fewer visits to cells are left";
      if (measure.number > 0) {
        const uint32_t reg = (measure.number - 1) / 2;
        const bool named = item.loop != nullptr && !function.registers[reg].name.empty();
        part = named                  ? "'" + function.registers[reg].name + "'"
               : item.loop != nullptr ? "a counter"
                                      : "argument " + std::to_string(reg + 1);
        part += measure.direction == Change::up ? " rises to a bound" : " falls to a bound";
      }
      if (text.find(part) == std::string::npos) text += (text.empty() ? "" : ", or ") + part;
    }
    return text.empty() ? "it passes through finitely many states, and repeats none" : text;
  }

  const Subject& subject_;
  Budget& budget_;
  EndlessRuns endless_;
  std::vector<Item> items_;
  std::vector<State> heads_;
  std::vector<State> entries_;
  Result result_;
};

}  // namespace

Result prove_termination(const Subject& subject, const Progress& progress, Budget& budget) {
  return TerminationProver(subject, budget).run(progress);
}

}  // namespace cairn::analysis
