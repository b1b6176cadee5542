#include "solver/segments.hpp"

#include <algorithm>
#include <map>

#include "logic/segment.hpp"
#include "solver/refuter.hpp"
#include "support/partition.hpp"

namespace cairn::solver {

namespace {

using proof::Rule;
using Steps = std::vector<proof::Step>;

/// A cell or a segment.
struct Edge {
  Var from;
  Var to;
  uint32_t number;
  bool is_cell;
  bool nonempty = false;
  bool used = false;
};

std::vector<Edge> edges_of(const Formula& formula, const Segment& segment, uint32_t first_number) {
  std::vector<Edge> edges;
  edges.reserve(formula.cells.size() + formula.calls.size());
  for (const PointsTo& cell : formula.cells)
    edges.push_back({cell.source, cell.values[0], first_number + count(edges), true, true});
  for (const Call& call : formula.calls)
    edges.push_back({call.arguments[segment.start], call.arguments[segment.end()], first_number + count(edges), false});
  return edges;
}

/// One case of the analysis.
struct Case {
  Partition classes;
  std::vector<VarPair> distinct;
  std::vector<Edge> left;
  uint32_t next_atom = 0;
};

class CaseAnalysis {
 public:
  CaseAnalysis(const proof::Statement& problem, const Segment& segment, Budget& budget)
      : problem_(problem), segment_(segment), budget_(budget) {}

  /// The steps of a proof, or else a case that has a countermodel.
  std::variant<Steps, Formula> run() {
    Case first{Partition(problem_.left.variables.size()), problem_.left.distinct, edges_of(problem_.left, segment_, 0)};
    for (const auto& [a, b] : problem_.left.equal) first.classes.merge(a, b);
    right_ = edges_of(problem_.right, segment_, count(first.left));
    first.next_atom = count(first.left) + count(right_);
    for (std::vector<Case> open{first}; !open.empty();) {
      now_ = std::move(open.back());
      open.pop_back();
      budget_.tick(8 * (now_.left.size() + now_.distinct.size()));
      if (!propagate()) {
        steps_.push_back({Rule::contradiction});
        continue;
      }
      const size_t before_walk = steps_.size();
      Walk walk = walk_all();
      if (walk == Walk::done) continue;
      steps_.resize(before_walk);
      // A failed walk refutes the case once the case has a model, which it has when no segment is in doubt.
      if (walk == Walk::failed && !find_doubtful_segment()) return unfolding();
      steps_.push_back({.rule = Rule::split_pointers, .pairs = {question_}});
      open.push_back(now_);
      open.back().distinct.push_back(question_);
      open.push_back(now_);
      open.back().classes.merge(question_.left, question_.right);
    }
    return std::move(steps_);
  }

 private:
  enum class Walk { done, undecided, failed };

  Var find(Var variable) { return now_.classes.find(variable); }

  /// `owner_` has the nonempty left edge out of each class.
  bool is_taken(Var root) const { return root == kNil || owner_[root] != kNone; }
  bool apart(Var a, Var b) const {
    return a != b && ((is_taken(a) && is_taken(b)) ||
                      std::ranges::binary_search(now_.distinct, VarPair{std::min(a, b), std::max(a, b)}));
  }

  /// Settles the segments that are known to be empty or not. False on a contradiction.
  bool propagate() {
    for (auto& [a, b] : now_.distinct) {
      std::tie(a, b) = std::minmax({find(a), find(b)});
      if (a == b) return false;
    }
    std::ranges::sort(now_.distinct);
    std::erase_if(now_.left, [&](Edge& edge) {
      edge.from = find(edge.from);
      edge.to = find(edge.to);
      const bool empty = !edge.nonempty && edge.from == edge.to;
      if (empty) steps_.push_back({Rule::segment_empty, {edge.number}});
      return empty;
    });
    owner_.assign(problem_.left.variables.size(), kNone);
    for (bool changed = true; std::exchange(changed, false);) {
      for (uint32_t index = 0; index < now_.left.size(); ++index) {
        Edge& edge = now_.left[index];
        if (!edge.nonempty && apart(edge.from, edge.to)) {
          steps_.push_back({Rule::segment_nonempty, {edge.number}});
          now_.distinct.insert(std::ranges::lower_bound(now_.distinct, ordered(edge)), ordered(edge));
          edge.nonempty = true;
        }
        if (!edge.nonempty || owner_[edge.from] == index) continue;
        if (is_taken(edge.from)) return false;
        owner_[edge.from] = index;
        changed = true;
      }
    }
    return true;
  }

  static VarPair ordered(const Edge& edge) { return {std::min(edge.from, edge.to), std::max(edge.from, edge.to)}; }

