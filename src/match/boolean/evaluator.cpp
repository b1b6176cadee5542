#include "match/boolean/evaluator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "match/boolean/pure_truth.hpp"
#include "match/matcher.hpp"

namespace cairn::match {

namespace {

constexpr uint32_t kDeepestFormula = 1200;
constexpr uint32_t kMostIdleCalls = 8;
constexpr size_t kLargestHeapRemembered = 16;
constexpr size_t kLargestHeapSplitBlindly = 24;

/// How many parts of a heap may satisfy a formula, roughly.
enum Breadth : unsigned { kOneCell, kFewParts, kAnyCell, kManyParts, kAnyPart, kEveryPart };

/// Heaps are sorted.
tree::Cells without(const tree::Cells& heap, const tree::Cells& part) {
  tree::Cells rest;
  std::ranges::set_difference(heap, part, std::back_inserter(rest));
  return rest;
}

/// A cell of a type that the definitions lack has no record, and one that a wand adds may be nothing but `true`.
bool is_foreign(const tree::Terms& terms, tree::Term cell) {
  return cell == tree::kTrue || !terms[cell].place().record.valid();
}

}  // namespace

Evaluator::Evaluator(tree::Problem& problem, const tree::Model& model, Budget& budget)
    : problem_(problem),
      terms_(problem.terms),
      model_(model),
      budget_(budget),
      valuation_(problem, model.values, true, budget) {}

bool Evaluator::holds(tree::Term formula) {
  tree::Cells heap = model_.cells;
  std::ranges::sort(heap);
  const tree::Term outcome = evaluate(valuation_(problem_.split_cells(formula)), heap);
  PureTruth truth(problem_, model_, valuation_, budget_);
  if (!truth.of(truth.for_some(doubts_, outcome))) return false;
  if (doubts_.empty() || !truth.of(truth.for_some(doubts_, terms_.negation(outcome)))) return true;
  throw GiveUp(reason_for_doubt_);
}

tree::Term Evaluator::value_of(tree::Term term) {
  return terms_[term].type == tree::kBool ? tree::Terms::truth(holds(term)) : valuation_(term);
}

tree::Term Evaluator::doubt(std::string reason) {
  reason_for_doubt_ = std::move(reason);
  return doubts_.emplace_back(terms_.variable("doubt", tree::kBool, true));
}

tree::Term Evaluator::evaluate(tree::Term formula, const tree::Cells& heap) {
  using tree::Op;
  const tree::Node& node = terms_[formula];
  if (!node.spatial && !node.quantified) return formula;
  budget_.tick(8 + heap.size() / 4);
  if (node.op == Op::emp) return tree::Terms::truth(heap.empty());
  if (node.op == Op::points_to) return heap.size() == 1 ? problem_.describes(formula, heap[0]) : tree::kFalse;
  const bool remembered = heap.size() <= kLargestHeapRemembered;
  if (const auto known = remembered ? known_.find({formula, heap}) : known_.end(); known != known_.end())
    return known->second;
  if (depth_ >= kDeepestFormula) return doubt("the evaluation of a formula is nested too deeply");
  ++depth_;
  tree::Term outcome;
  if (Delegate* delegate = delegate_for(formula, heap)) {
    outcome = tree::Terms::truth(run(*delegate, heap, nullptr));
  } else if (node.op == Op::negation) {
    outcome = terms_.negation(evaluate(node.arguments[0], heap));
  } else if (node.op == Op::conjunction) {
    outcome = evaluate_conjunction(formula, heap);
  } else if (node.op == Op::disjunction) {
    tree::TermList options;
    for (const tree::Term part : node.arguments) {
      if (options.emplace_back(evaluate(part, heap)) == tree::kTrue) break;
    }
    outcome = terms_.any(options);
  } else if (node.op == Op::exists) {
    outcome = evaluate_quantifier(formula, heap);
  } else if (node.op == Op::separate) {
    outcome = evaluate_separation(formula, heap);
  } else {
    outcome = node.op == Op::wand ? evaluate_wand(formula, heap) : evaluate_call(formula, heap);
  }
  --depth_;
  if (remembered) known_[{formula, heap}] = outcome;
  return outcome;
}

/// The formula, with the constants that the condition gives to unknowns.
tree::Term Evaluator::assuming(tree::Term condition, tree::Term formula) {
  if (!terms_[condition].open || !terms_[formula].open) return formula;
  tree::Substitution values;
  for (const tree::Term conjunct : terms_.conjuncts(condition)) {
    const tree::TermList unknowns = terms_.unknowns(conjunct);
    const tree::Term value = unknowns.size() == 1 ? forced_value(terms_, unknowns[0], conjunct) : tree::Term();
    if (value.valid() && terms_.is_constant(value)) values[unknowns[0]] = value;
  }
  return valuation_(terms_.bind(formula, std::move(values)));
}

tree::Term Evaluator::evaluate_conjunction(tree::Term formula, const tree::Cells& heap) {
  tree::TermList parts(terms_[formula].arguments.begin(), terms_[formula].arguments.end());
  std::ranges::stable_sort(parts, {}, [&](tree::Term part) { return terms_[part].spatial ? 1 + freedom_of(part) : 0; });
  tree::Term outcome = tree::kTrue;
  for (size_t i = 0; i < parts.size() && outcome != tree::kFalse; ++i)
    outcome = terms_.both(outcome, evaluate(assuming(outcome, parts[i]), heap));
  return outcome;
}

/// A doubt may come out differently for each value of the variables, so it cannot stay inside their quantifier. The
/// outcome lies between what holds however the doubts come out, and what holds for some way.
tree::Term Evaluator::evaluate_quantifier(tree::Term formula, const tree::Cells& heap) {
  const tree::TermSpan variables = terms_[formula].variables();
  const tree::Term body = evaluate(terms_[formula].body(), heap);
  PureTruth truth(problem_, model_, valuation_, budget_);
  tree::TermList doubts = doubts_.empty() ? tree::TermList() : terms_.unknowns(body);
  std::erase_if(doubts, [&](tree::Term unknown) { return !std::ranges::binary_search(doubts_, unknown); });
  if (doubts.empty()) return truth.for_some(variables, body);
  const tree::Term surely = truth.for_some(variables, terms_.negation(truth.for_some(doubts, terms_.negation(body))));
  const tree::Term perhaps = truth.for_some(variables, truth.for_some(doubts, body));
  return terms_.either(surely, terms_.both(perhaps, doubt(reason_for_doubt_)));
}

/// An atom of constants is a cell, so all of those are taken out at once. Nothing if there is none, or if cells have
/// unknowns.
std::optional<tree::Term> Evaluator::evaluate_known_cells(tree::Term separation, const tree::Cells& heap) {
  if (std::ranges::any_of(heap, [&](tree::Term cell) { return terms_[cell].open; })) return std::nullopt;
  const auto is_constant = [&](tree::Term value) { return terms_.is_constant(value); };
  tree::Cells known;
  tree::TermList others;
  for (const tree::Term part : terms_[separation].arguments)
    (terms_.is(part, tree::Op::points_to) && std::ranges::all_of(terms_[part].arguments, is_constant) ? known : others)
        .push_back(part);
  if (known.empty()) return std::nullopt;
  std::ranges::sort(known);
  return std::ranges::includes(heap, known) ? evaluate(terms_.separate(others), without(heap, known)) : tree::kFalse;
}

tree::Term Evaluator::evaluate_separation(tree::Term formula, const tree::Cells& heap) {
  if (const std::optional<tree::Term> outcome = evaluate_known_cells(formula, heap)) return *outcome;
  tree::TermList parts(terms_[formula].arguments.begin(), terms_[formula].arguments.end());
  const auto first = std::ranges::min_element(parts, {}, [&](tree::Term part) { return freedom_of(part); });
  const tree::Term chosen = *first;
  if (terms_.is(chosen, tree::Op::exists) && delegate_for(chosen, heap) == nullptr) {
    tree::TermList variables;
    *first = problem_.open(chosen, true, variables);
    return evaluate(terms_.exists(variables, terms_.separate(parts)), heap);
  }
  parts.erase(first);
  const tree::Term others = terms_.separate(parts);
  tree::TermList options;
  each_part(chosen, heap, [&](const tree::Cells& part) {
    const tree::Term here = evaluate(chosen, part);
    if (here == tree::kFalse) return false;
    return options.emplace_back(terms_.both(here, evaluate(assuming(here, others), without(heap, part)))) ==
           tree::kTrue;
  });
  return terms_.any(options);
}

tree::Term Evaluator::evaluate_call(tree::Term call, const tree::Cells& heap) {
  const uint32_t idle = idle_calls_.second == heap.size() ? idle_calls_.first + 1 : 1;
  if (idle > kMostIdleCalls + problem_.predicates.size())
    return doubt(fmt::format("'{}' recurses without consuming a cell", problem_.predicates[terms_[call].data].name));
  const auto outer = std::exchange(idle_calls_, {idle, heap.size()});
  const tree::Term outcome = evaluate(valuation_(problem_.split_cells(problem_.unfold(call))), heap);
  idle_calls_ = outer;
  return outcome;
}

unsigned Evaluator::freedom_of(tree::Term formula) {
  using tree::Op;
  const tree::Node& node = terms_[formula];
  budget_.tick();
  if (!node.spatial) return kEveryPart;
  const auto freedom = [&](tree::Term part) { return freedom_of(part); };
  switch (node.op) {
    case Op::emp: return kOneCell;
    case Op::points_to: return terms_[node.arguments[0]].open ? kAnyCell : kOneCell;
    case Op::call: return node.open ? kManyParts : kAnyCell;
    case Op::exists: return std::min<unsigned>(freedom(node.body()), kManyParts);
    case Op::conjunction: return freedom(std::ranges::min(node.arguments, {}, freedom));
    case Op::disjunction:
    case Op::separate: {
      unsigned most = kFewParts;
      for (const tree::Term part : node.arguments) most = std::max(most, std::min<unsigned>(freedom(part), kAnyPart));
      return most;
    }
    default: return kAnyPart;
  }
}

/// Shows the visitor at least those parts of the heap that satisfy the formula for some values of its unknowns.
bool Evaluator::each_part(tree::Term formula, const tree::Cells& heap, const Visitor& visitor) {
  using tree::Op;
  const tree::Node& node = terms_[formula];
  budget_.tick(4 + heap.size());
  if (formula == tree::kFalse) return false;
  if (node.op == Op::emp) return visitor({});
  if (node.op == Op::points_to) {
    return std::ranges::any_of(
        heap, [&](tree::Term cell) { return problem_.describes(formula, cell) != tree::kFalse && visitor({cell}); });
  }
  if (Delegate* delegate = node.calls ? delegate_for(terms_.exists(terms_.unknowns(formula), formula), heap) : nullptr)
    return run(*delegate, heap, &visitor);
  const auto freedom = [&](tree::Term part) { return freedom_of(part); };
  if (node.op == Op::exists) return each_part(node.body(), heap, visitor);
  if (node.op == Op::conjunction && node.spatial)
    return each_part(std::ranges::min(node.arguments, {}, freedom), heap, visitor);
  if (node.op == Op::disjunction && node.spatial)
    return std::ranges::any_of(node.arguments, [&](tree::Term part) { return each_part(part, heap, visitor); });
  if (node.op != Op::separate) return each_subset(heap, visitor);
  tree::TermList parts(node.arguments.begin(), node.arguments.end());
  const auto first = std::ranges::min_element(parts, {}, freedom);
  const tree::Term chosen = *first;
  parts.erase(first);
  return each_part(chosen, heap, [&](const tree::Cells& taken) {
    const tree::Term here = terms_.is(chosen, Op::points_to) ? evaluate(chosen, taken) : tree::kTrue;
    return each_part(assuming(here, terms_.separate(parts)), without(heap, taken), [&](const tree::Cells& more) {
      tree::Cells both;
      std::ranges::merge(taken, more, std::back_inserter(both));
      return visitor(both);
    });
  });
}

/// The empty and the whole heap come first, since they are what a formula most often asks for.
bool Evaluator::each_subset(const tree::Cells& heap, const Visitor& visitor) {
  if (visitor({}) || (!heap.empty() && visitor(heap))) return true;
  if (heap.size() > kLargestHeapSplitBlindly) {
    if (std::ranges::any_of(heap, [&](tree::Term cell) { return visitor({cell}); })) return true;
    throw GiveUp(fmt::format("a formula does not say which of {} cells it is about, and their subsets are too many",
                             heap.size()));
  }
  for (uint32_t subset = 1; subset + 1 < 1U << heap.size(); ++subset) {
    budget_.tick(4 + heap.size());
    tree::Cells part;
    bool is_repeat = false;
    for (size_t i = 0; i < heap.size(); ++i) {
      if ((subset >> i & 1U) == 0) continue;
      is_repeat |= i > 0 && heap[i - 1] == heap[i] && (subset >> (i - 1) & 1U) == 0;
      part.push_back(heap[i]);
    }
    if (!is_repeat && visitor(part)) return true;
  }
  return false;
}

/// Null unless the formula is a symbolic heap with a call, and it and the heap have no unknowns.
Evaluator::Delegate* Evaluator::delegate_for(tree::Term formula, const tree::Cells& heap) {
  const tree::Node& node = terms_[formula];
  const bool may_be_flat = node.op == tree::Op::call || node.op == tree::Op::separate || node.op == tree::Op::exists;
  if (!node.calls || !may_be_flat || std::ranges::any_of(heap, [&](tree::Term cell) { return terms_[cell].open; }))
    return nullptr;
  const auto [place, is_new] = delegates_.try_emplace(formula);
  if (!is_new || !terms_.unknowns(formula).empty()) return place->second.get();
  if (!flattening_) flattening_.emplace(problem_, budget_);
  std::optional<tree::Flattening::Entailment> flat;
  budget_.venture(UINT64_MAX, [&] { flat = flattening_->exactly(formula); });
  if (!flat || flattening_->is_loose(flat->left)) return nullptr;
  place->second = std::make_unique<Delegate>(std::move(*flat));
  return place->second.get();
}

/// Matches the whole heap or, with a visitor, each part.
bool Evaluator::run(Delegate& delegate, const tree::Cells& heap, const Visitor* visitor) {
  const tree::Space* integers = problem_.space_of(tree::kInt);
  tree::HeapWriter writer(problem_, flattening_->definitions(),
                          integers == nullptr ? tree::Term() : valuation_(integers->nil));
  std::vector<absl::InlinedVector<tree::Term, 1>> cells_at;
  for (const tree::Term cell : heap) {
    budget_.tick(8);
    if (is_foreign(terms_, cell) && visitor == nullptr) return false;
    if (is_foreign(terms_, cell)) continue;
    writer.add_cell(cell);
    cells_at.resize(writer.heap.location_count());
    cells_at[writer.value_of(terms_[cell].arguments[0], Sort::pointer).number].push_back(cell);
  }
  const Formula& formula = delegate.left;
  std::vector<Value> values;
  for (Var variable = 1; variable <= formula.free_count; ++variable)
    values.push_back(writer.value_of(valuation_(delegate.free[variable - 1]), formula.variables[variable].sort));
  // The visitor may add to the definitions, so it sees the parts between searches, each of which goes further.
  std::vector<tree::Cells> parts;
  size_t shown = 0;
  for (size_t wanted = 1;; wanted *= 8) {
    parts.clear();
    const Filter collect = [&](std::span<const Cover> cover) {
      budget_.tick(cover.size());
      tree::Cells& part = parts.emplace_back();
      for (const Cover& piece : cover) {
        std::ranges::copy_if(cells_at[piece.location], std::back_inserter(part), [&](tree::Term cell) {
          return piece.field == kNone || terms_[cell].place().field == piece.field;
        });
      }
      std::ranges::sort(part);
      return parts.size() == wanted;
    };
    const bool found =
        Matcher(flattening_->definitions(), formula, budget_)
            .match(StoredHeapView(writer.heap), values, visitor == nullptr ? Extent::whole : Extent::partial, budget_,
                   visitor == nullptr ? Filter() : collect)
            .holds;
    if (visitor == nullptr) return found;
    for (; shown < parts.size(); ++shown) {
      if ((*visitor)(parts[shown])) return true;
    }
    if (!found) return false;
  }
}

}  // namespace cairn::match
