// How the interpreter hands a run over to the referee.
#include <algorithm>
#include <numeric>

#include "machine/interpreter.hpp"

namespace cairn::machine {

namespace {

Testimony::Object object_of(const program::Program& program, const Block& block, const std::vector<uint32_t>& numbers) {
  using Kind = Testimony::Object::Kind;
  Testimony::Object object{.kind = block.storage <= Storage::constant ? Kind::constant
                                   : block.storage <= Storage::local  ? Kind::variable
                                   : block.storage == Storage::heap   ? Kind::heap
                                                                      : Kind::library,
                           .address = block.lot.start,
                           .size = block.size,
                           .born = block.born,
                           .record = block.record,
                           .dynamic = block.storage == Storage::local &&
                                      instruction_at(program, block.created).role == program::Role::dynamic,
                           .alive = block.alive,
                           .is_protected = block.read_only,
                           .zeros = block.rest == Word::kUndefined ? 0 : block.size};
  object.cells.reserve(block.bytes.size());
  for (size_t offset = 0; offset < block.bytes.size(); ++offset) {
    const uint32_t tag = block.tags[offset];
    object.cells.push_back({tag < Word::kFirstMark ? numbers[tag] : kNone, block.bytes[offset], Memory::is_taint(tag),
                            tag != Word::kUndefined});
  }
  return object;
}

std::optional<Testimony::Datum> datum_of(const Memory& memory, Word word, const std::vector<uint32_t>& numbers) {
  if (word.block == Word::kUndefined) return std::nullopt;
  if (word.block == Word::kFragment) return Testimony::Datum{word.number, numbers[word.detail]};
  if (!word.is_pointer()) return Testimony::Datum{word.number, kNone, word.block == Word::kTainted};
  return Testimony::Datum{memory.bits_of(word), numbers[word.block], false,
                          word.detail != 0 ? memory[word.block].lot.start + word.detail : 0};
}

}  // namespace

void Interpreter::testify(Testimony& testimony) {
  testimony_ = &testimony;
  if (steps_ == 0) {
    for (uint32_t block = 0; block < memory_.size(); ++block) testimony.addresses.push_back(memory_[block].lot.start);
    return;
  }
  std::vector<uint32_t> blocks(memory_.size());
  std::iota(blocks.begin(), blocks.end(), 0);
  std::ranges::sort(blocks, {}, [&](uint32_t block) { return memory_[block].born; });
  std::vector<uint32_t> numbers(blocks.size());
  for (uint32_t number = 0; number < count(blocks); ++number) numbers[blocks[number]] = number;

  Testimony::State& state = testimony.start;
  state.made = memory_.blocks_made();
  for (const uint32_t block : blocks) {
    state.objects.push_back(object_of(*program_, memory_[block], numbers));
    if (memory_[block].escaped) state.hidden.insert(numbers[block]);
  }
  for (const Frame& frame : frames_) {
    const Frame end = &frame != &frames_.back() ? (&frame)[1] : Frame{{}, registers_.size(), locals_.size()};
    Testimony::Activation& activation = state.stack.emplace_back(Testimony::Activation{frame.place});
    for (size_t reg = frame.first_register; reg < end.first_register; ++reg)
      activation.registers.push_back(datum_of(memory_, registers_[reg], numbers));
    for (size_t local = frame.first_local; local < end.first_local; ++local)
      activation.locals.push_back(numbers[locals_[local]]);
  }
}

}  // namespace cairn::machine
