#include "solver/profile/evidence.hpp"

#include <algorithm>
#include <map>

#include "automata/engine.hpp"
#include "solver/cyclic/prover.hpp"
#include "solver/formulas.hpp"
#include "solver/profile/profiles.hpp"

namespace cairn::solver::profile {

namespace {

constexpr int kRoundsForProduction = 3;

class Collector {
 public:
  Collector(const Definitions& definitions, const Formula& left, const Formula& right, Budget& budget)
      : definitions_(definitions),
        right_(right),
        budget_(budget),
        extended_(definitions),
        top_(add_as_predicate(extended_, left)),
        goal_(extended_.call_of(top_)),
        profiles_(definitions, right, budget),
        engine_(extended_, goal_, {&profiles_}, budget),
        samples_(definitions, budget) {
    profiles_.keep_records(extended_.rule({top_, 0}));
    proof_.invariants = proof::Invariants(definitions.predicates.size());
    proof_.lemmas.emplace_back();
  }

  proof::Proof run() {
    const std::vector<automata::Engine::Transition> transitions = engine_.saturate(top_);
    std::vector<Vars> incoming(engine_.entry_count());
    for (uint32_t entry = 0; entry < engine_.entry_count(); ++entry) {
      state_of_.push_back(count(point_.states));
      if (engine_.predicate_of(entry) != top_) point_.states.push_back(describe(entry));
    }
    for (const auto& [rule, children, result] : transitions) {
      incoming[result].push_back(count(point_.transitions));
      proof::Transition& transition = point_.transitions.emplace_back(
          proof::Transition{rule.predicate == top_ ? RuleRef() : rule, {}, state_of_[result]});
      for (const uint32_t child : children) transition.children.push_back(state_of_[child]);
    }
    for (uint32_t index = 0; index < transitions.size(); ++index) {
      if (transitions[index].rule.predicate == top_) assemble(index, transitions[index].children, 0);
    }
    // The list grows while it is read. Its order is that of the readings in each state.
    for (size_t next = 0; next < needed_.size(); ++next) {
      const auto [entry, parse] = needed_[next];
      for (const uint32_t index : incoming[entry]) assemble(index, transitions[index].children, parse);
    }
    proof_.fixed_point = std::move(point_);
    return std::move(proof_);
  }

 private:
  proof::State describe(uint32_t entry) {
    proof::State state{engine_.predicate_of(entry)};
    const Formula call = definitions_.call_of(state.predicate);
    automata::Aliasing aliases;
    aliases.assume(call);
    aliases.apply(engine_.facts_of(entry), call.calls[0].arguments);
    Vars firsts{kNil};
    for (Var parameter = 1; parameter <= call.free_count; ++parameter) {
      if (const auto* first = std::ranges::find_if(firsts, [&](Var other) { return aliases.equal(other, parameter); });
          first != firsts.end()) {
        state.equal.push_back({*first, parameter});
        continue;
      }
      for (const Var other : firsts) {
        if (aliases.distinct(other, parameter)) state.distinct.push_back({other, parameter});
      }
      if (aliases.allocated(parameter)) state.allocated.push_back(parameter);
      firsts.push_back(parameter);
    }
    return state;
  }

  proof::Item item_of(const Item& item) const {
    const uint32_t predicates = count(definitions_.predicates);
    if (item.symbol == profiles_.grammar().start) return {.arguments = item.arguments};
    if (item.symbol < predicates) return {{item.symbol}, {}, item.arguments};
    return {{}, {item.symbol - predicates}, item.arguments};
  }

  uint32_t reading_for(uint32_t entry, uint32_t parse) {
    proof::State& state = point_.states[state_of_[entry]];
    const auto [place, is_new] = readings_.try_emplace({entry, parse}, count(state.readings));
    if (is_new) {
      needed_.emplace_back(entry, parse);
      const uint32_t arity = count(definitions_.predicates[state.predicate].parameters);
      state.readings.push_back(
          Parse::reading_of(profiles_.parse(parse), arity, [&](const Item& item) { return item_of(item); }));
    }
    return place->second;
  }

  /// The production as a formula, with the sorts that its places give to its variables.
  Formula body_of(const Production& production, bool has_cell) const {
    Formula body{{.distinct = production.distinct}};
    body.variables.resize(production.variable_count);
    body.free_count = production.variable_count - 1;
    if (has_cell) body.cells.push_back(production.cell);
    const auto inherit_sorts = [&](const Vars& arguments, std::span<const Variable> places) {
      for (size_t i = 0; i < arguments.size(); ++i) body.variables[arguments[i]].sort = places[i].sort;
    };
    for (const Item& call : production.calls) {
      const Formula hole = formula_of(item_of(call), body, right_);
      body.cells.insert(body.cells.end(), hole.cells.begin(), hole.cells.end());
      body.calls.insert(body.calls.end(), hole.calls.begin(), hole.calls.end());
    }
    for (const PointsTo& cell : body.cells) inherit_sorts(cell.values, definitions_.records[cell.record].fields);
    for (const Call& call : body.calls)
      inherit_sorts(call.arguments, definitions_.predicates[call.predicate].parameters);
    const proof::Item head = item_of(production.head);
    if (!head.record.valid())
      inherit_sorts(head.arguments, head.predicate.valid() ? definitions_.predicates[head.predicate].parameters
                                                           : right_.free_variables());
    return body;
  }

