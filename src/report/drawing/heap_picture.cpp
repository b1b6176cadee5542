#include "report/drawing/heap_picture.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "logic/notation.hpp"
#include "report/drawing/diagram.hpp"
#include "support/partition.hpp"

namespace cairn::report {

namespace {

constexpr uint32_t kMostCellsListed = 40;
constexpr size_t kMostCellsInDot = 100;
constexpr size_t kMostCellsOnPage = 16;
constexpr size_t kMostFieldsDrawn = 12;
constexpr size_t kMostVariablesDrawn = 30;
constexpr size_t kMostFoldedParts = 16;

class Drawing {
 public:
  Drawing(const Heap& heap, const HeapNotes& notes, size_t most_cells)
      : heap_(heap), notes_(notes), most_cells_(most_cells), box_of_(heap.location_count(), kNone) {
    choose_cells();
    std::ranges::sort(shown_);
    for (const uint32_t location : shown_) box_of_[location] = diagram_.add(box_for(location));
    if (shown_.size() < heap.location_count()) fold_the_rest();
    for (const uint32_t location : shown_) fill(location);
    add_variables();
  }

  std::string statements() const { return dot_statements(diagram_); }
  /// Empty if the heap is shown whole.
  std::string omission() const {
    if (shown_.size() == heap_.location_count()) return "";
    return fmt::format("{} of {} locations shown", shown_.size(), heap_.location_count());
  }

 private:
  using Look = Diagram::Look;
  using Spot = HeapNotes::Spot;

  std::span<const Value> fields(uint32_t location) const {
    return heap_.allocated(location) ? heap_.fields(location) : std::span<const Value>();
  }

  void show(Value value) {
    if (!value.is_location() || shown_.size() >= most_cells_ || box_of_[value.number] != kNone) return;
    box_of_[value.number] = 0;
    shown_.push_back(value.number);
  }

  void show_spots(const std::vector<Spot>& spots) {
    for (const Spot& spot : std::span(spots).first(std::min(spots.size(), most_cells_ / 4))) {
      if (spot.location != kNone) show(Value::location(spot.location));
    }
  }

  void choose_cells() {
    show_spots(notes_.faults);
    const Value first_fault = shown_.empty() ? Value::absent() : Value::location(shown_[0]);
    for (uint32_t location = 0; location < heap_.location_count() && shown_.size() < most_cells_ / 3; ++location) {
      if (first_fault.is_location() && std::ranges::count(fields(location), first_fault) > 0)
        show(Value::location(location));
    }
    show_spots(notes_.changes);
    for (const StackVariable& variable : heap_.stack) show(variable.value);
    for (const uint32_t location : notes_.named_storage) show(Value::location(location));
    for (uint32_t next = 0, unreached = 0; shown_.size() < std::min<size_t>(most_cells_, heap_.location_count());) {
      if (next == shown_.size()) {
        show(Value::location(unreached++));
      } else {
        for (const Value value : fields(shown_[next++])) show(value);
      }
    }
  }

  Diagram::Mark mark_of(Spot spot) const {
    if (std::ranges::count(notes_.faults, spot) > 0) return Diagram::Mark::fault;
    return std::ranges::count(notes_.changes, spot) > 0 ? Diagram::Mark::change : Diagram::Mark::none;
  }

  std::string remark_on(Spot spot, const std::string& otherwise) const {
    const auto found = notes_.remarks.find(spot);
    return found == notes_.remarks.end() ? otherwise : found->second;
  }

  /// Pointers and marked fields are the last to be left out.
  std::vector<uint32_t> drawn_fields(uint32_t location) const {
    std::vector<uint32_t> drawn;
    for (uint32_t field = 0; field < fields(location).size(); ++field) {
      if (fields(location)[field] != Value::absent() || notes_.remarks.contains({location, field}))
        drawn.push_back(field);
    }
    std::ranges::sort(drawn, {}, [&](uint32_t field) {
      return std::tuple(mark_of({location, field}) == Diagram::Mark::none, !fields(location)[field].is_location(),
                        field);
    });
    drawn.resize(std::min(drawn.size(), kMostFieldsDrawn));
    std::ranges::sort(drawn);
    return drawn;
  }

  Diagram::Box box_for(uint32_t location) {
    const bool allocated = heap_.allocated(location);
    const std::string type =
        remark_on({location}, allocated ? heap_.types[heap_.type_of(location)].name : "not allocated");
    rows_[location] = drawn_fields(location);
    return {!allocated                                ? Look::missing
            : notes_.named_storage.contains(location) ? Look::named_storage
                                                      : Look::cell,
            {fmt::format("{}{}{}", heap_.name_of(location), type.empty() ? "" : ": ", type), mark_of({location})}};
  }