  Walk ask(Var a, Var b) {
    question_ = {a, b};
    return apart(a, b) ? Walk::failed : Walk::undecided;
  }

  bool find_doubtful_segment() {
    const auto doubtful = std::ranges::find(now_.left, false, &Edge::nonempty);
    if (doubtful != now_.left.end()) question_ = ordered(*doubtful);
    return doubtful != now_.left.end();
  }

  Walk walk_all() {
    std::vector<Edge> left = now_.left;
    // Two edges out of one class: one of them is empty, and that case is the cheapest to settle.
    std::vector<uint32_t> out(owner_);
    for (uint32_t index = 0; index < left.size(); ++index) {
      const Edge& edge = left[index];
      if (edge.nonempty) continue;
      if (edge.from == kNil || out[edge.from] != kNone) return ask(edge.from, edge.to);
      out[edge.from] = index;
    }
    uint32_t next_atom = now_.next_atom;
    for (const Edge& wanted : right_) {
      if (const Walk walk = walk_one(wanted, out, left, next_atom); walk != Walk::done) return walk;
    }
    if (const auto rest = std::ranges::find(left, false, &Edge::used); rest != left.end())
      return rest->nonempty ? Walk::failed : ask(rest->from, rest->to);
    for (const auto& [a, b] : problem_.right.equal) {
      if (find(a) != find(b)) return Walk::failed;
    }
    for (const auto& [a, b] : problem_.right.distinct) {
      if (!apart(find(a), find(b))) return find(a) == find(b) ? Walk::failed : ask(find(a), find(b));
    }
    steps_.push_back({Rule::axiom});
    return Walk::done;
  }

  Walk walk_one(Edge wanted, const std::vector<uint32_t>& out, std::vector<Edge>& left, uint32_t& next_atom) {
    const Var end = find(wanted.to);
    for (Var at = find(wanted.from); wanted.is_cell || at != end;) {
      if (out[at] == kNone || left[out[at]].used) return Walk::failed;
      Edge& edge = left[out[at]];
      edge.used = true;
      if (edge.is_cell == wanted.is_cell && edge.to == end) {
        steps_.push_back({Rule::match, {edge.number, wanted.number}});
        return Walk::done;
      }
      if (wanted.is_cell) return Walk::failed;
      if (edge.is_cell) {
        if (!apart(at, end)) return ask(at, end);
        steps_.push_back({Rule::unfold_right, {wanted.number}, segment_.step_rule()});
        steps_.push_back({Rule::match, {edge.number, next_atom}});
        wanted.number = next_atom + 1;
        next_atom += 2;
      } else {
        if (!is_taken(end)) return Walk::failed;
        steps_.push_back({Rule::segment_prefix, {edge.number, wanted.number}});
      }
      at = edge.to;
    }
    steps_.push_back({Rule::unfold_right, {wanted.number}, segment_.empty_rule});
    return Walk::done;
  }

  /// The case with two cells for each segment: enough to tell it from a cell, and to have an inside.
  Formula unfolding() {
    Formula result{{.distinct = now_.distinct}, problem_.left.variables, problem_.left.free_count};
    for (Var variable = 1; variable < problem_.left.variables.size(); ++variable)
      result.equal.push_back({variable, find(variable)});
    for (const Edge& edge : now_.left) {
      const Var last = edge.is_cell ? edge.from : result.add_variable({"n"});
      if (!edge.is_cell) {
        result.cells.push_back({edge.from, segment_.record, {last}});
        result.distinct.push_back({last, edge.to});
      }
      result.cells.push_back({last, segment_.record, {edge.to}});
    }
    return result;
  }

