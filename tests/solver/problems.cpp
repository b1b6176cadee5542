#include "solver/problems.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "formats/definition_file.hpp"
#include "harness/text.hpp"
#include "solver/small_models.hpp"

namespace cairn::harness {

namespace {

constexpr const char* kValid = R"(
struct node { node *next; };
struct twin { twin *left; twin *right; };
struct item { item *next; int data; };

pred ls(x, y) = x == y || exists n: x != y * x |-> node{n} * ls(n, y);
pred path(x, y) = x == y || exists n: x |-> node{n} * path(n, y);
pred back(x, y) = x == y || exists m: back(x, m) * m |-> node{y};
pred even(x, y) = x == y || exists n: x |-> node{n} * odd(n, y);
pred odd(x, y) = exists n: x |-> node{n} * even(n, y);
pred dll(x, p, l, y) = x == y * p == l || exists n: x |-> twin{n, p} * dll(n, x, l, y);
pred lld(x, p, l, y) = x == y * p == l || exists m: l |-> twin{y, m} * lld(x, p, m, l);
pred tree(x) = x == nil || exists l, r: x |-> twin{l, r} * tree(l) * tree(r);
pred hole(x, h) = x == h || exists l, r: x |-> twin{l, r} * hole(l, h) * tree(r)
                         || exists l, r: x |-> twin{l, r} * tree(l) * hole(r, h);
pred len(x, y, int k) = x == y && k == 0 || exists n: x |-> node{n} * len(n, y, k - 1);
pred pairs(x, y, int k) = x == y && k == 0 || exists m, n: x |-> node{m} * m |-> node{n} * pairs(n, y, k - 2);
pred items(x) = x == nil || exists n: x |-> item{n, _} * items(n);
pred sorted(x, int least) = x == nil || exists n, int d: x |-> item{n, d} * sorted(n, d) && least <= d;
pred spine(twin *x, twin *y) = x == y || exists n: x->left |-> n * spine(n, y);
pred chain(x, y) = x == y || exists twin *t, n: x == &t->right * t->right |-> n * chain(n, y);

prove ls(x, y) * ls(y, nil) |- ls(x, nil);
prove ls(x, y) * ls(y, z) * z |-> node{w} |- ls(x, z) * z |-> node{w};
prove x != z * x |-> node{y} * ls(y, z) |- ls(x, z);
prove ls(x, y) |- path(x, y);
prove path(x, nil) |- ls(x, nil);
prove path(x, y) * y |-> node{z} |- exists w: ls(x, w) * w |-> node{z};
prove path(x, y) * path(y, z) |- path(x, z);
prove path(x, y) |- back(x, y);
prove back(x, y) |- path(x, y);
prove odd(x, y) * odd(y, z) |- even(x, z);
prove dll(x, p, l, y) |- lld(x, p, l, y);
prove dll(x, p, l, y) * dll(y, l, m, z) |- dll(x, p, m, z);
prove hole(x, h) * tree(h) |- tree(x);
prove len(x, y, a) * len(y, z, b) |- len(x, z, a + b);
prove len(x, y, a) && a > 0 |- exists m: len(x, m, a - 1) * m |-> node{y};
prove pairs(x, y, a) |- len(x, y, a);
prove path(x, y) |- exists int a: len(x, y, a) && a >= 0;
prove sorted(x, a) |- items(x);
prove sorted(x, a) && b <= a |- sorted(x, b);
prove spine(x, y) * spine(y, z) |- spine(x, z);
prove chain(x, y) * chain(y, z) |- chain(x, z);
)";

template <class Items>
void shuffle(Items& items, Generator& random, size_t from = 0) {
  for (size_t end = items.size(); end > from + 1; --end)
    std::swap(items[end - 1], items[from + random.below(end - from)]);
}

Vars identity(size_t size) {
  Vars result(size);
  std::iota(result.begin(), result.end(), 0U);
  return result;
}

Var any_variable(const Formula& formula, Sort sort, Generator& random) {
  Vars candidates;
  for (Var variable = 0; variable < formula.variables.size(); ++variable) {
    if (formula.variables[variable].sort == sort) candidates.push_back(variable);
  }
  return candidates[random.below(candidates.size())];
}

std::vector<Var*> spatial_places(Formula& formula) {
  std::vector<Var*> places;
  for (PointsTo& cell : formula.cells) {
    places.push_back(&cell.source);
    for (Var& value : cell.values) places.push_back(&value);
  }
  for (Call& call : formula.calls) {
    for (Var& argument : call.arguments) places.push_back(&argument);
  }
  return places;
}

void change_comparison(Formula& formula, Generator& random) {
  const bool equation = random.chance(40);
  std::vector<VarPair>& pairs = equation ? formula.equal : formula.distinct;
  if (pairs.empty() || random.chance(20)) {
    pairs.push_back({any_variable(formula, Sort::pointer, random), any_variable(formula, Sort::pointer, random)});
    return;
  }
  shuffle(pairs, random);
  if (random.chance(30)) (equation ? formula.distinct : formula.equal).push_back(pairs.back());
  pairs.pop_back();
}

void change(const Definitions& definitions, Formula& formula, Generator& random) {
  const std::vector<Var*> places = spatial_places(formula);
  if (!formula.arithmetic.empty() && random.chance(50)) {
    Constraint& constraint = formula.arithmetic[random.below(formula.arithmetic.size())];
    if (random.chance(60)) {
      constraint.term.constant += random.chance(50) ? 1 : -1;
    } else {
      constraint.relation =
          static_cast<Relation>((static_cast<uint32_t>(constraint.relation) + 1 + random.below(2)) % 3);
    }
  } else if (!formula.cells.empty() && !formula.cells[0].whole() && random.chance(30)) {
    PointsTo& cell = formula.cells[0];
    const std::vector<Variable>& fields = definitions.records[cell.record].fields;
    const uint32_t other = (cell.only_field + 1) % fields.size();
    if (fields[other].sort == fields[cell.only_field].sort) cell.only_field = other;
  } else if (!places.empty() && random.chance(60)) {
    Var& place = *places[random.below(places.size())];
    place = any_variable(formula, formula.variables[place].sort, random);
  } else {
    change_comparison(formula, random);
  }
}

/// The right side gets predicates of its own, so that a change in a rule affects one side only.
void copy_predicates(Problem& problem) {
  const uint32_t known = count(problem.definitions.predicates);
  const auto redirect = [&](Formula& formula) {
    for (Call& call : formula.calls) call.predicate.index += known;
  };
  for (uint32_t index = 0; index < known; ++index) {
    Predicate copy = problem.definitions.predicates[{index}];
    copy.name = problem.definitions.unused_name(copy.name + "_copy");
    for (Formula& rule : copy.rules) redirect(rule);
    problem.definitions.predicates.add(std::move(copy));
  }
  redirect(problem.right);
}

/// Takes away the range that the generator gives to each integer.
void unbound_integers(Formula& formula) {
  for (Var variable = 1; variable < formula.variables.size(); ++variable) {
    std::erase(formula.arithmetic, Constraint::at_most({}, LinearTerm::of(variable)));
    std::erase(formula.arithmetic, Constraint::at_most(LinearTerm::of(variable), LinearTerm::number(kLargestInteger)));
  }
}

void unfold_one_call(const Definitions& definitions, Formula& formula, Generator& random) {
  if (formula.calls.empty()) return;
  shuffle(formula.calls, random);
  const Call call = formula.calls.back();
  formula.calls.pop_back();
  const std::vector<Formula>& rules = definitions.predicates[call.predicate].rules;
  formula.instantiate(rules[random.below(rules.size())], call.arguments);
}

/// Variable v moves to place `renaming[v]`.
void rearrange(Formula& formula, Vars renaming, Generator& random) {
  while (renaming.size() < formula.variables.size()) renaming.push_back(count(renaming));
  shuffle(renaming, random, formula.free_count + 1);
  formula.rename(renaming);
  const std::vector<Variable> before = formula.variables;
  for (Var variable = 1; variable < before.size(); ++variable) {
    formula.variables[renaming[variable]] = {"v" + std::to_string(renaming[variable]), before[variable].sort};
  }
  shuffle(formula.cells, random);
  shuffle(formula.calls, random);
  shuffle(formula.arithmetic, random);
  for (auto* pairs : {&formula.equal, &formula.distinct}) {
    shuffle(*pairs, random);
    for (VarPair& pair : *pairs) {
      if (random.chance(50)) std::swap(pair.left, pair.right);
    }
  }
}

}  // namespace

