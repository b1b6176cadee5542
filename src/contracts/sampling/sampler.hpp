// Calls the functions of a module in random order, each on what earlier calls have built (after Pacheco, Lahiri, Ernst
// and Ball, "Feedback-directed random test generation", ICSE 2007).
//
// The first pass knows no shapes. It goes on only from calls that build something up from separate parts, since those
// are hard to misuse, and collects evidence of what structures look like. The second knows the shapes. It tries all
// kinds of arguments, and goes on from each call that leaves the structures well formed. So the input of each of its
// trials is one that a client can make.
#pragma once

#include "contracts/sampling/call_plan.hpp"
#include "contracts/sampling/evidence.hpp"

namespace cairn::contracts {

class Sampler {
 public:
  Sampler(const Library& library, const machine::Executable& executable, Budget& budget);

  Evidence explore();
  /// The trials of each signature. Those that are not `wanted` only serve to build inputs.
  std::vector<std::vector<Trial>> examine(Shapes shapes, const std::vector<bool>& wanted);

  const Arguments& arguments() const { return arguments_; }

 private:
  struct Record {
    size_t attempts = 0;
    size_t quota = 0;
    size_t last_discovery = 0;
    std::set<uint32_t> outcomes;
    std::set<uint32_t> usual_outcomes;
    std::set<uint32_t> makes;  ///< the shapes of which it has given a new root
    bool builds = false;
    std::map<Sketch, std::shared_ptr<const Variations>> variations;
  };

  /// A call that has been made, in a world of its own.
  struct Made {
    World world;
    Observation seen;
    std::vector<uint32_t> blocks;  ///< of the arguments
    std::vector<Root> candidates;
    std::vector<uint32_t> taken;  ///< the slots of buffers that the module may now own
    bool lacks_memory = false;
    bool gives_untested_null = false;  ///< It may have taken an element from an empty structure.
  };

  void run_episodes(uint64_t steps);
  uint32_t choose_signature();
  /// Tells whether the world has moved on.
  bool attempt(World& world, uint32_t signature, bool is_probing, unsigned depth);
  void supply(World& world, uint32_t shape, unsigned depth);
  void seed(World& world, uint32_t shape, bool is_ring);
  void take_from_holder(World& world, uint32_t signature);
  void graft(World& world, uint32_t shape);
  void set_callbacks(World& world);
  void guess_missing_shapes();
  Made make(const World& world, const CallPlan& plan, bool is_probing);
  bool has_changed_anything(const World& before, const Made& made) const;
  bool keeps_hooks(const World& before, const World& after) const;
  bool learn_from(const World& before, const CallPlan& plan, Made& made);
  bool judge(const World& before, const CallPlan& plan, Made& made);
  void add_sketch(const World& before, const CallPlan& plan, const Observation& seen, Trial& trial);
  bool conforms(World& world, Trial& trial) const;
  bool is_ordinary(const CallPlan& plan, const Made& made);

  const Library& library_;
  Budget& budget_;
  Dice dice_;
  Arguments arguments_;
  const World start_;
  Shapes shapes_;
  std::vector<Record> records_;
  std::set<uint32_t> held_;  ///< the shapes of which there has been a cell
  Evidence evidence_;
  std::vector<std::vector<Trial>> trials_;
  bool is_spoilt_ = false;  ///< The present world has arguments of a guess that was given up.
};

}  // namespace cairn::contracts
