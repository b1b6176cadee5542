#include <algorithm>
#include <cmath>
#include <istream>
#include <map>
#include <nlohmann/json.hpp>

#include "frontend/heap_graph.hpp"
#include "support/json_stream.hpp"
#include "support/lexer.hpp"
#include "support/partition.hpp"

namespace cairn::frontend {

namespace {

using Json = nlohmann::json;

constexpr size_t kMaxGraphNodes = 1000;
constexpr const char* kTooManyNodes = "a heap has more than the limit of 1000 nodes";

/// Attestor's files have commas before closing brackets. They become blanks, so that positions stay right.
std::string without_trailing_commas(const Source& source) {
  std::string text(source.text());
  size_t comma = std::string::npos;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quoted && c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (quoted || std::isspace(static_cast<unsigned char>(c)) != 0) continue;
    if ((c == ']' || c == '}') && comma != std::string::npos) text[comma] = ' ';
    comma = c == ',' ? i : std::string::npos;
  }
  return text;
}

HeapGraph graph_of(const Json& heap, const Source& source, Budget& budget) {
  const auto natural = [&](const Json& number) {
    const double value = number.is_number() ? number.get<double>() : -1;
    if (value < 0 || value != std::floor(value))
      throw InputError(kTypeError,
                       "nodes are counted and named by whole numbers, not by " + number.dump().substr(0, 40),
                       source.name());
    return static_cast<size_t>(std::min<double>(value, UINT32_MAX));
  };
  HeapGraph graph{source.name()};
  for (const Json& group : heap.at("nodes")) {
    const size_t number = std::min(natural(group.at("number")), kMaxGraphNodes + 1);
    budget.tick(number);
    graph.types.insert(graph.types.end(), number, group.at("type").get<std::string>());
    if (graph.types.size() > kMaxGraphNodes) throw InputError(kSyntaxError, kTooManyNodes, source.name());
  }
  const auto node = [&](const Json& number) {
    if (natural(number) >= graph.types.size())
      throw InputError(kTypeError, "there is no node " + number.dump(), source.name());
    return number.get<uint32_t>();
  };
  for (const Json& external : heap.at("externals")) graph.externals.push_back(node(external));
  if (graph.externals.size() > kMaxGraphNodes) throw InputError(kSyntaxError, kTooManyNodes, source.name());
  for (const Json& variable : heap.at("variables"))
    graph.variables.emplace_back(variable.at("name"), node(variable.at("target")));
  for (const Json& edge : heap.at("selectors"))
    graph.selectors.push_back({node(edge.at("origin")), edge.at("label"), node(edge.at("target"))});
  for (const Json& edge : heap.at("hyperedges")) {
    graph.hyperedges.push_back({edge.at("label"), {}, edge.value("index", HeapGraph::Index())});
    for (const Json& tentacle : edge.at("tentacles")) graph.hyperedges.back().tentacles.push_back(node(tentacle));
  }
  return graph;
}

class SymbolicReader {
 public:
  SymbolicReader(const Source& source, bool as_input, Budget& budget)
      : lexer_(source, Lexer::Comments::hash, budget), as_input_(as_input) {}

  std::vector<HeapGraph> run() {
    std::vector<HeapGraph> graphs;
    do {
      graph_ = {lexer_.source().name(), std::string(lexer_.expect(Token::Kind::name, "a predicate")), {"NULL"}};
      nodes_ = {{"null", 0}};
      lexer_.expect("(");
      lexer_.list_until(")", [&] {
        lexer_.accept("!");
        declare(true);
      });
      if (as_input_) graph_.head.clear();
      const std::pair head(graph_, nodes_);
      do {
        lexer_.budget().tick(head.second.size());
        std::tie(graph_, nodes_) = head;
        lexer_.expect("<=");
        body();
        graphs.push_back(graph_);
      } while (!lexer_.accept(";"));
    } while (!lexer_.at_end());
    return graphs;
  }

 private:
  std::string variable() {
    const bool special = lexer_.accept("@");
    std::string name(lexer_.expect(Token::Kind::name, "a variable"));
    if (special) lexer_.expect(":");
    return special ? "@" + name + ":" : name;
  }
  uint32_t node() {
    const std::string_view place = lexer_.peek().text;
    const auto found = nodes_.find(variable());
    if (found == nodes_.end()) lexer_.fail(place, "this variable is not declared");
    return found->second;
  }
  void declare(bool parameter) {
    const std::string_view place = lexer_.peek().text;
    const std::string name = variable();
    const uint32_t number = count(graph_.types);
    if (!nodes_.emplace(name, number).second) lexer_.fail(place, "this variable is declared twice");
    if (number == kMaxGraphNodes) lexer_.fail(place, kTooManyNodes);
    lexer_.expect("{");
    std::string type(lexer_.expect(Token::Kind::name, "a type"));
    while (lexer_.accept(".")) type += "." + std::string(lexer_.expect(Token::Kind::name, "a type"));
    lexer_.expect("}");
    graph_.types.push_back(type);
    if (parameter && as_input_) graph_.variables.emplace_back(name, number);
    if (parameter && !as_input_) graph_.externals.push_back(number);
  }

