// The sorts, symbols and axioms that stand for a program's declarations. They are made when they are first needed.
// Functions are verified first and add their axioms; then each thread works on a copy.
#pragma once

#include <map>
#include <set>

#include "smt/terms.hpp"
#include "viper/check/dependencies.hpp"
#include "viper/verifier.hpp"

namespace cairn::viper {

using smt::kFalse;
using smt::kTrue;
using smt::Sort;
using smt::Symbol;
using smt::Term;
using smt::TermList;
using smt::TermSpan;

/// What the type parameters of a domain stand for.
using SortArguments = std::map<std::string_view, Sort>;

/// Variables below these indices are numbered by how deeply they are bound.
inline constexpr uint32_t kLocationVariables = 1U << 20U;
inline constexpr uint32_t kRegionVariables = 2U << 20U;
inline constexpr uint32_t kTwinVariables = 3U << 20U;
inline constexpr uint32_t kSwitchVariables = 4U << 20U;

/// A field, a predicate or the shape of a wand: a family of locations, each with a value. A predicate's values are
/// snapshots.
struct Resource {
  uint32_t number = 0;  ///< the member's
  bool is_field = false;
  bool is_wand = false;  ///< Its instances at one location need not have the same value.
  TermList location;     ///< variables for the receiver or the arguments
  Sort value;
  Sort map;       ///< from locations to values
  Symbol lookup;  ///< map, location
  Symbol update;  ///< map, location, value
};

/// The values under an assertion, as a flat list of slots. Each `acc` or wand has one, except that all those of a
/// resource over which the assertion quantifies share one, which holds a map.
struct Layout {
  /// An inhale may name other locations than an exhale, or name them in another order. Then a value can only be found
  /// by its location, so every slot is a map.
  bool two_sided = false;
  std::vector<Sort> sorts;
  absl::flat_hash_map<const Node*, uint32_t> slot_of_access;
  std::map<uint32_t, uint32_t> slot_of_map;
};

/// A function takes the slots of its precondition and then its arguments, which is what frames it.
struct FunctionSymbols {
  Layout layout;
  Symbol full;     ///< triggers the definition
  Symbol limited;  ///< is equal to it, and does not
  Symbol licence;  ///< says that the precondition holds; none where the axioms are true of all arguments
  Symbol marker;   ///< takes the arguments alone; a trigger that fits every state
};

struct PredicateSymbols {
  Layout layout;
  Symbol snapshot;            ///< takes the slots and, if one is a map, the arguments
  std::vector<Symbol> slots;  ///< of a snapshot
  Symbol opened;              ///< marks a snapshot that was folded or unfolded
  Symbol instance;            ///< snapshot, arguments; the value as a termination measure
};

/// The locations that a quantified permission covers.
struct Region {
  Term contains;     ///< over the resource's location variables
  TermList inverse;  ///< for each quantified variable, its value at a location
  Term injective;    ///< Once this is assumed, `inverse` undoes the receiver.
  TermList patterns;
};

class Theory {
 public:
  Theory(const Program& program, const Dependencies& dependencies, const Settings& settings);

  const Program& program;
  const Dependencies& dependencies;
  const Settings& settings;
  smt::Terms terms;
  Sort ref;
  Sort snapshot;
  Term null;
  Term zero;  ///< no permission
  Term one;   ///< full permission
  /// Members whose check rests on the upper bound of amounts, and so says nothing of a fraction of them. The body of
  /// such a predicate is checked wherever it is used.
  std::set<const Member*> checked_whole;
  /// A function, and a member of its group that it trusted for a fraction before `checked_whole` was settled for them.
  std::vector<std::pair<const Member*, const Member*>> trusted_early;
  std::map<TermList, Region> regions;
  absl::flat_hash_map<TermList, Term> merged_maps;

  Sort sort_of(const Type& type, const SortArguments* arguments = nullptr);
  Sort sort(std::string_view name, const std::vector<Sort>& arguments);
  bool is_collection(Sort sort) const;

  const Resource& resource(const Member& member);
  const Resource& resource(uint32_t number) { return resource(program.members[number]); }
  const FunctionSymbols& function(const Member& member);
  const PredicateSymbols& predicate(const Member& member);
  Layout layout_of(const Nodes& assertions);
  Symbol domain_function(const Member& member, const std::vector<Sort>& arguments);
  /// A built-in operation. Operations with one name are told apart by their sorts.
  Term operation(std::string_view name, Sort range, TermSpan arguments);
  Term operation(std::string_view name, Sort range, std::initializer_list<Term> arguments) {
    return operation(name, range, TermSpan(arguments));
  }
  /// The value of a slot whose permission is not held.
  Term absent(Sort sort) { return operation("absent", sort, {}); }
  /// A fact that says nothing, but shows the term to the prover.
  Term mentioned(Term term) { return operation("mentioned", smt::kBool, {term}); }
  /// Viper's `==`, which is extensional on collections.
  Term equal(Term a, Term b);
  Term lookup(const Resource& resource, Term map, TermSpan location);
  /// `nestedPredicates`, if the program has a predicate as a measure.
  const Member* nesting() const { return nesting_; }

  /// What domains.cpp has yet to give axioms for, and what it has done.
  struct Instances {
    std::vector<std::pair<const Domain*, std::vector<Sort>>> domains;
    std::map<const Member*, std::vector<std::vector<Sort>>> functions;
    std::set<std::pair<const Node*, std::vector<Sort>>> axioms;
    bool changed = true;
    bool instantiating = false;
    uint32_t deepest_sort = 1;  ///< among those that members use
  } instances;

 private:
  std::vector<Sort> parameter_sorts(const Member& member, std::vector<Sort> before);

  const Member* nesting_ = nullptr;
  absl::flat_hash_map<const Type*, Sort> plain_sorts_;
  std::map<uint32_t, Resource> resources_;
  std::map<uint32_t, FunctionSymbols> functions_;
  std::map<uint32_t, PredicateSymbols> predicates_;
  absl::flat_hash_map<std::pair<uint32_t, std::vector<Sort>>, Symbol> domain_functions_;
  absl::flat_hash_map<std::pair<std::string_view, std::vector<Sort>>, Symbol> operations_;
};

/// The field or predicate of an `acc`. A wand is its own.
inline const Node& location_in(const Node& access) { return access.kind == Kind::wand ? access : access[0]; }

/// Whether the assertion has a part `[a, b]`.
bool is_two_sided(const Node& assertion);

/// The resources that a member's verification keeps as maps: those that are quantified, two-sided or triggers in it, or
/// in a contract or a predicate that it uses.
std::set<uint32_t> mapped_resources(const Member& member);

/// Gives the theory the axioms of the instances of domains and collections that it has come to use.
void instantiate_axioms(Theory& theory, Budget& budget);

inline TermList joined(TermSpan first, TermSpan second) {
  TermList all(first.begin(), first.end());
  all.insert(all.end(), second.begin(), second.end());
  return all;
}

}  // namespace cairn::viper
