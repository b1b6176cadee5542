#include "analysis/temporal/labels.hpp"

#include "analysis/execute/alarm.hpp"
#include "analysis/state/reach.hpp"

namespace cairn::analysis {

using AtomKind = ltl::Atom::Kind;
using program::Op;

Labeller::Labeller(const StagedProgram& staged, const Subject& subject, const ltl::Formula& formula, ltl::Buchi& buchi,
                   Domain& domain, bool hasty, uint8_t visits, Budget& budget)
    : VisitCounter(subject.program, visits),
      staged_(staged),
      subject_(subject),
      formula_(formula),
      buchi_(buchi),
      domain_(domain),
      judge_(staged, subject, formula, domain, hasty, budget),
      budget_(budget) {
  for (size_t atom = 0; atom < formula.atoms.size(); ++atom) shapes_ |= formula.atoms[atom].is_shape() ? 1U << atom : 0;
  has_hidden_calls_ =
      staged.staging.calls_are_steps && std::ranges::count(subject.flow.callees(staged.entry), true) > 1;
}

bool Labeller::unfolds(State& state, std::vector<State>& next, const std::function<void()>& work) {
  state_ = &state;
  truths_.assign(formula_.atoms.size(), std::nullopt);
  try {
    work();
    return false;
  } catch (const Folded& folded) {
    domain_.expose(std::move(state), folded.object, next);
    return true;
  }
}

void Labeller::on_moment(State state, std::vector<State>& next) {
  const bool begins = instruction_at(subject_.program, state.place()).role == program::Role::beginning;
  if (begins || state.notes[kAutomaton] == kNone || !staged_.is_visible(state.place())) {
    if (begins) state.notes[kAutomaton] = ltl::Buchi::kInitial;
    begun_ = begun_ || begins;
    ++state.frames.back().place.pc;
    next.push_back(std::move(state));
    return;
  }
  terminated_ = false;
  std::vector<std::pair<ltl::Buchi::Transition, bool>> enabled;
  const auto find_enabled = [&] {
    for (const ltl::Buchi::Transition& transition : buchi_.transitions(state.notes[kAutomaton])) {
      const auto allows = [&](ltl::Letter atoms) {
        return may_be(transition.holding & atoms, Truth::yes) && may_be(transition.failing & atoms, Truth::no);
      };
      const auto better = [&](const auto& known) { return buchi_.is_as_good(known.first, transition); };
      if (std::ranges::any_of(enabled, better) || !allows(~shapes_) || !allows(shapes_)) continue;
      std::erase_if(enabled, [&](const auto& known) { return buchi_.is_as_good(transition, known.first); });
      enabled.emplace_back(transition, has_hidden_calls_ && may_stutter(transition.target));
    }
  };
  if (unfolds(state, next, find_enabled)) return;
  ++state.frames.back().place.pc;
  for (const auto& [transition, stutters] : enabled) {
    budget_.tick(4 + state.objects.size());
    State& successor = next.emplace_back(state);
    successor.notes[kAutomaton] = transition.target;
    successor.label |= transition.accepts | kMoment;
    successor.notes[kStutters] = stutters ? 1 : 0;
  }
}

bool Labeller::on_end(State& state, std::vector<State>& next) {
  if (instruction_at(subject_.program, state.place()).op == Op::cut || state.numbers.is_contradictory()) return true;
  if (state.summary.valid() && state.notes[kAutomaton] == kNone &&
      subject_.flow.callees(staged_.entry)[state.place().function])
    throw Alarm{Alarm::Kind::doubt, "the program may end within a recursion", state.place(), state.trace};
  if (state.notes[kAutomaton] == kNone) return true;
  terminated_ = true;
  bool accepts = false;
  if (!unfolds(state, next, [&] { accepts = may_stutter(state.notes[kAutomaton]); }) && accepts)
    throw Alarm{Alarm::Kind::doubt, "a run that ends may break the formula", {}, state.trace};
  return true;
}

bool Labeller::may_be(ltl::Letter atoms, Truth truth) {
  for (uint32_t atom = 0; atom < count(truths_); ++atom) {
    if (!forest::has(atoms, atom)) continue;
    if (!truths_[atom]) truths_[atom] = judge_.evaluate(*state_, atom, terminated_);
    if (*truths_[atom] == negated(truth)) return false;
    if (*truths_[atom] == Truth::maybe) unsettled_ = formula_.atoms[atom].text;
  }
  return true;
}

// Atoms are settled in the order of their cost, and only while the answer is open.
bool Labeller::may_stutter(uint32_t automaton) {
  ltl::Letter may_hold = UINT32_MAX;
  ltl::Letter may_fail = UINT32_MAX;
  for (const auto& [first, last] : {std::pair(AtomKind::terminated, AtomKind::in),
                                    {AtomKind::equal, AtomKind::garbage_free},
                                    {AtomKind::shape, AtomKind::whole_tree}}) {
    for (uint32_t atom = 0; atom < count(truths_); ++atom) {
      if (formula_.atoms[atom].kind < first || formula_.atoms[atom].kind > last) continue;
      if (!may_be(1U << atom, Truth::yes)) may_hold &= ~(1U << atom);
      if (!may_be(1U << atom, Truth::no)) may_fail &= ~(1U << atom);
    }
    if (!buchi_.may_accept_stutter(automaton, may_hold, may_fail)) return false;
  }
  return true;
}

bool Labeller::on_call(const State& caller, Call& call) {
  const bool is_observed = caller.notes[kAutomaton] != kNone && !staged_.staging.calls_are_steps;
  start_notes(call.entry, is_observed ? caller.notes[kAutomaton] : kNone);
  if (is_observed) judge_.bequeath(caller, call);
  return is_observed;
}

bool Labeller::on_return(State& caller, const State& exit) {
  caller.notes[kProgress] |= exit.notes[kProgress];
  if (exit.notes[kAutomaton] != kNone) caller.notes[kAutomaton] = exit.notes[kAutomaton];
  return exit.notes[kAutomaton] != kNone;
}

// No run makes progress for ever, so such a step lies on no cycle that matters.
void Labeller::on_checkpoint(State& state, Point point) {
  if (!state.summary.valid() && point != Point::entry && std::exchange(state.notes[kProgress], 0) != 0)
    state.origin = {};
}

// Counting begins with the observation. A summary may belong to either side, unless it builds the input.
bool Labeller::is_counting(const State& state) const {
  return state.notes[kAutomaton] != kNone ||
         (state.summary.valid() && program_.functions[state.place().function].author != program::Author::precondition);
}

// As few ghosts as possible lead to all the garbage.
bool Labeller::on_garbage(State& state) {
  if (!staged_.staging.keeps_garbage) return false;
  state.ghosts.resize(state.notes[kOuterCount]);
  std::vector<Value> orphans;
  std::vector<bool> reached = reached_from(state, roots_of(state), domain_);
  for (uint32_t number = 0; number < count(reached); ++number) {
    if (reached[number] || state.objects[number].form > Form::part) continue;
    const std::vector<bool> own = reached_from(state, {number}, domain_);
    std::erase_if(orphans, [&](const Value& orphan) { return own[orphan.id]; });
    orphans.push_back(Value::pointer(number));
    for (size_t other = 0; other < own.size(); ++other) reached[other] = reached[other] || own[other];
  }
  state.ghosts.insert(state.ghosts.end(), orphans.begin(), orphans.end());
  return true;
}

}  // namespace cairn::analysis
