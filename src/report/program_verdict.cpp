#include "report/program_verdict.hpp"

#include <fmt/core.h>

#include "analysis/property.hpp"
#include "frontend/c_program.hpp"
#include "program/text.hpp"

namespace cairn::report {

using analysis::Failure;
using program::Op;
using program::Place;
using program::Position;

namespace {

class FailureReport {
 public:
  FailureReport(const program::Program& program, const Failure& failure, Report& report)
      : program_(program), failure_(failure), report_(report) {}

  void write() {
    report_.fields.string("violation", failure_.violation).string("message", failure_.problem);
    std::vector<Place> stack{failure_.place};
    stack.insert(stack.end(), failure_.callers.begin(), failure_.callers.end());
    std::erase_if(stack, [&](Place place) { return position_of(place).file == kNone; });
    if (stack.empty()) {
      report_.details += fmt::format("error: {} [{}]\n", failure_.problem, failure_.violation);
    } else {
      report_.fields.raw("location", located(stack[0]).text());
      report_.details += quoted(stack[0], "error", fmt::format("{} [{}]", failure_.problem, failure_.violation));
      callers(stack);
    }
    block();
    path();
    inputs();
  }

  void inputs() {
    std::vector<std::string> lines;
    std::vector<std::string> items;
    for (const auto& [request, value] : failure_.inputs) {
      if (instruction_at(program_, request.place).text == program::kInputChoice) continue;
      const std::string source =
          request.uninitialised ? "uninitialised memory" : instruction_at(program_, request.place).text;
      const bool allocation = source.ends_with("alloc");
      lines.push_back(fmt::format("{}: {} {}", to_text(program_, position_of(request.place)), source,
                                  !allocation  ? "= " + std::to_string(value)
                                  : value == 0 ? "fails"
                                               : "succeeds"));
      items.push_back(located(request.place).string("source", source).number("value", value).text());
    }
    report_.fields.raw("inputs", json_array(items));
    if (!lines.empty()) report_.details += "inputs:\n" + abridged(lines);
    if (failure_.forever) {
      report_.fields.number("further_inputs", *failure_.forever);
      report_.details += fmt::format("Every further input is {}.\n", *failure_.forever);
    } else if (failure_.violation == "termination" && failure_.cycle < failure_.inputs.size()) {
      report_.fields.number("repeat_from", static_cast<int64_t>(failure_.cycle));
      report_.details +=
          fmt::format("The run repeats with its last {}.\n", counted(failure_.inputs.size() - failure_.cycle, "input"));
    }
  }

 private:
  Position position_of(Place place) const {
    return place.function == kNone ? Position() : instruction_at(program_, place).position;
  }

  JsonObject located(Place place) const {
    const Position position = position_of(place);
    JsonObject object;
    if (position.file != kNone)
      object.string("file", program_.files[position.file])
          .number("line", position.line)
          .number("column", position.column);
    return object.string("function", program_.functions[place.function].name);
  }

  std::string quoted(Place place, std::string_view label, std::string message) const {
    const Position position = position_of(place);
    return render(frontend::with_excerpt({.message = std::move(message),
                                          .file = program_.files[position.file],
                                          .line = position.line,
                                          .column = position.column}),
                  label);
  }

  void callers(const std::vector<Place>& stack) {
    std::vector<std::string> lines;
    std::vector<std::string> items;
    for (size_t i = 1; i < stack.size(); ++i) {
      lines.push_back(fmt::format("{}, in {}", to_text(program_, position_of(stack[i])),
                                  program_.functions[stack[i].function].name));
      items.push_back(located(stack[i]).text());
    }
    report_.fields.raw("callers", json_array(items));
    if (!lines.empty()) report_.details += "called from:\n" + abridged(lines);
  }

  void block() {
    for (const auto& [key, place, message] : notes_on_block(program_, failure_)) {
      report_.fields.raw(key, located(place).text());
      report_.details += quoted(place, "note", message);
    }
  }

  void path() {
    std::vector<std::string> lines;
    std::vector<std::string> items;
    for (const analysis::Waypoint& point : failure_.path) {
      const program::Instruction& instruction = instruction_at(program_, point.place);
      const uint32_t line = position_of(point.next).line;
      if (instruction.position.file == kNone || (instruction.op == Op::branch && line == instruction.position.line))
        continue;
      std::string event = "on to line " + std::to_string(line);
      if (instruction.op == Op::call) event = "call of " + program_.functions[point.next.function].name;
      lines.push_back(to_text(program_, instruction.position) + ": " + event);
      items.push_back(located(point.place).string("event", event).text());
    }
    report_.fields.raw("path", json_array(items));
    if (!lines.empty()) report_.details += "path:\n" + abridged(lines);
  }

  const program::Program& program_;
  const Failure& failure_;
  Report& report_;
};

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

}  // namespace

std::vector<BlockNote> notes_on_block(const program::Program& program, const Failure& failure) {
  if (failure.created.function == kNone) return {};
  const program::Instruction& origin = instruction_at(program, failure.created);
  const bool local = origin.op == Op::local;
  const std::string name = origin.text.empty() ? "the local block" : "'" + origin.text + "'";
  std::vector<BlockNote> notes{
      {"allocated", failure.created, local ? name + " begins here" : "the block was allocated here"},
      {"freed", failure.ended, local ? "and its scope ended here" : "and freed here"}};
  std::erase_if(notes, [&](const BlockNote& note) {
    return note.place.function == kNone || instruction_at(program, note.place).position.file == kNone;
  });
  return notes;
}

std::string verdict_on(const analysis::Termination& loop) {
  const char* outcome = !loop.ends ? "is not known to end" : *loop.ends ? "ends" : "can run for ever";
  return fmt::format("the {} {} {}: {}", loop.recursion ? "recursion of" : "loop in", loop.function, outcome, loop.why);
}

std::string abridged(const std::vector<std::string>& lines) {
  constexpr size_t kMaxLines = 24;
  std::string text;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines.size() > kMaxLines && i == kMaxLines / 3) {
      text += fmt::format("... {} more; --json lists all\n", lines.size() - kMaxLines + 1);
      i += lines.size() - kMaxLines + 1;
    }
    text += lines[i] + "\n";
  }
  return indented(text);
}

void add_inputs(const program::Program& program, const Failure& failure, Report& report) {
  FailureReport(program, failure, report).inputs();
}

Report program_verdict(const program::Program& program, analysis::Property property, const analysis::Result& result) {
  Report report = result.holds ? verdict(*result.holds) : unknown(result.reason);
  report.fields.string("property", name_of(property));
  if (result.failure) FailureReport(program, *result.failure, report).write();
  if (property == analysis::Property::termination) add_loops(program, result.loops, report);
  if (property == analysis::Property::memsafety && result.holds == true && result.may_fail_assertion)
    report.details += "An assertion may fail, which is no breach of memory safety; ask with --property unreach-call.\n";
  return report;
}

}  // namespace cairn::report
