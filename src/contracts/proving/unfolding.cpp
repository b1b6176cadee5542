#include "contracts/proving/unfolding.hpp"

#include "analysis/state/arrays/pieces.hpp"
#include "analysis/state/reach.hpp"

namespace cairn::contracts {

using analysis::Range;
using Role = Field::Role;
using Sort = Heaps::Sort;

void Unfolder::assume(const Linear& expression, Relation relation) {
  analysis::Numbers& numbers = state_.numbers;
  const bool is_possible = relation == Relation::equal      ? numbers.assume_zero(expression)
                           : relation == Relation::distinct ? numbers.assume_nonzero(expression)
                                                            : numbers.assume(-expression);
  if (!is_possible) throw analysis::Impossible();
}

void Unfolder::set_apart(const Value& a, const Value& b, std::vector<Value>& apart) {
  if (a.kind == b.kind && a.id == b.id)
    assume(state_.numbers.linear(a.term) - state_.numbers.linear(b.term), Relation::distinct);
  if ((a.is_symbol() || b.is_symbol()) && !a.is_number() && !b.is_number()) apart.insert(apart.end(), {a, b});
}

Linear Unfolder::number(const Value& bits, program::IntegerType type) {
  Linear value = state_.numbers.linear(bits.term);
  if (!type.is_unsigned || state_.numbers.holds(value)) return value;
  const bool is_natural = !state_.numbers.holds(-value - 1) && choices_.either();
  assume(is_natural ? -value : value + 1, Relation::at_most);
  return is_natural ? value : value + (program::Wide{1} << type.bits);
}

Segment Unfolder::run(const Linear& from, const Linear& to, analysis::ElementId element, uint32_t stride) {
  return {state_.numbers.term(from), state_.numbers.term(to), {}, element, 0, 0, stride};
}

Value Unfolder::callback(const Field& field, bool is_optional) {
  const size_t choice = choices_.choose(field.functions.size() + (is_optional ? 1 : 0));
  return choice < field.functions.size() ? Value::fixed(field.functions[choice]) : Value::of(0);
}

void Unfolder::add_content(std::vector<Segment>& pieces, const Field& field, int64_t start, bool is_borrowed,
                           const Evaluate& value) {
  if (field.zero_at) {
    const Linear end = value(*field.zero_at) + start;
    assume(start - end, Relation::at_most);
    assume(end + 1 - start - value(field.bytes), Relation::at_most);
    pieces.push_back(run(end, end + 1, analysis::Elements::kZero, 1));
  }
  if (field.elements.empty()) return;
  const Linear used = value(field.used);
  if (!state_.numbers.holds(used) && choices_.either()) return assume(used + 1, Relation::at_most);
  assume(-used, Relation::at_most);
  assume(used * field.stride - value(field.bytes), Relation::at_most);
  analysis::Element element{field.stride};
  for (const Field& member : field.elements) element.members.push_back(heaps_.member_for(member, is_borrowed));
  pieces.push_back(run(start, used * field.stride + start, heaps_.elements.add(element), field.stride));
}

void Unfolder::block(uint32_t object, const Field& field, bool is_borrowed, const Evaluate& value) {
  const int64_t most = program::highest(heaps_.subject.program.pointer_bits);
  Object cell{.mark = field.is_item ? kItem
                      : is_borrowed ? kBorrowed
                                    : uint8_t{0},
              .stride = field.stride > 1 ? field.stride : 0};
  std::vector<Segment> pieces;
  Linear size = value(field.bytes);
  if (field.role == Role::text) {
    if (field.bytes.is_constant()) size = state_.numbers.linear(state_.numbers.fresh({1, most}));
    assume(1 - size, Relation::at_most);
    pieces = {run(0, size - 1, heaps_.elements.of_integers(1, {INT8_MIN, INT8_MAX, 0}), 1),
              run(size - 1, size, analysis::Elements::kZero, 1)};
  } else if (field.counts_bits) {
    const Linear bits =
        std::exchange(size, state_.numbers.linear(state_.numbers.fresh({0, most / 8 / field.stride})) * field.stride);
    assume(bits - size * 8, Relation::at_most);
  } else if (!state_.numbers.holds(size) && choices_.either()) {
    assume(size + 1, Relation::at_most);
    size = 0;
  } else {
    assume(-size, Relation::at_most);
    assume(size - most, Relation::at_most);
    add_content(pieces, field, 0, is_borrowed, value);
  }
  assume(size - most, Relation::at_most);
  cell.extent = state_.numbers.term(size);
  analysis::set_pieces(cell, pieces);
  state_.objects[object] = std::move(cell);
}

void Unfolder::add_links(std::vector<Segment>& pieces, const Field& field, uint32_t shape, bool is_borrowed,
                         const std::optional<Value>& hole) {
  const Field link{
      .size = field.size, .is_pointer = true, .role = Role::structure, .is_optional = true, .shape = shape};
  const analysis::ElementId element = heaps_.elements.add({field.size, {heaps_.member_for(link, is_borrowed)}});
  const Linear end = field.offset + field.size * field.repeats;
  if (!hole) return pieces.push_back(run(field.offset, end, element, field.size));
  const Linear at = state_.numbers.linear(state_.numbers.fresh({0, field.repeats - 1})) * field.size + field.offset;
  pieces.push_back(run(field.offset, at, element, field.size));
  pieces.push_back(run(at, at + field.size, {}, field.size));
  pieces.back().value = hole->is_undefined() ? state_.integer(Range::all(8 * field.size)) : *hole;
  pieces.push_back(run(at + field.size, end, element, field.size));
}

Value Unfolder::own_structure(const Variant& variant, uint32_t number, uint32_t owner, bool is_borrowed, Given& given,
                              const Evaluate& value) {
  const Field& field = variant.fields[number];
  const Shape& inner = heaps_.shapes[field.shape];
  const std::optional<Linear> counter =
      field.counter != kNone ? std::optional(value(LinearTerm::of(field.counter))) : std::nullopt;
  const uint32_t member = given.member_field == number ? given.member : kNone;
  const int64_t most = int64_t{1} << (heaps_.subject.program.pointer_bits - 4);
  if (field.last == kNone && member == kNone && !inner.is_ring && std::ranges::count(field.tops, Top::owner) == 0) {
    const Term length =
        inner.is_recursive() && heaps_.is_counted(field.shape) ? state_.numbers.fresh({0, most}) : Term();
    if (counter) assume(*counter - state_.numbers.linear(length), Relation::equal);
    return heaps_.owned(heaps_.member_for(field, is_borrowed), length);
  }
  if (field.is_optional && member == kNone && choices_.either()) {
    if (counter) assume(*counter, Relation::equal);
    if (field.last != kNone) given.values[field.last] = Value::of(0);
    return Value::of(0);
  }
  is_borrowed = is_borrowed || field.is_borrowed;
  const uint32_t root = member != kNone && choices_.either() ? member : state_.add({});
  Linear length;
  if (inner.is_ring) {
    length = structure(root, field.shape, is_borrowed, {}, member);
  } else {
    const Top top = field.tops[choices_.choose(field.tops.size())];
    Spine whole = spine(root, field.shape, is_borrowed, top == Top::owner ? Value::pointer(owner) : Value::of(0),
                        Value::of(0), field.last != kNone || top == Top::last, member);
    if (top == Top::last) whole.spans[0].back = whole.last();
    if (field.last != kNone) given.values[field.last] = whole.last();
    put(whole);
    length = whole.length;
  }
  if (counter) assume(*counter - length, Relation::equal);
  return Value::pointer(root);
}

void Unfolder::node(uint32_t object, uint32_t shape, bool is_borrowed, Given given) {
  const Shape& own = heaps_.shapes[shape];
  const size_t chosen = given.variant != kNone ? given.variant : choices_.choose(own.variants.size());
  const Variant& variant = own.variants[chosen];
  std::vector<Value>& values = given.values;
  values.resize(variant.fields.size());
  const Evaluate value = [&](const LinearTerm& term) {
    Linear sum = term.constant;
    for (const auto& [number, coefficient] : term.monomials) {
      const Field& field = variant.fields[number];
      const Range all = Range::all(8 * field.size);
      if (values[number].is_undefined())
        values[number] = Value::of(state_.numbers.term(
            state_.numbers.linear(state_.numbers.fresh({all.low / field.unit, all.high / field.unit})) * field.unit));
      Linear whole = this->number(values[number], field.type);
      if (field.unit > 1) whole.divide(field.unit);
      sum = sum + whole * coefficient;
    }
    return sum;
  };
  for (const Constraint& fact : variant.facts) assume(value(fact.term), fact.relation);
  for (uint32_t i = 0; i < count(values); ++i) {
    const Field& field = variant.fields[i];
    if (field.role == Role::callback) values[i] = callback(field, field.is_optional);
    if (field.role == Role::text) values[i] = heaps_.owned(heaps_.member_for(field, is_borrowed), {});
    if (field.role == Role::structure) values[i] = own_structure(variant, i, object, is_borrowed, given, value);
    if (field.role != Role::buffer) continue;
    values[i] = field.is_optional && choices_.either() ? Value::of(0) : Value::pointer(state_.add({}));
    if (values[i].is_pointer()) block(values[i].id, field, is_borrowed || field.is_borrowed, value);
    if (!values[i].is_pointer()) assume(value(field.bytes) - field.bytes.constant, Relation::equal);
  }
  std::vector<std::vector<Segment>> contents(values.size() + 1);
  Linear size = variant.size;
  for (size_t i = 0; i < values.size(); ++i) {
    const Field& field = variant.fields[i];
    if (field.role == Role::array) add_content(contents[i], field, field.offset, is_borrowed, value);
    if (field.repeats > 1) add_links(contents[i], field, shape, is_borrowed, given.hole);
  }
  if (variant.tail) {
    size = size + value(variant.tail->bytes);
    assume(size - program::highest(heaps_.subject.program.pointer_bits), Relation::at_most);
    if (given.tail) assume(size - variant.size - *given.tail, Relation::equal);
    add_content(contents.back(), *variant.tail, variant.size, is_borrowed, value);
  }
  std::vector<Segment> pieces;
  for (size_t i = 0; i < contents.size(); ++i) {
    if (i < values.size() && !values[i].is_undefined()) {
      if (const Linear now = state_.numbers.linear(values[i].term); now.is_constant())
        values[i].term = state_.numbers.term(now);
      pieces.push_back({{variant.fields[i].offset}, {variant.fields[i].offset + variant.fields[i].size}, values[i]});
    }
    pieces.insert(pieces.end(), contents[i].begin(), contents[i].end());
  }
  Object cell{.mark = is_borrowed ? kBorrowed : uint8_t{0},
              .extent = state_.numbers.term(size),
              .record = variant.record,
              .site = static_cast<uint32_t>(variant.entry == 0 ? chosen : 0)};
  analysis::set_pieces(cell, pieces);
  state_.objects[object] = std::move(cell);
}

Span Unfolder::span(uint32_t root, uint32_t shape, bool is_borrowed, const Value& back, const Value& after,
                    bool wants_last) {
  const bool has_hole = heaps_.shapes[shape].is_list() || after != Value::of(0);
  Span made{shape,    is_borrowed, root, !wants_last ? kNone : choices_.either() ? root : state_.add({}),
            has_hole, false,       back, after};
  heaps_.measure(state_, made);
  return made;
}

Unfolder::Spine Unfolder::spine(uint32_t root, uint32_t shape, bool is_borrowed, const Value& back, const Value& after,
                                bool wants_last, uint32_t member) {
  Spine whole;
  if (member != kNone && member != root) {
    const bool has_back = heaps_.shapes[shape].back != kNone;
    whole.spans.push_back(span(root, shape, is_borrowed, back, Value::pointer(member), has_back));
    whole.spans.push_back(span(member, shape, is_borrowed, has_back ? whole.last() : Value(), after, wants_last));
  } else {
    whole.spans.push_back(span(root, shape, is_borrowed, back, after, wants_last));
  }
  for (const Span& part : whole.spans) whole.length = whole.length + state_.numbers.linear(part.length);
  return whole;
}

void Unfolder::put(const Spine& spine) {
  for (const Span& part : spine.spans) heaps_.put(state_, part);
}

Linear Unfolder::structure(uint32_t object, uint32_t shape, bool is_borrowed, const Value& back, uint32_t member) {
  const Shape& own = heaps_.shapes[shape];
  if (!own.is_ring) {
    const Spine whole = spine(object, shape, is_borrowed, back, Value::of(0), false, member);
    put(whole);
    return whole.length;
  }
  const Value head = Value::pointer(object);
  Given given{std::vector<Value>(own.fields().size())};
  given.values[own.links[0]] = head;
  if (own.back != kNone) given.values[own.back] = head;
  Linear length = 1;
  if (member == object) member = kNone;
  if (member != kNone || choices_.either()) {
    const uint32_t first = member != kNone && choices_.either() ? member : state_.add({});
    const Spine rest = spine(first, shape, is_borrowed, head, head, own.back != kNone, member);
    put(rest);
    given.values[own.links[0]] = Value::pointer(first);
    if (own.back != kNone) given.values[own.back] = rest.last();
    length = length + rest.length;
  }
  node(object, shape, is_borrowed, std::move(given));
  return length;
}

Linear Unfolder::branch(uint32_t object, const Span& whole, const Value& back, const std::optional<Value>& hole) {
  const Shape& own = heaps_.shapes[whole.shape];
  const size_t holder = hole ? choices_.choose(own.links.size()) : own.links.size();
  Given given{std::vector<Value>(own.fields().size())};
  if (own.back != kNone) given.values[own.back] = back;
  Linear length;
  for (size_t i = 0; i < own.links.size(); ++i) {
    Value& link = given.values[own.links[i]];
    if (own.fields()[own.links[i]].repeats > 1) {
      if (i == holder) given.hole = hole;
    } else if (i == holder) {
      link = *hole;
    } else if (choices_.either()) {
      link = Value::of(0);
    } else {
      link = Value::pointer(state_.add({}));
      const Span child = span(link.id, whole.shape, whole.is_borrowed, Value::pointer(object), Value::of(0), false);
      heaps_.put(state_, child);
      length = length + state_.numbers.linear(child.length);
    }
  }
  node(object, whole.shape, whole.is_borrowed, std::move(given));
  return length;
}

void Unfolder::unfold_first(Span whole) {
  if (whole.wraps) {
    whole.last = choices_.either() ? whole.root : state_.add({});
    whole.back = Value::pointer(whole.last);
  }
  std::optional<Value> hole = whole.has_hole ? std::optional(whole.after) : std::nullopt;
  Linear length = 1;
  if (whole.has_hole && whole.last != whole.root && (whole.last != kNone || choices_.either())) {
    Span rest = whole;
    rest.root = whole.last != kNone && choices_.either() ? whole.last : state_.add({});
    rest.wraps = false;
    rest.back = Value::pointer(whole.root);
    heaps_.measure(state_, rest);
    heaps_.put(state_, rest);
    hole = Value::pointer(rest.root);
    length = length + state_.numbers.linear(rest.length);
  }
  length = length + branch(whole.root, whole, whole.back, hole);
  if (heaps_.is_counted(whole.shape)) assume(length - state_.numbers.linear(whole.length), Relation::equal);
}

void Unfolder::unfold_last(const Span& whole) {
  Span rest = whole;
  rest.last = heaps_.shapes[whole.shape].back == kNone ? kNone : choices_.either() ? whole.root : state_.add({});
  rest.after = Value::pointer(whole.last);
  heaps_.measure(state_, rest);
  heaps_.put(state_, rest);
  const Linear beside =
      branch(whole.last, whole, rest.last != kNone ? Value::pointer(rest.last) : Value(), whole.after);
  if (heaps_.is_counted(whole.shape))
    assume(beside + 1 + state_.numbers.linear(rest.length) - state_.numbers.linear(whole.length), Relation::equal);
}

void Unfolder::expose(uint32_t object) {
  if (state_.objects[object].form == Form::inner)
    return unfold_last(*heaps_.span_at(state_, owners_in(state_, heaps_)[object]));
  const Sort sort = heaps_.sort_of(state_.objects[object].part);
  const auto constant = [](const LinearTerm& term) { return Linear(term.constant); };
  switch (sort.kind) {
    case Sort::Kind::span: return unfold_first(*heaps_.span_at(state_, object));
    case Sort::Kind::single: return node(object, sort.shape, sort.is_borrowed, {.variant = sort.variant});
    case Sort::Kind::block:
      block(object, {.role = Role::buffer}, sort.is_borrowed, constant);
      state_.objects[object].extent = state_.numbers.fresh({0, program::highest(heaps_.subject.program.pointer_bits)});
      return;
    case Sort::Kind::text:
      block(object, {.role = Role::text}, sort.is_borrowed, constant);
      state_.objects[object].read_only = sort.is_shared;
      state_.objects[object].storage = sort.is_shared ? Storage::environment : Storage::heap;
  }
}

}  // namespace cairn::contracts
