#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/samples.hpp"
#include "cli/subject.hpp"
#include "match/matcher.hpp"
#include "report/matching.hpp"

namespace cairn::cli {

std::function<Handler()> prepare_match(const Options& options, Budget& reading_budget) {
  const auto file = std::make_shared<DefinitionFile>(Source::read(options.definitions, reading_budget), reading_budget);
  const auto subject =
      std::make_shared<const Query>(subject_query(*file, options, options.definitions, reading_budget));
  const match::Extent extent = options.partial ? match::Extent::partial : match::Extent::whole;
  return [=]() -> Handler {
    return [=, matcher = std::shared_ptr<match::Matcher>()](Results& results) mutable {
      const Definitions& definitions = file->document().definitions;
      if (results.input() == results.options().inputs.front()) warn_of_undefined(file->document(), results);
      std::vector<Heap> heaps;
      report::Report reading = results.ask([&](Budget& budget) {
        heaps = read_whole_heaps(Source::read(results.input(), budget), budget);
        return report::Report();
      });
      if (heaps.empty()) results.add(std::move(reading));
      for (size_t i = 0; i < heaps.size(); ++i) {
        report::Report report = results.ask([&](Budget& budget) {
          if (subject->problem)
            return report::of_match(results.options().formula.value_or(subject->name), heaps[i],
                                    match::match_tree(*subject->problem, heaps[i], extent, budget), results.style());
          if (!matcher) matcher = std::make_shared<match::Matcher>(definitions, subject->left, budget);
          return report::of_match(definitions, subject->left, heaps[i], matcher->match(heaps[i], extent, budget),
                                  results.style());
        });
        if (heaps.size() > 1) report.label = fmt::format("heap {}", i + 1);
        results.add(std::move(report));
      }
    };
  };
}

}  // namespace cairn::cli
