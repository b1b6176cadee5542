// The C++ API, through the shared library.
#include <gtest/gtest.h>

#include <cmath>
#include <sstream>
#include <thread>

#include "cairn/cairn.hpp"
#include "harness/families.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::api {
namespace {

using harness::Sandbox;
using harness::source_path;

Definitions lists() { return Definitions::from_text("import <lists>;"); }

/// `file:line:column id` of the one error.
std::string place_of_error(const Answer& answer) {
  const Diagnostic* error = answer.diagnostic(0);
  if (answer.verdict() != Verdict::error || error == nullptr || !error->is_error || answer.diagnostic(1) != nullptr)
    return "no single error";
  return error->file + ":" + std::to_string(error->line) + ":" + std::to_string(error->column) + " " + error->id;
}

void expect_countermodel(const Definitions& definitions, const char* left, const char* right) {
  const Answer answer = definitions.entails(left, right);
  ASSERT_EQ(answer.verdict(), Verdict::no) << left << " |- " << right << ": " << answer.reason();
  EXPECT_FALSE(answer.proof_checked());
  EXPECT_EQ(definitions.match(answer.heap(), left).verdict(), Verdict::yes) << answer.heap();
  EXPECT_EQ(definitions.match(answer.heap(), right).verdict(), Verdict::no) << answer.heap();
}

void expect_proof(const Definitions& definitions, const char* left, const char* right) {
  const Answer answer = definitions.entails(left, right);
  EXPECT_EQ(answer.verdict(), Verdict::yes) << left << " |- " << right << ": " << answer.reason();
  EXPECT_TRUE(answer.proof_checked()) << left << " |- " << right;
  EXPECT_EQ(answer.heap(), "");
}

TEST(Library, DecidesEntailmentsWithEvidence) {
  const Definitions definitions = lists();
  expect_proof(definitions, "lseg(x, y) * lseg(y, nil)", "lseg(x, nil)");
  expect_proof(definitions, "nested_lseg(x, y) * nested_list(y)", "nested_list(x)");
  expect_proof(definitions, "lseg_length(x, y, n) * lseg_length(y, z, m)", "lseg_length(x, z, n + m)");
  expect_countermodel(definitions, "lseg(x, y) * lseg(y, z)", "lseg(x, z)");
  expect_countermodel(definitions, "sll(x)", "sll(y)");
  expect_countermodel(definitions, "lseg_length(x, y, n)", "lseg_length(x, y, n) && n < 3");
}

TEST(Library, GivesTheSidesOfAnEntailmentTheSameVariables) {
  expect_proof(lists(), "n == m", "n <= m");
  expect_proof(lists(), "lseg(x, y) // a comment ends with its side", "lseg(x, y)");
  const Definitions cyclist = Definitions::from_file(source_path("examples/dll.defs"));
  expect_proof(cyclist, "dll(y, x) * x->y, p", "dll(x, p)");
  expect_countermodel(cyclist, "dll(x, p)", "dll(p, x)");
  expect_countermodel(cyclist, "dll(x, p)", "dll(y, p)");
  const Definitions harrsh = Definitions::from_file(source_path("examples/tree.sid"));
  expect_proof(harrsh, "x2 -> (x1, nil) * tree(x1)", "tree(x2)");
  expect_countermodel(harrsh, "tree(x1)", "tree(x2)");
  const Definitions smtlib = Definitions::from_file(source_path("examples/lasso.smt2"));
  expect_proof(smtlib, "(sep (ls b (as nil Ref)) (ls a b))", "(ls a (as nil Ref))");
  expect_countermodel(smtlib, "(ls a b)", "(ls b a)");
  EXPECT_EQ(place_of_error(smtlib.entails("(ls a b)", "(< a 1)")), "right:1:4 typechecker.error");
}

TEST(Library, FindsModelsAndChecksProperties) {
  const Definitions queues = Definitions::from_file(source_path("examples/queue.sl"));
  const Answer model = queues.satisfiable();
  ASSERT_EQ(model.verdict(), Verdict::yes);
  EXPECT_EQ(queues.match(model.heap()).verdict(), Verdict::yes);
  EXPECT_EQ(lists().satisfiable("lseg(x, y) * lseg(x, z) * x != y * x != z").verdict(), Verdict::no);

  EXPECT_EQ(lists().check(Quantifier::every, "acyclic").verdict(), Verdict::yes);
  const Answer ring = lists().check(Quantifier::every, "acyclic", "cyclic_list(x)");
  EXPECT_EQ(ring.verdict(), Verdict::no);
  EXPECT_CONTAINS(ring.unfolding(), "x |-> sll_node");
  EXPECT_EQ(lists().match(ring.heap(), "x |-> sll_node{x}").verdict(), Verdict::yes);
  EXPECT_EQ(lists().check(Quantifier::some, "acyclic", "cyclic_list(x)").verdict(), Verdict::no);
  const Answer vacuous = lists().check(Quantifier::every, "acyclic", "cyclic_list(nil)");
  EXPECT_EQ(vacuous.verdict(), Verdict::yes);
  EXPECT_CONTAINS(vacuous.reason(), "no satisfiable unfolding");
}

TEST(Library, MatchesAndInfers) {
  const std::string heap = harness::doubly_linked_list(12, harness::HeapFormat::json);
  const Definitions written = Definitions::from_text("import <dlists>;");
  EXPECT_EQ(written.match(heap, "dll(x, nil)").verdict(), Verdict::yes);
  const Answer rest = written.match(heap, "x |-> dll_node{}");
  EXPECT_EQ(rest.verdict(), Verdict::no);
  EXPECT_CONTAINS(rest.reason(), "left over");
  EXPECT_EQ(written.match(heap, "x |-> dll_node{}", Extent::partial).verdict(), Verdict::yes);

  const Definitions learned = Definitions::infer(heap);
  ASSERT_EQ(learned.status().verdict(), Verdict::yes) << learned.status().reason();
  const std::string longer = harness::doubly_linked_list(40, harness::HeapFormat::json);
  EXPECT_EQ(learned.match(longer).verdict(), Verdict::yes);
  EXPECT_EQ(Definitions::from_text(learned.text()).match(longer).verdict(), Verdict::yes);
  EXPECT_EQ(place_of_error(Definitions::infer("{\"version\": 1,\n oops").status()), "heaps:2:2 parser.error");
}

TEST(Library, ReportsErrorsAtTheirPlaceAndPrintsNothing) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const Definitions broken = Definitions::from_text("pred p(x) =\n  x == ;", "p.sl");
  EXPECT_EQ(place_of_error(broken.status()), "p.sl:2:8 parser.error");
  EXPECT_CONTAINS(broken.status().reason(), "p.sl:2:8: error: ");
  EXPECT_EQ(place_of_error(broken.entails("emp", "emp")), "p.sl:2:8 parser.error");
  EXPECT_EQ(place_of_error(Definitions::from_file("missing.sl").status()), "missing.sl:0:0 io.error");
  EXPECT_EQ(place_of_error(Definitions::from_file("-").status()), "./-:0:0 io.error");
  EXPECT_EQ(place_of_error(Definitions::from_text("").satisfiable()), "text:0:0 usage.error");

