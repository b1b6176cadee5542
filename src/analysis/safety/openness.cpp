#include "analysis/safety/openness.hpp"

#include <set>

namespace cairn::analysis {

using program::Op;

namespace {

bool is_missing_call(const std::string& text) {
  return text.ends_with("which the program does not define,") || text.find("does not define, is") != std::string::npos;
}

void add_unsupported(const machine::Executable& executable, Openness& open) {
  const program::Program& program = executable.program;
  std::set<std::string> named;
  for (uint32_t number = 0; number < count(program.functions); ++number) {
    const program::Function& function = program.functions[number];
    if (function.is_library() || !executable.flow.called(number)) continue;
    for (const program::Instruction& instruction : function.code) {
      if (instruction.op != Op::unsupported || !is_missing_call(instruction.text) ||
          !named.insert(instruction.text).second)
        continue;
      const std::string what = instruction.text + " is not supported";
      if (std::ranges::count(open.doubts, what, &Openness::Doubt::what) == 0)
        open.doubts.push_back({instruction.position, what});
    }
  }
}

void add_unreached(const search::Trials& trials, Openness& open) {
  const program::Program& program = trials.executable.program;
  const std::vector<bool> reached = trials.reached();
  std::map<std::pair<uint32_t, uint32_t>, bool> lines;
  for (uint32_t number = 0; number < count(program.functions); ++number) {
    for (uint32_t pc = 0; pc < count(program.functions[number].code); ++pc) {
      const program::Instruction& instruction = program.functions[number].code[pc];
      if (instruction.position.file != kNone && acts(instruction.op) && instruction.op != Op::ret)
        lines[{instruction.position.file, instruction.position.line}] |=
            reached[trials.executable.number_of({number, pc})];
    }
  }
  for (const auto& [line, was_reached] : lines) {
    if (!was_reached) open.unreached_lines[line.first].push_back(line.second);
  }
}

}  // namespace

void explain_openness(const search::Search& search, Openness& open) {
  const search::Trials& trials = search.trials();
  add_unsupported(trials.executable, open);
  add_unreached(trials, open);
  if (trials.misbehaves() && trials.executable.program.garbage_collected) {
    open.advice = "Mend that place, and ask again; --property memsafety shows the run.";
  } else if (trials.misbehaves()) {
    open.advice =
        trials.property == Property::memsafety
            ? "Mend that place, and ask again."
            : "Mend that place, and ask again; --property memsafety shows the run, if it is a fault of memory.";
  } else if (std::ranges::any_of(open.doubts, is_missing_call, &Openness::Doubt::what)) {
    open.advice = "Add the files that define those functions, or a small C model of each.";
  } else {
    open.advice = "A driver with smaller bounds may be provable; see the manual's page on 'unknown'.";
  }
}

}  // namespace cairn::analysis
