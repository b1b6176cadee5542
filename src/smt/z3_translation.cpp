#include "smt/z3_translation.hpp"

#include <fmt/core.h>

#include "support/budget.hpp"

namespace cairn::smt {

namespace {

template <class Value, class Maker>
Value remembered(std::vector<Value>& table, uint32_t index, const Maker& make) {
  if (index >= table.size()) table.resize(2 * index + 1);
  if (table[index] == nullptr) {
    Value made = make();
    table[index] = made;
  }
  return table[index];
}

/// An interpretation is pasted into a script, so it must not be able to end the command that holds it.
bool stays_inside_brackets(std::string_view text) {
  int open = 0;
  for (const char c : text) {
    open += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (open < 0 || c == ';' || c == '|' || c == '"') return false;
  }
  return open == 0;
}

}  // namespace

Z3Translation::Z3Translation(const Terms& terms, Watchdog& watchdog) : terms_(terms), watchdog_(watchdog) {
  Z3_config config = api_.mk_config();
  api_.set_param_value(config, "auto_config", "false");
  context_ = api_.mk_context(config);
  api_.del_config(config);
  api_.set_error_handler(context_, nullptr);
}

void Z3Translation::check_error() const {
  const Z3_error_code code = api_.get_error_code(context_);
  if (code != Z3_OK) throw GiveUp(fmt::format("Z3 refused a question: {}", api_.get_error_msg(context_, code)));
}

Z3_symbol Z3Translation::symbol(const std::string& name, uint32_t number) {
  return api_.mk_string_symbol(context_, fmt::format("{}@{}", name, number).c_str());
}

Z3_ast Z3Translation::parse_equation(const std::string& text, const std::string& script,
                                     std::vector<Z3_func_decl> constants) {
  std::vector<Z3_symbol> names;
  names.reserve(constants.size());
  for (Z3_func_decl constant : constants) names.push_back(api_.get_decl_name(context_, constant));
  Z3_ast_vector parsed = nullptr;
  if (stays_inside_brackets(text)) {
    watchdog_.unattended([&] {
      parsed = api_.parse_smtlib2_string(context_, script.c_str(), 0, nullptr, nullptr, count(names), names.data(),
                                         constants.data());
    });
  }
  if (parsed == nullptr || api_.get_error_code(context_) != Z3_OK) {
    throw GiveUp(fmt::format("Z3 does not understand the interpretation \"{}\"", text));
  }
  api_.ast_vector_inc_ref(context_, parsed);
  Z3_ast side = api_.get_app_arg(context_, api_.to_app(context_, api_.ast_vector_get(context_, parsed, 0)), 0);
  api_.inc_ref(context_, side);
  api_.ast_vector_dec_ref(context_, parsed);
  return side;
}

Z3_sort Z3Translation::sort(Sort id) {
  return remembered(sorts_, id.index, [&] {
    if (id == kBool) return api_.mk_bool_sort(context_);
    if (id == kInt) return api_.mk_int_sort(context_);
    if (id == kReal) return api_.mk_real_sort(context_);
    const std::string& text = terms_[id].interpretation;
    if (text.empty()) return api_.mk_uninterpreted_sort(context_, symbol(terms_[id].name, id.index));
    return api_.get_sort(context_, parse_equation(text, fmt::format("(declare-const x {})(assert (= x x))", text), {}));
  });
}

Z3_func_decl Z3Translation::declaration(Symbol id) {
  return remembered(declarations_, id.index, [&] {
    const SymbolInfo& info = terms_[id];
    std::vector<Z3_sort> domain;
    domain.reserve(info.domain.size());
    for (const Sort one : info.domain) domain.push_back(sort(one));
    return api_.mk_func_decl(context_, symbol(info.name, id.index), count(domain), domain.data(), sort(info.range));
  });
}

Z3_ast Z3Translation::interpreted(const SymbolInfo& info, std::vector<Z3_ast>& arguments) {
  std::vector<Z3_func_decl> constants;
  std::vector<Z3_ast> holes;
  std::string call = info.interpretation;
  for (uint32_t i = 0; i <= info.domain.size(); ++i) {
    const Sort own = i < info.domain.size() ? info.domain[i] : info.range;
    constants.push_back(api_.mk_func_decl(context_, symbol("hole", i), 0, nullptr, sort(own)));
    holes.push_back(api_.mk_app(context_, constants.back(), 0, nullptr));
    if (i < info.domain.size()) call += fmt::format(" hole@{}", i);
  }
  if (!arguments.empty()) call = "(" + call + ")";
  const std::string script = fmt::format("(assert (= {} hole@{}))", call, arguments.size());
  Z3_ast parsed = parse_equation(info.interpretation, script, constants);
  return api_.substitute(context_, parsed, count(arguments), holes.data(), arguments.data());
}

Z3_ast Z3Translation::operator()(Term term) {
  return remembered(expressions_, term.index, [&] {
    Z3_ast made = translate(term);
    check_error();
    return made;
  });
}

/// Z3 reads digits in quadratic time.
Z3_ast Z3Translation::numeral(Term term) {
  Z3_ast made = nullptr;
  watchdog_.unattended([&, digits = terms_.digits_of(term), integers = sort(kInt)] {
    made = api_.mk_numeral(context_, digits.c_str(), integers);
  });
  return made;
}

Z3_ast Z3Translation::quantifier(Term term) {
  std::vector<Z3_app> variables;
  for (const Term variable : terms_.variables_of(term)) variables.push_back(api_.to_app(context_, (*this)(variable)));
  std::vector<Z3_pattern> patterns;
  for (const Term pattern : terms_.patterns_of(term)) {
    std::vector<Z3_ast> parts;
    for (const Term part : terms_[pattern].arguments) parts.push_back((*this)(part));
    patterns.push_back(api_.mk_pattern(context_, count(parts), parts.data()));
    check_error();
  }
  const Terms::Node& node = terms_[term];
  return api_.mk_quantifier_const(context_, node.op == Op::forall, node.data, count(variables), variables.data(),
                                  count(patterns), patterns.data(), (*this)(node.arguments[0]));
}

Z3_ast Z3Translation::translate(Term term) {
  const Terms::Node& node = terms_[term];
  if (node.op == Op::forall || node.op == Op::exists) return quantifier(term);
  std::vector<Z3_ast> parts;
  for (const Term argument : node.arguments) parts.push_back((*this)(argument));
  switch (node.op) {
    case Op::truth: return api_.mk_true(context_);
    case Op::falsity: return api_.mk_false(context_);
    case Op::number: {
      const Rational value = *terms_.value_of(term);
      if (node.sort == kInt) return api_.mk_int64(context_, value.numerator, sort(kInt));
      return api_.mk_real(context_, static_cast<int>(value.numerator), static_cast<int>(value.denominator));
    }
    case Op::numeral: return numeral(term);
    case Op::variable: return api_.mk_const(context_, symbol("?", node.data), sort(node.sort));
    case Op::apply:
      if (!terms_[Symbol{node.data}].interpretation.empty()) return interpreted(terms_[Symbol{node.data}], parts);
      return api_.mk_app(context_, declaration({node.data}), count(parts), parts.data());
    case Op::negation: return api_.mk_not(context_, parts[0]);
    case Op::conjunction: return api_.mk_and(context_, count(parts), parts.data());
    case Op::disjunction: return api_.mk_or(context_, count(parts), parts.data());
    case Op::implication: return api_.mk_implies(context_, parts[0], parts[1]);
    case Op::choice: return api_.mk_ite(context_, parts[0], parts[1], parts[2]);
    case Op::equal: return api_.mk_eq(context_, parts[0], parts[1]);
    case Op::at_most: return api_.mk_le(context_, parts[0], parts[1]);
    case Op::less: return api_.mk_lt(context_, parts[0], parts[1]);
    case Op::sum: return api_.mk_add(context_, count(parts), parts.data());
    case Op::product: return api_.mk_mul(context_, count(parts), parts.data());
    case Op::quotient:
    case Op::ratio: return api_.mk_div(context_, parts[0], parts[1]);
    case Op::remainder: return api_.mk_mod(context_, parts[0], parts[1]);
    default: return api_.mk_int2real(context_, parts[0]);
  }
}

}  // namespace cairn::smt
