#include "formats/sl.hpp"

#include <gtest/gtest.h>

#include "formats/memory_predicates.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"
#include "logic/notation.hpp"

namespace cairn::harness {
namespace {

constexpr const char* kStructs =
    "struct node { struct node *next; int data; }; struct box { node *owner; struct node inner; };\n";

/// The formula, as Cairn writes it after reading it.
std::string reread(const std::string& formula) {
  Document document = parse(std::string(kStructs) + "pred p(x, int n) = emp;");
  return to_text(document.definitions, read_sl_formula(Source("formula", formula), document));
}

/// The error in a second line of text, after the structs.
std::string error_in(const std::string& text) { return definition_error(kStructs + text); }

TEST(SlReader, Records) {
  EXPECT_EQ(reread("x |-> node{y, 3}"), "x |-> node{.next = y, .data = 3}");
  EXPECT_EQ(reread("x |-> node{.data = k + 1, .next = NULL,}"), "x |-> node{.next = nil, .data = k + 1}");
  EXPECT_EQ(reread("x |-> node{_, _}"), "x |-> node{}");
  EXPECT_EQ(reread("x |-> box{.inner.data = 0x10}"), "x |-> box{.inner.data = 16}");
  EXPECT_EQ(reread("x |-> (y)"), "x |-> (y)");
}

TEST(SlReader, FieldsAndTheirAddresses) {
  EXPECT_EQ(reread("x->next |-> y * x->data |-> 2 * k"), "x->next |-> y * x->data |-> (2 * k)");
  EXPECT_EQ(reread("y == &x->inner"), "y == &x->inner.next");
  EXPECT_EQ(reread("p(&x->data, 0)"), "p(&x->data, 0)");
  EXPECT_EQ(reread("x->node::data |-> _"), "x->data |-> _");
}

TEST(SlReader, StarJoinsAtomsOrMultiplies) {
  EXPECT_EQ(reread("a == 2 * b * p(x, a)"), "p(x, a) && a == (2 * b)");
  EXPECT_EQ(reread("a < b * b < 3"), "a < b && b <= 2");
  EXPECT_EQ(reread("a == 2 * (b + 1)"), "a == (2 * b) + 2");
  EXPECT_EQ(reread("x == y * (x |-> (y))"), "x == y * x |-> (y)");
  EXPECT_CONTAINS(error_in("sat a == b * 2 * c < 4;"), "join the two with '&&'");
  EXPECT_CONTAINS(error_in("sat a * b == 4;"), "must be linear");
}

TEST(SlReader, BracketsGroupAtomsAndEndTheReachOfExists) {
  EXPECT_EQ(reread("(x != nil) * (exists y: x |-> (y)) * y |-> (nil)"),
            "exists y1: x != nil * x |-> (y1) * y |-> (nil)");
  EXPECT_EQ(reread("x != nil * exists y: x |-> (y)"), "exists y: x != nil * x |-> (y)");
  EXPECT_EQ(reread("((a + 1) <= 3)"), "a <= 2");
  EXPECT_CONTAINS(error_in("pred q(x) = (x == nil || x != nil);"), "2:23: '||' cannot stand in brackets");
  EXPECT_CONTAINS(error_in("sat " + std::string(600, '(') + "emp" + std::string(600, ')') + ";"), "nested deeper");
}

TEST(SlReader, TypesOfC) {
  const Definitions definitions =
      parse(
          "struct s { const char *name; unsigned long size, *sizes; struct s **back; uint8_t flags; };"
          "pred p(const struct s *x, size_t n, long) = emp; pred q(void) = emp;")
          .definitions;
  EXPECT_CONTAINS(show(definitions), "void *name;\n  int size;\n  void *sizes;\n  void *back;\n  int flags;");
  EXPECT_CONTAINS(show(definitions), "pred p(s *x, int n, long)");
  EXPECT_CONTAINS(show(definitions), "pred q()");
}

TEST(SlReader, NamesMayBeUsedBeforeTheyAreDeclared) {
  EXPECT_EQ(definition_error("pred a(x) = b(x); pred b(cell *x) = x |-> cell{}; struct cell { cell *next; };"),
            "no error");
}

TEST(SlReader, Queries) {
  const Document document = parse(R"(sat "one": x == y || x != y; prove emp |- emp; frame x |-> (y) |= emp;)");
  ASSERT_EQ(document.queries.size(), 3U);
  EXPECT_EQ(document.queries[0].name, "one");
  EXPECT_EQ(document.definitions.predicates[document.queries[0].left.calls.at(0).predicate].rules.size(), 2U);
  EXPECT_EQ(document.queries[1].kind, Query::Kind::entailment);
  EXPECT_EQ(document.queries[2].kind, Query::Kind::frame);
  EXPECT_EQ(document.queries[2].right.free_count, 2U);
}

TEST(SlReader, ErrorsHavePositionsAndSuggestions) {
  for (const auto& [text, expected] : std::initializer_list<std::pair<const char*, const char*>>{
           {"pred list(x) = lsit(x);", "2:16: the predicate 'lsit' is not defined; did you mean 'list'?"},
           {"pred p(x) = p(x, x);", "2:13: 'p' takes 1 argument, but gets 2 here"},
           {"pred p(head) = haed == nil;", "2:16: 'haed' is neither a parameter nor declared by 'exists'; did you"},
           {"pred p(nod *x) = emp;", "2:8: there is no struct 'nod'; did you mean 'node'?"},
           {"pred p(x) = x |-> node{.nxt = x};", "2:25: struct node has no field 'nxt'; did you mean 'next'?"},
           {"pred p(x) = x |-> node{x};", "2:19: struct node has 2 fields"},
           {"pred p(x) = x |-> node{x, x};", "2:27: this is a pointer, but an integer is needed here"},
           {"pred p(box *x) = x |-> node{};", "2:24: 'x' is declared to point to a struct box"},
           {"pred p(x) = x |-> (x, x);", "2:19: a tuple of this length cannot be told from struct node"},
           {"pred p(x) = x == 0;", "2:18: the null pointer is written 'nil' or 'NULL'"},
           {"pred p(node x) = emp;", "2:13: expected '*'"},
           {"pred p(x) = true;", "2:13: a formula describes all of its heap"},
           {"pred p(x, x) = emp;", "2:11: 'x' is declared twice"},
           {"pred p(x) = exists x: emp;", "2:20: 'x' is declared twice"},
           {"pred p() = emp; pred p() = emp;", "2:22: the predicate 'p' is defined twice"},
           {"pred emp() = emp;", "2:6: 'emp' cannot be the name of a predicate"},
           {"pred p() = emp", "2:15: expected '*', '||' or ';', but the input ends"},
           {"prde p() = emp;", "did you mean 'pred'?"},
           {"struct s { s inner; };", "2:14: only a struct that is defined earlier can be embedded"},
           {"sat n == 010;", "2:10: a leading 0 would mean octal"},
           {"sat n == 99999999999999999999;", "2:10: this number does not fit in 64 bits"},
           {"sat n == 9223372036854775807 + 1;", "does not fit in 64 bits"},
           {"/* open", "2:1: this comment is never closed"},
           {"/* é */ sat x \xE2\x89\xA0 y;", "2:15: this character is not printable ASCII"},
           {"import <list>;", "2:9: the library has no 'list'"}}) {
    EXPECT_CONTAINS(error_in(text), expected);
  }
  EXPECT_CONTAINS(definition_error("version 2;"), "1:9: this Cairn reads version 1");
}

TEST(SlReader, ImportsAreRelativeToTheFileAndMayBeCyclic) {
  const Sandbox sandbox;
  sandbox.write("project/main.sl", R"(import "parts/a.sl"; import <lists>; pred top(x) = a(x); sat top(x);)");
  sandbox.write("project/parts/a.sl", R"(import "../main.sl"; import <lists>; pred a(x) = sll(x); sat false;)");
  EXPECT_EQ(sandbox.cairn({"solve", "project/main.sl", "--json"}).verdicts(), "sat");
  EXPECT_EQ(sandbox.cairn({"check", "project/main.sl", "--json"}).json("/predicates/0/name"), "top");

  sandbox.write("project/parts/a.sl", "\npred a(x) = ;");
  const Outcome faulty = sandbox.cairn({"solve", "project/main.sl", "--json"});
  EXPECT_CONTAINS(faulty.json("/errors/0/file"), "parts/a.sl");
  EXPECT_EQ(faulty.json("/errors/0/line"), "2");
  EXPECT_CONTAINS(sandbox.cairn({"check", "-"}, R"(import "none.sl";)").err, "-:1:8: error: cannot read the file");
}

TEST(SlLibrary, EachPredicateOfMemoryMeansWhatItsNameSays) {
  const ProgramDefinitions file = read_sl_for_program({Source("input.sl", "import <memory>;")}, {});
  ASSERT_GT(file.document.definitions.predicates.size(), 20U);
  for (const Predicate& predicate : file.document.definitions.predicates) {
    SCOPED_TRACE(predicate.name);
    const PredicateMeaning meaning = meaning_of_predicate(file, predicate.name);
    EXPECT_NE(meaning.kind, PredicateMeaning::Kind::rules);
    EXPECT_EQ(meaning.is_optional, contains(predicate.name, "optional_"));
    EXPECT_EQ(meaning.is_borrowed, contains(predicate.name, "borrowed_"));
    EXPECT_EQ(meaning.is_shared, contains(predicate.name, "const_"));
  }
}

TEST(SlLibrary, EveryPredicateIsRobustAndUsesAllItsRules) {
  std::string imports;
  // The predicates of <memory> stand for bytes, and leave the fields of their blocks open.
  for (const std::string& name : library_names()) imports += name != "memory" ? "import <" + name + ">;" : "";
  const Outcome table = Sandbox().cairn({"check", "-", "--json"}, imports);
  const size_t predicates = parse(imports).definitions.predicates.size();
  ASSERT_GT(predicates, 10U);
  for (size_t i = 0; i < predicates; ++i) {
    const std::string row = "/predicates/" + std::to_string(i);
    SCOPED_TRACE(table.json(row + "/name"));
    EXPECT_EQ(table.json(row + "/established"), "always");
    EXPECT_EQ(table.json(row + "/garbage-free"), "always");
    EXPECT_EQ(table.json(row + "/unused_rules"), "[]");
  }
}

}  // namespace
}  // namespace cairn::harness
