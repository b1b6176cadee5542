#include "contracts/learning/relations.hpp"

#include <numeric>
#include <ranges>

#include "contracts/sampling/conformance.hpp"
#include "program/arithmetic.hpp"

namespace cairn::contracts {

namespace {

using Role = Field::Role;

class RelationLearner {
 public:
  RelationLearner(Variant& variant, uint32_t type, const Occurrences& cells, const Shapes& shapes,
                  const Library& library, const Evidence& evidence)
      : variant_(variant),
        fields_(variant.fields),
        type_(type),
        cells_(cells),
        shapes_(shapes),
        library_(library),
        evidence_(evidence) {
    for (uint32_t i = 0; i < count(fields_); ++i) {
      const auto is_set = [&](const Occurrence& one) { return one[i].is_number(); };
      if (fields_[i].is_integer() && !cells.empty() && std::ranges::all_of(cells, is_set)) integers_.push_back(i);
    }
  }

  void run() {
    if (variant_.entry != 0) learn_header();
    for (uint32_t i = 0; i < count(fields_); ++i) {
      if (fields_[i].role == Role::structure) learn_counter(i);
      if (fields_[i].role == Role::buffer || fields_[i].role == Role::array) learn_bytes(fields_[i], i);
    }
    if (variant_.tail) learn_bytes(*variant_.tail, kNone);
    for (const uint32_t integer : integers_) {
      const auto indexing = evidence_.indexes.find({type_, integer});
      if (indexing != evidence_.indexes.end() && indexing->second.global != kNone) {
        const Type& array = library_.type(library_.type(indexing->second.global).members[0].type);
        if (array.kind == Type::Kind::array)
          bound(integer, LinearTerm::number(array.size / std::max(library_.type(array.target).size, 1U)));
      }
      fields_[integer].is_measure = variant_.entry == 0 && (fields_[integer].is_measure || counts_all_cells(integer));
    }
  }

 private:
  /// The bytes that a field describes in one sample.
  struct Extent {
    Occurrence owner;
    const Cell* block;
    int64_t start;
    int64_t size;
  };

  int64_t value(const Occurrence& cell, uint32_t field) const { return cell[field].number / fields_[field].unit; }
  bool varies(uint32_t field) const {
    return std::ranges::any_of(cells_,
                               [&](const Occurrence& one) { return one[field].number != cells_[0][field].number; });
  }
  void add_fact(const Constraint& fact) {
    if (std::ranges::count(variant_.facts, fact) == 0) variant_.facts.push_back(fact);
    for (const Monomial& monomial : fact.term.monomials) fields_[monomial.variable].is_measure = variant_.entry == 0;
  }

  /// The constants of a header tell its form, and a length may share a byte with them.
  void learn_header() {
    for (const uint32_t field : std::vector(integers_)) {
      int64_t divisor = 0;
      for (const Occurrence& cell : cells_) divisor = std::gcd(divisor, cell[field].number);
      if (!varies(field) && fields_[field].size == 1 && fields_[field].offset + 1 == variant_.entry) {
        add_fact(Constraint::equal(LinearTerm::of(field), LinearTerm::number(cells_[0][field].number)));
        std::erase(integers_, field);
      } else if (divisor > 1 && fields_.size() == 1) {
        fields_[field].unit = divisor & -divisor;
      }
    }
  }

  void learn_counter(uint32_t member) {
    const Shape& inner = shapes_[fields_[member].shape];
    for (const uint32_t field : integers_) {
      const auto is_length = [&](const Occurrence& one) {
        return std::cmp_equal(one[field].number,
                              one[member].is_cell() ? spine_of(*one.snapshot, inner, one[member].index).size() : 0);
      };
      const auto is_long = [&](const Occurrence& one) { return one[field].number > 1; };
      const auto is_array = [&](uint32_t link) { return inner.fields()[link].repeats > 1; };
      if (!inner.is_recursive() || std::ranges::any_of(inner.links, is_array) ||
          std::ranges::none_of(cells_, is_long) || !std::ranges::all_of(cells_, is_length))
        continue;
      fields_[member].counter = field;
      fields_[field].is_measure = true;
      return;
    }
  }

  /// Such a counter, as that of a hash table, gets no relation, but contracts can keep it from overflowing.
  bool counts_all_cells(uint32_t field) const {
    if (!varies(field)) return false;
    return std::ranges::all_of(cells_, [&](const Occurrence& one) {
      const std::vector<bool> reached = one.snapshot->reached_from(one.number);
      const auto is_below = [&](const Cell& cell) {
        return cell.type != kNone && reached[&cell - one.snapshot->cells.data()];
      };
      return one[field].number + 1 == std::ranges::count_if(one.snapshot->cells, is_below);
    });
  }

