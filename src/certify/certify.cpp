#include "certify/certify.hpp"

#include <fmt/core.h>

#include "certify/fixed_point_check.hpp"
#include "certify/flaw.hpp"
#include "certify/lemma_rules.hpp"
#include "certify/premises.hpp"
#include "logic/segment.hpp"

namespace cairn::certify {

namespace {

using proof::Rule;
using proof::Step;

constexpr size_t kUsualOpenGoals = 4;

class Checker {
 public:
  Checker(const Definitions& definitions, const Formula& left, const Formula& right, const proof::Proof& proof,
          Budget& budget)
      : definitions_(definitions),
        problem_{left, right},
        proof_(proof),
        budget_(budget),
        arithmetic_(budget),
        invariants_(proof.invariants.empty() ? proof::Invariants(definitions.predicates.size()) : proof.invariants) {}

  void check(const Onlooker& onlooker) {
    require(!proof_.lemmas.empty() && invariants_.size() == definitions_.predicates.size(), "the proof is malformed");
    for (size_t number = 1; number < proof_.lemmas.size(); ++number)
      require_well_formed(definitions_, proof_.lemmas[number].statement);
    if (!proof_.invariants.empty()) require_inductive(definitions_, invariants_, arithmetic_);
    for (lemma_ = proof_.fixed_point ? 1 : 0; lemma_ < proof_.lemmas.size(); ++lemma_) check_lemma(onlooker);
    if (proof_.fixed_point) check_fixed_point(definitions_, problem_, proof_, budget_);
    require(every_cycle_descends(std::move(uses_), proof_.lemmas.size(), budget_),
            "lemmas use each other in a cycle along which nothing shrinks");
  }

 private:
  void check_lemma(const Onlooker& onlooker) {
    open_.reserve(kUsualOpenGoals);
    open_.emplace_back(lemma_ == 0 ? problem_ : proof_.lemmas[lemma_].statement, invariants_, budget_);
    const std::vector<Step>& steps = proof_.lemmas[lemma_].steps;
    size_t done = 0;
    try {
      for (; done < steps.size(); ++done) {
        budget_.tick(16);
        require(!open_.empty(), "nothing is left to prove");
        if (onlooker) onlooker(lemma_, open_.back(), steps[done]);
        apply(steps[done]);
      }
      require(open_.empty(), "the proof ends before all its goals are proved");
    } catch (const Flaw& flaw) {
      throw Flaw(fmt::format("lemma {}, step {}: {}", lemma_, done, flaw.what()));
    }
  }

  /// Replaces the first open goal, which is the last of `open_`, by its subgoals.
  void apply(const Step& step) {
    Goal& goal = open_.back();
    const auto atom = [&](size_t index) {
      require(index < step.atoms.size(), "the step names too few atoms");
      return step.atoms[index];
    };
    switch (step.rule) {
      case Rule::axiom:
        require(goal.left.empty() && goal.right.empty() && goal.pure_part_follows(arithmetic_),
                "the right side does not follow");
        open_.pop_back();
        break;
      case Rule::contradiction:
        require(goal.pointers_contradict() || !arithmetic_.solve(goal.facts()), "the left side is not contradictory");
        open_.pop_back();
        break;
      case Rule::unfold_left: unfold_left(goal.take_left(atom(0))); break;
      case Rule::unfold_right: unfold_right(goal, goal.take_right(atom(0)), step.number); break;
      case Rule::match: match(goal, atom(0), atom(1)); break;
      case Rule::split_pointers:
      case Rule::split_integers: split(step); break;
      case Rule::lemma_left:
      case Rule::lemma_right: {
        require(step.number >= 1 && step.number < proof_.lemmas.size(), "there is no such lemma");
        const auto use = step.rule == Rule::lemma_left ? apply_left : apply_right;
        uses_.push_back({lemma_, step.number, use(goal, proof_.lemmas[step.number].statement, step, arithmetic_)});
        break;
      }
      case Rule::segment_empty: {
        const auto [start, end] = ends(goal.take_left(atom(0)));
        require(goal.find(start) == goal.find(end), "the segment may have cells");
        break;
      }
      case Rule::segment_nonempty: segment_nonempty(goal, atom(0)); break;
      case Rule::segment_prefix: segment_prefix(goal, atom(0), atom(1)); break;
    }
  }

