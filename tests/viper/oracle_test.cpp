// Random methods over three references, against running them for every aliasing and every choice of branches.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <random>

#include "harness/generator.hpp"
#include "programs.hpp"

namespace cairn::viper {
namespace {

constexpr int kWhole = 4;

/// One concrete run. Amounts are in quarters. Unknown values are negative, and all different.
struct World {
  std::array<int, 3> object;  ///< of each variable
  unsigned flags = 0;
  std::array<int, 3> amount{};
  std::array<int, 3> value{};
  int unknowns = 0;
  bool impossible = false;
  bool failed = false;

  void change(int location, int quarters) {
    if (amount[location] == 0) value[location] = --unknowns;
    amount[location] += quarters;
    impossible = impossible || amount[location] > kWhole;
    failed = failed || amount[location] < 0;
  }
};

struct Action {
  std::string text;
  std::function<void(World&)> run;
};

class RandomMethods {
 public:
  explicit RandomMethods(uint32_t seed) : random_(seed) {}

  /// All statements but the last one succeed in every world.
  std::string method(int number) {
    quantified_ = below(2) == 0;
    std::vector<World> worlds;
    for (const auto& objects : {std::array{0, 0, 0}, {0, 0, 1}, {0, 1, 0}, {0, 1, 1}, {0, 1, 2}}) {
      for (unsigned flags = 0; flags < 8; ++flags) worlds.push_back({objects, flags});
    }
    std::string text = fmt::format("method m{}(x0: Ref, x1: Ref, x2: Ref, b0: Bool, b1: Bool, b2: Bool) {{\n", number);
    for (int length = 0, wanted = 4 + below(12); length <= wanted;) {
      const Action next = statement(2);
      std::vector<World> after = worlds;
      for (World& world : after) next.run(world);
      const bool fails = std::ranges::any_of(after, &World::failed);
      std::erase_if(after, std::mem_fn(&World::impossible));
      if (fails && length == wanted) return text + next.text + " // fails: \n}\n";
      if (fails || after.empty()) continue;
      worlds = std::move(after);
      text += next.text + "\n";
      ++length;
    }
    return text + "}\n";
  }

 private:
  int below(int bound) { return static_cast<int>(random_() % bound); }

  Action statement(int depth) {
    const int kind = below(depth > 0 ? 9 : 7);
    if (kind < 3) return transfer(kind < 2);
    const int x = below(3);
    const int y = below(3);
    const int number = below(2);
    if (kind == 3) {
      return {fmt::format("x{}.f := {}", x, number), [=](World& world) {
                world.failed = world.amount[world.object[x]] < kWhole;
                world.value[world.object[x]] = number;
              }};
    }
    if (kind == 4) {
      return {fmt::format("assert perm(x{0}.f) > none && perm(x{1}.f) > none ==> x{0}.f == x{1}.f || x{0}.f == {2}", x,
                          y, number),
              [=](World& world) {
                const int a = world.object[x];
                const int b = world.object[y];
                world.failed = world.amount[a] > 0 && world.amount[b] > 0 && world.value[a] != world.value[b] &&
                               world.value[a] != number;
              }};
    }
    if (kind == 5) {
      return {fmt::format("x{}.f := get(x{})", x, y), [=](World& world) {
                world.failed = world.amount[world.object[x]] < kWhole || world.amount[world.object[y]] == 0;
                world.value[world.object[x]] = world.value[world.object[y]];
              }};
    }
    if (kind == 6) {
      const int quarters = 1 + below(kWhole);
      return {fmt::format("assert perm(x{}.f) != {}/4", x, quarters),
              [=](World& world) { world.failed = world.amount[world.object[x]] == quarters; }};
    }
    const Action then = statement(depth - 1);
    const Action otherwise = statement(depth - 1);
    return {fmt::format("if (b{}) {{ {} }} else {{ {} }}", x, then.text, otherwise.text),
            [=](World& world) { (((world.flags >> x) & 1U) != 0 ? then : otherwise).run(world); }};
  }

  Action transfer(bool inhaling) {
    const int x = below(3);
    const int y = quantified_ && below(2) == 0 ? below(3) : x;
    const int quarters = std::array{1, 2, 2, 4}[below(4)];
    const int flag = below(6);
    const std::string access =
        x == y ? fmt::format("acc(x{}.f, {}/4)", x, quarters)
               : fmt::format("forall r: Ref :: r in Set(x{}, x{}) ==> acc(r.f, {}/4)", x, y, quarters);
    return {
        fmt::format("{} {}{}", inhaling ? "inhale" : "exhale", flag < 3 ? fmt::format("b{} ==> ", flag) : "", access),
        [=](World& world) {
          if (flag < 3 && ((world.flags >> flag) & 1U) == 0) return;
          world.change(world.object[x], inhaling ? quarters : -quarters);
          if (world.object[x] != world.object[y]) world.change(world.object[y], inhaling ? quarters : -quarters);
        }};
  }

  std::mt19937 random_;
  bool quantified_ = false;
};

TEST(ViperOracle, FailsExactlyWhereSomeRunFails) {
  constexpr int kMethods = 40;
  for (uint32_t seed = 0; seed < harness::seed_count(2); ++seed) {
    RandomMethods random(seed);
    std::string text = "field f: Int\nfunction get(x: Ref): Int requires acc(x.f) { x.f }\n";
    for (int number = 0; number < kMethods; ++number) text += random.method(number);
    Findings found = findings(text);
    for (std::string& finding : found) {
      if (!finding.ends_with("(limit)")) finding.resize(finding.find(' ') + 1);
    }
    const Findings expected = marked_findings(text);
    EXPECT_GT(expected.size(), 5U);
    EXPECT_LT(expected.size(), kMethods - 5U);
    ASSERT_EQ(found, expected) << "seed " << seed << "\n" << text;
  }
}

}  // namespace
}  // namespace cairn::viper
