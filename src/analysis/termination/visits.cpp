#include "analysis/termination/visits.hpp"

namespace cairn::analysis {
namespace {

/// The mark of a cell that was allocated after counting began.
constexpr uint8_t kYoung = UINT8_MAX;

}  // namespace

void VisitCounter::on_allocate(State& state, Object& cell) {
  if (visits_ > 0 && cell.storage == Storage::heap && is_counting(state)) cell.mark = kYoung;
}

void VisitCounter::on_access(State& state, Object& cell, bool writing) {
  if (visits_ == 0 || cell.storage != Storage::heap || !is_counting(state)) return;
  if (visits_ == kVisitsByWrite) {
    const std::span code(program_.functions[state.place().function].code);
    const auto bit =
        1U << std::ranges::count(code.first(state.place().pc), program::Op::store, &program::Instruction::op) % 7;
    if (!writing || (cell.mark & bit) != 0) return;
    cell.mark |= bit;
  } else {
    if (cell.mark >= visits_ || std::exchange(cell.touched, true)) return;
    ++cell.mark;
  }
  state.notes[kProgress] = 1;
}

void VisitCounter::on_free(State& state, const Object& cell) {
  if (visits_ > 0 && cell.storage == Storage::heap && cell.mark != kYoung && is_counting(state))
    state.notes[kProgress] = 1;
}

}  // namespace cairn::analysis
