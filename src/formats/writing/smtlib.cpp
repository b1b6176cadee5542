// Cairn has one kind of location, whatever it points to. So the script has one sort of locations, and one datatype
// with a constructor for each record.
#include <fmt/core.h>

#include "formats/smtlib/sexpr.hpp"
#include "formats/writers.hpp"
#include "logic/names.hpp"
#include "logic/notation.hpp"

namespace cairn {

namespace {

using Names = std::vector<std::string>;

Names smtlib_words() {
  return {"and",  "or",    "not",      "xor",  "ite",    "let",  "as",  "par",  "match", "exists", "forall",
          "true", "false", "distinct", "div",  "mod",    "abs",  "nil", "emp",  "pto",   "sep",    "wand",
          "Int",  "Bool",  "Loc",      "Cell", "assert", "push", "pop", "exit", "reset", "echo"};
}

/// `(head a b)`, or just the operand if there is one.
std::string compound(std::string_view head, const Names& operands, std::string_view separator = " ") {
  if (operands.size() == 1) return operands[0];
  return fmt::format("({}{}{})", head, separator, join(operands, separator));
}

std::string_view sort_of(const Variable& variable) { return variable.sort == Sort::integer ? "Int" : "Loc"; }

class SmtlibWriter {
 public:
  explicit SmtlibWriter(const Document& document)
      : document_(prepared_for_writing(document, smtlib_words())), definitions_(document_.definitions) {
    for (const Predicate& predicate : definitions_.predicates) globals_.take(predicate.name);
  }

  std::string text() {
    std::string script = declarations();
    script += predicates();
    for (const Query& query : document_.queries) {
      script += document_.queries.size() == 1 ? commands(query) : fmt::format("\n(push 1){}(pop 1)\n", commands(query));
    }
    return fmt::format("(set-logic {}SHID{})\n\n{}", quantified_ ? "" : "QF_", integers_ ? "LIA" : "", script);
  }

 private:
  std::string declarations() {
    const bool single = definitions_.records.size() == 1 && !definitions_.records.begin()->is_tuple();
    if (single) cell_sort_ = definitions_.records.begin()->name;
    Names constructors;
    for (const Record& record : definitions_.records) {
      const std::string name = record.is_tuple() ? fmt::format("tuple{}", record.fields.size()) : record.name;
      std::string constructor = constructors_.emplace_back(globals_.take(single ? "c_" + name : name));
      for (const Variable& field : record.fields) {
        constructor += fmt::format(" ({} {})", globals_.take(field.name), sort_of(field));
        integers_ |= field.sort == Sort::integer;
      }
      constructors.push_back("(" + constructor + ")");
    }
    if (constructors.empty()) constructors.push_back("(" + globals_.take("unused") + ")");
    return fmt::format("(declare-sort Loc 0)\n(declare-datatypes (({0} 0)) (({1})))\n(declare-heap (Loc {0}))\n",
                       cell_sort_, join(constructors, " "));
  }

  Names names_of(const Formula& formula) const {
    Names names = NamePool::inside(globals_).take_all(formula);
    names[kNil] = "(as nil Loc)";
    return names;
  }

  std::string binders(const Formula& formula, const Names& names, Var first, size_t end) {
    Names declared;
    for (Var variable = first; variable < end; ++variable) {
      declared.push_back(fmt::format("({} {})", names[variable], sort_of(formula.variables[variable])));
      integers_ |= !formula.is_pointer(variable);
    }
    return "(" + join(declared, " ") + ")";
  }

  std::string predicates() {
    Names heads;
    Names bodies;
    for (const PredicateId id : writing_order(document_)) {
      const Predicate& predicate = definitions_.predicates[id];
      const Formula& first = predicate.rules.front();
      heads.push_back(
          fmt::format("({} {} Bool)", predicate.name, binders(first, names_of(first), 1, first.free_count + 1)));
      Names rules;
      for (const Formula& rule : predicate.rules)
        rules.push_back(term(rule, fmt::format("'{}'", predicate.name), true));
      bodies.push_back(compound("or", rules, "\n     "));
    }
    if (heads.empty()) return "";
    return fmt::format("\n(define-funs-rec\n  ({})\n  ({}))\n", join(heads, "\n   "), join(bodies, "\n   "));
  }

