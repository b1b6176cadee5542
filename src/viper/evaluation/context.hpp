// What an expression or an assertion is evaluated in.
#pragma once

#include <memory>

#include "viper/heap/permissions.hpp"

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

/// The parameters of the member, with these values.
Store store_of(const Member& member, TermSpan arguments);

/// For a read of the location, which must be framed.
Demand demand_to_read(const Context& context, const Node& location);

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
