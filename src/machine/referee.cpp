#include "machine/referee.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "machine/threads/referee_threads.hpp"
#include "program/arithmetic.hpp"
#include "program/routines.hpp"

namespace cairn::machine {

using program::Instruction;
using program::Op;
using program::Operand;
using program::Role;

namespace {

using Datum = Testimony::Datum;
using Cell = Testimony::Cell;
using Object = Testimony::Object;
using Activation = Testimony::Activation;

class Referee {
 public:
  Referee(const program::Program& program, const program::Flow& flow, Testimony testimony)
      : program_(program),
        flow_(flow),
        testimony_(std::move(testimony)),
        objects_(std::move(testimony_.start.objects)),
        stack_(std::move(testimony_.start.stack)),
        hidden_(std::move(testimony_.start.hidden)),
        made_(testimony_.start.made) {
    if (!stack_.empty()) return;
    for (size_t i = 0; i < program.functions.size(); ++i) make(Object::Kind::constant, 0);
    for (const program::Global& global : program.globals) {
      make(global.constant ? Object::Kind::constant : Object::Kind::variable, global.size);
      objects_.back().record = global.record;
      objects_.back().zeros = global.size;
    }
    for (uint32_t global = 0; global < count(program.globals); ++global) {
      for (const program::Initializer& item : program.globals[global].content)
        put({count(program.functions) + global, item.offset}, item.bits / 8, constant(item.value));
    }
    enter(program.start, {});
  }

  bool confirms(uint64_t steps, program::Place last, Finding claim, Budget& budget) {
    for (; steps > 1; --steps) {
      budget.tick();
      if (step() != Finding::nothing || ended_) return false;
    }
    if (stack_.back().place != last) return false;
    final_ = true;
    const Finding found = step();
    if (claim == Finding::anything) return true;
    if (claim == Finding::race) return races_;
    if (claim == Finding::uninitialised_use) return steered_by_unset_;
    if (claim == Finding::lost_block) return has_lost_object();
    const auto remains = [](const Object& object) { return object.alive && object.kind == Object::Kind::heap; };
    return claim == Finding::remaining_block ? ended_ && std::ranges::any_of(objects_, remains) : found == claim;
  }

 private:
  struct Spot {
    uint32_t object;
    uint64_t offset;
  };

  uint64_t address_in(const Datum& datum) const { return program::as_unsigned(datum.bits, program_.pointer_bits); }
  Datum pointer_to(uint32_t object, int64_t offset = 0) const {
    return {program::wrapped(objects_[object].address + offset, program_.pointer_bits), object};
  }
  Datum make(Object::Kind kind, uint64_t size) {
    objects_.push_back({kind, testimony_.addresses.at(made_ - testimony_.start.made), size, made_});
    ++made_;
    return pointer_to(count(objects_) - 1);
  }
  Datum constant(const Operand& operand) const {
    if (operand.kind == Operand::Kind::integer) return {operand.number};
    return pointer_to(operand.index + (operand.kind == Operand::Kind::global ? count(program_.functions) : 0),
                      operand.number);
  }
  Datum get(const Operand& operand) {
    if (!operand.is_register()) return constant(operand);
    std::optional<Datum>& held = stack_.back().registers[operand.index];
    if (!held) held = Datum{testimony_.registers.at(registers_taken_++), kNone, true};
    return *held;
  }
  Datum steering(const Datum& datum) {
    steered_by_unset_ = steered_by_unset_ || (final_ && datum.unset);
    return datum;
  }
  Datum answer() { return {testimony_.answers.at(answers_taken_++)}; }

