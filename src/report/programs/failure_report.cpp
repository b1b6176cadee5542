#include "report/programs/failure_report.hpp"

#include <fmt/format.h>

#include <set>

#include "frontend/c_program.hpp"
#include "program/text.hpp"
#include "report/programs/schedule_report.hpp"

namespace cairn::report {

using program::Choice;
using program::Place;
using program::Position;
using search::Failure;

namespace {

constexpr size_t kLongestTextShown = 400;
constexpr size_t kLongestLineShown = 100;

std::string shown_bytes(std::string_view bytes) {
  if (bytes.size() <= kLongestTextShown) return quoted_bytes(bytes);
  return fmt::format("{}... ({} bytes)", quoted_bytes(bytes.substr(0, kLongestTextShown)), bytes.size());
}

class FailureReport {
 public:
  FailureReport(const program::Program& program, const Failure& failure) : program_(program), failure_(failure) {}

  void write(bool in_full) {
    const std::string_view violation = name_of(failure_.violation);
    fields.string("violation", violation).string("message", failure_.problem);
    failed_allocation();
    std::vector<Place> stack{failure_.place};
    stack.insert(stack.end(), failure_.callers.begin(), failure_.callers.end());
    std::erase_if(stack, [&](Place place) { return position_of(place).file == kNone; });
    if (stack.empty()) {
      text += fmt::format("error: {} [{}]\n", failure_.problem, violation);
    } else {
      fields.raw("location", located(stack[0]).text());
      text += quoted(stack[0], "error", fmt::format("{} [{}]", failure_.problem, violation));
      callers(stack);
    }
    notes();
    const size_t in_short = text.size();
    path();
    schedule();
    inputs();
    if (!in_full) text.resize(in_short);
  }

  void inputs() {
    std::vector<std::string> lines;
    std::vector<std::string> items;
    // Not every input is listed, so the start of a cycle is counted among those that are.
    size_t lines_before_cycle = 0;
    size_t items_before_cycle = 0;
    for (size_t i = 0; i < failure_.inputs.size(); ++i) {
      if (i == failure_.cycle) lines_before_cycle = lines.size(), items_before_cycle = items.size();
      const machine::Input& input = failure_.inputs[i];
      const auto& [request, value] = input;
      const bool is_idle = (request.choice == Choice::garbage && !failure_.dependence.on_garbage) ||
                           (request.choice == Choice::order && value == 0);
      if (request.choice == Choice::heap || request.choice == Choice::schedule ||
          request.choice == Choice::preemption || is_idle)
        continue;
      if (const std::string event = event_of(program_, input); !event.empty())
        lines.push_back(position_of(request.site).file != kNone
                            ? to_text(program_, position_of(request.site)) + ": " + event
                            : event);
      items.push_back(
          located(request.site).string("source", source_of(program_, request)).number("value", value).text());
    }
    fields.raw("inputs", json_array(items));
    const size_t repeated_lines = lines.size() - lines_before_cycle;
    surroundings(lines);
    if (!lines.empty()) text += "inputs:\n" + abridged(lines);
    if (failure_.forever) {
      fields.number("further_inputs", *failure_.forever);
      text += fmt::format("Every further input is {}.\n", *failure_.forever);
    } else if (failure_.violation == search::Violation::termination && failure_.cycle < failure_.inputs.size() &&
               failure_.waiting.empty()) {
      fields.number("repeat_from", static_cast<int64_t>(items_before_cycle));
      if (repeated_lines > 0)
        text += fmt::format("The run repeats with its last {}.\n", counted(repeated_lines, "input"));
    }
  }

  std::string text;
  JsonObject fields;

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

  Diagnostic excerpt(Place place, std::string message) const {
    const Position position = position_of(place);
    if (position.file == kNone) return {.message = std::move(message)};
    return frontend::with_excerpt({.message = std::move(message),
                                   .file = program_.files[position.file],
                                   .line = position.line,
                                   .column = position.column});
  }

  std::string quoted(Place place, std::string_view label, std::string message) const {
    return render(excerpt(place, std::move(message)), label);
  }

