#include "solver/segment_cases.hpp"

#include <algorithm>

namespace cairn::solver {

namespace {

using proof::Rule;

constexpr size_t kUsualSteps = 16;

VarPair ordered(Var a, Var b) { return {std::min(a, b), std::max(a, b)}; }

uint32_t existential_count(const Formula& formula) { return count(formula.variables) - formula.free_count - 1; }

}  // namespace

SegmentCases::SegmentCases(const Definitions& definitions, const Formula& left, const Formula& right, Budget& budget)
    : definitions_(definitions), left_(left), right_(right), budget_(budget) {
  applies_ = add_edges(left, 0, now_.left) && add_edges(right, count(now_.left), wanted_) && order_right_edges();
}

bool SegmentCases::add_edges(const Formula& side, uint32_t first_number, Edges& edges) const {
  for (const PointsTo& cell : side.cells) {
    if (!cell.whole()) return false;
    edges.push_back({.from = cell.source, .number = first_number + count(edges), .cell = &cell, .nonempty = true});
  }
  for (const auto& [predicate, arguments] : side.calls) {
    const std::optional<Segment> segment = as_segment(definitions_, predicate);
    if (!segment) return false;
    const auto [from, to] = segment->ends(arguments);
    edges.push_back({from, to, first_number + count(edges), nullptr, 0, predicate, *segment});
  }
  return side.addresses.empty() && side.arithmetic.empty();
}

/// Puts each edge after the cells that bind its ends.
bool SegmentCases::order_right_edges() {
  absl::InlinedVector<bool, 32> bound(right_.variables.size());
  const auto known = [&](Var variable) { return !right_.is_existential(variable) || bound[variable]; };
  for (Edge* place = wanted_.begin(); place != wanted_.end(); ++place) {
    Edge* next =
        std::find_if(place, wanted_.end(), [&](const Edge& edge) { return known(edge.from) && known(edge.to); });
    if (next == wanted_.end()) return false;
    budget_.tick(next - place);
    std::rotate(place, next, next + 1);
    if (place->cell == nullptr) continue;
    for (const Var value : place->cell->values) bound[value] = true;
  }
  const auto both_known = [&](VarPair pair) { return known(pair.left) && known(pair.right); };
  return std::ranges::all_of(right_.equal, both_known) && std::ranges::all_of(right_.distinct, both_known);
}

std::optional<std::vector<proof::Step>> SegmentCases::prove() {
  now_.next_atom = count(now_.left) + count(wanted_);
  now_.next_variable = count(left_.variables) + existential_count(right_);
  // Each cell on the right unfolds a segment at most once, which makes a variable for each of its fields.
  size_t most_variables = now_.next_variable;
  for (const PointsTo& cell : right_.cells) most_variables += cell.values.size();
  now_.classes.reset(most_variables);
  for (const auto& [a, b] : left_.equal) now_.classes.merge(a, b);
  now_.distinct.assign(left_.distinct.begin(), left_.distinct.end());
  steps_.reserve(kUsualSteps);
  for (;;) {
    budget_.tick(8 * (now_.left.size() + now_.distinct.size()) + most_variables / 8);
    if (propagate()) {
      const size_t before_walk = steps_.size();
      const Walk walk = walk_all();
      if (walk != Walk::done) steps_.resize(before_walk);
      // A failed walk refutes the case once the case has a model, which it has when no segment is in doubt.
      if (walk == Walk::failed && !find_doubtful_segment() && !find_smaller_case()) return std::nullopt;
      if (walk == Walk::needs_cell) unfold_blamed();
      if (walk == Walk::failed || walk == Walk::undecided) split();
      if (walk != Walk::done) continue;
    } else {
      steps_.push_back({Rule::contradiction});
    }
    if (open_.empty()) return std::move(steps_);
    now_ = std::move(open_.back());
    open_.pop_back();
  }
}

Var SegmentCases::find_right(Var variable) {
  return right_.is_existential(variable) ? bound_[variable - right_.free_count - 1] : find(variable);
}

bool SegmentCases::apart(Var a, Var b) const {
  return a != b && ((is_taken(a) && is_taken(b)) || std::ranges::binary_search(now_.distinct, ordered(a, b)));
}

/// Settles the segments that are known to be empty or not. False on a contradiction.
bool SegmentCases::propagate() {
  for (VarPair& pair : now_.distinct) {
    pair = ordered(find(pair.left), find(pair.right));
    if (pair.left == pair.right) return false;
  }
  std::ranges::sort(now_.distinct);
  Edge* kept = now_.left.begin();
  for (Edge& edge : now_.left) {
    edge.from = find(edge.from);
    edge.to = find(edge.to);
    if (edge.nonempty || edge.from != edge.to) {
      *kept++ = edge;
    } else {
      steps_.push_back({Rule::segment_empty, {edge.number}});
    }
  }
  now_.left.erase(kept, now_.left.end());
  owner_.assign(now_.next_variable, kNone);
  for (bool changed = true; std::exchange(changed, false);) {
    for (uint32_t index = 0; index < now_.left.size(); ++index) {
      Edge& edge = now_.left[index];
      if (!edge.nonempty && apart(edge.from, edge.to)) {
        steps_.push_back({Rule::segment_nonempty, {edge.number}});
        const VarPair ends = ordered(edge.from, edge.to);
        now_.distinct.insert(std::ranges::lower_bound(now_.distinct, ends), ends);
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

bool SegmentCases::find_doubtful_segment() {
  const auto* doubtful = std::ranges::find(now_.left, false, &Edge::nonempty);
  if (doubtful != now_.left.end()) question_ = ordered(doubtful->from, doubtful->to);
  return doubtful != now_.left.end();
}

/// What might lie inside a segment might also be one of its ends, and then one cell is enough.
bool SegmentCases::find_smaller_case() {
  if (inside_ == kNone) return false;
  const Edge& edge = now_.left[blamed_];
  return ask(edge.from, inside_) == Walk::undecided || (edge.to != inside_ && ask(edge.to, inside_) == Walk::undecided);
}

void SegmentCases::split() {
  steps_.push_back({.rule = Rule::split_pointers, .pairs = {question_}});
  open_.emplace_back(now_).distinct.push_back(question_);
  now_.classes.merge(question_.left, question_.right);
}

/// The segment is not empty, so the case of that rule is a contradiction.
void SegmentCases::unfold_blamed() {
  Edge rest = now_.left[blamed_];
  steps_.push_back({Rule::unfold_left, {rest.number}});
  Case empty = now_;
  empty.classes.merge(rest.from, rest.to);

  const Formula& rule = definitions_.rule({rest.predicate, rest.segment.step_rule()});
  const Var shift = now_.next_variable - rule.free_count - 1;
  now_.next_variable += existential_count(rule);
  now_.left[blamed_] = {
      .from = rest.from, .number = now_.next_atom++, .cell = rule.cells.data(), .shift = shift, .nonempty = true};
  rest.from = rule.cells[0].values[rest.segment.link] + shift;
  rest.number = now_.next_atom++;
  rest.nonempty = false;
  now_.left.push_back(rest);

  if (rest.segment.empty_rule == 0) std::swap(now_, empty);
  open_.push_back(std::move(empty));
}

SegmentCases::Walk SegmentCases::ask(Var a, Var b) {
  question_ = {a, b};
  return apart(a, b) ? Walk::failed : Walk::undecided;
}

SegmentCases::Walk SegmentCases::walk_all() {
  blamed_ = inside_ = kNone;
  bound_.assign(existential_count(right_), kNone);
  // Two edges out of one class: one of them is empty, and that case is the cheapest to settle.
  out_ = owner_;
  for (uint32_t index = 0; index < now_.left.size(); ++index) {
    Edge& edge = now_.left[index];
    edge.used = false;
    if (edge.nonempty) continue;
    if (edge.from == kNil || out_[edge.from] != kNone) return ask(edge.from, edge.to);
    out_[edge.from] = index;
  }
  uint32_t next_atom = now_.next_atom;
  for (const Edge& wanted : wanted_) {
    const Walk walk = wanted.cell != nullptr ? walk_cell(wanted) : walk_segment(wanted, next_atom);
    if (walk != Walk::done) return walk;
  }
  if (const auto* rest = std::ranges::find(now_.left, false, &Edge::used); rest != now_.left.end())
    return rest->nonempty ? Walk::failed : ask(rest->from, rest->to);
  for (const auto& [a, b] : right_.equal) {
    if (find_right(a) != find_right(b)) return Walk::failed;
  }
  for (const VarPair& pair : right_.distinct) {
    const Var a = find_right(pair.left);
    const Var b = find_right(pair.right);
    if (!apart(a, b)) return a == b ? Walk::failed : ask(a, b);
  }
  steps_.push_back({Rule::axiom});
  return Walk::done;
}

SegmentCases::Edge* SegmentCases::take_edge(Var from) {
  if (out_[from] == kNone || std::exchange(now_.left[out_[from]].used, true)) return nullptr;
  return &now_.left[out_[from]];
}

SegmentCases::Walk SegmentCases::walk_cell(const Edge& wanted) {
  const Vars& values = wanted.cell->values;
  const Edge* edge = take_edge(find_right(wanted.from));
  if (edge == nullptr || (edge->cell != nullptr ? edge->cell->record : edge->segment.record) != wanted.cell->record)
    return Walk::failed;
  if (edge->cell == nullptr) {
    blamed_ = out_[edge->from];
    if (find_right(values[edge->segment.link]) != kNone) return Walk::failed;
    return edge->nonempty ? Walk::needs_cell : ask(edge->from, edge->to);
  }
  for (size_t field = 0; field < values.size(); ++field) {
    const Var given = find(edge->cell->values[field] + edge->shift);
    if (find_right(values[field]) == kNone) bound_[values[field] - right_.free_count - 1] = given;
    if (find_right(values[field]) != given) return Walk::failed;
  }
  steps_.push_back({Rule::match, {edge->number, wanted.number}});
  return Walk::done;
}

SegmentCases::Walk SegmentCases::walk_segment(Edge wanted, uint32_t& next_atom) {
  const Var end = find_right(wanted.to);
  for (Var at = find_right(wanted.from); at != end;) {
    const Edge* edge = take_edge(at);
    if (edge == nullptr) return Walk::failed;
    if (edge->cell != nullptr) {
      if (edge->cell->record != wanted.segment.record) return Walk::failed;
      if (!apart(at, end)) return ask(at, end);
      steps_.push_back({Rule::unfold_right, {wanted.number}, wanted.segment.step_rule()});
      steps_.push_back({Rule::match, {edge->number, next_atom}});
      wanted.number = next_atom + 1;
      next_atom += 2;
      at = find(edge->cell->values[wanted.segment.link] + edge->shift);
    } else if (edge->predicate == wanted.predicate && edge->to == end) {
      steps_.push_back({Rule::match, {edge->number, wanted.number}});
      return Walk::done;
    } else if (edge->segment.is_like(wanted.segment) && (edge->to == end || is_taken(end))) {
      steps_.push_back({Rule::segment_prefix, {edge->number, wanted.number}});
      at = edge->to;
    } else {
      blamed_ = out_[at];
      inside_ = end;
      return Walk::failed;
    }
  }
  steps_.push_back({Rule::unfold_right, {wanted.number}, wanted.segment.empty_rule});
  return Walk::done;
}

Formula SegmentCases::unfolding(bool longer) {
  Formula result{{}, {}, left_.free_count};
  result.variables.reserve(now_.next_variable + 2 * now_.left.size());
  result.variables = left_.variables;
  result.variables.resize(now_.next_variable);
  result.cells.reserve(now_.left.size() + 1);
  for (Var variable = 1; variable < now_.next_variable; ++variable) {
    if (find(variable) != variable) result.equal.push_back({variable, find(variable)});
  }
  const auto add_link = [&](const Segment& segment, Var from, Var to) {
    PointsTo& cell = result.cells.emplace_back(PointsTo{from, segment.record});
    for (const Variable& field : definitions_.records[segment.record].fields)
      cell.values.push_back(cell.values.size() == segment.link ? to : result.add_variable({"", field.sort}));
  };
  for (uint32_t index = 0; index < now_.left.size(); ++index) {
    const Edge& edge = now_.left[index];
    if (edge.cell != nullptr) {
      PointsTo& cell = result.cells.emplace_back(PointsTo{edge.from, edge.cell->record, edge.cell->values});
      for (size_t field = 0; field < cell.values.size(); ++field)
        result.variables[cell.values[field] += edge.shift].sort = definitions_.records[cell.record].fields[field].sort;
    } else if (longer && index == blamed_) {
      const Var middle = inside_ == kNone ? result.add_variable({}) : inside_;
      add_link(edge.segment, edge.from, middle);
      add_link(edge.segment, middle, edge.to);
    } else {
      add_link(edge.segment, edge.from, edge.to);
    }
  }
  return result;
}

}  // namespace cairn::solver
