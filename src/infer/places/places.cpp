#include "infer/places/places.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <set>

#include "infer/learning.hpp"
#include "infer/naming.hpp"
#include "infer/places/members.hpp"
#include "infer/places/sketches.hpp"
#include "infer/places/structure_names.hpp"
#include "logic/names.hpp"
#include "logic/notation.hpp"

namespace cairn::infer {

namespace {

/// The heap with these of its cells only, and with this stack.
Heap excerpt(const Heap& heap, const std::vector<uint32_t>& locations, const std::vector<StackVariable>& stack) {
  Heap part;
  part.types = heap.types;
  absl::flat_hash_map<uint32_t, uint32_t> numbers;
  const auto copy = [&](Value value) {
    if (!value.is_location()) return value;
    const auto [entry, is_new] = numbers.try_emplace(value.number, part.location_count());
    if (is_new) part.add_location(heap.name_of(value.number));
    return Value::location(entry->second, value.offset);
  };
  for (const auto& [name, value] : stack) part.stack.push_back({name, copy(value)});
  for (const uint32_t location : locations) {
    const auto own = static_cast<uint32_t>(copy(Value::location(location)).number);
    part.allocate(own, heap.type_of(location));
    for (uint32_t field = 0; field < heap.fields(location).size(); ++field) {
      const Value value = copy(heap.fields(location)[field]);
      part.fields(own)[field] = value;
    }
  }
  return part;
}

/// Whether another rule is the same but for saying that a variable is nil.
bool is_special_case(const Atoms& rule, const std::vector<Formula>& rules) {
  return std::ranges::any_of(rule.equal, [&](const VarPair& pair) {
    Atoms wider = rule;
    std::erase(wider.equal, pair);
    return pair.right == kNil && std::ranges::any_of(rules, [&](const Atoms& other) { return other == wider; });
  });
}

class PlaceWriter {
 public:
  PlaceWriter(const Corpus& corpus, const std::vector<Sample>& samples, Budget& budget)
      : corpus_(corpus),
        samples_(samples),
        budget_(budget),
        divisions_(divide(corpus, samples, budget)),
        sketches_(sketch_snapshots(corpus, divisions_)) {
    definitions_.records = corpus.records;
  }

  Presentation run(const std::vector<std::string>& ignored, Scope scope) {
    for (size_t index = 0; index < samples_.size(); ++index) cut_out_parts(index);
    if (!parts_.empty()) learn_parts(ignored);
    std::vector<PredicateId> places;
    places.reserve(corpus_.groups.size());
    for (uint32_t group = 0; group < corpus_.groups.size(); ++group) places.push_back(add_place(group));
    std::vector<bool> has_payloads;
    has_payloads.reserve(samples_.size());
    for (size_t index = 0; index < samples_.size(); ++index)
      has_payloads.push_back(divisions_.snapshots[index].cells.size() < samples_[index].heap.cell_count());
    if (scope.payloads) add_other_cells(places, has_payloads);
    Presentation result = in_order(places);
    if (!confirm(corpus_, samples_, result, budget_, has_payloads)) refuse_unconfirmed();
    return result;
  }

 private:
  void cut_out_parts(size_t index) {
    const Heap& heap = samples_[index].heap;
    const Snapshot& snapshot = corpus_.snapshots[index];
    const std::vector<uint32_t> all = cell_locations(heap);
    const auto locations = [&](std::vector<uint32_t> cells) {
      for (uint32_t& cell : cells) cell = all[cell - snapshot.first_cell];
      return cells;
    };
    if (!sketches_[index]) {
      std::vector<StackVariable> stack;
      for (size_t i = 0; i < snapshot.variables.size(); ++i) {
        const std::string& name = corpus_.roles[corpus_.groups[snapshot.group].variables[i]].name;
        if (!divisions_.is_payload[snapshot.group][i]) stack.push_back({name, *heap.find_variable(name)});
      }
      irregular_parts_.try_emplace(snapshot.group, parts_.size());
      parts_.push_back({excerpt(heap, locations(divisions_.snapshots[index].cells), stack),
                        "place" + std::to_string(snapshot.group)});
      return;
    }
    for (const Sketch::Owned& owned : sketches_[index]->structures) {
      const std::string place = corpus_.records[owned.record].name + "_structure" + std::to_string(owned.record.index);
      // A place says for itself whether its list may be empty.
      if (structure_parts_.try_emplace(owned.record, parts_.size()).second &&
          divisions_.is_recursive[owned.record] != 0)
        parts_.push_back({excerpt(heap, {}, {{"x", Value()}}), place});
      if (owned.structure == nullptr) continue;
      const Value root = Value::location(all[owned.structure->root - snapshot.first_cell]);
      parts_.push_back({excerpt(heap, locations(owned.structure->cells), {{"x", root}}), place});
    }
  }

