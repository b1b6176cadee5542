#include "analysis/explore/explorer.hpp"

#include "analysis/state/join.hpp"
#include "analysis/state/reach.hpp"
#include "analysis/state/text.hpp"
#include "analysis/state/validity.hpp"

namespace cairn::analysis {

using program::Op;

namespace {

/// Paths may meet so often at one place, on the way from one checkpoint, before equal states are looked for.
constexpr unsigned kFreePasses = 32;
/// That search costs more than the paths that it saves, where it finds so few; unless the paths get out of hand.
constexpr unsigned kTriesForCatch = 16;
constexpr unsigned kMostUnsievedPasses = 4096;
/// Only a projection drops dead symbols, of which a long function without loops collects ever more.
constexpr size_t kMostUntidySymbols = 160;
/// With so many states at one place, coarser ones are worth their risk.
constexpr unsigned kCrowd = 24;
constexpr unsigned kCrowdOfCalls = 4;
/// How often the integers of a checkpoint may grow before they are widened. No cycle passes merges alone.
constexpr unsigned kLoopDelay = 2;
constexpr unsigned kPathsForEachHeap = 16;
constexpr unsigned kMostRestarts = 40;
constexpr unsigned kMergeDelay = 12;
/// A loop that meets no choice is likely to end soon, with constants that widening would lose.
constexpr uint32_t kRoundsKeptApart = 8;

/// A hash of which cells and parts there are, and where the fields point.
uint32_t outline_of(const State& state) {
  uint32_t hash = 0;
  for (const Object& object : state.objects) {
    if (object.form > Form::part || object.storage != Storage::heap || !object.segments.empty()) continue;
    uint32_t own = object.part;
    for (const Field& field : object.fields) own = field.value.is_pointer() ? own * 1021 + field.offset + 1 : own;
    hash += own * 0x9E3779B1U >> 8U;
  }
  return hash;
}

}  // namespace

Explorer::Explorer(const Subject& subject, Property property, Shapes& shapes, Precision precision, Monitor& monitor,
                   Budget& budget)
    : subject_(subject),
      property_(property),
      shapes_(shapes),
      precision_(std::move(precision)),
      monitor_(monitor),
      budget_(budget),
      revisions_made_(shapes.revisions.made) {}

void Explorer::raise_at(State& state, Alarm::Kind kind, std::string what) {
  if (state.numbers.is_contradictory()) throw Impossible();
  traces_.settle(state);
  if (subject_.traces_states && !shapes_.is_exact()) subject_.tracer("alarm " + to_text(state, subject_, shapes_));
  throw alarm_at(subject_.program, state, kind, std::move(what));
}

// Earlier places come first, so that a loop is done before what follows it begins; callees come before callers. The
// paths of one round of a loop all arrive before the next round starts.
bool Explorer::Later::operator()(uint32_t a, uint32_t b) const {
  if (explorer->shapes_.is_exact()) return a > b;
  const State& first = explorer->checkpoints_[a].state;
  const State& second = explorer->checkpoints_[b].state;
  if (first.summary != second.summary) return first.summary.index + 1 < second.summary.index + 1;
  if (first.frames.empty() != second.frames.empty()) return first.frames.empty();
  const bool is_merge = explorer->checkpoints_[b].point == Point::merge;
  if ((explorer->checkpoints_[a].point == Point::merge) != is_merge) return is_merge;
  // An input is built completely before it is used.
  const auto builds_input = [&](const State& state) {
    return state.frames.size() == 1 &&
           explorer->subject_.program.functions[state.place().function].author == program::Author::precondition;
  };
  if (builds_input(first) != builds_input(second)) return builds_input(second);
  const auto order = std::lexicographical_compare_three_way(
      first.frames.begin(), first.frames.end(), second.frames.begin(), second.frames.end(),
      [](const Frame& x, const Frame& y) { return x.place <=> y.place; });
  return order != 0 ? order > 0 : a > b;
}

bool Explorer::run(uint64_t steps) {
  for (const uint64_t end = budget_.steps() + steps; budget_.steps() < end;) {
    try {
      if (!active_.empty()) {
        State state = std::move(active_.back());
        active_.pop_back();
        advance(std::move(state));
        continue;
      }
      if (std::exchange(revisions_used_, shapes_.revisions.uses) != revisions_used_ && running_ != kNone)
        checkpoints_[running_].may_be_revised = true;
      if (queue_.empty() && !revise()) return true;
      running_ = queue_.top();
      queue_.pop();
      resume(running_);
    } catch (const Impossible&) {
      continue;
    }
  }
  return false;
}

bool Explorer::revise() {
  if (std::exchange(revisions_made_, shapes_.revisions.made) == revisions_made_) return false;
  for (uint32_t number = 0; number < count(checkpoints_); ++number) {
    if (checkpoints_[number].may_be_revised) enqueue(number);
  }
  return !queue_.empty();
}

void Explorer::advance(State state) {
  Stop stop = Stop::join;
  while (stop == Stop::join) {
    stop = Executor(setting_, monitor_, state, active_).run();
    has_forked_ = has_forked_ || !active_.empty();
    if (stop == Stop::join && !passes(state, stop)) return;
  }
  if (stop == Stop::moment) {
    if (passes(state, stop)) monitor_.on_moment(std::move(state), active_);
  } else if (stop == Stop::ended) {
    if (!monitor_.on_end(state, active_)) end_run(state);
  } else if (stop != Stop::replaced) {
    check_in(std::move(state),
             stop == Stop::call       ? Point::call
             : stop == Stop::returned ? Point::exit
                                      : Point::loop,
             stop != Stop::loop_entry);
  }
}

void Explorer::end_run(State& state) {
  if (state.numbers.is_contradictory()) return;
  const Op op = instruction_at(subject_.program, state.place()).op;
  (op == Op::cut ? cuts_ : ends_) = true;
  if (op == Op::error) errors_.insert(state.place());
  if (property_ == Property::unreach_call && op == Op::error)
    raise_at(state, Alarm::Kind::doubt, "the error call may be reached");
  if (property_ == Property::memcleanup && op != Op::cut && (has_heap_blocks(state, shapes_) || state.summary.valid()))
    raise_at(state, state.summary.valid() ? Alarm::Kind::foreign : Alarm::Kind::doubt, "a block may be left allocated");
  clear_dead(state, subject_, false, false);
  if (leaks(state)) raise_at(state, Alarm::Kind::leak, "a block may have been lost");
}

Explorer::Location Explorer::location_of(const State& state) {
  Location location;
  for (const Frame& frame : state.frames) location.push_back(frame.place);
  return location;
}

bool Explorer::passes(State& state, Stop stop) {
  Location location = location_of(state);
  const unsigned passes = ++passes_[location];
  // Paths with different heaps would not be joined, unless there are so many that the heaps are better folded.
  location.push_back({kNone, outline_of(state)});
  const bool is_busy = ++passes_[location] > precision_.paths || passes > kPathsForEachHeap * precision_.paths;
  const bool is_untidy = state.numbers.symbol_count() > kMostUntidySymbols;
  if (stop == Stop::join && !shapes_.is_exact() && !precision_.plain &&
      !subject_.program.functions[state.place().function].is_library() && (losses_.merges || is_busy)) {
    Crossing& crossing = crossing_at(state);
    // One path that calls a function again and again passes its places often too.
    crossing.merges = crossing.merges || (is_busy && !active_.empty());
    if (crossing.merges) {
      losses_.merges = true;
      check_in(std::move(state), Point::merge);
      return false;
    }
  }
  if (passes <= kFreePasses && !is_untidy) return true;
  location.pop_back();
  Sieve& sieve = sieves_[location];
  if (sieve.tried > kTriesForCatch * (sieve.caught + 4) && passes <= kMostUnsievedPasses && !is_untidy) return true;
  ++sieve.tried;
  tidy(state);
  renumber(state);
  traces_.settle(state);
  simplify(state);
  project(state, subject_, false);
  // Where paths meet at a moment, a state stops twice, and must not be taken for a copy of itself.
  key_ = {state.origin.index, state.label, static_cast<uint32_t>(stop)};
  append_skeleton(state, subject_, shapes_, precision_, Detail::all, key_);
  for (const Term& term : state.entry_values)
    key_.insert(key_.end(), {static_cast<uint32_t>(term.constant), static_cast<uint32_t>(term.constant >> 32U),
                             static_cast<uint32_t>(term.scale), term.symbol.index});
  if (!passed_) passed_.emplace();
  const uint32_t known = passed_->size();
  if (passed_->intern(key_) == known) return true;
  ++sieve.caught;
  least_inputs_dropped_ = std::min(least_inputs_dropped_, traces_.inputs_read(state.trace));
  return false;
}

bool Explorer::tracks_blocks() const {
  return (property_ == Property::memsafety || property_ == Property::memcleanup) && !subject_.program.garbage_collected;
}

bool Explorer::leaks(const State& state) const { return tracks_blocks() && may_leak(state, roots_of(state), shapes_); }

/// Dead variables would be needless cut-points, so they go, unless a block would go with them.
void Explorer::tidy(State& state) {
  budget_.tick(20 + 8 * state.objects.size() + state.registers.size() / 4 + state.numbers.take_effort());
  if (!tracks_blocks()) {
    clear_dead(state, subject_, false, true);
    if (!monitor_.on_garbage(state)) drop_garbage(state, shapes_);
    state.may_have_lost = false;
    return;
  }
  if (!shapes_.is_exact() && !precision_.dead_variables) {
    std::vector<Value> registers = state.registers;
    clear_dead(state, subject_, false, true);
    if (!leaks(state)) return drop_given_strings(state, shapes_);
    state.registers = std::move(registers);
  }
  clear_dead(state, subject_, false, false);
  if (leaks(state)) raise_at(state, Alarm::Kind::leak, "a block may have been lost");
  drop_given_strings(state, shapes_);
}

std::vector<Departure> Explorer::check_in(State state, Point point, bool widens) {
  if (state.numbers.is_contradictory()) return {};
  monitor_.on_checkpoint(state, point);
  tidy(state);
  traces_.settle(state);
  const CheckpointId origin = std::exchange(state.origin, {});
  const uint32_t label = std::exchange(state.label, 0);
  Crossing& crossing = crossing_at(state);
  const bool is_crowded =
      crossing.states >
      (point == Point::call && !subject_.flow.recursive(state.place().function) ? kCrowdOfCalls : kCrowd);
  // In the middle of a change a structure may be irregular, so it is folded there only if that cannot be helped.
  const bool closes =
      point != Point::merge || is_crowded || std::ranges::all_of(state.objects, [](const Object& object) {
        return object.storage != Storage::heap || object.form > Form::inner || !object.segments.empty();
      });
  const uint32_t round = round_of(state, origin, point);
  std::vector<State> cases;
  if (closes) {
    shapes_.close(std::move(state), is_crowded && precision_.owning && !precision_.plain && point <= Point::call,
                  cases);
  } else {
    renumber(state);
    cases.push_back(std::move(state));
  }
  std::vector<Departure> departures;
  for (State& closed : cases) {
    if (std::exchange(closed.may_have_lost, false) && tracks_blocks())
      raise_at(closed, Alarm::Kind::leak, "a block may have been lost, or the pointers in an array follow no pattern");
    simplify(closed);
#ifdef CAIRN_CHECKS_STATES
    check_validity(closed);
#endif
    if (point == Point::entry) {
      departures.push_back({{}, closed.numbers});
      for (const Slot& slot : slots_of(closed, subject_)) departures.back().actuals.push_back(*slot.term);
    }
    if (const uint32_t cover = point != Point::entry ? find_cover(closed, point, closes, round) : kNone;
        cover != kNone) {
      if (origin.valid()) monitor_.on_step(origin, {cover}, label);
      continue;
    }
    project(closed, subject_, point == Point::entry);
    const size_t known = checkpoints_.size();
    const CheckpointId number{store(std::move(closed), point, closes, round, widens)};
    crossing.states += checkpoints_.size() - known;
    if (point == Point::entry) departures.back().entry = number;
    if (origin.valid()) monitor_.on_step(origin, number, label);
  }
  return departures;
}

uint32_t Explorer::round_of(const State& state, CheckpointId origin, Point point) const {
  if (has_forked_ || point != Point::loop || !origin.valid() || shapes_.is_exact() || !precision_.unrolls) return 0;
  const Checkpoint& last = checkpoints_[origin.index];
  return last.point == Point::loop && location_of(last.state) == location_of(state)
             ? std::min(last.round + 1, kRoundsKeptApart)
             : 0;
}

void Explorer::make_key(const State& state, Point point, bool is_closed, uint32_t round) {
  const Detail detail = shapes_.is_exact()      ? Detail::all
                        : !is_closed            ? Detail::open
                        : point == Point::entry ? Detail::fields
                                                : Detail::shape;
  key_ = {static_cast<uint32_t>(point), static_cast<uint32_t>(detail), round};
  append_skeleton(state, subject_, shapes_, precision_, detail, key_);
  budget_.tick(key_.size() / 8 + state.numbers.take_effort());
}

uint32_t& Explorer::checkpoint_of_key() {
  const uint32_t skeleton = skeletons_.intern(key_);
  if (skeleton == by_skeleton_.size()) by_skeleton_.push_back(kNone);
  return by_skeleton_[skeleton];
}

uint32_t Explorer::find_cover(State& state, Point point, bool is_closed, uint32_t round) {
  if (shapes_.is_exact() || state.numbers.inequalities().empty()) return kNone;
  make_key(state, point, is_closed, round);
  const uint32_t number = checkpoint_of_key();
  return number != kNone && covers(checkpoints_[number].state, state, subject_, shapes_, budget_) ? number : kNone;
}

// Only the way back to a loop's head needs widening. What comes from outside is finitely much, and starts the loop
// anew.
uint32_t Explorer::store(State state, Point point, bool is_closed, uint32_t round, bool widens) {
  make_key(state, point, is_closed, round);
  uint32_t& listed = checkpoint_of_key();
  if (listed == kNone) listed = count(checkpoints_);
  const uint32_t number = listed;
  if (number == checkpoints_.size()) {
    for (const Object& object : state.objects) {
      losses_.parts = losses_.parts || object.form == Form::part;
      losses_.arrays = losses_.arrays || !object.segments.empty();
    }
    State::for_values(state, [&](const Value& value) { losses_.owning = losses_.owning || value.is_owned(); });
    if (point == Point::exit) checkpoints_[state.summary.index].exits.push_back(number);
    checkpoints_.push_back({std::move(state), point, is_closed});
    checkpoints_.back().round = round;
    checkpoints_.back().inputs = traces_.inputs_read(checkpoints_.back().state.trace);
    queue_.push(number);
  } else if (shapes_.is_exact()) {
    const uint32_t inputs = traces_.inputs_read(state.trace);
    if (inputs < checkpoints_[number].inputs) least_inputs_dropped_ = std::min(least_inputs_dropped_, inputs);
  } else {
    Checkpoint& known = checkpoints_[number];
    const bool restarts = !widens && known.restarts < kMostRestarts;
    unsigned age = restarts ? 0 : known.age;
    if (!absorb(known.state, std::move(state), subject_, shapes_, age, point == Point::merge ? kMergeDelay : kLoopDelay,
                budget_))
      return number;
    known.restarts += restarts ? 1 : 0;
    known.age = restarts ? std::min(known.age, kLoopDelay) : age;
    enqueue(number);
  }
  return number;
}

uint32_t Explorer::least_inputs_left() const {
  uint32_t least = least_inputs_dropped_;
  for (const State& state : active_) least = std::min(least, traces_.inputs_read(state.trace));
  for (const Checkpoint& checkpoint : checkpoints_)
    least = checkpoint.queued ? std::min(least, checkpoint.inputs) : least;
  return least;
}

void Explorer::enqueue(uint32_t number) {
  if (!std::exchange(checkpoints_[number].queued, true)) queue_.push(number);
}

State Explorer::opened(uint32_t number) {
  if (shapes_.is_exact()) return std::move(checkpoints_[number].state);
  State state = checkpoints_[number].state;
  for (Object& object : state.objects) {
    if (object.form == Form::part && checkpoints_[number].is_closed) shapes_.open(state, object);
  }
  for (Object& object : state.objects) {
    if (object.form == Form::cell && object.facts != 0) shapes_.open(state, object);
  }
  return state;
}

std::vector<State> Explorer::states_at(Point point) {
  std::vector<State> states;
  for (uint32_t number = 0; number < count(checkpoints_); ++number) {
    if (checkpoints_[number].point != point) continue;
    states.push_back(opened(number));
    if (states.back().numbers.is_contradictory()) states.pop_back();
  }
  return states;
}

void Explorer::resume(uint32_t number) {
  passes_.clear();
  has_forked_ = false;
  passed_.reset();
  Checkpoint& checkpoint = checkpoints_[number];
  checkpoint.queued = false;
  State state = opened(number);
  if (state.numbers.is_contradictory()) return;
  state.origin = {number};
  if (subject_.traces_states && !shapes_.is_exact())
    subject_.tracer("state " + std::to_string(number) + " " + to_text(state, subject_, shapes_));
  if (checkpoint.point == Point::call) return make_call(number, std::move(state));
  if (checkpoint.point == Point::exit) {
    for (const uint32_t caller : checkpoints_[state.summary.index].callers) return_to(caller, {number}, state);
    return;
  }
  if (checkpoint.point == Point::entry) {
    std::vector<Term> values;
    for (const Slot& slot : slots_of(state, subject_)) values.push_back(*slot.term);
    state.entry_values = std::move(values);
    state.summary = {number};
  }
  monitor_.on_resume(state, checkpoint.point);
  active_.push_back(std::move(state));
}

}  // namespace cairn::analysis
