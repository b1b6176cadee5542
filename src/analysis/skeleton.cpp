#include "analysis/skeleton.hpp"

#include "analysis/fields.hpp"

namespace cairn::analysis {

namespace {

/// Indices stay exact up to here, so that a loop over a small array is unrolled.
constexpr int64_t kExactIndices = 256;

constexpr int64_t kMaxStep = 2;

class Skeleton {
 public:
  Skeleton(State& state, const Subject& subject, const Precision* precision, Words& key)
      : state_(state), subject_(subject), precision_(precision), key_(key), numbers_(state.symbols.size(), kNone) {}

  void write(const Domain* domain) {
    const int64_t counters = precision_ != nullptr ? precision_->counters : 0;
    key_.insert(key_.end(),
                {state_.automaton, state_.stutters ? 1U : 0U, count(state_.orphans), state_.summary,
                 state_.watched_depth, state_.progress ? 1U : 0U, count(state_.frames), count(state_.shared),
                 count(state_.locals), count(state_.snapshot), count(state_.registers)});
    for (const Truth truth : state_.inherited) key_.push_back(static_cast<uint32_t>(truth));
    for (const Frame& frame : state_.frames) {
      key_.insert(key_.end(), {frame.place.function, frame.place.pc, frame.first_local});
      for (uint32_t reg = 0; reg < count(subject_.program.functions[frame.place.function].registers); ++reg) {
        Value& value = state_.registers[frame.first_register + reg];
        if (value.kind == Value::Kind::undefined) continue;
        key_.push_back(reg);
        write(value, subject_.feeds_index(frame.place.function, reg) ? kExactIndices : counters);
      }
      key_.push_back(kNone);
    }
    for (auto* values :
         {&state_.globals, &state_.shared, &state_.locals, &state_.snapshot, &state_.orphans, &state_.outer}) {
      for (Value& value : *values) write(value, counters);
    }
    for (size_t i = 0; state_.frames.empty() && i < state_.registers.size(); ++i) write(state_.registers[i], counters);
    for (Object& object : state_.objects) {
      const uint32_t part =
          object.form == Form::part && precision_ != nullptr ? domain->class_of(object.part) : object.part;
      for (Field& field : object.fields) simplify(field.value);
      join_zeros(object.fields);
      key_.insert(key_.end(), {static_cast<uint32_t>(object.form) | static_cast<uint32_t>(object.storage) << 4U |
                                   object.visits << 8U | (object.reusable ? 1U << 16U : 0),
                               object.size, object.record, object.site, part, count(object.fields)});
      key_.insert(key_.end(), object.ports.begin(), object.ports.end());
      for (Field& field : object.fields) {
        key_.insert(key_.end(), {field.offset, field.size});
        write(field.value, counters);
      }
    }
    if (!state_.snapshot.empty()) keep_links();
    for (Symbol& symbol : symbols_) {
      if (precision_ != nullptr && !precision_->ranges) continue;
      if (precision_ != nullptr) symbol.range = subject_.rounded(symbol.range);
      for (const int64_t bound : {symbol.range.low, symbol.range.high, symbol.range.hole.value_or(symbol.range.low)})
        write(bound);
    }
    state_.symbols = std::move(symbols_);
  }

 private:
  /// While termination is being proved, a counter stays tied to the value that it had at the start of the iteration.
  void keep_links() {
    for (size_t old = 0; old < numbers_.size(); ++old) {
      const Symbol& link = state_.symbols[old];
      if (numbers_[old] == kNone || link.base == kNone || numbers_[link.base] == kNone ||
          std::abs(link.step) > kMaxStep)
        continue;
      Symbol& symbol = symbols_[numbers_[old]];
      symbol = {symbol.range, symbol.input, numbers_[link.base], link.step, link.bits};
    }
    for (const Symbol& symbol : symbols_)
      key_.insert(key_.end(), {symbol.base, static_cast<uint32_t>(symbol.step), symbol.bits});
  }

  void simplify(Value& value) const {
    if (value.is_symbol() && state_.range_of(value).single()) value = Value::of(state_.range_of(value).low);
  }

  void write(int64_t number) {
    key_.insert(key_.end(), {static_cast<uint32_t>(number), static_cast<uint32_t>(number >> 32U)});
  }

  void write(Value& value, int64_t exact) {
    simplify(value);
    if (value.is_symbol()) {
      uint32_t& number = numbers_[value.id];
      if (number == kNone) {
        number = count(symbols_);
        symbols_.push_back({state_.symbols[value.id].range, state_.symbols[value.id].input});
      }
      value.id = number;
    } else if (value.is_number() && precision_ != nullptr && (value.number < 0 || value.number > exact) &&
               !subject_.is_literal(value.number)) {
      const auto same = std::ranges::find(symbols_, Range::of(value.number), &Symbol::range);
      const auto number = static_cast<uint32_t>(same - symbols_.begin());
      if (same == symbols_.end()) symbols_.push_back({Range::of(value.number)});
      value = {Value::Kind::symbol, number};
    }
    key_.push_back(value.id << 3U | static_cast<uint32_t>(value.kind));
    write(value.number);
    key_.push_back(value.member_end);
  }

  State& state_;
  const Subject& subject_;
  const Precision* precision_;
  Words& key_;
  std::vector<uint32_t> numbers_;
  std::vector<Symbol> symbols_;
};

/// A field whose symbol may be anything, and occurs nowhere else, says as little as no field.
void drop_unknown_fields(State& state) {
  if (state.symbols.empty()) return;
  std::vector<uint32_t> uses(state.symbols.size());
  State::for_values(state, [&](const Value& value) {
    if (value.is_symbol()) ++uses[value.id];
  });
  for (Object& object : state.objects) {
    const auto unknown = std::ranges::remove_if(object.fields, [&](const Field& field) {
      return field.value.is_symbol() && uses[field.value.id] == 1 &&
             state.range_of(field.value).covers(Range::all(8 * field.size));
    });
    object.fields.erase(unknown.begin(), unknown.end());
  }
}

}  // namespace

void append_skeleton(State& state, const Subject& subject, const Domain* domain, const Precision* precision,
                     Words& key) {
  if (precision != nullptr) drop_unknown_fields(state);
  Skeleton(state, subject, precision, key).write(domain);
}

bool widen(State& known, const State& fresh, const Subject& subject, Domain& domain) {
  bool grew = false;
  for (size_t i = 0; i < known.objects.size(); ++i) {
    if (known.objects[i].form != Form::part) continue;
    const uint32_t joined = domain.join(known.objects[i].part, fresh.objects[i].part);
    grew = std::exchange(known.objects[i].part, joined) != joined || grew;
  }
  for (size_t i = 0; i < known.symbols.size(); ++i) {
    Range& range = known.symbols[i].range;
    if (range.covers(fresh.symbols[i].range)) continue;
    range = subject.rounded(hull(range, fresh.symbols[i].range));
    grew = true;
  }
  if (grew) {
    known.trace = fresh.trace;
    for (size_t i = 0; i < known.symbols.size(); ++i) known.symbols[i].input = fresh.symbols[i].input;
  }
  return grew;
}

}  // namespace cairn::analysis
