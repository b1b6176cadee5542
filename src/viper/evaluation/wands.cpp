// Magic wands, after Schwerhoff and Summers (ECOOP 2015).
//
// A wand is a chunk at its holes' values. `package` inhales the left side for arbitrary slots into an empty heap, runs
// the script, and exhales the right side. What is missing on the way is borrowed from a copy of the heap around it.
// Nothing that was learned inside is kept as it is: it is stated for all slots, under a marker that only `apply`
// assumes. The loans are then taken from the real heap, and proved again without the left side. One that depends on
// the left side's values would be unsound (Dardinier et al., CAV 2022), so it ends the member as `unknown`.
#include <fmt/core.h>

#include <algorithm>

#include "viper/evaluation/evaluator.hpp"

namespace cairn::viper {

void give_up_at(const Node& node, std::string_view use) {
  throw GiveUp(fmt::format("line {} needs {}, which is not supported", node.place.diagnose("", "").line, use));
}

Claim Evaluator::wand_claim(const Node& wand, const Context& context) {
  if (wand.member == nullptr) give_up_at(wand, "a magic wand that looks beyond its own heaps");
  if (!context.exact) give_up_at(wand, "a magic wand in a function or a trigger");
  Context inside = context;
  inside.checked = false;
  inside.descent = nullptr;
  Claim claim{.resource = &theory_.resource(*wand.member), .size = theory_.one};
  // The holes are taken out of their conditions, so nothing may be learned from one, not even for the next.
  for (const Node* hole : wand.holes->children)
    reasoner_.aside(kTrue, [&] { claim.location.push_back(value(*hole, inside)); });
  return claim;
}

void Evaluator::check_wand(const Node& wand, Context context) {
  if (!context.checked) return;
  reasoner_.aside(kTrue, [&] {
    Heap left;
    Heap right;
    inhale({wand.children[0]}, context, {.heap = &left});
    context.left = &left;
    inhale({wand.children[1]}, context, {.heap = &right});
  });
}

void Evaluator::refuse_amounts_in_script(const Node& node) const {
  if (script_heap_ != nullptr) give_up_at(node, "'perm' or 'forperm' in the proof script of a magic wand");
}

Term Evaluator::lose_wand(const Claim& claim, const Node& wand, const Context& context, const Transfer& transfer) {
  const Demand needed{transfer.mode, {context.blame, "wand.not.found", &wand}};
  if (transfer.heap == nullptr) return permissions_.read(*context.heap, *claim.resource, claim.location, needed);
  borrow(claim, transfer.borrowers, needed);
  return permissions_.lose(*transfer.heap, claim, needed);
}

void Evaluator::transfer_wand(const Node& wand, const Context& context, const Transfer& transfer, Term guard) {
  if (transfer.inhaling) check_wand(wand, context);
  Claim claim = wand_claim(wand, context);
  claim.guard = guard;
  if (transfer.inhaling) return permissions_.gain(*transfer.heap, claim, {}, false);
  lose_wand(claim, wand, context, transfer);
  check_wand(wand, context);
}

Term Evaluator::applied(Term snapshot, const TermList& left, std::optional<uint32_t> slot, Sort sort) {
  const std::array head{snapshot, terms_.number({slot.value_or(0)}, smt::kInt)};
  return theory_.operation(slot ? "applied" : "is_applied", sort, joined(head, left));
}

void Evaluator::apply(const Node& wand, Context context, Heap& heap) {
  const Demand::Mode mode = context.mode();
  const Term snapshot = lose_wand(wand_claim(wand, context), wand, context,
                                  {.heap = &heap, .mode = mode, .borrowers = borrowers_of(heap)});
  const Layout takes = theory_.layout_of({wand.children[0]});
  const Layout gives = theory_.layout_of({wand.children[1]});
  Heap left = heap;
  TermList taken;
  exhale({wand.children[0]}, context, {.heap = &heap, .mode = mode, .layout = &takes, .slots = &taken, .copy = &left});
  // The wands in the left side have no slots, so no two applications to them are alike.
  const bool nested = find_node(wand[0], [](const Node& node) { return node.kind == Kind::wand; }) != nullptr;
  taken.push_back(nested ? reasoner_.fresh("wands", theory_.snapshot) : theory_.absent(theory_.snapshot));
  reasoner_.assume(applied(snapshot, taken, {}, smt::kBool));
  TermList given;
  for (const Sort sort : gives.sorts) given.push_back(applied(snapshot, taken, count(given), sort));
  context.left = &left;
  inhale({wand.children[1]}, context, {.heap = &heap, .layout = &gives, .slots = &given});
}

void Evaluator::package(const Node& wand, Context context, Heap& heap, const std::function<void(const Heap&)>& script) {
  check_wand(wand, context);
  const Claim claim = wand_claim(wand, context);
  const Term snapshot = reasoner_.fresh("wand", theory_.snapshot);
  const Layout takes = theory_.layout_of({wand.children[0]});
  const Layout gives = theory_.layout_of({wand.children[1]});
  const std::vector<Lender> outer_lenders = lenders_;
  Heap* const outer_script = std::exchange(script_heap_, &heap);
  const Heap outer = std::exchange(heap, {});
  lenders_.push_back({outer});
  TermList taken;
  for (const Sort sort : takes.sorts) taken.push_back(reasoner_.bind(sort));
  taken.push_back(reasoner_.bind(theory_.snapshot));
  const Reasoner::Learned learned = reasoner_.aside(kTrue, [&] {
    inhale({wand.children[0]}, context, {.heap = &heap, .layout = &takes, .slots = &taken});
    const Heap left = heap;
    script(left);
    context.left = &left;
    TermList given;
    exhale({wand.children[1]}, context, {.heap = &heap, .layout = &gives, .slots = &given});
    for (uint32_t slot = 0; slot < given.size(); ++slot) {
      reasoner_.assume(terms_.equal(applied(snapshot, taken, slot, gives.sorts[slot]), given[slot]));
    }
  });
  reasoner_.bound.resize(reasoner_.bound.size() - taken.size());
  auto loans = std::exchange(lenders_, outer_lenders).back().loans;
  script_heap_ = outer_script;
  heap = outer;
  const Term marker = applied(snapshot, taken, {}, smt::kBool);
  reasoner_.assume(
      terms_.for_all(taken, marker, terms_.implies(marker, terms_.both(learned.knowledge, learned.licences))));
  for (auto& [loan, needed] : loans) {
    if (terms_.mentions(terms_.pattern(joined(loan.location, std::array{loan.size, loan.guard, loan.condition})),
                        taken)) {
      give_up_at(wand, "a magic wand whose footprint depends on its left side");
    }
    // It may be the left side that made the amount positive, and to take a negative one would add to the heap.
    reasoner_.aside(terms_.both(loan.guard, loan.condition), [&, &own = loan] {
      Term& condition = own.variables.empty() ? own.guard : own.condition;
      condition = reasoner_.narrowed(condition, amounts_.positive(own.size));
    });
    reasoner_.under(loan.guard, [&, &own = loan, &demand = needed] {
      borrow(own, borrowers_of(heap), demand);
      if (shortfall(heap, own)) give_up_at(wand, "a magic wand whose footprint is held only if its left side is");
      take(heap, own, demand);
    });
  }
  permissions_.sweep(heap);
  permissions_.gain(heap, claim, snapshot, false);
}

std::vector<Heap*> Evaluator::borrowers_of(Heap& heap) const {
  return &heap == script_heap_ ? std::vector{&heap} : std::vector<Heap*>();
}

Term Evaluator::take(Heap& heap, const Claim& claim, const Demand& needed) {
  if (claim.variables.empty()) return permissions_.lose(heap, claim, needed);
  permissions_.settle_injectivity(claim, needed);
  permissions_.lose_region(heap, claim, needed);
  return permissions_.map_of(heap, *claim.resource);
}

std::optional<Claim> Evaluator::shortfall(const Heap& heap, Claim claim) {
  bool covered = false;
  reasoner_.aside(claim.condition, [&] {
    reasoner_.assume(claim.learned);
    const Term have = permissions_.amount(heap, *claim.resource, claim.location);
    covered = reasoner_.holds(claim.wildcard ? amounts_.positive(have) : amounts_.at_least(have, claim.size));
    if (covered || claim.wildcard || !terms_.value_of(claim.size)) return;
    // Borrowing too much is safe, so a simple lower bound on what is there will do.
    const Term half = terms_.scaled({1, 2}, claim.size);
    const Term there = terms_.value_of(have)                            ? have
                       : reasoner_.holds(amounts_.at_least(have, half)) ? half
                                                                        : theory_.zero;
    if (terms_.less(there, claim.size) == kTrue) claim.size = terms_.minus(claim.size, there);
  });
  claim.learned = {};
  claim.patterns.clear();
  return covered ? std::nullopt : std::optional(std::move(claim));
}

void Evaluator::borrow(const Claim& claim, const std::vector<Heap*>& borrowers, const Demand& needed,
                       size_t lenders_passed) {
  if (borrowers.empty() || lenders_passed == lenders_.size()) return;
  const std::optional<Claim> loan = shortfall(*borrowers[0], claim);
  if (!loan) return;
  Lender& lender = lenders_[lenders_.size() - 1 - lenders_passed];
  const Demand proved{Demand::Mode::prove, needed.obligation};
  borrow(*loan, {&lender.heap}, proved, lenders_passed + 1);
  if (!loan->variables.empty() && !holding_of(*borrowers[0], *loan->resource).shares.empty() &&
      shortfall(lender.heap, *loan)) {
    give_up_at(*needed.obligation.subject, "a quantified permission that is partly in a magic wand's footprint");
  }
  const Term value = take(lender.heap, *loan, proved);
  lender.loans.emplace_back(*loan, proved);
  for (Heap* heap : borrowers) {
    if (loan->variables.empty()) {
      permissions_.gain(*heap, *loan, value, true);
    } else {
      permissions_.expect_values(*heap, *loan->resource, value);
      permissions_.gain_share(*heap, *loan, value, true);
    }
  }
}

}  // namespace cairn::viper
