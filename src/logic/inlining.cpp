#include "logic/inlining.hpp"

#include <algorithm>

namespace cairn {

namespace {
constexpr size_t kMaxVariants = 64;
constexpr size_t kMaxCalls = 1000;
}  // namespace

bool Inlining::is_possible(const Definitions& definitions, const Formula& formula, PredicateId predicate) {
  if (strongly_connected_components(definitions.call_graph()).cyclic[predicate.index]) return false;
  const std::vector<Formula>& rules = definitions.predicates[predicate].rules;
  size_t widest = 0;
  for (const Formula& rule : rules) widest = std::max(widest, rule.calls.size());
  const auto fits = [&](const Formula& caller, size_t most_variants) {
    size_t variants = 1;
    size_t calls = 0;
    for (const Call& call : caller.calls) {
      if (call.predicate != predicate) continue;
      variants = std::min(variants * rules.size(), kMaxVariants + 1);
      calls += widest;
    }
    return variants >= 1 && variants <= most_variants && (calls == 0 || calls + caller.calls.size() <= kMaxCalls);
  };
  return fits(formula, 1) && std::ranges::all_of(definitions.predicates, [&](const Predicate& caller) {
           return std::ranges::all_of(caller.rules, [&](const Formula& rule) { return fits(rule, kMaxVariants); });
         });
}

Inlining::Inlining(const Definitions& definitions, const Formula& formula, PredicateId predicate)
    : inlined_(definitions.predicates[predicate]),
      predicate_(predicate),
      result_(definitions),
      formula_(variants(formula, 0).front()) {
  for (Predicate& caller : result_.predicates) {
    std::vector<Variant> all;
    for (uint32_t index = 0; index < caller.rules.size(); ++index) {
      std::ranges::move(variants(caller.rules[index], index), std::back_inserter(all));
    }
    caller.rules.clear();
    for (Variant& variant : all) caller.rules.push_back(std::move(variant.body));
    origins_.add(std::move(all));
  }
}

std::vector<Inlining::Variant> Inlining::variants(const Formula& rule, uint32_t index) const {
  std::vector<Variant> result{{rule, index}};
  result[0].body.calls.clear();
  for (const Call& call : rule.calls) {
    std::vector<Variant> extended;
    for (Variant& variant : result) {
      if (call.predicate != predicate_) {
        variant.body.calls.push_back(call);
        variant.choices.push_back(kNone);
        extended.push_back(std::move(variant));
        continue;
      }
      for (uint32_t choice = 0; choice < inlined_.rules.size(); ++choice) {
        extended.emplace_back(variant).body.instantiate(inlined_.rules[choice], call.arguments);
        extended.back().choices.push_back(choice);
      }
    }
    result = std::move(extended);
  }
  return result;
}

Derivation Inlining::restore(const Derivation& derivation) const {
  Derivation result;
  result.reserve_children(derivation.child_count() + derivation.node_count());
  std::vector<uint32_t> node_of;
  std::vector<uint32_t> flat;
  std::vector<uint32_t> children;
  for (uint32_t node = 0; node < derivation.node_count(); ++node) {
    const RuleRef rule = derivation.rule(node);
    const Variant& origin = node == derivation.root() ? formula_ : origins_[rule.predicate][rule.index];
    flat.clear();
    for (const uint32_t child : derivation.children(node)) flat.push_back(node_of[child]);
    children.clear();
    std::span<const uint32_t> rest = flat;
    for (const uint32_t choice : origin.choices) {
      const size_t taken = choice == kNone ? 1 : inlined_.rules[choice].calls.size();
      children.push_back(choice == kNone ? rest[0] : result.add({predicate_, choice}, rest.first(taken)));
      rest = rest.subspan(taken);
    }
    node_of.push_back(result.add({rule.predicate, origin.original}, children));
  }
  return result;
}

}  // namespace cairn
