// The automaton whose states are profiles (see automaton.hpp).
#pragma once

#include <map>

#include "automata/automaton.hpp"
#include "solver/profile/parse.hpp"

namespace cairn::solver::profile {

/// Accepts the unfoldings of the left side that have no complete reading.
class Profiles : public automata::Automaton {
 public:
  /// How each parse of one transition came about, by the parse's number. The left side's complete reading has number 0.
  using Record = std::map<uint32_t, History>;

  Profiles(const Definitions& definitions, const Formula& right, Budget& budget);

  automata::State transition(const automata::Step& step) override;
  bool accepts(automata::State state, const automata::Step& /*step*/) override { return state == 0; }

  /// Keeps a record of each transition from now on, and takes this very rule for the left side.
  void keep_records(const Formula& left_side) { left_side_ = &left_side; }
  const std::vector<Record>& records() const { return records_; }
  const Grammar& grammar() const { return grammar_; }
  WordSpan parse(uint32_t number) const { return parses_[number]; }

 private:
  /// A cell or a call of the rule, by the classes that it names.
  struct Factor {
    uint32_t number = 0;  ///< cells come first
    Vars classes;         ///< of a cell: the values, then the source; of a call: nil, then the arguments
    const PointsTo* cell = nullptr;
    automata::State state = 0;
  };

  bool is_left_side(const automata::Step& step) const { return step.is_goal || &step.rule == left_side_; }
  static std::vector<Factor> factors_of(const automata::Step& step);
  std::vector<Parse> readings_of(const Factor& factor, const automata::Step& step, Frontier& frontier);
  std::vector<Parse> read(const automata::Step& step, Frontier& frontier);
  std::optional<Parse> complete_reading(const automata::Step& step, std::vector<Parse> parses,
                                        Frontier& frontier) const;

  Grammar grammar_;
  Budget& budget_;
  bool has_disequalities_;
  Interner parses_;
  Interner states_;  ///< each lists the allocated parameters, and then the numbers of its parses
  const Formula* left_side_ = nullptr;
  std::vector<Record> records_;
};

}  // namespace cairn::solver::profile
