#include "infer/naming.hpp"

#include <algorithm>

#include "logic/names.hpp"
#include "logic/notation.hpp"
#include "support/partition.hpp"

namespace cairn::infer {

void declare_targets(Definitions& definitions) {
  std::vector<Variable*> nodes;
  const auto enlist = [&](std::vector<Variable>& variables) {
    const uint32_t first = count(nodes);
    for (Variable& variable : variables) nodes.push_back(&variable);
    return first;
  };
  IdVector<RecordId, uint32_t> first_field;
  IdVector<PredicateId, uint32_t> first_parameter;
  for (Record& record : definitions.records) first_field.add(enlist(record.fields));
  for (Predicate& predicate : definitions.predicates) first_parameter.add(enlist(predicate.parameters));
  const uint32_t declared = count(nodes);

  std::vector<VarPair> flows;
  std::vector<std::pair<uint32_t, RecordId>> facts;  // without a record for the address of a field
  for (const PredicateId id : definitions.predicates.ids()) {
    for (Formula& rule : definitions.predicates[id].rules) {
      const uint32_t first = enlist(rule.variables);
      const auto flow = [&](Var variable, uint32_t node) {
        if (variable != kNil) flows.push_back({first + variable, node});
      };
      for (Var parameter = 1; parameter <= rule.free_count; ++parameter)
        flow(parameter, first_parameter[id] + parameter - 1);
      for (const auto& [left, right] : rule.equal) flow(right, first + left);
      for (const FieldAddress& address : rule.addresses) facts.emplace_back(first + address.address, RecordId());
      for (const PointsTo& cell : rule.cells) {
        facts.emplace_back(first + cell.source, definitions.records[cell.record].is_tuple() ? RecordId() : cell.record);
        for (uint32_t i = 0; i < cell.values.size(); ++i) flow(cell.values[i], first_field[cell.record] + i);
      }
      for (const Call& call : rule.calls) {
        for (uint32_t i = 0; i < call.arguments.size(); ++i)
          flow(call.arguments[i], first_parameter[call.predicate] + i);
      }
    }
  }
  Partition classes(nodes.size());
  for (const auto& [left, right] : flows) classes.merge(left, right);
  std::vector<std::optional<RecordId>> targets(nodes.size());
  for (const auto& [node, record] : facts) {
    std::optional<RecordId>& target = targets[classes.find(node)];
    target = target.value_or(record) == record ? record : RecordId();
  }
  for (uint32_t node = 0; node < declared; ++node)
    nodes[node]->target = targets[classes.find(node)].value_or(RecordId());
  for (Predicate& predicate : definitions.predicates) {
    for (Formula& rule : predicate.rules) {
      for (Var parameter = 1; parameter <= rule.free_count; ++parameter)
        rule.variables[parameter].target = predicate.parameters[parameter - 1].target;
    }
  }
}

namespace {

/// `next`, of `queue.next`.
std::string last_word(const std::string& field) { return field.substr(field.rfind('.') + 1); }

class Namer {
 public:
  Namer(const Corpus& corpus, Definitions& definitions)
      : corpus_(corpus),
        definitions_(definitions),
        components_(strongly_connected_components(definitions.call_graph())) {}

  void name_predicate(PredicateId id, const Meaning& meaning) {
    Predicate& predicate = definitions_.predicates[id];
    const bool describes_snapshots = meaning.group != kNone;
    const std::string place = describes_snapshots ? corpus_.groups[meaning.group].place : "";
    if (describes_snapshots && !components_.cyclic[id.index]) {
      predicate.name = predicate_names_.take(place.empty() ? "shape" : place);
    } else {
      predicate.name = predicate_names_.take(description(id));
    }
    NamePool names(reserved_words());
    for (size_t i = 0; i < predicate.parameters.size(); ++i) {
      const uint32_t role = describes_snapshots ? corpus_.groups[meaning.group].variables[i] : kNone;
      predicate.parameters[i].name = names.take(role != kNone ? corpus_.roles[role].name : wish(id, meaning, i));
    }
  }

  void name_variables(const Predicate& owner, Formula& rule) const {
    NamePool names(reserved_words());
    for (Var parameter = 1; parameter <= rule.free_count; ++parameter) {
      rule.variables[parameter] = owner.parameters[parameter - 1];
      names.take(rule.variables[parameter].name);
    }
    const std::vector<uint32_t> uses = rule.use_counts();
    const auto offer = [&](Var variable, const std::string& name) {
      if (rule.variables[variable].name.empty()) rule.variables[variable].name = names.take(name);
    };
    for (const PointsTo& cell : rule.cells) {
      for (size_t i = 0; i < cell.values.size(); ++i) {
        if (uses[cell.values[i]] > 1)
          offer(cell.values[i], last_word(definitions_.records[cell.record].fields[i].name));
      }
    }
    for (const PointsTo& cell : rule.cells) offer(cell.source, "cell");
    for (const Call& call : rule.calls) {
      for (size_t i = 0; i < call.arguments.size(); ++i) {
        if (uses[call.arguments[i]] > 1) offer(call.arguments[i], i == 0 ? "root" : "middle");
      }
    }
  }

 private:
  /// Whether the predicate is empty when its root is that parameter.
  bool ends_at(PredicateId id, size_t parameter) const {
    return std::ranges::any_of(definitions_.predicates[id].rules, [&](const Formula& rule) {
      return rule.cells.empty() && std::ranges::count(rule.equal, VarPair{1, static_cast<Var>(parameter + 1)}) > 0;
    });
  }

  /// The type of its cells, and a word for how often a rule recurs.
  std::string description(PredicateId id) const {
    const Predicate& predicate = definitions_.predicates[id];
    std::string type;
    ptrdiff_t branches = 0;
    for (const Formula& rule : predicate.rules) {
      if (!rule.cells.empty()) type = definitions_.records[rule.cells[0].record].name;
      branches = std::max(branches, std::ranges::count_if(rule.calls, [&](const Call& call) {
                            return components_.number[call.predicate.index] == components_.number[id.index];
                          }));
    }
    std::string word = branches == 0 ? "part" : branches == 1 ? "list" : "tree";
    for (size_t parameter = 1; parameter < predicate.parameters.size(); ++parameter) {
      if (ends_at(id, parameter)) word = "segment";
    }
    return type.empty() ? word : type + "_" + word;
  }

  /// A parameter is named after the field that refers to it.
  std::string wish(PredicateId id, const Meaning& meaning, size_t index) const {
    if (index == 0) return "x";
    if (ends_at(id, index)) return "end";
    const Role& role = corpus_.roles[meaning.parameters[index].role];
    const auto has_field = [&](const Formula& rule) {
      return std::ranges::count(rule.cells, role.record, &PointsTo::record) > 0;
    };
    const bool is_own_field = std::ranges::any_of(definitions_.predicates[id].rules, has_field);
    return last_word(role.name) + (meaning.parameters[index].inward && is_own_field ? "_in" : "");
  }

  const Corpus& corpus_;
  Definitions& definitions_;
  Components components_;
  NamePool predicate_names_{reserved_words()};
};

}  // namespace

void give_names(const Corpus& corpus, const IdVector<PredicateId, Meaning>& meanings, Definitions& definitions) {
  declare_targets(definitions);
  Namer namer(corpus, definitions);
  for (const PredicateId id : definitions.predicates.ids()) namer.name_predicate(id, meanings[id]);
  for (Predicate& predicate : definitions.predicates) {
    for (Formula& rule : predicate.rules) namer.name_variables(predicate, rule);
  }
}

}  // namespace cairn::infer
