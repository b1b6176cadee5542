#include "viper/prover/provers.hpp"

namespace cairn::viper {

/// A proof often uses more switches than it needs, and one alone is much the best answer.
std::optional<smt::Prover::Answer> Provers::ask_quickly(const smt::Path& path, const smt::Prover::Question& question,
                                                        Budget& budget) {
  const smt::TermList& switches = question.switches;
  if (switches.size() > QuickProver::kMostAssumptions) return {};
  const std::optional<Reasons> used = quick_.prove(path, question.goal, switches, budget);
  if (!used) return {};
  std::vector<uint32_t> needed;
  for (uint32_t i = 0; i < switches.size(); ++i) {
    if ((*used >> i & 1U) != 0) needed.push_back(i);
  }
  for (const uint32_t one : needed.size() > 1 ? std::span(needed) : std::span<uint32_t>()) {
    smt::TermList values(switches.size(), smt::kFalse);
    values[one] = smt::kTrue;
    if (quick_.prove(path, terms_.substitute(question.goal, switches, values), {}, budget))
      return smt::Prover::Answer{smt::Prover::Outcome::proved, {one}};
  }
  return smt::Prover::Answer{smt::Prover::Outcome::proved, std::move(needed)};
}

void Provers::forget_path() {
  quick_.start_over();
  z3_.forget_path();
}

}  // namespace cairn::viper