  void failed_allocation() {
    const auto failed = std::ranges::find_if(failure_.inputs, search::is_failed_allocation);
    fields.boolean("needs_failed_allocation", failed != failure_.inputs.end());
    if (failed == failure_.inputs.end()) return;
    text += fmt::format("This run needs '{}' to fail at {}. With --malloc-never-fails, such runs do not count.\n",
                        source_of(program_, failed->request), to_text(program_, position_of(failed->request.site)));
  }

  void callers(const std::vector<Place>& stack) {
    std::vector<std::string> lines;
    std::vector<std::string> items;
    for (size_t i = 1; i < stack.size(); ++i) {
      lines.push_back(fmt::format("{}, in {}", to_text(program_, position_of(stack[i])),
                                  program_.functions[stack[i].function].name));
      items.push_back(located(stack[i]).text());
    }
    fields.raw("callers", json_array(items));
    if (!lines.empty()) text += "called from:\n" + abridged(lines);
  }

  void threads() {
    if (!failure_.schedule.empty()) fields.number("thread", failure_.thread);
    if (failure_.race) {
      const auto side = [&](const machine::Access& access) {
        return located(access.place).number("thread", access.thread).boolean("writes", access.writes).text();
      };
      fields.raw("race", json_array({side(failure_.race->first), side(failure_.race->second)}));
    }
    std::vector<std::string> items;
    for (const auto& [place, event, thread] : failure_.waiting) {
      if (place.function != kNone)
        items.push_back(located(place).number("thread", thread).string("event", event).text());
    }
    if (!items.empty()) fields.raw("waiting", json_array(items));
    for (const search::Waypoint& note : notes_on_threads(program_, failure_))
      text += quoted(note.place, "note", note.event);
  }

  void schedule() {
    constexpr std::array kEnds = {"fault", "interrupted", "waits", "ends"};
    std::vector<std::string> lines;
    std::vector<std::string> items;
    for (const search::Turn& turn : failure_.schedule) {
      lines.push_back(name_of_thread(program_, failure_, turn.thread) + " " + story_of(program_, turn));
      JsonObject item = JsonObject().number("thread", turn.thread);
      if (turn.function != kNone) item.string("function", program_.functions[turn.function].name);
      if (turn.first.function != kNone) item.raw("from", located(turn.first).text());
      if (turn.last.function != kNone) item.raw("to", located(turn.last).text());
      items.push_back(item.string("end", kEnds.at(static_cast<size_t>(turn.end)))
                          .boolean("spurious", turn.wakes_spuriously)
                          .text());
    }
    if (lines.empty()) return;
    fields.raw("schedule", json_array(items));
    text += "schedule:\n" + abridged(lines);
  }

  void notes() {
    threads();
    for (const auto& [key, place, message] : notes_on_block(program_, failure_)) {
      fields.raw(key, located(place).text());
      text += quoted(place, "note", message);
    }
    std::vector<std::string> items;
    for (const Place place : failure_.overflows) {
      items.push_back(located(place).text());
      text += quoted(place, "note", "signed arithmetic overflowed here, and the run went on with the wrapped value");
    }
    if (!items.empty()) fields.raw("overflows", json_array(items));
    if (failure_.layout == machine::Layout::spaced) {
      if (failure_.dependence.on_addresses)
        text += "This run uses the bits of an address, which may be others natively.\n";
      return;
    }
    fields.boolean("needs_addresses", true);
    text += "This run needs blocks that lie side by side, or one that gets the address of a block that has ended.\n";
  }

  void path() {
    std::vector<std::string> lines;
    std::vector<std::string> items;
    for (const auto& [place, event, thread] : failure_.path) {
      std::string source = excerpt(place, "").excerpt;
      source.erase(0, source.find_first_not_of(" \t"));
      lines.push_back(to_text(program_, position_of(place)) + ": " +
                      (failure_.schedule.empty() ? "" : fmt::format("thread {}: ", thread)) + event);
      if (!source.empty() && source.size() <= kLongestLineShown) lines.back() += "\n    " + source;
      JsonObject item = located(place).string("event", event).string("text", source);
      items.push_back((failure_.schedule.empty() ? item : item.number("thread", thread)).text());
    }
    fields.raw("path", json_array(items));
    if (!lines.empty()) text += "path:\n" + abridged(lines);
  }

