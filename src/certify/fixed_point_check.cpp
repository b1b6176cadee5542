#include "certify/fixed_point_check.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "certify/goal.hpp"
#include "certify/situation.hpp"

namespace cairn::certify {

namespace {

using proof::Item;
using proof::Piece;
using proof::Reading;
using Kind = Situation::Kind;

Vars first_numbers(size_t size) {
  Vars numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0U);
  return numbers;
}

Item item_of(const PointsTo& cell) {
  require(cell.whole(), "a fixed point cannot speak of single fields");
  Item item{{}, cell.record, cell.values};
  item.arguments.insert(item.arguments.begin(), cell.source);
  return item;
}

Piece renamed(Piece piece, const Vars& variables) {
  for (Var& argument : piece.head.arguments) argument = at(variables, argument);
  for (Item& hole : piece.holes) {
    for (Var& argument : hole.arguments) argument = at(variables, argument);
  }
  return piece;
}

/// Checks that one reading follows for a rule.
class AssemblyCheck {
 public:
  /// `allocated` are the parameters that the result lists as allocated.
  AssemblyCheck(const proof::Proof& proof, Situation situation, const Formula& rule, const Vars& allocated,
                const Reading& claim)
      : proof_(proof),
        situation_(std::move(situation)),
        rule_(rule),
        cells_named_(nil_and(allocated)),
        claim_(claim),
        variables_(first_numbers(rule.free_count + 1)) {}

  void run(const Vars& children, const proof::Assembly& assembly) {
    for (const auto& [a, b] : claim_.equal) situation_.assume_equal(at(variables_, a), at(variables_, b));
    if (situation_.contradictory()) return;
    size_t choice = 0;
    for (const PointsTo& cell : rule_.cells) use_production(at(assembly.choices, choice++), &cell);
    for (size_t call = 0; call < children.size(); ++call) {
      use_reading(at(proof_.fixed_point->states[children[call]].readings, at(assembly.choices, choice++)),
                  nil_and(rule_.calls[call].arguments));
    }
    if (choice < assembly.choices.size()) use_production(assembly.choices[choice], nullptr);

    for (size_t i = 0; i < claim_.hidden.size(); ++i) variables_.push_back(situation_.add(Kind::free));
    require(claim_.unknown_count <= kMostUnknowns, "a reading has too many unknowns");
    for (size_t i = 0; i < claim_.unknown_count; ++i) variables_.push_back(situation_.add(Kind::arbitrary));
    connect(assembly);
    for (size_t i = 0; i < claim_.hidden.size(); ++i) {
      const Var value = variables_[rule_.free_count + 1 + i];
      require(fits(value, claim_.hidden[i]), "a hidden value is not as its reading says");
      if (claim_.hidden[i].allocated) cells_named_.push_back(value);
    }
    for (const auto& [a, b] : needed_)
      require(is_met(a, b) || is_met(b, a), "a disequality that a piece needs does not follow");
  }

 private:
  static constexpr uint32_t kMostUnknowns = 100'000;

  void unify(const Item& a, const Item& b) {
    require(a.predicate == b.predicate && a.record == b.record && a.arguments.size() == b.arguments.size(),
            "two pieces do not fit together");
    for (size_t i = 0; i < a.arguments.size(); ++i) situation_.unify(a.arguments[i], b.arguments[i]);
  }

  void use_production(uint32_t number, const PointsTo* cell) {
    const proof::Production& production = at(proof_.fixed_point->productions, number);
    const Formula& body = proof_.lemmas[production.lemma].statement.left;
    Vars variables{kNil};
    while (variables.size() < body.variables.size()) variables.push_back(situation_.add(Kind::free));
    Piece piece{production.head};
    for (const PointsTo& hole : body.cells) piece.holes.push_back(item_of(hole));
    for (const Call& hole : body.calls) piece.holes.push_back({hole.predicate, {}, hole.arguments});
    piece = renamed(std::move(piece), variables);
    require(production.has_cell == (cell != nullptr), "a production is used for the wrong number of cells");
    if (cell != nullptr) {
      unify(at(piece.holes, 0), item_of(*cell));
      piece.holes.erase(piece.holes.begin());
    }
    for (const auto& [a, b] : body.distinct) needed_.push_back({variables[a], variables[b]});
    pieces_.push_back(std::move(piece));
  }

