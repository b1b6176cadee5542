// The facts that hold at a point of a symbolic execution. Paths form a tree, so a point is saved as one number.
#pragma once

#include "smt/terms.hpp"

namespace cairn::smt {

class Path {
 public:
  enum class Role : uint8_t {
    condition,  ///< starts a stretch that may be taken back
    knowledge,
    licence,  ///< knowledge that its owner wants to tell from the rest
    lemma,    ///< follows from the facts before it, so the prover is not told
  };
  struct Fact {
    Term formula;
    Role role;
  };
  using Point = Id<struct PointTag>;

  explicit Path(Terms& terms) : terms_(terms) {}

  /// Takes conjunctions apart.
  void add(Term formula, Role role);
  Point here() const { return current_.empty() ? Point() : current_.back(); }
  void go_to(Point point);
  Point common_start(Point a, Point b) const;
  /// The facts after `from`, up to a later point.
  std::vector<Fact> between(Point from, Point to) const;

  /// Whether the formula is one of the facts, or follows from them by its connectives alone.
  bool evident(Term formula) const;
  bool contradictory() const { return known_.contains(kFalse); }

  const std::vector<Point>& points() const { return current_; }
  const Fact& operator[](Point point) const { return steps_[point].fact; }

 private:
  struct Step {
    Fact fact;
    Point previous;
    uint32_t depth;
  };
  struct Counts {
    uint32_t all = 0;
    uint32_t told = 0;
  };

  uint32_t depth(Point point) const { return point.valid() ? steps_[point].depth : 0; }
  void enter(Point point);
  bool evident(Term formula, unsigned& fuel) const;

  Terms& terms_;
  IdVector<Point, Step> steps_;
  std::vector<Point> current_;
  absl::flat_hash_map<Term, Counts> known_;
};

}  // namespace cairn::smt