std::string Problem::text() const { return write({.definitions = definitions, .queries = {query()}}, Format::sl); }

void attempt(const Problem& problem, uint64_t steps, const std::function<void(Budget&)>& method) {
  Budget budget;
  try {
    budget.attempt(steps, [&] { method(budget); });
  } catch (const GiveUp& reason) {
    EXPECT_FALSE(contains(reason.what(), "internal error")) << reason.what() << "\n" << problem.text();
  }
}

std::vector<Problem> parse_problems(const std::string& text) {
  const Document document = parse(text, "problems.sl");
  std::vector<Problem> problems;
  problems.reserve(document.queries.size());
  for (const Query& query : document.queries) problems.push_back({document.definitions, query.left, query.right});
  return problems;
}

const std::vector<Problem>& valid_problems() {
  static const std::vector<Problem> problems = parse_problems(kValid);
  return problems;
}

Problem random_problem(uint64_t seed, const Shape& shape) {
  Generator random(seed, shape);
  Problem problem;
  const uint32_t free_count = 1 + random.below(3);
  // Most random formulas are contradictory, and entail anything.
  do {
    problem.definitions = random.definitions();
    problem.left = random.formula(problem.definitions, free_count);
  } while (random.chance(95) && !find_small_model(problem.definitions, problem.left,
                                                  [](const Heap& heap) { return heap.cell_count() > 0; }));
  if (shape.integers && random.chance(60)) {
    unbound_integers(problem.left);
    for (Predicate& predicate : problem.definitions.predicates)
      std::ranges::for_each(predicate.rules, unbound_integers);
  }
  if (random.chance(20)) {
    problem.right = random.formula(problem.definitions, free_count);
    return problem;
  }
  problem.right = problem.left;
  while (random.chance(45)) unfold_one_call(problem.definitions, problem.left, random);
  if (random.chance(15)) unfold_one_call(problem.definitions, problem.right, random);
  for (Var* place : spatial_places(problem.right)) {
    if (random.chance(12)) *place = problem.right.add_variable({"", problem.right.variables[*place].sort});
  }
  if (random.chance(70)) copy_predicates(problem);
  while (random.chance(55)) problem = mutant(std::move(problem), random);
  return problem;
}

