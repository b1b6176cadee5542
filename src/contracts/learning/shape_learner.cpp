#include "contracts/learning/shape_learner.hpp"

#include <bit>

#include "contracts/learning/relations.hpp"
#include "contracts/learning/shape_names.hpp"
#include "contracts/learning/spines.hpp"
#include "contracts/sampling/conformance.hpp"

namespace cairn::contracts {

namespace {

using Role = Field::Role;

constexpr int64_t kLargestTag = 4095;
constexpr size_t kMostVariants = 12;

class ShapeLearner {
 public:
  ShapeLearner(const Library& library, const Evidence& evidence)
      : library_(library), evidence_(evidence), shapes_(library.interface.types.size()), cells_(shapes_.size()) {
    for (const auto& sample : evidence.samples) {
      for (uint32_t number = 0; number < count(sample->cells); ++number) {
        const Cell& cell = sample->cells[number];
        if (cell.type != kNone && !is_unlinked(cell)) cells_[cell.shape].push_back({sample.get(), number});
      }
    }
  }

  Shapes run() {
    std::vector<uint32_t> structs;
    for (uint32_t type = 0; type < count(shapes_); ++type) {
      if (library_.type(type).kind != Type::Kind::record) continue;
      shapes_[type].is_allocated = evidence_.allocated.contains(type);
      shapes_[type].is_guessed = evidence_.guessed.contains(type);
      if (library_.is_prefixed(type)) learn_headers(type);
      if (library_.type(type).size == 0) continue;
      structs.push_back(type);
      shapes_[type].variants = {plain_variant(type)};
      learn_spine(shapes_[type], type, cells_[type], library_, evidence_);
    }
    for (const uint32_t type : structs) find_ends_and_strays(type);
    for (const uint32_t type : structs) find_sharers(type);
    for (const uint32_t type : structs) shapes_[type].variants = variants_of(type);
    name_shapes(shapes_, library_);
    return std::move(shapes_);
  }

 private:
  /// What a pointer leads to, in so far as two of them can have the same role.
  static constexpr uint32_t kNumber = kNone - 1;
  static constexpr uint32_t kBytes = kNone;

  bool is_unlinked(const Cell& cell) const {
    const std::vector<Type::Member>& members = library_.type(cell.type).members;
    for (size_t i = 0; i < members.size(); ++i) {
      if (library_.cell_of(members[i].type) == cell.type && cell.members[i].kind == Content::Kind::unset) return true;
    }
    return false;
  }

  Variant plain_variant(uint32_t type) const {
    const Type& declared = library_.type(type);
    Variant variant{declared.name.empty() ? "unnamed" + std::to_string(type) : declared.name, declared.record,
                    declared.size};
    for (const Type::Member& member : declared.members) {
      const Type& own = library_.type(member.type);
      Field& field =
          variant.fields.emplace_back(Field{member.name, member.offset, own.size, own.kind == Type::Kind::pointer});
      if (own.kind == Type::Kind::integer) field.type = own.integer;
      if (own.kind != Type::Kind::array) continue;
      field.role = Role::array;
      field.bytes = LinearTerm::number(own.size);
      field.stride = std::max(library_.type(own.target).size, 1U);
    }
    if (declared.is_flexible) variant.tail = Field{.name = "tail", .offset = declared.size, .role = Role::buffer};
    return variant;
  }

  void learn_headers(uint32_t type) {
    std::map<int64_t, Occurrences> by_entry;
    for (const Occurrence& one : cells_[type]) by_entry[one.cell().entry].push_back(one);
    for (const auto& [entry, cells] : by_entry) {
      Variant variant = plain_variant(cells[0].cell().type);
      variant.entry = entry;
      variant.record = kNone;
      learn_relations(variant, cells[0].cell().type, cells, shapes_, library_, evidence_);
      shapes_[type].variants.push_back(std::move(variant));
    }
  }

  std::vector<Field>& fields_of(uint32_t type) { return shapes_[type].variants[0].fields; }
  bool is_open(uint32_t type, uint32_t member) const {
    const Field& field = shapes_[type].fields()[member];
    return field.is_pointer && field.role == Role::data;
  }

