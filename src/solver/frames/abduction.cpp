// Each guess at the missing part is put to small models first, and then to frame inference, which proves it. If no
// guess will do as it is, it may with a comparison or two more. The first that works is thinned out.
#include "solver/frames/abduction.hpp"

#include <algorithm>

#include "solver/formulas.hpp"
#include "solver/frames/frame.hpp"
#include "solver/frames/subtraction.hpp"
#include "solver/refuter.hpp"

namespace cairn::solver {

namespace {

constexpr Samples::Effort kSieve{16, 3};
constexpr uint64_t kStepsPerGuess = 10'000'000;
constexpr uint64_t kStepsForRepairs = 200'000'000;
constexpr size_t kMostGuessesRepaired = 8;

class Abducer {
 public:
  Abducer(const Definitions& definitions, const Formula& left, const Formula& right, Budget& budget)
      : definitions_(definitions), left_(left), right_(right), budget_(budget), samples_(definitions, budget) {}

  Answer run() {
    const Formula nothing{
        {}, {left_.variables.begin(), left_.variables.begin() + left_.free_count + 1}, left_.free_count};
    if (accept(nothing)) return std::move(answer_);
    if (has_no_model(left_) || has_no_model(right_)) return {false};
    std::vector<Formula> guesses = guess_missing_parts(definitions_, left_, right_, samples_, budget_);
    guesses.push_back(right_);
    // A comparison that excludes little asks less than any cell does.
    bool found = false;
    budget_.attempt(kStepsPerGuess, [&] {
      found = std::ranges::any_of(comparisons(false),
                                  [&](const Atoms& comparison) { return accept(with(nothing, comparison)); });
    });
    found = found || std::ranges::any_of(guesses, [&](const Formula& guess) { return accept(guess); });
    guesses.resize(std::min(guesses.size(), kMostGuessesRepaired));
    guesses.insert(guesses.begin(), nothing);
    for (const int comparisons : {1, 2}) {
      budget_.attempt(kStepsForRepairs, [&] {
        found =
            found || std::ranges::any_of(guesses, [&](const Formula& guess) { return repair(guess, comparisons, 0); });
      });
    }
    if (!found) throw GiveUp("no missing part was found with which the left side has a model and a frame");
    thin_out(&Atoms::calls);
    thin_out(&Atoms::cells);
    thin_out(&Atoms::equal);
    thin_out(&Atoms::distinct);
    thin_out(&Atoms::arithmetic);
    thin_out(&Atoms::addresses);
    return std::move(answer_);
  }

 private:
  bool has_no_model(const Formula& formula) {
    bool none = false;
    budget_.venture(kStepsPerGuess,
                    [&] { none = !find_witness(definitions_, formula, {}, automata::Witness::any, budget_); });
    return none;
  }

  bool accept(Formula missing) {
    missing.set_free(first_variables(missing.free_count));
    proof::Statement statement{left_, right_};
    statement.left.instantiate(missing, first_variables(missing.free_count));
    Answer answer;
    budget_.venture(kStepsPerGuess, [&] {
      if (Refuter(definitions_, statement, budget_, match::Extent::partial).search(samples_, kSieve)) return;
      if (find_witness(definitions_, statement.left, {}, automata::Witness::any, budget_))
        answer = infer_frame(definitions_, statement.left, right_, budget_);
    });
    if (!answer.holds) return false;
    answer_ = std::move(answer);
    answer_.missing = std::move(missing);
    return true;
  }

  /// Those that exclude least come first.
  std::vector<Atoms> comparisons(bool with_equations) const {
    std::array<std::vector<Atoms>, 2> ranked;
    for (Var a = 1; a <= left_.free_count; ++a) {
      for (Var b = 0; b < a; ++b) {
        if (left_.is_pointer(a) && left_.is_pointer(b)) {
          ranked[0].push_back({.distinct = {{a, b}}});
          ranked[1].push_back({.equal = {{a, b}}});
        } else if (!left_.is_pointer(a) && (b == kNil || !left_.is_pointer(b))) {
          const LinearTerm own = LinearTerm::of(a);
          const LinearTerm other = b == kNil ? LinearTerm() : LinearTerm::of(b);
          for (const auto compare : {Constraint::at_most, Constraint::less}) {
            ranked[0].push_back({.arithmetic = {compare(other, own)}});
            ranked[0].push_back({.arithmetic = {compare(own, other)}});
          }
          ranked[1].push_back({.arithmetic = {Constraint::equal(own, other)}});
        }
      }
    }
    if (with_equations) ranked[0].insert(ranked[0].end(), ranked[1].begin(), ranked[1].end());
    return ranked[0];
  }

  static Formula with(Formula guess, const Atoms& comparison) {
    guess.append(comparison, consecutive(0, guess.free_count + 1));
    return guess;
  }

  bool repair(const Formula& guess, int more, size_t first) {
    if (more == 0) return accept(guess);
    const std::vector<Atoms> options = comparisons(true);
    for (size_t i = first; i < options.size(); ++i) {
      budget_.tick(options.size());
      if (repair(with(guess, options[i]), more - 1, i + 1)) return true;
    }
    return false;
  }

  template <class List>
  void thin_out(List Atoms::* list) {
    for (size_t i = (*answer_.missing.*list).size(); i-- > 0;) {
      Formula fewer = *answer_.missing;
      (fewer.*list).erase((fewer.*list).begin() + static_cast<ptrdiff_t>(i));
      accept(std::move(fewer));
    }
  }

  const Definitions& definitions_;
  const Formula& left_;
  const Formula& right_;
  Budget& budget_;
  Samples samples_;
  Answer answer_;
};

}  // namespace

Answer abduce(const Definitions& definitions, const Formula& left, const Formula& right, Budget& budget) {
  return Abducer(definitions, left, right, budget).run();
}

}  // namespace cairn::solver
