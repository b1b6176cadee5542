#include "analysis/explorer.hpp"

#include "analysis/reach.hpp"
#include "analysis/skeleton.hpp"

namespace cairn::analysis {

using program::Op;

namespace {

/// Only renumbering drops dead symbols, of which a long function without loops collects ever more.
constexpr size_t kMostUntidySymbols = 256;

std::span<const Value> top_registers(const State& state) {
  return std::span(state.registers).subspan(state.frames.back().first_register);
}

}  // namespace

Explorer::Explorer(const Subject& subject, Property property, Domain* domain, Precision precision, Watch watch,
                   Budget& budget)
    : subject_(subject),
      property_(property),
      domain_(domain),
      precision_(precision),
      watch_(watch),
      budget_(budget),
      executor_(subject, domain, precision.sites, watch, traces_, budget) {}

void Explorer::raise_at(const State& state, Alarm::Kind kind, std::string what) const {
  throw alarm_at(subject_.program, state, kind, std::move(what));
}

// Earlier places come first, so that a loop is done before what follows it begins; callees come before callers.
bool Explorer::Later::operator()(uint32_t a, uint32_t b) const {
  if (explorer->domain_ == nullptr) return a > b;
  const State& first = explorer->checkpoints_[a].state;
  const State& second = explorer->checkpoints_[b].state;
  if (first.summary != second.summary) return first.summary + 1 < second.summary + 1;
  if (first.frames.empty() != second.frames.empty()) return first.frames.empty();
  const auto order = std::lexicographical_compare_three_way(
      first.frames.begin(), first.frames.end(), second.frames.begin(), second.frames.end(),
      [](const Frame& x, const Frame& y) { return x.place <=> y.place; });
  return order != 0 ? order > 0 : a > b;
}

bool Explorer::run(uint64_t steps) {
  for (const uint64_t end = budget_.steps() + steps; budget_.steps() < end;) {
    if (!active_.empty()) {
      State state = std::move(active_.back());
      active_.pop_back();
      advance(std::move(state));
    } else if (!queue_.empty()) {
      const uint32_t number = queue_.top();
      queue_.pop();
      resume(number);
    } else {
      return true;
    }
  }
  return false;
}

void Explorer::advance(State state) {
  Stop stop = Stop::join;
  while (stop == Stop::join) {
    stop = executor_.run(state, active_);
    if (stop == Stop::join && !is_new_at_join(state, stop)) return;
  }
  if (watch_.input && (stop == Stop::left || stop == Stop::ended))
    raise_at(state, Alarm::Kind::doubt, "the run may end");
  if (stop == Stop::observe) {
    if (is_new_at_join(state, stop)) watch_.observer->observe(std::move(state), active_);
  } else if (stop == Stop::ended && watch_.observer != nullptr) {
    watch_.observer->finish(std::move(state), active_);
  } else if (stop == Stop::ended) {
    end_run(state);
  } else if (stop == Stop::call) {
    check_in(std::move(state), Point::call);
  } else if (stop == Stop::returned) {
    state.snapshot.clear();
    check_in(std::move(state), Point::exit);
  } else if (stop == Stop::loop_head) {
    std::vector<Change> changes;
    if (at_watched_head(state)) {
      changes = changes_since_snapshot(state, top_registers(state));
      state.snapshot.clear();
      state.progress = false;
    }
    check_in(std::move(state), Point::loop, changes);
  }
}

bool Explorer::at_watched_head(const State& state) const {
  return watch_.loop != nullptr && !watch_.input && state.watched_depth == state.frames.size() &&
         state.place() == watch_.loop->head;
}

void Explorer::end_run(State& state) {
  const Op op = instruction_at(subject_.program, state.place()).op;
  (op == Op::cut ? cuts_ : ends_) = true;
  if (op == Op::error) errors_.insert(state.place());
  if (property_ == Property::unreach_call && op == Op::error)
    raise_at(state, Alarm::Kind::doubt, "the error call may be reached");
  if (property_ == Property::memcleanup && op != Op::cut && (has_heap_blocks(state) || state.summary != kNone))
    raise_at(state, Alarm::Kind::doubt, "a block may be left allocated");
  clear_dead(state, subject_, false, false);
  if (leaks(state)) raise_at(state, Alarm::Kind::leak, "a block may have been lost");
}

// Where paths meet at a moment, a state stops twice, and must not be taken for a copy of itself.
bool Explorer::is_new_at_join(State& state, Stop stop) {
  if (++joins_[state.place()] <= kFreeJoins && state.symbols.size() <= kMostUntidySymbols) return true;
  tidy(state);
  renumber(state);
  key_ = {state.origin, state.accepted, static_cast<uint32_t>(stop)};
  append_skeleton(state, subject_, domain_, nullptr, key_);
  if (!joined_) joined_.emplace();
  const uint32_t known = joined_->size();
  return joined_->intern(key_) == known;
}

bool Explorer::tracks_blocks() const {
  return (property_ == Property::memsafety || property_ == Property::memcleanup) && !subject_.program.garbage_collected;
}

bool Explorer::leaks(const State& state) const { return tracks_blocks() && may_leak(state, roots_of(state), domain_); }

/// Dead variables would be needless cut-points, so they go, unless a block would go with them.
void Explorer::tidy(State& state) const {
  budget_.tick(20 + 8 * state.objects.size() + state.registers.size() / 4);
  const bool tracks = tracks_blocks();
  if (!tracks || (domain_ != nullptr && !precision_.dead_variables)) {
    std::vector<Value> registers = state.registers;
    clear_dead(state, subject_, false, true);
    if (!tracks) watch_.keeps_garbage ? adopt_garbage(state, domain_) : drop_garbage(state, domain_);
    if (!leaks(state)) return;
    state.registers = std::move(registers);
  }
  clear_dead(state, subject_, false, false);
  if (leaks(state)) raise_at(state, Alarm::Kind::leak, "a block may have been lost");
}

std::vector<uint32_t> Explorer::check_in(State state, Point point, const std::vector<Change>& changes) {
  tidy(state);
  // No run makes progress for ever, so for a formula such a step lies on no cycle that matters.
  const bool rare = watch_.observer != nullptr && state.summary == kNone && point != Point::entry &&
                    std::exchange(state.progress, false);
  const uint32_t origin = rare ? kNone : state.origin;
  const uint32_t accepted = std::exchange(state.accepted, 0);
  std::vector<State> cases;
  if (domain_ != nullptr) {
    domain_->close(std::move(state), cases);
  } else {
    renumber(state);
    if (learner_ != nullptr) learner_->observe(state);
    cases.push_back(std::move(state));
  }
  std::vector<uint32_t> numbers;
  for (State& closed : cases) {
    numbers.push_back(store(std::move(closed), point));
    if (origin != kNone && (watch_.loop != nullptr || watch_.recursion != kNone || watch_.observer != nullptr))
      steps_.insert({origin, numbers.back(), changes, accepted});
  }
  return numbers;
}

uint32_t Explorer::store(State state, Point point) {
  key_ = {static_cast<uint32_t>(point)};
  append_skeleton(state, subject_, domain_, domain_ != nullptr ? &precision_ : nullptr, key_);
  budget_.tick(key_.size() / 8);
  const uint32_t number = skeletons_.intern(key_);
  if (number == checkpoints_.size()) {
    if (point == Point::exit) checkpoints_[state.summary].exits.push_back(number);
    checkpoints_.push_back({std::move(state), point});
    queue_.push(number);
  } else if (domain_ != nullptr && widen(checkpoints_[number].state, state, subject_, *domain_) &&
             !std::exchange(checkpoints_[number].queued, true)) {
    queue_.push(number);
  }
  return number;
}

State Explorer::opened(uint32_t number) {
  if (domain_ == nullptr) return std::move(checkpoints_[number].state);
  State state = checkpoints_[number].state;
  for (Object& object : state.objects) {
    if (object.form == Form::part) object.part = domain_->open(object.part);
  }
  return state;
}

std::vector<State> Explorer::states_at(Point point) {
  std::vector<State> states;
  for (uint32_t number = 0; number < count(checkpoints_); ++number) {
    if (checkpoints_[number].point == point) states.push_back(opened(number));
  }
  return states;
}

void Explorer::resume(uint32_t number) {
  joins_.clear();
  joined_.reset();
  Checkpoint& checkpoint = checkpoints_[number];
  checkpoint.queued = false;
  State state = opened(number);
  state.origin = number;
  if (checkpoint.point == Point::call) {
    make_call(number, std::move(state));
  } else if (checkpoint.point == Point::exit) {
    for (const uint32_t caller : checkpoints_[state.summary].callers) return_to(caller, number, state);
  } else {
    if (checkpoint.point == Point::entry) state.summary = number;
    if (checkpoint.point == Point::entry ? is_watched(state.place().function) : at_watched_head(state)) {
      for (const Value& value : top_registers(state)) state.snapshot.push_back(value.is_integer() ? value : Value());
    }
    active_.push_back(std::move(state));
  }
}

void Explorer::make_call(uint32_t number, State state) {
  const uint32_t function = executor_.callee(state);
  const std::vector<Value> registers = executor_.arguments(state, function);
  std::vector<Change> changes;
  if (is_watched(function)) changes = changes_since_snapshot(state, registers);
  clear_dead(state, subject_, true, !precision_.dead_variables);
  const auto [globals, added] = globals_used_.try_emplace(function);
  if (added) globals->second = subject_.flow.globals_used(function);
  const bool builds_input = subject_.program.functions[function].author == program::Author::precondition;
  const Extent extent = builds_input ? Extent::arguments : precision_.whole_heap ? Extent::all : Extent::forwards;
  auto& call = checkpoints_[number].call;
  call = std::make_unique<Call>(split_for_call(state, function, registers, globals->second, *domain_, extent));
  if (call->shared.size() > kMaxShared + state.globals.size())
    raise_at(state, Alarm::Kind::doubt, "the callers of a recursive function hold ever more pointers into its cells");
  const bool observed = watch_.observer != nullptr && watch_.observer->enter(state, *call);
  call->entry.origin = observed || is_watched(function) ? number : kNone;
  for (const uint32_t entry : check_in(std::move(call->entry), Point::entry, changes)) {
    std::vector<uint32_t>& callers = checkpoints_[entry].callers;
    if (std::ranges::count(callers, number) == 0) callers.push_back(number);
    for (const uint32_t exit : checkpoints_[entry].exits) {
      if (!checkpoints_[exit].queued) return_to(number, exit, opened(exit));
    }
  }
}

void Explorer::return_to(uint32_t caller, uint32_t number, const State& exit) {
  auto [state, results] = rejoin(*checkpoints_[caller].call, exit);
  if (exit.automaton != kNone) {
    state.automaton = exit.automaton;
    state.origin = number;
  }
  budget_.tick(8 + state.objects.size());
  executor_.deliver(state, std::move(results));
  active_.push_back(std::move(state));
}

}  // namespace cairn::analysis
