#include "analysis/staging/memory_view.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/diagnostic.hpp"

namespace cairn::analysis {

namespace {

constexpr size_t kMostFieldsViewed = 64;
constexpr size_t kMostCallsViewed = 8;

bool has_content(const machine::Block& block) {
  return block.alive && block.storage >= machine::Storage::global && block.rest != machine::Word::kOpaque;
}

}  // namespace

std::string MemoryView::name_of(uint32_t block) {
  const machine::Block& named = memory_[block];
  if (named.storage == machine::Storage::function) return program_.functions[block].name;
  if (named.storage < machine::Storage::local) return program_.globals[block - program_.functions.size()].name;
  if (named.storage == machine::Storage::local) {
    const std::string& name = instruction_at(program_, named.created).text;
    return name.empty() ? "local" : name;
  }
  return named.storage == machine::Storage::heap ? fmt::format("a{}", named.ordinal) : "environment";
}

// A block of no known type is cut into pointers, where it holds some, and else into ints.
std::vector<MemoryView::Field> MemoryView::fields_of(uint32_t block) const {
  const machine::Block& cell = memory_[block];
  std::vector<Field> fields;
  uint64_t offset = 0;
  const program::Record* record = cell.record == kNone ? nullptr : &program_.records[cell.record];
  if (record != nullptr && !record->fields.empty() && record->size > 0) {
    const bool array = cell.size >= uint64_t{2} * record->size;
    for (; offset + record->size <= cell.size && fields.size() < kMostFieldsViewed; offset += record->size) {
      for (Field field : record->fields) {
        if (array) field.name = fmt::format("[{}].{}", offset / record->size, field.name);
        field.offset += offset;
        fields.push_back(std::move(field));
      }
    }
  }
  const uint32_t word = program_.pointer_bits / 8;
  while (offset < cell.size && fields.size() < kMostFieldsViewed) {
    const bool pointer =
        offset + word <= cell.size && memory_.peek({static_cast<int64_t>(offset), block}, 8 * word).is_pointer();
    const uint32_t size = pointer ? word : offset + 4 <= cell.size ? 4 : 1;
    fields.push_back(
        {size == cell.size ? "value" : fmt::format("+{}", offset), static_cast<uint32_t>(offset), size, pointer});
    offset += size;
  }
  return fields;
}

std::string MemoryView::state_of(uint32_t block) const {
  const machine::Block& cell = memory_[block];
  if (cell.storage == machine::Storage::function) return "function";
  if (cell.alive) return cell.storage == machine::Storage::constant ? "constant" : "external";
  if (cell.storage == machine::Storage::local) return "out of scope";
  return fmt::format("freed on line {}", instruction_at(program_, cell.ended).position.line);
}

uint32_t MemoryView::location_of(uint32_t block) {
  const auto [known, added] = locations_.try_emplace(block, count(blocks_));
  if (!added) return known->second;
  blocks_.push_back(block);
  Heap& heap = picture_.heap;
  const uint32_t location = heap.add_location(name_of(block));
  const machine::Block& cell = memory_[block];
  if (!has_content(cell)) {
    picture_.notes.remarks[{location}] = state_of(block);
    return location;
  }
  CellType type{cell.record != kNone ? program_.records[cell.record].name : counted(cell.size, "byte")};
  for (Field& field : fields_of(block)) type.fields.push_back(std::move(field.name));
  const auto number = static_cast<uint32_t>(std::ranges::find(heap.types, type) - heap.types.begin());
  if (number == heap.types.size()) heap.types.push_back(std::move(type));
  heap.allocate(location, number);
  if (cell.storage != machine::Storage::heap) picture_.notes.named_storage.insert(location);
  if (cell.born >= earlier_blocks_) picture_.notes.changes.push_back({location});
  return location;
}

cairn::Value MemoryView::value_of(machine::Word word, bool pointer, HeapNotes::Spot spot) {
  if (word.is_integer()) return pointer && word.number == 0 ? cairn::Value() : cairn::Value::integer(word.number);
  if (!word.is_pointer()) {
    picture_.notes.remarks[spot] = "?";
    return cairn::Value::absent();
  }
  const uint32_t location = location_of(word.block);
  if (word.number == 0) return cairn::Value::location(location);
  const std::vector<Field> fields = has_content(memory_[word.block]) ? fields_of(word.block) : std::vector<Field>();
  const auto field = std::ranges::find_if(fields, [&](const Field& one) { return one.offset == word.number; });
  if (field != fields.end()) return cairn::Value::location(location, field - fields.begin());
  picture_.notes.remarks[spot] = fmt::format("({:+})", word.number);
  return cairn::Value::location(location);
}

void MemoryView::fill(uint32_t location, Contents& contents) {
  const uint32_t block = blocks_[location];
  uint32_t number = 0;
  for (const Field& field : fields_of(block)) {
    const bool fits = field.size > 0 && field.size <= sizeof(int64_t);
    const machine::Word word =
        fits ? memory_.peek({field.offset, block}, 8 * field.size) : machine::Word{0, machine::Word::kOpaque};
    const auto& now = contents[{block, field.offset}] = {word.block, word.number};
    const auto before = earlier_.find({block, field.offset});
    if (before != earlier_.end() && before->second != now) picture_.notes.changes.push_back({location, number});
    const cairn::Value value = value_of(word, field.pointer, {location, number});
    picture_.heap.fields(location)[number++] = value;
  }
}

void MemoryView::add_variable(const std::string& name, machine::Word word, bool pointer, bool innermost) {
  if (word.is_pointer()) {
    const cairn::Value value = value_of(word, true, {kNone, count(picture_.heap.stack)});
    picture_.heap.stack.push_back({name, value});
  } else if (innermost && word.is_integer()) {
    picture_.scalars.push_back(name + " = " + (pointer && word.number == 0 ? "nil" : std::to_string(word.number)));
  }
}

void MemoryView::add_variables() {
  const std::vector<machine::Interpreter::Frame>& frames = machine_.frames();
  for (size_t outward = 0; outward < std::min(frames.size(), kMostCallsViewed); ++outward) {
    const machine::Interpreter::Frame& frame = frames[frames.size() - 1 - outward];
    const program::Function& function = program_.functions[frame.place.function];
    const std::string owner = outward == 0 || function.position.file == kNone ? "" : function.name + "::";
    for (uint32_t reg = 0; reg < count(function.registers); ++reg) {
      const program::Register& variable = function.registers[reg];
      if (!variable.name.empty())
        add_variable(owner + variable.name, machine_.register_of(frame, reg), variable.pointer, outward == 0);
    }
  }
}

MemoryPicture MemoryView::picture(const std::vector<uint32_t>& faulty_blocks, const NamedWords& ghosts) {
  picture_ = {};
  locations_.clear();
  blocks_.clear();
  for (uint32_t block = 0; block < memory_.size(); ++block) {
    const machine::Block& cell = memory_[block];
    const bool temporary =
        cell.storage == machine::Storage::local && instruction_at(program_, cell.created).text.empty();
    const bool is_hidden =
        cell.storage == machine::Storage::environment ||
        (cell.storage == machine::Storage::global && program_.globals[block - program_.functions.size()].library);
    if (has_content(cell) && cell.size > 0 && !temporary && !is_hidden) location_of(block);
  }
  for (const uint32_t block : faulty_blocks) picture_.notes.faults.push_back({location_of(block)});
  add_variables();
  for (const auto& [name, word] : ghosts) add_variable(name, word, true, false);
  Contents contents;
  for (uint32_t location = 0; location < blocks_.size(); ++location) {
    if (picture_.heap.allocated(location)) fill(location, contents);
  }
  earlier_ = std::move(contents);
  earlier_blocks_ = memory_.blocks_made();
  return std::move(picture_);
}

}  // namespace cairn::analysis
