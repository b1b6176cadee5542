// Picks from a run the steps that matter to one block: where it is made, where pointers to it are stored and
// overwritten, and where it ends. Each comes with the calls that led to it, and with the last conditions that were
// decided in them.
#pragma once

#include <deque>
#include <map>

#include "search/failure.hpp"

namespace cairn::search {

class Story {
 public:
  /// `born` is that of the block. If no block has it, the story is only that of the last step.
  Story(const program::Program& program, machine::Interpreter& machine, uint64_t born)
      : program_(program), machine_(machine), born_(born) {}

  /// Lets the machine run until it has made so many steps.
  void follow(uint64_t steps, Budget& budget);
  /// With what leads to the next step.
  std::vector<Waypoint> finish();

 private:
  struct Decision {
    program::Place place;
    uint32_t next_pc;
    uint64_t step;
  };
  /// A call that is under way.
  struct Scene {
    program::Place site;
    uint32_t function = kNone;
    uint64_t step = 0;
    std::deque<Decision> decisions;
  };
  struct Entry {
    uint64_t step;
    Waypoint waypoint;
  };
  /// An event, after what led to it.
  struct Episode {
    std::vector<Entry> entries;
    bool essential;
  };

  void catch_up();
  void watch_step();
  bool is_about_block(machine::Word word) const;
  std::string event_of_store(const program::Instruction& store) const;
  std::string event_of_move(const program::Instruction& move) const;
  std::string name_of(machine::Word address) const;
  std::vector<Entry> lead_up() const;
  void add(std::string event, bool essential);

  const program::Program& program_;
  machine::Interpreter& machine_;
  uint64_t born_;
  uint64_t clock_ = 0;  ///< puts the entries in order
  std::vector<Scene> scenes_;
  uint32_t thread_ = 0;
  std::map<uint32_t, std::vector<Scene>> scenes_of_others_;
  std::vector<Episode> episodes_;
};

}  // namespace cairn::search
