// Shapes that fold heaps, and can say what their parts mean: for invariants, and for the atoms of temporal formulas.
#pragma once

#include <functional>
#include <string>

#include "analysis/state/shapes.hpp"

namespace cairn::analysis {

/// Which ports of a part lead to which, and whether it has a cycle.
struct PathSummary {
  std::array<uint32_t, forest::kMaxPorts> leads{};  ///< Bit `arity` is null.
  bool cycle = false;

  bool operator==(const PathSummary&) const = default;
};
/// What holds in all heaps of a part, and what in some.
using PathSummaries = std::array<PathSummary, 2>;

/// Some open parts and those below them, as a grammar with few rules.
struct Rules {
  /// Of the parts that mean the same, one stands for all.
  std::function<uint32_t(uint32_t)> representative;
  /// As Domain::unfoldings() gives them, of a part with these facts. The ghosts of each are the part's parameters.
  std::function<std::vector<State>(uint32_t, uint8_t)> unfoldings;
};

class Domain : public Shapes {
 public:
  bool is_exact() const final { return false; }

  /// Heaps of cells and parts that together are the open part. Their first objects are its ports.
  virtual std::vector<State> unfoldings(uint32_t part) = 0;
  virtual Rules rules_below(const std::vector<uint32_t>& parts) = 0;
  /// The integers of an open part that its rules speak of, such as its length, with a name for each.
  virtual std::vector<std::pair<std::string, Term>> parameters_of(const Object& /*part*/) const { return {}; }
  /// What a part with these facts is called after its record, such as "sorted_by_key".
  virtual std::string name_for(uint8_t /*facts*/) const { return "part"; }
  /// Of open parts. False may mean that it is not known.
  virtual bool includes(uint32_t large, uint32_t small) = 0;
  /// The paths along these fields, or along all, if the open part is labelled with them.
  virtual std::optional<PathSummaries> label(uint32_t part, const std::vector<std::string>& fields) const = 0;

  /// Starts afresh with this precision, and learns no more. Open parts stay valid, and closed ones do not.
  virtual void distinguish(const Precision& precision) = 0;
  /// How many boxes or kinds of edge it has made.
  virtual size_t letter_count() const = 0;
};

}  // namespace cairn::analysis
