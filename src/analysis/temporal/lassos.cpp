#include "analysis/temporal/lassos.hpp"

#include "analysis/temporal/concrete_atoms.hpp"
#include "analysis/temporal/descents.hpp"

namespace cairn::analysis {

using machine::Ending;

namespace {

constexpr uint64_t kShortRun = 20000;
constexpr size_t kLongestPrefix = 40;

/// Garbage never changes, but the cells that it points to do.
void append_garbage(const machine::Interpreter& machine, std::vector<int64_t>& print) {
  const machine::Memory& memory = machine.memory();
  const std::vector<machine::Word> values = machine.held_values(false);
  std::vector<uint32_t> roots;
  roots.reserve(values.size());
  for (const machine::Word word : values) roots.push_back(word.block);
  std::vector<bool> is_held(memory.size());
  for (const uint32_t block : memory.reach(roots)) is_held[block] = true;
  std::ranges::copy_if(machine.allocated_blocks(), std::back_inserter(roots),
                       [&](uint32_t block) { return !is_held[block]; });
  if (roots.size() > values.size())
    std::ranges::copy(memory.fingerprint(values, memory.reach(roots)), std::back_inserter(print));
}

}  // namespace

bool Lassos::has_assumptions() const {
  const std::vector<bool> watched = subject_.flow.callees(staged_.entry);
  for (size_t number = 0; number < watched.size(); ++number) {
    const std::vector<program::Instruction>& code = subject_.program.functions[number].code;
    if (watched[number] && std::ranges::count(code, program::Op::cut, &program::Instruction::op) > 0) return true;
  }
  return false;
}

bool Lassos::breaks_formula(const machine::Chooser& chooser, uint64_t max_steps, Failure& failure) {
  failure = {Violation::formula, "a run breaks the formula"};
  machine::Interpreter machine(subject_.executable, search::recording(chooser, failure.inputs));
  std::vector<ltl::Valuation> word;
  std::vector<ltl::Letter> guessed;
  // For each state at the head of a loop, the moments and the inputs before it.
  std::map<std::vector<int64_t>, std::pair<size_t, size_t>> seen;
  const auto note = [&](bool terminated) {
    budget_.tick(machine.frames().size() / 8);
    const ConcreteAtoms::Judgement judgement = ConcreteAtoms(staged_, machine, budget_).judge(formula_, terminated);
    word.push_back(judgement.valuation);
    guessed.push_back(judgement.guessed);
    failure.moments.push_back({terminated ? program::Place() : machine.place(), word.back().holding});
  };
  budget_.tick(50);
  bool begun = false;
  std::optional<size_t> cycle;
  Descents descents;
  size_t depth = 0;
  for (const uint64_t end = budget_.steps() + max_steps; !cycle; budget_.tick(machine.take_effort())) {
    const program::Instruction& instruction = instruction_at(subject_.program, machine.place());
    if (begun && subject_.flow.loop_at(machine.place()) != kNone) {
      std::vector<int64_t> print = machine.fingerprint();
      if (staged_.staging.keeps_garbage) append_garbage(machine, print);
      budget_.tick(print.size() / 8);
      const auto [earlier, added] = seen.try_emplace(std::move(print), word.size(), failure.inputs.size());
      // A cycle within a hidden call leaves the last moment standing for ever.
      if (!added && !word.empty()) cycle = std::min(earlier->second.first, word.size() - 1);
      failure.cycle = earlier->second.second;
      if (cycle) break;
    }
    const bool entered = std::exchange(depth, machine.frames().size()) < machine.frames().size();
    descents.keep(depth);
    if (entered && !word.empty() && subject_.flow.recursive(machine.place().function)) {
      const Descents::Mark now{failure.steps, word.size(), failure.inputs.size()};
      if (const auto round = descents.enter(subject_.program, machine, now, failure.inputs, budget_)) {
        cycle = std::min(round->moments, word.size() - 1);
        failure.cycle = round->inputs;
        break;
      }
    }
    if (instruction.op == program::Op::observe && instruction.role == program::Role::beginning) {
      begun = true;
      failure.input = ConcreteAtoms(staged_, machine, budget_).input();
    } else if (instruction.op == program::Op::observe && begun && staged_.is_visible(machine.place())) {
      note(false);
    }
    ++failure.steps;
    if (machine.step() && budget_.steps() < end) continue;
    const bool is_faulty = is_memory_fault(machine.ending());
    if (machine.ending() > Ending::error && !misbehaves_ &&
        (begun || is_faulty || staged_.staging.input.cases.empty())) {
      misbehaves_ = is_faulty;
      obstacle_ = search::obstacle_of(subject_.program, machine);
    }
    const bool may_go_on = machine.ending() == Ending::running || machine.ending() == Ending::inconclusive;
    if (!begun || machine.ending() == Ending::cut || (may_go_on && has_assumptions())) return false;
    if (is_finished(machine.ending())) {
      note(true);
    } else {
      word.push_back({0, UINT32_MAX});
    }
    cycle = word.size() - 1;
    failure.cycle = failure.inputs.size();
  }
  const auto belies_guesses = [](const Input& input) {
    return input.request.choice == program::Choice::garbage && input.value != 0;
  };
  if (std::ranges::none_of(failure.inputs, belies_guesses)) guessed.clear();
  for (size_t i = 0; i < guessed.size(); ++i) {
    word[i].unclear |= guessed[i];
    failure.moments[i].atoms &= ~guessed[i];
  }
  budget_.tick(word.size() * formula_.nodes.size() / 8);
  if (words_.size() < kWordsKept) words_.emplace(word, *cycle);
  failure.first_repeated = *cycle;
  return fails_on_lasso(formula_, word, *cycle) && search::is_confirmed(subject_.executable, failure, budget_);
}

std::optional<Failure> Lassos::search(uint64_t steps) {
  const uint64_t end = budget_.steps() + steps;
  for (unsigned round = 0; budget_.steps() < end; ++round) {
    Failure run;
    if (prefixes_.empty() || (round % 2 == 1 && budget_.steps() + steps / 2 > end)) {
      if (breaks_formula(random_.next(), std::max(kShortRun, steps / 8), run)) return run;
      if (run.inputs.empty()) break;
      continue;
    }
    std::vector<int64_t> prefix = std::move(prefixes_.front());
    prefixes_.pop_front();
    if (breaks_formula(search::scripted(prefix), kShortRun, run)) return run;
    while (prefix.size() < std::min(run.inputs.size(), kLongestPrefix)) {
      const int64_t usual = run.inputs[prefix.size()].value;
      prefixes_.emplace_back(prefix).push_back(usual == 1 ? 0 : 1);
      prefix.push_back(usual);
    }
  }
  return std::nullopt;
}

std::optional<Failure> Lassos::replay(const search::Script& script) {
  Failure run;
  if (!breaks_formula(following(script), 10 * kShortRun, run)) return std::nullopt;
  return run;
}

bool Lassos::refutes(const ltl::Formula& other) const {
  return std::ranges::any_of(words_, [&](const auto& word) { return fails_on_lasso(other, word.first, word.second); });
}

}  // namespace cairn::analysis
