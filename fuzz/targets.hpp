// What the fuzzers run, one function for each family of readers. The tests replay stored inputs through them.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "support/budget.hpp"
#include "support/diagnostic.hpp"

namespace cairn::fuzz {

enum class Outcome { accepted, refused, gave_up, skipped };

/// After a line `%%` come a formula and, on a line of its own, a property.
Outcome definitions(std::string_view input);
/// After a line `%%` comes a formula.
Outcome smtlib(std::string_view input);
Outcome heaps(std::string_view input);
/// Accepts a proof of one of a few fixed entailments.
Outcome certificates(std::string_view input);
/// A temporal formula or, if it starts with `CHECK`, a `.prp` file.
Outcome ltl(std::string_view input);
Outcome viper(std::string_view input);
Outcome class_files(std::string_view input);
/// Settings, JSON or inductive definitions, by the first character.
Outcome attestor(std::string_view input);
/// SV-COMP's `.yml` files.
Outcome tasks(std::string_view input);
/// For two functions `f` and `g`.
Outcome contract_files(std::string_view input);
/// The counts that the monitor leaves for `run --contracts`. Without a row, they are refused.
Outcome tallies(std::string_view input);
/// A SARIF log.
Outcome baselines(std::string_view input);
/// The C text in which a witness's places are looked up.
Outcome witness_sources(std::string_view input);

/// Ends a run of the fuzzer, or fails a test.
inline void require(bool holds, const std::string& complaint) {
  if (!holds) throw std::logic_error(complaint);
}

/// Whether an import or an option in the input could name a file outside the empty place that the targets give it.
inline bool may_name_real_file(std::string_view input) {
  return input.find("\"/") != std::string_view::npos || input.find("../") != std::string_view::npos;
}

/// Runs `read` with a budget of steps, so that a loop which does not tick shows as a timeout of the fuzzer.
template <class Reader>
Outcome judge(const Reader& read) {
  constexpr uint64_t kSteps = 300'000;
  Budget budget;
  try {
    return budget.attempt(kSteps, [&] { read(budget); }) ? Outcome::accepted : Outcome::gave_up;
  } catch (const InputError& error) {
    require(!error.diagnostic().message.empty() && !render(error.diagnostic()).empty(), "an error has no message");
    return Outcome::refused;
  } catch (const GiveUp&) {
    return Outcome::gave_up;
  }
}

}  // namespace cairn::fuzz