  /// How many pointers of the sample that may own the cell lead to it, through links and through others.
  std::pair<unsigned, unsigned> owners_of(const Snapshot& sample, uint32_t target) const {
    std::pair<unsigned, unsigned> owners;
    for (const Cell& cell : sample.cells) {
      for (size_t i = 0; i < cell.members.size(); ++i) {
        const Role role = cell.members[i].points_to(target) && !library_.is_prefixed(cell.shape)
                              ? shapes_[cell.shape].fields()[i].role
                              : Role::loose;
        if (role != Role::loose && role != Role::back && role != Role::last)
          ++(role == Role::link ? owners.first : owners.second);
      }
      owners.second +=
          std::ranges::count_if(cell.pointers, [&](const auto& entry) { return entry.second.points_to(target); });
    }
    return owners;
  }

  bool is_end_of(uint32_t type, uint32_t last, uint32_t first) const {
    const uint32_t inner = library_.cell_of(library_.type(type).members[first].type);
    if (inner == kNone || !shapes_[inner].is_list() || shapes_[inner].is_ring ||
        library_.cell_of(library_.type(type).members[last].type) != inner)
      return false;
    const auto ends = [&](const Occurrence& one) {
      if (!one[first].is_cell() || one.target(first).shape != inner) return one[first].is_null() && one[last].is_null();
      return one[last].points_to(spine_of(*one.snapshot, shapes_[inner], one[first].index).back());
    };
    const auto differ = [&](const Occurrence& one) { return one[first].index != one[last].index; };
    return std::ranges::all_of(cells_[type], ends) && std::ranges::any_of(cells_[type], differ);
  }

  /// A stray leads into the middle of something, or back to where the cell hangs from.
  bool is_stray(uint32_t type, uint32_t member, const Occurrence& one) const {
    if (!one[member].is_cell()) return false;
    const Cell& target = one.target(member);
    const uint32_t declared = library_.cell_of(library_.type(type).members[member].type);
    if (target.type == kNone)
      return !target.is_given ? one[member].number != 0
                              : target.is_on_heap && declared != kNone && library_.is_holder(declared);
    for (uint32_t above = one.number; above != kNone; above = one.snapshot->cells[above].parent) {
      if (above == one[member].index) return true;
    }
    return one[member].number != target.entry ||
           (!shapes_[target.shape].is_ring && owners_of(*one.snapshot, one[member].index).first > 0);
  }

  void find_ends_and_strays(uint32_t type) {
    std::vector<Field>& fields = fields_of(type);
    for (uint32_t last = 0; last < count(fields); ++last) {
      for (uint32_t first = 0; first < count(fields); ++first) {
        if (first == last || !is_open(type, first) || !is_open(type, last) || !is_end_of(type, last, first)) continue;
        fields[first].last = last;
        fields[last].role = Role::last;
      }
    }
    for (uint32_t i = 0; i < count(fields); ++i) {
      const auto strays = [&](const Occurrence& one) { return is_stray(type, i, one); };
      if (is_open(type, i) && (evidence_.shared.contains({type, i}) || std::ranges::any_of(cells_[type], strays)))
        fields[i].role = Role::loose;
    }
  }

  void find_sharers(uint32_t type) {
    std::vector<Field>& fields = fields_of(type);
    for (uint32_t i = count(fields); i-- > 0;) {
      const auto shares = [&](const Occurrence& one) {
        return one[i].is_cell() && (one.target(i).type != kNone || !one.target(i).is_given) &&
               owners_of(*one.snapshot, one[i].index).second > 1;
      };
      if (is_open(type, i) && !library_.is_holder(type) && std::ranges::any_of(cells_[type], shares))
        fields[i].role = Role::loose;
    }
    bool owns = shapes_[type].is_recursive();
    for (uint32_t i = 0; i < count(fields); ++i) {
      const auto is_made_for_it = [&](const Occurrence& one) { return one[i].is_cell() && !one.target(i).is_given; };
      owns = owns || (is_open(type, i) && std::ranges::any_of(cells_[type], is_made_for_it));
    }
    shapes_[type].is_cursor = !owns && std::ranges::count(fields, Role::loose, &Field::role) > 0;
    for (uint32_t i = 0; shapes_[type].is_cursor && i < count(fields); ++i) {
      if (fields[i].is_pointer && !library_.is_callback(library_.type(type).members[i].type))
        fields[i].role = Role::loose;
    }
  }

