#include "contracts/sampling/conformance.hpp"

namespace cairn::contracts {

using Role = Field::Role;

std::optional<int64_t> value_of(const LinearTerm& term, const std::vector<Field>& fields, const Cell& cell) {
  int64_t sum = term.constant;
  for (const auto& [field, coefficient] : term.monomials) {
    const Content& content = cell.members[field];
    int64_t product = 0;
    if (!content.is_number() || content.number % fields[field].unit != 0 ||
        __builtin_mul_overflow(content.number / fields[field].unit, coefficient, &product) ||
        __builtin_add_overflow(sum, product, &sum))
      return std::nullopt;
  }
  return sum;
}

const Variant* variant_of(const Shape& shape, const Cell& cell) {
  for (const Variant& variant : shape.variants) {
    const auto holds = [&](const Constraint& fact) {
      const std::optional<int64_t> value = value_of(fact.term, variant.fields, cell);
      return value && fact.holds_at(*value);
    };
    if (variant.entry == cell.entry && variant.fields.size() == cell.members.size() &&
        std::ranges::all_of(variant.facts, holds))
      return &variant;
  }
  return nullptr;
}

std::vector<uint32_t> spine_of(const Snapshot& snapshot, const Shape& shape, uint32_t cell) {
  std::vector<uint32_t> cells{cell};
  const auto add = [&](const Content& content) {
    if (content.is_cell() && snapshot.cells[content.index].shape == snapshot.cells[cell].shape &&
        std::ranges::count(cells, content.index) == 0)
      cells.push_back(content.index);
  };
  for (size_t next = 0; next < cells.size(); ++next) {
    const Cell& own = snapshot.cells[cells[next]];
    for (const uint32_t link : shape.links) {
      const Field& field = shape.fields()[link];
      add(own.members[link]);
      for (const auto& [offset, content] : own.pointers) {
        if (field.repeats > 1 && offset >= field.offset && offset < field.offset + field.size * field.repeats)
          add(content);
      }
    }
  }
  return cells;
}

bool Conformance::holds_at(uint32_t root) {
  const uint32_t shape = snapshot_.cells[root].shape;
  return shape != kNone && !shapes_[shape].variants.empty() &&
         structure({.role = Role::structure, .shape = shape}, {Content::Kind::cell, root, snapshot_.cells[root].entry},
                   kNone);
}

bool Conformance::spine(uint32_t first, uint32_t shape, const Content& top) {
  const Shape& own = shapes_[shape];
  std::vector<std::pair<uint32_t, Content>> pending{{first, top}};
  bool is_closed = false;
  while (!pending.empty()) {
    const auto [number, back] = pending.back();
    pending.pop_back();
    if (!node(number, shape)) return false;
    const Cell& cell = snapshot_.cells[number];
    if (own.back != kNone &&
        !(back.is_cell() ? cell.members[own.back].points_to(back.index) : cell.members[own.back].is_null()))
      return false;
    for (const uint32_t link : own.links) {
      const Field& field = own.fields()[link];
      for (uint32_t i = 0; i < field.repeats; ++i) {
        const Content child = field.repeats > 1 ? cell.pointer_at(field.offset + i * word_, word_) : cell.members[link];
        if (own.is_ring && child.points_to(first)) {
          is_closed = true;
        } else if (child.is_cell() && child.number == 0) {
          pending.emplace_back(child.index, Content{Content::Kind::cell, number});
        } else if (!child.is_null()) {
          return false;
        }
      }
    }
  }
  return is_closed == own.is_ring;
}

bool Conformance::node(uint32_t number, uint32_t shape) {
  const Cell& cell = snapshot_.cells[number];
  const Variant* variant = cell.shape == shape && take(number) ? variant_of(shapes_[shape], cell) : nullptr;
  if (variant == nullptr) return false;
  for (size_t i = 0; i < variant->fields.size(); ++i) {
    if (!payload(variant->fields[i], cell.members[i], *variant, number)) return false;
  }
  return !variant->tail || bytes(*variant->tail, number, variant->size, *variant, number);
}

bool Conformance::structure(const Field& field, const Content& content, uint32_t owner) {
  const Shape& shape = shapes_[field.shape];
  const auto member = [&](uint32_t number) { return snapshot_.cells[owner].members[number]; };
  if (content.is_null())
    return field.is_optional && (field.last == kNone || member(field.last).is_null()) &&
           (field.counter == kNone || member(field.counter).is_null());
  if (!content.is_cell() || snapshot_.cells[content.index].shape != field.shape) return false;
  if (!shape.is_recursive())
    return content.number == snapshot_.cells[content.index].entry && node(content.index, field.shape);
  const std::vector<uint32_t> cells = spine_of(snapshot_, shape, content.index);
  if (content.number != 0 || (field.last != kNone && !member(field.last).points_to(cells.back())) ||
      (field.counter != kNone &&
       !(member(field.counter).is_number() && std::cmp_equal(member(field.counter).number, cells.size()))))
    return false;
  const Content last{Content::Kind::cell, cells.back()};
  if (shape.back == kNone || shape.is_ring) return spine(content.index, field.shape, last);
  const Content& top = snapshot_.cells[content.index].members[shape.back];
  const auto fits = [&](Top allowed) {
    return allowed == Top::nothing ? top.is_null() : top.points_to(allowed == Top::last ? last.index : owner);
  };
  return std::ranges::any_of(field.tops, fits) && spine(content.index, field.shape, top);
}

bool Conformance::payload(const Field& field, const Content& content, const Variant& variant, uint32_t owner) {
  switch (field.role) {
    case Role::structure: return structure(field, content, owner);
    case Role::array: return bytes(field, owner, field.offset, variant, owner);
    case Role::callback: return content.is_null() ? field.is_optional : content.kind == Content::Kind::function;
    case Role::text:
    case Role::buffer: break;
    default: return true;
  }
  if (content.is_null())
    return field.is_optional && (field.role == Role::text || field.bytes.is_constant() ||
                                 value_of(field.bytes, variant.fields, snapshot_.cells[owner]) == field.bytes.constant);
  if (!content.is_cell() ||
      (!(field.is_borrowed && snapshot_.cells[content.index].is_given) &&
       (content.number != 0 || !snapshot_.cells[content.index].is_on_heap || !take(content.index))))
    return false;
  return field.role == Role::text ? snapshot_.cells[content.index].is_text()
                                  : bytes(field, content.index, content.number, variant, owner);
}

bool Conformance::bytes(const Field& field, uint32_t cell, int64_t start, const Variant& variant, uint32_t owner) {
  const Cell& block = snapshot_.cells[cell];
  const auto value = [&](const LinearTerm& term) { return value_of(term, variant.fields, snapshot_.cells[owner]); };
  const std::optional<int64_t> size = value(field.bytes);
  const std::optional<int64_t> used = value(field.used);
  if (!size || !used || *size < 0 || (field.counts_bits ? (*size + 7) / 8 : *size) > block.size - start) return false;
  if (field.zero_at && (!value(*field.zero_at) || block.is_zero_at(start + *value(*field.zero_at)) == false))
    return false;
  constexpr int64_t kMostElements = 4096;
  for (int64_t i = 0; !field.elements.empty() && i < std::min(*used, kMostElements); ++i) {
    for (const Field& member : field.elements) {
      if (!payload(member, block.pointer_at(start + i * field.stride + member.offset, word_), variant, cell))
        return false;
    }
  }
  return true;
}

}  // namespace cairn::contracts