  bool is_index(uint32_t field, uint32_t member) const {
    const auto found = evidence_.indexes.find({type_, field});
    return found != evidence_.indexes.end() &&
           found->second.members.contains(member != kNone && fields_[member].role == Role::buffer ? member : kNone);
  }

  std::optional<LinearTerm> exact_size(const std::vector<Extent>& extents, const Field& buffer,
                                       bool may_be_text) const {
    for (const int64_t unit : {int64_t{buffer.stride}, int64_t{1}}) {
      // Of a length and a capacity that were always equal, the capacity is usually declared later.
      for (const uint32_t field : std::views::reverse(integers_)) {
        const auto excess = [&](const Extent& one) {
          return program::Wide{one.size} - program::Wide{unit} * value(one.owner, field);
        };
        const auto fits = [&](const Extent& one) { return excess(one) == excess(extents[0]); };
        const auto differs = [&](const Extent& one) { return one.size != extents[0].size; };
        const bool is_telling =
            std::ranges::any_of(extents, differs) ||
            (!may_be_text && value(extents[0].owner, field) > 1 && excess(extents[0]) <= (variant_.tail ? 1 : 0));
        if (is_telling && excess(extents[0]) >= 0 && excess(extents[0]) <= 2 * buffer.stride + 8 &&
            std::ranges::all_of(extents, fits))
          return LinearTerm::number(static_cast<int64_t>(excess(extents[0]))).add(field, unit);
      }
    }
    return std::nullopt;
  }

  std::optional<LinearTerm> least_size(const std::vector<Extent>& extents, const Field& buffer, uint32_t member) const {
    for (const uint32_t field : integers_) {
      program::Wide spare = buffer.stride;
      for (const Extent& one : extents)
        spare = std::min(spare, one.size - program::Wide{buffer.stride} * value(one.owner, field));
      const auto is_natural = [&](const Extent& one) { return value(one.owner, field) >= 0; };
      const auto differs = [&](const Extent& one) { return one.size != extents[0].size; };
      if (is_index(field, member) && spare >= 0 && varies(field) && std::ranges::any_of(extents, differs) &&
          std::ranges::all_of(extents, is_natural))
        return LinearTerm::number(spare == buffer.stride ? buffer.stride : 0).add(field, buffer.stride);
    }
    return std::nullopt;
  }

  bool learn_bits(Field& buffer, const std::vector<Extent>& extents) {
    const int64_t word = int64_t{8} * buffer.stride;
    for (const uint32_t field : integers_) {
      const auto fits = [&](const Extent& one) {
        const int64_t spare = 8 * one.size - value(one.owner, field);
        return spare >= 0 && spare <= word && one.size % buffer.stride == 0;
      };
      const auto differs = [&](const Extent& one) { return one.size != extents[0].size; };
      if (!buffer.elements.empty() || std::ranges::none_of(extents, differs) || !std::ranges::all_of(extents, fits))
        continue;
      const auto is_positive = [&](const Occurrence& one) { return value(one, field) > 0; };
      buffer.bytes = LinearTerm::of(field);
      buffer.counts_bits = true;
      add_fact(Constraint::at_most(LinearTerm::number(std::ranges::all_of(cells_, is_positive) ? 1 : 0), buffer.bytes));
      return true;
    }
    return false;
  }

  void learn_bytes(Field& buffer, uint32_t member) {
    std::vector<Extent> extents;
    for (const Occurrence& one : cells_) {
      if (buffer.role == Role::buffer && member != kNone) {
        if (one[member].is_cell())
          extents.push_back(
              {one, &one.target(member), one[member].number, one.target(member).size - one[member].number});
      } else {
        extents.push_back(
            {one, &one.cell(), buffer.offset, member == kNone ? one.cell().size - buffer.offset : buffer.size});
      }
    }
    const auto is_text = [](const Extent& one) { return one.block->is_text(); };
    const bool may_be_text =
        buffer.role == Role::buffer && member != kNone && buffer.stride == 1 && std::ranges::all_of(extents, is_text);
    if (extents.empty() || member == kNone || buffer.role == Role::buffer) {
      std::optional<LinearTerm> size = extents.empty() ? std::nullopt : exact_size(extents, buffer, may_be_text);
      if (!size && member != kNone && learn_bits(buffer, extents)) return;
      if (!size && !extents.empty()) size = least_size(extents, buffer, member);
      const auto is_indexed = [&](uint32_t field) { return is_index(field, member); };
      if (!size && may_be_text && std::ranges::none_of(integers_, is_indexed)) buffer.role = Role::text;
      if (extents.empty() || buffer.role == Role::text) return;
      buffer.bytes = size.value_or(LinearTerm::number(std::ranges::min(extents, {}, &Extent::size).size));
    }
    LinearTerm capacity = LinearTerm::number(buffer.bytes.constant / buffer.stride);
    if (!buffer.bytes.is_constant()) {
      const auto [field, unit] = buffer.bytes.monomials[0];
      const auto is_positive = [&, known = field](const Occurrence& one) { return value(one, known) > 0; };
      add_fact(Constraint::at_most(
          LinearTerm::number(buffer.bytes.constant == 0 && std::ranges::all_of(cells_, is_positive) ? 1 : 0),
          LinearTerm::of(field)));
      if (unit != buffer.stride) return;
      capacity = LinearTerm::of(field);
    }
    std::vector<uint32_t> indexes;
    for (const uint32_t field : integers_) {
      if ((is_index(field, member) || variant_.entry != 0) &&
          (capacity == LinearTerm::of(field) || bound(field, capacity)))
        indexes.push_back(field);
    }
    learn_content(buffer, extents, indexes, capacity);
  }

