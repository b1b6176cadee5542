// A harness needs no flags of the linker: it defines the functions of the library that the run depends on, and passes
// the calls on that are to succeed.
#include "report/programs/harness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "program/text.hpp"
#include "report/programs/failure_report.hpp"
#include "report/programs/schedule_report.hpp"
#include "support/text.hpp"

namespace cairn::report {

using program::Choice;
using program::Op;
using search::Violation;

namespace {

constexpr const char* kRuntime =
#include "harness_runtime.c.inc"
    ;

constexpr int64_t kMostArguments = 100000;
/// As in models/library.h.
constexpr int64_t kLastErrorNumber = 133;
constexpr int64_t kNoMemory = 12;

/// The functions of the library that give the values of a run, each of which is a `NEXT`.
const std::map<std::string_view, std::string_view> kSuppliers = {
    {"rand", "int rand(void) { return NEXT; }"},
    {"random", "long random(void) { return NEXT; }"},
    {"lrand48", "long lrand48(void) { return NEXT; }"},
    {"drand48", "double drand48(void) { return NEXT / (double)(1LL << 48); }"},
    {"rand_r", "int rand_r(unsigned *seed) { *seed = *seed * 1103515245U + 12345U; return NEXT; }"},
    {"time", "time_t time(time_t *to) { const time_t now = NEXT; if (to) *to = now; return now; }"},
    {"clock", "clock_t clock(void) { return NEXT; }"},
    {"clock_gettime",
     "int clock_gettime(clockid_t clock, struct timespec *to) { (void)clock; to->tv_sec = NEXT; to->tv_nsec = NEXT; "
     "return 0; }"},
    {"timespec_get",
     "int timespec_get(struct timespec *to, int base) { to->tv_sec = NEXT; to->tv_nsec = NEXT; return base; }"},
    {"gettimeofday", "int gettimeofday(long *to, void *zone) { (void)zone; to[0] = NEXT; to[1] = NEXT; return 0; }"},
    {"isatty", "int isatty(int descriptor) { (void)descriptor; return NEXT; }"},
    {"system", "int system(const char *command) { return command ? NEXT << 8 : 1; }"},
    {"getpid", "pid_t getpid(void) { return NEXT; }"},
};

const std::map<std::string_view, std::string_view> kPrinters = {
    {"printf", "(const char *format, ...), (format, list)"},
    {"fprintf", "(FILE *to, const char *format, ...), (to, format, list)"},
    {"dprintf", "(int to, const char *format, ...), (to, format, list)"},
    {"asprintf", "(char **to, const char *format, ...), (to, format, list)"},
    {"wprintf", "(const wchar_t *format, ...), (format, list)"},
    {"fwprintf", "(FILE *to, const wchar_t *format, ...), (to, format, list)"},
};

/// For the functions that take names of files, how many of their first arguments are such.
const std::map<std::string_view, int> kNamesOfFiles = {
    {"fopen", 1},  {"fopen64", 1}, {"freopen", 1}, {"open", 1},   {"open64", 1},   {"creat", 1},
    {"remove", 1}, {"unlink", 1},  {"access", 1},  {"rename", 2}, {"__open_2", 1}, {"__open64_2", 1},
    {"stat", 1},   {"stat64", 1},  {"lstat", 1},   {"lstat64", 1}};

std::string_view result_of_failure(std::string_view name) {
  constexpr std::array kNull = {"malloc",  "calloc", "realloc", "reallocarray", "aligned_alloc", "memalign",
                                "valloc",  "strdup", "strndup", "wcsdup",       "fopen",         "fopen64",
                                "freopen", "fdopen", "tmpfile", "tmpfile64",    "fwrite",        "fwrite_unlocked"};
  if (name == "posix_memalign") return "ENOMEM";
  if (name == "pthread_create") return "EAGAIN";
  if (name == "thrd_create") return "2";
  if (name.starts_with("ferror")) return "1";
  return std::ranges::count(kNull, name) > 0 ? "0" : "-1";
}

std::string c_number(int64_t value) { return value == INT64_MIN ? "INT64_MIN" : std::to_string(value); }

bool is_c_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

std::string with_length(const std::string& bytes) { return fmt::format("{}, {}", quoted_bytes(bytes), bytes.size()); }

/// The call that the value of an input goes into as an argument, if only arithmetic comes between; or kNone.
uint32_t consumer_of(const program::Program& program, program::Place input) {
  const std::vector<program::Instruction>& code = program.functions[input.function].code;
  uint32_t reg = code[input.pc].result;
  for (uint32_t pc = input.pc + 1; !ends_block(code[pc].op); ++pc) {
    const auto reads = [&](const program::Operand& operand) { return operand.is_register() && operand.index == reg; };
    if (std::ranges::none_of(code[pc].operands, reads)) continue;
    if (code[pc].op == Op::call) return pc;
    if (code[pc].op > Op::index || !program.functions[input.function].registers[code[pc].result].name.empty()) break;
    reg = code[pc].result;
  }
  return kNone;
}

class Harness {
 public:
  Harness(const program::Program& program, const search::Failure& failure) : program_(program), failure_(failure) {
    find_functions();
    for (size_t i = 0; i < failure.inputs.size(); ++i) take_input(i);
  }

