// Expressions to terms, and assertions to changes of the heap. Neither forks: a condition becomes a guard on the
// facts that are learned and on the amounts that move.
#pragma once

#include <memory>

#include "viper/heap/footprints.hpp"

namespace cairn::viper {

/// By the numbers of the variables.
using Store = std::map<uint32_t, Term>;

struct LabelledState {
  std::shared_ptr<const Heap> heap;
  Term reached;
};
using Labels = std::map<std::string_view, LabelledState>;

/// A termination measure with its values.
struct Measure {
  Term condition = kFalse;
  TermList tuple;
};

/// What the calls in a member that must terminate are compared with.
struct Descent {
  const Member* caller = nullptr;
  Measure measure;
};

struct Context {
  Store* store = nullptr;
  const Heap* heap = nullptr;
  const Heap* remaining = nullptr;  ///< what `perm` sees, if that is not `heap`
  const Heap* old = nullptr;
  const Heap* left = nullptr;  ///< of the enclosing wand
  const Labels* labels = nullptr;
  const SortArguments* sorts = nullptr;
  const Descent* descent = nullptr;
  Blame blame;
  bool checked = true;     ///< If not, well-definedness was proved where the expression is declared.
  bool exact = true;       ///< If not, as in a function, all that counts of an amount is whether it is positive.
  bool scaled = false;     ///< In the body of a fraction of a predicate, expressions cannot take the amounts they name.
  bool unbounded = false;  ///< Amounts may be scaled later, so nothing may rest on their upper bound.
  bool exhaling = false;   ///< which side of `[a, b]` counts
  bool in_trigger = false;
  bool amounts_unknown = false;  ///< `perm` and `forperm` may have any value, as in the inhaled side of a wand
  bool frames_wand =
      false;  ///< The heap is what a side of a wand has named, and a read outside it is the wand's fault.

  Demand::Mode mode() const { return checked ? Demand::Mode::prove : Demand::Mode::trust; }
};

/// An inhale or an exhale under way.
struct Transfer {
  Heap* heap = nullptr;  ///< that changes; none if an exhale only looks at the context's
  bool inhaling = false;
  Demand::Mode mode = Demand::Mode::prove;  ///< of an exhale
  bool permissions_only = false;
  bool exhaled_side = false;        ///< An inhale takes `b` for `[a, b]`.
  bool keep_facts = true;           ///< whether the prover is told what an exhale has proved, or only its terms
  bool checks_injectivity = false;  ///< of an inhale, even in a context that is not checked
  Term scale;                       ///< of all amounts; none for 1
  bool wildcard = false;            ///< the scale is a wildcard
  const Layout* layout = nullptr;
  TermList* slots = nullptr;             ///< An inhale takes the values from them, and an exhale puts them there.
  TermList* used_slots = nullptr;        ///< An inhale copies a slot there under the condition that it is used.
  std::vector<Claim>* claims = nullptr;  ///< collects those that a map in the slots is about
  Heap* copy = nullptr;                  ///< another version of `heap`, which gets what that borrows in a proof script
  std::vector<Heap*> borrowers;          ///< all those that get it; exhale() fills this in
  Term outer_instance;                   ///< of the predicate that is being unfolded, as a termination measure
};

class Evaluator {
 public:
  Evaluator(Reasoner& reasoner, std::set<uint32_t> mapped, const Member* member = nullptr);

  Permissions& permissions() { return permissions_; }
  Footprints& footprints() { return footprints_; }

  // expressions.cpp
  Term value(const Node& node, const Context& context);
  TermList values(const Nodes& nodes, const Context& context);
  const Resource& resource_of(const Node& location);

  // assertions.cpp
  /// If the context's blame has no place, errors are reported at the clause.
  void inhale(const Nodes& clauses, Context context, Transfer transfer);
  void exhale(const Nodes& clauses, Context context, Transfer transfer);
  /// Where a contract is declared: with `b` for each `[a, b]`, it must frame itself too.
  void check_exhaled_side(const Nodes& clauses, const Context& context);

  // quantifiers.cpp
  /// `quasihavoc` and `quasihavocall`.
  void havoc(const Node& statement, const Context& context, Heap& heap);

  // predicates.cpp
  void fold(const Node& access, const Context& context, Heap& heap);
  void unfold(const Node& access, const Context& context, Heap& heap, bool permissions_only = false);

  // wands.cpp
  void apply(const Node& wand, Context context, Heap& heap);
  /// `script` runs on `heap`, which for that time is the wand's own, and gets the heap of the left side.
  void package(const Node& wand, const Context& context, Heap& heap, const std::function<void(const Heap&)>& script);

  // termination.cpp
  Measure measure(const Nodes& clauses, const Context& context);
  /// When the clauses promise termination.
  Term termination_condition(const Nodes& clauses, const Context& context);
  /// `callee_context` has the callee's parameters.
  void check_descent(const Node& call, const Context& callee_context, const Descent& descent);
  void require_decrease(const Nodes& clauses, const Context& context, const Measure& before, const Node& blamed);

  static Store store_of(const Member& member, TermSpan arguments);

 private:
  /// A quantifier, condition or `let` on the way from a `forall` down to one of its conjuncts.
  struct Step {
    const Node* node;
    bool negated = false;
  };

  /// What an exhale has taken: the values, and the claims that the maps among them are about.
  struct Contents {
    TermList slots;
    std::vector<Claim> claims;
  };

