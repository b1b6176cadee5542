#include "report/drawing/diagram.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "report/terminal_text.hpp"
#include "support/graph.hpp"
#include "support/text.hpp"

namespace cairn::report {

namespace {

constexpr size_t kLongestRow = 60;
constexpr size_t kLongestCaption = 300;

/// For Graphviz's HTML-like labels, in which a backslash starts an escape too.
std::string label_text(std::string_view text, size_t most_bytes) {
  std::string result;
  for (const char c : printable(shortened(text, most_bytes))) {
    // XML has no U+FFFE and U+FFFF.
    if (result.ends_with("\xEF\xBF") && (c == '\xBE' || c == '\xBF')) {
      result += '\xBD';
    } else if (c == '&' || c == '<' || c == '>' || c == '"' || c == '[' || c == ']') {
      result += fmt::format("&#{};", static_cast<int>(c));
    } else {
      result.append(c == '\\' ? 2 : 1, c == '\n' || c == '\t' ? ' ' : c);
    }
  }
  return result.empty() ? " " : result;
}

struct Palette {
  std::string_view border;
  std::string_view title;
  std::string_view ink;
};

Palette palette_of(Diagram::Look look) {
  constexpr std::array<Palette, 5> kPalettes = {{{"", "", "#1d4ed8"},
                                                 {"#64748b", "#e3eaf2", "#0f172a"},
                                                 {"#3b82f6", "#dbeafe", "#0f172a"},
                                                 {"#b6bfcc", "#ffffff", "#475569"},
                                                 {"#8b5cf6", "#ede9fe", "#3b0764"}}};
  return kPalettes[static_cast<size_t>(look)];
}

std::string_view background(Diagram::Mark mark, std::string_view usual) {
  return mark == Diagram::Mark::fault ? "#ffb3b3" : mark == Diagram::Mark::change ? "#fef08a" : usual;
}

std::string label_of(const Diagram::Box& box) {
  const Palette palette = palette_of(box.look);
  const bool variable = box.look == Diagram::Look::variable;
  std::string rows = fmt::format(R"(<tr><td port="top" bgcolor="{}"><font color="{}"><b>{}</b></font></td></tr>)",
                                 background(box.title.mark, variable ? "#ffffff" : palette.title), palette.ink,
                                 label_text(box.title.text, kLongestRow));
  for (size_t row = 0; row < box.rows.size(); ++row) {
    rows += fmt::format(R"(<tr><td port="f{}" align="left" bgcolor="{}">{}</td></tr>)", row,
                        background(box.rows[row].mark, "#ffffff"), label_text(box.rows[row].text, kLongestRow));
  }
  return fmt::format(R"(<table border="0" cellborder="{}" cellspacing="0" cellpadding="3" color="{}">{}</table>)",
                     variable ? 0 : 1, variable ? "#ffffff" : palette.border, rows);
}

/// Which arrows point back, from right to left. The others are chosen field by field, as long as they close no cycle.
/// Fields in which many cells point to one, as to a parent, come last.
std::vector<bool> backward_arrows(const Diagram& diagram) {
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> arrivals;
  std::map<uint32_t, uint32_t> sharing;
  for (const Diagram::Arrow& arrow : diagram.arrows)
    sharing[arrow.field] = std::max(sharing[arrow.field], ++arrivals[{arrow.field, arrow.to.box}]);
  std::vector<uint32_t> order(diagram.arrows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t number) {
    const Diagram::Arrow& arrow = diagram.arrows[number];
    return std::tuple(sharing[arrow.field], arrow.field, arrow.from.box, number);
  });
  Graph rightward(diagram.boxes.size());
  std::vector<bool> backward(order.size());
  for (const uint32_t number : order) {
    const uint32_t from = diagram.arrows[number].from.box;
    const uint32_t to = diagram.arrows[number].to.box;
    backward[number] = reachable(rightward, {to})[from];
    if (!backward[number]) rightward[from].push_back(to);
  }
  return backward;
}

}  // namespace

std::string dot_statements(const Diagram& diagram, std::string_view prefix) {
  std::string text;
  for (size_t box = 0; box < diagram.boxes.size(); ++box)
    text += fmt::format("  {}{} [label=<{}>];\n", prefix, box, label_of(diagram.boxes[box]));
  const auto name = [&](Diagram::Port port) {
    return fmt::format("{}{}:{}", prefix, port.box, port.row == kNone ? "top" : fmt::format("f{}", port.row));
  };
  const std::vector<bool> backward = backward_arrows(diagram);
  for (size_t number = 0; number < backward.size(); ++number) {
    const auto& [from, to, field] = diagram.arrows[number];
    if (diagram.boxes[from.box].look == Diagram::Look::variable) {
      text += fmt::format("  {}:e -> {}:w [color=\"#1d4ed8\"];\n", name(from), name(to));
    } else if (from.box == to.box) {
      text += fmt::format("  {}:e -> {}:e;\n", name(from), name(to));
    } else if (!backward[number]) {
      text += fmt::format("  {}:e -> {}:w [weight=4];\n", name(from), name(to));
    } else {
      text += fmt::format("  {}:e -> {}:w [dir=back, color=\"#94a3b8\"];\n", name(to), name(from));
    }
  }
  return text;
}

std::string dot_cluster(std::string_view name, std::string_view caption, std::string_view statements) {
  return fmt::format("  subgraph cluster_{} {{\n  color=\"#cbd5e1\";\n  label=<{}>;\n{}  }}\n", name,
                     label_text(caption, kLongestCaption), statements);
}

std::string dot_graph(std::string_view statements, std::string_view caption) {
  return fmt::format(
      "digraph heap {{\n  graph [rankdir=LR, nodesep=0.2, ranksep=0.45, fontname=Helvetica, fontsize=11{}];\n"
      "  node [shape=plain, fontname=Helvetica, fontsize=11];\n  edge [color=\"#334155\", arrowsize=0.7];\n{}}}\n",
      caption.empty() ? "" : fmt::format(", label=<{}>", label_text(caption, kLongestCaption)), statements);
}

}  // namespace cairn::report