  /// In JSON too a text is a literal of C, since its bytes need not be UTF-8.
  void surroundings(std::vector<std::string>& lines) {
    const machine::Surroundings& found = failure_.surroundings;
    std::vector<std::string> arguments;
    for (const std::string& argument : found.arguments) {
      lines.push_back(fmt::format("argv[{}] is {}", arguments.size(), shown_bytes(argument)));
      arguments.push_back(quoted_bytes(argument));
    }
    if (!arguments.empty()) fields.raw("arguments", json_strings(arguments));
    std::vector<std::string> variables;
    for (const auto& [name, value] : found.variables) {
      lines.push_back(fmt::format("the variable {} is {}", shown_bytes(name), value ? shown_bytes(*value) : "not set"));
      JsonObject variable = JsonObject().string("name", quoted_bytes(name));
      variables.push_back((value ? variable.string("content", quoted_bytes(*value)) : variable).text());
    }
    if (!variables.empty()) fields.raw("variables", json_array(variables));
    std::vector<std::string> files;
    for (const auto& [name, content] : found.files) {
      if (!content.empty())
        lines.push_back(fmt::format("the file {} holds {}", shown_bytes(name), shown_bytes(content)));
      files.push_back(JsonObject().string("name", quoted_bytes(name)).string("content", quoted_bytes(content)).text());
    }
    if (!files.empty()) fields.raw("files", json_array(files));
    if (found.standard_input.empty()) return;
    lines.push_back("standard input is " + shown_bytes(found.standard_input));
    fields.string("standard_input", quoted_bytes(found.standard_input));
  }

  const program::Program& program_;
  const Failure& failure_;
};

}  // namespace

std::string quoted_bytes(std::string_view bytes) {
  std::string text = "\"";
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    text += c == '\n'                                                    ? "\\n"
            : c == '"' || c == '\\' || (c == '?' && text.ends_with('?')) ? std::string{'\\', c}
            : byte < ' ' || byte > '~'                                   ? fmt::format("\\{:03o}", byte)
                                                                         : std::string(1, c);
  }
  return text + '"';
}

std::string source_of(const program::Program& program, const machine::Request& request) {
  if (request.choice == Choice::garbage) return "uninitialised memory";
  if (request.callee == kNone) return instruction_at(program, request.place).text;
  const std::string& name = program.functions[request.callee].name;
  return name == "__cairn_environment" ? "environ" : name.starts_with("__cairn") ? "argv" : name;
}

std::string event_of(const program::Program& program, const machine::Input& input) {
  const std::string source = source_of(program, input.request);
  switch (input.request.choice) {
    case Choice::value:
    case Choice::garbage: return fmt::format("{} = {}", source, input.value);
    case Choice::allocation:
    case Choice::success: return input.value == 0 ? source + " fails" : "";
    case Choice::order:
      return input.value != 0 ? "the operands are evaluated in another order than Clang's, as C allows" : "";
    default: return "";
  }
}

std::vector<BlockNote> notes_on_block(const program::Program& program, const Failure& failure) {
  if (failure.created.function == kNone) return {};
  const program::Instruction& origin = instruction_at(program, failure.created);
  const bool local = origin.op == program::Op::local;
  const std::string name = origin.text.empty() ? "the local block" : "'" + origin.text + "'";
  std::vector<BlockNote> notes{
      {"allocated", failure.created, local ? name + " begins here" : "the block was allocated here"},
      {"freed", failure.ended, local ? "and its scope ended here" : "and freed here"}};
  std::erase_if(notes, [&](const BlockNote& note) {
    return note.place.function == kNone || instruction_at(program, note.place).position.file == kNone;
  });
  return notes;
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
  FailureReport writer(program, failure);
  writer.inputs();
  report.details += writer.text;
  report.fields.merge(writer.fields);
}

void add_failures(const program::Program& program, const Failure& first, const std::vector<Failure>& others,
                  Report& report) {
  FailureReport whole(program, first);
  whole.write(true);
  report.details += whole.text;
  report.fields.merge(whole.fields);
  if (others.empty()) return;
  report.details += fmt::format("\n{} at other places; --json has {} in full:\n", counted(others.size(), "more fault"),
                                others.size() == 1 ? "it" : "them");
  std::vector<std::string> items;
  for (const Failure& other : others) {
    FailureReport brief(program, other);
    brief.write(false);
    report.details += brief.text;
    items.push_back(brief.fields.text());
  }
  report.fields.raw("other_faults", json_array(items));
}

}  // namespace cairn::report
