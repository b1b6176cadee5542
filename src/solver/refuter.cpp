#include "solver/refuter.hpp"

#include <algorithm>
#include <set>

#include "solver/formulas.hpp"
#include "solver/model.hpp"

namespace cairn::solver {

namespace {

constexpr uint64_t kStepsPerMatch = 50'000;
constexpr int kIntegerSpread = 3;
/// A search that may try fewer models than this is a quick test, and does without integer edges.
constexpr uint32_t kThoroughSearch = 100;
constexpr size_t kEdgesPerUnfolding = 8;

bool is_whole_cell(const Heap& heap, uint32_t location) {
  return heap.allocated(location) && std::ranges::count(heap.fields(location), Value::absent()) == 0;
}

/// Conditions on the integers of an unfolding under which the right side may fail, and which values near zero seldom
/// meet: denials of its comparisons of free variables, its large constants, and two integers being equal.
smt::Conjunction integer_edges(const Definitions& definitions, const Formula& right, const Vars& integers,
                               Random& random) {
  smt::Conjunction edges;
  const auto any_integer = [&] { return LinearTerm::of(integers[random() % integers.size()]); };
  const auto add_edges_of = [&](const Constraint& constraint) {
    if (constraint.relation == Relation::distinct) edges.push_back(Constraint::equal(any_integer(), any_integer()));
    if (std::abs(constraint.term.constant) <= kIntegerSpread) return;
    const LinearTerm constant = LinearTerm::number(std::abs(constraint.term.constant));
    for (const int sign : {1, -1}) {
      edges.push_back(constraint.relation == Relation::distinct
                          ? Constraint::equal(constant, any_integer().scaled(sign))
                          : Constraint::less(constant, any_integer().scaled(sign)));
    }
  };
  for (const Constraint& constraint : right.arithmetic) {
    if (std::ranges::any_of(constraint.term.monomials, [&](Monomial m) { return right.is_existential(m.variable); })) {
      add_edges_of(constraint);
    } else {
      edges.push_back(constraint.negated());
    }
  }
  for (const PredicateId id : definitions.reachable_from(right)) {
    for (const Formula& rule : definitions.predicates[id].rules) std::ranges::for_each(rule.arithmetic, add_edges_of);
  }
  return edges;
}

}  // namespace

Refuter::Refuter(const Definitions& definitions, const proof::Statement& statement, Budget& budget,
                 match::Extent extent)
    : definitions_(definitions),
      statement_(statement),
      budget_(budget),
      extent_(extent),
      matcher_(definitions, statement.right, budget, match::Algorithm::general),
      has_disequalities_(has_disequalities(definitions, statement.right)) {}

bool Refuter::rejects(const Heap& heap) {
  const auto is_allocated = [&](Var variable) {
    const Value value = variable == kNil ? Value() : heap.stack[variable - 1].value;
    return value.is_record_start() && heap.allocated(value.number);
  };
  if (std::ranges::any_of(statement_.outside, is_allocated)) return false;
  const auto values = stack_values(heap, statement_.right.free_count);
  bool rejected = false;
  budget_.tick(40 + 2 * heap.stack.size());
  budget_.venture(kStepsPerMatch,
                  [&] { rejected = !matcher_.match(match::StoredHeapView(heap), values, extent_, budget_).holds; });
  return rejected;
}

std::optional<Heap> Refuter::try_coincidences(Formula& unfolding, const smt::Assignment& integers, const Heap& general,
                                              uint32_t limit, Random& random) {
  Vars targets{kNil};
  Vars dangling;  // or at a cell that lacks some fields
  std::set<Value> seen;
  for (Var variable = 1; variable < unfolding.variables.size(); ++variable) {
    const Value value = general.stack[variable - 1].value;
    if (!value.is_location() || !seen.insert(value).second) continue;
    targets.push_back(variable);
    if (value.is_record_start() && !is_whole_cell(general, value.number)) dangling.push_back(variable);
  }
  const size_t equalities = unfolding.equal.size();
  const size_t pairs = dangling.size() * targets.size();
  const size_t attempts = dangling.size() > 1 ? std::min<size_t>(2 * pairs, limit) : std::min<size_t>(pairs, limit);
  for (size_t attempt = 0; attempt < attempts; ++attempt) {
    // Each single coincidence, and then several at once.
    for (size_t merges = attempt < pairs ? 1 : 2 + random() % (dangling.size() - 1); merges > 0; --merges) {
      const size_t pair = attempt < pairs && pairs <= limit ? attempt : random() % pairs;
      unfolding.equal.push_back({dangling[pair % dangling.size()], targets[pair / dangling.size()]});
    }
    std::optional<Heap> heap = general_model(definitions_, unfolding, integers);
    unfolding.equal.resize(equalities);
    if (heap && rejects(*heap)) return heap;
  }
  return std::nullopt;
}

std::optional<Heap> Refuter::try_integer_edges(const Formula& unfolding, const Facts& facts, const Vars& variables,
                                               Random& random) {
  smt::Conjunction edges = integer_edges(definitions_, statement_.right, variables, random);
  for (size_t tried = 0; tried < kEdgesPerUnfolding && !edges.empty(); ++tried) {
    std::swap(edges[random() % edges.size()], edges.back());
    Facts narrowed = facts;
    narrowed.add(std::move(edges.back()));
    edges.pop_back();
    budget_.tick(40 + 4 * variables.size());
    const std::optional<smt::Assignment> integers = narrowed.sample(variables, kIntegerSpread, random);
    std::optional<Heap> heap = integers ? general_model(definitions_, unfolding, *integers) : std::nullopt;
    if (heap && rejects(*heap)) return heap;
  }
  return std::nullopt;
}

std::optional<Heap> Refuter::search(Formula& unfolding, const Facts& facts, uint32_t coincidences, Random& random) {
  unfolding.free_count = count(unfolding.variables) - 1;  // so that the stack shows every value
  const Vars variables = integer_variables(unfolding);
  std::optional<Heap> found;
  for (int round = 0; round < (variables.empty() ? 1 : 2) && !found; ++round) {
    const std::optional<smt::Assignment> integers = facts.sample(variables, kIntegerSpread << (2 * round), random);
    std::optional<Heap> general = integers ? general_model(definitions_, unfolding, *integers) : std::nullopt;
    if (!general) return std::nullopt;
    if (rejects(*general)) {
      found = std::move(general);
    } else if (has_disequalities_ && round == 0) {
      found = try_coincidences(unfolding, *integers, *general, coincidences, random);
    }
  }
  if (!found && !variables.empty() && coincidences >= kThoroughSearch)
    found = try_integer_edges(unfolding, facts, variables, random);
  if (found) {
    found->stack.resize(statement_.left.free_count);
  } else {
    ++accepted_;
  }
  return found;
}

std::optional<Heap> Refuter::search(Samples& samples, Samples::Effort effort) {
  std::optional<Heap> found;
  samples.visit(statement_.left, effort, [&](Formula& unfolding, const Facts& facts, const Vars& /*first_cells*/) {
    found = search(unfolding, facts, 2 * effort.count, samples.random());
    return !found;
  });
  return found;
}

}  // namespace cairn::solver