  // expressions.cpp
  void check(Term goal, const Context& context, std::string_view reason, const Node& subject);
  Demand demand(const Context& context, const Node& location) const;
  Sort sort_of(const Type* type, const Context& context) { return theory_.sort_of(*type, context.sorts); }
  Term guarded_value(Term condition, const Node& node, const Context& context);
  Term let_value(const Node& let, const Context& context);
  Term compute(const Node& node, const Context& context);
  Term operator_value(const Node& node, const Context& context);
  Term state_value(const Node& node, const Context& context);
  Term old_value(const Node& node, const Context& context);
  Term call(const Node& node, const Context& context);
  /// Whether a function is being verified, and the other member's check may come after it or rest on it.
  bool in_own_group(const Member& other) const;
  Term function_call(const Node& node, const TermList& arguments, const Context& context);

  // collections.cpp
  Term collection_value(const Node& node, const Context& context);
  Term literal(const Node& node, const Context& context);
  Term keys_of(Term map);
  Term size_of(Term collection);
  Term membership(Term element, Term collection);
  Term element_at(const Node& node, const TermList& operands, const Context& context);

  // quantifiers.cpp
  TermList bind(const Node& variables, const Context& context);
  void unbind(const Node& variables, const Context& context);
  std::vector<TermList> triggers(const Node& quantifier, Context context);
  /// Evaluates the body, and adds a version of each trigger that the body repeats under an `unfolding`.
  Term body_value(const Node& quantifier, const Context& context, std::vector<TermList>& triggers);
  TermList patterns(const std::vector<TermList>& triggers, const TermList& variables);
  /// With `to_prove`, the body is proved for arbitrary values, which then stay related to what is known of them.
  Term quantifier(const Node& node, const Context& context, const Obligation* to_prove = nullptr);
  Term forperm(const Node& node, Context context);
  void split_quantified(const Node& node, std::vector<Step>& steps, const Context& context, const Transfer& transfer,
                        Term guard);
  /// Evaluates the steps for arbitrary values and runs `leaf` under them. Returns the variables and their condition.
  Claim under_steps(std::span<const Step> steps, const Context& context, const std::function<void(Claim&)>& leaf);
  void transfer_region(const Node& access, Claim claim, const Context& context, const Transfer& transfer);

  // assertions.cpp
  /// An exhale whose values are kept for a later inhale of the same assertion.
  Contents put_away(Node* assertion, const Layout& layout, const Context& context, Transfer transfer);
  void transfer_clauses(const Nodes& clauses, Context context, const Transfer& transfer);
  void transfer_part(const Node& node, const Context& context, const Transfer& transfer, Term guard);
  void transfer_fact(const Node& node, const Context& context, const Transfer& transfer, Term guard);
  void transfer_access(const Node& node, const Context& context, const Transfer& transfer, Term guard);
  /// Fills in the resource, the location and the amount.
  void evaluate_access(const Node& access, const Context& context, const Transfer& transfer, Claim& claim);
  Term amount_value(const Node& node, const Context& context, bool& wildcard);

  // predicates.cpp
  Claim predicate_claim(const Node& access, const Context& context);
  Context body_context(const Claim& claim, const Context& context, Store& store);
  Term unfolding(const Node& node, const Context& context);
  Term instance(const Member& predicate, Term snapshot, TermSpan arguments);

  // wands.cpp
  /// The receiver of a field, the arguments of a predicate, or the holes of a wand.
  TermList location_of(const Node& location, const Context& context);
  Term function_hole(const Node& hole, Context context);
  /// A value that spells out how the term depends on the variables from `first_variable` on.
  Term quoted(Term term, uint32_t first_variable, absl::flat_hash_map<Term, Term>& done);
  /// If the location is a wand, each side must frame itself.
  void check_wand(const Node& wand, Context context);
  /// A slot of the right side for these slots of the left side or, without a slot, the marker of an application.
  Term applied(Term snapshot, const TermList& left, std::optional<uint32_t> slot, Sort sort);
  std::vector<Heap*> borrowers_of(Heap& heap) const;

  Reasoner& reasoner_;
  Theory& theory_;
  smt::Terms& terms_;
  Amounts amounts_;
  Permissions permissions_;
  Footprints footprints_;
  const Member* member_;                   ///< that is being verified
  std::vector<const Member*> unfoldings_;  ///< whose bodies are being inhaled
  std::map<const Node*, Term> stand_ins_;  ///< for each `old[lhs]` that is an input of the hole at hand
  /// The terms of triggers that their quantifier's body repeats in another heap, with their values there.
  std::map<const Node*, Term> trigger_twins_;
  const Node* trigger_ = nullptr;  ///< the whole of the trigger term at hand
};

/// Gives a variable a value while it lives.
class Binding {
 public:
  Binding(Store& store, const Node& variable, Term value) : store_(store), number_(variable.number) {
    store[number_] = value;
  }
  Binding(const Binding&) = delete;
  ~Binding() { store_.erase(number_); }

 private:
  Store& store_;
  uint32_t number_;
};

/// The second half of the error's id, if the `acc` or the wand is not held.
inline std::string_view lack_of(const Node& access) {
  return access.kind == Kind::wand ? "wand.not.found" : "insufficient.permission";
}

/// Whether it has `perm` or `forperm`.
bool asks_for_amounts(const Node& expression);

/// Whether clauses that are well-defined where they are declared need not be so where they are used. That check has
/// one side of each `[a, b]` at a time, and no permissions but their own.
bool needs_check_at_use(const Nodes& clauses);

[[noreturn]] void give_up_at(const Node& node, std::string_view use);

}  // namespace cairn::viper
