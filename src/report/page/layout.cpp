#include "report/page/layout.hpp"

#include <optional>

#include "support/diagnostic.hpp"
#include "support/system/process.hpp"
#include "support/system/writing.hpp"
#include "support/text.hpp"

namespace cairn::report {

namespace {

/// Removes each stretch from `start` to the next `end`.
std::string without(std::string_view text, std::string_view start, std::string_view end) {
  std::string rest;
  for (size_t from = 0; (from = text.find(start)) != std::string_view::npos;) {
    const size_t to = text.find(end, from + start.size());
    if (to == std::string_view::npos) break;
    rest += text.substr(0, from);
    text.remove_prefix(to + end.size());
  }
  return rest.append(text);
}

/// Ids would repeat from picture to picture, and the titles are those of the graph's nodes. No label can hold these
/// patterns, since Graphviz escapes angle brackets and quotes.
std::string fit_for_page(std::string_view svg) {
  std::string text = without(without(svg, "<!--", "-->\n"), "<title>", "</title>");
  for (const char* attribute : {" id=\"", " xmlns=\"", " xmlns:xlink=\""}) text = without(text, attribute, "\"");
  return text;
}

std::vector<std::string> pictures_in(std::string_view output) {
  constexpr std::string_view kEnd = "</svg>";
  std::vector<std::string> pictures;
  for (size_t end = 0; (end = output.find(kEnd)) != std::string_view::npos; output.remove_prefix(end + kEnd.size())) {
    const size_t start = output.find("<svg");
    if (start < end) pictures.push_back(fit_for_page(output.substr(start, end + kEnd.size() - start)));
  }
  return pictures;
}

}  // namespace

Drawings lay_out(const std::vector<std::string>& graphs, Budget& budget) {
  if (graphs.empty()) return {};
  Drawings drawings;
  std::optional<ChildProcess> dot;
  try {
    const TemporaryDirectory scratch;
    const std::string file = scratch.path() + "/graphs.dot";
    write_file(file, join(graphs, ""));
    try {
      dot.emplace(Launch{{"dot", "-q", "-Tsvg", file}});
    } catch (const InputError& error) {
      return {.problem = std::string(error.what()) + "; install Graphviz"};
    }
    dot->wait(budget);
  } catch (const InputError& error) {
    return {.problem = error.what()};
  } catch (const GiveUp& reason) {
    drawings.problem = std::string("the layout was ended: ") + reason.what();
  }
  drawings.pictures = pictures_in(dot->output());
  if (drawings.problem.empty() && drawings.pictures.size() != graphs.size())
    return {.problem = "Graphviz did not draw every graph"};
  return drawings;
}

}  // namespace cairn::report
