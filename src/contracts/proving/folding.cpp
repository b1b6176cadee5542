#include "contracts/proving/folding.hpp"

#include "analysis/state/fields.hpp"
#include "analysis/state/reach.hpp"
#include "contracts/proving/gathering.hpp"

namespace cairn::contracts {

using Role = Field::Role;
using Sort = Heaps::Sort;

namespace {

constexpr size_t kMostLooseCells = 16;

class Folder {
 public:
  Folder(Heaps& heaps, State& state)
      : heaps_(heaps), state_(state), objects_(state.objects), is_pinned_(state.objects.size()) {
    for (const uint32_t root : roots_of(state)) is_pinned_[root] = true;
    // An iterator that holds the address of a link relies on where that link leads.
    for (const Object& object : objects_) {
      for (const analysis::Field& field : object.fields) {
        const Value& held = field.value;
        if (object.storage == Storage::local && held.is_pointer() && held.term != Term() &&
            heaps.shape_of(objects_[held.id]) != kNone)
          is_pinned_[held.id] = true;
      }
    }
  }

  void run() {
    forget_freed_targets();
    for (uint32_t object = 0; heaps_.forgets_stale_links && object < count(objects_); ++object)
      forget_stale_links(object);
    const bool has_arrays =
        std::ranges::any_of(objects_, [](const Object& object) { return !object.segments.empty(); });
    heaps_.arrays.name_zeroed_arrays(state_);
    if (has_arrays) heaps_.arrays.forget_stale_pointers(state_);
    for (bool changed = true; std::exchange(changed, false);) {
      if (has_arrays) changed = heaps_.arrays.condense(state_);
      for (uint32_t object = 0; object < count(objects_); ++object) {
        if (objects_[object].form == Form::cell) changed = fold_cell(object) || changed;
        if (objects_[object].form == Form::cell) changed = fold_elements(object) || changed;
        while (objects_[object].form == Form::part && (merge_with_next(object) || drop_last(object))) changed = true;
        if (objects_[object].form == Form::cell) changed = fold_payload(object) || changed;
      }
    }
    if (has_arrays) heaps_.arrays.forget_loose_pointers(state_);
    for (uint32_t object = 0; object < count(objects_); ++object) note_variant(object);
    // Folding forgets pointers that no shape follows, and so may drop the last one to a block.
    if (heaps_.has_lost_block(state_))
      throw GiveUp("a block may be lost, or the pointers of an array follow no pattern");
    drop_garbage(state_, heaps_);
    renumber(state_);
    if (static_cast<size_t>(std::ranges::count(objects_, Form::cell, &Object::form)) >
        kMostLooseCells + roots_of(state_).size())
      throw GiveUp("the heap has ever more cells that fit the shape of no struct");
  }

 private:
  /// Calls `visit(source, is_back)` for each pointer to the object, other than those of its own span.
  template <class Visit>
  void for_referrers(uint32_t target, const Visit& visit) const {
    for (uint32_t source = 0; source < count(objects_); ++source) {
      const Object& object = objects_[source];
      for (const analysis::Field& field : object.fields) {
        if (field.value.is_pointer() && field.value.id == target) visit(source, is_back(object, field));
      }
      for (const Segment& piece : object.segments) {
        if (piece.value.is_pointer() && piece.value.id == target) visit(source, false);
      }
      if (object.ports.size() < 2) continue;
      const Span span = *heaps_.span_at(state_, source);
      if (span.back.is_pointer() && span.back.id == target) visit(source, true);
      if (span.after.is_pointer() && span.after.id == target) visit(source, false);
    }
  }

  bool is_back(const Object& cell, const analysis::Field& field) const {
    const uint32_t shape = heaps_.shape_of(cell);
    return shape != kNone && heaps_.shapes[shape].back != kNone &&
           heaps_.shapes[shape].fields()[heaps_.shapes[shape].back].offset == field.offset;
  }

  unsigned referrers_of(uint32_t target) const {
    unsigned total = is_pinned_[target] ? 1 : 0;
    for_referrers(target, [&](uint32_t /*source*/, bool /*is_back*/) { ++total; });
    return total;
  }

