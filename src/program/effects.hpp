// Which memory an instruction may read and write, with all that it calls. This is coarse, and only serves to show
// quickly that the order of two operands cannot matter.
//
// Each register gets the set of places that it may point into, whatever the point in its function. A function's effect
// is in terms of its parameters and of globals; what it does to its own locals and to blocks that it has just
// allocated is no effect.
#pragma once

#include <set>

#include "program/program.hpp"

namespace cairn::program {

/// Blocks, as one function sees them.
struct Blocks {
  uint64_t parameters = 0;  ///< those that its first 64 parameters point into
  std::set<uint32_t> globals;
  std::set<uint32_t> locals;  ///< by their registers
  bool fresh = false;         ///< those that it has allocated
  bool unknown = false;
  bool system = false;  ///< the files of the simulated operating system

  bool operator==(const Blocks&) const = default;
  bool empty() const { return *this == Blocks(); }
  /// Tells whether that added any.
  bool add(const Blocks& other);
};

struct Effect {
  Blocks reads;
  Blocks writes;
  bool may_end_run = false;
  bool may_fail = false;  ///< in another way than by a bad access
};

class Effects {
 public:
  explicit Effects(const Program& program);

  Effect of(uint32_t function, const Instruction& instruction) const;
  /// Whether it may matter which of two effects within the function comes first.
  bool conflict(uint32_t function, const Effect& a, const Effect& b) const;

 private:
  struct PerFunction {
    std::vector<Blocks> targets;  ///< of each register
    std::set<uint32_t> escaping_locals;
    Blocks returned;
    Effect effect;
  };

  Blocks targets_of(uint32_t function, const Operand& operand) const;
  Blocks passed(uint32_t function, const Instruction& call, const Blocks& inside) const;
  Blocks result_of(uint32_t function, const Instruction& instruction) const;
  bool update(uint32_t function);
  void find_escapes(uint32_t function);
  bool may_share(uint32_t function, const Blocks& a, const Blocks& b) const;

  const Program& program_;
  std::vector<PerFunction> functions_;
  std::set<uint32_t> escaping_globals_;
};

}  // namespace cairn::program