  void use_reading(const Reading& reading, const Vars& parameters) {
    for (const auto& [a, b] : reading.equal) {
      require(situation_.find(at(parameters, a)) == situation_.find(at(parameters, b)),
              "an equality that a reading needs does not follow");
    }
    Vars variables = parameters;
    for (const proof::Unnamed& hidden : reading.hidden) variables.push_back(situation_.add(hidden, parameters));
    require(reading.unknown_count <= kMostUnknowns, "a reading has too many unknowns");
    for (size_t i = 0; i < reading.unknown_count; ++i) variables.push_back(situation_.add(Kind::free));
    for (const Piece& piece : reading.pieces) pieces_.push_back(renamed(piece, variables));
    for (const auto& [a, b] : reading.distinct) needed_.push_back({at(variables, a), at(variables, b)});
    for (const auto& [variable, avoided] : reading.avoids)
      needed_.push_back({at(variables, variable), situation_.add(avoided, parameters)});
  }

  /// The pieces must form a tree for each piece of the claim, with exactly its holes left open.
  void connect(const proof::Assembly& assembly) {
    Vars first_hole;
    uint32_t holes = 0;
    for (const Piece& piece : pieces_) first_hole.push_back(std::exchange(holes, holes + count(piece.holes)));
    std::vector<bool> used(pieces_.size());
    for (size_t index = 0; index < claim_.pieces.size(); ++index) {
      const Piece wanted = renamed(claim_.pieces[index], variables_);
      const size_t first_open = used.size();
      used.resize(first_open + wanted.holes.size());
      for (std::vector<std::pair<Item, uint32_t>> open{{wanted.head, at(assembly.heads, index)}}; !open.empty();) {
        const auto [item, filler] = std::move(open.back());
        open.pop_back();
        require(filler < used.size() && !used[filler] && (filler < pieces_.size() || filler >= first_open),
                "the pieces do not form trees");
        used[filler] = true;
        unify(item, filler < pieces_.size() ? pieces_[filler].head : wanted.holes[filler - first_open]);
        for (size_t hole = 0; filler < pieces_.size() && hole < pieces_[filler].holes.size(); ++hole) {
          open.emplace_back(pieces_[filler].holes[hole], at(assembly.fillers, first_hole[filler] + hole));
        }
      }
      require(std::all_of(used.begin() + static_cast<ptrdiff_t>(first_open), used.end(), std::identity()),
              "a hole is not used");
    }
    require(std::ranges::all_of(used, std::identity()), "a piece is not used");
  }

  bool same(Var a, Var b) const { return situation_.find(a) == situation_.find(b); }

  bool fits(Var value, const proof::Unnamed& unnamed) const {
    const bool new_cell = situation_.allocated(value) &&
                          std::ranges::none_of(cells_named_, [&](Var named) { return same(named, value); });
    return situation_.kind(value) == Kind::given && (new_cell || !unnamed.allocated) &&
           std::ranges::all_of(unnamed.apart, [&](Var other) {
             return other <= rule_.free_count && situation_.distinct(value, other);
           });
  }

  /// A value that is still free can be one that occurs nowhere else.
  bool is_met(Var a, Var b) const {
    if (same(a, b)) return false;
    return situation_.kind(a) == Kind::free || situation_.distinct(a, b) ||
           std::ranges::any_of(claim_.distinct,
                               [&](VarPair pair) {
                                 return same(at(variables_, pair.left), a) && same(at(variables_, pair.right), b);
                               }) ||
           std::ranges::any_of(claim_.avoids, [&](const auto& avoid) {
             return same(at(variables_, avoid.first), a) && fits(b, avoid.second);
           });
  }

  const proof::Proof& proof_;
  Situation situation_;
  const Formula& rule_;
  Vars cells_named_;
  const Reading& claim_;
  Vars variables_;  ///< of the claim
  std::vector<Piece> pieces_;
  std::vector<VarPair> needed_;
};

class FixedPointCheck {
 public:
  FixedPointCheck(const Definitions& definitions, const proof::Statement& problem, const proof::Proof& proof,
                  Budget& budget)
      : definitions_(definitions),
        problem_(problem),
        proof_(proof),
        point_(*proof.fixed_point),
        budget_(budget),
        states_of_(definitions.predicates.size()) {}

