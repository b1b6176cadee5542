#include "contracts/sampling/sampler.hpp"

#include "contracts/sampling/conformance.hpp"
#include "contracts/sampling/excuses.hpp"
#include "contracts/sampling/roots.hpp"
#include "contracts/sampling/variations.hpp"

namespace cairn::contracts {

namespace {

constexpr size_t kCallsInEpisode = 48;
constexpr size_t kExploringAttempts = 60;
constexpr size_t kExaminingAttempts = 120;
/// A function that has just shown a new branch gets so many times its quota at most.
constexpr size_t kMostQuotas = 12;
constexpr size_t kMostRootsOfShape = 4;
constexpr size_t kMostSamples = 1500;
constexpr uint64_t kStepsForEachFunction = 600000;
constexpr uint64_t kHeavyWorld = 200000;
constexpr int64_t kVastBlock = 1 << 20;
constexpr size_t kLongestBurst = 300;
constexpr size_t kMostVariedSketches = 32;

}  // namespace

Sampler::Sampler(const Library& library, const machine::Executable& executable, Budget& budget)
    : library_(library),
      budget_(budget),
      arguments_(library, executable.flow, dice_),
      start_(library, executable, budget),
      records_(library.interface.signatures.size()),
      trials_(records_.size()) {}

Evidence Sampler::explore() {
  evidence_.samples.push_back(start_.shared_snapshot());
  for (const size_t quota : {kExploringAttempts / 2, kExploringAttempts}) {
    for (uint32_t signature = 0; signature < count(records_); ++signature) {
      // The header of a text depends on its size, so this needs numbers of all magnitudes.
      const Signature& own = library_.interface.signatures[signature];
      const auto is_number = [&](const Type::Member& parameter) {
        return library_.type(parameter.type).kind == Type::Kind::integer;
      };
      const uint32_t shape = library_.cell_of(own.result);
      records_[signature].quota =
          shape != kNone && library_.is_prefixed(shape) && std::ranges::any_of(own.parameters, is_number) ? 4 * quota
                                                                                                          : quota;
    }
    run_episodes(kStepsForEachFunction * (records_.size() + 4) / 4);
    if (quota < kExploringAttempts) guess_missing_shapes();
  }
  return evidence_;
}

std::vector<std::vector<Trial>> Sampler::examine(Shapes shapes, const std::vector<bool>& wanted) {
  shapes_ = std::move(shapes);
  for (uint32_t signature = 0; signature < count(records_); ++signature) {
    size_t quota = kExaminingAttempts;
    for (const Type::Member& parameter : library_.interface.signatures[signature].parameters) {
      const uint32_t shape = library_.cell_of(parameter.type);
      if (shape != kNone && shapes_[shape].is_recursive()) quota = std::min(2 * quota, 8 * kExaminingAttempts);
    }
    if (library_.interface.signatures[signature].parameters.empty()) quota = kExaminingAttempts / 4;
    Record& record = records_[signature];
    record = {.quota = wanted[signature] ? quota : 0,
              .usual_outcomes = record.usual_outcomes,
              .makes = record.makes,
              .builds = record.builds};
  }
  run_episodes(kStepsForEachFunction * (std::ranges::count(wanted, true) + 8));
  return std::move(trials_);
}

void Sampler::run_episodes(uint64_t steps) {
  for (const uint64_t end = budget_.steps() + steps; budget_.steps() < end && start_.is_running();) {
    World world = start_;
    is_spoilt_ = false;
    // Each episode has a few builders of its own, so that structures grow in one direction for a while.
    std::vector<uint32_t> builders;
    for (uint32_t signature = 0; signature < count(records_); ++signature) {
      if (records_[signature].builds) builders.push_back(signature);
    }
    for (const size_t kept = 2 + dice_.below(6); builders.size() > kept;)
      builders.erase(builders.begin() + static_cast<ptrdiff_t>(dice_.below(builders.size())));
    for (size_t call = 0; call < kCallsInEpisode && !is_spoilt_ && world.has_room(); ++call) {
      const bool builds = !builders.empty() && dice_.one_in(call < kCallsInEpisode / 4 ? 2 : 4);
      const uint32_t signature = builds ? dice_.pick(builders) : choose_signature();
      if (signature == kNone) return;
      attempt(world, signature, !builds, 0);
      if (world.machine().memory().weight() > kHeavyWorld + start_.machine().memory().weight())
        call += kCallsInEpisode / 8;
    }
  }
}

uint32_t Sampler::choose_signature() {
  std::vector<uint32_t> open;
  for (uint32_t signature = 0; signature < count(records_); ++signature) {
    const Record& record = records_[signature];
    const size_t most = std::clamp(3 * record.last_discovery, record.quota, kMostQuotas * record.quota);
    if (library_.interface.signatures[signature].obstacle.empty() &&
        record.attempts < (shapes_.empty() ? record.quota : most))
      open.push_back(signature);
  }
  if (open.empty()) return kNone;
  const uint32_t signature = dice_.pick(open);
  ++records_[signature].attempts;
  return signature;
}

bool Sampler::attempt(World& world, uint32_t signature, bool is_probing, unsigned depth) {
  if (is_probing && dice_.one_in(3)) take_from_holder(world, signature);
  uint32_t missing = kNone;
  std::optional<CallPlan> plan = plan_call(world, library_, shapes_, signature, is_probing, arguments_, dice_, missing);
  for (unsigned tries = 0; !plan && depth < 2 && tries < 3; ++tries) {
    supply(world, missing, depth);
    plan = plan_call(world, library_, shapes_, signature, is_probing, arguments_, dice_, missing);
  }
  if (!plan) return false;
  Made made = make(world, *plan, is_probing);
  const bool is_usual = !plan->has(Oddity::negative) && !plan->has(Oddity::huge);
  for (const uint32_t changed : arguments_.revise(made.world, made.seen, is_usual)) {
    trials_[changed].clear();
    records_[changed].attempts /= 2;
    is_spoilt_ = true;
  }
  if (is_spoilt_ || !(shapes_.empty() ? learn_from(world, *plan, made) : judge(world, *plan, made))) return false;
  const auto cells = [](const World& one) { return one.snapshot().cells.size(); };
  // What takes structures apart is followed up less often, or none would grow.
  if (is_probing && cells(made.world) < cells(world) && !dice_.one_in(3)) return false;
  // Only a text with a header needs samples near the limits of its sizes. Others would soon overflow.
  const auto is_vast = [&](const Cell& cell) { return cell.size > kVastBlock && cell.entry == 0; };
  if (std::ranges::any_of(made.world.snapshot().cells, is_vast)) return false;
  const bool has_new_root = made.world.roots.size() > world.roots.size();
  const uint32_t shape = has_new_root ? made.world.roots.back().shape : kNone;
  if (has_new_root) records_[signature].makes.insert(shape);
  if (static_cast<size_t>(std::ranges::count(made.world.roots, shape, &Root::shape)) > kMostRootsOfShape) return false;
  records_[signature].builds = records_[signature].builds || (!has_new_root && cells(made.world) >= cells(world));
  for (const uint32_t slot : made.taken) {
    if (made.world.snapshot().find(made.world.held(slot).block) != kNone) made.world.clear(slot);
  }
  world = std::move(made.world);
  if (has_new_root) set_callbacks(world);
  for (const Cell& cell : world.snapshot().cells) held_.insert(cell.shape);
  if (shapes_.empty() && evidence_.samples.size() < kMostSamples && std::ranges::none_of(world.roots, &Root::is_cursor))
    evidence_.samples.push_back(world.shared_snapshot());
  // Some arrays fill up, or are made anew, only after many calls.
  const auto has_array = [](const Cell& cell) {
    return cell.is_on_heap ? cell.size >= 64 && !cell.zeros.empty() : cell.size >= 32;
  };
  if (depth == 0 && !is_probing && !has_new_root && dice_.one_in(16) &&
      std::ranges::any_of(world.snapshot().cells, has_array)) {
    const uint64_t end = budget_.steps() + kStepsForEachFunction / 2;
    for (size_t i = 0, idle = 0; i < kLongestBurst && idle < 4 && world.has_room() && budget_.steps() < end; ++i)
      idle = attempt(world, signature, false, 2) ? 0 : idle + 1;
  }
  return true;
}

void Sampler::supply(World& world, uint32_t shape, unsigned depth) {
  std::vector<uint32_t> makers;
  for (uint32_t signature = 0; signature < count(records_); ++signature) {
    if (records_[signature].makes.contains(shape)) makers.push_back(signature);
  }
  if (library_.is_holder(shape) || evidence_.guessed.contains(shape)) {
    seed(world, shape, evidence_.rings.contains(shape));
    if (!shapes_.empty() && shapes_[shape].is_recursive() && !shapes_[shape].is_ring) graft(world, shape);
  } else if (!makers.empty()) {
    attempt(world, dice_.pick(makers), false, depth + 1);
  }
}

void Sampler::seed(World& world, uint32_t shape, bool is_ring) {
  const Type& type = library_.type(shape);
  if (type.size == 0) return;
  const uint32_t slot = world.allocate(type.size, {});
  world.fill(slot, 0, 0, type.size);
  for (const Type::Member& member : type.members) {
    if (is_ring && library_.cell_of(member.type) == shape) world.store(slot, member.offset, slot);
  }
  world.roots.push_back({slot, shape, world.held(slot)});
  world.take_snapshot();
  set_callbacks(world);
  if (shapes_.empty() && evidence_.samples.size() < kMostSamples && !is_ring &&
      (library_.is_holder(shape) || evidence_.guessed.contains(shape)))
    evidence_.samples.push_back(world.shared_snapshot());
}

/// A caller may empty its variable, and pass on the structure that was there.
void Sampler::take_from_holder(World& world, uint32_t signature) {
  const Root holder = dice_.pick(world.roots.empty() ? std::vector<Root>(1) : world.roots);
  if (holder.slot == kNone || !library_.is_holder(holder.shape) || std::ranges::any_of(world.roots, &Root::is_cursor))
    return;
  const uint32_t shape = library_.holders.at(holder.shape);
  const auto wants_it = [&](const Type::Member& parameter) { return library_.cell_of(parameter.type) == shape; };
  const Content first = world.snapshot().cells[world.snapshot().find(holder.address.block)].members[0];
  if (!first.is_cell() || std::ranges::none_of(library_.interface.signatures[signature].parameters, wants_it) ||
      (!shapes_.empty() && shapes_[holder.shape].fields()[0].tops != std::vector{Top::nothing}))
    return;
  const uint32_t slot = world.fetch(first.index);
  world.store(holder.slot, 0, 0);
  world.roots.push_back({slot, shape, world.held(slot)});
  world.take_snapshot();
}

/// Hangs some new cells below the last root, of a kind that no function of the module makes.
void Sampler::graft(World& world, uint32_t shape) {
  const Shape& own = shapes_[shape];
  const uint32_t size = library_.type(shape).size;
  uint32_t parent = world.roots.back().slot;
  for (uint64_t more = dice_.below(4); more > 0; --more) {
    const uint32_t child = world.allocate(size, {});
    world.fill(child, 0, 0, size);
    world.store(parent, own.fields()[dice_.pick(own.links)].offset, child);
    if (own.back != kNone) world.store(child, own.fields()[own.back].offset, parent);
    if (parent != world.roots.back().slot) world.clear(parent);
    parent = child;
  }
  if (parent != world.roots.back().slot) world.clear(parent);
  world.take_snapshot();
}

/// A client may set the callbacks of a struct by itself.
void Sampler::set_callbacks(World& world) {
  const Root root = world.roots.back();
  const Cell cell = world.snapshot().cells[world.snapshot().roots.back()];
  for (size_t i = 0; root.slot != kNone && i < cell.members.size(); ++i) {
    const Type::Member& member = library_.type(cell.type).members[i];
    if (!library_.is_callback(member.type) || !cell.members[i].is_null() || dice_.one_in(2)) continue;
    world.store(root.slot, member.offset - cell.entry,
                world.address(program::Operand::Kind::function, library_.callback_for(member.type, member.name)));
    world.take_snapshot();
  }
}

// A struct that no function makes begins as zeros or, if more functions can work with that, as a ring of one cell.
void Sampler::guess_missing_shapes() {
  std::set<uint32_t> missing;
  for (const Signature& signature : library_.interface.signatures) {
    for (const Type::Member& parameter : signature.parameters) {
      uint32_t shape = library_.cell_of(parameter.type);
      if (shape != kNone && library_.is_holder(shape)) shape = library_.holders.at(shape);
      if (shape != kNone && !held_.contains(shape)) missing.insert(shape);
    }
  }
  for (const uint32_t shape : missing) {
    std::array<size_t, 2> successes{};
    for (const bool is_ring : {false, true}) {
      World world = start_;
      for (unsigned i = 0; i < 3; ++i) seed(world, shape, is_ring);
      for (uint32_t signature = 0; signature < count(records_); ++signature) {
        uint32_t other = kNone;
        const auto plan = plan_call(world, library_, shapes_, signature, false, arguments_, dice_, other);
        if (plan && plan->structs() > 0 && library_.interface.signatures[signature].obstacle.empty())
          successes[is_ring ? 1 : 0] += make(world, *plan, false).seen.blame == Blame::none ? 1 : 0;
      }
    }
    evidence_.guessed.insert(shape);
    if (successes[1] > successes[0] + successes[0] / 4) evidence_.rings.insert(shape);
  }
}

Sampler::Made Sampler::make(const World& world, const CallPlan& plan, bool is_probing) {
  const Signature& signature = library_.interface.signatures[plan.signature];
  Made made{world};
  budget_.tick(200 + 2 * world.machine().memory().size() + world.machine().memory().weight() / 64);
  std::vector<int64_t> values;
  values.reserve(plan.arguments.size());
  for (const Argument& argument : plan.arguments) values.push_back(argument.number);
  for (uint32_t i = 0; i < count(values); ++i) {
    const Need& need = arguments_.need(plan.signature, i);
    const uint32_t shape = library_.cell_of(signature.parameters[i].type);
    made.blocks.push_back(kNone);
    if (need.kind == Need::Kind::number || plan.arguments[i].placement == Placement::null) continue;
    const uint32_t slot = plan.cells[i] != kNone ? made.world.fetch(plan.cells[i])
                          : shape != kNone       ? made.world.allocate(library_.type(shape).size, {})
                                                 : arguments_.pointer(made.world, plan.signature, i, values);
    values[i] = slot;
    made.blocks.back() = made.world.held(slot).block;
    if (shape != kNone) made.candidates.push_back({slot, shape, made.world.held(slot)});
    if (need.is_taken) made.taken.push_back(slot);
  }
  uint64_t allocations =
      is_probing && !shapes_.empty() && dice_.one_in(4) ? dice_.below(1 + dice_.below(6)) : UINT64_MAX;
  const auto environment = [&](const machine::Request& request) {
    if (request.choice == program::Choice::garbage) return request.highest / 3;
    if (request.choice != program::Choice::allocation || allocations-- != 0) return request.usual();
    made.lacks_memory = true;
    return int64_t{0};
  };
  uint32_t results = 0;
  made.seen = made.world.call(plan.signature, values, results, environment);
  if (const uint32_t shape = library_.cell_of(signature.result); shape != kNone && made.seen.blame == Blame::none) {
    made.candidates.push_back({results, shape, made.world.held(results)});
  } else if (library_.type(signature.result).kind == Type::Kind::pointer && made.seen.blame == Blame::none &&
             world.snapshot().find(made.world.held(results).block) != kNone) {
    made.taken.push_back(results);
  }
  if (const uint32_t block = made.world.held(results).block; !signature.results.empty() &&
                                                             world.snapshot().find(block) != kNone &&
                                                             std::ranges::count(made.blocks, block) == 0)
    made.world.handed_back.insert(block);
  made.gives_untested_null = library_.type(signature.result).kind == Type::Kind::pointer &&
                             made.seen.outcomes.empty() && !made.world.held(results).is_pointer();
  return made;
}

bool Sampler::has_changed_anything(const World& before, const Made& made) const {
  const machine::Memory& memory = made.world.machine().memory();
  const auto is_new = [&](const Root& root) {
    return root.address.is_pointer() && memory[root.address.block].born >= made.seen.first_new_block;
  };
  return std::ranges::any_of(made.candidates, is_new) || std::ranges::any_of(made.seen.uses, [&](const auto& entry) {
           const auto is_it = [&](const Root& root) { return root.address.block == entry.first; };
           return (entry.second.written != 0 || entry.second.is_freed) &&
                  (before.snapshot().find(entry.first) != kNone || std::ranges::any_of(made.candidates, is_it));
         });
}

/// A hook that begins as a function, such as `malloc`, is taken to go on doing what that does.
bool Sampler::keeps_hooks(const World& before, const World& after) const {
  for (size_t root = 0; root < library_.globals.size(); ++root) {
    const std::vector<Content>& old = before.snapshot().cells[before.snapshot().roots[root]].members;
    const std::vector<Content>& now = after.snapshot().cells[after.snapshot().roots[root]].members;
    for (size_t i = 0; i < old.size(); ++i) {
      const auto is_own = [&](const Content& one) {
        return one.kind == Content::Kind::function && one.index < library_.first_callback;
      };
      if (is_own(old[i]) && now[i].kind == Content::Kind::function && !is_own(now[i])) return false;
    }
  }
  return true;
}

/// Whether later calls may build on this one. A null or a 0 may be a misuse that only shows then, unless the function
/// has a branch for it.
bool Sampler::is_ordinary(const CallPlan& plan, const Made& made) {
  Record& record = records_[plan.signature];
  const Signature& signature = library_.interface.signatures[plan.signature];
  for (uint32_t i = 0; i < count(plan.arguments); ++i) {
    const uint32_t shape = library_.cell_of(signature.parameters[i].type);
    const bool may_be_empty =
        shape != kNone && library_.cell_of(signature.result) == shape && !library_.is_prefixed(shape);
    if (plan.arguments[i].placement == Placement::null && !may_be_empty) return false;
    if (plan.arguments[i].placement == Placement::fresh && made.seen.use_of(made.blocks[i]).written == 0) return false;
    if (plan.arguments[i].placement == Placement::same && !made.seen.compares_arguments) return false;
  }
  const auto is_text = [&](const Root& root) { return library_.is_prefixed(root.shape); };
  if (made.lacks_memory || plan.has(Oddity::negative) ||
      (plan.has(Oddity::huge) && std::ranges::none_of(made.candidates, is_text)))
    return false;
  const std::vector<uint32_t>& outcomes = made.seen.outcomes;
  if (!plan.has(Oddity::zero)) record.usual_outcomes.insert(outcomes.begin(), outcomes.end());
  return !plan.has(Oddity::zero) || plan.structs() > 0 ||
         (!record.usual_outcomes.empty() && !std::ranges::includes(record.usual_outcomes, outcomes));
}

bool Sampler::learn_from(const World& before, const CallPlan& plan, Made& made) {
  const machine::Memory& memory = made.world.machine().memory();
  for (size_t i = 0; i < plan.arguments.size(); ++i) {
    if (plan.arguments[i].placement == Placement::fresh && made.seen.use_of(made.blocks[i]).reads_unset) return false;
  }
  if (made.seen.blame != Blame::none) return false;
  evidence_.add(library_, before.snapshot(), made.seen, memory, made.blocks, plan.structs() == 1);
  const auto is_ring = [&](const Root& root) { return evidence_.rings.contains(root.shape); };
  if (!is_ordinary(plan, made) || !has_changed_anything(before, made) || !made.world.machine().lost_blocks().empty())
    return false;
  if (std::ranges::any_of(made.candidates, is_ring) && plan.structs() > 0) return false;
  const Regrouping regrouping = regroup(made.world, library_, shapes_, made.candidates, made.seen);
  const Snapshot& after = made.world.snapshot();
  const auto is_typed = [](const Cell& cell) { return cell.type != kNone; };
  const auto is_new = [&](const Cell& cell) { return memory[cell.block].born >= made.seen.first_new_block; };
  const auto is_freed = [&](const Cell& cell) {
    return is_typed(cell) && !memory[cell.block].alive && !library_.type(cell.type).is_flexible;
  };
  if (regrouping.overlaps || !keeps_hooks(before, made.world) ||
      std::ranges::any_of(before.snapshot().cells, is_freed) ||
      (plan.structs() > 1 && !regrouping.absorbs && !regrouping.makes_cursor &&
       std::ranges::none_of(after.cells, is_new)))
    return false;
  for (const Cell& cell : after.cells) {
    const auto dangles = [](const Content& content) { return content.kind == Content::Kind::dangling; };
    if (std::ranges::any_of(cell.members, dangles)) return false;
    const bool is_fresh =
        std::ranges::count(made.blocks, cell.block) > 0 && before.snapshot().find(cell.block) == kNone;
    for (size_t i = 0; is_fresh && i < cell.members.size(); ++i) {
      const Type& type = library_.type(library_.type(cell.type).members[i].type);
      if (cell.members[i].kind == Content::Kind::unset && type.kind == Type::Kind::pointer && type.target != 0 &&
          cell.parent == kNone)
        return false;
    }
  }
  for (const Cell& cell : after.cells) {
    if (is_typed(cell) && is_new(cell)) evidence_.allocated.insert(cell.shape);
    const auto is_itself = [&](const Content& content) {
      return content.is_cell() && after.cells[content.index].block == cell.block;
    };
    if (is_typed(cell) && std::ranges::count_if(cell.members, is_itself) == 2 &&
        back_by_name(library_, cell.type) != kNone)
      evidence_.rings.insert(cell.shape);
  }
  evidence_.shared.insert(regrouping.shared.begin(), regrouping.shared.end());
  return true;
}

/// Forgets the roots that the call has used up, such as a struct of the caller's whose buffer it has freed.
bool Sampler::conforms(World& world, Trial& trial) const {
  const Snapshot& snapshot = world.snapshot();
  Conformance conformance(snapshot, shapes_, library_.word());
  std::vector<Root> kept;
  for (size_t number = 0; number < world.roots.size(); ++number) {
    const Root& root = world.roots[number];
    const Cell& cell = snapshot.cells[snapshot.roots[number]];
    const Shape& shape = shapes_[root.shape];
    const auto is_unset = [&](uint32_t link) {
      return shape.fields()[link].repeats == 1 && cell.members[link].kind == Content::Kind::unset;
    };
    const auto is_blank = [](const Content& content) { return content.kind == Content::Kind::unset; };
    if (root.is_cursor && std::ranges::all_of(cell.members, is_blank)) continue;
    if (root.is_cursor || (shape.is_allocated && std::ranges::any_of(shape.links, is_unset)) ||
        conformance.holds_at(snapshot.roots[number])) {
      kept.push_back(root);
      continue;
    }
    const std::vector<bool> reached = snapshot.reached_from(snapshot.roots[number]);
    const bool is_empty = std::ranges::count_if(snapshot.cells, [&](const Cell& one) {
                            return reached[&one - snapshot.cells.data()] && !one.is_opaque;
                          }) == 1;
    if (root.slot != kNone && !library_.is_holder(root.shape) &&
        (shape.is_ring || (is_empty && (shape.is_recursive() || !shape.is_allocated))))
      continue;
    if (root.slot != kNone && std::ranges::all_of(cell.members, is_blank)) continue;
    trial.conforms = false;
    for (size_t i = 0; i < reached.size(); ++i)
      trial.dangles = trial.dangles || (reached[i] && std::ranges::count(snapshot.cells[i].members,
                                                                         Content::Kind::dangling, &Content::kind) > 0);
  }
  if (kept.size() == world.roots.size() || !trial.conforms) return trial.conforms;
  world.roots = std::move(kept);
  world.take_snapshot();
  // What is left may still lead to what was forgotten.
  Trial again;
  return conforms(world, again);
}

void Sampler::add_sketch(const World& before, const CallPlan& plan, const Observation& seen, Trial& trial) {
  const auto lacks_shape = [&](uint32_t cell) {
    const uint32_t shape = cell != kNone ? before.snapshot().cells[cell].shape : kNone;
    return cell != kNone && (shape == kNone || shapes_[shape].variants.empty());
  };
  // A call that finds no memory looks at fewer cells than it needs with the same input.
  if (seen.walks || trial.lacks_memory || trial.blame != Blame::none || std::ranges::any_of(plan.cells, lacks_shape))
    return;
  const Sketch& sketch = trial.sketch.emplace(sketch_of(before.snapshot(), plan.cells, library_, shapes_, seen));
  Record& record = records_[plan.signature];
  if (!trial.has_loose_pointers || record.quota == 0) return;
  const auto call = [&](const World& world, const CallPlan& varied) { return make(world, varied, false).seen; };
  if (!record.variations.contains(sketch) && record.variations.size() < kMostVariedSketches)
    record.variations[sketch] = std::make_shared<Variations>(vary(before, plan, library_, shapes_, call));
  if (record.variations.contains(sketch)) trial.variations = record.variations[sketch];
}

bool Sampler::judge(const World& before, const CallPlan& plan, Made& made) {
  const Observation& seen = made.seen;
  Trial trial{.arguments = plan.arguments,
              .blame = seen.blame,
              .null_parameter = seen.blame == Blame::null_argument ? seen.culprit : kNone,
              .lacks_memory = made.lacks_memory,
              .walks = seen.walks,
              .compares_arguments = seen.compares_arguments,
              .tested_nulls = seen.tested_nulls,
              .outcomes = seen.outcomes,
              .problem = seen.problem};
  const std::vector<Type::Member>& parameters = library_.interface.signatures[plan.signature].parameters;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const uint32_t shape = library_.cell_of(parameters[i].type);
    if (shape == kNone || made.blocks[i] == kNone || shapes_[shape].variants.empty()) continue;
    const Use& use = seen.use_of(made.blocks[i]);
    trial.arguments[i].footprint = plan.cells[i] != kNone
                                       ? footprint_of(before.snapshot(), plan.cells[i], shapes_[shape], seen)
                                       : footprint_of(use, shapes_[shape]);
    if (plan.arguments[i].placement == Placement::fresh && use.reads_unset) trial.blame = Blame::excluded;
    // A constructor may leave the links of a cell to the function that inserts it.
    if (plan.arguments[i].placement == Placement::fresh && plan.cells[i] != kNone)
      trial.arguments[i].placement = Placement::lone;
    trial.has_loose_pointers = trial.has_loose_pointers || has_loose_pointers(shapes_[shape]);
  }
  add_sketch(before, plan, seen, trial);
  const std::vector<uint32_t> lost =
      seen.blame == Blame::none ? made.world.machine().lost_blocks() : std::vector<uint32_t>();
  const Excuses excuses(library_, shapes_, evidence_, before, plan, made.world, seen);
  const Blame for_losses = excuses.blame_for_losses(lost);
  trial.is_loss = for_losses != Blame::none;
  if (trial.blame == Blame::function && excuses.covers_fault()) trial.blame = Blame::doubtful;
  if (trial.blame == Blame::none) trial.blame = for_losses;
  if (trial.blame == Blame::function && (excuses.may_have_foreign_cell() || excuses.has_foreign_cursor()))
    trial.blame = Blame::doubtful;
  if (made.gives_untested_null || excuses.may_spoil_structure()) {
    for (const Root& root : made.candidates) made.world.suspects.insert(root.address.block);
  }
  // A huge number is like any other to a function that only compares it.
  for (size_t i = 0; i < parameters.size() && trial.blame == Blame::function && !seen.may_overflow; ++i) {
    const Type& type = library_.type(parameters[i].type);
    if (Argument& argument = trial.arguments[i]; argument.oddity == Oddity::huge && type.enumerators.empty())
      argument.oddity = argument.number < 0 && !type.integer.is_unsigned ? Oddity::negative : Oddity::large;
  }
  // A sketch says which cells exist, such as the neighbours of one that is to be unlinked.
  if (trial.blame == Blame::doubtful && trial.has_loose_pointers && seen.follows_given_null && !seen.walks &&
      !excuses.runs_off_the_end())
    trial.blame = Blame::excluded;
  if (trial.blame == Blame::function) trial.script = made.world.script();
  bool goes_on = trial.blame == Blame::none && has_changed_anything(before, made);
  if (goes_on) {
    const bool overlaps = regroup(made.world, library_, shapes_, made.candidates, seen).overlaps;
    goes_on = conforms(made.world, trial) && !overlaps && lost.empty() && keeps_hooks(before, made.world) &&
              is_ordinary(plan, made);
  }
  Record& record = records_[plan.signature];
  const size_t known = record.outcomes.size();
  record.outcomes.insert(seen.outcomes.begin(), seen.outcomes.end());
  if (record.outcomes.size() > known) record.last_discovery = record.attempts;
  if (record.quota > 0 && trials_[plan.signature].size() < 2 * kMostQuotas * record.quota)
    trials_[plan.signature].push_back(std::move(trial));
  return goes_on;
}

}  // namespace cairn::contracts