  /// How many pointers lead to the gathered objects from elsewhere. `owner` is neither one of them nor elsewhere.
  unsigned entries_into(const std::vector<bool>& taken, uint32_t owner = kNone) const {
    unsigned total = 0;
    for (uint32_t object = 0; object < count(taken); ++object) {
      if (!taken[object] || object == owner) continue;
      total += is_pinned_[object] ? 2 : 0;
      for_referrers(object, [&](uint32_t source, bool /*is_back*/) { total += taken[source] ? 0 : 1; });
    }
    return total;
  }

  void remove(const std::vector<bool>& taken) {
    for (size_t object = 0; object < taken.size(); ++object) {
      if (taken[object]) objects_[object] = {Form::gone};
    }
  }

  void forget_freed_targets() {
    const auto is_stale = [&](const Value& value) {
      return value.is_pointer() && objects_[value.id].form == Form::freed && !is_pinned_[value.id];
    };
    analysis::Range dangling = analysis::Range::all(heaps_.subject.program.pointer_bits);
    dangling.hole = 0;
    for (uint32_t object = 0; object < count(objects_); ++object) {
      for (analysis::Field& field : objects_[object].fields) {
        if (is_stale(field.value))
          field.value =
              state_.integer(field.value.term == Term() ? dangling : analysis::Range{dangling.low, dangling.high});
      }
      if (std::optional<Span> span = heaps_.span_at(state_, object);
          span && (is_stale(span->back) || is_stale(span->after))) {
        if (is_stale(span->back)) span->back = {};
        if (is_stale(span->after)) span->after = {};
        heaps_.put(state_, *span);
      }
    }
  }

  void forget_stale_links(uint32_t object) {
    const auto is_held = [&](uint32_t cell) {
      return is_pinned_[cell] && objects_[cell].storage == Storage::heap && heaps_.shape_of(objects_[cell]) != kNone;
    };
    for (analysis::Field& field : objects_[object].fields) {
      bool has_owner = false;
      if (is_held(object) && field.value.is_pointer() && !is_back(objects_[object], field))
        for_referrers(field.value.id,
                      [&](uint32_t source, bool back) { has_owner = has_owner || (!back && !is_held(source)); });
      if (has_owner) field.value = state_.integer(analysis::Range::all(8 * field.size));
    }
  }

  /// Whether the value is the only pointer to a whole tree that belongs below this cell.
  std::optional<Span> subtree_at(const Value& value, const Span& parent) const {
    const std::optional<Span> span = value.points_to_start() ? heaps_.span_at(state_, value.id) : std::nullopt;
    const bool fits = span && !span->has_hole && span->shape == parent.shape &&
                      span->is_borrowed == parent.is_borrowed && referrers_of(value.id) == 1 &&
                      (heaps_.shapes[parent.shape].back == kNone || span->back == Value::pointer(parent.root));
    return fits ? span : std::nullopt;
  }

  Value end_for(const Value& value) const {
    return is_nil(state_, value) ? Value::of(0) : value.is_pointer() ? value : Value();
  }

