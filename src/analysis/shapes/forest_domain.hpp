// Heaps as forests: cut at the cells that variables point to and where paths from different trees meet, with a tree
// automaton for each tree (Habermehl, Holík, Rogalewicz, Šimáček, Vojnar, CAV 2011).
#pragma once

#include <map>

#include "analysis/shapes/arrays.hpp"
#include "analysis/shapes/cell_codes.hpp"
#include "analysis/shapes/domain.hpp"
#include "analysis/shapes/gauges/gauge.hpp"
#include "analysis/shapes/lengths.hpp"
#include "analysis/shapes/links.hpp"
#include "analysis/state/precision.hpp"
#include "analysis/state/subject.hpp"
#include "forest/abstraction.hpp"
#include "forest/surgery.hpp"

namespace cairn::analysis {

class ForestDomain : public Domain {
 public:
  ForestDomain(const Subject& subject, Links& links, const Precision& precision, Budget& budget);

  void expose(State state, uint32_t object, std::vector<State>& cases) override;
  void close(State state, bool owning, std::vector<State>& cases) override;
  void open(State& state, Object& part) override;
  uint32_t take_out(State& state, uint32_t part) override;
  std::optional<Term> peek(State& state, uint32_t object, int64_t offset, uint32_t size) const override;
  uint32_t least_size() const override { return codes_.least_size(); }
  uint32_t class_of(uint32_t closed) const override { return abstraction_->class_of({closed}); }
  uint32_t join(uint32_t a, uint32_t b) override { return abstraction_->join({a}, {b}).index; }
  const forest::Signature& signature(uint32_t part) const override {
    return automata_.signature(forest::StateId{part});
  }
  bool points_back(const Object& cell, const Field& field) const override { return links_.points_back(cell, field); }

  std::vector<State> unfoldings(uint32_t part) override { return heaps_of(part, automata_[{part}].transitions, 0); }
  Rules rules_below(const std::vector<uint32_t>& parts) override;
  std::vector<std::pair<std::string, Term>> parameters_of(const Object& part) const override;
  std::string name_for(uint8_t facts) const override { return facts != 0 ? gauge_->name_for(facts) : "part"; }
  bool includes(uint32_t large, uint32_t small) override;
  std::optional<PathSummaries> label(uint32_t /*part*/, const std::vector<std::string>& /*fields*/) const override {
    return std::nullopt;
  }

  void distinguish(const Precision& precision) override {
    abstraction_.emplace(automata_, precision.trees, budget_);
    owned_.clear();
    learner_ = nullptr;
  }
  size_t letter_count() const override { return automata_.box_count(); }

 private:
  /// Who points to an object from outside its own part.
  struct Referrers {
    static constexpr uint32_t kSeveral = kNone - 1;

    uint32_t forward = kNone;
    uint32_t back = kNone;
    uint32_t total = 0;
    bool pinned = false;  ///< A variable points to it, so it stays a root.
  };

  void abstract_owned(std::vector<uint32_t>& parts) override;
  std::vector<State> heaps_of(uint32_t part, const std::vector<forest::Transition>& transitions, uint8_t facts);
  /// A length for the open part; 0 if none are kept.
  Term fresh_length(State& state, forest::StateId part);
  Storage storage_of_root(forest::StateId part) const;
  /// Tells whether the part's length allows the transition.
  bool apply(State& result, uint32_t root, const forest::Transition& transition);
  void unfold(State state, uint32_t root, std::vector<State>& cases);
  void split(State state, uint32_t inner, std::vector<State>& cases);
  /// Tells whether it has folded any.
  bool fold_cells(State& state);
  std::vector<Referrers> referrers_in(const State& state) const;
  bool normalise_step(State& state, std::vector<State>& pending);
  uint32_t parent_for(const State& state, uint32_t root, const Referrers& referrers, bool by_back_pointer) const;
  void edit(State state, uint32_t root, uint32_t scion, const std::vector<Referrers>& referrers,
            std::vector<State>& pending);
  /// A variable's cell that is to stay explicit, but is folded with cells below it that may be out of balance; or
  /// kNone.
  uint32_t cell_to_expose(const State& state) const;
  void abstract(State state, std::vector<State>& cases);

  const Subject& subject_;
  Links links_;  ///< They never change for a record of which a cell has been folded.
  std::set<uint32_t> folded_records_;
  Links* learner_;
  Precision precision_;
  size_t most_objects_ = 0;
  Budget& budget_;
  Arrays arrays_{subject_, *this, precision_};
  CellCodes codes_{subject_, *this, links_, precision_, budget_};
  forest::Automata automata_;
  Lengths lengths_{automata_, codes_, subject_.program.pointer_bits};
  forest::Surgery surgery_;
  std::optional<forest::Abstraction> abstraction_;
  std::unique_ptr<Gauge> gauge_;
  /// For the open parts that elements own, the languages that they were made of.
  absl::flat_hash_map<uint32_t, forest::LanguageId> owned_;
};

}  // namespace cairn::analysis
