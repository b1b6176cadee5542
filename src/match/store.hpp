// Unknown values and what is known of them, with undo.
//
// An unknown pointer that is never bound stands for a location that occurs nowhere else. There are infinitely many, so
// it satisfies every disequality whose sides are not the same term, and the search need not guess a value for it.
#pragma once

#include <optional>
#include <vector>

#include "logic/heap.hpp"
#include "match/result.hpp"
#include "support/interner.hpp"

namespace cairn::match {

/// A value, or an unknown. An unknown with an offset is the address of a field of the record at that unknown.
struct Term {
  Value value;
  uint32_t unknown = kNone;

  bool known() const { return unknown == kNone; }
  auto operator<=>(const Term&) const = default;
};

/// All that a store knows about a list of terms, arithmetic aside. Its unknowns are numbered by first occurrence.
struct Pattern {
  std::vector<Term> terms;
  std::vector<bool> record_starts;  ///< for each unknown
  std::vector<std::pair<Term, Term>> distinct;

  void encode(Words& words) const;
};

class Store {
 public:
  struct Mark {
    uint32_t trail, unknowns, watches, disequalities, constraints, closed;
  };

  Term fresh();
  Term resolve(Term term) const {
    while (!term.known() && unknowns_[term.unknown].bound) {
      const uint32_t offset = term.value.offset;
      term = unknowns_[term.unknown].binding;
      term.value.offset += offset;
    }
    return term;
  }

  // These return false on a conflict, after which only undo() is of use.
  bool unify(Term a, Term b);
  /// Assumes the pure atoms of a rule whose variables stand for `frame`. Returns the one that fails, if any.
  std::optional<Condition> assume(const Formula& rule, const Term* frame);
  bool apply(const Pattern& pattern, std::span<const Term> terms);

  Pattern project(std::span<const Term> terms) const;

  /// Arithmetic is evaluated, or solved for its one unknown, as soon as possible. The rest is open.
  bool has_open_arithmetic() const { return closed_.size() < constraints_.size(); }
  std::vector<Constraint> open_arithmetic() const;

  Mark mark() const;
  void undo(const Mark& mark);

 private:
  struct Unknown {
    Term binding;
    uint32_t first_watch = kNone;
    bool bound = false;
    bool record_start = false;
  };
  /// A disequality or a constraint to look at again when an unknown is bound.
  struct Watch {
    uint32_t next;
    uint32_t index;
    bool arithmetic;
  };
  struct OpenConstraint {
    Constraint constraint;  ///< over unknowns
    bool closed = false;
  };

  Unknown& edit(uint32_t unknown);
  void watch(uint32_t unknown, uint32_t index, bool arithmetic);
  bool bind(uint32_t unknown, Term term);
  bool require_record_start(Term term);
  bool separate(Term a, Term b);
  bool constrain(const Constraint& constraint, const Term* frame);
  /// Over the unknowns that are not bound. Its variables stand for `frame` or, without one, are unknowns.
  Constraint evaluated(const Constraint& constraint, const Term* frame = nullptr) const;
  bool propagate();

  std::vector<Unknown> unknowns_;
  std::vector<std::pair<uint32_t, Unknown>> trail_;
  std::vector<Watch> watches_;
  std::vector<std::pair<Term, Term>> disequalities_;
  std::vector<OpenConstraint> constraints_;
  std::vector<uint32_t> closed_;
  std::vector<uint32_t> agenda_;  ///< constraints to look at again
};

}  // namespace cairn::match