  bool fold_cell(uint32_t object) {
    const Object& cell = objects_[object];
    const uint32_t shape = heaps_.shape_of(state_, cell);
    if (is_pinned_[object] || cell.storage != Storage::heap || shape == kNone || !heaps_.shapes[shape].is_recursive())
      return false;
    const Shape& own = heaps_.shapes[shape];
    const auto field = [&](uint32_t number) {
      return content_of(state_, cell, own.fields()[number].offset, own.fields()[number].size);
    };
    Span span{shape, cell.mark == kBorrowed, object, object};
    Gatherer gatherer(heaps_, state_);
    if (!gatherer.node(Value::pointer(object), shape, span.is_borrowed)) return false;
    Linear length = 1;
    std::optional<Value> hole;
    for (const uint32_t link : own.links) {
      const Value value = field(link);
      if (own.fields()[link].repeats > 1) {
        if (!gatherer.links(own.fields()[link], object, shape, span.is_borrowed, &hole)) return false;
      } else if (const std::optional<Span> child = own.is_list() ? std::nullopt : subtree_at(value, span)) {
        gatherer.take(value.id);
        length = length + state_.numbers.linear(child->length);
      } else if ((own.is_list() || !is_nil(state_, value)) &&
                 (value.is_owned() || std::exchange(hole, end_for(value)))) {
        return false;
      }
    }
    if (own.back != kNone) span.back = end_for(field(own.back));
    span.has_hole = hole.has_value();
    span.after = hole.value_or(Value());
    const auto is_unfit = [&](const Value& end) {
      return end.is_pointer() && (!end.term.is_constant() || (end.id != object && gatherer.taken()[end.id]));
    };
    if (is_unfit(span.back) || is_unfit(span.after) || entries_into(gatherer.taken(), object) > 0) return false;
    if (!span.has_hole) span.last = kNone;
    span.length = state_.numbers.term(length);
    remove(gatherer.taken());
    heaps_.put(state_, span);
    return true;
  }

  bool merge_with_next(uint32_t object) {
    std::optional<Span> first = heaps_.span_at(state_, object);
    if (!first || !first->after.points_to_start() || first->after.id == object || first->wraps) return false;
    const std::optional<Span> second = heaps_.span_at(state_, first->after.id);
    if (!second || second->shape != first->shape || second->is_borrowed != first->is_borrowed || second->wraps ||
        is_pinned_[second->root])
      return false;
    const bool has_back = heaps_.shapes[first->shape].back != kNone;
    if (has_back && (first->last == kNone || second->back != Value::pointer(first->last))) return false;
    if ((first->last != kNone && first->last != object && referrers_of(first->last) > (has_back ? 1U : 0U)) ||
        (second->last != second->root && referrers_of(second->root) > 1))
      return false;
    if (first->last != kNone && first->last != object) objects_[first->last] = {Form::gone};
    objects_[second->root] = {Form::gone};
    first->last = second->last;
    first->has_hole = second->has_hole;
    first->after = second->after;
    const Linear length = state_.numbers.linear(first->length) + state_.numbers.linear(second->length);
    state_.numbers.assume((int64_t{1} << (heaps_.subject.program.pointer_bits - 4)) - length);
    first->length = state_.numbers.term(length);
    heaps_.put(state_, *first);
    return true;
  }

  /// The last cell of a span needs an object only while something points to it.
  bool drop_last(uint32_t object) {
    std::optional<Span> span = heaps_.span_at(state_, object);
    if (!span || span->last == kNone || (is_pinned_[span->last] && span->last != object)) return false;
    const bool wraps = span->back == Value::pointer(span->last);
    unsigned forwards = is_pinned_[span->last] ? 1 : 0;
    unsigned backs = 0;
    for_referrers(span->last, [&](uint32_t /*source*/, bool is_back) { ++(is_back ? backs : forwards); });
    if (backs > (wraps ? 1U : 0U) || forwards > (span->last == object ? 1U : 0U) ||
        (wraps && !(heaps_.shapes[span->shape].is_list() && span->after == Value::of(0))))
      return false;
    if (span->last != object) objects_[span->last] = {Form::gone};
    span->last = kNone;
    span->wraps = wraps;
    heaps_.put(state_, *span);
    return true;
  }

