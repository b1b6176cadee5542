#include "match/store.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

namespace cairn::match {

namespace {

constexpr size_t kUsualUnknowns = 16;

Term at_offset(Term term, uint32_t offset) {
  term.value.offset = offset;
  return term;
}

void encode_term(const Term& term, Words& words) {
  const auto number = static_cast<uint64_t>(term.value.number);
  if (term.known()) {
    words.insert(words.end(),
                 {static_cast<uint32_t>(term.value.kind), term.value.offset, static_cast<uint32_t>(number)});
    if (term.value.kind == Value::Kind::integer) words.push_back(static_cast<uint32_t>(number >> 32U));
  } else {
    words.insert(words.end(), {kNone, term.value.offset, term.unknown});
  }
}

}  // namespace

void Pattern::encode(Words& words) const {
  words.push_back(count(terms));
  for (const Term& term : terms) encode_term(term, words);
  words.insert(words.end(), record_starts.begin(), record_starts.end());
  for (const auto& [a, b] : distinct) {
    encode_term(a, words);
    encode_term(b, words);
  }
}

Term Store::fresh() {
  if (unknowns_.capacity() == 0) {
    unknowns_.reserve(kUsualUnknowns);
    trail_.reserve(kUsualUnknowns);
  }
  unknowns_.emplace_back();
  return {{}, count(unknowns_) - 1};
}

Store::Mark Store::mark() const {
  return {count(trail_), count(unknowns_), count(watches_), count(disequalities_), count(constraints_), count(closed_)};
}

void Store::undo(const Mark& mark) {
  for (; trail_.size() > mark.trail; trail_.pop_back()) unknowns_[trail_.back().first] = trail_.back().second;
  for (; closed_.size() > mark.closed; closed_.pop_back()) constraints_[closed_.back()].closed = false;
  unknowns_.resize(mark.unknowns);
  watches_.resize(mark.watches);
  disequalities_.resize(mark.disequalities);
  constraints_.resize(mark.constraints);
  agenda_.clear();
}

Store::Unknown& Store::edit(uint32_t unknown) {
  trail_.emplace_back(unknown, unknowns_[unknown]);
  return unknowns_[unknown];
}

void Store::watch(uint32_t unknown, uint32_t index, bool arithmetic) {
  watches_.push_back({unknowns_[unknown].first_watch, index, arithmetic});
  edit(unknown).first_watch = count(watches_) - 1;
}

bool Store::require_record_start(Term term) {
  term = resolve(term);
  if (term.known()) return term.value.is_record_start();
  if (term.value.offset != 0) return false;
  edit(term.unknown).record_start = true;
  return true;
}

bool Store::bind(uint32_t unknown, Term term) {
  if (term.unknown == unknown || (unknowns_[unknown].record_start && !require_record_start(term))) return false;
  Unknown& entry = edit(unknown);
  entry.bound = true;
  entry.binding = term;
  for (uint32_t at = entry.first_watch; at != kNone; at = watches_[at].next) {
    const Watch current = watches_[at];
    if (current.arithmetic) {
      agenda_.push_back(current.index);
    } else if (resolve(disequalities_[current.index].first) == resolve(disequalities_[current.index].second)) {
      return false;
    }
    if (!term.known()) watch(term.unknown, current.index, current.arithmetic);
  }
  return true;
}

bool Store::unify(Term a, Term b) {
  a = resolve(a);
  b = resolve(b);
  if (a == b) return true;
  const auto plain = [](const Term& term) { return !term.known() && term.value.offset == 0; };
  if (a.known() || (plain(b) && (!plain(a) || b.unknown > a.unknown))) std::swap(a, b);
  if (a.known() || (!plain(a) && a.value.offset != b.value.offset)) return false;
  return bind(a.unknown, plain(a) ? b : at_offset(b, 0)) && propagate();
}

bool Store::separate(Term a, Term b) {
  a = resolve(a);
  b = resolve(b);
  if (a == b || (a.known() && b.known())) return a != b;
  disequalities_.emplace_back(a, b);
  for (const Term& side : {a, b}) {
    if (!side.known()) watch(side.unknown, count(disequalities_) - 1, false);
  }
  return true;
}

bool Store::constrain(const Constraint& constraint, const Term* frame) {
  Constraint instance = evaluated(constraint, frame);
  if (instance.term.is_constant()) return instance.holds_at(instance.term.constant);
  for (const Monomial& monomial : instance.term.monomials) watch(monomial.variable, count(constraints_), true);
  agenda_.push_back(count(constraints_));
  constraints_.push_back({std::move(instance)});
  return propagate();
}

Constraint Store::evaluated(const Constraint& constraint, const Term* frame) const {
  Constraint result{LinearTerm::number(constraint.term.constant), constraint.relation};
  for (const auto& [variable, coefficient] : constraint.term.monomials) {
    const Term term = resolve(frame == nullptr ? Term{{}, variable} : frame[variable]);
    result.term.add(term.known() ? LinearTerm::number(term.value.number) : LinearTerm::of(term.unknown), coefficient);
  }
  return result;
}

bool Store::propagate() {
  while (!agenda_.empty()) {
    const uint32_t index = agenda_.back();
    agenda_.pop_back();
    if (constraints_[index].closed) continue;
    const Constraint constraint = evaluated(constraints_[index].constraint);
    const LinearTerm& term = constraint.term;
    if (term.monomials.size() > (constraint.relation == Relation::equal ? 1 : 0)) continue;
    constraints_[index].closed = true;
    closed_.push_back(index);
    if (term.is_constant()) {
      if (!constraint.holds_at(term.constant)) return false;
      continue;
    }
    const auto [unknown, coefficient] = term.monomials[0];
    if (term.constant % coefficient != 0 || !bind(unknown, {Value::integer(-term.constant / coefficient)}))
      return false;
  }
  return true;
}

std::vector<Constraint> Store::open_arithmetic() const {
  std::vector<Constraint> open;
  for (const OpenConstraint& entry : constraints_) {
    if (!entry.closed) open.push_back(evaluated(entry.constraint));
  }
  return open;
}

std::optional<Condition> Store::assume(const Formula& rule, const Term* frame) {
  using Kind = Condition::Kind;
  for (uint32_t i = 0; i < rule.equal.size(); ++i) {
    if (!unify(frame[rule.equal[i].left], frame[rule.equal[i].right])) return Condition{Kind::equal, i};
  }
  for (uint32_t i = 0; i < rule.addresses.size(); ++i) {
    const auto& [address, base, record, field] = rule.addresses[i];
    if (!require_record_start(frame[base]) || !unify(frame[address], at_offset(resolve(frame[base]), field))) {
      return Condition{Kind::address, i};
    }
  }
  for (uint32_t i = 0; i < rule.distinct.size(); ++i) {
    if (!separate(frame[rule.distinct[i].left], frame[rule.distinct[i].right])) return Condition{Kind::distinct, i};
  }
  for (uint32_t i = 0; i < rule.arithmetic.size(); ++i) {
    if (!constrain(rule.arithmetic[i], frame)) return Condition{Kind::arithmetic, i};
  }
  return std::nullopt;
}

Pattern Store::project(std::span<const Term> terms) const {
  Pattern pattern;
  std::vector<uint32_t> live;
  absl::flat_hash_map<uint32_t, uint32_t> numbers;
  for (Term term : terms) {
    term = resolve(term);
    if (!term.known()) {
      const auto [place, is_new] = numbers.try_emplace(term.unknown, count(live));
      if (is_new) live.push_back(term.unknown);
      term.unknown = place->second;
    }
    pattern.terms.push_back(term);
  }
  const auto renumber = [&](Term& term) {
    if (term.known()) return true;
    const auto found = numbers.find(term.unknown);
    if (found != numbers.end()) term.unknown = found->second;
    return found != numbers.end();
  };
  for (const uint32_t unknown : live) {
    pattern.record_starts.push_back(unknowns_[unknown].record_start);
    for (uint32_t at = unknowns_[unknown].first_watch; at != kNone; at = watches_[at].next) {
      if (watches_[at].arithmetic) continue;
      Term a = resolve(disequalities_[watches_[at].index].first);
      Term b = resolve(disequalities_[watches_[at].index].second);
      if (renumber(a) && renumber(b)) pattern.distinct.emplace_back(std::min(a, b), std::max(a, b));
    }
  }
  std::ranges::sort(pattern.distinct);
  pattern.distinct.erase(std::unique(pattern.distinct.begin(), pattern.distinct.end()), pattern.distinct.end());
  return pattern;
}

bool Store::apply(const Pattern& pattern, std::span<const Term> terms) {
  const uint32_t first = count(unknowns_);
  for (const bool record_start : pattern.record_starts) unknowns_.push_back({.record_start = record_start});
  const auto instance = [&](Term term) {
    if (!term.known()) term.unknown += first;
    return term;
  };
  for (size_t i = 0; i < terms.size(); ++i) {
    if (!unify(instance(pattern.terms[i]), terms[i])) return false;
  }
  return std::ranges::all_of(pattern.distinct,
                             [&](const auto& pair) { return separate(instance(pair.first), instance(pair.second)); });
}

}  // namespace cairn::match
