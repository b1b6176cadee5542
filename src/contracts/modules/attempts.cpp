#include "contracts/modules/attempts.hpp"

#include <fmt/format.h>

#include <deque>

#include "analysis/state/text.hpp"
#include "contracts/language/contract_text.hpp"
#include "contracts/learning/branches.hpp"
#include "program/text.hpp"

namespace cairn::contracts {

namespace {

using Bounds = Strength::Bounds;
using Extent = Strength::Extent;
using Status = Proof::Status;

constexpr uint64_t kFirstSteps = 1'000'000;
constexpr uint64_t kMostSteps = 12'000'000;
/// A test comes so soon after the call whose result it tests.
constexpr uint32_t kNearCall = 14;

class Attempts {
 public:
  Attempts(const Subjects& subjects, const Assessment& assessment, const analysis::Subject& subject, Budget& budget)
      : subjects_(subjects),
        signature_(subjects.library.interface.signatures[subjects.signature]),
        assessment_(assessment),
        subject_(subject),
        budget_(budget),
        end_(budget.steps() + kMostSteps) {}

  FunctionResult run() {
    // The cases of a precondition are many paths through one place, which are better not joined.
    const analysis::Precision coarse{.paths = 512, .owning = false};
    if (assessment_.has_loose_pointers && !assessment_.sketches.empty()) {
      for (const Bounds bounds : {Bounds::none, Bounds::near})
        queue_.push_back({{Extent::sketches, bounds}, {{.summaries = false, .paths = 512, .owning = false}}});
    }
    for (const Bounds bounds : {Bounds::none, Bounds::near, Bounds::far})
      queue_.push_back({{Extent::footprint, bounds}, {coarse}});
    queue_.push_back({{Extent::footprint, Bounds::none}, {{.owning = false}, true}, Need::excess});
    analysis::Precision finer = coarse;
    finer.summaries = false;
    queue_.push_back({{Extent::footprint, Bounds::near}, {finer}, Need::alarm});
    finer.fine_arrays = true;
    queue_.push_back({{Extent::footprint, Bounds::near}, {finer}, Need::alarm});
    finer.fine_arrays = false;
    finer.splits_all = true;
    for (const int64_t counters : {1, 4}) {
      finer.counters = counters;
      queue_.push_back(
          {{Extent::footprint, Bounds::near}, {finer}, Need::alarm, counters == 1 ? 4 * kFirstSteps : kFirstSteps});
    }
    while (!queue_.empty() && budget_.steps() < end_ && !(result_.holds && result_.is_tidy)) {
      const Attempt next = std::move(queue_.front());
      queue_.pop_front();
      // A proof that leaves some structure in doubt is only improved on by bounds.
      if (next.need == Need::nothing || (!result_.holds && (next.need == Need::alarm ? has_alarm_ : has_excess_)))
        make(next);
    }
    if (!result_.holds && result_.reason.empty())
      result_.reason = "the invariants did not settle, and no faulty call was found";
    return std::move(result_);
  }

 private:
  /// What an earlier attempt must have ended in for this one to be worth a try.
  enum class Need : uint8_t { nothing, alarm, excess };

  struct Attempt {
    Strength strength;
    Abstraction abstraction;
    Need need = Need::nothing;
    uint64_t steps = kFirstSteps;
  };

  std::string text_of_precondition(const Strength& strength) const {
    Predicates predicates(subjects_.shapes);
    return text_of(precondition_for(subjects_, assessment_, strength), subjects_.shapes, predicates).before;
  }

  /// A cell that is sought in a structure need not be there. A summary would not know what the search has found.
  bool may_find_argument(const Strength& strength) const {
    const Contract contract = precondition_for(subjects_, assessment_, strength);
    const auto is_sought = [&](const Claim& claim) {
      const auto leaves_it_open = [&](const Case& one) {
        return std::ranges::count(one.equal, claim.member, &std::pair<Var, LinearTerm>::first) == 0 &&
               std::ranges::none_of(one.claims, [&](const Claim& other) {
                 return other.at == claim.member || other.member == claim.member;
               });
      };
      return claim.member != 0 && std::ranges::any_of(contract.before, leaves_it_open);
    };
    return std::ranges::any_of(contract.before,
                               [&](const Case& one) { return std::ranges::any_of(one.claims, is_sought); });
  }

  /// Tries the same again at once, if the change makes a difference.
  bool retry(Attempt attempt, const Strength& other) {
    if (text_of_precondition(attempt.strength) == text_of_precondition(other)) return false;
    attempt.strength = other;
    queue_.push_front(std::move(attempt));
    return true;
  }