  const std::vector<Formula>& rules_of(const Atom& call) const {
    require(call.predicate.valid() && definitions_.predicates[call.predicate].defined, "only a call can be unfolded");
    return definitions_.predicates[call.predicate].rules;
  }

  void unfold_left(const Atom& call) {
    const Goal rest = std::move(open_.back());
    open_.pop_back();
    const std::vector<Formula>& rules = rules_of(call);
    for (auto rule = rules.rbegin(); rule != rules.rend(); ++rule) {
      Goal& next = open_.emplace_back(rest);
      next.add_left(*rule, next.extend(nil_and(call.arguments), *rule, false), call.ancestor);
    }
  }

  void unfold_right(Goal& goal, const Atom& call, uint32_t index) const {
    require(index < rules_of(call).size(), "there is no such rule");
    goal.add_right(rules_of(call)[index], goal.extend(nil_and(call.arguments), rules_of(call)[index], true));
  }

  static void match(Goal& goal, uint32_t left, uint32_t right) {
    const Atom given = goal.take_left(left);
    const Atom wanted = goal.take_right(right);
    require(given.same_kind(wanted), "the atoms are of different kinds");
    for (size_t i = 0; i < given.arguments.size(); ++i) goal.demand_equal(given.arguments[i], wanted.arguments[i]);
    goal.solve_demands();
    goal.frame(given);
  }

  /// The case in which the equation or constraint holds comes first.
  void split(const Step& step) {
    open_.push_back(Goal(open_.back()));
    Goal& yes = open_.back();
    Goal& no = open_[open_.size() - 2];
    if (step.rule == Rule::split_pointers) {
      require(step.pairs.size() == 1, "a split needs one pair");
      const auto [a, b] = step.pairs[0];
      require(!yes.is_integer(a) && !yes.is_integer(b) && !yes.is_existential(a) && !yes.is_existential(b),
              "a split needs universal pointers");
      yes.assume_equal(a, b);
      no.assume_distinct(a, b);
      return;
    }
    require(step.constraints.size() == 1, "a split needs one constraint");
    for (const Monomial& monomial : step.constraints[0].term.monomials) {
      require(yes.is_universal_integer(monomial.variable), "a split needs universal integers");
    }
    yes.assume(step.constraints[0]);
    no.assume(step.constraints[0].negated());
  }

  Segment segment_of(const Atom& call) const {
    const std::optional<Segment> segment =
        call.predicate.valid() ? as_segment(definitions_, call.predicate) : std::nullopt;
    require(segment.has_value(), "the atom is no list segment");
    return *segment;
  }

  VarPair ends(const Atom& call) const { return segment_of(call).ends(call.arguments); }

  void segment_nonempty(Goal& goal, uint32_t number) const {
    Atom call = goal.take_left(number);
    const auto [start, end] = ends(call);
    require(goal.known_distinct(start, end), "the segment may be empty");
    call.allocated.push_back(start);
    goal.put_left(number, std::move(call));
  }

  /// A segment from a to b, and one from b to c, make one from a to c if c is none of the first one's cells.
  void segment_prefix(Goal& goal, uint32_t left, uint32_t right) const {
    const Atom given = goal.take_left(left);
    Atom wanted = goal.take_right(right);
    const Segment prefix = segment_of(given);
    const Segment whole = segment_of(wanted);
    const auto [start, middle] = prefix.ends(given.arguments);
    const auto [wanted_start, end] = whole.ends(wanted.arguments);
    require(prefix.is_like(whole) && goal.find(start) == goal.find(wanted_start) &&
                (goal.find(end) == goal.find(middle) || goal.known_elsewhere(end)),
            "the segment may not be a prefix");
    wanted.arguments[whole.start] = middle;
    goal.right[right] = std::move(wanted);
    goal.frame(given);
  }

  const Definitions& definitions_;
  const proof::Statement problem_;
  const proof::Proof& proof_;
  Budget& budget_;
  smt::Arithmetic arithmetic_;
  const proof::Invariants invariants_;
  uint32_t lemma_ = 0;
  std::vector<Goal> open_;
  std::vector<Use> uses_;
};

}  // namespace

std::optional<std::string> find_flaw(const Definitions& definitions, const Formula& left, const Formula& right,
                                     const proof::Proof& proof, Budget& budget, const Onlooker& onlooker) {
  try {
    Checker(definitions, left, right, proof, budget).check(onlooker);
    return std::nullopt;
  } catch (const Flaw& flaw) {
    return flaw.what();
  }
}

}  // namespace cairn::certify
