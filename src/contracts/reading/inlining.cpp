#include "contracts/reading/inlining.hpp"

#include <algorithm>
#include <optional>

#include "formats/memory_predicates.hpp"

namespace cairn::contracts {

namespace {

constexpr size_t kMostClauses = 512;
/// In one case. A few lines can double their number again and again.
constexpr size_t kMostInlinedCalls = 500;

/// The role of the block at the predicate's first argument, if proofs can hand such a block over.
std::optional<Field::Role> role_for(PredicateMeaning::Kind kind) {
  using enum PredicateMeaning::Kind;
  switch (kind) {
    case string:
    case string_of_size: return Field::Role::text;
    case buffer:
    case terminated_buffer:
    case item: return Field::Role::buffer;
    case callback:
    case own_function:
    case own_function_or_callback:
    case item_callback:
    case item_destructor: return Field::Role::callback;
    default: return std::nullopt;
  }
}

/// Adds the call to the clause if it is one of <memory>, whose definitions only hint at what they mean for bytes.
bool add_bundled(const ProgramDefinitions& file, const Call& call, Clause& clause) {
  using Kind = PredicateMeaning::Kind;
  const std::string& name = file.document.definitions.predicates[call.predicate].name;
  const PredicateMeaning meaning = meaning_of_predicate(file, name);
  if (meaning.kind == Kind::rules && !meaning.is_borrowed) return false;
  if (meaning.kind == Kind::other_blocks) return clause.has_other_blocks = true;
  const std::optional<Field::Role> role = role_for(meaning.kind);
  if (!role || meaning.is_borrowed) throw GiveUp("it uses the predicate '" + name + "'");
  BlockAtom block{.role = *role,
                  .is_optional = meaning.is_optional,
                  .is_constant = meaning.is_shared,
                  .is_item = meaning.kind == Kind::item || meaning.kind == Kind::item_callback,
                  .is_destructor = meaning.kind == Kind::item_destructor};
  if (meaning.kind == Kind::own_function) block.provider = Provider::module;
  if (meaning.kind == Kind::own_function_or_callback) block.provider = Provider::either;
  block.at = call.arguments[0];
  if (call.arguments.size() > 1) block.bytes = call.arguments[1];
  if (call.arguments.size() > 2) block.zero_at = call.arguments[2];
  clause.blocks.push_back(block);
  return true;
}

bool is_recursive(const Definitions& definitions, PredicateId predicate, Budget& budget) {
  return std::ranges::any_of(definitions.predicates[predicate].rules, [&](const Formula& rule) {
    const std::vector<PredicateId> reached = definitions.reachable_from(rule);
    budget.tick(1 + reached.size());
    return std::ranges::count(reached, predicate) > 0;
  });
}

/// The calls before `next` stay, and `inlined` others have been replaced by their rules.
void spell_out(const ProgramDefinitions& file, Clause clause, size_t next, size_t inlined, std::vector<Clause>& clauses,
               Budget& budget) {
  if (inlined > kMostInlinedCalls) throw GiveUp("it has too many calls of predicates");
  const Definitions& definitions = file.document.definitions;
  std::vector<Call>& calls = clause.formula.calls;
  while (next < calls.size()) {
    const Call call = calls[next];
    const bool is_bundled = add_bundled(file, call, clause);
    if (!is_bundled && is_recursive(definitions, call.predicate, budget)) {
      ++next;
      continue;
    }
    calls.erase(calls.begin() + static_cast<ptrdiff_t>(next));
    if (is_bundled) continue;
    for (const Formula& rule : definitions.predicates[call.predicate].rules) {
      budget.tick(1 + clause.formula.variables.size() + calls.size());
      Clause longer = clause;
      longer.formula.instantiate(rule, call.arguments);
      spell_out(file, std::move(longer), next, inlined + 1, clauses, budget);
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

std::vector<Clause> clauses_of(const ProgramDefinitions& file, PredicateId predicate, Budget& budget) {
  std::vector<Clause> clauses;
  for (const Formula& rule : file.document.definitions.predicates[predicate].rules)
    spell_out(file, {rule}, 0, 0, clauses, budget);
  return clauses;
}

}  // namespace cairn::contracts
