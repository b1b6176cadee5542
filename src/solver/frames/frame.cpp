#include "solver/frames/frame.hpp"

#include <algorithm>

#include "solver/entailment.hpp"
#include "solver/formulas.hpp"
#include "solver/frames/completion.hpp"
#include "solver/refuter.hpp"

namespace cairn::solver {

namespace {

constexpr Samples::Effort kEffort{24, 4};
/// Lengths can demand long structures.
constexpr uint32_t kCellsWithLengths = 12;
constexpr int kMostUnfoldings = 6;
constexpr uint64_t kStepsPerCandidate = 20'000'000;

class FrameFinder {
 public:
  FrameFinder(const Definitions& definitions, const Formula& right, Budget& budget)
      : definitions_(definitions),
        right_(right),
        budget_(budget),
        samples_(definitions, budget),
        matcher_(definitions, right, budget) {}

  std::optional<Heap> refute(const Formula& left) {
    const proof::Statement statement{left, right_};
    return Refuter(definitions_, statement, budget_, match::Extent::partial)
        .search(samples_, {4 * kEffort.count, kEffort.cells_per_call});
  }

  /// Adds frames that cover all models of `left`. They are made of its atoms if some unfoldings allow that, and else of
  /// guessed calls.
  bool cover(const Formula& left, int unfoldings, Answer& answer) {
    const Usage usage = observe(left);
    if (usage.models.empty() && is_contradictory(left)) return true;
    if (usage.divided == kNone && prove(left, frame_of(left, usage), answer)) return true;
    const uint32_t call = usage.divided != kNone ? usage.divided : usage.touched_call;
    const size_t known = answer.frames.size();
    if (call != kNone && unfoldings > 0 && cover_cases(left, call, unfoldings, answer)) return true;
    answer.frames.resize(known);
    if (unfoldings < kMostUnfoldings - 1 || usage.models.empty()) return false;
    return std::ranges::any_of(complete_frame(definitions_, right_, frame_of(left, usage),
                                              definitions_.reachable_from(left), usage.models, budget_),
                               [&](const Formula& frame) { return prove(left, frame, answer); });
  }

  bool cover_cases(const Formula& left, uint32_t call, int unfoldings, Answer& answer) {
    return std::ranges::all_of(definitions_.predicates[left.calls[call].predicate].rules, [&](const Formula& rule) {
      Formula unfolded = left;
      unfolded.calls.erase(unfolded.calls.begin() + call);
      unfolded.instantiate(rule, left.calls[call].arguments);
      return cover(unfolded, unfoldings - 1, answer);
    });
  }

  /// The frame of a left side that has no model.
  Frame impossible(const Formula& left) const {
    Formula frame{{.distinct = {{kNil, kNil}}}, right_.variables, count(right_.variables) - 1};
    Formula whole = right_;
    whole.distinct.push_back({kNil, kNil});
    return {std::move(frame), left, std::move(whole)};
  }

 private:
  /// What the right side takes in small models.
  struct Usage {
    std::vector<bool> cells;
    std::vector<bool> calls;
    uint32_t divided = kNone;  ///< a call of which it takes a part
    uint32_t touched_call = kNone;
    std::vector<Heap> models;  ///< the largest first
  };

  /// A case that may have a model can still get a frame.
  bool is_contradictory(const Formula& left) {
    try {
      return !find_witness(definitions_, left, {}, automata::Witness::any, budget_);
    } catch (const BudgetExhausted&) {
      throw;
    } catch (const GiveUp&) {
      return false;
    }
  }

  Usage observe(const Formula& left) {
    Usage usage{std::vector<bool>(left.cells.size()), std::vector<bool>(left.calls.size())};
    samples_.visit(
        left, {kEffort.count, has_integers(definitions_, left) ? kCellsWithLengths : kEffort.cells_per_call},
        [&](Formula& unfolding, const Facts& facts, const Vars& first_cells) {
          unfolding.free_count = count(unfolding.variables) - 1;
          const std::optional<smt::Assignment> integers =
              facts.sample(integer_variables(unfolding), 1, samples_.random());
          const std::optional<Heap> heap = integers ? general_model(definitions_, unfolding, *integers) : std::nullopt;
          if (!heap) return true;
          usage.models.push_back(*heap);
          const auto values = stack_values(*heap, right_.free_count);
          const match::Result result =
              matcher_.match(match::StoredHeapView(*heap), values, match::Extent::partial, budget_);
          const auto taken = [&](const PointsTo& cell) {
            return std::ranges::any_of(result.cover, [&](const match::Cover& part) {
              return part.location == heap->stack[cell.source - 1].value.number &&
                     (part.field == cell.only_field || part.field == kNone);
            });
          };
          for (size_t cell = 0; cell < left.cells.size(); ++cell)
            usage.cells[cell] = usage.cells[cell] || taken(left.cells[cell]);
          for (uint32_t call = 0; call < left.calls.size(); ++call) {
            const size_t end = call + 1 < first_cells.size() ? first_cells[call + 1] : unfolding.cells.size();
            const std::span<const PointsTo> cells =
                std::span(unfolding.cells).subspan(first_cells[call], end - first_cells[call]);
            if (std::ranges::none_of(cells, taken)) continue;
            usage.calls[call] = true;
            usage.touched_call = std::min(usage.touched_call, call);
            if (!std::ranges::all_of(cells, taken)) usage.divided = std::min(usage.divided, call);
          }
          return true;
        });
    std::ranges::stable_sort(usage.models, std::greater(), &Heap::cell_count);
    return usage;
  }