  uint32_t production_for(const Production& production, bool has_cell) {
    const auto [place, is_new] = productions_.try_emplace(&production, count(point_.productions));
    if (!is_new) return place->second;
    const Formula body = body_of(production, has_cell);
    const Formula head = formula_of(item_of(production.head), body, right_);
    cyclic::Prover prover(definitions_, body, head, samples_, budget_);
    std::optional<proof::Proof> found;
    for (int round = 0; round < kRoundsForProduction && !found; ++round) found = prover.search(round);
    if (!found) throw GiveUp("a production of the automaton was not proved");
    const uint32_t first = count(proof_.lemmas);
    point_.productions.push_back({first, item_of(production.head), has_cell});
    found->lemmas[0].statement = {body, head};
    for (proof::Lemma& lemma : found->lemmas) {
      for (proof::Step& step : lemma.steps) step.number += step.uses_lemma() ? first : 0;
      proof_.lemmas.push_back(std::move(lemma));
    }
    for (const PredicateId id : definitions_.reachable_from(head)) proof_.invariants[id] = found->invariants[id];
    for (const PredicateId id : definitions_.reachable_from(body)) proof_.invariants[id] = found->invariants[id];
    return place->second;
  }

  void assemble(uint32_t transition, const Vars& children, uint32_t parse) {
    budget_.tick(64);
    const History& history = profiles_.records()[transition].at(parse);
    const Grammar& grammar = profiles_.grammar();
    const size_t cells = history.choices.size() - children.size() - (history.ends_empty ? 1 : 0);
    proof::Assembly assembly;
    // Where the pieces and holes of each factor stand in the certificate's numbering.
    std::map<Origin, uint32_t> numbers;
    uint32_t pieces = 0;
    for (uint32_t factor = 0; factor < history.choices.size(); ++factor) {
      const uint32_t choice = history.choices[factor];
      if (factor >= cells && factor - cells < children.size()) {
        const uint32_t entry = children[factor - cells];
        assembly.choices.push_back(reading_for(entry, choice));
        uint32_t index = 0;
        for (const proof::Piece& piece : point_.states[state_of_[entry]].readings[assembly.choices.back()].pieces) {
          numbers[{factor, index++}] = pieces++;
          for (size_t hole = 0; hole < piece.holes.size(); ++hole) numbers[{factor, index++}] = new_hole(assembly);
        }
        continue;
      }
      const Production& production = (factor < cells ? grammar.productions : grammar.empty_starts)[choice];
      assembly.choices.push_back(production_for(production, factor < cells));
      numbers[{factor, 0}] = pieces++;
      for (const bool of_cells : {true, false}) {
        for (uint32_t call = 0; call < production.calls.size(); ++call) {
          if (item_of(production.calls[call]).record.valid() == of_cells)
            numbers[{factor, call + 1}] = new_hole(assembly);
        }
      }
    }
    for (const auto& [hole, head] : history.links) assembly.fillers[numbers.at(hole)] = numbers.at(head);
    for (const auto& [origin, is_head] : history.remaining) {
      if (is_head) {
        assembly.heads.push_back(numbers.at(origin));
      } else {
        assembly.fillers[numbers.at(origin)] = pieces++;
      }
    }
    point_.transitions[transition].assemblies.push_back(std::move(assembly));
  }

  static uint32_t new_hole(proof::Assembly& assembly) {
    assembly.fillers.push_back(0);
    return count(assembly.fillers) - 1;
  }

  const Definitions& definitions_;
  const Formula& right_;
  Budget& budget_;
  Definitions extended_;  ///< with the left side as the predicate `top_`
  PredicateId top_;
  Formula goal_;
  Profiles profiles_;
  automata::Engine engine_;
  Samples samples_;
  proof::Proof proof_;
  proof::FixedPoint point_;
  std::vector<uint32_t> state_of_;                     ///< for each entry of the engine
  std::vector<std::pair<uint32_t, uint32_t>> needed_;  ///< entries with a parse
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> readings_;
  std::map<const Production*, uint32_t> productions_;
};

}  // namespace

proof::Proof prove_by_fixed_point(const Definitions& definitions, const Formula& left, const Formula& right,
                                  Budget& budget) {
  return Collector(definitions, left, right, budget).run();
}

}  // namespace cairn::solver::profile
