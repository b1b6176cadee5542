// A run that remembers earlier ones must find what a run by itself does, and check no more than the edit needs.
#include "viper/memory.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "programs.hpp"

namespace cairn::viper {
namespace {

constexpr std::string_view kRemembered = R"(field f: Int
define limit 10
domain D { function size(): Int axiom { size() > 0 } }
predicate Cell(x: Ref) { acc(x.f) && x.f > 0 }
function base(): Int { 1 }
function above(): Int ensures result > 1 { base() + 1 }
function get(x: Ref): Int requires Cell(x) ensures result > 0 { unfolding Cell(x) in x.f }
function apart(x: Ref, y: Ref): Bool requires x != y { true }
predicate Pair(x: Ref, y: Ref) { acc(x.f) && acc(y.f) && apart(x, y) }
method callee(n: Int) returns (r: Int) requires n >= 0 ensures r > n decreases n { r := n + 1 }
method caller() decreases 5 { var r: Int := callee(7); assert r > 7 }
method faulty(b: Bool) {
  if (b) { var r: Int := callee(-1) }
}
method uses_above() { assert above() == 2 }
method uses_cell(x: Ref) requires Cell(x) { assert get(x) > 0 }
method uses_macro() { assert limit == 10 && size() > 0 }
method halves(x: Ref, y: Ref) requires acc(x.f, 1/2) && acc(y.f, 1/2) && x != y { fold acc(Pair(x, y), 1/2) }
)";

std::string positions_in(const Result& result) {
  std::string text;
  const auto add = [&](const Diagnostic& one) {
    text += fmt::format("{}:{}-{}:{} {}\n", one.line, one.column, one.end_line, one.end_column, one.message);
  };
  for (const MemberResult& member : result.members) {
    add(member.place);
    for (const Failure& failure : member.failures) {
      add(failure.diagnostic);
      add(failure.cause);
      for (const Branch& branch : failure.branches) add(branch.place);
    }
  }
  return text;
}

/// Returns the members that are checked after the edit.
std::string checked_after(std::string_view before, std::string_view after) {
  Memory memory;
  Budget budget;
  std::string text(kRemembered);
  EXPECT_EQ(findings_of(verify({"a.vpr", text}, {}, budget, {&memory})),
            Findings{"13: call.precondition:assertion.false"});
  text.replace(text.find(before), before.size(), after);
  const Result result = verify({"a.vpr", text}, {}, budget, {&memory});
  EXPECT_TRUE(result.input_errors.empty());
  EXPECT_EQ(positions_in(result), positions_in(verify({"a.vpr", text}, {}, budget))) << after;
  std::string names;
  for (const MemberResult& member : result.members) names += member.remembered ? "" : member.name + " ";
  return names;
}

TEST(ViperMemory, AnEditChecksWhatRestsOnIt) {
  EXPECT_EQ(checked_after("r := n + 1", "r := n"), "callee ");
  EXPECT_EQ(checked_after("ensures r > n", "ensures r >= n"), "callee caller faulty ");
  EXPECT_EQ(checked_after("{ 1 }", "{ 0 }"), "base above uses_above ");
  EXPECT_EQ(checked_after("function base", "@opaque() function base"), "base above uses_above ");
  EXPECT_EQ(checked_after("x.f > 0 }", "x.f >= 0 }"), "Cell get uses_cell ");
  EXPECT_EQ(checked_after("limit 10", "limit 11"), "uses_macro ");
  EXPECT_EQ(checked_after("get(x) > 0", "get(x) > 1"), "uses_cell ");
  EXPECT_EQ(checked_after("axiom { size() > 0 }", ""),
            "Cell base above get apart Pair callee caller faulty uses_above uses_cell uses_macro halves ");
}

TEST(ViperMemory, ABodyThatClosesACycleConcernsItsCallers) {
  EXPECT_EQ(checked_after("r := n + 1", "if (n > 5) { caller() } r := n + 1"), "callee caller ");
}

TEST(ViperMemory, APredicateThatNeedsWholeAmountsIsNotTrustedForAFraction) {
  EXPECT_EQ(checked_after("&& x != y { fold", "{ fold"), "halves ");
}

TEST(ViperMemory, ErrorsMoveWithTheirText) {
  EXPECT_EQ(checked_after("method caller", "\n\n// a comment\nmethod caller"), "");
  EXPECT_EQ(checked_after("method callee", "\n   method callee"), "");
  EXPECT_EQ(checked_after("assert above", "\n assert above"), "");
  EXPECT_EQ(checked_after("requires n >= 0", "\n requires n >= 0"), "faulty ");
}

TEST(ViperMemory, ACancelledRunLeavesNothingBehind) {
  Memory memory;
  std::atomic<bool> cancelled = false;
  Budget budget({.cancelled = &cancelled});
  verify({"a.vpr", std::string(kRemembered)}, {}, budget,
         {&memory, [&](const MemberResult& /*member*/) { cancelled = true; }});
  Budget unlimited;
  const Result result = verify({"a.vpr", std::string(kRemembered)}, {}, unlimited, {&memory});
  EXPECT_EQ(findings_of(result), Findings{"13: call.precondition:assertion.false"});
  EXPECT_EQ(std::ranges::count(result.members, true, &MemberResult::remembered), 1);
}

}  // namespace
}  // namespace cairn::viper
