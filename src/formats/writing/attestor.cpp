// The rules of a graph grammar are never empty and have no equalities. So each predicate is split, bottom-up, by what
// an unfolding says of its parameters: which are equal, distinct and allocated. Equal parameters are one tentacle, an
// empty unfolding only glues the caller's nodes, and nil is the last tentacle of every nonterminal.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "formats/exports.hpp"
#include "formats/json_text.hpp"
#include "formats/writers.hpp"
#include "logic/notation.hpp"
#include "support/partition.hpp"

namespace cairn {

namespace {

constexpr size_t kMostGraphRules = 20'000;

/// Parameters count from 1, and 0 is nil.
struct GraphVariant {
  std::vector<uint32_t> least_alias;
  std::set<uint32_t> allocated;
  std::set<VarPair> distinct;  ///< unless allocation says so
  bool empty = true;

  auto operator<=>(const GraphVariant&) const = default;

  Vars tentacles() const {
    Vars result;
    for (uint32_t parameter = 1; parameter < least_alias.size(); ++parameter) {
      if (least_alias[parameter] == parameter) result.push_back(parameter);
    }
    result.push_back(0);
    return result;
  }
};

struct GraphNonterminal {
  GraphVariant variant;
  std::string label;
  std::vector<std::string> rules;
};

std::string json_numbers(const Vars& numbers) {
  std::vector<std::string> items;
  for (const uint32_t number : numbers) items.push_back(std::to_string(number));
  return json_array(items);
}

class GraphGrammarWriter {
 public:
  GraphGrammarWriter(const Document& document, Budget& budget)
      : document_(document),
        definitions_(document.definitions),
        budget_(budget),
        nonterminals_(definitions_.predicates.size()) {
    if (!document.undefined_calls.empty()) throw InputError(document.undefined_calls.front().diagnostic);
    for (const PredicateId id : definitions_.predicates.ids()) {
      Features features;
      for (const Formula& rule : definitions_.predicates[id].rules) features.add(rule);
      if (features.arithmetic || features.field_addresses) {
        throw InputError(kUsageError,
                         fmt::format("'{}' uses {}, which a graph grammar cannot", definitions_.predicates[id].name,
                                     features.arithmetic ? "arithmetic" : "the address of a field"));
      }
    }
  }

  std::string write(const std::vector<Query>& foldings) {
    for (size_t known = SIZE_MAX; std::exchange(known, variant_count_) != variant_count_;) {
      for (const PredicateId id : definitions_.predicates.ids()) {
        for (const Formula& rule : definitions_.predicates[id].rules)
          combine(rule, definitions_.call_of(id).calls[0], true);
      }
    }
    for (const Query& folding : foldings) combine(folding.left, folding.right.calls[0], false);
    std::vector<std::string> entries;
    for (const PredicateId id : writing_order(document_)) {
      for (const GraphNonterminal& nonterminal : nonterminals_[id]) {
        if (nonterminal.variant.empty) continue;
        entries.push_back(fmt::format("  {{\"nonterminal\": {}, \"rank\": {}, \"rules\": [\n    {}\n  ]}}",
                                      json_string(nonterminal.label), nonterminal.variant.tentacles().size(),
                                      join(nonterminal.rules, ",\n    ")));
      }
    }
    return "[\n" + join(entries, ",\n") + "\n]\n";
  }

 private:
  /// Adds the rule once for each choice of a known variant for each of its calls.
  void combine(const Formula& body, const Call& head, bool may_add_variants) {
    if (std::ranges::any_of(body.calls, [&](const Call& call) { return nonterminals_[call.predicate].empty(); }))
      return;
    chosen_.assign(body.calls.size(), 0);
    for (bool more = true; std::exchange(more, false);) {
      budget_.tick(100);
      add_rule(body, head, may_add_variants);
      for (size_t i = 0; i < chosen_.size() && !more; ++i) {
        more = ++chosen_[i] < nonterminals_[body.calls[i].predicate].size();
        if (!more) chosen_[i] = 0;
      }
    }
  }

