// `cairn infer` on files of heaps.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <functional>

#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

std::string cell_name(int cell) { return cell < 0 ? "null" : fmt::format("\"c{}\"", cell); }

/// Cells of the type `node` with two fields. A negative number is nil.
std::string node_heap(const char* first, const char* second, const std::string& stack, int cells,
                      const std::function<std::pair<int, int>(int)>& fields) {
  std::string text = fmt::format(R"({{"version": 1, "types": {{"node": ["{}", "{}"]}}, "stack": {{{}}}, "cells": [)",
                                 first, second, stack);
  for (int cell = 0; cell < cells; ++cell) {
    text += fmt::format(R"({}{{"at": "c{}", "type": "node", "fields": [{}, {}]}})", cell == 0 ? "" : ",", cell,
                        cell_name(fields(cell).first), cell_name(fields(cell).second));
  }
  return text + "]}\n";
}

std::string doubly_linked(int cells, const std::string& stack, int stale = -1) {
  return node_heap("next", "prev", stack, cells, [=](int cell) {
    return std::pair(cell + 1 < cells ? cell + 1 : -1, cell == stale ? -1 : cell - 1);
  });
}

TEST(Infer, WritesWhatAPersonWould) {
  const Outcome outcome = Sandbox().cairn({"infer", "-"}, doubly_linked(12, R"("head": "c0")"));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_CONTAINS(outcome.out, R"(pred shape(node *head) =
     node_list(head, nil);

pred node_list(node *x, node *prev) =
     x == nil
  || exists next: x |-> node{.next = next, .prev = prev} * node_list(next, x);)");
  EXPECT_CONTAINS(outcome.out, "// node_list  always");
}

TEST(Infer, SnapshotsInTheMiddleOfAnUpdateLeaveThePredicateClean) {
  const Sandbox sandbox;
  std::string heaps = doubly_linked(0, R"("head": null, "cursor": null)");
  for (int cells = 1; cells < 8; ++cells) {
    heaps += doubly_linked(cells, R"("head": "c0", "cursor": null)");
    for (int cursor = 1; cursor < cells; ++cursor)
      heaps += doubly_linked(cells, R"("head": "c0", "cursor": )" + cell_name(cursor), cursor % 2 == 0 ? cursor : -1);
  }
  sandbox.write("heaps.json", heaps);
  ASSERT_EQ(sandbox.cairn({"infer", "heaps.json", "-o", "learned.sl"}).status, 0);
  EXPECT_EQ(sandbox.cairn({"match", "learned.sl", "heaps.json"}).status, 0);
  const std::string heap = doubly_linked(20, R"("head": "c0")");
  const Arguments as_list{"match", "learned.sl", "-", "--formula", "node_list(head, nil)"};
  EXPECT_EQ(sandbox.cairn(as_list, heap).status, 0) << sandbox.read("learned.sl");
  EXPECT_EQ(sandbox.cairn(as_list, doubly_linked(20, R"("head": "c0")", 6)).status, 1) << sandbox.read("learned.sl");
}

TEST(Infer, ASubstructureThatRepeatsGetsAPredicate) {
  const Outcome outcome = Sandbox().cairn({"infer", "-"}, R"(([x |-> 0x1], [
      0x1 |-> item(0x2, 0x11), 0x11 |-> edge(0x12, 0x13), 0x12 |-> point(1), 0x13 |-> point(2),
      0x2 |-> item(0x3, 0x21), 0x21 |-> edge(0x22, 0x23), 0x22 |-> point(3), 0x23 |-> point(4),
      0x3 |-> item(0x0, 0x31), 0x31 |-> edge(0x32, 0x33), 0x32 |-> point(5), 0x33 |-> point(6)]))");
  EXPECT_CONTAINS(outcome.out, "x |-> item{.f1 = f1, .f2 = f2} * item_list(f1) * edge_part(f2);");
  EXPECT_CONTAINS(outcome.out, "x |-> edge{.f1 = f1, .f2 = f2} * point_part(f1) * point_part(f2);");
}

TEST(Infer, GarbageAndDanglingPointersAreDescribed) {
  const Sandbox sandbox;
  sandbox.write("heap.mdl",
                "([x |-> 0x1], [0x1 |-> node(0x2), 0x2 |-> node(0x9), 0x3 |-> node(0x4), 0x4 |-> node(0x3)])");
  ASSERT_EQ(sandbox.cairn({"infer", "heap.mdl", "-o", "learned.sl"}).status, 0);
  EXPECT_EQ(sandbox.cairn({"match", "learned.sl", "heap.mdl"}).status, 0);
}

TEST(Infer, AGridHasNoDescription) {
  const std::string grid = node_heap("right", "down", R"("x": "c0")", 64, [](int cell) {
    return std::pair(cell % 8 < 7 ? cell + 1 : -1, cell < 56 ? cell + 8 : -1);
  });
  const Sandbox sandbox;
  const Outcome outcome = sandbox.cairn({"infer", "-", "--json", "-o", "learned.sl"}, grid);
  EXPECT_EQ(outcome.status, 3);
  EXPECT_CONTAINS(outcome.json("/reason"), "node.right and node.down");
  EXPECT_FALSE(sandbox.has("learned.sl"));
}

TEST(Infer, OnlyTheFieldInTheWayIsNamedAndCanBeIgnored) {
  const std::string list = node_heap("any", "next", R"("x": "c0")", 60, [](int cell) {
    return std::pair(cell * cell * 7 % 59, cell < 59 ? cell + 1 : -1);
  });
  const Sandbox sandbox;
  EXPECT_CONTAINS(sandbox.cairn({"infer", "-"}, list).out, "pointers in node.any cross");
  EXPECT_CONTAINS(sandbox.cairn({"infer", "-", "--ignore", "any"}, list).out,
                  "x |-> node{.next = next} * node_list(next);");
  EXPECT_CONTAINS(sandbox.cairn({"infer", "-", "--ignore", "anny"}, list).err, "did you mean 'any'?");
}

TEST(Infer, HeapsMustAgreeOnTheirTypes) {
  const Outcome outcome =
      Sandbox().cairn({"infer", "-"}, "([x |-> 0x1], [0x1 |-> node(0x0)]) ([x |-> 0x1], [0x1 |-> node(0x0, 1)])");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_CONTAINS(outcome.err, "the type 'node' has the fields f1 in one heap, and f1, f2 in another");
}

}  // namespace
}  // namespace cairn::harness
