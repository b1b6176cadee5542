#include "robustness/survey.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "automata/properties.hpp"
#include "logic/slice.hpp"
#include "robustness/property.hpp"
#include "solver/solver.hpp"

namespace cairn::robustness {

namespace {

/// There are quadratically many invariants, and a longer list would not be read.
constexpr uint32_t kMostParametersCompared = 6;

class RowSurveyor {
 public:
  RowSurveyor(const Definitions& definitions, PredicateId predicate, Budget& budget)
      : definitions_(definitions), subject_(definitions.call_of(predicate)), budget_(budget), row_{predicate} {}

  SurveyRow result() {
    for (size_t column = 0; column < kSurveyed.size(); ++column) {
      const bool no_models = column > 0 && (row_.cells[0] == Frequency::never || row_.cells[0] == Frequency::vacuous);
      row_.cells[column] = no_models ? Frequency::vacuous : frequency(kSurveyed[column]);
    }
    const std::vector<Formula>& rules = definitions_.predicates[row_.predicate].rules;
    for (uint32_t index = 0; index < rules.size(); ++index) {
      if (exists(rules[index], {}) == false) row_.unused_rules.push_back(index);
    }
    if (row_.unused_rules.size() < rules.size() && subject_.free_count <= kMostParametersCompared) find_invariants();
    return std::move(row_);
  }

 private:
  std::optional<bool> exists(const Formula& formula, automata::Language language) {
    try {
      return solver::find_witness(definitions_, formula, language, automata::Witness::any, budget_).has_value();
    } catch (const BudgetExhausted&) {
      throw;
    } catch (const GiveUp& reason) {
      if (std::ranges::count(row_.unknown_reasons, reason.what()) == 0)
        row_.unknown_reasons.emplace_back(reason.what());
      return std::nullopt;
    }
  }

  Frequency frequency(std::string_view name) {
    Property property = parse_property(std::string(name), subject_);
    const std::optional<bool> with = exists(subject_, property.language());
    property = negated(std::move(property));
    const std::optional<bool> without = exists(subject_, property.language());
    if (!with || !without) {
      if (with.value_or(false)) return Frequency::at_least_once;
      return without.value_or(false) ? Frequency::not_always : Frequency::unknown;
    }
    if (*with) return *without ? Frequency::sometimes : Frequency::always;
    return *without ? Frequency::never : Frequency::vacuous;
  }

  /// Without arithmetic there are more unfoldings, so what holds of all of them is an invariant all the same.
  bool note_if_invariant(automata::AutomatonPtr property, std::string text) {
    const automata::AutomatonPtr violation = automata::negation(std::move(property));
    if (automata::find_unfolding(definitions_, subject_, {violation.get()}, automata::Witness::any, budget_))
      return false;
    row_.invariants.push_back(std::move(text));
    return true;
  }

  void find_invariants() {
    for (Var a = 1; a <= subject_.free_count; ++a) {
      if (!subject_.is_pointer(a)) continue;
      const std::string& name = subject_.variables[a].name;
      const bool allocated = note_if_invariant(automata::allocated(a), fmt::format("alloc({})", name));
      for (Var b = 0; b <= subject_.free_count; ++b) {
        if (!subject_.is_pointer(b)) continue;
        const std::string& other = subject_.variables[b].name;
        if (allocated) note_if_invariant(automata::reaches(a, b), fmt::format("reach({}, {})", name, other));
        if (b >= a || (allocated && b == kNil)) continue;
        note_if_invariant(automata::equal(a, b), fmt::format("{} = {}", name, other));
        note_if_invariant(automata::distinct(a, b), fmt::format("{} != {}", name, other));
      }
    }
  }

  const Definitions& definitions_;
  Formula subject_;
  Budget& budget_;
  SurveyRow row_;
};

}  // namespace

std::vector<SurveyRow> survey(const Definitions& definitions, const std::vector<PredicateId>& predicates,
                              Budget& budget) {
  Atoms calls;
  for (const PredicateId id : predicates) calls.calls.push_back({id});
  const IdVector<PredicateId, match::Fragment> fragments =
      match::classify(definitions, definitions.reachable_from(calls), budget);
  std::vector<SurveyRow> rows;
  rows.reserve(predicates.size());
  for (const PredicateId id : predicates) {
    const std::optional<Slice> slice = slice_for(definitions, {.left = definitions.call_of(id)});
    RowSurveyor surveyor(slice ? slice->definitions : definitions, slice ? slice->query.left.calls[0].predicate : id,
                         budget);
    SurveyRow& row = rows.emplace_back(surveyor.result());
    row.predicate = id;
    row.fragment = fragments[id];
  }
  return rows;
}

}  // namespace cairn::robustness
