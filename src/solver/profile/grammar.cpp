#include "solver/profile/grammar.hpp"

#include <algorithm>

#include "match/empty_cases.hpp"
#include "solver/formulas.hpp"
#include "support/partition.hpp"

namespace cairn::solver::profile {

namespace {

constexpr size_t kMostProductions = 4000;

/// A production in the making: it may have no cell yet, and equalities.
struct Sketch : Production {
  bool has_cell = false;
  std::vector<VarPair> equal;
};

template <class Visitor>
void each_variable(Production& production, const Visitor& visit) {
  std::ranges::for_each(production.head.arguments, visit);
  visit(production.cell.source);
  std::ranges::for_each(production.cell.values, visit);
  for (Item& call : production.calls) std::ranges::for_each(call.arguments, visit);
  for (VarPair& pair : production.distinct) visit(pair.left), visit(pair.right);
}

/// Merges equal variables and numbers them in order. Nothing if the sketch is contradictory.
std::optional<Production> finished(Sketch sketch) {
  Partition classes(sketch.variable_count);
  for (const auto& [a, b] : sketch.equal) classes.merge(a, b);
  Vars numbers(sketch.variable_count, kNone);
  numbers[kNil] = kNil;
  sketch.variable_count = 1;
  each_variable(sketch, [&](Var& variable) {
    Var& number = numbers[classes.find(variable)];
    if (number == kNone) number = sketch.variable_count++;
    variable = number;
  });
  if ((sketch.has_cell && sketch.cell.source == kNil) ||
      std::ranges::any_of(sketch.distinct, [](VarPair pair) { return pair.left == pair.right; })) {
    return std::nullopt;
  }
  return std::move(static_cast<Production&>(sketch));
}

class Normaliser {
 public:
  Normaliser(const Definitions& definitions, Grammar& grammar, Budget& budget)
      : definitions_(definitions), grammar_(grammar), budget_(budget), empty_cases_(definitions) {}

  void add_rule(uint32_t symbol, const Formula& rule) {
    Sketch sketch{{{symbol, first_variables(rule.free_count)}, {}, {}, rule.distinct, count(rule.variables)},
                  !rule.cells.empty(),
                  rule.equal};
    for (const PointsTo& cell : rule.cells) {
      if (&cell == rule.cells.data()) {
        sketch.cell = cell;
      } else {
        sketch.calls.push_back(cell_call(cell));
      }
    }
    choose_empty_calls(rule, 0, std::move(sketch));
  }

  /// Each round lets the rules without a cell take in the productions of the round before.
  void take_in_first_calls(size_t rounds) {
    for (size_t done = 0; rounds-- > 0 && done < grammar_.productions.size();) {
      const size_t known = grammar_.productions.size();
      for (const Sketch& wrapper : wrappers_) {
        for (size_t i = done; i < known; ++i) {
          if (grammar_.productions[i].head.symbol == wrapper.calls[0].symbol) take_in(wrapper, grammar_.productions[i]);
        }
      }
      done = known;
    }
  }

  /// How many rounds suffice if no rule recurses without a cell.
  size_t depth() const {
    Graph graph(grammar_.symbols.size());
    for (const Sketch& wrapper : wrappers_) graph[wrapper.head.symbol].push_back(wrapper.calls[0].symbol);
    const auto cyclic = std::ranges::count(strongly_connected_components(graph).cyclic, true);
    return cyclic > 0 ? 2 : graph.size();
  }

 private:
  Item cell_call(const PointsTo& cell) {
    Item call{count(definitions_.predicates) + cell.record.index, {cell.source}};
    call.arguments.insert(call.arguments.end(), cell.values.begin(), cell.values.end());
    Production one_cell{.head = {call.symbol, first_variables(call.arguments.size())},
                        .cell = {1, cell.record, consecutive(2, cell.values.size())},
                        .variable_count = count(call.arguments) + 1};
    keep({std::move(one_cell), true});
    return call;
  }

  void choose_empty_calls(const Formula& rule, size_t next, Sketch sketch) {
    budget_.tick(16);
    if (next == rule.calls.size()) {
      keep(std::move(sketch));
      return;
    }
    const Call& call = rule.calls[next];
    for (const match::Pattern& pattern : empty_cases_.of(call.predicate, budget_)) {
      Sketch emptied = sketch;
      const auto variable = [&](const match::Term& term) {
        return term.known() ? kNil : sketch.variable_count + term.unknown;
      };
      for (size_t i = 0; i < call.arguments.size(); ++i)
        emptied.equal.push_back({call.arguments[i], variable(pattern.terms[i])});
      for (const auto& [a, b] : pattern.distinct) emptied.distinct.push_back({variable(a), variable(b)});
      emptied.variable_count += count(pattern.record_starts);
      choose_empty_calls(rule, next + 1, std::move(emptied));
    }
    sketch.calls.push_back({call.predicate.index, call.arguments});
    choose_empty_calls(rule, next + 1, std::move(sketch));
  }

  void keep(Sketch sketch) {
    if (grammar_.productions.size() + wrappers_.size() > kMostProductions)
      throw GiveUp("the right side has too many cases");
    budget_.tick(8 + grammar_.productions.size() / 4);
    const bool has_cell = sketch.has_cell;
    std::optional<Production> production = finished(std::move(sketch));
    if (!production) return;
    if (has_cell) {
      if (std::ranges::count(grammar_.productions, *production) == 0)
        grammar_.productions.push_back(std::move(*production));
    } else if (!production->calls.empty()) {
      wrappers_.push_back({std::move(*production)});
    } else if (production->head.symbol == grammar_.start) {
      grammar_.empty_starts.push_back(std::move(*production));
    }
  }

