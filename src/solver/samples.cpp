#include "solver/samples.hpp"

#include <algorithm>
#include <set>

namespace cairn::solver {

namespace {
constexpr uint32_t kTriesPerCall = 24;
constexpr uint32_t kMostVariables = 400;
}  // namespace

/// Picks an entry of the pools for each call of a formula, so that they are consistent.
class Samples::Combiner {
 public:
  Combiner(Samples& owner, const Formula& formula) : owner_(owner), formula_(formula), chosen_(formula.calls.size()) {
    consistent_ = aliases_.assume(formula);
    facts_.emplace_back(formula.arithmetic);
    consistent_ = consistent_ && !facts_[0].contradictory();
  }

  /// Finds a combination that was not found before, with `cells` cells in all or, if not `exact`, at most that many in
  /// each call. The entries for a call are tried from a random one among the first `window` on.
  bool next(uint32_t cells, bool exact, uint32_t window) {
    if (!consistent_ || (exact && formula_.cells.size() > cells)) return false;
    aliases_.assume(formula_);
    facts_.resize(1);
    exact_ = exact;
    window_ = window;
    tries_left_ = kTriesPerCall * (2 + count(chosen_));
    return extend(0, exact ? cells - count(formula_.cells) : cells, count(formula_.variables));
  }

  Formula unfolding(Vars& first_cells) const {
    size_t cells = formula_.cells.size();
    size_t variables = formula_.variables.size();
    for (size_t call = 0; call < chosen_.size(); ++call) {
      cells += entries(call)[chosen_[call]].formula.cells.size();
      variables += entries(call)[chosen_[call]].formula.variables.size();
    }
    Formula result{
        {{}, {}, formula_.equal, formula_.distinct, formula_.addresses, formula_.arithmetic}, {}, formula_.free_count};
    result.cells.reserve(cells);
    result.cells = formula_.cells;
    result.variables.reserve(variables);
    result.variables = formula_.variables;
    for (size_t call = 0; call < chosen_.size(); ++call) {
      first_cells.push_back(count(result.cells));
      result.instantiate(entries(call)[chosen_[call]].formula, formula_.calls[call].arguments);
    }
    return result;
  }
  const Facts& facts() const { return facts_.back(); }
  automata::Aliasing& aliases() { return aliases_; }

 private:
  const std::vector<Unfolded>& entries(size_t call) const {
    return owner_.pools_[formula_.calls[call].predicate].entries;
  }

  /// `next_variable` is the number that instantiate() will give to the entry's first existential.
  bool extend(size_t call, uint32_t cells, Var next_variable) {
    if (call == chosen_.size()) return (!exact_ || cells == 0) && seen_.insert(chosen_).second;
    const std::vector<Unfolded>& pool = entries(call);
    const auto size_of = [](const Unfolded& entry) { return entry.formula.cells.size(); };
    const size_t end = std::ranges::upper_bound(pool, cells, {}, size_of) - pool.begin();
    const size_t begin =
        exact_ && call + 1 == chosen_.size() ? std::ranges::lower_bound(pool, cells, {}, size_of) - pool.begin() : 0;
    if (begin == end) return false;
    const size_t offset = owner_.random_() % std::min<size_t>(end - begin, window_);
    const Vars& arguments = formula_.calls[call].arguments;
    for (size_t i = 0; i < end - begin && tries_left_ > 0; ++i) {
      --tries_left_;
      owner_.budget_.tick(4);
      chosen_[call] = static_cast<uint32_t>(begin + (offset + i) % (end - begin));
      const Formula& entry = pool[chosen_[call]].formula;
      const automata::Aliasing::Mark mark = aliases_.mark();
      const size_t depth = facts_.size();
      if (aliases_.apply(pool[chosen_[call]].aliasing, arguments) &&
          assume_arithmetic(entry, arguments, next_variable) &&
          extend(call + 1, exact_ ? cells - count(entry.cells) : cells,
                 next_variable + count(entry.variables) - entry.free_count - 1)) {
        return true;
      }
      aliases_.undo(mark);
      facts_.resize(depth);
    }
    return false;
  }

  bool assume_arithmetic(const Formula& entry, const Vars& arguments, Var next_variable) {
    if (entry.arithmetic.empty()) return true;
    owner_.budget_.tick(12 * entry.arithmetic.size());
    smt::Conjunction renamed = entry.arithmetic;
    for (Constraint& constraint : renamed) {
      constraint.term = constraint.term.renamed(
          [&](Var v) { return entry.is_existential(v) ? next_variable + v - entry.free_count - 1 : arguments[v - 1]; });
    }
    facts_.push_back(Facts(facts_.back()));
    facts_.back().add_all(renamed);
    return !facts_.back().contradictory();
  }

  Samples& owner_;
  const Formula& formula_;
  automata::Aliasing aliases_;
  std::vector<Facts> facts_;
  Vars chosen_;
  std::set<Vars> seen_;
  bool consistent_ = false;
  bool exact_ = false;
  uint32_t window_ = 1;
  uint32_t tries_left_ = 0;
};

void Samples::grow(const Atoms& caller, uint32_t most_cells) {
  if (std::ranges::all_of(caller.calls,
                          [&](const Call& call) { return pools_[call.predicate].sizes_done > most_cells; }))
    return;
  std::vector<PredicateId> predicates = definitions_.reachable_from(caller);
  std::ranges::reverse(predicates);
  struct Maker {
    PredicateId predicate;
    Combiner combiner;
    uint32_t made = 0;
  };
  std::vector<Maker> makers;
  makers.reserve(2 * predicates.size());
  for (const PredicateId id : predicates) {
    for (const Formula& rule : definitions_.predicates[id].rules) makers.push_back({id, {*this, rule}});
  }
  for (uint32_t cells = 0; cells <= most_cells; ++cells) {
    for (Maker& maker : makers) maker.made = 0;
    for (bool changed = true; std::exchange(changed, false);) {
      for (auto& [id, combiner, made] : makers) {
        if (pools_[id].sizes_done > cells || made >= variety_ || !combiner.next(cells, true, kNone)) continue;
        ++made;
        changed = true;
        Vars first_cells;
        Unfolded entry{combiner.unfolding(first_cells)};
        budget_.tick(entry.formula.variables.size() * 4);
        combiner.aliases().describe(entry.formula.free_count, entry.aliasing);
        if (entry.formula.variables.size() <= kMostVariables) pools_[id].entries.push_back(std::move(entry));
      }
    }
    for (const PredicateId id : predicates) pools_[id].sizes_done = std::max(pools_[id].sizes_done, cells + 1);
  }
}

const std::vector<Samples::Unfolded>& Samples::of(PredicateId predicate, uint32_t most_cells) {
  grow({.calls = {{predicate}}}, most_cells);
  return pools_[predicate].entries;
}

void Samples::visit(const Formula& formula, Effort effort, const Visitor& visitor) {
  grow(formula, effort.cells_per_call);
  Combiner combiner(*this, formula);
  uint32_t failures = 0;
  for (uint32_t round = 0; round < effort.count && failures < 2 + effort.count / 16; ++round) {
    if (!combiner.next(effort.cells_per_call, false, round == 0 ? 1 : 2 + round)) {
      ++failures;
      continue;
    }
    Vars first_cells;
    Formula unfolding = combiner.unfolding(first_cells);
    budget_.tick(unfolding.variables.size() * 4);
    if (!visitor(unfolding, combiner.facts(), first_cells)) return;
  }
}

}  // namespace cairn::solver
