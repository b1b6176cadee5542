// Reads the formulas of Cairn's own language (docs/sl-format.md), and infers the sorts of their variables.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "formats/linker.hpp"
#include "formats/sl/declaration.hpp"

namespace cairn {

/// Reads the rules of one predicate, or the sides of one query: formulas with the same free variables.
class SlFormulaReader {
 public:
  /// With `parameters`, every other variable must be declared. Without, a name that is not declared is free.
  SlFormulaReader(Lexer& lexer, Definitions& definitions, Linker& linker,
                  const std::optional<std::vector<Variable>>& parameters);

  /// Reads `formula || formula || ...`, and returns how many there are.
  size_t read_alternatives();
  /// All the formulas that were read, in order.
  std::vector<Formula> finish();

  // sl_tree.cpp: the formulas that are no symbolic heaps
  struct Branch {
    /// The operators come first, from the one that binds least.
    enum class Kind {
      alternatives,
      wand,
      disjunction,
      conjunction,
      separation,
      negation,
      quantifier,
      truth,
      empty,
      atom
    };
    Kind kind = Kind::atom;
    std::vector<Branch> operands;
    Vars variables;   ///< of a quantifier
    size_t atom = 0;  ///< its position among the formulas that were read
    std::string_view text;
  };
  /// Whether the text up to the next `;` must be read with read_tree().
  bool needs_tree(Lexer ahead) const;
  Branch read_tree();
  /// Gives the query its problem. Its left side becomes a formula with all the atoms, which shows what the query
  /// mentions. A heap consists of the first `declared_records`, and of the query's own tuples.
  void finish_tree(const Branch& left, const Branch* right, size_t declared_records, Query& query);

 private:
  class TreeBuilder;
  /// A variable, or else an integer term.
  struct Operand {
    std::string_view place;
    Var variable = kNone;
    LinearTerm term;
  };
  /// `==` or `!=` between variables, whose sorts may be known only later.
  struct Comparison {
    const Source* source;
    size_t formula;
    Operand left;
    Operand right;
    bool equal;
  };
  struct FieldRef {
    RecordId record;
    uint32_t field;
  };

  bool at_negation(const Lexer& lexer) const;
  static bool at_truth(const Lexer& lexer);
  bool at_group() const;
  Branch read_branch(Branch::Kind kind);
  Branch read_leaf();
  std::string_view text_from(std::string_view first) const;

  void read_alternative();
  void read_conjunction();
  void read_existential();
  void read_group();
  void read_atom();
  void read_call();
  void read_record_atom();
  void read_field_atom();
  void read_record_values(PointsTo& cell, std::string_view place);
  void read_comparison();
  bool name_address(const Operand& address, const Operand& name);
  FieldRef read_field(Var base, bool may_be_embedded);
  uint32_t read_field_of(RecordId record, bool may_be_embedded);

  Operand read_operand(bool ends_atom);
  Operand read_product(bool ends_atom);
  Operand read_factor();
  bool star_multiplies(std::string_view last_factor, bool in_product) const;
  Var read_value(Sort sort, bool ends_atom = false);

  Var add_variable(Variable variable, bool typed);
  Var lookup(std::string_view name);
  void require(const Operand& operand, Sort sort);
  LinearTerm as_term(const Operand& operand);
  Var as_variable(const Operand& operand);
  void settle_comparisons();
  [[noreturn]] void refuse_connective() const;
  void nest(std::string_view place);
  [[noreturn]] void fail(std::string_view place, std::string message) const;

  Lexer& lexer_;
  const Source* source_ = nullptr;  ///< of the formula at hand; the sides of a query may have one each
  Definitions& definitions_;
  Linker& linker_;
  bool closed_;
  Formula current_;  ///< the variables of all formulas, and the atoms of the one being read
  std::vector<bool> typed_{true};
  Vars free_;
  std::map<std::string, Var, std::less<>> free_names_;
  std::map<std::string, Var, std::less<>> bound_names_;
  std::vector<decltype(bound_names_)::iterator> declared_;  ///< the bound names, in order
  std::vector<Atoms> finished_;
  std::vector<Comparison> comparisons_;
  unsigned depth_ = 0;
  bool reads_tree_ = false;
};

}  // namespace cairn
