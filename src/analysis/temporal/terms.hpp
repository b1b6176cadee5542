// The values of a formula's terms in a symbolic state.
#pragma once

#include "analysis/staging/staged_program.hpp"
#include "analysis/temporal/product_notes.hpp"

namespace cairn::analysis {

/// A term's value; or none, as when a field of null is asked for; or one that is not known.
struct Reading {
  Truth defined = Truth::yes;
  Value value;
};

/// Thrown for a cell that a term needs explicit.
struct Folded {
  uint32_t object;
};

class Terms {
 public:
  Terms(const StagedProgram& staged, const State& state) : staged_(staged), state_(state) {}

  Reading read(const ltl::Term& term) const;
  Reading read(const Origin& origin) const;
  Reading field_of(const Reading& base,
                   const std::function<const program::Record::Field*(const program::Record&)>& pick) const;
  /// Of all frames, and the globals, if an atom speaks of all.
  std::vector<Reading> pointer_variables() const;
  Truth same(const Reading& a, const Reading& b) const;

  /// What a call of the function has to remember of the variables, as its outer values.
  std::vector<Value> seen_by(uint32_t function) const;

 private:
  /// The register's or the global's content, which for a variable in memory is its address.
  Reading locate(const Origin& origin) const;

  const StagedProgram& staged_;
  const State& state_;
};

}  // namespace cairn::analysis
