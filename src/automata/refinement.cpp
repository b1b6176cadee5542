#include "automata/refinement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "logic/names.hpp"

namespace cairn::automata {

namespace {

using Transition = Engine::Transition;

class Refiner {
 public:
  Refiner(const Definitions& definitions, PredicateId subject, Language language, Budget& budget)
      : definitions_(definitions),
        subject_(subject),
        budget_(budget),
        goal_(definitions.call_of(subject)),
        engine_(definitions, goal_, language, budget),
        transitions_(engine_.saturate(subject)) {}

  Definitions result() {
    trim();
    minimise();
    return assemble();
  }

 private:
  void trim() {
    Graph uses(engine_.entry_count());
    std::vector<uint32_t> accepted;
    for (const Transition& transition : transitions_) {
      std::ranges::copy(transition.children, std::back_inserter(uses[transition.result]));
      if (engine_.entry(transition.result).accepted) accepted.push_back(transition.result);
    }
    const std::vector<bool> useful = reachable(uses, accepted);
    std::erase_if(transitions_, [&](const Transition& transition) { return !useful[transition.result]; });
  }

  /// Splits classes until entries of one class lead, in every place of every rule, to entries of one class.
  void minimise() {
    Interner contexts;
    std::vector<std::vector<std::pair<uint32_t, uint32_t>>> places(engine_.entry_count());
    for (const Transition& transition : transitions_) {
      for (size_t call = 0; call < transition.children.size(); ++call) {
        budget_.tick();
        Words context{transition.rule.predicate.index, transition.rule.index};
        context.insert(context.end(), transition.children.begin(), transition.children.end());
        context[2 + call] = kNone;
        places[transition.children[call]].emplace_back(contexts.intern(context), transition.result);
      }
    }
    for (auto& list : places) std::ranges::sort(list);
    class_of_.assign(engine_.entry_count(), 0);
    for (uint32_t classes = 0;;) {
      Interner signatures;
      std::vector<uint32_t> next;
      for (uint32_t entry = 0; entry < engine_.entry_count(); ++entry) {
        budget_.tick(1 + places[entry].size());
        Words signature{engine_.predicate_of(entry).index, engine_.entry(entry).accepted ? 1U : 0U, class_of_[entry]};
        for (const auto& [context, result] : places[entry])
          signature.insert(signature.end(), {context, class_of_[result]});
        next.push_back(signatures.intern(signature));
      }
      class_of_ = std::move(next);
      if (std::exchange(classes, signatures.size()) == signatures.size()) return;
    }
  }

  Definitions assemble() {
    std::set<uint32_t> accepted_classes;
    for (const Transition& transition : transitions_) {
      if (engine_.entry(transition.result).accepted) accepted_classes.insert(class_of_[transition.result]);
    }
    const PredicateId top = add_predicate(subject_);
    std::map<uint32_t, PredicateId> ids;
    if (accepted_classes.size() == 1) ids[*accepted_classes.begin()] = top;
    for (const Transition& transition : transitions_) {
      for (const uint32_t child : transition.children) {
        if (!ids.contains(class_of_[child])) ids[class_of_[child]] = add_predicate(engine_.predicate_of(child));
      }
    }
    std::set<std::tuple<PredicateId, uint32_t, std::vector<PredicateId>>> rules;
    for (const Transition& transition : transitions_) {
      budget_.tick(4);
      std::vector<PredicateId> callees;
      for (const uint32_t child : transition.children) callees.push_back(ids[class_of_[child]]);
      if (engine_.entry(transition.result).accepted) rules.emplace(top, transition.rule.index, callees);
      if (const auto head = ids.find(class_of_[transition.result]); head != ids.end()) {
        rules.emplace(head->second, transition.rule.index, callees);
      }
    }
    for (const auto& [head, index, callees] : rules) {
      budget_.tick(16);
      Formula& rule = refined_.predicates[head].rules.emplace_back(definitions_.rule({originals_[head], index}));
      for (size_t call = 0; call < callees.size(); ++call) rule.calls[call].predicate = callees[call];
    }
    refined_.records = definitions_.records;
    name_predicates();
    return std::move(refined_);
  }

  PredicateId add_predicate(PredicateId original) {
    originals_.add(original);
    const Predicate& source = definitions_.predicates[original];
    return refined_.predicates.add({source.name, source.parameters});
  }

  /// "empty" or "nonempty" if all unfoldings of the predicate are so, and otherwise "part".
  IdVector<PredicateId, std::string> kinds() const {
    IdVector<PredicateId, bool> can_be_empty(refined_.predicates.size());
    IdVector<PredicateId, bool> can_have_cells(refined_.predicates.size());
    for (bool changed = true; std::exchange(changed, false);) {
      for (const PredicateId id : refined_.predicates.ids()) {
        for (const Formula& rule : refined_.predicates[id].rules) {
          budget_.tick();
          const bool empty = rule.cells.empty() && std::ranges::all_of(rule.calls, [&](const Call& call) -> bool {
                               return can_be_empty[call.predicate];
                             });
          const bool cells = !rule.cells.empty() || std::ranges::any_of(rule.calls, [&](const Call& call) -> bool {
            return can_have_cells[call.predicate];
          });
          if (empty && !can_be_empty[id]) changed = can_be_empty[id] = true;
          if (cells && !can_have_cells[id]) changed = can_have_cells[id] = true;
        }
      }
    }
    IdVector<PredicateId, std::string> result;
    for (const PredicateId id : refined_.predicates.ids())
      result.add(!can_have_cells[id] ? "empty" : can_be_empty[id] ? "part" : "nonempty");
    return result;
  }

  /// A predicate keeps its name unless it was split.
  void name_predicates() {
    const IdVector<PredicateId, std::string> kind = kinds();
    std::map<PredicateId, uint32_t> parts;
    for (const PredicateId original : originals_) ++parts[original];
    NamePool names(definitions_.predicate_names());
    for (const PredicateId id : refined_.predicates.ids()) {
      std::string& name = refined_.predicates[id].name;
      if (id.index > 0 && parts[originals_[id]] > 1) name = names.take(fmt::format("{}_{}", name, kind[id]));
    }
  }

  const Definitions& definitions_;
  PredicateId subject_;
  Budget& budget_;
  Formula goal_;
  Engine engine_;
  std::vector<Transition> transitions_;
  std::vector<uint32_t> class_of_;
  Definitions refined_;
  IdVector<PredicateId, PredicateId> originals_;  ///< of the refined predicates
};

}  // namespace

Definitions refine(const Definitions& definitions, PredicateId subject, Language language, Budget& budget) {
  return Refiner(definitions, subject, language, budget).result();
}

}  // namespace cairn::automata