  bool holds(uint32_t object, uint64_t address, uint64_t length) const {
    const Object& known = objects_[object];
    return known.alive && address - known.address <= known.size && length <= known.size - (address - known.address);
  }
  /// Before the last step, a pointer that has been through a plain number may have lost track of its object.
  Spot find(const Datum& pointer, uint64_t offset, uint64_t length, bool writing, Finding fault = Finding::bad_access) {
    const uint64_t address =
        program::as_unsigned(static_cast<int64_t>(address_in(steering(pointer)) + offset), program_.pointer_bits);
    uint32_t object = pointer.origin != kNone && holds(pointer.origin, address, length) ? pointer.origin : kNone;
    for (uint32_t other = count(objects_); object == kNone && (pointer.origin == kNone || !final_) && other-- > 0;) {
      if (holds(other, address, length)) object = other;
    }
    if (object == kNone ||
        (writing && (objects_[object].kind == Object::Kind::constant || objects_[object].is_protected)))
      throw fault;
    if (program_.has_threads() && length > 0) watch(object, address - objects_[object].address, length, writing);
    return {object, address - objects_[object].address};
  }
  void watch(uint32_t object, uint64_t offset, uint64_t length, bool writing) {
    races_ = (threads_.access(object, offset, length, writing) && final_) || races_;
  }
  Cell cell(Spot spot) const {
    const Object& object = objects_[spot.object];
    if (spot.offset < object.cells.size() && object.cells[spot.offset].written) return object.cells[spot.offset];
    if (spot.offset < object.zeros) return {.written = true};
    const auto garbage = testimony_.garbage.find({object.born, spot.offset});
    return {kNone, garbage != testimony_.garbage.end() ? garbage->second : uint8_t{0}, true};
  }
  void set(Spot spot, Cell content) {
    std::vector<Cell>& cells = objects_[spot.object].cells;
    cells.resize(std::max<uint64_t>(cells.size(), spot.offset + 1));
    cells[spot.offset] = content;
    cells[spot.offset].written = true;
    if (!homes_.empty()) homes_.erase({spot.object, spot.offset});
  }
  Datum take(Spot spot, unsigned size) const {
    Datum datum;
    uint64_t bits = 0;
    for (unsigned i = 0; i < size; ++i) {
      const Cell byte = cell({spot.object, spot.offset + i});
      bits |= uint64_t{byte.value} << (8 * i);
      datum = {0, i == 0 || byte.origin == datum.origin ? byte.origin : kNone, datum.unset || byte.unset};
    }
    datum.bits = program::wrapped(bits, 8 * size);
    return datum;
  }
  void put(Spot spot, unsigned size, const Datum& datum) {
    for (unsigned i = 0; i < size; ++i)
      set({spot.object, spot.offset + i}, {datum.origin, static_cast<uint8_t>(datum.bits >> (8 * i)), datum.unset});
  }
  void require_room(const Datum& pointer, uint64_t length) const {
    const uint64_t start = address_in(pointer);
    if (pointer.member_end >= start && pointer.member_end != 0 && length > pointer.member_end - start)
      throw Finding::bad_access;
  }
  uint32_t allocated(const Datum& pointer, Role role) {
    const Spot spot = find(pointer, 0, 0, false, Finding::bad_free);
    const Object::Kind kind = objects_[spot.object].kind;
    const bool own = kind == Object::Kind::heap && !program_.is_library_record(objects_[spot.object].record);
    if (spot.offset != 0 || (role == Role::closing ? kind < Object::Kind::heap : !own)) throw Finding::bad_free;
    return spot.object;
  }
  void end(uint32_t object) {
    if (program_.has_threads()) {
      if (threads_.end_locks_in(object) && objects_[object].kind == Object::Kind::heap &&
          program_.semantics.rules == program::Rules::c)
        throw Finding::bad_call;
      watch(object, 0, objects_[object].size, true);
    }
    objects_[object].alive = false;
    objects_[object].cells = std::vector<Cell>();
  }

  void enter(uint32_t function, const std::vector<Datum>& arguments) {
    const program::Function& callee = program_.functions[function];
    Activation activation{{function, 0}, {arguments.begin(), arguments.begin() + callee.parameters}};
    activation.registers.resize(callee.registers.size());
    activation.registers.insert(activation.registers.end(), arguments.begin() + callee.parameters, arguments.end());
    stack_.push_back(std::move(activation));
  }
  void leave() {
    for (const uint32_t local : stack_.back().locals) end(local);
    stack_.pop_back();
  }
  void finish(const std::vector<std::optional<Datum>>& results) {
    const Instruction& instruction = instruction_at(program_, stack_.back().place);
    for (uint32_t i = 0; i < instruction.results; ++i)
      stack_.back().registers[instruction.result + i] = i < results.size() ? results[i] : std::nullopt;
    ++stack_.back().place.pc;
  }

