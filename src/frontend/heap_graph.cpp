#include "frontend/heap_graph.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace cairn::frontend {

namespace {

bool is_constant(const std::string& type) { return type == "int" || type.starts_with("int_"); }

/// A constant's value is in the name of its type, or else in that of its variable.
int64_t constant_at(const HeapGraph& graph, uint32_t node) {
  std::vector<std::string> names{graph.types[node].substr(graph.types[node].find('_') + 1)};
  for (const auto& [name, target] : graph.variables) {
    if (target == node) names.push_back(name == "true" ? "1" : name == "false" ? "0" : name);
  }
  for (const std::string& name : names) {
    if (name == "0" || name == "1" || name == "-1") return std::stoi(name);
  }
  throw GiveUp("integers other than -1, 0 and 1 in Attestor's heaps are not supported");
}

uint32_t field_number(const Record& record, const std::string& label) {
  return std::ranges::find(record.fields, label, &Variable::name) - record.fields.begin();
}

bool has_index(const Predicate& predicate) {
  return !predicate.parameters.empty() && predicate.parameters.back().sort == Sort::integer;
}

size_t rank_of(const Predicate& predicate) { return predicate.parameters.size() - (has_index(predicate) ? 1 : 0); }

void declare_graph(const HeapGraph& graph, Definitions& definitions, Budget& budget) {
  budget.tick(1 + definitions.predicates.size() / 16);
  for (const HeapGraph::Selector& edge : graph.selectors) {
    budget.tick(1 + definitions.records.size() / 8);
    const Sort sort = is_constant(graph.types[edge.target]) ? Sort::integer : Sort::pointer;
    const std::string& type = graph.types[edge.origin];
    if (type == "NULL" || is_constant(type))
      throw InputError(kTypeError, "a constant has the selector '" + edge.label + "'", graph.file);
    if (!definitions.find_record(type).valid()) definitions.records.add({type});
    Record& record = definitions.records[definitions.find_record(type)];
    if (field_number(record, edge.label) == record.fields.size()) record.fields.push_back({edge.label, sort});
    if (record.fields[field_number(record, edge.label)].sort != sort)
      throw InputError(kTypeError, "the selector '" + edge.label + "' leads to both numbers and nodes", graph.file);
    if (record.fields.size() > kMaxSplitFields)
      throw InputError(
          kTypeError, "the type " + type + " has more than the limit of " + std::to_string(kMaxSplitFields) + " fields",
          graph.file);
  }
  if (graph.head.empty()) return;
  if (!definitions.find_predicate(graph.head).valid())
    definitions.predicates.add({graph.head, std::vector<Variable>(graph.externals.size(), {"x"})});
  Predicate& predicate = definitions.predicates[definitions.find_predicate(graph.head)];
  if (!graph.index.empty() && !has_index(predicate)) predicate.parameters.push_back({"index", Sort::integer});
}

bool is_open_rest(const std::string& symbol) {
  return symbol == "()" || symbol == "_X" || symbol == "X" || symbol == "_Y" || symbol == "Y";
}

/// The lengths of the indices in one graph.
class IndexLengths {
 public:
  explicit IndexLengths(Formula& formula) : formula_(formula) {}

  void add_parameter(const HeapGraph::Index& index) {
    const LinearTerm length = LinearTerm::of(formula_.free_count = formula_.add_variable({"index", Sort::integer}));
    const LinearTerm shown = LinearTerm::number(std::max<int64_t>(std::ssize(index) - 1, 0));
    const bool is_open = index.empty() || is_open_rest(index.back());
    formula_.arithmetic.push_back(is_open ? Constraint::at_most(shown, length) : Constraint::equal(length, shown));
    if (is_open && !index.empty()) rests_[index.back()] = LinearTerm(length).add(shown, -1);
  }

  Var add_argument(const HeapGraph::Index& index) {
    if (index.empty()) return any_length();
    LinearTerm length = LinearTerm::number(std::ssize(index) - 1);
    if (is_open_rest(index.back())) {
      if (!rests_.contains(index.back())) rests_[index.back()] = LinearTerm::of(any_length());
      length.add(rests_.at(index.back()));
    }
    const Var argument = formula_.add_variable({"", Sort::integer});
    formula_.arithmetic.push_back(Constraint::equal(LinearTerm::of(argument), length));
    return argument;
  }

 private:
  Var any_length() {
    const Var length = formula_.add_variable({"rest", Sort::integer});
    formula_.arithmetic.push_back(Constraint::at_most({}, LinearTerm::of(length)));
    return length;
  }

