// The abstractions that an analysis tries, in order, and the domain of each.
#pragma once

#include <memory>

#include "analysis/shapes/domain.hpp"
#include "analysis/shapes/gauges/evidence.hpp"
#include "analysis/shapes/given_shapes.hpp"
#include "analysis/shapes/links.hpp"
#include "analysis/state/subject.hpp"

namespace cairn::analysis {

/// The ways to fold heaps, from the coarsest to the finest.
std::vector<Precision> forest_precisions(const Subject& subject);
/// Those, with the grammar's among them if there are definitions. There is always one.
std::vector<Precision> precisions(const Subject& subject);

/// `links` must outlive it. Gives up (GiveUp) if a grammar is wanted and the definitions give none.
std::unique_ptr<Domain> make_domain(const Subject& subject, Links& links, const Precision& precision,
                                    const Views& views, Budget& budget);

/// Shapes that fold nothing, and show each state to the links: small heaps tell best which fields point back.
class ExactShapes : public Shapes {
 public:
  explicit ExactShapes(Links& links, GaugeEvidence* evidence = nullptr) : links_(links), evidence_(evidence) {}

  void close(State state, bool owning, std::vector<State>& cases) override {
    links_.observe(state);
    if (evidence_ != nullptr) evidence_->observe(state);
    Shapes::close(std::move(state), owning, cases);
  }

 private:
  Links& links_;
  GaugeEvidence* evidence_;
};

}  // namespace cairn::analysis
