// The user's definitions as a grammar over the program's cells.
//
// A *letter* is a struct with some of its pointers, and with bounds on some of its integers. The grammar has a record
// for each letter, so its lemmas need no arithmetic. What letters and nonterminals cannot say is dropped: constraints
// between variables, and rules with single fields or their addresses. No verdict depends on that, because only cells
// that the program has built are ever folded.
#pragma once

#include <optional>

#include "analysis/shapes/layouts.hpp"
#include "analysis/state/state.hpp"
#include "grammar/grammar.hpp"

namespace cairn::analysis {

enum class DomainChoice : uint8_t { both, forest, grammar };

/// Sets of fields, by their names.
using Views = std::vector<std::vector<std::string>>;

struct Letter {
  struct Slot {
    uint32_t offset;
    uint32_t size;
    std::optional<Range> range;  ///< none for a pointer

    bool operator==(const Slot&) const = default;
  };

  uint32_t record;
  std::vector<Slot> slots;  ///< in order; the cell's other bytes hold anything but pointers

  bool operator==(const Letter&) const = default;
  bool includes(const Letter& other) const;
};

class GivenShapes {
 public:
  GivenShapes(const Definitions& definitions, const std::vector<Layout>& layouts, const program::Program& program,
              DomainChoice choice);

  /// `both` has become `forest` if the definitions describe no cell.
  DomainChoice choice() const { return choice_; }
  const std::vector<program::Record>& records() const { return records_; }
  const Letter& letter(RecordId number) const { return letters_[number]; }
  /// Whether some letter has no slot for one of its struct's pointers.
  bool leaves_pointers_out() const;
  /// The narrowest that fits a cell of the heap; invalid if there is none.
  RecordId letter_of(const State& state, const Object& cell) const;

  /// It is made at the first call, and keeps its lemmas. Gives up (GiveUp) if it can fold nothing.
  grammar::Grammar& grammar(Budget& budget);

 private:
  bool fits(const Letter& letter, const State& state, const Object& cell) const;
  std::optional<Formula> over_letters(const Formula& rule, const std::vector<Layout>& layouts);
  RecordId number_of(Letter letter);
  std::vector<Formula> with_narrower_letters(Formula rule) const;

  std::vector<program::Record> records_;
  DomainChoice choice_;
  IdVector<RecordId, Letter> letters_;
  Definitions definitions_;  ///< over letters
  std::optional<grammar::Grammar> grammar_;
};

}  // namespace cairn::analysis
