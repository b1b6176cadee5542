#include "contracts/proving/gathering.hpp"

#include "analysis/state/arrays/pieces.hpp"
#include "analysis/state/fields.hpp"

namespace cairn::contracts {

using Role = Field::Role;
using Sort = Heaps::Sort;

namespace {

bool is_zero_piece(const Segment& piece) {
  return piece.is_run() ? piece.element == analysis::Elements::kZero : piece.value == Value::of(0);
}

}  // namespace

Value content_of(const State& state, const Object& cell, uint32_t offset, uint32_t size) {
  if (size > 8) return {};
  if (const std::optional<Value> value = analysis::value_at(cell.fields, offset, size)) return *value;
  for (const Segment& piece : cell.segments) {
    const Linear before = offset - state.numbers.linear(piece.from);
    const Linear after = state.numbers.linear(piece.to) - (offset + size);
    if (piece.is_single() && before == 0 && after == 0) return piece.value;
    if (is_zero_piece(piece) && state.numbers.holds(before) && state.numbers.holds(after)) return Value::of(0);
  }
  return {};
}

std::optional<Linear> number_of(const State& state, const Value& bits, program::IntegerType type) {
  if (!bits.is_integer() || type.is_other) return std::nullopt;
  Linear value = state.numbers.linear(bits.term);
  if (!type.is_unsigned || state.numbers.holds(value)) return value;
  return state.numbers.holds(-value - 1) ? std::optional(value + (program::Wide{1} << type.bits)) : std::nullopt;
}

bool is_nil(const State& state, const Value& value) {
  if (value.is_owned()) return value.id == analysis::Elements::kZero.index;
  return value.is_integer() &&
         (value.is_number() ? value.number() == 0 : state.numbers.is_zero(state.numbers.linear(value.term)));
}

bool Gatherer::has_zero_at(const Object& cell, const Linear& offset) const {
  const analysis::Numbers& numbers = state_.numbers;
  return std::ranges::any_of(analysis::pieces_of(cell), [&](const Segment& piece) {
    return is_zero_piece(piece) && numbers.holds(offset - numbers.linear(piece.from)) &&
           numbers.holds(numbers.linear(piece.to) - offset - 1);
  });
}

bool Gatherer::is_text(const Object& cell) const {
  const analysis::Pieces pieces = analysis::pieces_of(cell);
  const auto is_end = [&](const Segment& piece) {
    return is_zero_piece(piece) &&
           state_.numbers.holds(state_.numbers.linear(piece.to) - state_.numbers.linear(piece.from) - 1);
  };
  const auto owns = [&](const Segment& piece) {
    return piece.value.is_pointer() || piece.value.is_owned() ||
           (piece.is_run() && heaps_.elements.sort_of(piece.element) == analysis::ElementSort::owner);
  };
  return cell.form == Form::cell && !heaps_.subject.program.is_library_record(cell.record) &&
         std::ranges::any_of(pieces, is_end) && std::ranges::none_of(pieces, owns);
}

bool Gatherer::allows(const Field& field, const Sort& sort, int64_t offset, bool is_borrowed) const {
  if (field.role == Role::text && field.is_borrowed && sort.kind == Sort::Kind::text)
    return offset == 0 && (mixes_ || sort.is_shared);
  if ((!mixes_ && sort.is_borrowed != (is_borrowed || field.is_borrowed)) || sort.is_shared) return false;
  if (field.role == Role::text) return sort.kind == Sort::Kind::text && offset == 0;
  if (sort.shape != field.shape) return false;
  const Shape& shape = heaps_.shapes[sort.shape];
  if (sort.kind == Sort::Kind::single) return offset == shape.variants[sort.variant != kNone ? sort.variant : 0].entry;
  const bool has_top =
      shape.back == kNone || ((sort.wraps || sort.back == Sort::End::nil) &&
                              std::ranges::count(field.tops, sort.wraps ? Top::last : Top::nothing) > 0);
  return offset == 0 && has_top && !shape.is_ring && (!sort.has_hole || sort.after == Sort::End::nil);
}

bool Gatherer::allows(const Field& field, const analysis::Member& member, bool is_borrowed) const {
  const auto is_allowed = [&](const analysis::OwnedPart& owned) {
    return allows(field, heaps_.sort_of(owned.part), owned.offset, is_borrowed);
  };
  return member.addresses.empty() &&
         (!member.integers || (field.is_optional && member.integers == analysis::Range::of(0))) &&
         std::ranges::all_of(member.parts, is_allowed);
}

std::optional<Linear> Gatherer::payload(const Field& field, const Value& value, bool is_borrowed, uint32_t owner,
                                        Spine* found) {
  if (is_nil(state_, value)) return field.is_optional ? std::optional<Linear>(0) : std::nullopt;
  if (value.is_owned()) {
    if (!allows(field, heaps_.elements[{value.id}].members[0], is_borrowed)) return std::nullopt;
    return state_.numbers.linear(value.term);
  }
  if (field.role == Role::text && field.is_borrowed && value.kind == Value::Kind::fixed && value.term == Term()) {
    const uint32_t global = value.id - count(heaps_.subject.program.functions);
    const auto& globals = heaps_.subject.program.globals;
    const bool is_literal = global < globals.size() && globals[global].constant && !globals[global].external &&
                            is_text({.extent = {globals[global].size}, .fields = heaps_.subject.content_of(global)});
    return is_literal ? std::optional<Linear>(0) : std::nullopt;
  }
  if (!value.is_pointer() || !value.term.is_constant()) return std::nullopt;
  const Object& target = state_.objects[value.id];
  if (field.role == Role::text) {
    const bool is_shared = target.storage == Storage::environment;
    const bool is_one =
        target.form == Form::part ? heaps_.sort_of(target.part).kind == Sort::Kind::text : is_text(target);
    const bool is_fit = field.is_borrowed
                            ? is_shared || mixes_
                            : target.storage == Storage::heap && !target.read_only && has_mark(target, is_borrowed);
    return is_one && is_fit && value.number() == 0 && (is_shared || take(value.id)) ? std::optional<Linear>(0)
                                                                                    : std::nullopt;
  }
  const Shape& shape = heaps_.shapes[field.shape];
  is_borrowed = is_borrowed || field.is_borrowed;
  if (target.storage != Storage::heap) return std::nullopt;
  if (!shape.is_recursive()) return node(value, field.shape, is_borrowed) ? std::optional<Linear>(0) : std::nullopt;
  const std::optional<Spine> whole = spine(value, field.shape, is_borrowed);
  if (!whole) return std::nullopt;
  const auto is_top = [&](Top top) {
    if (top == Top::last) return whole->wraps;
    return top == Top::nothing ? !whole->wraps && is_nil(state_, whole->back)
                               : owner != kNone && whole->back == Value::pointer(owner);
  };
  if (found != nullptr) *found = *whole;
  return shape.back == kNone || shape.is_ring || std::ranges::any_of(field.tops, is_top) ? std::optional(whole->length)
                                                                                         : std::nullopt;
}

bool Gatherer::piece(const Field& field, const Segment& piece, const Linear& start, bool is_borrowed,
                     std::optional<Value>* hole) {
  const Linear offset = state_.numbers.linear(piece.from) - start;
  if (is_zero_piece(piece)) {
    const Linear end = state_.numbers.linear(piece.to) - start;
    const uint32_t word = field.elements[0].size;
    return std::ranges::all_of(field.elements, &Field::is_optional) ||
           (offset.content() % field.stride == 0 && (end - offset).is_constant() &&
            std::ranges::all_of(field.elements, [&](const Field& member) {
              return member.is_optional ||
                     analysis::residue(member.offset - offset.constant, field.stride) >= (end - offset).constant + word;
            }));
  }
  if (offset.content() % field.stride != 0) return false;
  const int64_t phase = analysis::residue(offset.constant, field.stride);
  if (piece.is_run()) {
    const analysis::Element& element = heaps_.elements[piece.element];
    const auto is_met = [&](const Field& wanted) {
      const auto member = std::ranges::find(element.members, wanted.offset, &analysis::Member::offset);
      return member != element.members.end() && member->size == wanted.size && allows(wanted, *member, is_borrowed);
    };
    const auto is_wanted = [&](const analysis::Member& member) {
      return !member.can_be_lost() || std::ranges::count(field.elements, member.offset, &Field::offset) > 0;
    };
    return phase == 0 && element.stride == field.stride && std::ranges::all_of(field.elements, is_met) &&
           std::ranges::all_of(element.members, is_wanted);
  }
  const Linear size = state_.numbers.linear(piece.to) - state_.numbers.linear(piece.from);
  if (!size.is_constant() || phase + size.constant > field.stride) return false;
  const auto member = std::ranges::find_if(field.elements, [&](const Field& one) {
    return one.offset < phase + size.constant && phase < one.offset + one.size;
  });
  if (member == field.elements.end()) return !piece.value.is_owned();
  if (member->offset != phase || member->size != size.constant || piece.is_blank()) return false;
  if (hole == nullptr || !piece.value.is_pointer())
    return payload(*member, piece.value, is_borrowed, kNone).has_value();
  return !std::exchange(*hole, piece.value).has_value();
}

bool Gatherer::content(const Field& field, uint32_t object, const Linear& start, bool is_borrowed,
                       const Evaluate& evaluate, std::optional<Value>* hole) {
  const Object& cell = state_.objects[object];
  const analysis::Numbers& numbers = state_.numbers;
  const std::optional<Linear> size = evaluate(field.bytes);
  const std::optional<Linear> used = evaluate(field.used);
  if (!size || !used || !numbers.holds((numbers.linear(cell.extent) - start) * (field.counts_bits ? 8 : 1) - *size))
    return false;
  if (field.counts_bits && (numbers.linear(cell.extent).content() % field.stride != 0 ||
                            numbers.linear(cell.extent).constant % field.stride != 0))
    return false;
  if (field.zero_at && (!evaluate(*field.zero_at) || !has_zero_at(cell, start + *evaluate(*field.zero_at))))
    return false;
  const Linear end = start + *used * field.stride;
  const bool is_inline = field.role != Role::buffer;
  for (const Segment& one : analysis::pieces_of(cell)) {
    const Linear from = numbers.linear(one.from);
    const Linear to = numbers.linear(one.to);
    const bool owns = one.value.is_owned() ? heaps_.elements.can_be_lost({one.value.id})
                                           : one.is_run() && heaps_.elements.can_be_lost(one.element);
    if ((field.elements.empty() && !owns) || numbers.holds(from - to) || numbers.holds(start - to) ||
        (is_inline && numbers.holds(from - start - *size)))
      continue;
    if (owns && (field.elements.empty() || !numbers.holds(end - to))) return false;
    if (!numbers.holds(from - end) && !numbers.holds(start - end) && !piece(field, one, start, is_borrowed, hole))
      return false;
  }
  return true;
}

bool Gatherer::links(const Field& field, uint32_t object, uint32_t shape, bool is_borrowed,
                     std::optional<Value>* hole) {
  const Field array{
      .role = Role::array,
      .bytes = LinearTerm::number(int64_t{field.size} * field.repeats),
      .stride = field.size,
      .used = LinearTerm::number(field.repeats),
      .elements = {
          {.size = field.size, .is_pointer = true, .role = Role::structure, .is_optional = true, .shape = shape}}};
  return content(
      array, object, field.offset, is_borrowed, [](const LinearTerm& term) { return Linear(term.constant); }, hole);
}

bool Gatherer::buffer(const Field& field, const Value& value, bool is_borrowed, const Evaluate& evaluate) {
  if (is_nil(state_, value)) {
    const std::optional<Linear> size = evaluate(field.bytes);
    return field.is_optional && size && state_.numbers.is_zero(*size - field.bytes.constant);
  }
  if (!value.points_to_start()) return false;
  const Object& cell = state_.objects[value.id];
  return cell.form == Form::cell && cell.storage == Storage::heap && (!cell.read_only || field.is_borrowed) &&
         !heaps_.subject.program.is_library_record(cell.record) &&
         (field.is_item ? cell.mark == kItem
                        : cell.mark != kItem && has_mark(cell, is_borrowed || field.is_borrowed)) &&
         take(value.id) && content(field, value.id, 0, is_borrowed || field.is_borrowed, evaluate);
}

bool Gatherer::fits(const Variant& variant, uint32_t object, bool is_borrowed, bool facts_only) {
  const Object& cell = state_.objects[object];
  const auto value = [&](uint32_t field) {
    return content_of(state_, cell, variant.fields[field].offset, variant.fields[field].size);
  };
  const Evaluate evaluate = [&](const LinearTerm& term) -> std::optional<Linear> {
    Linear sum = term.constant;
    for (const auto& [field, coefficient] : term.monomials) {
      const uint32_t unit = variant.fields[field].unit;
      std::optional<Linear> number = number_of(state_, value(field), variant.fields[field].type);
      if (!number || number->content() % unit != 0 || number->constant % unit != 0) return std::nullopt;
      if (unit > 1) number->divide(unit);
      sum = sum + *number * coefficient;
    }
    return sum;
  };
  const auto holds = [&](const Constraint& fact) {
    const std::optional<Linear> term = evaluate(fact.term);
    return term &&
           (fact.relation == Relation::distinct
                ? !state_.numbers.may_be_zero(*term)
                : state_.numbers.holds(-*term) && (fact.relation != Relation::equal || state_.numbers.holds(*term)));
  };
  if (facts_only)
    return state_.numbers.holds(state_.numbers.linear(cell.extent) - variant.size) &&
           std::ranges::all_of(variant.facts, holds);
  const bool is_outermost = depth_++ == 0 && field_ == kNone && visits_.empty();
  bool is_whole = !variant.tail || content(*variant.tail, object, variant.size, is_borrowed, evaluate);
  for (uint32_t i = 0; is_whole && i < count(variant.fields); ++i) {
    const Field& field = variant.fields[i];
    const Value own = value(i);
    if (is_outermost) field_ = i;
    if (field.role == Role::text || field.role == Role::structure) {
      Spine found;
      const std::optional<Linear> length = payload(field, own, is_borrowed, object, &found);
      const std::optional<Linear> counter = field.counter != kNone ? evaluate(LinearTerm::of(field.counter)) : length;
      is_whole =
          length && counter &&
          (field.counter == kNone || (heaps_.is_counted(field.shape) && state_.numbers.is_zero(*counter - *length))) &&
          (field.last == kNone ||
           (is_nil(state_, own) ? is_nil(state_, value(field.last))
                                : found.last != kNone && value(field.last) == Value::pointer(found.last)));
    } else if (field.role == Role::buffer) {
      is_whole = buffer(field, own, is_borrowed, evaluate);
    } else if (field.role == Role::array) {
      is_whole = content(field, object, field.offset, is_borrowed, evaluate);
    } else if (field.role == Role::callback) {
      is_whole = own.kind == Value::Kind::fixed ? own.term == Term() && std::ranges::count(field.functions, own.id) > 0
                                                : field.is_optional && is_nil(state_, own);
    } else {
      is_whole = !own.is_owned() || is_nil(state_, own);
    }
  }
  --depth_;
  if (is_outermost) field_ = kNone;
  return is_whole;
}

std::optional<uint32_t> Gatherer::node(const Value& pointer, uint32_t shape, bool is_borrowed) {
  if (!pointer.is_pointer() || !pointer.term.is_constant()) return std::nullopt;
  const Object& cell = state_.objects[pointer.id];
  if (!has_mark(cell, is_borrowed) || cell.read_only || !take(pointer.id)) return std::nullopt;
  if (cell.form == Form::part) {
    const Sort& sort = heaps_.sort_of(cell.part);
    const bool is_it = sort.kind == Sort::Kind::single &&
                       allows({.role = Role::structure, .shape = shape}, sort, pointer.number(), sort.is_borrowed);
    return is_it ? std::optional(sort.variant) : std::nullopt;
  }
  const uint32_t variant = cell.form == Form::cell ? variant_of(pointer, shape) : kNone;
  const bool is_whole =
      variant != kNone && fits(heaps_.shapes[shape].variants[variant], pointer.id, is_borrowed, false);
  return is_whole ? std::optional(variant) : std::nullopt;
}

uint32_t Gatherer::variant_of(const Value& pointer, uint32_t shape) {
  const std::vector<Variant>& variants = heaps_.shapes[shape].variants;
  for (uint32_t variant = 0; variant < count(variants); ++variant) {
    if (variants[variant].entry == pointer.number() && fits(variants[variant], pointer.id, false, true)) return variant;
  }
  return kNone;
}

/// `before` is the cell that the back pointer has to lead to, or kNone at the first.
bool Gatherer::walk(const Value& value, uint32_t shape, bool is_borrowed, uint32_t before, const Value& end,
                    Spine& found) {
  const Shape& own = heaps_.shapes[shape];
  const bool is_first = found.length == 0;
  if (!is_first && (end.is_pointer() ? value == end : is_nil(state_, value))) return true;
  if (!value.points_to_start()) return false;
  const auto links_back = [&](const Value& back) {
    if (is_first) found.back = back;
    return is_first || own.back == kNone || (before != kNone && back == Value::pointer(before));
  };
  const auto visit = [&](uint32_t object) {
    if (depth_ <= (field_ == kNone ? 0U : 1U)) visits_.push_back({object, field_});
  };
  visit(value.id);
  if (const std::optional<Span> span = heaps_.span_at(state_, value.id)) {
    if (span->shape != shape || !has_mark(state_.objects[value.id], is_borrowed) || !take(value.id) ||
        !links_back(span->back) || (span->wraps && !is_first))
      return false;
    if (span->last != kNone && span->last != span->root && take(span->last)) visit(span->last);
    found.wraps = found.wraps || span->wraps;
    found.length = found.length + (heaps_.is_counted(shape) ? state_.numbers.linear(span->length) : Linear(1));
    found.last = span->last;
    if (span->wraps && !is_nil(state_, span->after)) return false;
    return span->has_hole ? walk(span->after, shape, is_borrowed, span->last, end, found) : !end.is_pointer();
  }
  const Object& cell = state_.objects[value.id];
  if (cell.form != Form::cell || (cell.storage != Storage::heap && !mixes_) || !node(value, shape, is_borrowed))
    return false;
  const auto field = [&](uint32_t number) {
    return content_of(state_, cell, own.fields()[number].offset, own.fields()[number].size);
  };
  if (!links_back(own.back != kNone ? field(own.back) : Value())) return false;
  found.length = found.length + 1;
  found.last = value.id;
  return std::ranges::all_of(own.links, [&](uint32_t link) {
    if (own.fields()[link].repeats > 1) return links(own.fields()[link], value.id, shape, is_borrowed, nullptr);
    return walk(field(link), shape, is_borrowed, value.id, end, found);
  });
}

std::optional<Gatherer::Spine> Gatherer::segment(const Value& first, uint32_t shape, const Value& end) {
  Spine found;
  return first.is_pointer() && walk(first, shape, false, kNone, end, found) ? std::optional(found) : std::nullopt;
}

std::optional<Gatherer::Spine> Gatherer::spine(const Value& first, uint32_t shape, bool is_borrowed) {
  const Shape& own = heaps_.shapes[shape];
  Spine found;
  if (!first.is_pointer() || !walk(first, shape, is_borrowed, kNone, own.is_ring ? first : Value::of(0), found))
    return std::nullopt;
  found.wraps = found.wraps || (own.is_list() && found.last != kNone && found.back == Value::pointer(found.last));
  if (!heaps_.is_counted(shape)) found.length = 0;
  return own.is_ring && own.back != kNone && !found.wraps ? std::nullopt : std::optional(found);
}

}  // namespace cairn::contracts
