#include "analysis/state/join.hpp"

#include "analysis/state/arrays/pieces.hpp"
#include "analysis/state/fields.hpp"
#include "analysis/state/skeleton.hpp"
#include "support/budget.hpp"

namespace cairn::analysis {

namespace {

constexpr unsigned kSlowToSettle = 6;

uint64_t bytes_in(const Fields& fields) {
  uint64_t total = 0;
  for (const Field& field : fields) total += field.size;
  return total;
}

bool have_same_places(const Fields& a, const Fields& b) {
  return std::ranges::equal(a, b,
                            [](const Field& x, const Field& y) { return x.offset == y.offset && x.size == y.size; });
}

/// Gives both the same fields: those bytes of which both know something, in pieces that both can say.
void align(Fields& a, Fields& b) {
  std::array<Fields, 2> aligned;
  uint64_t done = 0;
  for (const auto *x = a.begin(), *y = b.begin(); x != a.end() && y != b.end();) {
    const bool x_is_zero = x->value == Value::of(0);
    const bool y_is_zero = y->value == Value::of(0);
    // A field of zeros can be cut anywhere, so the other one says where.
    const Field& model = x_is_zero || (!y_is_zero && x->value.is_number() && !y->value.is_number()) ? *y : *x;
    const uint32_t from = x_is_zero && y_is_zero ? std::max(x->offset, y->offset) : model.offset;
    const uint64_t to = x_is_zero && y_is_zero ? std::min(x->end(), y->end()) : model.end();
    if (from >= done && from < to && x->offset < y->end() && y->offset < x->end()) {
      const auto size = static_cast<uint32_t>(to - from);
      const std::optional<Value> first = x_is_zero && y_is_zero ? x->value : value_at(a, from, size);
      const std::optional<Value> second = x_is_zero && y_is_zero ? y->value : value_at(b, from, size);
      if (first && second) {
        aligned[0].push_back({from, size, *first});
        aligned[1].push_back({from, size, *second});
        done = to;
      }
    }
    const uint64_t end = x->end();
    if (end <= y->end()) ++x;
    if (y->end() <= end) ++y;
  }
  a = std::move(aligned[0]);
  b = std::move(aligned[1]);
}

std::vector<Pairing> pairings_of(State& known, State& fresh, const Subject& subject) {
  const std::vector<Slot> own = slots_of(known, subject);
  const std::vector<Slot> other = slots_of(fresh, subject);
  std::vector<Pairing> pairings;
  pairings.reserve(own.size());
  for (size_t i = 0; i < own.size(); ++i)
    pairings.push_back(
        {own[i].term, *other[i].term, hull(own[i].limits, other[i].limits), std::max(own[i].unit, other[i].unit)});
  return pairings;
}

bool has_same_owner(const Value& a, const Value& b) { return !a.is_owned() || a.id == b.id; }

/// Whether all but the integers is included. It gives `fresh` the fields of `known`.
bool covers_shape(const Object& known, Object& fresh, Shapes& shapes) {
  if ((known.facts & ~fresh.facts) != 0 || known.stride < fresh.stride ||
      (known.part != fresh.part && shapes.join(known.part, fresh.part) != known.part))
    return false;
  if (!have_same_places(known.fields, fresh.fields)) {
    Fields own = known.fields;
    align(own, fresh.fields);
    if (!have_same_places(own, known.fields)) return false;
  }
  return std::ranges::equal(known.fields, fresh.fields, has_same_owner, &Field::value, &Field::value) &&
         std::ranges::equal(known.segments, fresh.segments, [&](const Segment& a, const Segment& b) {
           if (a.is_run()) return shapes.elements.join(a.element, b.element) == a.element;
           return has_same_owner(a.value, b.value) && (a.value.was_read || !b.value.was_read) &&
                  (a.element == b.element || !a.element.valid());
         });
}

class Join {
 public:
  Join(State& known, State& fresh, const Subject& subject, Shapes& shapes)
      : known_(known), fresh_(fresh), subject_(subject), shapes_(shapes) {}

