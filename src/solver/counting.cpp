#include "solver/counting.hpp"

#include <algorithm>
#include <utility>

#include "solver/formulas.hpp"
#include "solver/invariants.hpp"

namespace cairn::solver {

namespace {

using automata::State;
using automata::Step;

constexpr uint64_t kMostRules = 2'000'000;
constexpr int kAttemptsPerCase = 3;
constexpr size_t kMostCasesTried = 50;
constexpr uint32_t kMostIdleRules = 1000;

/// Adds to the states of an automaton whether there is a cell.
class WithEmptiness : public automata::Automaton {
 public:
  explicit WithEmptiness(automata::Automaton* inner) : inner_(inner) {}

  State transition(const Step& step) override {
    bool nonempty = !step.rule.cells.empty();
    for (const State child : step.children) nonempty |= pairs_[child][1] != 0;
    return pairs_.intern(Words{inner_ == nullptr ? 0 : inner_->transition(inner_step(step)), nonempty ? 1U : 0U});
  }
  bool accepts(State state, const Step& step) override {
    return inner_ == nullptr || inner_->accepts(pairs_[state][0], inner_step(step));
  }

 private:
  Step inner_step(const Step& step) {
    children_.clear();
    for (const State child : step.children) children_.push_back(pairs_[child][0]);
    return {step.rule, children_, step.aliases};
  }

  automata::Automaton* inner_;
  Interner pairs_;
  std::vector<State> children_;
};

/// A predicate for each state, and the cases of the formula over them.
struct Refined {
  Definitions definitions;
  IdVector<PredicateId, std::vector<RuleRef>> origins;
  std::vector<Formula> cases;
};

Refined refine(Definitions definitions, const Formula& formula, automata::Automaton* automaton, Budget& budget) {
  const PredicateId top = add_as_predicate(definitions, formula);
  const Formula goal = definitions.call_of(top);
  WithEmptiness states(automaton);
  automata::Engine engine(definitions, goal, {&states}, budget);
  const std::vector<automata::Engine::Transition> transitions = engine.saturate(top);
  Refined result{{definitions.records}};
  for (uint32_t entry = 0; entry < engine.entry_count(); ++entry) {
    result.definitions.predicates.add({"", definitions.predicates[engine.predicate_of(entry)].parameters});
    result.origins.add({});
  }
  for (const auto& [origin, children, entry] : transitions) {
    budget.tick(32);
    Formula rule = definitions.rule(origin);
    for (size_t call = 0; call < children.size(); ++call) rule.calls[call].predicate = {children[call]};
    if (origin.predicate != top) {
      result.definitions.predicates[{entry}].rules.push_back(std::move(rule));
      result.origins[{entry}].push_back(origin);
    } else if (engine.entry(entry).accepted) {
      result.cases.push_back(std::move(rule));
    }
  }
  return result;
}

/// How the rule for a call is chosen.
enum class Steering {
  /// Its caller has fixed its size, and any rule will do that can have that size. This needs the size to be linear in
  /// the integers, and then always ends.
  by_size,
  /// The rule whose invariants promise the fewest cells. This suits trees of a given height.
  greedy,
};

/// Builds an unfolding in preorder, and so numbers variables as unfold() does.
class UnfoldingBuilder {
 public:
  UnfoldingBuilder(const Refined& refined, const proof::Invariants& invariants, Steering steering, int spread,
                   Random& random, Budget& budget)
      : refined_(refined),
        invariants_(invariants),
        steering_(steering),
        spread_(spread),
        random_(random),
        budget_(budget) {}

  bool build(const Formula& formula) {
    const std::optional<smt::Assignment> values =
        Facts(arithmetic_with_invariants(formula, invariants_)).sample(wanted(formula), spread_, random_);
    if (!values) return false;
    if (std::cmp_greater(values->at(0), kMostRules)) throw GiveUp("a model would have more than two million cells");
    adopt(formula, {}, *values, 0, 0);
    while (!pending_.empty()) {
      const Pending call = std::move(pending_.back());
      pending_.pop_back();
      if (!expand(call)) return false;
    }
    return true;
  }

  Derivation derivation() const {
    // Backwards, the children of a node are the last nodes finished, the first child on top.
    Derivation result;
    std::vector<uint32_t> finished;
    for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
      const std::vector<uint32_t> children(finished.rbegin(), finished.rbegin() + node->second);
      finished.resize(finished.size() - children.size());
      finished.push_back(result.add(node->first, children));
    }
    return result;
  }
  const smt::Assignment& integers() const { return integers_; }

 private:
  struct Pending {
    PredicateId predicate;
    smt::Assignment values;  ///< of its integer parameters and, if that steers, its size
    uint32_t idle_rules;
  };
  struct Choice {
    uint32_t rule;
    smt::Assignment values;
  };

  static Vars wanted(const Formula& rule) {
    Vars variables = integer_variables(rule);
    variables.push_back(0);
    for (uint32_t call = 0; call < rule.calls.size(); ++call) variables.push_back(proof::size_variable(call));
    return variables;
  }

  void adopt(const Formula& rule, RuleRef origin, const smt::Assignment& values, uint32_t parameters,
             uint32_t idle_rules) {
    nodes_.emplace_back(origin, count(rule.calls));
    for (Var variable = parameters + 1; variable < rule.variables.size(); ++variable, ++next_variable_) {
      if (!rule.is_pointer(variable)) integers_.emplace_hint(integers_.end(), next_variable_, values.at(variable));
    }
    for (uint32_t index = count(rule.calls); index-- > 0;) {
      Pending& call = pending_.emplace_back(Pending{rule.calls[index].predicate, {}, idle_rules});
      if (steering_ == Steering::by_size) call.values[0] = values.at(proof::size_variable(index));
      const Vars& arguments = rule.calls[index].arguments;
      for (uint32_t i = 0; i < arguments.size(); ++i) {
        if (!rule.is_pointer(arguments[i])) call.values[i + 1] = values.at(arguments[i]);
      }
    }
  }

