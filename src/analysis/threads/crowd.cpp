#include "analysis/threads/crowd.hpp"

#include "analysis/state/join.hpp"
#include "analysis/state/reach.hpp"
#include "analysis/state/text.hpp"

namespace cairn::analysis {

uint32_t Crowd::add_pattern(const State& state) {
  State pattern = pattern_of(state, subject_, shapes_);
  const bool is_loose = Company::of(pattern).cursor.is_pointer();
  pattern.frames.push_back({{scheduler_, 0}, count(pattern.registers), count(pattern.locals)});
  renumber(pattern);
  simplify(pattern);
  project(pattern, subject_, false);
  Words key;
  append_skeleton(pattern, subject_, shapes_, precision_, Detail::open, key);
  budget_.tick(20 + 8 * state.objects.size() + key.size() / 8);
  const uint32_t number = skeletons_.intern(key);
  if (number == patterns_.size()) {
    patterns_.push_back({std::move(pattern), is_loose});
    return number;
  }
  Pattern& known = patterns_[number];
  if (!absorb(known.state, std::move(pattern), subject_, shapes_, known.age, kPatientAge, budget_)) return number;
  if (++known.rounds < kPatientRounds) known.age = std::min(known.age, kPatientAge);
  if (known.changed != 0) known.changed = ++clock_;
  return number;
}

void Crowd::activate(uint32_t pattern) {
  Pattern& known = patterns_[pattern];
  if (known.changed != 0) return;
  known.changed = ++clock_;
  has_loose_patterns_ = has_loose_patterns_ || known.is_loose;
  if (subject_.traces_states) subject_.tracer("pattern " + to_text(known.state, subject_, shapes_));
}

void Crowd::visit(const State& state, std::vector<State>& next) { meet(views_[state.origin] = {state}, next); }

bool Crowd::catch_up(std::vector<State>& next) {
  // What a kind of folded cell means has grown, so matches may have more cases now.
  if (std::exchange(revisions_, shapes_.revisions.made) != revisions_) {
    for (auto& [number, view] : views_) view = {std::move(view.state)};
  }
  auto view = views_.lower_bound(next_view_);
  for (size_t left = views_.size(); left > 0; --left, ++view) {
    if (view == views_.end()) view = views_.begin();
    if (view->second.met == clock_) continue;
    next_view_ = view->first;
    meet(view->second, next);
    return true;
  }
  return false;
}

void Crowd::meet(View& view, std::vector<State>& next) {
  const bool has_cursor = phase_of(view.state) == Phase::seeking;
  const uint64_t met = std::exchange(view.met, clock_);
  for (const Pattern& pattern : patterns_) {
    if (pattern.changed > met && pattern.is_loose == has_cursor)
      match(view.state, pattern.state, subject_, shapes_, budget_, next);
  }
  if (has_loose_patterns_ && !std::exchange(view.is_walked, true)) walk(view.state);
}

void Crowd::walk(const State& state) {
  Company company = Company::of(state);
  const Value cursor = company.cursor;
  if (cursor.is_pointer() && is_folded(state.objects[cursor.id])) {
    std::vector<State> cases;
    shapes_.expose(state, cursor.id, cases);
    for (const State& one : cases) walk(one);
    return;
  }
  std::set<uint32_t> targets;
  const auto step_from = [&](const Object& cell) {
    const auto has_blocks = [&](const Segment& segment) {
      return segment.is_run() && std::ranges::any_of(shapes_.elements[segment.element].members,
                                                     [](const Member& member) { return !member.parts.empty(); });
    };
    if (std::ranges::any_of(cell.segments, has_blocks))
      throw GiveUp("a thread of any number holds on to a shared cell, and such cells may hang from an array");
    Object::for_targets(cell, [&](uint32_t target) { targets.insert(target); });
  };
  if (cursor.is_pointer()) {
    step_from(state.objects[cursor.id]);
  } else {
    for (const Value& global : state.globals) {
      if (global.is_pointer()) step_from(state.objects[global.id]);
    }
    for (const auto& [number, anchor] : company.anchors) targets.insert(anchor.id);
  }
  company.phase = Phase::seeking;
  for (const uint32_t target : targets) {
    const Object& object = state.objects[target];
    if (!is_living(object) || object.storage == Storage::global) continue;
    State moved = state;
    company.cursor = Value::pointer(target);
    company.store_in(moved);
    rest_(std::move(moved));
  }
}

}  // namespace cairn::analysis