  bool run(unsigned& age, unsigned delay) {
    align_fields();
    for (size_t i = 0; i < known_.objects.size(); ++i) join(known_.objects[i], fresh_.objects[i]);
    for (size_t i = 0; i < known_.registers.size(); ++i) join(known_.registers[i], fresh_.registers[i]);
    const std::vector<Pairing> pairings = pairings_of(known_, fresh_, subject_);
    if (known_.numbers.includes(fresh_.numbers, pairings)) return grew_;
    const std::vector<int64_t> thresholds = subject_.thresholds(known_);
    // The join may be no larger after all, where the new side cannot show by itself what the layout implies.
    std::optional<State> before = age >= kSlowToSettle ? std::optional(known_) : std::nullopt;
    known_.numbers.absorb(fresh_.numbers, pairings, {age++, delay, thresholds});
    // The two ends of a value stay as far apart as the skeleton says, whatever the join has kept of that.
    for (size_t i = 0; i < known_.objects.size(); ++i) {
      for (size_t place = 0; place < known_.objects[i].segments.size(); ++place) {
        Segment& own = known_.objects[i].segments[place];
        const Segment& model = fresh_.objects[i].segments[place];
        if (own.is_single())
          own.to = known_.numbers.term(known_.numbers.linear(own.from) +
                                       (fresh_.numbers.linear(model.to) - fresh_.numbers.linear(model.from)).constant);
      }
    }
    assume_layout(known_);
    project(known_, subject_, true);
    return grew_ || !before || !before->numbers.includes(known_.numbers, pairings_of(*before, known_, subject_));
  }

 private:
  void align_fields() {
    bool changed = false;
    for (size_t i = 0; i < known_.objects.size(); ++i) {
      Fields& own = known_.objects[i].fields;
      if (have_same_places(own, fresh_.objects[i].fields)) continue;
      const Fields before = own;
      align(own, fresh_.objects[i].fields);
      grew_ = grew_ || bytes_in(own) < bytes_in(before);
      changed = true;
    }
    if (!changed) return;
    project(known_, subject_, true);
    project(fresh_, subject_, true);
  }

  void join(ElementId& own, ElementId other) {
    const std::optional<ElementId> both =
        shapes_.elements.join(own, other, [&](const Range& range) { return subject_.rounded(range); });
    if (!both) throw GiveUp("the elements of an array own blocks in different ways");
    grew_ = std::exchange(own, *both) != *both || grew_;
  }

  void join(Value& own, const Value& other) {
    if (!own.is_owned()) return;
    ElementId element{own.id};
    join(element, {other.id});
    own.id = element.index;
  }

  void join(Object& own, const Object& other) {
    own.stride = std::max(own.stride, other.stride);
    grew_ = (std::exchange(own.facts, own.facts & other.facts) & ~other.facts) != 0 || grew_;
    if (own.form == Form::part && own.part != other.part) {
      const uint32_t joined = shapes_.join(own.part, other.part);
      grew_ = std::exchange(own.part, joined) != joined || grew_;
    }
    for (size_t i = 0; i < own.fields.size(); ++i) join(own.fields[i].value, other.fields[i].value);
    for (size_t i = 0; i < own.segments.size(); ++i) {
      Segment& segment = own.segments[i];
      if (segment.is_run()) {
        join(segment.element, other.segments[i].element);
      } else {
        join(segment.value, other.segments[i].value);
        segment.value.was_read = segment.value.was_read || other.segments[i].value.was_read;
        if (segment.element != other.segments[i].element && segment.element.valid()) {
          segment.element = {};
          grew_ = true;
        }
      }
    }
  }

  State& known_;
  State& fresh_;
  const Subject& subject_;
  Shapes& shapes_;
  bool grew_ = false;
};

}  // namespace

bool absorb(State& known, State fresh, const Subject& subject, Shapes& shapes, unsigned& age, unsigned delay,
            Budget& budget) {
  const bool grew = Join(known, fresh, subject, shapes).run(age, delay);
  budget.tick(8 + known.numbers.take_effort() + fresh.numbers.take_effort());
  if (!grew) return false;
  known.trace = fresh.trace;
  return true;
}

bool covers(State& known, const State& fresh, const Subject& subject, Shapes& shapes, Budget& budget) {
  State copy = fresh;
  for (size_t i = 0; i < known.objects.size(); ++i) {
    if (!covers_shape(known.objects[i], copy.objects[i], shapes)) return false;
  }
  const bool is_included = std::ranges::equal(known.registers, copy.registers, has_same_owner) &&
                           known.numbers.includes(copy.numbers, pairings_of(known, copy, subject));
  budget.tick(8 + known.objects.size() + copy.numbers.take_effort());
  return is_included;
}

void assume_layout(State& state) {
  for (const Object& object : state.objects) {
    if (object.form != Form::cell || (object.extent.is_constant() && object.segments.empty())) continue;
    for (const Segment& piece : pieces_of(object)) {
      if (!piece.from.is_constant() || !piece.to.is_constant()) {
        const Linear length = state.numbers.linear(piece.to) - state.numbers.linear(piece.from);
        if (!state.numbers.holds(length)) state.numbers.assume(length);
      }
    }
  }
}

}  // namespace cairn::analysis
