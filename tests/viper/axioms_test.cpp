// Evaluates each axiom of the collections for all small collections of 0 and 1.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "viper/check/checker.hpp"
#include "viper/syntax/loader.hpp"

namespace cairn::viper {
namespace {

/// A number or a truth value is a list of one. A set or multiset is a sorted list. A map has an entry for each key.
using Concrete = std::vector<int>;
constexpr int kUndefined = -9;

class ConcreteEvaluator {
 public:
  bool holds(const Node& formula) { return number(formula) != 0; }

 private:
  static std::vector<Concrete> all_of_type(const Type& type) {
    if (type.is("Int")) return {{-1}, {0}, {1}, {2}, {3}};
    if (!type.is_collection()) return {{0}, {1}};
    std::vector<Concrete> all;
    if (type.is("Map")) {
      for (const int first : {kUndefined, 0, 1}) {
        for (const int second : {kUndefined, 0, 1}) all.push_back({first, second});
      }
      return all;
    }
    all = {{}, {0}, {1}, {0, 1}};
    if (type.is("Multiset")) all.insert(all.end(), {{0, 0}, {0, 0, 1}, {0, 1, 1}});
    if (type.is("Seq")) all.insert(all.end(), {{1, 0}, {1, 1}, {0, 1, 1}});
    return all;
  }

  bool for_all(const Node& quantifier, size_t next) {
    if (next == quantifier[0].children.size()) return holds(quantifier[2]);
    return std::ranges::all_of(all_of_type(*quantifier[0][next].type), [&](const Concrete& one) {
      variables_[&quantifier[0][next]] = one;
      return for_all(quantifier, next + 1);
    });
  }

  static int occurrences(const Concrete& list, int element) {
    return static_cast<int>(std::ranges::count(list, element));
  }
  static int at(const Concrete& list, int index) {
    return index >= 0 && std::cmp_less(index, list.size()) ? list[index] : kUndefined;
  }

  static Concrete with_counts(const std::function<int(int)>& count, const Type& type) {
    Concrete list;
    for (const int element : {0, 1})
      list.insert(list.end(), std::clamp(count(element), 0, type.is("Set") ? 1 : 99), element);
    return list;
  }

  Concrete call(const Node& node) {
    const Concrete a = value(node[0]);
    const Concrete b = node.children.size() > 1 ? value(node[1]) : Concrete();
    const auto is = [&](std::string_view name) { return node.name.ends_with(name); };
    if (is("#with")) return with_counts([&](int x) { return occurrences(a, x) + (x == b[0] ? 1 : 0); }, *node.type);
    if (is("element_witness")) return {at(a, 0)};
    if (is("index_witness") || is("key_witness")) return {static_cast<int>(std::ranges::find(a, b[0]) - a.begin())};
    if (is("excess_witness")) return {occurrences(a, 0) > occurrences(b, 0) ? 0 : 1};
    if (is("Set#difference_witness") || is("Multiset#difference_witness"))
      return {occurrences(a, 0) != occurrences(b, 0) ? 0 : 1};
    return {static_cast<int>(std::ranges::mismatch(a, b).in1 - a.begin())};
  }

  Concrete collection(const Node& node) {
    if (node.kind == Kind::literal) {
      if (node.name == "Map") return {kUndefined, kUndefined};
      return node.children.empty() ? Concrete() : value(node[0]);
    }
    Concrete a = value(node[0]);
    const Concrete b = node.children.size() > 1 ? value(node[1]) : Concrete();
    const auto counted_by = [&](const auto& rule) {
      return with_counts([&](int x) { return rule(occurrences(a, x), occurrences(b, x)); }, *node.type);
    };
    const auto cut = [&] { return a.begin() + std::clamp(b[0], 0, static_cast<int>(a.size())); };
    switch (node.kind) {
      case Kind::append: a.insert(a.end(), b.begin(), b.end()); return a;
      case Kind::take: return {a.begin(), cut()};
      case Kind::drop: return {cut(), a.end()};
      case Kind::set_union: return counted_by(std::plus());
      case Kind::difference: return counted_by(std::minus());
      case Kind::intersection: return counted_by([](int x, int y) { return std::min(x, y); });
      case Kind::map_keys: return with_counts([&](int x) { return a[x] != kUndefined ? 1 : 0; }, *node.type);
      case Kind::map_values: return counted_by(std::plus());
      case Kind::range: {
        Concrete numbers(std::max(b[0] - a[0], 0));
        std::iota(numbers.begin(), numbers.end(), a[0]);
        return numbers;
      }
      default:
        if (b[0] >= 0 && std::cmp_less(b[0], a.size())) a[b[0]] = number(node[2]);
        return a;
    }
  }

