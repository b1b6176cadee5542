#include "contracts/modules/module_analysis.hpp"

#include "contracts/learning/shape_learner.hpp"
#include "contracts/modules/attempts.hpp"
#include "contracts/modules/refutation.hpp"

namespace cairn::contracts {

namespace {

std::optional<GivenProver> prover_for(const ContractFile* file, program::Module& module, Budget& budget) {
  if (file == nullptr) return std::nullopt;
  return GivenProver(*file, module, budget);
}

}  // namespace

ModuleAnalysis::ModuleAnalysis(program::Module module, const ModuleQuestion& question, Budget& budget)
    : given_(prover_for(question.given, module, budget)), library_(std::move(module)) {
  const std::vector<Signature>& signatures = library_.interface.signatures;
  std::vector<bool> is_inferred(signatures.size());
  for (uint32_t signature = 0; signature < count(signatures); ++signature) {
    if (question.functions &&
        std::ranges::count(*question.functions, library_.function(signatures[signature]).name) == 0)
      continue;
    wanted_.push_back(signature);
    is_inferred[signature] = !given_ || given_->contract_of(signatures[signature].function) == nullptr;
  }
  const auto inferred = static_cast<size_t>(std::ranges::count(is_inferred, true));
  if (inferred == 0) return;
  Sampler sampler(library_, executable_, budget);
  shapes_ = learn_shapes(library_, sampler.explore());
  if (!question.cache.empty()) cache_.emplace(question.cache, library_, executable_, shapes_);
  for (const uint32_t signature : wanted_) {
    if (auto known = cache_ && is_inferred[signature] ? cache_->find(signature) : std::nullopt)
      cached_.emplace(signature, std::move(*known));
  }
  // The trials of one function depend on which others are tried, and the cache must not change a verdict.
  if (cached_.size() == inferred) return;
  trials_ = sampler.examine(shapes_, is_inferred);
  for (uint32_t signature = 0; signature < count(signatures); ++signature) {
    needs_.emplace_back();
    for (uint32_t i = 0; i < count(signatures[signature].parameters); ++i)
      needs_.back().push_back(sampler.arguments().need(signature, i));
  }
}

FunctionResult ModuleAnalysis::analyze(uint32_t signature, const analysis::Subject& subject, Budget& budget) const {
  if (given_ && given_->contract_of(library_.interface.signatures[signature].function) != nullptr)
    return prove_given(signature, subject, budget);
  if (cached_.contains(signature)) return cached_.at(signature);
  FunctionResult result = infer(signature, subject, budget);
  if (cache_ && !result.failure) cache_->keep(signature, result);
  return result;
}

FunctionResult ModuleAnalysis::prove_given(uint32_t signature, const analysis::Subject& subject, Budget& budget) const {
  const Signature& own = library_.interface.signatures[signature];
  const GivenProver& prover = given_.value();
  const GivenContract& contract = *prover.contract_of(own.function);
  auto [proof, uses] = prover.prove_function(subject, own, library_.stubs[signature], budget);
  if (proof.status != Proof::Status::proved)
    return {.reason = "with its contract in " + prover.path() + ": " + proof.problem, .doubt = proof.place};
  return {.holds = true,
          .given = ContractText{contract.before_text, contract.after_text},
          .assumed = std::move(uses),
          .may_fail_assertion = proof.may_fail_assertion,
          .visited = std::move(proof.visited),
          .states = proof.states};
}

FunctionResult ModuleAnalysis::infer(uint32_t signature, const analysis::Subject& subject, Budget& budget) const {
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
