// A contract from a file, in the form in which proofs use it: each predicate that is not recursive is spelled out, and
// each other one is known to be a spine of some shape.
#pragma once

#include "contracts/language/shape.hpp"
#include "contracts/language/supplement.hpp"
#include "logic/formula.hpp"

namespace cairn::contracts {

/// A call of a predicate of <memory>. A variable that it does not have is kNone.
struct BlockAtom {
  Field::Role role = Field::Role::text;
  bool is_optional = false;
  bool is_constant = false;  ///< It is only read, and stays its owner's.
  bool is_item = false;      ///< as for a Field, and so are the next two
  bool is_destructor = false;
  Provider provider = Provider::client;
  Var at = kNone;
  Var bytes = kNone;
  Var zero_at = kNone;
};

/// The cells from `root` up to `stop` or nil, which may be none.
struct SpineAtom {
  uint32_t shape = kNone;
  Var root = kNone;
  Var back = kNone;  ///< what the first cell points back to
  Var last = kNone;  ///< the last cell; if there is none, nil, or `back` if there is a `stop`
  Var stop = kNone;
  Var length = kNone;
  Var member = kNone;
};

/// One case of a formula.
struct Clause {
  Formula formula;  ///< Its calls are those of recursive predicates, until they have become spines.
  std::vector<BlockAtom> blocks;
  std::vector<SpineAtom> spines;
  bool has_other_blocks = false;
};

/// The free variables of the clauses are the function's parameters, then globals and ghosts, and in `after` the result.
struct GivenContract {
  std::vector<Clause> before;
  std::vector<Clause> after;
  std::vector<std::string> names;  ///< of the free variables of `before`, from variable 1 on
  std::string before_text;
  std::string after_text;
  Supplement supplement = Supplement::none;
  std::string obstacle;  ///< why proofs cannot use it, if they cannot
};

}  // namespace cairn::contracts