  void fold_the_rest() {
    const auto hidden = [&](Value value) { return value.is_location() && box_of_[value.number] == kNone; };
    Partition parts(heap_.location_count());
    for (uint32_t location = 0; location < heap_.location_count(); ++location) {
      for (const Value value : fields(location)) {
        if (box_of_[location] == kNone && hidden(value)) parts.merge(location, value.number);
      }
    }
    const uint32_t first = count(diagram_.boxes);
    std::vector<uint64_t> sizes;
    for (uint32_t location = 0; location < heap_.location_count(); ++location) {
      if (box_of_[location] != kNone) continue;
      const uint32_t leader = parts.find(location);
      if (leader == location && sizes.size() < kMostFoldedParts) sizes.push_back(0);
      box_of_[location] = leader == location ? first + count(sizes) - 1 : box_of_[leader];
      sizes[box_of_[location] - first] += heap_.allocated(location) ? 1 : 0;
    }
    for (const uint64_t size : sizes)
      diagram_.add({Look::folded, {size == 0 ? "not allocated" : counted(size, "more cell")}});
    std::set<Diagram::Arrow> arrows;
    for (uint32_t location = 0; location < heap_.location_count(); ++location) {
      for (uint32_t field = 0; field < fields(location).size() && box_of_[location] >= first; ++field) {
        const Value value = fields(location)[field];
        if (value.is_location() && box_of_[value.number] < first)
          arrows.insert(Diagram::Arrow{{box_of_[location]}, {box_of_[value.number]}, field});
      }
    }
    diagram_.arrows.assign(arrows.begin(), arrows.end());
  }

  /// The text of a field or variable, whose arrow is added if it has one.
  Diagram::Row linked(std::string name, Value value, Spot spot, Diagram::Port from) {
    if (!value.is_location()) return {name + " = " + remark_on(spot, heap_.describe(value)), mark_of(spot)};
    Diagram::Port to{box_of_[value.number]};
    if (const auto rows = rows_.find(value.number); rows != rows_.end() && value.offset > 0) {
      const auto row = std::ranges::find(rows->second, value.offset);
      if (row != rows->second.end()) to.row = row - rows->second.begin();
    }
    diagram_.arrows.push_back({from, to, spot.location == kNone ? kNone : spot.field});
    if (notes_.remarks.contains(spot)) name += " " + notes_.remarks.at(spot);
    return {std::move(name), mark_of(spot)};
  }

  void fill(uint32_t location) {
    const uint32_t box = box_of_[location];
    std::vector<Diagram::Row>& rows = diagram_.boxes[box].rows;
    for (const uint32_t field : rows_.at(location)) {
      rows.push_back(
          linked(heap_.field_name(location, field), fields(location)[field], {location, field}, {box, count(rows)}));
    }
    if (rows.size() == kMostFieldsDrawn && fields(location).size() > rows.size())
      rows.push_back({"and " + counted(fields(location).size() - rows.size(), "more field")});
  }

  void add_variables() {
    for (uint32_t i = 0; i < std::min(heap_.stack.size(), kMostVariablesDrawn); ++i) {
      const auto& [name, value] = heap_.stack[i];
      Diagram::Row title = linked(name, value, {kNone, i}, {count(diagram_.boxes)});
      diagram_.add({Look::variable, std::move(title)});
    }
    if (heap_.stack.size() > kMostVariablesDrawn)
      diagram_.add({Look::variable, {"and " + counted(heap_.stack.size() - kMostVariablesDrawn, "more variable")}});
  }

  const Heap& heap_;
  const HeapNotes& notes_;
  size_t most_cells_;
  std::vector<uint32_t> shown_;
  std::vector<uint32_t> box_of_;                    ///< by location
  std::map<uint32_t, std::vector<uint32_t>> rows_;  ///< the fields that a shown location has rows for
  Diagram diagram_;
};

}  // namespace

std::string heap_text(const Heap& heap) {
  std::vector<std::string> variables;
  variables.reserve(heap.stack.size());
  for (const auto& [name, value] : heap.stack) variables.push_back(fmt::format("{} = {}", name, heap.describe(value)));
  std::string text = variables.empty() ? "" : join(variables, ", ") + "\n";
  uint32_t listed = 0;
  for (uint32_t location = 0; location < heap.location_count() && listed < kMostCellsListed; ++location) {
    if (!heap.allocated(location)) continue;
    ++listed;
    const std::string& type = heap.types[heap.type_of(location)].name;
    std::vector<std::string> values;
    for (uint32_t field = 0; field < heap.fields(location).size(); ++field) {
      const Value value = heap.fields(location)[field];
      if (value.kind == Value::Kind::absent) continue;
      values.push_back((type.empty() ? "" : fmt::format(".{} = ", heap.field_name(location, field))) +
                       heap.describe(value));
    }
    text += type.empty() ? fmt::format("{} |-> ({})\n", heap.name_of(location), join(values, ", "))
                         : fmt::format("{} |-> {}{{{}}}\n", heap.name_of(location), type, join(values, ", "));
  }
  if (listed < heap.cell_count()) text += fmt::format("... and {} more\n", heap.cell_count() - listed);
  return text;
}

std::string heap_dot(const Heap& heap, const HeapNotes& notes, std::string_view caption) {
  const Drawing drawing(heap, notes, kMostCellsInDot);
  const std::string omission = drawing.omission();
  return dot_graph(drawing.statements(), omission.empty() ? caption : fmt::format("{} ({})", caption, omission));
}

Html heap_figure(const Heap& heap, const HeapNotes& notes) {
  if (heap.location_count() == 0 && heap.stack.empty())
    return markup("<figure>{}</figure>", aside("The heap is empty."));
  const Drawing drawing(heap, notes, kMostCellsOnPage);
  const std::string omission = drawing.omission();
  return markup("<figure>{}{}</figure>", Html::picture(dot_graph(drawing.statements())),
                omission.empty() ? Html() : markup("<figcaption>{}</figcaption>", omission));
}

}  // namespace cairn::report