  Finding step() {
    if (const auto turn = testimony_.turns.find(++steps_); turn != testimony_.turns.end()) {
      if (turn->second == kNone) return threads_.is_deadlocked() ? Finding::deadlock : Finding::anything;
      threads_.switch_to(turn->second);
      return Finding::nothing;
    }
    if (threads_.has_ended()) throw RefereeThreads::Impossible();
    const Instruction& instruction = instruction_at(program_, stack_.back().place);
    try {
      std::vector<Datum> operands;
      for (size_t i = 0; !ends_run(instruction.op) && i < instruction.operands.size(); ++i)
        operands.push_back(get(instruction.operands[i]));
      if (instruction.op >= Op::call) {
        steer(instruction, operands);
      } else if (instruction.op == Op::compute) {
        finish(routine(instruction, operands));
      } else if (instruction.op == Op::thread) {
        synchronise(sync_of(instruction), operands);
      } else if (instruction.op == Op::undefine) {
        finish({});
      } else {
        finish({instruction.op < Op::load ? calculate(instruction, operands) : touch(instruction, operands)});
      }
    } catch (const Finding finding) {
      return finding;
    } catch (const RefereeThreads::Misuse&) {
      return Finding::bad_call;
    }
    return Finding::nothing;
  }

  /// With a second operand it settles, and without one it verifies.
  void use_home(const std::vector<Datum>& operands) {
    const bool settles = operands.size() > 1;
    const Spot spot = find(operands[0], 0, 0, settles);
    if (settles && operands[1].bits != 0) put(spot, program_.pointer_bits / 8, operands[1]);
    if (homes_.emplace(spot.object, spot.offset).second && !settles) throw Finding::bad_call;
    finish({});
  }
  void keep_off_locks(uint64_t address, uint64_t length) const {
    if (threads_.is_in_use([&](const Datum& lock) { return address_in(lock) - address < length; }))
      throw Finding::bad_call;
  }

  void synchronise(program::Sync sync, const std::vector<Datum>& operands) {
    if (sync == program::Sync::slot) return finish({pointer_to(stack_[0].locals.at(operands[0].bits))});
    if (sync != program::Sync::end && !operands.empty()) steering(operands[0]);
    if (sync == program::Sync::settle || sync == program::Sync::verify) return use_home(operands);
    finish({threads_.perform(sync, operands, [&] { return answer().bits; })});
    if (!threads_.has_ended()) return;
    for (const uint32_t local : std::exchange(stack_[0].locals, {})) end(local);
    std::ranges::fill(stack_[0].registers, std::nullopt);
  }

  void steer(const Instruction& instruction, const std::vector<Datum>& operands) {
    switch (instruction.op) {
      case Op::call: {
        const auto functions = std::span(objects_).first(program_.functions.size());
        const uint64_t address = address_in(steering(operands[0]));
        const auto callee = operands[0].origin < functions.size()
                                ? functions.begin() + operands[0].origin
                                : std::ranges::find(functions, address, &Object::address);
        if (callee == functions.end() || callee->address != address) throw Finding::bad_access;
        return enter(callee - functions.begin(), {operands.begin() + 1, operands.end()});
      }
      case Op::ret: {
        leave();
        const uint32_t record = instruction_at(program_, stack_.back().place).record;
        if (!operands.empty() && operands[0].origin != kNone && objects_[operands[0].origin].record == kNone)
          objects_[operands[0].origin].record = record;
        return finish({operands.begin(), operands.end()});
      }
      case Op::unwind: {
        const auto owns = [&](const Activation& one) { return std::ranges::count(one.locals, operands[0].origin) > 0; };
        if (std::ranges::none_of(stack_, owns)) throw Finding::bad_call;
        while (!owns(stack_.back())) leave();
        const std::vector<Instruction>& code = program_.functions[stack_.back().place.function].code;
        uint32_t& pc = stack_.back().place.pc = 0;
        while (pc < code.size() && (code[pc].op != Op::landing || code[pc].offset != operands[1].bits)) ++pc;
        if (pc == code.size()) throw Finding::bad_call;
        return finish({operands[2]});
      }
      case Op::jump: stack_.back().place.pc = instruction.target; return;
      case Op::branch:
        stack_.back().place.pc = instruction.role != Role::proving && steering(operands[0]).bits != 0
                                     ? instruction.target
                                     : instruction.otherwise;
        return;
      case Op::misuse: throw Finding::bad_call;
      case Op::error: ended_ = true; throw Finding::error_call;
      default: ended_ = true;
    }
  }

  std::vector<std::optional<Datum>> routine(const Instruction& instruction, const std::vector<Datum>& operands) const {
    std::array<int64_t, program::kMostRoutineOperands> bits{};
    std::ranges::transform(operands, bits.begin(), &Datum::bits);
    const program::Computed computed = run_routine(instruction, bits);
    if (final_ && computed.status == program::Computed::Status::overflowed) throw Finding::overflow;
    const bool unset = std::ranges::any_of(operands, &Datum::unset);
    return {Datum{computed.parts[0], kNone, unset}, Datum{computed.parts[1], kNone, unset}};
  }

