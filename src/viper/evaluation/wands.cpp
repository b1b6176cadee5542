#include "viper/evaluation/wands.hpp"

#include <algorithm>

#include "viper/evaluation/evaluator.hpp"

namespace cairn::viper {

namespace {

/// Whether it has a value in every state, so that what is learned from it holds under any condition.
bool is_total(const Node& hole) {
  return find_node(hole, [](const Node& node) {
           return node.kind == Kind::old || node.kind == Kind::asserting ||
                  (node.kind == Kind::call && !node.member->preconditions.empty());
         }) == nullptr;
}

Context blind(Context context) {
  context.amounts_unknown = true;
  return context;
}

}  // namespace

Term Wands::quoted(Term term, uint32_t first_variable, absl::flat_hash_map<Term, Term>& done) {
  if (const auto found = done.find(term); found != done.end()) return found->second;
  reasoner_.budget.tick();
  const smt::Terms::Node& node = terms_[term];
  const auto is_own = [&](Term variable) { return terms_[variable].data >= first_variable; };
  TermList parts{term};
  if (std::ranges::any_of(terms_.free_variables(term), is_own)) {
    const uint32_t data = node.data - (node.op == smt::Op::variable ? first_variable : 0);
    parts.clear();
    for (const uint32_t label : {static_cast<uint32_t>(node.op), node.sort.index, data})
      parts.push_back(terms_.number({label}, smt::kInt));
    for (const Term argument : node.arguments) parts.push_back(quoted(argument, first_variable, done));
  }
  const Term result = theory_.operation("quoted", theory_.sort("Function#", {}), parts);
  done.emplace(term, result);
  return result;
}

/// The function is named by the term that computes it, with the parts that do not depend on its inputs as arguments.
/// So two are known to be equal if they read the same values in the same way, under whatever label.
Term Wands::function_hole(const Node& hole, Context context) {
  const uint32_t depth = count(reasoner_.bound);
  Store store = *context.store;
  context.store = &store;
  const auto outer_stand_ins = stand_ins_;
  for (const Node* input : std::span(hole.children).subspan(1)) {
    const Term variable = reasoner_.bind(sort_of(input->type, context));
    (input->kind == Kind::name ? store[input->variable->number] : stand_ins_[input]) = variable;
  }
  TermList sides;
  absl::flat_hash_map<Term, Term> done;
  for (const bool exhaling : {false, true}) {
    context.exhaling = exhaling;
    if (exhaling && !is_two_sided(hole[0])) break;
    reasoner_.aside(kTrue, [&] { sides.push_back(quoted(value(hole[0], context), depth, done)); });
  }
  stand_ins_ = outer_stand_ins;
  reasoner_.bound.resize(depth);
  return theory_.operation("sides", theory_.sort("Function#", {}), sides);
}

TermList Wands::location_of(const Node& location, const Context& context) {
  if (location.kind != Kind::wand) return values(location.children, context);
  Context inside = context;
  inside.checked = false;
  inside.descent = nullptr;
  TermList holes;
  for (const Node* hole : location.holes->children) {
    const auto evaluate = [&] {
      holes.push_back(hole->kind == Kind::list ? function_hole(*hole, inside) : value(*hole, inside));
    };
    // The holes are taken out of their conditions, so nothing may be learned from a partial one, not even for the next.
    if (is_total(*hole)) {
      evaluate();
    } else {
      reasoner_.aside(kTrue, evaluate);
    }
  }
  return holes;
}

void Wands::check_wand(const Node& wand, Context context) {
  if (!context.checked || wand.kind != Kind::wand) return;
  context.frames_wand = true;
  for (const bool exhaled_side : {false, true}) {
    if (exhaled_side && !is_two_sided(wand)) break;
    reasoner_.aside(kTrue, [&] {
      Heap left;
      Heap right;
      Context side = blind(context);
      evaluator_.assertions.inhale({wand.children[0]}, side, {.heap = &left, .exhaled_side = exhaled_side});
      side.left = &left;
      evaluator_.assertions.inhale({wand.children[1]}, side, {.heap = &right, .exhaled_side = exhaled_side});
    });
  }
}

Term Wands::applied(Term snapshot, const TermList& left, std::optional<uint32_t> slot, Sort sort) {
  const std::array head{snapshot, terms_.number({slot.value_or(0)}, smt::kInt)};
  return theory_.operation(slot ? "applied" : "is_applied", sort, joined(head, left));
}

void Wands::apply(const Node& wand, Context context, Heap& heap) {
  const Claim claim{&resource_of(wand), location_of(wand, context), theory_.one};
  permissions_.tidy(heap);
  footprints_.borrow(claim, footprints_.borrowers_of(heap));
  const Term snapshot = permissions_.lose(heap, claim, {context.mode(), {context.blame, "wand.not.found", &wand}});
  const Layout gives = theory_.layout_of({wand.children[1]});
  Heap left = heap;
  TermList taken = evaluator_.assertions
                       .put_away(wand.children[0], theory_.layout_of({wand.children[0]}), context,
                                 {.heap = &heap, .mode = context.mode(), .copy = &left})
                       .slots;
  // Amounts have no slots, so no two applications to a left side that asks for them are alike.
  taken.push_back(asks_for_amounts(wand[0]) ? reasoner_.fresh("amounts", theory_.snapshot)
                                            : theory_.absent(theory_.snapshot));
  reasoner_.assume(applied(snapshot, taken, {}, smt::kBool));
  TermList given;
  for (const Sort sort : gives.sorts) given.push_back(applied(snapshot, taken, count(given), sort));
  context.left = &left;
  evaluator_.assertions.inhale({wand.children[1]}, blind(context), {.heap = &heap, .layout = &gives, .slots = &given});
}

void Wands::package(const Node& wand, const Context& context, Heap& heap,
                    const std::function<void(const Heap&)>& script) {
  const Claim claim{&resource_of(wand), location_of(wand, context), theory_.one};
  const Term snapshot = reasoner_.fresh("wand", theory_.snapshot);
  const Layout takes = theory_.layout_of({wand.children[0]});
  const Layout gives = theory_.layout_of({wand.children[1]});
  TermList taken;
  for (const Sort sort : takes.sorts) taken.push_back(reasoner_.bind(sort));
  taken.push_back(reasoner_.bind(theory_.snapshot));
  const uint32_t outer_fixed = std::exchange(reasoner_.fixed, count(reasoner_.bound));
  footprints_.begin_package(heap, taken);
  const Reasoner::Learned learned = reasoner_.aside(kTrue, [&] {
    evaluator_.assertions.inhale({wand.children[0]}, blind(context),
                                 {.heap = &heap, .layout = &takes, .slots = &taken});
    const Heap left = heap;
    script(left);
    Context after = context;
    after.left = &left;
    const TermList given = evaluator_.assertions.put_away(wand.children[1], gives, after, {.heap = &heap}).slots;
    for (uint32_t slot = 0; slot < given.size(); ++slot) {
      reasoner_.assume(terms_.equal(applied(snapshot, taken, slot, gives.sorts[slot]), given[slot]));
    }
  });
  reasoner_.bound.resize(reasoner_.bound.size() - taken.size());
  reasoner_.fixed = outer_fixed;
  footprints_.end_package();
  check_wand(wand, context);
  const Term marker = applied(snapshot, taken, {}, smt::kBool);
  reasoner_.assume(
      terms_.for_all(taken, marker, terms_.implies(marker, terms_.both(learned.knowledge, learned.licences))));
  permissions_.sweep(heap);
  permissions_.gain(heap, claim, snapshot, false);
}

}  // namespace cairn::viper
