#include "analysis/audit/containment.hpp"

#include <algorithm>

#include "analysis/state/arrays/pieces.hpp"

namespace cairn::analysis {

namespace {

using machine::Word;

constexpr uint64_t kMostMatchingSteps = 1'000'000;

/// A pointer that has to lead to one of the parts of a member.
struct Ownership {
  const Member* member;
  Word word;
  std::optional<Term> length;
};

/// One line of the search.
struct Match {
  State state;
  std::vector<uint32_t> blocks;                       ///< of the objects that are matched with one
  std::vector<uint32_t> unread;                       ///< those whose fields are yet to be compared
  std::vector<std::pair<uint32_t, size_t>> segments;  ///< that are yet to be compared, the next one last
  std::vector<Ownership> ownerships;
};

class Containment {
 public:
  Containment(const machine::Interpreter& machine, const Subject& subject, Shapes& shapes, Budget& budget)
      : machine_(machine), memory_(machine.memory()), program_(subject.program), shapes_(shapes), budget_(budget) {}

  bool holds(const State& state) {
    Match first{state};
    if (match_roots(first)) open_.push_back(std::move(first));
    while (!open_.empty()) {
      Match match = std::move(open_.back());
      open_.pop_back();
      if (complete(match)) return true;
    }
    return false;
  }

 private:
  static bool equate(Match& match, const Term& term, Wide number) {
    Numbers& numbers = match.state.numbers;
    return term.is_constant() ? term.constant == number : numbers.assume_zero(numbers.linear(term) - number);
  }

  bool is_the_librarys(const Object& object) const {
    return object.storage == Storage::environment || program_.is_library_record(object.record) ||
           (object.storage == Storage::global && object.form == Form::cell && program_.globals[object.site].library);
  }

  bool bind(Match& match, uint32_t number, uint32_t block) const {
    const Object& object = match.state.objects[number];
    match.blocks.resize(match.state.objects.size(), kNone);
    if (match.blocks[number] != kNone) return match.blocks[number] == block;
    if (object.form == Form::freed) return object.reusable || !memory_[block].alive;
    if (object.form == Form::foreign) return true;
    if (!memory_[block].alive || std::ranges::count(match.blocks, block) > 0) return false;
    match.blocks[number] = block;
    match.unread.push_back(number);
    return true;
  }

  /// What is uninitialised may be anything, and an integer other than 0 may stand for an address.
  bool fits(Match& match, const Value& value, Word word) const {
    if (value.is_undefined() || (!word.is_integer() && !word.is_pointer())) return true;
    Numbers& numbers = match.state.numbers;
    if (value.is_integer())
      return word.is_integer() ? equate(match, value.term, word.number)
                               : numbers.assume_nonzero(numbers.linear(value.term));
    if (value.is_owned()) {
      if (word.is_integer())
        return word.number == 0 && shapes_.elements[{value.id}].members[0].integers && equate(match, value.term, 0);
      match.ownerships.push_back({shapes_.elements[{value.id}].members.data(), word, value.term});
      return true;
    }
    if (!word.is_pointer()) return false;
    if (!value.is_pointer()) return value.id == word.block && equate(match, value.term, word.number);
    return is_the_librarys(match.state.objects[value.id]) ||
           (bind(match, value.id, word.block) && equate(match, value.term, word.number));
  }

  bool fits(Match& match, const Member& member, Word word) const {
    if (word.is_integer()) return member.integers && member.integers->contains(word.number);
    if (!word.is_pointer() || member.is_environment || (member.integers && member.integers != Range::of(0)))
      return true;
    if (std::ranges::count(member.addresses, Value::fixed(word.block, word.number)) == 0)
      match.ownerships.push_back({&member, word});
    return true;
  }

  Word read(uint32_t block, int64_t offset, uint64_t size) const { return memory_.peek({offset, block}, 8 * size); }

  bool are_zero(uint32_t block, int64_t from, int64_t to) const {
    for (int64_t offset = from; offset < to; ++offset) {
      budget_.tick();
      const Word byte = read(block, offset, 1);
      if (byte.block != Word::kUndefined && (!byte.is_integer() || byte.number != 0)) return false;
    }
    return true;
  }

  bool match_roots(Match& match) const {
    const State& state = match.state;
    for (uint32_t global = 0; global < count(state.globals); ++global) {
      if (!fits(match, state.globals[global], {0, count(program_.functions) + global})) return false;
    }
    const std::span frames = std::span(machine_.frames()).last(state.frames.size());
    for (size_t depth = 0; depth < frames.size(); ++depth) {
      const Frame& own = state.frames[depth];
      const program::Function& function = program_.functions[own.place.function];
      if (function.is_library() || own.place.function == program_.start) continue;
      for (uint32_t reg = 0; reg < count(function.registers); ++reg) {
        if (!fits(match, state.registers[own.first_register + reg], machine_.register_of(frames[depth], reg)))
          return false;
      }
      const size_t end = depth + 1 < frames.size() ? state.frames[depth + 1].first_local : state.locals.size();
      for (size_t local = own.first_local; local < end; ++local) {
        const size_t place = frames[depth].first_local + local - own.first_local;
        if (place >= machine_.locals().size() || !fits(match, state.locals[local], {0, machine_.locals()[place]}))
          return false;
      }
    }
    return true;
  }

  bool match_fields(Match& match, uint32_t number) const {
    const Object& cell = match.state.objects[number];
    const uint32_t block = match.blocks[number];
    if (is_the_librarys(cell)) return true;
    if (!equate(match, cell.extent, memory_[block].size)) return false;
    for (size_t segment = cell.segments.size(); segment-- > 0;) match.segments.emplace_back(number, segment);
    return std::ranges::all_of(cell.fields, [&](const Field& field) {
      if (field.end() > memory_[block].size) return false;
      return field.value == Value::of(0) ? are_zero(block, field.offset, static_cast<int64_t>(field.end()))
                                         : fits(match, field.value, read(block, field.offset, field.size));
    });
  }

