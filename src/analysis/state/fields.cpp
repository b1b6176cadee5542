#include "analysis/state/fields.hpp"

#include <algorithm>

namespace cairn::analysis {

namespace {

bool is_zero(const Field& field) { return field.value == Value::of(0); }

/// Appends what the field has between two offsets.
void append_piece(Fields& pieces, const Field& field, uint64_t from, uint64_t to) {
  from = std::max<uint64_t>(from, field.offset);
  to = std::min(to, field.end());
  if (from >= to) return;
  Field piece{static_cast<uint32_t>(from), static_cast<uint32_t>(to - from), field.value};
  if (piece.size != field.size && !is_zero(field)) {
    if (!field.value.is_number()) return;
    piece.value = Value::of(program::wrapped(field.value.number() >> (8 * (from - field.offset)), 8 * piece.size));
  }
  pieces.push_back(piece);
}

}  // namespace

Fields slice(const Fields& fields, uint32_t offset, uint32_t size) {
  Fields pieces;
  for (const Field& field : fields) append_piece(pieces, field, offset, uint64_t{offset} + size);
  for (Field& piece : pieces) piece.offset -= offset;
  return pieces;
}

void overwrite(Fields& fields, uint32_t offset, uint32_t size, const Fields& content) {
  for (Field& field : fields) {
    if (field.offset != offset || field.size != size || content.size() != 1 || content[0].size != size) continue;
    field.value = content[0].value;
    return;
  }
  Fields result;
  for (const Field& field : fields) append_piece(result, field, 0, offset);
  for (const Field& field : content) result.push_back({offset + field.offset, field.size, field.value});
  for (const Field& field : fields) append_piece(result, field, uint64_t{offset} + size, UINT64_MAX);
  fields = std::move(result);
}

std::optional<Value> value_at(const Fields& fields, uint32_t offset, uint32_t size) {
  for (const Field& field : fields) {
    if (field.offset == offset && field.size == size) return field.value;
  }
  uint64_t number = 0;
  uint32_t known = 0;
  for (const Field& piece : slice(fields, offset, size)) {
    if (!piece.value.is_number()) return std::nullopt;
    number |= program::as_unsigned(piece.value.number(), 8 * piece.size) << (8 * piece.offset);
    known += piece.size;
  }
  return known == size ? std::optional(Value::of(program::wrapped(number, 8 * size))) : std::nullopt;
}

bool is_blank(const Fields& fields, uint32_t offset, uint32_t size) {
  return std::ranges::none_of(
      fields, [&](const Field& field) { return field.offset < uint64_t{offset} + size && offset < field.end(); });
}

void join_zeros(Fields& fields) {
  size_t kept = 0;
  for (const Field& field : fields) {
    if (kept > 0 && is_zero(field) && is_zero(fields[kept - 1]) && fields[kept - 1].end() == field.offset) {
      fields[kept - 1].size += field.size;
    } else {
      fields[kept++] = field;
    }
  }
  fields.resize(kept);
}

}  // namespace cairn::analysis
