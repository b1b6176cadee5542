#include "contracts/reading/meanings.hpp"

#include <fmt/format.h>

#include "contracts/language/predicates.hpp"
#include "contracts/reading/inlining.hpp"
#include "formats/memory_predicates.hpp"
#include "solver/solver.hpp"
#include "support/text.hpp"

namespace cairn::contracts {

namespace {

constexpr uint64_t kStepsForEntailment = 2'000'000;
constexpr size_t kMostPointerParameters = 5;
/// This also bounds how deeply they nest.
constexpr size_t kMostShapes = 200;
constexpr std::array kPlaces{&SpineAtom::root, &SpineAtom::back,   &SpineAtom::last,
                             &SpineAtom::stop, &SpineAtom::length, &SpineAtom::member};

const PointsTo* first_cell(const Clause& clause) {
  const auto cell = std::ranges::find(clause.formula.cells, Var{1}, &PointsTo::source);
  return cell != clause.formula.cells.end() && cell->whole() ? &*cell : nullptr;
}

}  // namespace

std::optional<Clause> Meanings::step_of(PredicateId predicate) const {
  std::optional<Clause> best;
  const auto weight = [](const Clause& clause) { return clause.formula.calls.size() + clause.blocks.size(); };
  for (Clause& clause : clauses_of(file_, predicate, budget_)) {
    if (first_cell(clause) != nullptr && (!best || weight(clause) > weight(*best))) best = std::move(clause);
  }
  return best;
}

uint32_t Meanings::shape_of(PredicateId predicate) {
  const std::optional<Clause> step = step_of(predicate);
  if (!step) return kNone;
  const PointsTo& cell = *first_cell(*step);
  if (!layouts_[cell.record.index].obstacle.empty()) throw GiveUp(layouts_[cell.record.index].obstacle);
  const bool has_item = std::ranges::any_of(step->blocks, &BlockAtom::is_item);
  if (const auto known = shapes_by_record_.find({cell.record, has_item}); known != shapes_by_record_.end())
    return known->second;
  if (shapes_.size() == kMostShapes) throw GiveUp("the file has too many kinds of structure");
  const uint32_t number = shapes_by_record_[{cell.record, has_item}] = count(shapes_);
  Shape shape{fmt::format("{}cairn_spine{}", has_item ? kOwningPrefix : "", number),
              fmt::format("cairn_node{}", number),
              {layouts_[cell.record.index].form}};
  shapes_.push_back(shape);
  const std::vector<Call>& calls = step->formula.calls;
  for (uint32_t i = 0; i < count(cell.values); ++i) {
    Field& field = shape.variants[0].fields[i];
    const Var value = cell.values[i];
    const auto block = std::ranges::find(step->blocks, value, &BlockAtom::at);
    const auto call = std::ranges::find_if(
        calls, [&](const Call& one) { return !one.arguments.empty() && one.arguments[0] == value; });
    const uint32_t below = value != kNil && call != calls.end() ? shape_of(call->predicate) : kNone;
    if (below == number) {
      field.role = Field::Role::link;
      shape.links.push_back(i);
    } else if (below != kNone && shapes_[below].is_recursive()) {
      field.role = Field::Role::structure;
      field.is_optional = true;
      field.shape = below;
    } else if (block != step->blocks.end() && block->role == Field::Role::text && !block->is_constant) {
      field.role = Field::Role::text;
      field.is_optional = block->is_optional;
    } else if (block != step->blocks.end() && block->is_item && block->role == Field::Role::buffer) {
      field.role = Field::Role::buffer;
      field.is_item = true;
    } else if (field.is_pointer && value > 1 && !step->formula.is_existential(value) && shape.back == kNone) {
      field.role = Field::Role::back;
      shape.back = i;
    }
  }
  shapes_[number] = std::move(shape);
  return number;
}

std::vector<SpineAtom> Meanings::guesses_for(PredicateId predicate, uint32_t shape) const {
  const Shape& own = shapes_[shape];
  const Clause step = step_of(predicate).value();
  SpineAtom plain{.shape = shape, .root = 1};
  if (own.back != kNone) plain.back = first_cell(step)->values[own.back];
  if (plain.back != kNone && (plain.back < 2 || step.formula.is_existential(plain.back))) return {};
  std::vector<SpineAtom> guesses{plain};
  size_t pointers = 1;
  for (Var parameter = 2; parameter <= step.formula.free_count; ++parameter) {
    const bool is_pointer = step.formula.is_pointer(parameter);
    if (is_pointer && ++pointers > kMostPointerParameters) return {};
    if (parameter == plain.back) continue;
    std::vector<Var SpineAtom::*> roles{&SpineAtom::length};
    if (is_pointer) roles = {&SpineAtom::member};
    if (is_pointer && own.is_list()) roles = {&SpineAtom::last, &SpineAtom::stop, &SpineAtom::member};
    std::vector<SpineAtom> longer;
    for (const SpineAtom& guess : guesses) {
      for (const auto role : roles) {
        if (guess.*role == kNone) longer.emplace_back(guess).*role = parameter;
      }
      if (!is_pointer) longer.push_back(guess);
    }
    guesses = std::move(longer);
  }
  std::erase_if(guesses,
                [](const SpineAtom& one) { return one.last != kNone && one.stop != kNone && one.back == kNone; });
  return guesses;
}

Meanings::Meaning Meanings::compare(PredicateId predicate, const SpineAtom& guess) {
  const auto name = [](Var parameter) { return parameter == kNone ? "" : fmt::format("p{}", parameter); };
  const Shape& shape = shapes_[guess.shape];
  Predicates::Details details{std::vector<std::string>(shape.fields().size()), name(guess.last), name(guess.stop),
                              name(guess.length), name(guess.member)};
  if (shape.back != kNone) details.values[shape.back] = name(guess.back);
  std::vector<std::string> parameters;
  for (const cairn::Variable& parameter : definitions_.predicates[predicate].parameters)
    parameters.push_back((parameter.sort == cairn::Sort::integer ? "int " : "") + name(count(parameters) + 1));
  Predicates predicates(shapes_);
  std::string text = fmt::format("pred cairn_guess({}) = {};", join(parameters, ", "),
                                 predicates.structure(guess.shape, name(guess.root), details).text());
  text.insert(0, predicates.definitions_for(text));
  text.erase(0, text.find("pred "));  // The file has the structs.
  Definitions both;
  try {
    both = read_sl_for_program({source_, Source("<shape>", text)}, context_).document.definitions;
  } catch (const InputError&) {
    return {guess};
  }
  const auto entails = [&](const std::string& left, const std::string& right) {
    Query query{.kind = Query::Kind::entailment, .left = both.call_of(both.find_predicate(left))};
    query.right = query.left;
    query.right.calls[0].predicate = both.find_predicate(right);
    bool holds = false;
    budget_.venture(kStepsForEntailment, [&] { holds = solver::solve(both, query, false, budget_).holds; });
    return holds;
  };
  const std::string& own = definitions_.predicates[predicate].name;
  return {guess, entails(own, "cairn_guess"), entails("cairn_guess", own)};
}

const std::vector<Meanings::Meaning>& Meanings::meanings_of(PredicateId predicate) {
  if (const auto known = meanings_.find(predicate); known != meanings_.end()) return known->second;
  std::vector<Meaning> found;
  const uint32_t shape = shape_of(predicate);
  if (shape == kNone || !shapes_[shape].is_recursive()) return meanings_[predicate];
  for (const SpineAtom& guess : guesses_for(predicate, shape)) {
    found.push_back(compare(predicate, guess));
    if (found.back().is_implied && found.back().implies) return meanings_[predicate] = {found.back()};
  }
  return meanings_[predicate] = std::move(found);
}

// The solver knows only the rules of <memory>, by which a constant is like an owned block, and any pointer a callback.
void Meanings::check_payload(PredicateId predicate, Polarity polarity) const {
  using enum PredicateMeaning::Kind;
  constexpr std::array kFunctions{callback, own_function, own_function_or_callback, item_callback, item_destructor};
  for (const PredicateId reached : definitions_.reachable_from(definitions_.call_of(predicate))) {
    const std::string& name = definitions_.predicates[reached].name;
    const PredicateMeaning meaning = meaning_of_predicate(file_, name);
    if (meaning.is_shared || meaning.is_borrowed || meaning.kind == other_blocks ||
        (polarity == Polarity::proved && std::ranges::count(kFunctions, meaning.kind) > 0))
      throw GiveUp("the cells of '" + definitions_.predicates[predicate].name + "' use the predicate '" + name + "'");
  }
}

SpineAtom Meanings::spine_for(const Call& call, Polarity polarity) {
  check_payload(call.predicate, polarity);
  for (const Meaning& meaning : meanings_of(call.predicate)) {
    if (!(polarity == Polarity::assumed ? meaning.is_implied : meaning.implies)) continue;
    SpineAtom spine = meaning.spine;
    for (const auto place : kPlaces) {
      if (spine.*place != kNone) spine.*place = call.arguments[spine.*place - 1];
    }
    return spine;
  }
  throw GiveUp("its predicate '" + definitions_.predicates[call.predicate].name +
               "' is not found to be a plain list, list segment or tree");
}

}  // namespace cairn::contracts
