// What the names, inputs and moments of a formula mean: each case is one where a laxer reading has another verdict.
#include <gtest/gtest.h>

#include "harness/program.hpp"

namespace cairn::harness {
namespace {

constexpr const char* kStagedProgram = R"c(void exit(int), reach_error(void);
struct item { struct item *next, *old_next; unsigned char tag; };
struct box { struct item *items; };
struct item *cursor;
static void die(void) { exit(1); }
void dies(void) {
  die();
}
void bypass(struct item *x) {
  if (x) x->old_next = x->next, x->next = 0;
  x = x;
}
static void advance(struct item **place) { *place = (*place)->next; }
void by_address(struct item *x) {
  while (x) advance(&x);
}
void by_global(void) {
  while (cursor) cursor = cursor->next;
}
void holds(struct item *x) {
  if (!x) return;
  struct item *next = x->next;
  x->next = 0;
  holds(next);
  x->next = next;
}
void leaks(struct item *x) {
  for (struct item *next; x; x = next) next = x->next, x->next = 0;
}
void quits(struct item *x) {
  if (!x) exit(0);
  quits(x->next);
}
void small_tag(struct item *x) { if (x->tag >= 128) reach_error(); }
void wide(long n) { if (n > 5000000000L) reach_error(); }
void narrow(signed char n) { if (n > 127) reach_error(); }
void large(void) {
  unsigned char c = 200;
  c = c;
}
void boxed(struct box *b) { b = b; }
void spin(void) { for (;;) {} }
void through_pointer(void) { void (*f)(void) = spin; f(); }
)c";

constexpr const char* kStagedShapes = R"(
struct item { struct item *next; struct item *old_next; int tag; };
struct box { struct item *items; };
pred list(item *x) = x == nil || exists n, t: x |-> item{.next = n, .old_next = nil, .tag = t} * list(n);
)";

struct StagedCase {
  const char* entry;
  const char* precondition;
  const char* formula;  ///< none for unreach-call
  const char* verdict;
};

TEST(StagedProgram, ReadsCAsItIsWritten) {
  const Sandbox sandbox;
  sandbox.write("p.c", kStagedProgram);
  sandbox.write("p.sl", kStagedShapes);
  for (const auto& [entry, precondition, formula, verdict] : std::initializer_list<StagedCase>{
           {"dies", "emp", "G !in(die)", "false"},
           {"bypass", "list(x)", "G (terminated | reaches(x, @node, [next]))", "false"},
           {"by_address", "list(x)", "F visited", "true"},
           {"by_global", "list(cursor)", "F visited", "true"},
           {"holds", "list(x)", "G (holds::x == null -> visited) & G acyclic", "true"},
           {"leaks", "list(x)", "F terminated", "true"},
           {"quits", "list(x)", "F terminated", "true"},
           {"small_tag", "x |-> item{.next = nil, .old_next = nil, .tag = 200}", nullptr, "false"},
           {"wide", "n > 0", nullptr, "false"},
           {"narrow", "n > 0", nullptr, "true"},
           {"large", "emp", "F c == 200", "true"},
           {"boxed", "exists i: b |-> box{.items = i} * list(i)", "b == @node -> @old.next == b.items", "false"},
       }) {
    const Outcome outcome =
        sandbox.cairn({"analyze", "p.c", "--json", "--entry", entry, "--defs", "p.sl", "--pre", precondition,
                       formula != nullptr ? "--ltl" : "--property", formula != nullptr ? formula : "unreach-call"});
    EXPECT_EQ(outcome.verdicts(), verdict) << entry << outcome.out;
  }
  EXPECT_EQ(sandbox.cairn({"analyze", "p.c", "--entry", "spin", "--driver", "through_pointer", "--ltl", "F terminated"})
                .status,
            3);
}

TEST(StagedProgram, ReadsJavaAsItIsWritten) {
  const Sandbox sandbox;
  sandbox.write("Node.java", R"(class Node {
    Node next;
    int data;
    boolean flag;
    static void reads(Node x) { if (x != null && x.data > 0) x.next.next = null; }
    static void flags(Node x) { if (x != null && x.flag != x.flag == true) x.next.next = null; }
    static void scopes() {
      { int a = 0; int t = 2; a = t; }
      { int t = 1; int k = t; k = t; }
    }
    static void use(int v) {}
    static void use(Node v) {}
    static void overloads() { use(1); use(null); }
  })");
  sandbox.write(
      "p.sl",
      "struct Node { struct Node *next; };\npred list(Node *x) = x == nil || exists n: x |-> Node{n} * list(n);");
  ASSERT_EQ(sandbox.run({"javac", "-g", "Node.java"}).status, 0);
  EXPECT_EQ(sandbox.cairn({"analyze", "Node.class", "--entry", "reads", "--defs", "p.sl", "--pre", "list(x)"}).status,
            1);
  EXPECT_EQ(sandbox.cairn({"analyze", "Node.class", "--entry", "flags", "--defs", "p.sl", "--pre", "list(x)"}).status,
            0);
  EXPECT_EQ(sandbox.cairn({"analyze", "Node.class", "--entry", "scopes", "--ltl", "F (k == 1 & t == 1)"}).status, 0);
  EXPECT_EQ(sandbox.cairn({"analyze", "Node.class", "--entry", "overloads", "--ltl", "F use::v == 1"}).status, 2);
}

}  // namespace
}  // namespace cairn::harness
