// Random methods with magic wands, against concrete runs from every aliasing and every initial heap.
//
// Wands change no value, so a run that ignores them says what is true, whichever footprints a verifier picks. That is
// the oracle for soundness. Beside it runs a model of the smallest footprints, which says what should be accepted.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <random>

#include "harness/coverage.hpp"
#include "harness/generator.hpp"
#include "programs.hpp"

namespace cairn::viper {
namespace {

constexpr int kQuarters = 4;
using ByObject = std::array<int, 3>;

struct WandWorld {
  ByObject object;  ///< of each variable
  ByObject initial;
  ByObject value = initial;
  ByObject amount{kQuarters, kQuarters, kQuarters};
  std::vector<size_t> wands;
  bool lacks = false;  ///< The model has missed a permission or a proof.
  bool wrong = false;  ///< The run has met a false claim.
};

/// `x.f == number` or, with quarters, a permission to `x.f` and `y.f` that may need `guard.f == 0`.
struct WandPart {
  int x = 0;
  int y = 0;
  int quarters = 0;
  int number = 0;
  int guard = -1;

  std::string permission() const {
    if (x == y) return fmt::format("acc(x{}.f, {}/4)", x, quarters);
    return fmt::format("(forall r: Ref :: r in Set(x{}, x{}) ==> acc(r.f, {}/4))", x, y, quarters);
  }
  std::string text() const {
    if (quarters == 0) return fmt::format("x{}.f == {}", x, number);
    return guard < 0 ? permission() : fmt::format("(x{}.f == 0 ==> {})", guard, permission());
  }
  /// Calls `visit` on each object that it needs, and tells whether its fact holds.
  bool unfold(const ByObject& object, const ByObject& value, const std::function<void(int)>& visit) const {
    if (quarters == 0) return value[object[x]] == number;
    if (guard >= 0 && value[object[guard]] != 0) return true;
    visit(object[x]);
    if (object[y] != object[x]) visit(object[y]);
    return true;
  }
};
using WandSide = std::vector<WandPart>;

struct RandomWand {
  WandSide left;
  WandSide script;  ///< permissions that are exhaled
  WandSide right;

  static std::string text(const WandSide& side) {
    std::string all = "true";
    for (const WandPart& part : side) all += " && " + part.text();
    return all;
  }
  std::string text() const { return fmt::format("({} --* {})", text(left), text(right)); }

  /// What must be borrowed if the left side has these values.
  ByObject loans(WandWorld& world, ByObject value) const {
    ByObject have{};
    ByObject borrowed{};
    bool possible = true;
    for (const WandPart& part : left)
      possible = part.unfold(world.object, value, [&](int at) { have[at] += part.quarters; }) && possible;
    const ByObject given = have;
    possible = possible && std::ranges::max(have) <= kQuarters;
    for (int at = 0; at < 3; ++at) value[at] = given[at] > 0 ? value[at] : world.value[at];
    for (const WandSide* side : {&script, &right}) {
      for (const WandPart& part : *side) {
        const bool holds = part.unfold(world.object, value, [&](int at) {
          const int loan =
              possible ? std::clamp(part.quarters - have[at], 0, std::max(world.amount[at] - borrowed[at], 0)) : 0;
          borrowed[at] += loan;
          have[at] += loan - part.quarters;
          possible = possible && (loan == 0 || (value[at] == world.value[at] && given[at] + borrowed[at] <= kQuarters));
          world.lacks = world.lacks || (possible && have[at] < 0);
        });
        world.lacks = world.lacks || (possible && !holds);
      }
    }
    return borrowed;
  }

  void package(WandWorld& world) const {
    ByObject footprint{};
    for (int bits = 0; bits < 8; ++bits) {
      const ByObject needed = loans(world, {bits % 2, bits / 2 % 2, bits / 4});
      for (int at = 0; at < 3; ++at) footprint[at] = std::max(footprint[at], needed[at]);
    }
    for (int at = 0; at < 3; ++at) world.amount[at] -= footprint[at];
  }

