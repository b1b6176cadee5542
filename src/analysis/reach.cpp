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

bool may_leak(const State& state, std::vector<uint32_t> roots, const Domain* domain) {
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
    if (!signature.connected) return true;
    const forest::Mask leads = signature.reach[std::ranges::find(object.ports, number) - object.ports.begin()];
    for (unsigned port = 0; port < signature.arity; ++port) {
      if (has(leads, port)) roots.push_back(object.ports[port]);
    }
  }
  for (size_t number = 0; number < reached.size(); ++number) {
    if (!reached[number] && state.objects[number].form <= Form::inner) return true;
  }
  return false;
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
