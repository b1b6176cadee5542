#include "analysis/safety/ladder.hpp"

#include "analysis/shapes/forest_domain.hpp"
#include "analysis/shapes/grammar_domain.hpp"

namespace cairn::analysis {

std::vector<Precision> forest_precisions(const Subject& subject) {
  using forest::Data;
  constexpr int64_t kMaxCounter = 64;
  int64_t counters = 8;
  for (const int64_t literal : subject.literals()) counters = std::max(counters, literal <= kMaxCounter ? literal : 0);
  return {
      {.data = false},
      {.trees = {.fields = true, .links = true}, .data = false},
      {.trees = {.top = true}, .data = false},
      {.trees = {.fields = true, .data = Data::root}},
      {.trees = {.top = true, .data = Data::root}},
      {.trees = {.fields = true, .height = 1}},
      {.trees = {.fields = true, .height = 1, .data = Data::all}, .splits_all = true, .counters = 1},
      {.trees = {.fields = true}, .sites = true},
      {.trees = {.fields = true, .height = 2}, .splits_all = true},
      {.trees = {.fields = true, .height = 3, .data = Data::all, .modulus = 2},
       .splits_all = true,
       .counters = counters},
  };
}

// A grammar first proves its lemmas, which takes longer than most proofs by the coarse forests.
std::vector<Precision> precisions(const Subject& subject) {
  const DomainChoice choice = subject.shapes != nullptr ? subject.shapes->choice() : DomainChoice::forest;
  const Precision folded{.grammar = true};
  const Precision explicit_at_variables{.grammar = true, .trees = {.top = true}};
  if (choice == DomainChoice::grammar) return {folded, explicit_at_variables};
  std::vector<Precision> ladder = forest_precisions(subject);
  if (choice == DomainChoice::both) {
    ladder.insert(ladder.begin() + 3, {folded, explicit_at_variables});
  }
  return ladder;
}

std::unique_ptr<Domain> make_domain(const Subject& subject, Links& links, const Precision& precision,
                                    const Views& views, Budget& budget) {
  if (precision.grammar) return std::make_unique<GrammarDomain>(subject, links, precision, views, budget);
  return std::make_unique<ForestDomain>(subject, links, precision, budget);
}

}  // namespace cairn::analysis
