#include "contracts/reading/contract_file.hpp"
#include "targets.hpp"

namespace cairn::fuzz {

namespace {

/// It has `struct cell { struct cell* next; int value; }`, defines `f`, and declares `g`. Both take a pointer and an
/// `int`, and return a pointer.
program::Module small_module() {
  using program::Type;
  program::Module module{{.functions = {{.name = "f"}, {.name = "g"}}, .records = {{"cell", 16}}}};
  module.interface.types = {{},
                            {.kind = Type::Kind::integer, .size = 4, .integer = {32}},
                            {.kind = Type::Kind::pointer, .size = 8, .target = 3},
                            {.kind = Type::Kind::record,
                             .name = "cell",
                             .size = 16,
                             .record = 0,
                             .members = {{"next", 0, 2}, {"value", 8, 1}}}};
  program::Signature signature{0, {{"list", 0, 2}, {"number", 0, 1}}, 2, {{.bits = 64, .pointer = true}}};
  module.interface.signatures = {signature};
  signature.function = 1;
  module.interface.declared = {signature};
  return module;
}

}  // namespace

Outcome contract_files(std::string_view input) {
  if (may_name_real_file(input)) return Outcome::skipped;
  return judge([&](Budget& budget) {
    program::Module module = small_module();
    const auto given = contracts::read_contracts(Source("/nowhere/input.sl", std::string(input)), module, budget);
    for (const auto& [function, all] : given.by_function) {
      for (const contracts::Clause& clause : all[0].before)
        require(clause.formula.calls.empty(), "a call has no meaning");
    }
  });
}

}  // namespace cairn::fuzz