  void learn_parts(const std::vector<std::string>& ignored) {
    Corpus parts(parts_, ignored, budget_, corpus_.records);
    for (Role& role : parts.roles) {
      for (size_t other = 0; other < corpus_.roles.size(); ++other)
        role.is_back |= divisions_.is_back[other] && corpus_.roles[other].record == role.record &&
                        corpus_.roles[other].name == role.name;
    }
    Presentation learned = learn(parts, parts_, budget_);
    definitions_ = std::move(learned.document.definitions);
    const auto predicate_of = [&](size_t part) { return learned.of_group[parts.snapshots[part].group]; };
    Atoms all;
    for (const auto& [group, part] : irregular_parts_) {
      irregular_[group] = definitions_.predicates[predicate_of(part)].rules;
      for (const Formula& rule : irregular_[group])
        all.calls.insert(all.calls.end(), rule.calls.begin(), rule.calls.end());
    }
    std::map<RecordId, PredicateId> principals;
    for (const auto& [record, part] : structure_parts_) {
      const std::vector<Formula>& rules = definitions_.predicates[predicate_of(part)].rules;
      const bool only_calls = rules.size() == 1 && rules[0].calls.size() == 1 &&
                              static_cast<const Atoms&>(rules[0]) == Atoms{.calls = rules[0].calls};
      const Formula& call = structures_[record] = only_calls ? rules[0] : definitions_.call_of(predicate_of(part));
      principals[record] = call.calls[0].predicate;
      all.calls.insert(all.calls.begin(), call.calls[0]);
    }
    name_structures(corpus_, divisions_, principals, definitions_.reachable_from(all), definitions_);
  }

  Formula rule_for(const Sketch& sketch) {
    Formula rule = sketch.formula;
    for (const Sketch::Owned& owned : sketch.structures) {
      const size_t known = rule.variables.size();
      rule.instantiate(structures_.at(owned.record), std::array{owned.root});
      for (size_t variable = known; variable < rule.variables.size(); ++variable) rule.variables[variable].name.clear();
      Call& call = rule.calls.back();
      call.predicate = members_.with(call.predicate, owned.records_of_members);
      call.arguments.insert(call.arguments.end(), owned.members.begin(), owned.members.end());
    }
    rule.set_free(first_variables(rule.free_count));  // drops what is unused
    return rule;
  }

  PredicateId add_place(uint32_t group) {
    Formula empty;
    NamePool names(reserved_words());
    Vars described;
    for (size_t i = 0; const uint32_t role : corpus_.groups[group].variables) {
      empty.add_variable({names.take(corpus_.roles[role].name)});
      ++empty.free_count;
      if (!divisions_.is_payload[group][i++]) described.push_back(empty.free_count);
    }
    std::vector<Formula> rules;
    for (size_t index = 0; index < samples_.size(); ++index) {
      if (corpus_.snapshots[index].group != group || !sketches_[index]) continue;
      budget_.tick(rules.size());
      Formula rule = rule_for(*sketches_[index]);
      const auto is_same = [&](const Atoms& other) { return other == rule; };
      if (std::ranges::none_of(rules, is_same)) rules.push_back(std::move(rule));
    }
    std::erase_if(rules, [all = rules](const Formula& rule) { return is_special_case(rule, all); });
    for (const Formula& rule : irregular_[group]) rules.emplace_back(empty).instantiate(rule, described);
    const std::span<const Variable> parameters = empty.free_variables();
    const std::string name = definitions_.unused_name(NamePool(reserved_words()).take(corpus_.groups[group].place));
    return definitions_.predicates.add({name, {parameters.begin(), parameters.end()}, std::move(rules)});
  }

