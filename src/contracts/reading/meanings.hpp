// Tells which spine a recursive predicate describes.
//
// The shape, and what each parameter stands for, are guessed from the rules. The guess is then written as a predicate
// of its own, and the solver compares the two. So a predicate may be written in any way that the solver sees through.
#pragma once

#include <map>

#include "contracts/reading/clause.hpp"
#include "contracts/reading/layouts.hpp"
#include "formats/sl.hpp"

namespace cairn::contracts {

/// A formula is assumed or proved. The spine may be weaker than the predicate in the first case, and stronger in the
/// second.
enum class Polarity : uint8_t { assumed, proved };

class Meanings {
 public:
  /// `file` is what the source gives in that context.
  Meanings(const Source& source, const ProgramContext& context, const ProgramDefinitions& file,
           const std::vector<StructLayout>& layouts, Shapes& shapes, Budget& budget)
      : source_(source), context_(context), file_(file), layouts_(layouts), shapes_(shapes), budget_(budget) {}

  /// Gives up (GiveUp) if no spine can stand for the call.
  SpineAtom spine_for(const Call& call, Polarity polarity);

 private:
  /// Its variables are the predicate's parameters.
  struct Meaning {
    SpineAtom spine;
    bool is_implied = false;
    bool implies = false;
  };

  const std::vector<Meaning>& meanings_of(PredicateId predicate);
  /// The case that has a cell at the first parameter, and the most below it.
  std::optional<Clause> step_of(PredicateId predicate) const;
  /// kNone if the predicate has no step.
  uint32_t shape_of(PredicateId predicate);
  std::vector<SpineAtom> guesses_for(PredicateId predicate, uint32_t shape) const;
  void check_payload(PredicateId predicate, Polarity polarity) const;
  Meaning compare(PredicateId predicate, const SpineAtom& guess);

  const Source& source_;
  const ProgramContext& context_;
  const ProgramDefinitions& file_;
  const Definitions& definitions_ = file_.document.definitions;
  const std::vector<StructLayout>& layouts_;
  Shapes& shapes_;
  Budget& budget_;
  std::map<std::pair<RecordId, bool>, uint32_t> shapes_by_record_;  ///< without items, and with them
  std::map<PredicateId, std::vector<Meaning>> meanings_;
};

}  // namespace cairn::contracts
