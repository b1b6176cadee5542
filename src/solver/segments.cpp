#include "solver/segments.hpp"

#include <algorithm>
#include <map>

#include "match/matcher.hpp"
#include "solver/formulas.hpp"
#include "solver/model.hpp"
#include "solver/segment_cases.hpp"

namespace cairn::solver {

namespace {

using proof::Rule;
using Steps = std::vector<proof::Step>;

/// With fewer segments on the left, all their cases together cost less than lemmas do.
constexpr size_t kSegmentsWorthParting = 4;

/// A group of atoms that share variables other than nil. It keeps all the variables.
struct IndependentPart {
  proof::Statement statement;
  Vars left_atoms;  ///< as the proof of the whole numbers them
  Vars right_atoms;
};

std::map<Var, IndependentPart> independent_parts(const Formula& left, const Formula& right, Budget& budget) {
  const auto each_atom = [&](const Formula& side, const auto& visit) {
    for (const PointsTo& cell : side.cells) {
      Vars variables = cell.values;
      variables.push_back(cell.source);
      visit(variables, true, [&](Atoms& to) { to.cells.push_back(cell); });
    }
    for (const Call& call : side.calls) visit(call.arguments, true, [&](Atoms& to) { to.calls.push_back(call); });
    for (const VarPair& pair : side.equal)
      visit(Vars{pair.left, pair.right}, false, [&](Atoms& to) { to.equal.push_back(pair); });
    for (const VarPair& pair : side.distinct)
      visit(Vars{pair.left, pair.right}, false, [&](Atoms& to) { to.distinct.push_back(pair); });
  };
  Partition groups(left.variables.size());
  for (const Formula* side : {&left, &right}) {
    each_atom(*side, [&](const Vars& variables, bool /*spatial*/, const auto& /*add*/) {
      const Var last = std::ranges::max(variables);
      for (const Var variable : variables) groups.merge(variable == kNil ? last : variable, last);
    });
  }
  std::map<Var, IndependentPart> parts;
  uint32_t next_atom = 0;
  for (const bool is_left : {true, false}) {
    each_atom(is_left ? left : right, [&](const Vars& variables, bool spatial, const auto& add) {
      const auto [place, is_new] = parts.try_emplace(groups.find(std::ranges::max(variables)));
      IndependentPart& part = place->second;
      if (is_new) {
        budget.tick(left.variables.size());
        part.statement.left = part.statement.right = {{}, left.variables, count(left.variables) - 1};
      }
      add(is_left ? part.statement.left : part.statement.right);
      if (spatial) (is_left ? part.left_atoms : part.right_atoms).push_back(next_atom++);
    });
  }
  return parts;
}

/// Each part is a lemma. The main proof rewrites the left side by them, and then matches atom for atom.
std::optional<proof::Proof> prove_in_parts(const Definitions& definitions, const Formula& left, const Formula& right,
                                           Budget& budget) {
  if (left.calls.size() < kSegmentsWorthParting || right.variables.size() > right.free_count + 1 ||
      !integer_variables(left).empty())
    return std::nullopt;
  std::map<Var, IndependentPart> parts = independent_parts(left, right, budget);
  if (std::ranges::count_if(parts, [](const auto& part) { return !part.second.statement.left.calls.empty(); }) < 2)
    return std::nullopt;
  uint32_t next_atom = count(left.cells) + count(left.calls) + count(right.cells) + count(right.calls);
  proof::Proof proof{.lemmas = {{}}};
  Steps matches;
  for (auto& [group, part] : parts) {
    std::optional<Steps> steps = SegmentCases(definitions, part.statement.left, part.statement.right, budget).prove();
    if (!steps) return std::nullopt;
    proof::Step use{.rule = Rule::lemma_left, .atoms = part.left_atoms, .number = count(proof.lemmas)};
    for (Var variable = 1; variable < left.variables.size(); ++variable) use.pairs.push_back({variable, variable});
    for (const uint32_t atom : part.right_atoms) matches.push_back({Rule::match, {next_atom++, atom}});
    proof.lemmas[0].steps.push_back(std::move(use));
    proof.lemmas.push_back({std::move(part.statement), std::move(*steps)});
  }
  std::ranges::move(matches, std::back_inserter(proof.lemmas[0].steps));
  proof.lemmas[0].steps.push_back({Rule::axiom});
  return proof;
}

Heap countermodel_of(SegmentCases& refuted, const Definitions& definitions, const Formula& right, Budget& budget) {
  match::Matcher matcher(definitions, right, budget, match::Algorithm::general);
  for (const bool longer : {false, true}) {
    std::optional<Heap> heap = general_model(definitions, refuted.unfolding(longer), {});
    if (!heap) break;
    const auto values = stack_values(*heap, heap->stack.size());
    if (!matcher.match(match::StoredHeapView(*heap), values, match::Extent::whole, budget).holds)
      return std::move(*heap);
  }
  throw GiveUp("internal error: a refuted case of the list segments has no countermodel");
}

}  // namespace

std::optional<std::variant<proof::Proof, Heap>> decide_segments(const Definitions& definitions, const Formula& left,
                                                                const Formula& right, Budget& budget) {
  SegmentCases cases(definitions, left, right, budget);
  if (!cases.applies()) return std::nullopt;
  if (std::optional<proof::Proof> proof = prove_in_parts(definitions, left, right, budget)) return std::move(*proof);
  std::optional<Steps> steps = cases.prove();
  if (!steps) return countermodel_of(cases, definitions, right, budget);
  proof::Proof proof;
  proof.lemmas.emplace_back().steps = std::move(*steps);
  return proof;
}

}  // namespace cairn::solver