  std::string text(const std::string& entry) {
    std::string definitions;
    for (auto& [name, queue] : queues_) definitions += supplier(name, queue);
    std::map<std::string, std::string> lists;
    for (const auto& [name, failures] : replaced_) lists[name] = list_of(failures);
    if (!failure_.schedule.empty()) {
      forced_ = forced_schedule(program_, failure_, lists);
      definitions += forced_.definitions;
      notes_.merge(forced_.limits);
    }
    for (const auto& [name, list] : lists) definitions += replacement(name, list);
    for (const std::string& aid : program_.debugging_aids) {
      if (is_c_name(aid)) definitions += fmt::format("__attribute__((weak)) void {}(void) {{}}\n", aid);
    }
    definitions += start();
    if (entry != "main" && is_c_name(entry))
      definitions += fmt::format("\nvoid {0}();\n__attribute__((weak)) int main(void) {{ {0}({1}); }}\n", entry,
                                 join(entry_arguments_, ", "));
    if (is_leak(failure_.violation))
      definitions += "\nconst char *__lsan_default_options(void) { return \"use_stacks=0:use_registers=0\"; }\n";
    std::string headers = "#undef _FORTIFY_SOURCE\n#undef _GNU_SOURCE\n#define _GNU_SOURCE\n";
    for (const char* name : {"dlfcn", "errno", "fcntl", "stdarg", "stdint", "stdio", "stdlib", "string", "sys/syscall",
                             "time", "unistd", "wchar"})
      headers += fmt::format("#include <{}.h>\n", name);
    return comment(entry) + forced_.prelude + headers + "\n" + kRuntime + "\n// ---- The run\n\n" + definitions +
           (forced_.prelude.empty() ? "" : "#endif\n");
  }

 private:
  struct Queue {
    unsigned bits = 0;  ///< of a function that is not the library's
    std::vector<const machine::Input*> inputs;
    size_t before_cycle = 0;
  };
  struct FailedCall {
    uint64_t number;
    int64_t error;
  };

  void find_functions() {
    for (const program::Function& function : program_.functions) {
      if (function.is_library()) {
        if (kNamesOfFiles.contains(function.name)) replaced_[function.name];
        // No command is run, not even after the fault.
        if (function.name == "system") queues_[function.name];
        // What _FORTIFY_SOURCE calls in its place must not get to a real file either.
        if (function.name.starts_with("open") && kNamesOfFiles.contains(function.name))
          replaced_["__" + function.name + "_2"];
        continue;
      }
      for (const program::Instruction& instruction : function.code) {
        if (instruction.op == Op::input && instruction.text.starts_with("__VERIFIER") && is_c_name(instruction.text))
          queues_[instruction.text].bits = instruction.bits;
      }
    }
  }

