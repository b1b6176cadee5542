#include "report/page/page.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace cairn::report {

namespace {

constexpr std::string_view kStyleSheet =
#include "page.css.inc"
    ;
constexpr std::string_view kScript =
#include "page.js.inc"
    ;

// A page that is full lists further results by their verdicts only.
constexpr size_t kMostGraphsOnPage = 1000;
constexpr size_t kMostBytesOnPage = 8'000'000;
constexpr size_t kLongestQuestion = 300;
constexpr size_t kLongestOpenIndex = 30;

Html body_of(const Report& report) {
  std::string messages;
  for (const Diagnostic& diagnostic : report.diagnostics) {
    // The errors of a program that was read are shown in its source.
    if (diagnostic.severity == Severity::warning || report.page.empty()) messages += render(diagnostic);
  }
  // The text of a function's fault also has the calls that build its input.
  const Html text =
      report.function && !report.page.empty()
          ? markup("<details><summary>The calls and the run as text</summary>{}</details>", plain_text(report.details))
          : Html();
  return markup("{}{}{}{}{}",
                report.question.empty() ? Html() : markup("<p class=question>{}</p>", formula_text(report.question)),
                report.reason.empty() ? Html() : markup("<p class=reason>{}</p>", report.reason), plain_text(messages),
                report.page.empty() ? plain_text(report.output + report.details) : report.page, text);
}

std::string with_pictures(std::string_view source, const std::vector<std::string>& pictures) {
  std::string text;
  size_t next = 0;
  for (size_t mark = 0; (mark = source.find(Html::kPictureMark)) != std::string_view::npos; ++next) {
    text += source.substr(0, mark);
    text += next < pictures.size() ? pictures[next] : aside("There is no picture.").source();
    source.remove_prefix(mark + 1);
  }
  return text.append(source);
}

}  // namespace

void Page::add(const std::string& input, const Report& report) {
  if (++count_ == 1) first_input_ = input;
  ++verdicts_[{report.status, report.verdict}];
  const Html verdict = badge(report);
  const bool full = graphs().size() >= kMostGraphsOnPage || results_.source().size() >= kMostBytesOnPage;
  const std::string& subject = report.label.empty() ? report.question : report.label;
  index_ += markup("<tr><td>{}</td><td>{}</td><td>{}</td></tr>\n", verdict,
                   full ? Html(input) : markup(R"(<a href="#result-{}">{}</a>)", count_, input),
                   shortened(subject, kLongestQuestion));
  if (report.function) module_.add(input, report, full ? 0 : count_);
  if (full) {
    ++abridged_;
    return;
  }
  results_ += markup("<section class=result id=result-{}><h2>{} {} <span class=label>{}</span></h2>\n{}</section>\n",
                     count_, verdict, input, report.label == report.question ? "" : report.label, body_of(report));
}

Html Page::overview() const {
  if (count_ > 0 && module_.functions() == count_) return {};
  if (count_ == 1) return {};
  if (count_ == 0) return markup("<section class=result>{}</section>", aside("There are no results."));
  Html counts;
  for (const auto& [verdict, number] : verdicts_)
    counts += markup(" {} {} ", badge({verdict.second, verdict.first}), number);
  return markup(
      "<section class=result><details {}><summary>{}: {}</summary><table "
      "class=index>{}</table></details>{}</section>\n",
      count_ <= kLongestOpenIndex ? "open" : "", counted(count_, "result"), counts, index_,
      abridged_ == 0 ? Html() : aside(fmt::format("Of the last {}, the page has the verdicts only.", abridged_)));
}

std::string Page::text(const std::string& title, const Drawings& drawings, bool interrupted) const {
  Html notices;
  if (interrupted) notices += markup("<p class=notice>The command was interrupted. These are the results so far.</p>");
  if (!drawings.problem.empty()) notices += markup("<p class=notice>Pictures are missing: {}.</p>", drawings.problem);
  const Html body = markup("<header><h1>{}</h1></header>\n<main>{}{}{}{}</main>", title, notices,
                           module_.functions() > 0 ? module_.view() : Html(), overview(), results_);
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{}</title>
<style>
{}</style>
</head>
<body>
{}
<script>
{}</script>
</body>
</html>
)",
                     Html(title + " " + first_input_).source(), kStyleSheet,
                     with_pictures(body.source(), drawings.pictures), kScript);
}

}  // namespace cairn::report
