// Whatever is written must be read back with the same meaning.
#include <gtest/gtest.h>

#include "formats/definition_file.hpp"
#include "formats/heap_file.hpp"
#include "formats/sl.hpp"
#include "harness/generator.hpp"
#include "harness/naive_unfolding.hpp"
#include "harness/text.hpp"
#include "logic/notation.hpp"
#include "match/matcher.hpp"

namespace cairn::harness {
namespace {

/// What does not depend on names, on the order of atoms, or on nameless variables.
std::string meaning_of(const Formula& unfolding) {
  const Facts facts(unfolding);
  if (!facts.satisfiable()) return "contradictory";
  std::string text = std::to_string(unfolding.cells.size());
  for (Var a = 0; a <= unfolding.free_count; ++a) {
    if (!unfolding.is_pointer(a)) continue;
    text += facts.allocated(a) ? " allocated:" : " free:";
    for (Var b = 0; b <= unfolding.free_count; ++b) {
      if (!unfolding.is_pointer(b)) continue;
      text += facts.equal(a, b) ? '=' : facts.distinct(a, b) ? '!' : '?';
      text += facts.reaches(a, b) ? '>' : '.';
    }
  }
  return text + (facts.acyclic() ? " acyclic" : "") + (facts.established() ? " established" : "");
}

bool matches(const Definitions& definitions, const Heap& heap) {
  const Formula formula = definitions.call_of({0});
  std::vector<Value> stack(heap.stack.size());
  std::ranges::transform(heap.stack, stack.begin(), &StackVariable::value);
  Budget budget;
  return match::Matcher(definitions, formula, budget)
      .match(match::StoredHeapView(heap), stack, match::Extent::whole, budget)
      .holds;
}

void round_trip(Format format, Shape shape, uint32_t usual_seeds) {
  for (uint32_t seed = 0; seed < seed_count(usual_seeds); ++seed) {
    Generator random(seed, shape);
    const Definitions before = random.definitions();
    const std::string text = write({before, {0}}, format);
    SCOPED_TRACE(show(before) + text);
    ASSERT_EQ(format_of(Source("no-extension", text)), format);
    const Definitions after = parse(text).definitions;
    ASSERT_EQ(after.predicate_names(), before.predicate_names());
    const std::vector<NaiveUnfolding> expected = all_unfoldings(before, before.call_of({0}), 3);
    const std::vector<NaiveUnfolding> actual = all_unfoldings(after, after.call_of({0}), 3);
    ASSERT_EQ(actual.size(), expected.size());
    for (size_t i = 0; i < actual.size(); ++i)
      ASSERT_EQ(meaning_of(actual[i].formula), meaning_of(expected[i].formula));
    if (expected.empty()) continue;
    const Facts facts(expected[random.below(expected.size())].formula);
    if (!facts.satisfiable()) continue;
    Heap heap = facts.model(before);
    for (Var free = 1; free <= heap.stack.size(); ++free) {
      if (!facts.formula().is_pointer(free)) heap.stack[free - 1].value = random.value(heap, Sort::integer);
    }
    if (random.chance(50)) random.mutate(before, heap);
    const bool verdict = matches(before, heap);
    // SMT-LIB has no tuples, and no two fields of the same name.
    if (format == Format::smt2) heap.types = cell_types(after);
    ASSERT_EQ(matches(after, heap), verdict) << write_json_heap(heap);
  }
}

TEST(RoundTrip, Cyclist) { round_trip(Format::defs, {}, 60); }

TEST(RoundTrip, Harrsh) { round_trip(Format::sid, {}, 60); }

TEST(RoundTrip, Smtlib) {
  round_trip(Format::smt2, {}, 50);
  round_trip(Format::smt2, {.integers = true, .consuming = true}, 25);
}

TEST(RoundTrip, Sl) {
  round_trip(Format::sl, {}, 40);
  round_trip(Format::sl, {.single_fields = true, .field_addresses = true}, 60);
  round_trip(Format::sl, {.single_fields = true, .integers = true, .consuming = true}, 25);
}

TEST(RoundTrip, TheLibraryIsWrittenTheSameWayTwice) {
  ASSERT_FALSE(library_names().empty());
  for (const std::string& name : library_names()) {
    const Document document = parse("import <" + name + ">;");
    for (const Format format : {Format::sl, Format::smt2}) {
      const std::string once = write(parse(write(document, format)), format);
      EXPECT_EQ(write(parse(once), format), once);
    }
  }
}

TEST(RoundTrip, QueriesSurviveEachFormatThatHasThem) {
  const Document document = parse("pred p(x, y) = x |-> (y);\nprove p(x1, x2) * x1 != x2 |- exists z: x1 |-> (z);");
  for (const Format format : {Format::sl, Format::smt2, Format::hrs}) {
    const Document copy = parse(write(document, format));
    ASSERT_EQ(copy.queries.size(), 1U);
    const Query& query = copy.queries[0];
    EXPECT_EQ(query.kind, Query::Kind::entailment);
    EXPECT_EQ(to_text(copy.definitions, query.left), "x1 != x2 * p(x1, x2)");
    EXPECT_EQ(meaning_of(query.right), meaning_of(document.queries[0].right));
  }
}

TEST(RoundTrip, NamesThatAnotherFormatReservesAreChanged) {
  const std::string defs =
      "exists { int->struct' * exists(struct', and) => exists(int, and) | emp => exists(a, b) } ;"
      "pto { exists(let, NULL) => pto(let, NULL) }";
  for (const Format format : {Format::sl, Format::smt2, Format::defs, Format::sid}) {
    const Document copy = parse(write(parse(defs), format));
    EXPECT_TRUE(copy.undefined_calls.empty());
    EXPECT_EQ(all_unfoldings(copy.definitions, copy.definitions.call_of({1}), 4).size(), 3U);
  }
}

TEST(RoundTrip, JsonHeaps) {
  for (uint32_t seed = 0; seed < seed_count(100); ++seed) {
    const bool typed = seed % 4 != 0;
    Generator random(seed, {.single_fields = typed, .field_addresses = typed, .integers = typed});
    Heap before = random.heap(random.definitions(), 5);
    before.stack.push_back({"x", random.value(before, Sort::pointer)});
    const std::string text = write_json_heap(before);
    const Heap after = parse_heap(text);
    ASSERT_EQ(after.cell_count(), before.cell_count()) << text;
    ASSERT_EQ(after.describe(after.stack[0].value), before.describe(before.stack[0].value)) << text;
    for (uint32_t location = 0; location < after.location_count(); ++location) {
      if (!after.allocated(location)) continue;
      const uint32_t original = std::stoul(std::string(after.name_of(location).substr(1)));
      ASSERT_EQ(after.types[after.type_of(location)], before.types[before.type_of(original)]) << text;
      for (size_t field = 0; field < after.fields(location).size(); ++field) {
        ASSERT_EQ(after.describe(after.fields(location)[field]), before.describe(before.fields(original)[field]));
      }
    }
  }
}

std::string refusal(const std::string& text, Format format) {
  const Document document = parse(text);
  try {
    return "written: " + write(document, format);
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(Conversion, RefusesToLoseMeaning) {
  const std::string structs = "struct a { a *left; a *right; }; struct b { b *next; b *prev; };";
  for (const Format format : {Format::defs, Format::sid}) {
    EXPECT_CONTAINS(refusal("pred p(int n) = n > 0;", format), "'p' uses integers");
    EXPECT_CONTAINS(refusal(structs + "pred p(x, y) = x |-> a{} * y |-> b{};", format), "could not tell from struct a");
    EXPECT_CONTAINS(refusal("pred p(x) = x |-> ();", format), "a cell without fields");
  }
  for (const Format format : {Format::defs, Format::sid, Format::smt2}) {
    EXPECT_CONTAINS(refusal(structs + "pred p(x) = x->left |-> nil;", format), "owns single fields");
    EXPECT_CONTAINS(refusal(structs + "pred p(x, y) = y == &x->right;", format), "takes the address of a field");
  }
  EXPECT_CONTAINS(refusal("frame emp |- emp;", Format::smt2), "cannot ask for a frame");
  EXPECT_CONTAINS(refusal("pred p() = emp;", Format::hrs), "exactly one query");
  EXPECT_CONTAINS(refusal("pred p() = q();", Format::sl), "'q' is not defined");
  EXPECT_CONTAINS(refusal("(assert (wand emp emp)) (check-sat)", Format::sl), "the magic wand");
}

}  // namespace
}  // namespace cairn::harness
