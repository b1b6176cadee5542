// What the readers share: names of variables and predicates become ids.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <string_view>
#include <vector>

#include "logic/definitions.hpp"
#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn {

/// A record has at most this many fields.
inline constexpr size_t kMaxFields = 10000;

/// Whether `path` is the name `field` or, if `may_be_embedded`, that of an embedded record which holds the field.
inline bool path_leads_to(std::string_view path, std::string_view field, bool may_be_embedded) {
  return field.starts_with(path) && (field.size() == path.size() || (may_be_embedded && field[path.size()] == '.'));
}

/// Finds predicates by name without a search. It serves one set of definitions, which may grow.
class PredicateNames {
 public:
  PredicateId find(const Definitions& definitions, std::string_view name);
  /// `stem`, numbered if a predicate has that name already.
  std::string unused(const Definitions& definitions, const std::string& stem);

 private:
  absl::flat_hash_map<std::string, PredicateId> ids_;
  absl::flat_hash_map<std::string, uint32_t> last_numbers_;
  uint32_t indexed_ = 0;
};

/// Declares and resolves the predicates of one document.
class Linker {
 public:
  explicit Linker(Document& document) : document_(document) {}

  PredicateNames& names() { return names_; }
  PredicateId find(std::string_view name) { return names_.find(document_.definitions, name); }
  /// `name` is a part of `source`. Fails if it is taken.
  PredicateId declare(const Source& source, std::string_view name, std::vector<Variable> parameters);
  /// The callee, after a check of the number of arguments. An unknown name becomes an undefined predicate.
  PredicateId resolve(const Source& source, std::string_view name, size_t argument_count);
  /// The type of the cell at `place` in the source.
  RecordId tuple(const Source& source, std::string_view place, size_t length);

  /// For languages in which a call may come before the definition: a stand-in for the id, which link() replaces.
  PredicateId postpone(std::string_view name);
  /// `rename` gives the name that a call really means.
  template <class Rename>
  void link(const Source& source, Formula& formula, const Rename& rename) {
    for (Call& call : formula.calls) {
      call.predicate = resolve(source, rename(postponed_[call.predicate.index]), call.arguments.size());
    }
  }
  template <class Rename>
  void link_rules(const Source& source, const Rename& rename) {
    for (const PredicateId id : document_.definitions.predicates.ids()) {
      // Linking may add undefined predicates, which moves the others.
      std::vector<Formula> rules = std::move(document_.definitions.predicates[id].rules);
      for (Formula& rule : rules) link(source, rule, rename);
      document_.definitions.predicates[id].rules = std::move(rules);
    }
  }

 private:
  Document& document_;
  PredicateNames names_;
  std::vector<std::string_view> postponed_;
};

/// Builds a formula of an untyped language, in which a variable exists from its first mention.
class UntypedFormula {
 public:
  /// Starts afresh.
  void reset();
  Var variable(std::string_view name);
  Formula& formula() { return formula_; }

 private:
  Formula formula_;
  absl::flat_hash_map<std::string_view, Var, std::hash<std::string_view>> ids_;
};

/// Makes formulas of atoms whose variables are all in one `table`. Each keeps `free` and the variables that it uses.
std::vector<Formula> separate_formulas(std::vector<Atoms> all, const std::vector<Variable>& table,
                                       std::span<const Var> free, Budget& budget);

/// One formula that holds when any of the alternatives does. They all have the free variables `free`.
/// Unless there is just one, they become the rules of a new predicate.
Formula any_of(Definitions& definitions, PredicateNames& names, std::vector<Formula> alternatives,
               std::span<const Variable> free);

}  // namespace cairn
