#include "monitor/typing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "support/budget.hpp"

namespace cairn::monitor {

namespace {

constexpr size_t kMostVariantsOfRule = 1024;

/// Nothing unless the type has each of the record's fields.
std::optional<TypeView> view_as(const Type& type, const Definitions& definitions, RecordId id) {
  const Record& record = definitions.records[id];
  TypeView view{{record.name}, {}, id};
  for (const Variable& field : record.fields) {
    const auto found = std::ranges::find(type.fields, field.name, &Slot::name);
    if (found == type.fields.end() || found->sort() != field.sort) return std::nullopt;
    view.type.fields.push_back(field.name);
    view.fields.push_back(&*found);
  }
  return view;
}

class TypeBinder {
 public:
  TypeBinder(const Catalogue& catalogue, const std::vector<std::string>& names, Definitions& definitions,
             Formula& formula)
      : types_(catalogue.types()),
        names_(names),
        definitions_(definitions),
        formula_(formula),
        candidates_(types_.size()),
        typing_{plain_views(catalogue)} {}

  Typing run() {
    for (const Formula* body : bodies()) {
      for (const PointsTo& cell : body->cells) find_types(cell.record);
      for (const FieldAddress& address : addresses_in(*body)) {
        if (address.record.valid()) find_types(address.record);
      }
    }
    for (const Formula* body : bodies()) {
      for (const FieldAddress& address : addresses_in(*body)) require_same_start(address);
    }
    for (uint32_t type = 0; type < types_.size(); ++type) choose_view(type);
    if (std::ranges::any_of(candidates_, [](const auto& views) { return views.size() > 1; })) add_variants();
    for (const Formula* body : bodies()) note_examined_fields(*body);
    return std::move(typing_);
  }

 private:
  std::vector<Formula*> bodies() {
    std::vector<Formula*> found{&formula_};
    for (const PredicateId id : definitions_.reachable_from(formula_)) {
      for (Formula& rule : definitions_.predicates[id].rules) found.push_back(&rule);
    }
    return found;
  }

  /// Those of first fields too, of which the reader leaves an equality with a nameless variable, and no record.
  static std::vector<FieldAddress> addresses_in(const Formula& body) {
    std::vector<FieldAddress> addresses = body.addresses;
    for (const auto& [address, base] : body.equal) {
      if (!body.variables[address].name.empty()) continue;
      const auto cell = std::ranges::find(body.cells, base, &PointsTo::source);
      addresses.push_back({address, base, cell == body.cells.end() ? body.variables[base].target : cell->record, 0});
    }
    return addresses;
  }

  void find_types(RecordId id) {
    if (!variants_.try_emplace(id).second) return;
    const Record& record = definitions_.records[id];
    if (record.is_tuple())
      throw InputError(kTypeError, "the cells of a program have types, so write 'x |-> STRUCT{...}'");
    const size_t namesake = std::ranges::find(names_, record.name) - names_.begin();
    const bool has_namesake = namesake < types_.size();
    bool fits = false;
    for (size_t type = 0; type < types_.size(); ++type) {
      if (has_namesake && types_[type].first_namesake != types_[namesake].first_namesake) continue;
      std::optional<TypeView> view = view_as(types_[type], definitions_, id);
      if (!view) continue;
      fits = true;
      candidates_[type].push_back(std::move(*view));
    }
    if (fits) return;
    std::vector<std::string> fields;
    fields.reserve(record.fields.size());
    for (const Variable& field : record.fields) fields.push_back(declaration(definitions_, field, field.name));
    const std::string subject =
        has_namesake ? "the program's struct of that name does not have" : "no struct of the program has";
    throw InputError(kTypeError,
                     fmt::format("the definitions describe a struct '{}' with the fields {}, and {} them all",
                                 record.name, join(fields, ", "), subject));
  }

  /// In a formula, the address of a record's first field, and of no other, is that of the record.
  void require_same_start(const FieldAddress& address) const {
    for (size_t type = 0; type < types_.size(); ++type) {
      for (const TypeView& view : candidates_[type]) {
        if ((address.record.valid() && view.record != address.record) || view.fields.empty()) continue;
        const Slot& field = *view.fields[address.field];
        if ((field.first_bit == 0) == (address.field == 0)) continue;
        throw InputError(kTypeError,
                         fmt::format("the address of '{}' is taken, so the struct '{}' of the definitions "
                                     "must start with the field '{}', as the program's '{}' does",
                                     field.name, view.type.name, types_[type].fields[0].name, names_[type]));
      }
    }
  }

  std::string unused_name(std::string name) const {
    while (definitions_.find_record(name).valid()) name += '_';
    return name;
  }

  /// The record that has all fields of the type.
  RecordId whole_record(uint32_t type) {
    const RecordId own = definitions_.find_record(names_[type]);
    const std::vector<Slot>& fields = types_[type].fields;
    const auto same = [](const Variable& a, const Slot& b) { return a.name == b.name && a.sort == b.sort(); };
    if (std::ranges::equal(definitions_.records[own].fields, fields, same)) return own;
    Record record{unused_name(names_[type])};
    for (const Slot& field : fields) record.fields.push_back({field.name, field.sort()});
    return definitions_.records.add(std::move(record));
  }

