#include "analysis/state/arrays/pieces.hpp"

namespace cairn::analysis {

Pieces pieces_of(const Object& cell) {
  Pieces pieces;
  pieces.reserve(2 * (cell.fields.size() + cell.segments.size()) + 3);
  Term end;
  const auto add = [&](const Segment& piece) {
    if (piece.from != end) pieces.push_back({end, piece.from});
    pieces.push_back(piece);
    end = piece.to;
  };
  auto segment = cell.segments.begin();
  for (uint32_t number = 0; number <= count(cell.fields); ++number) {
    for (; segment != cell.segments.end() && segment->fields_before == number; ++segment) add(*segment);
    if (number == cell.fields.size()) break;
    const Field& field = cell.fields[number];
    const bool is_zero = field.value == Value::of(0);
    add({{field.offset},
         {static_cast<int64_t>(field.end())},
         is_zero ? Value() : field.value,
         is_zero ? Elements::kZero : ElementId()});
  }
  if (end != cell.extent) pieces.push_back({end, cell.extent});
  return pieces;
}

void set_pieces(Object& cell, const Pieces& pieces) {
  cell.fields.clear();
  cell.segments.clear();
  for (const Segment& piece : pieces) {
    if (piece.is_blank() || (piece.from == piece.to && piece.element == Elements::kZero && !piece.is_single()))
      continue;
    const bool is_fixed = piece.from.is_constant() && piece.to.is_constant() && piece.to.constant <= INT32_MAX;
    if (is_fixed && piece.stride == 0 && (piece.is_single() || piece.element == Elements::kZero)) {
      cell.fields.push_back({static_cast<uint32_t>(piece.from.constant),
                             static_cast<uint32_t>(piece.to.constant - piece.from.constant),
                             piece.is_single() ? piece.value : Value::of(0)});
    } else {
      cell.segments.emplace_back(piece).fields_before = count(cell.fields);
    }
  }
}

bool has_gaps(const Segment& piece, const Elements& elements) {
  if (!piece.is_run()) return false;
  uint32_t covered = 0;
  for (const Member& member : elements[piece.element].members) covered += member.size;
  return covered < elements[piece.element].stride;
}

}  // namespace cairn::analysis
