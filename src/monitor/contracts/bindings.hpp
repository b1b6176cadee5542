// The values of the variables during a search, and the linear conditions that still wait for some of them.
#pragma once

#include "monitor/catalogue.hpp"
#include "support/budget.hpp"

namespace cairn::monitor {

/// A pointer is its address.
struct Binding {
  Number value = 0;
  uint32_t target = kNone;  ///< the type that it is declared to point to
  bool is_known = false;
};

class Bindings {
 public:
  /// Over the numbers of bindings.
  struct Condition {
    absl::InlinedVector<Monomial, 3> terms;
    Number constant = 0;
    Relation relation = Relation::equal;
  };
  struct Mark {
    uint32_t bindings = 0;
    uint32_t trail = 0;
    uint32_t waiting = 0;
  };

  uint32_t add(const Binding& binding = {}) {
    bindings_.push_back(binding);
    return count(bindings_) - 1;
  }
  const Binding& operator[](uint32_t number) const { return bindings_[number]; }
  void set_target(uint32_t number, uint32_t target) { bindings_[number].target = target; }

  /// Gives it the value, or tells whether it has that one.
  bool unify(uint32_t number, Number value, uint32_t target = kNone) {
    if (bindings_[number].is_known) return bindings_[number].value == value;
    bindings_[number] = {value, target, true};
    trail_.push_back(number);
    return true;
  }
  /// Tests the condition, solves it for its one unknown, or else lets it wait. Throws GiveUp for numbers beyond 64
  /// bits.
  bool impose(const Condition& condition);
  /// Tests and solves those that wait, as far as that goes.
  bool propagate(Budget& budget);
  /// Whether some values of the unknowns satisfy those that wait.
  bool is_satisfiable(Budget& budget);

  Mark mark() const { return {count(bindings_), count(trail_), count(waiting_)}; }
  void undo_to(Mark mark);

 private:
  enum class Truth : uint8_t { no, yes, open };

  /// With the values put in.
  Condition reduced(const Condition& condition) const;
  Truth settle(const Condition& condition);

  std::vector<Binding> bindings_;
  std::vector<uint32_t> trail_;
  std::vector<Condition> waiting_;
};

}  // namespace cairn::monitor
