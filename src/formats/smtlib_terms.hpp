// SMT-LIB terms, checked against the declarations in force.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "formats/sexpr.hpp"
#include "logic/definitions.hpp"

namespace cairn::smtlib {

struct Term;
using TermPtr = std::shared_ptr<const Term>;

struct Term {
  /// `opaque` is well-sorted but outside the logic of symbolic heaps; `name` says what it is.
  enum class Op {
    variable,
    number,
    nil,
    construct,
    apply,
    opaque,
    negation,
    conjunction,
    disjunction,
    exists,
    forall,
    equal,
    distinct,
    at_most,
    less,
    add,
    subtract,
    multiply,
    emp,
    points_to,
    separate,
  };
  Op op = Op::opaque;
  std::string sort;
  /// For a quantifier, the variables and then the body. A variable is identified by its address.
  std::vector<TermPtr> arguments;
  std::string name;
  int64_t number = 0;
  RecordId record;                                  ///< of `construct`
  std::shared_ptr<const struct Function> function;  ///< of `apply`
  bool spatial = false;                             ///< whether its truth depends on the heap
  bool quantified = false;
  unsigned depth = 0;
};

/// A declared or defined function, a constructor or a selector.
struct Function {
  std::string name;
  std::vector<std::string> parameter_sorts;
  std::string sort;
  RecordId record;                  ///< of a constructor whose fields are all locations or integers
  PredicateId predicate;            ///< of a spatial predicate
  std::vector<TermPtr> parameters;  ///< of a macro
  TermPtr body;                     ///< of a macro; a constant's is its variable
};

/// The declarations in force. Its maps change only through set(), so that `pop` can undo that.
struct Scope {
  enum class SortKind { basic, location, datatype };
  std::map<std::string, SortKind, std::less<>> sorts{{"Bool", SortKind::basic}, {"Int", SortKind::basic}};
  std::map<std::string, std::string, std::less<>> sort_aliases;
  std::map<std::string, std::shared_ptr<const Function>, std::less<>> functions;
  std::map<std::string, std::shared_ptr<const Function>, std::less<>> selectors;  ///< Functions hide them.
  std::vector<TermPtr> constants;
  std::map<std::string, std::string, std::less<>> heap;  ///< the sort of the cells at each sort of locations
  std::map<std::string, std::vector<RecordId>, std::less<>> records;  ///< the records that make up a sort of cells
  std::vector<TermPtr> assertions;

  bool is_location(std::string_view sort) const;
  /// Whether Cairn has variables of this sort.
  bool is_scalar(std::string_view sort) const { return sort == "Int" || is_location(sort); }
  void declare_constant(std::string_view name, std::string sort);

  struct Mark {
    size_t changes = 0;
    size_t constants = 0;
    size_t assertions = 0;
  };
  Mark mark() const { return {undo_.size(), constants.size(), assertions.size()}; }
  void go_back(Mark mark);

  template <class Map>
  void set(Map Scope::* map, const std::string& key, typename Map::mapped_type value) {
    const auto [entry, is_new] = (this->*map).try_emplace(key);
    if (is_new) {
      undo_.emplace_back([map, key](Scope& scope) { (scope.*map).erase(key); });
    } else {
      undo_.emplace_back([map, key, old = entry->second](Scope& scope) { (scope.*map)[key] = old; });
    }
    entry->second = std::move(value);
  }

 private:
  std::vector<std::function<void(Scope&)>> undo_;
};

TermPtr make_variable(std::string_view name, std::string sort);

class TermChecker {
 public:
  /// With `declare_unknown`, a symbol that is not declared becomes a constant of the sort that its place needs.
  TermChecker(const Source& source, Scope& scope, Budget& budget, bool declare_unknown = false)
      : source_(source), scope_(scope), budget_(budget), declare_unknown_(declare_unknown) {}

  std::string sort(const SExpr& expression) const;
  /// Reads `((name sort) ...)`.
  std::vector<TermPtr> variables(const SExpr& expression) const;
  /// The term must have the sort `expected`, unless that is empty.
  TermPtr check(const SExpr& expression, std::string_view expected, const std::vector<TermPtr>& bound = {});

  /// Fails unless the expression is a list of that many items.
  const std::vector<SExpr>& items(const SExpr& expression, size_t least, size_t most, std::string_view what) const;
  std::string_view symbol(const SExpr& expression) const;

 private:
  void unbind(std::string_view name);
  TermPtr infer(const SExpr& expression, std::string_view expected);
  TermPtr check_symbol(const SExpr& expression, std::string_view expected);
  TermPtr check_binder(const SExpr& expression, std::string_view expected);
  TermPtr check_special(const SExpr& expression);
  TermPtr check_logical(const SExpr& expression);
  TermPtr check_arithmetic(const SExpr& expression);
  TermPtr check_points_to(const SExpr& expression);
  TermPtr check_application(const SExpr& head, std::span<const SExpr> arguments);
  std::vector<TermPtr> operands(const SExpr& expression, std::string sort, size_t least, size_t most = SIZE_MAX);
  [[noreturn]] void fail(const SExpr& place, std::string message) const;

  const Source& source_;
  Scope& scope_;
  Budget& budget_;
  bool declare_unknown_;
  std::map<std::string_view, std::vector<TermPtr>> locals_;  ///< The last hides the others.
};

}  // namespace cairn::smtlib
