#include "solver/cyclic/instances.hpp"

namespace cairn::solver::cyclic {

namespace {

constexpr size_t kMostInstances = 8;

class InstanceFinder {
 public:
  InstanceFinder(const Sequent& goal, const proof::Statement& lemma, bool both_sides, Budget& budget)
      : goal_(goal), lemma_(lemma), budget_(budget), left_(spatial_atoms(lemma.left)) {
    if (both_sides) right_ = spatial_atoms(lemma.right);
  }

  std::vector<Instance> all() {
    Instance start{.values = Vars(lemma_.left.variables.size(), kNone)};
    start.values[kNil] = kNil;
    extend(start);
    return std::move(found_);
  }

 private:
  bool fits(const Atom& pattern, const Atom& atom, bool on_left, Vars& values) const {
    for (size_t place = 0; place < atom.arguments.size(); ++place) {
      const Var variable = pattern.arguments[place];
      const Var value = atom.arguments[place];
      if (!on_left && lemma_.right.is_existential(variable)) {
        if (!goal_.is_existential(value)) return false;
      } else if (!goal_.is_integer(value) && !goal_.is_existential(value)) {
        if (values[variable] != kNone && values[variable] != value) return false;
        values[variable] = value;
      }
    }
    return true;
  }

  void extend(const Instance& partial) {
    const bool on_left = partial.part.left.size() < left_.size();
    const Positions& used = on_left ? partial.part.left : partial.part.right;
    if (!on_left && used.size() == right_.size()) {
      found_.push_back(partial);
      return;
    }
    const Atom& pattern = (on_left ? left_ : right_)[used.size()];
    const AtomList& atoms = on_left ? goal_.left : goal_.right;
    for (uint32_t position = 0; position < atoms.size() && found_.size() < kMostInstances; ++position) {
      if (!pattern.same_kind(atoms[position]) || std::ranges::count(used, position) > 0) continue;
      budget_.tick(2);
      Instance longer = partial;
      if (!fits(pattern, atoms[position], on_left, longer.values)) continue;
      (on_left ? longer.part.left : longer.part.right).push_back(position);
      extend(longer);
    }
  }

  const Sequent& goal_;
  const proof::Statement& lemma_;
  Budget& budget_;
  AtomList left_;
  AtomList right_;
  std::vector<Instance> found_;
};

}  // namespace

std::vector<Instance> find_instances(const Sequent& goal, const proof::Statement& lemma, bool both_sides,
                                     Budget& budget) {
  const auto size = [](const Atoms& atoms) { return atoms.cells.size() + atoms.calls.size(); };
  if (size(lemma.left) > goal.left.size() || (both_sides && size(lemma.right) > goal.right.size())) return {};
  return InstanceFinder(goal, lemma, both_sides, budget).all();
}

}  // namespace cairn::solver::cyclic
