#include "contracts/sampling/arguments.hpp"

#include <algorithm>
#include <bit>

#include "program/arithmetic.hpp"

namespace cairn::contracts {

namespace {

constexpr int64_t kLargestUsual = 40;
constexpr uint64_t kLargestFixed = 4096;
constexpr uint64_t kKeys = 6;

}  // namespace

Oddity oddity_of(int64_t number, const Type& type) {
  if (!type.enumerators.empty()) return std::ranges::count(type.enumerators, number) > 0 ? Oddity::usual : Oddity::huge;
  if (type.kind != Type::Kind::integer || type.size == 1) return Oddity::usual;
  if (number >= kLeastHuge || number < (type.integer.is_unsigned ? 0 : 1 - kLeastHuge)) return Oddity::huge;
  return number < 0               ? Oddity::negative
         : number == 0            ? Oddity::zero
         : number > kLargestUsual ? Oddity::large
                                  : Oddity::usual;
}

Arguments::Arguments(const Library& library, const program::Flow& flow, Dice& dice) : library_(library), dice_(dice) {
  for (const Signature& signature : library.interface.signatures) {
    std::vector<Guesses>& own = guesses_.emplace_back();
    for (uint32_t i = 0; i < count(signature.parameters); ++i) own.push_back(guesses_for(signature, i));
    vocabularies_.push_back(vocabulary_of(signature.function, flow));
  }
}

Arguments::Guesses Arguments::guesses_for(const Signature& signature, uint32_t parameter) const {
  const uint32_t declared = signature.parameters[parameter].type;
  const Type& type = library_.type(declared);
  if (type.kind != Type::Kind::pointer) return {{{Need::Kind::number}}};
  if (library_.cell_of(declared) != kNone) return {{{Need::Kind::cell}}};
  if (library_.is_callback(declared)) return {{{Need::Kind::callback}}};
  const Type& target = library_.type(type.target);
  if (target.kind == Type::Kind::record) return {{{Need::Kind::opaque}}};
  const uint32_t stride = std::max(target.size, 1U);
  std::vector<Need> counted;
  for (uint32_t step = 1; step < count(signature.parameters); ++step) {
    const uint32_t other =
        parameter + step < signature.parameters.size() ? parameter + step : count(signature.parameters) - 1 - step;
    const Type& number = library_.type(signature.parameters[other].type);
    if (number.kind == Type::Kind::integer && number.size > 1 && number.enumerators.empty())
      counted.push_back({Need::Kind::counted, other, stride});
  }
  const Need one{Need::Kind::fixed, 1, stride};
  const Need text{Need::Kind::text};
  const bool is_counted_next = !counted.empty() && counted[0].count == parameter + 1;
  std::vector<Need> list;
  if (target.kind == Type::Kind::nothing) list.push_back({Need::Kind::opaque});
  if (library_.is_character(type.target) && !(target.integer.is_unsigned && is_counted_next)) list.push_back(text);
  if (stride > 1 && !counted.empty()) list.push_back(one);
  list.insert(list.end(), counted.begin(), counted.end());
  if (stride == 1 && (list.empty() || list[0].kind != Need::Kind::text)) list.push_back(text);
  list.push_back(one);
  return {list};
}

Arguments::Vocabulary Arguments::vocabulary_of(uint32_t function, const program::Flow& flow) const {
  const program::Program& program = library_.program;
  const std::vector<bool> called = flow.callees(function);
  Vocabulary vocabulary;
  for (uint32_t callee = 0; callee < count(called); ++callee) {
    if (!called[callee] || program.functions[callee].is_library()) continue;
    for (const program::Instruction& instruction : program.functions[callee].code) {
      for (const program::Operand& operand : instruction.operands) {
        if (operand.kind == program::Operand::Kind::integer && is_comparison(instruction.op)) {
          vocabulary.numbers.push_back(operand.number);
          if (operand.number >= '\t' && operand.number <= '~' &&
              vocabulary.letters.find(static_cast<char>(operand.number)) == std::string::npos)
            vocabulary.letters += static_cast<char>(operand.number);
        }
        if (operand.kind != program::Operand::Kind::global || !program.globals[operand.index].constant) continue;
        std::string word;
        for (const program::Initializer& item : program.globals[operand.index].content) {
          if (item.bits == 8) word += static_cast<char>(item.value.number);
        }
        if (!word.empty() && word.size() <= 16) vocabulary.words.push_back(word.c_str());
      }
    }
  }
  return vocabulary;
}

int64_t Arguments::number(uint32_t signature, uint32_t parameter, bool may_be_odd) {
  const Signature& own = library_.interface.signatures[signature];
  const Type& type = library_.type(own.parameters[parameter].type);
  const unsigned bits = library_.function(own).registers[parameter].bits;
  if (type.kind != Type::Kind::integer) {
    const double real = dice_.pick(std::array{0.0, 1.0, 2.5, -3.0, 1e30, -1e30});
    return bits == 32 ? std::bit_cast<int32_t>(static_cast<float>(real)) : std::bit_cast<int64_t>(real);
  }
  if (!type.enumerators.empty() && !(may_be_odd && dice_.one_in(4))) return dice_.pick(type.enumerators);
  const Vocabulary& vocabulary = vocabularies_[signature];
  const bool is_count = std::ranges::any_of(guesses_[signature], [&](const Guesses& other) {
    return other.list[other.current].kind == Need::Kind::counted && other.list[other.current].count == parameter;
  });
  uint64_t number = 1 + dice_.below(dice_.one_in(4) ? kLargestUsual : 3);
  if (type.size == 1 && bits > 1) number = static_cast<unsigned char>(dice_.pick(vocabulary.letters));
  if (dice_.one_in(5)) number = 0;
  if (may_be_odd && dice_.one_in(3)) {
    const int64_t literal = vocabulary.numbers.empty() ? 0 : dice_.pick(vocabulary.numbers);
    const std::array<uint64_t, 10> odd{static_cast<uint64_t>(literal),
                                       literal + uint64_t{1},
                                       literal - uint64_t{1},
                                       UINT64_MAX,
                                       -(2 + dice_.below(4)),
                                       100 + dice_.below(200),
                                       33000 + dice_.below(2000),
                                       (uint64_t{1} << (bits / 2 + 1)) + dice_.below(9),
                                       static_cast<uint64_t>(program::highest(bits)),
                                       static_cast<uint64_t>(program::lowest(bits))};
    const uint64_t chosen = dice_.pick(odd);
    const Oddity oddity = oddity_of(program::wrapped(chosen, bits), type);
    if (!is_count || oddity == Oddity::negative || (oddity != Oddity::huge && chosen <= 300)) number = chosen;
  }
  return program::wrapped(number, bits);
}

std::string Arguments::text(uint32_t signature, size_t least) {
  const Vocabulary& vocabulary = vocabularies_[signature];
  // A few letters at a time make the repetitions that brackets, separators and common prefixes need.
  std::string letters;
  for (size_t size = 2 + dice_.below(4); letters.size() < size;) letters += dice_.pick(vocabulary.letters);
  if (dice_.one_in(2)) letters += 'a';
  std::string result;
  for (const size_t size = std::max<size_t>(least, dice_.below(dice_.one_in(3) ? 16 : 4)); result.size() < size;)
    result += !vocabulary.words.empty() && dice_.one_in(8) ? dice_.pick(vocabulary.words) + dice_.pick(letters)
                                                           : std::string(1, dice_.pick(letters));
  return result;
}

uint32_t Arguments::write(World& world, const std::string& bytes, const Gift& gift) {
  const uint32_t slot = world.allocate(std::ssize(bytes), gift);
  for (size_t start = 0, end = 0; start < bytes.size(); start = end) {
    end = std::min(bytes.find_first_not_of(bytes[start], start), bytes.size());
    world.fill(slot, static_cast<int64_t>(start), bytes[start], static_cast<int64_t>(end - start));
  }
  return slot;
}

uint32_t Arguments::pointer(World& world, uint32_t signature, uint32_t parameter,
                            const std::vector<int64_t>& arguments) {
  const Need& own = need(signature, parameter);
  const Type::Member& declared = library_.interface.signatures[signature].parameters[parameter];
  Gift gift{signature, parameter, own.kind == Need::Kind::opaque, static_cast<int64_t>(dice_.below(kKeys))};
  if (own.kind == Need::Kind::callback)
    return world.address(program::Operand::Kind::function, library_.callback_for(declared.type, declared.name));
  // A search needs a value that the structure may hold.
  const Cell* known = world.snapshot().cells.empty() || dice_.one_in(2) ? nullptr : &dice_.pick(world.snapshot().cells);
  if (own.kind == Need::Kind::opaque && known != nullptr && known->is_opaque &&
      world.gifts.at(known->block).signature != signature)
    return world.gifts.at(known->block).slot;
  if (own.kind == Need::Kind::opaque) return world.allocate(1, gift);
  if (own.kind == Need::Kind::text) {
    const std::string bytes = text(signature, 0);
    gift.key = bytes.empty() ? 0 : bytes[0] + std::ssize(bytes);
    return write(world, bytes + '\0', gift);
  }
  const int64_t elements = own.kind == Need::Kind::fixed ? own.count : std::max<int64_t>(arguments[own.count], 0);
  const auto size = static_cast<size_t>(elements * own.stride);
  const uint32_t target = library_.type(declared.type).target;
  if (library_.type(target).kind != Type::Kind::pointer) {
    std::string bytes = own.stride == 1 ? text(signature, std::min<size_t>(size, kLargestUsual)) : "";
    while (own.stride > 1 && bytes.size() < std::min<size_t>(size, kLargestUsual))
      bytes += static_cast<char>(dice_.below(kKeys)) + std::string(own.stride - 1, '\0');
    bytes.resize(size, own.stride == 1 ? 'a' : '\0');
    return write(world, bytes, gift);
  }
  const uint32_t slot = world.allocate(static_cast<int64_t>(size), gift);
  if (library_.type(library_.type(target).target).kind == Type::Kind::nothing)
    world.fill(slot, 0, 0, static_cast<int64_t>(size));
  for (int64_t i = 0, shared = 0; own.holds_texts && i < elements; ++i) {
    if (i < 4) shared = write(world, text(signature, 0) + '\0', {.is_shared = i == 3});
    world.store(slot, i * own.stride, shared);
  }
  return slot;
}

bool Arguments::revise(Guesses& guesses, const Use& use, bool is_culprit, bool is_usual, uint64_t size) {
  Need& need = guesses.list[guesses.current];
  if (guesses.is_final) return false;
  if (need.kind == Need::Kind::opaque && use.is_freed && use.end == 0) {
    guesses.list.insert(guesses.list.begin() + static_cast<ptrdiff_t>(++guesses.current),
                        {.kind = Need::Kind::fixed, .count = 0, .is_taken = true});
    return true;
  }
  if (need.kind != Need::Kind::opaque && !is_culprit) return false;
  if (need.kind == Need::Kind::opaque && use.end == 0) return false;
  const bool is_last = guesses.current + 1 == guesses.list.size();
  if (need.kind == Need::Kind::fixed && is_last && use.end > size && use.end <= (is_usual ? kLargestFixed : size + 8)) {
    need.count = (use.end + need.stride - 1) / need.stride;
    return true;
  }
  if (!is_usual && need.kind != Need::Kind::opaque) return false;
  guesses.is_final = is_last;
  guesses.current = !is_last                                                                ? guesses.current + 1
                    : guesses.list[0].kind == Need::Kind::opaque && guesses.list.size() > 1 ? 1
                                                                                            : 0;
  return true;
}

std::vector<uint32_t> Arguments::revise(const World& world, const Observation& seen, bool is_usual) {
  std::vector<uint32_t> changed;
  for (const auto& [block, gift] : world.gifts) {
    const auto use = seen.uses.find(block);
    if (gift.signature == kNone || use == seen.uses.end() || std::ranges::count(changed, gift.signature) > 0) continue;
    Guesses& guesses = guesses_[gift.signature][gift.parameter];
    Need& need = guesses.list[guesses.current];
    if (gift.is_opaque != (need.kind == Need::Kind::opaque)) continue;
    const machine::Block& memory = world.machine().memory()[block];
    const uint32_t element =
        library_.type(library_.interface.signatures[gift.signature].parameters[gift.parameter].type).target;
    need.is_taken = need.is_taken || use->second.is_freed;
    const bool lacks_texts = use->second.reads_unset && !need.holds_texts &&
                             library_.type(element).kind == Type::Kind::pointer &&
                             library_.is_character(library_.type(element).target) && library_.cell_of(element) == kNone;
    for (Need& one : guesses.list) one.holds_texts = one.holds_texts || lacks_texts;
    const bool is_culprit = seen.blame == Blame::doubtful && seen.culprit == block && memory.alive;
    if (lacks_texts || revise(guesses, use->second, is_culprit, is_usual, memory.size))
      changed.push_back(gift.signature);
  }
  return changed;
}

}  // namespace cairn::contracts