  void take_input(size_t position) {
    const machine::Input& input = failure_.inputs[position];
    const machine::Request& request = input.request;
    const std::string name = source_of(program_, request);
    if (request.choice == Choice::allocation || request.choice == Choice::success) {
      if (input.value == 0) replaced_[name].push_back({request.call, kNoMemory});
    } else if (request.choice == Choice::variant && request.highest - request.lowest == kLastErrorNumber - 1 &&
               replaced_.contains(name) && !replaced_[name].empty() && replaced_[name].back().number == request.call) {
      replaced_[name].back().error = (input.value - 1) % kLastErrorNumber + 1;
    } else if (request.choice == Choice::value && request.place.function == program_.start) {
      entry_arguments_.push_back(c_number(input.value));
      if (name == "argc") argument_count_ = input.value;
    } else if (request.choice == Choice::value && (queues_.contains(name) || kSuppliers.contains(name))) {
      Queue& queue = queues_[name];
      queue.inputs.push_back(&input);
      if (position < failure_.cycle) queue.before_cycle = queue.inputs.size();
    } else if (request.choice == Choice::order && input.value != 0) {
      notes_.insert(fmt::format("The run needs the operands at {} to be evaluated in another order than Clang's.",
                                to_text(program_, instruction_at(program_, request.site).position)));
    } else if (request.choice == Choice::variant && input.value != request.usual() && request.highest != INT32_MAX &&
               !name.ends_with("scanf") && !name.ends_with("getenv") && name != "setenv") {
      notes_.insert(fmt::format("The run depends on a choice that is left to '{}', which this file cannot set.", name));
    }
  }

  /// GCC for x86 evaluates the arguments of a call from the last to the first.
  std::vector<const machine::Input*> in_order_of_gcc(std::vector<const machine::Input*> inputs) const {
    for (auto first = inputs.begin(); first != inputs.end();) {
      const program::Place place = (*first)->request.site;
      const uint32_t call = consumer_of(program_, place);
      auto end = first + 1;
      while (call != kNone && end != inputs.end() && (*end)->request.site.function == place.function &&
             (*end)->request.site.pc > end[-1]->request.site.pc && consumer_of(program_, (*end)->request.site) == call)
        ++end;
      std::reverse(first, end);
      first = end;
    }
    return inputs;
  }

  std::string supplier(const std::string& name, const Queue& queue) const {
    const bool repeats = failure_.violation == Violation::termination && !failure_.forever &&
                         failure_.waiting.empty() && queue.before_cycle < queue.inputs.size();
    const auto listed = [&](const std::vector<const machine::Input*>& inputs) {
      std::string values = "    ";
      for (size_t i = 0; i < inputs.size(); ++i)
        values += c_number(inputs[i]->value) + (i % 16 == 15 ? ",\n    " : ", ");
      return values + (repeats ? "" : c_number(failure_.forever.value_or(0))) + "\n";
    };
    std::string values = listed(queue.inputs);
    if (const std::string others = listed(in_order_of_gcc(queue.inputs)); others != values)
      values = fmt::format("#if defined(__clang__) || !(defined(__x86_64__) || defined(__i386__))\n{}#else\n{}#endif\n",
                           values, others);
    const std::string type = name.ends_with("_float")    ? "float"
                             : name.ends_with("_double") ? "double"
                             : queue.bits == 1           ? "_Bool"
                                                         : fmt::format("int{}_t", queue.bits);
    const std::string definition =
        queue.bits == 0
            ? std::string(kSuppliers.at(name))
            : fmt::format("{0} {1}(void) {{ return (union {{ int64_t bits; {0} value; }}){{NEXT}}.value; }}", type,
                          name);
    return fmt::format(
        "static const int64_t {0}_values[] = {{\n{1}}};\n"
        "static struct cairn_values {0}_queue = {{{0}_values, COUNT({0}_values), {2}, 0}};\n"
        "#define NEXT cairn_next(&{0}_queue)\nUNCHECKED {3}\n#undef NEXT\n\n",
        name, values, repeats ? queue.before_cycle : queue.inputs.size(), definition);
  }

  static std::string list_of(const std::vector<FailedCall>& failures) {
    std::string list;
    for (const auto& [number, error] : failures) list += fmt::format("{{{}, {}}}, ", number, error);
    return list + "{0, 0}";
  }