Problem random_segment_problem(uint64_t seed) {
  static const Problem blank = parse_problems(R"(
      struct node { node *next; };
      pred ls(x, y) = x == y || exists n: x != y * x |-> node{n} * ls(n, y);
      prove a == a * b == b * c == c * d == d |- emp;)")[0];
  Generator random(seed);
  Problem problem = blank;
  problem.left.equal.clear();
  const auto link = [&](Formula& side, Var from, Var to, bool cell) {
    if (cell) {
      side.cells.push_back({from, {0}, {to}});
    } else {
      side.calls.push_back({{0}, {from, to}});
    }
  };
  // The right side follows the same walk as the left one, with longer strides.
  Var at = 1;
  Var start = at;
  for (uint32_t left = 1 + random.below(4); left > 0; --left) {
    const Var next = random.chance(60) ? (at + 1) % 5 : random.below(5);
    const bool cell = random.chance(35) && (left > 1 || !problem.left.calls.empty());
    link(problem.left, at, next, cell);
    if (left > 1 && random.chance(50)) {
      at = next;
      continue;
    }
    link(problem.right, start, next, cell && start == at && random.chance(60));
    start = at = random.chance(70) ? next : 1 + random.below(4);
  }
  while (random.chance(50)) problem.left.distinct.push_back({random.below(5), 1 + random.below(4)});
  while (random.chance(30)) change(problem.definitions, random.chance(50) ? problem.left : problem.right, random);
  return problem;
}