  std::set<uint32_t> classes_of(uint32_t type, uint32_t member, const Occurrences& cells) const {
    std::set<uint32_t> classes;
    const uint32_t declared = library_.cell_of(library_.type(type).members[member].type);
    for (const Occurrence& one : cells) {
      if (one[member].is_null()) continue;
      classes.insert(!one[member].is_cell() || one.target(member).is_opaque ? kNumber : one.target(member).shape);
    }
    // An array of one struct looks like that struct.
    if (classes.contains(kBytes) && declared != kNone) classes.erase(declared);
    return classes;
  }

  /// The values that the tag had when what the member points to was freed, and when it was left to the caller.
  std::array<std::set<int64_t>, 2> releases_of(uint32_t type, uint32_t member, uint32_t tag) const {
    std::array<std::set<int64_t>, 2> values;
    for (const Evidence::Release& release : evidence_.releases) {
      if (release.member == Evidence::Member{type, member})
        values[release.is_freed ? 0 : 1].insert(tag != kNone ? release.values[tag].number : 0);
    }
    return values;
  }

  static int64_t separating_bit(const std::array<std::set<int64_t>, 2>& values) {
    for (int64_t bit = (kLargestTag + 1) / 2; bit > 0; bit /= 2) {
      const bool is_set = (*values[1].begin() & bit) != 0;
      const auto agrees = [&](int64_t value) { return ((value & bit) != 0) == is_set; };
      if (std::ranges::all_of(values[1], agrees) && std::ranges::none_of(values[0], agrees)) return bit;
    }
    return 0;
  }

  bool is_lent(uint32_t type, uint32_t member, const Occurrences& cells) const {
    const auto is_given = [&](const Occurrence& one) { return !one[member].is_cell() || one.target(member).is_given; };
    const auto is_set = [&](const Occurrence& one) { return one[member].is_cell(); };
    // A cell that the module makes, and that has links, is made to be a part of its structures.
    const uint32_t inner = library_.cell_of(library_.type(type).members[member].type);
    if (inner != kNone && shapes_[inner].is_recursive() && shapes_[inner].is_allocated) return false;
    return !evidence_.freed.contains({type, member}) && std::ranges::all_of(cells, is_given) &&
           std::ranges::any_of(cells, is_set);
  }

  void add_variant(uint32_t type, Variant variant, const Occurrences& models, const Occurrences& own,
                   const std::map<uint32_t, bool>& lent, Shape& shape) const {
    for (uint32_t i = 0; i < count(variant.fields); ++i) {
      Field& field = variant.fields[i];
      if (field.role == Role::array) learn_elements(field, type, i, models);
      if (!is_open(type, i)) continue;
      field.is_borrowed = lent.contains(i) ? lent.at(i) : is_lent(type, i, models);
      learn_pointer(field, type, i, models);
      if (field.role == Role::structure)
        learn_tops(field, i,
                   std::ranges::any_of(own, [&](const Occurrence& one) { return one[i].is_cell(); }) ? own : models);
    }
    learn_relations(variant, type, models, shapes_, library_, evidence_);
    shape.variants.push_back(std::move(variant));
  }

  static Variant tagged(Variant variant, uint32_t tag, int64_t low, int64_t high) {
    if (low == high) variant.facts.push_back(Constraint::equal(LinearTerm::of(tag), LinearTerm::number(low)));
    if (low < high)
      variant.facts = {Constraint::at_most(LinearTerm::number(low), LinearTerm::of(tag)),
                       Constraint::at_most(LinearTerm::of(tag), LinearTerm::number(high))};
    return variant;
  }

  /// Flags say which of the fields are borrowed.
  bool split_by_flags(uint32_t type, uint32_t tag, const std::vector<uint32_t>& disputed, int64_t greatest,
                      Shape& shape) const {
    std::map<uint32_t, std::pair<int64_t, int64_t>> bits;
    int64_t step = kLargestTag + 1;
    for (const uint32_t member : disputed) {
      const std::array<std::set<int64_t>, 2> values = releases_of(type, member, tag);
      const int64_t bit = values[0].empty() || values[1].empty() ? 0 : separating_bit(values);
      if (bit == 0) return false;
      bits[member] = {bit, *values[1].begin() & bit};
      step = std::min(step, bit);
      greatest = std::max(greatest, bit);
    }
    const auto end = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(greatest) + 1));
    if (std::cmp_greater(end / step, kMostVariants)) return false;
    for (int64_t low = 0; low < end; low += step) {
      std::map<uint32_t, bool> lent;
      for (const auto& [member, bit] : bits) lent[member] = (low & bit.first) == bit.second;
      // What one flag lends, it lends in all its variants alike.
      const auto is_alike = [&](const Occurrence& one) {
        return std::ranges::all_of(bits, [&](const auto& entry) {
          return shapes_[type].fields()[entry.first].role != Role::data || !one[entry.first].is_cell() ||
                 one.target(entry.first).type == kNone || ((one[tag].number ^ low) & entry.second.first) == 0;
        });
      };
      add_variant(type, tagged(shapes_[type].variants[0], tag, low, low + step - 1), cells_[type],
                  those_of(cells_[type], is_alike), lent, shape);
    }
    return true;
  }

