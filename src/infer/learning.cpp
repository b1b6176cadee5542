#include "infer/learning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "infer/data/facts.hpp"
#include "infer/generalisation.hpp"
#include "infer/transcription.hpp"
#include "logic/notation.hpp"
#include "match/matcher.hpp"

namespace cairn::infer {

namespace {

/// A confirmation with integers may take so many steps, and so many times those of the one without.
constexpr uint64_t kStepsForFacts = 20'000'000;
constexpr uint64_t kCostOfFacts = 200;
/// Once an order of the fields has worked, others are tried until so many cells have been visited.
constexpr uint64_t kCellsForOrders = 2'000'000;
constexpr size_t kMostBackbones = 3;
/// A finer start is not tried with more clauses than this.
constexpr size_t kMostClausesToMerge = 1500;

[[noreturn]] void refuse_unbounded(const Corpus& corpus, const std::set<uint32_t>& roles) {
  std::vector<std::string> names;
  for (const uint32_t role : roles) {
    const std::string& type = corpus.records[corpus.roles[role].record].name;
    names.push_back((type.empty() ? "" : type + ".") + corpus.roles[role].name);
  }
  throw GiveUp(fmt::format(
      "these heaps have no inductive description with few parameters, as a grid or a dense graph has none: too many "
      "pointers in {} cross between their parts",
      join(names, " and ")));
}

struct Candidate : Hypothesis {
  Vars order;  ///< of the fields, which gives its backbone
};

/// The first grammars of the most promising backbones, with the bits of their coarsest quotients.
std::vector<Candidate> first_grammars(const Corpus& corpus, Budget& budget) {
  std::vector<Candidate> best;
  std::set<size_t> forests;
  std::set<uint32_t> blamed;
  uint32_t fewest_referring = kNone;
  uint64_t cells = 0;
  for (const Vars& order : field_orders(corpus)) {
    cells += corpus.cell_count();
    if (cells > kCellsForOrders && !best.empty()) break;
    const Backbone backbone(corpus, order, budget);
    const std::string_view bytes(reinterpret_cast<const char*>(backbone.owner.data()),
                                 std::span(backbone.owner).size_bytes());
    if (!forests.insert(std::hash<std::string_view>()(bytes)).second) continue;
    Transcription transcription = transcribe(corpus, backbone, budget);
    if (transcription.unbounded.empty()) {
      const double bits = description_length(quotient(transcription.grammar, Distinction::parameters, budget), budget);
      best.insert(std::ranges::upper_bound(best, bits, {}, &Hypothesis::bits),
                  {{std::move(transcription.grammar), bits}, order});
      if (best.size() > kMostBackbones) best.pop_back();
    } else if (backbone.referring_roles <= fewest_referring) {
      // The most tree-like reading of the heaps shows best which fields are in the way.
      if (backbone.referring_roles < fewest_referring) blamed.clear();
      fewest_referring = backbone.referring_roles;
      blamed.insert(transcription.unbounded.begin(), transcription.unbounded.end());
    }
    if (backbone.is_only_one) break;
  }
  if (best.empty()) refuse_unbounded(corpus, blamed);
  return best;
}

/// Merging is greedy, so it starts from several quotients.
Candidate shortest_grammar(const Corpus& corpus, Budget& budget) {
  std::optional<Candidate> best;
  for (const Candidate& first : first_grammars(corpus, budget)) {
    size_t clauses = 0;
    for (const Distinction distinction :
         {Distinction::parameters, Distinction::role, Distinction::turn, Distinction::parity}) {
      Grammar start = quotient(first.grammar, distinction, budget);
      if (clauses > 0 && clause_count(start) > kMostClausesToMerge) break;
      if (std::exchange(clauses, clause_count(start)) == clause_count(start)) continue;
      Hypothesis result = generalise(std::move(start), budget);
      if (!best || result.bits < best->bits - 1) best = {std::move(result), first.order};
    }
  }
  return std::move(*best);
}

}  // namespace

void refuse_unconfirmed() { throw GiveUp("internal error: a heap does not satisfy what was learned from it"); }

std::optional<std::vector<PredicateId>> confirm(const Corpus& corpus, const std::vector<Sample>& samples,
                                                const Presentation& presentation, Budget& budget,
                                                const std::vector<bool>& is_partial) {
  const Definitions& definitions = presentation.document.definitions;
  std::vector<PredicateId> describers(corpus.cell_count());
  for (uint32_t group = 0; group < corpus.groups.size(); ++group) {
    const Formula formula = definitions.call_of(presentation.of_group[group]);
    match::Matcher matcher(definitions, formula, budget);
    for (size_t index = 0; index < samples.size(); ++index) {
      if (corpus.snapshots[index].group != group) continue;
      const Heap& heap = samples[index].heap;
      std::vector<Value> values;
      for (const uint32_t role : corpus.groups[group].variables)
        values.push_back(*heap.find_variable(corpus.roles[role].name));
      const match::Extent extent =
          index < is_partial.size() && is_partial[index] ? match::Extent::partial : match::Extent::whole;
      const match::Result result = matcher.match(match::StoredHeapView(heap), values, extent, budget);
      if (!result.holds) return std::nullopt;
      std::vector<PredicateId> at_location(heap.location_count());
      for (const match::Cover& cover : result.cover) at_location[cover.location] = cover.rule.predicate;
      uint32_t cell = corpus.snapshots[index].first_cell;
      for (const uint32_t location : cell_locations(heap)) describers[cell++] = at_location[location];
    }
  }
  return describers;
}

Presentation learn(const Corpus& corpus, const std::vector<Sample>& samples, Budget& budget) {
  Candidate best = shortest_grammar(corpus, budget);
  Presentation presentation = present(corpus, std::move(best.grammar));
  const uint64_t start = budget.steps();
  const std::optional<std::vector<PredicateId>> describers = confirm(corpus, samples, presentation, budget);
  if (!describers) refuse_unconfirmed();
  if (std::ranges::all_of(corpus.layouts, [](const Layout& layout) { return layout.numbers.empty(); }))
    return presentation;
  const uint64_t allowance = kStepsForFacts + kCostOfFacts * (budget.steps() - start);
  const Facts facts = find_facts(corpus, samples, Backbone(corpus, best.order, budget), *describers,
                                 presentation.document.definitions, budget);
  // The facts are about the backbone, of which the rules may have another reading.
  const auto keep_if_confirmed = [&](const auto& found) {
    if (found.empty()) return;
    Presentation richer = presentation;
    for (const auto& fact : found) state(fact, richer);
    for (Predicate& predicate : richer.document.definitions.predicates) {
      for (Formula& rule : predicate.rules) rule.set_free(first_variables(rule.free_count));  // drops what is unused
    }
    bool holds = false;
    budget.venture(allowance, [&] { holds = confirm(corpus, samples, richer, budget).has_value(); });
    if (holds) presentation = std::move(richer);
  };
  keep_if_confirmed(facts.ranges);
  keep_if_confirmed(facts.counts);
  keep_if_confirmed(facts.orders);
  keep_if_confirmed(facts.heights);
  return presentation;
}

}  // namespace cairn::infer