  void make(Attempt attempt) {
    Strength& strength = attempt.strength;
    if (needs_whole_ && strength.extent == Extent::footprint) strength.extent = Extent::whole;
    attempt.abstraction.precision.whole_heap = needs_whole_heap_;
    if (may_find_argument(strength)) attempt.abstraction.precision.summaries = false;
    const std::string before = text_of_precondition(strength);
    const std::string name = fmt::format(
        "{}{}{} for {} steps from {}", to_text(attempt.abstraction.precision), needs_whole_heap_ ? ", whole heap" : "",
        attempt.abstraction.forgets_stale_links ? ", no stale links" : "", attempt.steps, before);
    if (!tried_.insert(name).second) return;
    Proof proof =
        prove(subject_, subjects_.shapes, subjects_.library.stubs[subjects_.signature],
              subjects_.library.cell_of(signature_.result), precondition_for(subjects_, assessment_, strength),
              attempt.abstraction, std::min(attempt.steps, end_ - budget_.steps()), budget_);
    result_.states += proof.states;
    if (proof.status == Status::alarm && strength.bounds == Bounds::none) unbounded_ = proof.visited;
    if (proof.status == Status::proved) check_branches(proof, strength.bounds != Bounds::none);
    if (subject_.tracer)
      subject_.tracer(fmt::format("{}: {}; {} states; {}", proof.contract.function, name, proof.states,
                                  proof.status == Status::proved
                                      ? (proof.is_tidy ? "proved" : "proved, but a structure may not be well formed")
                                  : proof.problem.empty() ? "unfinished"
                                                          : proof.problem));
    if (proof.status == Status::proved) return accept(std::move(proof));
    if (!result_.holds && !proof.problem.empty() && (result_.reason.empty() || strength.bounds != Bounds::far)) {
      result_.reason =
          proof.problem + (proof.status == Status::alarm
                               ? "; no call was found on which that happens, and no proof that there is none"
                               : "");
      result_.doubt = proof.place;
    }
    if (proof.status == Status::unsupported) return queue_.clear();
    if (proof.status == Status::needs_whole_heap && !std::exchange(needs_whole_heap_, true))
      return queue_.push_front(attempt);
    (proof.status == Status::unfinished ? has_excess_ : has_alarm_) = true;
    if (proof.status == Status::unfinished) {
      // One more try is long. Bounds spare the cases in which numbers wrap, so that is the likelier to end.
      if (strength.bounds != Bounds::near)
        std::erase_if(queue_, [](const Attempt& other) { return other.strength.bounds == Bounds::far; });
      if (attempt.need == Need::nothing && attempt.steps == kFirstSteps && strength.bounds != Bounds::far) {
        std::erase_if(queue_, [](const Attempt& other) { return other.steps > kFirstSteps; });
        queue_.push_back({strength, attempt.abstraction, Need::excess, kMostSteps});
      }
      return;
    }
    const bool is_about_memory = proof.status == Status::needs_more_memory ||
                                 proof.problem.find("followed") != std::string::npos ||
                                 proof.problem.find("pointer") != std::string::npos;
    if (strength.extent == Extent::footprint && is_about_memory &&
        retry(attempt, {Extent::whole, strength.bounds, strength.has_optional_patterns})) {
      needs_whole_ = true;
    } else if (strength.has_optional_patterns) {
      retry(attempt, {strength.extent, strength.bounds, false});
    }
  }

  void accept(Proof proof) {
    if (result_.holds && !proof.is_tidy) return;
    result_ = {.holds = true,
               .contract = std::move(proof.contract),
               .is_tidy = proof.is_tidy,
               .may_fail_assertion = proof.may_fail_assertion,
               .visited = std::move(proof.visited),
               .states = result_.states};
  }

  /// Where no allocation fails, the code for that is dead whatever the precondition says.
  bool may_test_allocation(program::Place branch) const {
    const std::vector<program::Instruction>& code = subject_.program.functions[branch.function].code;
    const auto is_call = [](const program::Instruction& instruction) {
      return instruction.op == program::Op::call && instruction.results > 0;
    };
    return !subject_.program.semantics.allocation_may_fail &&
           std::any_of(code.begin() + branch.pc - std::min(branch.pc, kNearCall), code.begin() + branch.pc, is_call);
  }

  /// A precondition that keeps runs from some code could hide a fault there.
  void check_branches(Proof& proof, bool is_bounded) const {
    const machine::Executable& executable = subject_.executable;
    const auto is_reached = [&](uint32_t outcome) {
      return proof.visited[executable.number_of(target_of(executable, outcome))];
    };
    std::set<uint32_t> outcomes = assessment_.outcomes;
    const std::vector<program::Instruction>& code = subject_.program.functions[signature_.function].code;
    for (uint32_t pc = 0; pc < count(code); ++pc) {
      const uint32_t outcome = 2 * executable.number_of({signature_.function, pc});
      if (code[pc].op == program::Op::branch && is_reached(outcome) != is_reached(outcome + 1) &&
          !may_test_allocation({signature_.function, pc}))
        outcomes.insert({outcome, outcome + 1});
    }
    for (const uint32_t outcome : outcomes) {
      if (is_reached(outcome)) continue;
      const bool is_feasible =
          compares_parameters(executable, outcome) ||
          (is_bounded && !unbounded_.empty() && !may_test_allocation(branch_of(executable, outcome)) &&
           unbounded_[executable.number_of(target_of(executable, outcome))]);
      if (!(is_feasible ? may_lead_to_fault(executable, outcome) : does_work(executable, outcome))) continue;
      proof.status = Status::needs_more_memory;
      proof.place = branch_of(executable, outcome);
      proof.problem = describe_problem(subject_.program, proof.place, kNone,
                                       "the only precondition that was proved would rule out a branch of this test");
      return;
    }
  }

  const Subjects& subjects_;
  const Signature& signature_;
  const Assessment& assessment_;
  const analysis::Subject& subject_;
  Budget& budget_;
  uint64_t end_;
  std::deque<Attempt> queue_;
  std::set<std::string> tried_;
  std::vector<bool> unbounded_;  ///< where a failed attempt without bounds has been
  bool has_alarm_ = false;
  bool has_excess_ = false;
  bool needs_whole_ = false;
  bool needs_whole_heap_ = false;
  FunctionResult result_;
};

}  // namespace

FunctionResult find_contract(const Subjects& subjects, const Assessment& assessment, const analysis::Subject& subject,
                             Budget& budget) {
  return Attempts(subjects, assessment, subject, budget).run();
}

}  // namespace cairn::contracts
