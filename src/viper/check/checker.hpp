// Resolves names and infers types. It goes on after an error, so that many are reported at once.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <set>
#include <span>

#include "support/budget.hpp"
#include "viper/check/unifier.hpp"

namespace cairn::viper {

class Checker {
 public:
  Checker(Program& program, Budget& budget);

  /// Also adds to the program the axioms of the data types and collections that it uses.
  std::vector<Diagnostic> run();

 private:
  /// Where an expression stands.
  enum class Use : uint8_t { value, assertion, assumption };
  struct Local {
    const Node* declaration;
    bool assignable;
  };
  /// The variables that are declared while it lives go out of scope with it.
  class Scope {
   public:
    explicit Scope(Checker& checker)
        : checker_(checker),
          size_(checker.declared_.size()),
          outer_start_(std::exchange(checker.scope_start_, checker.variables_)) {}
    Scope(const Scope&) = delete;
    ~Scope();

   private:
    Checker& checker_;
    size_t size_;
    uint32_t outer_start_;
  };

  // check_declarations.cpp
  void check_new_declarations();
  void declare_global(std::string_view name, const Place& place);
  void check_signature(Member& member);
  void check_algebraic(const Domain& domain);
  void check_member(Member& member);
  void check_clause(Node& clause, Use use);
  void check_measure(Node& measure);
  void add_collection_axioms();
  const Type* resolve(const Node& written);
  void declare(Node& variable, bool assignable = false);
  const Member* find(const Node& use, std::string_view what, Member::Sort sort);
  void error(const Place& place, std::string message);

  // check_statements.cpp
  void statement(Node& node);
  void assignment(Node& node);
  void invocation(Node& node, const Member& method);
  void allocation(Node& node);
  const Type* target(Node& node);

  // check_expressions.cpp
  /// Checks an expression that is not part of another one.
  void whole(Node& node, const Type* expected, Use use = Use::value);
  void finish(Node& node);
  void expect(Node& node, const Type* expected, Use use = Use::value);
  void require(const Node& node, const Type* found, const Type* expected);
  const Type* infer(Node& node, Use use = Use::value);
  const Type* infer_kind(Node& node, Use use);
  const Type* variable_use(Node& node);
  const Type* field_use(Node& node);
  const Type* destructor_use(Node& node, const Type* receiver);
  const Type* call(Node& node);
  const Type* apply(Node& node, const Member& callee);
  void location(Node& node);
  void predicate_access(Node& node);
  void wand(Node& node);
  const Type* quantifier(Node& node, Use use);
  const Type* forperm(Node& node);

  // check_operators.cpp
  const Type* arithmetic(Node& node);
  const Type* literal(Node& node);
  const Type* collection_operation(Node& node);
  const Type* collection_result(Node& node, const Type& collection);

  Program& program_;
  Budget& budget_;
  Unifier types_;
  const Type* int_;
  const Type* bool_;
  const Type* perm_;
  const Type* ref_;
  std::vector<Diagnostic> errors_;
  size_t error_count_ = 0;  ///< with those that are not collected

  absl::flat_hash_map<std::string_view, Place> globals_;
  absl::flat_hash_map<std::string_view, const Member*> members_;
  absl::flat_hash_map<std::string_view, const Domain*> domains_;
  absl::flat_hash_map<std::string_view, std::vector<const Domain*>> selectors_;  ///< destructors and discriminators
  absl::flat_hash_map<std::string_view, Local> locals_;
  std::vector<std::string_view> declared_;
  /// For each name, the number of the last variable that had it. Those of a scope follow the number at its start.
  absl::flat_hash_map<std::string_view, uint32_t> last_declared_;
  uint32_t scope_start_ = 0;
  std::set<std::string_view> collections_;  ///< those that are used
  size_t checked_members_ = 0;
  size_t checked_domains_ = 0;
  uint32_t variables_ = 0;

  const Domain* domain_ = nullptr;  ///< whose type parameters are in scope
  const Node* result_ = nullptr;
  bool in_axiom_ = false;
};

}  // namespace cairn::viper