  void apply(WandWorld& world) const {
    for (const WandPart& part : left) {
      const bool holds = part.unfold(world.object, world.value, [&](int at) { world.amount[at] -= part.quarters; });
      world.wrong = world.wrong || !holds;
    }
    world.lacks = world.lacks || std::ranges::min(world.amount) < 0;
    for (const WandPart& part : right)
      part.unfold(world.object, world.value, [&](int at) { world.amount[at] += part.quarters; });
  }
};

struct WandMethod {
  std::string text;
  int first_lack = 0;   ///< the line on which the model fails, if it does
  int first_wrong = 0;  ///< the line on which a run meets a false claim, if one does
};

class RandomWandMethods {
 public:
  explicit RandomWandMethods(uint32_t seed) : random_(seed) {}

  WandMethod method() {
    WandMethod made{"field f: Int\nmethod m(x0: Ref, x1: Ref, x2: Ref) requires " + begin() + " {\n"};
    for (int line = 3, end = 7 + below(6); line < end && made.first_wrong == 0;) {
      std::vector<WandWorld> after = worlds_;
      const std::string statement = add_statement(after);
      const bool lacks = made.first_lack == 0 && std::ranges::any_of(after, &WandWorld::lacks);
      const bool wrong = std::ranges::any_of(after, &WandWorld::wrong);
      // What follows a lack matters too: a verifier that misses it goes on to prove something false.
      if ((lacks || wrong) && below(line > 4 ? 12 : 100) != 0) continue;
      if (made.first_lack == 0 && (lacks || wrong)) made.first_lack = line;
      if (wrong) made.first_wrong = line;
      worlds_ = std::move(after);
      made.text += statement + "\n";
      ++line;
    }
    for (int i = 0; i < 4; ++i) made.text += fmt::format("refute !({})\n", description(worlds_[below(count())]));
    made.text += "}\n";
    return made;
  }

 private:
  int below(int bound) { return static_cast<int>(random_() % bound); }
  int count() const { return static_cast<int>(worlds_.size()); }

  /// Returns the precondition.
  std::string begin() {
    quantified_ = below(3) == 0;
    const bool aliased = below(2) == 0;
    worlds_.clear();
    wands_.clear();
    for (const ByObject& objects : {ByObject{0, 1, 2}, {0, 0, 0}, {0, 0, 1}, {0, 1, 0}, {0, 1, 1}}) {
      for (int bits = 0; bits < 8 && (aliased || objects[2] == 2); ++bits)
        worlds_.push_back({objects, {bits % 2, bits / 2 % 2, bits / 4}});
    }
    const std::string owned = quantified_
                                  ? "(forall r: Ref :: r in Set(x0, x1, x2) ==> acc(r.f))"
                                  : "acc(x0.f) && (x1 != x0 ==> acc(x1.f)) && (x2 != x0 && x2 != x1 ==> acc(x2.f))";
    return fmt::format("{}{} && 0 <= x0.f <= 1 && 0 <= x1.f <= 1 && 0 <= x2.f <= 1",
                       aliased ? "" : "x0 != x1 && x0 != x2 && x1 != x2 && ", owned);
  }

  static std::string description(const WandWorld& world) {
    std::string text = "true";
    for (int x = 0; x < 3; ++x) {
      const int at = world.object[x];
      text += fmt::format(" && x{0} {1}= x{2} && old(x{0}.f) == {3} && (perm(x{0}.f) > none ==> x{0}.f == {4})", x,
                          at == world.object[(x + 1) % 3] ? '=' : '!', (x + 1) % 3, world.initial[at], world.value[at]);
    }
    return text;
  }

  /// It reads only what it has named, or what `readable` has.
  WandSide side(int length, std::vector<int> readable, bool with_facts) {
    WandSide parts;
    const auto known = [&] { return readable[below(static_cast<int>(readable.size()))]; };
    while (std::ssize(parts) < length) {
      if (with_facts && !readable.empty() && below(4) == 0) {
        parts.push_back({.x = known(), .number = below(2)});
        continue;
      }
      const int x = below(3);
      parts.push_back({x, quantified_ && below(3) == 0 ? below(3) : x, std::array{1, 2, 2, 4}[below(4)], 0,
                       !readable.empty() && below(2) == 0 ? known() : -1});
      if (with_facts && parts.back().guard < 0) readable.push_back(x);
    }
    return parts;
  }

