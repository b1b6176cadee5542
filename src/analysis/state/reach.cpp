#include "analysis/state/reach.hpp"

#include <algorithm>

namespace cairn::analysis {

using forest::has;

std::vector<uint32_t> owners_in(const State& state, const Shapes& shapes) {
  std::vector<uint32_t> owners(state.objects.size(), kNone);
  for (const Object& object : state.objects) {
    for (unsigned port = 1; port < object.ports.size(); ++port) {
      if (has(shapes.signature(object.part).inside, port)) owners[object.ports[port]] = object.ports[0];
    }
  }
  return owners;
}

std::vector<bool> reached_from(const State& state, std::vector<uint32_t> roots, const Shapes& shapes) {
  const std::vector<uint32_t> owners = owners_in(state, shapes);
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
    const forest::Signature& signature = shapes.signature(object.part);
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

bool may_leak(const State& state, std::vector<uint32_t> roots, const Shapes& shapes) {
  if (state.may_have_lost) return true;
  const std::vector<bool> reached = reached_from(state, std::move(roots), shapes);
  for (size_t number = 0; number < reached.size(); ++number) {
    const Object& object = state.objects[number];
    if (object.form <= Form::inner && !reached[number] &&
        (object.storage != Storage::environment || owns_blocks(state, object, shapes)))
      return true;
    if (object.form == Form::part && !shapes.signature(object.part).connected) return true;
  }
  return false;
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
      if (!live && !holds && !value.is_owned()) value = {};
    }
  }
}

bool owns_blocks(const Value& value, const Shapes& shapes) {
  return value.is_owned() && shapes.elements.can_be_lost({value.id});
}

bool owns_blocks(const State& state, const Segment& segment, const Shapes& shapes) {
  if (!segment.is_run()) return owns_blocks(segment.value, shapes);
  return shapes.elements.can_be_lost(segment.element) &&
         !state.numbers.holds(state.numbers.linear(segment.from) - state.numbers.linear(segment.to));
}

bool owns_blocks(const State& state, const Object& cell, const Shapes& shapes) {
  return std::ranges::any_of(cell.fields, [&](const Field& field) { return owns_blocks(field.value, shapes); }) ||
         std::ranges::any_of(cell.segments,
                             [&](const Segment& segment) { return owns_blocks(state, segment, shapes); });
}

bool has_heap_blocks(const State& state, const Shapes& shapes) {
  return state.may_have_lost ||
         std::ranges::any_of(state.registers, [&](const Value& value) { return owns_blocks(value, shapes); }) ||
         std::ranges::any_of(state.objects, [&](const Object& object) {
           return (object.storage == Storage::heap && object.form <= Form::inner) || owns_blocks(state, object, shapes);
         });
}

void drop_garbage(State& state, const Shapes& shapes) {
  const std::vector<uint32_t> owners = owners_in(state, shapes);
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

void drop_given_strings(State& state, const Shapes& shapes) {
  if (std::ranges::count(state.objects, Storage::environment, &Object::storage) == 0) return;
  std::vector<uint32_t> roots = roots_of(state);
  for (uint32_t number = 0; number < count(state.objects); ++number) {
    const Object& object = state.objects[number];
    if (object.storage != Storage::environment || object.ports.size() > 1 || owns_blocks(state, object, shapes))
      roots.push_back(number);
  }
  const std::vector<bool> reached = reached_from(state, std::move(roots), shapes);
  for (size_t number = 0; number < reached.size(); ++number) {
    if (!reached[number]) state.objects[number] = {Form::gone};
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
  std::erase_if(state.glimpses, [&](Glimpse& glimpse) {
    return glimpse.address.is_pointer() && (glimpse.address.id = numbers[glimpse.address.id]) == kNone;
  });
}

}  // namespace cairn::analysis
