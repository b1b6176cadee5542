// Heaps as forests: cut at the cells that variables point to and where paths from different trees meet, with a tree
// automaton for each tree (Habermehl, Holík, Rogalewicz, Šimáček, Vojnar, CAV 2011).
#pragma once

#include <map>

#include "analysis/domain.hpp"
#include "analysis/links.hpp"
#include "analysis/precision.hpp"
#include "analysis/subject.hpp"
#include "forest/abstraction.hpp"
#include "forest/surgery.hpp"

namespace cairn::analysis {

class ForestDomain : public Domain {
 public:
  ForestDomain(const Subject& subject, Links& links, const Precision& precision, Budget& budget);

  void expose(State state, uint32_t object, std::vector<State>& cases) override;
  void close(State state, std::vector<State>& cases) override;
  uint32_t open(uint32_t closed) override { return abstraction_->automaton({closed}).index; }
  uint32_t class_of(uint32_t closed) const override { return abstraction_->class_of({closed}); }
  uint32_t join(uint32_t a, uint32_t b) override { return abstraction_->join({a}, {b}).index; }
  const forest::Signature& signature(uint32_t part) const override {
    return automata_.signature(forest::StateId{part});
  }
  bool points_back(const Object& cell, const Field& field) const override { return links_.points_back(cell, field); }

  std::vector<State> unfoldings(uint32_t part) override { return heaps_of(automata_[{part}].transitions); }
  Rules rules_below(const std::vector<uint32_t>& parts) override;
  bool includes(uint32_t large, uint32_t small) override;
  std::optional<PathSummaries> label(uint32_t /*part*/, const std::vector<std::string>& /*fields*/) const override {
    return std::nullopt;
  }

  void distinguish(const Precision& precision) override {
    abstraction_.emplace(automata_, precision.trees, budget_);
    learner_ = nullptr;
  }
  size_t letter_count() const override { return automata_.box_count(); }

 private:
  /// What a box's `kind` stands for.
  struct Kind {
    uint32_t size;
    uint32_t record;
    uint32_t site;
    uint8_t visits;

    auto operator<=>(const Kind&) const = default;
  };
  /// What a slot's data stands for: a fixed address, or else some integer of a range.
  struct Datum {
    Value address;
    Range range;
  };
  /// Who points to an object from outside its own part.
  struct Referrers {
    static constexpr uint32_t kSeveral = kNone - 1;

    uint32_t forward = kNone;
    uint32_t back = kNone;
    uint32_t total = 0;
    bool pinned = false;  ///< A variable points to it, so it stays a root.
  };

  uint32_t number_of(const Datum& datum);
  std::vector<State> heaps_of(const std::vector<forest::Transition>& transitions) const;
  void apply(State& result, uint32_t root, const forest::Transition& transition) const;
  void unfold(State state, uint32_t root, std::vector<State>& cases);
  void split(State state, uint32_t inner, std::vector<State>& cases);
  void forget_data(Object& cell) const;
  void fold_cell(State& state, uint32_t object);
  std::vector<Referrers> referrers_in(const State& state) const;
  bool normalise_step(State& state, std::vector<State>& pending);
  uint32_t parent_for(const State& state, uint32_t root, const Referrers& referrers, bool by_back_pointer) const;
  void edit(State state, uint32_t root, uint32_t scion, const std::vector<Referrers>& referrers,
            std::vector<State>& pending);
  void abstract(State state, std::vector<State>& cases);

  const Subject& subject_;
  Links links_;  ///< as they were when this domain began
  Links* learner_;
  Precision precision_;
  size_t most_objects_ = 0;
  Budget& budget_;
  std::map<Kind, uint32_t> kind_numbers_;
  std::vector<Kind> kinds_;
  Interner datum_numbers_;
  std::vector<Datum> data_;
  forest::Automata automata_;
  forest::Surgery surgery_;
  std::optional<forest::Abstraction> abstraction_;
};

}  // namespace cairn::analysis
