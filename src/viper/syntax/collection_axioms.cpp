// The meaning of collections, written in Viper. Each operation is described by what its size and its elements are.
//
// `a == b` on collections is a predicate of its own, so that it can trigger extensionality. `same#(a, b)` is the
// prover's identity, and `equal#(a, b)` is `a == b` where a trigger is needed. A function that ends in `witness`
// names the index or element that an existential statement is about. Literals are built from empty and one-element
// sequences with `++`, from empty sets and multisets with `with`, and from empty maps by updates.
// tests/viper/axioms_test.cpp checks each axiom on all small collections.
#include "viper/syntax/library.hpp"

namespace cairn::viper {

namespace {

constexpr std::string_view kSequenceAxioms = R"(domain Seq#[E] {
  function Seq#index_witness(s: Seq[E], x: E): Int
  function Seq#difference_witness(s: Seq[E], t: Seq[E]): Int

  axiom { forall s: Seq[E] :: {|s|} 0 <= |s| && (|s| == 0 ==> same#(s, Seq[E]())) }
  axiom { |Seq[E]()| == 0 }
  axiom { forall x: E :: {Seq(x)} |Seq(x)| == 1 && same#(Seq(x)[0], x) }

  axiom {
    forall s: Seq[E], t: Seq[E] :: {s ++ t}
      |s ++ t| == |s| + |t| && (same#(s, Seq[E]()) ==> same#(s ++ t, t)) && (same#(t, Seq[E]()) ==> same#(s ++ t, s))
  }
  axiom {
    forall s: Seq[E], t: Seq[E], i: Int :: {(s ++ t)[i]} 0 <= i < |s| ==> same#((s ++ t)[i], s[i])
  }
  axiom {
    @weight("11") forall s: Seq[E], t: Seq[E], i: Int :: {s ++ t, s[i]} 0 <= i < |s| ==> same#((s ++ t)[i], s[i])
  }
  axiom { @weight("3") forall s: Seq[E], t: Seq[E], i: Int :: {(s ++ t)[i]}
      0 < |s| <= i < |s| + |t| ==> same#((s ++ t)[i], t[i - |s|]) }
  axiom { @weight("11") forall s: Seq[E], t: Seq[E], i: Int :: {s ++ t, t[i]}
      0 < |s| && 0 <= i < |t| ==> same#((s ++ t)[i + |s|], t[i]) }

  axiom {
    forall s: Seq[E], n: Int :: {s[..n]}
      (n <= 0 ==> same#(s[..n], Seq[E]())) && (|s| <= n ==> same#(s[..n], s)) && (0 <= n <= |s| ==> |s[..n]| == n)
  }
  axiom {
    forall s: Seq[E], n: Int, i: Int :: {s[..n][i]} {s[..n], s[i]} 0 <= i < n && i < |s| ==> same#(s[..n][i], s[i])
  }
  axiom {
    forall s: Seq[E], n: Int :: {s[n..]}
      (n <= 0 ==> same#(s[n..], s)) && (|s| <= n ==> same#(s[n..], Seq[E]())) &&
      (0 <= n <= |s| ==> |s[n..]| == |s| - n)
  }
  axiom { @weight("3") forall s: Seq[E], n: Int, i: Int :: {s[n..][i]}
      0 < n && 0 <= i < |s| - n ==> same#(s[n..][i], s[i + n]) }
  axiom { @weight("11") forall s: Seq[E], n: Int, i: Int :: {s[n..], s[i]}
      0 < n <= i < |s| ==> same#(s[n..][i - n], s[i]) }
  axiom {
    @weight("5") forall s: Seq[E], t: Seq[E], n: Int :: {(s ++ t)[..n]}
      (0 < n <= |s| ==> same#((s ++ t)[..n], s[..n])) && (|s| < n ==> same#((s ++ t)[..n], s ++ t[..n - |s|]))
  }
  axiom {
    @weight("5") forall s: Seq[E], t: Seq[E], n: Int :: {(s ++ t)[n..]}
      (0 < n < |s| ==> same#((s ++ t)[n..], s[n..] ++ t)) && (|s| <= n ==> same#((s ++ t)[n..], t[n - |s|..]))
  }

  axiom { forall s: Seq[E], i: Int, x: E :: {s[i := x]} 0 <= i < |s| ==> |s[i := x]| == |s| }
  axiom {
    forall s: Seq[E], i: Int, x: E, j: Int :: {s[i := x][j]} {s[i := x], s[j]}
      0 <= i < |s| && 0 <= j < |s| ==> same#(s[i := x][j], i == j ? x : s[j])
  }

  axiom {
    forall s: Seq[E], x: E :: {x in s}
      x in s ==> 0 <= Seq#index_witness(s, x) < |s| && same#(s[Seq#index_witness(s, x)], x)
  }
  axiom { forall s: Seq[E], x: E, i: Int :: {x in s, s[i]} 0 <= i < |s| && same#(s[i], x) ==> x in s }
  axiom { forall s: Seq[E], i: Int :: {s[i]} 0 <= i < |s| ==> s[i] in s }
  axiom { forall x: E, y: E :: {y in Seq(x)} y in Seq(x) <==> same#(x, y) }
  axiom { forall s: Seq[E], t: Seq[E], x: E :: {x in s ++ t} x in s ++ t <==> x in s || x in t }

  axiom {
    forall s: Seq[E], t: Seq[E] :: {equal#(s, t)}
      equal#(s, t) ? same#(s, t) : !same#(s, t) && (|s| != |t| ||
        let i == (Seq#difference_witness(s, t)) in 0 <= i < |s| && s[i] != t[i])
  }
}
domain Seq#Range {
  axiom { forall a: Int, b: Int :: {[a..b)} |[a..b)| == (a < b ? b - a : 0) }
  axiom { forall a: Int, b: Int, i: Int :: {[a..b)[i]} 0 <= i < b - a ==> [a..b)[i] == a + i }
  axiom { forall a: Int, b: Int, x: Int :: {x in [a..b)} x in [a..b) <==> a <= x < b }
})";

constexpr std::string_view kSetAxioms = R"(domain Set#[E] {
  function Set#with(s: Set[E], x: E): Set[E]
  function Set#element_witness(s: Set[E]): E
  function Set#excess_witness(s: Set[E], t: Set[E]): E
  function Set#difference_witness(s: Set[E], t: Set[E]): E

  axiom { forall s: Set[E] :: {|s|} 0 <= |s| && (|s| == 0 ? same#(s, Set[E]()) : Set#element_witness(s) in s) }
  axiom { |Set[E]()| == 0 }
  axiom { forall x: E :: {x in Set[E]()} !(x in Set[E]()) }

  axiom { forall s: Set[E], x: E :: {Set#with(s, x)} x in Set#with(s, x) }
  axiom {
    forall s: Set[E], x: E, y: E :: {y in Set#with(s, x)} {Set#with(s, x), y in s}
      y in Set#with(s, x) <==> same#(x, y) || y in s
  }
  axiom { forall s: Set[E], x: E :: {|Set#with(s, x)|} |Set#with(s, x)| == |s| + (x in s ? 0 : 1) }

  axiom {
    forall s: Set[E], t: Set[E], x: E :: {x in s union t} {s union t, x in s} {s union t, x in t}
      x in s union t <==> x in s || x in t
  }
  axiom {
    forall s: Set[E], t: Set[E], x: E ::
      {x in s intersection t} {s intersection t, x in s} {s intersection t, x in t}
      x in s intersection t <==> x in s && x in t
  }
  axiom {
    forall s: Set[E], t: Set[E], x: E :: {x in s setminus t} {s setminus t, x in s}
      x in s setminus t <==> x in s && !(x in t)
  }
  axiom {
    forall s: Set[E], t: Set[E] :: {|s union t|} {|s intersection t|}
      |s union t| == |s| + |t| - |s intersection t| && |s intersection t| <= |s| && |s intersection t| <= |t|
  }
  axiom {
    forall s: Set[E], t: Set[E] :: {|s setminus t|}
      |s setminus t| == |s| - |s intersection t| && |t setminus s| == |t| - |s intersection t|
  }

  axiom {
    forall s: Set[E], t: Set[E], x: E :: {s subset t, x in s} {s subset t, x in t} s subset t && x in s ==> x in t
  }
  axiom {
    forall s: Set[E], t: Set[E] :: {s subset t}
      s subset t || Set#excess_witness(s, t) in s && !(Set#excess_witness(s, t) in t)
  }
  axiom { forall s: Set[E], t: Set[E] :: {s subset t, |s|, |t|} s subset t ==> |s| < |t| || same#(s, t) }
  axiom {
    forall s: Set[E], t: Set[E] :: {equal#(s, t)}
      equal#(s, t) ? same#(s, t)
        : !same#(s, t) && Set#difference_witness(s, t) in s != Set#difference_witness(s, t) in t
  }
})";

constexpr std::string_view kMultisetAxioms = R"(domain Multiset#[E] {
  function Multiset#with(s: Multiset[E], x: E): Multiset[E]
  function Multiset#element_witness(s: Multiset[E]): E
  function Multiset#excess_witness(s: Multiset[E], t: Multiset[E]): E
  function Multiset#difference_witness(s: Multiset[E], t: Multiset[E]): E

  axiom { forall s: Multiset[E], x: E :: {x in s} 0 <= (x in s) }
  axiom { forall s: Multiset[E], x: E :: {x in s, |s|} (x in s) <= |s| }
  axiom {
    forall s: Multiset[E] :: {|s|}
      0 <= |s| && (|s| == 0 ? same#(s, Multiset[E]()) : (Multiset#element_witness(s) in s) > 0)
  }
  axiom { |Multiset[E]()| == 0 }
  axiom { forall x: E :: {x in Multiset[E]()} (x in Multiset[E]()) == 0 }

  axiom {
    forall s: Multiset[E], x: E :: {Multiset#with(s, x)}
      |Multiset#with(s, x)| == |s| + 1 && (x in Multiset#with(s, x)) == (x in s) + 1
  }
  axiom {
    forall s: Multiset[E], x: E, y: E :: {y in Multiset#with(s, x)} {Multiset#with(s, x), y in s}
      (y in Multiset#with(s, x)) == (y in s) + (same#(x, y) ? 1 : 0)
  }

  axiom {
    forall s: Multiset[E], t: Multiset[E], x: E :: {x in s union t} {s union t, x in s} {s union t, x in t}
      (x in s union t) == (x in s) + (x in t)
  }
  axiom { forall s: Multiset[E], t: Multiset[E] :: {s union t} |s union t| == |s| + |t| }
  axiom {
    forall s: Multiset[E], t: Multiset[E], x: E :: {x in s intersection t}
      (x in s intersection t) == ((x in s) < (x in t) ? (x in s) : (x in t))
  }
  axiom {
    forall s: Multiset[E], t: Multiset[E], x: E :: {x in s setminus t}
      (x in s setminus t) == ((x in s) < (x in t) ? 0 : (x in s) - (x in t))
  }
  axiom {
    forall s: Multiset[E], t: Multiset[E] :: {|s setminus t|}
      |s setminus t| == |s| - |s intersection t| && |t setminus s| == |t| - |s intersection t|
  }

  axiom {
    forall s: Multiset[E], t: Multiset[E], x: E :: {s subset t, x in s} {s subset t, x in t}
      s subset t ==> (x in s) <= (x in t)
  }
  axiom {
    forall s: Multiset[E], t: Multiset[E] :: {s subset t}
      s subset t || (Multiset#excess_witness(s, t) in s) > (Multiset#excess_witness(s, t) in t)
  }
  axiom {
    forall s: Multiset[E], t: Multiset[E] :: {equal#(s, t)}
      equal#(s, t) ? same#(s, t)
        : !same#(s, t) && (Multiset#difference_witness(s, t) in s) != (Multiset#difference_witness(s, t) in t)
  }
})";

constexpr std::string_view kMapAxioms = R"(domain Map#[K, V] {
  function Map#key_witness(m: Map[K, V], v: V): K
  function Map#difference_witness(m: Map[K, V], n: Map[K, V]): K

  axiom { same#(domain(Map[K, V]()), Set[K]()) }
  axiom { forall m: Map[K, V] :: {domain(m)} same#(domain(m), Set[K]()) ==> same#(m, Map[K, V]()) }
  axiom {
    forall m: Map[K, V], k: K, v: V :: {m[k := v]}
      same#(domain(m[k := v]), Set#with(domain(m), k)) && same#(m[k := v][k], v)
  }
  axiom {
    forall m: Map[K, V], k: K, v: V, j: K :: {m[k := v][j]} {m[k := v], m[j]}
      same#(j, k) || same#(m[k := v][j], m[j])
  }
  axiom {
    forall m: Map[K, V], v: V :: {v in range(m)}
      v in range(m) ==> Map#key_witness(m, v) in m && same#(m[Map#key_witness(m, v)], v)
  }
  axiom { forall m: Map[K, V], k: K :: {m[k]} {range(m), k in m} k in m ==> m[k] in range(m) }
  axiom {
    forall m: Map[K, V], n: Map[K, V] :: {equal#(m, n)}
      equal#(m, n) ? same#(m, n) : !same#(m, n) &&
        let k == (Map#difference_witness(m, n)) in k in m != k in n || k in m && m[k] != n[k]
  }
})";

}  // namespace

std::string_view collection_axioms(std::string_view collection) {
  if (collection == "Seq") return kSequenceAxioms;
  if (collection == "Set") return kSetAxioms;
  return collection == "Multiset" ? kMultisetAxioms : kMapAxioms;
}

}  // namespace cairn::viper
