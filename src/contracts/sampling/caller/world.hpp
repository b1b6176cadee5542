// A caller of the module in the middle of its work: a run that waits for the next command. A copy goes on by itself.
#pragma once

#include <functional>
#include <memory>
#include <set>

#include "contracts/sampling/caller/observation.hpp"
#include "contracts/sampling/caller/snapshot.hpp"

namespace cairn::contracts {

class World {
 public:
  /// Decides what the environment does, other than the callbacks.
  using Environment = std::function<int64_t(const machine::Request&)>;

  World(const Library& library, const machine::Executable& executable, Budget& budget);

  // Each of these gives a new slot. Slot 0 is null.
  uint32_t number(int64_t value);
  uint32_t allocate(int64_t bytes, const Gift& gift);
  uint32_t address(program::Operand::Kind kind, uint32_t index);
  /// A pointer to a cell of the snapshot, which is fetched along the way from its root.
  uint32_t fetch(uint32_t cell);

  void fill(uint32_t slot, int64_t offset, int64_t byte, int64_t size) {
    run({Command::Kind::fill, {slot, offset, byte, size}});
  }
  void store(uint32_t slot, int64_t offset, uint32_t value) { run({Command::Kind::store, {slot, offset, value}}); }
  void clear(uint32_t slot) { run({Command::Kind::number, {slot, 0}}); }
  /// The pointers among the results go into the slots from `results` on.
  Observation call(uint32_t signature, const std::vector<int64_t>& arguments, uint32_t& results,
                   const Environment& environment);

  machine::Word held(uint32_t slot) const;
  const machine::Interpreter& machine() const { return machine_; }
  bool is_running() const { return machine_.ending() == machine::Ending::running; }
  bool has_room() const { return slots_ + kSpareSlots < Library::kSlots; }
  /// All commands so far.
  std::vector<Command> script() const;
  size_t length() const { return last_ ? last_->length : 0; }

  const Snapshot& snapshot() const { return *snapshot_; }
  std::shared_ptr<const Snapshot> shared_snapshot() const { return snapshot_; }
  void take_snapshot() { snapshot_ = std::make_shared<Snapshot>(*library_, machine_.memory(), roots, gifts); }

  std::vector<Root> roots;
  std::map<uint32_t, Gift> gifts;
  /// Blocks that a call has given out of a structure, which may keep a stale pointer to them.
  std::set<uint32_t> handed_back;
  /// The arguments and results of calls that may have been misuses, though they have left all structures well formed.
  std::set<uint32_t> suspects;

 private:
  static constexpr uint32_t kSpareSlots = 400;

  struct Step {
    Command command;
    std::shared_ptr<const Step> before;
    size_t length;
  };

  void run(Command command, const Environment& environment = {}, Observation* observation = nullptr);
  int64_t answer_as_callback() const;

  const Library* library_;
  const machine::Executable* executable_;
  Budget* budget_;
  machine::Interpreter machine_;
  std::shared_ptr<const Step> last_;
  std::shared_ptr<const Snapshot> snapshot_;
  uint32_t slots_ = 1;
};

/// The inputs with which the caller carries out the commands, and then ends.
std::vector<int64_t> inputs_of(const std::vector<Command>& script);

}  // namespace cairn::contracts
