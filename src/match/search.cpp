#include "match/search.hpp"

#include <algorithm>

namespace cairn::match {

namespace {
/// Looking at all goals would be quadratic on deep structures.
constexpr uint32_t kGoalWindow = 64;
/// Most searches are tiny, and growing their vectors from nothing would be much of their time.
constexpr size_t kUsualGoals = 16;
/// Left recursion piles up cells at unknown addresses, and would match the whole pile anew at each depth. Smaller
/// piles are worked through all the same, since those attempts explain a mismatch best.
constexpr uint32_t kPile = 32;
}  // namespace

Search::Search(const Definitions& definitions, const Formula& formula, const Traits& traits, EmptyCases& empty_cases,
               const HeapView& heap, Extent extent, Budget& budget)
    : definitions_(definitions),
      formula_(formula),
      traits_(traits),
      empty_cases_(empty_cases),
      extent_(extent),
      budget_(budget),
      ownership_(definitions, traits.records, traits.features, heap),
      linear_(definitions, traits.schedules, ownership_, budget),
      arithmetic_(budget),
      choices_until_memo_(64 + 8 * ownership_.remaining()) {}

std::optional<Result> Search::run(std::span<const Value> free_values, uint32_t idle_bound, const Filter& filter) {
  idle_bound_ = idle_bound;
  goals_.reserve(kUsualGoals);
  choices_.reserve(kUsualGoals / 2);
  frames_.reserve(2 * kUsualGoals);
  arguments_.reserve(kUsualGoals / 2);
  frames_.emplace_back();
  for (const Value value : free_values) frames_.push_back({value});
  bool alive = enter({}, 0, kNone, kNone);
  while (alive || backtrack()) {
    budget_.tick(4);
    if (state_.goals == kNone && is_complete() && (!filter || filter(ownership_.cover()))) return ownership_.success();
    alive = state_.goals != kNone && advance();
    if (choices_until_memo_ == 1 && extent_ == Extent::whole) {
      choices_until_memo_ = 0;
      if (ownership_.note_foreign_cells()) return ownership_.failure();
    }
  }
  if (cut_off_) return std::nullopt;
  return ownership_.failure();
}

bool Search::is_complete() {
  if (extent_ == Extent::whole && ownership_.remaining() > 0) {
    ownership_.note_left_over();
    return false;
  }
  if (!store_.has_open_arithmetic() || arithmetic_.solve(store_.open_arithmetic())) return true;
  ownership_.note(Mismatch::Kind::no_integers, {});
  return false;
}

bool Search::must_leave_cells_over() const {
  return extent_ == Extent::whole && !traits_.features.single_fields && state_.calls == 0 &&
         state_.owed < ownership_.remaining();
}

/// Works on one goal. False if the search has to go back, also to the first alternative of a new choice.
bool Search::advance() {
  const Goal goal = remove(easiest_goal());
  if (goal.mode == Mode::cell && term(goal, cell_of(goal).source).known()) return match_cell(goal);
  if (goal.mode == Mode::any && freedom(goal) == Freedom::linear_call) return match_linear(goal);
  if (is_new_state(goal)) open_choice(goal);
  return false;
}

bool Search::backtrack() {
  while (!choices_.empty()) {
    budget_.tick(2);
    Choice& choice = choices_.back();
    if (choice.next == choice.end) {
      choices_.pop_back();
      continue;
    }
    store_.undo(choice.store);
    goals_.resize(choice.goal_count);
    frames_.resize(choice.frame_count);
    ownership_.release_to(choice.taken);
    state_ = choice.rest;
    const uint32_t alternative = choice.next++;
    if (try_alternative(choice.goal, choice.indexed ? by_value_[alternative].second : alternative)) return true;
  }
  return false;
}

Search::Freedom Search::freedom(const Goal& goal) {
  const auto known = [&](Var variable) { return term(goal, variable).known(); };
  const auto is_location = [&](Var variable) { return known(variable) && term(goal, variable).value.is_location(); };
  if (goal.mode == Mode::cell) {
    const PointsTo& cell = cell_of(goal);
    if (known(cell.source)) return Freedom::cell_at_known_address;
    const auto is_rare = [&](Var variable) {
      return is_location(variable) ||
             (state_.owed >= kPile && known(variable) && holders_of(term(goal, variable).value).size() <= 1);
    };
    if (std::ranges::any_of(cell.values, is_rare)) return Freedom::cell_with_rare_value;
    return std::ranges::any_of(cell.values, known) ? Freedom::cell_with_known_value : Freedom::any_cell;
  }
  // These must not pile up, or the states would not be finite.
  if (goal.mode == Mode::empty || goal.mode == Mode::undecided) return Freedom::call_that_may_be_empty;
  const Vars& arguments = call_of(goal).arguments;
  const Traits::OfPredicate& callee = traits_.predicates[call_of(goal).predicate];
  const bool all_known = std::ranges::all_of(arguments, known);
  if (all_known && callee.linear && goal.mode == Mode::any) return Freedom::linear_call;
  if ((all_known && !callee.can_consume) ||
      std::ranges::any_of(callee.roots, [&](uint32_t root) { return known(arguments[root]); }))
    return Freedom::call_with_known_root;
  if (std::ranges::any_of(arguments, is_location)) return Freedom::call_with_location;
  return arguments.empty() ? Freedom::call_without_arguments : Freedom::any_call;
}

uint32_t Search::easiest_goal() {
  uint32_t easiest = state_.goals;
  Freedom least = Freedom::call_without_arguments;
  uint32_t seen = 0;
  for (uint32_t at = state_.goals;
       at != kNone && least > Freedom::linear_call && (traits_.any_idles || seen < kGoalWindow); at = goals_[at].next) {
    const Freedom rank = freedom(goals_[at]);
    if (rank < least) {
      least = rank;
      easiest = at;
    }
    ++seen;
  }
  budget_.tick(seen);
  return easiest;
}

Search::Goal Search::remove(uint32_t chosen) {
  const Goal goal = goals_[chosen];
  state_.owed -= goal.needs_cell() ? 1 : 0;
  state_.calls -= goal.mode == Mode::cell ? 0 : 1;
  uint32_t at = std::exchange(state_.goals, state_.goals == chosen ? goal.next : count(goals_));
  while (at != chosen) {
    Goal copy = goals_[at];
    at = copy.next;
    copy.next = at == chosen ? goal.next : count(goals_) + 1;
    goals_.push_back(copy);
  }
  return goal;
}

void Search::push(Goal goal) {
  state_.owed += goal.needs_cell() ? 1 : 0;
  state_.calls += goal.mode == Mode::cell ? 0 : 1;
  goal.next = std::exchange(state_.goals, count(goals_));
  goals_.push_back(goal);
}

/// A state that was met before has failed, or is being explored further up.
bool Search::is_new_state(const Goal& goal) {
  const bool may_loop = goal.mode != Mode::cell && traits_.predicates[call_of(goal).predicate].idles;
  const bool comparable = !store_.has_open_arithmetic();
  if (may_loop && (!comparable || !is_tabled(call_of(goal).predicate)) && ++state_.idle_calls > idle_bound_) {
    cut_off_ = true;
    return false;
  }
  if (choices_until_memo_ > 1) --choices_until_memo_;
  if (!comparable || (choices_until_memo_ > 1 && !may_loop)) return true;

  Words key{0};
  for (const uint64_t half : ownership_.fingerprint())
    key.insert(key.end(), {static_cast<uint32_t>(half), static_cast<uint32_t>(half >> 32U)});
  arguments_.clear();
  for (const Goal* next = &goal; next != nullptr; ++key[0]) {
    if (next->mode == Mode::cell) {
      const PointsTo& cell = cell_of(*next);
      key.insert(key.end(), {static_cast<uint32_t>(Mode::cell), cell.record.index, cell.only_field});
      arguments_.push_back(term(*next, cell.source));
    } else {
      key.insert(key.end(), {static_cast<uint32_t>(next->mode), call_of(*next).predicate.index});
    }
    for (const Var variable : next->mode == Mode::cell ? cell_of(*next).values : call_of(*next).arguments)
      arguments_.push_back(term(*next, variable));
    const uint32_t following = next == &goal ? state_.goals : next->next;
    next = following == kNone ? nullptr : &goals_[following];
  }
  store_.project(arguments_).encode(key);
  budget_.tick(key.size() / 2);
  const uint32_t known = visited_.size();
  return visited_.intern(key) == known;
}

void Search::open_choice(const Goal& goal) {
  Choice choice{.goal = goal,
                .rest = state_,
                .end = 2,  // of an undecided call: empty, or consuming
                .store = store_.mark(),
                .goal_count = count(goals_),
                .frame_count = count(frames_),
                .taken = static_cast<uint32_t>(ownership_.taken())};
  if (goal.mode == Mode::cell) {
    choice.next = ownership_.first_free(cell_of(goal).record);
    choice.end = ownership_.heap().location_count();
    narrow_by_value(choice);
    ownership_.note(Mismatch::Kind::too_few_cells, goal.rule, goal.came_from);
  } else {
    const PredicateId callee = call_of(goal).predicate;
    const std::vector<Formula>& rules = definitions_.predicates[callee].rules;
    if (goal.mode == Mode::any && is_tabled(callee)) choice.goal.mode = Mode::undecided;
    if (choice.goal.mode == Mode::any) choice.end = count(rules);
    if (goal.mode == Mode::empty) choice.end = count(empty_cases_.of(callee, budget_));
    if (goal.mode == Mode::consuming) {
      choice.end = 0;
      for (const Formula& rule : rules) choice.end += rule.cells.empty() ? count(rule.calls) : 1;
    }
    ownership_.note(Mismatch::Kind::no_rule, {callee, 0}, goal.came_from);
  }
  choices_.push_back(choice);
}

std::span<const std::pair<Value, uint32_t>> Search::holders_of(Value value) {
  const HeapView& heap = ownership_.heap();
  if (by_value_.empty()) {
    for (uint32_t location = 0; location < heap.location_count(); ++location) {
      const size_t fields = heap.type_of(location) == kNone ? 0 : heap.types()[heap.type_of(location)].fields.size();
      budget_.tick(1 + fields);
      for (uint32_t field = 0; field < fields; ++field) by_value_.emplace_back(heap.field(location, field), location);
    }
    std::ranges::sort(by_value_);
    by_value_.erase(std::unique(by_value_.begin(), by_value_.end()), by_value_.end());
  }
  return std::ranges::equal_range(by_value_, value, {}, &std::pair<Value, uint32_t>::first);
}

/// For a cell at an unknown address, only the cells that hold its rarest known value are worth trying.
void Search::narrow_by_value(Choice& choice) {
  for (const Var variable : cell_of(choice.goal).values) {
    const Term wanted = term(choice.goal, variable);
    if (!wanted.known()) continue;
    const auto holders = holders_of(wanted.value);
    if (holders.size() >= choice.end - choice.next) continue;
    choice.indexed = true;
    choice.next = static_cast<uint32_t>(holders.data() - by_value_.data());
    choice.end = choice.next + count(holders);
  }
}

bool Search::try_alternative(const Goal& goal, uint32_t alternative) {
  if (goal.mode == Mode::cell) {
    const PointsTo& cell = cell_of(goal);
    const uint32_t* layout = ownership_.layout(alternative, cell.record);
    return layout != nullptr && ownership_.is_free(alternative, cell.whole() ? kNone : layout[cell.only_field]) &&
           store_.unify(term(goal, cell.source), {Value::location(alternative)}) && match_cell(goal);
  }
  const PredicateId callee = call_of(goal).predicate;
  if (goal.mode == Mode::any) return try_rule(goal, {callee, alternative}, kNone);
  if (goal.mode == Mode::undecided) {
    Goal decided = goal;
    decided.mode = alternative == 0 ? Mode::empty : Mode::consuming;
    push(decided);
    return (alternative == 0 || traits_.predicates[callee].can_consume) && state_.owed <= ownership_.remaining();
  }
  if (goal.mode == Mode::empty) {
    load_arguments(goal);
    return store_.apply(empty_cases_.of(callee, budget_)[alternative], arguments_);
  }
  // A rule without cells has an alternative for each call that could be the first to consume.
  for (uint32_t index = 0;; ++index) {
    const Formula& rule = definitions_.rule({callee, index});
    const uint32_t ways = rule.cells.empty() ? count(rule.calls) : 1;
    if (alternative < ways) return try_rule(goal, {callee, index}, rule.cells.empty() ? alternative : kNone);
    alternative -= ways;
  }
}

void Search::load_arguments(const Goal& goal) {
  arguments_.clear();
  for (const Var argument : call_of(goal).arguments) arguments_.push_back(term(goal, argument));
}

bool Search::try_rule(const Goal& goal, RuleRef rule, uint32_t first_consuming) {
  if (first_consuming != kNone && !traits_.predicates[body(rule).calls[first_consuming].predicate].can_consume)
    return false;
  load_arguments(goal);
  const uint32_t frame = count(frames_);
  frames_.emplace_back();
  frames_.insert(frames_.end(), arguments_.begin(), arguments_.end());
  return enter(rule, frame, caller_cell(goal), first_consuming);
}

/// Makes goals of a rule whose parameters are in place at `frame`.
bool Search::enter(RuleRef rule, uint32_t frame, uint32_t came_from, uint32_t first_consuming) {
  const Formula& formula = body(rule);
  while (frames_.size() < frame + formula.variables.size()) frames_.push_back(store_.fresh());
  if (const std::optional<Condition> failed = store_.assume(formula, &frames_[frame])) {
    if (Mismatch* mismatch = ownership_.note(condition_kind(formula), rule, came_from)) {
      mismatch->condition = *failed;
      mismatch->values.clear();
      for (const Term& variable : std::span(frames_).subspan(frame)) {
        const Term value = store_.resolve(variable);
        mismatch->values.push_back(value.known() ? value.value : Value::absent());
      }
    }
    return false;
  }
  for (uint32_t call = count(formula.calls); call-- > 0;) {
    Mode mode = call < first_consuming ? Mode::empty : call == first_consuming ? Mode::consuming : Mode::undecided;
    if (first_consuming == kNone) mode = Mode::any;
    push({mode, rule, call, frame, came_from});
  }
  for (uint32_t cell = count(formula.cells); cell-- > 0;) push({Mode::cell, rule, cell, frame, came_from});
  if (rule.predicate.valid() && state_.owed > formula.cells.size() + kPile && must_leave_cells_over()) return false;
  if (state_.owed <= ownership_.remaining()) return true;
  // This attempt is lost, but a cell at a known address gives a better reason than counting does.
  const bool has_address = !formula.cells.empty() && term(goals_.back(), formula.cells[0].source).known();
  if (!has_address || match_cell(Goal(goals_.back()))) ownership_.note(Mismatch::Kind::too_few_cells, rule, came_from);
  return false;
}

bool Search::match_cell(const Goal& goal) {
  const PointsTo& cell = cell_of(goal);
  const Value source = term(goal, cell.source).value;
  const uint32_t* layout = ownership_.locate(source, cell.record, goal.rule, goal.came_from);
  if (layout == nullptr) return false;
  const auto location = static_cast<uint32_t>(source.number);
  for (uint32_t i = 0; i < cell.values.size(); ++i) {
    const uint32_t field = layout[cell.field_of(i)];
    const std::optional<Value> value =
        ownership_.read(location, field, body(goal.rule).variables[cell.values[i]].sort, goal.rule);
    if (!value) return false;
    const Term wanted = term(goal, cell.values[i]);
    if (store_.unify(wanted, {*value})) continue;
    ownership_.note_wrong_value(location, field, wanted.known() ? wanted.value : Value::absent(), goal.rule);
    return false;
  }
  state_.idle_calls = 0;
  return ownership_.take({location, cell.whole() ? kNone : layout[cell.only_field], goal.rule}, goal.came_from);
}

bool Search::match_linear(const Goal& goal) {
  absl::InlinedVector<Value, 8> values;
  for (const Var argument : call_of(goal).arguments) values.push_back(term(goal, argument).value);
  return linear_.run(call_of(goal).predicate, values, caller_cell(goal));
}

/// The cell of the rule that makes the call, or else of the nearest rule above that has one.
uint32_t Search::caller_cell(const Goal& goal) const {
  const std::vector<PointsTo>& cells = body(goal.rule).cells;
  const Value source = cells.empty() ? Value() : term(goal, cells[0].source).value;
  return source.is_location() ? static_cast<uint32_t>(source.number) : goal.came_from;
}

}  // namespace cairn::match
