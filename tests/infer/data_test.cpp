// What `infer` learns of integers: it must accept larger heaps of the same kind, and reject a single wrong value.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <functional>

#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

/// Of a cell of a tree: its place from the left, the number of cells below and at it, and the heights of its subtrees.
struct Position {
  int rank, size, left, right;
};
using ValueAt = std::function<int(Position)>;

class TreeText {
 public:
  /// A subtree of n cells has `split(n)` of them on its left. The cell of the rank `wrong` has a value that is off
  /// by 3.
  TreeText(const ValueAt& value, const std::function<int(int)>& split, int size, int wrong = -1)
      : value_(value), split_(split), wrong_(wrong) {
    const std::string root = add(0, size).first;
    text =
        fmt::format(
            R"({{"version": 1, "types": {{"node": ["left", "right", "value"]}}, "stack": {{"x": {}}}, "cells": [{}]}})",
            root, text.substr(1)) +
        "\n";
  }

  std::string text;

 private:
  std::pair<std::string, int> add(int first, int size) {
    if (size == 0) return {"null", 0};
    const int rank = first + split_(size);
    const auto [left, left_height] = add(first, rank - first);
    const auto [right, right_height] = add(rank + 1, first + size - rank - 1);
    text += fmt::format(R"(,{{"at": "c{}", "type": "node", "fields": [{}, {}, {}]}})", rank, left, right,
                        value_({rank, size, left_height, right_height}) + (rank == wrong_ ? 3 : 0));
    return {fmt::format("\"c{}\"", rank), 1 + std::max(left_height, right_height)};
  }

  const ValueAt& value_;
  const std::function<int(int)>& split_;
  int wrong_;
};

void expect_learned_values(const char* what, const std::function<int(int)>& split, const ValueAt& value,
                           const char* verdicts = "true false") {
  const Sandbox sandbox;
  std::string samples;
  for (const int size : {1, 2, 3, 5, 6, 9, 12, 19}) samples += TreeText(value, split, size).text;
  ASSERT_EQ(sandbox.cairn({"infer", "-", "-o", "learned.sl"}, samples).status, 0) << what;
  const std::string larger = TreeText(value, split, 27).text + TreeText(value, split, 27, 11).text;
  EXPECT_EQ(sandbox.cairn({"match", "learned.sl", "-", "--json"}, larger).verdicts(), verdicts)
      << what << sandbox.read("learned.sl");
}

TEST(Infer, LearnsOrderAndRangesOfLists) {
  const auto list = [](int /*size*/) { return 0; };
  expect_learned_values("ascending", list, [](Position at) { return at.rank / 2 * 2; });
  expect_learned_values("a flag", list, [](Position at) { return at.rank % 2; });
  expect_learned_values("nothing", list, [](Position at) { return at.rank * 37 % 101; }, "true true");
}

TEST(Infer, LearnsOrderSizesAndHeightsOfTrees) {
  const auto tree = [](int size) { return (size - size / 2 % 2) / 2; };
  expect_learned_values("search tree", tree, [](Position at) { return at.rank; });
  expect_learned_values("size", tree, [](Position at) { return at.size; });
  expect_learned_values("height", tree, [](Position at) { return std::max(at.left, at.right); });
  expect_learned_values("balance", tree, [](Position at) { return at.left - at.right; });
}

}  // namespace
}  // namespace cairn::harness