  const GraphNonterminal& callee(const Formula& body, size_t call) const {
    return nonterminals_[body.calls[call].predicate][chosen_[call]];
  }
  Var node(const Call& call, uint32_t parameter) {
    return parameter == 0 ? kNil : classes_.find(call.arguments[parameter - 1]);
  }

  /// Nothing if the choice is contradictory.
  std::optional<GraphVariant> variant_of(const Formula& body, const Call& head) {
    classes_.reset(body.variables.size());
    for (const auto& [left, right] : body.equal) classes_.merge(left, right);
    for (size_t i = 0; i < body.calls.size(); ++i) {
      const std::vector<uint32_t>& aliases = callee(body, i).variant.least_alias;
      for (uint32_t parameter = 1; parameter < aliases.size(); ++parameter)
        classes_.merge(node(body.calls[i], parameter), node(body.calls[i], aliases[parameter]));
    }
    GraphVariant result{.empty = body.cells.empty()};
    std::multiset<Var> taken{kNil};
    std::vector<VarPair> distinct = body.distinct;
    for (const PointsTo& cell : body.cells) {
      if (cell.whole()) taken.insert(classes_.find(cell.source));
      distinct.push_back({cell.source, kNil});
    }
    for (size_t i = 0; i < body.calls.size(); ++i) {
      const GraphVariant& variant = callee(body, i).variant;
      result.empty &= variant.empty;
      for (const uint32_t parameter : variant.allocated) taken.insert(node(body.calls[i], parameter));
      for (const auto& [left, right] : variant.distinct)
        distinct.push_back({node(body.calls[i], left), node(body.calls[i], right)});
    }
    if (std::ranges::adjacent_find(taken) != taken.end()) return std::nullopt;
    std::map<Var, uint32_t> parameter_at;
    for (uint32_t parameter = 0; parameter <= head.arguments.size(); ++parameter) {
      result.least_alias.push_back(parameter_at.emplace(node(head, parameter), parameter).first->second);
      if (result.least_alias.back() != 0 && taken.contains(node(head, parameter)))
        result.allocated.insert(result.least_alias.back());
    }
    for (const VarPair pair : distinct) {
      const Var a = classes_.find(pair.left);
      const Var b = classes_.find(pair.right);
      if (a == b) return std::nullopt;
      if (parameter_at.contains(a) && parameter_at.contains(b) && !(taken.contains(a) && taken.contains(b)))
        result.distinct.insert(
            {std::min(parameter_at[a], parameter_at[b]), std::max(parameter_at[a], parameter_at[b])});
    }
    return result;
  }

  void add_rule(const Formula& body, const Call& head, bool may_add_variants) {
    const std::optional<GraphVariant> variant = variant_of(body, head);
    if (!variant) return;
    std::vector<GraphNonterminal>& known = nonterminals_[head.predicate];
    const size_t index = std::ranges::find(known, *variant, &GraphNonterminal::variant) - known.begin();
    if (index == known.size()) {
      if (!may_add_variants) return;
      known.push_back({*variant, variant->empty ? "" : new_label(definitions_.predicates[head.predicate].name)});
      ++variant_count_;
    }
    size_t hyperedges = 0;
    for (size_t i = 0; i < body.calls.size(); ++i) hyperedges += callee(body, i).variant.empty ? 0 : 1;
    // Folding one hyperedge into another makes no graph smaller.
    if (variant->empty || (!may_add_variants && body.cells.empty() && hyperedges < 2)) return;
    std::string text = graph(body, head, *variant);
    if (!written_.emplace(known[index].label + text).second) return;
    known[index].rules.push_back(std::move(text));
    if (written_.size() > kMostGraphRules)
      throw GiveUp(fmt::format("the grammar would have more than {} rules", kMostGraphRules));
  }

