// Abstractions without the search for faults: against runs of random programs with keys and counters, and on programs
// that are known to be faulty.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "analysis/audit/audit.hpp"
#include "analysis/pointer_programs.hpp"
#include "analysis/safety/refinement.hpp"
#include "harness/c_runs.hpp"
#include "harness/coverage.hpp"
#include "harness/generator.hpp"
#include "programs/program_files.hpp"

namespace cairn::analysis {
namespace {

/// A loop of random operations on a list or a tree. Most keep its order and its counter right, and some do not.
std::string keyed_program(harness::Generator& random, bool is_tree) {
  const auto pick = [&](std::initializer_list<const char*> options) {
    return *(options.begin() + random.below(options.size()));
  };
  std::string text = R"c(#include <stdlib.h>
int __VERIFIER_nondet_int(void);
struct node { int key; struct node *right, *left; };
int main(void) {
  struct node *root = 0, **at, *n;
  long count = 0;
  while (__VERIFIER_nondet_int()) {
    int key = __VERIFIER_nondet_int() % 8;
    at = &root;
)c";
  const char* order = pick({"<", "<=", ">", ">="});
  text += fmt::format(
      fmt::runtime(is_tree
                       ? "    while (*at && (*at)->key != key) at = (*at)->key {} key ? &(*at)->right : &(*at)->left;\n"
                       : "    while (*at && (*at)->key {} key) at = &(*at)->right;\n"),
      order);
  text += fmt::format(
      "    if ({}) {{\n      n = calloc(1, sizeof *n);\n      n->key = {};\n      n->right = *at;\n      *at = n;\n    "
      "  count += {};\n    }}",
      is_tree ? "!*at" : "__VERIFIER_nondet_int()", pick({"key", "key", "key", "key + 1"}), pick({"1", "1", "2"}));
  text += fmt::format(
      " else if ((n = *at)) {{\n      {}\n    }}\n",
      pick({"if (!n->left) { *at = n->right; free(n); count--; }", "n->key--;", "if (n->right) n->key = n->right->key;",
            "if (n->right) { *at = n->right; n->right = (*at)->right; (*at)->right = n; }", "count--;"}));
  return text + "  }\n  for (n = root; n; n = n->right) count--;\n}\n";
}

/// Null if it raises an alarm, which `refinement` is told, or does not finish.
std::unique_ptr<Exploration> finished(const Subject& subject, Property property, Links& links,
                                      const Precision& precision, Budget& budget, Refinement* refinement = nullptr) {
  constexpr uint64_t kSteps = 1'000'000;
  for (;;) {
    auto exploration = std::make_unique<Exploration>(subject, property, links, precision, budget);
    try {
      bool is_done = false;
      budget.venture(kSteps, [&] { is_done = exploration->explorer.run(kSteps); });
      return is_done ? std::move(exploration) : nullptr;
    } catch (const Relearned&) {
      continue;
    } catch (const Alarm& alarm) {
      if (refinement != nullptr) refinement->learn(precision, alarm, exploration->explorer);
      return nullptr;
    }
  }
}

TEST(LargeKeyedPrograms, RunsStayWithinTheLengthsAndTheOrder) {
  uint64_t checked = 0;
  size_t ordered = 0;
  const uint32_t seeds = harness::seed_count(16);
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    harness::Generator random(seed);
    const bool is_tree = seed % 4 == 0;
    const std::string text = keyed_program(random, is_tree);
    const program::Program program = harness::compile_text(text);
    const Subject subject(program);
    const auto record = static_cast<uint32_t>(std::ranges::find(program.records, "node", &program::Record::name) -
                                              program.records.begin());
    const GaugeChoice order{GaugeChoice::Kind::order, record, 0, 4, {8}, {is_tree ? 16U : 8U}};
    for (const Precision& precision :
         {Precision{.data = false, .lengths = true}, Precision{.data = false, .pinned = true, .gauge = order}}) {
      Links links;
      Budget budget;
      const std::unique_ptr<Exploration> proof = finished(subject, Property::termination, links, precision, budget);
      if (!proof) continue;
      const Audit found = audit(subject, *proof, 8, budget);
      EXPECT_EQ(found.breach, "") << text;
      checked += found.checked;
      for (const State& state : proof->explorer.states_at(Point::loop))
        ordered += std::ranges::count_if(state.objects, &Object::facts);
    }
  }
  EXPECT_TRUE(harness::seen_more_than(checked, 20 * seeds));
  EXPECT_TRUE(harness::seen_more_than(ordered, seeds));
}

TEST(Audit, FindsARunThatAnotherProgramsInvariantLacks) {
  const auto counting_to = [](int limit) {
    return fmt::format("int main(void) {{ int sum = 0; for (int i = 0; i < {}; i++) sum++; return sum; }}", limit);
  };
  const program::Program small = harness::compile_text(counting_to(2));
  const program::Program large = harness::compile_text(counting_to(3));
  const Subject proved(small);
  Links links;
  Budget budget;
  const std::unique_ptr<Exploration> proof = finished(proved, Property::memsafety, links, {}, budget);
  ASSERT_TRUE(proof);
  EXPECT_EQ(audit(proved, *proof, 1, budget).checked, 3);
  EXPECT_NE(audit(Subject(large), *proof, 1, budget).breach, "");
}

/// A run would be found first, so the abstractions are asked on their own.
bool is_proved(const program::Program& program, Property property) {
  constexpr int kAbstractions = 6;
  const Subject subject(program);
  Links links;
  Budget budget;
  Refinement refinement(subject, links, false, budget);
  for (int tries = 0; tries < kAbstractions; ++tries) {
    const std::optional<Precision> precision = refinement.next();
    if (precision && finished(subject, property, links, *precision, budget, &refinement)) return true;
  }
  return false;
}

TEST(LargeFaultyVariants, NoAbstractionProvesOne) {
  size_t variants = 0;
  for (const bool large : {false, true}) {
    for (const harness::ProgramFile& file : harness::program_files(large)) {
      if (!file.name.starts_with("data_") && !file.name.starts_with("tools_")) continue;
      // That one breaks the colours, which it does not need to be safe.
      if (file.name == "data_search_red_black") continue;
      const Property property =
          file["options"].ends_with("unreach-call") ? Property::unreach_call : Property::memsafety;
      program::Semantics semantics = search::semantics_for({property}, program::Rules::c);
      semantics.allocation_may_fail = file["options"].find("never-fails") == std::string::npos;
      EXPECT_FALSE(is_proved(
          harness::compile_text("#define BUG 1\n#include \"" + file.path + "\"\n", "main", semantics), property))
          << file.path;
      ++variants;
    }
  }
  EXPECT_GT(variants, 30);
}

// The first line of each is `// property: NAME`, and maybe a flag for the compiler.
TEST(LargeSubtleFaults, NoAbstractionProvesOne) {
  size_t programs = 0;
  for (const auto& entry : std::filesystem::directory_iterator(harness::source_path("tests/analysis/subtle_faults"))) {
    if (entry.path().extension() != ".c") continue;
    std::string line;
    std::getline(std::ifstream(entry.path()) >> line >> line >> std::ws, line);
    const size_t blank = line.find(' ');
    Budget budget;
    const Property property = search::read_specification(line.substr(0, blank), budget).property;
    const harness::Runnable runnable(
        entry.path(), blank == std::string::npos ? harness::Arguments() : harness::Arguments{line.substr(blank + 1)},
        "main", property);
    EXPECT_FALSE(is_proved(runnable.program, property)) << entry.path();
    ++programs;
  }
  EXPECT_GT(programs, 10);
}

}  // namespace
}  // namespace cairn::analysis