  void take_in(Sketch wrapper, Production inner) {
    each_variable(inner, [&](Var& variable) { variable += variable == kNil ? 0 : wrapper.variable_count; });
    for (size_t i = 0; i < inner.head.arguments.size(); ++i)
      wrapper.equal.push_back({wrapper.calls[0].arguments[i], inner.head.arguments[i]});
    wrapper.calls.erase(wrapper.calls.begin());
    wrapper.calls.insert(wrapper.calls.begin(), inner.calls.begin(), inner.calls.end());
    wrapper.distinct.insert(wrapper.distinct.end(), inner.distinct.begin(), inner.distinct.end());
    wrapper.variable_count += inner.variable_count;
    wrapper.cell = inner.cell;
    wrapper.has_cell = true;
    keep(std::move(wrapper));
  }

  const Definitions& definitions_;
  Grammar& grammar_;
  Budget& budget_;
  match::EmptyCases empty_cases_;
  std::vector<Sketch> wrappers_;
};

void drop_unreachable(Grammar& grammar) {
  Graph graph(grammar.symbols.size());
  for (const Production& production : grammar.productions) {
    for (const Item& call : production.calls) graph[production.head.symbol].push_back(call.symbol);
  }
  const std::vector<bool> reached = reachable(graph, {grammar.start});
  std::vector<bool> productive(graph.size());
  for (const Production& production : grammar.productions) productive[production.head.symbol] = true;
  std::erase_if(grammar.productions, [&](const Production& production) {
    return !reached[production.head.symbol] ||
           std::ranges::any_of(production.calls, [&](const Item& call) { return !productive[call.symbol]; });
  });
}

std::vector<bool> mentioned_by_cell(const Production& production) {
  std::vector<bool> mentioned(production.variable_count);
  mentioned[kNil] = mentioned[production.cell.source] = true;
  for (const Var value : production.cell.values) mentioned[value] = true;
  return mentioned;
}

/// Drops the demands on the head that the production does not make, and tells whether there were any.
bool weaken(Grammar& grammar, const Production& production, bool with_calls) {
  std::vector<bool> allocated(production.variable_count);
  allocated[production.cell.source] = true;
  std::vector<bool> mentioned = mentioned_by_cell(production);
  for (const auto& [symbol, arguments] : production.calls) {
    for (size_t i = 0; i < arguments.size() && with_calls; ++i) {
      if (grammar.symbols[symbol].of_any_cell.allocated[i]) allocated[arguments[i]] = true;
      if (grammar.symbols[symbol].of_any_cell.mentioned[i]) mentioned[arguments[i]] = true;
    }
  }
  Grammar::Symbol& symbol = grammar.symbols[production.head.symbol];
  Grammar::Symbol::Demands& head = with_calls ? symbol.of_any_cell : symbol.of_first_cell;
  bool changed = false;
  for (size_t i = 0; i < head.allocated.size(); ++i) {
    const Var argument = production.head.arguments[i];
    changed |= (head.allocated[i] && !allocated[argument]) || (head.mentioned[i] && !mentioned[argument]);
    head.allocated[i] = head.allocated[i] && allocated[argument];
    head.mentioned[i] = head.mentioned[i] && mentioned[argument];
  }
  return changed;
}

void describe_symbols(Grammar& grammar) {
  const auto prepare = [&](const Item& item) {
    const std::vector<bool> all(item.arguments.size(), true);
    grammar.symbols[item.symbol].of_first_cell = grammar.symbols[item.symbol].of_any_cell = {all, all};
  };
  for (const Production& production : grammar.productions) {
    prepare(production.head);
    std::vector<bool> visible = mentioned_by_cell(production);
    for (const Var argument : production.head.arguments)
      visible[argument] = visible[argument] || production.head.symbol == grammar.start;
    for (const Item& call : production.calls) {
      prepare(call);
      std::vector<bool> seen;
      for (const Var argument : call.arguments) seen.push_back(visible[argument]);
      auto& callers = grammar.symbols[call.symbol].callers;
      if (std::ranges::count(callers, seen) == 0) callers.push_back(std::move(seen));
    }
    grammar.most_calls = std::max(grammar.most_calls, count(production.calls));
  }
  for (const Production& production : grammar.productions) weaken(grammar, production, false);
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Production& production : grammar.productions) changed |= weaken(grammar, production, true);
  }
}

}  // namespace

Grammar::Grammar(const Definitions& definitions, const Formula& right, Budget& budget)
    : symbols(definitions.predicates.size() + definitions.records.size() + 1), start(count(symbols) - 1) {
  Normaliser normaliser(definitions, *this, budget);
  for (const PredicateId id : definitions.reachable_from(right)) {
    for (const Formula& rule : definitions.predicates[id].rules) normaliser.add_rule(id.index, rule);
  }
  normaliser.add_rule(start, right);
  normaliser.take_in_first_calls(normaliser.depth());
  drop_unreachable(*this);
  describe_symbols(*this);
}

}  // namespace cairn::solver::profile
