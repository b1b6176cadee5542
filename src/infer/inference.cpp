#include "infer/inference.hpp"

#include <algorithm>
#include <utility>

#include "infer/learning.hpp"
#include "infer/places/places.hpp"

namespace cairn::infer {

namespace {

void ignore_integers(Corpus& corpus, std::vector<std::string>& ignored) {
  for (const RecordId id : corpus.records.ids()) {
    const Record& record = corpus.records[id];
    for (const uint32_t field : std::exchange(corpus.layouts[id].numbers, {}))
      ignored.push_back(record.name + "." + record.fields[field].name);
  }
}

}  // namespace

Inference infer(const std::vector<Sample>& samples, const std::vector<std::string>& ignored, Budget& budget,
                Scope scope) {
  if (samples.empty()) throw GiveUp("there is no heap to learn from");
  const bool has_places = std::ranges::none_of(samples, &std::string::empty, &Sample::place);
  std::vector<std::string> opaque = ignored;
  if (has_places) std::ranges::copy(payload_fields(samples), std::back_inserter(opaque));
  Corpus corpus(samples, opaque, budget);
  if (!scope.integers) ignore_integers(corpus, opaque);
  Presentation presentation =
      has_places ? describe_places(corpus, samples, opaque, scope, budget) : learn(corpus, samples, budget);
  Inference result{std::move(presentation.document)};
  for (const Snapshot& snapshot : corpus.snapshots) result.subjects.push_back(presentation.of_group[snapshot.group]);
  return result;
}

}  // namespace cairn::infer
