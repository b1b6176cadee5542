// Formulas as text, in the syntax of .sl files.
#pragma once

#include <string>
#include <vector>

#include "logic/definitions.hpp"
#include "support/text.hpp"

namespace cairn {

/// The words that cannot be names in a .sl file.
std::vector<std::string> reserved_words();

/// Chooses the names of one formula's variables, and puts back the terms that nameless variables stand for.
class Notation {
 public:
  /// The sorts of a rule's free variables are declared elsewhere; those of other formulas must show in the text.
  Notation(const Definitions& definitions, const Formula& formula, bool is_rule = false);

  const std::string& name(Var variable) const { return texts_[variable]; }
  /// `exists n: x |-> node{.next = n} * list(n)`.
  std::string text() const;
  std::string text(const PointsTo& cell) const;
  std::string text(const Call& call) const;
  std::string text(const FieldAddress& address) const;
  std::string text(const Constraint& constraint) const;
  std::string text(const LinearTerm& term) const;

 private:
  void restore_terms();
  std::string field_of(Var base, RecordId record, uint32_t field) const;
  std::string declaration(Var variable) const;

  const Definitions& definitions_;
  const Formula& formula_;
  std::vector<std::string> texts_;
  std::vector<bool> replaced_;  ///< for each variable: whether a term or `_` stands in its place
  std::vector<bool> sort_evident_;
  std::vector<bool> absorbed_constraints_;
  std::vector<bool> absorbed_addresses_;
};

/// `int n`, `node *x` or `x`.
std::string declaration(const Definitions& definitions, const Variable& variable, std::string_view name);

inline std::string to_text(const Definitions& definitions, const Formula& formula) {
  return Notation(definitions, formula).text();
}

/// "rule 2 of list".
std::string to_text(const Definitions& definitions, RuleRef rule);

}  // namespace cairn
