// A Viper program. The parser builds it, and the type checker fills in types and the targets of names.
#pragma once

#include <absl/container/inlined_vector.h>

#include <bitset>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/source.hpp"

namespace cairn::viper {

inline constexpr std::string_view kConsistencyError = "consistency.error";
/// More errors than this are not collected.
inline constexpr size_t kMostInputErrors = 200;
/// Chains such as `a && b && ...` nest without brackets, so they may be longer than kMaxNesting.
inline constexpr uint32_t kMaxHeight = 10'000;
/// Macros and chained comparisons copy what is written, which can double a program at each level.
inline constexpr size_t kMostExpandedNodes = 2'000'000;

/// A stretch of a source.
struct Place {
  const Source* source = nullptr;
  std::string_view text;

  Diagnostic diagnose(std::string_view id, std::string message) const {
    return source->diagnose(text, id, std::move(message));
  }
  [[noreturn]] void fail(std::string message) const { source->fail(text, kSyntaxError, std::move(message)); }
};

/// Types are interned, so equal types are one object. `Int`, `Seq` and the like are told from domains by their names.
struct Type {
  enum class Kind : uint8_t { named, parameter, unknown };
  Kind kind = Kind::named;
  std::string_view name;
  std::vector<const Type*> arguments;
  uint32_t number = 0;  ///< of an unknown, during inference

  bool is(std::string_view wanted) const { return kind == Kind::named && name == wanted; }
  bool is_collection() const { return is("Seq") || is("Set") || is("Multiset") || is("Map"); }
  auto operator<=>(const Type&) const = default;
};

std::string to_string(const Type& type);

/// The comments give the children.
enum class Kind : uint8_t {
  list,
  type,      // arguments
  variable,  // a declaration
  // Expressions
  integer,
  boolean,
  null,
  result,
  name,
  write,
  none,
  wildcard,
  field,               // receiver
  call,                // arguments; of a function, or of anything until it is resolved
  predicate,           // arguments
  predicate_instance,  // predicate; as a termination measure
  identical,           // the prover's equality, which only built-in axioms can name
  negation,
  minus,
  conjunction,
  disjunction,
  implication,
  equivalence,
  equal,
  unequal,
  less,
  at_most,
  greater,
  at_least,
  add,
  subtract,
  multiply,
  divide,
  quotient,
  remainder,
  member_of,
  append,
  set_union,
  intersection,
  difference,
  subset,
  conditional,
  forall,         // variables, triggers, body
  exists,         // variables, triggers, body
  forperm,        // variables, resource, body
  let,            // variable, value, body
  old,            // body; the name is the label
  unfolding,      // access, body
  applying,       // wand, body
  asserting,      // assertion, body
  access,         // location, amount
  perm,           // location
  inhale_exhale,  // when inhaled, when exhaled
  wand,
  literal,  // elements, or keys and values in turn; the name is the kind of collection
  range,
  size,
  index,
  update,
  take,
  drop,
  map_keys,
  map_values,
  // Statements
  block,
  declare,   // variables
  assign,    // targets, value
  invoke,    // targets, arguments
  allocate,  // targets, fields; the name is "*" for all fields
  inhale,
  exhale,
  assertion,
  assume,
  refute,
  fold,
  unfold,
  package,  // wand, script
  apply,
  havoc,   // variables, condition, resource
  branch,  // condition, then, else
  loop,    // condition, invariants, measures, body
  label,   // invariants
  jump,
  macro,      // body, and the parameters if it has a list of them
  decreases,  // tuple, condition; the name is "", "_" or "*"
};

struct Member;
struct Node;
using Nodes = absl::InlinedVector<Node*, 2>;

struct Node {
  Kind kind = Kind::list;
  bool pure = true;  ///< holds no permissions
  bool revealed = false;
  uint32_t height = 1;
  uint32_t number = 0;  ///< of a variable, its identity; of a quantifier, its weight
  Place place;
  std::string_view name;
  Nodes children;
  Node* written = nullptr;  ///< the type as the source gives it

  const Type* type = nullptr;
  std::vector<const Type*> type_arguments;  ///< of a call of a domain's function
  const Node* variable = nullptr;           ///< that a name refers to
  const Member* member = nullptr;           ///< that a field, call or predicate refers to

  const Node* holes = nullptr;  ///< of a wand, whose shape is its member

  Node& operator[](size_t i) const { return *children[i]; }
};

/// Calls `visit` on the node and, where that returns true, on its children.
template <class Visitor>
void walk(const Node& node, const Visitor& visit) {
  if (!visit(node)) return;
  for (const Node* child : node.children) walk(*child, visit);
}

/// The first node, from the top, that passes the test.
template <class Test>
const Node* find_node(const Node& root, const Test& test) {
  const Node* found = nullptr;
  walk(root, [&](const Node& node) {
    if (found == nullptr && test(node)) found = &node;
    return found == nullptr;
  });
  return found;
}

struct Domain;

struct Member {
  enum class Sort : uint8_t { field, function, predicate, method, domain_function, wand };
  Sort sort = Sort::field;
  uint32_t number = 0;  ///< the position in Program::members
  Place place;
  std::string_view name;
  Nodes parameters;
  Nodes results;  ///< A field or function has one, which is named `result`.
  Nodes preconditions;
  Nodes postconditions;
  Nodes measures;
  Node* body = nullptr;
  const Domain* domain = nullptr;
  std::string_view interpretation;  ///< an SMT-LIB operator
  bool unique = false;
  bool opaque = false;

  const Type* type() const { return results.front()->type; }
  /// The contract's clauses and the body.
  Nodes parts() const;
};

struct Domain {
  Place place;
  std::string_view name;
  std::vector<std::string_view> parameters;
  Nodes axioms;  ///< Each is a list of one expression, with the axiom's name.
  std::map<std::string_view, std::string_view> interpretations;

  // Of an algebraic data type
  bool algebraic = false;
  std::vector<const Member*> constructors;
  Nodes derived;  ///< Each has the names that follow `without`.
};

struct Program {
  Program() = default;
  Program(const Program&) = delete;

  std::deque<Member> members;
  std::deque<Domain> domains;
  Nodes macros;

  Node* make(Kind kind, Place place, Nodes children = {}, std::string_view name = {});
  /// `built_in` marks text of Cairn's own, in which names may hold `#`.
  const Source& keep(Source source, bool built_in);
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }
  const Source& main_source() const { return sources_.front(); }
  bool is_built_in(const Place& place) const;
  const Type* intern(Type type);
  const Type* named_type(std::string_view name, std::vector<const Type*> arguments = {});
  const Member* find_member(std::string_view name) const;
  const Domain* find_domain(std::string_view name) const;
  /// The field or predicate `R` if the method is `___silicon_hack407_havoc_all_R`. Silicon gives a call of it the
  /// meaning of `quasihavocall`, and Voila's output relies on that.
  const Member* havocked_by(const Member& method) const;
  size_t node_count() const { return node_count_; }
  /// If not, there is no need to look for one.
  bool may_have(Kind kind) const { return kinds_[static_cast<size_t>(kind)]; }

 private:
  std::vector<std::vector<Node>> blocks_;  ///< Each keeps its capacity, so nodes never move.
  size_t node_count_ = 0;
  std::bitset<static_cast<size_t>(Kind::decreases) + 1> kinds_;
  std::deque<Source> sources_;
  std::vector<const Source*> built_in_;
  std::deque<std::string> texts_;
  std::set<Type> types_;
};

}  // namespace cairn::viper
