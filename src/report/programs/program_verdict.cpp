#include "report/programs/program_verdict.hpp"

#include <fmt/core.h>

#include "program/text.hpp"
#include "report/programs/failure_report.hpp"
#include "support/text.hpp"

namespace cairn::report {

using search::Property;

namespace {

void add_loops(const program::Program& program, const std::vector<analysis::Termination>& loops, Report& report) {
  std::vector<std::string> items;
  for (const analysis::Termination& loop : loops) {
    const char* kind = loop.recursion ? "recursion" : "loop";
    const char* outcome = !loop.ends ? "unknown" : *loop.ends ? "true" : "false";
    JsonObject item;
    std::string place = "the library";
    if (loop.position.file != kNone) {
      item.string("file", program.files[loop.position.file]).number("line", loop.position.line);
      place = to_text(program, loop.position);
    }
    items.push_back(item.string("function", loop.function)
                        .string("kind", kind)
                        .string("verdict", outcome)
                        .string("reason", loop.why)
                        .text());
    report.details += place + ": " + verdict_on(loop) + "\n";
  }
  report.fields.raw("loops", json_array(items));
}

std::string_view claim_of(const program::Program& program, Property property) {
  switch (property) {
    case Property::memsafety:
      if (program.garbage_collected)
        return "follows a null reference, passes the bounds of an array, fails a cast or divides by 0";
      if (program.has_threads() && program.semantics.rules == program::Rules::c)
        return "makes a bad access, frees wrongly, loses a block, misuses the library or has a data race";
      return program.semantics.rules == program::Rules::c
                 ? "makes a bad access, frees wrongly, loses a block or misuses the library"
                 : "makes a bad access, frees wrongly or loses a block";
    case Property::no_data_race: return "has a data race";
    case Property::memcleanup: return "ends with a block allocated";
    case Property::unreach_call:
      return program.semantics.error_function.empty() ? "fails an assertion or makes an error call"
                                                      : "makes the error call";
    case Property::termination: return program.has_threads() ? "deadlocks or goes on for ever" : "goes on for ever";
    case Property::initialised: return "depends on uninitialised memory";
    default: return "overflows in signed arithmetic";
  }
}

void add_guards(const std::vector<analysis::Guard>& guards, Report& report) {
  std::vector<std::string> items;
  for (const auto& [lock, is_in_each, fields] : guards) {
    items.push_back(JsonObject()
                        .string("lock", lock)
                        .boolean("in_each_block", is_in_each)
                        .raw("guards", json_strings(fields))
                        .text());
    report.details += fmt::format("{} {} guards {}{}.\n", is_in_each ? "Each lock" : "The lock", lock,
                                  join(fields, ", "), is_in_each ? " of its own block" : "");
  }
  if (!items.empty()) report.fields.raw("locks", json_array(items));
}

/// `3, 5-9`
std::string ranges_of(const std::vector<uint32_t>& lines) {
  constexpr size_t kMostRanges = 12;
  std::vector<std::string> ranges;
  for (size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    while (last + 1 < lines.size() && lines[last + 1] == lines[last] + 1) ++last;
    ranges.push_back(first == last ? std::to_string(lines[first]) : fmt::format("{}-{}", lines[first], lines[last]));
  }
  if (ranges.size() <= kMostRanges) return join(ranges, ", ");
  ranges.resize(kMostRanges);
  return join(ranges, ", ") + " and more";
}

void add_what_is_known(const program::Program& program, const analysis::Openness& open, Report& report) {
  std::vector<std::string> lines;
  std::vector<std::string> items;
  for (const auto& [position, what] : open.doubts) {
    lines.push_back(to_text(program, position) + ": " + what);
    JsonObject item;
    if (position.file != kNone) item.string("file", program.files[position.file]).number("line", position.line);
    items.push_back(item.string("message", what).text());
  }
  report.fields.raw("open", json_array(items));
  if (lines.size() > 1) report.details += "All that is open:\n" + abridged(lines);
  if (open.inputs_covered > 0) {
    report.fields.number("inputs_covered", static_cast<int64_t>(open.inputs_covered));
    report.details +=
        fmt::format("No run has a fault before it has read more than {}.\n", counted(open.inputs_covered, "input"));
  }
  items.clear();
  for (const auto& [file, unreached] : open.unreached_lines) {
    std::vector<std::string> numbers;
    for (const uint32_t line : unreached) numbers.push_back(std::to_string(line));
    items.push_back(JsonObject().string("file", program.files[file]).raw("lines", json_array(numbers)).text());
    report.details += fmt::format("No run that was tried reached {} {} of {}.\n",
                                  unreached.size() == 1 ? "line" : "lines", ranges_of(unreached), program.files[file]);
  }
  report.fields.raw("unreached", json_array(items));
  if (open.advice.empty()) return;
  report.fields.string("advice", open.advice);
  report.details += open.advice + "\n";
}

}  // namespace

std::string verdict_on(const analysis::Termination& loop) {
  const char* outcome = !loop.ends ? "is not known to end" : *loop.ends ? "ends" : "can run for ever";
  return fmt::format("the {} {} {}: {}", loop.recursion ? "recursion of" : "loop in", loop.function, outcome, loop.why);
}

void add_terms(const program::Program& program, std::string_view claim, const analysis::Result& result,
               Report& report) {
  const program::Semantics& semantics = program.semantics;
  const std::string entry = program.entry != kNone ? program.functions[program.entry].name : "";
  report.fields.string("entry", entry);
  std::string terms;
  if (!program.garbage_collected) {
    report.fields.string("rules", name_of(semantics.rules)).boolean("malloc_may_fail", semantics.allocation_may_fail);
    const bool is_c = semantics.rules == program::Rules::c;
    terms = is_c ? ", under C's rules" : ", under SV-COMP's rules";
    if (semantics.allocation_may_fail != is_c)
      terms += is_c ? ", if no allocation fails" : ", even if allocations fail";
  }
  if (result.holds != true) return;
  const std::string proved = fmt::format("No run from {} {}{}.", entry, claim, terms);
  report.fields.string("proved", proved)
      .boolean("assertion_may_fail", result.may_fail_assertion)
      .boolean("vacuous", result.is_vacuous);
  report.details += proved + "\n";
  if (result.may_fail_assertion)
    report.details +=
        "An assertion may fail, which ends the run and is no breach of this; ask with --property unreach-call.\n";
  if (result.is_vacuous)
    report.details += "No run that passes the program's assumptions comes to an end, so this may say nothing.\n";
}

Report program_verdict(const program::Program& program, Property property, const analysis::Result& result) {
  Report report = result.holds ? verdict(*result.holds) : unknown(result.reason);
  report.fields.string("property", name_of(property));
  if (result.failure) add_failures(program, *result.failure, result.other_failures, report);
  add_terms(program, claim_of(program, property), result, report);
  add_guards(result.guards, report);
  if (property == Property::termination) add_loops(program, result.loops, report);
  if (!result.holds) add_what_is_known(program, result.open, report);
  return report;
}

}  // namespace cairn::report
