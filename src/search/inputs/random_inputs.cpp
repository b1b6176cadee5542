#include "search/inputs/random_inputs.hpp"

#include <bit>
#include <set>

#include "program/arithmetic.hpp"

namespace cairn::search {

using program::Choice;
using program::Op;

namespace {

constexpr size_t kLongestWord = 32;
constexpr int64_t kLargestCapacity = 1 << 17;

/// Nothing if the global is no short string.
std::string text_of(const program::Global& global) {
  std::string text;
  for (const program::Initializer& item : global.content) {
    if (!global.constant || global.library || item.bits != 8 || item.offset != text.size() ||
        global.size > kLongestWord)
      return "";
    text += static_cast<char>(item.value.number);
  }
  return text;
}

}  // namespace

struct RandomInputs::Temper {
  uint64_t salt;
  uint64_t left;
  uint64_t text_length;  ///< on average
  uint64_t line_length;
  uint64_t alphabet;
  uint64_t failure_odds;  ///< One call in so many fails; none if this is 0.
  std::string_view pending;
};

RandomInputs::RandomInputs(const program::Program& program) {
  std::set<int64_t> literals(literals_.begin(), literals_.end());
  for (const program::Function& function : program.functions) {
    for (const program::Instruction& instruction : function.code) {
      const Op op = instruction.op;
      const bool counts = is_comparison(op) || op == Op::copy || op == Op::store || op == Op::call ||
                          op == Op::within || op == Op::local;
      for (const program::Operand& operand : instruction.operands) {
        if (!counts || function.is_library() || operand.kind != program::Operand::Kind::integer) continue;
        if (literals.insert(operand.number).second && operand.number >= '\t' && operand.number <= '~')
          characters_ += static_cast<char>(operand.number);
      }
    }
  }
  literals_.assign(literals.begin(), literals.end());
  for (const program::Global& global : program.globals) {
    if (!global.constant && !global.library) literals.insert(global.size);
    if (std::string text = text_of(global); !text.empty()) words_.push_back(std::move(text));
  }
  capacities_.insert(capacities_.end(), literals.upper_bound(capacities_[0]), literals.upper_bound(kLargestCapacity));
}

Chooser RandomInputs::next(uint64_t most, bool with_failures) {
  const uint64_t scale = std::bit_width(most);
  const Temper temper{.salt = random_() | 1U,
                      .left = one_in(2) ? most : uint64_t{1} << below(scale),
                      .text_length = uint64_t{2} << below(scale),
                      .line_length = uint64_t{2} << below(scale),
                      .alphabet = below(8),
                      .failure_odds = with_failures && one_in(4) ? uint64_t{2} << below(6) : 0};
  return [this, own = temper](const Request& request) mutable { return draw(own, request); };
}

int64_t RandomInputs::boundary() {
  constexpr std::array<unsigned, 12> kPowers = {7, 8, 15, 16, 16, 30, 31, 31, 31, 32, 62, 63};
  const uint64_t near = (uint64_t{1} << kPowers[below(kPowers.size())]) + below(3) - 1;
  return static_cast<int64_t>(one_in(3) ? -near : near);
}

int64_t RandomInputs::number() {
  switch (below(10)) {
    case 0:
    case 1:
    case 2:
      return static_cast<int64_t>(literals_[below(literals_.size())] +
                                  std::array<uint64_t, 4>{0, 0, 1, UINT64_MAX}[below(4)]);
    case 3: return static_cast<int64_t>(below(80)) - 16;
    case 4: return boundary();
    case 5: return static_cast<int64_t>(random_()) >> below(64);
    default: return static_cast<int64_t>(below(8)) + 1;
  }
}

uint8_t RandomInputs::byte() {
  return one_in(2) ? characters_[below(characters_.size())] : one_in(4) ? below(256) : ' ' + below(95);
}

int64_t RandomInputs::draw_character(Temper& temper, int64_t end) {
  if (temper.pending.empty() && temper.alphabet >= 6 && one_in(4)) temper.pending = word();
  if (!temper.pending.empty()) {
    const auto next = static_cast<uint8_t>(temper.pending[0]);
    temper.pending.remove_prefix(1);
    return next;
  }
  if (one_in(end == 0 ? temper.line_length : temper.text_length)) return end;
  if (end != 0 && one_in(2 * temper.line_length)) return '\n';
  switch (temper.alphabet) {
    case 0: return static_cast<int64_t>('0' + below(10));
    case 1: return static_cast<int64_t>('a' + below(one_in(2) ? 3 : 26));
    case 2: return static_cast<int64_t>(below(256));
    case 3: return static_cast<uint8_t>(characters_[below(characters_.size())]);
    default: return byte();
  }
}

int64_t RandomInputs::draw_value(const Temper& temper, const Request& request) {
  constexpr std::array<unsigned, 12> kSixteenthsNotZero = {2, 8, 8, 8, 11, 12, 13, 14, 15, 16, 16, 16};
  const uint64_t lean = ((request.site.function * 0x10001ULL + request.site.pc + 1) * temper.salt) >> 52U;
  if (below(16) >= kSixteenthsNotZero[lean % kSixteenthsNotZero.size()]) return 0;
  // A product of sizes wraps to 0 only if all of them are large powers of two, so some runs have no other numbers.
  if ((temper.salt >> 20U) % 24 == 0) {
    const int64_t power = int64_t{1} << ((temper.salt >> 30U) % 2 == 0 ? 28U : 32U);
    if (power <= request.highest && power >= request.lowest) return power;
  }
  // Some places keep to small numbers, as sizes and choices of an operation do.
  const int64_t value = lean / 16 % 4 == 0 ? static_cast<int64_t>(below(lean / 64 % 2 == 0 ? 4 : 16)) + 1 : number();
  if (value >= request.lowest && value <= request.highest) return value;
  const uint64_t span = static_cast<uint64_t>(request.highest) - static_cast<uint64_t>(request.lowest);
  if (span < 256) return request.lowest + static_cast<int64_t>(1 + below(std::max<uint64_t>(span, 1)));
  return one_in(2) ? value : request.lowest + static_cast<int64_t>(random_() % span);
}

int64_t RandomInputs::draw(Temper& temper, const Request& request) {
  if (request.choice == Choice::allocation || request.choice == Choice::success)
    return temper.failure_odds > 0 && one_in(temper.failure_odds) ? 0 : 1;
  if (request.choice == Choice::garbage && temper.salt % 3 == 0)
    return request.lowest < 0
               ? program::wrapped(0x4141414141414141, std::bit_width(static_cast<uint64_t>(request.highest)) + 1)
               : 1;
  if (request.choice == Choice::preemption) return (temper.salt >> 40U) % 3 == 0 ? 1 : 0;
  // Some runs change threads all the time, and others let one wait for long.
  if (request.choice == Choice::schedule)
    return one_in(uint64_t{2} << (temper.salt >> 44U) % 7) ? static_cast<int64_t>(below(request.highest) + 1) : 0;
  if (temper.left == 0) return request.usual();
  --temper.left;
  switch (request.choice) {
    case Choice::byte: return draw_character(temper, -1);
    case Choice::character: return draw_character(temper, 0);
    case Choice::order: return temper.salt % 5 < 2 ? static_cast<int64_t>(below(request.highest + 1)) : 0;
    default: return draw_value(temper, request);
  }
}

}  // namespace cairn::search
