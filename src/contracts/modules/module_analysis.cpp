#include "contracts/modules/module_analysis.hpp"

#include "contracts/learning/shape_learner.hpp"
#include "contracts/modules/attempts.hpp"
#include "contracts/modules/refutation.hpp"
#include "support/diagnostic.hpp"

namespace cairn::contracts {

ModuleAnalysis::ModuleAnalysis(program::Module module, const std::string& only, Budget& budget)
    : library_(std::move(module)) {
  std::vector<bool> is_wanted;
  std::vector<std::string> names;
  for (const Signature& signature : library_.interface.signatures) {
    names.push_back(library_.function(signature).name);
    if (only.empty() || only == names.back()) wanted_.push_back(count(is_wanted));
    is_wanted.push_back(only.empty() || only == names.back());
  }
  if (names.empty()) throw InputError(kUsageError, "the program defines no function");
  if (wanted_.empty())
    throw InputError(kUsageError, "the module exports no function '" + only + "'" + suggestion(only, names));
  Sampler sampler(library_, executable_, budget);
  shapes_ = learn_shapes(library_, sampler.explore());
  trials_ = sampler.examine(shapes_, is_wanted);
  for (uint32_t signature = 0; signature < count(names); ++signature) {
    needs_.emplace_back();
    for (uint32_t i = 0; i < count(library_.interface.signatures[signature].parameters); ++i)
      needs_.back().push_back(sampler.arguments().need(signature, i));
  }
}

FunctionResult ModuleAnalysis::analyze(uint32_t signature, const analysis::Subject& subject, Budget& budget) const {
  const Signature& own = library_.interface.signatures[signature];
  if (!own.obstacle.empty()) return {.reason = "a function with " + own.obstacle + " is not supported"};
  const Assessment assessment = assess(trials_[signature], own, library_, shapes_, executable_);
  if (assessment.fault != nullptr) {
    FunctionResult result{.calls = assessment.fault->script};
    result.failure = confirm(library_, executable_, result.calls, budget);
    if (!result.failure)
      return {.reason = "a run seems to have a fault, which the second interpreter does not confirm"};
    result.holds = false;
    return result;
  }
  if (!assessment.obstacle.empty()) return {.reason = assessment.obstacle};
  Subjects subjects{library_, shapes_, needs_[signature], signature};
  const std::vector<bool> used = flow_.globals_used(own.function);
  std::ranges::copy_if(library_.globals, std::back_inserter(subjects.globals), [&](const Library::Global& global) {
    return used[global.number] && subject.is_variable(global.number);
  });
  return find_contract(subjects, assessment, subject, budget);
}

}  // namespace cairn::contracts