  bool agrees(Match& match, const Glimpse& glimpse) const {
    const uint32_t block = glimpse.address.id < match.blocks.size() ? match.blocks[glimpse.address.id] : kNone;
    const Range offset = match.state.numbers.range(glimpse.address.term);
    if (block == kNone || !offset.single()) return true;
    return offset.low >= 0 && std::cmp_less_equal(offset.low + glimpse.size, memory_[block].size) &&
           fits(match, glimpse.value, read(block, offset.low, glimpse.size));
  }

  /// How far from `from` on the elements of the run fit, at most to `to`.
  int64_t match_run(Match& match, const Segment& run, uint32_t block, int64_t from, int64_t to) const {
    const Element& element = shapes_.elements[run.element];
    for (; from + element.stride <= to; from += element.stride) {
      budget_.tick(2);
      const auto is_there = [&](const Member& member) {
        return fits(match, member, read(block, from + member.offset, member.size));
      };
      if (!(run.element == Elements::kZero ? are_zero(block, from, from + 1)
                                           : std::ranges::all_of(element.members, is_there)))
        break;
    }
    return from;
  }

  void try_each_value(const Match& match, const Term& term, int64_t low, int64_t high) {
    for (int64_t value = low; value <= high; ++value) {
      budget_.tick(20 + 4 * match.state.objects.size());
      if (!equate(open_.emplace_back(match), term, value)) open_.pop_back();
    }
  }

  /// False also if the match has been replaced by cases.
  bool match_segment(Match& match) {
    const auto [number, place] = match.segments.back();
    const Segment& segment = match.state.objects[number].segments[place];
    const uint32_t block = match.blocks[number];
    const auto size = static_cast<int64_t>(memory_[block].size);
    const Range from = match.state.numbers.range(segment.from);
    const Range to = match.state.numbers.range(segment.to);
    if (from.high < 0 || to.low > size) return false;
    if (!from.single()) {
      try_each_value(match, segment.from, std::max<int64_t>(from.low, 0), std::min(from.high, size));
      return false;
    }
    if (!to.single()) {
      Match trial = match;
      try_each_value(match, segment.to, std::max(to.low, from.low),
                     match_run(trial, segment, block, from.low, std::min(to.high, size)));
      return false;
    }
    match.segments.pop_back();
    return segment.is_single() ? fits(match, segment.value, read(block, from.low, to.low - from.low))
                               : match_run(match, segment, block, from.low, to.low) == to.low;
  }

  void try_each_part(Match match) {
    const Ownership ownership = match.ownerships.back();
    match.ownerships.pop_back();
    for (const auto& [part, offset] : ownership.member->parts) {
      Match& next = open_.emplace_back(match);
      Numbers& numbers = next.state.numbers;
      const uint32_t root = shapes_.take_out(next.state, part);
      const bool has_length = !ownership.length || numbers.assume_zero(numbers.linear(*ownership.length) -
                                                                       numbers.linear(next.state.objects[root].extent));
      if (!has_length || !fits(next, Value::pointer(root, offset), ownership.word)) open_.pop_back();
    }
  }

  void try_each_unfolding(Match match, uint32_t object) {
    std::vector<State> cases;
    shapes_.expose(std::exchange(match.state, {}), object, cases);
    for (State& state : cases) open_.emplace_back(match).state = std::move(state);
  }

  /// What needs no choice comes first. False also if the match has been replaced by cases.
  bool complete(Match& match) {
    for (;;) {
      budget_.tick(8 + match.state.numbers.take_effort());
      const auto next =
          std::ranges::min_element(match.unread, {}, [&](uint32_t number) { return match.state.objects[number].form; });
      if (next != match.unread.end() && match.state.objects[*next].form == Form::cell) {
        const uint32_t number = *next;
        match.unread.erase(next);
        if (!match_fields(match, number)) return false;
      } else if (!match.segments.empty()) {
        if (!match_segment(match)) return false;
      } else if (next != match.unread.end()) {
        const uint32_t number = *next;
        try_each_unfolding(std::move(match), number);
        return false;
      } else if (!match.ownerships.empty()) {
        try_each_part(std::move(match));
        return false;
      } else {
        return std::ranges::all_of(match.state.glimpses, [&](const Glimpse& one) { return agrees(match, one); }) &&
               !match.state.numbers.is_contradictory();
      }
    }
  }

  const machine::Interpreter& machine_;
  const machine::Memory& memory_;
  const program::Program& program_;
  Shapes& shapes_;
  Budget& budget_;
  std::vector<Match> open_;
};

}  // namespace

bool is_at_same_place(const State& state, const machine::Interpreter& machine, const program::Program& program) {
  const size_t depth = machine.frames().size();
  if (state.frames.size() > depth || (!state.summary.valid() && state.frames.size() != depth)) return false;
  return std::ranges::equal(state.frames, std::span(machine.frames()).last(state.frames.size()),
                            [&](const Frame& own, const machine::Interpreter::Frame& other) {
                              return own.place == other.place || (own.place.function == other.place.function &&
                                                                  program.functions[own.place.function].is_library());
                            });
}

Truth contains(const State& state, const machine::Interpreter& machine, const Subject& subject, Shapes& shapes,
               Budget& budget) {
  bool holds = false;
  const bool is_done =
      budget.venture(kMostMatchingSteps, [&] { holds = Containment(machine, subject, shapes, budget).holds(state); });
  return !is_done ? Truth::maybe : holds ? Truth::yes : Truth::no;
}

}  // namespace cairn::analysis
