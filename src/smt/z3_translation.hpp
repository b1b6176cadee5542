// A Z3 context, and the terms of a table as its expressions.
#pragma once

#include "smt/terms.hpp"
#include "smt/watchdog.hpp"

namespace cairn::smt {

class Z3Translation {
 public:
  Z3Translation(const Terms& terms, Watchdog& watchdog);
  Z3Translation(const Z3Translation&) = delete;
  ~Z3Translation() { api_.del_context(context_); }

  Z3_context context() const { return context_; }
  Z3_ast operator()(Term term);
  /// Gives up if Z3 refused the last call.
  void check_error() const;

 private:
  Z3_sort sort(Sort id);
  Z3_func_decl declaration(Symbol symbol);
  Z3_ast translate(Term term);
  Z3_ast numeral(Term term);
  Z3_ast quantifier(Term term);
  Z3_ast interpreted(const SymbolInfo& info, std::vector<Z3_ast>& arguments);
  /// The first side of the one equation that the script asserts.
  Z3_ast parse_equation(const std::string& text, const std::string& script, std::vector<Z3_func_decl> constants);
  Z3_symbol symbol(const std::string& name, uint32_t number);

  const Z3Api& api_ = z3();
  const Terms& terms_;
  Watchdog& watchdog_;
  Z3_context context_;
  std::vector<Z3_sort> sorts_;
  std::vector<Z3_func_decl> declarations_;
  std::vector<Z3_ast> expressions_;
};

}  // namespace cairn::smt
