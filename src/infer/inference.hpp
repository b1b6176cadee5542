// Learns inductive predicates from heaps (docs/infer.md): the one entrance to this layer's learner.
#pragma once

#include <string>
#include <vector>

#include "logic/heap.hpp"
#include "support/budget.hpp"

namespace cairn::infer {

struct Sample {
  Heap heap;
  std::string place;  ///< where in a program it was taken; may be empty
};

struct Inference {
  Document document;
  /// For each sample, the predicate that `match` has confirmed on it. Samples share one if they have the same place and
  /// the same pointer variables, which are its parameters.
  std::vector<PredicateId> subjects;
};

/// What the definitions speak of, besides shapes.
struct Scope {
  bool integers = true;
  /// The cells of a run to which only a `void *` leads that holds other data elsewhere.
  bool payloads = true;
};

/// The `ignored` fields, written `field` or `type.field`, may hold anything.
/// Gives up (GiveUp) if the heaps have no description with few parameters. Throws InputError if their types disagree.
Inference infer(const std::vector<Sample>& samples, const std::vector<std::string>& ignored, Budget& budget,
                Scope scope = {});

}  // namespace cairn::infer
