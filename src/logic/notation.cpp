#include "logic/notation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "logic/names.hpp"

namespace cairn {

std::vector<std::string> reserved_words() {
  return {"nil", "NULL", "null", "emp", "exists", "int", "struct", "false", "void", "const"};
}

std::string declaration(const Definitions& definitions, const Variable& variable, std::string_view name) {
  if (variable.sort == Sort::integer) return fmt::format("int {}", name);
  if (!variable.target.valid()) return std::string(name);
  return fmt::format("{} *{}", definitions.records[variable.target].name, name);
}

std::string to_text(const Definitions& definitions, RuleRef rule) {
  if (!rule.predicate.valid()) return "the formula";
  return fmt::format("rule {} of {}", rule.index + 1, definitions.predicates[rule.predicate].name);
}

Notation::Notation(const Definitions& definitions, const Formula& formula, bool is_rule)
    : definitions_(definitions),
      formula_(formula),
      texts_(NamePool(reserved_words()).take_all(formula)),
      replaced_(formula.variables.size()),
      sort_evident_(formula.variables.size(), is_rule),
      absorbed_constraints_(formula.arithmetic.size()),
      absorbed_addresses_(formula.addresses.size()) {
  restore_terms();
}

void Notation::restore_terms() {
  const std::vector<uint32_t> uses = formula_.use_counts();
  // A term may stand where a nameless variable is an argument or a field's value, if that is its only use.
  std::vector<bool> replaceable(formula_.variables.size());
  const auto offer = [&](Var variable) {
    sort_evident_[variable] = true;
    replaceable[variable] = formula_.is_existential(variable) && formula_.variables[variable].name.empty();
  };
  for (const PointsTo& cell : formula_.cells) std::ranges::for_each(cell.values, offer);
  for (const Call& call : formula_.calls) std::ranges::for_each(call.arguments, offer);
  const auto replace = [&](Var variable, std::string text) {
    texts_[variable] = std::move(text);
    replaced_[variable] = true;
  };
  const auto defined_once = [&](Var variable) { return replaceable[variable] && uses[variable] == 2; };

  for (Var variable = 1; variable < uses.size(); ++variable) {
    if (replaceable[variable] && uses[variable] == 1) replace(variable, "_");
  }
  for (size_t i = 0; i < formula_.addresses.size(); ++i) {
    const FieldAddress& address = formula_.addresses[i];
    absorbed_addresses_[i] = defined_once(address.address);
    if (absorbed_addresses_[i]) replace(address.address, "&" + field_of(address.base, address.record, address.field));
  }
  for (size_t i = 0; i < formula_.arithmetic.size(); ++i) {
    const auto& [term, relation] = formula_.arithmetic[i];
    const auto* solved = std::ranges::find_if(term.monomials, [&](const Monomial& monomial) {
      return defined_once(monomial.variable) && std::abs(monomial.coefficient) == 1;
    });
    absorbed_constraints_[i] = relation == Relation::equal && solved != term.monomials.end();
    if (absorbed_constraints_[i])
      replace(solved->variable, text(term.scaled(-solved->coefficient).add(solved->variable, 1)));
  }
}

std::string Notation::field_of(Var base, RecordId record, uint32_t field) const {
  const std::string& field_name = definitions_.records[record].fields[field].name;
  const auto owners = std::ranges::count_if(definitions_.records, [&](const Record& other) {
    return std::ranges::find(other.fields, field_name, &Variable::name) != other.fields.end();
  });
  const RecordId declared = formula_.variables[base].target;
  const bool evident = declared == record || (!declared.valid() && owners == 1);
  if (evident) return fmt::format("{}->{}", name(base), field_name);
  return fmt::format("{}->{}::{}", name(base), definitions_.records[record].name, field_name);
}

std::string Notation::declaration(Var variable) const {
  return cairn::declaration(definitions_, formula_.variables[variable], name(variable));
}

std::string Notation::text(const PointsTo& cell) const {
  if (!cell.whole())
    return fmt::format("{} |-> {}", field_of(cell.source, cell.record, cell.only_field), name(cell.values[0]));
  const Record& record = definitions_.records[cell.record];
  std::vector<std::string> values;
  for (size_t field = 0; field < cell.values.size(); ++field) {
    const std::string& value = name(cell.values[field]);
    if (record.is_tuple()) {
      values.push_back(value);
    } else if (value != "_") {
      values.push_back(fmt::format(".{} = {}", record.fields[field].name, value));
    }
  }
  if (record.is_tuple()) return fmt::format("{} |-> ({})", name(cell.source), join(values, ", "));
  return fmt::format("{} |-> {}{{{}}}", name(cell.source), record.name, join(values, ", "));
}

std::string Notation::text(const FieldAddress& address) const {
  return fmt::format("{} == &{}", name(address.address), field_of(address.base, address.record, address.field));
}

std::string Notation::text(const Call& call) const {
  std::vector<std::string> arguments;
  for (const Var argument : call.arguments) arguments.push_back(name(argument));
  return fmt::format("{}({})", definitions_.predicates[call.predicate].name, join(arguments, ", "));
}

std::string Notation::text(const LinearTerm& term) const {
  std::string result;
  const auto append = [&](int64_t sign, const std::string& magnitude) {
    if (result.empty()) {
      result = sign < 0 ? "-" + magnitude : magnitude;
    } else {
      result += (sign < 0 ? " - " : " + ") + magnitude;
    }
  };
  for (const bool positive : {true, false}) {
    for (const auto& [variable, coefficient] : term.monomials) {
      if ((coefficient > 0) != positive) continue;
      const int64_t factor = std::abs(coefficient);
      append(coefficient, factor == 1 ? name(variable) : fmt::format("({} * {})", factor, name(variable)));
    }
  }
  if (term.constant != 0 || result.empty()) append(term.constant, std::to_string(std::abs(term.constant)));
  return result;
}

std::string Notation::text(const Constraint& constraint) const {
  LinearTerm left;
  LinearTerm right = LinearTerm::number(-constraint.term.constant);
  for (const auto& [variable, coefficient] : constraint.term.monomials) {
    (coefficient > 0 ? left : right).add(variable, std::abs(coefficient));
  }
  const bool ordered = constraint.relation == Relation::at_most;
  const char* equality = constraint.relation == Relation::equal ? "==" : "!=";
  if (left.is_constant() && !right.is_constant()) {
    std::swap(left.constant, right.constant);
    return fmt::format("{} {} {}", text(right), ordered ? ">=" : equality, -left.constant);
  }
  if (ordered && right.constant == -1 && !right.is_constant()) {
    right.constant = 0;
    return fmt::format("{} < {}", text(left), text(right));
  }
  // The reader would take two variables that it knows nothing else about for pointers.
  const auto evident = [&](const LinearTerm& side) {
    return !side.is_variable() || sort_evident_[side.monomials[0].variable] ||
           formula_.is_existential(side.monomials[0].variable);
  };
  const char* hint = ordered || evident(left) || evident(right) ? "" : " + 0";
  return fmt::format("{} {} {}{}", text(left), ordered ? "<=" : equality, text(right), hint);
}

std::string Notation::text() const {
  std::vector<std::string> atoms;
  atoms.reserve(formula_.equal.size() + formula_.distinct.size() + formula_.cells.size() + formula_.calls.size());
  for (const auto& [left, right] : formula_.equal) atoms.push_back(fmt::format("{} == {}", name(left), name(right)));
  for (const auto& [left, right] : formula_.distinct) atoms.push_back(fmt::format("{} != {}", name(left), name(right)));
  for (size_t i = 0; i < formula_.addresses.size(); ++i) {
    if (!absorbed_addresses_[i]) atoms.push_back(text(formula_.addresses[i]));
  }
  for (const PointsTo& cell : formula_.cells) atoms.push_back(text(cell));
  for (const Call& call : formula_.calls) atoms.push_back(text(call));
  std::string body = join(atoms, " * ");
  // After arithmetic, `*` would look like a product.
  for (size_t i = 0; i < formula_.arithmetic.size(); ++i) {
    if (!absorbed_constraints_[i]) body += (body.empty() ? "" : " && ") + text(formula_.arithmetic[i]);
  }
  if (body.empty()) body = "emp";

  std::vector<std::string> quantified;
  for (Var variable = formula_.free_count + 1; variable < formula_.variables.size(); ++variable) {
    if (!replaced_[variable]) quantified.push_back(declaration(variable));
  }
  return quantified.empty() ? body : fmt::format("exists {}: {}", join(quantified, ", "), body);
}

}  // namespace cairn
