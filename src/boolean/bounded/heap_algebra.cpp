// The Encoder's operations on symbolic heaps: making those that satisfy a formula, and taking such parts out of one.
#include <algorithm>

#include "boolean/bounded/encoder.hpp"

namespace cairn::boolean {

using namespace tree;

namespace {

Term more_than(const TermList& count, size_t number) { return number < count.size() ? count[number] : kFalse; }

TermList sum_of(Terms& terms, const TermList& a, const TermList& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  TermList sum;
  for (size_t total = 0; total < a.size() + b.size(); ++total) {
    TermList ways{more_than(a, total), more_than(b, total)};
    for (size_t i = 0; i < total; ++i) ways.push_back(terms.both(more_than(a, i), more_than(b, total - i - 1)));
    sum.push_back(terms.any(ways));
  }
  return sum;
}

/// The heap `a` where the condition holds, and `b` elsewhere. Their entries are in the same order.
SymbolicHeap either_heap(Terms& terms, Term condition, SymbolicHeap a, const SymbolicHeap& b) {
  for (size_t i = 0; i < a.entries.size(); ++i)
    a.entries[i].guard = terms.choice(condition, a.entries[i].guard, b.entries[i].guard);
  a.unnamed.resize(std::max(a.unnamed.size(), b.unnamed.size()), kFalse);
  for (size_t i = 0; i < a.unnamed.size(); ++i)
    a.unnamed[i] = terms.choice(condition, a.unnamed[i], more_than(b.unnamed, i));
  return a;
}

}  // namespace

Term Encoder::is_empty(const SymbolicHeap& heap) {
  TermList present{more_than(heap.unnamed, 0)};
  for (const SymbolicHeap::Entry& entry : heap.entries) present.push_back(entry.guard);
  budget_.tick(present.size());
  return terms_.negation(terms_.any(present));
}

Term Encoder::has_calls(const SymbolicHeap& heap) {
  TermList present;
  for (const auto& [guard, atom] : heap.entries) {
    if (terms_.is(atom, Op::call)) present.push_back(guard);
  }
  return terms_.any(present);
}

Term Encoder::collide(Term a, Term b) {
  budget_.tick(4);
  if (!terms_.is(a, Op::points_to) || !terms_.is(b, Op::points_to)) return kFalse;
  const Term same = problem_.collide(a, b);
  return refuted_.contains(same) ? kFalse : same;
}

Term Encoder::allocates(Term cell) { return problem_.is_location(terms_[cell].arguments[0]); }

Term Encoder::are_separate(const SymbolicHeap& a, const SymbolicHeap& b) {
  TermList clashes;
  for (const SymbolicHeap::Entry& one : a.entries) {
    if (one.guard == kFalse) continue;
    for (const SymbolicHeap::Entry& other : b.entries) {
      const Term same = other.guard == kFalse ? kFalse : collide(one.atom, other.atom);
      if (same != kFalse) clashes.push_back(terms_.all(std::array{one.guard, other.guard, same}));
    }
  }
  return terms_.negation(terms_.any(clashes));
}

SymbolicHeap Encoder::joined(SymbolicHeap a, const SymbolicHeap& b) {
  budget_.tick(a.entries.size() / 8 + a.unnamed.size() * b.unnamed.size() * 8);
  std::erase_if(a.entries, [](const SymbolicHeap::Entry& entry) { return entry.guard == kFalse; });
  a.entries.insert(a.entries.end(), b.entries.begin(), b.entries.end());
  a.unnamed = sum_of(terms_, a.unnamed, b.unnamed);
  return a;
}

/// The entries that `rest` lacks.
SymbolicHeap Encoder::taken(const SymbolicHeap& heap, const SymbolicHeap& rest) {
  SymbolicHeap part{heap.entries};
  budget_.tick(part.entries.size());
  for (size_t i = 0; i < part.entries.size(); ++i)
    part.entries[i].guard = terms_.both(heap.entries[i].guard, terms_.negation(rest.entries[i].guard));
  return part;
}

TermList Encoder::any_count(size_t most, TermList& conditions) {
  TermList count;
  while (count.size() < most) {
    const Term more = terms_.variable("more", kBool);
    if (!count.empty()) conditions.push_back(terms_.implies(more, count.back()));
    count.push_back(more);
  }
  return count;
}

Encoder::Cut Encoder::cut_atom(Term atom, SymbolicHeap heap) {
  TermList options;
  for (auto& [guard, cell] : heap.entries) {
    if (guard == kFalse || terms_[cell].op != terms_[atom].op || terms_[cell].data != terms_[atom].data) continue;
    // Two calls may be alike, and then the first is taken.
    const Term here = terms_.is(atom, Op::call)
                          ? terms_.both(problem_.describes(atom, cell), terms_.negation(terms_.any(options)))
                          : collide(atom, cell);
    if (here == kFalse) continue;
    options.push_back(terms_.all(std::array{guard, here, problem_.describes(atom, cell)}));
    guard = terms_.both(guard, terms_.negation(here));
  }
  return {terms_.any(options), std::move(heap)};
}

/// For a formula with few footprints. The conditions are for denial.
std::vector<Encoder::Cut> Encoder::all_cuts(Term formula, const SymbolicHeap& heap) {
  const Node& node = terms_[formula];
  budget_.tick(4 + heap.entries.size() / 4);
  std::vector<Cut> cuts;
  if (node.op == Op::points_to) {
    cuts.push_back(cut_atom(formula, heap));
  } else if (node.op == Op::disjunction) {
    for (const Term part : node.arguments) std::ranges::move(all_cuts(part, heap), std::back_inserter(cuts));
  } else if (node.op == Op::conjunction) {
    const TermList parts = by_footprints(formula);
    const Term others = terms_.all(TermSpan(parts).subspan(1));
    cuts = all_cuts(parts[0], heap);
    for (Cut& cut : cuts)
      cut.condition = terms_.both(
          cut.condition, terms_[others].is_plain() ? others : encode(others, add(taken(heap, cut.rest)), false));
  } else {
    cuts.push_back({kTrue, heap});
    for (const Term part : node.arguments) {
      for (const Cut& before : std::exchange(cuts, {})) {
        for (Cut& cut : all_cuts(part, before.rest))
          cuts.push_back({terms_.both(before.condition, cut.condition), std::move(cut.rest)});
      }
    }
  }
  std::erase_if(cuts, [](const Cut& cut) { return cut.condition == kFalse; });
  return cuts;
}

/// New variables choose the part.
Encoder::Cut Encoder::some_cut(Term formula, const SymbolicHeap& heap, SymbolicHeap& part) {
  const Node& node = terms_[formula];
  budget_.tick(4 + heap.entries.size());
  Cut cut{kTrue, heap};
  if (node.op == Op::emp || node.op == Op::points_to) {
    if (node.op == Op::points_to) cut = cut_atom(formula, heap);
    part = taken(heap, cut.rest);
  } else if (node.op == Op::exists && node.spatial) {
    TermList witnesses;
    cut = some_cut(problem_.open(formula, false, witnesses), heap, part);
  } else if (node.op == Op::conjunction && node.spatial) {
    const TermList parts = by_footprints(formula);
    cut = some_cut(parts[0], heap, part);
    if (cut.condition != kFalse)
      cut.condition = terms_.both(cut.condition, encode(terms_.all(TermSpan(parts).subspan(1)), add(part), true));
  } else if (node.op == Op::disjunction && node.spatial) {
    cut.condition = kFalse;
    part = taken(heap, heap);
    for (const Term alternative : node.arguments) {
      SymbolicHeap own;
      Cut other = some_cut(alternative, heap, own);
      if (other.condition == kFalse) continue;
      const Term chosen = cut.condition == kFalse ? kTrue : terms_.variable("choice", kBool);
      cut = {terms_.choice(chosen, other.condition, cut.condition),
             either_heap(terms_, chosen, std::move(other.rest), cut.rest)};
      part = either_heap(terms_, chosen, std::move(own), part);
    }
  } else if (node.op == Op::separate) {
    TermList conditions;
    TermList unnamed;
    for (const Term operand : by_footprints(formula)) {
      cut = some_cut(operand, cut.rest, part);
      conditions.push_back(cut.condition);
      unnamed = sum_of(terms_, unnamed, part.unnamed);
    }
    cut.condition = terms_.all(conditions);
    part = taken(heap, cut.rest);
    part.unnamed = std::move(unnamed);
  } else {
    for (SymbolicHeap::Entry& entry : cut.rest.entries) {
      if (entry.guard != kFalse) entry.guard = terms_.both(entry.guard, terms_.variable("stays", kBool));
    }
    TermList conditions;
    part = taken(heap, cut.rest);
    part.unnamed = any_count(heap.unnamed.size(), conditions);
    cut.rest.unnamed = any_count(heap.unnamed.size(), conditions);
    const TermList sum = sum_of(terms_, part.unnamed, cut.rest.unnamed);
    for (size_t i = 0; i < sum.size(); ++i) conditions.push_back(terms_.equal(sum[i], more_than(heap.unnamed, i)));
    conditions.push_back(encode(formula, add(part), true));
    cut.condition = terms_.all(conditions);
  }
  return cut;
}

Encoder::Product Encoder::any_heap() {
  TermList conditions;
  SymbolicHeap heap{.unnamed = any_count(most_unnamed_, conditions)};
  const auto add_entry = [&](Place place, const TermList& arguments) {
    const SymbolicHeap::Entry entry{terms_.variable("allocated", kBool), terms_.at(Op::points_to, place, arguments)};
    conditions.push_back(
        terms_.both(terms_.implies(entry.guard, allocates(entry.atom)), are_separate(heap, {{entry}})));
    heap.entries.push_back(entry);
  };
  for (const Term address : addresses_) {
    for (const RecordId record : problem_.space_of(terms_[address].type)->records) {
      TermList arguments{address};
      for (const Type type : problem_.field_types[record]) arguments.push_back(terms_.variable("value", type));
      if (!problem_.by_field || arguments.size() == 1) add_entry({record}, arguments);
      for (uint32_t field = 0; problem_.by_field && field + 1 < arguments.size(); ++field)
        add_entry({record, field}, {address, arguments[field + 1]});
    }
  }
  return {terms_.all(conditions), std::move(heap)};
}

/// New variables choose the heap.
Encoder::Product Encoder::some_heap(Term formula) {
  const Node& node = terms_[formula];
  budget_.tick(4);
  if (node.op == Op::emp || formula == kFalse) return {Terms::truth(formula == kEmp)};
  if (node.op == Op::call) return {frontier_, {{{kTrue, formula}}}};
  if (node.op == Op::points_to) return {allocates(formula), {{{kTrue, problem_.with_values(formula)}}}};
  if (TermList witnesses; node.op == Op::exists && node.spatial)
    return some_heap(problem_.open(formula, false, witnesses));
  Product product{kTrue};
  TermList conditions;
  if (node.op == Op::separate) {
    for (const Term part : node.arguments) {
      const Product own = some_heap(part);
      conditions.push_back(terms_.both(own.condition, are_separate(product.heap, own.heap)));
      product.heap = joined(std::move(product.heap), own.heap);
    }
  } else if (node.op == Op::disjunction && node.spatial) {
    Term none_before = kTrue;
    for (const Term& alternative : node.arguments) {
      const Product own = some_heap(alternative);
      const Term choice = &alternative == &node.arguments.back() ? kTrue : terms_.variable("choice", kBool);
      const Term chosen = terms_.both(none_before, choice);
      none_before = terms_.both(none_before, terms_.negation(choice));
      conditions.push_back(terms_.implies(chosen, own.condition));
      for (const auto& [guard, atom] : own.heap.entries)
        product.heap.entries.push_back({terms_.both(chosen, guard), atom});
      product.heap.unnamed = either_heap(terms_, chosen, {.unnamed = own.heap.unnamed}, product.heap).unnamed;
    }
  } else {
    const bool has_maker = node.op == Op::conjunction && node.spatial;
    const TermList parts = has_maker ? by_footprints(formula) : TermList{kTrue, formula};
    product = has_maker ? some_heap(parts[0]) : any_heap();
    conditions = {product.condition, encode(terms_.all(TermSpan(parts).subspan(1)), add(product.heap), true)};
  }
  product.condition = terms_.all(conditions);
  return product;
}

/// For a formula with few footprints, whose cells have all their values: at least the heaps that satisfy it.
std::vector<SymbolicHeap> Encoder::all_heaps(Term formula) {
  const Node& node = terms_[formula];
  if (node.op == Op::points_to) return {{{{kTrue, formula}}}};
  if (node.op == Op::conjunction) return all_heaps(by_footprints(formula)[0]);
  std::vector<SymbolicHeap> heaps(node.op == Op::disjunction ? 0 : 1);
  for (const Term part : node.arguments) {
    const std::vector<SymbolicHeap> own = all_heaps(part);
    for (const SymbolicHeap& before :
         node.op == Op::disjunction ? std::vector<SymbolicHeap>(1) : std::exchange(heaps, {})) {
      for (const SymbolicHeap& more : own) heaps.push_back(joined(before, more));
    }
  }
  return heaps;
}

}  // namespace cairn::boolean
