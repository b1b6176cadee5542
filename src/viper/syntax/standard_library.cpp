#include <array>

#include "viper/syntax/library.hpp"

namespace cairn::viper {

namespace {

// The paths, and the names of domains and functions, are those that Viper programs refer to.
constexpr auto kLibraryFiles = std::to_array<LibraryFile>({
    {"decreases/declaration.vpr", "WellFoundedOrder", R"(
domain WellFoundedOrder[T] {
  function decreasing(lower: T, upper: T): Bool
  function bounded(value: T): Bool
})"},
    {"decreases/int.vpr", "IntWellFoundedOrder", R"(import "declaration.vpr"
domain IntWellFoundedOrder {
  axiom { forall a: Int, b: Int :: {decreasing(a, b)} a < b ==> decreasing(a, b) }
  axiom { forall a: Int :: {bounded(a)} 0 <= a ==> bounded(a) }
})"},
    {"decreases/bool.vpr", "BoolWellFoundedOrder", R"(import "declaration.vpr"
domain BoolWellFoundedOrder {
  axiom { forall a: Bool, b: Bool :: {decreasing(a, b)} !a && b ==> decreasing(a, b) }
  axiom { forall a: Bool :: {bounded(a)} bounded(a) }
})"},
    {"decreases/ref.vpr", "RefWellFoundedOrder", R"(import "declaration.vpr"
domain RefWellFoundedOrder {
  axiom { forall a: Ref, b: Ref :: {decreasing(a, b)} a == null && b != null ==> decreasing(a, b) }
  axiom { forall a: Ref :: {bounded(a)} bounded(a) }
})"},
    {"decreases/perm.vpr", "PermWellFoundedOrder", R"(import "declaration.vpr"
domain PermWellFoundedOrder {
  axiom { forall a: Perm, b: Perm :: {decreasing(a, b)} a + write <= b ==> decreasing(a, b) }
  axiom { forall a: Perm :: {bounded(a)} none <= a ==> bounded(a) }
})",
     "RationalWellFoundedOrder"},
    {"decreases/rational.vpr", "", R"(import "perm.vpr")"},
    {"decreases/seq.vpr", "SeqWellFoundedOrder", R"(import "declaration.vpr"
domain SeqWellFoundedOrder[E] {
  axiom { forall a: Seq[E], b: Seq[E] :: {decreasing(a, b)} decreasing(a, b) == |a| < |b| }
  axiom { forall a: Seq[E] :: {bounded(a)} bounded(a) }
})"},
    {"decreases/set.vpr", "SetWellFoundedOrder", R"(import "declaration.vpr"
domain SetWellFoundedOrder[E] {
  axiom { forall a: Set[E], b: Set[E] :: {decreasing(a, b)} decreasing(a, b) == |a| < |b| }
  axiom { forall a: Set[E] :: {bounded(a)} bounded(a) }
})"},
    {"decreases/multiset.vpr", "MuliSetWellFoundedOrder", R"(import "declaration.vpr"
domain MuliSetWellFoundedOrder[E] {
  axiom { forall a: Multiset[E], b: Multiset[E] :: {decreasing(a, b)} decreasing(a, b) == |a| < |b| }
  axiom { forall a: Multiset[E] :: {bounded(a)} bounded(a) }
})",
     "MultiSetWellFoundedOrder"},
    {"predicateinstance/pi.vpr", "PredicateInstance", "domain PredicateInstance {}"},
    {"decreases/predicate_instance_nested.vpr", "PredicateInstancesNestedRelation",
     R"(import <predicateinstance/pi.vpr>
domain PredicateInstancesNestedRelation {
  function nestedPredicates(inner: PredicateInstance, outer: PredicateInstance): Bool
  axiom { forall a: PredicateInstance :: {nestedPredicates(a, a)} !nestedPredicates(a, a) }
  axiom {
    forall a: PredicateInstance, b: PredicateInstance, c: PredicateInstance ::
      {nestedPredicates(a, b), nestedPredicates(b, c)}
      nestedPredicates(a, b) && nestedPredicates(b, c) ==> nestedPredicates(a, c)
  }
})"},
    {"decreases/predicate_instance.vpr", "PredicateInstancesWellFoundedOrder", R"(import "declaration.vpr"
import "predicate_instance_nested.vpr"
domain PredicateInstancesWellFoundedOrder {
  axiom {
    forall a: PredicateInstance, b: PredicateInstance :: {decreasing(a, b)} decreasing(a, b) == nestedPredicates(a, b)
  }
  axiom { forall a: PredicateInstance :: {bounded(a)} bounded(a) }
})"},
    {"decreases/all.vpr", "", R"(import "int.vpr" import "bool.vpr" import "ref.vpr" import "perm.vpr"
import "seq.vpr" import "set.vpr" import "multiset.vpr" import "predicate_instance.vpr")"},
    {"adt/contains.vpr", "ContainsDomain", R"(
domain ContainsDomain[A, B] {
  function contains(part: A, whole: B): Bool
}
domain Contains#Chains[A, B, C] {
  axiom {
    forall a: A, b: B, c: C :: {contains(a, b), contains(b, c)} contains(a, b) && contains(b, c) ==> contains(a, c)
  }
})"},
    {"adt/derives.vpr", "", R"(import "contains.vpr")"},
});

}  // namespace

std::span<const LibraryFile> standard_library() { return kLibraryFiles; }

}  // namespace cairn::viper
