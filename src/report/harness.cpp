#include "report/harness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace cairn::report {

using program::Op;

namespace {

constexpr const char* kScanf = R"c(int cairn_scanf(const char *format, va_list targets) {
  int count = (int)cairn_input();
  for (int i = 0; i < count; i++) {
    do format = strchr(format, '%') + 2; while (format[-1] == '%');
    void *target = va_arg(targets, void *);
    if (format[-1] == 'c') *(char *)target = (char)cairn_input();
    else if (format[-1] == 'l' || format[-1] == 'z') *(long *)target = (long)cairn_input();
    else *(int *)target = (int)cairn_input();
  }
  return count;
}
)c";

constexpr const char* kFixedPart = R"c(
__attribute__((weak)) void __VERIFIER_assume(int condition) { if (!condition) _Exit(0); }
__attribute__((weak)) void __CPROVER_assume(int condition) { if (!condition) _Exit(0); }

static void cairn_error(void) {
  fputs("The error call is reached.\n", stderr);
  abort();
}
__attribute__((weak)) void reach_error(void) { cairn_error(); }
__attribute__((weak)) void __VERIFIER_error(void) { cairn_error(); }
__attribute__((weak)) void ___sl_error(const char *message) { (void)message; cairn_error(); }

const char *__asan_default_options(void) { return "detect_stack_use_after_return=1:handle_abort=1"; }
)c";

std::string c_number(int64_t value) { return value == INT64_MIN ? "INT64_MIN" : std::to_string(value); }

bool is_c_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

std::string definition_of(const std::string& name, unsigned bits) {
  if (name == "malloc")
    return "void *__real_malloc(size_t);\nvoid *__wrap_malloc(size_t n) { return cairn_input() ? __real_malloc(n) : "
           "NULL; }\n";
  if (name == "calloc")
    return "void *__real_calloc(size_t, size_t);\n"
           "void *__wrap_calloc(size_t m, size_t n) { return cairn_input() ? __real_calloc(m, n) : NULL; }\n";
  if (name == "realloc")
    return "void *__real_realloc(void *, size_t);\n"
           "void *__wrap_realloc(void *p, size_t n) { return (p && !n) || cairn_input() ? __real_realloc(p, n) : NULL; "
           "}\n";
  if (name.ends_with("scanf"))
    return fmt::format(
        "int __wrap_{}(const char *format, ...) {{\n  va_list targets;\n  va_start(targets, format);\n"
        "  int count = cairn_scanf(format, targets);\n  va_end(targets);\n  return count;\n}}\n",
        name);
  const std::string type = bits == 1 ? "_Bool" : fmt::format("int{}_t", bits);
  return fmt::format("{0} {1}{2}(void) {{ return ({0})cairn_input(); }}\n", type,
                     name.starts_with("__VERIFIER") ? "" : "__wrap_", name);
}

}  // namespace

std::string harness(const program::Program& program, const search::Failure& failure, const std::string& entry) {
  std::map<std::string, unsigned> sources;
  std::string stubs;
  for (const program::Function& function : program.functions) {
    for (const program::Instruction& instruction : function.code) {
      if (instruction.op == Op::input && &function != &program.functions[program.start] && is_c_name(instruction.text))
        sources.emplace(instruction.text, instruction.bits);
    }
  }
  for (const std::string& aid : program.debugging_aids) {
    if (is_c_name(aid)) stubs += fmt::format("__attribute__((weak)) void {}(void) {{}}\n", aid);
  }

  std::string values;
  std::string arguments;
  size_t size = 0;
  size_t cycle = 0;
  for (size_t i = 0; i < failure.inputs.size(); ++i) {
    const auto& [request, value] = failure.inputs[i];
    if (request.choice == program::Choice::garbage || request.choice == program::Choice::order ||
        request.callee != kNone)
      continue;
    if (request.place.function == program.start) {
      arguments += (arguments.empty() ? "" : ", ") + c_number(value);
      continue;
    }
    values += c_number(value) + (++size % 16 == 0 ? ",\n    " : ", ");
    if (i < failure.cycle) cycle = size;
  }
  const bool repeats = failure.violation == search::Violation::termination && !failure.forever && cycle < size;

  std::string flags = program.pointer_bits == 32 ? " -m32" : "";
  std::string definitions =
      std::ranges::any_of(sources, [](const auto& source) { return source.first.ends_with("scanf"); }) ? kScanf : "";
  for (const auto& [name, bits] : sources) {
    definitions += definition_of(name, bits);
    if (!name.starts_with("__VERIFIER")) flags += " -Wl,--wrap=" + name;
  }
  std::string notes;
  if (std::ranges::any_of(failure.inputs,
                          [](const machine::Input& input) { return input.request.choice == program::Choice::garbage; }))
    notes += "// The run also depends on uninitialised memory, which this file cannot set.\n";
  if (entry != "main" || !arguments.empty()) {
    notes += fmt::format("// The run starts in {}, with the integer arguments ({}).\n",
                         is_c_name(entry) ? entry : "the entry function", arguments);
  }
  if (entry != "main" && is_c_name(entry))
    definitions +=
        fmt::format("\nvoid {0}();\n__attribute__((weak)) int main(void) {{ {0}({1}); }}\n", entry, arguments);
  if (failure.violation == search::Violation::valid_memcleanup ||
      failure.violation == search::Violation::valid_memtrack)
    definitions += "\nconst char *__lsan_default_options(void) { return \"use_stacks=0:use_registers=0\"; }\n";

  return fmt::format(
      "// Replays a run that breaks {}. Build it with the program and the program's flags:\n//\n"
      "//   cc -g -fsanitize=address{} PROGRAM.c HARNESS.c\n{}"
      "#include <stdarg.h>\n#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\n"
      "// The last value stands for all further inputs.\nstatic const int64_t cairn_inputs[] = {{\n    {}{}}};\n\n"
      "int64_t cairn_input(void) {{\n  static size_t next;\n  if (next >= {}) next = {};\n  return "
      "cairn_inputs[next++];\n}}\n\n{}{}{}",
      name_of(failure.violation), flags, notes.empty() ? "" : "//\n" + notes, values, failure.forever.value_or(0), size,
      repeats ? cycle : size, definitions, kFixedPart, stubs);
}

}  // namespace cairn::report
