#include "analysis/execute/local_heap.hpp"

#include <algorithm>

#include "analysis/state/reach.hpp"

namespace cairn::analysis {

namespace {

/// The objects that the callee gets, in the order of a search from its roots.
std::vector<uint32_t> local_objects(const State& entry, const Shapes& shapes, Extent extent) {
  const std::vector<uint32_t> owners = owners_in(entry, shapes);
  std::vector<uint32_t> order;
  const auto take = [&](uint32_t number) {
    if (number != kNone && std::ranges::count(order, number) == 0) order.push_back(number);
  };
  State::for_roots(entry, [&](const Value& value) { take(value.is_pointer() ? value.id : kNone); });
  for (size_t next = 0; next < order.size(); ++next) {
    const Object& object = entry.objects[order[next]];
    take(owners[order[next]]);
    for (const Field& field : object.fields) {
      if (field.value.is_pointer() &&
          (extent == Extent::all || (extent == Extent::forwards && !shapes.points_back(object, field))))
        take(field.value.id);
    }
    for (const Segment& segment : object.segments) {
      if (segment.value.is_pointer() && extent != Extent::arguments) take(segment.value.id);
    }
    for (unsigned port = 0; port < object.ports.size(); ++port) {
      const forest::Signature& signature = shapes.signature(object.part);
      if (extent == Extent::all ||
          forest::has(signature.inside | (extent == Extent::forwards ? signature.forward : 0), port))
        take(object.ports[port]);
    }
  }
  return order;
}

}  // namespace

void share(const State& caller, uint32_t object, Call& call) {
  if (std::ranges::count(call.shared, object) > 0) return;
  call.shared.push_back(object);
  call.entry.shared.push_back(Value::pointer(object));
  const Object& outside = caller.objects[object];
  if (call.entry.objects[object].form == Form::gone)
    call.entry.objects[object] = {
        .form = Form::foreign, .storage = outside.storage, .reusable = outside.form == Form::freed};
}

Call split_for_call(const State& caller, uint32_t function, const std::vector<Value>& registers,
                    const std::vector<bool>& globals, const Shapes& shapes, Extent extent) {
  Call call{caller};
  State& entry = call.entry;
  entry = {.frames = {{{function, 0}}},
           .registers = registers,
           .globals = caller.globals,
           .objects = caller.objects,
           .numbers = caller.numbers,
           .member_ends = caller.member_ends,
           .trace = caller.trace};
  for (size_t global = 0; global < globals.size(); ++global) {
    if (!globals[global]) entry.globals[global] = {};
  }
  const std::vector<uint32_t> local = local_objects(entry, shapes, extent);
  std::vector<bool> is_local(caller.objects.size());
  for (const uint32_t number : local) {
    is_local[number] = true;
    call.rest.objects[number] = {Form::gone};
  }

  const std::vector<uint32_t> roots = roots_of(caller);
  std::vector<bool> known(caller.objects.size());
  for (const uint32_t root : roots) known[root] = true;
  for (uint32_t number = 0; number < count(caller.objects); ++number) {
    if (is_local[number]) continue;
    Object::for_targets(caller.objects[number], [&](uint32_t target) { known[target] = true; });
    entry.objects[number] = {Form::gone};
  }
  for (const uint32_t number : local) {
    if (known[number]) share(caller, number, call);
    Object::for_targets(caller.objects[number], [&](uint32_t target) {
      if (!is_local[target]) share(caller, target, call);
    });
  }
  if (extent == Extent::forwards && may_leak(call.rest, roots, shapes))
    return split_for_call(caller, function, registers, globals, shapes, Extent::all);

  return call;
}

std::optional<std::pair<State, std::vector<Value>>> rejoin(const Call& call, const Departure& departure, State exit) {
  Numbers numbers = departure.numbers;
  move_numbers(exit, numbers);
  for (size_t i = 0; i < departure.actuals.size(); ++i) {
    const Term& actual = departure.actuals[i];
    if (actual != exit.entry_values[i] &&
        !numbers.assume_zero(numbers.linear(exit.entry_values[i]) - numbers.linear(actual)))
      return std::nullopt;
  }
  State state = call.rest;
  state.numbers = std::move(numbers);
  state.glimpses.clear();
  for (Object& object : state.objects) object.reusable = object.form == Form::freed;
  std::vector<uint32_t> names(exit.objects.size(), kNone);
  for (size_t i = 0; i < call.shared.size(); ++i) names[exit.shared[i].id] = call.shared[i];
  for (uint32_t& name : names) {
    if (name == kNone) name = state.add({});
  }
  State::for_values(exit, [&](Value& value) {
    if (value.is_pointer()) value.id = names[value.id];
    if (value.member != 0) value.member += count(state.member_ends);
  });
  state.member_ends.insert(state.member_ends.end(), exit.member_ends.begin(), exit.member_ends.end());
  for (size_t i = 0; i < names.size(); ++i) {
    for (uint32_t& port : exit.objects[i].ports) port = names[port];
    if (exit.objects[i].form != Form::foreign) state.objects[names[i]] = std::move(exit.objects[i]);
  }
  state.trace = exit.trace;
  return std::pair(std::move(state), std::move(exit.registers));
}

}  // namespace cairn::analysis
