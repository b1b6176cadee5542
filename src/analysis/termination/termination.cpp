#include "analysis/termination/termination.hpp"

#include "analysis/termination/endless_runs.hpp"
#include "analysis/termination/measures.hpp"
#include "program/text.hpp"

namespace cairn::analysis {

namespace {

constexpr uint64_t kSampleSteps = 60000;
constexpr uint64_t kLongSampleSteps = 4000000;
/// Once some loop is known to be endless, the other verdicts are worth only so many steps.
constexpr uint64_t kCourtesySteps = 30000000;

/// A jump there may close a cycle that passes no loop. Null if the program has none.
const program::Instruction* first_landing(const Subject& subject) {
  for (uint32_t function = 0; function < count(subject.program.functions); ++function) {
    const std::vector<program::Instruction>& code = subject.program.functions[function].code;
    const auto landing = std::ranges::find(code, program::Op::landing, &program::Instruction::op);
    if (landing != code.end() && subject.flow.called(function)) return &*landing;
  }
  return nullptr;
}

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
      const bool builds_input = program.functions[function].author == program::Author::precondition;
      if (subject.flow.recursive(function) && subject.flow.called(function) && !builds_input)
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
    Measures measures(subject_, budget_, progress);
    const Result& safety = measures.safety().result;
    result_.reason = safety.reason;
    if (const program::Instruction* landing = first_landing(subject_);
        landing != nullptr && !measures.safety().only_run_ends && result_.reason.empty())
      result_.reason =
          to_text(subject_.program, landing->position) + ": a cycle through 'setjmp' and 'longjmp' is not known to end";
    result_.states = safety.states;
    result_.boxes = safety.boxes;
    for (Item& item : items_) {
      if (item.verdict.ends) continue;
      if (progress) progress("the loop at " + to_text(subject_.program, item.verdict.position));
      const std::optional<std::string>& why = measures.ends(item.place, item.verdict.recursion);
      item.verdict.why = why.value_or(measures.safety().proof ? "" : "it has no invariant");
      if (why) item.verdict.ends = true;
      refute(item);
    }
    if (result_.failure || std::ranges::all_of(items_, [](const Item& item) { return item.verdict.ends.has_value(); }))
      return;
    endless_.sample(kLongSampleSteps);
    for (Item& item : items_) refute(item);
  }

  const Subject& subject_;
  Budget& budget_;
  EndlessRuns endless_;
  std::vector<Item> items_;
  Result result_;
};

}  // namespace

Result prove_termination(const Subject& subject, const Progress& progress, Budget& budget) {
  return TerminationProver(subject, budget).run(progress);
}

}  // namespace cairn::analysis
