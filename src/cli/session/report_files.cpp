#include "cli/session/report_files.hpp"

#include "cli/session/interruption.hpp"
#include "cli/session/terminal.hpp"
#include "support/system/writing.hpp"

namespace cairn::cli {

namespace {

constexpr double kSecondsForLastDrawings = 0.3;

bool save(const std::string& path, const std::string& text) {
  try {
    path == "-" ? print_output(fit_for_output(text)) : write_file(path, text);
    return true;
  } catch (const InputError& error) {
    print_messages(render(error.diagnostic()));
    return false;
  }
}

}  // namespace

void ReportFiles::add(const std::string& input, const report::Report& report) {
  dot_ += report.dot;
  if (!options_.html.empty()) page_.add(input, report);
  if (!options_.sarif.empty()) sarif_.add(sarif_input_.empty() ? input : sarif_input_, report);
}

// The layout comes after all questions and has a budget of its own, so that it cannot cost a verdict.
std::string ReportFiles::page_text() const {
  Budget budget(is_cancelled() ? Limits{.seconds = kSecondsForLastDrawings} : options_.limits);
  const report::Drawings drawings = report::lay_out(page_.graphs(), budget);
  if (!drawings.problem.empty()) print_warning(options_.html + " lacks pictures: " + drawings.problem);
  return page_.text("cairn " + options_.command, drawings, is_cancelled());
}

bool ReportFiles::write() const {
  bool complete = true;
  if (!options_.dot.empty() && dot_.empty()) {
    print_warning("there is no heap to draw, so " + options_.dot + " was not written");
  } else if (!options_.dot.empty()) {
    complete = save(options_.dot, dot_);
  }
  if (!options_.sarif.empty()) complete = save(options_.sarif, sarif_.text(CAIRN_VERSION, is_cancelled())) && complete;
  if (!options_.html.empty()) complete = save(options_.html, page_text()) && complete;
  return complete;
}

}  // namespace cairn::cli
