// Instances of generic axioms. An axiom is instantiated at the types at which its domain is used, and at those that
// make one of its calls a function that is in use. Axioms can mention ever larger types, so no instance has
// arguments that are deeper than the types in the members. Leaving an axiom out never proves more.
#include <algorithm>

#include "viper/evaluation/evaluator.hpp"

namespace cairn::viper {

namespace {

constexpr size_t kMostAxiomInstances = 20'000;

class Instantiation {
 public:
  Instantiation(Theory& theory, Budget& budget) : theory_(theory), known_(theory.instances), budget_(budget) {}

  void run() {
    known_.instantiating = true;
    while (std::exchange(known_.changed, false)) {
      for (const auto& [domain, arguments] : std::exchange(known_.domains, {})) {
        for (const Node* axiom : domain->axioms) add(*domain, *axiom, arguments);
      }
      for (const Domain& domain : theory_.program.domains) {
        // The axioms of collections and data types come with their sorts.
        if (domain.parameters.empty() || domain.name.ends_with('#')) continue;
        for (const Node* axiom : domain.axioms) match_calls(domain, *axiom);
      }
    }
    known_.instantiating = false;
  }

 private:
  void match_calls(const Domain& domain, const Node& axiom) {
    std::vector<const Node*> calls;
    walk(axiom, [&](const Node& node) {
      const auto same = [&](const Node* other) {
        return other->member == node.member && other->type_arguments == node.type_arguments;
      };
      if (!node.type_arguments.empty() && node.member->domain != &domain && std::ranges::none_of(calls, same)) {
        calls.push_back(&node);
      }
      return true;
    });
    const auto is_partial = [&](const Node* call) {
      return std::ranges::any_of(domain.parameters, [&](std::string_view name) {
        return std::ranges::none_of(call->type_arguments, [&](const Type* type) { return mentions(*type, name); });
      });
    };
    if (!std::ranges::all_of(calls, is_partial)) std::erase_if(calls, is_partial);
    // An axiom that does not mention a parameter is the same whatever that stands for.
    SortArguments unused;
    for (const std::string_view name : domain.parameters) {
      const auto in_type = [&](const Type* type) { return type != nullptr && mentions(*type, name); };
      const auto in_node = [&](const Node& node) {
        return in_type(node.type) || std::ranges::any_of(node.type_arguments, in_type);
      };
      if (find_node(axiom, in_node) == nullptr) unused[name] = smt::kInt;
    }
    extend(domain, axiom, calls, unused);
  }

  static bool mentions(const Type& type, std::string_view parameter) {
    return (type.kind == Type::Kind::parameter && type.name == parameter) ||
           std::ranges::any_of(type.arguments, [&](const Type* part) { return mentions(*part, parameter); });
  }

  void extend(const Domain& domain, const Node& axiom, const std::vector<const Node*>& calls,
              const SortArguments& bound) {
    const auto open =
        std::ranges::find_if(domain.parameters, [&](std::string_view name) { return !bound.contains(name); });
    if (open == domain.parameters.end()) {
      std::vector<Sort> arguments;
      arguments.reserve(bound.size());
      for (const std::string_view name : domain.parameters) arguments.push_back(bound.at(name));
      return add(domain, axiom, arguments);
    }
    for (const Node* call : calls) {
      // A copy, since adding an axiom may add instances.
      for (const std::vector<Sort>& instance : std::vector(known_.functions[call->member])) {
        budget_.tick();
        SortArguments more = bound;
        const auto fits = [&](const Type* type, Sort sort) { return match(*type, sort, more); };
        if (std::ranges::equal(call->type_arguments, instance, fits) && more.contains(*open)) {
          extend(domain, axiom, calls, more);
        }
      }
    }
  }

  bool match(const Type& type, Sort sort, SortArguments& bound) const {
    if (type.kind == Type::Kind::parameter) return bound.try_emplace(type.name, sort).first->second == sort;
    const smt::SortInfo& info = theory_.terms[sort];
    return type.name == info.name &&
           std::ranges::equal(type.arguments, info.arguments,
                              [&](const Type* part, Sort other) { return match(*part, other, bound); });
  }

  void add(const Domain& domain, const Node& axiom, const std::vector<Sort>& arguments) {
    const auto too_deep = [&](Sort sort) { return theory_.terms[sort].depth > known_.deepest_sort; };
    if (std::ranges::any_of(arguments, too_deep) || known_.axioms.size() >= kMostAxiomInstances) return;
    if (!known_.axioms.emplace(&axiom, arguments).second) return;
    SortArguments bound;
    for (size_t i = 0; i < arguments.size(); ++i) bound[domain.parameters[i]] = arguments[i];
    Reasoner reasoner(theory_, nullptr, budget_);
    Store store;
    const Heap heap;
    const Term formula =
        Evaluator(reasoner, {})
            .expressions.value(axiom[0], {.store = &store, .heap = &heap, .sorts = &bound, .checked = false});
    add_conjuncts(formula, theory_.program.is_built_in(domain.place));
  }

  void add_conjuncts(Term formula, bool built_in) {
    smt::Terms& terms = theory_.terms;
    if (terms[formula].op == smt::Op::conjunction) {
      for (const Term part : terms[formula].arguments) add_conjuncts(part, built_in);
    } else if (built_in && terms[formula].op == smt::Op::forall) {
      terms.add_axiom(formula, keys_with_membership(formula));
    } else if (built_in || (terms[formula].op == smt::Op::forall && !terms.patterns_of(formula).empty())) {
      terms.add_axiom(formula);
    } else {
      // Its terms may trigger other axioms, so it is always loaded.
      terms.add_axiom(formula, {{}});
    }
  }

  /// That an element is in its sequence, or a value in its map's range, matters only where something else asks what is
  /// in one.
  std::vector<std::vector<Symbol>> keys_with_membership(Term quantifier) const {
    const smt::Terms& terms = theory_.terms;
    std::vector<Symbol> membership = terms.symbols_in(quantifier);
    std::erase_if(membership, [&](Symbol symbol) {
      const smt::SymbolInfo& info = terms[symbol];
      return info.name != "values" &&
             (info.name != "in" || info.domain.size() != 2 || terms[info.domain[1]].name != "Seq");
    });
    std::vector<std::vector<Symbol>> keys;
    for (const Term pattern : terms.patterns_of(quantifier)) {
      keys.push_back(terms.symbols_in(pattern));
      keys.back().insert(keys.back().end(), membership.begin(), membership.end());
    }
    return keys;
  }

  Theory& theory_;
  Theory::Instances& known_;
  Budget& budget_;
};

}  // namespace

void instantiate_axioms(Theory& theory, Budget& budget) {
  if (theory.instances.changed) Instantiation(theory, budget).run();
}

}  // namespace cairn::viper
