#include "report/programs/program_view.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/staging/playback.hpp"
#include "formats/writers.hpp"
#include "frontend/c_program.hpp"
#include "logic/notation.hpp"
#include "program/text.hpp"
#include "report/drawing/formula_view.hpp"
#include "report/drawing/heap_picture.hpp"
#include "report/page/listing.hpp"
#include "report/programs/failure_report.hpp"
#include "report/programs/program_verdict.hpp"
#include "report/programs/schedule_report.hpp"
#include "report/programs/temporal_verdict.hpp"

namespace cairn::report {

namespace {

constexpr uint32_t kLinesAroundRun = 15;
constexpr uint32_t kLinesAroundLoop = 4;

class FaultyRun {
 public:
  FaultyRun(const analysis::StagedProgram& staged, const ltl::Formula* formula, const search::Failure& failure,
            Style style)
      : staged_(staged), formula_(formula), failure_(failure), stills_(play_back(staged, failure, style.html)) {}

  Bug bug(const std::string& question) const {
    Bug bug{at(fault_position(), formula_ == nullptr ? failure_.problem : failure_.problem + " " + question),
            {},
            block_notes()};
    bug.diagnostic.id = failure_.waiting.empty() ? name_of(failure_.violation) : "no-deadlock";
    bug.diagnostic = frontend::with_excerpt(std::move(bug.diagnostic));
    bug.function = formula_ != nullptr ? staged_.program.functions[staged_.entry].name : stills_.back().function;
    bug.distinction = formula_ != nullptr ? question : distinction();
    for (size_t i = 0; i < stills_.size(); ++i) {
      if (stills_[i].position.file == kNone) continue;
      Diagnostic event = at(stills_[i].position, join(story(i), "; "));
      event.column = 0;
      bug.path.push_back({std::move(event), stills_[i].depth, stills_[i].thread});
    }
    for (Diagnostic& note : bug.related) note.column = 0;
    return bug;
  }

  Html view() const {
    Html steps;
    Html figures;
    std::map<std::pair<std::string, std::vector<std::string>>, size_t> known_figures;
    for (size_t i = 0; i < stills_.size(); ++i) {
      const Html figure = heap_figure(stills_[i].memory.heap, stills_[i].memory.notes);
      const auto [entry, added] = known_figures.try_emplace({figure.source(), figure.graphs()}, known_figures.size());
      if (added) figures += figure;
      steps += step_view(i, entry->second);
    }
    return markup(R"(<p class=finding>{} <span class=tag>{}</span></p>
<div class=run tabindex=0>
<div class=controls><button data-go=first>Start</button><button data-go=back>◀ Back</button>
<button data-go=next>Next ▶</button><button data-go=last>End</button><input type=range aria-label=Step></div>
<div class=steps aria-live=polite>{}</div>
<div class=panes>{}<div class=heaps>{}</div></div></div>)",
                  failure_.problem, name_of(failure_.violation), steps, listing(marks(), kLinesAroundRun), figures);
  }

 private:
  Diagnostic at(program::Position position, std::string message) const {
    if (position.file == kNone) return {.message = std::move(message)};
    return {.message = std::move(message),
            .file = staged_.program.files[position.file],
            .line = position.line,
            .column = position.column};
  }

  /// A formula is broken by a whole run, for which its function stands.
  program::Position fault_position() const {
    return formula_ != nullptr ? staged_.program.functions[staged_.entry].position : stills_.back().position;
  }

  std::vector<Diagnostic> block_notes() const {
    std::vector<Diagnostic> notes;
    for (const auto& [key, place, message] : notes_on_block(staged_.program, failure_))
      notes.push_back(at(instruction_at(staged_.program, place).position, message));
    for (const search::Waypoint& note : notes_on_threads(staged_.program, failure_))
      notes.push_back(at(instruction_at(staged_.program, note.place).position, note.event));
    return notes;
  }

  /// Many blocks can be lost at one `return`, so a leak is also known by the text of its allocation. Another fault is
  /// known by what goes wrong, since a line that follows null today may overrun a block tomorrow. From its first number
  /// on, that text depends on the run.
  std::string distinction() const {
    const std::vector<Diagnostic> notes = block_notes();
    if (is_leak(failure_.violation)) return notes.empty() ? "" : frontend::with_excerpt(notes[0]).excerpt;
    if (failure_.violation == search::Violation::termination) return "";
    return failure_.problem.substr(0, failure_.problem.find_first_of("-0123456789"));
  }

  bool is_fault(size_t i) const { return formula_ == nullptr && i + 1 == stills_.size(); }

  std::vector<std::string> story(size_t i) const {
    const analysis::Still& still = stills_[i];
    std::vector<std::string> parts;
    if (i > 0 && still.number > stills_[i - 1].number + 1)
      parts.push_back(fmt::format("after {} left out", counted(still.number - stills_[i - 1].number - 1, "step")));
    if (!failure_.schedule.empty() && (i == 0 || still.thread != stills_[i - 1].thread))
      parts.push_back(name_of_thread(staged_.program, failure_, still.thread) + " runs");
    if (still.begins_cycle) parts.emplace_back("from here on, the run repeats for ever");
    if (formula_ != nullptr) {
      const std::vector<std::string> atoms = true_atoms(*formula_, failure_.moments.at(still.number).atoms);
      parts.push_back(atoms.empty() ? "no atom holds" : "true here: " + join(atoms, ", "));
    }
    parts.insert(parts.end(), still.events.begin(), still.events.end());
    if (is_fault(i)) parts.push_back(failure_.problem);
    return parts;
  }

