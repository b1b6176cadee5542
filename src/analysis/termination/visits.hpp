// Counts the visits to the cells of the heap, in their marks. A cell that existed when counting began has a few visits
// to give, and freeing it is one more, so no run makes such progress for ever.
#pragma once

#include "analysis/execute/monitor.hpp"

namespace cairn::analysis {

/// In place of a number of visits: each instruction that writes has one visit to each cell, as a bit of its mark.
inline constexpr uint8_t kVisitsByWrite = UINT8_MAX;

class VisitCounter : public Monitor {
 public:
  /// The first of a state's notes says whether it has made progress.
  static constexpr size_t kProgress = 0;

  VisitCounter(const program::Program& program, uint8_t visits) : program_(program), visits_(visits) {}

  void on_allocate(State& state, Object& cell) override;
  void on_access(State& state, Object& cell, bool writing) override;
  void on_free(State& state, const Object& cell) override;

 protected:
  virtual bool is_counting(const State& /*state*/) const { return true; }

  const program::Program& program_;

 private:
  uint8_t visits_;
};

}  // namespace cairn::analysis