  void choose_view(uint32_t type) {
    const std::vector<TypeView>& candidates = candidates_[type];
    TypeView& view = typing_.views[type];
    if (candidates.empty()) {
      const bool is_taken = variants_.contains(definitions_.find_record(names_[type]));
      view.type.name = is_taken ? unused_name(names_[type]) : names_[type];
      return;
    }
    view = candidates.size() == 1 ? candidates[0] : *view_as(types_[type], definitions_, whole_record(type));
    for (const TypeView& candidate : candidates) variants_[candidate.record].insert(view.record);
  }

  uint32_t same_field(RecordId from, uint32_t field, RecordId to) const {
    const std::vector<Variable>& fields = definitions_.records[to].fields;
    return std::ranges::find(fields, definitions_.records[from].fields[field].name, &Variable::name) - fields.begin();
  }

  void change_record(Formula& body, size_t index, RecordId record) const {
    const PointsTo old = body.cells[index];
    const std::vector<Variable>& fields = definitions_.records[record].fields;
    PointsTo& cell = body.cells[index];
    cell.record = record;
    if (!old.whole()) {
      if (fields.size() > kMaxSplitFields)
        throw GiveUp(fmt::format("single fields can be owned only in structs of at most {} fields", kMaxSplitFields));
      cell.only_field = same_field(old.record, old.only_field, record);
      return;
    }
    cell.values.assign(fields.size(), kNone);
    for (uint32_t field = 0; field < old.values.size(); ++field)
      cell.values[same_field(old.record, field, record)] = old.values[field];
    for (size_t field = 0; field < fields.size(); ++field) {
      if (cell.values[field] == kNone) cell.values[field] = body.add_variable({"", fields[field].sort});
    }
  }

  /// One for each way to give its cells the records that the types are seen as.
  std::vector<Formula> variants_of(Formula body) const {
    for (Variable& variable : body.variables) variable.target = {};
    for (FieldAddress& address : body.addresses) {
      const std::set<RecordId>& records = variants_.at(address.record);
      if (records.size() > 1) {
        throw GiveUp(fmt::format("the address of a field of '{}' is taken, which stands for several structs",
                                 definitions_.records[address.record].name));
      }
      address.field = same_field(address.record, address.field, *records.begin());
      address.record = *records.begin();
    }
    std::vector<Formula> variants{body};
    for (size_t index = 0; index < body.cells.size(); ++index) {
      const std::vector<Formula> earlier = std::exchange(variants, {});
      for (const RecordId record : variants_.at(body.cells[index].record)) {
        for (const Formula& variant : earlier) change_record(variants.emplace_back(variant), index, record);
      }
      if (variants.size() > kMostVariantsOfRule)
        throw GiveUp("the cells of one rule can have too many combinations of the program's structs");
    }
    return variants;
  }

  /// The first variant of a rule keeps the rule's number.
  void add_variants() {
    for (const PredicateId id : definitions_.reachable_from(formula_)) {
      Predicate& predicate = definitions_.predicates[id];
      for (Variable& parameter : predicate.parameters) parameter.target = {};
      for (size_t index = 0, written = predicate.rules.size(); index < written; ++index) {
        const std::vector<Formula> variants = variants_of(predicate.rules[index]);
        predicate.rules[index] = variants[0];
        predicate.rules.insert(predicate.rules.end(), variants.begin() + 1, variants.end());
      }
    }
    std::vector<Formula> variants = variants_of(formula_);
    formula_ = variants[0];
    if (variants.size() == 1) return;
    const std::span<const Variable> free = formula_.free_variables();
    formula_ = definitions_.call_of(definitions_.predicates.add(
        {definitions_.unused_name("either"), {free.begin(), free.end()}, std::move(variants)}));
  }

  void note_examined_fields(const Formula& body) {
    const std::vector<uint32_t> uses = body.use_counts();
    for (const PointsTo& cell : body.cells) {
      for (const TypeView& view : typing_.views) {
        if (view.record != cell.record) continue;
        for (uint32_t i = 0; i < cell.values.size(); ++i) {
          if (!body.is_existential(cell.values[i]) || uses[cell.values[i]] > 1)
            typing_.examined.insert(view.fields[cell.field_of(i)]);
        }
      }
    }
  }

  const std::deque<Type>& types_;
  const std::vector<std::string>& names_;
  Definitions& definitions_;
  Formula& formula_;
  std::vector<std::vector<TypeView>> candidates_;    ///< for each type, by each record that describes it
  std::map<RecordId, std::set<RecordId>> variants_;  ///< for each record in use, those that its types are seen as
  Typing typing_;
};

}  // namespace

Typing bind_types(const Catalogue& catalogue, const std::vector<std::string>& names, Definitions& definitions,
                  Formula& formula) {
  return TypeBinder(catalogue, names, definitions, formula).run();
}

}  // namespace cairn::monitor
