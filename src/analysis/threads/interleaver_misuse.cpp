// Misuses of locks that no single state shows: copies of them, and a condition that is awaited with two mutexes.
#include "analysis/state/fields.hpp"
#include "analysis/threads/interleaver.hpp"

namespace cairn::analysis {

using program::Op;

namespace {

constexpr int64_t kLongestCopyOfLocks = 4096;
constexpr const char* kMayBeCopied = "a lock, or another object of the library of threads, may be copied";

bool is_cell(const State& state, const Value& address) {
  return address.is_pointer() && state.objects[address.id].form == Form::cell;
}

int64_t longest(const Numbers& numbers, const std::optional<Linear>& length) {
  return length ? static_cast<int64_t>(std::clamp<Wide>(numbers.maximum(*length), 0, INT64_MAX)) : INT64_MAX;
}

}  // namespace

void Interleaver::note_lock_place(State& state, const Value& address, bool is_own) {
  if (!is_cell(state, address)) raise(state, "a lock may lie in memory that cannot be written");
  Object& cell = state.objects[address.id];
  const bool may_get_type = cell.storage == Storage::heap && cell.record == kNone;
  if (may_get_type && is_own) cell.record = instrumented_.untyped_record;
  const BlockType type = may_get_type && !is_own ? LockPlaces::kAnyHeapBlock : type_of(cell);
  const Linear offset = state.numbers.linear(address.term);
  Stretch place = Stretch::of(state.numbers, offset, 1);
  const bool is_word = state.place().function == instrumented_.word_locker;
  if (is_word) {
    const Frame& frame = state.frames.back();
    const program::Instruction& settling = instruction_at(program_, {frame.place.function, frame.place.pc + 1});
    const Value end = operand(state, frame, settling.operands[1]);
    if (!end.is_pointer()) raise(state, "the size of a word that serves as a lock may not be known");
    place.size = longest(state.numbers, state.numbers.linear(end.term) - offset);
  }
  const bool was_missed = lessons_.lock_places.add(type, place);
  if ((is_word && lessons_.lock_words.add(type, place)) || was_missed) throw Unlearned();
  // Words of two sizes may share a byte, and yet would be two locks.
  const auto differs = [&](const Stretch& other) { return other.size != place.size; };
  if (is_word && std::ranges::any_of(lessons_.lock_words.within(type, place), differs))
    raise(state, std::string(program::kWeakOrder) + " is not supported", Alarm::Kind::unsupported);
}

bool Interleaver::may_touch(LockPlaces& places, const State& state, const Touch& touch) const {
  if (!instrumented_.has_locks || !is_cell(state, touch.address) || touch.to == touch.from) return false;
  const int64_t size = longest(state.numbers, touch.to ? std::optional(*touch.to - touch.from) : std::nullopt);
  return !places.within(type_of(state.objects[touch.address.id]), Stretch::of(state.numbers, touch.from, size)).empty();
}

// A word that serves as a lock does not have its true value, and the writes that a read would race with are not made.
// Of other locks, only a load could make a copy.
void Interleaver::check_for_reading_of_lock(const State& state, const program::Instruction& instruction,
                                            const Touch& touch) {
  const uint32_t function = state.place().function;
  if (touch.writes || function == instrumented_.word_locker) return;
  if (may_touch(lessons_.lock_words, state, touch))
    raise(state, std::string(program::kWeakOrder) + " is not supported", Alarm::Kind::unsupported);
  if (instruction.op == Op::load && !instrumented_.handles_locks[function] &&
      may_touch(lessons_.lock_places, state, touch))
    raise(state, kMayBeCopied);
}

// The copy is harmless until it is used. It loses its first byte, so that it then may not be initialised.
void Interleaver::spoil_copied_locks(State& state, const program::Instruction& aftermath) {
  const Value to = operand(state, state.frames.back(), aftermath.operands[0]);
  const Value from = operand(state, state.frames.back(), aftermath.operands[1]);
  if (!is_cell(state, to) || !is_cell(state, from)) return;
  Object& target = state.objects[to.id];
  const Linear start = state.numbers.linear(from.term);
  const bool is_whole = aftermath.operands.size() < 3;
  const Value given = is_whole ? Value::of(target.extent) : operand(state, state.frames.back(), aftermath.operands[2]);
  const int64_t size =
      longest(state.numbers, given.is_integer() && state.numbers.holds(state.numbers.linear(given.term))
                                 ? std::optional(state.numbers.linear(given.term))
                                 : std::nullopt);
  if (size == 0) return;
  const Stretch source = Stretch::of(state.numbers, start, size);
  for (const Stretch& place : lessons_.lock_places.within(type_of(state.objects[from.id]), source)) {
    if (!to.term.is_constant() || !target.segments.empty()) raise(state, kMayBeCopied);
    for (int64_t offset = 0; offset < size && place.highest - offset >= source.lowest; ++offset) {
      if (offset >= kLongestCopyOfLocks || to.number() + offset >= INT32_MAX) raise(state, kMayBeCopied);
      if (!Stretch::of(state.numbers, start + offset, 1).may_overlap(place)) continue;
      const auto byte = static_cast<uint32_t>(to.number() + offset);
      for (const Field& field : target.fields) {
        if (byte - field.offset < field.size && (field.value.is_pointer() || field.value.is_owned()))
          raise(state, kMayBeCopied);
      }
      overwrite(target.fields, byte, 1, {});
      state.glimpses.clear();
    }
  }
}

// Two threads that wait for one condition have to give a name to their mutexes that makes them the same.
void Interleaver::note_wait(const Moment& moment) {
  const State& state = moment.state;
  const Value condition = operand(moment, 0);
  const Value mutex = operand(moment, 1);
  if (moment.company.is_alone() || !mutex.is_pointer()) return;
  if (!is_cell(state, condition)) raise(state, "the condition may not be known");
  const BlockType type = type_of(state.objects[condition.id]);
  const Linear offset = state.numbers.linear(condition.term);
  Wait wait{Stretch::of(state.numbers, offset, 1), moment.company.running().number,
            names_of(state, moment.company, {{mutex}})};
  if (const Linear distance = state.numbers.linear(mutex.term) - offset;
      mutex.id == condition.id && distance.is_constant())
    wait.names[{true, type, static_cast<int64_t>(distance.constant)}] = true;
  std::set<Wait>& known = waits_[type];
  known.insert(wait);
  for (const Wait& other : known) {
    const auto is_common = [&](const auto& name) { return other.names.contains(name.first); };
    if (wait.place.may_overlap(other.place) && (wait.thread != other.thread || wait.thread == kNone) &&
        std::ranges::none_of(wait.names, is_common))
      raise(state, "another thread may wait for the condition with another mutex");
  }
}

}  // namespace cairn::analysis
