// Automata are deterministic, so a Boolean combination runs its parts side by side.
#include "automata/properties.hpp"

namespace cairn::automata {

namespace {

class Product : public Automaton {
 public:
  /// `decisive` is the answer of one part that settles the whole: false for a conjunction.
  Product(std::vector<AutomatonPtr> parts, bool decisive) : parts_(std::move(parts)), decisive_(decisive) {}

  State transition(const Step& step) override {
    Words tuple;
    for (size_t part = 0; part < parts_.size(); ++part) tuple.push_back(parts_[part]->transition(seen_by(part, step)));
    return tuples_.intern(tuple);
  }

  bool accepts(State state, const Step& step) override {
    for (size_t part = 0; part < parts_.size(); ++part) {
      if (parts_[part]->accepts(tuples_[state][part], seen_by(part, step)) == decisive_) return decisive_;
    }
    return !decisive_;
  }

 private:
  Step seen_by(size_t part, const Step& step) {
    children_.clear();
    for (const State child : step.children) children_.push_back(tuples_[child][part]);
    return {step.rule, children_, step.aliases, step.is_goal};
  }

  std::vector<AutomatonPtr> parts_;
  bool decisive_;
  Interner tuples_;
  std::vector<State> children_;
};

class Negation : public Automaton {
 public:
  explicit Negation(AutomatonPtr part) : part_(std::move(part)) {}
  State transition(const Step& step) override { return part_->transition(step); }
  bool accepts(State state, const Step& step) override { return !part_->accepts(state, step); }

 private:
  AutomatonPtr part_;
};

}  // namespace

AutomatonPtr all_of(std::vector<AutomatonPtr> parts) { return std::make_unique<Product>(std::move(parts), false); }
AutomatonPtr any_of(std::vector<AutomatonPtr> parts) { return std::make_unique<Product>(std::move(parts), true); }
AutomatonPtr negation(AutomatonPtr part) { return std::make_unique<Negation>(std::move(part)); }

}  // namespace cairn::automata
