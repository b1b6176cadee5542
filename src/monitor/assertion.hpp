// A formula at one place of the program, prepared once and checked any number of times.
#pragma once

#include <optional>

#include "match/matcher.hpp"
#include "monitor/contracts/live_matcher.hpp"
#include "monitor/typing.hpp"
#include "monitor/walker.hpp"
#include "support/source.hpp"

namespace cairn::monitor {

struct Violation {
  std::optional<Heap> heap;  ///< none if the formula is about bytes, which a heap does not have
  std::string reason;
};

class Assertion {
 public:
  /// The `definitions` may use the program's structs and the library. A struct that they declare describes the
  /// program's of that name, or else each that has its fields. Throws InputError if the formula makes no sense at the
  /// site.
  Assertion(LiveMemory& memory, const std::vector<Source>& definitions, const Site& site, const std::string& text);
  Assertion(const Assertion&) = delete;

  /// `values` are those of the site's variables. Nothing if some part of memory satisfies the formula.
  /// Throws GiveUp if that is not decided.
  std::optional<Violation> check(Registry& registry, const uint64_t* values);

  /// A .sl file whose first predicate, or else its one query, is the formula, with which `match` repeats the check on a
  /// violation's heap.
  std::string as_file() const;

 private:
  void bind_variables(const Site& site);
  void require_exact(const Captured& captured) const;
  std::optional<Violation> check_tree(Registry& registry);
  std::optional<Violation> check_bytes();
  bool holds_among_all_cells(Registry& registry);

  Document document_;
  Formula formula_;  ///< With a tree, it only has the same atoms.
  std::shared_ptr<const tree::Problem> tree_;
  std::string text_;
  std::vector<BoundVariable> variables_;
  Vars positions_;  ///< of the variables among the site's
  Typing typing_;
  std::optional<Walker> walker_;
  std::optional<match::Matcher> matcher_;
  // In place of those two, if it calls a predicate of <memory>.
  std::optional<Vocabulary> vocabulary_;
  std::optional<LiveMatcher> live_matcher_;
};

}  // namespace cairn::monitor
