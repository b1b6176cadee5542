// Names and pointer types for learned definitions, from the program's own types, fields and variables.
#pragma once

#include "infer/corpus.hpp"
#include "infer/grammar.hpp"

namespace cairn::infer {

struct Meaning {
  std::vector<Parameter> parameters;
  uint32_t group = kNone;  ///< of the snapshots whose variables are its parameters
};

/// Gives a field or a parameter a type if all that flows there points to the start of that one record.
void declare_targets(Definitions& definitions);

void give_names(const Corpus& corpus, const IdVector<PredicateId, Meaning>& meanings, Definitions& definitions);

}  // namespace cairn::infer