  const Definitions definitions = lists();
  EXPECT_EQ(place_of_error(definitions.entails("sll(x) *", "emp")), "left:1:9 parser.error");
  EXPECT_EQ(place_of_error(definitions.entails("sll(x) |- sll(x)", "emp")), "left:1:8 parser.error");
  EXPECT_EQ(place_of_error(definitions.entails("emp", "\n lsit(x)")), "right:2:2 typechecker.error");
  EXPECT_EQ(place_of_error(definitions.entails("sll(x) * x == n", "n > 0")), "left:1:10 typechecker.error");
  EXPECT_EQ(place_of_error(definitions.satisfiable("")), "formula:1:1 parser.error");
  EXPECT_EQ(place_of_error(definitions.satisfiable(std::string_view("emp\0", 4))), "formula:0:0 io.error");
  EXPECT_EQ(place_of_error(definitions.check(Quantifier::some, "acyclik")), "property:1:1 parser.error");
  const std::string heap = definitions.satisfiable().heap();
  EXPECT_EQ(place_of_error(definitions.match(heap, "sll(other)")), "heap:0:0 typechecker.error");
  EXPECT_EQ(place_of_error(definitions.match(heap + "\n" + heap)), "heap:0:0 usage.error");

  const Definitions partial = Definitions::from_text("pred p(x) = emp; pred q(x) = r(x);");
  EXPECT_EQ(partial.status().verdict(), Verdict::yes);
  EXPECT_TRUE(partial.status().diagnostic(0) != nullptr && !partial.status().diagnostic(0)->is_error);
  EXPECT_EQ(partial.satisfiable().verdict(), Verdict::yes);
  EXPECT_EQ(place_of_error(partial.entails("q(x)", "p(x)")), "text:1:30 typechecker.error");
  const std::string out = testing::internal::GetCapturedStdout();
  EXPECT_EQ(out + testing::internal::GetCapturedStderr(), "");
}

TEST(Library, LeavesNoTraceOfAQuestionInTheDefinitions) {
  const Definitions definitions = lists();
  expect_proof(definitions, "x == nil || x |-> sll_node{nil}", "sll(x)");
  EXPECT_EQ(definitions.satisfiable("either(x)").verdict(), Verdict::error);
  EXPECT_CONTAINS(definitions.satisfiable("other(x)").reason(), "formula:1:1: error: the predicate 'other' is not");
  EXPECT_CONTAINS(definitions.satisfiable(" other(x, y)").reason(), "formula:1:2: error: the predicate 'other' is not");
}

