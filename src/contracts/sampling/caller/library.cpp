#include "contracts/sampling/caller/library.hpp"

#include <algorithm>

#include "contracts/sampling/caller/idle_parameters.hpp"
#include "program/arithmetic.hpp"
#include "program/writer.hpp"

namespace cairn::contracts {

namespace {

using program::Op;
using program::Operand;

uint32_t add_type(Library& library, Type type) {
  library.interface.types.push_back(std::move(type));
  return count(library.interface.types) - 1;
}

void find_cells(Library& library) {
  const uint32_t known = count(library.interface.types);
  const auto is_struct = [&](uint32_t type) {
    return library.type(type).kind == Type::Kind::record && library.type(type).size > 0;
  };
  const bool has_headers = std::ranges::any_of(library.interface.types, &Type::is_flexible);
  std::map<std::string, uint32_t> made;
  library.cells.assign(known, kNone);
  for (uint32_t number = 0; number < known; ++number) {
    const Type pointer = library.type(number);
    if (pointer.kind != Type::Kind::pointer) continue;
    const Type target = library.type(pointer.target);
    const auto returns_it = [&](const Signature& one) { return library.type(one.result).alias == pointer.alias; };
    if (is_struct(pointer.target)) {
      library.cells[number] = pointer.target;
    } else if (target.kind == Type::Kind::pointer && is_struct(target.target)) {
      const std::string name = library.type(target.target).name + "_ptr";
      if (!made.contains(name))
        made[name] = add_type(library, {.kind = Type::Kind::record,
                                        .name = name,
                                        .size = target.size,
                                        .members = {{"target", 0, pointer.target}}});
      library.holders[library.cells[number] = made[name]] = target.target;
    } else if (has_headers && library.is_character(pointer.target) && !pointer.alias.empty() &&
               std::ranges::any_of(library.interface.signatures, returns_it)) {
      if (!made.contains(pointer.alias))
        made[pointer.alias] =
            add_type(library, {.kind = Type::Kind::record, .name = pointer.alias, .is_flexible = true});
      library.cells[number] = made[pointer.alias];
    }
  }
  if (!has_headers) return;
  // A header of one byte is read as `text[-1]`, so no struct for it need be left in the debug information.
  const uint32_t byte = add_type(library, {.kind = Type::Kind::integer, .size = 1, .integer = {8, true}});
  add_type(library, {.kind = Type::Kind::record,
                     .name = "header_byte",
                     .size = 1,
                     .is_flexible = true,
                     .members = {{"value", 0, byte}}});
}

void find_globals(Library& library) {
  for (uint32_t number = 0; number < count(library.program.globals); ++number) {
    const program::Global& global = library.program.globals[number];
    uint32_t type = library.interface.globals[number];
    if (global.constant || global.external || type == 0) continue;
    if (library.type(type).kind != Type::Kind::record)
      type = add_type(library, {.kind = Type::Kind::record,
                                .name = global.name + "_variable",
                                .size = global.size,
                                .members = {{"value", 0, type}}});
    library.globals.push_back({number, type});
    library.addresses.push_back({Operand::Kind::global, number});
  }
}

void add_callbacks(Library& library) {
  library.first_callback = count(library.program.functions);
  std::map<std::pair<uint32_t, unsigned>, uint32_t> made;
  for (uint32_t number = 0; number < count(library.interface.types); ++number) {
    const Type& type = library.type(number);
    if (type.kind != Type::Kind::function) continue;
    const auto is_word = [&](const Type::Member& parameter) {
      return library.type(parameter.type).kind == Type::Kind::pointer ||
             library.type(parameter.type).kind == Type::Kind::integer;
    };
    const auto parameters = static_cast<uint32_t>(
        std::min<ptrdiff_t>(std::ranges::find_if_not(type.members, is_word) - type.members.begin(), 2));
    const Type& result = library.type(type.target);
    const unsigned bits = result.kind == Type::Kind::integer ? result.integer.bits : 8 * std::min(result.size, 8U);
    const auto [known, added] = made.try_emplace({parameters, bits}, count(library.program.functions));
    library.callbacks[number] = known->second;
    if (!added) continue;
    program::Writer out("<callback>");
    out.function.author = program::Author::library;
    out.function.parameters = parameters;
    for (uint32_t i = 0; i < parameters; ++i) out.add_register(64);
    std::vector<Operand> results;
    if (bits > 0) results.push_back(out.input(bits, program::lowest(bits), program::highest(bits), "a callback"));
    out.emit(Op::ret, results);
    for (unsigned twin = 0; twin < 2; ++twin) {
      library.addresses.push_back({Operand::Kind::function, count(library.program.functions)});
      library.program.functions.push_back(out.function);
    }
  }
}

std::vector<Operand> emit_call(program::Writer& out, const Signature& signature, std::vector<Operand> operands) {
  operands.insert(operands.begin(), {Operand::Kind::function, signature.function});
  std::vector<Operand> results;
  results.reserve(signature.results.size());
  for (const program::Register& part : signature.results) results.push_back(out.add_register(part.bits, part.pointer));
  program::Instruction& call = out.emit(Op::call, std::move(operands));
  call.result = results.empty() ? kNone : results[0].index;
  call.results = count(results);
  return results;
}

void add_stubs(Library& library) {
  for (const Signature& signature : library.interface.signatures) {
    const program::Function& callee = library.function(signature);
    program::Writer out("<start>");
    out.position = callee.position;
    std::vector<Operand> operands;
    operands.reserve(callee.parameters);
    for (uint32_t i = 0; i < callee.parameters; ++i)
      operands.push_back(out.add_register(callee.registers[i].bits, callee.registers[i].pointer));
    out.function.parameters = callee.parameters;
    out.emit(Op::exit, emit_call(out, signature, operands));
    library.stubs.push_back(count(library.program.functions));
    library.program.functions.push_back(std::move(out.function));
  }
}

class CallerWriter {
 public:
  explicit CallerWriter(Library& library) : library_(library), word_(library.program.pointer_bits) {}

