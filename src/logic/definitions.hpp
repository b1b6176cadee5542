// Record types and inductive predicates, and the questions that a file may ask about them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "logic/formula.hpp"
#include "support/diagnostic.hpp"
#include "support/graph.hpp"

namespace cairn {

/// Single fields can be owned only in records of at most this many fields (see Claim).
inline constexpr uint32_t kMaxSplitFields = 31;
/// A predicate has at most this many parameters.
inline constexpr uint32_t kMaxParameters = 1000;

/// A record without a name is a tuple: it matches any cell with as many fields. One set of definitions never has
/// both a tuple and a named record of the same length, so different records never describe the same cell.
struct Record {
  std::string name;
  std::vector<Variable> fields;  ///< Embedded records are flattened, with names like `link.next`.

  bool is_tuple() const { return name.empty(); }
};

/// The least predicate that each of its rules implies.
struct Predicate {
  std::string name;
  std::vector<Variable> parameters;
  std::vector<Formula> rules;
  bool defined = true;  ///< False for one that is called but has no definition.
};

/// A rule, by its position in its predicate. Without a predicate, it stands for the formula of the question.
struct RuleRef {
  PredicateId predicate;
  uint32_t index = 0;
  auto operator<=>(const RuleRef&) const = default;
};

struct Definitions {
  IdVector<RecordId, Record> records;
  IdVector<PredicateId, Predicate> predicates;

  const Formula& rule(RuleRef rule) const { return predicates[rule.predicate].rules[rule.index]; }

  /// These return an invalid id when there is none.
  PredicateId find_predicate(std::string_view name) const;
  RecordId find_record(std::string_view name) const;

  std::vector<std::string> predicate_names() const;
  /// `stem`, numbered if a predicate has that name already.
  std::string unused_name(std::string_view stem) const;
  /// The tuple type of that length, which is added if it is new.
  RecordId tuple(uint32_t length);

  /// The formula `predicate(parameters)`.
  Formula call_of(PredicateId predicate) const;

  Graph call_graph() const;
  /// The predicates that an unfolding of `atoms` can meet.
  std::vector<PredicateId> reachable_from(const Atoms& atoms) const;
};

/// What a formula, or the rules that it can reach, use beyond whole records and pointer comparisons.
struct Features {
  bool arithmetic = false;
  bool single_fields = false;
  bool field_addresses = false;

  bool any() const { return arithmetic || single_fields || field_addresses; }
  void add(const Atoms& atoms);
  static Features of(const Definitions& definitions, const Atoms& atoms);
};

namespace tree {
struct Problem;
}  // namespace tree

struct Query {
  enum class Kind { satisfiability, entailment, frame, abduction };
  Kind kind = Kind::satisfiability;
  std::string name;
  Formula left;
  Formula right;  ///< It has the same free variables as `left`. Unused for satisfiability.
  /// The answer is worded `sat` or `unsat`, as SMT-LIB asks whether the left side and the negated right side can hold.
  bool as_refutation = false;
  /// Why the question is outside the logic of symbolic heaps, if it is. The formulas then mean nothing.
  std::string unsupported;
  /// Such a question as a tree of formulas, if it has one. An entailment is valid if the tree has no model.
  std::shared_ptr<const tree::Problem> problem;
};

/// The first call of a predicate that the file does not define.
struct UndefinedCall {
  PredicateId predicate;
  Diagnostic diagnostic;
};

/// What a reader makes of a file.
struct Document {
  Definitions definitions;
  PredicateId first_predicate;  ///< The default subject: the first that the file itself defines.
  std::vector<Query> queries;
  std::vector<UndefinedCall> undefined_calls;

  /// Throws InputError if an unfolding of `atoms` can meet an undefined predicate.
  void require_defined(const Atoms& atoms) const;
};

}  // namespace cairn
