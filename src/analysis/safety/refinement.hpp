// Chooses the abstractions of a proof of safety. An alarm that no run confirms says which variables its path has
// tested, and its exploration says in which ways it has lost precision. Only those are made finer (after Clarke,
// Grumberg, Jha, Lu and Veith, CAV 2000).
#pragma once

#include <deque>

#include "analysis/explore/explorer.hpp"
#include "analysis/shapes/links.hpp"

namespace cairn::analysis {

class Refinement {
 public:
  /// Invariants that are to be shown keep each list apart.
  Refinement(const Subject& subject, Links& links, bool is_shown, Budget& budget);

  /// Nothing if all that could help was tried.
  std::optional<Precision> next();
  void learn(const Precision& refuted, const Alarm& alarm, const Explorer& explorer);
  /// Of an exploration that has not finished.
  void note(const Explorer::Losses& losses);
  /// An abstraction has given up, since it made too many states.
  void note_excess(const Precision& precision);

 private:
  /// What an abstraction is finer in, and so what must have been lost for it to be worth a try.
  enum class Need : uint8_t { nothing, parts, lengths, arrays, numbers };

  bool is_met(Need need) const;
  /// Puts the abstractions that know of order or balance at the front, if small heaps show any.
  void add_gauges();

  const Subject& subject_;
  Links& links_;
  bool is_shown_;
  Budget& budget_;
  bool computes_;  ///< The program's own code counts, or compares two numbers by size.
  unsigned rungs_taken_ = 0;
  bool has_gauges_ = false;

  std::deque<std::pair<Precision, Need>> ladder_;
  /// Variants of refuted abstractions, which come before the rest of the ladder.
  std::deque<Precision> retries_;
  Explorer::Losses losses_;
  std::set<VariableName> split_;
  unsigned splittings_ = 0;
  bool has_tables_ = false;
  bool tests_numbers_ = false;
  bool is_refuted_ = false;
  bool whole_heap_ = false;
  bool summaries_ = true;
  bool joins_paths_ = true;
};

}  // namespace cairn::analysis