  void run() {
    for (const proof::Production& production : point_.productions) check_production(production);
    for (uint32_t state = 0; state < point_.states.size(); ++state)
      states_of_[point_.states[state].predicate].push_back(state);
    for (const proof::Transition& transition : point_.transitions)
      transitions_[key_of(transition.rule, transition.children)] = &transition;
    for (const PredicateId id : definitions_.reachable_from(problem_.left)) {
      require(definitions_.predicates[id].defined, "a predicate is not defined");
      for (uint32_t index = 0; index < definitions_.predicates[id].rules.size(); ++index)
        check_rule({id, index}, definitions_.rule({id, index}));
    }
    check_rule({}, problem_.left);
  }

 private:
  using Key = std::pair<RuleRef, std::vector<uint32_t>>;
  static Key key_of(RuleRef rule, const Vars& children) { return {rule, {children.begin(), children.end()}}; }

  void check_production(const proof::Production& production) const {
    require(production.lemma >= 1, "there is no such lemma");
    const auto& [left, right, outside] = at(proof_.lemmas, production.lemma).statement;
    const Item& head = production.head;
    const bool fits =
        head.predicate.valid() ||
        (head.record.valid() ? !head.arguments.empty() : head.arguments.size() == problem_.right.free_count);
    require(fits && left.equal.empty() && left.arithmetic.empty() && outside.empty(), "a production is malformed");
    for (const Var argument : head.arguments) at(left.variables, argument);
    const Formula expected = formula_of(head, left, problem_.right);
    require(static_cast<const Atoms&>(right) == expected && right.free_count == expected.free_count,
            "a lemma does not prove the head of its production");
  }

  /// Goes through the consistent choices of states for the calls.
  void check_rule(RuleRef rule, const Formula& body) {
    for (std::vector<std::pair<Situation, Vars>> open{{Situation(body), {}}}; !open.empty();) {
      const auto [situation, children] = std::move(open.back());
      open.pop_back();
      budget_.tick(8 + body.variables.size());
      if (situation.contradictory()) continue;
      if (children.size() == body.calls.size()) {
        const auto transition = transitions_.find(key_of(rule, children));
        require(transition != transitions_.end(), "the fixed point lacks a transition");
        check_transition(*transition->second, body, situation);
        continue;
      }
      const Call& call = body.calls[children.size()];
      for (const uint32_t state : states_of_[call.predicate]) {
        open.emplace_back(situation, children).first.assume(point_.states[state], nil_and(call.arguments));
        open.back().second.push_back(state);
      }
    }
  }

  void check_transition(const proof::Transition& transition, const Formula& body, const Situation& situation) const {
    Vars free = first_numbers(body.free_count + 1);
    free.erase(free.begin());
    const proof::State goal{.readings = {{.pieces = {{{.arguments = free}}}}}};
    const proof::State& result = transition.rule.predicate.valid() ? at(point_.states, transition.result) : goal;
    const auto parameters = [&](VarPair pair) { return std::max(pair.left, pair.right) <= body.free_count; };
    bool follows = result.predicate == transition.rule.predicate &&
                   std::ranges::all_of(
                       result.equal,
                       [&](VarPair p) { return parameters(p) && situation.find(p.left) == situation.find(p.right); }) &&
                   std::ranges::all_of(result.distinct,
                                       [&](VarPair p) { return parameters(p) && situation.distinct(p.left, p.right); });
    Vars cells{kNil};
    for (const Var parameter : result.allocated) {
      follows = follows && parameter <= body.free_count && situation.allocated(parameter) &&
                std::ranges::all_of(cells, [&](Var other) { return situation.distinct(other, parameter); });
      cells.push_back(parameter);
    }
    require(follows, "a state does not follow from its transition");
    for (size_t index = 0; index < result.readings.size(); ++index) {
      budget_.tick(64);
      AssemblyCheck(proof_, situation, body, result.allocated, result.readings[index])
          .run(transition.children, at(transition.assemblies, index));
    }
  }

  const Definitions& definitions_;
  const proof::Statement& problem_;
  const proof::Proof& proof_;
  const proof::FixedPoint& point_;
  Budget& budget_;
  IdVector<PredicateId, Vars> states_of_;
  std::map<Key, const proof::Transition*> transitions_;
};

}  // namespace

void check_fixed_point(const Definitions& definitions, const proof::Statement& problem, const proof::Proof& proof,
                       Budget& budget) {
  FixedPointCheck(definitions, problem, proof, budget).run();
}

}  // namespace cairn::certify
