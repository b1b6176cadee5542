// The constructors of numeric terms. Sums are kept as linear forms, so `x + 1 - x` is `1`. Where a coefficient would
// overflow, the operation stays as it is written.
#include <algorithm>
#include <charconv>

#include "smt/terms.hpp"

namespace cairn::smt {

namespace {

std::optional<LinearForm> sum_of_forms(const LinearForm& a, const LinearForm& b) {
  const std::optional<Rational> constant = a.constant.plus(b.constant);
  if (!constant) return {};
  LinearForm total{.constant = *constant};
  auto left = a.parts.begin();
  auto right = b.parts.begin();
  while (left != a.parts.end() || right != b.parts.end()) {
    if (right == b.parts.end() || (left != a.parts.end() && left->first < right->first)) {
      total.parts.push_back(*left++);
    } else if (left == a.parts.end() || right->first < left->first) {
      total.parts.push_back(*right++);
    } else {
      const std::optional<Rational> factor = left->second.plus(right->second);
      if (!factor) return {};
      if (factor->numerator != 0) total.parts.emplace_back(left->first, *factor);
      ++left;
      ++right;
    }
  }
  return total;
}

std::optional<LinearForm> multiple_of_form(Rational factor, LinearForm form) {
  if (factor.numerator == 0) return LinearForm();
  const auto scale = [&](Rational& value) {
    const std::optional<Rational> product = value.times(factor);
    value = product.value_or(value);
    return product.has_value();
  };
  if (!scale(form.constant) || !std::ranges::all_of(form.parts, [&](auto& part) { return scale(part.second); }))
    return {};
  return form;
}

/// Marks a sum or product that is not a linear form.
constexpr uint32_t kAsWritten = 1;

}  // namespace

Term Terms::number(Rational value, Sort sort) {
  const auto [found, is_new] = number_ids_.try_emplace({value.numerator, value.denominator}, count(numbers_));
  if (is_new) numbers_.push_back(value);
  return make(Op::number, sort, found->second, {});
}

Term Terms::integer(std::string_view digits) {
  int64_t value = 0;
  const bool fits = std::from_chars(digits.data(), digits.data() + digits.size(), value).ec == std::errc();
  if (fits && value < Rational::kBound) return number({value}, kInt);
  const auto index = static_cast<uint32_t>(std::ranges::find(numerals_, digits) - numerals_.begin());
  if (index == numerals_.size()) numerals_.emplace_back(digits);
  return make(Op::numeral, kInt, index, {});
}

std::optional<Rational> Terms::value_of(Term term) const {
  if ((*this)[term].op != Op::number) return {};
  return numbers_[(*this)[term].data];
}

LinearForm Terms::linear_form(Term term) const {
  LinearForm form;
  const auto add = [&](Term part) {
    const Node& node = (*this)[part];
    if (node.op == Op::number) {
      form.constant = numbers_[node.data];
    } else if (node.op == Op::product && node.data != kAsWritten) {
      form.parts.emplace_back(node.arguments[1], *value_of(node.arguments[0]));
    } else {
      form.parts.emplace_back(part, Rational{1});
    }
  };
  const Node& node = (*this)[term];
  if (node.op == Op::sum && node.data != kAsWritten) {
    std::ranges::for_each(node.arguments, add);
  } else {
    add(term);
  }
  return form;
}

Term Terms::from_linear(const LinearForm& form, Sort sort) {
  TermList parts;
  for (const auto& [term, factor] : form.parts) {
    parts.push_back(factor == Rational{1} ? term : make(Op::product, sort, 0, std::array{number(factor, sort), term}));
  }
  if (parts.empty() || form.constant.numerator != 0) parts.push_back(number(form.constant, sort));
  return parts.size() == 1 ? parts[0] : make(Op::sum, sort, 0, parts);
}

Term Terms::plus(Term a, Term b) {
  if (const auto form = sum_of_forms(linear_form(a), linear_form(b))) return from_linear(*form, sort_of(a));
  return make(Op::sum, sort_of(a), kAsWritten, std::array{a, b});
}

Term Terms::scaled(Rational factor, Term a) {
  if (const auto form = multiple_of_form(factor, linear_form(a))) return from_linear(*form, sort_of(a));
  return make(Op::product, sort_of(a), kAsWritten, std::array{number(factor, sort_of(a)), a});
}

Term Terms::times(Term a, Term b) {
  if (const auto factor = value_of(a)) return scaled(*factor, b);
  if (const auto factor = value_of(b)) return scaled(*factor, a);
  return make(Op::product, sort_of(a), kAsWritten, std::array{a, b});
}

Term Terms::divide(Op op, Term a, Term b) {
  const std::optional<Rational> divisor = value_of(b);
  const std::optional<Rational> dividend = value_of(a);
  if (divisor && divisor->numerator != 0) {
    if (op == Op::ratio) return scaled(*Rational::of(divisor->denominator, divisor->numerator), a);
    if (dividend) {
      const int64_t size = std::abs(divisor->numerator);
      const int64_t rest = (dividend->numerator % size + size) % size;
      return number({op == Op::remainder ? rest : (dividend->numerator - rest) / divisor->numerator}, kInt);
    }
  }
  return make(op, sort_of(a), 0, std::array{a, b});
}

Term Terms::to_real(Term a) {
  if (sort_of(a) == kReal) return a;
  if (const auto value = value_of(a)) return number(*value, kReal);
  return make(Op::to_real, kReal, 0, std::array{a});
}

Term Terms::at_most(Term a, Term b) {
  const LinearForm left = linear_form(a);
  const LinearForm right = linear_form(b);
  if (left.parts == right.parts) return right.constant < left.constant ? kFalse : kTrue;
  return make(Op::at_most, kBool, 0, std::array{a, b});
}

Term Terms::less(Term a, Term b) {
  const LinearForm left = linear_form(a);
  const LinearForm right = linear_form(b);
  if (left.parts == right.parts) return left.constant < right.constant ? kTrue : kFalse;
  return make(Op::less, kBool, 0, std::array{a, b});
}

}  // namespace cairn::smt