  Datum calculate(const Instruction& instruction, const std::vector<Datum>& operands) {
    const Op op = instruction.op;
    Datum a = operands.empty() ? Datum() : operands[0];
    const Datum b = operands.size() < 2 ? Datum() : operands[1];
    const bool unset = a.unset || b.unset;
    switch (op) {
      case Op::copy: return instruction.role == Role::revealing ? Datum{a.bits} : a;
      case Op::truncate:
      case Op::zero_extend: return {converted(instruction, a.bits), kNone, unset};
      case Op::index: {
        const uint32_t origin = a.origin != kNone ? a.origin : b.origin;
        const auto start = static_cast<int64_t>(a.origin != kNone ? objects_[origin].address : 0);
        const int64_t offset = program::wrapped(static_cast<uint64_t>(a.bits) - start, program_.pointer_bits);
        const uint64_t moved =
            a.origin != kNone ? program::indexed(offset, steering(b).bits, instruction.offset, program_.pointer_bits)
                              : offset + static_cast<uint64_t>(steering(b).bits) * instruction.offset;
        return {program::wrapped(start + moved, program_.pointer_bits), origin, unset, a.member_end};
      }
      case Op::confine: a.member_end = b.bits == 0 ? 0 : address_in(a) + b.bits; return a;
      case Op::room: return {a.member_end > address_in(a) ? static_cast<int64_t>(a.member_end - address_in(a)) : 0};
      case Op::within:
        if (instruction.role != Role::boolean && (steering(a).bits < 0 || a.bits >= steering(b).bits))
          throw Finding::bad_access;
        return {};
      case Op::disjoint: return {};
      case Op::input: return answer();
      case Op::require: return steering(a);
      case Op::opaque:
        if (a.origin != kNone) hidden_.insert(a.origin);
        return {};
      default: break;
    }
    if (is_comparison(op)) {
      // Blocks that are too large for the machine have no addresses of their own.
      const bool apart = a.origin != kNone && b.origin != kNone && a.origin != b.origin && op <= Op::unequal &&
                         holds(a.origin, address_in(a), 1) && holds(b.origin, address_in(b), 1);
      return {(apart ? op == Op::unequal : program::compare(op, a.bits, b.bits)) ? 1 : 0, kNone, unset};
    }
    if (final_ && instruction.is_signed && program::overflows(op, instruction.bits, a.bits, b.bits))
      throw Finding::overflow;
    const bool displaces = op <= Op::subtract || op >= Op::bit_and;
    const uint32_t origin =
        !displaces || (a.origin == kNone) == (b.origin == kNone) ? kNone : std::min(a.origin, b.origin);
    if (origin != kNone) steering(a.origin == kNone ? a : b);
    const int64_t bits = program::calculate(op, instruction.bits, a.bits, b.bits).value_or(0);
    // What is left of an address that was masked or taken from a number may be no address at all.
    const bool near =
        origin != kNone && (op < Op::bit_and ? op == Op::add || a.origin != kNone : !program::is_near_null(bits));
    return {bits, near ? origin : kNone, unset, a.member_end | b.member_end};
  }

