#include "contracts/modules/supplements.hpp"

#include <algorithm>

#include "contracts/modules/owning.hpp"

namespace cairn::contracts {

namespace {

constexpr uint64_t kStepsForCells = 500'000;

bool hands_out_cells(const Library& library, const Shapes& shapes) {
  return std::ranges::any_of(library.interface.signatures, [&](const Signature& signature) {
    const uint32_t shape = library.cell_of(signature.result);
    return shape != kNone && shapes[shape].is_recursive();
  });
}

bool has_claim(const std::vector<Case>& cases, Claim::Kind kind) {
  return std::ranges::any_of(cases,
                             [&](const Case& one) { return std::ranges::count(one.claims, kind, &Claim::kind) > 0; });
}

bool reads_destructor(const Sketch& sketch, const Shapes& shapes) {
  return std::ranges::any_of(sketch.nodes, [&](const Sketch::Node& node) {
    return std::ranges::any_of(node.pointers, [&](const Sketch::Pointer& pointer) {
      return shapes[node.shape].fields()[pointer.field].is_destructor;
    });
  });
}

}  // namespace

Supplements::Supplements(const Library& library, const Shapes& shapes, uint32_t destructor)
    : shapes_(shapes),
      destructor_(destructor),
      owning_(with_items(library, shapes)),
      freeing_(with_destructors(library, owning_, destructor)),
      hands_out_cells_(hands_out_cells(library, shapes)) {}

const Shapes& Supplements::shapes_for(Supplement supplement) const {
  return !speaks_of_items(supplement) ? shapes_ : supplement == Supplement::owning ? owning_ : freeing_;
}

std::vector<std::pair<Supplement, Contract>> Supplements::prove(const Subjects& subjects, const Assessment& assessment,
                                                                const Contract& plain, const analysis::Subject& subject,
                                                                Budget& budget) const {
  std::vector<std::pair<Supplement, Contract>> proved;
  for (const Supplement supplement : kSupplements) {
    if (supplement == Supplement::none || shapes_for(supplement).empty()) continue;
    const ItemShapes items{shapes_for(supplement), supplement == Supplement::owning ? kOwningPrefix : kFreeingPrefix,
                           destructor_};
    std::optional<Contract> contract =
        names_cells(supplement) ? by_cells(supplement, subjects, assessment, plain, subject, budget)
                                : owning_contract(subjects.library, subjects.signature, items, plain, subject, budget);
    if (contract) proved.emplace_back(supplement, std::move(*contract));
  }
  return proved;
}

// A predicate lets a function rearrange the whole structure, so its caller forgets where each cell is. One that looks
// at only a few cells can instead be proved from its sketches.
std::optional<Contract> Supplements::by_cells(Supplement supplement, const Subjects& subjects, Assessment assessment,
                                              const Contract& plain, const analysis::Subject& subject,
                                              Budget& budget) const {
  const Library& library = subjects.library;
  const Shapes& shapes = shapes_for(supplement);
  if (speaks_of_items(supplement))
    std::erase_if(assessment.sketches, [&](const Sketch& sketch) { return !reads_destructor(sketch, shapes); });
  if (!hands_out_cells_ || assessment.has_loose_pointers || assessment.sketches.empty() ||
      !has_claim(plain.before, Claim::Kind::structure))
    return std::nullopt;
  const bool is_bounded = std::ranges::any_of(plain.before, [](const Case& one) { return !one.arithmetic.empty(); });
  Contract contract =
      precondition_for({library, shapes, subjects.needs, subjects.signature, subjects.globals}, assessment,
                       {Strength::Extent::sketches, is_bounded ? Strength::Bounds::near : Strength::Bounds::none});
  Proof proof =
      contracts::prove(subject, shapes, library.stubs[subjects.signature],
                       library.cell_of(library.interface.signatures[subjects.signature].result), std::move(contract),
                       {{.summaries = false, .paths = 512, .owning = false}}, kStepsForCells, budget);
  if (subject.tracer) subject.tracer(plain.function + " cell by cell: " + proof.problem);
  if (proof.status != Proof::Status::proved || has_claim(proof.contract.after, Claim::Kind::memory))
    return std::nullopt;
  return std::move(proof.contract);
}

}  // namespace cairn::contracts
