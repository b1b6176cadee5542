#include "contracts/modules/module_analysis.hpp"

#include "contracts/assuming/stand_ins.hpp"
#include "contracts/learning/shape_learner.hpp"
#include "contracts/modules/attempts.hpp"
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
    : given_(prover_for(question.given, module, budget)),
      destructor_(add_destructor(module.program)),
      library_(std::move(module)) {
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
  // A limit on time is for each function, and the samples are for all of them.
  Limits limits = budget.limits();
  limits.seconds *= static_cast<double>(inferred);
  Budget shared(limits);
  Sampler sampler(library_, executable_, shared);
  shapes_ = learn_shapes(library_, sampler.explore());
  if (question.wants_supplements) supplements_.emplace(library_, shapes_, destructor_);
  if (!question.cache.empty())
    cache_.emplace(question.cache, library_, executable_, shapes_, question.wants_supplements);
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
  const Signature& own = library_.interface.signatures[signature];
  const Assessment assessment =
      own.obstacle.empty() ? assess(trials_[signature], own, library_, shapes_, executable_) : Assessment();
  FunctionResult result = infer(signature, assessment, subject, budget);
  try {
    if (result.holds == true && supplements_)
      result.supplements =
          supplements_->prove(subjects_for(signature, subject), assessment, result.contract, subject, budget);
  } catch (const BudgetExhausted&) {
    return result;  // The verdict stands without them.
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

Subjects ModuleAnalysis::subjects_for(uint32_t signature, const analysis::Subject& subject) const {
  Subjects subjects{library_, shapes_, needs_[signature], signature};
  const std::vector<bool> used = flow_.globals_used(library_.interface.signatures[signature].function);
  std::ranges::copy_if(library_.globals, std::back_inserter(subjects.globals), [&](const Library::Global& global) {
    return used[global.number] && subject.is_variable(global.number);
  });
  return subjects;
}

FunctionResult ModuleAnalysis::infer(uint32_t signature, const Assessment& assessment, const analysis::Subject& subject,
                                     Budget& budget) const {
  const Signature& own = library_.interface.signatures[signature];
  if (!own.obstacle.empty()) return {.reason = "a function with " + own.obstacle + " is not supported"};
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
  return find_contract(subjects_for(signature, subject), assessment, subject, budget);
}

}  // namespace cairn::contracts