  int membership(const Node& node) {
    if (node[1].type->is("Map")) return at(value(node[1]), number(node[0])) != kUndefined ? 1 : 0;
    const int times = occurrences(value(node[1]), number(node[0]));
    return node[1].type->is("Multiset") ? times : std::min(times, 1);
  }

  bool truth(const Node& node) {
    switch (node.kind) {
      case Kind::negation: return !holds(node[0]);
      case Kind::conjunction: return holds(node[0]) && holds(node[1]);
      case Kind::disjunction: return holds(node[0]) || holds(node[1]);
      case Kind::implication: return !holds(node[0]) || holds(node[1]);
      case Kind::identical:
      case Kind::equivalence:
      case Kind::equal: return value(node[0]) == value(node[1]);
      case Kind::unequal: return value(node[0]) != value(node[1]);
      case Kind::less: return number(node[0]) < number(node[1]);
      case Kind::at_most: return number(node[0]) <= number(node[1]);
      case Kind::greater: return number(node[0]) > number(node[1]);
      case Kind::subset: return std::ranges::includes(value(node[1]), value(node[0]));
      case Kind::forall: return for_all(node, 0);
      default: ADD_FAILURE() << "no meaning for " << node.place.text; return false;
    }
  }

  int number(const Node& node) { return value(node)[0]; }

  Concrete value(const Node& node) {
    switch (node.kind) {
      case Kind::name: return variables_.at(node.variable);
      case Kind::integer: return {std::stoi(std::string(node.name))};
      case Kind::call: return call(node);
      case Kind::conditional: return value(node[holds(node[0]) ? 1 : 2]);
      case Kind::let: variables_[&node[0]] = value(node[1]); return value(node[2]);
      case Kind::add: return {number(node[0]) + number(node[1])};
      case Kind::subtract: return {number(node[0]) - number(node[1])};
      case Kind::size: return {static_cast<int>(value(node[0]).size())};
      case Kind::index: return {at(value(node[0]), number(node[1]))};
      case Kind::member_of: return {membership(node)};
      default: return node.type->is_collection() ? collection(node) : Concrete{truth(node) ? 1 : 0};
    }
  }

  std::map<const Node*, Concrete> variables_;
};

TEST(ViperAxioms, HoldOfAllSmallCollections) {
  Program program;
  Budget budget;
  load(program, {"uses.vpr", R"(
    field a: Seq[Int] field b: Multiset[Int] field c: Map[Int, Int]
    domain Wrong[E] {
      axiom { forall s: Seq[E], n: Int :: |s[..n]| == n }
      axiom { forall s: Set[E], t: Set[E] :: |s union t| == |s| + |t| }
      axiom { forall s: Multiset[E], t: Multiset[E] :: s setminus t union t == s }
      axiom { forall m: Map[E, E], k: E :: m[k] in range(m) }
    })"},
       budget);
  ASSERT_TRUE(Checker(program, budget).run().empty());
  size_t axioms = 0;
  for (const Domain& domain : program.domains) {
    for (const Node* axiom : domain.axioms) {
      EXPECT_EQ(ConcreteEvaluator().holds((*axiom)[0]), domain.name != "Wrong") << axiom->place.text;
      ++axioms;
    }
  }
  EXPECT_GT(axioms, 60U);
}

}  // namespace
}  // namespace cairn::viper