  /// The pure part and the untouched atoms. Its free variables are all the variables of the right side: an existential
  /// there stands for the value that the left side has in the same field of the same cell.
  Formula frame_of(const Formula& left, const Usage& usage) const {
    Formula frame{{}, right_.variables, count(right_.variables) - 1};
    Vars renaming = consecutive(0, left.free_count + 1);
    Vars meaning = renaming;  // of each variable of the right side, on the left
    renaming.resize(left.variables.size(), kNone);
    meaning.resize(right_.variables.size(), kNone);
    Partition classes = equality_classes(left);
    for (size_t round = 0; round < right_.cells.size(); ++round) {
      for (const PointsTo& wanted : right_.cells) {
        const auto given = std::ranges::find_if(left.cells, [&](const PointsTo& cell) {
          return meaning[wanted.source] != kNone && classes.find(cell.source) == classes.find(meaning[wanted.source]) &&
                 cell.record == wanted.record && cell.only_field == wanted.only_field;
        });
        for (size_t i = 0; given != left.cells.end() && i < wanted.values.size(); ++i) {
          if (meaning[wanted.values[i]] != kNone) continue;
          meaning[wanted.values[i]] = given->values[i];
          if (renaming[given->values[i]] == kNone && !right_.variables[wanted.values[i]].name.empty())
            renaming[given->values[i]] = wanted.values[i];
        }
      }
    }
    for (Var variable = 0; variable < renaming.size(); ++variable) {
      if (renaming[variable] == kNone) renaming[variable] = frame.add_variable(left.variables[variable]);
    }
    Atoms rest = left;
    rest.cells.clear();
    rest.calls.clear();
    for (size_t cell = 0; cell < left.cells.size(); ++cell) {
      if (!usage.cells[cell]) rest.cells.push_back(left.cells[cell]);
    }
    for (size_t call = 0; call < left.calls.size(); ++call) {
      if (!usage.calls[call]) rest.calls.push_back(left.calls[call]);
    }
    for (auto* pairs : {&rest.equal, &rest.distinct}) {
      std::ranges::sort(*pairs);
      pairs->erase(std::unique(pairs->begin(), pairs->end()), pairs->end());
    }
    frame.append(std::move(rest), renaming);
    eliminate_integers(frame);
    frame.set_free(first_variables(frame.free_count));
    return frame;
  }

  bool prove(const Formula& left, Formula frame, Answer& answer) {
    Formula whole = right_;
    whole.instantiate(frame, first_variables(frame.free_count));
    Answer proved;
    budget_.venture(kStepsPerCandidate, [&] { proved = decide_entailment(definitions_, left, whole, false, budget_); });
    if (proved.holds) answer.frames.push_back({std::move(frame), left, std::move(whole), std::move(proved.proof)});
    return proved.holds;
  }

  const Definitions& definitions_;
  const Formula& right_;
  Budget& budget_;
  Samples samples_;
  match::Matcher matcher_;
};

}  // namespace

Answer infer_frame(const Definitions& definitions, const Formula& left, const Formula& right, Budget& budget) {
  FrameFinder finder(definitions, right, budget);
  if (std::optional<Heap> heap = finder.refute(left)) return refuted_by(definitions, left, std::move(*heap), budget);
  Answer answer{true};
  if (!finder.cover(left, kMostUnfoldings, answer))
    throw GiveUp("no frame was found, and no model of the left side that rules one out");
  if (answer.frames.empty()) answer.frames.push_back(finder.impossible(left));
  return answer;
}

}  // namespace cairn::solver
