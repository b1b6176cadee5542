// Inputs for random runs. They are seeded, and use no distribution of the standard library, so answers repeat on every
// machine.
//
// Inputs mostly steer loops and branches, so each run has a temper: each place of input leans towards 0 or away from
// it, text is drawn from one alphabet, and after some number of inputs all further ones are the usual, which lets the
// run come to its end (after swarm testing: Groce, Zhang, Eide, Chen, Regehr, ISSTA 2012).
#pragma once

#include <random>

#include "search/script.hpp"

namespace cairn::search {

class RandomInputs {
 public:
  explicit RandomInputs(const program::Program& program);

  /// The chooser of a new run, whose number of unusual inputs is at most `most`.
  Chooser next(uint64_t most = 64, bool with_failures = true);

  uint64_t below(uint64_t bound) { return random_() % bound; }
  bool one_in(uint64_t cases) { return below(cases) == 0; }
  /// A small number, one near a literal of the program, or one at which arithmetic wraps.
  int64_t number();
  uint8_t byte();
  /// One of the program's string literals; empty if it has none.
  std::string_view word() { return words_.empty() ? std::string_view() : words_[below(words_.size())]; }

  /// A size that a large buffer of the program may have.
  uint64_t capacity() { return capacities_[below(capacities_.size())]; }

 private:
  struct Temper;

  int64_t draw(Temper& temper, const Request& request);
  int64_t draw_character(Temper& temper, int64_t end);
  int64_t draw_value(const Temper& temper, const Request& request);
  int64_t boundary();

  std::vector<int64_t> literals_{0, 1};
  std::string characters_ = " \n";
  std::vector<int64_t> capacities_{64};
  std::vector<std::string> words_;
  std::mt19937_64 random_{1};  // NOLINT(bugprone-random-generator-seed)
};

}  // namespace cairn::search
