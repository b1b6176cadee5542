#include "program/effects.hpp"

#include <algorithm>
#include <tuple>

#include "program/threads.hpp"

namespace cairn::program {

namespace {

constexpr uint32_t kTrackedParameters = 64;

bool intersect(const std::set<uint32_t>& a, const std::set<uint32_t>& b) {
  return std::ranges::any_of(a, [&](uint32_t member) { return b.contains(member); });
}

/// What a caller can see of them.
Blocks outside(Blocks blocks) {
  blocks.locals.clear();
  blocks.fresh = false;
  return blocks;
}

}  // namespace

bool Blocks::add(const Blocks& other) {
  const auto extent = [&] { return std::tuple(parameters, globals.size(), locals.size(), fresh, unknown, system); };
  const auto before = extent();
  parameters |= other.parameters;
  globals.insert(other.globals.begin(), other.globals.end());
  locals.insert(other.locals.begin(), other.locals.end());
  fresh = fresh || other.fresh;
  unknown = unknown || other.unknown;
  system = system || other.system;
  return extent() != before;
}

Effects::Effects(const Program& program) : program_(program), functions_(program.functions.size()) {
  for (uint32_t number = 0; number < count(functions_); ++number) {
    const Function& function = program.functions[number];
    functions_[number].targets.resize(function.registers.size());
    for (uint32_t reg = 0; reg < function.parameters; ++reg) {
      functions_[number].targets[reg] =
          reg < kTrackedParameters ? Blocks{.parameters = uint64_t{1} << reg} : Blocks{.unknown = true};
    }
  }
  // Callees tend to have the higher numbers.
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t number = count(functions_); number-- > 0;) changed = update(number) || changed;
  }
  for (const Global& global : program.globals) {
    for (const Initializer& item : global.content) {
      if (item.value.kind == Operand::Kind::global) escaping_globals_.insert(item.value.index);
    }
  }
  for (uint32_t number = 0; number < count(functions_); ++number) find_escapes(number);
}

Blocks Effects::targets_of(uint32_t function, const Operand& operand) const {
  // The registers that choose an order of evaluation come later.
  if (operand.is_register())
    return operand.index < functions_[function].targets.size() ? functions_[function].targets[operand.index] : Blocks();
  if (operand.kind == Operand::Kind::global && !program_.globals[operand.index].constant)
    return {.globals = {operand.index}};
  return {};
}

Blocks Effects::passed(uint32_t function, const Instruction& call, const Blocks& inside) const {
  Blocks blocks = inside;
  blocks.parameters = 0;
  for (uint32_t i = 0; i < kTrackedParameters && i + 1 < call.operands.size(); ++i) {
    if ((inside.parameters >> i & 1U) != 0) blocks.add(targets_of(function, call.operands[i + 1]));
  }
  return blocks;
}

Blocks Effects::result_of(uint32_t function, const Instruction& instruction) const {
  const std::vector<Operand>& operands = instruction.operands;
  switch (instruction.op) {
    case Op::local: return {.locals = {instruction.result}};
    case Op::allocate: return {.fresh = true};
    case Op::load: return {.unknown = instruction.bits == program_.pointer_bits};
    case Op::opaque:
    case Op::thread:
    case Op::member:
    case Op::heap_block: return {.unknown = true};
    case Op::copy:
    case Op::index:
    case Op::confine: return targets_of(function, operands[0]);
    case Op::call:
      if (operands[0].kind != Operand::Kind::function) return {.unknown = true};
      return passed(function, instruction, functions_[operands[0].index].returned);
    default: break;
  }
  Blocks blocks;
  if (is_arithmetic(instruction.op) && instruction.bits == program_.pointer_bits) {
    for (const Operand& operand : operands) blocks.add(targets_of(function, operand));
  }
  return blocks;
}

