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
bool add_bundled(const Definitions& definitions, const Call& call, Clause& clause) {
  const std::string& whole = definitions.predicates[call.predicate].name;
  const PredicateId rest = definitions.find_predicate("other_blocks");
  if (!rest.valid() || !definitions.find_record("block").valid()) return false;
  if (call.predicate == rest) return clause.has_other_blocks = true;
  std::string_view name = whole;
  BlockAtom block{.is_optional = remove_prefix(name, "optional_"), .is_constant = remove_prefix(name, "const_")};
  if (name.starts_with("borrowed_") || name.starts_with("array_of_") || name.starts_with("buffer_with_array_of_") ||
      name == "bit_buffer" || name == "tail" || name == "terminated_tail")
    throw GiveUp("it uses the predicate '" + whole + "'");
  const size_t arguments = name == "string" || name == "callback"         ? 1
                           : name == "buffer" || name == "string_of_size" ? 2
                           : name == "terminated_buffer"                  ? 3
                                                                          : 0;
  // A user may define such a name too, and then it means what the definition says.
  const bool is_derived = block.is_optional && (arguments == 3 || name == "string_of_size");
  if (arguments == 0 || arguments != call.arguments.size() || is_derived) return false;
  block.role = name == "callback"           ? Field::Role::callback
               : name.starts_with("string") ? Field::Role::text
                                            : Field::Role::buffer;
  block.at = call.arguments[0];
  if (arguments > 1) block.bytes = call.arguments[1];
  if (arguments > 2) block.zero_at = call.arguments[2];
  clause.blocks.push_back(block);
  return true;
}

bool is_recursive(const Definitions& definitions, PredicateId predicate) {
  return std::ranges::any_of(definitions.predicates[predicate].rules, [&](const Formula& rule) {
    return std::ranges::count(definitions.reachable_from(rule), predicate) > 0;
  });
}

/// The calls before `next` stay.
void spell_out(const Definitions& definitions, Clause clause, size_t next, std::vector<Clause>& clauses) {
  std::vector<Call>& calls = clause.formula.calls;
  while (next < calls.size()) {
    const Call call = calls[next];
    const bool is_bundled = add_bundled(definitions, call, clause);
    if (!is_bundled && is_recursive(definitions, call.predicate)) {
      ++next;
      continue;
    }
    calls.erase(calls.begin() + static_cast<ptrdiff_t>(next));
    if (is_bundled) continue;
    for (const Formula& rule : definitions.predicates[call.predicate].rules) {
      Clause longer = clause;
      longer.formula.instantiate(rule, call.arguments);
      spell_out(definitions, std::move(longer), next, clauses);
    }
    return;
  }
  if (clauses.size() == kMostClauses) throw GiveUp("it has too many cases");
  clauses.push_back(std::move(clause));
}

}  // namespace

std::vector<Clause> clauses_of(const Definitions& definitions, PredicateId predicate) {
  std::vector<Clause> clauses;
  for (const Formula& rule : definitions.predicates[predicate].rules) spell_out(definitions, {rule}, 0, clauses);
  return clauses;
}

}  // namespace cairn::contracts
