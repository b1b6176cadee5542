#include "grammar/grammar.hpp"

#include <algorithm>

#include "grammar/exposure.hpp"
#include "infer/segments.hpp"
#include "match/matcher.hpp"
#include "solver/solver.hpp"

namespace cairn::grammar {

namespace {

constexpr uint64_t kStepsPerLemma = 3'000'000;
constexpr size_t kMostContexts = 200;

Words key_of(const Formula& piece) {
  Words key{piece.free_count, count(piece.cells), count(piece.calls)};
  for (const PointsTo& cell : piece.cells) key.push_back(cell.record.index);
  for (const Call& call : piece.calls) key.push_back(call.predicate.index);
  piece.each_variable([&](Var variable) { key.push_back(variable); });
  return key;
}

Formula with_call(const Formula& piece, const Call& call) {
  return {{.calls = {call}}, piece.variables, piece.free_count};
}

/// The calls of one nonterminal that have the same ports as a piece: its free cells must be inside, and whatever else
/// is free must be pointed to.
class Wirings {
 public:
  Wirings(const NormalForm& form, const Formula& piece, PredicateId nonterminal, Budget& budget)
      : piece_(piece),
        cells_(form.cells_of(piece)),
        inside_(form.inside[nonterminal]),
        arity_(form.definitions.predicates[nonterminal].parameters.size()),
        budget_(budget) {
    extend();
  }

  std::vector<Vars> found;

 private:
  bool is_taken(Var variable) const { return std::ranges::count(arguments_, variable) > 0; }

  void extend() {
    budget_.tick(piece_.variables.size());
    const bool inside = arguments_.size() < inside_;
    size_t missing = 0;
    for (Var variable = 1; variable <= piece_.free_count; ++variable) {
      if (!is_taken(variable) && (cells_[variable] || !inside)) ++missing;
    }
    if (arguments_.size() + missing > (inside ? inside_ : arity_)) return;
    if (arguments_.size() == arity_) {
      found.push_back(arguments_);
      return;
    }
    for (Var variable = 0; variable < count(cells_); ++variable) {
      if (inside ? !cells_[variable] || is_taken(variable) : cells_[variable] && !is_taken(variable)) continue;
      arguments_.push_back(variable);
      extend();
      arguments_.pop_back();
    }
  }

