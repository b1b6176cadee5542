// SMT-LIB scripts with the separation logic of SL-COMP, command by command.
#pragma once

#include <string>
#include <vector>

#include "formats/linker.hpp"
#include "formats/smtlib/terms.hpp"

namespace cairn {

/// Keeps the declarations and assertions of a script. Commands that want an answer are left to the caller.
class SmtScript {
 public:
  enum class Outcome { done, other };

  /// A command that fails changes nothing that later ones can see.
  Outcome execute(const Source& source, const SExpr& command, Budget& budget);

  static bool is_check_sat(const SExpr& command) {
    return command.starts_with("check-sat") || command.starts_with("check-sat-assuming");
  }
  std::vector<smtlib::TermPtr> assumptions_of(const Source& source, const SExpr& check_sat, Budget& budget);
  smtlib::TermPtr term_of(const Source& source, const SExpr& term, Budget& budget);
  std::vector<smtlib::TermPtr> assertions() const;
  /// Whether the terms can hold, as a question about symbolic heaps.
  Query query(const std::vector<smtlib::TermPtr>& terms, size_t most_cases, Budget& budget);
  /// The same, with a tree in place of symbolic heaps if it needs one.
  Query any_query(const std::vector<smtlib::TermPtr>& terms, Budget& budget);

  Document& document() { return document_; }
  size_t level() const { return saved_.size(); }
  const smtlib::Scope& scope() const { return scope_; }

  /// Reads one term. Symbols that are not declared are free variables.
  Formula read_formula(const Source& source, Budget& budget);
  /// The same, as a question whether the first can hold or, if there is a second, whether it entails that. It has a
  /// tree unless each term is a disjunction of symbolic heaps, and then it is nothing.
  std::optional<Query> read_tree(std::span<const Source* const> sources, Budget& budget);

 private:
  struct Declarer;

  smtlib::TermPtr read_term(const Source& source, Budget& budget);
  void go_back(smtlib::Scope::Mark mark);

  Document document_;
  smtlib::Scope scope_;
  PredicateNames names_;
  std::vector<smtlib::Scope::Mark> saved_;
  bool global_declarations_ = false;
};

/// Runs all declarations and assertions, and collects a query for each `check-sat` that follows an assertion.
SmtScript read_smtlib(const Source& source, Budget& budget);

}  // namespace cairn
