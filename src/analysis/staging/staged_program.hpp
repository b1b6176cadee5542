// A program made ready for a temporal formula: its input is built, one cell of it is marked, and the entry function is
// called by an *observer*, whose registers hold the marked cell, its original successors, and the result.
#pragma once

#include <algorithm>
#include <map>
#include <optional>

#include "analysis/shapes/gauges/balanced_trees.hpp"
#include "analysis/shapes/given_shapes.hpp"
#include "analysis/staging/input_builder.hpp"
#include "ltl/formula.hpp"
#include "program/flow.hpp"

namespace cairn::analysis {

struct Staging {
  /// With no cases the program runs from its start, and the first call of `function` is observed.
  Precondition input;
  uint32_t function = kNone;
  /// Attestor's rules: a call is one step, and a variable that is not named dies after its last use.
  bool calls_are_steps = false;
  bool keeps_garbage = false;
  DomainChoice domains = DomainChoice::both;
};

/// Where the value of a term starts from.
struct Origin {
  enum class Kind : uint8_t { number, variable, global, old };

  Kind kind = Kind::number;
  int64_t number = 0;
  uint32_t function = kNone;
  std::vector<uint32_t> registers;  ///< of that name; those that are in scope have a value
  bool in_memory = false;           ///< The register or global is the variable's address.
  uint32_t global = kNone;
  uint32_t twin = kNone;  ///< For `f::x` with the entry function as f, that has two copies.
  size_t slot = 0;        ///< in `StagedProgram::slots`

  bool is_of(uint32_t candidate) const { return candidate == function || candidate == twin; }
  /// The innermost call that has the variable, or null.
  template <class Frames>
  const typename Frames::value_type* frame_among(const Frames& frames) const {
    const auto found =
        std::find_if(frames.rbegin(), frames.rend(), [&](const auto& frame) { return is_of(frame.place.function); });
    return found != frames.rend() ? &*found : nullptr;
  }
};

/// For a shape atom: formulas whose free variables are its terms.
struct ShapeQuestion {
  Formula sufficient;
  std::optional<Formula> necessary;                     ///< if it is weaker
  std::set<std::pair<uint32_t, uint32_t>> constrained;  ///< as constrained_fields() gives them
  uint32_t record = kNone;                              ///< of the program, if only its cells count
  std::optional<BalancedTrees> trees;                   ///< if the formula says that they are one of these
};

class StagedProgram {
 public:
  /// With no formula, only the input is built. Throws InputError for names that the program lacks.
  StagedProgram(program::Program source, Staging chosen, const ltl::Formula* watched, Budget& budget);

  /// Whether the formula sees the moments at this place, once it has begun to look.
  bool is_visible(program::Place place) const {
    return !staging.calls_are_steps || place.function == entry || place.function == observer;
  }

  /// For an atom `at` or `in`.
  template <class Frames>
  bool is_at(const ltl::Atom& atom, const Frames& frames) const {
    if (atom.kind == ltl::Atom::Kind::at) return instruction_at(program, frames.back().place).text == atom.name;
    return std::ranges::any_of(
        frames, [&](const auto& frame) { return program.functions[frame.place.function].name == atom.name; });
  }

  /// For the record of a local or global block.
  bool is_pointer_variable(uint32_t record) const {
    return record != kNone && is_scalar(program.records[record]) && program.records[record].fields[0].pointer;
  }

  /// The same program with nothing marked or watched, for questions that do not concern the formula.
  program::Program unwatched() const;

  bool remembers_successors() const { return !originals.empty() || origins_.contains({"", "@old"}); }
  /// Of `@old.field`.
  const Origin& original(const std::string& field) const { return origins_.at({"@old", field}); }
  const Origin& origin_of(const ltl::Term& term) const { return origins_.at({term.function, term.name}); }

  program::Program program;
  Staging staging;
  std::vector<Layout> layouts;
  std::unique_ptr<GivenShapes> given_shapes;
  uint32_t entry = kNone;  ///< a copy of the function that nothing else calls
  uint32_t observer = kNone;
  Origin marked;
  std::vector<Origin> originals;  ///< of the marked cell, one for each pointer field
  /// For each function, the registers that are pointer variables, if an atom speaks of all variables.
  std::vector<std::vector<uint32_t>> variables;
  std::vector<std::string> unfollowed;     ///< fields and parameters that atoms would follow, were they not left open
  std::vector<Origin> slots;               ///< all variables that the formula reads
  std::vector<std::string> unknown_names;  ///< which Attestor takes for variables that never have a value
  std::vector<ShapeQuestion> shapes;       ///< by atom
  std::vector<std::string> parameters;     ///< of the observer: the function's, and then the input's other variables

 private:
  std::vector<const program::Record*> records_in_use() const;
  void name_parameters();
  /// The function's pointers that a case of the precondition does not name.
  std::vector<std::string> open_parameters() const;
  uint32_t global_named(const std::string& name) const;
  void build_start(Budget& budget);
  void set_global(program::Writer& out, const Variable& variable, program::Operand value,
                  const std::vector<program::Operand>& held) const;
  void write_observer(const ltl::Formula& formula);
  void mark(program::Writer& out, const std::vector<program::Operand>& sources, bool with_originals);
  void keep_original(program::Writer& out, const std::string& field);
  void require_direct_first_call(const program::Flow& flow) const;
  void watch_all_variables();
  void resolve(const ltl::Atom& atom);

  Origin find_variable(const ltl::Term& term);
  std::optional<Origin> variable_in(uint32_t function, const std::string& name);
  uint32_t function_named(const std::string& name) const;
  void number_slots();
  ShapeQuestion shape_of(const ltl::Atom& atom) const;
  ShapeQuestion whole_tree(PredicateId predicate) const;

  std::map<std::pair<std::string, std::string>, Origin> origins_;
};

}  // namespace cairn::analysis