  void body() {
    if (lexer_.peek_second().text == "{") {
      while (!lexer_.accept("|")) declare(false);
    }
    Partition equal(count(graph_.types));
    do {
      if (lexer_.accept("emp")) continue;
      if (lexer_.peek_second().text == "(") {
        graph_.hyperedges.push_back({std::string(lexer_.next().text)});
        lexer_.next();
        lexer_.list_until(")", [&] { graph_.hyperedges.back().tentacles.push_back(node()); });
        continue;
      }
      const uint32_t left = node();
      if (as_input_ && lexer_.accept("=")) {
        equal.merge(left, node());
        continue;
      }
      lexer_.expect(".");
      const std::string label(lexer_.expect(Token::Kind::name, "a field"));
      lexer_.expect("->");
      graph_.selectors.push_back({left, label, node()});
    } while (lexer_.accept("*"));
    const auto rename = [&](uint32_t& number) { number = equal.find(number); };
    for (auto& [name, target] : graph_.variables) rename(target);
    for (HeapGraph::Selector& edge : graph_.selectors) rename(edge.origin), rename(edge.target);
    for (HeapGraph::Hyperedge& edge : graph_.hyperedges) std::ranges::for_each(edge.tentacles, rename);
  }

  Lexer lexer_;
  bool as_input_;
  HeapGraph graph_;
  std::map<std::string, uint32_t> nodes_;
};

// The languages of Attestor's built-in grammars, each rule with whole cells.
constexpr const char* kLists = R"(
RefSLList(x{ListNode}, y{ListNode}) <= x.next -> y <= n{ListNode} | x.next -> n * RefSLList(n, y);)";
constexpr const char* kDoublyLinkedLists = R"(
RefDLList(b{DLListNode}, f{DLListNode}, l{DLListNode}, a{DLListNode})
  <= f.prev -> b * f.next -> l * l.prev -> f * l.next -> a
  <= n{DLListNode} | f.prev -> b * f.next -> n * RefDLList(f, n, l, a);)";
constexpr const char* kTrees = R"(
RefBT(x{BTNode}, z{NULL})
  <= x.left -> z * x.right -> z
  <= l{BTNode} | x.left -> l * x.right -> z * RefBT(l, z)
  <= r{BTNode} | x.left -> z * x.right -> r * RefBT(r, z)
  <= l{BTNode} r{BTNode} | x.left -> l * x.right -> r * RefBT(l, z) * RefBT(r, z);
RefTP(x{BTNode}, h{BTNode}, z{NULL})
  <= x.left -> h * x.right -> z
  <= x.left -> z * x.right -> h
  <= t{BTNode} | x.left -> h * x.right -> t * RefBT(t, z)
  <= t{BTNode} | x.left -> t * x.right -> h * RefBT(t, z)
  <= p{BTNode} | x.left -> p * x.right -> z * RefTP(p, h, z)
  <= p{BTNode} | x.left -> z * x.right -> p * RefTP(p, h, z)
  <= p{BTNode} t{BTNode} | x.left -> p * x.right -> t * RefTP(p, h, z) * RefBT(t, z)
  <= p{BTNode} t{BTNode} | x.left -> t * x.right -> p * RefTP(p, h, z) * RefBT(t, z);)";

}  // namespace

std::vector<HeapGraph> read_json_graphs(const Source& source, bool as_input, Budget& budget) {
  try {
    const Source strict(source.name(), without_trailing_commas(source));
    JsonStream text(strict, 0, budget);
    std::istream stream(&text);
    Json json;
    stream >> json;
    // Attestor passes over a closing bracket too many.
    const size_t rest = strict.text().find_first_not_of(" \t\r\n}]", text.offset());
    if (rest != std::string_view::npos)
      source.fail(source.text().substr(rest, 1), kSyntaxError, "there is more text after the JSON");
    if (json.is_array() == as_input) {
      throw InputError(kTypeError,
                       as_input ? "expected a heap, but this is a list, as a grammar is"
                                : "expected a grammar, which is a list of nonterminals",
                       source.name());
    }
    if (as_input) return {graph_of(json, source, budget)};
    std::vector<HeapGraph> rules;
    for (const Json& entry : json) {
      const std::string head = entry.at("nonterminal");
      if (head.empty()) throw InputError(kTypeError, "a nonterminal has no name", source.name());
      for (const Json& rule : entry.at("rules")) {
        rules.emplace_back(graph_of(rule, source, budget)).head = head;
        rules.back().index = entry.value("index", HeapGraph::Index());
      }
    }
    return rules;
  } catch (const Json::parse_error& error) {
    source.fail(source.text().substr(std::min(std::max<size_t>(error.byte, 1) - 1, source.text().size()), 0),
                kSyntaxError, "this is not JSON");
  } catch (const Json::exception& error) {
    const std::string message = error.what();
    throw InputError(kSyntaxError, "this is no heap or grammar of Attestor's:" + message.substr(message.find(']') + 1),
                     source.name());
  }
}

std::vector<HeapGraph> read_symbolic_graphs(const Source& source, bool as_input, Budget& budget) {
  return SymbolicReader(source, as_input, budget).run();
}

std::vector<HeapGraph> predefined_grammar(std::string_view name) {
  const char* text = name == "SLList"                    ? kLists
                     : name == "DLList"                  ? kDoublyLinkedLists
                     : name == "BT" || name == "BT_conf" ? kTrees
                                                         : nullptr;
  Budget unlimited;
  return text != nullptr ? read_symbolic_graphs(Source(std::string(name), text), false, unlimited)
                         : std::vector<HeapGraph>();
}

}  // namespace cairn::frontend
