// `A -* B` holds if B holds of the heap together with each separate heap that satisfies A. This tries them all.
//
// Where A lists its cells, those are the heaps to try. Otherwise it is enough to try those that the wand can tell apart
// (Calcagno, Yang and O'Hearn, FSTTCS 2001): at each address that it mentions nothing, or a cell with values that it
// mentions or with one other value; and at other addresses no more cells than it has atoms.
#include <algorithm>

#include "match/boolean/evaluator.hpp"

namespace cairn::match {

namespace {

constexpr size_t kMostListedHeaps = 4096;
constexpr uint32_t kMostUnfoldingsToList = 3;

/// A formula without quantifiers or calls cannot count further than this.
size_t cells_counted(const tree::Terms& terms, tree::Term formula, Budget& budget) {
  budget.tick();
  const tree::Node& node = terms[formula];
  if (!node.spatial) return 0;
  size_t most = 1;
  size_t sum = 0;
  for (const tree::Term part : node.arguments) {
    const size_t own = cells_counted(terms, part, budget);
    most = std::max(most, own);
    sum += own;
  }
  return node.op == tree::Op::separate ? sum : most;
}

/// The cells that a wand can tell apart at one address.
class CellChoices {
 public:
  CellChoices(tree::Problem& problem, const tree::Model& model, tree::Term wand) : problem_(problem), model_(model) {
    tree::TermSet seen;
    problem.terms.visit(wand, seen, [&](tree::Term part) {
      const tree::Node& node = problem.terms[part];
      if (node.op == tree::Op::points_to) atoms.push_back(part);
      if (node.op == tree::Op::constant) unused_ = std::max(unused_, checked_add(node.data, 1));
      return true;
    });
  }

  /// Each is a whole cell or, if heaps split between fields, some of its fields. The first is no cell.
  std::vector<tree::Cells> at(tree::Term address, Budget& budget) const {
    tree::Terms& terms = problem_.terms;
    std::vector<tree::Cells> choices(1);
    for (const RecordId record : problem_.space_of(terms[address].type)->records) {
      const size_t fields = problem_.field_types[record].size();
      const bool by_field = problem_.by_field && fields > 0;
      std::vector<tree::TermList> rows{by_field ? tree::TermList() : tree::TermList{address}};
      for (uint32_t field = 0; field < fields; ++field) {
        for (const tree::TermList& row : by_field ? std::vector(rows) : std::exchange(rows, {})) {
          for (const tree::Term value : values_for(address, {record, field})) {
            budget.tick(16 + row.size());
            rows.emplace_back(row).push_back(
                by_field ? terms.at(tree::Op::points_to, {record, field}, std::array{address, value}) : value);
          }
        }
      }
      for (const tree::TermList& row : rows) {
        if (!row.empty()) choices.push_back(by_field ? row : tree::Cells{terms.at(tree::Op::points_to, {record}, row)});
      }
    }
    return choices;
  }

  tree::TermList atoms;

 private:
  tree::TermList values_for(tree::Term address, tree::Place place) const {
    tree::Terms& terms = problem_.terms;
    const tree::Type type = problem_.field_types[place.record][place.field];
    if (type == tree::kBool) return {tree::kTrue, tree::kFalse};
    if (type.is_declared() && model_.domains.contains(type.sort)) return model_.domains.at(type.sort);
    if (type.is_collection()) throw GiveUp("a wand over cells that hold sets or bags is not decided");
    tree::TermList values{terms.constant(type, unused_)};
    for (const tree::Term atom : atoms) {
      const tree::Node& node = terms[atom];
      const auto [record, field] = node.place();
      if (record != place.record || node.arguments[0] != address || (field != kNone && field != place.field)) continue;
      const tree::Term value = node.arguments[field == kNone ? place.field + 1 : 1];
      if (terms.is_constant(value) && std::ranges::count(values, value) == 0) values.push_back(value);
    }
    return values;
  }

