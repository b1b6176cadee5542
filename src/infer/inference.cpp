#include "infer/inference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "infer/generalisation.hpp"
#include "infer/presentation.hpp"
#include "infer/transcription.hpp"
#include "logic/notation.hpp"
#include "match/matcher.hpp"

namespace cairn::infer {

namespace {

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

/// The first grammars of the most promising backbones, with the bits of their coarsest quotients.
std::vector<Hypothesis> first_grammars(const Corpus& corpus, Budget& budget) {
  std::vector<Hypothesis> best;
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
                  {std::move(transcription.grammar), bits});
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
Grammar shortest_grammar(const Corpus& corpus, Budget& budget) {
  std::optional<Hypothesis> best;
  for (const Hypothesis& first : first_grammars(corpus, budget)) {
    size_t clauses = 0;
    for (const Distinction distinction :
         {Distinction::parameters, Distinction::role, Distinction::turn, Distinction::parity}) {
      Grammar start = quotient(first.grammar, distinction, budget);
      if (clauses > 0 && clause_count(start) > kMostClausesToMerge) break;
      if (std::exchange(clauses, clause_count(start)) == clause_count(start)) continue;
      Hypothesis result = generalise(std::move(start), budget);
      if (!best || result.bits < best->bits - 1) best = std::move(result);
    }
  }
  return std::move(best->grammar);
}

void confirm(const Corpus& corpus, const std::vector<Sample>& samples, const Presentation& presentation,
             Budget& budget) {
  const Definitions& definitions = presentation.document.definitions;
  for (uint32_t group = 0; group < corpus.groups.size(); ++group) {
    const Formula formula = definitions.call_of(presentation.of_group[group]);
    match::Matcher matcher(definitions, formula, budget);
    for (size_t index = 0; index < samples.size(); ++index) {
      if (corpus.snapshots[index].group != group) continue;
      const Heap& heap = samples[index].heap;
      std::vector<Value> values;
      for (const uint32_t role : corpus.groups[group].variables)
        values.push_back(*heap.find_variable(corpus.roles[role].name));
      if (!matcher.match(match::StoredHeapView(heap), values, match::Extent::whole, budget).holds)
        throw GiveUp(fmt::format("internal error: heap {} does not satisfy what was learned from it", index + 1));
    }
  }
}

}  // namespace

Inference infer(const std::vector<Sample>& samples, const std::vector<std::string>& ignored, Budget& budget) {
  if (samples.empty()) throw GiveUp("there is no heap to learn from");
  const Corpus corpus(samples, ignored, budget);
  Presentation presentation = present(corpus, shortest_grammar(corpus, budget));
  confirm(corpus, samples, presentation, budget);
  Inference result{std::move(presentation.document)};
  for (const Snapshot& snapshot : corpus.snapshots) result.subjects.push_back(presentation.of_group[snapshot.group]);
  return result;
}

}  // namespace cairn::infer
