// Guesses from the small heaps of an exact exploration which field is a key, a height or a colour. Keys are the
// integers that the program's comparisons have related, in whatever function it made them. No verdict depends on a
// guess.
#pragma once

#include <map>

#include "analysis/shapes/links.hpp"
#include "analysis/state/precision.hpp"

namespace cairn::analysis {

class GaugeEvidence {
 public:
  GaugeEvidence(const program::Program& program, const Links& links) : program_(program), links_(links) {}

  /// Looks at the explicit cells.
  void observe(const State& state);
  bool has_trees() const {
    return std::ranges::any_of(tallies_, [](const auto& entry) { return entry.second.links.size() > 1; });
  }
  /// The likeliest first.
  std::vector<GaugeChoice> choices() const;

 private:
  /// How often a field's value was seen to be so, against that of the cell at one link.
  struct Edges {
    unsigned all = 0;
    unsigned rises = 0;
    unsigned falls = 0;
    unsigned lower_numbers = 0;
    std::array<unsigned, 2> same_bits{};
  };

  struct Tally {
    std::map<uint32_t, Edges> links;
    std::map<int64_t, unsigned> leaves;  ///< by the numbers that they have
    unsigned symbols = 0;
    unsigned related = 0;
    unsigned other_numbers = 0;  ///< than 0 and 1
  };

  void observe(const State& state, const Object& cell, const program::Record::Field& field);
  static std::optional<GaugeChoice> balance_in(const Tally& tally, GaugeChoice choice);

  const program::Program& program_;
  const Links& links_;
  std::map<std::array<uint32_t, 3>, Tally> tallies_;  ///< by record, offset and size
};

}  // namespace cairn::analysis
