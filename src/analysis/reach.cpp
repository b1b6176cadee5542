#include "analysis/reach.hpp"

#include <algorithm>

namespace cairn::analysis {

using forest::has;

std::vector<uint32_t> owners_in(const State& state, const Domain* domain) {
  std::vector<uint32_t> owners(state.objects.size(), kNone);
  for (const Object& object : state.objects) {
    for (unsigned port = 1; port < object.ports.size(); ++port) {
      if (has(domain->signature(object.part).inside, port)) owners[object.ports[port]] = object.ports[0];
    }
  }
  return owners;
}

std::vector<bool> reached_from(const State& state, std::vector<uint32_t> roots, const Domain* domain) {
  const std::vector<uint32_t> owners = owners_in(state, domain);
  std::vector<bool> reached(state.objects.size());
  while (!roots.empty()) {
    const uint32_t number = roots.back();
    roots.pop_back();
    if (reached[number]) continue;
    reached[number] = true;
    const Object& object = state.objects[owners[number] == kNone ? number : owners[number]];
    if (object.form != Form::part) {
      Object::for_targets(object, [&](uint32_t target) { roots.push_back(target); });
      continue;
    }
    const forest::Signature& signature = domain->signature(object.part);
    const forest::Mask leads = signature.reach[std::ranges::find(object.ports, number) - object.ports.begin()];
    for (unsigned port = 0; port < signature.arity; ++port) {
      if (has(leads, port)) roots.push_back(object.ports[port]);
    }
  }
  return reached;
}

std::vector<uint32_t> roots_of(const State& state) {
  std::vector<uint32_t> roots;
  State::for_roots(state, [&](const Value& value) {
    if (value.is_pointer()) roots.push_back(value.id);
  });
  return roots;
}

bool may_leak(const State& state, std::vector<uint32_t> roots, const Domain* domain) {
  const std::vector<bool> reached = reached_from(state, std::move(roots), domain);
  for (size_t number = 0; number < reached.size(); ++number) {
    const Object& object = state.objects[number];
    if (object.form <= Form::inner && !reached[number]) return true;
    if (object.form == Form::part && !domain->signature(object.part).connected) return true;
  }
  return false;
}

void adopt_garbage(State& state, const Domain* domain) {
  state.orphans.clear();
  std::vector<bool> reached = reached_from(state, roots_of(state), domain);
  for (uint32_t number = 0; number < count(reached); ++number) {
    if (reached[number] || state.objects[number].form > Form::part) continue;
    const std::vector<bool> own = reached_from(state, {number}, domain);
    std::erase_if(state.orphans, [&](const Value& orphan) { return own[orphan.id]; });
    state.orphans.push_back(Value::pointer(number));
    for (size_t other = 0; other < own.size(); ++other) reached[other] = reached[other] || own[other];
  }
}

void clear_dead(State& state, const Subject& subject, bool waiting, bool named) {
  for (const Frame& frame : state.frames) {
    const program::Function& function = subject.program.functions[frame.place.function];
    const bool calls = waiting || &frame != &state.frames.back();
    const program::Instruction& site = function.code[frame.place.pc];
    for (uint32_t reg = 0; reg < count(function.registers); ++reg) {
      Value& value = state.registers[frame.first_register + reg];
      if (value.kind == Value::Kind::undefined) continue;
      const bool live = subject.flow.live({frame.place.function, frame.place.pc + (calls ? 1 : 0)}, reg) &&
                        !(calls && reg - site.result < site.results && !function.registers[reg].watched);
      const bool holds = !named && value.is_pointer() && !function.registers[reg].name.empty() &&
                         state.objects[value.id].form != Form::freed;
      if (!live && !holds) value = {};
    }
  }
}

bool has_heap_blocks(const State& state) {
  return std::ranges::any_of(state.objects, [](const Object& object) {
    return object.storage == Storage::heap && object.form <= Form::inner;
  });
}

void drop_garbage(State& state, const Domain* domain) {
  const std::vector<uint32_t> owners = owners_in(state, domain);
  std::vector<bool> needed(state.objects.size());
  std::vector<uint32_t> pending;
  const auto need = [&](uint32_t number) {
    if (number == kNone || needed[number]) return;
    needed[number] = true;
    pending.push_back(number);
  };
  State::for_roots(state, [&](const Value& value) { need(value.is_pointer() ? value.id : kNone); });
  while (!pending.empty()) {
    const uint32_t number = pending.back();
    pending.pop_back();
    need(owners[number]);
    Object::for_targets(state.objects[number], need);
  }
  for (size_t number = 0; number < needed.size(); ++number) {
    if (!needed[number]) state.objects[number] = {Form::gone};
  }
}

void renumber(State& state) {
  std::vector<uint32_t> numbers(state.objects.size(), kNone);
  std::vector<Object> objects;
  objects.reserve(state.objects.size());
  const auto meet = [&](uint32_t& number) {
    if (numbers[number] == kNone) {
      numbers[number] = count(objects);
      objects.push_back(std::move(state.objects[number]));
    }
    number = numbers[number];
  };
  size_t done = 0;
  const auto search = [&] {
    for (; done < objects.size(); ++done) Object::for_targets(objects[done], meet);
  };
  State::for_roots(state, [&](Value& value) {
    if (value.is_pointer()) meet(value.id);
  });
  search();
  // What remains are parts that are reached only through an inner object.
  for (size_t known = 0; known != objects.size();) {
    known = objects.size();
    uint32_t best = kNone;
    uint32_t best_port = kNone;
    for (uint32_t number = 0; number < count(numbers); ++number) {
      if (numbers[number] != kNone) continue;
      for (const uint32_t port : state.objects[number].ports) {
        if (numbers[port] >= best_port) continue;
        best = number;
        best_port = numbers[port];
      }
    }
    if (best != kNone) meet(best);
    search();
  }
  state.objects = std::move(objects);
}

}  // namespace cairn::analysis
