// Magic wands, after Schwerhoff and Summers (ECOOP 2015).
//
// A wand is a resource at its holes' values. `package` inhales the left side for arbitrary slots into an empty heap,
// runs the script, and exhales the right side; heap/footprints.hpp supplies what is missing on the way. Nothing that
// was learned inside is kept as it is: it is stated for all slots, under a marker that only `apply` assumes.
//
// `perm` and `forperm` see other amounts at a `package` than at an `apply`. So where a side is inhaled, they tell
// nothing.
#pragma once

#include "viper/evaluation/part.hpp"

namespace cairn::viper {

class Wands : public EvaluatorPart {
 public:
  using EvaluatorPart::EvaluatorPart;

  void apply(const Node& wand, Context context, Heap& heap);
  /// `script` runs on `heap`, which for that time is the wand's own, and gets the heap of the left side.
  void package(const Node& wand, const Context& context, Heap& heap, const std::function<void(const Heap&)>& script);
  /// The receiver of a field, the arguments of a predicate, or the holes of a wand.
  TermList location_of(const Node& location, const Context& context);
  /// If the location is a wand, each side must frame itself.
  void check_wand(const Node& wand, Context context);
  /// The variable for an `old[lhs]` that is an input of the hole at hand, or an invalid term.
  Term stand_in_for(const Node& old) const { return stand_ins_.contains(&old) ? stand_ins_.at(&old) : Term(); }

 private:
  Term function_hole(const Node& hole, Context context);
  /// A value that spells out how the term depends on the variables from `first_variable` on.
  Term quoted(Term term, uint32_t first_variable, absl::flat_hash_map<Term, Term>& done);
  /// A slot of the right side for these slots of the left side or, without a slot, the marker of an application.
  Term applied(Term snapshot, const TermList& left, std::optional<uint32_t> slot, Sort sort);

  std::map<const Node*, Term> stand_ins_;
};

}  // namespace cairn::viper
