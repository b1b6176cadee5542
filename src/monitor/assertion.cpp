#include "monitor/assertion.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/sl.hpp"
#include "formats/writers.hpp"
#include "match/boolean/tree_matcher.hpp"
#include "match/explanation.hpp"
#include "monitor/blind_spots.hpp"

namespace cairn::monitor {

namespace {

constexpr uint64_t kStepsAmongAllCells = 200'000'000;
constexpr uint64_t kStepsPerCell = 10'000;

/// Binding gives rules other records where several describe one type, and a tree would not know of that.
bool are_alike(const Definitions& before, const Atoms& formula_before, const Definitions& after,
               const Atoms& formula_after) {
  return formula_before == formula_after &&
         std::ranges::all_of(before.reachable_from(formula_before), [&](PredicateId id) {
           return std::ranges::equal(before.predicates[id].rules, after.predicates[id].rules, std::equal_to<Atoms>());
         });
}

}  // namespace

Assertion::Assertion(LiveMemory& memory, const std::vector<Source>& definitions, const Site& site,
                     const std::string& text) {
  const Catalogue& catalogue = memory.catalogue();
  const std::vector<std::string> type_names = catalogue.names_at(site);
  const Source source("the formula", text);
  ProgramDefinitions read = read_sl_for_program(definitions, {catalogue.records(type_names), {&source}});
  document_ = std::move(read.document);
  Budget unlimited;
  Query query = read_sl_query(Query::Kind::satisfiability, source, nullptr, document_, unlimited);
  formula_ = std::move(query.left);
  tree_ = std::move(query.problem);
  text_ = text;
  document_.require_defined(formula_);
  if (std::ranges::any_of(document_.definitions.reachable_from(formula_), [&](PredicateId id) {
        return read.memory_predicates.contains(document_.definitions.predicates[id].name);
      })) {
    if (tree_) throw InputError(kTypeError, "the predicates of <memory> do not go with 'and', 'or' or 'not'");
    read.document = document_;
    vocabulary_.emplace(catalogue, type_names, std::move(read)).prepare(formula_);
    live_matcher_.emplace(*vocabulary_, memory);
    bind_variables(site);
    return;
  }
  const Formula as_written = formula_;
  typing_ = bind_types(catalogue, type_names, document_.definitions, formula_);
  if (tree_ && !are_alike(tree_->definitions, as_written, document_.definitions, formula_)) {
    throw InputError(
        kTypeError,
        "with 'and', 'or' or 'not', the definitions must describe each of the program's structs by one struct");
  }
  bind_variables(site);
  for (const Slot* slot : typing_.examined) {
    if (slot->bits > 64) throw InputError(kTypeError, fmt::format("'{}' is wider than 64 bits", slot->name));
  }
  if (!tree_) walker_.emplace(document_.definitions, formula_, typing_.views);
}

void Assertion::bind_variables(const Site& site) {
  for (const Variable& variable : formula_.free_variables()) {
    const auto found = std::ranges::find(site.variables, variable.name, &Slot::name);
    if (found == site.variables.end())
      throw InputError(kTypeError, fmt::format("the program has no variable '{}' here", variable.name));
    if (found->sort() != variable.sort) {
      const bool is_integer = variable.sort == Sort::integer;
      throw InputError(kTypeError,
                       fmt::format("'{}' is {} in the formula, but {} in the program", variable.name,
                                   is_integer ? "an integer" : "a pointer", is_integer ? "a pointer" : "an integer"));
    }
    variables_.push_back({&*found, 0});
    typing_.examined.insert(&*found);
    positions_.push_back(found - site.variables.begin());
  }
}

std::optional<Violation> Assertion::check(Registry& registry, const uint64_t* values) {
  for (size_t i = 0; i < variables_.size(); ++i) variables_[i].value = values[positions_[i]];
  if (tree_) return check_tree(registry);
  if (live_matcher_) return check_bytes();
  if (walker_->confirms(registry, variables_)) return std::nullopt;
  Captured captured = capture(registry, typing_.views, variables_, Purpose::assertion);
  require_exact(captured);
  Budget budget;
  if (!matcher_) matcher_.emplace(document_.definitions, formula_, budget);
  const match::Result result = matcher_->match(captured.heap, match::Extent::partial, budget);
  if (result.holds) return std::nullopt;
  if (!leads_to_its_cells(document_.definitions, formula_) && holds_among_all_cells(registry)) return std::nullopt;
  if (const auto doubt = pointer_out_of_sight(registry, typing_, captured, result.mismatch)) throw GiveUp(*doubt);
  std::string reason = match::mismatch_text(document_.definitions, formula_, captured.heap, result.mismatch);
  return Violation{std::move(captured.heap), std::move(reason)};
}

std::optional<Violation> Assertion::check_bytes() {
  LiveQuestion question{&formula_};
  for (const auto& [slot, value] : variables_)
    question.arguments.push_back({slot->number_in(value), slot->target, true});
  const LiveAnswer::Verdict verdict = live_matcher_->match(question).verdict;
  if (verdict == LiveAnswer::Verdict::holds) return std::nullopt;
  if (verdict == LiveAnswer::Verdict::undecided) throw GiveUp(live_matcher_->reason(question));
  return Violation{std::nullopt, live_matcher_->reason(question)};
}

void Assertion::require_exact(const Captured& captured) const {
  for (const Slot* slot : captured.inexact) {
    if (typing_.examined.contains(slot))
      throw GiveUp(fmt::format("a value of '{}' is 2^63 or more in magnitude, which is too large", slot->name));
  }
}

/// With a negation, a cell that is out of sight could turn either answer into the other.
std::optional<Violation> Assertion::check_tree(Registry& registry) {
  const bool needs_all_cells =
      !leads_to_its_cells(document_.definitions, formula_) || match::speaks_of_other_cells(*tree_);
  const auto is_wanted = [&](uint32_t type) { return typing_.views[type].record.valid(); };
  Captured captured =
      needs_all_cells ? capture(registry, typing_.views, variables_, Purpose::assertion, registry.cells_of(is_wanted))
                      : capture(registry, typing_.views, variables_, Purpose::assertion);
  require_exact(captured);
  if (const auto doubt =
          pointer_out_of_sight(registry, typing_, captured, {.kind = match::Mismatch::Kind::too_few_cells}))
    throw GiveUp(*doubt);
  Budget budget;
  match::TreeResult result;
  if (!budget.attempt(kStepsAmongAllCells + kStepsPerCell * captured.heap.cell_count(),
                      [&] { result = match::match_tree(*tree_, captured.heap, match::Extent::partial, budget); }))
    throw GiveUp("the parts of memory that it may be about are too many to try");
  if (result.holds) return std::nullopt;
  return Violation{std::move(captured.heap), std::move(result.reason)};
}

bool Assertion::holds_among_all_cells(Registry& registry) {
  const auto cells = registry.cells_of([&](uint32_t type) { return typing_.views[type].record.valid(); });
  const Captured all = capture(registry, typing_.views, variables_, Purpose::assertion, cells);
  Budget budget;
  bool holds = false;
  const bool is_exact =
      std::ranges::none_of(all.inexact, [&](const Slot* slot) { return typing_.examined.contains(slot); });
  if (!is_exact || !budget.attempt(kStepsAmongAllCells,
                                   [&] { holds = matcher_->match(all.heap, match::Extent::partial, budget).holds; }))
    throw GiveUp("it needs cells to which no variable leads, and the search among all cells has failed");
  return holds;
}

std::string Assertion::as_file() const {
  Document file{document_.definitions};
  if (tree_) return fmt::format("{}sat \"assertion\": {}\n;\n", write_sl(file), text_);
  const std::span<const Variable> parameters = formula_.free_variables();
  file.first_predicate = file.definitions.predicates.add(
      {file.definitions.unused_name("assertion"), {parameters.begin(), parameters.end()}, {formula_}});
  return write_sl(file);
}

}  // namespace cairn::monitor
