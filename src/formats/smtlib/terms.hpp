// SMT-LIB terms, checked against the declarations in force.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/smtlib/sexpr.hpp"
#include "logic/definitions.hpp"

namespace cairn::smtlib {

struct Term;
using TermPtr = std::shared_ptr<const Term>;

struct Term {
  /// `opaque` is well-sorted but has no translation; `name` says what it is.
  enum class Op {
    variable,
    number,
    nil,
    apply,  ///< of any function that the script declares or defines
    test,   ///< whether its argument was made by `function`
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
    quotient,
    remainder,
    choice,      ///< between values
    collection,  ///< an operation on sets or bags; `name` is SMT-LIB's, without its `set.` or `bag.`
    emp,
    points_to,
    separate,
    wand,
  };
  Op op = Op::opaque;
  std::string sort;
  /// For a quantifier, the variables and then the body. A variable is identified by its address.
  std::vector<TermPtr> arguments;
  std::string name;
  int64_t number = 0;
  std::shared_ptr<const struct Function> function;
  bool spatial = false;  ///< whether its truth may depend on the heap
  bool quantified = false;
  unsigned depth = 0;
};

/// A declared or defined function, a constructor or a selector.
struct Function {
  /// A `predicate` is recursive and spatial, and means its least fixed point. Any other `recursive` function means
  /// whatever satisfies its defining equation.
  enum class Kind { declared, macro, predicate, recursive, constructor, selector };
  std::string name;
  std::vector<std::string> parameter_sorts;
  std::string sort;
  Kind kind = Kind::declared;
  RecordId record;                       ///< of a constructor whose fields are all locations or integers
  PredicateId predicate;                 ///< of a predicate
  std::vector<TermPtr> parameters;       ///< of a defined function
  TermPtr body;                          ///< of a macro; a constant's is its variable
  uint32_t constructor = 0;              ///< of a constructor or a selector: the position in the datatype
  uint32_t field = 0;                    ///< of a selector
  std::vector<std::string> field_names;  ///< of a constructor
};
using FunctionPtr = std::shared_ptr<const Function>;

/// A recursive function cannot own its body, which refers to it.
struct Recursion {
  FunctionPtr function;
  TermPtr body;
};

struct Assertion {
  TermPtr term;
  std::string name;  ///< given by `:named`
};

/// `(Set Int)` or `(Bag Loc)`.
struct CollectionSort {
  bool is_bag = false;
  std::string element;
};
std::optional<CollectionSort> collection_of(std::string_view sort);

/// The declarations in force. Its maps change only through set(), so that `pop` can undo that.
struct Scope {
  enum class SortKind { basic, location, datatype };
  std::map<std::string, SortKind, std::less<>> sorts{{"Bool", SortKind::basic}, {"Int", SortKind::basic}};
  std::map<std::string, std::string, std::less<>> sort_aliases;
  std::map<std::string, FunctionPtr, std::less<>> functions;
  /// Benchmarks reuse the names of fields, in other records and for constants.
  std::map<std::string, std::vector<FunctionPtr>, std::less<>> selectors;
  std::map<std::string, std::vector<FunctionPtr>, std::less<>> constructors;  ///< of each datatype
  std::map<std::string, Recursion, std::less<>> recursions;
  std::map<std::string, TermPtr, std::less<>> labels;  ///< the terms that `:named` names
  std::vector<TermPtr> constants;
  std::map<std::string, std::string, std::less<>> heap;  ///< the sort of the cells at each sort of locations
  std::map<std::string, std::vector<RecordId>, std::less<>> records;  ///< the records that make up a sort of cells
  std::vector<Assertion> assertions;

  bool is_location(std::string_view sort) const;
  /// Whether symbolic heaps have variables of this sort.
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
TermPtr negation_of(TermPtr formula);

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
  TermPtr check_annotated(const SExpr& expression, std::string_view expected);
  TermPtr check_collection(const SExpr& expression);
  bool is_declared(std::string_view name) const;
  TermPtr check_points_to(const SExpr& expression);
  TermPtr check_application(const SExpr& head, std::span<const SExpr> arguments);
  std::vector<TermPtr> operands(const SExpr& expression, std::string sort, size_t least, size_t most = SIZE_MAX);
  [[noreturn]] void fail(const SExpr& place, std::string message) const;

  const Source& source_;
  Scope& scope_;
  Budget& budget_;
  bool declare_unknown_;
  size_t bound_count_ = 0;  ///< of the variables of quantifiers and definitions around the term at hand
  std::map<std::string_view, std::vector<TermPtr>> locals_;  ///< The last hides the others.
};

}  // namespace cairn::smtlib
