#include "contracts/sampling/variations.hpp"

#include <algorithm>
#include <deque>

namespace cairn::contracts {

namespace {

constexpr size_t kMostCalls = 120;

class Varier {
 public:
  Varier(const World& world, const CallPlan& plan, const Library& library, const Shapes& shapes)
      : first_(world.snapshot()), plan_(plan), library_(library), shapes_(shapes), pending_{world} {}

  Variations run(const std::function<Observation(const World&, const CallPlan&)>& call) {
    for (size_t calls = 0; !pending_.empty() && calls < kMostCalls; ++calls, pending_.pop_front()) {
      const World& world = pending_.front();
      const std::optional<CallPlan> plan = plan_in(world);
      if (!plan) continue;
      const Observation seen = call(world, *plan);
      if (seen.walks) continue;
      if (seen.blame == Blame::function && result_.problem.empty()) result_.problem = seen.problem;
      if (seen.blame == Blame::doubtful) supply_followed_nulls(world, seen);
      if (seen.blame == Blame::none &&
          result_.sketches.insert(sketch_of(world.snapshot(), plan->cells, library_, shapes_, seen)).second)
        flip_tests(world, seen);
    }
    return std::move(result_);
  }

 private:
  /// Nothing if a change has cut an argument off.
  std::optional<CallPlan> plan_in(const World& world) const {
    CallPlan plan = plan_;
    for (uint32_t& cell : plan.cells) {
      if (cell == kNone) continue;
      cell = world.snapshot().find(first_.cells[cell].block);
      if (cell == kNone) return std::nullopt;
    }
    return plan;
  }

  void supply_followed_nulls(const World& world, const Observation& seen) {
    for (const Observation::Pointer& pointer : seen.pointers) {
      if (pointer.is_null() && pointer.is_followed) redirect(world, pointer, std::nullopt);
    }
  }

  void flip_tests(const World& world, const Observation& seen) {
    for (const Observation::Pointer& pointer : seen.pointers) {
      if (pointer.is_tested)
        redirect(world, pointer, pointer.is_null() ? std::nullopt : std::optional(machine::Word()));
    }
    for (const auto& [left, right] : seen.comparisons) {
      for (const auto& [one, other] : {std::pair(left, right), std::pair(right, left)}) {
        const machine::Word value = seen.pointers[other].value;
        redirect(world, seen.pointers[one], seen.pointers[one].equals(value) ? std::nullopt : std::optional(value));
      }
    }
  }

  /// The struct to which the pointer is declared to lead, if it is a field that a sketch speaks of; or kNone.
  uint32_t target_of(const Cell& cell, int64_t offset) const {
    if (cell.shape == kNone || shapes_[cell.shape].variants.empty() || cell.entry != 0) return kNone;
    const std::vector<Field>& fields = shapes_[cell.shape].fields();
    const auto field = std::ranges::find(fields, offset, &Field::offset);
    if (field == fields.end() || field->role == Field::Role::data) return kNone;
    const uint32_t shape = library_.cell_of(library_.type(cell.type).members[field - fields.begin()].type);
    return shape != kNone && !library_.type(shape).is_flexible ? shape : kNone;
  }

  /// Adds a world in which the pointer has this value, or else leads to a new cell of zeros.
  void redirect(const World& world, const Observation::Pointer& pointer, const std::optional<machine::Word>& value) {
    const Snapshot& snapshot = world.snapshot();
    const uint32_t cell = pointer.block != kNone ? snapshot.find(pointer.block) : kNone;
    const uint32_t shape = cell != kNone ? target_of(snapshot.cells[cell], pointer.offset) : kNone;
    const uint32_t other = value && value->is_pointer() ? snapshot.find(value->block) : kNone;
    if (shape == kNone || !world.has_room() || pending_.size() > kMostCalls ||
        (value && (value->number != 0 || (value->is_pointer() && other == kNone))))
      return;
    World changed = world;
    const uint32_t at = changed.fetch(cell);
    const uint32_t size = library_.type(shape).size;
    const uint32_t target = !value ? changed.allocate(size, {}) : other != kNone ? changed.fetch(other) : 0;
    if (!value) changed.fill(target, 0, 0, size);
    changed.store(at, pointer.offset, target);
    if (!changed.is_running()) return;
    changed.take_snapshot();
    pending_.push_back(std::move(changed));
  }

  const Snapshot& first_;
  const CallPlan& plan_;
  const Library& library_;
  const Shapes& shapes_;
  std::deque<World> pending_;
  Variations result_;
};

}  // namespace

Variations vary(const World& world, const CallPlan& plan, const Library& library, const Shapes& shapes,
                const std::function<Observation(const World&, const CallPlan&)>& call) {
  return Varier(world, plan, library, shapes).run(call);
}

}  // namespace cairn::contracts