  const proof::Statement& problem_;
  const Segment& segment_;
  Budget& budget_;
  std::vector<Edge> right_;
  Steps steps_;
  Case now_;
  std::vector<uint32_t> owner_;
  VarPair question_;
};

/// The groups of atoms that share variables other than nil. Each keeps all the variables.
std::vector<proof::Statement> independent_parts(const Formula& left, const Formula& right) {
  Partition groups(left.variables.size());
  const auto each_atom = [&](const Formula& side, const auto& visit) {
    for (const PointsTo& cell : side.cells)
      visit(cell.source, cell.values[0], [&](Atoms& to) { to.cells.push_back(cell); });
    for (const Call& call : side.calls)
      visit(call.arguments[0], call.arguments[1], [&](Atoms& to) { to.calls.push_back(call); });
    for (const VarPair& pair : side.equal) visit(pair.left, pair.right, [&](Atoms& to) { to.equal.push_back(pair); });
    for (const VarPair& pair : side.distinct)
      visit(pair.left, pair.right, [&](Atoms& to) { to.distinct.push_back(pair); });
  };
  for (const Formula* side : {&left, &right}) {
    each_atom(*side, [&](Var a, Var b, const auto& /*add*/) {
      if (a != kNil && b != kNil) groups.merge(a, b);
    });
  }
  std::map<Var, proof::Statement> parts;
  const Formula bare{{}, left.variables, count(left.variables) - 1};
  for (const auto& [side, member] :
       {std::pair(&left, &proof::Statement::left), std::pair(&right, &proof::Statement::right)}) {
    each_atom(*side, [&, part_side = member](Var a, Var b, const auto& add) {
      add(parts.try_emplace(groups.find(std::max(a, b)), proof::Statement{bare, bare}).first->second.*part_side);
    });
  }
  std::vector<proof::Statement> result;
  result.reserve(parts.size());
  for (auto& entry : parts) result.push_back(std::move(entry.second));
  return result;
}

/// Each part is a lemma. The main proof rewrites the left side by them, and then matches atom for atom.
std::optional<proof::Proof> prove_in_parts(const Formula& left, const Formula& right, const Segment& segment,
                                           Budget& budget) {
  std::vector<proof::Statement> parts = independent_parts(left, right);
  if (std::ranges::count_if(parts, [](const proof::Statement& part) { return !part.left.calls.empty(); }) < 2)
    return std::nullopt;
  std::vector<Edge> left_edges = edges_of(left, segment, 0);
  std::vector<Edge> right_edges = edges_of(right, segment, count(left_edges));
  const auto claim = [](std::vector<Edge>& edges, const Edge& like) {
    const auto edge = std::ranges::find_if(edges, [&](const Edge& e) {
      return !e.used && e.is_cell == like.is_cell && e.from == like.from && e.to == like.to;
    });
    edge->used = true;
    return edge->number;
  };
  uint32_t next_atom = count(left_edges) + count(right_edges);
  proof::Proof proof{.lemmas = {{}}};
  Steps matches;
  for (proof::Statement& part : parts) {
    std::variant<Steps, Formula> outcome = CaseAnalysis(part, segment, budget).run();
    if (std::holds_alternative<Formula>(outcome)) return std::nullopt;
    proof::Step use{.rule = Rule::lemma_left, .number = count(proof.lemmas)};
    for (const Edge& edge : edges_of(part.left, segment, 0)) use.atoms.push_back(claim(left_edges, edge));
    for (Var variable = 1; variable < left.variables.size(); ++variable) use.pairs.push_back({variable, variable});
    for (const Edge& edge : edges_of(part.right, segment, 0))
      matches.push_back({Rule::match, {next_atom++, claim(right_edges, edge)}});
    proof.lemmas[0].steps.push_back(std::move(use));
    proof.lemmas.push_back({std::move(part), std::get<Steps>(std::move(outcome))});
  }
  std::ranges::move(matches, std::back_inserter(proof.lemmas[0].steps));
  proof.lemmas[0].steps.push_back({Rule::axiom});
  return proof;
}

std::optional<Segment> fragment_of(const Definitions& definitions, const Formula& left, const Formula& right) {
  if ((left.calls.empty() && right.calls.empty()) || right.variables.size() > right.free_count + 1 ||
      !integer_variables(left).empty())
    return std::nullopt;
  const PredicateId predicate = (left.calls.empty() ? right : left).calls[0].predicate;
  const std::optional<Segment> segment = as_segment(definitions, predicate);
  const auto fits = [&](const Formula& side) {
    return side.addresses.empty() && side.arithmetic.empty() &&
           std::ranges::all_of(side.calls, [&](const Call& call) { return call.predicate == predicate; }) &&
           std::ranges::all_of(side.cells,
                               [&](const PointsTo& cell) { return cell.whole() && cell.record == segment->record; });
  };
  return segment && fits(left) && fits(right) ? segment : std::nullopt;
}

}  // namespace

std::optional<std::variant<proof::Proof, Heap>> decide_segments(const Definitions& definitions, const Formula& left,
                                                                const Formula& right, Budget& budget) {
  const std::optional<Segment> segment = fragment_of(definitions, left, right);
  if (!segment) return std::nullopt;
  if (std::optional<proof::Proof> proof = prove_in_parts(left, right, *segment, budget)) return std::move(*proof);
  const proof::Statement problem{left, right};
  std::variant<Steps, Formula> outcome = CaseAnalysis(problem, *segment, budget).run();
  if (auto* steps = std::get_if<Steps>(&outcome)) return proof::Proof{.lemmas = {{{}, std::move(*steps)}}};
  Random random(1);
  std::optional<Heap> heap =
      Refuter(definitions, problem, budget).search(std::get<Formula>(outcome), {}, kNone, random);
  if (!heap) throw GiveUp("internal error: a refuted case of the list segments has no countermodel");
  return std::move(*heap);
}

}  // namespace cairn::solver
