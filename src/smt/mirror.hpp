// Keeps a prover's stack of scopes in step with a path, and gives it the axioms whose symbols it has met.
//
// A scope opens at the path's start and at each condition. Below them are the axioms that every path needs, which are
// thus instantiated once and not for each path.
#pragma once

#include "smt/marks.hpp"
#include "smt/path.hpp"

namespace cairn::smt {

class Mirror {
 public:
  explicit Mirror(const Terms& terms) : terms_(terms) {}
  Mirror(const Mirror&) = delete;
  virtual ~Mirror() = default;

  /// Takes back all facts. Must be called before another Path object is followed.
  void start_over();

 protected:
  /// Afterwards the prover knows the path, and the axioms for it and for the goal.
  void follow(const Path& path, Term goal);
  /// For a prover that has lost all that it was told.
  void forget_scopes();

  virtual void tell(Term formula) = 0;
  virtual void push() = 0;
  virtual void pop(uint32_t scopes) = 0;

 private:
  /// The sizes of what the prover knows.
  struct Extent {
    size_t facts = 0;
    size_t terms = 0;
    size_t symbols = 0;
    size_t axioms = 0;
    size_t axioms_considered = 0;
  };

  void open_scope();
  void keep_scopes(uint32_t kept);
  void rewind(const Extent& extent);
  void consider(uint32_t axiom);
  void load_axioms();

  const Terms& terms_;
  std::vector<Extent> scopes_;
  std::vector<Path::Point> told_;
  Marks seen_terms_;
  Marks seen_symbols_;
  Marks loaded_axioms_;
  TermList unseen_;
  uint32_t axioms_considered_ = 0;
  uint32_t indexed_axioms_ = 0;
  absl::flat_hash_map<Symbol, std::vector<uint32_t>> axioms_with_;
};

}  // namespace cairn::smt
