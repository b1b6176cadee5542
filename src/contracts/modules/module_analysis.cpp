#include "contracts/modules/module_analysis.hpp"

#include "contracts/learning/shape_learner.hpp"
#include "contracts/modules/attempts.hpp"
#include "contracts/modules/owning.hpp"
#include "contracts/modules/refutation.hpp"
#include "program/text.hpp"

namespace cairn::contracts {

namespace {

std::optional<GivenProver> prover_for(const std::string& path, program::Module& module, Budget& budget) {
  if (path.empty()) return std::nullopt;
  return GivenProver(path, module, budget);
}

/// Something that the function may come to, and that has no model.
std::optional<program::Place> first_unsupported(const program::Program& program, const program::Flow& flow,
                                                uint32_t function) {
  const std::vector<bool> is_called = flow.callees(function);
  for (uint32_t callee = 0; callee < count(is_called); ++callee) {
    const std::vector<program::Instruction>& code = program.functions[callee].code;
    const auto found = std::ranges::find(code, program::Op::unsupported, &program::Instruction::op);
    if (is_called[callee] && !program.functions[callee].is_library() && found != code.end())
      return program::Place{callee, static_cast<uint32_t>(found - code.begin())};
  }
  return std::nullopt;
}

}  // namespace

ModuleAnalysis::ModuleAnalysis(program::Module module, const ModuleQuestion& question, Budget& budget)
    : given_(prover_for(question.given, module, budget)), library_(std::move(module)) {
  const std::vector<Signature>& signatures = library_.interface.signatures;
  std::vector<bool> is_inferred(signatures.size());
  size_t inferred = 0;
  for (uint32_t signature = 0; signature < count(signatures); ++signature) {
    is_inferred[signature] = !given_ || given_->contract_of(signatures[signature].function) == nullptr;
    if (question.functions &&
        std::ranges::count(*question.functions, library_.function(signatures[signature]).name) == 0)
      continue;
    wanted_.push_back(signature);
    inferred += is_inferred[signature] ? 1 : 0;
  }
  if (inferred == 0) return;
  Sampler sampler(library_, executable_, budget);
  shapes_ = learn_shapes(library_, sampler.explore());
  if (question.wants_owning) owning_shapes_ = with_items(library_, shapes_);
  if (!question.cache.empty()) cache_.emplace(question.cache, library_, executable_, shapes_, !owning_shapes_.empty());
  for (const uint32_t signature : wanted_) {
    if (auto known = cache_ && is_inferred[signature] ? cache_->find(signature) : std::nullopt)
      cached_.emplace(signature, std::move(*known));
  }
  // The trials of one function depend on which others are tried. All are, so that neither the cache nor the choice
  // of functions changes a verdict.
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
  try {
    if (result.holds == true && !owning_shapes_.empty())
      result.owning = owning_contract(library_, signature, owning_shapes_, result.contract, subject, budget);
  } catch (const BudgetExhausted&) {
    return result;  // The verdict stands without it.
  }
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
  if (!assessment.obstacle.empty()) {
    const std::optional<program::Place> place = first_unsupported(library_.program, flow_, own.function);
    if (!place) return {.reason = assessment.obstacle};
    const std::string problem = instruction_at(library_.program, *place).text + " is not supported";
    return {.reason = describe_problem(library_.program, *place, kNone, problem) + ", and " + assessment.obstacle,
            .doubt = *place};
  }
  Subjects subjects{library_, shapes_, needs_[signature], signature};
  const std::vector<bool> used = flow_.globals_used(own.function);
  std::ranges::copy_if(library_.globals, std::back_inserter(subjects.globals), [&](const Library::Global& global) {
    return used[global.number] && subject.is_variable(global.number);
  });
  return find_contract(subjects, assessment, subject, budget);
}

}  // namespace cairn::contracts