  tree::Problem& problem_;
  const tree::Model& model_;
  int64_t unused_ = 1;
};

}  // namespace

/// Whether the cells are a heap, and one that is separate from the other.
tree::Term Evaluator::fits_beside(const tree::Cells& extension, const tree::Cells& heap) {
  tree::TermList conditions;
  tree::Cells others = heap;
  for (const tree::Term cell : extension) {
    if (cell == tree::kTrue) continue;
    budget_.tick(others.size());
    const tree::Term address = terms_[cell].arguments[0];
    conditions.push_back(valuation_(problem_.is_location(address)));
    for (const tree::Term other : others) {
      if (other != tree::kTrue) conditions.push_back(terms_.negation(problem_.collide(cell, other)));
    }
    others.push_back(cell);
  }
  return terms_.all(conditions);
}

/// At least the heaps that satisfy the formula and fit beside `heap`, or nothing if it does not list their cells. A
/// call may, if the rules that have unknowns need a cell that cannot be added.
std::optional<std::vector<tree::Cells>> Evaluator::listed_heaps(tree::Term formula, const tree::Cells& heap,
                                                                uint32_t unfoldings) {
  using tree::Op;
  using Heaps = std::vector<tree::Cells>;
  budget_.tick(4);
  const tree::Node& node = terms_[formula];
  if (formula == tree::kEmp || formula == tree::kFalse) return Heaps(formula == tree::kEmp ? 1 : 0);
  if (node.op == Op::points_to) {
    if (fits_beside({formula}, heap) == tree::kFalse) return Heaps();
    const bool has_values =
        std::ranges::none_of(node.arguments, [&](tree::Term value) { return terms_.is(value, Op::anything); });
    return has_values ? std::optional(Heaps{{formula}}) : std::nullopt;
  }
  if (node.op == Op::call && unfoldings > 0)
    return listed_heaps(valuation_(problem_.split_cells(problem_.unfold(formula))), heap, unfoldings - 1);
  if (node.op == Op::exists) {
    const std::optional<Heaps> heaps = listed_heaps(node.body(), heap, unfoldings);
    const auto is_known = [&](const tree::Cells& cells) {
      return std::ranges::none_of(cells, [&](tree::Term cell) { return terms_[cell].open; });
    };
    return heaps && std::ranges::all_of(*heaps, is_known) ? heaps : std::nullopt;
  }
  if (!node.spatial || (node.op != Op::conjunction && node.op != Op::disjunction && node.op != Op::separate))
    return std::nullopt;
  std::optional<Heaps> heaps = Heaps(node.op == Op::separate ? 1 : 0);
  for (const tree::Term part : node.arguments) {
    std::optional<Heaps> own = listed_heaps(part, heap, unfoldings);
    if (own && (node.op == Op::conjunction || (node.op == Op::separate && own->empty()))) return own;
    if (!own || (heaps && (1 + heaps->size()) * own->size() > kMostListedHeaps)) heaps.reset();
    if (!heaps) continue;
    for (const tree::Cells& start : node.op == Op::disjunction ? Heaps(1) : std::exchange(*heaps, {})) {
      for (tree::Cells more : *own) {
        more.insert(more.end(), start.begin(), start.end());
        heaps->push_back(std::move(more));
      }
    }
  }
  return heaps;
}

bool Evaluator::each_extension(tree::Term wand, const tree::Cells& heap, const Visitor& visitor) {
  const CellChoices cells(problem_, model_, wand);
  tree::TermList addresses;
  for (const tree::Term atom : cells.atoms) addresses.push_back(terms_[atom].arguments[0]);
  size_t anonymous = 0;
  for (const tree::Space& space : problem_.spaces) {
    const auto domain = space.type.is_declared() ? model_.domains.find(space.type.sort) : model_.domains.end();
    if (domain == model_.domains.end()) {
      anonymous = cells_counted(terms_, wand, budget_);
    } else {
      addresses.insert(addresses.end(), domain->second.begin(), domain->second.end());
    }
  }
  std::ranges::sort(addresses);
  addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());
  std::vector<std::vector<tree::Cells>> choices;
  for (const tree::Term address : addresses) {
    if (!terms_.is_constant(address)) continue;
    choices.push_back(cells.at(address, budget_));
    std::erase_if(choices.back(), [&](const tree::Cells& choice) { return fits_beside(choice, heap) == tree::kFalse; });
  }
  std::vector<tree::Cells>& unnamed = choices.emplace_back();
  for (size_t number = 0; number <= anonymous; ++number) unnamed.emplace_back(number, tree::kTrue);
  for (std::vector<size_t> taken(choices.size());;) {
    tree::Cells extension;
    for (size_t i = 0; i < choices.size(); ++i)
      extension.insert(extension.end(), choices[i][taken[i]].begin(), choices[i][taken[i]].end());
    if (visitor(extension)) return true;
    size_t digit = 0;
    for (; digit < taken.size() && ++taken[digit] == choices[digit].size(); ++digit) taken[digit] = 0;
    if (digit == taken.size()) return false;
  }
}

