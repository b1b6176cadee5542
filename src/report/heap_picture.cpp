#include "report/heap_picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "logic/notation.hpp"

namespace cairn::report {

namespace {

constexpr uint32_t kMostCellsListed = 40;
constexpr size_t kMostCellsDrawn = 100;
constexpr std::string_view kMarkColour = "#ffb3b3";

/// For Graphviz's HTML-like labels, in which a backslash starts an escape too.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '&' || c == '<' || c == '>' || c == '"' || c == '[' || c == ']') {
      result += fmt::format("&#{};", static_cast<int>(c));
    } else {
      result.append(c == '\\' ? 2 : 1, static_cast<unsigned char>(c) < ' ' ? ' ' : c);
    }
  }
  return result.empty() ? " " : result;
}

/// The highlighted cells and those that point to the first of them, then what they and the stack lead to.
std::set<uint32_t> drawn_locations(const Heap& heap, const Highlight& highlight) {
  std::set<uint32_t> drawn;
  std::vector<uint32_t> order;
  const auto add = [&](Value value) {
    if (value.is_location() && drawn.size() < kMostCellsDrawn && drawn.insert(value.number).second)
      order.push_back(value.number);
  };
  for (const uint32_t location : highlight.locations) add(Value::location(location));
  for (uint32_t location = 0; location < heap.location_count() && !highlight.locations.empty(); ++location) {
    if (heap.allocated(location) &&
        std::ranges::count(heap.fields(location), Value::location(highlight.locations[0])) > 0) {
      add(Value::location(location));
    }
  }
  for (const StackVariable& variable : heap.stack) add(variable.value);
  for (size_t next = 0; next < order.size(); ++next) {
    if (heap.allocated(order[next])) std::ranges::for_each(heap.fields(order[next]), add);
  }
  for (uint32_t location = 0; location < heap.location_count(); ++location) add(Value::location(location));
  return drawn;
}

class Drawing {
 public:
  Drawing(const Heap& heap, const Highlight& highlight)
      : heap_(heap), highlight_(highlight), drawn_(drawn_locations(heap, highlight)) {}

  std::string text() {
    for (size_t i = 0; i < heap_.stack.size(); ++i) {
      const auto& [name, value] = heap_.stack[i];
      const std::string node = fmt::format("v{}", i);
      nodes_ += fmt::format("  {} [label=<<b>{}</b>{}>];\n", node, escaped(name),
                            link(node, value) ? "" : " = " + escaped(heap_.describe(value)));
    }
    for (const uint32_t location : drawn_) draw(location);
    std::string caption = highlight_.caption;
    if (drawn_.size() < heap_.location_count())
      caption += fmt::format(" ({} of {} locations shown)", drawn_.size(), heap_.location_count());
    return fmt::format(
        "digraph heap {{\n  rankdir=LR;\n  fontname=Helvetica;\n  label=<{}>;\n  node [shape=plain, "
        "fontname=Helvetica];\n{}{}}}\n",
        escaped(caption), nodes_, edges_);
  }

 private:
  bool link(const std::string& from, Value value) {
    if (!value.is_location() || !drawn_.contains(value.number)) return false;
    const bool to_field =
        value.offset > 0 && heap_.allocated(value.number) && value.offset < heap_.fields(value.number).size();
    edges_ += fmt::format("  {} -> c{}:{};\n", from, value.number, to_field ? fmt::format("f{}", value.offset) : "top");
    return true;
  }

  void draw(uint32_t location) {
    const bool marked = std::ranges::count(highlight_.locations, location) > 0;
    const bool allocated = heap_.allocated(location);
    const std::string type = allocated ? heap_.types[heap_.type_of(location)].name : "not allocated";
    const std::string_view colour = marked && highlight_.field == kNone ? kMarkColour : allocated ? "#e3eaf2" : "white";
    std::string rows = fmt::format(R"(<tr><td port="top" bgcolor="{}">{}{}</td></tr>)", colour,
                                   escaped(heap_.name_of(location)), type.empty() ? "" : ": " + escaped(type));
    for (uint32_t field = 0; allocated && field < heap_.fields(location).size(); ++field) {
      const Value value = heap_.fields(location)[field];
      if (value.kind == Value::Kind::absent) continue;
      const bool linked = link(fmt::format("c{}:f{}", location, field), value);
      rows +=
          fmt::format(R"(<tr><td port="f{}" bgcolor="{}">{}{}</td></tr>)", field,
                      marked && field == highlight_.field ? kMarkColour : "white",
                      escaped(heap_.field_name(location, field)), linked ? "" : " = " + escaped(heap_.describe(value)));
    }
    nodes_ += fmt::format("  c{} [label=<<table border=\"0\" cellborder=\"1\" cellspacing=\"0\">{}</table>>];\n",
                          location, rows);
  }

  const Heap& heap_;
  const Highlight& highlight_;
  std::set<uint32_t> drawn_;
  std::string nodes_;
  std::string edges_;
};

}  // namespace

std::string heap_text(const Heap& heap) {
  std::vector<std::string> variables;
  variables.reserve(heap.stack.size());
  for (const auto& [name, value] : heap.stack) variables.push_back(fmt::format("{} = {}", name, heap.describe(value)));
  std::string text = variables.empty() ? "" : join(variables, ", ") + "\n";
  uint32_t listed = 0;
  for (uint32_t location = 0; location < heap.location_count() && listed < kMostCellsListed; ++location) {
    if (!heap.allocated(location)) continue;
    ++listed;
    const std::string& type = heap.types[heap.type_of(location)].name;
    std::vector<std::string> values;
    for (uint32_t field = 0; field < heap.fields(location).size(); ++field) {
      const Value value = heap.fields(location)[field];
      if (value.kind == Value::Kind::absent) continue;
      values.push_back((type.empty() ? "" : fmt::format(".{} = ", heap.field_name(location, field))) +
                       heap.describe(value));
    }
    text += type.empty() ? fmt::format("{} |-> ({})\n", heap.name_of(location), join(values, ", "))
                         : fmt::format("{} |-> {}{{{}}}\n", heap.name_of(location), type, join(values, ", "));
  }
  if (listed < heap.cell_count()) text += fmt::format("... and {} more\n", heap.cell_count() - listed);
  return text;
}

std::string heap_dot(const Heap& heap, const Highlight& highlight) { return Drawing(heap, highlight).text(); }

}  // namespace cairn::report
