// What holds on a given symbolic heap. Making heaps, and taking them apart, is in heap_algebra.cpp.
#include "boolean/bounded/encoder.hpp"

#include <algorithm>

namespace cairn::boolean {

using namespace tree;

namespace {

/// Whether all that the formula says of its bound variables is linear arithmetic.
bool is_arithmetic(const Terms& terms, Term formula) {
  return !terms[formula].spatial && !terms.contains(formula, [&](Term part) {
    const Node& node = terms[part];
    const bool is_number = node.type == kInt || node.type == kBool;
    return node.open && (!is_number || node.op == Op::apply || (node.op >= Op::singleton && node.op != Op::exists));
  });
}

}  // namespace

Encoder::Encoder(Problem& problem, Term formula, uint32_t extra_addresses, PureSolver& solver, Budget& budget)
    : problem_(problem),
      terms_(problem.terms),
      solver_(solver),
      budget_(budget),
      frontier_(terms_.variable("frontier", kBool)) {
  TermSet seen;
  terms_.visit(formula, seen, [&](Term part) {
    const Node& node = terms_[part];
    if (node.op == Op::points_to && !terms_[node.arguments[0]].open) add_address(node.arguments[0]);
    return node.spatial;
  });
  for (uint32_t i = 0; i < extra_addresses; ++i) {
    for (const Space& space : problem.spaces)
      add_address(extra_addresses_.emplace_back(terms_.variable("address", space.type)));
  }
  most_unnamed_ = problem.spaces.empty() ? 0 : 1;
  seen.clear();
  terms_.visit(formula, seen, [&](Term part) {
    if (!problem.spaces.empty()) most_unnamed_ = std::max(most_unnamed_, traits(part).threshold);
    return terms_[part].spatial;
  });
}

void Encoder::take_heaps_literally() {
  literally_ = true;
  frontier_ = kFalse;
}

void Encoder::add_address(Term address) {
  if (is_address_.insert(address).second) addresses_.push_back(address);
}

HeapId Encoder::add(SymbolicHeap heap) {
  budget_.tick(1 + heap.entries.size());
  heaps_.push_back(std::move(heap));
  return {count(heaps_) - 1};
}

Encoder::Traits Encoder::traits(Term formula) {
  const Node& node = terms_[formula];
  if (!node.spatial) return {.footprints = kMany};
  if (const auto known = traits_.find(formula); known != traits_.end()) return known->second;
  budget_.tick(2);
  Traits own{.footprints = kMany, .threshold = 1};
  if (node.op == Op::emp || node.op == Op::points_to) {
    own.roams = node.op == Op::points_to && !is_address_.contains(node.arguments[0]);
    return traits_[formula] = {1, 1, !own.roams, own.roams};
  }
  own.roams = node.op == Op::call;
  own.strict = node.op == Op::separate || node.op == Op::disjunction;
  uint64_t product = 1;
  uint64_t sum = 0;
  uint32_t loose_thresholds = 0;
  for (const Term part : node.arguments) {
    const Traits inner = traits(part);
    own.roams |= inner.roams;
    own.threshold = std::max(own.threshold, inner.threshold);
    if (node.op == Op::conjunction) own.footprints = std::min(own.footprints, inner.footprints);
    if (node.op == Op::conjunction || node.op == Op::exists) own.strict |= inner.strict;
    if (node.op == Op::separate || node.op == Op::disjunction) own.strict &= inner.strict;
    product = std::min<uint64_t>(product * inner.footprints, kMany);
    sum = std::min<uint64_t>(sum + inner.footprints, kMany);
    loose_thresholds += inner.strict ? 0 : inner.threshold;
  }
  if (node.op == Op::separate) own.threshold = std::max(loose_thresholds, 1U);
  if (node.op == Op::separate || node.op == Op::disjunction) own.footprints = node.op == Op::separate ? product : sum;
  if (own.threshold > kMany) throw GiveUp("a formula counts too many cells");
  return traits_[formula] = own;
}

/// The operands, those that say most about their cells first.
TermList Encoder::by_footprints(Term formula) {
  TermList parts(terms_[formula].arguments.begin(), terms_[formula].arguments.end());
  std::ranges::stable_sort(parts, {}, [&](Term part) {
    const Traits own = traits(part);
    return std::tuple(own.footprints, !own.strict, !terms_[part].spatial,
                      terms_.is(part, Op::negation) || terms_.is(part, Op::wand),
                      terms_.is(part, Op::separate) && terms_[part].arguments.back() == kTrue);
  });
  return parts;
}

HeapId Encoder::assert_somewhere(Term formula) {
  // The cells of an asserted `sep` differ, which spares the comparison of each with all others later.
  for (const Term conjunct : terms_.conjuncts(formula)) {
    TermList cells;
    for (const Term part : terms_.is(conjunct, Op::separate) ? TermSpan(terms_[conjunct].arguments) : TermSpan()) {
      if (!terms_.is(part, Op::points_to)) continue;
      for (const Term other : cells) {
        const Term same = collide(part, other);
        solver_.add(terms_.negation(same));
        if (!terms_.is_constant(same)) refuted_.insert(same);
      }
      cells.push_back(part);
    }
  }
  auto [condition, heap] = some_heap(formula);
  solver_.add(condition);
  // Cells get the extra addresses before they go without a name.
  for (size_t first = 0; !heap.unnamed.empty() && first < extra_addresses_.size(); first += problem_.spaces.size()) {
    TermList options;
    for (const Term address : TermSpan(extra_addresses_).subspan(first, problem_.spaces.size())) {
      for (const auto& [guard, atom] : heap.entries) {
        if (terms_.is(atom, Op::points_to) && terms_[atom].arguments[0] == address) options.push_back(guard);
      }
    }
    solver_.add(terms_.implies(heap.unnamed[0], terms_.any(options)));
  }
  return add(std::move(heap));
}

Term Encoder::encode(Term formula, HeapId heap, bool wanted) {
  const Node& node = terms_[formula];
  if (node.is_plain()) return formula;
  if (!node.spatial) heap = {};
  if (const auto known = encoded_.find({formula, heap, wanted}); known != encoded_.end()) return known->second;
  budget_.tick(8);
  Term result;
  if (node.op == Op::negation) {
    result = terms_.negation(encode(node.arguments[0], heap, !wanted));
  } else if (node.op == Op::conjunction || node.op == Op::disjunction) {
    TermList parts;
    for (const Term part : node.arguments) {
      if (parts.emplace_back(encode(part, heap, wanted)) == Terms::truth(node.op == Op::disjunction)) break;
    }
    result = terms_.make(node.op, parts);
  } else if (!wanted && solver_.takes_quantifiers() && is_arithmetic(terms_, formula)) {
    result = solver_.name_of(formula);
  } else if (node.op == Op::exists) {
    TermList witnesses;
    result =
        wanted ? encode(problem_.open(formula, false, witnesses), heap, true) : terms_.negation(oblige(formula, heap));
  } else {
    result = encode_spatial(formula, heap, wanted);
    if (wanted && node.op != Op::wand) result = terms_.either(result, has_unknown_cells(formula, heap));
  }
  return encoded_[{formula, heap, wanted}] = result;
}

/// Whether the heap has cells that the formula may be about, and that the encoding does not show.
Term Encoder::has_unknown_cells(Term formula, HeapId heap) {
  if (literally_) return kFalse;
  const TermList& unnamed = (*this)[heap].unnamed;
  return terms_.either(has_calls((*this)[heap]), !unnamed.empty() && traits(formula).roams ? unnamed[0] : kFalse);
}

Term Encoder::oblige(Term formula, HeapId heap) {
  return obligations_.emplace_back(Obligation{terms_.variable("obligation", kBool), formula, heap}).switch_on;
}

Term Encoder::encode_spatial(Term formula, HeapId heap, bool wanted) {
  const Node& node = terms_[formula];
  if (node.op == Op::emp) return is_empty((*this)[heap]);
  if (node.op == Op::call && !wanted) return terms_.negation(oblige(formula, heap));
  if (node.op == Op::points_to || node.op == Op::call) {
    const Cut cut = cut_atom(formula, (*this)[heap]);
    return terms_.either(terms_.both(cut.condition, is_empty(cut.rest)), node.op == Op::call ? frontier_ : kFalse);
  }
  if (node.op == Op::separate) {
    std::vector<HeapId> parts;
    return wanted ? split(by_footprints(formula), heap, parts) : deny_separation(formula, heap);
  }
  const Term premise = node.arguments[0];
  const auto has_any_value = [&](Term part) { return terms_.is(part, Op::anything); };
  if (traits(premise).footprints > kFew || terms_.contains(premise, has_any_value) ||
      (!wanted && traits(premise).footprints > 1)) {
    HeapId extension;
    return wanted ? oblige(formula, heap) : terms_.negation(refute_wand(premise, node.arguments[1], heap, extension));
  }
  TermList instances;
  for (const SymbolicHeap& extension : all_heaps(premise))
    instances.push_back(wand_instance(formula, heap, extension, wanted));
  return terms_.all(instances);
}

Term Encoder::wand_instance(Term wand, HeapId heap, const SymbolicHeap& extension, bool wanted) {
  const Node& node = terms_[wand];
  TermList premises{are_separate((*this)[heap], extension)};
  SymbolicHeap earlier;
  for (const SymbolicHeap::Entry& entry : extension.entries) {
    premises.push_back(terms_.both(allocates(entry.atom), are_separate(earlier, {{entry}})));
    earlier.entries.push_back(entry);
    // Only an instance that is certain to be separate may be asserted.
    if (wanted) premises.push_back(terms_.negation(has_unknown_cells(entry.atom, heap)));
  }
  if (terms_.all(premises) == kFalse) return kTrue;
  premises.push_back(encode(node.arguments[0], add(extension), !wanted));
  return terms_.implies(terms_.all(premises), encode(node.arguments[1], add(joined((*this)[heap], extension)), wanted));
}

Term Encoder::refute_wand(Term premise, Term conclusion, HeapId heap, HeapId& extension) {
  auto [condition, more] = some_heap(premise);
  const Term separate = are_separate((*this)[heap], more);
  const HeapId both = add(joined((*this)[heap], more));
  extension = add(std::move(more));
  extensions_.push_back(extension);
  return terms_.all(std::array{condition, separate, terms_.negation(encode(conclusion, both, false))});
}

Term Encoder::split(TermSpan operands, HeapId heap, std::vector<HeapId>& parts) {
  TermList conditions;
  SymbolicHeap rest = (*this)[heap];
  for (const Term operand : operands.first(operands.size() - 1)) {
    SymbolicHeap part;
    Cut cut = some_cut(operand, rest, part);
    if (conditions.emplace_back(cut.condition) == kFalse) return kFalse;
    rest = std::move(cut.rest);
    parts.push_back(add(std::move(part)));
  }
  conditions.push_back(encode(operands.back(), parts.emplace_back(add(std::move(rest))), true));
  return terms_.all(conditions);
}

/// The operands that have few footprints are taken out in each way. If more than one operand is left, those are an
/// obligation.
Term Encoder::deny_separation(Term separation, HeapId heap) {
  const TermList operands = by_footprints(separation);
  size_t listed = 0;
  for (uint64_t ways = 1; listed + 1 < operands.size() && (ways *= traits(operands[listed]).footprints) <= kFew;)
    ++listed;
  if (listed == 0) return terms_.negation(oblige(separation, heap));
  const Term others = terms_.separate(TermSpan(operands).subspan(listed));
  TermList options;
  for (Cut& cut : all_cuts(terms_.separate(TermSpan(operands).first(listed)), (*this)[heap]))
    options.push_back(terms_.both(cut.condition, encode(others, add(std::move(cut.rest)), false)));
  return terms_.any(options);
}

}  // namespace cairn::boolean
