// Boxes with rows, and arrows between them: the one way from heaps and formulas to Graphviz's language.
#pragma once

#include <string>
#include <vector>

#include "support/ids.hpp"

namespace cairn::report {

struct Diagram {
  enum class Look : uint8_t { variable, cell, named_storage, missing, folded };
  enum class Mark : uint8_t { none, change, fault };

  struct Row {
    std::string text;
    Mark mark = Mark::none;
  };
  struct Box {
    Look look = Look::cell;
    Row title;
    std::vector<Row> rows;
  };
  struct Port {
    uint32_t box = 0;
    uint32_t row = kNone;  ///< none for the title

    auto operator<=>(const Port&) const = default;
  };
  struct Arrow {
    Port from;
    Port to;
    uint32_t field = from.row;  ///< Arrows of the same field point the same way where they can.

    auto operator<=>(const Arrow&) const = default;
  };

  uint32_t add(Box box) {
    boxes.push_back(std::move(box));
    return count(boxes) - 1;
  }

  std::vector<Box> boxes;
  std::vector<Arrow> arrows;
};

/// The nodes and edges, whose names start with `prefix`.
std::string dot_statements(const Diagram& diagram, std::string_view prefix = "n");
/// A frame around statements. `name` is a plain identifier.
std::string dot_cluster(std::string_view name, std::string_view caption, std::string_view statements);
std::string dot_graph(std::string_view statements, std::string_view caption = "");

}  // namespace cairn::report
