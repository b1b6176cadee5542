#include "contracts/sampling/sketch.hpp"

#include <algorithm>
#include <map>

namespace cairn::contracts {

namespace {

using Role = Field::Role;

class Sketcher {
 public:
  Sketcher(const Snapshot& before, const std::vector<uint32_t>& cells, const Library& library, const Shapes& shapes,
           const Observation& seen)
      : before_(before), cells_(cells), library_(library), shapes_(shapes), seen_(seen) {}

  Sketch run() {
    for (uint32_t i = 0; i < count(cells_); ++i) {
      const uint32_t cell = cells_[i];
      sketch_.arguments.push_back(cell != kNone ? node_for({cell, before_.cells[cell].shape}) : kNone);
      if (const uint32_t pointer = pointer_at(kNone, i); cell != kNone && pointer != kNone)
        operands_[pointer] = {{sketch_.arguments.back()}, true};
    }
    while (sketch_.nodes.size() < spots_.size()) add_node(spots_[sketch_.nodes.size()]);
    for (const auto& [left, right] : seen_.comparisons) {
      if (!operands_.contains(left) || !operands_.contains(right) ||
          (operands_[left].is_settled && operands_[right].is_settled))
        continue;
      const auto [first, second] = std::minmax(operands_[left].operand, operands_[right].operand);
      sketch_.tests.insert({first, second, seen_.pointers[left].equals(seen_.pointers[right].value)});
    }
    return std::move(sketch_);
  }

 private:
  /// A cell, or one link of it that is taken for a holder.
  struct Spot {
    uint32_t cell;
    uint32_t shape;
    uint32_t link = kNone;
    bool operator==(const Spot&) const = default;
  };
  struct Known {
    Sketch::Operand operand;
    bool is_settled = false;  ///< It is null, or leads to a node.
  };

  uint32_t node_for(const Spot& spot) {
    if (std::ranges::count(spots_, spot) == 0) spots_.push_back(spot);
    return std::ranges::find(spots_, spot) - spots_.begin();
  }

  uint32_t pointer_at(uint32_t block, int64_t offset) const {
    const auto found = std::ranges::find_if(
        seen_.pointers, [&](const Observation::Pointer& one) { return one.block == block && one.offset == offset; });
    return found != seen_.pointers.end() ? found - seen_.pointers.begin() : kNone;
  }

  bool is_struct(uint32_t shape) const {
    return shape != kNone && !shapes_[shape].variants.empty() && shapes_[shape].variants[0].entry == 0;
  }

  /// Nothing if no contract can name the place. A function that is given the address of a link cannot tell whether
  /// that is a variable or a field, unless it looks at the rest of the cell.
  std::optional<Sketch::Pointer> follow(uint32_t field, uint32_t declared, const Content& content) {
    const Cell& target = before_.cells[content.index];
    const Use& use = seen_.use_of(target.block);
    const bool is_argument = std::ranges::count(cells_, content.index) > 0;
    if (!is_struct(target.shape) || (use.read == 0 && use.written == 0 && !use.is_freed && !is_argument))
      return std::nullopt;
    const std::vector<Field>& fields = shapes_[target.shape].fields();
    const auto link = std::ranges::find(fields, content.number, &Field::offset);
    if (link == fields.end() && content.number != 0) return std::nullopt;
    if (library_.is_holder(declared) && declared != target.shape && is_struct(declared) && link != fields.end() &&
        link->repeats == 1 && !is_argument && !use.is_freed &&
        ((use.read | use.written) & ~Use::mask(link->offset, link->size)) == 0)
      return Sketch::Pointer{field, node_for({content.index, declared, static_cast<uint32_t>(link - fields.begin())})};
    return Sketch::Pointer{field, node_for({content.index, target.shape}), content.number};
  }

  void add_pointer(Sketch::Node& node, uint32_t field, const Cell& cell, uint32_t member) {
    const Content& content = cell.members[member];
    const uint32_t pointer = pointer_at(cell.block, shapes_[cell.shape].fields()[member].offset);
    // One that was read as a part of a larger copy may have been put to any use.
    const bool is_followed = pointer == kNone || seen_.pointers[pointer].is_followed;
    const bool is_tested = pointer == kNone || seen_.pointers[pointer].is_tested;
    std::optional<Sketch::Pointer> found;
    if (content.is_null() && is_tested) found = {field, kNone};
    if (content.is_cell() && is_followed)
      found = follow(field, library_.cell_of(library_.type(cell.type).members[member].type), content);
    if (found) node.pointers.push_back(*found);
    if (pointer == kNone) return;
    const Sketch::Operand operand{count(sketch_.nodes), field};
    operands_[pointer] = {operand, found.has_value()};
    if (is_tested && !found) sketch_.tests.insert({operand, {}});
  }

  void add_node(Spot spot) {
    const Cell& cell = before_.cells[spot.cell];
    const Use& use = seen_.use_of(cell.block);
    const std::vector<Field>& fields = shapes_[cell.shape].fields();
    Sketch::Node node{.shape = spot.shape, .is_freed = use.is_freed};
    for (uint32_t i = 0; i < std::min(count(fields), count(cell.members)); ++i) {
      const Field& field = fields[i];
      if ((use.read & Use::mask(field.offset, field.size)) == 0) continue;
      if (spot.link != kNone) {
        if (i == spot.link) add_pointer(node, 0, cell, i);
      } else if (std::ranges::count(fields, i, &Field::counter) > 0 && cell.members[i].is_number()) {
        node.counters.emplace_back(i, std::min(cell.members[i].number, Sketch::kMany));
      } else if (field.role == Role::callback || field.role == Role::text || field.role == Role::buffer) {
        node.pointers.push_back({.field = i, .cell = kNone, .is_payload = true});
      } else if (field.is_pointer && field.role != Role::data && field.repeats == 1) {
        add_pointer(node, i, cell, i);
      }
    }
    sketch_.nodes.push_back(std::move(node));
  }

  const Snapshot& before_;
  const std::vector<uint32_t>& cells_;
  const Library& library_;
  const Shapes& shapes_;
  const Observation& seen_;
  std::vector<Spot> spots_;             ///< of the nodes
  std::map<uint32_t, Known> operands_;  ///< by the place in the observation's pointers
  Sketch sketch_;
};

}  // namespace

bool has_loose_pointers(const Shape& shape) {
  return !shape.variants.empty() && std::ranges::count(shape.fields(), Role::loose, &Field::role) > 0;
}

std::set<Sketch> with_common_buffers(const std::set<Sketch>& sketches, const Shapes& shapes) {
  std::map<uint32_t, std::set<Sketch::Pointer>> buffers;
  for (const Sketch& sketch : sketches) {
    for (const Sketch::Node& node : sketch.nodes) {
      for (const Sketch::Pointer& pointer : node.pointers) {
        if (shapes[node.shape].fields()[pointer.field].role == Role::buffer) buffers[node.shape].insert(pointer);
      }
    }
  }
  std::set<Sketch> widened;
  for (Sketch sketch : sketches) {
    for (Sketch::Node& node : sketch.nodes) {
      std::set<Sketch::Pointer> all = buffers[node.shape];
      all.insert(node.pointers.begin(), node.pointers.end());
      node.pointers.assign(all.begin(), all.end());
    }
    widened.insert(std::move(sketch));
  }
  return widened;
}

Sketch sketch_of(const Snapshot& before, const std::vector<uint32_t>& cells, const Library& library,
                 const Shapes& shapes, const Observation& seen) {
  return Sketcher(before, cells, library, shapes, seen).run();
}

}  // namespace cairn::contracts
