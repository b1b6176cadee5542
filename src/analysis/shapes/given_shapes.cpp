#include "analysis/shapes/given_shapes.hpp"

#include <algorithm>

#include "analysis/state/fields.hpp"

namespace cairn::analysis {

namespace {

constexpr size_t kMostVariantsOfRule = 64;

/// What the constraints on this variable alone allow; nothing if they allow any value.
std::optional<Range> bounds_of(const Formula& rule, Var variable, unsigned bits) {
  Range range = Range::all(bits);
  for (const auto& [term, relation] : rule.arithmetic) {
    const int64_t sign = term.coefficient(variable);
    if (term.monomials.size() != 1 || std::abs(sign) != 1 || term.constant == INT64_MIN) continue;
    const Range bound = Range::of(-sign * term.constant);
    const program::Op op = relation == Relation::equal      ? program::Op::equal
                           : relation == Relation::distinct ? program::Op::unequal
                                                            : program::Op::at_most;
    if (const auto both = sign > 0 ? assuming(op, true, range, bound) : assuming(op, true, bound, range))
      range = sign > 0 ? both->first : both->second;
  }
  return range == Range::all(bits) ? std::nullopt : std::optional(range);
}

/// Attestor's grammars have rules that only join nonterminals. They are lemmas, which the grammar finds by itself.
bool is_glue(const Formula& rule, PredicateId head, const Components& recursions) {
  return recursions.cyclic[head.index] && rule.cells.empty() && rule.calls.size() > 1 &&
         std::ranges::all_of(rule.calls,
                             [&](const cairn::Call& call) { return recursions.cyclic[call.predicate.index]; });
}

}  // namespace

bool Letter::includes(const Letter& other) const {
  const auto is_met = [&](const Slot& slot) {
    const auto found = std::ranges::find(other.slots, slot.offset, &Slot::offset);
    return found != other.slots.end() && found->size == slot.size &&
           (slot.range ? found->range && slot.range->covers(*found->range) : !found->range);
  };
  const auto is_known = [&](const Slot& slot) { return slot.range || std::ranges::count(slots, slot) > 0; };
  return record == other.record && std::ranges::all_of(slots, is_met) && std::ranges::all_of(other.slots, is_known);
}

GivenShapes::GivenShapes(const Definitions& definitions, const std::vector<Layout>& layouts,
                         const program::Program& program, DomainChoice choice)
    : records_(program.records), choice_(choice) {
  const Components recursions = strongly_connected_components(definitions.call_graph());
  for (const PredicateId id : definitions.predicates.ids()) {
    Predicate predicate{definitions.predicates[id].name};
    for (const Variable& parameter : definitions.predicates[id].parameters) {
      if (parameter.sort == Sort::pointer) predicate.parameters.push_back({parameter.name});
    }
    for (const Formula& rule : definitions.predicates[id].rules) {
      if (is_glue(rule, id, recursions)) continue;
      if (std::optional<Formula> plain = over_letters(rule, layouts)) predicate.rules.push_back(std::move(*plain));
    }
    definitions_.predicates.add(std::move(predicate));
  }
  if (choice == DomainChoice::both && letters_.empty()) choice_ = DomainChoice::forest;
}

std::optional<Formula> GivenShapes::over_letters(const Formula& rule, const std::vector<Layout>& layouts) {
  const auto is_usable = [&](const PointsTo& cell) {
    return cell.whole() && layouts[cell.record.index].record != kNone;
  };
  if (!rule.addresses.empty() || !std::ranges::all_of(rule.cells, is_usable)) return std::nullopt;
  const std::vector<uint32_t> mentions = rule.use_counts();
  Formula plain{{.calls = rule.calls, .equal = rule.equal}, rule.variables};
  for (Variable& variable : plain.variables) variable.target = {};
  for (cairn::Call& call : plain.calls) {
    const auto integers = std::ranges::remove_if(call.arguments, [&](Var value) { return !rule.is_pointer(value); });
    call.arguments.erase(integers.begin(), integers.end());
  }
  for (const PointsTo& cell : rule.cells) {
    const Layout& layout = layouts[cell.record.index];
    Vars order = first_variables(count(cell.values));
    std::ranges::sort(order, {}, [&](Var position) { return layout.fields[position - 1].offset; });
    Letter letter{layout.record};
    Vars targets;
    for (const Var position : order) {
      const program::Record::Field& field = layout.fields[position - 1];
      const Var value = cell.values[position - 1];
      const std::optional<Range> range =
          field.pointer || field.size > 8 ? std::nullopt : bounds_of(rule, value, 8 * field.size);
      if (field.pointer ? rule.is_existential(value) && mentions[value] == 1 : !range) continue;
      if (!letter.slots.empty() && field.offset < letter.slots.back().offset + letter.slots.back().size)
        return std::nullopt;
      letter.slots.push_back({field.offset, field.size, range});
      if (field.pointer) targets.push_back(value);
    }
    plain.cells.push_back({cell.source, number_of(std::move(letter)), targets});
  }
  Vars parameters;
  for (Var variable = 1; variable <= rule.free_count; ++variable) {
    if (rule.is_pointer(variable)) parameters.push_back(variable);
  }
  plain.set_free(parameters);
  return plain;
}

RecordId GivenShapes::number_of(Letter letter) {
  const auto found = std::ranges::find(letters_, letter);
  if (found != letters_.end()) return {static_cast<uint32_t>(found - letters_.begin())};
  Record record{"letter" + std::to_string(letters_.size())};
  for (const Letter::Slot& slot : letter.slots) {
    if (!slot.range) record.fields.push_back({"at" + std::to_string(slot.offset)});
  }
  definitions_.records.add(std::move(record));
  return letters_.add(std::move(letter));
}

/// A cell gets its narrowest letter, so a rule must name each letter that its own include.
std::vector<Formula> GivenShapes::with_narrower_letters(Formula rule) const {
  std::vector<Formula> variants{std::move(rule)};
  for (size_t cell = 0; cell < variants[0].cells.size(); ++cell) {
    const RecordId own = variants[0].cells[cell].record;
    const size_t known = variants.size();
    for (const RecordId other : letters_.ids()) {
      if (other == own || !letters_[own].includes(letters_[other])) continue;
      for (size_t i = 0; i < known && variants.size() < kMostVariantsOfRule; ++i)
        variants.emplace_back(Formula(variants[i])).cells[cell].record = other;
    }
  }
  return variants;
}

grammar::Grammar& GivenShapes::grammar(Budget& budget) {
  if (!grammar_) {
    Definitions source = definitions_;
    for (Predicate& predicate : source.predicates) {
      for (Formula& rule : std::exchange(predicate.rules, {}))
        std::ranges::move(with_narrower_letters(std::move(rule)), std::back_inserter(predicate.rules));
    }
    grammar_.emplace(std::move(source), budget);
  }
  if (!grammar_->can_fold()) throw GiveUp("no recursive predicate describes whole cells of this program");
  return *grammar_;
}

bool GivenShapes::leaves_pointers_out() const {
  return std::ranges::any_of(letters_, [&](const Letter& letter) {
    return std::ranges::any_of(records_[letter.record].fields, [&](const program::Record::Field& field) {
      return field.pointer && std::ranges::count(letter.slots, Letter::Slot{field.offset, field.size}) == 0;
    });
  });
}

bool GivenShapes::fits(const Letter& letter, const State& state, const Object& cell) const {
  if (letter.record != cell.record || records_[letter.record].size != cell.size() || !cell.segments.empty() ||
      cell.read_only)
    return false;
  ptrdiff_t pointers = 0;
  for (const Letter::Slot& slot : letter.slots) {
    const Value value = value_at(cell.fields, slot.offset, slot.size).value_or(Value());
    if (value.points_to_start() && !slot.range) {
      ++pointers;
    } else if (!value.is_integer() || !slot.range.value_or(Range::of(0)).covers(state.range_of(value))) {
      return false;
    }
  }
  return std::ranges::count_if(cell.fields, &Value::is_pointer, &Field::value) == pointers &&
         std::ranges::none_of(cell.fields, &Value::is_owned, &Field::value);
}

RecordId GivenShapes::letter_of(const State& state, const Object& cell) const {
  RecordId best;
  if (cell.form != Form::cell || cell.storage != Storage::heap) return best;
  for (const RecordId number : letters_.ids()) {
    const Letter& letter = letters_[number];
    const bool narrower =
        !best.valid() || letter.slots.size() > letters_[best].slots.size() || letters_[best].includes(letter);
    if (narrower && fits(letter, state, cell)) best = number;
  }
  return best;
}

}  // namespace cairn::analysis
