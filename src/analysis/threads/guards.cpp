#include "analysis/threads/guards.hpp"

#include "analysis/shapes/description/describer.hpp"
#include "analysis/state/reach.hpp"
#include "analysis/state/skeleton.hpp"

namespace cairn::analysis {

namespace {

struct GuardedField {
  BlockType type;
  int64_t from;
  int64_t to;
  std::string name;
};

/// `queue.first` for a global, and `node.next` for all blocks of a type.
std::string name_of_field(const program::Program& program, const BlockType& type, const std::string& field) {
  const std::string whole = type.storage == Storage::global ? program.globals[type.site].name
                            : type.record != kNone          ? program.records[type.record].name
                                                            : "";
  return (whole.empty() ? "a block" : whole) + (field.empty() ? "" : "." + field);
}

std::string name_of_lock(const program::Program& program, const LockName& lock) {
  std::string field;
  for (size_t i = 0; lock.type.record != kNone && i < program.records[lock.type.record].fields.size(); ++i) {
    const program::Record::Field& declared = program.records[lock.type.record].fields[i];
    if (declared.offset == lock.offset && field.empty()) field = declared.name;
  }
  // What follows is the name of a member of the library's own.
  const size_t end =
      field.starts_with("__") || field == "_Value" ? 0 : std::min(field.find("___"), field.find("__Value"));
  return name_of_field(program, lock.type, field.substr(0, end));
}

std::vector<GuardedField> fields_of(const program::Program& program, const BlockType& type) {
  std::vector<GuardedField> fields;
  for (size_t i = 0; type.record != kNone && i < program.records[type.record].fields.size(); ++i) {
    const program::Record::Field& declared = program.records[type.record].fields[i];
    if (declared.member.starts_with("__") || declared.name.find("__") != std::string::npos) continue;
    // The elements of an array count as one field.
    std::string name = declared.name;
    if (declared.member.empty()) name.erase(name.find_last_not_of("0123456789_") + 1);
    if (fields.empty() || fields.back().name != name_of_field(program, type, name))
      fields.push_back({type, declared.offset, 0, name_of_field(program, type, name)});
    fields.back().to = declared.offset + declared.size;
  }
  if (type.record == kNone) fields.push_back({type, 0, INT64_MAX, name_of_field(program, type, "")});
  return fields;
}

std::map<LockName, std::vector<GuardedField>> fields_by_lock(const program::Program& program, const Lessons& lessons) {
  std::map<LockName, std::vector<GuardedField>> guarded;
  for (const auto& [type, accesses] : lessons.discipline.accesses()) {
    for (const GuardedField& field : fields_of(program, type)) {
      std::optional<std::map<LockName, bool>> locks;
      bool is_written = false;
      for (const auto& [access, is_contested] : accesses) {
        if (access.tenure != Tenure::shared || access.to <= field.from || field.to <= access.from) continue;
        is_written = is_written || access.writes;
        if (!locks) locks = access.locks;
        std::erase_if(*locks, [&](const auto& lock) { return !access.locks.contains(lock.first); });
      }
      // The lock of the block itself has two names if there is only one such block.
      if (is_written && locks && !locks->empty()) guarded[locks->begin()->first].push_back(field);
    }
  }
  return guarded;
}

/// Where the memory begins that a lock guards.
struct GuardedRoots {
  std::set<uint32_t> globals;
  std::optional<uint32_t> single;  ///< as in Company
  std::set<uint32_t> anchors;
};

bool leads_to_heap(const State& state, const Value& root, const Shapes& shapes) {
  if (!root.is_pointer()) return false;
  const std::vector<bool> reached = reached_from(state, {root.id}, shapes);
  for (size_t number = 0; number < reached.size(); ++number) {
    const Object& object = state.objects[number];
    if (reached[number] && (object.storage == Storage::heap || owns_blocks(state, object, shapes))) return true;
  }
  return false;
}

/// The locks of many blocks together guard a structure, which begins wherever threads get into the heap.
GuardedRoots roots_of_lock(const LockName& lock, const std::vector<GuardedField>& fields, const Lessons& lessons,
                           const std::vector<State>& states, const Subject& subject, const Shapes& shapes) {
  GuardedRoots roots;
  for (const GuardedField& field : fields) {
    if (field.type.storage == Storage::global) roots.globals.insert(field.type.site);
  }
  if (lock.type.storage == Storage::global) return roots;
  if (lessons.locked_types.contains(lock.type) && !lessons.types_with_many_locks.contains(lock.type)) {
    roots.single = lessons.locked_types.at(lock.type);
    return roots;
  }
  for (const State& state : states) {
    if (phase_of(state) != Phase::resting) continue;
    for (uint32_t global = 0; global < count(state.globals); ++global) {
      if (!subject.program.globals[global].library && leads_to_heap(state, state.globals[global], shapes))
        roots.globals.insert(global);
    }
    for (const auto& [number, anchor] : Company::of(state).anchors) roots.anchors.insert(number);
  }
  return roots;
}

/// With only the roots, which become its ghosts, and the heap behind them. Nothing if the state lacks one.
std::optional<State> guarded_part(State state, const GuardedRoots& roots, const Subject& subject,
                                  const Shapes& shapes) {
  const Company company = Company::of(state);
  State part{.globals = state.globals, .objects = std::move(state.objects), .numbers = std::move(state.numbers)};
  if (roots.single && !company.singles.contains(*roots.single)) return std::nullopt;
  if (roots.single) part.ghosts.push_back(company.singles.at(*roots.single));
  for (const uint32_t anchor : roots.anchors) {
    if (!company.anchors.contains(anchor)) return std::nullopt;
    part.ghosts.push_back(company.anchors.at(anchor));
  }
  for (uint32_t global = 0; global < count(part.globals); ++global) {
    if (roots.globals.contains(global)) {
      part.ghosts.push_back(part.globals[global]);
    } else {
      part.globals[global] = {};
    }
  }
  drop_garbage(part, shapes);
  renumber(part);
  project(part, subject, false);
  return part;
}

/// A block may be folded, and then does not tell its type. So any lock at that offset of a block counts.
bool is_held_in(const State& state, const LockName& lock) {
  return std::ranges::any_of(Company::of(state).threads, [&](const ThreadState& thread) {
    return std::ranges::any_of(thread.locks, [&](const HeldLock& held) {
      if (lock.type.storage == Storage::global)
        return held.address == Value::pointer(state.globals[lock.type.site].id, lock.offset);
      return state.objects[held.address.id].storage != Storage::global && held.address.term == Term{lock.offset};
    });
  });
}

}  // namespace

std::vector<Guard> guards_of(const program::Program& program, const Lessons& lessons) {
  std::vector<Guard> guards;
  for (const auto& [lock, fields] : fields_by_lock(program, lessons)) {
    Guard guard{name_of_lock(program, lock), lock.is_in_block && lock.type.storage != Storage::global};
    for (const GuardedField& field : fields) {
      if (std::ranges::count(guard.fields, field.name) == 0) guard.fields.push_back(field.name);
    }
    guards.push_back(std::move(guard));
  }
  return guards;
}

Invariants lock_invariants(const Subject& subject, const Lessons& lessons, const std::vector<State>& states,
                           Domain& domain, Budget& budget) {
  const program::Program& program = subject.program;
  Invariants result;
  Definitions names;
  std::vector<State> parts;
  std::vector<std::pair<std::vector<Variable>, size_t>> locks;  // their parameters, and where their parts end
  for (const auto& [lock, fields] : fields_by_lock(program, lessons)) {
    const GuardedRoots roots = roots_of_lock(lock, fields, lessons, states, subject, domain);
    std::vector<Variable> parameters;
    if (roots.single) parameters.push_back({"block"});
    for (const uint32_t anchor : roots.anchors) parameters.push_back({"given" + std::to_string(anchor + 1)});
    for (const uint32_t global : roots.globals) parameters.push_back({program.globals[global].name});
    if (parameters.empty()) continue;
    for (const State& state : states) {
      if (phase_of(state) != Phase::resting || is_held_in(state, lock)) continue;
      if (std::optional<State> part = guarded_part(state, roots, subject, domain)) parts.push_back(std::move(*part));
    }
    std::string name = "guarded_by_" + name_of_lock(program, lock);
    std::ranges::replace(name, '.', '_');
    result.loops.push_back(names.predicates.add({names.unused_name(name)}));
    locks.emplace_back(std::move(parameters), parts.size());
  }
  Describer describer(program, domain, parts, names, {}, budget);
  for (size_t number = 0, part = 0; number < locks.size(); ++number) {
    Predicate invariant{names.predicates[result.loops[number]].name};
    invariant.parameters = locks[number].first;
    for (; part < locks[number].second; ++part) {
      budget.tick(100 + invariant.rules.size());
      Formula rule = describer.describe(parts[part], invariant.parameters, parts[part].ghosts);
      if (std::ranges::any_of(invariant.rules, [&](const Formula& known) { return describer.implies(rule, known); }))
        continue;
      std::erase_if(invariant.rules, [&](const Formula& known) { return describer.implies(known, rule); });
      invariant.rules.push_back(std::move(rule));
    }
    describer.finish().predicates[result.loops[number]] = std::move(invariant);
  }
  result.document.definitions = std::move(describer.finish());
  if (!result.loops.empty()) result.document.first_predicate = result.loops[0];
  return result;
}

}  // namespace cairn::analysis
