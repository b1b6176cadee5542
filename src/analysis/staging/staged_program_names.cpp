// What the names of a formula mean in the staged program.
#include <algorithm>

#include "analysis/staging/staged_program.hpp"

namespace cairn::analysis {

using program::Op;
using AtomKind = ltl::Atom::Kind;

uint32_t StagedProgram::global_named(const std::string& name) const {
  uint32_t found = kNone;
  for (uint32_t number = 0; number < count(program.globals); ++number) {
    const program::Global& global = program.globals[number];
    if (global.name == name && !global.constant && !global.external && std::exchange(found, number) != kNone)
      throw InputError(kUsageError, "the program has several globals called '" + name + "'");
  }
  return found;
}

uint32_t StagedProgram::function_named(const std::string& name) const {
  if (program.functions[entry].name == name) return entry;
  const auto found = std::ranges::find(program.functions, name, &program::Function::name);
  if (found == program.functions.end())
    throw InputError(kUsageError, "the formula names the function '" + name + "', which is never called");
  if (staging.calls_are_steps) throw GiveUp("a call of '" + name + "' is one step, so a formula cannot look into it");
  return found - program.functions.begin();
}

std::optional<Origin> StagedProgram::variable_in(uint32_t function, const std::string& name) {
  program::Function& source = program.functions[function];
  Origin origin{.kind = Origin::Kind::variable, .function = function};
  for (uint32_t reg = 0; reg < count(source.registers); ++reg) {
    if (source.registers[reg].name == name) origin.registers.push_back(reg);
  }
  for (const program::Instruction& instruction : source.code) {
    if (instruction.op != Op::local || instruction.text != name ||
        std::ranges::count(origin.registers, instruction.result) > 0)
      continue;
    if (!origin.registers.empty())
      throw InputError(kUsageError, "'" + source.name + "' has several variables called '" + name + "'");
    origin.registers = {instruction.result};
    origin.in_memory = true;
  }
  for (const uint32_t reg : origin.registers) source.registers[reg].watched = true;
  return origin.registers.empty() ? std::nullopt : std::optional(origin);
}

Origin StagedProgram::find_variable(const ltl::Term& term) {
  const std::string& name = term.name;
  if (name == "@node") return marked;
  if (name == "@old") return {Origin::Kind::old};
  if (name.find_first_of("-0123456789") == 0) return {.number = std::stoll(name)};
  if (term.function.empty() &&
      (name == "null" || name == "NULL" || name == "nil" || name == "true" || name == "false")) {
    if (variable_in(entry, name) || std::ranges::count(program.globals, name, &program::Global::name) > 0)
      throw InputError(kUsageError, "'" + name + "' is a constant, and a variable of the program; write '" +
                                        program.functions[entry].name + "::" + name + "' for the variable");
    return {.number = name == "true" ? 1 : 0};
  }
  if (std::ranges::count(std::span(program.functions).first(entry), term.function, &program::Function::name) > 1)
    throw InputError(kUsageError, "the program has several functions called '" + term.function + "'");
  const uint32_t home = term.function.empty() ? entry : function_named(term.function);
  for (const uint32_t function : {home, observer}) {
    if (function == observer && home != entry) break;
    std::optional<Origin> origin = variable_in(function, name);
    if (origin && function == entry && !term.function.empty() && !staging.calls_are_steps)
      origin->twin = variable_in(staging.function, name).value_or(Origin()).function;
    if (origin) return std::move(*origin);
  }
  if (global_named(name) != kNone)
    return {.kind = Origin::Kind::global, .in_memory = true, .global = global_named(name)};
  if (staging.calls_are_steps) {
    unknown_names.push_back(name);
    return {Origin::Kind::variable};
  }
  std::vector<std::string> names;
  for (const program::Register& reg : program.functions[home].registers) names.push_back(reg.name);
  throw InputError(kUsageError,
                   "'" + program.functions[home].name + "' has no variable '" + name + "'" + suggestion(name, names));
}

// The fields of the root that the predicate leaves to its caller, such as the pointer to a parent, are nil.
ShapeQuestion StagedProgram::whole_tree(PredicateId predicate) const {
  const Definitions& definitions = staging.input.definitions;
  const std::vector<bool> owned = owned_parameters(definitions, predicate);
  const auto root = static_cast<Var>(std::ranges::find(owned, true) - owned.begin() + 1);
  const std::vector<Formula>& rules = definitions.predicates[predicate].rules;
  const auto leaf =
      std::ranges::find_if(rules, [](const Formula& rule) { return rule.calls.empty() && !rule.cells.empty(); });
  if (std::ranges::count(owned, true) != 1 || leaf == rules.end())
    throw InputError(kUsageError, "'" + definitions.predicates[predicate].name + "' is no tree with one root");
  const RecordId record = leaf->cells[0].record;
  Formula tree = definitions.call_of(predicate);
  for (Var& argument : tree.calls[0].arguments)
    argument = argument != root && tree.is_pointer(argument) ? kNil : argument;
  const std::vector<Variable>& fields = definitions.records[record].fields;
  for (uint32_t field = 0; field < count(fields); ++field) {
    const auto has_it = [&](const PointsTo& cell) {
      return cell.source == root && (cell.whole() || cell.only_field == field);
    };
    if (std::ranges::any_of(leaf->cells, has_it)) continue;
    const Var value = fields[field].sort == Sort::pointer ? kNil : tree.add_variable({"", Sort::integer});
    tree.cells.push_back({root, record, {value}, field});
  }
  tree.set_free({});
  return {.sufficient = tree,
          .constrained = constrained_fields(definitions, tree),
          .record = layouts[record.index].record,
          .trees = as_balanced_trees(definitions, predicate, root, layouts)};
}

ShapeQuestion StagedProgram::shape_of(const ltl::Atom& atom) const {
  const Definitions& definitions = staging.input.definitions;
  const PredicateId predicate = definitions.find_predicate(atom.name);
  if (!predicate.valid())
    throw InputError(kUsageError, "no definitions have the predicate '" + atom.name + "'" +
                                      suggestion(atom.name, definitions.predicate_names()));
  if (staging.input.weakened)
    throw GiveUp("the atom '" + atom.text +
                 "' needs the indices of the grammar, which are supported only if they count one symbol");
  if (atom.kind == AtomKind::whole_tree) return whole_tree(predicate);
  Formula call = definitions.call_of(predicate);
  if (atom.kind != AtomKind::heap_somehow) {
    if (call.free_count != atom.terms.size())
      throw InputError(kUsageError, "'" + atom.name + "' takes " + counted(call.free_count, "argument"));
    return {.sufficient = call, .constrained = constrained_fields(definitions, call)};
  }
  // An argument that is only pointed to could lie anywhere in this logic, and must lie outside in a graph grammar.
  call.free_count = 0;
  ShapeQuestion question{call, call, constrained_fields(definitions, call)};
  const std::vector<bool> owned = owned_parameters(definitions, predicate);
  for (size_t i = 0; i < owned.size(); ++i) {
    if (!owned[i] && call.is_pointer(i + 1)) question.sufficient.calls[0].arguments[i] = kNil;
  }
  question.sufficient.set_free({});
  return question;
}

void StagedProgram::resolve(const ltl::Atom& atom) {
  shapes.push_back(atom.is_shape() ? shape_of(atom) : ShapeQuestion());
  std::vector<std::string> fields = atom.fields;
  for (const ltl::Term& term : atom.terms) {
    if (!origins_.contains({term.function, term.name})) origins_[{term.function, term.name}] = find_variable(term);
    fields.insert(fields.end(), term.fields.begin(), term.fields.end());
    for (const std::string& field : term.fields) {
      for (const program::Record* record : records_in_use()) {
        if (is_ambiguous(*record, field))
          throw InputError(kUsageError, "'" + record->name + "' has several fields called '" + field + "'");
      }
    }
  }
  for (const std::string& field : fields) {
    if (std::ranges::none_of(program.records,
                             [&](const program::Record& record) { return field_named(record, 0, field) != nullptr; }))
      throw InputError(kUsageError, "no struct or class of the program has a field '" + field + "'");
  }
  const bool follows_pointers = atom.kind == AtomKind::reaches || atom.kind == AtomKind::leads_to ||
                                atom.kind == AtomKind::acyclic || atom.kind == AtomKind::garbage_free;
  const auto note_unfollowed = [&](const std::string& what) {
    if (follows_pointers && std::ranges::count(unfollowed, what) == 0) unfollowed.push_back(what);
  };
  for (const program::Record::Field& field : open_pointers(program, staging.input)) {
    if (is_among(field, atom.fields)) note_unfollowed("the field '" + field.name + "'");
  }
  for (const std::string& name : open_parameters()) note_unfollowed("the parameter '" + name + "'");
  if (atom.kind == AtomKind::in) function_named(atom.name);
  bool labelled = atom.kind != AtomKind::at;
  for (const program::Function& function : program.functions) {
    const auto is_label = [&](const program::Instruction& instruction) {
      return instruction.op == Op::observe && instruction.text == atom.name;
    };
    if (atom.kind != AtomKind::at || std::ranges::none_of(function.code, is_label)) continue;
    function_named(function.name);
    labelled = true;
  }
  if (!labelled) throw InputError(kUsageError, "the program has no label '" + atom.name + "'");
}

}  // namespace cairn::analysis
