// Makes up the arguments of a call that are no structs: numbers, texts, buffers and callbacks.
//
// C's types do not say how much memory lies behind a pointer. So each such parameter has a list of guesses, from the
// one that asks least. When a call leaves the memory of the present guess, the next one takes over.
#pragma once

#include <random>

#include "contracts/sampling/caller/world.hpp"

namespace cairn::contracts {

/// Seeded, and without a distribution of the standard library, so that samples repeat on every machine.
class Dice {
 public:
  uint64_t below(uint64_t bound) { return random_() % bound; }
  bool one_in(uint64_t cases) { return below(cases) == 0; }
  const auto& pick(const auto& choices) { return choices[below(choices.size())]; }

 private:
  std::mt19937_64 random_{1};  // NOLINT(bugprone-random-generator-seed)
};

struct Need {
  enum class Kind : uint8_t { number, cell, callback, opaque, text, counted, fixed };

  Kind kind = Kind::number;
  uint32_t count = kNone;  ///< the parameter that counts the elements or, if that is fixed, their number
  uint32_t stride = 1;
  bool holds_texts = false;
  bool is_taken = false;  ///< The module frees it, now or later.

  bool is_memory() const { return kind >= Kind::text; }
};

/// How far a number lies from those that callers usually pass.
enum class Oddity : uint8_t { usual, zero, large, negative, huge };

Oddity oddity_of(int64_t number, const Type& type);

class Arguments {
 public:
  Arguments(const Library& library, const program::Flow& flow, Dice& dice);

  const Need& need(uint32_t signature, uint32_t parameter) const {
    const Guesses& own = guesses_[signature][parameter];
    return own.list[own.current];
  }

  /// As a register holds it.
  int64_t number(uint32_t signature, uint32_t parameter, bool may_be_odd);
  /// Gives a slot. The numbers among the arguments are chosen.
  uint32_t pointer(World& world, uint32_t signature, uint32_t parameter, const std::vector<int64_t>& arguments);

  /// The signatures whose guesses have changed, since the call has not kept to them. `is_usual` is said of its numbers.
  std::vector<uint32_t> revise(const World& world, const Observation& seen, bool is_usual);

 private:
  struct Guesses {
    std::vector<Need> list;
    size_t current = 0;
    bool is_final = false;
  };
  struct Vocabulary {
    std::vector<int64_t> numbers;
    std::string letters = "ab";
    std::vector<std::string> words;
  };

  Guesses guesses_for(const Signature& signature, uint32_t parameter) const;
  Vocabulary vocabulary_of(uint32_t function, const program::Flow& flow) const;
  std::string text(uint32_t signature, size_t least);
  uint32_t write(World& world, const std::string& bytes, const Gift& gift);
  static bool revise(Guesses& guesses, const Use& use, bool is_culprit, bool is_usual, uint64_t size);

  const Library& library_;
  Dice& dice_;
  std::vector<std::vector<Guesses>> guesses_;
  std::vector<Vocabulary> vocabularies_;
};

}  // namespace cairn::contracts