Problem random_list_problem(uint64_t seed) {
  constexpr const char* kLists = R"(
      struct node { node *other; node *next; int data; };
      struct link { link *next; };
      pred ls(x, y) = x == y || exists n: x != y * x |-> node{.next = n} * ls(n, y);
      pred to(y, x) = exists n: x |-> node{.next = n} * to(y, n) * y != x || y == x;
      pred list(x) = x == nil || exists n: x |-> node{.next = n} * list(n);
      pred side(x, y) = x == y || exists n: x != y * x |-> node{.other = n} * side(n, y);
      pred links(x, y) = x == y || exists n: x != y * x |-> link{n} * links(n, y);)";
  Generator random(seed);
  const auto variable = [&] { return std::string(std::array{"nil", "a", "b", "c", "d"}[random.below(5)]); };
  const auto cell = [&](const std::string& from, const std::string& to) {
    const std::string other = random.chance(15) ? ", .other = " + variable() : "";
    return fmt::format(" * {} |-> node{{.next = {}{}{}}}", from, to, other, random.chance(15) ? ", .data = i" : "");
  };
  const auto segment = [&](const std::string& from, const std::string& to) {
    if (to == "nil" && random.chance(50)) return fmt::format(" * list({})", from);
    if (random.chance(30)) return fmt::format(" * to({}, {})", to, from);
    return fmt::format(" * {}({}, {})", random.chance(88) ? "ls" : random.chance(50) ? "side" : "links", from, to);
  };
  std::string left = "emp";
  std::string right = "exists e0, e1, e2, e3: emp";
  std::string at = "a";
  std::string start = at;
  for (uint32_t edges = 1 + random.below(3); edges > 0; --edges) {
    const std::string next = at == "nil" || at == "d" || random.chance(35) ? variable() : std::string(1, at[0] + 1);
    left += random.chance(35) ? cell(at, next) : segment(at, next);
    if (random.chance(50)) left += fmt::format(" * {} != {}", at, next);
    at = next;
    if (edges > 1 && random.chance(50)) continue;
    if (random.chance(35)) {
      const std::string second = fmt::format("e{}", edges);
      right += random.chance(50)
                   ? segment(second, next) + cell(start, second)
                   : cell(start, second) + (random.chance(80) ? segment(second, next) : cell(second, next));
      if (random.chance(15)) right += fmt::format(" * {} {} {}", second, random.chance(50) ? "==" : "!=", variable());
    } else {
      right += random.chance(15) ? cell(start, next) : segment(start, next);
    }
    start = at = random.chance(70) ? next : variable();
  }
  return parse_problems(fmt::format("{} prove {} |- {};", kLists, left, right))[0];
}

Problem mutant(Problem problem, Generator& random) {
  Formula* target = random.chance(50) ? &problem.left : &problem.right;
  const std::vector<PredicateId> reached = problem.definitions.reachable_from(*target);
  if (!reached.empty() && random.chance(60)) {
    std::vector<Formula>& rules = problem.definitions.predicates[reached[random.below(reached.size())]].rules;
    target = &rules[random.below(rules.size())];
  }
  change(problem.definitions, *target, random);
  return problem;
}

Problem disguised(Problem problem, Generator& random) {
  const auto before = problem.definitions.predicates;
  Vars places = identity(before.size());
  shuffle(places, random);
  IdVector<PredicateId, Vars> parameter_places;
  for (const Predicate& predicate : before) {
    Vars order = identity(predicate.parameters.size() + 1);
    shuffle(order, random, 1);
    parameter_places.add(order);
  }
  const auto disguise = [&](Formula& formula, const Vars& free_places) {
    for (Call& call : formula.calls) {
      const Vars arguments = call.arguments;
      for (size_t i = 0; i < arguments.size(); ++i)
        call.arguments[parameter_places[call.predicate][i + 1] - 1] = arguments[i];
      call.predicate = {places[call.predicate.index]};
    }
    rearrange(formula, free_places, random);
  };
  for (const PredicateId id : before.ids()) {
    Predicate& predicate = problem.definitions.predicates[{places[id.index]}] = before[id];
    predicate.name = "q" + std::to_string(places[id.index]);
    shuffle(predicate.rules, random);
    for (Formula& rule : predicate.rules) disguise(rule, parameter_places[id]);
    const std::span<const Variable> parameters = predicate.rules[0].free_variables();
    predicate.parameters.assign(parameters.begin(), parameters.end());
  }
  for (const RecordId id : problem.definitions.records.ids()) {
    Record& record = problem.definitions.records[id];
    if (!record.is_tuple()) record.name = "r" + std::to_string(id.index);
  }
  Vars free_places = identity(problem.left.free_count + 1);
  shuffle(free_places, random, 1);
  disguise(problem.left, free_places);
  disguise(problem.right, free_places);
  return problem;
}

}  // namespace cairn::harness
