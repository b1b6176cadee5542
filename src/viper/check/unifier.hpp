// Type inference for one expression: unknowns, unification, and rules that wait until enough is known.
#pragma once

#include <functional>

#include "support/budget.hpp"
#include "viper/syntax/ast.hpp"

namespace cairn::viper {

class Unifier {
 public:
  /// Returns false to be asked again later. When `forced`, it must settle for a default.
  using Rule = std::function<bool(bool forced)>;

  Unifier(Program& program, Budget& budget) : program_(program), budget_(budget) {}

  /// Sets where a type that grows too large is reported.
  void blame(const Place& place) { blamed_ = place; }

  const Type* fresh();
  /// The type with its outermost unknown replaced, if that is known.
  const Type* head(const Type* type) const;
  bool unify(const Type* a, const Type* b);
  /// The type with all that is known put in. Other unknowns become `fallback`, if that is given.
  const Type* resolved(const Type* type, const Type* fallback = nullptr);
  /// Replaces the parameters of a domain.
  const Type* instantiate(const Type* type, const Domain& domain, const std::vector<const Type*>& arguments);

  void wait(Rule rule) { waiting_.push_back(std::move(rule)); }
  /// Runs the waiting rules to the end, and forces the outermost when none can go on.
  void settle();
  /// Forgets all unknowns.
  void reset() { values_.clear(); }

 private:
  /// Types share their parts, so a short program can have a huge one. `parts` counts those that one walk has met.
  void visit(size_t& parts) const;
  bool occurs(const Type* unknown, const Type* type, size_t& parts) const;
  bool unify(const Type* a, const Type* b, size_t& parts);
  const Type* resolved(const Type* type, const Type* fallback, size_t& parts);

  Program& program_;
  Budget& budget_;
  Place blamed_;
  std::vector<const Type*> unknowns_;
  std::vector<const Type*> values_;
  std::vector<Rule> waiting_;
};

}  // namespace cairn::viper
