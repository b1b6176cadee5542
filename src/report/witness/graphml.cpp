// Format 1.0 is an automaton that watches a run. It stays in its state while no edge matches, so it needs edges only
// for the inputs. That of an endless run ends in a cycle.
#include <fmt/core.h>

#include <array>

#include "report/witness/witness.hpp"

namespace cairn::report {

namespace {

struct GraphmlKey {
  const char* name;
  const char* type;
  const char* owner;
};

constexpr auto kGraphmlKeys = std::to_array<GraphmlKey>({
    {"witness-type", "string", "graph"},
    {"sourcecodelang", "string", "graph"},
    {"producer", "string", "graph"},
    {"specification", "string", "graph"},
    {"programfile", "string", "graph"},
    {"programhash", "string", "graph"},
    {"architecture", "string", "graph"},
    {"creationtime", "string", "graph"},
    {"entry", "boolean", "node"},
    {"violation", "boolean", "node"},
    {"cyclehead", "boolean", "node"},
    {"startline", "int", "edge"},
    {"assumption", "string", "edge"},
    {"assumption.scope", "string", "edge"},
    {"assumption.resultfunction", "string", "edge"},
    {"enterLoopHead", "boolean", "edge"},
});

/// Characters that XML cannot hold become question marks.
std::string datum(std::string_view key, std::string_view value) {
  std::string text;
  for (const unsigned char c : value)
    text += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c < ' ' ? '?' : c);
  return fmt::format("<data key=\"{}\">{}</data>", key, text);
}

std::string guard_of(const ViolationWitness::Call& call) {
  return datum("startline", std::to_string(call.first_line)) + datum("assumption", call.constraint + ";") +
         datum("assumption.scope", call.end.function) + datum("assumption.resultfunction", call.callee);
}

class WitnessAutomaton {
 public:
  /// Adds a node, with an edge from the last one.
  void go_on(const std::string& guard) {
    nodes_.emplace_back();
    connect(last() - 1, last(), guard);
  }
  void connect(size_t from, size_t to, const std::string& guard) {
    edges_ += fmt::format("  <edge source=\"n{}\" target=\"n{}\">{}</edge>\n", from, to, guard);
  }
  void mark_last(std::string_view key) { nodes_.back() += datum(key, "true"); }
  size_t last() const { return nodes_.size() - 1; }

  std::string text() const {
    std::string text;
    for (size_t i = 0; i < nodes_.size(); ++i) text += fmt::format("  <node id=\"n{}\">{}</node>\n", i, nodes_[i]);
    return text + edges_;
  }

 private:
  std::vector<std::string> nodes_{datum("entry", "true")};
  std::string edges_;
};

void add_cycle(const ViolationWitness& witness, WitnessAutomaton& automaton) {
  const std::string turn = witness.is_loop ? datum("enterLoopHead", "true") : "";
  automaton.go_on(turn);
  automaton.mark_last("cyclehead");
  const size_t head = automaton.last();
  for (const ViolationWitness::Call& call : witness.repeated)
    witness.in_any_order ? automaton.connect(head, head, guard_of(call)) : automaton.go_on(guard_of(call));
  automaton.connect(automaton.last(), head, turn);
}

}  // namespace

std::string witness_as_graphml(const ViolationWitness& witness) {
  WitnessAutomaton automaton;
  for (const ViolationWitness::Call& call : witness.calls) automaton.go_on(guard_of(call));
  if (witness.violation == search::Violation::termination) {
    add_cycle(witness, automaton);
  } else {
    // Tools notice a leak at different lines, so its last edge matches any step.
    automaton.go_on(is_leak(witness.violation) || witness.statement.line == 0
                        ? ""
                        : datum("startline", std::to_string(witness.statement.line)));
    automaton.mark_last("violation");
  }
  std::string text = fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?><!-- {} -->
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
)",
                                 kWitnessMark);
  for (const auto& [name, type, owner] : kGraphmlKeys) {
    text += fmt::format(" <key id=\"{0}\" attr.name=\"{0}\" attr.type=\"{1}\" for=\"{2}\">{3}</key>\n", name, type,
                        owner, std::string_view(type) == "boolean" ? "<default>false</default>" : "");
  }
  text += " <graph edgedefault=\"directed\">\n";
  for (const std::string& line :
       {datum("witness-type", "violation_witness"), datum("sourcecodelang", "C"),
        datum("producer", "Cairn " + witness.version), datum("specification", witness.specification),
        datum("programfile", witness.file), datum("programhash", witness.sha256),
        datum("architecture", fmt::format("{}bit", witness.pointer_bits)), datum("creationtime", witness.time)})
    text += "  " + line + "\n";
  return text + automaton.text() + " </graph>\n</graphml>\n";
}

}  // namespace cairn::report
