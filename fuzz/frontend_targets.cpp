#include <algorithm>

#include "frontend/attestor.hpp"
#include "frontend/heap_graph.hpp"
#include "frontend/java/linker.hpp"
#include "frontend/task_definition.hpp"
#include "program/text.hpp"
#include "program/verifier.hpp"
#include "targets.hpp"

namespace cairn::fuzz {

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

Outcome tasks(std::string_view input) {
  // Names are looked up in /dev, where `null` exists, unless they lead out of it. YAML can escape a slash.
  if (input.find_first_of("/\\") != std::string_view::npos) return Outcome::skipped;
  return judge([&](Budget&) {
    const frontend::TaskDefinition task = frontend::read_task_definition(Source("/dev/task.yml", std::string(input)));
    require(!task.input_files.empty(), "a task has no program");
  });
}

}  // namespace cairn::fuzz
