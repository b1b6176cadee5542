#include "analysis/staging/staged_program.hpp"

#include <algorithm>

namespace cairn::analysis {

StagedProgram::StagedProgram(program::Program source, Staging chosen, const ltl::Formula* watched, Budget& budget)
    : program(std::move(source)), staging(std::move(chosen)), layouts(layouts_of(staging.input.definitions, program)) {
  if (program.has_threads() && (watched != nullptr || !staging.input.cases.empty()))
    throw GiveUp(staging.input.cases.empty()
                     ? "a temporal formula for a program with threads, or one that may misuse a lock, is not supported"
                     : "a precondition for a program with threads or locks is not supported");
  given_shapes = std::make_unique<GivenShapes>(staging.input.definitions, layouts, program, staging.domains);
  name_parameters();
  observer = staging.function;
  if (watched != nullptr) write_observer(*watched);
  if (!staging.input.cases.empty()) build_start(budget);
  for (size_t atom = 0; watched != nullptr && atom < watched->atoms.size(); ++atom) resolve(watched->atoms[atom]);
  number_slots();
}

void StagedProgram::number_slots() {
  const auto number = [&](Origin& origin) {
    if (origin.kind != Origin::Kind::variable && origin.kind != Origin::Kind::global) return;
    origin.slot = slots.size();
    slots.push_back(origin);
  };
  number(marked);
  std::ranges::for_each(originals, number);
  for (auto& [name, origin] : origins_) number(origin);
}

}  // namespace cairn::analysis
