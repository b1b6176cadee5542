#include "analysis/termination/rounds.hpp"

namespace cairn::analysis {
namespace {

/// A bound beyond this comes from the limits of `int`, and not from a condition of the program.
constexpr int64_t kFarthestGuard = 1 << 28;

Change change_by(const Numbers& numbers, const Linear& rise) {
  const Wide most = rise.is_constant() ? rise.constant : numbers.maximum(rise);
  return most < 0 ? Change::falls : most == 0 ? Change::never_rises : Change::unknown;
}

/// Without its sign, a negative number lies above all others.
Change unsigned_change(const Numbers& numbers, const Linear& before, const Linear& now, int sign) {
  Change worst = Change::falls;
  for (const bool was_negative : {false, true}) {
    for (const bool is_negative : {false, true}) {
      const Linear first = was_negative ? -before - 1 : before;
      const Linear second = is_negative ? -now - 1 : now;
      if (numbers.holds(-first - 1) || numbers.holds(-second - 1)) continue;
      Numbers one = numbers;
      if (!one.assume(first) || !one.assume(second) || one.is_contradictory()) continue;
      worst = std::max(worst, was_negative == is_negative ? change_by(one, (now - before) * sign)
                              : is_negative == (sign < 0) ? Change::falls
                                                          : Change::unknown);
    }
  }
  return worst;
}

}  // namespace

Rounds::Rounds(const Subject& subject, const program::Loop* loop, uint32_t recursion, std::vector<Quantity> quantities,
               uint8_t visits, bool pairs, bool needs_guards)
    : VisitCounter(subject.program, visits),
      subject_(subject),
      loop_(loop),
      recursion_(recursion),
      quantities_(std::move(quantities)),
      visits_(visits),
      needs_guards_(needs_guards) {
  for (const bool is_unsigned : {false, true}) {
    for (uint32_t first = 0; !(is_unsigned && needs_guards) && first < count(quantities_); ++first) {
      for (const int sign : {1, -1}) measures_.push_back({{{first, sign}}, is_unsigned});
    }
  }
  constexpr size_t kFewQuantities = 6;
  const size_t most = !pairs ? 1 : quantities_.size() <= kFewQuantities ? 3 : 2;
  for (size_t number = 0; number < measures_.size(); ++number) {
    if (measures_[number].is_unsigned || measures_[number].terms.size() == most) continue;
    for (uint32_t next = measures_[number].terms.back().first + 1; next < count(quantities_); ++next) {
      for (const int sign : {1, -1}) measures_.emplace_back(Measure(measures_[number])).terms.emplace_back(next, sign);
    }
  }
}

void Rounds::prepare(State& state) const {
  state.summary = state.origin = {};
  state.trace = kNone;
  state.entry_values.clear();
  for (uint32_t symbol = 0; symbol < state.numbers.symbol_count(); ++symbol) state.numbers.provenance({symbol}) = {};
  state.notes = {0, loop_ != nullptr ? count(state.frames) : 0};
}

bool Rounds::follows(const State& state, bool returning) {
  if (state.frames.size() < state.notes[kDepth]) return false;
  return state.frames.size() != state.notes[kDepth] || (!returning && loop_->body[state.place().pc]);
}

bool Rounds::starts_round(const State& state, Point point) const {
  if (loop_ == nullptr)
    return point == Point::entry && subject_.flow.recursion_of(state.place().function) == recursion_;
  return point == Point::loop && state.frames.size() == state.notes[kDepth] && state.place() == loop_->head;
}

Change Rounds::change_of(const Measure& measure, const Numbers& numbers, const std::vector<Value>& before,
                         const std::vector<Value>& now) const {
  const auto is_known = [&](uint32_t quantity) {
    return quantity < before.size() && before[quantity].is_integer() && now[quantity].is_integer();
  };
  if (!std::ranges::all_of(measure.terms, is_known, &std::pair<uint32_t, int>::first)) return Change::unknown;
  const auto value_in = [&](const std::vector<Value>& values) {
    Linear sum;
    for (const auto& [quantity, sign] : measure.terms) sum.add(numbers.linear(values[quantity].term), sign);
    return sum;
  };
  if (const int sign = measure.terms[0].second; measure.is_unsigned && value_in(now) != value_in(before))
    return unsigned_change(numbers, value_in(before) * sign, value_in(now) * sign, sign);
  const Change change = change_by(numbers, value_in(now) - value_in(before));
  return change == Change::falls && needs_guards_ && !numbers.holds(value_in(before) + kFarthestGuard)
             ? Change::never_rises
             : change;
}

uint32_t Rounds::label_for(const State& before, const State& now) {
  std::vector<Value> values;
  values.reserve(quantities_.size());
  for (const Quantity& quantity : quantities_) values.push_back(value_of(quantity, now));
  std::vector<Change> changes{before.notes[kProgress] != 0 ? Change::falls : Change::never_rises};
  for (const Measure& measure : measures_) changes.push_back(change_of(measure, now.numbers, before.ghosts, values));
  const auto label = static_cast<uint32_t>(std::ranges::find(labels_, changes) - labels_.begin());
  if (label == labels_.size()) labels_.push_back(std::move(changes));
  return label;
}

void Rounds::on_checkpoint(State& state, Point point) {
  if (loop_ != nullptr && starts_round(state, point)) {
    if (state.origin.valid()) state.label = label_for(state, state);
    state.notes[kProgress] = 0;
    state.ghosts.clear();
  }
  if (point == Point::exit) state.ghosts.clear();
}

void Rounds::on_resume(State& state, Point point) {
  if (!starts_round(state, point)) return;
  for (const Quantity& quantity : quantities_) name_if_unknown(quantity, state);
  for (const Quantity& quantity : quantities_) state.ghosts.push_back(value_of(quantity, state));
}

bool Rounds::on_call(const State& caller, Call& call) {
  call.entry.notes = {0, 0};
  if (!starts_round(call.entry, Point::entry)) return false;
  call.entry.label = label_for(caller, call.entry);
  return true;
}

bool Rounds::on_return(State& caller, const State& exit) {
  caller.notes[kProgress] |= exit.notes[kProgress];
  return false;
}

std::string Rounds::explained(const std::vector<uint32_t>& measures) const {
  const auto name_of = [&](uint32_t number) {
    return quantities_[number].name.empty() ? "a counter" : "'" + quantities_[number].name + "'";
  };
  std::string text;
  for (const uint32_t number : measures) {
    std::string part = visits_ == 1                ? "fewer cells are left to visit or free"
                       : visits_ == kVisitsByWrite ? "a statement writes to a cell for the first time"
                                                   : "fewer visits to cells are left";
    if (number > 0) {
      const Measure& measure = measures_[number - 1];
      const int sign = measure.terms[0].second;
      part = name_of(measure.terms[0].first);
      for (const auto& [quantity, other] : std::span(measure.terms).subspan(1))
        part += (other == sign ? " plus " : " minus ") + name_of(quantity);
      part += sign < 0 ? " rises to a bound" : " falls to a bound";
    }
    if (text.find(part) == std::string::npos) text += (text.empty() ? "" : ", or ") + part;
  }
  return text.empty() ? "it passes through finitely many states, and repeats none" : text;
}

}  // namespace cairn::analysis