  Datum touch(const Instruction& instruction, const std::vector<Datum>& operands) {
    const auto size = [&](size_t index) { return address_in(steering(operands[index])); };
    switch (instruction.op) {
      case Op::load:
        return take(find(operands[0], instruction.offset, instruction.bits / 8, false), instruction.bits / 8);
      case Op::store:
        put(find(operands[0], instruction.offset, instruction.bits / 8, true), instruction.bits / 8, operands[1]);
        if (program_.has_threads() && !program_.functions[stack_.back().place.function].is_library())
          keep_off_locks(address_in(operands[0]) + instruction.offset, instruction.bits / 8);
        break;
      case Op::local:
      case Op::allocate: {
        const bool given = instruction.record != kNone && instruction.record == program_.environment_record;
        const Datum made = make(instruction.op == Op::local ? Object::Kind::variable
                                : given                     ? Object::Kind::library
                                                            : Object::Kind::heap,
                                size(0));
        objects_.back().record = instruction.record;
        objects_.back().dynamic = instruction.role == Role::dynamic;
        if (instruction.op == Op::local) stack_.back().locals.push_back(made.origin);
        return made;
      }
      case Op::release:
        std::erase_if(stack_.back().locals, [&](uint32_t local) {
          const bool later = instruction.role == Role::onwards && local > operands[0].origin && objects_[local].dynamic;
          if (local == operands[0].origin || later) end(local);
          return !objects_[local].alive;
        });
        break;
      case Op::free:
        if (steering(operands[0]).bits != 0) end(allocated(operands[0], instruction.role));
        break;
      case Op::protect: objects_[allocated(operands[0], Role::closing)].is_protected = true; break;
      case Op::size: return {static_cast<int64_t>(objects_[allocated(operands[0], Role::closing)].size)};
      case Op::resize: {
        Object& object = objects_[allocated(operands[0], Role::none)];
        const Datum kept = answer();
        if (kept.bits != 0) object.size = size(1);
        object.cells.resize(std::min<uint64_t>(object.cells.size(), object.size));
        object.zeros = std::min(object.zeros, object.size);
        return kept;
      }
      case Op::move_block: {
        const Object& source = objects_[allocated(operands[1], Role::none)];
        Object& target = objects_[operands[0].origin];
        target.cells = source.cells;
        target.cells.resize(std::min<uint64_t>(target.cells.size(), target.size));
        target.zeros = std::min(source.zeros, target.size);
        // Garbage that was read before is still there.
        const auto old = static_cast<uint32_t>(&source - objects_.data());
        for (auto byte = testimony_.garbage.lower_bound({source.born, 0});
             byte != testimony_.garbage.lower_bound({source.born, target.size}); ++byte)
          set({operands[0].origin, byte->first.second}, cell({old, byte->first.second}));
        break;
      }
      case Op::fill:
      case Op::move:
        if (size(2) > 0) transfer(instruction, operands[0], operands[1], size(2));
        break;
      case Op::probe:
        if (instruction.role != Role::literal && size(1) > 0) probe(instruction.role, operands[0], size(1));
        break;
      case Op::scan: return scan(instruction, operands[0], size(1), steering(operands[2]).bits);
      case Op::compare: return size(2) > 0 ? compare(instruction.role, operands[0], operands[1], size(2)) : Datum();
      case Op::system:
        for (const Datum& operand : operands) steering(operand);
        return answer();
      case Op::member:
      case Op::heap_block: return inspect(instruction, operands[0].origin);
      case Op::result_is_used: {
        const auto own = std::find_if(stack_.rbegin(), stack_.rend(), [&](const Activation& one) {
          return !program_.functions[one.place.function].is_library();
        });
        return {instruction_at(program_, own->place).results > 0 ? 1 : 0};
      }
      default: break;
    }
    return {};
  }

  void transfer(const Instruction& instruction, const Datum& to, const Datum& from, uint64_t elements) {
    const uint64_t unit = instruction.op == Op::fill ? instruction.bits / 8 : 1;
    const uint64_t length = std::min(elements, UINT64_MAX / unit) * unit;
    const Spot source = instruction.op == Op::move ? find(from, 0, length, false) : Spot();
    const Spot target = find(to, 0, length, true);
    keep_off_locks(address_in(to), length);
    Object& object = objects_[target.object];
    if (instruction.op == Op::fill && from.bits == 0 && length == object.size) {
      object.cells.clear();
      object.zeros = length;
      homes_.erase(homes_.lower_bound({target.object, 0}), homes_.lower_bound({target.object, length}));
      return;
    }
    if (instruction.role == Role::apart && source.object == target.object && source.offset != target.offset &&
        source.offset < target.offset + length && target.offset < source.offset + length)
      throw Finding::bad_call;
    std::vector<Cell> content(length);
    for (uint64_t i = 0; i < length; ++i) {
      content[i] = instruction.op == Op::move
                       ? cell({source.object, source.offset + i})
                       : Cell{kNone, static_cast<uint8_t>(from.bits >> (8 * (i % unit))), from.unset};
    }
    for (uint64_t i = 0; i < length; ++i) set({target.object, target.offset + i}, content[i]);
  }

  void probe(Role role, const Datum& pointer, uint64_t length) {
    const Spot spot = find(pointer, 0, length, role == Role::writing || role == Role::text || role == Role::as_written);
    if (role == Role::text) require_room(pointer, length);
    for (uint64_t i = 0; final_ && role == Role::output && i < length; ++i)
      steering(take({spot.object, spot.offset + i}, 1));
  }

  int64_t character(Role role, const Datum& text, uint64_t index, unsigned size) {
    const Spot spot = find(text, index * size, size, false);
    if (role == Role::text) require_room(text, (index + 1) * size);
    return steering(take(spot, size)).bits;
  }