  const Formula& piece_;
  std::vector<bool> cells_;
  size_t inside_;
  size_t arity_;
  Budget& budget_;
  Vars arguments_;
};

std::vector<bool> below_recursion(const Definitions& definitions) {
  const Graph calls = definitions.call_graph();
  const std::vector<bool> cyclic = strongly_connected_components(calls).cyclic;
  std::vector<uint32_t> recursive;
  for (uint32_t number = 0; number < count(cyclic); ++number) {
    if (cyclic[number]) recursive.push_back(number);
  }
  return reachable(calls, recursive);
}

}  // namespace

Grammar::Grammar(Definitions source, Budget& budget) {
  infer::add_segments(source);
  const std::vector<bool> wanted = below_recursion(source);
  std::vector<PredicateId> subjects;
  for (const PredicateId predicate : source.predicates.ids()) {
    if (wanted[predicate.index]) subjects.push_back(predicate);
  }
  form_.definitions.records = source.records;
  form_.add(source, subjects, budget);
  const std::vector<bool> useful = below_recursion(form_.definitions);
  for (const PredicateId nonterminal : form_.inside.ids()) {
    if (!useful[nonterminal.index] || form_.inside[nonterminal] == 0) continue;
    targets_.push_back(nonterminal);
    for (const Formula& rule : form_.definitions.predicates[nonterminal].rules)
      widest_rule_ = std::max(widest_rule_, rule.cells.size() + rule.calls.size());
  }
  // Of equivalent calls the first is taken, and the user's own predicates tend to have the fewest parameters.
  std::ranges::sort(targets_, {}, [&](PredicateId nonterminal) {
    return std::pair(form_.definitions.predicates[nonterminal].parameters.size(), nonterminal);
  });
}

/// Those that keep the fewest of the piece's existentials come first.
std::vector<Call> Grammar::proposals(const Formula& piece, Budget& budget) const {
  const Definitions& definitions = form_.definitions;
  std::optional<Heap> model;
  std::multimap<ptrdiff_t, Call> calls;
  for (const PredicateId nonterminal : targets_) {
    const std::vector<Vars> wirings = Wirings(form_, piece, nonterminal, budget).found;
    if (wirings.empty()) continue;
    if (!model) {
      Formula named = blank_formula(count(piece.variables) - 1);
      static_cast<Atoms&>(named) = piece;
      model = solver::find_witness(definitions, named, {}, automata::Witness::smallest, budget).value().heap.value();
    }
    const Formula head = definitions.call_of(nonterminal);
    match::Matcher matcher(definitions, head, budget);
    for (const Vars& arguments : wirings) {
      std::vector<Value> values;
      for (const Var argument : arguments)
        values.push_back(argument == kNil ? Value() : model->stack[argument - 1].value);
      if (matcher.match(match::StoredHeapView(*model), values, match::Extent::whole, budget).holds)
        calls.emplace(std::ranges::count_if(arguments, [&](Var argument) { return piece.is_existential(argument); }),
                      Call{nonterminal, arguments});
    }
  }
  std::vector<Call> ordered;
  ordered.reserve(calls.size());
  for (auto& [kept, call] : calls) ordered.push_back(std::move(call));
  return ordered;
}

bool Grammar::entails(Formula left, const Call& right, Budget& budget) {
  Vars ports;
  for (const Var argument : right.arguments) {
    if (argument != kNil && std::ranges::count(ports, argument) == 0) ports.push_back(argument);
  }
  left.calls.push_back(right);
  left.set_free(ports);
  Words key = key_of(left);
  if (const auto known = lemmas_.find(key); known != lemmas_.end()) return known->second;
  Query query{.kind = Query::Kind::entailment, .right = blank_formula(left.free_count)};
  query.right.calls = {left.calls.back()};
  left.calls.pop_back();
  std::ranges::copy(query.right.variables, left.variables.begin());
  query.left = std::move(left);
  const bool proved = infer::is_proved(form_.definitions, query, kStepsPerLemma, budget);
  return lemmas_[std::move(key)] = proved;
}

std::optional<Call> Grammar::fold(const Formula& piece, Budget& budget) {
  Words key = key_of(piece);
  if (const auto known = folded_.find(key); known != folded_.end()) return known->second;
  std::optional<Call> best;
  for (const Call& call : proposals(piece, budget)) {
    const auto is_new_cell = [&](Var argument) {
      return piece.is_existential(argument) && std::ranges::count(best->arguments, argument) == 0;
    };
    const bool is_better =
        !best || (std::ranges::none_of(call.arguments, is_new_cell) &&
                  !entails(with_call(piece, *best), call, budget) && entails(with_call(piece, call), *best, budget));
    if (is_better && entails(piece, call, budget)) best = call;
  }
  return folded_[std::move(key)] = best;
}

const std::vector<Formula>& Grammar::unfold(PredicateId nonterminal, Var parameter, Budget& budget) {
  if (const auto known = unfolded_.find({nonterminal, parameter}); known != unfolded_.end()) return known->second;
  const uint32_t first_context = count(form_.inside);
  if (first_context > kMostContexts + 4 * targets_.size())
    throw GiveUp("the definitions cannot be unfolded from each cell that the program reads");
  std::vector<Formula> rules = rules_exposing(form_, nonterminal, parameter, budget);
  // A context would need contexts of its own, so it gives way to a nonterminal that includes it.
  for (Formula& rule : rules) {
    for (Call& call : rule.calls) {
      if (call.predicate.index < first_context) continue;
      std::optional<Call> known = fold(form_.definitions.call_of(call.predicate), budget);
      if (!known) continue;
      for (Var& argument : known->arguments) argument = argument == kNil ? kNil : call.arguments[argument - 1];
      call = std::move(*known);
    }
  }
  return unfolded_[{nonterminal, parameter}] = std::move(rules);
}

}  // namespace cairn::grammar
