#include "tree/cases.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cairn::tree {

namespace {

constexpr size_t kMostCases = 1024;

class Multiplier {
 public:
  Multiplier(Problem& problem, Budget& budget) : problem_(problem), terms_(problem.terms), budget_(budget) {}

  std::vector<Case> of(Term formula, bool positive) {
    budget_.tick(4);
    const Node& node = terms_[formula];
    if (node.op == Op::constant) return std::vector<Case>((formula == kTrue) == positive ? 1 : 0, {.loose = true});
    if (node.op == Op::negation) return of(node.arguments[0], !positive);
    if (node.op == Op::conjunction || node.op == Op::disjunction) {
      return (node.op == Op::conjunction) == positive ? conjunction(node.arguments, positive)
                                                      : disjunction(node.arguments, positive);
    }
    if (!positive && node.spatial) return {{.others = {terms_.negation(formula)}}};
    if (node.op == Op::exists && positive) {
      Case start;
      const Term body = problem_.open(formula, true, start.existentials);
      return product({start}, of(body, true), true);
    }
    if (node.op == Op::separate) {
      std::vector<Case> result(1);
      for (const Term part : node.arguments) result = product(std::move(result), of(part, true), true);
      return result;
    }
    if (node.op == Op::emp) return {{}};
    if (node.op == Op::wand) return {{.others = {formula}}};
    const auto is_compound = [&](Term condition, bool chooses) {
      return chooses || !terms_.is(condition, Op::variable);
    };
    if (const Term inner = node.op == Op::exists ? Term() : condition_in(terms_, formula, is_compound); inner.valid())
      return of(terms_.make(Op::choice, std::array{inner, terms_.replace(formula, {{inner, kTrue}}),
                                                   terms_.replace(formula, {{inner, kFalse}})}),
                positive);
    if (node.op == Op::points_to) return {{.cells = {formula}}};
    if (node.op == Op::call) return {{.calls = {formula}}};
    return {{.conditions = {terms_.literal(formula, positive)}, .loose = true}};
  }

 private:
  static void require_few(size_t number) {
    if (number > kMostCases) throw GiveUp(fmt::format("a formula has more than {} cases", kMostCases));
  }

  std::vector<Case> disjunction(TermSpan parts, bool positive) {
    std::vector<Case> result;
    for (const Term part : parts) {
      std::ranges::move(of(part, positive), std::back_inserter(result));
      require_few(result.size());
    }
    return result;
  }

  std::vector<Case> conjunction(TermSpan parts, bool positive) {
    TermList spatial;
    for (const Term part : parts) {
      if (terms_[part].spatial) spatial.push_back(terms_.literal(part, positive));
    }
    std::vector<Case> result{{.loose = true}};
    if (spatial.size() == 1) result = of(spatial[0], true);
    if (spatial.size() > 1) result = {{.others = {terms_.all(spatial)}}};
    for (const Term part : parts) {
      if (!terms_[part].spatial) result = product(std::move(result), of(part, positive), false);
    }
    return result;
  }

  /// Unless they are conjoined `separately`, the cases of `b` are pure.
  std::vector<Case> product(std::vector<Case> a, const std::vector<Case>& b, bool separately) {
    require_few(a.size() * b.size());
    std::vector<Case> result;
    for (Case& left : a) {
      for (const Case& right : b) {
        Case both = &right == &b.back() ? std::exchange(left, {}) : left;
        for (const auto list : {&Case::existentials, &Case::conditions, &Case::cells, &Case::calls, &Case::others}) {
          (both.*list).insert((both.*list).end(), (right.*list).begin(), (right.*list).end());
          budget_.tick(1 + (both.*list).size() / 64);
        }
        both.loose |= separately && right.loose;
        const auto is_denied = [&](Term condition) {
          return std::ranges::count(both.conditions, terms_.negation(condition)) > 0;
        };
        if (std::ranges::none_of(right.conditions, is_denied)) result.push_back(std::move(both));
      }
    }
    return result;
  }

  Problem& problem_;
  Terms& terms_;
  Budget& budget_;
};

}  // namespace

TermList Case::spatial_parts() const {
  TermList parts = cells;
  parts.insert(parts.end(), calls.begin(), calls.end());
  parts.insert(parts.end(), others.begin(), others.end());
  if (loose) parts.push_back(kTrue);
  return parts;
}

Term Case::formula(Terms& terms) const {
  return terms.exists(existentials, terms.all(std::array{terms.all(conditions), terms.separate(spatial_parts())}));
}

std::vector<Case> cases_of(Problem& problem, Term formula, Budget& budget) {
  return Multiplier(problem, budget).of(formula, true);
}

}  // namespace cairn::tree
