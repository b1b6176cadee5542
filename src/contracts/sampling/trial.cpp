#include "contracts/sampling/trial.hpp"

#include "contracts/sampling/conformance.hpp"

namespace cairn::contracts {

using Role = Field::Role;

void Footprint::add(const Footprint& other) {
  for (bool Footprint::* flag :
       {&Footprint::touches, &Footprint::writes, &Footprint::frees, &Footprint::reads_links, &Footprint::reads_back,
        &Footprint::writes_links, &Footprint::keeps_a_link, &Footprint::goes_down, &Footprint::goes_up,
        &Footprint::uses_payload, &Footprint::keeps_a_field, &Footprint::reads})
    this->*flag = this->*flag || other.*flag;
}

Footprint footprint_of(const Use& use, const Shape& shape) {
  Footprint footprint{.touches = use.end > 0 || use.is_freed,
                      .writes = use.written != 0,
                      .frees = use.is_freed,
                      .reads = use.read != 0};
  size_t written = 0;
  for (const Field& field : shape.fields()) {
    const uint64_t mask = Use::mask(field.offset, uint64_t{field.size} * field.repeats);
    const bool is_written = (use.written & mask) != 0;
    written += is_written ? 1 : 0;
    if (field.role == Role::link) footprint.reads_links = footprint.reads_links || (use.read & mask) != 0;
    if (field.role == Role::back) footprint.reads_back = (use.read & mask) != 0;
    if (field.role == Role::link || field.role == Role::back) {
      footprint.writes_links = footprint.writes_links || is_written;
      footprint.keeps_a_link = footprint.keeps_a_link || !is_written;
    }
    const bool owns = field.role == Role::link || (field.is_payload() && field.role != Role::array);
    footprint.keeps_a_field = footprint.keeps_a_field || (owns && !is_written);
    const bool is_content = field.role == Role::array && ((use.read | use.written) & mask) != 0;
    footprint.uses_payload = footprint.uses_payload || is_content || (field.is_payload() && is_written) ||
                             (field.role == Role::callback && (use.read & mask) != 0);
  }
  footprint.keeps_a_field = footprint.keeps_a_field || (written < 2 && shape.fields().size() > 1);
  footprint.uses_payload =
      footprint.uses_payload || (use.is_freed && shape.has_payload()) || (shape.variants[0].tail && footprint.touches);
  return footprint;
}

Footprint footprint_of(const Snapshot& before, uint32_t cell, const Shape& shape, const Observation& seen) {
  const Cell& own = before.cells[cell];
  Footprint footprint = footprint_of(seen.use_of(own.block), shape);
  const auto is_touched = [&](uint32_t number) { return seen.uses.contains(before.cells[number].block); };
  if (shape.is_recursive()) {
    const std::vector<uint32_t> spine = spine_of(before, shape, cell);
    footprint.goes_down = std::any_of(spine.begin() + 1, spine.end(), is_touched);
    const Content* back = shape.back != kNone ? &own.members[shape.back] : nullptr;
    footprint.goes_up =
        back != nullptr && footprint.reads_back && back->is_cell() && back->index != cell && is_touched(back->index);
  }
  const Variant* variant = variant_of(shape, own);
  for (size_t i = 0; variant != nullptr && i < own.members.size(); ++i) {
    const Field& field = variant->fields[i];
    if ((field.is_payload() || field.role == Role::last) && own.members[i].is_cell() &&
        is_touched(own.members[i].index))
      footprint.uses_payload = true;
  }
  return footprint;
}

}  // namespace cairn::contracts