TEST(Library, StopsAtEachLimit) {
  const Definitions counter = Definitions::from_text(harness::binary_counter(40, harness::Successor::recursive));
  const auto reason = [&](const Limits& limits) {
    const Answer answer = counter.satisfiable({}, limits);
    return answer.verdict() == Verdict::unknown ? answer.reason() : "not unknown";
  };
  EXPECT_EQ(reason({.steps = 1000}), "the limit of 1000 steps was reached");
  EXPECT_CONTAINS(reason({.seconds = 0.01}), "time limit");
  EXPECT_CONTAINS(reason({.megabytes = 1}), "memory limit");

  const Cancellation cancellation;
  std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    cancellation.cancel();
  });
  EXPECT_EQ(reason({.cancellation = &cancellation}), "cancelled");
  EXPECT_EQ(lists().entails("emp", "emp", {.cancellation = &cancellation}).reason(), "cancelled");
  EXPECT_EQ(Definitions::from_text("", "", {.cancellation = &cancellation}).status().reason(), "cancelled");
  EXPECT_EQ(counter.satisfiable("emp").verdict(), Verdict::yes);

  for (const Limits& bad : {Limits{.size = 0}, Limits{.seconds = -1}, Limits{.seconds = NAN}})
    EXPECT_EQ(place_of_error(counter.satisfiable({}, bad)), ":0:0 usage.error");
}

TEST(Library, NeverSaysYesToAProofThatIsNotCheckedToItsEnd) {
  const Definitions definitions = lists();
  int unknown = 0;
  for (uint64_t steps = 1;; steps += 1 + steps / 16) {
    const Answer answer = definitions.entails("lseg(x, y) * lseg(y, z) * sll(z)", "sll(x)", {.steps = steps});
    if (answer.verdict() == Verdict::unknown && ++unknown < 1000) continue;
    EXPECT_EQ(answer.verdict(), Verdict::yes);
    EXPECT_TRUE(answer.proof_checked());
    break;
  }
  EXPECT_GT(unknown, 5);
}

TEST(Library, ExportsOnlyItsInterface) {
  std::istringstream symbols(
      Sandbox().run({"nm", "--dynamic", "--defined-only", "--demangle", "--format=just-symbols", CAIRN_LIBRARY}).out);
  int exported = 0;
  for (std::string name; std::getline(symbols, name); ++exported) {
    EXPECT_TRUE(name == "CAIRN_1" || name.starts_with("cairn_") ||
                (name.starts_with("cairn::api::") && !name.starts_with("cairn::api::detail")))
        << name;
  }
  EXPECT_GT(exported, 30);
}

TEST(Library, FindsFramesAndMissingParts) {
  const Answer frame = lists().frame("sll(x) * sll(y)", "sll(x)");
  EXPECT_EQ(*frame.frame(0), "sll(y)");
  EXPECT_EQ(frame.frame(1), nullptr);
  EXPECT_TRUE(frame.proof_checked());
  EXPECT_EQ(lists().frame("sll(x)", "x |-> sll_node{}").verdict(), Verdict::no);
  const Answer abduced = lists().abduce("lseg(x, y) * sll(z)", "sll(x)");
  EXPECT_EQ(abduced.missing(), "sll(y)");
  EXPECT_EQ(*abduced.frame(0), "sll(z)");
  EXPECT_EQ(place_of_error(lists().abduce("not emp", "emp")), "left:1:1 parser.error");
}

TEST(Library, TakesBooleanFormulas) {
  EXPECT_EQ(lists().entails("lseg(x, y)", "sll(y) -* sll(x)").verdict(), Verdict::yes);
  const char* formula = "sll(x) and not emp and not x |-> sll_node{}";
  const Answer model = lists().satisfiable(formula);
  EXPECT_EQ(lists().match(model.heap(), formula).verdict(), Verdict::yes);
  EXPECT_EQ(lists().match(model.heap(), "not sll(x)").reason(), "'sll(x)' holds, but must not");
}

TEST(Library, ASessionKeepsItsAssertions) {
  const Session session;
  EXPECT_EQ(session.run("(declare-heap (Int Int)) (declare-const x Int) (assert (pto x 1))").verdict(), Verdict::yes);
  const Answer refuted = session.run("(push) (assert (pto x 2)) (check-sat) (pop)");
  EXPECT_EQ(refuted.verdict(), Verdict::no);
  EXPECT_EQ(refuted.replies(), "unsat\n");
  const Answer faulty = session.run("(assert (= x 7)) (check-sat)\n(assert y) (assert false)");
  EXPECT_EQ(place_of_error(faulty), "commands:2:9 typechecker.error");
  EXPECT_EQ(faulty.replies(), "sat\n(error \"line 2 column 9: 'y' is not declared\")\n");
  Limits limits;
  limits.steps = 50;
  const Answer cut_short = session.run("(check-sat)", limits);
  EXPECT_EQ(cut_short.verdict(), Verdict::unknown);
  EXPECT_EQ(cut_short.replies(), "unknown\n");
  EXPECT_EQ(session.run("(check-sat) (get-value (x))").replies(), "sat\n((x 7))\n");
}

}  // namespace
}  // namespace cairn::api