  std::string add_package(std::vector<WandWorld>& worlds) {
    RandomWand wand{side(below(3), {}, true)};
    if (!wand.left.empty() && below(3) == 0) wand.script = side(1, {wand.left[0].x}, false);
    wand.right = side(below(3), {}, true);
    if (!wand.left.empty() && below(2) == 0) {
      wand.right = side(1 + below(2), {wand.left[0].x}, true);
      wand.right.insert(wand.right.begin(), wand.left[0]);
    }
    const size_t number = wands_.empty() || below(5) > 0 ? wands_.size() : wands_.size() - 1;
    if (number == wands_.size()) wands_.push_back(wand);
    for (WandWorld& world : worlds) {
      wands_[number].package(world);
      world.wands.push_back(number);
    }
    std::string script;
    for (const WandPart& part : wands_[number].script) {
      const std::string exhale = "exhale " + part.permission();
      script += part.guard < 0 ? exhale : fmt::format("if (x{}.f == 0) {{ {} }}", part.guard, exhale);
    }
    const std::string text = wands_[number].text();
    const std::string package = fmt::format("package {} {{ {} }}", text, script);
    return below(4) > 0 ? package : fmt::format("package true --* {0} {{ {1} }} apply true --* {0}", text, package);
  }

  std::string add_statement(std::vector<WandWorld>& worlds) {
    const int kind = below(10);
    const std::vector<size_t> held = worlds[0].wands;
    if (held.empty() ? kind < 6 : kind < 1) return add_package(worlds);
    if (kind < 5) {
      const int position = below(static_cast<int>(held.size()));
      for (WandWorld& world : worlds) {
        wands_[held[position]].apply(world);
        world.wands.erase(world.wands.begin() + position);
      }
      return "apply " + wands_[held[position]].text();
    }
    const int x = below(3);
    const int number = below(2);
    for (WandWorld& world : worlds) {
      const int at = world.object[x];
      world.lacks = world.lacks || world.amount[at] < (kind < 8 ? kQuarters : 1);
      if (kind < 8) world.value[at] = number;
      if (kind == 8) world.wrong = world.wrong || world.value[at] != number;
      if (kind == 9) world.wrong = world.wrong || world.value[at] != world.initial[at];
    }
    if (kind == 9) return fmt::format("assert x{0}.f == old(x{0}.f)", x);
    return fmt::format(fmt::runtime(kind < 8 ? "x{}.f := {}" : "assert x{}.f == {}"), x, number);
  }

  std::mt19937 random_;
  bool quantified_ = false;
  std::vector<WandWorld> worlds_;
  std::vector<RandomWand> wands_;
};

TEST(ViperWandOracle, ProvesNothingFalseAndMostOfWhatTheModelAccepts) {
  int methods = 0;
  int accepted = 0;
  int agreements = 0;
  for (uint32_t seed = 0; seed < harness::seed_count(2); ++seed) {
    RandomWandMethods random(seed);
    for (int i = 0; i < 25; ++i, ++methods) {
      const WandMethod method = random.method();
      const Findings found = findings(method.text);
      const int line = found.empty() ? 0 : std::stoi(found[0]);
      const std::string shown = fmt::format("{}\n{}", fmt::join(found, "; "), method.text);
      const bool stopped = !found.empty() && found[0].find("refute") == std::string::npos;
      if (method.first_wrong > 0) {
        ASSERT_TRUE(stopped && line <= method.first_wrong) << shown;
      }
      ASSERT_TRUE(found.empty() || stopped) << shown;
      ASSERT_EQ(shown.find(".error"), std::string::npos) << shown;
      accepted += found.empty() ? 1 : 0;
      agreements += line == method.first_lack ? 1 : 0;
    }
  }
  EXPECT_TRUE(harness::seen_more_than(accepted, methods / 4));
  EXPECT_TRUE(harness::seen_more_than(agreements, methods * 3 / 5));
}

}  // namespace
}  // namespace cairn::viper
