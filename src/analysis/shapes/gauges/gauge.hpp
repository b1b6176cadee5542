// What the data in a folded part do, beside its shape: that its keys are in order, or that its tree is balanced.
//
// A gauge gives each port of a part two integers, which the state's numbers relate to the variables, and the part a set
// of facts about all its cells. Folding works them out, and unfolding assumes them again, so the automata know nothing
// of them. A join keeps the facts that both sides have.
#pragma once

#include <memory>

#include "analysis/shapes/cell_codes.hpp"
#include "analysis/state/precision.hpp"
#include "analysis/state/shapes.hpp"
#include "analysis/state/subject.hpp"
#include "forest/automata.hpp"

namespace cairn::analysis {

/// The facts and integers of a part that is in the making. Its ports are known by their objects.
struct Gauging {
  uint8_t facts = 0;
  absl::InlinedVector<std::pair<uint32_t, Marks>, 4> marks;  ///< of the root, and of the exits
};

class Gauge {
 public:
  Gauge(const GaugeChoice& choice, const Subject& subject, const Shapes& shapes, const forest::Automata& automata,
        const CellCodes& codes)
      : choice_(choice), subject_(subject), shapes_(shapes), automata_(automata), codes_(codes) {}
  virtual ~Gauge() = default;

  /// Of an explicit cell that is about to be folded.
  virtual Gauging of_cell(State& state, uint32_t cell) const = 0;
  /// Of the part that the two are about to become.
  virtual Gauging of_graft(State& state, const Object& host, const Object& scion) const = 0;
  /// Of a part that only an element knows.
  virtual Gauging of_unknown(State& state, uint32_t root) const = 0;
  /// Each is given the part as it was, and its pieces in the state, and tells whether the numbers allow them. The root
  /// has become a cell, or the part has been cut in two.
  virtual bool unfold(State& state, const Object& whole, const Ports& children) const = 0;
  virtual bool split(State& state, const Object& whole, uint32_t subtree) const = 0;

  /// The field of a part's root, which is of the gauge's record, if the marks tell it.
  virtual std::optional<Term> peek(State& /*state*/, const Object& /*part*/) const { return std::nullopt; }
  /// The facts that hold at an explicit cell. A join might lose the relations behind them, so they are assumed again.
  virtual uint8_t facts_at(State& /*state*/, uint32_t /*cell*/) const { return 0; }
  virtual void assume_facts(State& /*state*/, uint32_t /*cell*/, uint8_t /*facts*/) const {}

  /// Before a state is joined with others: forgets what would only take widening many rounds to forget.
  virtual void loosen(State& /*state*/) const {}

  /// For invariants. A mark that says nothing under these facts has no name.
  virtual std::string name_for(uint8_t facts) const = 0;
  virtual std::array<const char*, 2> names_of_marks(uint8_t facts, bool of_root) const = 0;

  /// Whether the root of the open part is always one of the gauge's record.
  bool is_rooted(uint32_t part) const;
  Gauging gauging_of(const Object& part) const;
  /// A port that the gauging does not have gets zeros.
  void attach(Object& part, const Gauging& gauging) const;

 protected:
  /// Whether the object is an *exit* of the part: a port outside it to which a pointer leads that is no back pointer.
  bool is_exit(const Object& part, uint32_t object) const;
  bool is_inside(const Object& part, uint32_t object) const;
  /// Whether a pointer that is no back pointer leads from the first into the second, and not to its root.
  bool enters_sideways(const Object& from, const Object& to) const;
  static const Marks& marks_at(const Object& part, uint32_t object);

  bool is_gauged(const Object& cell) const {
    return cell.form == Form::cell && cell.record == choice_.record && cell.size() >= choice_.offset + choice_.size;
  }
  /// The integer in the field that the gauge looks at. If nothing was known of it, it gets a symbol.
  std::optional<Term> datum_of(State& state, uint32_t cell) const;

  const GaugeChoice& choice_;
  const Subject& subject_;
  const Shapes& shapes_;
  const forest::Automata& automata_;
  const CellCodes& codes_;
};

}  // namespace cairn::analysis
