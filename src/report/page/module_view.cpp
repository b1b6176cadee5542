#include "report/page/module_view.hpp"

#include <algorithm>
#include <filesystem>

namespace cairn::report {

void ModuleView::add(const std::string& input, const Report& report, size_t section) {
  const FunctionDigest& function = *report.function;
  ++functions_;
  auto& [number, rows] = rows_[report.status == Status::bad_input ? Status::unknown : report.status];
  ++number;
  rows += markup(R"(<tr><td>{}</td><td><code>{}</code></td><td>{}</td><td>{}</td></tr>
)",
                 badge(report),
                 section == 0 ? Html(report.label) : markup(R"(<a href="#result-{}">{}</a>)", section, report.label),
                 function.line == 0 ? Html()
                                    : markup(R"(<a href="#module-source" data-show="{}">{}</a>)",
                                             place_key(function.file, function.line),
                                             place_key(std::filesystem::path(function.file).filename(), function.line)),
                 function.gist);
  if (!function.predicates.empty()) predicates_[input] = function.predicates;
  // The line of the definition needs a mark, so that the link finds it.
  lines_.try_emplace({function.file, function.line}, LineMark::Kind::passed);
  for (const LineMark& mark : function.lines) {
    LineMark::Kind& kind = lines_.try_emplace({mark.file, mark.line}, mark.kind).first->second;
    kind = std::max(kind, mark.kind);
    if (!mark.message.empty()) remarks_.push_back(mark);
  }
}

Html ModuleView::legend() const {
  using enum LineMark::Kind;
  const auto entry = [&](LineMark::Kind kind, const char* style, const char* name, const char* meaning) {
    const auto number = std::ranges::count_if(lines_, [&](const auto& line) { return line.second == kind; });
    return markup(R"(<li><span class="key {}">{} {}</span> {}</li>)", style, number, name, meaning);
  };
  return markup("<ul class=legend>{}{}{}{}</ul>",
                entry(good, "good", "proved", "Safe whenever the contract's precondition holds."),
                entry(fault, "fault", "faulty", "A run fails here."),
                entry(open, "open", "open", "Part of a function that is not proved, or of one of its helpers."),
                entry(unreached, "unreached", "never reached", "No call that meets the precondition gets here."));
}

Html ModuleView::view() const {
  Html counts;
  Html table;
  // What needs attention comes first.
  for (const auto& [status, word] :
       {std::pair(Status::refuted, "faulty"), {Status::unknown, "open"}, {Status::holds, "proved"}}) {
    const auto group = rows_.find(status);
    if (group == rows_.end()) continue;
    counts += markup(" {}", badge({std::to_string(group->second.first) + " " + word, status}));
    table += group->second.second;
  }
  Html predicates;
  for (const auto& [input, text] : predicates_)
    predicates += markup("<details><summary>The predicates of the contracts of {}</summary>{}</details>", input,
                         plain_text(text));
  std::vector<LineMark> marks = remarks_;
  for (const auto& [place, kind] : lines_) marks.push_back({place.first, place.second, kind});
  return markup(R"(<section class="result module"><h2>{} {}</h2><div class=functions><table>
<tr><th>Verdict</th><th>Function</th><th>Source</th><th>What it requires, its fault, or what is open</th></tr>
{}</table></div>{}</section>
<section class="result module" id=module-source><h2>Lines of code</h2>{}{}</section>
)",
                counted(functions_, "function"), counts, table, predicates, legend(), listing(marks, UINT32_MAX));
}

}  // namespace cairn::report
