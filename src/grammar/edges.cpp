#include "grammar/edges.hpp"

#include <algorithm>
#include <set>

#include "automata/engine.hpp"

namespace cairn::grammar {

std::pair<Edge, Vars> Edges::edge_of(const Call& call) const {
  Edge edge{.nonterminal = call.predicate, .inside = grammar_.form().inside[call.predicate]};
  Vars ports;
  for (const Var argument : call.arguments) {
    if (argument != kNil && std::ranges::count(ports, argument) == 0) ports.push_back(argument);
    edge.wiring.push_back(argument == kNil ? kNil : std::ranges::find(ports, argument) - ports.begin() + 1);
  }
  edge.arity = count(ports);
  return {std::move(edge), std::move(ports)};
}

uint32_t Edges::number_of(Edge edge, automata::State label) {
  edge.label = label;
  Words key{edge.nonterminal.index, label};
  key.insert(key.end(), edge.wiring.begin(), edge.wiring.end());
  const uint32_t number = numbers_.intern(key);
  if (number == edges_.size()) edges_.push_back(std::move(edge));
  return number;
}

automata::State Edges::label_of(const Formula& body) {
  budget_.tick(40 * body.variables.size());
  Vars children;
  for (const Call& call : body.calls) children.push_back(edges_[call.predicate.index].label);
  return labels_.of(body, children);
}

const std::vector<automata::State>& Edges::labels_of(PredicateId nonterminal) {
  if (!labels_by_nonterminal_.contains(nonterminal)) {
    const Formula goal = grammar_.form().definitions.call_of(nonterminal);
    automata::Engine engine(grammar_.form().definitions, goal, {&labels_}, budget_);
    engine.saturate(nonterminal);
    std::map<PredicateId, std::vector<automata::State>> found;
    for (uint32_t entry = 0; entry < engine.entry_count(); ++entry)
      found[engine.predicate_of(entry)].push_back(engine.state_of(entry));
    labels_by_nonterminal_.merge(found);
  }
  return labels_by_nonterminal_.at(nonterminal);
}

std::vector<Call> Edges::refined(const Call& call) {
  const auto [edge, ports] = edge_of(call);
  Formula wired = blank_formula(edge.arity);
  wired.calls = {{edge.nonterminal, edge.wiring}};
  std::set<automata::State> labels;
  for (const automata::State label : labels_of(edge.nonterminal)) labels.insert(labels_.of(wired, {&label, 1}));
  std::vector<Call> calls;
  calls.reserve(labels.size());
  for (const automata::State label : labels) calls.push_back({{number_of(edge, label)}, ports});
  return calls;
}

std::optional<Call> Edges::fold(Atoms atoms, const Vars& ports) {
  Var last = kNil;
  atoms.each_variable([&](Var variable) { last = std::max(last, variable); });
  Formula body = blank_formula(last);
  static_cast<Atoms&>(body) = std::move(atoms);

  Formula piece = body;
  for (Call& call : piece.calls) {
    const Edge& edge = edges_[call.predicate.index];
    Vars arguments;
    for (const Var port : edge.wiring) arguments.push_back(port == kNil ? kNil : call.arguments[port - 1]);
    call = {edge.nonterminal, std::move(arguments)};
  }
  Vars order = ports;
  std::ranges::copy_if(first_variables(last), std::back_inserter(order),
                       [&](Var variable) { return std::ranges::count(ports, variable) == 0; });
  piece.set_free(order);
  piece.free_count = count(ports);

  std::optional<Call> folded = grammar_.fold(piece, budget_);
  if (!folded) return std::nullopt;
  for (Var& argument : folded->arguments) argument = argument == kNil ? kNil : order[argument - 1];
  const auto [edge, arguments] = edge_of(*folded);
  body.set_free(arguments);
  return Call{{number_of(edge, label_of(body))}, arguments};
}

const std::vector<Formula>& Edges::unfold(uint32_t number, Var port) {
  if (const auto known = unfolded_.find({number, port}); known != unfolded_.end()) return known->second;
  const Edge& edge = edges_[number];
  const std::vector<Formula>& rules = port == kNil ? grammar_.form().definitions.predicates[edge.nonterminal].rules
                                                   : grammar_.unfold(edge.nonterminal, port, budget_);
  std::vector<Formula> bodies;
  for (const Formula& rule : rules) {
    std::vector<Formula> variants{blank_formula(edge.arity)};
    variants[0].instantiate(rule, edge.wiring);
    for (size_t i = 0; i < rule.calls.size(); ++i) {
      const std::vector<Call> choices = refined(variants[0].calls[i]);
      for (const Formula& variant : std::exchange(variants, {})) {
        budget_.tick(20 * choices.size());
        for (const Call& choice : choices) variants.emplace_back(variant).calls[i] = choice;
      }
    }
    for (Formula& variant : variants) {
      const auto is_variant = [&](const Atoms& known) { return known == static_cast<const Atoms&>(variant); };
      if (label_of(variant) == edge.label && std::ranges::none_of(bodies, is_variant))
        bodies.push_back(std::move(variant));
    }
  }
  return unfolded_[{number, port}] = std::move(bodies);
}

}  // namespace cairn::grammar
