// The readers of Cyclist's, Harrsh's and SL-COMP's files.
#include <gtest/gtest.h>

#include "formats/definition_file.hpp"
#include "harness/text.hpp"
#include "logic/notation.hpp"

namespace cairn::harness {
namespace {

/// The rules of the first predicate.
std::string rules_of(const std::string& text) {
  const Document document = parse(text);
  std::vector<std::string> rules;
  for (const Formula& rule : document.definitions.predicates[document.first_predicate].rules)
    rules.push_back(to_text(document.definitions, rule));
  return join(rules, " || ");
}

std::string free_names(const std::string& definitions, const std::string& formula) {
  DefinitionFile file(Source("test", definitions));
  std::string names;
  const Formula read = file.read_formula(formula);
  for (const Variable& variable : read.free_variables()) names += variable.name + " ";
  return names;
}

constexpr const char* kHeap = "(declare-sort L 0) (declare-heap (L L))\n";

TEST(CyclistReader, PrimedAndOlderExistentials) {
  EXPECT_EQ(rules_of("p { x->y' * p(y') => p(x) }"), "exists y: x |-> (y) * p(y)");
  EXPECT_EQ(rules_of("p { x->y * p_1(y) => p(x) }"), "exists y: x |-> (y) * p(y)");
}

TEST(CyclistReader, ADefinedNameIsNoTag) {
  EXPECT_EQ(rules_of("p { p_1(x) => p(x) } ; p_1 { emp => p_1(x) }"), "p_1(x)");
}

TEST(CyclistReader, HeadsMayRepeatVariablesAndNameNil) {
  EXPECT_EQ(rules_of("p { x->y => p(x, y) | emp => p(a, a) | emp => p(nil, b) }"), "x |-> (y) || y == x || x == nil");
}

TEST(CyclistReader, UnprimedVariablesOfAFormulaAreFree) {
  EXPECT_EQ(free_names("p { emp => p(x) }", "a->b' * p(c)"), "a c ");
}

TEST(CyclistReader, Errors) {
  EXPECT_CONTAINS(definition_error("p {\n emp => q(x) }"), "2:9: a rule of 'p' must end in 'p(...)'");
  EXPECT_CONTAINS(definition_error("p { emp => p(x) | emp => p() }"), "1:26: the first rule gives 'p' 1 parameter");
  EXPECT_CONTAINS(definition_error("list { lst(x) => list(x) }"), "1:8: the predicate 'lst' is not defined; did");
  EXPECT_CONTAINS(definition_error("p { emp => p(x)"), "1:16: expected '|' or '}', but the input ends");
}

TEST(HarrshReader, ArityIsTheHighestParameterOfAnyRule) {
  const std::string text = "p <= emp : {x1 = null} ; p <= x1 -> (y, x3)";
  EXPECT_EQ(parse(text).definitions.predicates[{0}].parameters.size(), 3U);
  EXPECT_EQ(rules_of(text), "x1 == nil || exists y: x1 |-> (y, x3)");
}

TEST(HarrshReader, OtherVariablesOfAQueryAreExistential) {
  const Document document = parse("query { x1 -> y |= p(x2) } sid { p <= x1 -> y } info { status = false; é }");
  ASSERT_EQ(document.queries.size(), 1U);
  EXPECT_EQ(to_text(document.definitions, document.queries[0].left), "exists y: x1 |-> (y)");
  EXPECT_EQ(document.queries[0].left.free_count, 2U);
  EXPECT_EQ(free_names("p <= x1 -> y", "p(y) * p(x2)"), "x2 ");
}

TEST(HarrshReader, Errors) {
  EXPECT_CONTAINS(definition_error("p <= x1 = x2"), "1:9: expected '->' or '(' (comparisons follow the body");
  EXPECT_CONTAINS(definition_error("p <= x1 -> y ;\np <= p(y, y)"), "2:6: 'p' takes 1 argument, but gets 2");
  EXPECT_CONTAINS(definition_error("p <= x99999999999 -> y"), "1:6: this names a parameter beyond the limit");
}

TEST(SmtlibReader, BodiesBecomeRules) {
  EXPECT_EQ(rules_of(std::string(kHeap) + R"((define-fun-rec p ((x L) (n Int)) Bool
      (let ((end (= x (as nil L))))
        (ite end (and (= n 0) (_ emp L L)) (exists ((y L)) (sep (pto x y) (p y (- n 1))))))))"),
            "x == nil && n == 0 || exists cell *y: x != nil * x |-> cell{.value = y} * p(y, n - 1)");
}

TEST(SmtlibReader, APureFormulaHoldsOnAnyHeap) {
  EXPECT_EQ(rules_of(std::string(kHeap) + "(define-fun-rec p ((x L)) Bool (= x (as nil L)))"), "x == nil * any_heap()");
}

TEST(SmtlibReader, Errors) {
  const auto error_in = [](const std::string& text) { return definition_error(kHeap + text); };
  EXPECT_CONTAINS(error_in("(declare-const head L) (assert (pto haed head))"), "2:37: 'haed' is not declared; did");
  EXPECT_CONTAINS(error_in("(declare-const x L) (assert (= x 1))"), "2:34: this has the sort Int, but L is needed");
  EXPECT_CONTAINS(error_in("(asert true)"), "2:2: there is no command 'asert'; did you mean 'assert'?");
  EXPECT_CONTAINS(error_in("(assert (and true"), "2:9: this '(' is never closed");
  EXPECT_CONTAINS(error_in("(pop 1)"), "2:1: cannot pop 1 level");
  EXPECT_CONTAINS(error_in(std::string(600, '(')), "nested deeper than the limit");
}

/// The same file as an editor on Windows might save it.
std::string as_saved_elsewhere(const std::string& text, const std::string& comment) {
  std::string result = "\xEF\xBB\xBF" + comment + " Größe → 链表\r\n";
  for (const char c : text) result += c == '\n' ? "\r\n" : c == ' ' ? "\t" : std::string(1, c);
  return result;
}

TEST(AllReaders, ByteOrderMarksLineEndsTabsAndCommentsChangeNothing) {
  const Document document = parse("pred p(x) = x == nil || exists y: x |-> (y) * p(y); prove p(a) |- p(a);");
  for (const auto& [format, comment] : std::initializer_list<std::pair<Format, const char*>>{
           {Format::sl, "//"}, {Format::smt2, ";"}, {Format::defs, "#"}, {Format::sid, "#"}, {Format::hrs, "#"}}) {
    const std::string text = write(document, format);
    EXPECT_EQ(write(parse(as_saved_elsewhere(text, comment)), Format::sl), write(parse(text), Format::sl));
  }
}

TEST(AllReaders, TheExtensionCountsInEitherCaseWhenTheTextDoesNotTell) {
  EXPECT_EQ(format_of(Source("A.DEFS", "p")), Format::defs);
  EXPECT_EQ(format_of(Source("a.Smt2", "")), Format::smt2);
  EXPECT_EQ(format_of(Source("a.sid", "p { emp => p() }")), Format::defs);
  EXPECT_EQ(format_of(Source("a", "query { emp => query() }")), Format::defs);
}

TEST(AllReaders, AnErrorShowsItsLineWithACaret) {
  try {
    parse("\xEF\xBB\xBF// é\r\npred\tp() = /* é */ other;", "a.sl");
    FAIL();
  } catch (const InputError& error) {
    EXPECT_EQ(render(error.diagnostic()),
              "a.sl:2:20: error: 'other' is neither a parameter nor declared by 'exists'\n"
              "  pred p() = /* é */ other;\n"
              "                     ^~~~~\n");
  }
  EXPECT_CONTAINS(definition_error(std::string("p\0r\0", 4)), "binary or UTF-16");
}

}  // namespace
}  // namespace cairn::harness
