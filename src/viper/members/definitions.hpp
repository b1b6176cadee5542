// Verifies functions and predicates, and turns them into axioms.
//
// A function's axioms are the terms that its check computes for arbitrary arguments and slots. One mention of the
// full symbol unrolls the body once, since recursive calls use the limited symbol. The axioms hold under a licence,
// which a call gets by proving the precondition and hands on to the calls in the body (Heule, Kassios, Müller and
// Summers, ECOOP 2013). A function whose contract is ill-formed gets no axioms, and one whose body fails no definition.
#pragma once

#include "viper/evaluation/evaluator.hpp"

namespace cairn::viper {

/// One function or predicate. The steps of a group of them that refer to each other go in turns, in this order.
class Definition {
 public:
  /// If it is not `checked`, it is taken on trust. If `unbounded`, nothing rests on the upper bound of amounts, so what
  /// is found holds for every fraction of them.
  Definition(Reasoner& reasoner, const Member& member, bool checked, bool unbounded);

  void add_contract_axioms();
  void add_function_body();
  void check_termination();
  void license_for_axioms();
  void check_predicate();

 private:
  Context context(std::string_view id, const Place* place, bool checked);
  void inhale_footprint(const Context& context, bool permissions_only, std::vector<Claim>* claims = nullptr);
  Nodes footprint() const { return is_function_ ? member_.preconditions : member_.parts(); }
  /// A call or a fold gives the values of that side, so they must agree too before two are alike.
  std::vector<Claim> claims_of_exhaled_side();
  void add_frame_axiom(Symbol symbol, const std::vector<Claim>& claims);
  bool has_two_sided_postcondition() const;
  void add_licensed_axiom(const TermList& patterns, Term formula);
  TermList definition_patterns(Term body);
  Term pattern_of(Symbol symbol) { return terms_.pattern(std::array{terms_.apply(symbol, variables_)}); }

  Reasoner& reasoner_;
  Theory& theory_;
  smt::Terms& terms_;
  const Member& member_;
  bool checked_;
  bool unbounded_;
  bool is_function_;
  Evaluator evaluator_;
  const Layout& layout_;
  TermList slots_;
  TermList parameters_;
  TermList variables_;  ///< both
  Store store_;
  Heap heap_;
};

}  // namespace cairn::viper
