// From a grammar to definitions as a person would write them.
#pragma once

#include "infer/corpus.hpp"
#include "infer/grammar.hpp"

namespace cairn::infer {

struct Presentation {
  Document document;
  std::vector<PredicateId> of_group;
};

Presentation present(const Corpus& corpus, Grammar grammar);

}  // namespace cairn::infer
