// What holds of the integers in all cells that one predicate describes: ranges, counts, order and heights.
//
// As in Daikon (Ernst et al., TSE 2001), a fixed family of statements is tested on the samples, and one that holds is
// kept if there is too much evidence for an accident. The statements are about the subtrees of the backbone.
#pragma once

#include <array>
#include <map>

#include "infer/backbone.hpp"
#include "infer/presentation.hpp"

namespace cairn::infer {

/// A field of the cells of one record, in the rules of one predicate.
struct Subject {
  PredicateId predicate;
  RecordId record;
  uint32_t field = 0;
};

struct RangeFact : Subject {
  std::optional<int64_t> least;
  std::optional<int64_t> most;
};

/// The field holds the number of some cells.
struct CountFact : Subject {
  RecordId counted;
  uint32_t link = kNone;  ///< the field below which they lie, or none for the cell and all below it
};

/// Below each link of a list or a tree, the values are all greater, or all less.
struct OrderFact : Subject {
  std::map<uint32_t, bool> ascends;  ///< by the link
  bool is_strict = false;
};

/// The field holds the height of a binary tree, or the difference of those of its subtrees.
struct HeightFact : Subject {
  std::array<uint32_t, 2> links{};
  std::optional<int64_t>
      offset;  ///< from the height, which is 1 for a leaf. Without it, the field is the second's less the first's
  bool is_balanced = false;
};

struct Facts {
  std::vector<RangeFact> ranges;
  std::vector<CountFact> counts;
  std::vector<OrderFact> orders;
  std::vector<HeightFact> heights;
};

/// `describers` has the predicate of each cell.
Facts find_facts(const Corpus& corpus, const std::vector<Sample>& samples, const Backbone& backbone,
                 const std::vector<PredicateId>& describers, const Definitions& definitions, Budget& budget);

// These add the fact to the rules, with the parameters that it needs (statement.cpp).
void state(const RangeFact& fact, Presentation& presentation);
void state(const CountFact& fact, Presentation& presentation);
void state(const OrderFact& fact, Presentation& presentation);
void state(const HeightFact& fact, Presentation& presentation);

}  // namespace cairn::infer
