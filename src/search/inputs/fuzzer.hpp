// Random runs, guided by coverage (as in Zalewski's AFL). A run is kept if it takes a branch a new number of times, or
// brings the operands of a comparison nearer to each other than any before. Later runs vary those that were kept. One
// variation puts one operand of a comparison where the input had the other (Aschermann et al., NDSS 2019).
#pragma once

#include "search/inputs/random_inputs.hpp"
#include "search/runs/trial.hpp"

namespace cairn::search {

class Fuzzer {
 public:
  explicit Fuzzer(Trials& trials);

  /// Makes one run of at most so many steps. With `failures`, calls of the library may fail in it.
  Outcome try_one(uint64_t max_steps, bool failures);
  /// Makes this run, and keeps it if it is of interest.
  Outcome try_script(const Script& script, uint64_t max_steps) { return keep(trials_.run(script, max_steps)); }

  /// Whether some run has met a choice, so that there are others.
  bool has_choices() const { return has_choices_; }
  /// The step of the budget at which a run last took a new branch.
  uint64_t last_discovery() const { return last_discovery_; }

  size_t size() const { return corpus_.size(); }
  const Script& operator[](size_t number) const { return corpus_[number].script; }

 private:
  struct Specimen {
    Script script;
    std::vector<std::array<int64_t, 2>> operands;
    uint64_t steps;
    bool depends_on_addresses;
  };
  struct Seen {
    std::array<uint32_t, 2> magnitudes{};  ///< of the numbers of visits, as bits
    uint8_t nearness = 0;
  };

  Outcome try_usual_run(uint64_t max_steps, bool failures);
  Outcome try_long_run(uint64_t max_steps, bool failures);
  Outcome keep(Outcome outcome);
  bool is_news();
  const Specimen& pick();
  void vary(const Specimen& specimen, Script& script, bool failures);
  void replace_operand(const Specimen& specimen, std::vector<Cue>& cues);
  void change_value(Cue& cue, bool failures);
  void flood_channel(std::vector<Cue>& cues, ptrdiff_t at, bool failures);
  void repeat_stretch(std::vector<Cue>& cues);
  void replace_token(const Specimen& specimen, std::vector<Cue>& cues, ptrdiff_t at);
  void insert_text(std::vector<Cue>& cues);

  Trials& trials_;
  RandomInputs random_;
  std::vector<Specimen> corpus_;
  std::vector<Seen> seen_;
  size_t cues_kept_ = 0;
  uint64_t runs_ = 0;
  uint64_t long_steps_ = 0;
  uint64_t other_steps_ = 0;
  uint64_t last_discovery_ = 0;
  bool has_choices_ = true;
};

}  // namespace cairn::search