  /// Turns the blocks that only an array points to into parts, which its elements can own.
  bool fold_elements(uint32_t object) {
    bool changed = false;
    for (const Segment& piece : std::vector(objects_[object].segments)) {
      const Value& value = piece.value;
      if (!value.is_pointer() || !value.term.is_constant() || value.id == object ||
          objects_[value.id].form != Form::cell || referrers_of(value.id) != 1)
        continue;
      const Object& target = objects_[value.id];
      Sort sort{.is_borrowed = target.mark == kBorrowed,
                .is_shared = target.storage == Storage::environment,
                .shape = heaps_.shape_of(target)};
      Gatherer gatherer(heaps_, state_);
      for (uint32_t shape = 0; value.number() != 0 && shape < count(heaps_.shapes); ++shape) {
        if (std::ranges::count(heaps_.shapes[shape].variants, value.number(), &Variant::entry) > 0) sort.shape = shape;
      }
      if (sort.is_shared ? !target.read_only : target.storage != Storage::heap || target.read_only) continue;
      if (sort.shape != kNone) {
        const std::optional<uint32_t> variant = heaps_.shapes[sort.shape].is_recursive()
                                                    ? std::nullopt
                                                    : gatherer.node(value, sort.shape, sort.is_borrowed);
        if (!variant || entries_into(gatherer.taken()) != 1) continue;
        sort.kind = Sort::Kind::single;
        sort.variant = value.number() != 0 ? *variant : kNone;
      } else if (!gatherer.is_text(target)) {
        const auto nothing = [](const LinearTerm& /*term*/) { return Linear(); };
        if (!gatherer.buffer({.role = Role::buffer}, Value::pointer(value.id), sort.is_borrowed, nothing)) continue;
        sort.kind = Sort::Kind::block;
      }
      remove(gatherer.taken());
      heaps_.put(state_, value.id, sort);
      changed = true;
    }
    return changed;
  }

  /// The first variant of the cell whose facts hold, if any do.
  uint32_t variant_of(uint32_t object, uint32_t shape) const {
    return heaps_.shapes[shape].variants.size() == 1
               ? 0
               : Gatherer(heaps_, state_).variant_of(Value::pointer(object), shape);
  }

  /// States that differ only in whether a payload is null can then be joined.
  bool fold_payload(uint32_t object) {
    const uint32_t shape = heaps_.shape_of(objects_[object]);
    const uint32_t variant = shape != kNone && objects_[object].segments.empty() ? variant_of(object, shape) : kNone;
    if (variant == kNone || objects_[object].storage == Storage::local) return false;
    const bool is_borrowed = objects_[object].mark == kBorrowed;
    bool changed = false;
    for (const Field& field : heaps_.shapes[shape].variants[variant].fields) {
      const Value value = content_of(state_, objects_[object], field.offset, field.size);
      if ((field.role != Role::text && field.role != Role::structure) || field.last != kNone || value.is_owned() ||
          value.is_undefined())
        continue;
      if (field.role == Role::structure &&
          (heaps_.shapes[field.shape].is_ring || std::ranges::count(field.tops, Top::owner) > 0))
        continue;
      const bool is_in_use =
          value.is_pointer() && objects_[value.id].form == Form::cell &&
          (field.role == Role::structure || analysis::Arrays::is_measured(state_, objects_[value.id]));
      Gatherer gatherer(heaps_, state_);
      Gatherer::Spine found;
      const std::optional<Linear> length =
          is_in_use ? std::nullopt : gatherer.payload(field, value, is_borrowed, kNone, &found);
      if (!length || gatherer.taken()[object] || entries_into(gatherer.taken()) > 1 ||
          (value.is_pointer() && is_pinned_[value.id]))
        continue;
      analysis::Member member;
      if (is_nil(state_, value)) {
        member.integers = analysis::Range::of(0);
      } else {
        Field exact = field;
        exact.is_optional = false;
        exact.tops = {found.wraps ? Top::last : Top::nothing};
        member = heaps_.member_for(exact, is_borrowed);
      }
      remove(gatherer.taken());
      analysis::overwrite(objects_[object].fields, field.offset, field.size,
                          {{0, field.size, heaps_.owned(member, state_.numbers.term(*length))}});
      changed = true;
    }
    return changed;
  }

  /// Cells of different variants own different things, so they must not be joined.
  void note_variant(uint32_t object) {
    const uint32_t shape = heaps_.shape_of(objects_[object]);
    if (shape != kNone && objects_[object].storage == Storage::heap) objects_[object].site = variant_of(object, shape);
  }

  Heaps& heaps_;
  State& state_;
  std::vector<Object>& objects_;
  std::vector<bool> is_pinned_;
};

}  // namespace

void fold(Heaps& heaps, State& state) { Folder(heaps, state).run(); }

}  // namespace cairn::contracts