  bool expand(const Pending& call) {
    budget_.tick(8);
    if (nodes_.size() > 2 * kMostRules) throw GiveUp("no model of at most two million cells was found");
    if (call.idle_rules > kMostIdleRules) return false;
    const std::optional<Choice> choice = steering_ == Steering::by_size ? any_rule(call) : smallest_rule(call);
    if (!choice) return false;
    const Formula& rule = refined_.definitions.rule({call.predicate, choice->rule});
    adopt(rule, refined_.origins[call.predicate][choice->rule], choice->values, rule.free_count,
          rule.cells.empty() ? call.idle_rules + 1 : 0);
    return true;
  }

  std::optional<Choice> any_rule(const Pending& call) {
    const size_t rules = refined_.origins[call.predicate].size();
    const size_t first = spread_ == 0 ? 0 : random_();
    for (size_t i = 0; i < rules; ++i) {
      if (std::optional<Choice> choice = try_rule(call, (first + i) % rules)) return choice;
    }
    return std::nullopt;
  }

  std::optional<Choice> smallest_rule(const Pending& call) {
    const auto [known, is_new] = smallest_.try_emplace({call.predicate, call.values});
    std::optional<Choice>& best = known->second;
    for (uint32_t index = 0; is_new && index < refined_.origins[call.predicate].size(); ++index) {
      std::optional<Choice> choice = try_rule(call, index);
      if (choice && (!best || choice->values.at(0) < best->values.at(0))) best = std::move(choice);
    }
    return best;
  }

  std::optional<Choice> try_rule(const Pending& call, uint32_t index) {
    const Formula& rule = refined_.definitions.rule({call.predicate, index});
    const auto [known, is_new] = conditions_.try_emplace({call.predicate, index});
    if (is_new) known->second = Facts(arithmetic_with_invariants(rule, invariants_));
    budget_.tick(32);
    Facts facts = known->second;
    for (const auto& [variable, value] : call.values)
      facts.add(Constraint::equal(LinearTerm::of(variable), LinearTerm::number(value)));
    std::optional<smt::Assignment> values = facts.sample(wanted(rule), spread_, random_);
    if (!values) return std::nullopt;
    return Choice{index, std::move(*values)};
  }

  const Refined& refined_;
  const proof::Invariants& invariants_;
  Steering steering_;
  int spread_;
  Random& random_;
  Budget& budget_;
  std::map<RuleRef, Facts> conditions_;
  std::map<std::pair<PredicateId, smt::Assignment>, std::optional<Choice>> smallest_;
  std::vector<Pending> pending_;
  std::vector<std::pair<RuleRef, uint32_t>> nodes_;  ///< in preorder, each with its number of calls
  smt::Assignment integers_;
  Var next_variable_ = 1;
};

Refined with_one_cell_a_rule(Refined refined) {
  for (Predicate& predicate : refined.definitions.predicates) {
    for (Formula& rule : predicate.rules) rule.cells.resize(std::min<size_t>(rule.cells.size(), 1));
  }
  return refined;
}

/// Z3 decides, and checks the invariants first.
bool excludes_every_case(const Refined& refined, const proof::Invariants& invariants, Budget& budget) {
  smt::Arithmetic arithmetic(budget);
  for (const PredicateId id : refined.definitions.predicates.ids()) {
    for (const Formula& rule : refined.definitions.predicates[id].rules) {
      if (!arithmetic.implies(arithmetic_with_invariants(rule, invariants), {}, invariants[id].arithmetic)) {
        throw GiveUp("internal error: an invariant failed its check");
      }
    }
  }
  return std::ranges::none_of(refined.cases, [&](const Formula& formula) {
    return arithmetic.solve(arithmetic_with_invariants(formula, invariants)).has_value();
  });
}

}  // namespace

std::optional<Witness> find_model_by_counting(const Definitions& definitions, const Formula& formula,
                                              automata::Automaton* automaton, Budget& budget) {
  const Refined refined = refine(definitions, formula, automaton, budget);
  Atoms calls;
  for (const Formula& one : refined.cases) calls.calls.insert(calls.calls.end(), one.calls.begin(), one.calls.end());
  // Counting rules shows that a list built from pairs has an even length. Counting cells suits rules of mixed sizes.
  for (const bool count_rules : {true, false}) {
    const Refined counted = count_rules ? with_one_cell_a_rule(refined) : refined;
    Samples samples(counted.definitions, budget);
    const proof::Invariants invariants = infer_invariants(counted.definitions, calls, true, samples, budget);
    const auto build = [&](Steering steering) -> std::optional<Witness> {
      size_t tried = 0;
      for (const Formula& one : counted.cases) {
        budget.tick(200);
        if (Facts(arithmetic_with_invariants(one, invariants)).contradictory() || ++tried > kMostCasesTried) continue;
        for (int attempt = 0; attempt < kAttemptsPerCase; ++attempt) {
          UnfoldingBuilder builder(counted, invariants, steering, 4 * attempt * attempt, samples.random(), budget);
          if (builder.build(one))
            return make_witness(definitions, formula, builder.derivation(), builder.integers(), budget);
        }
      }
      return std::nullopt;
    };
    if (std::optional<Witness> witness = build(Steering::by_size)) return witness;
    if (excludes_every_case(counted, invariants, budget)) return std::nullopt;
    if (count_rules) continue;
    if (std::optional<Witness> witness = build(Steering::greedy)) return witness;
  }
  throw GiveUp("the invariants that were found neither exclude a model nor lead to one");
}

}  // namespace cairn::solver
