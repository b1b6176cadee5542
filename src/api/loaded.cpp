#include "api/loaded.hpp"

#include "formats/heap_file.hpp"
#include "infer/inference.hpp"

namespace cairn::api {

namespace detail {

namespace {

Definitions load(const std::string& name, const Limits& limits, absl::FunctionRef<Source(Budget&)> read) {
  std::string text;
  std::unique_ptr<FileCopies> copies;
  const Answer status = answer_within(limits, name, [&](Findings& findings, Budget& budget) {
    const Source source = read(budget);
    text = source.text();
    copies = std::make_unique<FileCopies>(source, budget);
    for (const UndefinedCall& call : copies->document().undefined_calls)
      findings.add(call.diagnostic, Severity::warning);
    findings.verdict = Verdict::yes;
  });
  if (status.verdict() != Verdict::yes) return failed(status);
  return Access::definitions(std::make_shared<Loaded>(Loaded{status, name, std::move(text), std::move(copies)}));
}

}  // namespace

void FileCopies::lend(absl::FunctionRef<void(DefinitionFile&)> work) {
  std::unique_ptr<DefinitionFile> copy;
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    copy = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!copy) copy = std::make_unique<DefinitionFile>(original_);
  work(*copy);
  const cairn::Definitions& before = original_.document().definitions;
  const cairn::Definitions& after = copy->document().definitions;
  if (after.records.size() != before.records.size() || after.predicates.size() != before.predicates.size()) return;
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(copy));
}

Definitions failed(const Answer& status) { return Access::definitions(std::make_shared<Loaded>(Loaded{status})); }

}  // namespace detail

Definitions::Definitions(std::shared_ptr<const detail::Loaded> loaded) : loaded_(std::move(loaded)) {}

Definitions Definitions::from_file(const std::string& path, const Limits& limits) {
  // Standard input belongs to the caller.
  return detail::load(path, limits, [&](Budget& budget) { return Source::read(path == "-" ? "./-" : path, budget); });
}

Definitions Definitions::from_text(std::string_view text, const std::string& name, const Limits& limits) {
  return detail::load(name, limits, [&](Budget& /*budget*/) { return Source(name, std::string(text)); });
}

Definitions Definitions::infer(std::string_view heaps, const Limits& limits) {
  return detail::load("heaps", limits, [&](Budget& budget) {
    std::vector<infer::Sample> samples;
    for (Heap& heap : read_heaps(Source("heaps", std::string(heaps)), budget)) samples.push_back({std::move(heap)});
    infer::Inference inference = infer::infer(samples, {}, budget);
    inference.document.first_predicate = inference.subjects.front();
    return Source("inferred.sl", write(inference.document, Format::sl));
  });
}

const Answer& Definitions::status() const noexcept { return loaded_->status; }

const std::string& Definitions::text() const noexcept { return loaded_->text; }

}  // namespace cairn::api