  /// A tag says what a union holds.
  bool split_by_values(uint32_t type, uint32_t tag, const std::vector<uint32_t>& disputed,
                       const std::set<int64_t>& values, Shape& shape) const {
    if (values.size() > kMostVariants || values.size() < 2) return false;
    Shape result;
    for (const int64_t value : values) {
      const Occurrences own = those_of(cells_[type], [&](const Occurrence& one) { return one[tag].number == value; });
      std::map<uint32_t, bool> lent;
      for (const uint32_t member : disputed) {
        const std::array<std::set<int64_t>, 2> released = releases_of(type, member, tag);
        if (classes_of(type, member, own).size() > 1 || (released[0].contains(value) && released[1].contains(value)))
          return false;
        lent[member] = released[1].contains(value);
      }
      add_variant(type, tagged(shapes_[type].variants[0], tag, value, value), own, own, lent, result);
    }
    shape.variants = std::move(result.variants);
    return true;
  }

  std::vector<Variant> variants_of(uint32_t type) {
    Shape result;
    std::vector<uint32_t> disputed;
    bool has_unions = false;
    for (uint32_t i = 0; i < count(fields_of(type)); ++i) {
      if (!is_open(type, i)) continue;
      const std::array<std::set<int64_t>, 2> released = releases_of(type, i, kNone);
      const bool is_union = classes_of(type, i, cells_[type]).size() > 1;
      has_unions = has_unions || is_union;
      if (is_union || (!released[0].empty() && !released[1].empty())) disputed.push_back(i);
    }
    for (uint32_t tag = 0; !disputed.empty() && result.variants.empty() && tag < count(fields_of(type)); ++tag) {
      std::set<int64_t> values;
      for (const Occurrence& one : cells_[type]) values.insert(one[tag].is_number() ? one[tag].number : -1);
      if (!fields_of(type)[tag].is_integer() || values.empty() || *values.begin() < 0 || *values.rbegin() > kLargestTag)
        continue;
      if (has_unions || !split_by_flags(type, tag, disputed, *values.rbegin(), result))
        split_by_values(type, tag, disputed, values, result);
    }
    if (result.variants.empty()) add_variant(type, shapes_[type].variants[0], cells_[type], cells_[type], {}, result);
    for (Variant& variant : result.variants) {
      for (Field& field : variant.fields) field.is_measure = field.is_measure && result.variants.size() == 1;
    }
    return std::move(result.variants);
  }

  void learn_callback(Field& field, uint32_t type, uint32_t member, const Occurrences& cells) const {
    std::set<uint32_t> functions;
    for (const Occurrence& one : cells) {
      if (one[member].kind == Content::Kind::unset) return;
      functions.insert(one[member].kind == Content::Kind::function ? one[member].index : kNone);
    }
    if (const auto stored = evidence_.global_functions.find({type, member}); stored != evidence_.global_functions.end())
      functions.insert(stored->second.begin(), stored->second.end());
    field.role = Role::callback;
    field.is_borrowed = false;
    field.is_optional = functions.erase(kNone) > 0 || cells.empty();
    std::erase_if(functions, [&](uint32_t function) { return function >= library_.first_callback; });
    const bool is_hook = !functions.empty() && std::ranges::all_of(functions, [&](uint32_t function) {
      return library_.program.functions[function].is_library();
    });
    field.functions.assign(functions.begin(), functions.end());
    field.provider = functions.empty() ? Provider::client : is_hook ? Provider::module : Provider::either;
    if (!is_hook) field.functions.push_back(library_.callback_for(library_.type(type).members[member].type, ""));
  }