  Html step_view(size_t i, size_t figure) const {
    const analysis::Still& still = stills_[i];
    const Diagnostic place = at(still.position, "");
    Html scalars;
    for (const std::string& scalar : still.memory.scalars) scalars += markup("<code class=chip>{}</code> ", scalar);
    return markup(
        R"(<div class="step {}" data-place="{}" data-figure={}><p><b>Step {} of {}</b> {} <span class=events>{}</span></p><p>{}</p></div>
)",
        is_fault(i) ? "fault" : "", place_key(place.file, place.line), figure, still.number + 1,
        stills_.back().number + 1,
        place.line == 0
            ? "the end"
            : fmt::format("{}line {}, in {}", failure_.schedule.empty() ? "" : fmt::format("thread {}, ", still.thread),
                          place.line, still.function),
        join(story(i), "; "), scalars);
  }

  std::vector<LineMark> marks() const {
    std::vector<LineMark> marks;
    const auto mark = [&](const Diagnostic& place, LineMark::Kind kind) {
      marks.push_back({place.file, place.line, kind, place.message});
    };
    for (const analysis::Still& still : stills_) mark(at(still.position, ""), LineMark::Kind::passed);
    for (const Diagnostic& note : block_notes()) mark(note, LineMark::Kind::note);
    if (formula_ == nullptr) mark(at(fault_position(), failure_.problem), LineMark::Kind::fault);
    return marks;
  }

  const analysis::StagedProgram& staged_;
  const ltl::Formula* formula_;
  const search::Failure& failure_;
  std::vector<analysis::Still> stills_;
};

Html loops_view(const program::Program& program, const std::vector<analysis::Termination>& loops) {
  std::vector<LineMark> marks;
  for (const analysis::Termination& loop : loops) {
    if (loop.position.file == kNone) continue;
    const auto kind = !loop.ends ? LineMark::Kind::note : *loop.ends ? LineMark::Kind::good : LineMark::Kind::fault;
    marks.push_back({program.files[loop.position.file], loop.position.line, kind, verdict_on(loop)});
  }
  return marks.empty() ? Html() : markup("<h3>Loops and recursions</h3>{}", listing(marks, kLinesAroundLoop));
}

/// A report has a run for only one of the loops that are endless. It has none at all for those that are open.
void add_findings_on_loops(const program::Program& program, const std::vector<analysis::Termination>& loops,
                           Report& report) {
  const Diagnostic shown = report.bugs.empty() ? Diagnostic() : report.bugs[0].diagnostic;
  for (const analysis::Termination& loop : loops) {
    if (loop.ends == true || loop.position.file == kNone) continue;
    const Diagnostic place = frontend::with_excerpt({.id = std::string(name_of(search::Violation::termination)),
                                                     .message = verdict_on(loop),
                                                     .file = program.files[loop.position.file],
                                                     .line = loop.position.line,
                                                     .column = loop.position.column});
    if (!loop.ends) {
      report.open_questions.push_back({loop.function + ": " + place.excerpt, place});
    } else if (place.file != shown.file || place.line != shown.line) {
      report.bugs.push_back({.diagnostic = place, .function = loop.function});
    }
  }
}

}  // namespace

void add_program_views(Report& report, const analysis::StagedProgram& staged, const ltl::Formula* formula,
                       const analysis::Result& result, Style style) {
  if (result.failure && (style.html || style.sarif)) {
    const FaultyRun run(staged, formula, *result.failure, style);
    if (style.html) report.page += run.view();
    if (style.sarif) report.bugs.push_back(run.bug(report.question));
  }
  for (const search::Failure& other : result.other_failures) {
    if (style.sarif) report.bugs.push_back(FaultyRun(staged, formula, other, {.sarif = true}).bug(report.question));
    if (!style.html) continue;
    const program::Position position = instruction_at(staged.program, other.place).position;
    report.page += markup("<p class=finding>Also at {}: {} <span class=tag>{}</span></p>",
                          to_text(staged.program, position), other.problem, name_of(other.violation));
  }
  if (style.sarif) add_findings_on_loops(staged.program, result.loops, report);
  if (style.html) report.page += loops_view(staged.program, result.loops);
}

Html invariants_view(const analysis::Invariants& invariants) {
  if (invariants.loops.empty()) return {};
  const Definitions definitions = prepared_for_writing(invariants.document, {}).definitions;
  std::vector<PredicateId> parts;
  for (const PredicateId id : definitions.predicates.ids()) {
    if (std::ranges::count(invariants.loops, id) == 0) parts.push_back(id);
  }
  const bool of_locks = definitions.predicates[invariants.loops[0]].name.starts_with("guarded_by_");
  return markup("<h3>{} invariants</h3>{}{}{}", std::string(of_locks ? "Lock" : "Loop"),
                aside(of_locks ? "While nobody has a lock, one of its cases holds."
                               : "At the head of each loop, one of its cases holds."),
                predicates_view(definitions, invariants.loops),
                parts.empty() ? Html() : markup("<h3>Their predicates</h3>{}", predicates_view(definitions, parts)));
}

std::string invariants_dot(const analysis::Invariants& invariants) {
  return predicates_dot(prepared_for_writing(invariants.document, {}).definitions, invariants.loops);
}

}  // namespace cairn::report
