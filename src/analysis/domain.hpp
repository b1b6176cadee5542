// What the explorer needs from a representation of unbounded heaps.
#pragma once

#include <functional>
#include <string>

#include "analysis/precision.hpp"
#include "analysis/state.hpp"

namespace cairn::analysis {

/// Thrown by a domain that has learned to fold heaps in a better way, so that all its parts are out of date.
struct Relearned {};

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
  /// As Domain::unfoldings() gives them.
  std::function<std::vector<State>(uint32_t)> unfoldings;
};

/// A domain numbers the parts of the heap that it folds. While a state runs, its parts are *open*. Those of a state
/// at a checkpoint are *closed*: they are abstract, finitely many, and can be joined.
class Domain {
 public:
  virtual ~Domain() = default;

  /// States in which the object, a part's root or an inner one, is a cell, and which together mean the same.
  virtual void expose(State state, uint32_t object, std::vector<State>& cases) = 0;

  /// Folds whatever no variable needs explicit, and closes the parts. The cases together include the state.
  virtual void close(State state, std::vector<State>& cases) = 0;
  virtual uint32_t open(uint32_t closed) = 0;

  /// Closed parts of one class can be joined. The join is `a` if that includes `b`.
  virtual uint32_t class_of(uint32_t closed) const = 0;
  virtual uint32_t join(uint32_t a, uint32_t b) = 0;

  /// Which of an open part's ports lie inside it, and which lead to which.
  virtual const forest::Signature& signature(uint32_t part) const = 0;
  /// Whether the field tends to point back to where the cell is reached from.
  virtual bool points_back(const Object& cell, const Field& field) const = 0;

  /// Heaps of cells and parts that together are the open part. Their first objects are its ports.
  virtual std::vector<State> unfoldings(uint32_t part) = 0;
  virtual Rules rules_below(const std::vector<uint32_t>& parts) = 0;
  /// Of open parts. False may mean that it is not known.
  virtual bool includes(uint32_t large, uint32_t small) = 0;
  /// The paths along these fields, or along all, if the open part is labelled with them.
  virtual std::optional<PathSummaries> label(uint32_t part, const std::vector<std::string>& fields) const = 0;

  /// Starts afresh with this precision, and learns no more. Open parts stay valid, and closed ones do not.
  virtual void distinguish(const Precision& precision) = 0;
  /// How many boxes or kinds of edge it has made.
  virtual size_t letter_count() const = 0;

 protected:
  /// Makes the first port the root of the part, and its other inside ports inner.
  void place(State& state, uint32_t part, Ports ports) const {
    for (unsigned port = 1; port < ports.size(); ++port) {
      if (forest::has(signature(part).inside, port)) state.objects[ports[port]] = {Form::inner};
    }
    const uint32_t root = ports[0];
    state.objects[root] = {.form = Form::part, .part = part, .ports = std::move(ports)};
  }
};

}  // namespace cairn::analysis
