// What `analyze` and `verify` read.
#include <algorithm>

#include "analysis/property.hpp"
#include "frontend/attestor.hpp"
#include "frontend/bytecode.hpp"
#include "frontend/heap_graph.hpp"
#include "ltl/formula.hpp"
#include "program/text.hpp"
#include "program/verifier.hpp"
#include "targets.hpp"
#include "viper/verifier.hpp"

namespace cairn::fuzz {

Outcome ltl(std::string_view input) {
  return judge([&](Budget& /*budget*/) {
    if (input.starts_with("CHECK")) {
      analysis::read_property_file(Source("input.prp", std::string(input)));
      return;
    }
    const ltl::Formula formula = ltl::parse(std::string(input));
    for (uint32_t i = 1; i < formula.nodes.size(); ++i) {
      const ltl::Node& node = formula.nodes[i];
      require(node.op == ltl::Op::atom ? node.left < formula.atoms.size() : std::max(node.left, node.right) < i,
              "a node refers to one that does not come before it");
    }
    for (const ltl::Atom& atom : formula.atoms) {
      const bool same = judge([&](Budget& /*unused*/) {
                          const ltl::Atom again = ltl::parse(atom.text).atoms.at(0);
                          require(again.kind == atom.kind && again.terms == atom.terms, "another atom: " + atom.text);
                        }) == Outcome::accepted;
      require(same, "the text of an atom cannot be read: " + atom.text);
    }
  });
}

Outcome viper(std::string_view input) {
  if (may_name_real_file(input)) return Outcome::skipped;
  return judge([&](Budget& budget) {
    const viper::Result result =
        viper::verify(Source("/nonexistent/input.vpr", std::string(input)), {.parse_only = true}, budget);
    if (!result.input_errors.empty()) throw InputError(result.input_errors.front());
  });
}

Outcome class_files(std::string_view input) {
  constexpr size_t kMostEntries = 8;
  return judge([&](Budget& budget) {
    const frontend::ClassFile file = frontend::read_class_file("input.class", input);
    const frontend::Classes classes{{file.name, file}};
    for (size_t i = 0; i < std::min(file.methods.size(), kMostEntries); ++i) {
      const program::Program program =
          frontend::lower_classes(classes, file.name, {.type = file.name, .method = file.methods[i].name}, budget);
      if (const auto flaw = program::find_flaw(program)) throw GiveUp(*flaw);
      require(!program::to_text(program).empty(), "the program has no text");
    }
  });
}

Outcome attestor(std::string_view input) {
  const size_t start = input.find_first_not_of(" \t\r\n");
  const char first = start == std::string_view::npos ? '-' : input[start];
  const bool is_settings = first == '-' || first == '#';
  const auto starts_path = [](char before, char c) { return c == '/' && (before <= ' ' || before == '"'); };
  if (is_settings && (may_name_real_file(input) || std::ranges::adjacent_find(input, starts_path) != input.end()))
    return Outcome::skipped;
  return judge([&](Budget& budget) {
    const Source source("input", std::string(input));
    Definitions definitions;
    if (is_settings) {
      frontend::read_attestor_task(source, "/nonexistent", budget);
    } else if (first == '[' || first == '{') {
      std::vector<frontend::HeapGraph> graphs = frontend::predefined_grammar("SLList");
      std::ranges::move(frontend::read_json_graphs(source, first == '{', budget), std::back_inserter(graphs));
      frontend::define_graphs(graphs, definitions, budget);
    } else {
      const bool is_input = input.find(" = ") != std::string_view::npos;
      frontend::define_graphs(frontend::read_symbolic_graphs(source, is_input, budget), definitions, budget);
    }
  });
}

}  // namespace cairn::fuzz
