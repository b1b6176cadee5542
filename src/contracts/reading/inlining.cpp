#include "contracts/reading/inlining.hpp"

#include "support/budget.hpp"

namespace cairn::contracts {

namespace {

constexpr size_t kMostClauses = 512;

bool remove_prefix(std::string_view& name, std::string_view prefix) {
  const bool has_it = name.starts_with(prefix);
  if (has_it) name.remove_prefix(prefix.size());
  return has_it;
}

/// Adds the call to the clause if it is one of <memory>, whose definitions only hint at what they mean for bytes.
bool add_bundled(const ProgramDefinitions& file, const Call& call, Clause& clause) {
  const std::string& given = file.document.definitions.predicates[call.predicate].name;
  const auto bundled = file.memory_predicates.find(given);
  if (given.starts_with("borrowed_")) throw GiveUp("it uses the predicate '" + given + "'");
  if (bundled == file.memory_predicates.end()) return false;
  std::string_view name = bundled->second;
  if (name == "other_blocks") return clause.has_other_blocks = true;
  BlockAtom block{.is_optional = remove_prefix(name, "optional_"),
                  .is_constant = remove_prefix(name, "const_"),
                  .is_item = name.starts_with("item")};
  if (name.ends_with("callback")) {
    block.role = Field::Role::callback;
  } else if (name == "buffer" || name == "terminated_buffer" || name == "item") {
    block.role = Field::Role::buffer;
  } else if (!name.starts_with("string")) {
    throw GiveUp("it uses the predicate '" + given + "'");
  }
  block.at = call.arguments[0];
  if (call.arguments.size() > 1) block.bytes = call.arguments[1];
  if (call.arguments.size() > 2) block.zero_at = call.arguments[2];
  clause.blocks.push_back(block);
  return true;
}

bool is_recursive(const Definitions& definitions, PredicateId predicate) {
  return std::ranges::any_of(definitions.predicates[predicate].rules, [&](const Formula& rule) {
    return std::ranges::count(definitions.reachable_from(rule), predicate) > 0;
  });
}

/// The calls before `next` stay.
void spell_out(const ProgramDefinitions& file, Clause clause, size_t next, std::vector<Clause>& clauses) {
  const Definitions& definitions = file.document.definitions;
  std::vector<Call>& calls = clause.formula.calls;
  while (next < calls.size()) {
    const Call call = calls[next];
    const bool is_bundled = add_bundled(file, call, clause);
    if (!is_bundled && is_recursive(definitions, call.predicate)) {
      ++next;
      continue;
    }
    calls.erase(calls.begin() + static_cast<ptrdiff_t>(next));
    if (is_bundled) continue;
    for (const Formula& rule : definitions.predicates[call.predicate].rules) {
      Clause longer = clause;
      longer.formula.instantiate(rule, call.arguments);
      spell_out(file, std::move(longer), next, clauses);
    }
    return;
  }
  for (const PointsTo& cell : clause.formula.cells) {
    if (file.memory_structs.contains(definitions.records[cell.record].name))
      throw GiveUp("it has an array that owns what it points to");
  }
  if (clauses.size() == kMostClauses) throw GiveUp("it has too many cases");
  clauses.push_back(std::move(clause));
}

}  // namespace

std::vector<Clause> clauses_of(const ProgramDefinitions& file, PredicateId predicate) {
  std::vector<Clause> clauses;
  for (const Formula& rule : file.document.definitions.predicates[predicate].rules) spell_out(file, {rule}, 0, clauses);
  return clauses;
}

}  // namespace cairn::contracts
