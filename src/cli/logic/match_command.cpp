#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/logic/subject.hpp"
#include "cli/native/samples.hpp"
#include "match/matcher.hpp"
#include "report/logic/matching.hpp"

namespace cairn::cli {

namespace {

struct MatchOptions : CommonOptions, SubjectOptions {
  std::string definitions;
  bool partial = false;
  bool explain = false;
};

/// Reads the definitions, once for all heaps, and returns what makes a handler for each thread.
std::function<Handler()> prepare_match(const MatchOptions& options, Budget& reading_budget) {
  const auto file = std::make_shared<DefinitionFile>(Source::read(options.definitions, reading_budget), reading_budget);
  const auto subject =
      std::make_shared<const Query>(subject_query(*file, options, options.definitions, reading_budget));
  const match::Extent extent = options.partial ? match::Extent::partial : match::Extent::whole;
  return [=, &options]() -> Handler {
    return [=, &options, matcher = std::shared_ptr<match::Matcher>()](Results& results) mutable {
      const Definitions& definitions = file->document().definitions;
      if (results.input() == options.inputs.front()) warn_of_undefined(file->document(), results);
      report::Style style = results.style();
      style.explain = options.explain;
      std::vector<Heap> heaps;
      report::Report reading = results.ask([&](Budget& budget) {
        heaps = read_whole_heaps(Source::read(results.input(), budget), budget);
        return report::Report();
      });
      if (heaps.empty()) results.add(std::move(reading));
      for (size_t i = 0; i < heaps.size(); ++i) {
        report::Report report = results.ask([&](Budget& budget) {
          if (subject->problem)
            return report::of_match(options.formula.value_or(subject->name), heaps[i],
                                    match::match_tree(*subject->problem, heaps[i], extent, budget), style);
          if (!matcher) matcher = std::make_shared<match::Matcher>(definitions, subject->left, budget);
          return report::of_match(definitions, subject->left, heaps[i], matcher->match(heaps[i], extent, budget),
                                  style);
        });
        if (heaps.size() > 1) report.label = fmt::format("heap {}", i + 1);
        results.add(std::move(report));
      }
    };
  };
}

/// Faulty definitions are reported once, and not for each heap.
int match_heaps(const MatchOptions& options) {
  std::function<Handler()> make_handler;
  Session session(options);
  session.run({options.definitions}, [&] {
    return [&](Results& results) {
      results.prepare([&](Budget& budget) { make_handler = prepare_match(options, budget); });
    };
  });
  if (make_handler) session.run(options.inputs, make_handler);
  return session.finish();
}

}  // namespace

Command match_command(Declarations& declare) {
  auto& options = declare.options<MatchOptions>();
  declare.file_operand("DEFS", options.definitions, "A file of definitions");
  declare.inputs("HEAP", "Files of heaps; - is standard input");
  declare_subject(declare, options);
  declare.flag("--partial", options.partial, "Ask whether some part of the heap matches");
  declare.flag("--explain", options.explain, "Show which rule covers which cells");
  declare.dot();
  declare.html();
  return [&] { return match_heaps(options); };
}

}  // namespace cairn::cli