  void add_other_cells(const std::vector<PredicateId>& places, const std::vector<bool>& has_payloads) {
    std::set<RecordId> records;
    std::set<uint32_t> groups;
    for (size_t index = 0; index < samples_.size(); ++index) {
      if (!has_payloads[index]) continue;
      const Snapshot& snapshot = corpus_.snapshots[index];
      const std::set<uint32_t> own(divisions_.snapshots[index].cells.begin(), divisions_.snapshots[index].cells.end());
      for (uint32_t cell = snapshot.first_cell; cell < snapshot.end_cell; ++cell) {
        if (!own.contains(cell)) records.insert(corpus_.record_of[cell]);
      }
      groups.insert(snapshot.group);
    }
    const PredicateId id = definitions_.predicates.add({definitions_.unused_name("other_cells"), {}, {Formula()}});
    for (const RecordId record : records) {
      Formula& rule = definitions_.predicates[id].rules.emplace_back();
      PointsTo cell{rule.add_variable({"x"}), record};
      for (const Variable& field : corpus_.records[record].fields)
        cell.values.push_back(rule.add_variable({"", field.sort}));
      rule.cells.push_back(cell);
      rule.calls.push_back({id});
    }
    for (const uint32_t group : groups) {
      for (Formula& rule : definitions_.predicates[places[group]].rules) rule.calls.push_back({id});
    }
  }

  /// The structures come first, unless there is only one place. What no place needs is left out.
  Presentation in_order(const std::vector<PredicateId>& places) {
    Atoms all;
    for (const PredicateId place : places) all.calls.push_back({place});
    std::vector<PredicateId> order = definitions_.reachable_from(all);
    std::ranges::sort(order, {}, [&](PredicateId id) {
      const bool is_place = std::ranges::count(places, id) > 0;
      return std::pair(is_place == (places.size() > 1), id);
    });
    Presentation result;
    Definitions& definitions = result.document.definitions;
    definitions.records = definitions_.records;
    IdVector<PredicateId, PredicateId> renumbering(definitions_.predicates.size());
    for (const PredicateId id : order)
      renumbering[id] = definitions.predicates.add(std::move(definitions_.predicates[id]));
    for (Predicate& predicate : definitions.predicates) {
      for (Formula& rule : predicate.rules) {
        for (Call& call : rule.calls) call.predicate = renumbering[call.predicate];
      }
    }
    for (const PredicateId place : places) result.of_group.push_back(renumbering[place]);
    result.document.first_predicate = PredicateId{0};
    declare_targets(definitions);
    return result;
  }

  const Corpus& corpus_;
  const std::vector<Sample>& samples_;
  Budget& budget_;
  Divisions divisions_;
  std::vector<std::optional<Sketch>> sketches_;
  std::vector<Sample> parts_;
  // One of the parts, for each kind of root and for each group with snapshots that have no sketch.
  std::map<RecordId, size_t> structure_parts_;
  std::map<uint32_t, size_t> irregular_parts_;

  Definitions definitions_;
  Members members_{definitions_};
  std::map<RecordId, Formula> structures_;  ///< a call, whose free variable is the root
  std::map<uint32_t, std::vector<Formula>> irregular_;
};

}  // namespace

Presentation describe_places(const Corpus& corpus, const std::vector<Sample>& samples,
                             const std::vector<std::string>& ignored, Scope scope, Budget& budget) {
  return PlaceWriter(corpus, samples, budget).run(ignored, scope);
}

}  // namespace cairn::infer