  Datum scan(const Instruction& instruction, const Datum& text, uint64_t limit, int64_t wanted) {
    uint64_t passed = 0;
    while (passed < limit && character(instruction.role, text, passed, instruction.bits / 8) !=
                                 program::wrapped(wanted, instruction.bits))
      ++passed;
    return {static_cast<int64_t>(passed)};
  }

  Datum compare(Role role, const Datum& first, const Datum& second, uint64_t length) {
    for (const Datum& text : {first, second}) find(text, 0, role == Role::text ? 1 : length, false);
    for (uint64_t i = 0; i < length; ++i) {
      const auto x = static_cast<uint8_t>(character(role, first, i, 1));
      const auto y = static_cast<uint8_t>(character(role, second, i, 1));
      if (x != y || (x == 0 && role == Role::text)) return {x - y};
    }
    return {};
  }

  Datum inspect(const Instruction& instruction, uint32_t origin) const {
    if (origin == kNone || !objects_[origin].alive || objects_[origin].size == 0) return {};
    const Object& object = objects_[origin];
    if (instruction.op == Op::heap_block) {
      const bool fits = instruction.record != kNone ? instruction.record == object.record
                                                    : !program_.is_library_record(object.record);
      return fits && object.kind >= Object::Kind::heap ? pointer_to(origin) : Datum();
    }
    const auto* field =
        object.record != kNone ? program_.records[object.record].pointer_field(instruction.offset) : nullptr;
    return field != nullptr && field->offset + field->size <= object.size
               ? take({origin, field->offset}, program_.pointer_bits / 8)
               : Datum();
  }

  void add_held(const std::vector<Activation>& stack, std::set<uint32_t>& held) const {
    for (const Activation& activation : stack) {
      const program::Function& function = program_.functions[activation.place.function];
      const Instruction& site = function.code[activation.place.pc];
      const bool waits = &activation != &stack.back();
      for (uint32_t reg = 0; reg < count(activation.registers); ++reg) {
        const bool awaited = reg < function.registers.size() && !(waits && reg - site.result < site.results) &&
                             flow_.live({activation.place.function, activation.place.pc + (waits ? 1 : 0)}, reg);
        if (activation.registers[reg] &&
            (reg >= function.registers.size() || awaited || !function.registers[reg].name.empty()))
          held.insert(activation.registers[reg]->origin);
      }
    }
  }

  bool has_lost_object() const {
    std::set<uint32_t> held = hidden_;
    add_held(stack_, held);
    for (const std::vector<Activation>* stack : threads_.stacks()) add_held(*stack, held);
    for (const uint32_t object : threads_.objects_in_results()) held.insert(object);
    for (uint32_t object = 0; object < count(objects_); ++object) {
      if (objects_[object].kind != Object::Kind::heap) held.insert(object);
    }
    held.erase(kNone);
    for (std::vector<uint32_t> pending(held.begin(), held.end()); !pending.empty();) {
      const uint32_t object = pending.back();
      pending.pop_back();
      for (const Cell& byte : objects_[object].cells) {
        if (byte.origin != kNone && held.insert(byte.origin).second) pending.push_back(byte.origin);
      }
    }
    for (uint32_t object = 0; object < count(objects_); ++object) {
      if (objects_[object].alive && !held.contains(object)) return true;
    }
    return false;
  }

  const program::Program& program_;
  const program::Flow& flow_;
  Testimony testimony_;
  std::vector<Object> objects_;
  std::vector<Activation> stack_;
  std::set<uint32_t> hidden_;
  std::set<std::pair<uint32_t, uint64_t>> homes_;  ///< of locks and their kin, by object and offset
  uint64_t made_;
  RefereeThreads threads_{program_, stack_, [this](const Operand& operand) { return constant(operand); }};
  uint64_t steps_ = 0;
  bool races_ = false;
  size_t answers_taken_ = 0;
  size_t registers_taken_ = 0;
  bool final_ = false;
  bool ended_ = false;
  bool steered_by_unset_ = false;
};

}  // namespace

bool referee_confirms(const program::Program& program, const program::Flow& flow, Testimony testimony, uint64_t steps,
                      program::Place last, Finding claim, Budget& budget) {
  try {
    return Referee(program, flow, std::move(testimony)).confirms(steps, last, claim, budget);
  } catch (const std::out_of_range&) {
    return false;  // The run asks for more than the testimony has.
  } catch (const RefereeThreads::Impossible&) {
    return false;
  }
}

}  // namespace cairn::machine