  std::string graph(const Formula& body, const Call& head, const GraphVariant& variant) {
    std::vector<std::string> types;
    std::map<Var, uint32_t> numbers;
    const auto number = [&](Var variable, RecordId record) {
      const auto [place, is_new] = numbers.emplace(classes_.find(variable), count(types));
      if (is_new) types.emplace_back(place->first == kNil ? "NULL" : "");
      if (types[place->second].empty() && record.valid()) types[place->second] = type_name(record);
      return place->second;
    };
    const auto attach = [&](const Call& call, const GraphVariant& of) {
      Vars nodes;
      for (const uint32_t parameter : of.tentacles()) {
        const RecordId target =
            parameter == 0 ? RecordId() : definitions_.predicates[call.predicate].parameters[parameter - 1].target;
        nodes.push_back(number(node(call, parameter), target));
      }
      return json_numbers(nodes);
    };
    const std::string externals = attach(head, variant);
    const std::vector<uint32_t> uses = body.use_counts();
    std::vector<std::string> selectors;
    for (const PointsTo& cell : body.cells) {
      const uint32_t origin = number(cell.source, cell.record);
      types[origin] = type_name(cell.record);
      const Record& record = definitions_.records[cell.record];
      for (uint32_t i = 0; i < cell.values.size(); ++i) {
        const Var value = cell.values[i];
        if (!body.is_pointer(value) || (body.is_existential(value) && uses[value] == 1)) continue;
        const Variable& field = record.fields[cell.field_of(i)];
        const std::string label = record.is_tuple() ? fmt::format("f{}", i + 1) : field.name;
        selectors.push_back(JsonObject()
                                .string("label", label)
                                .number("origin", origin)
                                .number("target", number(value, field.target))
                                .text());
      }
    }
    std::vector<std::string> hyperedges;
    for (size_t i = 0; i < body.calls.size(); ++i) {
      const GraphNonterminal& called = callee(body, i);
      if (!called.variant.empty)
        hyperedges.push_back(
            JsonObject().string("label", called.label).raw("tentacles", attach(body.calls[i], called.variant)).text());
    }
    const std::string usual = type_name(definitions_.records.size() == 1 ? RecordId{0} : RecordId());
    for (std::string& type : types)
      type = JsonObject().string("type", type.empty() ? usual : type).number("number", 1).text();
    return JsonObject()
        .raw("nodes", json_array(types))
        .raw("externals", externals)
        .raw("variables", "[]")
        .raw("selectors", json_array(selectors))
        .raw("hyperedges", json_array(hyperedges))
        .text();
  }

  std::string type_name(RecordId record) const {
    return !record.valid() || definitions_.records[record].is_tuple() ? "Node" : definitions_.records[record].name;
  }

  /// Of letters only, as Attestor's formulas require: `NodeList`, then `NodeListB`.
  std::string new_label(const std::string& name) {
    std::string stem;
    bool starts_word = true;
    for (const unsigned char character : name) {
      if (std::isalpha(character) != 0) stem += static_cast<char>(starts_word ? std::toupper(character) : character);
      starts_word = std::isalpha(character) == 0;
    }
    std::string label = stem.empty() ? "A" : stem;
    while (!labels_.insert(label).second) {
      label = stem;
      for (size_t number = ++last_suffix_[stem]; number > 0; number /= 26)
        label.insert(stem.size(), 1, static_cast<char>('A' + number % 26));
    }
    return label;
  }

  const Document& document_;
  const Definitions& definitions_;
  Budget& budget_;
  IdVector<PredicateId, std::vector<GraphNonterminal>> nonterminals_;
  size_t variant_count_ = 0;
  std::set<std::string> labels_;
  std::map<std::string, size_t> last_suffix_;  ///< of each stem
  std::set<std::string> written_;
  Vars chosen_;  ///< a variant for each call of the rule at hand
  Partition classes_;
};

}  // namespace

std::string write_attestor_grammar(const Document& document, const std::vector<Query>& foldings, Budget& budget) {
  return GraphGrammarWriter(document, budget).write(foldings);
}

}  // namespace cairn
