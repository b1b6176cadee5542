// Names and pointer types for learned definitions, from the program's own types, fields and variables.
#pragma once

#include "infer/corpus.hpp"
#include "infer/grammar.hpp"

namespace cairn::infer {

struct Meaning {
  std::vector<Parameter> parameters;
  uint32_t group = kNone;  ///< of the snapshots whose variables are its parameters
};

void give_names(const Corpus& corpus, const IdVector<PredicateId, Meaning>& meanings, Definitions& definitions);

}  // namespace cairn::infer
