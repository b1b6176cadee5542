#include "analysis/temporal/concrete_atoms.hpp"

#include <algorithm>

#include "match/matcher.hpp"

namespace cairn::analysis {

using AtomKind = ltl::Atom::Kind;
using machine::Word;

namespace {

bool are_same(const std::optional<Word>& a, const std::optional<Word>& b) {
  return a && b && a->block == b->block && a->number == b->number;
}

/// An integer is held with its sign extended, whatever its type.
Word declared_word(Word word, program::IntegerType type) {
  if (word.is_integer() && type.is_unsigned)
    word.number = static_cast<int64_t>(program::as_unsigned(word.number, type.bits));
  return word;
}

}  // namespace

bool ConcreteAtoms::is_typed(const machine::Block& block) const {
  return block.record != kNone && block.size <= staged_.program.records[block.record].size;
}

ConcreteAtoms::Reading ConcreteAtoms::field_of(
    Reading base, const std::function<const program::Record::Field*(const program::Record&)>& pick) const {
  if (!base || !base->is_pointer() || !memory_[base->block].alive || memory_[base->block].size == 0)
    return std::nullopt;
  const machine::Block& block = memory_[base->block];
  if (block.record == kNone) throw Unclear();
  const program::Record::Field* field = pick(staged_.program.records[block.record]);
  if (field == nullptr && !is_typed(block)) throw Unclear();
  if (field == nullptr) return std::nullopt;
  const Word word =
      field->size <= 8 ? memory_.peek({field->offset, base->block}, 8 * field->size) : Word{0, Word::kOpaque};
  if (field->type.is_other || (!word.is_pointer() && !word.is_integer())) throw Unclear();
  return declared_word(word, field->type);
}

ConcreteAtoms::Reading ConcreteAtoms::read(const Origin& origin) const {
  if (origin.kind == Origin::Kind::number) return Word{origin.number};
  Reading reading;
  if (origin.kind == Origin::Kind::global)
    reading = memory_.address_of({program::Operand::Kind::global, origin.global});
  const machine::Interpreter::Frame* frame = origin.frame_among(machine_.frames());
  for (size_t i = 0; frame != nullptr && i < origin.registers.size(); ++i) {
    const Word word = machine_.register_of(*frame, origin.registers[i]);
    if (word.block == Word::kOpaque) throw Unclear();
    if (word.block != Word::kUndefined)
      reading = declared_word(word, staged_.program.functions[origin.function].registers[origin.registers[i]].type);
  }
  if (!origin.in_memory || !reading) return reading;
  const machine::Block& block = memory_[reading->block];
  if (block.alive && block.record != kNone && !is_scalar(staged_.program.records[block.record])) return reading;
  return field_of(reading, [](const program::Record& record) { return record.fields.data(); });
}

ConcreteAtoms::Reading ConcreteAtoms::read(const ltl::Term& term) const {
  const bool old = staged_.origin_of(term).kind == Origin::Kind::old;
  Reading reading = read(old ? staged_.original(term.fields[0]) : staged_.origin_of(term));
  for (size_t i = old ? 1 : 0; i < term.fields.size(); ++i)
    reading = field_of(
        reading, [&](const program::Record& record) { return field_named(record, reading->number, term.fields[i]); });
  return reading;
}

std::vector<ConcreteAtoms::Reading> ConcreteAtoms::pointer_variables() const {
  std::vector<Reading> readings;
  for (const machine::Interpreter::Frame& frame : machine_.frames()) {
    for (const uint32_t reg : staged_.variables[frame.place.function])
      readings.emplace_back(machine_.register_of(frame, reg));
  }
  for (uint32_t number = 0; number < memory_.size(); ++number) {
    const machine::Block& block = memory_[number];
    if (block.alive && block.storage != machine::Storage::heap && staged_.is_pointer_variable(block.record))
      readings.emplace_back(memory_.peek({0, number}, staged_.program.pointer_bits));
  }
  budget_.tick(readings.size() + memory_.size() / 8);
  if (std::ranges::any_of(readings, [](const Reading& word) { return word->block == Word::kOpaque; })) throw Unclear();
  return readings;
}

Graph ConcreteAtoms::edges(const std::vector<std::string>& fields) const {
  Graph graph(memory_.size() + 1);
  budget_.tick(8 * graph.size());
  for (uint32_t number = 0; number < memory_.size(); ++number) {
    const machine::Block& block = memory_[number];
    if (!block.alive || block.storage <= machine::Storage::constant) continue;
    memory_.for_pointers(number, [&](uint64_t /*offset*/, uint32_t target) {
      if (fields.empty()) graph[number].push_back(target);
      if (!fields.empty() && !is_typed(block)) throw Unclear();
    });
    if (block.record == kNone) continue;
    for (const program::Record::Field& field : staged_.program.records[block.record].fields) {
      const Word word =
          field.pointer && is_among(field, fields) ? memory_.peek({field.offset, number}, 8 * field.size) : Word{1};
      if (word.is_pointer() || (word.is_integer() && word.number == 0))
        graph[number].push_back(std::min(word.block, memory_.size()));
    }
  }
  return graph;
}

std::vector<bool> ConcreteAtoms::reached_from(const std::vector<Reading>& roots) const {
  std::vector<uint32_t> blocks;
  for (const Reading& root : roots) {
    if (root && root->is_pointer()) blocks.push_back(root->block);
  }
  std::vector<bool> reached = reachable(edges({}), blocks);
  reached.pop_back();
  return reached;
}

std::vector<bool> ConcreteAtoms::present_cells() const {
  std::vector<bool> cells(memory_.size(), staged_.staging.keeps_garbage);
  std::vector<uint32_t> roots;
  for (const Word word : machine_.held_values(false)) roots.push_back(word.block);
  for (const uint32_t block : memory_.reach(roots)) cells[block] = true;
  for (uint32_t block = 0; block < memory_.size(); ++block)
    cells[block] = cells[block] && memory_[block].alive && memory_[block].storage == machine::Storage::heap &&
                   memory_[block].size > 0;
  return cells;
}

cairn::Value ConcreteAtoms::value_of(Word word, bool pointer, const std::vector<Layout>& layouts) const {
  if (word.is_integer() && (!pointer || word.number == 0))
    return pointer ? cairn::Value() : cairn::Value::integer(word.number);
  if (!word.is_pointer() || !pointer) throw Unclear();
  if (word.number == 0) return cairn::Value::location(word.block);
  const auto layout = std::ranges::find(layouts, memory_[word.block].record, &Layout::record);
  for (uint32_t i = 0; layout != layouts.end() && i < count(layout->fields); ++i) {
    if (layout->fields[i].offset == word.number) return cairn::Value::location(word.block, i);
  }
  throw Unclear();
}

/// The types are those of the layouts, and one more for any other cell. Location n is block n.
Heap ConcreteAtoms::heap_of(const std::vector<bool>& cells, const ShapeQuestion& question, bool& guesses) const {
  const std::vector<Layout>& layouts = staged_.layouts;
  Heap heap;
  heap.types = cell_types(staged_.staging.input.definitions);
  heap.types.push_back({"?", {"?"}});
  for (uint32_t block = 0; block < memory_.size(); ++block) heap.add_location("");
  for (uint32_t block = 0; block < memory_.size(); ++block) {
    if (!cells[block] || !memory_[block].alive || memory_[block].size == 0) continue;
    if (memory_[block].record == kNone || memory_[block].storage == machine::Storage::constant) throw Unclear();
    const auto type =
        static_cast<uint32_t>(std::ranges::find(layouts, memory_[block].record, &Layout::record) - layouts.begin());
    heap.allocate(block, type);
    for (size_t i = 0; type < layouts.size() && i < layouts[type].fields.size(); ++i) {
      const program::Record::Field& field = layouts[type].fields[i];
      Word word = memory_.peek({field.offset, block}, 8 * std::min(field.size, 8U));
      if (!field.pointer && (word.block == Word::kUndefined || field.type.is_other)) {
        const bool matters = question.constrained.contains({type, static_cast<uint32_t>(i)});
        if (matters && field.type.is_other) throw Unclear();
        guesses = guesses || matters;
        word = {};
      }
      heap.fields(block)[i] = value_of(declared_word(word, field.type), field.pointer, layouts);
    }
  }
  return heap;
}

bool ConcreteAtoms::has_shape(const ltl::Atom& atom, const ShapeQuestion& question, bool& guesses) const {
  std::vector<Reading> readings;
  std::vector<cairn::Value> arguments;
  for (const ltl::Term& term : atom.terms) {
    if (!readings.emplace_back(read(term))) return false;
    arguments.push_back(value_of(*readings.back(), question.sufficient.is_pointer(count(readings)), staged_.layouts));
  }
  std::vector<bool> cells = atom.kind == AtomKind::shape ? reached_from(readings) : present_cells();
  for (uint32_t block = 0; atom.kind == AtomKind::whole_tree && block < memory_.size(); ++block)
    cells[block] = cells[block] && (memory_[block].record == question.record || memory_[block].record == kNone);
  Heap heap = heap_of(cells, question, guesses);
  const auto matches = [&](Formula formula) {
    for (size_t i = 0; i < arguments.size(); ++i) {
      formula.variables[i + 1].name = std::to_string(i);
      heap.stack.push_back({std::to_string(i), arguments[i]});
    }
    return match::Matcher(staged_.staging.input.definitions, formula, budget_)
        .match(heap, match::Extent::whole, budget_)
        .holds;
  };
  if (matches(question.sufficient)) return true;
  if (question.necessary && matches(*question.necessary)) throw Unclear();
  return false;
}

bool ConcreteAtoms::holds(const ltl::Atom& atom, bool terminated) const {
  std::vector<Reading> terms;
  terms.reserve(atom.terms.size());
  for (const ltl::Term& term : atom.terms) terms.push_back(read(term));
  switch (atom.kind) {
    case AtomKind::terminated: return terminated;
    case AtomKind::at:
    case AtomKind::in: return !terminated && staged_.is_at(atom, machine_.frames());
    case AtomKind::equal: return are_same(terms[0], terms[1]);
    case AtomKind::unequal: return terms[0] && terms[1] && !are_same(terms[0], terms[1]);
    case AtomKind::reaches:
    case AtomKind::leads_to: {
      if (!terms[0] || !terms[1]) return false;
      if (atom.kind == AtomKind::reaches &&
          (are_same(terms[0], terms[1]) || (terms[0]->is_pointer() && terms[0]->block == terms[1]->block)))
        return true;
      if (!terms[0]->is_pointer() || (terms[1]->is_integer() && terms[1]->number != 0)) return false;
      const Graph graph = edges(atom.fields);
      const std::vector<bool> reached = reachable(graph, graph[terms[0]->block]);
      if (reached[std::min(terms[1]->block, memory_.size())]) return true;
      for (uint32_t number = 0; terms[1]->is_integer() && number < memory_.size(); ++number) {
        const machine::Block& block = memory_[number];
        const bool may_hide_null =
            block.alive && block.storage > machine::Storage::constant && block.size > 0 && !is_typed(block);
        if (may_hide_null && (reached[number] || number == terms[0]->block)) throw Unclear();
      }
      return false;
    }
    case AtomKind::visited:
      return std::ranges::any_of(pointer_variables(),
                                 [&](const Reading& variable) { return are_same(variable, read(staged_.marked)); });
    case AtomKind::preserved: {
      const Reading node = read(staged_.marked);
      for (uint32_t i = 0; i < count(staged_.originals); ++i) {
        const Reading now = field_of(node, [&](const program::Record& record) { return record.pointer_field(i); });
        if (now && !are_same(now, read(staged_.originals[i]))) return false;
      }
      return memory_[node->block].alive;
    }
    default: break;
  }
  std::vector<bool> wrong;
  if (atom.kind == AtomKind::acyclic) {
    wrong = strongly_connected_components(edges({})).cyclic;
  } else {
    if (atom.terms.empty()) terms = pointer_variables();
    for (uint32_t block = 0; atom.terms.empty() && block < memory_.size(); ++block) {
      if (memory_[block].storage != machine::Storage::heap) terms.emplace_back(Word{0, block});
    }
    wrong = reached_from(terms);
    wrong.flip();
  }
  const std::vector<bool> cells = present_cells();
  for (size_t block = 0; block < cells.size(); ++block) {
    if (cells[block] && wrong[block]) return false;
  }
  return true;
}

ConcreteAtoms::Judgement ConcreteAtoms::judge(const ltl::Formula& formula, bool terminated) const {
  Judgement result;
  for (size_t number = 0; number < formula.atoms.size(); ++number) {
    const ltl::Atom& atom = formula.atoms[number];
    try {
      bool guesses = false;
      if (atom.is_shape() ? has_shape(atom, staged_.shapes[number], guesses) : holds(atom, terminated))
        result.valuation.holding |= 1U << number;
      if (guesses) result.guessed |= 1U << number;
    } catch (const Unclear&) {
      result.valuation.unclear |= 1U << number;
    }
  }
  return result;
}

Heap ConcreteAtoms::input() const {
  Heap heap;
  std::vector<Layout> layouts;
  for (const program::Record& record : staged_.program.records) {
    layouts.push_back({count(layouts), record.fields});
    CellType& type = heap.types.emplace_back(CellType{record.name});
    for (const program::Record::Field& field : record.fields)
      type.fields.push_back(field.name.empty() ? "value" : field.name);
  }
  std::vector<uint32_t> blocks;
  const auto shown = [&](Word word, bool pointer) {
    try {
      cairn::Value value = value_of(word, pointer, layouts);
      if (!value.is_location()) return value;
      value.number = std::ranges::find(blocks, word.block) - blocks.begin();
      if (value.number == std::ssize(blocks)) blocks.push_back(word.block);
      if (value.number == heap.location_count()) heap.add_location("a" + std::to_string(blocks.size()));
      return value;
    } catch (const Unclear&) {
      return cairn::Value::absent();
    }
  };
  const auto show = [&](const std::string& name, Word word) {
    const cairn::Value value = shown(word, word.is_pointer() || word.number == 0);
    if (!name.empty() && value != cairn::Value::absent()) heap.stack.push_back({name, value});
  };
  const machine::Interpreter::Frame& frame = machine_.frames().back();
  for (uint32_t reg = 0; reg < count(staged_.parameters); ++reg)
    show(staged_.parameters[reg], machine_.register_of(frame, reg));
  if (!staged_.marked.registers.empty()) show("@node", machine_.register_of(frame, staged_.marked.registers[0]));
  for (uint32_t location = 0; location < count(blocks); ++location) {
    const machine::Block& block = memory_[blocks[location]];
    if (!block.alive || block.record == kNone) continue;
    heap.allocate(location, block.record);
    for (size_t i = 0; i < layouts[block.record].fields.size(); ++i) {
      const program::Record::Field& field = layouts[block.record].fields[i];
      const cairn::Value value =
          shown(memory_.peek({field.offset, blocks[location]}, 8 * std::min(field.size, 8U)), field.pointer);
      heap.fields(location)[i] = value;
    }
  }
  return heap;
}

}  // namespace cairn::analysis
