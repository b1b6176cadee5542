#include "boolean/bounded/subsumption.hpp"

#include <algorithm>

namespace cairn::boolean {

using namespace tree;

namespace {

class Comparer {
 public:
  Comparer(Problem& problem, Budget& budget) : problem_(problem), terms_(problem.terms), budget_(budget) {}

  Term condition(Term given, Term wanted) {
    if (given == wanted || wanted == kTrue) return kTrue;
    if (const auto known = known_.find({given, wanted}); known != known_.end()) return known->second;
    budget_.tick(8);
    const Term result = compare(given, wanted);
    return known_[{given, wanted}] = result;
  }

 private:
  Term compare(Term given, Term wanted) {
    const Node& left = terms_[given];
    const Node& right = terms_[wanted];
    if (left.is_plain() && right.is_plain()) return terms_.implies(given, wanted);
    const auto each = [&](Op junction, const Node& node, const auto& part_condition) {
      TermList parts;
      for (const Term part : node.arguments) {
        if (parts.emplace_back(part_condition(part)) == Terms::truth(junction == Op::disjunction)) break;
      }
      return terms_.make(junction, parts);
    };
    const auto from_part = [&](Term part) { return condition(part, wanted); };
    const auto to_part = [&](Term part) { return condition(given, part); };
    if (left.is_plain()) return terms_.negation(given);
    if (left.op == Op::disjunction) return each(Op::conjunction, left, from_part);
    if (right.op == Op::conjunction && right.spatial && left.op != Op::conjunction)
      return each(Op::conjunction, right, to_part);
    if (left.op == Op::conjunction && right.op == Op::conjunction && right.spatial) {
      // Conjuncts that both sides have need no condition.
      TermList others;
      std::ranges::set_difference(right.arguments, left.arguments, std::back_inserter(others));
      if (others.size() < right.arguments.size())
        return terms_.either(condition(given, terms_.all(others)), each(Op::disjunction, left, from_part));
    }
    if (left.op == Op::conjunction) return each(Op::disjunction, left, from_part);
    if (right.is_plain()) return wanted;
    if (right.op == Op::disjunction) return each(Op::disjunction, right, to_part);
    if (left.op == Op::separate || right.op == Op::separate) return pair_up(operands_of(given), operands_of(wanted));
    if (left.op != right.op) return kFalse;
    if (left.op == Op::negation) return condition(right.arguments[0], left.arguments[0]);
    if (left.op == Op::exists) return Terms::truth(are_alike(left, right));
    if (left.op == Op::wand)
      return terms_.both(condition(right.arguments[0], left.arguments[0]),
                         condition(left.arguments[1], right.arguments[1]));
    const bool has_all_values =
        std::ranges::none_of(left.arguments, [&](Term value) { return terms_.is(value, Op::anything); });
    return (left.op == Op::points_to || left.op == Op::call) && has_all_values ? problem_.describes(wanted, given)
                                                                               : kFalse;
  }

  /// Whether the one body implies the other, whatever the values of the variables, which are taken in their order.
  bool are_alike(const Node& given, const Node& wanted) {
    const auto type_of = [&](Term variable) { return terms_[variable].type; };
    if (!std::ranges::equal(given.variables(), wanted.variables(), {}, type_of, type_of)) return false;
    std::array<Substitution, 2> values;
    for (size_t i = 0; i < given.variables().size(); ++i)
      values[0][given.arguments[i]] = values[1][wanted.arguments[i]] = terms_.copy_of(given.arguments[i], false);
    const Term body = terms_.bind(given.body(), std::move(values[0]));
    return condition(body, terms_.bind(wanted.body(), std::move(values[1]))) == kTrue;
  }

  TermList operands_of(Term formula) const {
    const auto& arguments = terms_[formula].arguments;
    return terms_.is(formula, Op::separate) ? TermList(arguments.begin(), arguments.end())
           : formula == kEmp                ? TermList()
                                            : TermList{formula};
  }

  /// The first address that the formula mentions.
  Term anchor_of(Term formula) {
    const Node& node = terms_[formula];
    if (!node.spatial || node.arguments.empty()) return {};
    if (node.op == Op::points_to || node.op == Op::call) return node.arguments[0];
    if (const auto known = anchors_.find(formula); known != anchors_.end()) return known->second;
    Term anchor;
    for (size_t i = 0; i < node.arguments.size() && !anchor.valid(); ++i) anchor = anchor_of(node.arguments[i]);
    return anchors_[formula] = anchor;
  }

  /// Operands go together if they start at the same address, and the others in their order.
  Term pair_up(TermList given, const TermList& wanted) {
    TermList conditions;
    TermList unpaired;
    const bool loose = !wanted.empty() && wanted.back() == kTrue;
    for (const Term part : TermSpan(wanted).first(wanted.size() - (loose ? 1 : 0))) {
      budget_.tick(given.size() / 4);
      const auto partner = std::ranges::find(given, anchor_of(part), [&](Term other) { return anchor_of(other); });
      if (partner == given.end()) {
        unpaired.push_back(part);
        continue;
      }
      if (conditions.emplace_back(condition(*partner, part)) == kFalse) return kFalse;
      given.erase(partner);
    }
    for (size_t i = 0; i < std::max(unpaired.size(), loose ? 0 : given.size()); ++i) {
      if (conditions.emplace_back(
              condition(i < given.size() ? given[i] : kEmp, i < unpaired.size() ? unpaired[i] : kEmp)) == kFalse)
        return kFalse;
    }
    return terms_.all(conditions);
  }

  Problem& problem_;
  Terms& terms_;
  Budget& budget_;
  absl::flat_hash_map<std::pair<Term, Term>, Term> known_;
  Substitution anchors_;
};

}  // namespace

Term subsumption(Problem& problem, Term given, Term wanted, Budget& budget) {
  return Comparer(problem, budget).condition(given, wanted);
}

}  // namespace cairn::boolean