  void learn_content(Field& buffer, const std::vector<Extent>& extents, std::vector<uint32_t> indexes,
                     const LinearTerm& capacity) const {
    std::ranges::stable_partition(indexes, [&](uint32_t field) { return capacity != LinearTerm::of(field); });
    if (!buffer.elements.empty()) buffer.used = capacity;
    for (const uint32_t field : indexes) {
      const auto ends_there = [&](const Extent& one) {
        return one.block->is_zero_at(one.start + value(one.owner, field)) != false;
      };
      const auto has_letters = [&](const Extent& one) {
        return value(one.owner, field) > 0 && one.block->is_zero_at(one.start) == false;
      };
      if (buffer.stride == 1 && !buffer.zero_at && std::ranges::all_of(extents, ends_there) &&
          (variant_.entry != 0 || std::ranges::any_of(extents, has_letters)))
        buffer.zero_at = LinearTerm::of(field);
      const auto owns_so_many = [&](const Extent& one) {
        return std::ranges::none_of(one.block->pointers, [&](const auto& entry) {
          return entry.second.is_cell() && entry.first >= one.start + value(one.owner, field) * buffer.stride &&
                 entry.first < one.start + one.size && !one.owner.snapshot->cells[entry.second.index].is_given;
        });
      };
      if (buffer.used == capacity && varies(field) && std::ranges::all_of(extents, owns_so_many))
        buffer.used = LinearTerm::of(field);
    }
    for (Field& element : buffer.elements) {
      element.is_optional = std::ranges::any_of(extents, [&](const Extent& one) {
        const int64_t used = std::min<int64_t>(value_of(buffer.used, fields_, one.owner.cell()).value_or(0), 256);
        for (int64_t i = 0; i < used; ++i) {
          if (one.block->pointer_at(one.start + i * buffer.stride + element.offset, library_.word()).is_null())
            return true;
        }
        return false;
      });
    }
  }

  /// Tells whether the field stays between 0, or -1, and the limit.
  bool bound(uint32_t field, const LinearTerm& limit) {
    int64_t least = 0;
    int64_t room = INT64_MAX;
    for (const Occurrence& one : cells_) {
      least = std::min(least, value(one, field));
      if (least < -1) return false;
      room = std::min(room, value_of(limit, fields_, one.cell()).value_or(0) - value(one, field));
    }
    if (room < 0) return false;
    // A field that never moves while structures grow is the head of a queue, say, which wraps before the limit.
    const bool stays_below =
        variant_.entry == 0 &&
        (room == 1 || (room > 0 && (!varies(field) || evidence_.remainders.contains({type_, field}))));
    add_fact(Constraint::at_most(LinearTerm::number(least), LinearTerm::of(field)));
    add_fact(stays_below ? Constraint::less(LinearTerm::of(field), limit)
                         : Constraint::at_most(LinearTerm::of(field), limit));
    return true;
  }

  Variant& variant_;
  std::vector<Field>& fields_;
  uint32_t type_;
  const Occurrences& cells_;
  const Shapes& shapes_;
  const Library& library_;
  const Evidence& evidence_;
  std::vector<uint32_t> integers_;  ///< the fields that always hold one
};

}  // namespace

void learn_relations(Variant& variant, uint32_t type, const Occurrences& cells, const Shapes& shapes,
                     const Library& library, const Evidence& evidence) {
  RelationLearner(variant, type, cells, shapes, library, evidence).run();
}

}  // namespace cairn::contracts
