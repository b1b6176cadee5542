#include "contracts/proving/heaps.hpp"

#include "analysis/state/reach.hpp"
#include "contracts/proving/folding.hpp"
#include "contracts/proving/gathering.hpp"
#include "contracts/proving/unfolding.hpp"

namespace cairn::contracts {

using End = Heaps::Sort::End;

Heaps::Heaps(const analysis::Subject& program, const contracts::Shapes& known, std::vector<bool> counted,
             const analysis::Precision& precision, Budget& budget)
    : subject(program),
      shapes(known),
      arrays(program, *this, precision),
      counted_(std::move(counted)),
      budget_(budget) {
  for (uint32_t shape = 0; shape < count(shapes); ++shape) {
    if (shapes[shape].variants.empty() || shapes[shape].variants[0].record == kNone) continue;
    const uint32_t record = shapes[shape].variants[0].record;
    const bool is_owning = shapes[shape].name.starts_with(kOwningPrefix);
    if (is_owning) owning_by_record_[record] = shape;
    if (!is_owning || !by_record_.contains(record)) by_record_[record] = shape;
  }
}

uint32_t Heaps::part_of(const Sort& sort) {
  const auto [known, added] = parts_.try_emplace(sort, count(sorts_));
  if (!added) return known->second;
  sorts_.push_back(sort);
  forest::Signature& signature = signatures_.emplace_back();
  signature.arity = 1 + (sort.has_last ? 1 : 0) + (sort.back == End::port ? 1 : 0) + (sort.after == End::port ? 1 : 0);
  signature.reach[0] = forest::bit(signature.arity) - 1;
  if (sort.after == End::port) signature.forward = forest::bit(signature.arity - 1);
  if (sort.has_last) {
    signature.inside |= forest::bit(1);
    signature.reach[1] = shapes[sort.shape].back != kNone ? signature.reach[0] : signature.forward;
  }
  return known->second;
}

uint32_t Heaps::shape_of(const Object& cell) const {
  const auto found = by_record_.find(cell.record);
  if (cell.form != Form::cell || found == by_record_.end()) return kNone;
  const Variant& variant = shapes[found->second].variants[0];
  return cell.size() == variant.size || variant.tail ? found->second : kNone;
}

uint32_t Heaps::shape_of(const State& state, const Object& cell) const {
  const uint32_t plain = shape_of(cell);
  const auto owning = owning_by_record_.find(cell.record);
  if (plain == kNone || owning == owning_by_record_.end() || owning->second == plain) return plain;
  const std::vector<Field>& fields = shapes[owning->second].fields();
  for (size_t i = 0; i < fields.size(); ++i) {
    if (!fields[i].is_payload() || shapes[plain].fields()[i].is_payload()) continue;
    const Value held = content_of(state, cell, fields[i].offset, fields[i].size);
    if (held.is_pointer() && state.objects[held.id].form <= Form::part &&
        state.objects[held.id].storage == Storage::heap)
      return owning->second;
  }
  return plain;
}

bool Heaps::points_back(const Object& cell, const analysis::Field& field) const {
  const uint32_t shape = shape_of(cell);
  return shape != kNone && shapes[shape].back != kNone && !shapes[shape].is_ring &&
         shapes[shape].fields()[shapes[shape].back].offset == field.offset;
}

bool Heaps::has_lost_block(const State& state) {
  const std::vector<bool> reached = reached_from(state, roots_of(state), *this);
  for (uint32_t number = 0; number < count(reached); ++number) {
    const Object& object = state.objects[number];
    if (reached[number] || object.form > Form::part || object.storage == Storage::environment) continue;
    if (object.mark != kBorrowed) return true;
    const uint32_t shape = object.form == Form::part ? sorts_[object.part].shape : shape_of(object);
    leaves_more = leaves_more || (shape != kNone && shapes[shape].is_ring);
  }
  return state.may_have_lost;
}

std::optional<Span> Heaps::span_at(const State& state, uint32_t object) const {
  const Object& part = state.objects[object];
  if (part.form != Form::part || sorts_[part.part].kind != Sort::Kind::span) return std::nullopt;
  const Sort& sort = sorts_[part.part];
  size_t port = 1;
  const auto end = [&](End kind, int64_t offset) {
    return kind == End::port ? Value::pointer(part.ports[port++], offset) : kind == End::nil ? Value::of(0) : Value();
  };
  Span span{sort.shape,    sort.is_borrowed, object, sort.has_last ? part.ports[port++] : kNone,
            sort.has_hole, sort.wraps};
  span.back = end(sort.back, sort.back_offset);
  span.after = end(sort.after, sort.after_offset);
  span.length = part.extent;
  return span;
}

void Heaps::put(State& state, const Span& span) {
  Sort sort{.kind = Sort::Kind::span,
            .is_borrowed = span.is_borrowed,
            .shape = span.shape,
            .has_last = span.last != kNone,
            .has_hole = span.has_hole,
            .wraps = span.wraps};
  analysis::Ports ports{span.root};
  if (sort.has_last) ports.push_back(span.last);
  const auto add = [&](const Value& value, End& end, int64_t& offset) {
    end = value.is_pointer() && value.term.is_constant() ? End::port : value == Value::of(0) ? End::nil : End::any;
    if (end != End::port) return;
    offset = value.number();
    ports.push_back(value.id);
  };
  if (shapes[span.shape].back != kNone && !span.wraps) add(span.back, sort.back, sort.back_offset);
  if (span.has_hole) add(span.after, sort.after, sort.after_offset);
  place(state, part_of(sort), std::move(ports), counted_[span.shape] ? span.length : Term());
  state.objects[span.root].mark = span.is_borrowed ? kBorrowed : 0;
}

void Heaps::put(State& state, uint32_t object, const Sort& sort) {
  place(state, part_of(sort), {object}, {}, sort.is_shared ? Storage::environment : Storage::heap);
  state.objects[object].mark = sort.is_borrowed ? kBorrowed : 0;
}

void Heaps::measure(State& state, Span& span) const {
  if (!counted_[span.shape]) return;
  const int64_t most = int64_t{1} << (subject.program.pointer_bits - 4);
  const bool is_single = span.last == span.root && shapes[span.shape].is_list();
  span.length = state.numbers.fresh({span.last != kNone && span.last != span.root ? 2 : 1, is_single ? 1 : most});
}

uint32_t Heaps::take_out(State& state, uint32_t part) {
  const uint32_t object = state.add({});
  put(state, object, sorts_[part]);
  if (std::optional<Span> span = span_at(state, object)) {
    measure(state, *span);
    state.objects[object].extent = span->length;
  }
  return object;
}

analysis::Member Heaps::member_for(const Field& field, bool is_borrowed) {
  Sort sort{.is_borrowed = is_borrowed || field.is_borrowed,
            .is_shared = field.is_borrowed && field.role == Field::Role::text};
  analysis::Member member{.offset = field.offset, .size = field.size, .is_environment = sort.is_borrowed};
  if (field.is_optional) member.integers = analysis::Range::of(0);
  if (field.role == Field::Role::text) {
    member.parts = {{part_of(sort)}};
    return member;
  }
  const Shape& shape = shapes[sort.shape = field.shape];
  sort.kind = shape.is_recursive() ? Sort::Kind::span : Sort::Kind::single;
  for (uint32_t variant = 0; !shape.is_recursive() && variant < count(shape.variants); ++variant) {
    sort.variant = shape.variants[0].entry != 0 ? variant : kNone;
    if (variant == 0 || sort.variant != kNone) member.parts.push_back({part_of(sort), shape.variants[variant].entry});
  }
  for (const Top top : shape.is_recursive() ? field.tops : std::vector<Top>()) {
    sort.has_hole = shape.is_list();
    sort.after = sort.has_hole ? End::nil : End::any;
    sort.wraps = top == Top::last;
    sort.back = shape.back != kNone && !sort.wraps ? End::nil : End::any;
    member.parts.push_back({part_of(sort)});
  }
  return member;
}

Value Heaps::owned(analysis::Member member, Term length) {
  member.offset = 0;
  member.size = subject.program.pointer_bits / 8;
  return {.kind = Value::Kind::owned, .id = elements.add({member.size, {member}}).index, .term = length};
}

void Heaps::expose(State state, uint32_t object, std::vector<State>& cases) {
  for_each_case(state, [&](State& one, Choices& choices) {
    budget_.tick(12 + one.objects.size());
    Unfolder(*this, one, choices).expose(object);
    cases.push_back(std::move(one));
  });
}

void Heaps::close(State state, bool /*owning*/, std::vector<State>& cases) {
  budget_.tick(20 + 6 * state.objects.size());
  fold(*this, state);
  cases.push_back(std::move(state));
}

}  // namespace cairn::contracts
