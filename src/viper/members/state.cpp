#include "viper/members/state.hpp"

#include <algorithm>

namespace cairn::viper {

namespace {

constexpr uint32_t kLongestRowWithoutBounds = 4;
/// A generated method can have thousands of joins, and few of their numbers move in one direction.
constexpr uint64_t kStepsForBound = 3000;

class Joiner {
 public:
  Joiner(Reasoner& reasoner, JoinHistory& rows)
      : reasoner_(reasoner), rows_(rows), terms_(reasoner.terms), amounts_(reasoner) {}

  State run(const State& a, const State& b) {
    join_paths(a.point, b.point);
    State state{.store = a.store, .heap = heap(a.heap, b.heap)};
    for (auto& [variable, own] : state.store) own = value(own, b.store.at(variable));
    for (const auto& [name, label] : a.labels) state.labels[name] = {label.heap, terms_.both(first_, label.reached)};
    for (const auto& [name, label] : b.labels) {
      const auto other = a.labels.find(name);
      if (other == a.labels.end()) {
        state.labels[name] = {label.heap, terms_.both(terms_.negation(first_), label.reached)};
      } else {
        const std::shared_ptr<const Heap>& first = other->second.heap;
        state.labels[name] = {first == label.heap ? first : std::make_shared<const Heap>(heap(*first, *label.heap)),
                              terms_.choice(first_, other->second.reached, label.reached)};
      }
    }
    for (size_t i = 0; i < a.lenders.size(); ++i) state.lenders.push_back(heap(a.lenders[i], b.lenders[i]));
    state.point = reasoner_.path.here();
    state.turns.assign(a.turns.begin(), std::ranges::mismatch(a.turns, b.turns).in1);
    return state;
  }

 private:
  void join_paths(smt::Path::Point a, smt::Path::Point b) {
    smt::Path& path = reasoner_.path;
    const smt::Path::Point start = path.common_start(a, b);
    const auto facts_up_to = [&](smt::Path::Point end) {
      path.go_to(end);
      const Reasoner::Learned learned = reasoner_.learned_since(start);
      return terms_.both(learned.knowledge, learned.licences);
    };
    const Term second = facts_up_to(b);
    const Term first = facts_up_to(a);
    // The condition that parted the two paths tells them apart, if there is one.
    const std::vector<smt::Path::Fact> since = path.between(start, b);
    const auto parting = std::ranges::find_if(
        since, [&](const smt::Path::Fact& fact) { return path.evident(terms_.negation(fact.formula)); });
    first_ = parting != since.end() ? terms_.negation(parting->formula) : reasoner_.fresh("branch", smt::kBool);
    path.go_to(start);
    if (first != first_) reasoner_.assume(terms_.implies(first_, first));
    if (second != terms_.negation(first_)) reasoner_.assume(terms_.implies(terms_.negation(first_), second));
  }

  /// A row of choices between numbers makes Z3 try all their combinations. So the common part of the two is taken
  /// out, and the rest gets bounds, which Z3 can add up: its two values if they are constants, and otherwise, once the
  /// row has some length, the direction in which the number has moved.
  Term value(Term a, Term b) {
    // In a proof script, values depend on the left side, and so cannot have bounds as axioms.
    if (a == b || terms_.sort_of(a) != smt::kInt || !reasoner_.bound.empty()) return terms_.choice(first_, a, b);
    const smt::LinearForm left = terms_.linear_form(a);
    smt::LinearForm shared;
    std::ranges::copy_if(terms_.linear_form(b).parts, std::back_inserter(shared.parts),
                         [&](const auto& part) { return std::ranges::count(left.parts, part) > 0; });
    const Term common = terms_.from_linear(shared, smt::kInt);
    const Term then = terms_.minus(a, common);
    const Term otherwise = terms_.minus(b, common);
    const Term rest = terms_.name(terms_.choice(first_, then, otherwise));
    const Term total = terms_.plus(common, rest);
    const uint32_t length = rows_[rest] = 1 + std::max(row_length(a), row_length(b));
    if (terms_.value_of(then) && terms_.value_of(otherwise)) {
      const bool rising = terms_.less(otherwise, then) == kTrue;
      terms_.add_axiom(
          terms_.both(terms_.at_most(rising ? otherwise : then, rest), terms_.at_most(rest, rising ? then : otherwise)),
          {terms_.symbols_in(rest)});
    } else if (length > kLongestRowWithoutBounds) {
      const Term before = row_length(common) > 0 ? common : row_length(a) > row_length(b) ? a : b;
      const Term moved = terms_.minus(total, before);
      const Term still = terms_.number({0}, smt::kInt);
      for (const Term bound : {terms_.at_most(still, moved), terms_.at_most(moved, still)}) {
        if (!reasoner_.holds_easily(bound, kStepsForBound)) continue;
        reasoner_.assume(bound);
        break;
      }
    }
    return total;
  }

  uint32_t row_length(Term number) const {
    uint32_t longest = 0;
    for (const auto& [part, factor] : terms_.linear_form(number).parts) {
      if (const auto found = rows_.find(part); found != rows_.end()) longest = std::max(longest, found->second);
    }
    return longest;
  }

  Heap heap(const Heap& a, const Heap& b) {
    Heap both = a;
    for (const auto& [number, holding] : b) both[number];
    for (auto& [number, holding] : both) {
      const Holding& other = holding_of(b, reasoner_.theory.resource(number));
      join_chunks(holding.chunks, other.chunks);
      join_shares(holding.shares, other.shares);
      holding.stale = holding.stale || other.stale || holding.values.valid() != other.values.valid();
      if (!holding.values.valid()) {
        holding.values = other.values;
      } else if (other.values.valid() && other.values != holding.values) {
        holding.values = reasoner_.name(terms_.choice(first_, holding.values, other.values));
      }
    }
    return both;
  }

  void join_chunks(std::vector<Chunk>& chunks, std::vector<Chunk> others) {
    for (Chunk& chunk : chunks) {
      const auto other = std::ranges::find(others, chunk.location, &Chunk::location);
      if (other == others.end()) {
        chunk.amount = amounts_.when(first_, chunk.amount);
        continue;
      }
      chunk.amount = amounts_.either(first_, chunk.amount, other->amount);
      chunk.value = value(chunk.value, other->value);
      others.erase(other);
    }
    for (const Chunk& other : others)
      chunks.push_back({other.location, amounts_.when(terms_.negation(first_), other.amount), other.value});
  }

  void join_shares(std::vector<Share>& shares, std::vector<Share> others) {
    for (Share& share : shares) {
      if (const auto other = std::ranges::find(others, share); other != others.end()) {
        others.erase(other);
      } else {
        share.guard = terms_.both(first_, share.guard);
      }
    }
    for (Share& other : others) {
      other.guard = terms_.both(terms_.negation(first_), other.guard);
      shares.push_back(other);
    }
  }

  Reasoner& reasoner_;
  JoinHistory& rows_;
  smt::Terms& terms_;
  Amounts amounts_;
  Term first_;  ///< holds on the first path and not on the second
};

}  // namespace

State join(Reasoner& reasoner, const State& a, const State& b, JoinHistory& history) {
  return Joiner(reasoner, history).run(a, b);
}

}  // namespace cairn::viper
