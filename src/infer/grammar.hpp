// The learner's hypothesis: Horn clauses with one cell each, which remember the cells of the samples that they derive.
#pragma once

#include <optional>

#include "logic/formula.hpp"
#include "support/budget.hpp"

namespace cairn::infer {

/// How often a clause derives cells of one origin, with the same calls empty. An origin is a nonterminal of the first
/// grammar, so it stands for a narrow context in the samples.
struct Use {
  uint32_t origin = 0;
  uint64_t empty_calls = 0;  ///< a bit for each call
  uint64_t times = 0;
};

/// A variable may occur several times in the head, and nil may too.
struct Clause {
  Vars head;
  RecordId record;  ///< A clause for a whole snapshot has no cell.
  Vars cell;        ///< the addresses of the layout's ports, then the values of its links
  std::vector<Call> calls;
  uint32_t variable_count = 1;
  std::vector<Use> uses;
  std::vector<VarPair> distinct;  ///< none until learning is over

  uint64_t times() const;
  /// The position in `cell` of the field that owns the call's root.
  size_t slot_of(const Call& call) const;
  /// Replaces each variable v by `rename(v)`.
  template <class Renaming>
  void rename(const Renaming& rename) {
    for (Var& variable : head) variable = rename(variable);
    for (Var& variable : cell) variable = rename(variable);
    for (VarPair& pair : distinct) pair = {rename(pair.left), rename(pair.right)};
    for (Call& call : calls) {
      for (Var& variable : call.arguments) variable = rename(variable);
    }
  }
};

struct Parameter {
  uint32_t role = kNone;  ///< the field that refers to it; the root has none
  bool inward = true;     ///< It points to a cell of the call, and not to one outside.
  bool operator==(const Parameter&) const = default;
};

/// Where the cells of an origin lie in the backbone.
struct Context {
  uint32_t role = kNone;  ///< the field or variable that owns them
  uint32_t turn = kNone;  ///< the last other field on the path from the root
  bool odd = false;       ///< whether `role` was followed an odd number of times since then
  bool is_root = false;
};

struct Nonterminal {
  std::vector<Parameter> parameters;  ///< the root first
  std::vector<Clause> clauses;        ///< none once it is merged into another
  std::optional<Vars> empty_case;     ///< a head that holds of the empty heap
  uint32_t group = kNone;             ///< of the snapshots, if it describes whole ones
  /// It comes from snapshots without wild pointers, in which no variable points into the middle of a structure.
  bool intact = true;
  Context context;

  bool is_top() const { return group != kNone; }
};

using Grammar = IdVector<PredicateId, Nonterminal>;

size_t clause_count(const Grammar& grammar);

/// Sorts the uses, and adds up those that are alike.
void gather(std::vector<Use>& uses);

/// In bits: those of the clauses, and those that the samples waste on what the grammar allows and they never do.
///
/// Each origin is coded with the frequencies of the nonterminal that it is part of. Only the probability that goes to
/// clauses and empty calls which the origin never shows is charged. So the length tells languages apart, and a context
/// in which some clause is merely more frequent does not earn a predicate of its own, however large the samples are.
double description_length(const Grammar& grammar, Budget& budget);

/// Adds a disequality for each call that is never empty, where the samples show that this is no accident.
void forbid_unseen_empty_calls(Grammar& grammar);

/// How much of an origin's context sets its nonterminal apart. At the least, the types of its cells do.
enum class Distinction { parameters, role, turn, parity };

/// Merges the nonterminals of the first grammar that have the same parameters and agree in so much.
Grammar quotient(const Grammar& first, Distinction distinction, Budget& budget);

/// A clause as words, for an Interner.
void encode(PredicateId owner, const Clause& clause, std::vector<uint32_t>& words);

}  // namespace cairn::infer
