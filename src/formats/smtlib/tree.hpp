// From SMT-LIB terms to trees of formulas.
//
// A value of a datatype becomes a list of terms: a truth value for each constructor but the last, which says whether
// that one made it, and then the fields of all constructors. Those of the others are 0, so equal values have equal
// lists.
#pragma once

#include "formats/smtlib/terms.hpp"
#include "tree/problem.hpp"

namespace cairn::smtlib {

/// Its functions give up (GiveUp) on what trees cannot say, such as a recursive datatype. The scope must outlive it.
class TreeReader {
 public:
  /// One way in which the cells of a sort can be made, which is a record of the problem.
  struct Variant {
    std::vector<std::pair<uint32_t, bool>> tags;  ///< positions in the list, with their values
    Vars fields;                                  ///< the positions of the others that matter
    std::vector<std::string> field_names;
    std::string name;
    std::string location_sort;
  };

  /// The problem's formula is that all the assertions hold.
  TreeReader(const Scope& scope, const std::vector<TermPtr>& assertions, Budget& budget);

  TreeReader(const TreeReader&) = delete;

  tree::Problem& problem() { return problem_; }
  tree::TermList read(const TermPtr& term, Budget& budget);
  /// Gives the problem its spaces and records, as the first spatial term does.
  void declare_heap();
  /// The types in the list for a value of the sort.
  const std::vector<tree::Type>& layout_of(const std::string& sort);
  const Variant& variant(RecordId record) const { return variants_[record]; }
  /// The problem's functions for the parts of the result of a declared function, if it was applied.
  std::optional<int64_t> first_function_of(const Function& function) const;

 private:
  using Frame = absl::flat_hash_map<const Term*, tree::TermList>;
  struct Pending {
    const Function* function;
    size_t first;
  };

  tree::TermList translate(const Term& term, Frame& frame);
  tree::TermList compute(const Term& term, Frame& frame);
  tree::TermList apply(const Function& function, const std::vector<tree::TermList>& arguments);
  tree::TermList apply_unknown(const void* key, const std::string& name, const std::string& sort,
                               const tree::TermList& arguments);
  tree::Term quantify(const Term& term, Frame& frame);
  tree::Term collection(const Term& term, const tree::TermList& operands);
  tree::Term points_to(const Term& term, tree::Term source, const tree::TermList& content);
  tree::Term atom(tree::Term made);
  tree::TermList new_variables(const std::string& name, const std::string& sort, bool bound);
  tree::TermList canonical(const std::string& sort, tree::TermSpan raw, tree::Term present = tree::kTrue);
  std::pair<size_t, size_t> position_of(const std::string& datatype, uint32_t constructor, uint32_t field);
  tree::Term made_by(const std::string& datatype, uint32_t constructor, tree::TermSpan value);
  std::vector<Variant> variants_of(const std::string& sort, uint32_t start, const std::string& path);
  void read_definitions();
  void read_definition(Pending pending);

  const Scope& scope_;
  Budget* budget_;
  tree::Problem problem_;
  tree::Terms& terms_ = problem_.terms;
  tree::Term integer_nil_ = terms_.variable("nil", tree::kInt);
  std::map<std::string, std::vector<tree::Type>> layouts_;
  std::vector<std::string> open_datatypes_;
  uint32_t sort_count_ = 0;
  bool has_heap_ = false;
  IdVector<RecordId, Variant> variants_;
  Frame constants_;
  std::map<const void*, size_t> numbers_;  ///< of predicates, and of the first function for each of the script's
  std::map<std::pair<const Function*, std::vector<tree::TermList>>, tree::TermList> expansions_;
  std::vector<Pending> pending_;
};

}  // namespace cairn::smtlib
