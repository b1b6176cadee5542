#include "boolean/pure/equalities.hpp"

#include <algorithm>
#include <cadical.hpp>
#include <set>

namespace cairn::boolean {

using namespace tree;

namespace {

constexpr int kSatisfiable = 10;
/// CaDiCaL runs in slices, between which the budget is looked at.
constexpr int kConflictsPerSlice = 1000;
constexpr uint64_t kStepsPerSlice = 500'000;

}  // namespace

EqualitySolver::EqualitySolver(Terms& terms, Budget& budget)
    : terms_(terms), budget_(budget), sat_(std::make_unique<CaDiCaL::Solver>()) {
  // False is the better guess: for an equation it needs no check, and for a cell it means a smaller heap.
  for (const char* option : {"phase", "lucky", "elim"}) sat_->set(option, 0);
  sat_->set("quiet", 1);
  add_clause({literals_[kTrue] = ++variable_count_});
  literals_[kFalse] = -literals_[kTrue];
}

EqualitySolver::~EqualitySolver() = default;

bool EqualitySolver::takes(Term formula) {
  if (taken_.contains(formula)) return true;
  budget_.tick();
  const Node& node = terms_[formula];
  const bool fits = node.op <= Op::variable || (node.op >= Op::negation && node.op <= Op::equal);
  if (!fits || node.type.is_collection() ||
      !std::ranges::all_of(node.arguments, [&](Term part) { return takes(part); }))
    return false;
  taken_.insert(formula);
  return true;
}

void EqualitySolver::add_clause(std::initializer_list<int> literals) {
  budget_.tick(4);
  for (const int literal : literals) sat_->add(literal);
  sat_->add(0);
}

void EqualitySolver::add(Term formula) {
  for (const Term conjunct : terms_.conjuncts(formula)) add_clause({literal_for(conjunct)});
}

uint32_t EqualitySolver::vertex_for(Term value) {
  const auto [place, is_new] = vertices_.try_emplace(value, count(values_));
  if (is_new) values_.push_back(value);
  return place->second;
}

int EqualitySolver::literal_for(Term formula) {
  if (const auto known = literals_.find(formula); known != literals_.end()) return known->second;
  const int literal = define(formula);
  return literals_[formula] = literal;
}

/// Tseitin's encoding.
int EqualitySolver::define(Term formula) {
  const Node& node = terms_[formula];
  if (node.op == Op::negation) return -literal_for(node.arguments[0]);
  if (node.op == Op::variable) {
    flags_.push_back(formula);
    return ++variable_count_;
  }
  if (node.op == Op::equal) {
    Term left = node.arguments[0];
    Term right = node.arguments[1];
    if (terms_[left].type == kBool) return literal_for(terms_.choice(left, right, terms_.negation(right)));
    if (terms_.is(right, Op::choice)) std::swap(left, right);
    if (terms_.is(left, Op::choice)) {
      const auto& parts = terms_[left].arguments;
      return literal_for(terms_.choice(parts[0], terms_.equal(parts[1], right), terms_.equal(parts[2], right)));
    }
    equations_.push_back({vertex_for(left), vertex_for(right), ++variable_count_});
    return variable_count_;
  }
  const int sign = node.op == Op::conjunction ? 1 : -1;
  std::vector<int> parts;
  for (const Term part : node.arguments) parts.push_back(sign * literal_for(part));
  const int all = ++variable_count_;
  for (const int part : parts) add_clause({-all, part});
  for (const int part : parts) sat_->add(-part);
  sat_->add(all);
  sat_->add(0);
  return sign * all;
}

bool EqualitySolver::solve(const std::vector<int>& assumptions) {
  sat_->reserve(variable_count_);
  while (true) {
    budget_.tick(64 + variable_count_);
    for (const int literal : assumptions) sat_->assume(literal);
    sat_->limit("conflicts", kConflictsPerSlice);
    if (const int outcome = sat_->solve(); outcome != 0) return outcome == kSatisfiable;
    budget_.tick(kStepsPerSlice);
  }
}

/// Tells whether clauses were added. If not, `classes` has a representative for each vertex, which is a constant if it
/// can be.
bool EqualitySolver::restore_transitivity(std::vector<uint32_t>& classes) {
  budget_.tick(equations_.size());
  std::vector<std::vector<uint32_t>> neighbours(values_.size());
  std::vector<std::pair<uint32_t, uint32_t>> apart;
  for (const auto& [left, right, literal] : equations_) {
    if (sat_->val(literal) < 0) {
      apart.emplace_back(left, right);
      continue;
    }
    neighbours[left].push_back(right);
    neighbours[right].push_back(left);
  }
  std::vector<uint32_t> before(values_.size());
  const auto explore = [&](uint32_t start, std::vector<uint32_t>& reached_from) {
    reached_from[start] = start;
    std::vector<uint32_t> queue{start};
    for (size_t next = 0; next < queue.size(); ++next) {
      budget_.tick(neighbours[queue[next]].size());
      for (const uint32_t neighbour : neighbours[queue[next]]) {
        if (reached_from[neighbour] != kNone) continue;
        reached_from[neighbour] = start;
        before[neighbour] = queue[next];
        queue.push_back(neighbour);
      }
    }
  };
  classes.assign(values_.size(), kNone);
  for (const bool constants : {true, false}) {
    for (uint32_t vertex = 0; vertex < values_.size(); ++vertex) {
      if (terms_.is_constant(values_[vertex]) != constants) continue;
      if (classes[vertex] == kNone) explore(vertex, classes);
      if (constants && classes[vertex] != vertex) apart.emplace_back(classes[vertex], vertex);
    }
  }
  std::erase_if(apart, [&](auto pair) { return classes[pair.first] != classes[pair.second]; });
  const auto equation = [&](uint32_t a, uint32_t b) { return literal_for(terms_.equal(values_[a], values_[b])); };
  std::set<std::array<uint32_t, 3>> triangles;
  for (const auto& [start, end] : apart) {
    std::vector<uint32_t> reached_from(values_.size(), kNone);
    explore(start, reached_from);
    for (uint32_t at = end; at != start && before[at] != start; at = before[at]) {
      if (triangles.insert({start, before[at], at}).second)
        add_clause({-equation(start, before[at]), -equation(before[at], at), equation(start, at)});
    }
  }
  return !apart.empty();
}

bool EqualitySolver::check(TermSpan assumptions, Substitution& values) {
  std::vector<int> literals;
  for (const Term assumption : assumptions) literals.push_back(literal_for(assumption));
  std::vector<uint32_t> classes;
  do {
    if (!solve(literals)) return false;
  } while (restore_transitivity(classes));
  values.clear();
  for (const Term flag : flags_) values[flag] = Terms::truth(sat_->val(literals_[flag]) > 0);
  std::map<Type, int64_t> last_numbers;
  for (uint32_t vertex = 0; vertex < values_.size(); ++vertex) {
    const Term representative = values_[classes[vertex]];
    Term value = terms_.is_constant(representative) ? representative
                 : classes[vertex] < vertex         ? values[representative]
                                                    : Term();
    const Type type = terms_[representative].type;
    while (!value.valid() || (!terms_.is_constant(representative) && vertices_.contains(value)))
      value = terms_.constant(type, ++last_numbers[type]);
    if (!terms_.is_constant(values_[vertex])) values[values_[vertex]] = value;
  }
  return true;
}

}  // namespace cairn::boolean
