// Compares Cairn with cvc5 on random formulas without quantifiers or predicates. Neither is taken at its word: where
// they differ, the enumeration of small heaps, which is complete for such formulas, says which is right.
#include <fmt/core.h>

#include <map>

#include "harness/boolean_formulas.hpp"
#include "harness/program.hpp"

int main(int count, char** arguments) {
  using namespace cairn::harness;
  constexpr uint32_t kUsualFormulas = 500;
  const uint32_t formulas = count > 1 ? std::stoul(arguments[1]) : kUsualFormulas;
  const Sandbox sandbox;
  std::map<std::string, uint32_t> tally;
  for (uint32_t seed = 0; seed < formulas; ++seed) {
    Generator random(seed);
    const BooleanFormula formula = random_boolean_formula(random, {.depth = 2 + seed % 2, .wands = seed % 3 != 0});
    const std::string script =
        "(set-logic QF_ALL)\n" + to_smtlib(formula, seed % 5 == 0 ? "Int" : "L") + "(check-sat)\n";
    sandbox.write("formula.smt2", script);
    const std::string ours = sandbox.cairn({"solve", "formula.smt2"}).out;
    const std::string theirs = sandbox.run({"cvc5", "--tlimit=2000", "formula.smt2"}).out;
    const bool is_answered = theirs == "sat\n" || theirs == "unsat\n";
    if (is_answered && ours == theirs) {
      ++tally["both agree"];
    } else if (ours == (has_small_model(formula) ? "sat\n" : "unsat\n")) {
      ++tally[is_answered ? "cvc5 is wrong" : "cvc5 has no answer"];
      if (is_answered) fmt::print("; cvc5 wrongly says {}{}\n", theirs, script);
    } else {
      ++tally["Cairn fails"];
      fmt::print("; Cairn fails with {}{}\n", ours, script);
    }
  }
  for (const auto& [outcome, number] : tally) fmt::print("{:>6} {}\n", number, outcome);
  return tally.contains("Cairn fails") ? 1 : 0;
}