  void write() {
    out_.function = library_.program.functions[library_.program.start];
    out_.function.code.back() = {.op = Op::jump, .target = out_.next_pc()};
    library_.idle = out_.next_pc();
    const int64_t codes =
        Command{.kind = Command::Kind::call, .signature = count(library_.interface.signatures)}.code();
    dispatch(out_.heap_choice(32, 0, codes - 1), 0, codes);
    library_.program.functions[library_.program.start] = std::move(out_.function);
  }

 private:
  void dispatch(Operand code, int64_t first, int64_t end) {
    if (first + 1 == end) return carry_out(first);
    const int64_t middle = (first + end) / 2;
    out_.when(out_.compute(Op::less, {code, Operand::integer(middle)}, 32), [&] { dispatch(code, first, middle); });
    dispatch(code, middle, end);
  }

  Operand number(uint8_t bits) { return out_.heap_choice(bits, program::lowest(bits), program::highest(bits)); }

  Operand at(Operand base, Operand index, int64_t scale) {
    const Operand address = out_.compute(Op::index, {base, index}, word_);
    out_.function.code.back().offset = scale;
    return address;
  }

  Operand slot() { return at({Operand::Kind::global, library_.slots}, number(word_), library_.word()); }
  Operand held() { return out_.compute(Op::load, {slot()}, word_); }

  Operand place() {
    const Operand base = held();
    return at(base, number(word_), 1);
  }

  void carry_out(int64_t code) {
    const auto kind = static_cast<Command::Kind>(std::min<int64_t>(code, Command{Command::Kind::call}.code()));
    if (kind == Command::Kind::finish) {
      out_.emit(Op::exit);
      return;
    }
    const Operand first = kind == Command::Kind::fill || kind == Command::Kind::store ? place() : slot();
    const auto keep = [&](Operand value) { out_.emit(Op::store, {first, value}, word_); };
    switch (kind) {
      case Command::Kind::number: keep(number(word_)); break;
      case Command::Kind::allocate: keep(out_.compute(Op::allocate, {number(word_)}, word_)); break;
      case Command::Kind::fill: {
        const Operand byte = number(8);
        out_.emit(Op::fill, {first, byte, number(word_)}, 8);
        break;
      }
      case Command::Kind::store: keep(held()); break;
      case Command::Kind::load: keep(out_.compute(Op::load, {place()}, word_)); break;
      case Command::Kind::address: {
        const Operand chosen = number(32);
        for (uint32_t i = 0; i < count(library_.addresses); ++i)
          out_.when(out_.compute(Op::equal, {chosen, Operand::integer(i)}, 32), [&] { keep(library_.addresses[i]); });
        break;
      }
      default: call(library_.interface.signatures[code - Command{kind}.code()], first);
    }
    out_.emit(Op::jump).target = library_.idle;
  }

  void call(const Signature& signature, Operand results) {
    const program::Function& callee = library_.function(signature);
    std::vector<Operand> operands;
    operands.reserve(callee.parameters);
    for (uint32_t i = 0; i < callee.parameters; ++i)
      operands.push_back(callee.registers[i].pointer ? held() : number(callee.registers[i].bits));
    int64_t offset = 0;
    for (const Operand result : emit_call(out_, signature, operands)) {
      // A handle may be an address in an integer.
      if (out_.function.registers[result.index].bits == word_)
        out_.emit(Op::store, {results, result}, word_).offset = std::exchange(offset, offset + library_.word());
    }
  }

  Library& library_;
  uint8_t word_;
  program::Writer out_;
};

}  // namespace

bool mentions(std::string name, std::initializer_list<std::string_view> words) {
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return std::ranges::any_of(words, [&](std::string_view word) { return name.find(word) != std::string::npos; });
}

Library::Library(program::Module module) : program(std::move(module.program)), interface(std::move(module.interface)) {
  clear_idle_arguments(program);
  find_cells(*this);
  find_globals(*this);
  add_callbacks(*this);
  add_stubs(*this);
  slots = count(program.globals);
  program.globals.push_back({.name = "<caller>", .size = kSlots * word(), .alignment = word(), .library = true});
  CallerWriter(*this).write();
}

// Only the names tell a test for equality from a comparison. A wrong guess costs some samples, and no verdict.
uint32_t Library::callback_for(uint32_t pointer, const std::string& name) const {
  const bool is_equality = mentions(name + " " + type(pointer).alias, {"eq", "match"});
  return callbacks.at(type(pointer).target) + (is_equality ? 1 : 0);
}

int64_t Library::address_number(Operand::Kind kind, uint32_t index) const {
  return std::ranges::find_if(addresses, [&](const Operand& one) { return one.kind == kind && one.index == index; }) -
         addresses.begin();
}

}  // namespace cairn::contracts
