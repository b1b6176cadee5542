#include "report/modules/calls.hpp"

#include <fmt/format.h>

#include <bit>
#include <set>

#include "program/arithmetic.hpp"
#include "report/programs/failure_report.hpp"
#include "report/programs/harness.hpp"
#include "support/text.hpp"

namespace cairn::report {

namespace {

using contracts::Command;
using program::Type;

class CallWriter {
 public:
  CallWriter(const contracts::Library& library, const std::vector<Command>& calls) : library_(library) {
    for (auto command = calls.begin(); command != calls.end(); ++command) {
      if (command->kind == Command::Kind::allocate) {
        command = allocate(command, calls.end());
      } else {
        write(*command);
      }
    }
  }

  std::vector<std::string> statements;
  std::set<std::string> declarations;
  std::map<int64_t, std::string> variables;

 private:
  using Position = std::vector<Command>::const_iterator;

  std::string variable(int64_t slot) {
    if (const auto known = constants_.find(slot); known != constants_.end()) return known->second;
    return variables.try_emplace(slot, fmt::format("v{}", variables.size() + 1)).first->second;
  }

  /// With the commands that fill the block. Returns the last of them.
  Position allocate(Position first, Position end) {
    std::string bytes;
    auto last = first;
    for (; last + 1 != end && last[1].kind == Command::Kind::fill && last[1].operands[0] == first->operands[0]; ++last)
      bytes.append(last[1].operands[3], static_cast<char>(last[1].operands[2]));
    const std::string name = variable(first->operands[0]);
    const int64_t size = first->operands[1];
    if (bytes.empty()) {
      statements.push_back(fmt::format("{} = new_block({});", name, size));
    } else {
      bytes.erase(bytes.find_last_not_of('\0') + 1);
      statements.push_back(fmt::format("{} = new_bytes({}, {});", name, size, quoted_bytes(bytes)));
    }
    return last;
  }

  std::string c_type(uint32_t number) const {
    const Type& type = library_.type(number);
    if (type.kind == Type::Kind::integer)
      return type.integer.bits == 1 ? "_Bool "
                                    : fmt::format("{}int{}_t ", type.integer.is_unsigned ? "u" : "", 8 * type.size);
    if (type.kind == Type::Kind::other) return type.size == 4 ? "float " : "double ";
    return type.kind == Type::Kind::pointer ? "void *" : "void ";
  }

  std::string literal(int64_t bits, const Type& type) const {
    if (type.kind == Type::Kind::other)
      return fmt::format(
          "{}", type.size == 4 ? std::bit_cast<float>(static_cast<int32_t>(bits)) : std::bit_cast<double>(bits));
    if (type.integer.is_unsigned && bits < 0) return fmt::format("{}u", program::as_unsigned(bits, 8 * type.size));
    return bits == INT64_MIN ? "INT64_MIN" : std::to_string(bits);
  }

  void call(const Command& command) {
    const program::Signature& signature = library_.interface.signatures[command.signature];
    const program::Function& function = library_.function(signature);
    std::vector<std::string> types;
    std::vector<std::string> arguments;
    for (size_t i = 0; i < signature.parameters.size(); ++i) {
      const int64_t given = command.operands[i + 1];
      types.push_back(c_type(signature.parameters[i].type));
      arguments.push_back(function.registers[i].pointer ? variable(given)
                                                        : literal(given, library_.type(signature.parameters[i].type)));
    }
    declarations.insert(
        fmt::format("{}{}({});", c_type(signature.result), function.name, types.empty() ? "void" : join(types, ", ")));
    const bool keeps = library_.type(signature.result).kind == Type::Kind::pointer;
    statements.push_back(fmt::format("{}{}({});", keeps ? variable(command.operands[0]) + " = " : "", function.name,
                                     join(arguments, ", ")));
  }

  void address(const Command& command) {
    const program::Operand& target = library_.addresses[command.operands[1]];
    if (target.kind == program::Operand::Kind::global) {
      const std::string& name = library_.program.globals[target.index].name;
      declarations.insert(fmt::format("extern char {}[];", name));
      constants_[command.operands[0]] = name;
      return;
    }
    const bool returns = !library_.program.functions[target.index].code.back().operands.empty();
    constants_[command.operands[0]] = returns ? "callback" : "idle_callback";
  }

  void write(const Command& command) {
    const std::vector<int64_t>& operands = command.operands;
    switch (command.kind) {
      case Command::Kind::call: call(command); break;
      case Command::Kind::address: address(command); break;
      case Command::Kind::number:
        if (variables.contains(operands[0])) statements.push_back(variable(operands[0]) + " = NULL;");
        break;
      case Command::Kind::store:
        statements.push_back(
            fmt::format("AT({}, {}) = {};", variable(operands[0]), operands[1], variable(operands[2])));
        break;
      case Command::Kind::load: {
        const std::string from = variable(operands[1]);
        statements.push_back(fmt::format("{} = AT({}, {});", variable(operands[0]), from, operands[2]));
        break;
      }
      default: break;
    }
  }

  const contracts::Library& library_;
  std::map<int64_t, std::string> constants_{{0, "NULL"}};
};

}  // namespace

std::vector<std::string> statements_of(const contracts::Library& library, const std::vector<Command>& calls) {
  return CallWriter(library, calls).statements;
}

std::string module_harness(const contracts::Library& library, const std::vector<Command>& calls,
                           const search::Failure& failure) {
  const CallWriter writer(library, calls);
  search::Failure own = failure;
  std::string answers;
  std::erase_if(own.inputs, [&](const machine::Input& input) {
    const bool is_callback =
        input.request.place.function >= library.first_callback && input.request.choice == program::Choice::value;
    if (is_callback) answers += fmt::format("{}, ", input.value);
    return is_callback || input.request.choice == program::Choice::heap;
  });
  std::string text = harness(library.program, own, "main");
  text += fmt::format(R"(
// ---- The caller

#include <malloc.h>

// The pointer at this offset of a struct.
#define AT(pointer, offset) (*(void **)((char *)(pointer) + (offset)))
// The caller's own blocks do not count among the calls of malloc.
#define new_block(size) memalign(16, size)
#define new_bytes(size, text) memcpy(memset(new_block(size), 0, size), text, sizeof text - 1)

static const intptr_t callback_results[] = {{{}0}};
static size_t callbacks_made;
intptr_t callback(void) {{ return callback_results[callbacks_made < COUNT(callback_results) - 1 ? callbacks_made++ : callbacks_made]; }}
void idle_callback(void) {{}}

)",
                      answers);
  for (const std::string& declaration : writer.declarations) text += declaration + "\n";
  for (const auto& [slot, name] : writer.variables) text += "void *" + name + ";\n";
  return text + "\nint main(void) {\n" + indented(join(writer.statements, "\n") + "\n") + "}\n";
}

}  // namespace cairn::report