/// A cell without a name stands for any at an address that the wand does not mention. A quantifier or a predicate can
/// reach such a cell, so for those it must become a real one. False if no sort of locations has addresses to spare.
bool Evaluator::name_cells(tree::Cells& extension, tree::Term wand, const tree::Cells& heap, bool all_need_names) {
  if (std::ranges::count(extension, tree::kTrue) == 0) return true;
  const auto space = std::ranges::find_if(problem_.spaces, [&](const tree::Space& one) {
    return !one.type.is_declared() || !model_.domains.contains(one.type.sort);
  });
  if (space == problem_.spaces.end()) return false;
  if (!all_need_names) return true;
  tree::TermSet mentioned{valuation_(space->nil)};
  const auto note = [&](tree::Term term) { terms_.visit(term, mentioned, [](tree::Term /*part*/) { return true; }); };
  note(wand);
  std::ranges::for_each(heap, note);
  std::ranges::for_each(extension, note);
  budget_.tick(mentioned.size());
  const RecordId record = space->records[0];
  const std::vector<tree::Type>& types = problem_.field_types[record];
  const bool one_field = problem_.by_field && !types.empty();
  tree::TermList arguments(1);
  for (const tree::Type type : std::span(types).first(one_field ? 1 : types.size()))
    arguments.push_back(terms_.constant(type, 0));
  int64_t address = 0;
  for (tree::Term& cell : extension) {
    if (cell != tree::kTrue) continue;
    do arguments[0] = terms_.constant(space->type, ++address);
    while (mentioned.contains(arguments[0]));
    cell = terms_.at(tree::Op::points_to, {record, one_field ? 0 : kNone}, arguments);
  }
  return true;
}

tree::Term Evaluator::evaluate_wand(tree::Term wand, const tree::Cells& heap) {
  const tree::Node& node = terms_[wand];
  const auto has_unknown_cell = [&](tree::Term part) {
    return terms_.is(part, tree::Op::points_to) && terms_[part].open;
  };
  const bool reaches_any_cell = node.calls || (node.open && terms_.contains(wand, has_unknown_cell));
  tree::TermList demands;
  const Visitor refutes = [&](tree::Cells extension) {
    budget_.tick(8 + extension.size());
    if (!name_cells(extension, wand, heap, reaches_any_cell)) return false;
    std::ranges::sort(extension);
    tree::Term premise = fits_beside(extension, heap);
    if (premise != tree::kFalse) premise = terms_.both(premise, evaluate(node.arguments[0], extension));
    if (premise == tree::kFalse) return false;
    tree::Cells both;
    std::ranges::merge(heap, extension, std::back_inserter(both));
    return demands.emplace_back(terms_.implies(premise, evaluate(node.arguments[1], both))) == tree::kFalse;
  };
  if (const auto listed = listed_heaps(node.arguments[0], heap, kMostUnfoldingsToList)) {
    return std::ranges::any_of(*listed, refutes) ? tree::kFalse : terms_.all(demands);
  }
  if (std::ranges::any_of(model_.extensions, refutes) || each_extension(wand, heap, refutes)) return tree::kFalse;
  const auto is_finite = [&](tree::Type type) {
    return type == tree::kBool || (type.is_declared() && model_.domains.contains(type.sort));
  };
  const bool all_were_tried = std::ranges::all_of(problem_.spaces, is_finite, &tree::Space::type) &&
                              std::ranges::all_of(problem_.field_types, [&](const auto& types) {
                                return std::ranges::all_of(types, is_finite);
                              });
  if (!all_were_tried && reaches_any_cell)
    demands.push_back(doubt("a wand whose left side has a predicate or a quantifier has too many heaps to try"));
  return terms_.all(demands);
}

}  // namespace cairn::match