Effect Effects::of(uint32_t function, const Instruction& instruction) const {
  const auto at = [&](size_t index) { return targets_of(function, instruction.operands[index]); };
  switch (instruction.op) {
    case Op::load:
    case Op::probe:
    case Op::scan:
    case Op::member:
    case Op::heap_block: return {.reads = at(0), .may_fail = true};
    case Op::compare: {
      Effect effect{.reads = at(0), .may_fail = true};
      effect.reads.add(at(1));
      return effect;
    }
    case Op::store:
    case Op::fill:
    case Op::scramble:
    case Op::free:
    case Op::protect:
    case Op::resize: return {.writes = at(0), .may_fail = true};
    case Op::move:
    case Op::move_block: return {.reads = at(1), .writes = at(0), .may_fail = true};
    case Op::system:
      return {.writes = {.system = instruction.text.starts_with("file_") || instruction.text.ends_with("variable")}};
    case Op::unwind:
    case Op::exit:
    case Op::error: return {.may_end_run = true, .may_fail = instruction.op == Op::error};
    case Op::cut: return {.may_end_run = !program_.functions[function].is_library()};
    case Op::thread:
      if (sync_of(instruction) == Sync::slot || sync_of(instruction) == Sync::self) return {};
      [[fallthrough]];
    case Op::call: break;
    default:
      return {.may_fail = instruction.op == Op::within || instruction.op == Op::misuse || is_division(instruction.op)};
  }
  // Other threads may do anything meanwhile.
  if (instruction.op == Op::thread || instruction.operands[0].kind != Operand::Kind::function) {
    Blocks all{.unknown = true, .system = true};
    for (uint32_t global = 0; global < count(program_.globals); ++global)
      all.add(targets_of(function, {Operand::Kind::global, global}));
    return {all, all, true, true};
  }
  const Effect& inside = functions_[instruction.operands[0].index].effect;
  return {passed(function, instruction, inside.reads), passed(function, instruction, inside.writes), inside.may_end_run,
          inside.may_fail};
}

bool Effects::update(uint32_t function) {
  PerFunction& known = functions_[function];
  bool changed = false;
  for (const Instruction& instruction : program_.functions[function].code) {
    for (uint32_t i = 0; i < instruction.results; ++i)
      changed = known.targets[instruction.result + i].add(result_of(function, instruction)) || changed;
    for (size_t i = 0; instruction.op == Op::ret && i < instruction.operands.size(); ++i) {
      Blocks returned = targets_of(function, instruction.operands[i]);
      returned.locals.clear();
      changed = known.returned.add(returned) || changed;
    }
    const Effect effect = of(function, instruction);
    changed = known.effect.reads.add(outside(effect.reads)) || changed;
    changed = known.effect.writes.add(outside(effect.writes)) || changed;
    if (effect.may_end_run && !known.effect.may_end_run) changed = known.effect.may_end_run = true;
    if (effect.may_fail && !known.effect.may_fail) changed = known.effect.may_fail = true;
  }
  return changed;
}

void Effects::find_escapes(uint32_t function) {
  for (const Instruction& instruction : program_.functions[function].code) {
    if (instruction.op != Op::call && instruction.op != Op::store && instruction.op != Op::ret) continue;
    for (size_t i = instruction.op == Op::ret ? 0 : 1; i < instruction.operands.size(); ++i) {
      const Blocks blocks = targets_of(function, instruction.operands[i]);
      escaping_globals_.insert(blocks.globals.begin(), blocks.globals.end());
      functions_[function].escaping_locals.insert(blocks.locals.begin(), blocks.locals.end());
    }
  }
}

bool Effects::may_share(uint32_t function, const Blocks& a, const Blocks& b) const {
  const auto reaches = [&](const Blocks& vague, const Blocks& other) {
    const bool from_outside = other.unknown || other.parameters != 0 || intersect(other.globals, escaping_globals_);
    const bool own = other.fresh || intersect(other.locals, functions_[function].escaping_locals);
    return (vague.unknown && (from_outside || own)) || (vague.parameters != 0 && from_outside);
  };
  return reaches(a, b) || reaches(b, a) || intersect(a.globals, b.globals) || intersect(a.locals, b.locals) ||
         (a.fresh && b.fresh) || (a.system && b.system);
}

bool Effects::conflict(uint32_t function, const Effect& a, const Effect& b) const {
  // An operand that ends the run hides the faults of one that would have come after it.
  return (a.may_end_run && b.may_fail) || (b.may_end_run && a.may_fail) || may_share(function, a.writes, b.writes) ||
         may_share(function, a.writes, b.reads) || may_share(function, a.reads, b.writes);
}

}  // namespace cairn::program
