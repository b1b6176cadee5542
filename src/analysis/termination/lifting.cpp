#include "analysis/termination/lifting.hpp"

namespace cairn::analysis {

using machine::Interpreter;
using machine::Word;

namespace {

class Lifting {
 public:
  Lifting(const Subject& subject, const Interpreter& machine)
      : program_(subject.program),
        memory_(machine.memory()),
        state_(subject.initial_state()),
        objects_(memory_.size(), kNone) {
    const uint32_t first_global = count(program_.functions);
    for (uint32_t global = 0; global < count(program_.globals); ++global) {
      if (state_.globals[global].is_pointer()) objects_[first_global + global] = state_.globals[global].id;
    }
    for (uint32_t block = first_global + count(program_.globals); block < memory_.size(); ++block)
      objects_[block] = state_.add({});
    for (uint32_t block = 0; block < memory_.size(); ++block) {
      if (objects_[block] != kNone) state_.objects[objects_[block]] = object_of(memory_[block]);
      if (objects_[block] != kNone && memory_[block].storage == Storage::global)
        state_.objects[objects_[block]].site = block - first_global;
    }
    state_.frames.clear();
    state_.registers.clear();
    for (const Interpreter::Frame& frame : machine.frames()) {
      state_.frames.push_back({frame.place, count(state_.registers), static_cast<uint32_t>(frame.first_local)});
      for (uint32_t reg = 0; reg < count(program_.functions[frame.place.function].registers); ++reg)
        state_.registers.push_back(value_of(machine.register_of(frame, reg)));
    }
    for (const uint32_t block : machine.locals()) state_.locals.push_back(Value::pointer(objects_[block]));
  }

  State take() { return std::move(state_); }

 private:
  /// What is not modelled becomes undefined, which stands for any value.
  Value value_of(Word word) const {
    if (!word.is_pointer()) return word.is_integer() ? Value::of(word.number) : Value();
    return objects_[word.block] != kNone ? Value::pointer(objects_[word.block], word.number)
                                         : Value::fixed(word.block, word.number);
  }

  Object object_of(const machine::Block& block) const {
    if (!block.alive) return {.form = Form::freed, .storage = block.storage, .reusable = true};
    Object cell{.storage = block.storage, .extent = {static_cast<int64_t>(block.size)}, .record = block.record};
    const auto number = static_cast<uint32_t>(&block - &memory_[0]);
    const uint32_t end = count(block.bytes);
    for (uint32_t offset = 0; offset < end;) {
      uint32_t size = 1;
      for (const uint32_t wanted : {program_.pointer_bits / 8U, 4U, 1U}) {
        const Word word = offset + wanted <= end ? memory_.peek({offset, number}, 8 * wanted) : Word{0, Word::kOpaque};
        if (!word.is_pointer() && (!word.is_integer() || wanted > 4 || offset % wanted != 0)) continue;
        cell.fields.push_back({offset, size = wanted, value_of(word)});
        break;
      }
      offset += size;
    }
    if (block.rest == Word::kInteger && end < cell.size() && cell.size() != Object::kVariableSize)
      cell.fields.push_back({end, cell.size() - end, Value::of(0)});
    return cell;
  }

  const program::Program& program_;
  const machine::Memory& memory_;
  State state_;
  std::vector<uint32_t> objects_;
};

}  // namespace

State lifted(const Subject& subject, const Interpreter& machine) { return Lifting(subject, machine).take(); }

}  // namespace cairn::analysis