  std::string commands(const Query& query) {
    if (query.kind == Query::Kind::frame || query.kind == Query::Kind::abduction)
      throw InputError(kUsageError, "cannot convert to smt2: that format cannot ask for a frame");
    const Names names = names_of(query.left);
    std::string script = "\n";
    for (Var variable = 1; variable <= query.left.free_count; ++variable) {
      script += fmt::format("(declare-const {} {})\n", names[variable], sort_of(query.left.variables[variable]));
      integers_ |= !query.left.is_pointer(variable);
    }
    script += fmt::format("(assert {})\n", term(query.left, "a query"));
    if (query.kind == Query::Kind::entailment)
      script += fmt::format("(assert (not {}))\n", term(query.right, "a query"));
    for (const Formula* side : {&query.left, &query.right})
      quantified_ |= side->variables.size() > side->free_count + 1;
    return script + "(check-sat)\n";
  }

  std::string comparison(const Constraint& constraint, const Names& names) {
    integers_ = true;
    Names summands;
    for (const auto& [variable, coefficient] : constraint.term.monomials) {
      summands.push_back(coefficient == 1 ? names[variable]
                                          : fmt::format("(* {} {})", smt_number(coefficient), names[variable]));
    }
    if (summands.empty()) summands.emplace_back("0");
    const char* equality = constraint.relation == Relation::equal ? "=" : "distinct";
    return fmt::format("({} {} {})", constraint.relation == Relation::at_most ? "<=" : equality,
                       compound("+", summands), smt_number(-constraint.term.constant));
  }

  std::string term(const Formula& formula, const std::string& place, bool is_rule = false) {
    Features features;
    features.add(formula);
    if (features.single_fields || features.field_addresses) {
      throw InputError(kUsageError,
                       fmt::format("cannot convert to smt2: {} {}, and that format has only whole records", place,
                                   features.single_fields ? "owns single fields" : "takes the address of a field"));
    }
    const Names names = names_of(formula);
    const auto call = [&](std::string text, const Vars& arguments) {
      for (const Var argument : arguments) text += " " + names[argument];
      return arguments.empty() ? text : "(" + text + ")";
    };
    Names spatial;
    for (const PointsTo& cell : formula.cells) {
      spatial.push_back(
          fmt::format("(pto {} {})", names[cell.source], call(constructors_[cell.record.index], cell.values)));
    }
    for (const Call& atom : formula.calls)
      spatial.push_back(call(definitions_.predicates[atom.predicate].name, atom.arguments));
    Names conjuncts;
    for (const auto& [left, right] : formula.equal) conjuncts.push_back(call("=", {left, right}));
    for (const auto& [left, right] : formula.distinct) conjuncts.push_back(call("distinct", {left, right}));
    for (const Constraint& constraint : formula.arithmetic) conjuncts.push_back(comparison(constraint, names));
    // A recursive function that never mentions the heap would not be read as an inductive predicate.
    if (spatial.empty() || (is_rule && formula.cells.empty() && spatial.size() == 1))
      spatial.push_back(fmt::format("(_ emp Loc {})", cell_sort_));
    conjuncts.push_back(compound("sep", spatial));
    if (names.size() == formula.free_count + 1) return compound("and", conjuncts);
    return fmt::format("(exists {} {})", binders(formula, names, formula.free_count + 1, names.size()),
                       compound("and", conjuncts));
  }

  const Document document_;
  const Definitions& definitions_;
  NamePool globals_{smtlib_words()};
  std::string cell_sort_ = "Cell";
  Names constructors_;
  bool integers_ = false;
  bool quantified_ = false;
};

}  // namespace

std::string write_smtlib(const Document& document) { return SmtlibWriter(document).text(); }

}  // namespace cairn
