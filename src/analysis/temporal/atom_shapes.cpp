// The atoms that speak of all cells, or of all that some terms reach.
#include "analysis/shapes/description/describer.hpp"
#include "analysis/state/reach.hpp"
#include "analysis/state/skeleton.hpp"
#include "analysis/temporal/atoms.hpp"
#include "solver/solver.hpp"

namespace cairn::analysis {

namespace {

constexpr uint64_t kShapeSteps = 3000000;

/// Drops the other objects; false if that would cut through a part.
bool restrict_to(State& state, const std::vector<bool>& kept, const Domain& domain) {
  for (size_t number = 0; number < kept.size(); ++number) {
    const Object& object = state.objects[number];
    for (unsigned port = 0; port < object.ports.size(); ++port) {
      const forest::Signature& signature = domain.signature(object.part);
      if (forest::has(signature.inside, port) && (kept[object.ports[port]] != kept[number] || !signature.connected))
        return false;
    }
  }
  for (size_t number = 0; number < kept.size(); ++number) {
    if (!kept[number]) state.objects[number] = {Form::foreign};
  }
  return true;
}

}  // namespace

/// The state without what a garbage collector would take; nothing if that is not clear.
std::optional<State> AtomJudge::present_heap(State state) const {
  if (state.summary.valid()) return std::nullopt;
  if (staged_.staging.keeps_garbage) return state;
  clear_dead(state, subject_, false, true);
  if (!restrict_to(state, reached_from(state, roots_of(state), domain_), domain_)) return std::nullopt;
  return state;
}

Truth AtomJudge::garbage_free(const State& state, const ltl::Atom& atom) const {
  const Terms terms(staged_, state);
  std::vector<Reading> readings;
  readings.reserve(atom.terms.size());
  for (const ltl::Term& term : atom.terms) readings.push_back(terms.read(term));
  if (atom.terms.empty()) readings = terms.pointer_variables();
  std::optional<State> heap = present_heap(state);
  if (!heap || std::ranges::count(readings, Truth::maybe, &Reading::defined) > 0) return Truth::maybe;
  std::vector<uint32_t> roots;
  for (const Reading& reading : readings) {
    if (reading.value.is_pointer()) roots.push_back(reading.value.id);
  }
  for (uint32_t number = 0; atom.terms.empty() && number < count(heap->objects); ++number) {
    if (heap->objects[number].storage != Storage::heap) roots.push_back(number);
  }
  const std::vector<bool> reached = reached_from(*heap, roots, domain_);
  Truth result = Truth::yes;
  for (size_t number = 0; number < reached.size(); ++number) {
    const Object& object = heap->objects[number];
    if (object.form == Form::part && !domain_.signature(object.part).connected) result = Truth::maybe;
    const bool counts = object.form <= Form::inner && object.storage == Storage::heap &&
                        (object.form != Form::cell || object.size() > 0);
    if (counts && !reached[number]) return Truth::no;
  }
  return result;
}

Truth AtomJudge::shape(const State& state, uint32_t number, bool terminated) {
  const ltl::Atom& atom = formula_.atoms[number];
  std::vector<Value> arguments;
  for (const ltl::Term& term : atom.terms) {
    const Reading reading = Terms(staged_, state).read(term);
    if (reading.defined != Truth::yes) return reading.defined;
    arguments.push_back(reading.value);
  }
  if (hasty_ && !terminated) {
    skipped_ = true;
    return Truth::maybe;
  }
  const bool of_all_cells = atom.kind != ltl::Atom::Kind::shape;
  const std::optional<State> present = of_all_cells ? present_heap(state) : state;
  if (!present) return Truth::maybe;
  const ShapeQuestion& question = staged_.shapes[number];
  if (question.trees) {
    if (!trees_) trees_.emplace(*question.trees, subject_.program.pointer_bits / 8, domain_, budget_);
    return trees_->confirms(*present) ? Truth::yes : Truth::maybe;
  }
  State heap{.shared = arguments, .objects = present->objects, .numbers = present->numbers};
  std::vector<bool> kept = reached_from(heap, roots_of(heap), domain_);
  for (uint32_t object = 0; object < count(kept); ++object) {
    if (of_all_cells) {
      kept[object] = heap.objects[object].storage == Storage::heap && heap.objects[object].form <= Form::inner;
      if (kept[object]) heap.ghosts.push_back(Value::pointer(object));
    } else if (kept[object] && heap.objects[object].form == Form::foreign) {
      left_the_call_ = true;
      return Truth::maybe;
    }
  }
  return restrict_to(heap, kept, domain_) ? entails_shape(std::move(heap), number) : Truth::maybe;
}

/// The heap's `shared` are the arguments.
Truth AtomJudge::entails_shape(State heap, uint32_t number) {
  renumber(heap);
  Words key{number};
  simplify(heap);
  // The arguments are no registers, so their terms are kept as ghosts.
  heap.ghosts.insert(heap.ghosts.end(), heap.shared.begin(), heap.shared.end());
  project(heap, subject_, true);
  std::copy(heap.ghosts.end() - std::ssize(heap.shared), heap.ghosts.end(), heap.shared.begin());
  append_skeleton(heap, subject_, domain_, {}, Detail::all, key);
  const auto [known, added] = known_shapes_.try_emplace(key, Truth::maybe);
  if (!added) return known->second;
  budget_.venture(kShapeSteps, [&, &truth = known->second] {
    const Formula& wanted = staged_.shapes[number].sufficient;
    Describer describer(subject_.program, domain_, {heap}, staged_.staging.input.definitions, staged_.layouts, budget_);
    const Formula described = describer.describe(heap, wanted.free_variables(), heap.shared);
    const Query query{.kind = Query::Kind::entailment, .left = described, .right = wanted};
    if (solver::solve(describer.finish(), query, false, budget_).holds) truth = Truth::yes;
  });
  return known->second;
}

}  // namespace cairn::analysis