  static std::string replacement(const std::string& name, const std::string& list) {
    if (kPrinters.contains(name)) return fmt::format("REPLACE_PRINTING({}, {}, {})\n", name, kPrinters.at(name), list);
    const int names = kNamesOfFiles.contains(name) ? kNamesOfFiles.at(name) : 0;
    return fmt::format("REPLACE({}, {}, {}, {}, {})\n", name, result_of_failure(name), names > 0 ? "OWN_FILE(a)" : "a",
                       names > 1 ? "OWN_FILE(b)" : "b", list);
  }

  std::string start() {
    const machine::Surroundings& found = failure_.surroundings;
    std::string body;
    if (argument_count_ > kMostArguments) {
      notes_.insert(fmt::format("The run needs {} arguments, which no system passes.", argument_count_));
    } else if (argument_count_ > 0) {
      std::vector<std::string> arguments = found.arguments;
      arguments.resize(argument_count_);
      for (std::string& argument : arguments) argument = quoted_bytes(argument);
      body +=
          fmt::format("  static const char *const wanted[] = {{{}, NULL}};\n  cairn_give_arguments(argv, wanted);\n",
                      join(arguments, ", "));
    }
    if (found.has_no_other_variables) body += "  clearenv();\n";
    for (const auto& [name, value] : found.variables) {
      body += value ? fmt::format("  setenv({}, {}, 1);\n", quoted_bytes(name), quoted_bytes(*value))
                    : fmt::format("  unsetenv({});\n", quoted_bytes(name));
    }
    if (found.has_no_other_variables) body += "  static char *none[1];\n  if (!environ) environ = none;\n";
    for (const auto& [name, content] : found.files)
      body += fmt::format("  cairn_give_file({}, {});\n", quoted_bytes(name), with_length(content));
    return fmt::format(
        "\n__attribute__((constructor(101))) static void cairn_start(int argc, char **argv) {{\n"
        "  (void)argc, (void)argv;\n{}  cairn_give_input({});\n  cairn_ready = 1;\n  errno = 0;\n}}\n",
        body, with_length(found.standard_input));
  }

  std::string comment(const std::string& entry) {
    const Violation violation = failure_.violation;
    if (failure_.dependence.on_garbage)
      notes_.insert("The run also depends on uninitialised memory, which this file cannot set.");
    if (failure_.layout != machine::Layout::spaced)
      notes_.insert("The run also depends on where blocks lie, which this file cannot set.");
    if (violation == Violation::valid_call || failure_.problem.find("member array") != std::string::npos)
      notes_.insert("The sanitizers do not notice every fault of this kind.");
    if (entry != "main")
      notes_.insert(fmt::format("The run starts in {}, with the integer arguments ({}).",
                                is_c_name(entry) ? entry : "the entry function", join(entry_arguments_, ", ")));
    std::string flags = violation == Violation::valid_init          ? "-fsanitize=memory"
                        : violation == Violation::no_data_race      ? "-fsanitize=thread"
                        : violation == Violation::no_overflow       ? "-fsanitize=undefined"
                        : failure_.problem.starts_with("the index") ? "-fsanitize=address,bounds"
                                                                    : "-fsanitize=address";
    flags += " -fno-builtin";
    if (program_.has_threads()) flags += " -pthread";
    flags += forced_.flags;
    if (!failure_.overflows.empty()) flags += " -fwrapv";
    if (program_.pointer_bits == 32) flags += " -m32";
    if (violation == Violation::valid_init) notes_.insert("Only Clang has that sanitizer.");
    std::string text = fmt::format(
        "// Replays a run that breaks {}. Build it with the program and the program's flags, and start it:\n//\n"
        "//   cc -g {} PROGRAM.c HARNESS.c\n//\n",
        name_of(violation), flags);
    for (std::string note : notes_) {
      std::ranges::replace_if(note, [](unsigned char c) { return c < ' '; }, ' ');
      text += "// " + note + "\n";
    }
    return text;
  }

  const program::Program& program_;
  const search::Failure& failure_;
  std::map<std::string, Queue> queues_;
  std::map<std::string, std::vector<FailedCall>> replaced_;
  std::vector<std::string> entry_arguments_;
  int64_t argument_count_ = 0;
  std::set<std::string> notes_;
  ForcedSchedule forced_;
};

}  // namespace

std::string harness(const program::Program& program, const search::Failure& failure, const std::string& entry) {
  return Harness(program, failure).text(entry);
}

}  // namespace cairn::report
