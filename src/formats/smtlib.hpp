// SMT-LIB scripts with the separation logic of SL-COMP, command by command.
#pragma once

#include <string>
#include <vector>

#include "formats/smtlib_terms.hpp"

namespace cairn {

/// Keeps the declarations and assertions of a script. Commands that want an answer are left to the caller.
class SmtScript {
 public:
  enum class Outcome { done, check_sat, other };

  /// A command that fails with InputError changes nothing that later ones can see.
  Outcome execute(const Source& source, const SExpr& command);

  /// What the last `check-sat` asked.
  const Query& query() const { return query_; }
  Document& document() { return document_; }
  size_t level() const { return saved_.size(); }
  const smtlib::Scope& scope() const { return scope_; }

  /// Reads one term. Symbols that are not declared are free variables.
  Formula read_formula(const Source& source);

 private:
  struct Declarer;

  Document document_;
  smtlib::Scope scope_;
  std::vector<std::shared_ptr<const smtlib::Scope>> saved_;
  Query query_;
};

/// Runs all declarations and assertions, and collects a query for each `check-sat` that follows an assertion.
SmtScript read_smtlib(const Source& source);

}  // namespace cairn
