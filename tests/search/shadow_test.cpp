// The terms of a shadow against the interpreter's own arithmetic and runs.
#include "search/solving/shadow.hpp"

#include <gtest/gtest.h>

#include "harness/c_generator.hpp"
#include "harness/c_runs.hpp"
#include "harness/coverage.hpp"
#include "harness/generator.hpp"
#include "program/arithmetic.hpp"
#include "search/inputs/random_inputs.hpp"

namespace cairn::search {
namespace {

using program::Op;

class Shadows : public testing::Test {
 protected:
  bool is_satisfiable(const Formulas& formulas, const std::vector<Formula>& facts) {
    return z3_.satisfy(formulas.terms(), facts, 10000000, budget_).has_value();
  }

  smt::BitVectors z3_;
  Budget budget_;
};

TEST_F(Shadows, ATermHasTheValueThatTheInterpreterComputes) {
  RandomInputs random({});
  for (uint32_t round = 0; round < harness::seed_count(300); ++round) {
    const auto op = static_cast<Op>(static_cast<int>(Op::add) + round % 19);
    const unsigned bits = 8U << random.below(4);
    const int64_t a = program::wrapped(random.number(), bits);
    const int64_t b = program::wrapped(random.number(), bits);
    const std::optional<int64_t> expected =
        is_comparison(op) ? static_cast<int64_t>(program::compare(op, a, b)) : program::calculate(op, bits, a, b);
    if (!expected) continue;
    Formulas formulas;
    const Formula x = formulas.constant(a);
    const Formula y = formulas.constant(b);
    const Formula result = formulas.apply(op, bits, x, y);
    std::vector<Formula> facts{formulas.apply(Op::equal, 64, result, formulas.constant(*expected))};
    if (op <= Op::multiply) {
      const Formula overflows = formulas.overflows(op, bits, x, y);
      facts.push_back(program::overflows(op, bits, a, b) ? overflows : formulas.negation(overflows));
    }
    EXPECT_TRUE(is_satisfiable(formulas, facts)) << round << ": " << a << ", " << b << " in " << bits << " bits";
  }
}

TEST_F(Shadows, TheInputsOfARunSatisfyItsFacts) {
  size_t facts_checked = 0;
  const uint32_t seeds = harness::seed_count(10);
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    const harness::Sandbox sandbox;
    const std::string text = harness::c_function(seed, "run", {.statements = 8});
    sandbox.write("p.c", harness::c_prelude() + text);
    const harness::Runnable runnable(sandbox.path("p.c"), {}, "run");
    RandomInputs random(runnable.program);
    std::vector<Input> inputs;
    const Chooser others = random.next(64, false);
    machine::Interpreter machine(
        runnable.executable,
        recording([&](const Request& request) { return inputs.empty() ? 3 : others(request); }, inputs));
    Shadow shadow(runnable.program, machine, inputs);
    shadow.follow(20000, budget_);
    Formulas formulas = shadow.formulas();
    std::vector<Formula> facts = shadow.facts();
    facts_checked += facts.size();
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Formula variable = formulas.variable(i, inputs[i].request);
      facts.push_back(formulas.apply(Op::equal, 64, variable, formulas.constant(inputs[i].value)));
    }
    EXPECT_TRUE(is_satisfiable(formulas, facts)) << text;
  }
  EXPECT_TRUE(harness::seen_more_than(facts_checked, 8 * seeds));
}

}  // namespace
}  // namespace cairn::search