  void learn_pointer(Field& field, uint32_t type, uint32_t member, const Occurrences& cells) const {
    const uint32_t declared = library_.type(type).members[member].type;
    if (library_.is_callback(declared)) return learn_callback(field, type, member, cells);
    std::set<uint32_t> classes = classes_of(type, member, cells);
    const uint32_t inner = library_.cell_of(declared);
    const uint32_t element = library_.type(declared).target;
    field.is_optional =
        classes.empty() || std::ranges::any_of(cells, [&](const Occurrence& one) { return one[member].is_null(); });
    if (classes.empty() && inner != kNone && !library_.is_holder(inner) && !shapes_[inner].is_cursor) classes = {inner};
    if (classes.empty() && library_.is_character(element)) classes = {kBytes};
    const bool is_idle = field.is_borrowed && !evidence_.followed.contains({type, member}) &&
                         !evidence_.freed.contains({type, member}) &&
                         !classes.contains(inner == kNone ? kNumber : inner);
    if (classes.size() != 1 || *classes.begin() == kNumber || is_idle) {
      field.role = classes.size() > 1 && !is_idle ? Role::loose : Role::data;
      field.is_borrowed = false;
    } else if (*classes.begin() != kBytes) {
      field.role = shapes_[*classes.begin()].variants.empty() ? Role::loose : Role::structure;
      field.shape = *classes.begin();
      field.is_optional = field.is_optional || (library_.is_holder(type) && shapes_[field.shape].is_recursive() &&
                                                !shapes_[field.shape].is_ring);
    } else {
      field.role = Role::buffer;
      field.stride = std::max(library_.type(element).size, 1U);
      learn_elements(field, type, member, cells);
    }
  }

  void learn_tops(Field& field, uint32_t member, const Occurrences& cells) const {
    const Shape& inner = shapes_[field.shape];
    std::set<Top> tops;
    for (const Occurrence& one : cells) {
      if (inner.back == kNone || inner.is_ring || !one[member].is_cell() || one.target(member).shape != field.shape)
        continue;
      const Content& back = one.target(member).members[inner.back];
      tops.insert(back.points_to(one.number)          ? Top::owner
                  : back.is_cell() && inner.is_list() ? Top::last
                                                      : Top::nothing);
    }
    if (!tops.empty()) field.tops.assign(tops.begin(), tops.end());
  }

  void learn_elements(Field& field, uint32_t type, uint32_t member, const Occurrences& cells) const {
    std::map<uint32_t, std::set<uint32_t>> classes;
    bool is_given = true;
    for (const Occurrence& one : cells) {
      if (field.role != Role::array && !one[member].is_cell()) continue;
      const int64_t start = field.role == Role::array ? field.offset : 0;
      for (const auto& [offset, content] : (field.role == Role::array ? one.cell() : one.target(member)).pointers) {
        if (!content.is_cell() || offset < start || (field.role == Role::array && offset >= start + field.size))
          continue;
        const Cell& target = one.snapshot->cells[content.index];
        if (target.is_opaque) continue;
        is_given = is_given && target.is_given;
        classes[(offset - start) % field.stride].insert(
            content.number != target.entry || (target.type == kNone && !target.is_text()) ? kNumber : target.shape);
      }
    }
    for (const auto& [offset, found] : classes) {
      const uint32_t shape = *found.begin();
      if (found.size() > 1 || shape == kNumber || field.stride < library_.word() ||
          (shape != kBytes && shapes_[shape].is_ring)) {
        field.role = field.role == Role::array ? Role::array : Role::loose;
        field.elements.clear();
        return;
      }
      field.elements.push_back({.name = "at" + std::to_string(offset),
                                .offset = offset,
                                .size = library_.word(),
                                .is_pointer = true,
                                .role = shape == kBytes ? Role::text : Role::structure,
                                .is_borrowed = is_given && field.role != Role::array &&
                                               !evidence_.freed.contains({type, kNone - 1 - member}),
                                .shape = shape});
    }
  }

  const Library& library_;
  const Evidence& evidence_;
  Shapes shapes_;
  std::vector<Occurrences> cells_;
};

}  // namespace

Shapes learn_shapes(const Library& library, const Evidence& evidence) { return ShapeLearner(library, evidence).run(); }

}  // namespace cairn::contracts
