#include "tree/terms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/budget.hpp"

namespace cairn::tree {

namespace {

constexpr size_t kMostTerms = 10'000'000;
constexpr size_t kMostArguments = 1'000'000;
/// Everything that walks over a term recurses.
constexpr uint32_t kDeepestTerm = 3000;

void require_few_arguments(size_t number) {
  if (number > kMostArguments) throw GiveUp(fmt::format("a formula has more than {} operands", kMostArguments));
}

/// The remainder is never negative.
std::pair<int64_t, int64_t> divide(int64_t dividend, int64_t divisor) {
  if (divisor == 0) return {0, 0};
  if (divisor == -1) return {checked_multiply(dividend, -1), 0};
  const int64_t quotient = dividend / divisor;
  const int64_t remainder = dividend % divisor;
  if (remainder >= 0) return {quotient, remainder};
  return divisor > 0 ? std::pair(quotient - 1, remainder + divisor) : std::pair(quotient + 1, remainder - divisor);
}

int64_t count_in(const Bag& bag, int64_t element) {
  const auto found = bag.find(element);
  return found == bag.end() ? 0 : found->second;
}

int64_t combined_count(Op op, int64_t a, int64_t b) {
  if (op == Op::join) return std::max(a, b);
  if (op == Op::meet) return std::min(a, b);
  return op == Op::merge ? checked_add(a, b) : a - b;
}

}  // namespace

Terms::Terms() {
  constant(kBool, 1);
  constant(kBool, 0);
  intern({Op::emp});
}

Term Terms::intern(Node node) {
  const auto data = static_cast<uint64_t>(node.data);
  absl::InlinedVector<uint32_t, 8> key{static_cast<uint32_t>(node.op) | static_cast<uint32_t>(node.type.kind) << 8U |
                                           static_cast<uint32_t>(node.type.shape) << 16U,
                                       node.type.sort, static_cast<uint32_t>(data), static_cast<uint32_t>(data >> 32U)};
  for (const Term argument : node.arguments) {
    const Node& part = (*this)[argument];
    key.push_back(argument.index);
    node.spatial |= part.spatial;
    node.quantified |= part.quantified;
    node.open |= part.open;
    node.calls |= part.calls;
    node.depth = std::max(node.depth, part.depth + 1);
  }
  if (node.depth > kDeepestTerm) throw GiveUp(fmt::format("a formula is nested deeper than {}", kDeepestTerm));
  if (nodes_.size() > kMostTerms) throw GiveUp(fmt::format("a formula expands to more than {} terms", kMostTerms));
  node.spatial |= node.op >= Op::emp && node.op <= Op::call;
  node.quantified |= node.op == Op::exists;
  node.calls |= node.op == Op::call;
  const auto [place, is_new] = ids_.try_emplace(std::move(key), Term{count(nodes_)});
  if (is_new) nodes_.push_back(std::move(node));
  return place->second;
}

Term Terms::variable(std::string name, Type type, bool bound) {
  names_.push_back(std::move(name));
  return intern({.op = Op::variable, .type = type, .data = std::ssize(names_) - 1, .open = bound});
}

Term Terms::constant(Type type, const Bag& bag) {
  const auto [place, is_new] = bag_numbers_.try_emplace(bag, std::ssize(bags_));
  if (is_new) bags_.push_back(bag);
  return constant(type, place->second);
}

Term Terms::negation(Term a) {
  if (a == kTrue || a == kFalse) return truth(a == kFalse);
  return is(a, Op::negation) ? (*this)[a].arguments[0] : intern({Op::negation, kBool, 0, {a}});
}

/// Nested spatial junctions are flattened, so that their pure parts show. Pure ones stay shared.
Term Terms::junction(Op op, TermSpan parts) {
  const Term unit = truth(op == Op::conjunction);
  Node node{op};
  auto& kept = node.arguments;
  for (const Term part : parts) {
    if (part == unit) continue;
    if (is_constant(part)) return part;
    if (is(part, op) && (*this)[part].spatial) {
      kept.insert(kept.end(), (*this)[part].arguments.begin(), (*this)[part].arguments.end());
      require_few_arguments(kept.size());
    } else {
      kept.push_back(part);
    }
  }
  std::ranges::sort(kept);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  for (const Term part : kept) {
    if (is(part, Op::negation) && std::ranges::binary_search(kept, (*this)[part].arguments[0])) return negation(unit);
  }
  if (kept.size() <= 1) return kept.empty() ? unit : kept[0];
  return intern(std::move(node));
}

Term Terms::choice(Term condition, Term then, Term otherwise) {
  if (condition == kTrue || then == otherwise) return then;
  if (condition == kFalse) return otherwise;
  const Type type = (*this)[then].type;
  if (type == kBool) return any(std::array{both(condition, then), both(negation(condition), otherwise)});
  return intern({Op::choice, type, 0, {condition, then, otherwise}});
}

Term Terms::equal(Term a, Term b) {
  if (a == b || is(a, Op::anything) || is(b, Op::anything)) return kTrue;
  if (is_constant(a) && is_constant(b)) return kFalse;
  if (b < a) std::swap(a, b);
  if ((*this)[a].type == kBool) {
    if (is_constant(a)) return literal(b, a == kTrue);
    const auto is_complex = [&](Term side) { return (*this)[side].spatial || (*this)[side].quantified; };
    if (is_complex(a) || is_complex(b)) return choice(a, b, negation(b));
  }
  return intern({Op::equal, kBool, 0, {a, b}});
}

Term Terms::separate(TermSpan parts) {
  TermList conditions;
  Node node{Op::separate};
  bool loose = false;
  TermList waiting(parts.rbegin(), parts.rend());
  while (!waiting.empty()) {
    const Term part = waiting.back();
    waiting.pop_back();
    const Node& inner = (*this)[part];
    const auto is_pure = [&](Term conjunct) { return !(*this)[conjunct].spatial; };
    if (!inner.spatial) {
      conditions.push_back(part);
      loose = true;
    } else if (inner.op == Op::separate) {
      waiting.insert(waiting.end(), inner.arguments.rbegin(), inner.arguments.rend());
    } else if (inner.op == Op::conjunction && std::ranges::any_of(inner.arguments, is_pure)) {
      TermList spatial;
      for (const Term conjunct : inner.arguments) (is_pure(conjunct) ? conditions : spatial).push_back(conjunct);
      waiting.push_back(all(spatial));
    } else if (part != kEmp) {
      node.arguments.push_back(part);
    }
    require_few_arguments(node.arguments.size() + waiting.size());
  }
  if (loose) node.arguments.push_back(kTrue);
  const size_t size = node.arguments.size();
  conditions.push_back(size == 0 ? kEmp : size == 1 ? node.arguments[0] : intern(node));
  return all(conditions);
}

Term Terms::exists(TermSpan variables, Term body) {
  if (!(*this)[body].open) return body;
  TermSet seen;
  visit(body, seen, [&](Term part) { return (*this)[part].open; });
  Node node{Op::exists};
  std::ranges::copy_if(variables, std::back_inserter(node.arguments), [&](Term one) { return seen.contains(one); });
  if (node.arguments.empty()) return body;
  node.arguments.push_back(body);
  return intern(std::move(node));
}

Term Terms::arithmetic(Op op, TermSpan arguments) {
  const auto value = [&](size_t index) { return (*this)[arguments[index]].data; };
  const bool known = std::ranges::all_of(arguments, [&](Term argument) { return is_constant(argument); });
  if (op == Op::at_most) {
    if (known || arguments[0] == arguments[1]) return truth(value(0) <= value(1));
    return intern({op, kBool, 0, {arguments[0], arguments[1]}});
  }
  if (op == Op::quotient || op == Op::remainder) {
    if (!known) return intern({op, kInt, 0, {arguments[0], arguments[1]}});
    const auto [quotient, remainder] = divide(value(0), value(1));
    return integer(op == Op::quotient ? quotient : remainder);
  }
  const int64_t unit = op == Op::sum ? 0 : 1;
  int64_t number = unit;
  Node node{op, kInt};
  const auto absorb = [&](Term operand) {
    if (!is_constant(operand)) return node.arguments.push_back(operand);
    number =
        op == Op::sum ? checked_add(number, (*this)[operand].data) : checked_multiply(number, (*this)[operand].data);
  };
  for (const Term argument : arguments) {
    // Only a chain such as `n - 1 - 1` is flattened, which cannot grow.
    const auto& inner = (*this)[argument].arguments;
    if (is(argument, op) && inner.size() == 2 && is_constant(inner[1])) {
      std::ranges::for_each(inner, absorb);
    } else {
      absorb(argument);
    }
  }
  if (node.arguments.empty() || (op == Op::product && number == 0)) return integer(number);
  std::ranges::sort(node.arguments);
  if (number != unit) node.arguments.push_back(integer(number));
  return node.arguments.size() == 1 ? node.arguments[0] : intern(std::move(node));
}

Term Terms::collection(Op op, Term a, Term b) {
  const Type type = op == Op::count ? kInt : op == Op::subset ? kBool : (*this)[a].type;
  if (is_constant(a) && is_constant(b)) {
    if (op == Op::count) return integer(count_in(bag_of(a), (*this)[b].data));
    Bag result = bag_of(a);
    for (const auto& entry : bag_of(b)) result.try_emplace(entry.first, 0);
    for (auto& [element, number] : result)
      number = combined_count(op == Op::subset ? Op::without : op, number, count_in(bag_of(b), element));
    std::erase_if(result, [](const auto& entry) { return entry.second <= 0; });
    return op == Op::subset ? truth(result.empty()) : constant(type, result);
  }
  if (op == Op::join || op == Op::merge) {
    if (b < a) std::swap(a, b);
    if (a == constant(type, 0) || b == constant(type, 0)) return a == constant(type, 0) ? b : a;
  }
  return intern({op, type, 0, {a, b}});
}

Term Terms::make(Op op, TermSpan arguments, int64_t data, Type type) {
  const bool known = std::ranges::all_of(arguments, [&](Term argument) { return is_constant(argument); });
  const auto value = [&](size_t index) { return (*this)[arguments[index]].data; };
  switch (op) {
    case Op::negation: return negation(arguments[0]);
    case Op::conjunction:
    case Op::disjunction: return junction(op, arguments);
    case Op::choice: return choice(arguments[0], arguments[1], arguments[2]);
    case Op::equal: return equal(arguments[0], arguments[1]);
    case Op::separate: return separate(arguments);
    case Op::exists: return exists(arguments.first(arguments.size() - 1), arguments.back());
    case Op::at_most:
    case Op::sum:
    case Op::product:
    case Op::quotient:
    case Op::remainder: return arithmetic(op, arguments);
    case Op::join:
    case Op::meet:
    case Op::merge:
    case Op::without:
    case Op::count:
    case Op::subset: return collection(op, arguments[0], arguments[1]);
    case Op::singleton:
      if (known) return constant(type, value(1) > 0 ? Bag{{value(0), value(1)}} : Bag());
      break;
    case Op::field_address:
      if (!known) break;
      return truth(value(1) > 0 && value(1) < kFieldStride &&
                   value(0) == value(1) + static_cast<uint32_t>(data) * kFieldStride);
    case Op::wand:
      if (arguments[0] == kFalse || arguments[1] == kTrue) return kTrue;
      if (arguments[0] == kEmp) return arguments[1];
      break;
    default: break;
  }
  return intern({op, type, data, {arguments.begin(), arguments.end()}});
}

Term Terms::rebuild(Term term, TermSpan arguments) {
  const Node& node = (*this)[term];
  return std::ranges::equal(node.arguments, arguments) ? term : make(node.op, arguments, node.data, node.type);
}

Term Terms::replace(Term term, Substitution replacements) {
  return rewrite(term, replacements, [](Term /*part*/) { return Term(); });
}

Term Terms::bind(Term term, Substitution values) {
  return rewrite(term, values, [&](Term part) { return (*this)[part].open ? Term() : part; });
}

TermList Terms::unknowns(Term term) const {
  TermList found;
  TermSet quantified;
  TermSet seen;
  visit(term, seen, [&](Term part) {
    const Node& node = (*this)[part];
    if (node.op == Op::variable && node.open) found.push_back(part);
    if (node.op == Op::exists) quantified.insert(node.arguments.begin(), node.arguments.end() - 1);
    return node.open;
  });
  std::erase_if(found, [&](Term variable) { return quantified.contains(variable); });
  return found;
}

TermList Terms::conjuncts(Term term) {
  TermList found;
  TermSet seen;
  for (TermList waiting{term}; !waiting.empty();) {
    const Term part = waiting.back();
    waiting.pop_back();
    const Node& node = (*this)[part];
    if (part == kTrue || !seen.insert(part).second) continue;
    if (node.op == Op::conjunction) {
      waiting.insert(waiting.end(), node.arguments.rbegin(), node.arguments.rend());
    } else if (node.op == Op::negation && is(node.arguments[0], Op::disjunction)) {
      const auto& denied = (*this)[node.arguments[0]].arguments;
      std::transform(denied.rbegin(), denied.rend(), std::back_inserter(waiting),
                     [&](Term one) { return negation(one); });
    } else {
      found.push_back(part);
    }
  }
  return found;
}

Term Terms::solve_for(Term variable, Term equation) {
  if (equation == variable) return kTrue;
  if (is(equation, Op::negation) && (*this)[equation].arguments[0] == variable) return kFalse;
  if (!is(equation, Op::equal)) return {};
  Term side = (*this)[equation].arguments[0];
  Term value = (*this)[equation].arguments[1];
  if (!mentions(side, variable)) std::swap(side, value);
  while (side != variable) {
    const Node& node = (*this)[side];
    if (node.op == Op::product && node.arguments.size() == 2 && node.arguments[1] == integer(-1)) {
      value = scaled(-1, value);
      side = node.arguments[0];
      continue;
    }
    const auto* holder = std::ranges::find_if(node.arguments, [&](Term part) { return mentions(part, variable); });
    if (node.op != Op::sum || holder == node.arguments.end()) return {};
    TermList summands{value};
    for (const Term& part : node.arguments) {
      if (&part != holder) summands.push_back(scaled(-1, part));
    }
    value = make(Op::sum, summands);
    side = *holder;
  }
  return mentions(value, variable) ? Term() : value;
}

}  // namespace cairn::tree