  Formula& formula_;
  std::map<std::string, LinearTerm> rests_;
};

Formula formula_of(const HeapGraph& graph, const Definitions& definitions, Budget& budget) {
  Formula formula;
  std::vector<Var> nodes(graph.types.size(), kNone);
  for (size_t node = 0; node < nodes.size(); ++node) {
    if (graph.types[node] == "NULL" || is_constant(graph.types[node])) nodes[node] = kNil;
  }
  const auto bind = [&](const std::string& name, uint32_t node) {
    formula.free_count = formula.add_variable({name});
    if (nodes[node] == kNone) {
      nodes[node] = formula.free_count;
    } else {
      formula.equate(formula.free_count, nodes[node]);
    }
  };
  for (size_t i = 0; !graph.head.empty() && i < graph.externals.size(); ++i) bind("x", graph.externals[i]);
  IndexLengths lengths(formula);
  if (!graph.head.empty() && has_index(definitions.predicates[definitions.find_predicate(graph.head)]))
    lengths.add_parameter(graph.index);
  for (const auto& [name, node] : graph.variables) {
    if (!graph.head.empty()) continue;
    const bool is_literal = name == "true" || name == "false" || name.find_first_of("-0123456789") == 0;
    if (is_constant(graph.types[node]) && !is_literal)
      throw GiveUp("integer arguments and variables in Attestor's heaps are not supported");
    if (name != "null" && !is_constant(graph.types[node])) bind(name, node);
  }
  const auto variable = [&](uint32_t node) {
    return nodes[node] != kNone ? nodes[node] : nodes[node] = formula.add_variable({"n"});
  };
  const auto value = [&](uint32_t node) {
    if (!is_constant(graph.types[node])) return variable(node);
    const Var number = formula.add_variable({"", Sort::integer});
    formula.arithmetic.push_back(
        Constraint::equal(LinearTerm::of(number), LinearTerm::number(constant_at(graph, node))));
    return number;
  };
  for (uint32_t node = 0; node < count(nodes); ++node) {
    budget.tick(1 + (graph.selectors.size() + definitions.records.size()) / 16);
    std::vector<PointsTo> fields;
    const RecordId record = definitions.find_record(graph.types[node]);
    for (const HeapGraph::Selector& edge : graph.selectors) {
      if (edge.origin == node)
        fields.push_back(
            {variable(node), record, {value(edge.target)}, field_number(definitions.records[record], edge.label)});
    }
    if (fields.empty()) continue;
    std::ranges::sort(fields, {}, &PointsTo::only_field);
    if (std::ranges::adjacent_find(fields, {}, &PointsTo::only_field) != fields.end())
      throw InputError(kTypeError, "a node has the same selector twice", graph.file);
    if (fields.size() == definitions.records[record].fields.size()) {
      PointsTo cell{variable(node), record};
      for (const PointsTo& field : fields) cell.values.push_back(field.values[0]);
      fields = {cell};
    }
    formula.cells.insert(formula.cells.end(), fields.begin(), fields.end());
  }
  for (const HeapGraph::Hyperedge& edge : graph.hyperedges) {
    budget.tick(1 + definitions.predicates.size() / 16);
    Call call{definitions.find_predicate(edge.label)};
    if (!call.predicate.valid())
      throw InputError(
          kTypeError, "no grammar defines '" + edge.label + "'" + suggestion(edge.label, definitions.predicate_names()),
          graph.file);
    if (edge.tentacles.size() != rank_of(definitions.predicates[call.predicate]))
      throw InputError(kTypeError, "a hyperedge '" + edge.label + "' has the wrong number of tentacles", graph.file);
    for (const uint32_t node : edge.tentacles) call.arguments.push_back(variable(node));
    if (has_index(definitions.predicates[call.predicate])) call.arguments.push_back(lengths.add_argument(edge.index));
    formula.calls.push_back(std::move(call));
  }
  return formula;
}

}  // namespace

bool indices_are_numbers(const std::vector<HeapGraph>& graphs) {
  std::set<std::string> symbols;
  std::set<std::string> bottoms;
  const auto is_number = [&](const HeapGraph::Index& index, bool in_rule) {
    if (index.empty()) return true;
    const std::string& last = index.back();
    symbols.insert(index.begin(), index.end() - 1);
    if (last != "()") bottoms.insert(!is_open_rest(last) ? last : last.ends_with('X') ? "Z" : "C");
    return (!is_open_rest(last) || in_rule == (last == "()")) && symbols.size() <= 1 && bottoms.size() <= 1;
  };
  const auto has_numbers = [&](const HeapGraph& graph) {
    return is_number(graph.index, true) && std::ranges::all_of(graph.hyperedges, [&](const HeapGraph::Hyperedge& edge) {
             return is_number(edge.index, !graph.head.empty());
           });
  };
  return std::ranges::all_of(graphs, has_numbers) && (bottoms.empty() || !symbols.contains(*bottoms.begin()));
}

std::vector<Formula> define_graphs(const std::vector<HeapGraph>& graphs, Definitions& definitions, Budget& budget) {
  for (const HeapGraph& graph : graphs) declare_graph(graph, definitions, budget);
  std::vector<Formula> inputs;
  for (const HeapGraph& graph : graphs) {
    if (graph.head.empty()) {
      inputs.push_back(formula_of(graph, definitions, budget));
      continue;
    }
    Predicate& predicate = definitions.predicates[definitions.find_predicate(graph.head)];
    if (graph.externals.size() != rank_of(predicate))
      throw InputError(kTypeError, "the rules of '" + graph.head + "' differ in rank", graph.file);
    predicate.rules.push_back(formula_of(graph, definitions, budget));
  }
  return inputs;
}

}  // namespace cairn::frontend
