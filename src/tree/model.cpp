#include "tree/model.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cairn::tree {

namespace {
/// Of terms and of the calls of recursive functions together.
constexpr uint32_t kDeepestEvaluation = 4000;
}  // namespace

Term Valuation::operator()(Term term) {
  if (problem_.terms.is_constant(term)) return term;
  if (const auto known = done_.find(term); known != done_.end()) return known->second;
  budget_.tick(2);
  struct Level {
    uint32_t& depth;
    ~Level() { --depth; }
  } const level{++depth_};
  if (depth_ > kDeepestEvaluation) throw GiveUp("the evaluation of a recursive function does not come to an end");
  const Term value = compute(term);
  return done_[term] = value;
}

Term Valuation::compute(Term term) {
  Terms& terms = problem_.terms;
  const Node& node = terms[term];
  const auto look_up = [&](Term key) {
    const auto found = values_.find(key);
    return found == values_.end() ? terms.constant(node.type, 0) : found->second;
  };
  if (node.op == Op::variable) return node.open ? term : look_up(term);
  // What a constant makes irrelevant is left alone, so that recursion ends.
  if (const Term condition = node.op == Op::choice ? (*this)(node.arguments[0]) : kEmp; terms.is_constant(condition))
    return (*this)(node.arguments[condition == kTrue ? 1 : 2]);
  auto arguments = node.arguments;
  for (Term& argument : arguments) {
    argument = (*this)(argument);
    if ((node.op == Op::conjunction && argument == kFalse) || (node.op == Op::disjunction && argument == kTrue))
      return argument;
  }
  const Term result = terms.rebuild(term, arguments);
  if (node.op != Op::apply || !std::ranges::all_of(arguments, [&](Term one) { return terms.is_constant(one); }))
    return result;
  return by_definition_ && problem_.functions[node.data].body.valid() ? (*this)(problem_.unfold(result))
                                                                      : look_up(result);
}

bool is_heap(Problem& problem, const Model& model, Budget& budget) {
  Valuation value_of(problem, model.values, false, budget);
  std::map<Term, Cells> cells_at;
  for (const Term cell : model.cells) {
    const Term address = problem.terms[cell].arguments[0];
    Cells& others = cells_at[address];
    if (value_of(problem.is_location(address)) != kTrue ||
        std::ranges::any_of(others, [&](Term other) { return problem.collide(cell, other) != kFalse; }))
      return false;
    others.push_back(cell);
  }
  return true;
}

HeapWriter::HeapWriter(const Problem& problem, const Definitions& definitions, Term integer_nil)
    : problem_(problem), definitions_(definitions), integer_nil_(integer_nil) {
  heap.types = cell_types(definitions);
}

Value HeapWriter::value_of(Term constant, Sort sort) {
  const Node& node = problem_.terms[constant];
  if (sort == Sort::integer) return Value::integer(node.data);
  const bool is_declared = node.type.is_declared();
  if (is_declared ? node.data == 0 : constant == integer_nil_) return {};
  if (is_declared && node.data < 0) return Value::integer(problem_.terms[Term{static_cast<uint32_t>(-node.data)}].data);
  const int64_t start = is_declared ? node.data % kFieldStride : node.data;
  const auto [place, is_new] = locations_.try_emplace({node.type, start}, heap.location_count());
  if (is_new) {
    const bool is_first = problem_.spaces.empty() || node.type == problem_.spaces[0].type;
    heap.add_location(is_first ? fmt::format("a{}", start)
                               : fmt::format("a{}_{}", start, is_declared ? node.type.sort + 1 : 0));
  }
  return Value::location(place->second, is_declared ? node.data / kFieldStride : 0);
}

void HeapWriter::add_cell(Term cell) {
  const Node& node = problem_.terms[cell];
  const auto [record, only_field] = node.place();
  const auto location = static_cast<uint32_t>(value_of(node.arguments[0], Sort::pointer).number);
  if (!heap.allocated(location)) heap.allocate(location, record.index);
  for (uint32_t i = 1; i < node.arguments.size(); ++i) {
    const uint32_t field = only_field == kNone ? i - 1 : only_field;
    const Value value = value_of(node.arguments[i], definitions_.records[record].fields[field].sort);
    heap.fields(location)[field] = value;
  }
}

Term constant_for(Terms& terms, Value value, Type type) {
  if (!type.is_declared()) return terms.constant(type, type == kBool && value.number != 0 ? 1 : value.number);
  if (value.kind == Value::Kind::integer) return terms.constant(type, -int64_t{terms.integer(value.number).index});
  return terms.constant(type, value.is_location() ? value.number + 1 + value.offset * kFieldStride : 0);
}

}  // namespace cairn::tree
